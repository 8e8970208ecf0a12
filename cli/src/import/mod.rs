//! `toolcat import`: a source becomes [`SourceTool`]s, those become manifests, and the loader has the
//! last word on them before anything is written.

mod catalog_file;
mod json_file;
mod manifest;
mod names;
mod repairs;
mod schema;
mod target;
mod tool;
mod tools_list;
mod trial;
pub mod yaml_text;

use std::collections::HashMap;
use std::path::PathBuf;

use toolcat_codegen::json::Json;

use self::manifest::Manifest;
use self::repairs::{Repair, Repairs};
use self::target::Target;
use self::tool::SourceTool;
use crate::console::{self, counted};
use crate::failure::{Failure, Outcome};
use crate::findings;

const EXAMPLES: &str = "\
Examples:
  toolcat import tools.json --out catalog/library
  toolcat import billing.json --out catalog/library --prefix billing";

const LONGEST_PREFIX: usize = 32;

/// Writes manifests for the tools of a saved `tools/list` answer
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A JSON file: the result, the whole JSON-RPC response, or an array of tools
    source: PathBuf,
    /// The folder of a new or an existing catalog
    #[arg(long, value_name = "CATALOG")]
    out: PathBuf,
    /// Start each tool's name with this, and put the tools in a group of that name
    #[arg(long, value_name = "P", value_parser = prefix)]
    prefix: Option<String>,
    /// Replace manifests that differ from the source, and lose any edits to them
    #[arg(long)]
    force: bool,
    /// Name every place that was mended
    #[arg(long, short)]
    verbose: bool,
}

/// A prefix, with the separator that follows it.
fn prefix(text: &str) -> Result<String, String> {
    let is_legal = |c| names::is_name_char(c) && c != '.';
    let word = text.strip_suffix('.').unwrap_or(text);
    if !word.starts_with(|c: char| c.is_ascii_alphanumeric())
        || !word.chars().all(is_legal)
        || text.len() > LONGEST_PREFIX
    {
        return Err(format!(
            "a prefix is a letter or digit, then more of them, `_` and `-`: at most {LONGEST_PREFIX}"
        ));
    }
    Ok(if text.ends_with(['_', '-', '.']) { text.to_owned() } else { format!("{text}_") })
}

/// The files that an import writes.
struct Changes {
    files: Vec<(String, String)>,
    new_tools: usize,
    /// The manifests that exist, and say something else.
    replaced: Vec<String>,
    new_types: usize,
}

impl Args {
    pub fn run(self) -> Outcome {
        if !self.source.exists() {
            return Err(Failure::Usage(format!("there is no file {}", self.source.display())));
        }
        let tools = tools_list::read(&self.source)?;
        let mut target = Target::open(findings::folder_of(&self.out)?)?;
        let mut repairs = Repairs::default();
        let mut manifests = self.manifests(tools, &mut target, &mut repairs);
        trial::mend(&mut manifests, &mut repairs);

        let mut left_out = Vec::new();
        if manifests.iter().any(|manifest| manifest.refused) && target.is_in_use() {
            (left_out, manifests) = manifests.into_iter().partition(|manifest| manifest.refused);
        }
        let changes = changes(&mut manifests, &target)?;
        if !self.force {
            refuse_to_replace(&changes.replaced, &target)?;
        }
        let errors = toolcat_codegen::load_with(&target.folder, &changes.files).err();
        if let Some(errors) = errors.as_ref().filter(|_| target.is_in_use()) {
            findings::show(errors);
            return Err(Failure::Error(
                "nothing was imported, as the catalog would have these errors".into(),
            ));
        }

        let summary = self.summary(manifests.len(), &changes);
        let is_changed = !changes.files.is_empty();
        target.write(changes.files)?;
        console::print(summary)?;
        if is_changed || self.verbose {
            repairs.lines(self.verbose).into_iter().try_for_each(console::print)?;
        }
        if let Some(errors) = errors {
            findings::show(&errors);
            return Err(Failure::Error("the tools were imported, but the catalog has errors to mend".into()));
        }
        explain_left_out(&left_out)
    }

    fn manifests(&self, tools: Vec<SourceTool>, target: &mut Target, repairs: &mut Repairs) -> Vec<Manifest> {
        let prefix = self.prefix.as_deref().unwrap_or_default();
        let group = self.prefix.as_deref().map(|prefix| prefix.trim_end_matches(['_', '-', '.']));
        let tools = without_copies(tools, repairs);
        let wanted: Vec<_> = tools.iter().map(|tool| format!("{prefix}{}", tool.name)).collect();
        let names = names::tool_names(&wanted, target.tools.keys().map(String::as_str));
        let manifests = tools.into_iter().zip(wanted).zip(names).map(|((tool, wanted), name)| {
            if name != wanted {
                repairs.note_part(Repair::Renamed, &name, format_args!("was {}", tool.name));
            }
            let path = target.path_for(&name, group);
            Manifest::new(tool, name, path, repairs)
        });
        manifests.collect()
    }

    fn summary(&self, tools: usize, changes: &Changes) -> String {
        let unchanged = tools - changes.new_tools - changes.replaced.len();
        let counts =
            [(changes.new_tools, "new"), (changes.replaced.len(), "replaced"), (unchanged, "unchanged")];
        let counts: Vec<_> = counts
            .iter()
            .filter(|(count, _)| *count > 0)
            .map(|(count, state)| format!("{count} {state}"))
            .collect();
        let mut summary = format!("Imported {} into {}", counted(tools, "tool"), self.out.display());
        if changes.new_tools < tools {
            summary += &format!(" ({})", counts.join(", "));
        }
        if changes.new_types > 0 {
            summary += &format!(", and added {}", counted(changes.new_types, "shared type"));
        }
        summary + "."
    }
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

fn changes(manifests: &mut [Manifest], target: &Target) -> Outcome<Changes> {
    let types = manifest::share_types(manifests, &target.types);
    let files = Vec::from_iter(target.catalog_with(&types)?);
    let mut changes = Changes { files, new_tools: 0, replaced: Vec::new(), new_types: types.len() };
    for manifest in manifests {
        match target.tools.get(&manifest.name) {
            // Values are compared, so comments and another layout are no difference.
            Some((_, old)) if old.to_value() == Json::Object(manifest.entries()).to_value() => continue,
            Some(_) => changes.replaced.push(manifest.path.clone()),
            None => changes.new_tools += 1,
        }
        changes.files.push((manifest.path.clone(), manifest.text()));
    }
    Ok(changes)
}

fn refuse_to_replace(paths: &[String], target: &Target) -> Outcome {
    if paths.is_empty() {
        return Ok(());
    }
    let list: String =
        paths.iter().map(|path| format!("  {}\n", target.folder.join(path).display())).collect();
    Err(Failure::Error(format!(
        "nothing was imported, as it would replace {} with other contents:\n{list}\
         `--force` replaces them, and `--prefix` imports the tools under other names",
        counted(paths.len(), "manifest"),
    )))
}

fn explain_left_out(manifests: &[Manifest]) -> Outcome {
    if manifests.is_empty() {
        return Ok(());
    }
    trial::errors(manifests.iter()).iter().for_each(findings::show);
    let names: Vec<_> = manifests.iter().map(|manifest| manifest.name.as_str()).collect();
    Err(Failure::Error(format!(
        "left out {}, to keep the catalog free of these errors: import into a new folder to mend them there",
        names.join(", "),
    )))
}
