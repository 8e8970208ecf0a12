//! A ready-made `main`: settings by flag and environment, a log, metrics, and draining on SIGTERM.
//!
//! ```no_run
//! # fn server() -> toolcat::ServerBuilder { unimplemented!() }
//! #[tokio::main]
//! async fn main() -> Result<(), toolcat::program::Error> {
//!     toolcat::program::Program::from_args().run(server()).await
//! }
//! ```

mod log;
#[cfg(feature = "oauth")]
mod oauth;
mod reload;
mod settings;
mod signals;

use std::future::pending;
use std::net::{Ipv4Addr, SocketAddr};
use std::sync::Arc;
use std::time::Duration;
use std::{fmt, io};

use clap::Parser;
use tokio::net::TcpListener;
use tokio::sync::{mpsc, oneshot, watch};
use tokio::task::JoinSet;

use self::log::Log;
pub use self::reload::CatalogVersion;
use self::reload::{Latest, OnServer, Reloader, Served};
pub use self::settings::{AccessKind, Settings};
use self::signals::Signals;
use crate::transport::http::{self, Access, CallerMap, Docs};
use crate::{AuthError, Caller, Metrics, Server, ServerBuilder};

const DEFAULT_PORT: u16 = 3000;

/// Serves MCP tools: over HTTP at 127.0.0.1:3000, unless told otherwise
#[derive(Parser)]
#[command(name = "server")]
struct CommandLine {
    #[command(flatten)]
    settings: Settings,
}

/// Runs one server as its [`Settings`] say.
#[must_use = "call `run`"]
pub struct Program {
    settings: Settings,
    access: Option<Access>,
    caller_maps: Vec<CallerMap>,
    on_server: Option<OnServer>,
    docs: Option<Docs>,
    versions: Option<mpsc::Receiver<CatalogVersion>>,
    _log: Option<Log>,
}

impl Program {
    /// Reads the command line and the environment. On `--help` or a mistake, it prints and exits.
    pub fn from_args() -> Self {
        Self::new(CommandLine::parse().settings)
    }

    /// A program with these settings. It starts the log, unless the app has set a `tracing` subscriber.
    pub fn new(settings: Settings) -> Self {
        Self {
            _log: Log::start(&settings),
            settings,
            access: None,
            caller_maps: Vec::new(),
            on_server: None,
            docs: None,
            versions: None,
        }
    }

    /// Serves this site at `/docs`, unless `--docs` names another.
    pub fn docs(self, docs: Docs) -> Self {
        Self { docs: Some(docs), ..self }
    }

    /// Lets these callers in, unless `--access` names others. An authenticator also stands for `tokens`.
    pub fn access(self, access: Access) -> Self {
        Self { access: Some(access), ..self }
    }

    /// [`Access::map_caller`] for whichever access the settings choose, such as that of `--oauth-issuer`.
    pub fn map_caller<F>(mut self, map: impl Fn(Caller) -> F + Send + Sync + 'static) -> Self
    where
        F: Future<Output = Result<Caller, AuthError>> + Send + 'static,
    {
        self.caller_maps.push(Arc::new(move |caller| Box::pin(map(caller))));
        self
    }

    /// Hands the server to this function once it is built, before it takes a call. From the server come its
    /// limiter, its store and an in-process client. The function is called again after each reload.
    pub fn on_server(self, take: impl Fn(&Server) + Send + Sync + 'static) -> Self {
        Self { on_server: Some(Box::new(take)), ..self }
    }

    /// Serves each version that comes in place of the last. Calls that run end as they began, and
    /// counts and MCP sessions carry over. One that cannot be built is logged and passed over.
    pub fn reloading(self, versions: mpsc::Receiver<CatalogVersion>) -> Self {
        Self { versions: Some(versions), ..self }
    }

    /// Serves until SIGTERM, Ctrl-C or the end of stdio's input, and then lets running calls end.
    /// A second signal gives them up.
    pub async fn run(self, server: ServerBuilder) -> Result<(), Error> {
        let Self { settings, access, caller_maps, on_server, docs, versions, _log } = self;
        let signals = Signals::catch()?;
        // Ports come first, so that a taken one leaves no new store behind.
        let listener = listen_for_calls(&settings).await?;
        let monitor = match settings.metrics {
            Some(address) => Some((Metrics::new(), listen(address).await?)),
            None => None,
        };
        let metrics = monitor.as_ref().map(|(metrics, _)| metrics.clone());
        let reloader =
            Reloader { settings, access, caller_maps, on_server, metrics, reloads: versions.is_some() };
        let first = reloader.build(CatalogVersion { server, docs }, None)?;

        // It outlasts the drain, so that the drain can be seen. Dropping the set ends it.
        let mut background = JoinSet::new();
        if let Some((metrics, listener)) = monitor {
            tracing::info!(url = %format_args!("{}/metrics", base_url(listener.local_addr()?)), "serving metrics");
            let servers = [first.server.clone()];
            background.spawn(async move { metrics.serve(listener, &servers, pending()).await });
        }
        let (stop, stopped) = oneshot::channel();
        let delay = if reloader.settings.stdio { Duration::ZERO } else { reloader.settings.drain_delay };
        let stopped = async { drop(stopped.await) };
        tokio::select! {
            served = serve(&reloader, first.clone(), versions, listener, stopped) => served,
            () = obey(signals, &first.server, delay, stop) => {
                Err(Error::new("a second signal ended the server before its running calls"))
            }
        }
    }
}

async fn serve(
    reloader: &Reloader,
    first: Served,
    versions: Option<mpsc::Receiver<CatalogVersion>>,
    listener: Option<TcpListener>,
    stop: impl Future<Output = ()> + Send + 'static,
) -> Result<(), Error> {
    let server = first.server.clone();
    let (to_http, latest_service) = watch::channel(first.service.clone());
    let (to_stdio, latest_server) = watch::channel((server.clone(), first.endpoint));
    match &listener {
        Some(listener) => announce(&first, listener.local_addr()?),
        None => tracing::info!(catalog = server.contract().name, "serving MCP on standard input and output"),
    }
    let transport = async {
        match listener {
            Some(listener) => {
                http::serve(listener, Latest(latest_service), std::slice::from_ref(&server), stop).await
            }
            None => server.stdio().following(latest_server).serve_until(Box::pin(stop)).await,
        }
    };
    let publish = |served: &Served| {
        drop(to_http.send_replace(served.service.clone()));
        to_stdio.send_replace((served.server.clone(), served.endpoint));
        served.server.protocol.take_over();
    };
    tokio::select! {
        served = transport => Ok(served?),
        () = reload(reloader, first, versions, publish) => Ok(()),
    }
}

/// Never ends.
async fn reload(
    reloader: &Reloader,
    mut current: Served,
    versions: Option<mpsc::Receiver<CatalogVersion>>,
    publish: impl Fn(&Served),
) {
    if let Some(mut versions) = versions {
        while let Some(version) = versions.recv().await {
            let docs = version.docs.clone();
            match reloader.build(version, Some(&current)) {
                Ok(next) => {
                    publish(&next);
                    tracing::info!(tools = next.server.contract().tools.len(), "reloaded the catalog");
                    current = next;
                }
                Err(error) => {
                    tracing::error!(%error, "still serving the last good catalog");
                    docs.inspect(|docs| docs.report_fault(error.to_string()));
                }
            }
        }
    }
    pending().await
}

/// Starts the drain at the first signal, and ends at the second.
async fn obey(mut signals: Signals, server: &Server, delay: Duration, stop: oneshot::Sender<()>) {
    signals.next().await;
    server.announce_shutdown();
    tracing::info!("shutting down once the running calls have ended");
    if tokio::time::timeout(delay, signals.next()).await.is_err() {
        drop(stop);
        signals.next().await;
    }
}

async fn listen_for_calls(settings: &Settings) -> Result<Option<TcpListener>, Error> {
    if settings.stdio {
        return Ok(None);
    }
    let address = settings.address().map_err(Error::new)?;
    listen(address.unwrap_or((Ipv4Addr::LOCALHOST, DEFAULT_PORT).into())).await.map(Some)
}

async fn listen(address: SocketAddr) -> Result<TcpListener, Error> {
    TcpListener::bind(address)
        .await
        .map_err(|error| io::Error::new(error.kind(), format!("cannot listen on {address}: {error}")).into())
}

fn base_url(mut address: SocketAddr) -> String {
    if address.ip().is_unspecified() {
        address.set_ip(if address.is_ipv4() {
            Ipv4Addr::LOCALHOST.into()
        } else {
            std::net::Ipv6Addr::LOCALHOST.into()
        });
    }
    format!("http://{address}")
}

fn announce(served: &Served, address: SocketAddr) {
    let (contract, base) = (served.server.contract(), base_url(address));
    if served.service.is_local() && !address.ip().is_loopback() {
        tracing::warn!(%address, "access is local, so other machines are refused: see --access");
    }
    if served.has_docs {
        tracing::info!(url = %format_args!("{base}/docs/"), "serving the docs");
    }
    for endpoint in &contract.endpoints {
        let url = format_args!("{base}{}", endpoint.path);
        tracing::info!(%url, catalog = contract.name, tools = endpoint.tools.len(), "serving MCP");
    }
}

impl fmt::Debug for Program {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Program").field("settings", &self.settings).finish_non_exhaustive()
    }
}

/// Why a program could not start or go on.
pub struct Error(Box<dyn std::error::Error + Send + Sync>);

impl Error {
    fn new(cause: impl Into<Box<dyn std::error::Error + Send + Sync>>) -> Self {
        Self(cause.into())
    }
}

impl From<io::Error> for Error {
    fn from(cause: io::Error) -> Self {
        Self::new(cause)
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// The same as `Display`, since this is what `main` prints of an error that it returns.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for Error {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        Some(&*self.0)
    }
}
