//! rmcp's transports in a crate of their own, so that an edit of a tool does not compile them again.

use std::sync::{Arc, OnceLock};

use rmcp::handler::server::tool::ToolRouter;
use rmcp::transport::streamable_http_server::StreamableHttpService;
use rmcp::transport::streamable_http_server::session::never::NeverSessionManager;
use rmcp::{ServerHandler, ServiceExt, tool_handler};

pub type Router = ToolRouter<Server>;

static ROUTER: OnceLock<Router> = OnceLock::new();

#[derive(Clone)]
pub struct Server;

#[tool_handler(router = ROUTER.wait())]
impl ServerHandler for Server {}

pub fn run(groups: &[fn(Router) -> Router]) -> Result<(), Box<dyn std::error::Error>> {
    ROUTER.get_or_init(|| groups.iter().fold(Router::new(), |router, add| add(router)));
    tokio::runtime::Builder::new_current_thread().enable_all().build()?.block_on(async {
        let Some(address) = std::env::args().nth(1) else {
            Server.serve(rmcp::transport::stdio()).await?.waiting().await?;
            return Ok(());
        };
        let sessions = Arc::new(NeverSessionManager::default());
        let service = StreamableHttpService::new(|| Ok(Server), sessions, Default::default());
        let listener = tokio::net::TcpListener::bind(address).await?;
        Ok(axum::serve(listener, axum::Router::new().route_service("/mcp", service)).await?)
    })
}
