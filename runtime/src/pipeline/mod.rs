//! One call of a tool, whatever the transport: validate, admit, run the handler, settle.

mod arguments;
mod detach;
mod run;

use std::sync::Arc;
use std::time::Duration;

use serde_json::{Map, Value};
use toolcat_spec::{Builtin, Effect};

#[cfg(feature = "http")]
pub(crate) use self::arguments::check_arguments;
pub(crate) use self::detach::Detach;
use self::run::Run;
#[cfg(feature = "backend")]
pub(crate) use self::run::with_sources;
use crate::error_object::Draft;
use crate::limits::{Receipt, Request};
use crate::observe::Watch;
use crate::server::Shared;
use crate::server::lifecycle::Ticket;
use crate::{Caller, Content, Failure, MissingCapability, Progress, Refusal};

/// The wait that a server suggests while it is full or shuts down.
const UNAVAILABLE_BACKOFF: Duration = Duration::from_secs(2);

/// A call of a tool that the endpoint serves and the caller may use.
pub(crate) struct ToolCall {
    pub tool: usize,
    pub language: usize,
    pub caller: Caller,
    pub session: Option<Arc<str>>,
    /// An object.
    pub arguments: Value,
    pub progress: Progress,
    pub capabilities: Vec<String>,
    pub held: Held,
}

/// What a transport sets aside for a request, which its calls keep until they end.
pub(crate) type Held = Option<Arc<dyn Send + Sync>>;

/// How a call ended.
pub(crate) struct Ending {
    pub result: CallResult,
    /// What it cost, if it ran and the catalog states costs.
    pub receipt: Option<Receipt>,
}

pub(crate) enum CallResult {
    Structured(Value),
    Content(Content),
    Notice { text: String, object: Map<String, Value> },
    Error(Map<String, Value>),
    MissingCapability(MissingCapability),
}

/// Why the handler step gave no result.
pub(crate) enum Fault {
    Handler(Failure),
    #[cfg_attr(not(feature = "backend"), expect(dead_code))]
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

/// A call that counts as running. Dropping it, or the future of its end, cancels it.
pub(crate) struct Started {
    server: Arc<Shared>,
    /// `None` if the server is full or shuts down.
    ticket: Option<Ticket>,
    watch: Watch,
    call: ToolCall,
}

impl Started {
    pub fn new(server: &Arc<Shared>, call: ToolCall) -> Self {
        let (ticket, watch) = (server.lifecycle.enter(server.bounds.calls), Watch::start(server, &call));
        Self { server: server.clone(), ticket, watch, call }
    }

    pub async fn end(self) -> Ending {
        let Self { server, ticket, mut watch, call } = self;
        let _progress = call.progress.until_dropped();
        let effect = server.contract.tools[call.tool].effect;
        let run = match admit(server, ticket, call, &mut watch).await {
            Ok(run) => run,
            Err(result) => return watch.end(Ending { result, receipt: None }),
        };
        match effect {
            Effect::Read => watch.trace().around(run.await_end(watch)).await,
            _ => Detach::new(Box::pin(watch.trace().around(run.await_end(watch)))).await,
        }
    }
}

/// Every step that spends nothing, and then admission.
async fn admit(
    server: Arc<Shared>,
    ticket: Option<Ticket>,
    mut call: ToolCall,
    watch: &mut Watch,
) -> Result<Run, CallResult> {
    let Some(ticket) = ticket else { return Err(Errors::of(&server, &call).refused(&server, unavailable())) };
    arguments::check(&server, &mut call)?;
    let errors = Errors::of(&server, &call);
    let forwarded = (server.backends.prepare(&server.contract, &mut call))
        .map_err(|fault| errors.refused(&server, Draft::invalid(&[fault])))?;
    let no_arguments = Map::new();
    let request = Request {
        caller: &call.caller,
        session: call.session.as_ref(),
        tool: call.tool,
        arguments: call.arguments.as_object().unwrap_or(&no_arguments),
    };
    watch.queue();
    let admitted = tokio::select! {
        biased;
        admitted = server.limiter.admit(request) => Some(admitted),
        () = server.lifecycle.stopped() => None,
    };
    watch.leave_queue();
    // The slot of a call that the shutdown stops must not start the next one.
    match admitted.filter(|_| !server.lifecycle.is_stopped()) {
        Some(Ok(permit)) => Ok(Run::new(server, ticket, permit, errors, call, forwarded.map(Box::new))),
        Some(Err(refusal)) => Err(errors.refused(&server, errors.draft(&server, &refusal))),
        None => Err(errors.refused(&server, unavailable())),
    }
}

fn unavailable() -> Draft {
    Draft::new(Builtin::Unavailable.id()).wait(UNAVAILABLE_BACKOFF)
}

/// Makes the errors of one call. It keeps the ids that were sent, as the handler takes the arguments.
struct Errors {
    tool: usize,
    language: usize,
    ids: Vec<(usize, Value)>,
}

impl Errors {
    fn of(server: &Shared, call: &ToolCall) -> Self {
        let ids = arguments::ids(&server.contract.tools[call.tool], &call.arguments);
        Self { tool: call.tool, language: call.language, ids }
    }

    fn draft(&self, server: &Shared, refusal: &Refusal) -> Draft {
        Draft::refusal(refusal, &server.contract, self.language)
    }

    /// The error of a call that has changed nothing.
    fn refused(&self, server: &Shared, draft: Draft) -> CallResult {
        self.finish(server, draft, true)
    }

    /// The error of a call whose handler ran.
    fn failed(&self, server: &Shared, draft: Draft) -> CallResult {
        self.finish(server, draft, server.contract.tools[self.tool].idempotent)
    }

    fn finish(&self, server: &Shared, mut draft: Draft, retry_safe: bool) -> CallResult {
        let names = &server.contract.tools[self.tool].id_arguments;
        for (at, id) in &self.ids {
            draft.details.entry(&names[*at]).or_insert_with(|| id.clone());
        }
        CallResult::Error(draft.finish(&server.contract, self.language, retry_safe))
    }
}

/// Logs a fault of the service. The client learns only that there was one.
fn internal_error(tool: &str, cause: &dyn std::fmt::Display) -> Draft {
    tracing::error!(tool, %cause, "the call failed with an internal error");
    Draft::new(Builtin::InternalError.id())
}
