//! A document service: `catalog/paperoffice`, over documents, tasks and articles in memory.

mod error;
mod file;
mod glossary;
mod guards;
mod links;
mod office;
mod pdf;
mod routes;
mod sample;
mod storage;
mod tools;

use std::sync::Arc;

use jiff::Timestamp;
use toolcat::Clock;
use toolcat::http::Docs;

use self::links::Signer;
use self::paperoffice as catalog;
use self::storage::Storage;
use crate::{BoxError, Service, Setup};

toolcat::include_catalog!("paperoffice");

const SITE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/generated/paperoffice/site");

/// What the handlers and the other routes share.
#[derive(Clone)]
struct App {
    storage: Arc<Storage>,
    signer: Arc<Signer>,
    clock: Clock,
    url: Arc<str>,
}

impl App {
    fn now(&self) -> Timestamp {
        Timestamp::try_from(self.clock.now()).unwrap_or(Timestamp::MAX)
    }
}

/// MCP at `/mcp` and `/chatgpt`, a REST route under `/api`, downloads under `/files`, and `/docs`.
pub fn service(setup: Setup) -> Result<Service, BoxError> {
    let app = App {
        storage: Arc::new(Storage::new(sample::office()?, setup.latency)),
        signer: Arc::new(Signer::new()?),
        clock: setup.clock.clone(),
        url: setup.url.into(),
    };
    let server = catalog::server(app.clone()).store(setup.store).clock(setup.clock).build()?;
    let mcp = server.http(setup.access.clone()).docs(Docs::folder(SITE));
    let routes = routes::new(app, &server, setup.access)?.fallback_service(mcp);
    Ok(Service { server, routes })
}
