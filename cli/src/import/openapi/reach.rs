//! Bounds the types that a tool reaches. In a large API, one schema can reach most of the others.

use std::collections::{HashMap, HashSet};

use toolcat_codegen::internal::json::Json;

use super::operation::binding;
use crate::import::repairs::{Repair, Repairs};
use crate::import::update::{Import, ImportedTool};
use crate::subschemas;

/// The most types that an output and an input may reach. Past the first, a tool list is of no use to a
/// model; the second is the loader's limit.
const MAX_OUTPUT_TYPES: usize = 200;
const MAX_INPUT_TYPES: usize = 1_000;

pub fn drop_output(tool: &mut ImportedTool, repairs: &mut Repairs) {
    repairs.note(Repair::DroppedOutput, &tool.name);
    tool.manifest.remove("output");
    if let Some(Json::Array(examples)) = tool.manifest.get_mut("examples") {
        examples.iter_mut().for_each(|example| _ = example.remove("output"));
    }
    if let Some(http) = tool.manifest.get_mut("http")
        && let Some(line) = http.remove("request")
    {
        http.remove("result");
        *http = binding(line, http);
    }
}

/// Drops the outputs and the tools that reach too many types, and then the types that nothing reaches.
/// Gives the name of each tool that is left out, with the reason.
pub fn keep_within_reach(import: &mut Import, repairs: &mut Repairs) -> Vec<(String, String)> {
    let positions: HashMap<&str, usize> = import.types.iter().map(|entry| &*entry.0).zip(0..).collect();
    let references = |schema: &Json| {
        let (mut found, mut next) = (Vec::new(), vec![schema]);
        while let Some(schema) = next.pop() {
            found.extend(schema.get("$ref").and_then(|name| positions.get(name.as_str()?)).copied());
            next.extend(subschemas::children(schema));
        }
        found
    };
    let edges: Vec<_> = import.types.iter().map(|entry| references(&entry.1)).collect();
    let reach = |schema: Option<&Json>, most: usize| {
        let (mut reached, mut next) = (HashSet::new(), schema.map(references).unwrap_or_default());
        while let Some(at) = next.pop().filter(|_| reached.len() <= most) {
            if reached.insert(at) {
                next.extend(&edges[at]);
            }
        }
        (reached.len() <= most).then_some(reached)
    };
    let (mut is_used, mut refused) = (vec![false; edges.len()], Vec::new());
    import.tools.retain_mut(|tool| {
        let Some(of_input) = reach(tool.manifest.get("input"), MAX_INPUT_TYPES) else {
            refused.push((tool.name.clone(), format!("its input reaches more than {MAX_INPUT_TYPES} types")));
            return false;
        };
        let of_output = reach(tool.manifest.get("output"), MAX_OUTPUT_TYPES);
        if of_output.is_none() {
            drop_output(tool, repairs);
        }
        of_input.into_iter().chain(of_output.into_iter().flatten()).for_each(|at| is_used[at] = true);
        true
    });
    let mut is_used = is_used.into_iter();
    import.types.retain(|_| is_used.next() == Some(true));
    refused
}
