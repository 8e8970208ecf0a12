//! Serves both examples on loopback, each with a demo account.

use std::io::{self, ErrorKind};
use std::net::Ipv4Addr;
use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{fs, process};

use axum::Router;
use clap::{Parser, ValueEnum};
use serde_json::{Value, json};
use tokio::net::TcpListener;
use toolcat::http::Access;
use toolcat::store::{StoreError, TokenOptions};
use toolcat::{Clock, Store};
use toolcat_examples::{BoxError, Latency, Service, Setup, paperoffice, publicwww};

const DEFAULT_PORT: u16 = 8700;
const DEMO_ACCOUNT: &str = "demo";

/// Serves the example services on loopback, and prints how to call them.
#[derive(Parser)]
struct Options {
    /// The port to listen on [default: 8700, or a free one if that is taken]
    #[arg(long, env = "EXAMPLES_PORT")]
    port: Option<u16>,
    /// The folder for the SQLite files
    #[arg(long, env = "EXAMPLES_DATA", value_name = "FOLDER", default_value = concat!(env!("CARGO_MANIFEST_DIR"), "/data"))]
    data: PathBuf,
    /// Slows each round trip to a back end down, to try the concurrency and time limits
    #[arg(long, env = "EXAMPLES_LATENCY_MS", value_name = "MILLISECONDS", default_value_t = 0)]
    latency_ms: u64,
    /// Serves one of them on standard input and output
    #[arg(long, value_name = "SERVICE")]
    stdio: Option<Example>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Example {
    Paperoffice,
    Publicwww,
}

impl Example {
    fn name(self) -> &'static str {
        match self {
            Self::Paperoffice => "paperoffice",
            Self::Publicwww => "publicwww",
        }
    }

    fn first_call(self) -> Value {
        match self {
            Self::Paperoffice => json!({"name": "po_documents_search", "arguments": {"query": "invoice"}}),
            Self::Publicwww => json!({"name": "search", "arguments": {"query": "jquery.min.js"}}),
        }
    }

    /// The service, and the store that holds its accounts.
    fn open(self, url: &str, data: &Path, latency: &Latency) -> Result<(Service, Store), BoxError> {
        let store = Store::open(data.join(format!("{}.db", self.name())))?;
        let setup = Setup {
            store: store.clone(),
            access: Access::authenticator(store.clone()),
            clock: Clock::system(),
            latency: latency.clone(),
            url: url.to_owned(),
        };
        let service = match self {
            Self::Paperoffice => paperoffice::service(setup)?,
            Self::Publicwww => publicwww::service(setup)?,
        };
        Ok((service, store))
    }
}

#[tokio::main]
async fn main() {
    tracing_subscriber::fmt().with_writer(io::stderr).init();
    let ended = run(Options::parse()).await.inspect_err(|error| eprintln!("error: {error}"));
    // Returning would wait for a read of standard input, which nothing can interrupt.
    process::exit(i32::from(ended.is_err()));
}

async fn run(Options { port, data, latency_ms, stdio }: Options) -> Result<(), BoxError> {
    fs::create_dir_all(&data).map_err(|error| format!("cannot make {}: {error}", data.display()))?;
    let latency = Latency::new(move || Duration::from_millis(latency_ms));
    // Stdio needs a port too, for download links, but leaves the usual one free.
    let listener = listen(port.or(stdio.map(|_| 0))).await?;

    let (mut app, mut servers, mut guide) = (Router::new(), Vec::new(), String::new());
    for example in stdio.as_ref().map_or(Example::value_variants(), std::slice::from_ref) {
        let path = format!("/{}", example.name());
        let url = format!("http://{}{path}", listener.local_addr()?);
        let (service, store) = example.open(&url, &data, &latency)?;
        if stdio.is_none() {
            guide += &describe(*example, &url, &demo_token(&store).await?);
        }
        app = app.nest_service(&path, service.routes);
        servers.push(service.server);
    }

    let client_leaves = async {
        if stdio.is_some() {
            return servers[0].stdio().serve().await;
        }
        println!("{guide}Press Ctrl-C to stop.");
        std::future::pending().await
    };
    let mut ended = Ok(());
    let stop = async {
        ended = tokio::select! {
            biased;
            pressed = tokio::signal::ctrl_c() => pressed,
            left = client_leaves => left,
        };
    };
    toolcat::http::serve(listener, app, &servers, stop).await?;
    Ok(ended?)
}

async fn listen(port: Option<u16>) -> Result<TcpListener, String> {
    let bind = |port| TcpListener::bind((Ipv4Addr::LOCALHOST, port));
    let wanted = port.unwrap_or(DEFAULT_PORT);
    let bound = match bind(wanted).await {
        Err(error) if port.is_none() && error.kind() == ErrorKind::AddrInUse => bind(0).await,
        bound => bound,
    };
    bound.map_err(|error| format!("cannot listen on port {wanted}: {error}"))
}

/// A new token of the demo account. The store keeps only hashes, so an earlier one cannot be shown again.
async fn demo_token(store: &Store) -> Result<String, StoreError> {
    match store.create_account(DEMO_ACCOUNT, None).await {
        Ok(_) | Err(StoreError::AccountExists(_)) => {}
        Err(error) => return Err(error),
    }
    Ok(store.create_token(DEMO_ACCOUNT, TokenOptions::default()).await?.secret)
}

fn describe(example: Example, url: &str, token: &str) -> String {
    let (name, call) = (example.name(), example.first_call());
    let tool = call["name"].as_str().unwrap_or_default();
    format!(
        r#"{name}
  MCP    {url}/mcp
  Docs   {url}/docs
  Token  {token}

  curl {url}/mcp \
    -H 'Authorization: Bearer {token}' \
    -H 'Content-Type: application/json' -H 'Accept: application/json, text/event-stream' \
    -H 'MCP-Protocol-Version: 2026-07-28' -H 'Mcp-Method: tools/call' -H 'Mcp-Name: {tool}' \
    -d '{{"jsonrpc": "2.0", "id": 1, "method": "tools/call",
         "params": {{"name": "{tool}", "arguments": {arguments}, "_meta": {{
           "io.modelcontextprotocol/protocolVersion": "2026-07-28",
           "io.modelcontextprotocol/clientCapabilities": {{}}}}}}}}'

"#,
        arguments = call["arguments"],
    )
}
