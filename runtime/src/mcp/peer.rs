//! Who sent a message, and which tools they can reach.

use std::collections::BTreeSet;
use std::sync::Arc;

use bytes::Bytes;
use toolcat_spec::{Contract, Effect, Tool};

use super::Session;
use super::discovery::Visit;
use crate::admission::Controls;
use crate::call::HttpRequest;
use crate::channel::Outbox;
use crate::invoke::MemoryHold;
use crate::mcp::Protocol;
use crate::store::in_force::InForce;
use crate::{BoxFuture, Caller};

/// What a transport knows of a message's sender.
#[derive(Clone)]
pub(crate) struct Peer {
    pub endpoint: usize,
    pub narrowing: Option<Arc<Narrowing>>,
    pub caller: Caller,
    pub session: Option<Arc<Session>>,
    /// Where progress and the server's requests go, if the transport can carry them.
    pub outbox: Option<Outbox>,
    pub memory: MemoryHold,
    pub http: Option<Arc<HttpRequest>>,
    /// The controls, if they disable a tool and the message asks which there are.
    pub controls: Controls,
    /// For a stream, which may outlast its token.
    pub recheck: Option<Recheck>,
}

/// Says who holds a request's token now, if anybody does.
pub(crate) type Recheck = Arc<dyn Fn() -> BoxFuture<'static, Option<Caller>> + Send + Sync>;

/// The part of an endpoint that a caller has asked for.
#[derive(Default)]
pub(crate) struct Narrowing {
    /// `None` selects every tool.
    pub selection: Option<Selection>,
    pub effects: Option<Vec<Effect>>,
    pub excluded: BTreeSet<String>,
}

/// The tools that any of these select.
#[derive(Default)]
pub(crate) struct Selection {
    pub tools: BTreeSet<String>,
    pub groups: BTreeSet<String>,
    pub tags: BTreeSet<String>,
}

impl Narrowing {
    fn keeps(&self, tool: &Tool) -> bool {
        self.selection.as_ref().is_none_or(|selection| selection.covers(tool))
            && self.effects.as_ref().is_none_or(|effects| effects.contains(&tool.effect))
            && !tool.names().any(|name| self.excluded.contains(name))
    }
}

impl Selection {
    fn covers(&self, tool: &Tool) -> bool {
        // A group holds the groups in its folder too.
        let mut groups =
            std::iter::successors(tool.group.as_deref(), |group| Some(group.rsplit_once('/')?.0));
        tool.names().any(|name| self.tools.contains(name))
            || groups.any(|group| self.groups.contains(group))
            || tool.tags.iter().any(|tag| self.tags.contains(tag))
    }
}

impl Peer {
    /// A new connection of the local caller to the first endpoint.
    pub fn local() -> Self {
        Self {
            endpoint: 0,
            caller: Caller::local(),
            session: Some(Session::of_connection()),
            outbox: None,
            narrowing: None,
            memory: None,
            http: None,
            controls: None,
            recheck: None,
        }
    }

    /// The same peer, who does not see the tools that these controls disable.
    pub fn under(self, controls: Controls) -> Self {
        Self { controls: controls.filter(|controls| controls.disables_any()), ..self }
    }

    /// The position of the named tool, if it is here for a token with the right scopes.
    pub fn offered_tool(&self, server: &Protocol, name: &str) -> Option<usize> {
        server.served_tool(self.endpoint, name).filter(|&tool| self.wants(&server.env.contract.tools[tool]))
    }

    /// Whether the resource or the prompt at this position is here for a token with the right scopes.
    pub fn is_offered(&self, server: &Protocol, position: usize) -> bool {
        let contract = &server.env.contract;
        contract.endpoints[self.endpoint].others.binary_search(&position).is_ok()
            && self.wants(&contract.tools[position])
    }

    /// Whether a tool of the endpoint is shown to this peer.
    pub fn sees(&self, contract: &Contract, tool: usize) -> bool {
        let tool = &contract.tools[tool];
        let is_disabled =
            |controls: &Arc<InForce>| controls.disabled(tool.names().map(String::as_str)).is_some();
        self.wants(tool)
            && self.caller.sees(tool, &contract.scopes)
            && !self.controls.as_ref().is_some_and(is_disabled)
    }

    pub fn visible_tools<'a>(&'a self, contract: &'a Contract) -> impl Iterator<Item = usize> + 'a {
        contract.endpoints[self.endpoint].tools.iter().copied().filter(|&tool| self.sees(contract, tool))
    }

    /// The JSON array that `tools/list` gives this peer.
    pub fn list(&self, server: &Protocol) -> Bytes {
        let (contract, tools) = (&server.env.contract, &server.env.catalog);
        match Visit::of(server, self) {
            Some(visit) => visit.list(),
            None if self.narrowing.is_some() || self.controls.is_some() => {
                tools.list_of(self.visible_tools(contract), &contract.endpoints[self.endpoint])
            }
            None => tools.list(contract, self.endpoint, &self.caller),
        }
    }

    fn wants(&self, tool: &Tool) -> bool {
        // The tools that are kept may need these.
        let is_needed =
            || tool.is_auxiliary() || super::content::uri(tool).is_some_and(|uri| uri.starts_with("ui://"));
        self.narrowing.as_ref().is_none_or(|narrowing| narrowing.keeps(tool) || is_needed())
    }
}
