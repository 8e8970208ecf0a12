//! Runs handlers without knowing their types.
//!
//! Each tool has its own input, output and error, but the pipeline must be compiled once, not once for each
//! tool. So it sees a handler only as a function from JSON to a boxed future.

use std::future::poll_fn;
use std::pin::Pin;
use std::sync::Arc;
use std::task::{self, Poll};

use serde_json::Value;
use toolcat_spec::Locale;
use toolcat_spec::locale::Arg;

use crate::call::Context;
use crate::{Call, Content, Failure, InvalidArgument, Messages};

/// Decodes arguments that fit the tool's input schema, and makes the handler's future. That runs no code of
/// the handler's until it is polled.
pub type HandlerFn<S> = fn(Call<S>, &Value) -> Started;

/// A handler that is ready to run, or the argument that it cannot take.
pub type Started = Result<HandlerFuture, Undecodable>;

/// The handlers of a server.
pub(crate) enum Handlers {
    /// Starts the [`HandlerFn`] of whichever tool a call names.
    Compiled(Box<StartFn>),
    /// One function for all tools, which takes the arguments as JSON.
    Function(Box<dyn Fn(Arc<Context>, Value) -> HandlerFuture + Send + Sync>),
}

pub(crate) type StartFn = dyn Fn(Arc<Context>, &Value) -> Started + Send + Sync;

/// An argument that fits its schema, but not its Rust type.
#[derive(Debug)]
pub struct Undecodable {
    /// A JSON Pointer into the arguments.
    pub(crate) path: String,
    /// The bounds of the type, if it is an integer.
    pub(crate) range: Option<(i64, u64)>,
}

impl Undecodable {
    /// The type's own message is not used: it is in English, and may quote the value.
    pub(crate) fn explain(self, locale: &Locale) -> InvalidArgument {
        let message = match self.range {
            Some((min, max)) => locale.say(
                "invalid.number.range",
                &[("min", Arg::Json(&min.into())), ("max", Arg::Json(&max.into()))],
            ),
            None => locale.phrase("invalid.unreadable").into(),
        };
        InvalidArgument::new(self.path, message)
    }
}

pub(super) async fn finish(mut handler: HandlerFuture) -> Result<Reply, Failure> {
    poll_fn(|cx| handler.as_mut().poll_reply(cx)).await
}

/// A running handler: `Box::pin` of any future that gives a `Result<Reply, Failure>`.
pub type HandlerFuture = Pin<Box<dyn Running>>;

/// The future of a handler, whatever its types. It spares each tool a second future around its own.
pub trait Running: Send {
    /// Polls the handler, and writes its result.
    fn poll_reply(self: Pin<&mut Self>, context: &mut task::Context<'_>) -> Poll<Result<Reply, Failure>>;
}

impl<F, T, E> Running for F
where
    F: Future<Output = Result<T, E>> + Send,
    T: Success,
    Failure: From<E>,
{
    #[inline]
    fn poll_reply(self: Pin<&mut Self>, context: &mut task::Context<'_>) -> Poll<Result<Reply, Failure>> {
        match self.poll(context) {
            Poll::Ready(Ok(output)) => Poll::Ready(output.into_reply()),
            Poll::Ready(Err(error)) => Poll::Ready(Err(Failure::from(error))),
            Poll::Pending => Poll::Pending,
        }
    }
}

/// What a handler can succeed with.
pub trait Success {
    /// Turns the output into JSON or content blocks.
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

impl Success for Messages {
    fn into_reply(self) -> Result<Reply, Failure> {
        Ok(Reply::Messages(self))
    }
}

/// What a handler that succeeds gives the pipeline.
#[derive(Debug)]
#[non_exhaustive]
pub enum Reply {
    /// The success value of a tool with an output schema.
    Structured(Value),
    /// The content blocks of a tool without one.
    Content(Content),
    /// The messages of a prompt.
    Messages(Messages),
}
