//! MCP's messages and methods, for every revision and whatever the transport.

mod answer;
mod call;
mod capabilities;
mod changes;
mod completion;
mod content;
mod discovery;
mod dispatch;
mod envelope;
mod message;
mod methods;
mod operation;
mod peer;
mod result;
mod revision;
mod session;
mod subscriptions;
mod tasks;
#[cfg(feature = "opentelemetry")]
mod traced;

use std::sync::Arc;

pub use self::answer::ProtocolError;
pub(crate) use self::answer::{Answer, Status, code};
use self::capabilities::Capabilities;
use self::changes::Changes;
pub(crate) use self::changes::watch_session;
use self::discovery::Discovery;
pub(crate) use self::dispatch::{Handling, receive};
#[cfg(feature = "http")]
pub(crate) use self::dispatch::{dispatch, dispatch_batch};
pub(crate) use self::envelope::{META_CAPABILITIES, META_VERSION};
pub(crate) use self::message::{Incoming, Message, too_long};
pub(crate) use self::peer::Peer;
#[cfg(feature = "http")]
pub(crate) use self::peer::{Narrowing, Recheck};
use self::result::ResultWriter;
pub(crate) use self::result::{META_BALANCE, META_COST, META_REPLAYED};
pub(crate) use self::revision::Revision;
#[cfg(feature = "http")]
pub(crate) use self::session::Relayed;
pub(crate) use self::session::Session;
use crate::executors::Environment;
use crate::invoke::Pipeline;

/// A server's side of MCP, which all its transports share.
pub(crate) struct Protocol {
    pub env: Arc<Environment>,
    pub pipeline: Arc<Pipeline>,
    capabilities: Capabilities,
    changes: Arc<Changes>,
    discovery: Discovery,
    results: ResultWriter,
    #[cfg(feature = "opentelemetry")]
    tracer: crate::observe::trace::Tracer,
}

impl Protocol {
    /// `reloads` says whether the catalog may be replaced while the server runs, and `previous` is the version that
    /// this one is to replace.
    pub fn new(pipeline: Arc<Pipeline>, reloads: bool, previous: Option<&Self>) -> Self {
        let env = pipeline.env.clone();
        Self {
            capabilities: Capabilities::of(&env, reloads),
            changes: previous.map(|previous| previous.changes.clone()).unwrap_or_default(),
            discovery: Discovery::new(&env.contract),
            results: ResultWriter::new(&env.contract, reloads),
            #[cfg(feature = "opentelemetry")]
            tracer: crate::observe::trace::Tracer::new(),
            env,
            pipeline,
        }
    }

    /// Tells the clients that listen to earlier versions of the catalog that this one is served now.
    #[cfg(feature = "program")]
    pub fn take_over(self: &Arc<Self>) {
        self.changes.latest.send_replace(Arc::downgrade(self));
    }

    /// The position of the named tool, if this endpoint serves it.
    pub fn served_tool(&self, endpoint: usize, name: &str) -> Option<usize> {
        self.env.catalog.served_tool(&self.env.contract, endpoint, name)
    }
}
