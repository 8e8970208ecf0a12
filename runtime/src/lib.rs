//! Serves a catalog of MCP tools and enforces the limits that its manifests declare.

mod caller;
mod clock;
mod handler;
pub mod limits;
mod refusal;
pub mod store;

pub use caller::{AuthError, Authenticator, BoxFuture, Caller};
pub use clock::Clock;
pub use handler::{Failure, HandlerFuture, Reply};
pub use refusal::{Cause, Refusal};
pub use serde_json::{self, Map, Value};
pub use store::Store;
pub use toolcat_spec as spec;

/// Locks a mutex even if a thread panicked with it, as one fault must not stop every later call.
fn lock<T>(mutex: &std::sync::Mutex<T>) -> std::sync::MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(std::sync::PoisonError::into_inner)
}
