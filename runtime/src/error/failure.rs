//! What a handler, a guard or a hook can fail with.

use std::error::Error;
use std::fmt;

use serde_json::{Map, Value, json};

use super::{InternalError, Refusal, Unexpected, search};

/// An error of any tool. A tool's own `Error`, each struct in a catalog's `errors` module, an
/// [`InvalidArgument`] and a [`Refusal`] all convert into it.
///
/// It implements [`Error`], so it can carry those through `anyhow` or `thiserror`.
#[non_exhaustive]
pub enum Failure {
    /// One of the tool's declared errors.
    Declared {
        /// Its code.
        code: &'static str,
        /// Its details.
        details: Map<String, Value>,
    },
    /// An argument fits the schema, and still cannot be used.
    InvalidArgument(InvalidArgument),
    /// The client lacks a capability that the handler needs.
    MissingCapability(MissingCapability),
    /// A limit turned down something that the handler asked for.
    Refused(Refusal),
    /// A question has no answer yet. The call starts again once it has.
    #[doc(hidden)]
    NeedsInput,
    /// Any other error. The client gets `INTERNAL_ERROR`, and the cause goes to the log. If the cause holds
    /// one of the failures above, the client gets that one.
    Internal(Box<dyn Error + Send + Sync>),
}

/// An app's own error type. Implement this once, and any handler or guard can return the type.
///
/// ```
/// use toolcat::{Failure, IntoFailure, InvalidArgument};
///
/// enum ServiceError {
///     BadIsbn,
///     Disk(std::io::Error),
/// }
///
/// impl IntoFailure for ServiceError {
///     fn into_failure(self) -> Failure {
///         match self {
///             Self::BadIsbn => InvalidArgument::new("/isbn", "The check digit is wrong.").into(),
///             Self::Disk(error) => Failure::new(error),
///         }
///     }
/// }
/// ```
pub trait IntoFailure {
    /// Says what the client is told of this error.
    fn into_failure(self) -> Failure;
}

/// An error type that any handler or guard may return. One tool's `Error` is not among them.
pub trait SharedError: Into<Failure> {}

impl<E: IntoFailure> SharedError for E {}

impl SharedError for Failure {}

impl Failure {
    /// The failure for any error, as `?` in a handler would give it.
    #[track_caller]
    pub fn new(error: impl Unexpected) -> Self {
        InternalError::new(error).into()
    }

    /// A copy, unless it is an internal error.
    pub(super) fn try_clone(&self) -> Option<Self> {
        Some(match self {
            Self::Declared { code, details } => Self::Declared { code, details: details.clone() },
            Self::InvalidArgument(argument) => argument.clone().into(),
            Self::MissingCapability(missing) => missing.clone().into(),
            Self::Refused(refusal) => refusal.clone().into(),
            Self::NeedsInput => Self::NeedsInput,
            Self::Internal(_) => return None,
        })
    }
}

impl<E: IntoFailure> From<E> for Failure {
    fn from(error: E) -> Self {
        error.into_failure()
    }
}

impl From<InvalidArgument> for Failure {
    fn from(argument: InvalidArgument) -> Self {
        Self::InvalidArgument(argument)
    }
}

impl From<MissingCapability> for Failure {
    fn from(missing: MissingCapability) -> Self {
        Self::MissingCapability(missing)
    }
}

impl From<Refusal> for Failure {
    fn from(refusal: Refusal) -> Self {
        Self::Refused(refusal)
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Declared { code, details } if details.is_empty() => f.write_str(code),
            Self::Declared { code, details } => write!(f, "{code} {}", Value::Object(details.clone())),
            Self::InvalidArgument(argument) => argument.fmt(f),
            Self::MissingCapability(missing) => missing.fmt(f),
            Self::Refused(refusal) => refusal.fmt(f),
            Self::NeedsInput => f.write_str("the call needs the person's answer"),
            Self::Internal(cause) => cause.fmt(f),
        }
    }
}

impl fmt::Debug for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Self::Internal(cause) = self {
            return cause.fmt(f);
        }
        self.try_clone().into_iter().for_each(|copy| search::report(|| copy));
        fmt::Display::fmt(self, f)
    }
}

impl Error for Failure {
    fn source(&self) -> Option<&(dyn Error + 'static)> {
        if let Self::Internal(cause) = self { cause.source() } else { None }
    }
}

/// What is wrong with one argument. The client gets it as `INVALID_ARGUMENTS`.
///
/// A handler can return it with `?`. It must do so before it has changed anything, as the client is
/// told that a repeat is safe.
#[derive(Clone, PartialEq, Eq)]
pub struct InvalidArgument {
    /// A JSON Pointer into the arguments, such as `/files/0/name`.
    pub path: String,
    /// A sentence for the client that says what was expected.
    pub message: String,
}

impl InvalidArgument {
    /// The argument at this JSON Pointer is wrong, as the message says.
    pub fn new(path: impl Into<String>, message: impl Into<String>) -> Self {
        Self { path: path.into(), message: message.into() }
    }
}

impl fmt::Display for InvalidArgument {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.path.as_str() {
            "" => f.write_str(&self.message),
            path => write!(f, "{path}: {}", self.message),
        }
    }
}

impl fmt::Debug for InvalidArgument {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        search::report(|| self.clone().into());
        f.debug_struct("InvalidArgument").field("path", &self.path).field("message", &self.message).finish()
    }
}

impl Error for InvalidArgument {}

/// The client has not declared a capability that a handler needs. See
/// [`Call::require_capability`](crate::Call::require_capability).
#[derive(Clone, PartialEq, Eq)]
pub struct MissingCapability(pub(crate) String);

impl MissingCapability {
    /// The `requiredCapabilities` of MCP's error. The name of an extension has a `/`.
    pub(crate) fn required(&self) -> Value {
        match self.0.split_once('.') {
            _ if self.0.contains('/') => json!({"extensions": {&self.0: {}}}),
            Some((capability, mode)) => json!({capability: {mode: {}}}),
            None => json!({&self.0: {}}),
        }
    }
}

impl fmt::Display for MissingCapability {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "This tool needs the client capability `{}`.", self.0)
    }
}

impl fmt::Debug for MissingCapability {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        search::report(|| self.clone().into());
        f.debug_tuple("MissingCapability").field(&self.0).finish()
    }
}

impl Error for MissingCapability {}
