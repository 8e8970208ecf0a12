//! One call of a tool, whatever the transport: validate, admit, run the handler, settle.

mod arguments;
mod cap;
mod detach;
mod errors;
mod run;

use std::sync::Arc;

use serde_json::{Map, Value};
use toolcat_spec::Effect;

#[cfg(feature = "http")]
pub(crate) use self::arguments::check as check_arguments;
pub(crate) use self::detach::Detach;
use self::errors::{Errors, unavailable};
use self::run::Run;
use crate::error_object::Draft;
use crate::limits::{Receipt, Request};
use crate::memory::{self, Share};
use crate::observe::{TraceParent, Watch};
use crate::server::Core;
use crate::server::lifecycle::Ticket;
use crate::{Caller, Content, MissingCapability, Progress};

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
    pub forwarding: Option<Box<Forwarding>>,
    pub held: Held,
}

/// What only an HTTP-bound tool needs of a request.
#[cfg_attr(not(feature = "backend"), expect(dead_code))]
pub(crate) struct Forwarding {
    /// The client's span.
    pub trace_parent: Option<TraceParent>,
    /// The arguments as they were sent, if [digits](crate::digits) may have been lost since.
    pub exact_arguments: Option<Value>,
    pub presented: Presented,
}

/// For each back end, the token of its own that the caller has sent. `None` if the transport has no
/// headers, or no back end takes one.
pub(crate) type Presented = Option<Arc<[Option<String>]>>;

/// What a transport sets aside for a request, which its calls keep until they end.
pub(crate) type Held = Option<Arc<dyn Send + Sync>>;

/// How a call ended.
pub(crate) struct Ending {
    pub result: CallResult,
    /// What it cost, if it ran and the catalog states costs.
    pub receipt: Option<Receipt>,
    /// The memory that the result is counted in.
    pub share: Option<Share>,
}

impl From<CallResult> for Ending {
    /// The end of a call that cost nothing.
    fn from(result: CallResult) -> Self {
        Self { result, receipt: None, share: None }
    }
}

pub(crate) enum CallResult {
    Structured(Value),
    Content(Content),
    Notice { text: String, object: Map<String, Value> },
    Error(Map<String, Value>),
    MissingCapability(MissingCapability),
}

impl CallResult {
    /// About the bytes that it takes until it is sent.
    fn weight(&self) -> usize {
        match self {
            // It is sent twice: as text, and as structured content.
            Self::Structured(value) => memory::weight(value) * 2,
            Self::Content(content) => content.weight(),
            Self::Notice { .. } | Self::Error(_) | Self::MissingCapability(_) => 0,
        }
    }

    /// Its structured content, or null if it has none.
    #[cfg(feature = "http")]
    pub fn into_object(self) -> Value {
        match self {
            Self::Structured(value) => value,
            Self::Notice { object, .. } | Self::Error(object) => object.into(),
            Self::Content(_) | Self::MissingCapability(_) => Value::Null,
        }
    }
}

/// A call that counts as running. Dropping it, or the future of its end, cancels it.
pub(crate) struct Started {
    server: Arc<Core>,
    /// `None` if the server is full or shuts down.
    ticket: Option<Ticket>,
    watch: Watch,
    call: ToolCall,
}

impl Started {
    pub fn new(server: &Arc<Core>, call: ToolCall) -> Self {
        let (ticket, watch) = (server.lifecycle.enter(server.bounds.calls), Watch::start(server, &call));
        Self { server: server.clone(), ticket, watch, call }
    }

    pub async fn end(self) -> Ending {
        let Self { server, ticket, mut watch, call } = self;
        let _progress = call.progress.until_dropped();
        let effect = server.contract.tools[call.tool].effect;
        let run = match admit(server, ticket, call, &mut watch).await {
            Ok(run) => run,
            Err(result) => return watch.end(result.into()),
        };
        match effect {
            Effect::Read => watch.trace().around(run.await_end(watch)).await,
            _ => Detach::new(Box::pin(watch.trace().around(run.await_end(watch)))).await,
        }
    }
}

/// Every step that spends nothing, and then admission.
async fn admit(
    server: Arc<Core>,
    ticket: Option<Ticket>,
    mut call: ToolCall,
    watch: &mut Watch,
) -> Result<Run, CallResult> {
    let errors = |call: &ToolCall| Errors::of(&server, call.tool, call.language, &call.arguments);
    let Some(ticket) = ticket else { return Err(errors(&call).refused(&server, unavailable())) };
    // A write's result is kept whatever its size, so writes stop starting while there is still room.
    let writes = server.contract.tools[call.tool].effect != Effect::Read;
    if writes && server.responses.bytes() > server.bounds.response_memory / 4 * 3 {
        tracing::warn!("a write is refused, as large responses fill `response_memory`");
        return Err(errors(&call).refused(&server, unavailable()));
    }
    let sent = arguments::check(&server, call.tool, call.language, &call.caller, &mut call.arguments).await?;
    let errors = errors(&call);
    let forwarded = call.forwarding.take().map(|mut forwarding| {
        forwarding.exact_arguments = forwarding.exact_arguments.or(sent);
        server.backends.prepare(&server.contract, call.tool, call.language, &mut call.arguments, *forwarding)
    });
    let forwarded =
        forwarded.transpose().map_err(|fault| errors.refused(&server, Draft::invalid(&[fault])))?.flatten();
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
