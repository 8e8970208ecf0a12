//! Serves each request in a span of its own.

use super::methods::Method;
use super::{Handling, Message, Protocol, ProtocolError, Revision};
use crate::observe::trace::{RequestInfo, Trace};

/// The span of a call that runs on is ended by the pipeline.
pub(super) fn serve(
    server: &Protocol,
    message: Message,
    revision: Revision,
    serve: impl FnOnce(Message) -> Handling,
) -> Handling {
    #[derive(serde::Deserialize)]
    struct Failed {
        error: ProtocolError,
    }
    let contract = &server.env.contract;
    let request = RequestInfo {
        method: Method::named(&message.method).map(|method| method.name),
        tool: message
            .params
            .name
            .as_str()
            .and_then(|name| contract.tool_index(name))
            .map(|at| &*contract.tools[at].name),
        revision: revision.name(),
        id: &message.id,
        meta: &message.params.meta.other,
    };
    let trace = Trace::start(&server.tracer, request);
    let handling = trace.enter(|| serve(message));
    if let Handling::Done(answer) = &handling {
        // An error is one chunk.
        let failed = answer.as_ref().and_then(|answer| serde_json::from_slice(answer.chunks.first()?).ok());
        trace.end_request(failed.map(|Failed { error }| (error.code, error.message)));
    }
    handling
}
