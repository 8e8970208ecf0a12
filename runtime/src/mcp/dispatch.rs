//! Sends each message to its method.

use std::sync::Arc;

use bytes::Bytes;
use serde_json::Value;
use tokio::task::JoinSet;
use toolcat_spec::discovery::Gateway;

use super::message::invalid;
use super::methods::Method;
use super::{Answer, Incoming, Message, Peer, Protocol, ProtocolError, Revision, Status, code};
use crate::BoxFuture;
use crate::invoke::Delivery;
use crate::text::shorten;

/// What comes of a message. A notification and a cancelled request get no answer.
pub(crate) enum Handling {
    Done(Option<Answer>),
    /// Dropping the future cancels the calls in it.
    Running(BoxFuture<'static, Option<Answer>>, Delivery),
}

impl Handling {
    /// The transport is to say when it has [sent](Delivery::sent) the answer.
    pub fn take_delivery(&mut self) -> Delivery {
        if let Self::Running(_, delivery) = self { std::mem::take(delivery) } else { Delivery::default() }
    }

    /// Gives the answer to a caller that cannot lose it.
    pub async fn finish(self) -> Option<Answer> {
        match self {
            Self::Done(answer) => answer,
            Self::Running(work, mut delivery) => work.await.inspect(|_| delivery.sent()),
        }
    }
}

impl From<Answer> for Handling {
    fn from(answer: Answer) -> Self {
        Self::Done(Some(answer))
    }
}

/// Takes a message from a transport that has no headers.
pub(crate) fn receive(server: &Arc<Protocol>, peer: Peer, bytes: &[u8]) -> Handling {
    let agreed = peer.session.as_ref().map(|session| session.revision()).unwrap_or_default();
    let mut incoming =
        Incoming::parse(bytes, &server.env.bounds, &mut server.env.bounds.message_values.clone());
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

pub(crate) fn dispatch(server: &Arc<Protocol>, peer: Peer, message: Message, revision: Revision) -> Handling {
    if !message.is_request() {
        match (message.method.as_str(), &peer.session) {
            ("notifications/cancelled", Some(session)) => session.cancel(&message.params.other["requestId"]),
            ("", Some(session)) => session.respond(message.params.other),
            _ => {}
        }
        return Handling::Done(None);
    }
    #[cfg(feature = "opentelemetry")]
    return super::traced::serve(server, message, revision, |message| serve(server, peer, message, revision));
    #[cfg(not(feature = "opentelemetry"))]
    serve(server, peer, message, revision)
}

fn serve(server: &Arc<Protocol>, mut peer: Peer, message: Message, revision: Revision) -> Handling {
    peer.caller = peer.caller.expanded(&server.env.contract.scopes);
    if let Some(method) = Method::named(&message.method).filter(|method| method.is_in(revision)) {
        return match shows_tools(server, &peer, &message).then(|| server.env.admission.fresh_controls()) {
            None => (method.serve)(server, peer, message, revision),
            Some(Some(controls)) => (method.serve)(server, peer.under(controls), message, revision),
            Some(None) => {
                let server = server.clone();
                let work = async move {
                    let controls = server.env.admission.controls().await;
                    (method.serve)(&server, peer.under(controls), message, revision).finish().await
                };
                Handling::Running(Box::pin(work), Delivery::default())
            }
        };
    }
    // After a handshake, HTTP's 404 would mean that the session is lost.
    let status = if revision.is_stateless() { Status::UnknownMethod } else { Status::Served };
    let text = format!("There is no method `{}`.", shorten(&message.method));
    ProtocolError::new(code::METHOD_NOT_FOUND, text).answer(&message.id, status).into()
}

/// Whether the answer lists what can be called, and so must leave out those that are disabled.
fn shows_tools(server: &Protocol, peer: &Peer, message: &Message) -> bool {
    let gateway = || message.params.name.as_str().and_then(Gateway::named);
    message.method.ends_with("/list")
        || message.method == "completion/complete"
        || server.env.contract.endpoints[peer.endpoint].discovery
            && matches!(gateway(), Some(Gateway::Search | Gateway::Describe))
}

/// Runs the messages of a batch side by side, and answers in their order.
pub(crate) fn dispatch_batch(
    server: &Arc<Protocol>,
    peer: &Peer,
    messages: Vec<Result<Message, Answer>>,
    revision: Revision,
) -> Handling {
    if revision != Revision::March2025 {
        return invalid(&Value::Null, "Only revision 2025-03-26 has batches.").into();
    }
    let handling = |message: Result<Message, Answer>| match message {
        Ok(message) if message.is_stateless() || message.method == "initialize" => {
            invalid(&message.id, "This request cannot be part of a batch.").into()
        }
        Ok(message) => dispatch(server, peer.clone(), message, revision),
        Err(answer) => answer.into(),
    };
    let mut handlings: Vec<Handling> = messages.into_iter().map(handling).collect();
    if handlings.iter().all(|handling| matches!(handling, Handling::Done(None))) {
        return Handling::Done(None);
    }
    let mut delivery = Delivery::default();
    handlings.iter_mut().for_each(|handling| delivery.add(handling.take_delivery()));
    let work = Box::pin(async move {
        let running = handlings
            .into_iter()
            .enumerate()
            .map(|(at, handling)| async move { (at, handling.finish().await) });
        let mut answers = running.collect::<JoinSet<_>>().join_all().await;
        answers.sort_by_key(|(at, _)| *at);
        let mut chunks = Vec::new();
        for answer in answers.into_iter().filter_map(|(_, answer)| answer) {
            chunks.push(Bytes::from_static(if chunks.is_empty() { b"[" } else { b"," }));
            chunks.extend(answer.chunks);
        }
        chunks.push(Bytes::from_static(b"]"));
        (chunks.len() > 1).then_some(Answer { chunks, status: Status::Served })
    });
    Handling::Running(work, delivery)
}
