//! Serves a catalog of MCP tools and enforces the limits that its manifests declare.

mod caller;
mod handler;
pub mod limits;
mod refusal;

pub use caller::{AuthError, Authenticator, BoxFuture, Caller};
pub use handler::{Failure, HandlerFuture, Reply};
pub use refusal::{Cause, Refusal};
pub use serde_json::{self, Map, Value};
pub use toolcat_spec as spec;
