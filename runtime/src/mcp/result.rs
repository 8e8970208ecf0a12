//! Writes the results of MCP's methods.

use bytes::Bytes;
use serde::Serialize;
use serde_json::{Value, json};
use toolcat_spec::Contract;

use super::{Answer, ProtocolError, Revision, Status, code};
use crate::admission::Receipt;
use crate::channel::Chunks;
use crate::content::{Block, Content, Resource};
use crate::digits;
use crate::invoke::{CallResult, Finished};

pub(crate) const META_COST: &str = "toolcat/cost";
pub(crate) const META_BALANCE: &str = "toolcat/balance";
pub(crate) const META_REPLAYED: &str = "toolcat/replayed";

/// How long a client may keep a list. Lists change only with a new build, a token's scopes or `tool disable`.
const CACHE_MILLIS: u64 = 60_000;

/// A result's JSON of more than this is sent as a piece of its own.
const LARGE_BYTES: usize = 16 << 10;

/// Writes a server's results.
pub(crate) struct ResultWriter {
    /// The server's name and version, as JSON.
    server_info: String,
    /// Whether the catalog may be replaced while the server runs.
    reloads: bool,
    /// Whether any tool costs credits.
    has_prices: bool,
}

/// A response whose result object is still open.
struct Open {
    /// What comes before `text`.
    chunks: Chunks,
    text: Vec<u8>,
}

impl Open {
    fn raw(&mut self, json: &str) -> &mut Self {
        self.text.extend_from_slice(json.as_bytes());
        self
    }

    fn value(&mut self, value: &(impl Serialize + ?Sized)) -> &mut Self {
        serde_json::to_writer(&mut self.text, value).expect("plain data can be written to memory");
        self
    }

    /// Starts a member of the innermost open object.
    fn key(&mut self, name: &str) -> &mut Self {
        let comma = if self.text.ends_with(b"{") { "" } else { "," };
        self.raw(comma).raw("\"").raw(name).raw("\":")
    }

    fn cached(&mut self, scope: &str, reloads: bool) -> &mut Self {
        self.key("ttlMs").value(&if reloads { 0 } else { CACHE_MILLIS }).key("cacheScope").value(scope)
    }

    /// Adds JSON without copying it.
    fn chunk(&mut self, json: Bytes) -> &mut Self {
        self.chunks.extend([std::mem::take(&mut self.text).into(), json]);
        self
    }

    /// An object as structured content, and a text block that is its JSON unless `text` is given. The
    /// attached blocks follow that one.
    fn structured(&mut self, object: Value, text: Option<&str>, attached: &[Block]) -> &mut Self {
        let json = digits::to_json(&object);
        drop(object);
        let is_large = json.len() > LARGE_BYTES;
        self.text.reserve(json.len() * if is_large { 5 } else { 9 } / 4 + 128);
        self.key("content").raw(r#"[{"type":"text","text":"#).value(text.unwrap_or(&json)).raw("}");
        for block in attached {
            self.raw(",").value(block);
        }
        self.raw("]");
        self.key("structuredContent");
        if is_large { self.chunk(json.into()) } else { self.raw(&json) }
    }

    fn close(mut self) -> Answer {
        self.raw("}}");
        self.chunks.push(self.text.into());
        Answer { chunks: self.chunks, status: Status::Served }
    }
}

impl ResultWriter {
    pub fn new(contract: &Contract, reloads: bool) -> Self {
        Self {
            server_info: json!({"name": contract.name, "version": contract.version}).to_string(),
            reloads,
            has_prices: contract.has_prices(),
        }
    }

    fn open(&self, id: &Value, revision: Revision, receipt: Option<Receipt>) -> Open {
        self.open_as("complete", id, revision, receipt, false)
    }

    fn open_as(
        &self,
        result_type: &str,
        id: &Value,
        revision: Revision,
        receipt: Option<Receipt>,
        is_replay: bool,
    ) -> Open {
        let mut open = Open { chunks: Vec::new(), text: Vec::with_capacity(512) };
        open.raw(r#"{"jsonrpc":"2.0","id":"#).value(id).raw(r#","result":{"#);
        if revision.is_stateless() {
            open.key("resultType").raw("\"").raw(result_type).raw("\"");
        } else if receipt.is_none() && !is_replay {
            return open;
        }
        open.key("_meta").raw("{");
        if revision.is_stateless() {
            open.key("io.modelcontextprotocol/serverInfo").raw(&self.server_info);
        }
        if let Some(Receipt { cost, balance }) = receipt {
            open.key(META_COST).value(&cost);
            if let Some(balance) = balance {
                open.key(META_BALANCE).value(&balance);
            }
        }
        if is_replay {
            open.key(META_REPLAYED).raw("true");
        }
        open.raw("}");
        open
    }

    pub fn empty(&self, id: &Value, revision: Revision) -> Answer {
        self.open(id, revision, None).close()
    }

    /// The result of `initialize`, or of the stateless revision's `server/discover`.
    pub fn introduction(&self, id: &Value, revision: Revision, instructions: Option<&str>) -> Answer {
        let mut open = self.open(id, revision, None);
        if revision.is_stateless() {
            open.key("supportedVersions")
                .value(&Revision::ALL.map(Revision::name))
                .cached("public", self.reloads);
        } else {
            open.key("protocolVersion").value(revision.name()).key("serverInfo").raw(&self.server_info);
        }
        let announces = self.reloads && !revision.is_stateless();
        open.key("capabilities").raw(if announces {
            r#"{"tools":{"listChanged":true}}"#
        } else {
            r#"{"tools":{}}"#
        });
        if let Some(instructions) = instructions {
            open.key("instructions").value(instructions);
        }
        open.close()
    }

    pub fn list(&self, id: &Value, revision: Revision, tools: Bytes, varies: bool) -> Answer {
        let mut open = self.open(id, revision, None);
        if revision.is_stateless() {
            open.cached(if varies { "private" } else { "public" }, self.reloads);
        }
        open.key("tools").chunk(tools);
        open.close()
    }

    pub fn call(&self, id: &Value, revision: Revision, finished: Finished) -> Answer {
        let receipt = finished.receipt.filter(|receipt| self.has_prices || receipt.balance.is_some());
        let needs_input = matches!(finished.result, CallResult::NeedsInput { .. });
        let mut open = self.open_as(
            if needs_input { "input_required" } else { "complete" },
            id,
            revision,
            receipt,
            finished.is_replay,
        );
        match finished.result {
            CallResult::Structured(value, attached) => {
                open.structured(value, None, &adapted(attached, revision))
            }
            CallResult::Notice { text, object } => open.structured(object.into(), Some(&text), &[]),
            CallResult::Error(object) => open.structured(object.into(), None, &[]).key("isError").raw("true"),
            CallResult::Content(content) => open.key("content").value(&adapted(content, revision)),
            CallResult::NeedsInput { key, request } => {
                open.key("inputRequests").value(&json!({key: request}))
            }
            CallResult::Responded(_) => unreachable!("only a limit layer starts the call of a route"),
            CallResult::MissingCapability(missing) => {
                let error = ProtocolError::new(code::MISSING_CAPABILITY, missing.to_string());
                let status = if revision.is_stateless() { Status::BadRequest } else { Status::Served };
                return error.with_data(json!({"requiredCapabilities": {missing.0: {}}})).answer(id, status);
            }
        };
        let mut answer = open.close();
        finished.share.into_iter().for_each(|share| share.follow(&mut answer.chunks));
        answer
    }
}

fn adapted(mut content: Content, revision: Revision) -> Vec<Block> {
    content.0.iter_mut().for_each(|block| adapt(block, revision));
    content.0
}

/// Replaces a kind of block that a revision lacks.
fn adapt(block: &mut Block, revision: Revision) {
    match (&mut *block, revision) {
        (Block::ResourceLink { uri, name }, Revision::November2024 | Revision::March2025) => {
            *block = Block::Text { text: format!("{name}: {uri}") };
        }
        (Block::Audio { data, mime_type }, Revision::November2024) => {
            let (blob, mime_type) = (std::mem::take(data), std::mem::take(mime_type));
            *block = Block::Resource {
                resource: Resource::Binary { uri: "toolcat:audio".into(), mime_type, blob },
            };
        }
        _ => {}
    }
}
