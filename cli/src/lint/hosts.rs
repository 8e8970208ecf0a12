//! What MCP allows, but some hosts and model APIs refuse.

use std::collections::HashSet;

use toolcat_codegen::json::Json;
use toolcat_codegen::load::Holds;
use toolcat_codegen::model::{Catalog, JsonType, Schema, Tool};
use toolcat_codegen::schema::published_input;
use toolcat_codegen::source::Span;

use super::linter::{About, Linter};
use super::rules::{ARGUMENT_NAME, ROOT_COMBINATOR, SCHEMA_REFERENCE, TOOL_NAME, TYPE_LIST, UNTYPED_ITEMS};

const MAX_NAME: usize = 64;

pub fn check(linter: &mut Linter<'_>, tool: &Tool) {
    tool_name(linter, tool);
    published(linter, tool);
    let catalog = linter.catalog;
    let places = linter.places.in_manifest(tool, &["input", "properties"]);
    for (name, schema) in tool.input.all_properties(&catalog.types) {
        argument_name(linter, tool, name, places.get(name).copied().unwrap_or(schema.span));
        argument_types(linter, About::field(tool, name), schema);
    }
}

fn tool_name(linter: &mut Linter<'_>, tool: &Tool) {
    let (name, about) = (&tool.name, About::tool(tool));
    if name.contains('.') {
        let help = format!("rename it to `{}`", name.replace('.', "_"));
        linter.report(TOOL_NAME, about, tool.span, "some hosts refuse a dot in a tool's name".into(), help);
    }
    if name.len() > MAX_NAME {
        let message = format!("this name has {} characters, and some hosts take {MAX_NAME}", name.len());
        let help = "shorten it, and leave room for the server's name, which hosts put before it";
        linter.report(TOOL_NAME, about, tool.span, message, help);
    }
}

fn published(linter: &mut Linter<'_>, tool: &Tool) {
    let schema = published_input(linter.catalog, tool, 0);
    let mut report = |rule, message: String, help: &str| {
        let key = if tool.published_as_written { "publish" } else { "input" };
        let span = linter.places.in_manifest(tool, &[]).remove(key).unwrap_or(tool.span);
        linter.report(rule, About::tool(tool), span, message, help);
    };
    if let Some(keyword) =
        ["oneOf", "anyOf", "allOf", "not", "enum"].iter().find(|key| schema.get(key).is_some())
    {
        let message = format!("hosts refuse `{keyword}` at the root of an input schema");
        report(
            ROOT_COMBINATOR,
            message,
            "remove `publish: as_written`: the server then enforces the rule, and the description states it",
        );
    }
    if has_reference(&schema) {
        let help = match tool.published_as_written {
            true => "remove `publish: as_written`, so that references are written out",
            false => {
                "a type that holds itself, or a very large one, cannot be written out: fix its depth, or split the tool"
            }
        };
        report(SCHEMA_REFERENCE, "some hosts refuse the `$ref` in this tool's input schema".into(), help);
    }
}

fn has_reference(schema: &Json) -> bool {
    schema.entries().iter().any(|(keyword, value)| match Holds::of(keyword) {
        Some(Holds::Schema) => has_reference(value),
        Some(Holds::Schemas) => value.items().iter().any(has_reference),
        Some(Holds::NamedSchemas) => value.entries().iter().any(|(_, inner)| has_reference(inner)),
        _ => keyword == "$ref",
    })
}

fn argument_name(linter: &mut Linter<'_>, tool: &Tool, name: &str, span: Span) {
    let is_plain = name.chars().all(|c| c.is_ascii_alphanumeric() || "_-.".contains(c));
    if !is_plain || !(1..=MAX_NAME).contains(&name.len()) {
        let help = format!("use 1 to {MAX_NAME} ASCII letters, digits, `_`, `-` and `.`");
        let message = format!("some hosts refuse the argument name `{name}`");
        linter.report(ARGUMENT_NAME, About::field(tool, name), span, message, help);
    }
}

fn argument_types(linter: &mut Linter<'_>, about: About<'_>, schema: &Schema) {
    let catalog = linter.catalog;
    for inner in reached(catalog, [schema]) {
        let Some(types) = inner.types() else { continue };
        if matches!(inner.value("type"), Some(Json::Array(_))) {
            let branches: Vec<_> = types.iter().map(|one| format!("{{type: \"{}\"}}", one.name())).collect();
            let help = match types.iter().filter(|one| **one != JsonType::Null).collect::<Vec<_>>()[..] {
                [only] => {
                    format!("write `type: {}`, if leaving the value out can stand for null", only.name())
                }
                _ => format!("write `anyOf: [{}]`", branches.join(", ")),
            };
            linter.report(TYPE_LIST, about, inner.span, "some hosts refuse a list of types".into(), help);
        }
        let has_items = || inner.with_parts(&catalog.types).iter().any(|part| part.get("items").is_some());
        if types.contains(&JsonType::Array) && !has_items() {
            let help = "say what it holds, as in `items: {type: string}`";
            linter.report(
                UNTYPED_ITEMS,
                about,
                inner.span,
                "some hosts refuse a list without `items`".into(),
                help,
            );
        }
    }
}

/// These schemas, those inside them, and those that their references reach.
pub fn reached<'a>(catalog: &'a Catalog, roots: impl IntoIterator<Item = &'a Schema>) -> Vec<&'a Schema> {
    let mut all: Vec<_> = roots.into_iter().collect();
    let (mut seen, mut next) = (HashSet::new(), 0);
    while let Some(&schema) = all.get(next) {
        all.extend(schema.children().map(|(_, child)| child));
        all.extend(schema.reference().filter(|id| seen.insert(*id)).map(|id| &catalog.type_def(id).schema));
        next += 1;
    }
    all
}
