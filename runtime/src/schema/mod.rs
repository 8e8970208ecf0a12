//! Holds arguments and results to their schemas.
//!
//! A value that fits costs one pass of the validator. For one that does not, [`repair`] and
//! [`explain`] follow the validator's verdicts on the schema's parts down to the faults. The
//! validator's own list of errors is not used: it has no cap, and doubles with each level of a
//! recursive union.

mod explain;
mod part;
mod repair;
mod shape;
mod types;
mod union;
mod wording;

use std::sync::OnceLock;

use serde_json::Value;
use toolcat_spec::Locale;
use toolcat_spec::validation::{self, jsonschema::Validator};

use self::part::{Part, Parts};
use crate::InvalidArgument;

/// A compiled schema.
pub(crate) struct Schema {
    source: Box<str>,
    validator: Validator,
    parts: OnceLock<Option<Box<Parts>>>,
}

impl Schema {
    /// Compiles a line of a bundle.
    pub fn compile(source: &str) -> Result<Self, String> {
        let document = serde_json::from_str(source).map_err(|error| error.to_string())?;
        let validator = validation::compile(&document).map_err(|error| error.to_string())?;
        Ok(Self { source: source.into(), validator, parts: OnceLock::new() })
    }

    #[cfg(feature = "backend")]
    pub fn source(&self) -> &str {
        &self.source
    }

    pub fn accepts(&self, value: &Value) -> bool {
        self.validator.is_valid(value)
    }

    /// Mends what hosts get wrong in a value that does not fit, and says whether it fits then.
    /// `max_values` caps the JSON values that this may create.
    pub fn repair(&self, value: &mut Value, max_values: usize) -> bool {
        self.root().is_some_and(|root| repair::repair(&root, value, max_values))
    }

    /// The first faults of a value that does not fit. They quote the schema, never the value.
    pub fn explain(&self, value: &Value, locale: &Locale) -> Vec<InvalidArgument> {
        match self.root() {
            Some(root) => explain::explain(&root, value, locale),
            None => vec![InvalidArgument::new("", locale.phrase("invalid.other"))],
        }
    }

    fn root(&self) -> Option<Part<'_>> {
        self.parts.get_or_init(|| Parts::compile(&self.source).map(Box::new)).as_deref().map(Parts::root)
    }
}
