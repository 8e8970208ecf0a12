//! The handler step of the pipeline, with the types of a tool erased.

use std::fmt;
use std::pin::Pin;
use std::task::{Context, Poll};

use serde_json::{Map, Value};

use crate::{Call, Content, Refusal};

/// Starts a tool's handler on arguments that fit its input schema. They are always an object.
pub type HandlerFn<S> = fn(Call<S>, Value) -> HandlerFuture;

/// A running handler: `Box::pin` of any future that gives a `Result<Reply, Failure>`.
pub type HandlerFuture = Pin<Box<dyn Running>>;

/// The future of a handler, whatever its types. It spares each tool a second future around its own.
pub trait Running: Send {
    /// Polls the handler, and writes its result.
    fn poll_reply(self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<Result<Reply, Failure>>;
}

impl<F, T, E> Running for F
where
    F: Future<Output = Result<T, E>> + Send,
    T: Success,
    Failure: From<E>,
{
    #[inline]
    fn poll_reply(self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<Result<Reply, Failure>> {
        match self.poll(context) {
            Poll::Ready(Ok(output)) => Poll::Ready(output.into_reply()),
            Poll::Ready(Err(error)) => Poll::Ready(Err(Failure::from(error))),
            Poll::Pending => Poll::Pending,
        }
    }
}

/// What a handler can succeed with.
pub trait Success {
    /// Writes it for the pipeline.
    fn into_reply(self) -> Result<Reply, Failure>;
}

impl Success for Reply {
    fn into_reply(self) -> Result<Reply, Failure> {
        Ok(self)
    }
}

impl Success for Content {
    fn into_reply(self) -> Result<Reply, Failure> {
        Ok(Reply::Content(self))
    }
}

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
