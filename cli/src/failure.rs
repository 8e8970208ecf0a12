//! How a command ends when it does not succeed.

use std::process::ExitCode;

use crate::console;

/// How a command ends.
pub type Outcome<T = ()> = Result<T, Failure>;

/// Why a command did not succeed. `?` makes one of any error.
#[derive(Debug)]
pub enum Failure {
    /// It found faults, and has printed them. Exit status 1.
    Reported,
    /// It could not do its work, for this reason. Exit status 1.
    Error(String),
    /// It was called wrongly, in this way. Exit status 2.
    Usage(String),
}

impl Failure {
    /// Prints the reason, and gives the exit status.
    pub fn exit(self) -> ExitCode {
        if let Self::Error(reason) | Self::Usage(reason) = &self {
            console::error(reason);
        }
        ExitCode::from(if matches!(self, Self::Usage(_)) { 2 } else { 1 })
    }
}

impl<E: std::error::Error> From<E> for Failure {
    fn from(error: E) -> Self {
        Self::Error(error.to_string())
    }
}
