//! Keeps release notes in a catalog's folder, from where the site makes its page of changes.

use std::path::Path;

use toolcat_codegen::internal::emit::File;
use toolcat_codegen::internal::model::Catalog;
use toolcat_codegen::internal::output;

use super::change::Change;
use super::render;
use super::sentence::Speaker;
use crate::failure::{Failure, Outcome};
use crate::{console, locate};

/// Notes that exist are never replaced, as their author may have edited them.
pub fn write(folder: &Path, old: &Catalog, new: &Catalog, changes: &[Change<'_>]) -> Outcome {
    let folder = locate::existing_folder(folder)
        .map_err(|_| Failure::Usage("`--record` writes to NEW, so that must be a catalog's folder".into()))?;
    if old.version == new.version {
        return Err(Failure::Error(format!(
            "both have the version {}: set a new `version` in catalog.yaml",
            new.version
        )));
    }
    let name =
        new.version.to_ascii_lowercase().replace(|c: char| !c.is_ascii_alphanumeric() && c != '.', "-");
    let notes = Vec::from_iter(new.locales.iter().map(|locale| {
        let path = format!("site/changes/{}/{}.md", locale.code, name.trim_start_matches('.'));
        File::new(path, render::release_notes(&Speaker::new(new, locale), new, changes) + "\n")
    }));
    let paths = || notes.iter().map(|file| folder.join(&file.path));
    if let Some(taken) = paths().find(|path| path.exists()) {
        return Err(Failure::Error(format!(
            "{} exists: delete this version's notes to write them again",
            taken.display()
        )));
    }
    output::replace(&folder, notes.iter())?;
    console::print_lines(paths().map(|path| format!("wrote {}", path.display())))
}
