//! `tools/call`: finds the tool, and starts an invocation of it.

use std::future::pending;
use std::sync::{Arc, Mutex};

use serde_json::{Map, Value};
use toolcat_spec::Binding;
use toolcat_spec::discovery::Gateway;

use super::discovery::{Resolved, Visit};
use super::envelope::Params;
use super::methods::invalid_params;
use super::{Answer, Handling, Message, Peer, Protocol, ProtocolError, Revision, Status, code};
use crate::Progress;
use crate::call::Request;
use crate::channel::{Channel, ClientInfo, Outbox, Questions};
use crate::executors::Forwarding;
use crate::invoke::{Delivery, Invocation, Tracker};
use crate::observe::TraceParent;
use crate::text::shorten;

const META_KEY: &str = "toolcat/idempotency_key";

pub(super) fn call(server: &Arc<Protocol>, peer: Peer, mut message: Message, revision: Revision) -> Handling {
    let (tool, arguments) = match target(server, &peer, &mut message, revision) {
        Ok(target) => target,
        Err(answer) => return answer.into(),
    };
    let operation = server.pipeline.operation(tool).clone();
    let cancellation = peer.session.as_ref().map(|session| session.cancellation(&message.id));
    let forwarding = matches!(operation.spec.binding, Binding::Http(_)).then(|| Forwarding {
        trace_parent: TraceParent::read(&message.params.meta.other),
        exact_arguments: message.params.exact_arguments.take(),
    });
    let request = Request {
        language: server.env.contract.endpoints[peer.endpoint].language,
        channel: channel(&peer, &mut message, revision),
        caller: peer.caller,
        session: peer.session.map(|session| session.id.clone()),
        http: peer.http,
    };
    let in_header = || request.header("idempotency-key").map(|key| key.trim_matches('"').into());
    let key =
        message.params.meta.other.get(META_KEY).filter(|key| !key.is_null()).cloned().or_else(in_header);
    let tracker = Tracker::new(&server.pipeline, &operation, key);
    let delivery = Delivery::of(tracker.clone());
    let mut invocation = Invocation::start(&server.pipeline, operation, request, arguments);
    (invocation.forwarding, invocation.memory) = (forwarding.map(Box::new), peer.memory);
    invocation.tracker.clone_from(&tracker);
    let (server, id) = (server.clone(), message.id);
    let work = Box::pin(async move {
        let cancelled = async {
            match cancellation {
                Some(cancellation) => cancellation.await,
                None => pending().await,
            }
            tracker.inspect(|tracker| tracker.lose());
        };
        tokio::select! {
            biased;
            () = cancelled => None,
            finished = invocation.run(None) => Some(server.results.call(&id, revision, finished)),
        }
    });
    Handling::Running(work, delivery)
}

fn channel(peer: &Peer, message: &mut Message, revision: Revision) -> Channel {
    let listener = message.progress_token().zip(peer.outbox.as_ref());
    let progress =
        listener.map(|(token, outbox)| Progress::new(token.clone(), outbox.clone())).unwrap_or_default();
    let Params { meta, other, .. } = &mut *message.params;
    match &peer.session {
        Some(session) if !revision.is_stateless() => {
            let live = |(requests, outbox): (_, &Outbox)| Questions::Live {
                requests,
                outbox: Arc::new(Mutex::new(Some(outbox.clone()))),
            };
            let questions = session.requests().zip(peer.outbox.as_ref()).map(live).unwrap_or_default();
            Channel { client: ClientInfo::unpack(session.client()), progress, questions }
        }
        _ => {
            let answers = other.get_mut("inputResponses").map(Value::take).unwrap_or_default();
            let questions =
                if revision.is_stateless() { Questions::Repeated(answers) } else { Questions::Impossible };
            Channel {
                client: ClientInfo::new(meta.client.take(), meta.capabilities.take()),
                progress,
                questions,
            }
        }
    }
}

/// The tool that a call names, directly or through discovery, and its arguments. Any other call has its
/// answer here: one that is not permitted, or that a built-in tool of discovery serves.
fn target(
    server: &Protocol,
    peer: &Peer,
    message: &mut Message,
    revision: Revision,
) -> Result<(usize, Value), Answer> {
    let Message { id, params, .. } = message;
    let arguments = match params.arguments.take() {
        Value::Null => Map::new().into(),
        arguments @ Value::Object(_) => arguments,
        _ => return Err(invalid_params(id, "`arguments` must be an object.".into())),
    };
    let Some(name) = params.name.as_str() else {
        return Err(invalid_params(id, "`name` must be a string.".into()));
    };
    let (index, arguments) = match Visit::of(server, peer).zip(Gateway::named(name)) {
        Some((visit, gateway)) => {
            // Arguments that come as a string have their digits there.
            let as_text = arguments.get("arguments").filter(|inner| inner.is_string()).cloned();
            let exact = params.exact_arguments.as_mut().and_then(|exact| exact.get_mut("arguments"));
            params.exact_arguments = exact.map(Value::take).or(as_text);
            match visit.resolve(gateway, arguments) {
                Resolved::Call(tool, arguments) => (tool, arguments),
                Resolved::Answered(result) => return Err(server.results.call(id, revision, result.into())),
            }
        }
        None => match peer.offered_tool(server, name) {
            Some(tool) => (tool, arguments),
            None => return Err(invalid_params(id, format!("There is no tool `{}`.", shorten(name)))),
        },
    };
    let tool = &server.env.contract.tools[index];
    if !peer.caller.may_use(tool) {
        let text = format!("`{}` needs a token with these scopes: {}.", tool.name, tool.scopes.join(", "));
        return Err(ProtocolError::new(code::REFUSED, text).answer(id, Status::Forbidden(index)));
    }
    Ok((index, arguments))
}
