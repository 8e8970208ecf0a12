//! What comes of the handler step, which a back end can end in more ways than a handler.

use serde_json::Value;

use crate::error_object::Draft;
use crate::{Failure, Reply};

/// The result of the handler step.
#[cfg_attr(not(feature = "backend"), expect(dead_code))]
pub(crate) enum Returned {
    Unchecked(Reply),
    /// A value that has been held to the output schema.
    Checked(Value),
}

/// Why the handler step gave no result.
pub(crate) enum Fault {
    Handler(Failure),
    Backend(Draft, Applied),
}

/// Whether a call that a back end did not complete has had its effect.
#[derive(Clone, Copy, PartialEq)]
#[cfg_attr(not(feature = "backend"), expect(dead_code))]
pub(crate) enum Applied {
    No,
    /// It ran and failed, as a handler can.
    AsHandler,
    Unknown,
}

impl From<Failure> for Fault {
    fn from(failure: Failure) -> Self {
        Self::Handler(failure)
    }
}
