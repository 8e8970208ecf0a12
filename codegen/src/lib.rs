//! Turns a folder of YAML manifests into typed Rust, JSON Schemas and docs.
//!
//! A build script needs only [`Build`]. The modules are the steps behind it, which the `toolcat`
//! command shares: [`load()`] gives the checked [`model`], [`emit`] turns that into files, and
//! [`output`] writes them.

mod build;
pub mod emit;
pub mod json;
pub mod load;
pub mod model;
pub mod output;
mod parallel;
pub mod po;
pub mod report;
pub mod sample;
pub mod schema;
pub mod source;
pub mod wording;
pub mod yaml;

pub use build::Build;
pub use load::{Loaded, load, load_texts, load_with};
pub use report::Report;

/// The folder that this crate was built from, which `toolcat init` points projects to.
#[doc(hidden)]
pub const BUILT_FROM: &str = env!("CARGO_MANIFEST_DIR");
