//! A catalog with its handlers and its limits, ready to be served.

mod builder;
pub(crate) mod lifecycle;
mod tools;

use std::fmt;
use std::sync::Arc;

use serde_json::Value;
use toolcat_spec::Contract;

pub use self::builder::{BuildError, ServerBuilder};
use self::lifecycle::Lifecycle;
use self::tools::Tools;
use crate::backend::Backends;
use crate::call::Context;
use crate::discovery::Discovery;
use crate::limits::Limiter;
use crate::mcp::ResultWriter;
use crate::memory::Memory;
use crate::observe::Observer;
use crate::{Bounds, HandlerFuture};

/// A catalog with its handlers and its limits. Clones are the same server, and all its transports
/// share one set of counts.
#[derive(Clone)]
pub struct Server {
    pub(crate) core: Arc<Core>,
}

/// Starts the handler of whichever tool a call names.
type Handlers = Box<dyn Fn(Arc<Context>, Value) -> HandlerFuture + Send + Sync>;

/// What every transport and every call of a server shares.
pub(crate) struct Core {
    pub contract: Arc<Contract>,
    pub tools: Tools,
    pub discovery: Discovery,
    pub handlers: Handlers,
    pub backends: Backends,
    pub limiter: Limiter,
    pub bounds: Bounds,
    /// What large responses hold, from a back end's first byte to the last that the client takes.
    pub responses: Memory,
    pub results: ResultWriter,
    pub lifecycle: Arc<Lifecycle>,
    pub observer: Observer,
    /// Whether any tool costs credits.
    pub has_prices: bool,
}

impl Core {
    /// The position of the named tool, if this endpoint serves it.
    pub fn served_tool(&self, endpoint: usize, name: &str) -> Option<usize> {
        let served = &self.contract.endpoints[endpoint].tools;
        let serves_all = served.len() == self.contract.tools.len();
        self.tools
            .position(&self.contract, name)
            .filter(|tool| serves_all || served.binary_search(tool).is_ok())
    }
}

impl Server {
    /// The catalog's tools, endpoints, errors and limits.
    pub fn contract(&self) -> &Contract {
        &self.core.contract
    }

    /// What enforces the catalog's limits, for a service's other routes to share.
    pub fn limiter(&self) -> &Limiter {
        &self.core.limiter
    }

    /// Makes `/readyz` fail while calls are still served, so that a load balancer can send them
    /// elsewhere before the shutdown.
    pub fn announce_shutdown(&self) {
        self.core.lifecycle.announce();
    }

    /// Refuses new calls, gives the running ones [`Bounds::shutdown_time`] to end, stops the rest,
    /// and writes out what the store still holds. The `serve` functions do this themselves.
    pub async fn shutdown(&self) {
        self.core.lifecycle.drain(self.core.bounds.shutdown_time).await;
        self.core.limiter.shutdown().await;
    }

    pub(crate) fn endpoint(&self, name: &str) -> Result<usize, UnknownEndpoint> {
        let names = || self.contract().endpoints.iter().map(|endpoint| endpoint.name.as_str());
        let unknown = || UnknownEndpoint { name: name.into(), known: names().collect::<Vec<_>>().join(", ") };
        names().position(|known| known == name).ok_or_else(unknown)
    }
}

impl fmt::Debug for Server {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Server").field("catalog", &self.contract().name).finish_non_exhaustive()
    }
}

/// The catalog has no endpoint of the name that was asked for.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct UnknownEndpoint {
    name: String,
    known: String,
}

impl fmt::Display for UnknownEndpoint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the catalog has no endpoint `{}`; it has {}", self.name, self.known)
    }
}

impl std::error::Error for UnknownEndpoint {}
