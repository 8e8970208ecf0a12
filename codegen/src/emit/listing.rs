//! What `tools/list` returns.

use super::{File, docs, schema};
use crate::json::Json;
use crate::model::{Catalog, Tool};

/// A tool's entry in `tools/list`.
pub fn entry(catalog: &Catalog, tool: &Tool, language: usize) -> Json {
    let mut entry = Json::object([("name", tool.name.as_str().into())]);
    if let Some(title) = &tool.title {
        entry.set("title", title.get(language));
    }
    entry.set("description", docs::description(catalog, tool, language));
    entry.set("inputSchema", schema::published_input(catalog, tool, language));
    if let Some(output) = schema::published_output(catalog, tool, language) {
        entry.set("outputSchema", output);
    }
    if !tool.annotations.is_empty() {
        entry.set("annotations", Json::Object(tool.annotations.clone()));
    }
    for (key, value) in &tool.extras {
        entry.set(key, value.clone());
    }
    entry
}

/// The list of each endpoint in the source language, without internal tools: `tools.json` for the
/// first, and `tools.<endpoint>.json` for the others.
pub(super) fn files(catalog: &Catalog) -> Vec<File> {
    let mut files = Vec::new();
    for (at, endpoint) in catalog.endpoints.iter().enumerate() {
        let public: Vec<_> =
            endpoint.tools.iter().map(|at| &catalog.tools[*at]).filter(|tool| !tool.internal).collect();
        if at == 0 || !public.is_empty() {
            let path =
                if at == 0 { "tools.json".to_owned() } else { format!("tools.{}.json", endpoint.name) };
            let list =
                Json::object([("tools", Json::array(public.iter().map(|tool| entry(catalog, tool, 0))))]);
            files.push(File::new(path, format!("{list:#}\n")));
        }
    }
    files
}
