//! Two example services, built with toolcat as any user builds theirs.
//!
//! Each is an unaffiliated model of a real service's published MCP contract. Its limits, prices and
//! errors are all in `catalog/`: the code here only does the work.

mod latency;
mod paging;
pub mod paperoffice;
pub mod publicwww;

use axum::Router;
use toolcat::http::Access;
use toolcat::{Clock, Server, Store};

pub use crate::latency::Latency;

/// Any error.
pub type BoxError = Box<dyn std::error::Error + Send + Sync>;

/// What a service needs from the program that runs it.
#[derive(Clone)]
pub struct Setup {
    /// Where its accounts, tokens, quotas and credits are kept.
    pub store: Store,
    /// Who may use it over HTTP.
    pub access: Access,
    /// The time that its limits, links and locks count by.
    pub clock: Clock,
    /// How long its back end takes to answer.
    pub latency: Latency,
    /// The address at which its routes are mounted, with no slash at the end.
    pub url: String,
}

/// A service that is ready to be served.
pub struct Service {
    /// Its tools and their limits.
    pub server: Server,
    /// Its MCP endpoints and its other HTTP routes.
    pub routes: Router,
}

#[cfg(doctest)]
#[doc = include_str!("../docs/serving.md")]
mod serving_manual {}

#[cfg(doctest)]
#[doc = include_str!("../docs/site.md")]
mod site_manual {}

#[cfg(doctest)]
#[doc = include_str!("../docs/http-tools.md")]
mod http_tools_manual {}

#[cfg(doctest)]
#[doc = include_str!("../docs/credentials.md")]
mod credentials_manual {}

#[cfg(all(doctest, unix))]
#[doc = include_str!("../docs/operations.md")]
mod operations_manual {}

#[cfg(doctest)]
#[doc = include_str!("../docs/limits.md")]
mod limits_manual {}

#[cfg(doctest)]
#[doc = include_str!("../docs/accounts.md")]
mod accounts_manual {}

#[cfg(doctest)]
#[doc = include_str!("../docs/oauth.md")]
mod oauth_manual {}
