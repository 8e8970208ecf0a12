//! JSON-RPC responses.

use std::fmt;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::channel::Chunks;

/// JSON-RPC's error codes, and MCP's.
pub(crate) mod code {
    pub const PARSE_ERROR: i32 = -32700;
    pub const INVALID_REQUEST: i32 = -32600;
    pub const METHOD_NOT_FOUND: i32 = -32601;
    pub const INVALID_PARAMS: i32 = -32602;
    pub const INTERNAL_ERROR: i32 = -32603;
    /// Only the revisions with a handshake have it.
    pub const RESOURCE_NOT_FOUND: i32 = -32002;
    /// The server turns the request down for who sent it, or how. MCP asks that a server's own codes lie
    /// outside JSON-RPC's range.
    pub const REFUSED: i32 = -31000;
    #[cfg(feature = "http")]
    pub const HEADER_MISMATCH: i32 = -32020;
    pub const MISSING_CAPABILITY: i32 = -32021;
    pub const UNSUPPORTED_VERSION: i32 = -32022;
}

/// A JSON-RPC error, such as for an unknown tool. A tool's own failure is a result, not one of these.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ProtocolError {
    /// The JSON-RPC code.
    pub code: i32,
    /// What is wrong.
    pub message: String,
    /// The figures behind it, or null.
    #[serde(default, skip_serializing_if = "Value::is_null")]
    pub data: Value,
}

impl ProtocolError {
    pub(crate) fn new(code: i32, message: impl Into<String>) -> Self {
        Self { code, message: message.into(), data: Value::Null }
    }

    pub(crate) fn with_data(self, data: Value) -> Self {
        Self { data, ..self }
    }

    /// The response to the request with this id. A null id is one that could not be read.
    pub(crate) fn answer(self, id: &Value, status: Status) -> Answer {
        let mut response = json!({"jsonrpc": "2.0", "error": self});
        if !id.is_null() {
            response["id"] = id.clone();
        }
        Answer { chunks: vec![response.to_string().into()], status }
    }
}

impl fmt::Display for ProtocolError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} (JSON-RPC error {})", self.message, self.code)
    }
}

impl std::error::Error for ProtocolError {}

/// An encoded response.
pub(crate) struct Answer {
    pub chunks: Chunks,
    #[cfg_attr(not(feature = "http"), expect(dead_code))]
    pub status: Status,
}

/// What HTTP says of an answer in its status.
pub(crate) enum Status {
    Served,
    BadRequest,
    UnknownMethod,
    TooLarge,
    Unavailable,
    /// The caller lacks a scope of the tool at this position.
    Forbidden(#[cfg_attr(not(feature = "http"), expect(dead_code))] usize),
}
