//! What the types that toolcat generates need, for a crate that takes them without the server.
//!
//! Generate them with `toolcat_codegen::Build::types_only`, and declare them with [`include_catalog!`]. A
//! server names only the crate `toolcat`, which includes this one.

#[doc(hidden)]
pub mod codec;
mod maybe;
mod number;

pub use maybe::Maybe;
pub use number::Number;
#[cfg(feature = "schemars")]
pub use schemars;
pub use serde;
pub use serde_json::{self, Map, Value};

/// Declares the module of a catalog that `toolcat_codegen::Build` has built in `build.rs`.
///
/// `include_catalog!("library");` gives `pub mod library`. A `-` in the catalog's name is
/// a `_` in the module's.
#[macro_export]
macro_rules! include_catalog {
    ($name:literal) => {
        include!(concat!(
            env!("OUT_DIR", "include_catalog! needs a build.rs that runs toolcat_codegen::Build"),
            "/toolcat/",
            $name,
            "/rust/mod.rs"
        ));
    };
}
