//! `toolcat editor-schema`: JSON Schemas that give editors completion and hover text for a catalog.

mod document;

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use toolcat_codegen::internal::emit::File;
use toolcat_codegen::internal::{load, output};
use toolcat_spec::Kind;

use crate::console::{self, counted};
use crate::failure::{Failure, Outcome};
use crate::locate;

/// The path of a schema, and the table of keys at its root.
type Root = (&'static str, &'static str);

/// Every catalog gets these. It gets another only if it has a file of that kind.
const SCHEMAS: [Root; 2] = [("catalog.schema.json", "CATALOG"), ("tool.schema.json", "TOOL")];
const DIRECTIVE: &str = "# yaml-language-server: $schema=";

const EXAMPLES: &str = "\
Examples:
  toolcat editor-schema catalog/library
  toolcat editor-schema catalog/library --link";

/// Writes the JSON Schemas that give editors completion and hover text
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The folder that holds catalog.yaml
    catalog: PathBuf,
    /// Also start each YAML file with the comment that points editors to its schema
    #[arg(long)]
    link: bool,
}

impl Args {
    pub fn run(self) -> Outcome {
        let folder = locate::folder_of(&self.catalog)?;
        let catalog = locate::catalog_file(&folder).ok_or_else(|| locate::no_catalog(&folder))?;
        let paths =
            [vec![catalog.to_owned()], load::included_paths(&folder), load::manifest_paths(&folder)].concat();
        let mut changed = Vec::from_iter(roots(paths.iter().map(|path| root_of(path))).map(file));
        changed.retain(|file| fs::read(folder.join(&file.path)).ok().as_ref() != Some(&file.bytes));
        let mut summary = format!("{} written", counted(changed.len(), "schema"));
        if self.link {
            let linked = paths
                .into_iter()
                .filter_map(|path| linked(&folder, path).transpose())
                .collect::<Outcome<Vec<_>>>()?;
            summary += &format!(", {} linked", counted(linked.len(), "file"));
            changed.extend(linked);
        }
        output::replace(&folder, changed.iter())?;
        console::print(format_args!("{}: {summary}", self.catalog.display()))
    }
}

/// The two schemas, with paths from the catalog's folder.
pub fn files() -> Vec<File> {
    SCHEMAS.map(file).into()
}

/// The schemas that a catalog's folder lacks once it has these further files.
pub fn missing_files<'a>(folder: &Path, paths: impl Iterator<Item = &'a str>) -> Vec<File> {
    let manifests = paths.filter(|path| Kind::of_path(path).is_some());
    roots(manifests.map(root_of)).filter(|(path, _)| !folder.join(path).exists()).map(file).collect()
}

fn roots(needed: impl Iterator<Item = Root>) -> impl Iterator<Item = Root> {
    BTreeSet::from_iter(SCHEMAS.into_iter().chain(needed)).into_iter()
}

fn root_of(path: &str) -> Root {
    match Kind::of_path(path) {
        Some(Kind::Resource) => ("resource.schema.json", "RESOURCE"),
        Some(Kind::Prompt) => ("prompt.schema.json", "PROMPT"),
        Some(_) => SCHEMAS[1],
        None if ["catalog.yaml", "catalog.yml"].contains(&path) => SCHEMAS[0],
        None => ("included.schema.json", "INCLUDED"),
    }
}

fn file((path, root): (&str, &str)) -> File {
    File::new(path, format!("{:#}\n", document::schema(root)))
}

/// The first line, without its line break, for the file at this path from the catalog's folder:
/// `catalog.yaml`, an included file, or one such as `tools/books/search.yaml`.
pub fn directive(path: &str) -> String {
    let (schema, _) = root_of(path);
    match path.matches('/').count() {
        0 => format!("{DIRECTIVE}./{schema}"),
        depth => format!("{DIRECTIVE}{}{schema}", "../".repeat(depth)),
    }
}

/// A file with the right directive, unless it has that or names a schema of the user's own.
fn linked(folder: &Path, path: String) -> Outcome<Option<File>> {
    let place = folder.join(&path);
    // Replacing it would turn the link into a copy.
    if place.is_symlink() {
        return Ok(None);
    }
    let text = fs::read_to_string(&place)
        .map_err(|error| Failure::Error(format!("cannot read {}: {error}", place.display())))?;
    let body = text.trim_start_matches('\u{feff}');
    let directive = directive(&path);
    let changed = match body.lines().find(|line| line.starts_with(DIRECTIVE)) {
        // The manifest has moved to another depth.
        Some(line) if line != directive && line.ends_with(&format!("../{}", root_of(&path).0)) => {
            text.replacen(line, &directive, 1)
        }
        Some(_) => return Ok(None),
        None => {
            let line_break = if body.contains("\r\n") { "\r\n" } else { "\n" };
            [&text[..text.len() - body.len()], &directive, line_break, body].concat()
        }
    };
    Ok(Some(File::new(path, changed)))
}
