//! The typed Rust of a catalog.

use super::File;
use crate::model::Catalog;

/// The catalog's Rust, formatted. `mod.rs` is its root.
///
/// It includes the bundle from `../bundle/`: `contract.json`, `inputs.jsonl`, `outputs.jsonl` and
/// a `tools.<language>.jsonl` per language.
pub fn files(_catalog: &Catalog) -> Vec<File> {
    Vec::new()
}
