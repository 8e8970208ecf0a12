//! Serves the tools with tower-mcp, stateless and with JSON responses.

mod tools;

use axum::serve::ListenerExt;
use tower_mcp::{BoxError, HttpTransport, McpRouter, StdioTransport};

#[cfg(feature = "tuned")]
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<(), BoxError> {
    let router = tools::add(McpRouter::new().server_info("bench", "0.1.0"));
    let Some(address) = std::env::args().nth(1) else { return Ok(StdioTransport::new(router).run().await?) };
    let listener = tokio::net::TcpListener::bind(address).await?.tap_io(|tcp| drop(tcp.set_nodelay(true)));
    Ok(axum::serve(listener, HttpTransport::new(router).into_router_at("/mcp")).await?)
}
