//! What the types that toolcat generates need, for a crate that takes them without the server.
//!
//! A client or a REST back end may want the `Input` and `Output` of each MCP tool, and nothing else. It depends on this
//! crate, which needs only serde and serde_json. A server depends on `toolcat` instead, which includes this crate.
//!
//! # Generating the types
//!
//! With `toolcat-codegen` under `[build-dependencies]`:
//!
//! ```ignore
//! // build.rs
//! fn main() {
//!     toolcat_codegen::Build::new("catalog/library").types_only().run();
//! }
//! ```
//!
//! In `src/lib.rs`, [`include_catalog!("library");`](include_catalog) then declares the module `library`. It has a module
//! for each tool, and the catalog's shared `types`. They all implement `Serialize` and `Deserialize`. Those check only a
//! value's shape: bounds and patterns are left to the server.
//!
//! # Types that you meet in them
//!
//! Most fields are plain Rust. These stand in where plain Rust would lose something:
//!
//! | Type | Stands for |
//! |---|---|
//! | [`Maybe`] | A field that can be absent or null, where the two differ, as in an update |
//! | [`Number`] | A number that an `f64` might round |
//! | [`Value`], [`Map`] | Any JSON, and any JSON object |
//!
//! ```
//! use toolcat_types::{Maybe, Number, serde_json};
//!
//! // An update leaves an absent field as it is, and clears a null one.
//! let (mut title, mut note) = (Some("Don Quijote"), Some("Torn cover"));
//! Maybe::Absent.apply_to(&mut title);
//! Maybe::Null.apply_to(&mut note);
//! assert_eq!((title, note), (Some("Don Quijote"), None));
//!
//! // An `f64` would change the last digit.
//! let id: Number = serde_json::from_str("9007199254740993")?;
//! assert_eq!(id.as_u64(), Some(9_007_199_254_740_993));
//! # Ok::<(), serde_json::Error>(())
//! ```
//!
//! # Features
//!
//! | Feature | Adds |
//! |---|---|
//! | `schemars` | `schemars::JsonSchema` for generated types, if the catalog has `rust: {derive: [JsonSchema]}` |

// docs.rs builds with nightly and this `cfg`, and then marks each item with the features that it needs.
#![cfg_attr(docsrs, feature(doc_cfg))]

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
