use std::fmt;

use toolcat_spec::pointer::escape;

use crate::InvalidArgument;

/// Why a value cannot be read or written, and where in it.
#[derive(Debug)]
pub struct Fault(Box<Detail>);

#[derive(Debug)]
struct Detail {
    /// The steps from the faulty value up to the root. They are gathered on the way out, so a value
    /// without faults pays nothing for them.
    steps: Vec<String>,
    message: String,
}

impl Fault {
    #[cold]
    pub(super) fn new(message: impl Into<String>) -> Self {
        Self(Box::new(Detail { steps: Vec::new(), message: message.into() }))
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

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        InvalidArgument::new(self.pointer(), &self.0.message).fmt(f)
    }
}

impl From<Fault> for InvalidArgument {
    fn from(fault: Fault) -> Self {
        Self::new(fault.pointer(), fault.0.message)
    }
}
