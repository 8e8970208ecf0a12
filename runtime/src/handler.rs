//! The handler step of the pipeline, with the types of a tool erased.

use std::fmt;

use serde_json::{Map, Value};

use crate::{BoxFuture, Call, Content, Refusal};

/// Starts a tool's handler on arguments that fit its input schema. They are always an object.
pub type HandlerFn<S> = fn(Call<S>, Value) -> HandlerFuture;

/// A running handler.
pub type HandlerFuture = BoxFuture<'static, Result<Reply, Failure>>;

/// What a handler that succeeds gives the pipeline.
#[derive(Debug)]
pub enum Reply {
    /// The success value of a tool with an output schema.
    Structured(Value),
    /// The content blocks of a tool without one.
    Content(Content),
}

/// What a handler that fails gives the pipeline.
#[derive(Debug)]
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
    /// A limit turned down something that the handler asked for.
    Refused(Refusal),
    /// Any other error. The cause goes to the log, never to the client, unless it is an
    /// [`InvalidArgument`] or a [`MissingCapability`].
    Internal(Box<dyn std::error::Error + Send + Sync>),
}

/// What is wrong with one argument. The client gets it as `INVALID_ARGUMENTS`.
///
/// A handler can return it with `?`. It must do so before it has changed anything, as the client is
/// told that a repeat is safe.
#[derive(Clone, Debug, PartialEq, Eq)]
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

impl std::error::Error for InvalidArgument {}

/// The client has not declared a capability that a handler needs. See [`Call::require_capability`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct MissingCapability(pub(crate) String);

impl fmt::Display for MissingCapability {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "This tool needs the client capability `{}`.", self.0)
    }
}

impl std::error::Error for MissingCapability {}
