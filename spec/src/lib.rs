//! What toolcat's generator and its runtime must agree on.
//!
//! Do not depend on this crate: it has no stable interface, and changes with them. To write an MCP server, start at the
//! crate `toolcat`. The rest of this page is for those who work on toolcat itself.
//!
//! The generator, `toolcat-codegen`, runs in a build script. The runtime, `toolcat`, runs in the server. Neither depends
//! on the other, so each rule that both need is written once, here. That is why the docs state the limits that the server
//! enforces, and why an example that passes `toolcat check` also passes the server.
//!
//! ```text
//! manifests ─▶ toolcat-codegen ─▶ Bundle ─▶ toolcat ─▶ clients
//! ```
//!
//! # Where to look
//!
//! | For | See |
//! |---|---|
//! | What the generator hands to the runtime | [`Bundle`], and [`archive`] for an embedded site |
//! | A catalog's tools, limits and endpoints | [`Contract`], [`Tool`], [`Endpoint`] |
//! | Error codes, and the JSON object of an error | [`Builtin`], [`ErrorSpec`], [`envelope`] |
//! | How values are checked against schemas | [`validation`] |
//! | Numbers, plurals and durations in each language | [`locale`] |
//! | How a call becomes a request to a REST API | [`http`], [`variables`] |
//! | Resources, prompts and questions | [`ContentSpec`], [`UriTemplate`], [`Question`] |
//! | Searching for tools | [`discovery`], [`words`] |
//!
//! This crate has no Cargo features.

pub mod archive;
mod bundle;
mod content;
mod contract;
pub mod discovery;
pub mod envelope;
mod errors;
pub mod http;
mod limits;
pub mod locale;
pub mod members;
pub mod pointer;
mod question;
mod scopes;
pub mod text;
mod uri_template;
pub mod validation;
pub mod variables;
pub mod wire;
pub mod words;

pub use bundle::Bundle;
pub use content::{APP_MEDIA_TYPE, COMPLETION_SUFFIX, ContentSpec, Kind};
pub use contract::{Binding, Contract, Effect, Endpoint, Localized, Tool};
pub use errors::{Builtin, ErrorId, ErrorSpec, NoticeId, NoticeSpec};
pub use limits::*;
pub use locale::Locale;
pub use question::{CONFIRMATION, Question};
pub use scopes::ScopeHierarchy;
pub use uri_template::UriTemplate;

/// The folder that this crate was built from, which `toolcat init` points projects to.
#[doc(hidden)]
pub const BUILT_FROM: &str = env!("CARGO_MANIFEST_DIR");
