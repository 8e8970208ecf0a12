//! A source-code search service: `catalog/publicwww`, over a few bundled pages.

mod index;
mod routes;

use toolcat::Call;
use toolcat::http::Docs;

use self::catalog::search;
use self::index::Index;
use self::publicwww as catalog;
use crate::{BoxError, Service, Setup};

toolcat::include_catalog!("publicwww");

const SITE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/generated/publicwww/site");

#[toolcat::handler]
async fn search(call: Call<Index>, input: search::Input) -> Result<search::Output, search::Error> {
    Ok(call.state().search(input).await)
}

/// MCP at `/mcp`, the same search at `/api/search`, and the docs at `/docs`.
pub fn service(setup: Setup) -> Result<Service, BoxError> {
    let index = Index { latency: setup.latency };
    let server = catalog::server(index.clone()).store(setup.store).clock(setup.clock).build()?;
    let mcp = server.http(setup.access.clone()).docs(Docs::folder(SITE));
    let routes = routes::new(index, &server, setup.access)?.fallback_service(mcp);
    Ok(Service { server, routes })
}
