//! The built-in tools that an endpoint with `discovery` lists in place of its own.

use serde_json::Value;

use crate::locale::Arg;
use crate::{Effect, Locale};

/// How many tools a search gives unless it is asked for another number.
pub const DEFAULT_RESULTS: usize = 8;

const MAX_RESULTS: usize = 50;
const MAX_QUERY_CHARS: usize = 500;

/// A built-in tool of discovery.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Gateway {
    /// Calls a tool that only reads.
    CallRead,
    /// Calls any other tool.
    CallWrite,
    /// Gives one tool's entry, with its schemas.
    Describe,
    /// Ranks the tools by how well they fit some words.
    Search,
}

impl Gateway {
    /// In the order of their names.
    pub const ALL: [Self; 4] = [Self::CallRead, Self::CallWrite, Self::Describe, Self::Search];

    /// Its name on the wire.
    pub fn name(self) -> &'static str {
        match self {
            Self::CallRead => "call_read_tool",
            Self::CallWrite => "call_write_tool",
            Self::Describe => "describe_tool",
            Self::Search => "search_tools",
        }
    }

    /// The one of this name.
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|gateway| gateway.name() == name)
    }

    /// The one that calls a tool with this effect.
    pub fn calling(effect: Effect) -> Self {
        if effect == Effect::Read { Self::CallRead } else { Self::CallWrite }
    }

    /// The schema of its arguments, as JSON.
    pub fn input_schema(self, locale: &Locale) -> String {
        let property = |name: &str, rules: &str| {
            let description = Value::from(say(locale, &format!("argument.{name}"), ""));
            format!(r#""{name}":{{{rules},"description":{description}}}"#)
        };
        let name = property("name", r#""type":"string""#);
        let (required, properties) = match self {
            Self::Describe => ("name", vec![name, property("output_schema", r#""type":"boolean""#)]),
            Self::CallRead | Self::CallWrite => {
                ("name", vec![name, property("arguments", r#""type":"object","additionalProperties":true"#)])
            }
            Self::Search => {
                let query = format!(r#""type":"string","maxLength":{MAX_QUERY_CHARS}"#);
                let limit = format!(
                    r#""type":"integer","minimum":1,"maximum":{MAX_RESULTS},"default":{DEFAULT_RESULTS}"#
                );
                ("query", vec![property("query", &query), property("limit", &limit)])
            }
        };
        format!(
            r#"{{"type":"object","properties":{{{}}},"required":["{required}"],"additionalProperties":false}}"#,
            properties.join(",")
        )
    }
}

/// The JSON array of `tools/list` for a caller who can reach tools with these effects. A call tool with
/// nothing to call is left out, and the one that writes is destructive only if it can be.
pub fn list(service: &str, locale: &Locale, reaches: impl Fn(Effect) -> bool) -> String {
    let destroys = reaches(Effect::Destructive);
    let entry = |gateway: Gateway| {
        let annotations = match gateway {
            Gateway::CallRead if !reaches(Effect::Read) => return None,
            Gateway::CallRead => r#""readOnlyHint":true"#,
            Gateway::CallWrite if destroys => r#""readOnlyHint":false,"destructiveHint":true"#,
            Gateway::CallWrite if !reaches(Effect::Write) => return None,
            Gateway::CallWrite => r#""readOnlyHint":false,"destructiveHint":false"#,
            Gateway::Describe | Gateway::Search => r#""readOnlyHint":true,"openWorldHint":false"#,
        };
        let (name, input) = (gateway.name(), gateway.input_schema(locale));
        let description = Value::from(say(locale, name, service));
        Some(format!(
            r#"{{"name":"{name}","description":{description},"inputSchema":{input},"annotations":{{{annotations}}}}}"#
        ))
    };
    format!("[{}]", Vec::from_iter(Gateway::ALL.into_iter().filter_map(entry)).join(","))
}

/// A phrase of discovery. `name` is the service or the tool that it speaks of.
pub fn say(locale: &Locale, id: &str, name: &str) -> String {
    locale.say(&format!("discovery.{id}"), &[("name", Arg::Text(name))])
}
