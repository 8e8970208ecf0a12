//! What a call asks of the person behind its client.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::Localized;

/// The name of the question that `confirm` declares. No other may have it.
pub const CONFIRMATION: &str = "confirm";

/// A confirmation, a form, or a page to open.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Question {
    /// Its key in `inputRequests`.
    pub name: String,
    /// A template.
    pub message: Localized,
    /// The template of the page's address.
    pub url: Option<String>,
    /// The `requestedSchema` in each language. A page has none.
    pub forms: Vec<Value>,
    /// The schema that the content of an answer must fit, as JSON.
    pub schema: String,
    /// Whether the call goes on unasked if the client cannot ask.
    pub is_optional: bool,
}
