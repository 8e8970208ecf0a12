//! Serves a catalog of MCP tools and enforces the limits that its manifests declare.

mod admission;
mod bounds;
mod call;
mod caller;
mod catalog;
mod channel;
mod clock;
#[doc(hidden)]
pub mod codec;
mod content;
mod digits;
mod encode;
mod error;
mod executors;
#[cfg(feature = "backend")]
mod http_client;
mod invoke;
mod json;
pub mod limits;
mod mcp;
mod memory;
#[cfg(feature = "oauth")]
mod oauth;
mod observe;
#[cfg(any(feature = "backend", feature = "http"))]
mod open_files;
mod operation;
#[cfg(feature = "program")]
pub mod program;
mod schema;
mod server;
pub mod store;
mod text;
mod transport;

pub use bounds::Bounds;
pub use call::{Answer, Call, TestCall};
pub use caller::{AuthError, Authenticator, BoxFuture, Caller};
pub use channel::Progress;
pub use clock::Clock;
#[doc(inline)]
pub use codec::{CallError, TypedCall};
pub use content::{Content, Messages};
pub use error::{
    Cause, Failure, InternalError, IntoFailure, InvalidArgument, MissingCapability, NoDeclaredErrors,
    Refusal, Unexpected,
};
#[doc(hidden)]
pub use executors::handler::{HandlerFn, Reply};
#[cfg(feature = "backend")]
pub use executors::rest::Backend;
#[cfg(feature = "backend")]
#[doc(hidden)]
pub use http_client::http_client;
pub use invoke::{CallOutcome, Hook, Next};
pub use mcp::ProtocolError;
pub use observe::Metrics;
pub use serde;
pub use serde_json::{self, Map, Value};
pub use server::{BuildError, Server, ServerBuilder, UnknownEndpoint};
pub use store::Store;
pub use toolcat_macros::{guard, handler};
#[doc(hidden)]
pub use toolcat_spec::Bundle;
#[doc(inline)]
pub use toolcat_spec::Effect;
#[cfg(feature = "schemars")]
pub use toolcat_types::schemars;
#[doc(inline)]
pub use toolcat_types::{Maybe, Number, include_catalog};
#[cfg(feature = "http")]
pub use transport::http;
pub use transport::in_process::{Client, ToolResult};
pub use transport::stdio::Stdio;

/// The folders that this crate and `toolcat-spec` were built from, which `toolcat init` points projects to.
#[doc(hidden)]
pub const BUILT_FROM: [&str; 2] = [env!("CARGO_MANIFEST_DIR"), toolcat_spec::BUILT_FROM];

/// Locks a mutex even if a thread panicked with it, as one fault must not stop every later call.
fn lock<T>(mutex: &std::sync::Mutex<T>) -> std::sync::MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(std::sync::PoisonError::into_inner)
}
