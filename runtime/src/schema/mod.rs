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
mod shared;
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
pub(crate) use self::shared::SharedRules;
use crate::InvalidArgument;

/// A compiled schema.
pub(crate) struct Schema {
    source: Box<str>,
    validator: Validator,
    /// The rule that `validator` leaves out, as other schemas have it too.
    shared: Option<Arc<Validator>>,
    names: NamePatterns,
    parts: OnceLock<Option<Box<Parts>>>,
}

impl Schema {
    /// Compiles a line of a bundle.
    pub fn compile(source: &str, rules: &SharedRules) -> Result<Arc<Self>, String> {
        let mut document = serde_json::from_str(source).map_err(|error| error.to_string())?;
        let (names, shared) = (NamePatterns::of(&document), rules.take_from(&mut document));
        let validator = validation::compile(&document).map_err(|error| error.to_string())?;
        Ok(Arc::new(Self { source: source.into(), validator, shared, names, parts: OnceLock::new() }))
    }

    #[cfg(feature = "backend")]
    pub fn source(&self) -> &str {
        &self.source
    }

    fn accepts(&self, value: &Value) -> bool {
        self.names.finish_on(value)
            && self.validator.is_valid(value)
            && self.shared.as_ref().is_none_or(|rule| rule.is_valid(value))
    }

    /// The verdict on a value, however long it takes.
    pub fn judge(&self, value: &mut Value, how: Option<RepairOptions>, locale: &Locale) -> Validation {
        if self.accepts(value) { Validation::Fits } else { self.diagnose(value, how, locale).apply(value) }
    }

    /// Repairs a copy of a value that does not fit, and finds the faults that are left.
    fn diagnose(&self, sent: &Value, how: Option<RepairOptions>, locale: &Locale) -> Diagnosis {
        let Some(root) = self.root().filter(|_| self.names.finish_on(sent)) else {
            let faults = vec![InvalidArgument::new("", locale.phrase("invalid.other"))];
            return Diagnosis { repaired: None, faults: Some(faults) };
        };
        let mut repaired = how.map(|_| sent.clone());
        let fits = repaired.as_mut().zip(how).is_some_and(|(value, how)| repair::repair(&root, value, how));
        let faults = (!fits).then(|| explain::explain(&root, repaired.as_ref().unwrap_or(sent), locale));
        Diagnosis { repaired, faults }
    }

    fn root(&self) -> Option<Part<'_>> {
        self.parts.get_or_init(|| Parts::compile(&self.source).map(Box::new)).as_deref().map(Parts::root)
    }
}

/// What is wrong with a value. It is kept apart from the value, as a repair that has run out of time may have
/// changed the wrong part.
struct Diagnosis {
    repaired: Option<Value>,
    /// `None` if the repaired value fits.
    faults: Option<Vec<InvalidArgument>>,
}

impl Diagnosis {
    /// Puts the repaired value in place of the one that was sent.
    fn apply(self, value: &mut Value) -> Validation {
        let sent = self.repaired.map(|repaired| std::mem::replace(value, repaired));
        self.faults.map_or_else(|| Validation::Repaired(sent.unwrap_or_default()), Validation::Breaks)
    }
}
