//! Adds shared types to the text of a `catalog.yaml`, and leaves the rest of it as it is.

use toolcat_codegen::json::Json;
use toolcat_codegen::load::FORMAT;
use toolcat_codegen::report::Diagnostics;
use toolcat_codegen::source::FileId;
use toolcat_codegen::yaml::{self, Node};

use super::yaml_text;
use crate::editor_schema;

/// The text of a new catalog's file.
pub fn new(name: &str) -> String {
    let entries = [("format".to_owned(), FORMAT.into()), ("name".to_owned(), name.into())];
    editor_schema::directive("catalog.yaml")
        + "\n"
        + &yaml_text::block(&entries, 0)
        + "languages: [en]  # docs come in each of these, such as [en, bg, es, uk]\n"
}

/// The tree of a YAML text, if it has no errors.
pub fn parse(text: &str) -> Option<Node> {
    let mut diagnostics = Diagnostics::default();
    let root = yaml::parse(FileId::default(), text.trim_start_matches('\u{feff}'), &mut diagnostics);
    root.filter(|_| diagnostics.count() == 0)
}

/// The text with these types added. `None` if it is laid out in a way that leaves no safe place.
pub fn with_types(text: &str, types: &[(String, Json)]) -> Option<String> {
    let body = text.trim_start_matches('\u{feff}');
    let root = parse(body)?;
    let mut expected = root.to_json();
    let old_types = expected.get("types").map_or(&[][..], Json::entries);
    expected.set("types", Json::object(old_types.iter().chain(types).cloned()));
    let expected = expected.to_value();

    // Anchors, merges and block text can make any one place wrong, so each result is read back.
    edits(body, &root, types).into_iter().find_map(|Edit { start, end, mut addition }| {
        if body.contains("\r\n") {
            addition = addition.replace('\n', "\r\n");
        }
        let edited = [&text[..text.len() - body.len()], &body[..start], &addition, &body[end..]].concat();
        (parse(&edited)?.to_json().to_value() == expected).then_some(edited)
    })
}

/// Text to put in place of a range of bytes.
struct Edit {
    start: usize,
    end: usize,
    addition: String,
}

/// The ways to add the types, the tidiest first.
fn edits(text: &str, root: &Node, types: &[(String, Json)]) -> Vec<Edit> {
    let insert = |at: usize, addition: String| Edit { start: at, end: at, addition };
    let lines_at = |at: usize, lines: &str| {
        insert(at, format!("{}{lines}", if text[..at].ends_with('\n') { "" } else { "\n" }))
    };
    let line_start = |at: usize| text[..at].rfind('\n').map_or(0, |at| at + 1);
    let line_end = |at: usize| text[at..].find('\n').map_or(text.len(), |length| at + length + 1);
    let column = |node: &Node| {
        let first = node.entries()?.first()?.key_span.start;
        Some(first - line_start(first))
    };
    let is_flow = |node: &Node| text[node.span.start..].starts_with('{');
    let first_in_flow = |node: &Node, entries: &[(String, Json)]| {
        let flow = yaml_text::flow(&Json::Object(entries.to_vec()));
        let comma = if column(node).is_some() { ", " } else { "" };
        insert(node.span.start + 1, format!("{}{comma}", &flow[1..flow.len() - 1]))
    };

    let entries = root.entries().unwrap_or_default();
    let indent = column(root).unwrap_or(0);
    let Some(position) = entries.iter().position(|entry| &*entry.key == "types") else {
        let section = [("types".to_owned(), Json::Object(types.to_vec()))];
        if is_flow(root) {
            return vec![first_in_flow(root, &section)];
        }
        let lines = yaml_text::block(&section, indent);
        let last_key = entries.last().map_or(0, |entry| entry.key_span.start);
        return vec![lines_at(text.len(), &lines), lines_at(line_start(last_key), &lines)];
    };

    let (key, old) = (entries[position].key_span, &entries[position].value);
    let lines = yaml_text::block(types, column(old).unwrap_or(indent + 2));
    let mut edits = Vec::new();
    if column(old).is_none() {
        // `types:` is empty. Its `{}` or `null` gives way to a block, and a comment after it stays.
        let written = if old.span == key { key.end + 1..key.end + 1 } else { old.span.start..old.span.end };
        let end = line_end(written.end);
        let rest = text[written.end..end].trim_end();
        let start = text[..written.start].trim_end().len();
        edits.push(Edit { start, end, addition: format!("{rest}\n{lines}") });
    }
    if is_flow(old) {
        edits.push(first_in_flow(old, types));
    } else {
        // Blank lines and comments before the next key belong to that key.
        let next = entries.get(position + 1).map_or(text.len(), |entry| line_start(entry.key_span.start));
        let is_gap = |line: &&str| line.trim().is_empty() || line.trim_start().starts_with('#');
        let gap: usize = text[..next].split_inclusive('\n').rev().take_while(is_gap).map(str::len).sum();
        edits.extend([next - gap, next, line_end(key.end)].map(|at| lines_at(at, &lines)));
    }
    edits
}
