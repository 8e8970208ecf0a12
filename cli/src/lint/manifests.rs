//! What a manifest leaves unsaid: descriptions, its effect, bounds on lists and its price.

use std::collections::BTreeMap;

use heck::ToSnakeCase;
use toolcat_codegen::internal::model::{JsonType, Schema, Tool, TypeDef};
use toolcat_spec::{Binding, Effect};

use super::linter::{About, Linter};
use super::rules::{
    GUESSED_EFFECT, MISSING_DESCRIPTION, UNBOUNDED_ARGUMENT, UNBOUNDED_RESULT, UNDESCRIBED_ARGUMENT,
    UNPRICED_TOOL, UNSTATED_EFFECT,
};

/// The words in the name of an argument that limits how much a call returns.
const LIMITING_WORDS: [&str; 9] = ["count", "first", "limit", "max", "num", "page", "rows", "size", "top"];

const READING_VERBS: [&str; 13] = [
    "describe",
    "discover",
    "fetch",
    "find",
    "get",
    "lookup",
    "recommend",
    "retrieve",
    "scroll",
    "search",
    "show",
    "browse",
    "inspect",
];
/// These are nouns at the end of a name, as in `save_query`.
const READING_OPENERS: [&str; 5] = ["count", "list", "query", "read", "view"];
const WRITING_VERBS: [&str; 20] = [
    "add", "cancel", "clear", "create", "delete", "drop", "edit", "execute", "insert", "mark", "move",
    "remove", "replace", "reset", "run", "save", "send", "set", "update", "write",
];

pub fn check(linter: &mut Linter<'_>, tool: &Tool, expects_price: bool) {
    if !tool.is_authored() {
        return;
    }
    description(linter, tool);
    if tool.kind.is_tool() {
        effect(linter, tool);
    }
    // A text of the catalog costs nothing to serve.
    if expects_price && !tool.planned && tool.binding != Binding::Static && tool.key_span("credits").is_none()
    {
        let message =
            format!("this {} states no price, so it is free in a catalog that bills", tool.kind.noun());
        let help = "write `credits: 1`, or `credits: 0` if it is meant to be free";
        linter.report(UNPRICED_TOOL, About::tool(tool), tool.span, message, help);
    }
    arguments(linter, tool);
    result(linter, tool);
}

fn effect(linter: &mut Linter<'_>, tool: &Tool) {
    if tool.key_span("effect").is_none() {
        let message = "this tool has no `effect`, so hosts take it for destructive";
        let help = "write `effect: read`, `effect: write` or `effect: destructive`";
        let message = match seems_to_read(tool) {
            true => format!("{message}, although its name says that it reads"),
            false => message.to_owned(),
        };
        linter.report(UNSTATED_EFFECT, About::tool(tool), tool.span, message, help);
    }
    if let Some(span) =
        tool.key_span("effect").filter(|_| tool.effect == Effect::Destructive && seems_to_read(tool))
    {
        let message = format!("`{}` counts as destructive, but its name says that it reads", tool.name);
        let help = "write `effect: read` if it changes nothing: hosts then need not ask before each call";
        linter.report(GUESSED_EFFECT, About::tool(tool), span, message, help);
    }
}

fn seems_to_read(tool: &Tool) -> bool {
    let name = tool.name.to_snake_case();
    let words = Vec::from_iter(name.split('_'));
    let writes =
        matches!(&tool.binding, Binding::Http(it) if ["DELETE", "PUT", "PATCH"].contains(&&*it.method));
    let mut openers =
        words.windows(2).filter(|pair| pair[1] != "id").map(|pair| &pair[0]).chain(words.first());
    let reads = words.iter().any(|word| READING_VERBS.contains(word))
        || openers.any(|word| READING_OPENERS.contains(word));
    reads && !writes && !words.iter().any(|word| WRITING_VERBS.contains(word))
}

fn description(linter: &mut Linter<'_>, tool: &Tool) {
    let letters = |text: &str| text.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "");
    let said = letters(&tool.description.source);
    let fault = match &tool.title {
        _ if said.is_empty() => "is blank",
        _ if said == letters(tool.wire_name()) => "only repeats the tool's name",
        Some(title) if said == letters(&title.source) => "only repeats the tool's title",
        _ => return,
    };
    let (span, message) = (tool.description.span.unwrap_or(tool.span), format!("this description {fault}"));
    let help = "say what the tool does, when to use it and what it returns: a model chooses by that";
    linter.report(MISSING_DESCRIPTION, About::tool(tool), span, message, help);
}

fn arguments(linter: &mut Linter<'_>, tool: &Tool) {
    let types = &linter.catalog.types;
    for (name, schemas) in fields(&tool.input, types) {
        let about = About::field(tool, name);
        let span = schemas[0].key_span.unwrap_or(schemas[0].span);
        let parts: Vec<_> = schemas.iter().flat_map(|schema| schema.with_parts(types)).collect();
        // One that is forbidden, or has one value, leaves a model nothing to choose.
        let is_clear = |part: &&Schema| {
            part.text("description").is_some_and(|text| !text.source.is_empty())
                || part.is_false
                || part.get("const").is_some()
        };
        if !parts.iter().any(is_clear) {
            let help = "add a `description` that says what it means, and its unit or form";
            linter.report(
                UNDESCRIBED_ARGUMENT,
                about,
                span,
                format!("the argument `{name}` has no description"),
                help,
            );
        }
        if is_unbounded_list(&schemas, types) {
            let help = "add `maxItems`, so that one call cannot ask for any amount of work";
            linter.report(
                UNBOUNDED_ARGUMENT,
                about,
                span,
                format!("the argument `{name}` can be a list of any length"),
                help,
            );
        }
    }
}

fn result(linter: &mut Linter<'_>, tool: &Tool) {
    let types = &linter.catalog.types;
    let is_unpaged = tool.kind.is_tool() && tool.limits.paging.is_none();
    let Some(output) = tool.output.as_ref().filter(|_| is_unpaged) else { return };
    let limits_result = |(name, schema): (&str, &Schema)| {
        name.to_snake_case().split('_').any(|word| LIMITING_WORDS.contains(&word))
            && [JsonType::Integer, JsonType::Number].iter().any(|number| may_be(schema, *number, types))
    };
    if tool.input.all_properties(types).any(limits_result) {
        return;
    }
    for (name, schemas) in
        fields(output, types).into_iter().filter(|field| is_unbounded_list(&field.1, types))
    {
        let span = schemas[0].key_span.unwrap_or(schemas[0].span);
        let message = format!("the result's `{name}` can be a list of any length");
        let help = "add `paging: {max: 100}` to the tool, or `maxItems` here: a long result fills the model's context";
        linter.report(UNBOUNDED_RESULT, About::field(tool, name), span, message, help);
    }
}

/// The schemas of each top-level field.
fn fields<'a>(root: &'a Schema, types: &'a [TypeDef]) -> BTreeMap<&'a str, Vec<&'a Schema>> {
    let mut fields: BTreeMap<_, Vec<_>> = BTreeMap::new();
    root.all_properties(types).for_each(|(name, schema)| fields.entry(name).or_default().push(schema));
    fields
}

fn may_be(schema: &Schema, json_type: JsonType, types: &[TypeDef]) -> bool {
    schema.with_parts(types).iter().any(|part| part.types().is_some_and(|own| own.contains(&json_type)))
}

fn is_unbounded_list(schemas: &[&Schema], types: &[TypeDef]) -> bool {
    let bounds = |part: &Schema| {
        let items = part.child("items");
        let has_few_values = || {
            items.is_some_and(|items| items.with_parts(types).iter().any(|part| part.get("enum").is_some()))
        };
        part.get("maxItems").is_some()
            || items.is_some_and(|items| items.is_false)
            || (part.value("uniqueItems") == Some(&true.into()) && has_few_values())
    };
    schemas.iter().any(|schema| may_be(schema, JsonType::Array, types))
        && !schemas.iter().flat_map(|schema| schema.with_parts(types)).any(bounds)
}

/// Whether the catalog bills, so that a tool can be free by omission.
pub fn expects_prices(linter: &Linter<'_>) -> bool {
    let catalog = linter.catalog;
    let plans = &catalog.policy.plans;
    let grants = plans.iter().any(|plan| plan.starting_credits > 0 || plan.monthly_credits > 0);
    grants || (!plans.is_empty() && catalog.tools.iter().any(|tool| tool.limits.cost.max > 0))
}
