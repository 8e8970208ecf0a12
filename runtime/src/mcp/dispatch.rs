//! Sends each message to its method.

use std::future::pending;
use std::sync::Arc;

use bytes::Bytes;
use serde_json::{Map, Value};
use tokio::task::JoinSet;
use toolcat_spec::Binding;
use toolcat_spec::discovery::Gateway;

use super::message::{capability_names, invalid};
use super::{Answer, Incoming, Message, Peer, ProtocolError, Revision, Status, code};
use crate::discovery::{Resolved, Visit};
use crate::memory::NO_ROOM;
use crate::observe::{TraceParent, trace};
use crate::pipeline::{Forwarding, Started, ToolCall};
use crate::server::Core;
use crate::text::shorten;
use crate::{BoxFuture, Progress};

/// What comes of a message. A notification and a cancelled request get no answer.
pub(crate) enum Step {
    Done(Option<Answer>),
    /// Dropping the future cancels the calls in it.
    Running(BoxFuture<'static, Option<Answer>>),
}

impl Step {
    pub async fn finish(self) -> Option<Answer> {
        match self {
            Self::Done(answer) => answer,
            Self::Running(work) => work.await,
        }
    }
}

impl From<Answer> for Step {
    fn from(answer: Answer) -> Self {
        Self::Done(Some(answer))
    }
}

/// Takes a message from a transport that has no headers.
pub(crate) fn receive(server: &Arc<Core>, peer: Peer, bytes: &[u8]) -> Step {
    let agreed = peer.session.as_ref().map(|session| session.revision()).unwrap_or_default();
    let mut incoming = Incoming::parse(bytes, &server.bounds, &mut server.bounds.message_values.clone());
    incoming.iter_mut().for_each(|incoming| incoming.keep_digits(server, bytes));
    match incoming {
        Ok(Incoming::Single(message)) if message.is_request() && message.is_stateless() => {
            match message.stated_version().and_then(|version| message.stateless_revision(version)) {
                Ok(revision) => dispatch(server, peer, message, revision),
                Err(answer) => answer.into(),
            }
        }
        Ok(Incoming::Single(message)) => dispatch(server, peer, message, agreed),
        Ok(Incoming::Batch(messages)) => dispatch_batch(server, &peer, messages, agreed),
        Err(answer) => answer.into(),
    }
}

pub(crate) fn dispatch(server: &Arc<Core>, peer: Peer, message: Message, revision: Revision) -> Step {
    trace::request(server, message, revision, |message| serve(server, peer, message, revision))
}

fn serve(server: &Arc<Core>, mut peer: Peer, message: Message, revision: Revision) -> Step {
    peer.caller = peer.caller.expanded(&server.contract.scopes);
    let Message { id, method, params } = &message;
    if !message.is_request() {
        if let ("notifications/cancelled", Some(session)) = (method.as_str(), &peer.session) {
            session.cancel(&params.other["requestId"]);
        }
        return Step::Done(None);
    }
    let language = server.contract.endpoints[peer.endpoint].language;
    let instructions = || server.contract.instructions.as_ref().map(|text| text[language].as_str());
    let answer = match (method.as_str(), revision.is_stateless()) {
        ("tools/call", _) => return call(server, peer, message, revision).unwrap_or_else(Step::from),
        ("tools/list", _) if !params.other["cursor"].is_null() => {
            invalid_params(id, "`cursor` is not valid: the whole list is one page.".into())
        }
        ("tools/list", _) => match server.responses.hold(peer.list(server), server.bounds.read_memory()) {
            Some(list) => server.results.list(id, revision, list, server.tools.list_varies(peer.endpoint)),
            None => ProtocolError::new(code::REFUSED, NO_ROOM).answer(id, Status::Unavailable),
        },
        ("server/discover", true) => server.results.introduction(id, revision, instructions()),
        ("initialize", false) => match (params.other["protocolVersion"].as_str(), &peer.session) {
            (Some(wanted), Some(session)) => {
                let agreed = Revision::with_handshake(wanted).unwrap_or(Revision::November2025);
                session.agree(agreed, capability_names(&params.other["capabilities"]));
                server.results.introduction(id, agreed, instructions())
            }
            _ => invalid_params(id, "`protocolVersion` must be a string.".into()),
        },
        ("ping", false) => server.results.empty(id, revision),
        (unknown, is_stateless) => {
            // After a handshake, HTTP's 404 would mean that the session is lost.
            let status = if is_stateless { Status::UnknownMethod } else { Status::Served };
            let message = format!("There is no method `{}`.", shorten(unknown));
            ProtocolError::new(code::METHOD_NOT_FOUND, message).answer(id, status)
        }
    };
    answer.into()
}

fn invalid_params(id: &Value, message: String) -> Answer {
    ProtocolError::new(code::INVALID_PARAMS, message).answer(id, Status::Served)
}

fn call(server: &Arc<Core>, peer: Peer, mut message: Message, revision: Revision) -> Result<Step, Answer> {
    let (tool, arguments) = target(server, &peer, &mut message, revision)?;
    let capabilities = match &peer.session {
        Some(session) if !revision.is_stateless() => session.capabilities(),
        _ => capability_names(&message.params.meta.capabilities),
    };
    let cancellation = peer.session.as_ref().map(|session| session.cancellation(&message.id));
    let is_forwarded = matches!(server.contract.tools[tool].binding, Binding::Http(_));
    let forwarding = is_forwarded.then(|| Forwarding {
        trace_parent: TraceParent::read(&message.params.meta.other),
        exact_arguments: message.params.exact_arguments.take(),
        presented: peer.presented,
    });
    let listener = message.progress_token().zip(peer.outbox);
    let started = Started::new(
        server,
        ToolCall {
            tool,
            language: server.contract.endpoints[peer.endpoint].language,
            caller: peer.caller,
            session: peer.session.map(|session| session.id.clone()),
            arguments,
            progress: listener
                .map(|(token, outbox)| Progress::new(token.clone(), outbox))
                .unwrap_or_default(),
            capabilities,
            forwarding: forwarding.map(Box::new),
            held: peer.held,
        },
    );
    let (server, id) = (server.clone(), message.id);
    Ok(Step::Running(Box::pin(async move {
        let cancelled = async {
            match cancellation {
                Some(cancellation) => cancellation.await,
                None => pending().await,
            }
        };
        tokio::select! {
            biased;
            () = cancelled => None,
            ending = started.end() => Some(server.results.call(&id, revision, ending)),
        }
    })))
}

/// The tool that a call names, directly or through discovery, and its arguments. Any other call has its
/// answer here: one that is not permitted, or that a built-in tool of discovery serves.
fn target(
    server: &Core,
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
    let tool = &server.contract.tools[index];
    if !peer.caller.may_use(tool) {
        let text = format!("`{}` needs a token with these scopes: {}.", tool.name, tool.scopes.join(", "));
        return Err(ProtocolError::new(code::REFUSED, text).answer(id, Status::Forbidden(index)));
    }
    Ok((index, arguments))
}

/// Runs the messages of a batch side by side, and answers in their order.
pub(crate) fn dispatch_batch(
    server: &Arc<Core>,
    peer: &Peer,
    messages: Vec<Result<Message, Answer>>,
    revision: Revision,
) -> Step {
    if revision != Revision::March2025 {
        return invalid(&Value::Null, "Only revision 2025-03-26 has batches.").into();
    }
    let step = |message: Result<Message, Answer>| match message {
        Ok(message) if message.is_stateless() || message.method == "initialize" => {
            invalid(&message.id, "This request cannot be part of a batch.").into()
        }
        Ok(message) => dispatch(server, peer.clone(), message, revision),
        Err(answer) => answer.into(),
    };
    let steps: Vec<Step> = messages.into_iter().map(step).collect();
    if steps.iter().all(|step| matches!(step, Step::Done(None))) {
        return Step::Done(None);
    }
    Step::Running(Box::pin(async move {
        let running =
            steps.into_iter().enumerate().map(|(at, step)| async move { (at, step.finish().await) });
        let mut answers = running.collect::<JoinSet<_>>().join_all().await;
        answers.sort_by_key(|(at, _)| *at);
        let mut chunks = Vec::new();
        for answer in answers.into_iter().filter_map(|(_, answer)| answer) {
            chunks.push(Bytes::from_static(if chunks.is_empty() { b"[" } else { b"," }));
            chunks.extend(answer.chunks);
        }
        chunks.push(Bytes::from_static(b"]"));
        (chunks.len() > 1).then_some(Answer { chunks, status: Status::Served })
    }))
}
