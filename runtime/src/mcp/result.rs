//! Writes the results of MCP's methods.

use std::ops::Deref;

use bytes::Bytes;
use serde::Serialize;
use serde_json::{Value, json};
use toolcat_spec::Contract;

use super::capabilities::Capabilities;
use super::{Answer, ProtocolError, Revision, Status, code};
use crate::admission::Receipt;
use crate::channel::Chunks;
use crate::content::{Block, Content, Resource};
use crate::invoke::{CallResult, Finished};
use crate::memory::Share;
use crate::{MissingCapability, encode};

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
    pub has_prices: bool,
}

/// A response whose result object is still open.
pub(super) struct Open {
    /// What comes before `text`.
    chunks: Chunks,
    text: Vec<u8>,
}

impl Open {
    pub fn raw(&mut self, json: &str) -> &mut Self {
        self.text.extend_from_slice(json.as_bytes());
        self
    }

    pub fn value(&mut self, value: &(impl Serialize + ?Sized)) -> &mut Self {
        serde_json::to_writer(&mut self.text, value).expect("plain data can be written to memory");
        self
    }

    /// Like [`Self::value`], and quicker for a long text.
    pub fn string(&mut self, text: &str) -> &mut Self {
        encode::quote(text, |piece| self.text.extend_from_slice(piece.as_bytes()));
        self
    }

    /// An item of a list of content blocks.
    fn block(&mut self, block: &Block) -> &mut Self {
        self.raw(if self.text.ends_with(b"[") { "" } else { "," });
        match block.weight() > LARGE_BYTES {
            true => self.chunk(encode::to_json(&json!(block)).into()),
            false => self.value(block),
        }
    }

    /// Starts a member of the innermost open object.
    pub fn key(&mut self, name: &str) -> &mut Self {
        let comma = if self.text.ends_with(b"{") { "" } else { "," };
        self.raw(comma).raw("\"").raw(name).raw("\":")
    }

    /// Adds JSON that is kept elsewhere. Only a small piece is copied.
    pub fn prepared(&mut self, json: &Bytes) -> &mut Self {
        if json.len() > LARGE_BYTES {
            return self.chunk(json.clone());
        }
        self.text.reserve(json.len() + 128);
        self.text.extend_from_slice(json);
        self
    }

    /// Adds JSON without copying it.
    fn chunk(&mut self, json: Bytes) -> &mut Self {
        self.chunks.extend([std::mem::take(&mut self.text).into(), json]);
        self
    }

    /// An object as structured content, and a text block that is its JSON unless `text` is given. The
    /// attached blocks follow that one.
    fn structured(
        &mut self,
        json: impl Deref<Target = str> + Into<String>,
        text: Option<&str>,
        attached: &[Block],
    ) -> &mut Self {
        let is_large = json.len() > LARGE_BYTES;
        self.text.reserve(json.len() * if is_large { 5 } else { 9 } / 4 + 128);
        self.key("content").raw(r#"[{"type":"text","text":"#).string(text.unwrap_or(&json)).raw("}");
        attached.iter().fold(&mut *self, Self::block).raw("]");
        self.key("structuredContent");
        if is_large { self.chunk(json.into().into()) } else { self.raw(&json) }
    }

    /// The members of a tool's result or error.
    pub fn tool_result(&mut self, result: CallResult, revision: Revision) -> &mut Self {
        // The value is freed before the text is copied.
        let encode = |value: Value| encode::to_json(&value);
        match result {
            CallResult::Structured(value, attached) => {
                self.structured(encode(value), None, &adapted(attached, revision))
            }
            CallResult::Encoded(json, attached) => self.structured(json, None, &adapted(attached, revision)),
            CallResult::Notice { text, object } => self.structured(encode(object.into()), Some(&text), &[]),
            CallResult::Error(object) => {
                self.structured(encode(object.into()), None, &[]).key("isError").raw("true")
            }
            CallResult::Content(content) => {
                adapted(content, revision).iter().fold(self.key("content").raw("["), Self::block).raw("]")
            }
            _ => unreachable!("no other result is a tool's"),
        }
    }

    /// Closes it, and has it hold this memory until it is sent.
    pub fn close_with(self, share: Option<Share>) -> Answer {
        let mut answer = self.close();
        share.into_iter().for_each(|share| share.follow(&mut answer.chunks));
        answer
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

    fn open(&self, id: &Value, revision: Revision) -> Open {
        self.open_for(id, revision, None, false)
    }

    /// Starts the result of an operation.
    pub(super) fn open_for(
        &self,
        id: &Value,
        revision: Revision,
        receipt: Option<Receipt>,
        is_replay: bool,
    ) -> Open {
        self.open_as("complete", id, revision, receipt, is_replay)
    }

    /// Says whether a client may keep the result for a while, and whether others may be given its copy.
    pub(super) fn cache_hints(&self, open: &mut Open, revision: Revision, lasts: bool, is_public: bool) {
        if revision.is_stateless() {
            open.key("ttlMs").value(&if lasts && !self.reloads { CACHE_MILLIS } else { 0 });
            open.key("cacheScope").raw(if is_public { r#""public""# } else { r#""private""# });
        }
    }

    pub(super) fn open_as(
        &self,
        result_type: &str,
        id: &Value,
        revision: Revision,
        receipt: Option<Receipt>,
        is_replay: bool,
    ) -> Open {
        let receipt = receipt.filter(|receipt| self.has_prices || receipt.balance.is_some());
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
        self.open(id, revision).close()
    }

    /// The result of `initialize`, or of the stateless revision's `server/discover`.
    pub(super) fn introduction(
        &self,
        id: &Value,
        revision: Revision,
        capabilities: Capabilities,
        instructions: Option<&str>,
    ) -> Answer {
        let mut open = self.open(id, revision);
        if revision.is_stateless() {
            open.key("supportedVersions").value(&Revision::ALL.map(Revision::name));
            self.cache_hints(&mut open, revision, true, true);
        } else {
            open.key("protocolVersion").value(revision.name()).key("serverInfo").raw(&self.server_info);
        }
        open.key("capabilities").value(&capabilities.to_json(revision));
        if let Some(instructions) = instructions {
            open.key("instructions").value(instructions);
        }
        open.close()
    }

    pub fn list(&self, id: &Value, revision: Revision, key: &str, list: Bytes, varies: bool) -> Answer {
        let mut open = self.open(id, revision);
        self.cache_hints(&mut open, revision, true, !varies);
        open.key(key).chunk(list);
        open.close()
    }

    /// The answer to a tool's call, and to any operation that ends with a question or a fault of the protocol.
    pub fn call(
        &self,
        id: &Value,
        revision: Revision,
        Finished { result, receipt, share, is_replay }: Finished,
    ) -> Answer {
        match result {
            CallResult::InputRequired(asked) => {
                let mut open = self.open_as("input_required", id, revision, None, false);
                open.key("inputRequests").value(&asked.0).key("requestState").value(&asked.1);
                open.close()
            }
            CallResult::InvalidState => {
                let text = "`requestState` is not that of this request, has expired or has been used. Send the request without it.";
                ProtocolError::new(code::INVALID_PARAMS, text).answer(id, Status::Served)
            }
            CallResult::MissingCapability(missing) => missing_capability(&missing)
                .answer(id, if revision.is_stateless() { Status::BadRequest } else { Status::Served }),
            result => {
                let mut open = self.open_for(id, revision, receipt, is_replay);
                open.tool_result(result, revision);
                open.close_with(share)
            }
        }
    }
}

pub(super) fn missing_capability(missing: &MissingCapability) -> ProtocolError {
    let error = ProtocolError::new(code::MISSING_CAPABILITY, missing.to_string());
    error.with_data(json!({"requiredCapabilities": missing.required()}))
}

fn adapted(mut content: Content, revision: Revision) -> Vec<Block> {
    content.0.iter_mut().for_each(|block| adapt(block, revision));
    content.0
}

/// Replaces a kind of block that a revision lacks.
pub(super) fn adapt(block: &mut Block, revision: Revision) {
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
