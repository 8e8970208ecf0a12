//! Turns a folder of YAML manifests into typed Rust, JSON Schemas and docs.
//!
//! A *manifest* describes one MCP tool, and a folder of them is a *catalog*. This crate reads the catalog when your
//! package is built. The crate `toolcat` serves the result, and its front page shows a whole server.
//!
//! # A whole build script
//!
//! Put this crate under `[build-dependencies]`, at the same version as `toolcat`. Then write `build.rs`:
//!
//! ```no_run
//! fn main() {
//!     toolcat_codegen::Build::new("catalog/library")
//!         .export("generated/library")
//!         .run();
//! }
//! ```
//!
//! In your code, `toolcat::include_catalog!("library")` now declares the module `library`. It has a module for each
//! tool, with its `Input`, `Output` and `Error`, and the function `server`. Cargo runs the script again when the catalog
//! changes. A mistake in a manifest fails the build, with its file, its line and its cause.
//!
//! # What is written
//!
//! The code that you compile goes to Cargo's `OUT_DIR`. [`Build::export`] also keeps these up to date in a folder of
//! your choice:
//!
//! | Path | Holds |
//! |---|---|
//! | `rust/` | The generated code, to read |
//! | `tools.json` | The list of tools, as clients get it |
//! | `docs/` | The reference in each of the catalog's languages, as Markdown |
//! | `site/` | The same as a static site, with search |
//!
//! # Options
//!
//! | To | Call |
//! |---|---|
//! | Put the site in the program, which then serves it at `/docs` | [`Build::embed_site`] |
//! | Generate only the types, for a crate that has no server | [`Build::types_only`] |
//! | Give each team a crate | [`Build::shared_only`] and [`Build::handlers_only`] |
//! | Handle a [`BuildError`] yourself | [`Build::try_run`] |
//!
//! This crate has no Cargo features. The manual, in the repository's `docs` folder, describes each key of a manifest.

#![allow(clippy::needless_doctest_main, reason = "the example above is a whole build script")]

mod build;
mod emit;
mod json;
mod keys;
mod load;
mod model;
mod output;
mod parallel;
mod po;
mod report;
mod sample;
mod schema;
mod source;
mod wording;
mod yaml;

pub use build::{Build, BuildError};

/// The steps behind [`Build`], which the `toolcat` command shares. They have no stable interface.
///
/// `load` gives the checked `model`, `emit` turns that into files, and `output` writes them.
#[doc(hidden)]
pub mod internal {
    macro_rules! modules {
        ($($name:ident),*) => {
            $(pub mod $name {
                pub use crate::$name::*;
            })*
        };
    }
    modules!(emit, json, keys, load, model, output, po, report, sample, schema, source, wording, yaml);

    pub use crate::load::{Loaded, load, load_texts, load_with};
    pub use crate::report::Report;

    /// The folder that this crate was built from, which `toolcat init` points projects to.
    pub const BUILT_FROM: &str = env!("CARGO_MANIFEST_DIR");
}
