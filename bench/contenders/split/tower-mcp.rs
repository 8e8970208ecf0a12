//! tower-mcp's transports in a crate of their own, so that an edit of a tool does not compile them again.

use tower_mcp::{BoxError, HttpTransport, McpRouter, StdioTransport};

pub fn run(groups: &[fn(McpRouter) -> McpRouter]) -> Result<(), BoxError> {
    let router = groups.iter().fold(McpRouter::new().server_info("bench", "0.1.0"), |router, add| add(router));
    tokio::runtime::Builder::new_current_thread().enable_all().build()?.block_on(async {
        let Some(address) = std::env::args().nth(1) else {
            return Ok(StdioTransport::new(router).run().await?);
        };
        let listener = tokio::net::TcpListener::bind(address).await?;
        Ok(axum::serve(listener, HttpTransport::new(router).into_router_at("/mcp")).await?)
    })
}
