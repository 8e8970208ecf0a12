//! Serves a catalog of MCP tools and enforces the limits that its manifests declare.

#[cfg_attr(not(feature = "backend"), path = "backend/absent.rs")]
mod backend;
mod bounds;
mod call;
mod caller;
mod client;
mod clock;
#[doc(hidden)]
pub mod codec;
mod content;
mod digits;
mod discovery;
mod error_object;
mod handler;
#[cfg(feature = "http")]
pub mod http;
#[cfg(feature = "backend")]
mod http_client;
mod json;
pub mod limits;
mod mcp;
mod memory;
#[cfg(feature = "oauth")]
mod oauth;
mod observe;
#[cfg(any(feature = "backend", feature = "http"))]
mod open_files;
mod outbox;
mod pipeline;
#[cfg(feature = "program")]
pub mod program;
mod progress;
mod refusal;
mod schema;
mod server;
mod stdio;
pub mod store;
mod text;
mod value;

#[cfg(feature = "backend")]
pub use backend::Backend;
pub use bounds::Bounds;
pub use call::Call;
pub use caller::{AuthError, Authenticator, BoxFuture, Caller};
pub use client::{Client, ToolResult};
pub use clock::Clock;
pub use content::Content;
pub use handler::{Failure, HandlerFn, HandlerFuture, InvalidArgument, MissingCapability, Reply};
#[cfg(feature = "backend")]
pub use http_client::http_client;
pub use mcp::ProtocolError;
pub use observe::Metrics;
pub use progress::Progress;
pub use refusal::{Cause, Refusal};
pub use serde;
pub use serde_json::{self, Map, Value};
pub use server::{BuildError, Server, ServerBuilder, UnknownEndpoint};
pub use stdio::Stdio;
pub use store::Store;
pub use toolcat_macros::handler;
pub use toolcat_spec as spec;
pub use value::{InternalError, Maybe, NoDeclaredErrors, Number, Unexpected};

/// Declares the module of a catalog that `toolcat_codegen::Build` has built in `build.rs`.
///
/// `toolcat::include_catalog!("library");` gives `pub mod library`. A `-` in the catalog's name is
/// a `_` in the module's.
#[macro_export]
macro_rules! include_catalog {
    ($name:literal) => {
        include!(concat!(
            env!("OUT_DIR", "toolcat::include_catalog! needs a build.rs that runs toolcat_codegen::Build"),
            "/toolcat/",
            $name,
            "/rust/mod.rs"
        ));
    };
}

/// The folders that this crate and `toolcat-spec` were built from, which `toolcat init` points projects to.
#[doc(hidden)]
pub const BUILT_FROM: [&str; 2] = [env!("CARGO_MANIFEST_DIR"), toolcat_spec::BUILT_FROM];

/// Locks a mutex even if a thread panicked with it, as one fault must not stop every later call.
fn lock<T>(mutex: &std::sync::Mutex<T>) -> std::sync::MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(std::sync::PoisonError::into_inner)
}
