//! What MCP allows, but some hosts and model APIs refuse.

use std::collections::HashMap;

use toolcat_codegen::internal::json::Json;
use toolcat_codegen::internal::model::Tool;
use toolcat_codegen::internal::schema::published_input;
use toolcat_codegen::internal::source::Span;

use super::linter::{About, Linter};
use super::rules::{
    ARGUMENT_NAME, HOST_KEYWORD, ROOT_COMBINATOR, Rule, SCHEMA_REFERENCE, TOOL_NAME, TYPE_LIST, UNTYPED_ITEMS,
};
use crate::subschemas::children;

const MAX_NAME: usize = 64;
/// OpenAI takes no deeper objects and lists in strict mode.
const MAX_DEPTH: usize = 10;

pub fn check(linter: &mut Linter<'_>, tool: &Tool) {
    tool_name(linter, tool);
    let catalog = linter.catalog;
    let input = published_input(catalog, tool, 0);
    published(linter, tool, &input);
    let arguments = HashMap::<&str, &Json>::from_iter(
        input.get("properties").map_or(&[][..], Json::entries).iter().map(|(name, schema)| (&**name, schema)),
    );
    for (name, schema) in tool.input.all_properties(&catalog.types) {
        let span = schema.key_span.unwrap_or(schema.span);
        argument_name(linter, tool, name, span);
        let mut pending = Vec::from_iter(arguments.get(name).map(|schema| (*schema, 1)));
        while let Some((schema, depth)) = pending.pop() {
            for (rule, fault, help) in faults(schema, depth) {
                linter.report(
                    rule,
                    About::field(tool, name),
                    span,
                    format!("some hosts refuse {fault}, as in `{name}`"),
                    help,
                );
            }
            let nests = schema.get("properties").or(schema.get("items")).is_some();
            pending.extend(children(schema).map(|child| (child, depth + usize::from(nests))));
        }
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

fn published(linter: &mut Linter<'_>, tool: &Tool, schema: &Json) {
    let mut report = |rule, message: String, help: &str| {
        let key = if tool.published_as_written { "publish" } else { "input" };
        let span = tool.key_span(key).unwrap_or(tool.span);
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
    if has_reference(schema) {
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
    schema.get("$ref").is_some() || children(schema).any(has_reference)
}

fn argument_name(linter: &mut Linter<'_>, tool: &Tool, name: &str, span: Span) {
    let is_plain = name.chars().all(|c| c.is_ascii_alphanumeric() || "_-.".contains(c));
    if !is_plain || !(1..=MAX_NAME).contains(&name.len()) {
        let help = format!("use 1 to {MAX_NAME} ASCII letters, digits, `_`, `-` and `.`");
        let message = format!("some hosts refuse the argument name `{name}`");
        linter.report(ARGUMENT_NAME, About::field(tool, name), span, message, help);
    }
}

/// What hosts refuse in one published schema: the rule, the fault and the fix.
fn faults(schema: &Json, depth: usize) -> impl Iterator<Item = (Rule, &'static str, &'static str)> {
    let has = |keyword| schema.get(keyword).is_some();
    let types = schema.get("type").unwrap_or(&Json::Null);
    let is_list = types.items().iter().chain([types]).any(|name| name.as_str() == Some("array"));
    let values = schema.get("enum").map_or(&[][..], Json::items);
    let pattern = schema.get("pattern").and_then(Json::as_str).unwrap_or_default();
    let has_type = ["type", "$ref", "anyOf", "oneOf", "allOf", "not"].into_iter().any(has);
    let faults = [
        (
            !types.items().is_empty(),
            TYPE_LIST,
            "a list of types",
            "write one type, or an `anyOf` with a branch for each",
        ),
        (
            is_list && !has("items"),
            UNTYPED_ITEMS,
            "a list without `items`",
            "say what it holds, as in `items: {type: string}`",
        ),
        (
            values.iter().any(|value| value.as_str().is_none_or(str::is_empty)),
            HOST_KEYWORD,
            "an `enum` with an empty text, or with a value that is no text",
            "for Gemini, use texts, or bounds in place of a run of numbers",
        ),
        (
            ["(?=", "(?!", "(?<=", "(?<!", "\\p{", "\\P{"].iter().any(|part| pattern.contains(part)),
            HOST_KEYWORD,
            "lookaround or `\\p` in a pattern",
            "for OpenAI, write the pattern without them",
        ),
        (has("prefixItems"), HOST_KEYWORD, "a tuple", "for Gemini, use an object with a field for each item"),
        (
            depth == 1 && !has_type && matches!(schema, Json::Object(_)),
            HOST_KEYWORD,
            "an argument of no type",
            "for Gemini, give it a `type`",
        ),
        (depth == MAX_DEPTH + 1, HOST_KEYWORD, "more than ten levels of nesting", "flatten the argument"),
    ];
    faults.into_iter().filter(|fault| fault.0).map(|(_, rule, fault, help)| (rule, fault, help))
}
