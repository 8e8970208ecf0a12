//! Holds arguments and results to their schemas.
//!
//! A value that fits costs one pass of the validator. For one that does not, [`repair`] and
//! [`explain`] follow the validator's verdicts on the schema's parts down to the faults. The
//! validator's own list of errors is not used: it has no cap, and doubles with each level of a
//! recursive union.

mod check;
mod explain;
mod host_keys;
mod part;
mod repair;
mod shape;
mod types;
mod union;
mod wording;

use std::sync::{Arc, OnceLock};

use serde_json::Value;
use toolcat_spec::Locale;
use toolcat_spec::validation::{self, NamePatterns, jsonschema::Validator};

pub(crate) use self::check::{Check, Validation};
use self::part::{Part, Parts};
use self::repair::RepairOptions;
use crate::InvalidArgument;

/// A compiled schema.
pub(crate) struct Schema {
    source: Box<str>,
    validator: Validator,
    names: NamePatterns,
    parts: OnceLock<Option<Box<Parts>>>,
}

impl Schema {
    /// Compiles a line of a bundle.
    pub fn compile(source: &str) -> Result<Arc<Self>, String> {
        let document = serde_json::from_str(source).map_err(|error| error.to_string())?;
        let validator = validation::compile(&document).map_err(|error| error.to_string())?;
        let names = NamePatterns::of(&document);
        Ok(Arc::new(Self { source: source.into(), validator, names, parts: OnceLock::new() }))
    }

    #[cfg(feature = "backend")]
    pub fn source(&self) -> &str {
        &self.source
    }

    fn accepts(&self, value: &Value) -> bool {
        self.names.finish_on(value) && self.validator.is_valid(value)
    }

    /// The verdict on a value, however long it takes.
    pub fn judge(&self, value: &mut Value, how: Option<RepairOptions>, locale: &Locale) -> Validation {
        if self.accepts(value) {
            return Validation::Fits;
        }
        let Some(root) = self.root().filter(|_| self.names.finish_on(value)) else {
            return Validation::Breaks(vec![InvalidArgument::new("", locale.phrase("invalid.other"))]);
        };
        if let Some(how) = how {
            let sent = value.clone();
            if repair::repair(&root, value, how) {
                return Validation::Repaired(sent);
            }
        }
        Validation::Breaks(explain::explain(&root, value, locale))
    }

    fn root(&self) -> Option<Part<'_>> {
        self.parts.get_or_init(|| Parts::compile(&self.source).map(Box::new)).as_deref().map(Parts::root)
    }
}
