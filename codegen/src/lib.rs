//! Turns a folder of YAML manifests into typed Rust, JSON Schemas and docs. Call [`Build`] from `build.rs`.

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
