//! What toolcat's generator and its runtime must agree on.
//!
//! The generator turns a catalog into a [`Bundle`], and the runtime serves one. Neither depends on
//! the other. Do not depend on this crate: it has no stable interface, and changes with them.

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
