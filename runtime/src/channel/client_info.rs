//! What a client has said of itself: its name and its capabilities.

use std::sync::{Arc, OnceLock};

use serde_json::{Map, Value, json};

use crate::text::shorten;

/// The most bytes that a session keeps of this, and the most capabilities that it keeps past that.
const MAX_BYTES: usize = 2048;
const MAX_CAPABILITIES: usize = 16;

/// MCP's `clientInfo` and `capabilities`.
#[derive(Clone, Default)]
pub(crate) struct ClientInfo {
    /// Both, as [`Self::pack`] has written them. It is parsed only if the call looks at it.
    packed: Option<Arc<str>>,
    parsed: OnceLock<(Value, Value)>,
}

impl ClientInfo {
    pub fn new(info: Value, capabilities: Value) -> Self {
        Self { packed: None, parsed: (info, capabilities).into() }
    }

    pub fn unpack(packed: Option<Arc<str>>) -> Self {
        Self { packed, parsed: OnceLock::new() }
    }

    /// The text that a session keeps. A server may have very many sessions, so its size is bounded: of
    /// capabilities that are too large, only the names are kept.
    pub fn pack(info: &Value, capabilities: &Value) -> Arc<str> {
        let field = |name: &str| info[name].as_str().map(shorten);
        let info = json!({"name": field("name"), "version": field("version")});
        let whole = json!([info, capabilities]).to_string();
        if whole.len() <= MAX_BYTES {
            return whole.into();
        }
        let names = capabilities.as_object().into_iter().flat_map(Map::keys).take(MAX_CAPABILITIES);
        json!([info, Map::from_iter(names.map(|name| (shorten(name).into(), json!({}))))]).to_string().into()
    }

    pub fn info(&self) -> &Value {
        &self.parsed().0
    }

    pub fn capabilities(&self) -> &Value {
        &self.parsed().1
    }

    fn parsed(&self) -> &(Value, Value) {
        let parse = || crate::json::parse(self.packed.as_ref()?.as_bytes(), 0, &mut usize::MAX.clone()).ok();
        self.parsed.get_or_init(|| {
            parse().map(|mut pair: Value| (pair[0].take(), pair[1].take())).unwrap_or_default()
        })
    }
}
