//! Serves the tools with tower-mcp, stateless and with JSON responses.

mod tools;
#[path = "../../../../bench/contenders/tuning.rs"]
mod tuning;

use axum::serve::ListenerExt;
use tower_mcp::{BoxError, HttpTransport, McpRouter, StdioTransport};

fn main() -> Result<(), BoxError> {
    tuning::runtime()?.block_on(serve())
}

async fn serve() -> Result<(), BoxError> {
    let router = tools::add(McpRouter::new().server_info("bench", "0.1.0"));
    let Some(address) = std::env::args().nth(1) else { return Ok(StdioTransport::new(router).run().await?) };
    let listener = tokio::net::TcpListener::bind(address).await?.tap_io(|tcp| drop(tcp.set_nodelay(true)));
    Ok(axum::serve(listener, HttpTransport::new(router).max_body_size(64 << 20).into_router_at("/mcp")).await?)
}
