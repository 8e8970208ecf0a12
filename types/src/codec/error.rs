//! The error of reading or writing a generated type.

use std::fmt;

/// Why a value cannot be read or written, and where in it.
#[derive(Debug)]
pub struct CodecError(Box<Detail>);

#[derive(Debug)]
struct Detail {
    /// The steps from the faulty value up to the root. They are gathered on the way out, so a value
    /// without faults pays nothing for them.
    steps: Vec<String>,
    message: String,
    range: Option<(i64, u64)>,
}

impl CodecError {
    #[cold]
    pub(super) fn new(message: impl Into<String>) -> Self {
        Self(Box::new(Detail { steps: Vec::new(), message: message.into(), range: None }))
    }

    #[cold]
    pub(super) fn out_of_range(min: i64, max: u64) -> Self {
        let mut error = Self::new(format!("Expected an integer from {min} to {max}."));
        error.0.range = Some((min, max));
        error
    }

    /// The same fault, seen from the object or array that holds the value.
    #[cold]
    pub(super) fn under(mut self, step: &dyn fmt::Display) -> Self {
        self.0.steps.push(step.to_string());
        self
    }

    pub(super) fn depth(&self) -> usize {
        self.0.steps.len()
    }

    /// A JSON Pointer to the faulty value.
    pub fn pointer(&self) -> String {
        self.0
            .steps
            .iter()
            .rev()
            .map(|step| format!("/{}", step.replace('~', "~0").replace('/', "~1")))
            .collect()
    }

    /// The bounds of an integer type that the value lies outside.
    pub fn range(&self) -> Option<(i64, u64)> {
        self.0.range
    }
}

impl fmt::Display for CodecError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let colon = if self.0.steps.is_empty() { "" } else { ": " };
        write!(f, "{}{colon}{}", self.pointer(), self.0.message)
    }
}
