//! Keeps release notes in a catalog's folder, from where the site makes its page of changes.

use std::fs;
use std::path::Path;

use toolcat_codegen::internal::model::Catalog;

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
    let path = |code: &str| {
        folder.join("site/changes").join(code).join(format!("{}.md", name.trim_start_matches('.')))
    };
    if let Some(taken) = new.locales.iter().map(|locale| path(&locale.code)).find(|path| path.exists()) {
        return Err(Failure::Error(format!(
            "{} exists: delete this version's notes to write them again",
            taken.display()
        )));
    }
    for locale in &new.locales {
        let path = path(&locale.code);
        path.parent().map(fs::create_dir_all).transpose()?;
        fs::write(&path, render::release_notes(&Speaker::new(new, locale), new, changes) + "\n")?;
        console::print(format_args!("wrote {}", path.display()))?;
    }
    Ok(())
}
