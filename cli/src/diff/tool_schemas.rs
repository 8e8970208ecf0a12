//! Changes to what a tool takes and returns.

use std::collections::{HashMap, HashSet};

use toolcat_codegen::internal::json::Json;
use toolcat_codegen::internal::model::{Catalog, Schema, Tool};
use toolcat_codegen::internal::schema::{Direction, enforced, enforced_output};

use super::change::{Log, Pair};
use super::schema;
use super::unchanged::is_unchanged;

pub fn input(log: &mut Log<'_>, input: Pair<(&Catalog, &Schema)>) {
    if is_unchanged(input) {
        return;
    }
    let accepted = input.map(|(catalog, input)| enforced(catalog, input, Direction::Input));
    schema::compare(log, Direction::Input, input, accepted);

    // An argument that gets a Rust type of the user's choice may refuse values that its schema allows.
    let Pair { old, new } = input.map(|(catalog, input)| chosen_rust_types(catalog, input));
    if new.iter().any(|(path, new)| new.is_some() && old.get(path).is_some_and(|old| old != new)) {
        log.breaking("input-undecided");
    }
}

pub fn output(log: &mut Log<'_>, catalogs: Pair<&Catalog>, tool: Pair<&Tool>) {
    let output = tool.map(|tool| tool.output.as_ref());
    let returned = catalogs.zip(tool).map(|(catalog, tool)| enforced_output(catalog, tool));
    match output.both().map(|output| catalogs.zip(output)).zip(returned.both()) {
        // What is enforced also depends on the tool's errors and notices.
        Some((output, returned)) if is_unchanged(output) && !returned.differs() => {}
        Some((output, returned)) => schema::compare(log, Direction::Output, output, returned),
        None if output.old.is_some() => _ = log.breaking("output-unstructured"),
        None if output.new.is_some() => _ = log.breaking("output-structured"),
        None => {}
    }
}

/// Each place in a schema, with the `x-rust-type` or the narrow number format that it has.
fn chosen_rust_types<'a>(catalog: &'a Catalog, root: &'a Schema) -> HashMap<String, Option<&'a str>> {
    let mut chosen = HashMap::new();
    let (mut seen, mut next) = (HashSet::new(), vec![(String::new(), root)]);
    while let Some((path, schema)) = next.pop() {
        let is_narrow = |format: &&str| ["int32", "int64", "float", "double"].contains(format);
        let format = schema.value("format").and_then(Json::as_str).filter(is_narrow);
        let target = schema.reference().filter(|id| seen.insert(*id));
        next.extend(target.map(|id| (format!("{path}/$ref"), &catalog.type_def(id).schema)));
        let fields = schema.map("properties").iter();
        next.extend(fields.map(|(name, field)| (format!("{path}/properties/{name}"), field)));
        let others = schema.children().filter(|(keyword, _)| *keyword != "properties").enumerate();
        next.extend(others.map(|(at, (keyword, child))| (format!("{path}/{keyword}/{at}"), child)));
        chosen.insert(path, schema.value("x-rust-type").and_then(Json::as_str).or(format));
    }
    chosen
}
