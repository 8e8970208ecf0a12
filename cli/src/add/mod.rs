//! `toolcat add`: a new manifest and its handler.

pub mod handler;
pub mod manifest;
mod wiring;

use std::path::{Path, PathBuf};

use toolcat_codegen::internal::emit::{File, rust};
use toolcat_codegen::internal::model::Catalog;
use toolcat_codegen::internal::output;

use self::wiring::{Includer, Package};
use crate::diagnostics::{self, Format};
use crate::failure::{Failure, Outcome};
use crate::{console, editor_schema, locate};

const EXAMPLES: &str = "\
Examples:
  toolcat add books_search --effect read
  toolcat add books_delete --group books
  toolcat add invoices_list --catalog catalog/billing";

const LONGEST_NAME: usize = 128;

/// Writes a new tool's manifest and its handler
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The tool's name
    #[arg(value_parser = name)]
    name: String,
    /// The folder under tools/ to put the manifest in
    #[arg(long, value_parser = group)]
    group: Option<String>,
    /// What a call does to the world
    #[arg(long, value_parser = ["read", "write", "destructive"], default_value = "destructive")]
    effect: String,
    /// The folder that holds catalog.yaml [default: the one in or above the working folder]
    #[arg(long)]
    catalog: Option<PathBuf>,
}

fn name(text: &str) -> Result<String, String> {
    let is_legal = text.starts_with(|c: char| c.is_ascii_alphanumeric() || c == '_')
        && text.chars().all(|c| c.is_ascii_alphanumeric() || "_-.".contains(c))
        && text.len() <= LONGEST_NAME;
    let rule = || {
        format!("a name is a letter or digit, then more of them, `_`, `-` and `.`: at most {LONGEST_NAME}")
    };
    is_legal.then(|| text.to_owned()).ok_or_else(rule)
}

fn group(text: &str) -> Result<String, String> {
    Ok(text.trim_end_matches('/').split('/').map(name).collect::<Result<Vec<_>, _>>()?.join("/"))
}

impl Args {
    pub fn run(self) -> Outcome {
        let folder = self.catalog.as_deref().map_or_else(locate::nearest_catalog, locate::folder_of)?;
        let before = diagnostics::read(&folder, Format::Human)?.catalog;
        if let Some(tool) = before.tools.iter().find(|tool| tool.name.eq_ignore_ascii_case(&self.name)) {
            let place = folder.join(&tool.manifest);
            return Err(Failure::Error(format!(
                "there is a tool `{}` already, in {}",
                tool.name,
                place.display()
            )));
        }
        let package = Package::around(&folder);
        let includer = package.as_ref().and_then(|package| package.includer(&before.name));
        let (more, remark) = match (&includer, &package) {
            (Some(_), _) => ("", None),
            // The catalog may be included in a way that is not plain to see, and must still compile.
            (None, Some(_)) => (
                "status: planned  # remove this once it has a handler or `http:`\n",
                Some(
                    "No file in src has `include_catalog!` at its top level, so the tool is planned and has no handler.",
                ),
            ),
            (None, None) => (
                "# http: POST /path\n",
                Some("There is no Rust project here. Bind the tool with `http:`, or serve it with `--mock`."),
            ),
        };

        let group = self.group.as_ref().map(|group| format!("{group}/")).unwrap_or_default();
        let path = format!("tools/{group}{}.yaml", self.name);
        let text = manifest::new_tool(&before, &self.name, &path, &self.effect, more);
        let after = toolcat_codegen::internal::load_with(&folder, &[(&path, &text)]).map_err(|report| {
            diagnostics::show(&report);
            Failure::Error("nothing was added, as the catalog would have these errors".into())
        })?;
        if after.catalog.tools.iter().all(|tool| tool.name != self.name) {
            return Err(Failure::Error(format!(
                "nothing was added, as {path} would be passed over as a backup"
            )));
        }
        let in_catalog = |file: File| File::new(folder.join(file.path).to_string_lossy(), file.bytes);
        let mut files = vec![in_catalog(File::new(path, text))];
        if let Some(includer) = &includer {
            files.extend(self.rust_files(includer, &before, &after.catalog)?);
        }
        // The manifest and the handler are new. The rest are changed.
        let new: Vec<_> = files.iter().take(2).map(|file| shown(&file.path)).collect();
        if let Some(taken) = new.iter().find(|path| Path::new(path).symlink_metadata().is_ok()) {
            return Err(Failure::Error(format!("nothing was added, as {taken} exists already")));
        }
        files.extend(editor_schema::missing_files(&folder).map(in_catalog));
        output::replace(Path::new("."), files.iter())?;
        console::print(format_args!("Added {}:\n  {}", self.name, new.join("\n  ")))?;
        remark.into_iter().try_for_each(console::print)
    }

    fn rust_files(&self, includer: &Includer<'_>, before: &Catalog, after: &Catalog) -> Outcome<Vec<File>> {
        let (old, mut new) = (rust::outline(before), rust::outline(after));
        let at = new.tools.iter().position(|(name, _)| *name == self.name).expect("a new tool has a module");
        let (_, module) = new.tools.remove(at);
        if let Some(((name, module), _)) = old.tools.iter().zip(&new.tools).find(|(old, new)| old != new) {
            return Err(Failure::Error(format!(
                "nothing was added, as it would take the module `{module}` from `{name}`"
            )));
        }
        includer.files(&new.module, &module)
    }
}

/// A path from the working folder, if it is in there.
fn shown(path: &str) -> String {
    let here = Path::new(".").canonicalize().unwrap_or_default();
    let path = Path::new(path);
    path.strip_prefix(here).or_else(|_| path.strip_prefix(".")).unwrap_or(path).display().to_string()
}
