//! Holds the values that manifests write to their schemas: defaults, examples and conditions.

use std::collections::HashMap;

use toolcat_spec::pointer::unescape;
use toolcat_spec::validation::{self, jsonschema::Validator};

use crate::json::Json;
use crate::load::reader::{Reader, shortened};
use crate::load::schema::Places;
use crate::model::{Catalog, Schema, Tool};
use crate::schema::{self, Direction};
use crate::yaml::Node;

/// Why a value does not fit a schema, and the JSON pointer to the part at fault.
struct Misfit {
    reason: String,
    pointer: String,
}

pub(super) struct Values<'a> {
    catalog: &'a Catalog,
    places: &'a Places,
    /// False if a schema is past the limits, and so not safe to compile.
    within_limits: bool,
    /// By the schema's text. Real catalogs repeat a few small schemas many times.
    validators: HashMap<String, Option<Validator>>,
}

impl<'a> Values<'a> {
    pub fn new(catalog: &'a Catalog, places: &'a Places, within_limits: bool) -> Self {
        Self { catalog, places, within_limits, validators: HashMap::new() }
    }

    fn misfits(&mut self, schema: &Schema, direction: Direction, value: &Json) -> Vec<Misfit> {
        if !self.within_limits || self.places.faulty.contains(&schema.span) {
            return Vec::new();
        }
        let json = schema::enforced(self.catalog, schema, direction);
        let validator = self
            .validators
            .entry(json.to_string())
            .or_insert_with(|| validation::compile(&json.to_value()).ok());
        let value = value.to_value();
        let errors = validator.iter().flat_map(|validator| validator.iter_errors(&value)).take(10);
        errors
            .map(|error| Misfit {
                reason: error.masked_with(shortened(&error.instance().to_string())).to_string(),
                pointer: error.instance_path().as_str().to_owned(),
            })
            .collect()
    }

    pub fn check_default(&mut self, reader: &mut Reader, schema: &Schema) {
        let Some(default) = schema.value("default") else { return };
        if let Some(misfit) = self.misfits(schema, Direction::Input, default).first() {
            let help = match default {
                Json::Null => "remove it: an argument that is not required may be left out anyway",
                Json::Bool(_) | Json::Number(_) if schema.value("type") == Some(&"string".into()) => {
                    "put it in quotes"
                }
                _ => "change the default or the schema",
            };
            let message = format!("the default does not fit its schema: {}", misfit.reason);
            reader.error("invalid-default", self.places.of(schema, "default"), message).help(help);
        }
    }

    pub fn check_match(&mut self, reader: &mut Reader, argument: &Schema, node: &Node) {
        if let Some(misfit) = self.misfits(argument, Direction::Input, &node.to_json()).first() {
            reader
                .error(
                    "invalid-value",
                    node.span,
                    format!("no call can match this condition: {}", misfit.reason),
                )
                .help("write a value that the argument can have");
        }
    }

    pub fn check_examples(&mut self, reader: &mut Reader, tool: &Tool, nodes: &[(Node, Option<Node>)]) {
        for (example, (input, output)) in tool.examples.iter().zip(nodes) {
            let misfits = self.misfits(&tool.input, Direction::Input, &example.input);
            report_example(reader, "input", input, &misfits);
            match (&tool.output, &example.output, output) {
                (Some(schema), Some(value), Some(node)) => {
                    let misfits = self.misfits(schema, Direction::Output, value);
                    report_example(reader, "output", node, &misfits);
                }
                (None, Some(value), Some(node)) if value.as_str().is_none() => {
                    let help =
                        "a tool without `output` returns content blocks: write the text, or add the schema";
                    reader.expected::<()>(node, "text", help);
                }
                _ => {}
            }
        }
    }
}

fn report_example(reader: &mut Reader, part: &str, root: &Node, misfits: &[Misfit]) {
    for Misfit { reason, pointer } in misfits {
        let mut steps = pointer.split('/').skip(1).map(unescape);
        let node = steps.try_fold(root, |node, step| node.step(&step)).unwrap_or(root);
        reader
            .error(
                "invalid-example",
                node.span,
                format!("this example does not fit the {part} schema: {reason}"),
            )
            .help("change the example or the schema");
    }
}
