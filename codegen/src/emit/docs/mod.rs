//! The reference of a catalog, in each of its languages.

use super::File;
use crate::model::{Catalog, Tool};

/// The pages, with paths from the export's root.
pub fn files(_catalog: &Catalog) -> Vec<File> {
    Vec::new()
}

/// A tool's description as clients get it: its own text, then the generated sentences.
pub fn description(_catalog: &Catalog, tool: &Tool, language: usize) -> String {
    tool.description.get(language).to_owned()
}
