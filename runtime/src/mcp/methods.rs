//! The table of MCP's methods, and those that are answered at once.

use std::sync::Arc;

use bytes::Bytes;
use serde_json::Value;

use super::call::call;
use super::{
    Answer, Handling, Message, Peer, Protocol, ProtocolError, Revision, Status, code, completion, content,
    subscriptions, tasks,
};
use crate::channel::ClientInfo;
use crate::memory::NO_ROOM;

/// A request that the server answers.
pub(super) struct Method {
    pub name: &'static str,
    revisions: Revisions,
    pub serve: fn(&Arc<Protocol>, Peer, Message, Revision) -> Handling,
}

/// The revisions that have a method.
enum Revisions {
    All,
    WithHandshake,
    Stateless,
}

const METHODS: &[Method] = &[
    Method { name: "tools/call", revisions: Revisions::All, serve: call },
    Method { name: "tools/list", revisions: Revisions::All, serve: list },
    Method { name: "resources/read", revisions: Revisions::All, serve: content::read },
    Method { name: "resources/list", revisions: Revisions::All, serve: content::list_resources },
    Method { name: "resources/templates/list", revisions: Revisions::All, serve: content::list_templates },
    Method { name: "prompts/get", revisions: Revisions::All, serve: content::get },
    Method { name: "prompts/list", revisions: Revisions::All, serve: content::list_prompts },
    Method { name: "completion/complete", revisions: Revisions::All, serve: completion::complete },
    Method { name: "tasks/get", revisions: Revisions::Stateless, serve: tasks::serve },
    Method { name: "tasks/update", revisions: Revisions::Stateless, serve: tasks::serve },
    Method { name: "tasks/cancel", revisions: Revisions::Stateless, serve: tasks::serve },
    Method { name: "subscriptions/listen", revisions: Revisions::Stateless, serve: subscriptions::listen },
    Method {
        name: "resources/subscribe",
        revisions: Revisions::WithHandshake,
        serve: subscriptions::subscribe,
    },
    Method {
        name: "resources/unsubscribe",
        revisions: Revisions::WithHandshake,
        serve: subscriptions::subscribe,
    },
    Method { name: "server/discover", revisions: Revisions::Stateless, serve: discover },
    Method { name: "initialize", revisions: Revisions::WithHandshake, serve: initialize },
    Method { name: "ping", revisions: Revisions::WithHandshake, serve: ping },
];

impl Method {
    pub fn named(name: &str) -> Option<&'static Self> {
        METHODS.iter().find(|method| method.name == name)
    }

    pub fn is_in(&self, revision: Revision) -> bool {
        match self.revisions {
            Revisions::All => true,
            Revisions::WithHandshake => !revision.is_stateless(),
            Revisions::Stateless => revision.is_stateless(),
        }
    }
}

fn list(server: &Arc<Protocol>, peer: Peer, message: Message, revision: Revision) -> Handling {
    list_result(server, &peer, &message, revision, "tools", peer.list(server))
}

/// The answer to any list, which has this JSON array under `key`.
pub(super) fn list_result(
    server: &Protocol,
    peer: &Peer,
    Message { id, params, .. }: &Message,
    revision: Revision,
    key: &str,
    list: Bytes,
) -> Handling {
    if !params.other["cursor"].is_null() {
        return invalid_params(id, "`cursor` is not valid: the whole list is one page.".into()).into();
    }
    let env = &server.env;
    match env.responses.hold(list, env.bounds.read_memory()) {
        Some(list) => {
            server.results.list(id, revision, key, list, env.catalog.list_varies(peer.endpoint)).into()
        }
        None => ProtocolError::new(code::REFUSED, NO_ROOM).answer(id, Status::Unavailable).into(),
    }
}

fn discover(server: &Arc<Protocol>, peer: Peer, message: Message, revision: Revision) -> Handling {
    server
        .results
        .introduction(&message.id, revision, server.capabilities, instructions(server, &peer))
        .into()
}

fn initialize(
    server: &Arc<Protocol>,
    peer: Peer,
    Message { id, params, .. }: Message,
    _: Revision,
) -> Handling {
    let Some((wanted, session)) = params.other["protocolVersion"].as_str().zip(peer.session.as_ref()) else {
        return invalid_params(&id, "`protocolVersion` must be a string.".into()).into();
    };
    let agreed = Revision::with_handshake(wanted).unwrap_or(Revision::November2025);
    session.agree(agreed, ClientInfo::pack(&params.other["clientInfo"], &params.other["capabilities"]));
    server.results.introduction(&id, agreed, server.capabilities, instructions(server, &peer)).into()
}

fn ping(server: &Arc<Protocol>, _: Peer, message: Message, revision: Revision) -> Handling {
    server.results.empty(&message.id, revision).into()
}

fn instructions<'a>(server: &'a Protocol, peer: &Peer) -> Option<&'a str> {
    let contract = &server.env.contract;
    Some(&contract.instructions.as_ref()?[contract.endpoints[peer.endpoint].language])
}

pub(super) fn invalid_params(id: &Value, message: String) -> Answer {
    ProtocolError::new(code::INVALID_PARAMS, message).answer(id, Status::Served)
}
