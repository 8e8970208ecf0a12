//! Emitters: each takes the checked model and returns paths and contents.

mod assemble;
mod bundle;
mod content;
pub mod docs;
pub mod listing;
mod registry;
pub mod rust;

pub(crate) use assemble::{Outputs, ToolOutput, Wanted};
pub(crate) use bundle::SITE_ARCHIVE;
pub use bundle::{bundle, bundle_files, contract};

use crate::model::Catalog;
use crate::parallel;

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
    let wanted = Wanted { rust: rust::Crate::Root, types_only: false, bundle: false, published: true };
    let Outputs { mut rust, published, .. } = Outputs::of(catalog, wanted, &|_, make| make());
    rust.extend(published);
    rust
}

/// The part of an export that is Markdown and the site.
pub fn docs(catalog: &Catalog) -> Vec<File> {
    let docs = docs::Docs::new(catalog);
    let tools = catalog.tools.len();
    let files = |job: usize| match job {
        0 => docs.catalog_files(),
        _ if job <= tools => docs.tool_files(job - 1),
        _ => docs.type_files(job - 1 - tools),
    };
    docs::join_parts(parallel::map(1 + tools + catalog.types.len(), files).into_iter().flatten().collect())
}
