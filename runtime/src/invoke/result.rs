//! What a call ends with, before a transport writes it.

use std::ops::Deref;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::jobs::Job;
use crate::admission::Receipt;
use crate::memory::{self, Share};
use crate::{Content, Messages, MissingCapability, encode};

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
    /// The same with the output as JSON, which is less to hold while a charge is written.
    Encoded(JsonText, Content),
    Content(Content),
    Messages(Messages),
    Notice {
        text: String,
        object: Map<String, Value>,
    },
    Error(Map<String, Value>),
    MissingCapability(MissingCapability),
    /// The call is to come again with the answers to the open questions of its dialog.
    NeedsInput,
    /// The same for a stateless client: those questions, and the state that it must send back.
    InputRequired(Box<(Map<String, Value>, String)>),
    /// The state that came with the call is not this call's, has expired or has been used.
    InvalidState,
    /// The call goes on as this job.
    Job(Box<Job>),
    /// A route has made its own response, with this status.
    Responded(u16),
}

impl CallResult {
    pub fn is_success(&self) -> bool {
        matches!(
            self,
            Self::Structured(..)
                | Self::Encoded(..)
                | Self::Content(_)
                | Self::Messages(_)
                | Self::Responded(..400)
        )
    }

    pub(super) fn encoded(self) -> Self {
        if let Self::Structured(value, attached) = self {
            Self::Encoded(encode::to_json(&value).into(), attached)
        } else {
            self
        }
    }

    /// About the bytes that it takes until it is sent.
    pub(super) fn weight(&self) -> usize {
        match self {
            // The value is sent twice: as text, and as structured content.
            Self::Structured(value, attached) => memory::weight(value) * 2 + attached.weight(),
            Self::Encoded(json, attached) => json.len() * 2 + attached.weight(),
            Self::Content(content) => content.weight(),
            Self::Messages(messages) => messages.0.iter().map(|message| message.content.weight()).sum(),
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

/// JSON that a response and a kept result share.
#[derive(Clone, Serialize, Deserialize)]
#[serde(from = "String", into = "String")]
pub(crate) struct JsonText(Arc<String>);

impl From<String> for JsonText {
    fn from(json: String) -> Self {
        Self(json.into())
    }
}

impl From<JsonText> for String {
    fn from(json: JsonText) -> Self {
        Arc::unwrap_or_clone(json.0)
    }
}

impl Deref for JsonText {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}
