//! What a call ends with, before a transport writes it.

use serde_json::{Map, Value};

use crate::admission::Receipt;
use crate::memory::{self, Share};
use crate::{Content, MissingCapability};

/// A call that has ended.
pub(crate) struct Finished {
    pub result: CallResult,
    /// What it cost, if it ran.
    pub receipt: Option<Receipt>,
    /// The memory that the result is counted in.
    pub share: Option<Share>,
    /// Whether the result is that of an earlier call, which this one repeats.
    pub is_replay: bool,
}

impl From<CallResult> for Finished {
    /// The end of a call that cost nothing.
    fn from(result: CallResult) -> Self {
        Self { result, receipt: None, share: None, is_replay: false }
    }
}

pub(crate) enum CallResult {
    /// The output, and the content blocks that were attached to it.
    Structured(Value, Content),
    Content(Content),
    Notice {
        text: String,
        object: Map<String, Value>,
    },
    Error(Map<String, Value>),
    MissingCapability(MissingCapability),
    /// The client is to repeat the call with its answer to this request.
    NeedsInput {
        key: String,
        request: Value,
    },
    /// A route has made its own response, with this status.
    Responded(u16),
}

impl CallResult {
    pub fn is_success(&self) -> bool {
        matches!(self, Self::Structured(..) | Self::Content(_) | Self::Responded(..400))
    }

    /// About the bytes that it takes until it is sent.
    pub(super) fn weight(&self) -> usize {
        match self {
            // The value is sent twice: as text, and as structured content.
            Self::Structured(value, attached) => memory::weight(value) * 2 + attached.weight(),
            Self::Content(content) => content.weight(),
            _ => 0,
        }
    }

    /// Its error object or its notice, for a client that knows nothing of MCP.
    pub fn into_object(self) -> Map<String, Value> {
        match self {
            Self::Notice { object, .. } | Self::Error(object) => object,
            Self::MissingCapability(missing) => {
                Map::from_iter([("message".into(), missing.to_string().into())])
            }
            _ => Map::new(),
        }
    }
}
