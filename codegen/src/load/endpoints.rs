//! Endpoints, and the tools that each selects.

use std::collections::HashMap;

use toolcat_spec::Endpoint;
use toolcat_spec::wire::{DOCS_PATH, LIVE_PATH, READY_PATH};

use super::manifest::{EFFECTS, Manifest};
use super::reader::{Fields, Reader, one_or_many};
use super::selector::Selector;
use crate::keys;
use crate::model::Tool;
use crate::report::Diagnostic;
use crate::source::Span;
use crate::yaml::{Entry, Node};

/// The manifests must be sorted by name.
pub(super) fn endpoints(reader: &mut Reader, node: Option<&Node>, manifests: &[Manifest]) -> Vec<Endpoint> {
    let entries = reader.map(node, "endpoints");
    let names: Vec<&str> =
        if entries.is_empty() { vec!["mcp"] } else { entries.iter().map(|entry| &*entry.key).collect() };
    let only_on = |manifest: &Manifest| {
        let nodes = one_or_many(Some(manifest.endpoints.as_ref()?)).iter();
        Some(nodes.filter_map(|node| reader.lookup(node, "endpoint", names.iter().copied())).collect())
    };
    let only_on: Vec<Option<Vec<usize>>> = manifests.iter().map(only_on).collect();

    let mut endpoints: Vec<Endpoint> = Vec::new();
    for (at, name) in names.iter().enumerate() {
        let mut endpoint = Endpoint {
            name: name.to_string(),
            path: format!("/{name}"),
            language: 0,
            tools: Vec::new(),
            others: Vec::new(),
            discovery: false,
            hides_outputs: false,
        };
        let selection = entries.get(at).map_or_else(Selection::default, |entry| {
            read_endpoint(reader, entry, &mut endpoint, &endpoints, manifests)
        });
        let mut served = Vec::new();
        for (position, Manifest { tool, .. }) in manifests.iter().enumerate() {
            let named = selection.tools.get(&position);
            let kept_here = only_on[position].as_ref().map(|only| only.contains(&at));
            if let (Some(span), Some(false)) = (named, kept_here) {
                reader
                    .error("conflict", *span, format!("`{}` keeps itself to other endpoints", tool.name))
                    .help(format!("add `{name}` to `endpoints` in {}", tool.manifest));
            }
            let selected = kept_here.unwrap_or(named.is_some() || (!tool.internal && selection.covers(tool)));
            served.push(selected && !tool.planned && selection.keeps(position, tool));
        }
        let has_jobs =
            manifests.iter().zip(&served).any(|(it, is_served)| *is_served && it.tool.limits.job.is_some());
        for (position, Manifest { tool, .. }) in manifests.iter().enumerate() {
            let is_served = match &tool.owner {
                Some(owner) => {
                    manifests.binary_search_by(|it| it.tool.name.cmp(owner)).is_ok_and(|at| served[at])
                }
                None if tool.binding.is_job_tool() => has_jobs,
                None => served[position],
            };
            let list = if tool.kind.is_tool() { &mut endpoint.tools } else { &mut endpoint.others };
            list.extend(is_served.then_some(position));
        }
        endpoints.push(endpoint);
    }
    endpoints
}

/// Which tools an endpoint serves.
#[derive(Default)]
struct Selection {
    /// Whether it serves only what `tools`, `groups` and `tags` select.
    narrowed: bool,
    tools: HashMap<usize, Span>,
    selector: Selector,
    effects: Option<Vec<toolcat_spec::Effect>>,
    excluded: HashMap<usize, Span>,
}

impl Selection {
    fn covers(&self, tool: &Tool) -> bool {
        !self.narrowed || self.selector.covers(tool)
    }

    fn keeps(&self, position: usize, tool: &Tool) -> bool {
        self.effects.as_ref().is_none_or(|effects| effects.contains(&tool.effect))
            && !self.excluded.contains_key(&position)
    }
}

fn read_endpoint(
    reader: &mut Reader,
    entry: &Entry,
    endpoint: &mut Endpoint,
    earlier: &[Endpoint],
    manifests: &[Manifest],
) -> Selection {
    reader.check_name(&entry.key, entry.key_span, "an endpoint", "_-");
    let Some(fields) = reader.fields(&entry.value, "an endpoint", keys::ENDPOINT) else {
        return Selection::default();
    };
    if let Some(path) = reader.optional(&fields, "path", url_path) {
        endpoint.path = path;
    }
    if [DOCS_PATH, LIVE_PATH, READY_PATH].contains(&endpoint.path.as_str()) {
        let message = format!("this endpoint hides what a server has at `{}`", endpoint.path);
        reader
            .diagnostics
            .push(Diagnostic::warning("reserved-path", entry.key_span, message))
            .help("give it another `path`");
    }
    let same =
        |other: &&Endpoint| other.path == endpoint.path || other.name.eq_ignore_ascii_case(&endpoint.name);
    if let Some(other) = earlier.iter().find(same) {
        reader
            .error(
                "duplicate-name",
                entry.key_span,
                format!("this endpoint has the name or the path of `{}`", other.name),
            )
            .help("give each endpoint its own");
    }
    let language = reader.optional(&fields, "language", |reader, node| {
        reader.string(node).and_then(|written| reader.language_position(&written, node.span))
    });
    endpoint.language = language.unwrap_or(0);
    endpoint.discovery = reader.optional(&fields, "discovery", Reader::boolean).unwrap_or(false);
    endpoint.hides_outputs = reader.optional(&fields, "output_schemas", Reader::boolean) == Some(false);
    read_selection(reader, &fields, manifests)
}

fn read_selection(reader: &mut Reader, fields: &Fields<'_>, manifests: &[Manifest]) -> Selection {
    let tools = || manifests.iter().map(|manifest| &manifest.tool);
    let is_everything = |node: &&Node| node.text() == Some("*");
    let [named, excluded] = ["tools", "exclude"].map(|key| {
        let nodes = one_or_many(fields.get(key)).iter().filter(|node| key != "tools" || !is_everything(node));
        let mut positions = HashMap::new();
        for node in nodes {
            let Some(name) = reader.string(node) else { continue };
            match manifests.binary_search_by(|manifest| manifest.tool.name.cmp(&name)) {
                Ok(at) => _ = positions.entry(at).or_insert(node.span),
                Err(_) => reader.unknown(&name, node.span, "tool", tools().map(|tool| &*tool.name)),
            }
        }
        positions
    });
    let selector = Selector::read(reader, &Node::map(fields.span, fields.entries()), manifests);
    let mut selection = Selection { tools: named, excluded, selector, ..Selection::default() };
    selection.effects = reader.optional(fields, "effects", |reader, node| {
        Some(one_or_many(Some(node)).iter().filter_map(|node| reader.choice(node, &EFFECTS)).collect())
    });
    selection.narrowed = ["tools", "groups", "tags"].iter().any(|key| fields.get(key).is_some())
        && !one_or_many(fields.get("tools")).iter().any(|node| is_everything(&node));
    selection
}

fn url_path(reader: &mut Reader, node: &Node) -> Option<String> {
    let plain = |segment: &str| {
        !segment.trim_matches('.').is_empty()
            && segment.chars().all(|c| c.is_ascii_alphanumeric() || "_-.~".contains(c))
    };
    let segments = node.text().map(|text| text.trim_matches('/'));
    let path =
        segments.filter(|path| path.is_empty() || path.split('/').all(plain)).map(|path| format!("/{path}"));
    path.or_else(|| {
        reader.expected(
            node,
            "a URL path",
            "write one such as `/mcp`, in ASCII letters, digits, `_`, `-` and `.`",
        )
    })
}
