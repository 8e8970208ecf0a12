//! What answers a call: a handler, a REST back end, the server itself, or the service behind a limit layer.
//! This is the only place where the kinds of operation differ.

mod builtin;
pub(crate) mod handler;
#[cfg_attr(not(feature = "backend"), path = "rest/absent.rs")]
pub(crate) mod rest;

use std::sync::Arc;

use serde_json::Value;
use toolcat_spec::{Binding, Contract};

use self::handler::{HandlerFuture, Handlers, Reply};
use self::rest::Backends;
use crate::admission::Admission;
use crate::call::Context;
use crate::catalog::Catalog;
use crate::error::ErrorBuilder;
use crate::memory::{Memory, Share};
use crate::observe::TraceParent;
use crate::{Bounds, BoxFuture, Failure};

/// What all calls of a server share, whatever answers them.
pub(crate) struct Environment {
    pub contract: Arc<Contract>,
    pub catalog: Catalog,
    pub admission: Admission,
    pub bounds: Bounds,
    /// What large responses hold, from a back end's first byte to the last that the client takes.
    pub responses: Memory,
}

#[derive(Default)]
pub(crate) struct Executors {
    /// `None` for a limiter that has no server.
    pub handlers: Option<Handlers>,
    pub backends: Backends,
}

/// What only an HTTP-bound tool needs of a request.
#[derive(Clone, Default)]
#[cfg_attr(not(feature = "backend"), allow(dead_code))]
pub(crate) struct Forwarding {
    /// The client's span.
    pub trace_parent: Option<TraceParent>,
    /// The arguments as they were sent, if [digits](crate::digits) may have been lost since.
    pub exact_arguments: Option<Value>,
}

/// Passes a request to the service behind a limit layer, and gives the status of its response.
pub(crate) type RouteFn = Box<dyn FnOnce(Arc<Context>, Value) -> BoxFuture<'static, u16> + Send>;

/// The work of one call, ready to run. It is made before admission, so that arguments that it cannot use
/// spend nothing. It does nothing until it is [run](Executors::run).
pub(crate) enum Execution {
    /// A handler that has decoded its arguments.
    Handler(HandlerFuture),
    /// The one function that answers every tool, as in a mock.
    Function,
    Rest(Box<rest::Request>),
    Account,
    Static,
    #[cfg_attr(not(feature = "http"), expect(dead_code))]
    Route(RouteFn),
}

/// What an execution has returned.
pub(crate) enum Returned {
    Unchecked(Reply),
    /// A value that has been held to the output schema.
    #[cfg_attr(not(feature = "backend"), expect(dead_code))]
    Checked(Value),
    /// The status of a route's own response.
    Status(u16),
}

/// Why an execution gave no result.
pub(crate) enum ExecutionError {
    Handler(Failure),
    Backend(ErrorBuilder, Applied),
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

impl From<Failure> for ExecutionError {
    fn from(failure: Failure) -> Self {
        Self::Handler(failure)
    }
}

impl Execution {
    /// Whether it still needs the arguments as JSON.
    pub fn takes_arguments(&self) -> bool {
        matches!(self, Self::Function | Self::Static | Self::Rest(_) | Self::Route(_))
    }
}

impl Executors {
    /// Gets a call ready. `token` is the caller's credential for a back end, if the app supplies one.
    pub fn prepare(
        &self,
        context: &Arc<Context>,
        arguments: &mut Value,
        forwarding: Option<Box<Forwarding>>,
        token: Option<String>,
    ) -> Result<Execution, Failure> {
        if let Some(forwarding) = forwarding
            && let Some(request) = self.backends.prepare(context, arguments, *forwarding, token)?
        {
            return Ok(Execution::Rest(Box::new(request)));
        }
        match (&context.operation.spec.binding, &self.handlers) {
            (Binding::Account, _) => Ok(Execution::Account),
            (Binding::Static, _) => Ok(Execution::Static),
            // The pipeline answers these itself, as it runs the jobs.
            (Binding::JobGet | Binding::JobCancel, _) => Ok(Execution::Function),
            (_, Some(Handlers::Compiled(start))) => match start(context.clone(), arguments) {
                Ok(handler) => Ok(Execution::Handler(handler)),
                Err(argument) => Err(argument.explain(context.locale()).into()),
            },
            _ => Ok(Execution::Function),
        }
    }

    pub async fn run(
        &self,
        env: &Environment,
        context: &Arc<Context>,
        execution: Execution,
        arguments: Value,
        share: &mut Share,
    ) -> Result<Returned, ExecutionError> {
        let handler = match (execution, &self.handlers) {
            (Execution::Handler(handler), _) => handler,
            (Execution::Function, Some(Handlers::Function(start))) => start(context.clone(), arguments),
            (Execution::Function, _) => {
                return Err(Failure::Internal("the tool has no handler".into()).into());
            }
            (Execution::Account, _) => builtin::account_report(env, context),
            (Execution::Static, _) => {
                return Ok(Returned::Unchecked(builtin::static_content(env, context, &arguments)?));
            }
            // Boxed, so that the calls of handlers do not carry its size.
            (Execution::Rest(request), _) => {
                return Box::pin(self.backends.forward(env, context, *request, arguments, share)).await;
            }
            (Execution::Route(respond), _) => {
                return Ok(Returned::Status(respond(context.clone(), arguments).await));
            }
        };
        Ok(Returned::Unchecked(handler::finish(handler).await?))
    }
}
