//! Lets the loader judge the converted document, and repairs or leaves out what it objects to. The back
//! end holds requests to its own rules, so a rule that toolcat cannot enforce is no reason to lose a tool.

use std::collections::HashMap;

use toolcat_codegen::internal::json::Json;
use toolcat_codegen::internal::report::{Diagnostic, Severity};
use toolcat_codegen::internal::yaml::Node;

use super::reach::{drop_output, keep_within_reach};
use crate::import::repairs::{Repair, Repairs};
use crate::import::update::{Import, ImportedTool};
use crate::import::yaml_edit;
use crate::subschemas::{Holds, holds};
use crate::yaml_text;

/// One error can hide another, but not for ever.
const ROUNDS: usize = 6;

const CATALOG: &str = "catalog.yaml";

/// Gives the name of each tool that is left out, with the reason.
pub fn repair(import: &mut Import, backend: Option<&str>, repairs: &mut Repairs) -> Vec<(String, String)> {
    let mut refused = keep_within_reach(import, repairs);
    for round in 1..=ROUNDS {
        let mut catalog = Json::object([("format", 1.into()), ("name", "trial".into())]);
        backend.into_iter().for_each(|name| catalog.set("backends", Json::object([(name, Json::Null)])));
        catalog.set("types", Json::Object(import.types.clone()));
        let manifests = import.tools.iter().map(|tool| (&*tool.path, &tool.manifest));
        let files: Vec<_> = manifests
            .chain([(CATALOG, &catalog)])
            .map(|(path, value)| (path.to_owned(), yaml_text::block(value.entries(), 0)))
            .collect();
        let Err(report) = toolcat_codegen::internal::load_texts(&files) else { break };
        let mut by_file: HashMap<&str, Vec<Place<'_>>> = HashMap::new();
        for error in report.diagnostics().iter().filter(|diagnostic| diagnostic.severity == Severity::Error) {
            let related = error.related.as_ref().map(|(span, _)| *span).filter(|_| error.id == "conflict");
            for span in [error.span].into_iter().chain(related) {
                by_file
                    .entry(&report.sources().get(span.file).path)
                    .or_default()
                    .push(Place { at: span.start, error });
            }
        }
        let texts: HashMap<&str, &str> = files.iter().map(|(path, text)| (&**path, &**text)).collect();
        let written = |path: &str| Some((by_file.get(path)?, yaml_edit::parse(texts[path])?));

        if let Some((places, root)) = written(CATALOG) {
            let types = root.get("types").and_then(Node::entries).unwrap_or_default();
            for place in places {
                let Some(at) = types.partition_point(|entry| entry.key_span.start <= place.at).checked_sub(1)
                else {
                    continue;
                };
                let (name, schema) = &mut import.types[at];
                place.repair(schema, &types[at].value, name, repairs);
            }
        }
        import.tools.retain_mut(|tool| {
            let Some((places, root)) = written(&tool.path) else { return true };
            let examples = root.get("examples");
            // Examples stand last in a manifest.
            let (in_examples, places): (Vec<_>, Vec<_>) =
                places.iter().partition(|place| examples.is_some_and(|all| all.span.start <= place.at));
            drop_misfits(tool, examples, &in_examples);
            let fault =
                places.iter().find(|place| round + 1 >= ROUNDS || !place.repair_tool(tool, &root, repairs));
            refused.extend(fault.map(|place| (tool.name.clone(), place.error.message.clone())));
            fault.is_none()
        });
        if by_file.values().flatten().all(|place| place.error.id == "invalid-example") {
            break;
        }
    }
    refused.extend(keep_within_reach(import, repairs));
    refused
}

/// Drops each example that has an error, or only its output if that holds them all.
fn drop_misfits(tool: &mut ImportedTool, written: Option<&Node>, places: &[&Place<'_>]) {
    let Some(Json::Array(examples)) = tool.manifest.get_mut("examples") else { return };
    let written = written.and_then(Node::items).unwrap_or_default();
    for place in places {
        let at = written.partition_point(|example| example.span.start <= place.at).saturating_sub(1);
        let Some((example, written)) = examples.get_mut(at).zip(written.get(at)) else { continue };
        match written.get("output") {
            Some(output) if output.span.start <= place.at => _ = example.remove("output"),
            _ => *example = Json::Null,
        }
    }
    let shows_something = |example: &Json| {
        example.get("output").is_some() || example.get("input").is_some_and(|it| !it.entries().is_empty())
    };
    examples.retain(shows_something);
    if examples.is_empty() {
        tool.manifest.remove("examples");
    }
}

/// Where in a file an error lies.
struct Place<'e> {
    at: usize,
    error: &'e Diagnostic,
}

impl Place<'_> {
    /// Whether the error lies in a schema, and so could be repaired.
    fn repair_tool(&self, tool: &mut ImportedTool, written: &Node, repairs: &mut Repairs) -> bool {
        let entries = written.entries().unwrap_or_default();
        let Some(entry) = entries.iter().rfind(|entry| entry.key_span.start <= self.at) else { return false };
        if &*entry.key == "output" && ["not-an-object", "too-large"].contains(&self.error.id) {
            drop_output(tool, repairs);
        } else if !["input", "output"].contains(&&*entry.key) {
            return false;
        } else if let Some(schema) = tool.manifest.get_mut(&entry.key) {
            self.repair(schema, &entry.value, &tool.name, repairs);
        }
        true
    }

    /// Repairs the innermost schema that holds the error.
    fn repair(&self, schema: &mut Json, written: &Node, owner: &str, repairs: &mut Repairs) {
        let entry =
            written.entries().unwrap_or_default().iter().rfind(|entry| entry.key_span.start <= self.at);
        if let Some(entry) = entry
            && let Some(value) = schema.get_mut(&entry.key)
        {
            let starts_before = |node: &Node| node.span.start <= self.at && node.entries().is_some();
            let inner = match (holds(&entry.key), value) {
                (Some(Holds::Schema), inner) => Some((inner, &entry.value)),
                (Some(Holds::Schemas), Json::Array(parts)) => {
                    let written = entry.value.items().unwrap_or_default();
                    let before = written.partition_point(|part| part.span.start <= self.at);
                    parts.iter_mut().zip(&written[..before]).rfind(|part| starts_before(part.1))
                }
                (Some(Holds::NamedSchemas), Json::Object(named)) => {
                    let written = entry.value.entries().unwrap_or_default();
                    let before = written.partition_point(|entry| entry.key_span.start <= self.at);
                    let parts = named.iter_mut().zip(&written[..before]);
                    parts
                        .map(|(own, written)| (&mut own.1, &written.value))
                        .rfind(|part| starts_before(part.1))
                }
                _ => None,
            };
            if let Some((inner, written)) = inner.filter(|inner| starts_before(inner.1)) {
                return self.repair(inner, written, owner, repairs);
            }
        }
        let keywords = match self.error.id {
            // The rule that an object takes only the keys that it lists does not fit this one.
            "conflict" | "unknown-property" => return schema.set("additionalProperties", true),
            "reference-loop" | "too-large" => vec!["$ref", "allOf", "anyOf", "oneOf"],
            _ => Vec::from_iter(entry.map(|entry| &*entry.key)),
        };
        for keyword in keywords.into_iter().filter(|keyword| schema.remove(keyword).is_some()) {
            match keyword {
                "default" => repairs.note(Repair::BadDefault, owner),
                _ => repairs.note_part(
                    Repair::UnenforcedKeyword,
                    owner,
                    format_args!("{keyword}: {}", self.error.message),
                ),
            }
        }
    }
}
