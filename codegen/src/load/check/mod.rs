//! The checks that need more than one value at a time.

mod headers;
mod mentions;
mod objects;
pub(super) mod site;
mod values;

use std::collections::{BTreeMap, HashMap};

use super::manifest::Manifest;
use super::reader::Reader;
use super::schema::Places;
use crate::model::{Catalog, Schema, Tool, reached};
use crate::report::Diagnostic;
use crate::schema;
use crate::source::Span;
use crate::yaml::Node;

/// How many types one schema may reach. It bounds the depth of anything that follows references.
const MAX_REACH: usize = 1_000;

/// `examples` holds the source of each tool's examples, and `matched` the values that conditions match.
pub(super) fn catalog(
    reader: &mut Reader,
    catalog: &Catalog,
    places: &Places,
    examples: &[Vec<(Node, Option<Node>)>],
    matched: &[(Schema, Node)],
) {
    let details = catalog.errors.iter().flat_map(|error| &error.details).map(|(_, schema)| schema);
    let tools = catalog.tools.iter().flat_map(Tool::schemas);
    let roots: Vec<_> = tools.chain(details).chain(catalog.guards.iter().map(|guard| &guard.input)).collect();
    let all: Vec<_> = roots.iter().copied().chain(catalog.types.iter().map(|def| &def.schema)).collect();
    let within_limits = !places.has_oversized && check_reach(reader, catalog, &all);
    let mut values = values::Values::new(catalog, places, within_limits);
    for root in all {
        root.walk(&mut |schema| {
            values.check_default(reader, schema);
            warn_of_crossed_bounds(reader, schema);
        });
    }
    objects::check(reader, catalog, places, &roots);
    for (tool, examples) in catalog.tools.iter().zip(examples) {
        headers::check(reader, catalog, places, &tool.input);
        values.check_examples(reader, tool, examples);
        tool.asks()
            .filter_map(|ask| ask.form.as_ref())
            .filter(|_| within_limits)
            .for_each(|form| check_form(reader, catalog, form));
    }
    for (schema, node) in matched {
        values.check_match(reader, schema, node);
    }
    mentions::check(reader, catalog);
    warn_of_nobody_to_bill(reader, catalog);
}

/// Letter case does not tell names apart, as their pages must not share a file on any system.
pub(super) fn distinct_names(reader: &mut Reader, manifests: &[Manifest]) {
    let mut first_spans: HashMap<String, Span> = HashMap::new();
    for Manifest { tool, .. } in manifests {
        let first = *first_spans.entry(tool.name.to_ascii_lowercase()).or_insert(tool.span);
        if first != tool.span {
            reader
                .error(
                    "duplicate-name",
                    tool.span,
                    format!("two {}s are named `{}`", tool.kind.noun(), tool.wire_name()),
                )
                .related(first, "the other one")
                .help("rename one of them; letter case alone does not tell names apart");
        }
    }
}

/// A URI leads to one resource, whatever its variables are called.
pub(super) fn distinct_uris(reader: &mut Reader, manifests: &[Manifest]) {
    let mut first_spans: HashMap<String, Span> = HashMap::new();
    for Manifest { tool, .. } in manifests {
        let Some(uri) = &tool.content.uri else { continue };
        let parts = uri.split("{?").next().unwrap_or(uri).split(['{', '}']).enumerate();
        let form = parts.map(|(at, part)| {
            if at % 2 == 0 {
                part
            } else if part.starts_with('+') {
                "{+}"
            } else {
                "{}"
            }
        });
        let span = tool.key_span("uri").unwrap_or(tool.span);
        if let Some(first) = first_spans.insert(form.collect(), span) {
            (reader.error("duplicate-name", span, format!("two resources answer to `{uri}`")))
                .related(first, "the other one")
                .help("give each its own URI");
        }
    }
}

/// Holds that each field of a form is one that MCP's clients can show.
fn check_form(reader: &mut Reader, catalog: &Catalog, form: &Schema) {
    for (name, field) in
        form.map("properties").iter().filter(|it| schema::form_field(catalog, &it.1, 0).is_none())
    {
        (reader.error(
            "invalid-value",
            field.key_span.unwrap_or(field.span),
            format!("a form cannot show the field `{name}`"),
        ))
        .help("make it a string, a number, a boolean, an `enum` of texts, or a list of such an `enum`");
    }
}

/// An alias leads to one tool.
pub(super) fn distinct_aliases(reader: &mut Reader, manifests: &[Manifest]) {
    let mut first_spans: HashMap<String, Span> = HashMap::new();
    for (alias, span) in manifests.iter().flat_map(|manifest| &manifest.tool.aliases) {
        if let Some(first) = first_spans.insert(alias.to_ascii_lowercase(), *span) {
            reader
                .error("duplicate-name", *span, format!("the alias `{alias}` is given twice"))
                .related(first, "the other one")
                .help("keep it for one tool");
        }
    }
}

/// The names of the crates, by group. Once there is one, each tool that needs Rust must have one.
pub(super) fn crates(
    reader: &mut Reader,
    by_group: BTreeMap<&str, &Node>,
    manifests: &[Manifest],
) -> BTreeMap<String, String> {
    let Some(example) = by_group.values().next() else { return BTreeMap::new() };
    let tools =
        manifests.iter().map(|manifest| &manifest.tool).filter(|tool| tool.needs_rust() && !tool.planned);
    for tool in tools.filter(|tool| tool.written.get("crate").is_none()) {
        reader
            .error(
                "missing-key",
                tool.span,
                format!("`{}` needs a `crate`, as other tools have one", tool.name),
            )
            .related(example.span, "a crate is named here")
            .help("set `crate` in the `defaults` of its group or of the catalog");
    }
    let named = |(group, node): (&str, &Node)| {
        let name = reader.string(node).filter(|name| reader.check_name(name, node.span, "a crate", "_-"))?;
        Some((group.to_owned(), name))
    };
    by_group.into_iter().filter_map(named).collect()
}

/// Whether no schema reaches too many types. Only the first that does is reported.
fn check_reach(reader: &mut Reader, catalog: &Catalog, roots: &[&Schema]) -> bool {
    if catalog.types.len() <= MAX_REACH {
        return true;
    }
    let reaches_too_far = |root: &&&Schema| reached(vec![root], &catalog.types).nth(MAX_REACH).is_some();
    let Some(root) = roots.iter().find(reaches_too_far) else { return true };
    reader
        .error("too-large", root.span, format!("this schema reaches more than {MAX_REACH} types"))
        .help("describe the parts that a model does not need as `{type: object}`");
    false
}

fn warn_of_crossed_bounds(reader: &mut Reader, schema: &Schema) {
    let bound = |keyword| schema.number(keyword)?.as_f64();
    for (min, max) in [("minimum", "maximum"), ("minLength", "maxLength"), ("minItems", "maxItems")] {
        if bound(min).is_some_and(|low| bound(max).is_some_and(|high| low > high)) {
            let warning = Diagnostic::warning(
                "crossed-bounds",
                schema.span,
                format!("`{min}` is above `{max}`, so no value meets both"),
            );
            reader.diagnostics.push(warning).help("correct one of them");
        }
    }
}

fn warn_of_nobody_to_bill(reader: &mut Reader, catalog: &Catalog) {
    let priced = catalog.tools.iter().find(|tool| tool.limits.cost.max > 0);
    if let Some(tool) = priced.filter(|_| catalog.policy.plans.is_empty()) {
        let message = "tools cost credits, but the catalog has no plans: costs are stated and reported, and nobody is billed";
        let warning = Diagnostic::warning("nobody-to-bill", tool.span, message);
        reader.diagnostics.push(warning).help("to bill, add `plans` to catalog.yaml");
    }
}
