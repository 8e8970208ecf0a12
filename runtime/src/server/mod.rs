//! A catalog with its handlers and its limits, ready to be served.

mod builder;
#[cfg(feature = "http")]
mod health;
mod part;

use std::fmt;
use std::sync::Arc;

use toolcat_spec::Contract;

pub use self::builder::{BuildError, ServerBuilder};
pub use self::part::Part;
use crate::limits::Limiter;
use crate::mcp::Protocol;

/// A catalog with its handlers and its limits. Clones are the same server, and all its transports
/// share one set of counts.
#[derive(Clone)]
pub struct Server {
    pub(crate) protocol: Arc<Protocol>,
    limiter: Limiter,
    #[cfg(feature = "http")]
    health: Arc<health::Health>,
    /// The files of the site, packed, if the build has embedded it.
    #[cfg(feature = "http")]
    pub(crate) site: &'static [u8],
}

impl Server {
    /// The catalog's tools, endpoints, errors and limits.
    #[doc(hidden)]
    pub fn contract(&self) -> &Contract {
        &self.protocol.env.contract
    }

    /// What enforces the catalog's limits, for a service's other routes to share.
    pub fn limiter(&self) -> &Limiter {
        &self.limiter
    }

    /// Tells every client that has subscribed to the resource at this URI that it has changed. With an account,
    /// only that account's clients are told.
    pub fn resource_changed(&self, uri: &str, account: Option<&str>) {
        self.protocol.env.admission.counts().publish(&crate::store::topics::resource_topic(uri, account));
    }

    /// Makes `/readyz` fail while calls are still served, so that a load balancer can send them
    /// elsewhere before the shutdown.
    pub fn announce_shutdown(&self) {
        self.protocol.pipeline.lifecycle.announce();
    }

    /// Refuses new calls, gives the running ones [`shutdown_time`](crate::Bounds::shutdown_time) to end, stops the rest,
    /// and writes out what the store still holds. The `serve` functions do this themselves.
    pub async fn shutdown(&self) {
        self.protocol.pipeline.lifecycle.drain(self.protocol.env.bounds.shutdown_time).await;
        self.limiter.shutdown().await;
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
