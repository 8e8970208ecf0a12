//! What the store keeps of a call, as JSON.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::super::{CallResult, JsonText};
use crate::clock::Micros;
use crate::content::Block;
use crate::{Content, digits, encode};

/// The most bytes of a result that is kept.
const MAX_RESULT_BYTES: usize = 1 << 20;

#[derive(Serialize, Deserialize)]
pub(super) struct Record {
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub fingerprint: String,
    pub kept: Kept,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Kept {
    Running(Marker),
    Result(KeptResult),
    /// It succeeded, and its result could not be kept.
    TooLarge,
    /// It was a read that has paid this much and given no result.
    Paid(u64),
    /// It has gone on as the job with this id.
    Job(String),
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Marker {
    /// A random name.
    pub call: String,
    pub since: Micros,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct KeptResult {
    is_error: bool,
    /// As text, so that numbers keep their digits.
    structured: Option<JsonText>,
    content: Vec<Block>,
}

impl Record {
    pub fn parse(text: &str) -> Option<Self> {
        serde_json::from_str(text)
            .inspect_err(|error| tracing::error!(%error, "a kept result is damaged"))
            .ok()
    }

    pub fn text(&self) -> String {
        serde_json::to_string(self).expect("a record is plain data")
    }
}

impl Kept {
    /// `None` if a repeat is to run.
    pub fn of(result: &CallResult) -> Option<Self> {
        // A result is sent twice over, as text and as a value, which its weight includes.
        if result.weight() > 4 * MAX_RESULT_BYTES {
            return Some(Self::TooLarge);
        }
        let kept = KeptResult::of(result).filter(|_| !is_retry_safe(result))?;
        Some(if kept.bytes() > MAX_RESULT_BYTES && !kept.is_error {
            Self::TooLarge
        } else {
            Self::Result(kept)
        })
    }
}

pub(super) fn is_retry_safe(result: &CallResult) -> bool {
    matches!(result, CallResult::Error(object) if object.get("details").is_some_and(|it| it["retry_safe"] == true))
}

impl KeptResult {
    /// `None` for what is neither a tool's result nor its error.
    pub fn of(result: &CallResult) -> Option<Self> {
        let (is_error, structured, content) = match result {
            CallResult::Structured(value, attached) => {
                (false, Some(encode::to_json(value).into()), attached.0.clone())
            }
            CallResult::Encoded(json, attached) => (false, Some(json.clone()), attached.0.clone()),
            CallResult::Content(content) => (false, None, content.0.clone()),
            CallResult::Error(object) => (true, Some(encode::object_to_json(object).into()), Vec::new()),
            _ => return None,
        };
        Some(Self { is_error, structured, content })
    }

    pub fn bytes(&self) -> usize {
        self.structured.as_ref().map_or(0, |json| json.len())
            + self.content.iter().map(Block::weight).sum::<usize>()
    }

    pub fn is_error(&self) -> bool {
        self.is_error
    }

    pub fn restore(self) -> CallResult {
        let parse =
            |json: String| serde_json::from_slice(&digits::mark(json.as_bytes()).unwrap_or(json.into())).ok();
        match self.structured.map(String::from).and_then(parse) {
            Some(Value::Object(object)) if self.is_error => CallResult::Error(object),
            Some(value) => CallResult::Structured(value, Content(self.content)),
            None => CallResult::Content(Content(self.content)),
        }
    }
}
