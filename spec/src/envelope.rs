//! The objects that a tool answers with in place of its output: an error, or a notice.

use std::time::Duration;

use serde_json::{Map, Value};

use crate::locale::{Arg, Locale};
use crate::{ErrorSpec, NoticeSpec};

/// A top-level field of an error or a notice.
#[derive(Clone, Copy, Debug)]
pub struct Field {
    /// Its key.
    pub name: &'static str,
    /// Its JSON Schema type.
    pub json_type: &'static str,
    /// Whether clients can count on it.
    pub required: bool,
}

const fn field(name: &'static str, json_type: &'static str, required: bool) -> Field {
    Field { name, json_type, required }
}

/// The fields of an error.
pub const ERROR_FIELDS: [Field; 9] = [
    field("error_code", "string", true),
    field("code", "string", true),
    field("message", "string", true),
    field("details", "object", true),
    field("hint", "string", false),
    field("retryable", "boolean", false),
    field("http_status", "integer", false),
    field("retry_after", "integer", false),
    field("resets_at", "string", false),
];

/// The fields of a notice.
pub const NOTICE_FIELDS: [Field; 4] = [
    field("notice", "string", true),
    field("message", "string", true),
    field("accepted_inputs", "array", true),
    field("url", "string", false),
];

/// The fields of the notice that stands in for the result of a job.
pub const JOB_FIELDS: [Field; 4] = [
    field("notice", "string", true),
    field("message", "string", true),
    field("job_id", "string", true),
    field("job_progress", "object", false),
];

/// The field of a result that says what has been left out of it.
pub const OMITTED_FIELD: &str = "_omitted";

/// The details that every error has, which a catalog cannot declare again.
pub const COMMON_DETAILS: [&str; 4] = ["error_code", "http_status", "retryable", "retry_safe"];

/// The details that also stand at the top level when they are present.
const MIRRORED_DETAILS: [&str; 4] = ["retryable", "http_status", "retry_after", "resets_at"];

/// How an error states a wait. Every form rounds up, so that waiting that long is enough.
#[derive(Clone, Copy, Debug)]
pub struct Wait {
    /// The details that state it, each with its name.
    pub details: [(&'static str, u64); 2],
    /// What fills `{wait}`.
    pub spoken: Duration,
}

impl Wait {
    /// The forms of this wait.
    pub fn of(wait: Duration) -> Self {
        let millis = u64::try_from(wait.as_nanos().div_ceil(1_000_000)).unwrap_or(u64::MAX).max(1);
        let unit = match millis {
            ..1_000 => 1,
            1_000..=120_000 => 1_000,
            120_001..=18_000_000 => 60_000,
            _ => 3_600_000,
        };
        Self {
            details: [("retry_after", millis.div_ceil(1_000)), ("suggested_backoff_ms", millis)],
            spoken: Duration::from_millis(millis.div_ceil(unit).saturating_mul(unit)),
        }
    }
}

/// One failure, in the making of its error object.
#[derive(Debug)]
pub struct Occurrence<'a> {
    /// Which error it is.
    pub error: &'a ErrorSpec,
    /// Whether the call was refused, or its tool is idempotent. The error may say more.
    pub retry_safe: bool,
    /// The hint of `WRITE_OUTCOME_UNKNOWN`. It stands in where the error's own would invite a second write.
    pub caution: &'a str,
    /// Its own details. They also fill the placeholders that `args` does not.
    pub details: Map<String, Value>,
    /// Values for the placeholders of its message and hint.
    pub args: &'a [(&'a str, Arg<'a>)],
}

impl Occurrence<'_> {
    /// The error object, in the language at this position of the catalog's list.
    pub fn into_object(self, language: usize, locale: &Locale) -> Map<String, Value> {
        let Self { error, retry_safe, caution, mut details, args } = self;
        let mut all_args = args.to_vec();
        all_args.extend(details.iter().map(|(name, value)| (name.as_str(), Arg::Json(value))));
        let message = locale.fill(&error.message[language], &all_args);
        let retryable = error.is_retryable(retry_safe);
        let hint = if error.retryable && !retryable { caution } else { &error.hint[language] };
        let hint = locale.fill(hint, &all_args);

        details.insert("error_code".into(), error.code.as_str().into());
        details.insert("http_status".into(), error.http_status.into());
        details.insert("retryable".into(), retryable.into());
        details.insert("retry_safe".into(), error.retry_safe.unwrap_or(retry_safe).into());

        let mut object = Map::new();
        object.insert("error_code".into(), error.code.as_str().into());
        object.insert("code".into(), error.code.as_str().into());
        object.insert("message".into(), message.into());
        object.insert("hint".into(), hint.into());
        for name in MIRRORED_DETAILS {
            if let Some(value) = details.get(name) {
                object.insert(name.into(), value.clone());
            }
        }
        object.insert("details".into(), details.into());
        object
    }
}

/// The text and the structured content of a notice that asks for one of `inputs`.
pub fn notice(
    notice: &NoticeSpec,
    inputs: &[String],
    language: usize,
    locale: &Locale,
) -> (String, Map<String, Value>) {
    let names = inputs.join(", ");
    let url = notice.url.as_deref().unwrap_or_default();
    let args = [("inputs", Arg::Text(&names)), ("url", Arg::Text(url))];
    let message = locale.fill(&notice.message[language], &args);
    let text = format!("{}: {message}", notice.code);

    let mut object = Map::new();
    object.insert("notice".into(), notice.code.as_str().into());
    object.insert("message".into(), message.into());
    object.insert("accepted_inputs".into(), inputs.into());
    if let Some(url) = &notice.url {
        object.insert("url".into(), url.as_str().into());
    }
    (text, object)
}
