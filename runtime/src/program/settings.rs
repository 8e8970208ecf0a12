//! What an operator sets, by flag or in the environment.

use std::net::{Ipv4Addr, SocketAddr, ToSocketAddrs};
use std::path::PathBuf;
use std::time::Duration;

use clap::builder::RangedU64ValueParser;
use clap::{Args, ValueEnum};
use tracing_subscriber::filter::{LevelFilter, Targets};

use crate::Bounds;
use crate::clock::parse_duration;
use crate::transport::http::AddressRange;

/// How a server is run. A flag wins over its environment variable.
///
/// Add it to a command line of your own with `#[command(flatten)]`.
#[derive(Clone, Args)]
#[command(about = None, long_about = None)]
#[non_exhaustive]
pub struct Settings {
    /// Serve one client on standard input and output
    #[arg(long)]
    pub stdio: bool,
    /// Serve HTTP at this address, or at this port of 127.0.0.1 [env: TOOLCAT_HTTP]
    // The variable is read by hand, as clap would hold it against `--stdio`.
    #[arg(long, value_name = "ADDR", value_parser = address, conflicts_with = "stdio")]
    pub(super) http: Option<SocketAddr>,
    /// Who may call over HTTP [default: local]
    #[arg(long, value_enum, value_name = "WHO", env = "TOOLCAT_ACCESS")]
    pub access: Option<AccessKind>,
    /// Take anonymous callers' addresses from this proxy, such as 10.0.0.0/8; repeat it or use commas for more
    #[arg(
        long = "trusted-proxy",
        value_name = "RANGE",
        env = "TOOLCAT_TRUSTED_PROXY",
        value_delimiter = ','
    )]
    pub trusted_proxies: Vec<AddressRange>,
    /// The store, as [`Store::open`](crate::Store::open) takes it
    #[arg(help = crate::store::LOCATION_HELP)]
    #[arg(long, value_name = "URL", env = "TOOLCAT_STORE", hide_env_values = true)]
    pub store: Option<PathBuf>,
    /// The endpoint to serve on stdio, if not the catalog's first
    #[arg(long, value_name = "NAME", env = "TOOLCAT_ENDPOINT")]
    pub(super) endpoint: Option<String>,
    /// Let pages from this origin call from a browser; repeat it or use commas for more
    #[arg(long = "allow-origin", value_name = "ORIGIN", env = "TOOLCAT_ALLOW_ORIGIN", value_delimiter = ',')]
    pub(super) allowed_origins: Vec<String>,
    /// Serve the site in this folder at /docs
    #[arg(long, value_name = "DIR", env = "TOOLCAT_DOCS")]
    pub docs: Option<PathBuf>,
    #[cfg(feature = "oauth")]
    #[command(flatten)]
    pub(super) oauth: super::oauth::OAuthSettings,

    /// Serve Prometheus metrics at this address, which the public should not reach
    #[arg(long, value_name = "ADDR", env = "TOOLCAT_METRICS", value_parser = address, help_heading = OPERATIONS)]
    pub(super) metrics: Option<SocketAddr>,
    /// What to log: a level, and levels per target, as in info,toolcat::call=off
    #[arg(long, value_name = "FILTER", env = "TOOLCAT_LOG", default_value = "info", value_parser = filter)]
    #[arg(help_heading = OPERATIONS)]
    pub(super) log: Targets,
    /// How to write the log, which goes to standard error
    #[arg(long, value_enum, value_name = "FORMAT", env = "TOOLCAT_LOG_FORMAT", default_value = "text")]
    #[arg(help_heading = OPERATIONS)]
    pub(super) log_format: LogFormat,
    /// How long to go on serving after SIGTERM while /readyz fails, for a load balancer to notice
    #[arg(long, value_name = "TIME", env = "TOOLCAT_DRAIN_DELAY", default_value = "0s", value_parser = time)]
    #[arg(help_heading = OPERATIONS)]
    pub(super) drain_delay: Duration,
    /// How long running calls then get to end [default: 30s]
    #[arg(long, value_name = "TIME", env = "TOOLCAT_SHUTDOWN_TIME", value_parser = time, help_heading = OPERATIONS)]
    pub(super) shutdown_time: Option<Duration>,
    /// How long an idle connection stays open; keep it above the load balancer's own [default: 620s]
    #[arg(long, value_name = "TIME", env = "TOOLCAT_IDLE_TIME", value_parser = time, help_heading = OPERATIONS)]
    pub(super) idle_time: Option<Duration>,
    /// The most open HTTP connections [default: 10000]
    #[arg(long, value_name = "N", env = "TOOLCAT_MAX_CONNECTIONS", value_parser = count(), help_heading = OPERATIONS)]
    pub(super) max_connections: Option<usize>,
    /// The most calls that run or wait [default: 10000]
    #[arg(long, value_name = "N", env = "TOOLCAT_MAX_CALLS", value_parser = count(), help_heading = OPERATIONS)]
    pub(super) max_calls: Option<usize>,
    /// The most bytes in one message [default: 67108864]
    #[arg(long, value_name = "N", env = "TOOLCAT_MAX_MESSAGE_BYTES", value_parser = count(), help_heading = OPERATIONS)]
    pub(super) max_message_bytes: Option<usize>,
}

const OPERATIONS: &str = "Operations";

/// Who may call over HTTP.
#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
#[non_exhaustive]
pub enum AccessKind {
    /// This user's programs on this machine
    Local,
    /// Holders of a token from the store
    Tokens,
    /// Everybody, with an account per address
    Anonymous,
}

#[derive(Clone, Copy, ValueEnum)]
pub(super) enum LogFormat {
    Text,
    Json,
}

impl Settings {
    /// Whether they have clients sign in by OAuth.
    #[cfg(feature = "oauth")]
    #[doc(hidden)]
    pub fn names_an_issuer(&self) -> bool {
        self.oauth.has_issuer()
    }

    /// The address to serve HTTP at, if `--http` or its variable gives one and `--stdio` is not set.
    pub fn address(&self) -> Result<Option<SocketAddr>, String> {
        match std::env::var("TOOLCAT_HTTP") {
            _ if self.stdio => Ok(None),
            Ok(text) if self.http.is_none() && !text.is_empty() => {
                address(&text).map(Some).map_err(|fault| format!("TOOLCAT_HTTP: {fault}"))
            }
            _ => Ok(self.http),
        }
    }

    pub(super) fn bounds(&self, given: Bounds) -> Bounds {
        Bounds {
            shutdown_time: self.shutdown_time.unwrap_or(given.shutdown_time),
            idle_time: self.idle_time.unwrap_or(given.idle_time),
            connections: self.max_connections.unwrap_or(given.connections),
            calls: self.max_calls.unwrap_or(given.calls),
            message_bytes: self.max_message_bytes.unwrap_or(given.message_bytes),
            ..given
        }
    }
}

/// It leaves the store out, as its URL may hold a password.
impl std::fmt::Debug for Settings {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let Self { stdio, http, access, .. } = self;
        f.debug_struct("Settings")
            .field("stdio", stdio)
            .field("http", http)
            .field("access", access)
            .finish_non_exhaustive()
    }
}

fn address(text: &str) -> Result<SocketAddr, String> {
    let text = text.trim();
    if let Ok(port) = text.parse() {
        return Ok((Ipv4Addr::LOCALHOST, port).into());
    }
    // Of the addresses of `localhost`, every machine has the IPv4 one.
    let found = text.to_socket_addrs().ok().and_then(|all| all.min_by_key(SocketAddr::is_ipv6));
    found.ok_or_else(|| "expected a port or an address, such as 3000, 127.0.0.1:3000 or 0.0.0.0:3000".into())
}

fn time(text: &str) -> Result<Duration, &'static str> {
    parse_duration(text).ok_or("expected a time with its unit, such as 500ms, 10s or 2m")
}

fn count() -> RangedU64ValueParser<usize> {
    RangedU64ValueParser::new().range(1..)
}

fn filter(text: &str) -> Result<Targets, String> {
    // A misspelt level would pass as a target, and silence the log.
    for part in text.split(',') {
        let level = part.rsplit('=').next().unwrap_or_default();
        if level.is_empty() || level.parse::<LevelFilter>().is_err() {
            return Err(format!("`{level}` is not a level: use off, error, warn, info, debug or trace"));
        }
    }
    text.parse().map_err(|error: tracing_subscriber::filter::ParseError| error.to_string())
}
