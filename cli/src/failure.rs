//! How a command ends when it does not succeed.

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

impl<E: std::error::Error> From<E> for Failure {
    fn from(error: E) -> Self {
        Self::Error(error.to_string())
    }
}
