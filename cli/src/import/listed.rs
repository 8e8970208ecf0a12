//! Imports the tools that an MCP server lists. The loader has the last word on each.

use std::collections::HashMap;

use toolcat_codegen::internal::json::Json;

use super::lock::Lock;
use super::manifest::{self, Manifest};
use super::renames::Renames;
use super::repairs::{Repair, Repairs};
use super::target::Target;
use super::tool::SourceTool;
use super::update::{Import, ImportedTool};
use super::{Prefix, names, trial};
use crate::diagnostics;
use crate::failure::{Failure, Outcome};

/// The manifests of the tools, and those that must stay out of a catalog that is in use.
pub fn convert(
    tools: Vec<SourceTool>,
    prefix: &Prefix,
    target: &mut Target,
    repairs: &mut Repairs,
) -> (Vec<Manifest>, Vec<Manifest>) {
    let tools = without_copies(tools, repairs);
    let wanted: Vec<_> = tools.iter().map(|tool| prefix.before(&tool.name)).collect();
    let names = names::tool_names(&wanted, target.tools.keys().map(String::as_str));
    let manifests = tools.into_iter().zip(wanted).zip(names).map(|((tool, wanted), name)| {
        if name != wanted {
            repairs.note_part(Repair::Renamed, &name, format_args!("was {}", tool.name));
        }
        let path = target.path_for(&name, prefix.group());
        Manifest::new(tool, name, path, repairs)
    });
    let mut manifests: Vec<_> = manifests.collect();
    trial::repair(&mut manifests, repairs);
    let keeps_sound = manifests.iter().any(|manifest| manifest.refused) && target.is_in_use();
    manifests.into_iter().partition(|manifest| !(keeps_sound && manifest.refused))
}

/// Moves the definitions that repeat to the catalog's types.
pub fn import(mut manifests: Vec<Manifest>, target: &Target, lock: &Lock, renames: &Renames) -> Import {
    // A type is known as it was imported, whatever translations or name it has gained.
    let recorded = &lock.own().types;
    let present = target.types().iter().map(|(name, schema)| (name, recorded.get(name).unwrap_or(schema)));
    let renamed = recorded.iter().filter(|(name, _)| renames.type_name(name) != *name);
    let existing =
        Vec::from_iter(present.chain(renamed).map(|(name, schema)| (name.clone(), schema.clone())));
    let types = manifest::share_types(&mut manifests, &existing);
    let tool = |manifest: Manifest| ImportedTool {
        manifest: Json::Object(manifest.entries()),
        name: manifest.name,
        path: manifest.path,
    };
    Import { tools: manifests.into_iter().map(tool).collect(), types, settings: Vec::new() }
}

/// Pages that were saved one after another may list a tool twice.
fn without_copies(tools: Vec<SourceTool>, repairs: &mut Repairs) -> Vec<SourceTool> {
    let mut kept: Vec<SourceTool> = Vec::new();
    let mut latest: HashMap<String, usize> = HashMap::new();
    for tool in tools {
        if latest.get(&tool.name).is_some_and(|at| kept[*at] == tool) {
            repairs.note(Repair::DoubledTool, &tool.name);
        } else {
            latest.insert(tool.name.clone(), kept.len());
            kept.push(tool);
        }
    }
    kept
}

pub fn explain_left_out(manifests: &[Manifest]) -> Outcome {
    if manifests.is_empty() {
        return Ok(());
    }
    trial::errors(manifests.iter()).iter().for_each(diagnostics::show);
    let names: Vec<_> = manifests.iter().map(|manifest| manifest.name.as_str()).collect();
    Err(Failure::Error(format!(
        "left out {}, to keep the catalog free of these errors: import into a new folder to fix them there",
        names.join(", "),
    )))
}
