//! OAuth scopes, and which of them include others.

use std::collections::{BTreeMap, BTreeSet};

use toolcat_spec::ScopeHierarchy;

use super::reader::{Reader, one_or_many};
use crate::keys;
use crate::model::Tool;
use crate::report::Diagnostic;
use crate::yaml::Node;

/// Each scope is listed under all that include it, so the hierarchy grows with the square of this.
const MAX_BROAD_SCOPES: usize = 1_000;

const HELP: &str = "use ASCII with no spaces or quotes, such as `books:read`; list several as `[a, b]`";

/// Whether it is one of OAuth's scope tokens, which go into a quoted header value.
fn is_scope(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_graphic() && !b"\"\\".contains(&byte))
}

impl Reader {
    pub fn scopes(&mut self, node: &Node) -> Option<Vec<String>> {
        let scope = |item: &Node| {
            let scope = item.text().filter(|text| is_scope(text));
            scope.map(str::to_owned).or_else(|| self.expected(item, "a scope", HELP))
        };
        Some(one_or_many(Some(node)).iter().filter_map(scope).collect())
    }
}

pub(super) fn read_hierarchy(reader: &mut Reader, node: Option<&Node>, tools: &[Tool]) -> ScopeHierarchy {
    let entries = reader.map(node, "scopes");
    if let Some(entry) = entries.get(MAX_BROAD_SCOPES) {
        reader.error(
            "out-of-bounds",
            entry.key_span,
            format!("at most {MAX_BROAD_SCOPES} scopes may include others"),
        );
        return ScopeHierarchy::default();
    }
    let needed = tools.iter().flat_map(|tool| &tool.scopes).map(String::as_str);
    let known: BTreeSet<&str> = needed.chain(entries.iter().map(|entry| &*entry.key)).collect();
    let mut direct = BTreeMap::new();
    for entry in entries {
        if !is_scope(&entry.key) {
            reader
                .error("invalid-value", entry.key_span, format!("`{}` is not a scope", entry.key))
                .help(HELP);
        }
        let Some(fields) = reader.fields(&entry.value, "a scope", keys::SCOPE) else { continue };
        let Some(node) = reader.required(&fields, "includes", "[books:read]") else { continue };
        for item in one_or_many(Some(node)) {
            if let Some(name) = item.text().filter(|name| is_scope(name) && !known.contains(name)) {
                let warning =
                    Diagnostic::warning("no-effect", item.span, format!("no tool needs the scope `{name}`"));
                reader.diagnostics.push(warning).help("name it in a tool's `scopes`, or correct it");
            }
        }
        direct.insert(&*entry.key, reader.scopes(node).unwrap_or_default());
    }
    let mut hierarchy = ScopeHierarchy::default();
    for entry in entries {
        let (mut below, mut next) = (BTreeSet::new(), vec![&*entry.key]);
        while let Some(scope) = next.pop() {
            next.extend(
                direct
                    .get(scope)
                    .into_iter()
                    .flatten()
                    .map(String::as_str)
                    .filter(|scope| below.insert(*scope)),
            );
        }
        if below.contains(&*entry.key) {
            (reader.error("conflict", entry.key_span, format!("the scope `{}` includes itself", entry.key)))
                .help("a scope may include only narrower ones");
            break;
        }
        hierarchy.0.insert(entry.key.to_string(), below.into_iter().map(str::to_owned).collect());
    }
    hierarchy
}
