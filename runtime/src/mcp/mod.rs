//! MCP's messages and methods, for every revision and whatever the transport.

mod answer;
mod dispatch;
mod envelope;
mod message;
mod peer;
mod result;
mod revision;
mod session;

pub use self::answer::ProtocolError;
pub(crate) use self::answer::{Answer, Status, code};
pub(crate) use self::dispatch::{Step, receive};
#[cfg(feature = "http")]
pub(crate) use self::dispatch::{dispatch, dispatch_batch};
pub(crate) use self::envelope::{META_CAPABILITIES, META_VERSION};
pub(crate) use self::message::{Incoming, Message, too_long};
#[cfg(feature = "http")]
pub(crate) use self::peer::Narrowing;
pub(crate) use self::peer::Peer;
pub(crate) use self::result::{META_BALANCE, META_COST, ResultWriter};
pub(crate) use self::revision::Revision;
pub(crate) use self::session::Session;
