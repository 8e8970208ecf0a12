//! Serves the tools with rmcp in its fastest mode: stateless, JSON responses, one shared router.

#[cfg(feature = "contents")]
mod contents;
mod tools;
#[path = "../../../../bench/contenders/tuning.rs"]
mod tuning;

use std::sync::{Arc, LazyLock};

use axum::serve::ListenerExt;
use rmcp::handler::server::tool::ToolRouter;
use rmcp::transport::streamable_http_server::session::never::NeverSessionManager;
use rmcp::transport::streamable_http_server::{StreamableHttpServerConfig, StreamableHttpService};
use rmcp::{ServerHandler, ServiceExt, tool_handler};

static ROUTER: LazyLock<ToolRouter<Server>> = LazyLock::new(tools::router);

#[derive(Clone)]
struct Server;

#[cfg(not(feature = "contents"))]
#[tool_handler(router = ROUTER)]
impl ServerHandler for Server {}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    tuning::runtime()?.block_on(serve())
}

async fn serve() -> Result<(), Box<dyn std::error::Error>> {
    let Some(address) = std::env::args().nth(1) else {
        Server.serve(rmcp::transport::stdio()).await?.waiting().await?;
        return Ok(());
    };
    let config = StreamableHttpServerConfig::default().with_legacy_session_mode(false).with_json_response(true);
    let config = config.with_max_request_body_bytes(64 << 20);
    let service = StreamableHttpService::new(|| Ok(Server), Arc::new(NeverSessionManager::default()), config);
    let listener = tokio::net::TcpListener::bind(address).await?.tap_io(|tcp| drop(tcp.set_nodelay(true)));
    Ok(axum::serve(listener, axum::Router::new().route_service("/mcp", service)).await?)
}
