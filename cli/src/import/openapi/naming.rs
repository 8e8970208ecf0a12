//! Names the tool of each operation.

use std::collections::{HashMap, HashSet};

use heck::ToSnakeCase;

use super::document::{Operation, is_method, text};
use crate::import::Prefix;
use crate::import::lock::{Lock, request_line};
use crate::import::names::{is_name_char, tool_names};
use crate::import::target::Target;

/// The names that the document itself gives.
pub fn names(operations: &[Operation<'_>], prefix: &Prefix<'_>, target: &Target) -> Vec<String> {
    let stems: Vec<_> = operations.iter().map(stem).collect();
    let mut uses: HashMap<String, usize> = HashMap::new();
    stems.iter().for_each(|stem| *uses.entry(stem.to_lowercase()).or_default() += 1);
    // Each of two operations with one id is told by its own path, so their order does not matter.
    let wanted = operations.iter().zip(&stems).map(|(operation, stem)| match uses[&stem.to_lowercase()] {
        1 => prefix.before(stem),
        _ => prefix.before(&format!("{stem}_{}", words_of_line(operation))),
    });
    tool_names(&wanted.collect::<Vec<_>>(), target.tools.keys().map(String::as_str))
}

/// An operation whose id has changed is still the tool that callers know, with its limits.
pub fn keep_former_names(names: &mut [String], lines: &[String], lock: &Lock) {
    let recorded = &lock.own().tools;
    let current: HashSet<_> = names.iter().collect();
    let former = recorded.iter().filter(|(name, _)| !current.contains(name));
    let mut former: HashMap<_, _> =
        former.filter_map(|(name, manifest)| Some((request_line(manifest)?, name))).collect();
    for (name, line) in names.iter_mut().zip(lines) {
        if let Some(old) = former.remove(&**line).filter(|_| !recorded.contains_key(name)) {
            name.clone_from(old);
        }
    }
}

/// An operation's id, without the path and the method that FastAPI adds to a function's name.
pub fn id<'a>(operation: &Operation<'a>) -> Option<&'a str> {
    let id = text(operation.source, "operationId")?;
    let path = operation.path.replace(|c: char| !c.is_alphanumeric(), "_");
    let short = id
        .rsplit_once('_')
        .filter(|(_, method)| is_method(method))
        .and_then(|(id, _)| id.strip_suffix(&path));
    Some(short.filter(|short| !short.is_empty()).unwrap_or(id))
}

/// An operation's id with `_` for what hosts refuse, or else the words of its method and path.
fn stem(operation: &Operation<'_>) -> String {
    let id = id(operation).filter(|id| id.is_ascii()).unwrap_or_default();
    let words: Vec<_> = id.split(|c| !is_name_char(c) || c == '.').filter(|word| !word.is_empty()).collect();
    if words.is_empty() { words_of_line(operation) } else { words.join("_") }
}

/// `get_books_by_id`.
fn words_of_line(operation: &Operation<'_>) -> String {
    operation.line().replace('{', " by ").to_snake_case()
}
