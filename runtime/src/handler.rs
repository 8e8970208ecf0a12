//! The handler step of the pipeline, with the types of a tool erased.

use serde_json::{Map, Value};

use crate::BoxFuture;

/// A running handler.
pub type HandlerFuture = BoxFuture<'static, Result<Reply, Failure>>;

/// What a handler that succeeds gives the pipeline.
#[derive(Debug)]
pub enum Reply {
    /// The success value of a tool with an output schema.
    Structured(Value),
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
    /// Any other error. The cause goes to the log, never to the client.
    Internal(Box<dyn std::error::Error + Send + Sync>),
}
