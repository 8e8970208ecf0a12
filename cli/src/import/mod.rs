//! `toolcat import`: a source becomes manifests, those are merged with what the catalog has, and the
//! loader has the last word before anything is written.

mod bounds;
mod contents;
mod json_text;
mod listed;
mod live;
mod lock;
mod manifest;
mod merge;
mod names;
mod openapi;
mod renames;
mod repairs;
mod schema;
mod source_file;
mod target;
mod tool;
mod tools_list;
mod trial;
mod update;
mod yaml_edit;

use std::collections::HashSet;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

use clap::Parser;
use toolcat_codegen::internal::json::Json;

use self::lock::Lock;
use self::renames::Renames;
use self::repairs::{Repair, Repairs};
use self::source_file::SourceFile;
use self::target::Target;
use self::update::{Changes, Import, Update};
use crate::console::{self, counted};
use crate::failure::{Failure, Outcome};
use crate::{diagnostics, locate, progress};

const EXAMPLES: &str = "\
Examples:
  toolcat import openapi.yaml --out catalog/library
  toolcat import openapi.yaml --out catalog/library --tag books --path '/shelves/*/loans'
  toolcat import tools.json --out catalog/library --prefix billing
  toolcat import http://localhost:3000/mcp --out catalog/library
  toolcat import --out catalog/library --stdio -- node server.js";

const LONGEST_PREFIX: usize = 32;

/// Writes manifests from OpenAPI, an MCP server, or a saved `tools/list` answer
#[derive(Parser)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// An OpenAPI 3 or Swagger 2.0 document, a saved `tools/list` answer, or the URL of an MCP server. With `--stdio`, a
    /// command and its arguments
    #[arg(required = true)]
    source: Vec<OsString>,
    /// The folder of a new or an existing catalog
    #[arg(long, value_name = "CATALOG")]
    out: PathBuf,
    /// Start each tool's name with this, and put the tools in a group of that name
    #[arg(long, value_name = "P", value_parser = prefix)]
    prefix: Option<String>,
    /// Make each manifest what the source says, and lose any edits to it
    #[arg(long)]
    force: bool,
    /// Leave out an MCP server's resources and prompts
    #[arg(long)]
    tools_only: bool,
    /// Name every place that was repaired
    #[arg(long, short)]
    verbose: bool,
    #[command(flatten)]
    openapi: openapi::Options,
    #[command(flatten)]
    live: live::Options,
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

/// What `--prefix` gives, if anything.
struct Prefix<'a>(Option<&'a str>);

impl Prefix<'_> {
    fn before(&self, name: &str) -> String {
        format!("{}{name}", self.0.unwrap_or_default())
    }

    fn group(&self) -> Option<&str> {
        self.0.map(|prefix| prefix.trim_end_matches(['_', '-', '.']))
    }
}

impl Args {
    /// Those of `toolcat import SOURCE --out CATALOG`.
    pub fn with_defaults(source: &OsStr, catalog: &Path) -> Outcome<Self> {
        let out = OsString::from_iter(["--out=".as_ref(), catalog.as_os_str()]);
        Self::try_parse_from(["import".as_ref(), &*out, "--".as_ref(), source])
            .map_err(|error| Failure::Usage(error.to_string()))
    }

    pub fn run(self) -> Outcome {
        let _step = progress::step("Importing");
        let (file, document) = self.read()?;
        if openapi::is_document(&document) {
            self.import_operations(&file, document)
        } else if self.openapi.are_given() {
            Err(Failure::Usage("`--tag`, `--path`, `--operation`, `--method`, `--all` and `--no-output` are for an OpenAPI document".into()))
        } else {
            self.import_listed_tools(&file, document)
        }
    }

    fn import_operations(&self, file: &SourceFile, mut document: Json) -> Outcome {
        openapi::prepare(&mut document, file, &self.live)?;
        let api = openapi::Api::read(file, &document)?;
        let mut target = Target::open(locate::folder_of(&self.out)?)?;
        let mut prefix = self.prefix.clone();
        let (mut names, mut lock) = api.names(&Prefix(prefix.as_deref()), &target)?;
        if prefix.is_none()
            && !target.tools.is_empty()
            && let Some(former) = api.former_prefix(&lock)
        {
            (names, lock) = api.names(&Prefix(Some(&former)), &target)?;
            prefix = Some(former);
        }
        let (prefix, mut repairs) = (Prefix(prefix.as_deref()), Repairs::default());
        note_missing(&lock, &names, &target, &mut repairs);
        let (import, report) =
            api.convert(&names, &self.openapi, &prefix, &mut target, &mut lock, &mut repairs)?;
        let renames = Renames::find(&target, &lock, self.force);
        self.write(import, &target, lock, renames, repairs)?;
        console::print_lines(report)
    }

    fn import_listed_tools(&self, file: &SourceFile, document: Json) -> Outcome {
        let (prefix, mut repairs) = (Prefix(self.prefix.as_deref()), Repairs::default());
        let has_others = !self.tools_only && !contents::entries(&document).is_empty();
        let tools = tools_list::read(file, &document, has_others)?;
        let mut target = Target::open(locate::folder_of(&self.out)?)?;
        let (manifests, left_out) = listed::convert(tools, &prefix, &mut target, &mut repairs);
        let others = if has_others {
            contents::convert(&document, &prefix, &mut target, &mut repairs)
        } else {
            Vec::new()
        };
        drop(document);
        let names = manifests.iter().chain(&left_out).map(|manifest| manifest.name.clone());
        let names = Vec::from_iter(names.chain(others.iter().map(|other| other.name.clone())));
        let lock = Lock::open(&target.folder, None, prefix.0, &names, &[])?;
        note_missing(&lock, &names, &target, &mut repairs);
        let renames = Renames::find(&target, &lock, self.force);
        let mut import = listed::import(manifests, &target, &lock, &renames);
        import.tools.extend(others);
        self.write(import, &target, lock, renames, repairs)?;
        listed::explain_left_out(&left_out)
    }

    fn read(&self) -> Outcome<(SourceFile, Json)> {
        if let Some((name, text)) = self.live.fetch(&self.source, self.tools_only)? {
            return SourceFile::parse(name, text);
        }
        match &self.source[..] {
            [path] if Path::new(path).is_dir() => Err(Failure::Usage(format!(
                "{} is a folder: name a file to import, and the catalog with `--out`",
                path.display()
            ))),
            [path] if Path::new(path).exists() => SourceFile::read(Path::new(path)),
            [path] => Err(Failure::Usage(format!("there is no file {}", path.display()))),
            _ => Err(Failure::Usage("give one source, or `--stdio` and a command".into())),
        }
    }

    fn write(
        &self,
        import: Import,
        target: &Target,
        lock: Lock,
        renames: Renames,
        mut repairs: Repairs,
    ) -> Outcome {
        let changes =
            Update { target, lock, renames, force: self.force, repairs: &mut repairs }.changes(import)?;
        let errors = toolcat_codegen::internal::load_with(&target.folder, &changes.files).err();
        if let Some(errors) = errors.as_ref().filter(|_| target.is_in_use()) {
            diagnostics::show(errors);
            return Err(Failure::Error(
                "nothing was imported, as the catalog would have these errors".into(),
            ));
        }

        let summary = self.summary(&changes);
        if changes.files.is_empty() && !self.verbose {
            repairs.keep_only_news();
        }
        target.write(changes.files)?;
        console::print(summary)?;
        console::print_lines(repairs.lines(self.verbose))?;
        if let Some(errors) = errors {
            diagnostics::show(&errors);
            return Err(Failure::Error("the tools were imported, but the catalog has errors to fix".into()));
        }
        Ok(())
    }

    fn summary(&self, changes: &Changes) -> String {
        let Changes { new, updated, replaced, unchanged, new_types, ref kinds, .. } = *changes;
        let counts = [(new, "new"), (updated, "updated"), (replaced, "replaced"), (unchanged, "unchanged")];
        let counts: Vec<_> = counts
            .iter()
            .filter(|(count, _)| *count > 0)
            .map(|(count, state)| format!("{count} {state}"))
            .collect();
        let mut summary =
            format!("Imported {} into {}", console::by_kind(kinds.iter().copied()), self.out.display());
        if new < kinds.len() {
            summary += &format!(" ({})", counts.join(", "));
        }
        if new_types > 0 {
            summary += &format!(", and added {}", counted(new_types, "shared type"));
        }
        summary + "."
    }
}

/// Notes the catalog's tools that the source once had, and has no more.
fn note_missing(lock: &Lock, names: &[String], target: &Target, repairs: &mut Repairs) {
    let names: HashSet<_> = names.iter().collect();
    let missing =
        lock.own().tools.keys().filter(|name| !names.contains(name) && target.tools.contains_key(*name));
    missing.for_each(|name| repairs.note(Repair::MissingTool, name));
}
