//! Serves a catalog of MCP tools, and enforces the limits that its manifests declare.
//!
//! You describe each tool in a YAML file, its *manifest*. A folder of them is a *catalog*. In `build.rs`, the crate
//! `toolcat-codegen` turns the catalog into Rust types and docs. You write one async function for each tool, its
//! *handler*, and this crate does the rest: the protocol, validation, limits and billing.
//!
//! # A whole server
//!
//! `toolcat init greeter`, from the crate `toolcat-cli`, writes a project like this one. The catalog has two files:
//!
//! ```yaml
//! # catalog/greeter/catalog.yaml
//! format: 1
//! name: greeter
//! ```
//!
//! ```yaml
//! # catalog/greeter/tools/greet.yaml
//! name: greet
//! description: Greets a person.
//! effect: read
//! rate: 30/minute
//! input:
//!   required: [name]
//!   properties: {name: {type: string, minLength: 1}}
//! output:
//!   required: [greeting]
//!   properties: {greeting: {type: string}}
//! ```
//!
//! The `main` of `build.rs` is one line, `toolcat_codegen::Build::new("catalog/greeter").run();`. This is `src/main.rs`:
//!
//! ```ignore
//! toolcat::include_catalog!("greeter");
//!
//! use greeter::greet;
//! use toolcat::Call;
//!
//! /// What the handlers share, such as a database pool.
//! struct App {
//!     salutation: &'static str,
//! }
//!
//! // The name is not empty, and the caller is within its rate: the server has checked both.
//! #[toolcat::handler]
//! async fn hello(call: Call<App>, input: greet::Input) -> Result<greet::Output, greet::Error> {
//!     let greeting = format!("{}, {}!", call.state().salutation, input.name);
//!     Ok(greet::Output { greeting })
//! }
//!
//! #[tokio::main]
//! async fn main() -> Result<(), Box<dyn std::error::Error>> {
//!     let server = greeter::server(App { salutation: "Hello" }).build()?;
//!     Ok(server.stdio().serve().await?)
//! }
//!
//! #[tokio::test]
//! async fn greets_by_name() -> Result<(), Box<dyn std::error::Error>> {
//!     let client = greeter::server(App { salutation: "Hi" }).build()?.client();
//!     let output = greet::call(&client, greet::Input::new("Ada".into())).await?;
//!     assert_eq!(output.greeting, "Hi, Ada!");
//!     Ok(())
//! }
//! ```
//!
//! # Where to look
//!
//! | To | See |
//! |---|---|
//! | Write a handler | [`handler`], and [`Call`] for the state, the caller and progress |
//! | Return text, images or files | [`Content`] |
//! | Return errors | The tool's generated `Error`, [`InvalidArgument`], and [`IntoFailure`] for your own type |
//! | Run code for many tools | [`guard`] to refuse a call, [`Hook`] to wrap one |
//! | Configure and serve | [`ServerBuilder`] and [`Server`]; [`Stdio`], and the modules `http` and `program` |
//! | Know who is calling | [`Caller`], and [`Authenticator`] for your own accounts |
//! | Keep accounts, tokens and credits | [`Store`] |
//! | Put the same limits on REST routes | [`limits`] |
//! | Test | [`Client`] for whole calls, [`Call::test`] for one function, [`Clock`] for time |
//!
//! The tutorial and the rest of the manual are in the repository's `docs` folder.
//!
//! # Features
//!
//! | Feature | Adds |
//! |---|---|
//! | `http` (default) | Streamable HTTP, as a tower service. Without it, a server speaks only stdio. |
//! | `program` | A ready-made `main`, with flags, a log and a graceful shutdown. It turns on `http`. |
//! | `sqlite` | A [`Store`] in one file |
//! | `postgres` | A store in PostgreSQL, which several replicas share |
//! | `redis` | A store in Redis or Valkey, which several replicas share |
//! | `backend` | Tools that forward to a REST API, and need no handler |
//! | `oauth` | JWT access tokens from an OAuth issuer. It turns on `backend` and `http`. |
//! | `opentelemetry` | A span and a duration for each request, sent to your own OpenTelemetry SDK |
//! | `schemars` | `schemars::JsonSchema` for generated types, if the catalog has `rust: {derive: [JsonSchema]}` |

// docs.rs builds with nightly and this `cfg`, and then marks each item with the features that it needs.
#![cfg_attr(docsrs, feature(doc_cfg))]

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
