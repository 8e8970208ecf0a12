//! Finds and loads the two versions that the command line names.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use toolcat_codegen::internal::load::{load_texts_with_gaps, load_with_gaps};
use toolcat_codegen::internal::model::Catalog;

use super::git;
use crate::failure::{Failure, Outcome};
use crate::{diagnostics, locate};

enum Version {
    Folder(PathBuf),
    /// `REF:PATH`, as git reads it in this folder.
    Git {
        folder: PathBuf,
        tree: String,
    },
}

pub fn load(old: &OsStr, new: &OsStr) -> Outcome<(Catalog, Catalog)> {
    let missing = |name: &OsStr| locate::no_catalog(name.as_ref());
    let new = Version::named(new)?.ok_or_else(|| missing(new))?;
    let old = match Version::named(old)? {
        Some(version) => version,
        None => new.at(old.to_str().filter(|name| !name.is_empty()).ok_or_else(|| missing(old))?),
    };
    Ok((old.load()?, new.load()?))
}

impl Version {
    /// A folder that exists, or else `REF:PATH`.
    fn named(name: &OsStr) -> Outcome<Option<Self>> {
        if Path::new(name).exists() {
            // The parent of a bare `catalog.yaml` is an empty path, which git cannot run in.
            let folder = locate::folder_of(name.as_ref())?;
            return Ok(Some(Self::Folder(if folder.as_os_str().is_empty() { ".".into() } else { folder })));
        }
        let tree = name.to_str().filter(|name| name.contains(':'));
        Ok(tree.map(|tree| Self::Git { folder: ".".into(), tree: tree.to_owned() }))
    }

    /// The same folder at a git ref.
    fn at(&self, reference: &str) -> Self {
        let (folder, path) = match self {
            Self::Folder(folder) => (folder, "./"),
            Self::Git { folder, tree } => (folder, tree.split_once(':').map_or("", |(_, path)| path)),
        };
        Self::Git { folder: folder.clone(), tree: format!("{reference}:{path}") }
    }

    /// A gap in the translations is no reason not to compare.
    fn load(&self) -> Outcome<Catalog> {
        let (loaded, name) = match self {
            Self::Folder(folder) => (load_with_gaps(folder), folder.display().to_string()),
            Self::Git { folder, tree } => {
                let name = tree.strip_suffix(":./").unwrap_or(tree);
                (load_texts_with_gaps(&git::files(folder, tree, name)?), name.to_owned())
            }
        };
        loaded.map(|loaded| loaded.catalog).map_err(|report| {
            diagnostics::show(&report);
            Failure::Error(format!("the catalog at {name} has errors, so nothing was compared"))
        })
    }
}
