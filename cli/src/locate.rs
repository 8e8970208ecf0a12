//! Finds a catalog on disk.

use std::fs;
use std::path::{Path, PathBuf};

use crate::failure::{Failure, Outcome};

/// The name of the `catalog.yaml` in a folder, in whichever spelling it has one.
pub fn catalog_file(folder: &Path) -> Option<&'static str> {
    ["catalog.yaml", "catalog.yml"].into_iter().find(|name| folder.join(name).is_file())
}

/// The folder of a catalog, which may also be named by its `catalog.yaml`.
pub fn folder_of(catalog: &Path) -> Outcome<PathBuf> {
    match catalog.parent() {
        _ if !catalog.is_file() => Ok(catalog.to_owned()),
        Some(folder) if catalog.file_stem().is_some_and(|stem| stem == "catalog") => Ok(folder.to_owned()),
        _ => Err(Failure::Usage(format!("{} is a file: name the catalog's folder", catalog.display()))),
    }
}

/// The same, for a catalog that must exist.
pub fn existing_folder(catalog: &Path) -> Outcome<PathBuf> {
    if catalog.exists() { folder_of(catalog) } else { Err(no_catalog(catalog)) }
}

pub fn no_catalog(place: &Path) -> Failure {
    Failure::Usage(format!("there is no catalog at {}", place.display()))
}

/// The paths of a project's catalogs: `catalog`, or the folders in it.
pub fn catalogs_in(project: &Path) -> Vec<String> {
    let inner = fs::read_dir(project.join("catalog")).into_iter().flatten().flatten();
    let inner = inner.map(|entry| format!("catalog/{}", entry.file_name().to_string_lossy()));
    let mut found = Vec::from_iter(
        inner.chain(["catalog".into()]).filter(|path| catalog_file(&project.join(path)).is_some()),
    );
    found.sort();
    found
}

/// The one catalog in or above the working folder, within its project.
pub fn nearest_catalog() -> Outcome<PathBuf> {
    let here = Path::new(".").canonicalize()?;
    for folder in here.ancestors() {
        let near = folder.strip_prefix(&here).map_or(folder, |_| Path::new("."));
        match &catalogs_in(folder)[..] {
            _ if catalog_file(folder).is_some() => return Ok(near.to_owned()),
            [one] => return Ok(near.join(one)),
            [] if folder.join("Cargo.toml").exists() || folder.join(".git").exists() => break,
            [] => {}
            several => {
                return Err(Failure::Usage(format!("choose one of {} with --catalog", several.join(", "))));
            }
        }
    }
    Err(Failure::Usage(
        "there is no catalog here: name one with --catalog, or start one with `toolcat init`".into(),
    ))
}
