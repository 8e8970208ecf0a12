//! Emitters: each takes the checked model and returns paths and contents.

mod bundle;
pub mod docs;
pub mod listing;
pub mod rust;
pub mod schema;

pub use bundle::{bundle, contract};

use crate::model::Catalog;

/// A generated file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct File {
    /// Its path in the output folder, with `/` between folders.
    pub path: String,
    /// Its contents.
    pub bytes: Vec<u8>,
}

impl File {
    /// A file with these contents.
    pub fn new(path: impl Into<String>, bytes: impl Into<Vec<u8>>) -> Self {
        Self { path: path.into(), bytes: bytes.into() }
    }
}

/// All that an export holds: the tool lists, the Rust, the docs and the site.
pub fn export(catalog: &Catalog) -> Vec<File> {
    let mut files = rust_folder(catalog);
    files.extend(published(catalog));
    files
}

pub(crate) fn published(catalog: &Catalog) -> Vec<File> {
    let mut files = listing::files(catalog);
    files.extend(docs::files(catalog));
    files
}

pub(crate) fn rust_folder(catalog: &Catalog) -> Vec<File> {
    under("rust", rust::files(catalog))
}

pub(crate) fn bundle_folder(catalog: &Catalog) -> Vec<File> {
    under("bundle", bundle::files(catalog))
}

fn under(folder: &str, files: Vec<File>) -> Vec<File> {
    files.into_iter().map(|file| File { path: format!("{folder}/{}", file.path), ..file }).collect()
}
