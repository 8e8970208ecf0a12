//! The ways that messages reach a server. Each turns bytes into messages, and supplies an outbox for what
//! the server sends back.

#[cfg(feature = "http")]
pub mod http;
pub(crate) mod in_process;
pub(crate) mod stdio;
