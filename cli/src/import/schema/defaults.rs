//! Drops the defaults that the loader has found faulty.

use toolcat_codegen::internal::json::Json;
use toolcat_codegen::internal::yaml::Node;

use super::Document;
use crate::subschemas::{Holds, holds};

impl Document {
    /// Drops the defaults that are written at a faulty place of `written`, which is this document
    /// as YAML. Gives the name of each one's field or definition.
    pub fn drop_defaults(&mut self, written: &Node, is_faulty: &dyn Fn(&Node) -> bool) -> Vec<String> {
        let mut dropped = Vec::new();
        drop_defaults(&mut self.root, written, "", is_faulty, &mut dropped);
        let written = written.get("$defs").and_then(Node::entries).unwrap_or_default();
        for ((name, schema), written) in self.definitions.iter_mut().zip(written) {
            drop_defaults(schema, &written.value, name, is_faulty, &mut dropped);
        }
        dropped
    }
}

fn drop_defaults(
    schema: &mut Json,
    written: &Node,
    field: &str,
    is_faulty: &dyn Fn(&Node) -> bool,
    dropped: &mut Vec<String>,
) {
    if written.get("default").is_some_and(is_faulty) && schema.remove("default").is_some() {
        dropped.push(if field.is_empty() { "the root" } else { field }.to_owned());
    }
    let Json::Object(entries) = schema else { return };
    for (keyword, value) in entries {
        let Some((holds, written)) = holds(keyword).zip(written.get(keyword)) else { continue };
        match (holds, value) {
            (Holds::Schema, child) => drop_defaults(child, written, field, is_faulty, dropped),
            (Holds::Schemas, Json::Array(children)) => {
                for (child, written) in children.iter_mut().zip(written.items().unwrap_or_default()) {
                    drop_defaults(child, written, field, is_faulty, dropped);
                }
            }
            (Holds::NamedSchemas, Json::Object(children)) => {
                for ((name, child), written) in children.iter_mut().zip(written.entries().unwrap_or_default())
                {
                    let field = if field.is_empty() { name.clone() } else { format!("{field}.{name}") };
                    drop_defaults(child, &written.value, &field, is_faulty, dropped);
                }
            }
            _ => {}
        }
    }
}
