//! The checks that need more than one value at a time.

mod headers;
mod mentions;
mod objects;
mod references;
mod values;

pub(super) use references::Expansion;

use super::reader::Reader;
use super::schema::Places;
use crate::json::Json;
use crate::model::{Catalog, Schema};
use crate::report::Diagnostic;
use crate::yaml::Node;

/// `examples` holds the source of each tool's examples, and `matched` the values that conditions match.
pub(super) fn catalog(
    reader: &mut Reader,
    catalog: &Catalog,
    places: &Places,
    examples: &[Vec<(Node, Option<Node>)>],
    matched: &[(Schema, Node)],
) {
    let mut values = values::Values::new(catalog, places);
    let details = catalog.errors.iter().flat_map(|error| &error.details).map(|(_, schema)| schema);
    let tools = catalog.tools.iter().flat_map(|tool| std::iter::once(&tool.input).chain(&tool.output));
    let roots: Vec<_> = tools.chain(details).collect();
    for root in roots.iter().copied().chain(catalog.types.iter().map(|def| &def.schema)) {
        references::check_reach(reader, catalog, root);
        root.walk(&mut |schema| {
            values.check_default(reader, schema);
            warn_of_crossed_bounds(reader, schema);
        });
    }
    objects::check(reader, catalog, places, &roots);
    for (tool, examples) in catalog.tools.iter().zip(examples) {
        headers::check(reader, catalog, places, &tool.input);
        values.check_examples(reader, tool, examples);
    }
    for (schema, node) in matched {
        values.check_match(reader, schema, node);
    }
    mentions::check(reader, catalog);
    warn_of_nobody_to_bill(reader, catalog);
}

fn warn_of_crossed_bounds(reader: &mut Reader, schema: &Schema) {
    let bound =
        |keyword| if let Some(Json::Number(number)) = schema.value(keyword) { number.as_f64() } else { None };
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
