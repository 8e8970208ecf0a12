//! The texts of a tool's entry in `tools/list`.

use serde::Deserialize;
use serde_json::{Map, Value};

const SUMMARY_CHARS: usize = 200;

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Listing {
    pub title: String,
    pub description: String,
    input_schema: Input,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Input {
    properties: Map<String, Value>,
}

impl Listing {
    pub fn read(entry: &str) -> Self {
        serde_json::from_str(entry).unwrap_or_default()
    }

    /// The name, the description and the allowed values of each argument.
    pub fn argument_texts(&self) -> impl Iterator<Item = &str> {
        self.input_schema.properties.iter().flat_map(|(name, schema)| {
            let branches = schema["anyOf"].as_array().into_iter().flatten().chain([schema]);
            let values = branches.filter_map(|branch| branch["enum"].as_array()).flatten();
            values.chain([&schema["description"]]).filter_map(Value::as_str).chain([name.as_str()])
        })
    }
}

/// The start of an entry's description, on one line.
pub(super) fn summary(entry: &str) -> String {
    #[derive(Default, Deserialize)]
    struct Described {
        description: String,
    }
    let Described { description } = serde_json::from_str(entry).unwrap_or_default();
    let line = Vec::from_iter(description.split_whitespace()).join(" ");
    let Some((end, _)) = line.char_indices().nth(SUMMARY_CHARS) else { return line };
    let start = &line[..end];
    format!("{}…", start.rsplit_once(' ').map_or(start, |(words, _)| words))
}
