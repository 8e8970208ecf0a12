//! Writes the results of MCP's methods.

use bytes::Bytes;
use serde::Serialize;
use serde_json::{Value, json};
use toolcat_spec::Contract;

use super::{Answer, ProtocolError, Revision, Verdict, code};
use crate::content::Block;
use crate::limits::Receipt;
use crate::pipeline::{CallResult, Ending};

pub(crate) const META_COST: &str = "toolcat/cost";
pub(crate) const META_BALANCE: &str = "toolcat/balance";

/// How long a client may keep a list. Lists change only with a new build or a token's scopes.
const CACHE_MILLIS: u64 = 60_000;

/// Writes a server's results.
pub(crate) struct ResultWriter {
    /// The server's name and version, as JSON.
    server_info: String,
    /// Whether the catalog may be replaced while the server runs.
    pub reloads: bool,
}

/// A response whose result object is still open.
struct Open(Vec<u8>);

impl Open {
    fn raw(&mut self, json: &str) -> &mut Self {
        self.0.extend_from_slice(json.as_bytes());
        self
    }

    fn value(&mut self, value: &(impl Serialize + ?Sized)) -> &mut Self {
        serde_json::to_writer(&mut self.0, value).expect("plain data can be written to memory");
        self
    }

    /// Starts a member of the innermost open object.
    fn key(&mut self, name: &str) -> &mut Self {
        let comma = if self.0.ends_with(b"{") { "" } else { "," };
        self.raw(comma).raw("\"").raw(name).raw("\":")
    }

    fn cached(&mut self, scope: &str, reloads: bool) -> &mut Self {
        self.key("ttlMs").value(&if reloads { 0 } else { CACHE_MILLIS }).key("cacheScope").value(scope)
    }

    /// An object as structured content, and a text block that is its JSON unless `text` is given.
    fn structured(&mut self, object: &impl Serialize, text: Option<&str>) -> &mut Self {
        let json = serde_json::to_string(object).expect("a JSON value can be written to memory");
        self.0.reserve(json.len() * 9 / 4 + 128);
        self.key("content").raw(r#"[{"type":"text","text":"#).value(text.unwrap_or(&json)).raw("}]");
        self.key("structuredContent").raw(&json)
    }

    fn close(mut self) -> Answer {
        self.raw("}}");
        Answer { chunks: vec![self.0.into()], verdict: Verdict::Served }
    }
}

impl ResultWriter {
    pub fn new(contract: &Contract, reloads: bool) -> Self {
        Self { server_info: json!({"name": contract.name, "version": contract.version}).to_string(), reloads }
    }

    fn open(&self, id: &Value, revision: Revision, receipt: Option<Receipt>) -> Open {
        let mut open = Open(Vec::with_capacity(512));
        open.raw(r#"{"jsonrpc":"2.0","id":"#).value(id).raw(r#","result":{"#);
        if revision.is_stateless() {
            open.key("resultType").raw(r#""complete""#);
        } else if receipt.is_none() {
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
        open.key("tools");
        Answer { chunks: vec![open.0.into(), tools, Bytes::from_static(b"}}")], verdict: Verdict::Served }
    }

    pub fn call(&self, id: &Value, revision: Revision, ending: Ending) -> Answer {
        let mut open = self.open(id, revision, ending.receipt);
        match ending.result {
            CallResult::Structured(value) => open.structured(&value, None),
            CallResult::Notice { text, object } => open.structured(&object, Some(&text)),
            CallResult::Error(object) => open.structured(&object, None).key("isError").raw("true"),
            CallResult::Content(mut content) => {
                if revision == Revision::March2025 {
                    content.0.iter_mut().for_each(link_to_text);
                }
                open.key("content").value(&content.0)
            }
            CallResult::MissingCapability(missing) => {
                let error = ProtocolError::new(code::MISSING_CAPABILITY, missing.to_string());
                let verdict = if revision.is_stateless() { Verdict::BadRequest } else { Verdict::Served };
                return error.with_data(json!({"requiredCapabilities": {missing.0: {}}})).answer(id, verdict);
            }
        };
        open.close()
    }
}

fn link_to_text(block: &mut Block) {
    if let Block::ResourceLink { uri, name } = block {
        *block = Block::Text { text: format!("{name}: {uri}") };
    }
}
