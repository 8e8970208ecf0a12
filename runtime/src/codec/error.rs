//! The error of reading or writing a generated type.

use std::fmt;

use toolcat_spec::pointer::escape;

use crate::InvalidArgument;
use crate::executors::handler::Undecodable;

/// Why a value cannot be read or written, and where in it.
#[derive(Debug)]
pub struct CodecError(Box<Detail>);

#[derive(Debug)]
struct Detail {
    /// The steps from the faulty value up to the root. They are gathered on the way out, so a value
    /// without faults pays nothing for them.
    steps: Vec<String>,
    message: String,
    /// The bounds of an integer type that the value lies outside.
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

    fn pointer(&self) -> String {
        let steps = self.0.steps.iter().rev();
        steps.flat_map(|step| ["/".into(), escape(step)]).collect()
    }
}

impl fmt::Display for CodecError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        InvalidArgument::new(self.pointer(), &self.0.message).fmt(f)
    }
}

impl From<CodecError> for Undecodable {
    fn from(error: CodecError) -> Self {
        tracing::debug!(%error, "an argument fits its schema, but not its Rust type");
        Self { path: error.pointer(), range: error.0.range }
    }
}
