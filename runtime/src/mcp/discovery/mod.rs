//! The built-in tools through which a model searches, reads and calls the tools of a large endpoint.

mod index;
mod listing;

use std::sync::{Arc, OnceLock};

use bytes::Bytes;
use serde_json::{Map, Value, json};
use toolcat_spec::discovery::{self, DEFAULT_RESULTS, Gateway};
use toolcat_spec::{Contract, Effect, Locale};

use self::index::Index;
use crate::error::ErrorBuilder;
use crate::invoke::CallResult;
use crate::mcp::Peer;
use crate::mcp::Protocol;
use crate::schema::{Check, Schema, Validation};
use crate::{Content, InvalidArgument};

const EFFECTS: [Effect; 3] = [Effect::Read, Effect::Write, Effect::Destructive];

/// For each endpoint, what its built-in tools prepare when they are first used.
pub(crate) struct Discovery(Vec<Prepared>);

#[derive(Default)]
struct Prepared {
    index: OnceLock<Index>,
    /// `tools/list`, for each set of [`EFFECTS`] that a caller can reach.
    lists: [OnceLock<Bytes>; 1 << EFFECTS.len()],
    inputs: [OnceLock<Arc<Schema>>; Gateway::ALL.len()],
}

impl Discovery {
    pub fn new(contract: &Contract) -> Self {
        Self(contract.endpoints.iter().map(|_| Prepared::default()).collect())
    }
}

/// What comes of a call of a built-in tool.
pub(crate) enum Resolved {
    Answered(CallResult),
    /// It stands for a call of this tool with these arguments. The caller's scopes are still to be checked.
    Call(usize, Value),
}

/// One caller's use of an endpoint with discovery.
pub(crate) struct Visit<'a> {
    server: &'a Protocol,
    peer: &'a Peer,
    language: usize,
}

impl<'a> Visit<'a> {
    /// `None` if the peer's endpoint has no discovery.
    pub fn of(server: &'a Protocol, peer: &'a Peer) -> Option<Self> {
        let endpoint = &server.env.contract.endpoints[peer.endpoint];
        endpoint.discovery.then_some(Self { server, peer, language: endpoint.language })
    }

    /// The JSON array of the built-in tools.
    pub fn list(&self) -> Bytes {
        let contract = &self.server.env.contract;
        let bit = |effect| 1 << EFFECTS.iter().take_while(|other| **other != effect).count();
        let reached: usize = self.visible().fold(0, |set, tool| set | bit(contract.tools[tool].effect));
        let write =
            || discovery::list(&contract.name, self.locale(), |effect| reached & bit(effect) != 0).into();
        self.prepared().lists[reached].get_or_init(write).clone()
    }

    pub fn resolve(&self, gateway: Gateway, mut arguments: Value) -> Resolved {
        let resolved = self.check(gateway, &mut arguments).and_then(|()| match gateway {
            Gateway::Search => Ok(Resolved::Answered(self.search(&arguments))),
            Gateway::Describe => self.describe(&arguments).map(Resolved::Answered),
            Gateway::CallRead | Gateway::CallWrite => self.forward(gateway, arguments),
        });
        resolved.unwrap_or_else(|faults| {
            let error = ErrorBuilder::invalid(&faults).finish(&self.server.env.contract, self.language, true);
            Resolved::Answered(CallResult::Error(error))
        })
    }

    fn check(&self, gateway: Gateway, arguments: &mut Value) -> Result<(), Vec<InvalidArgument>> {
        let schema = self.prepared().inputs[gateway as usize].get_or_init(|| {
            Schema::compile(&gateway.input_schema(self.locale()), &Default::default())
                .expect("the built-in schemas compile")
        });
        schema.drop_host_keys(arguments, &self.server.env.contract);
        // These schemas have no pattern, and leave the target's arguments to its own.
        let repair = Check::Arguments { language: self.language }
            .repair(&self.server.env.contract, &self.server.env.bounds);
        match schema.judge(arguments, repair, self.locale()) {
            Validation::Breaks(faults) => Err(faults),
            _ => Ok(()),
        }
    }

    fn search(&self, arguments: &Value) -> CallResult {
        let query = arguments["query"].as_str().unwrap_or_default().trim();
        let limit = arguments["limit"].as_f64().map_or(DEFAULT_RESULTS, |limit| limit as usize);
        let mut found: Vec<_> = match query {
            "" => self.visible().collect(),
            _ => {
                let index = self.prepared().index.get_or_init(|| Index::new(self.server, self.peer.endpoint));
                index.rank(query, |tool| self.peer.sees(&self.server.env.contract, tool))
            }
        };
        if let Some(named) = self.visible_tool(query) {
            found.retain(|tool| *tool != named);
            found.insert(0, named);
        }
        let tools = Value::from_iter(found.iter().take(limit).map(|&tool| self.hit(tool)));
        CallResult::Structured(json!({"tools": tools, "total": found.len()}), Content::default())
    }

    fn hit(&self, position: usize) -> Value {
        let tool = &self.server.env.contract.tools[position];
        json!({
            "call_with": Gateway::calling(tool.effect).name(),
            "effect": tool.effect,
            "name": tool.name,
            "summary": listing::summary(self.server.env.catalog.listing(position, self.language)),
        })
    }

    fn describe(&self, arguments: &Value) -> Result<CallResult, Vec<InvalidArgument>> {
        let tool = self.visible_tool(target(arguments)).ok_or_else(|| self.wrong_name("unknown", ""))?;
        let mut entry: Map<String, Value> =
            serde_json::from_str(self.server.env.catalog.listing(tool, self.language)).unwrap_or_default();
        entry.retain(|key, _| key != "outputSchema" || arguments["output_schema"] == true);
        let call_with = Gateway::calling(self.server.env.contract.tools[tool].effect).name();
        Ok(CallResult::Structured(json!({"call_with": call_with, "tool": entry}), Content::default()))
    }

    fn forward(&self, gateway: Gateway, mut arguments: Value) -> Result<Resolved, Vec<InvalidArgument>> {
        let position = (self.peer.offered_tool(self.server, target(&arguments)))
            .ok_or_else(|| self.wrong_name("unknown", ""))?;
        let right = Gateway::calling(self.server.env.contract.tools[position].effect);
        if gateway != right {
            return Err(self.wrong_name("call_with", right.name()));
        }
        Ok(Resolved::Call(position, arguments.get_mut("arguments").map_or_else(|| json!({}), Value::take)))
    }

    fn wrong_name(&self, phrase: &str, name: &str) -> Vec<InvalidArgument> {
        vec![InvalidArgument::new("/name", discovery::say(self.locale(), phrase, name))]
    }

    fn visible(&self) -> impl Iterator<Item = usize> {
        self.peer.visible_tools(&self.server.env.contract)
    }

    fn visible_tool(&self, name: &str) -> Option<usize> {
        let served = self.server.served_tool(self.peer.endpoint, name);
        served.filter(|&tool| self.peer.sees(&self.server.env.contract, tool))
    }

    fn prepared(&self) -> &Prepared {
        &self.server.discovery.0[self.peer.endpoint]
    }

    fn locale(&self) -> &Locale {
        &self.server.env.contract.locales[self.language]
    }
}

fn target(arguments: &Value) -> &str {
    arguments["name"].as_str().unwrap_or_default()
}
