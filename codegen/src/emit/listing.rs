//! What `tools/list` returns.

use toolcat_spec::{Endpoint, discovery};

use super::{File, content, docs};
use crate::json::Json;
use crate::model::{Catalog, Tool};
use crate::schema;

/// The entry of a tool, a resource or a prompt in its list.
pub fn entry(catalog: &Catalog, tool: &Tool, language: usize) -> Json {
    let mut entry = if tool.kind.is_tool() {
        tool_entry(catalog, tool, language)
    } else {
        content::entry(catalog, tool, language)
    };
    if !tool.annotations.is_empty() {
        entry.set("annotations", Json::Object(tool.annotations.clone()));
    }
    for (key, value) in &tool.extras {
        entry.set(key, value.clone());
    }
    entry
}

fn tool_entry(catalog: &Catalog, tool: &Tool, language: usize) -> Json {
    let mut entry = Json::object([("name", tool.name.as_str().into())]);
    if let Some(title) = &tool.title {
        entry.set("title", title.get(language));
    }
    entry.set("description", docs::description(catalog, tool, language));
    entry.set("inputSchema", schema::published_input(catalog, tool, language));
    if let Some(output) = schema::published_output(catalog, tool, language) {
        entry.set("outputSchema", output);
    }
    entry
}

/// A tool's entry as an endpoint lists it.
pub fn entry_on(catalog: &Catalog, endpoint: &Endpoint, tool: &Tool, language: usize) -> Json {
    let mut entry = entry(catalog, tool, language);
    if endpoint.hides_outputs {
        entry.remove("outputSchema");
    }
    entry
}

/// A tool's entry in the source language, as it stands in an exported list.
pub(super) fn indented_entry(catalog: &Catalog, tool: &Tool) -> String {
    indented(&entry(catalog, tool, 0))
}

fn indented(entry: &Json) -> String {
    format!("\n{entry:#}").replace('\n', "\n    ")
}

/// What an endpoint with `discovery` lists, as a JSON array.
pub fn discovery_list(catalog: &Catalog, endpoint: &Endpoint, language: usize) -> Json {
    let reaches = |effect| endpoint.tools.iter().any(|tool| catalog.tools[*tool].effect == effect);
    let list = discovery::list(&catalog.name, &catalog.locales[language], reaches);
    serde_json::from_str(&list).expect("the built-in tools are JSON")
}

/// The list of each endpoint without internal tools, from each tool's [`indented_entry`]: `tools.json`
/// for the first, and `tools.<endpoint>.json` for the others.
pub(super) fn files(catalog: &Catalog, entries: &[Vec<u8>]) -> Vec<File> {
    let mut files = Vec::new();
    for (at, endpoint) in catalog.endpoints.iter().enumerate() {
        let public = endpoint.tools.iter().filter(|tool| !catalog.tools[**tool].internal);
        let public: Vec<_> = public.map(|tool| &entries[*tool][..]).collect();
        if at == 0 || !public.is_empty() {
            let path =
                if at == 0 { "tools.json".to_owned() } else { format!("tools.{}.json", endpoint.name) };
            let list = if endpoint.discovery {
                Vec::from_iter(discovery_list(catalog, endpoint, 0).items().iter().map(indented))
                    .join(",")
                    .into_bytes()
            } else if endpoint.hides_outputs {
                let tools =
                    endpoint.tools.iter().map(|tool| &catalog.tools[*tool]).filter(|tool| !tool.internal);
                let entries = tools.map(|tool| indented(&entry_on(catalog, endpoint, tool, 0)));
                Vec::from_iter(entries).join(",").into_bytes()
            } else {
                public.join(&b',')
            };
            files.push(File::new(path, [&b"{\n  \"tools\": ["[..], &list, b"\n  ]\n}\n"].concat()));
        }
    }
    files
}
