//! Builds a catalog's server by the settings, at the start and again after each edit.

use std::task::{Context, Poll};

use tokio::sync::watch;
use tower_service::Service;

use super::{AccessKind, Error, Settings};
use crate::transport::http::{Access, CallerMap, Docs, HttpService};
use crate::{Metrics, Server, ServerBuilder, Store};

/// A catalog as it stands at one time, for a [`Program`](super::Program) to serve.
#[derive(Debug)]
#[non_exhaustive]
pub struct CatalogVersion {
    /// Its tools. The settings take the place of its store and bounds, where they name others.
    pub server: ServerBuilder,
    /// Its site, unless `--docs` names another.
    pub docs: Option<Docs>,
}

impl CatalogVersion {
    /// A version with these tools and this site.
    pub fn new(server: ServerBuilder, docs: Option<Docs>) -> Self {
        Self { server, docs }
    }
}

pub(super) type OnServer = Box<dyn Fn(&Server) + Send + Sync>;

/// Builds each version of the catalog, with the settings that stay the same from one to the next.
pub(super) struct Reloader {
    pub settings: Settings,
    pub access: Option<Access>,
    pub caller_maps: Vec<CallerMap>,
    pub on_server: Option<OnServer>,
    pub metrics: Option<Metrics>,
    pub reloads: bool,
}

/// A version that is being served.
#[derive(Clone)]
pub(super) struct Served {
    pub server: Server,
    /// The endpoint that stdio serves.
    pub endpoint: usize,
    pub service: HttpService,
    pub has_docs: bool,
}

impl Reloader {
    /// Builds a version, which takes over the store, the counts and the MCP sessions of `previous`.
    pub fn build(&self, version: CatalogVersion, previous: Option<&Served>) -> Result<Served, Error> {
        let Self { settings, .. } = self;
        let server = self.server(version.server, previous.map(|previous| &previous.server))?;
        let endpoint =
            settings.endpoint.as_ref().map_or(Ok(0), |name| server.endpoint(name)).map_err(Error::new)?;
        let access = if settings.stdio { Access::local() } else { self.access(&server)? };
        let mut access = access.trusted_proxies(settings.trusted_proxies.iter().copied());
        // A map may refuse callers, so it holds even where the settings have chosen another access.
        access.maps =
            self.access.iter().flat_map(|given| &given.maps).chain(&self.caller_maps).cloned().collect();
        let mut service = server.http(access).allow_origins(&settings.allowed_origins);
        if let Some(previous) = previous {
            service = service.with_sessions_of(&previous.service);
        }
        let mut docs = settings.docs.as_ref().map(Docs::folder).or(version.docs).filter(|_| !settings.stdio);
        if let Some(folder) = docs.as_ref().and_then(Docs::missing_folder) {
            let folder = folder.display();
            if settings.docs.is_some() {
                return Err(Error::new(format!("--docs: there is no folder {folder}")));
            }
            tracing::warn!(%folder, "no docs are served, as the site is not there: name its folder with --docs");
            docs = None;
        }
        let has_docs = docs.is_some() || !server.site.is_empty();
        self.on_server.iter().for_each(|take| take(&server));
        Ok(Served { server, endpoint, service: docs.into_iter().fold(service, HttpService::docs), has_docs })
    }

    fn server(&self, mut builder: ServerBuilder, previous: Option<&Server>) -> Result<Server, Error> {
        let store = match previous {
            Some(previous) => previous.limiter().store().cloned(),
            None => self.settings.store.as_ref().map(Store::open).transpose().map_err(Error::new)?,
        };
        builder = store.into_iter().fold(builder, ServerBuilder::store);
        builder = self.metrics.iter().fold(builder, ServerBuilder::metrics);
        builder.bounds = self.settings.bounds(builder.bounds);
        (builder.reloads, builder.previous) = (self.reloads, previous.cloned());
        builder.build().map_err(Error::new)
    }

    fn access(&self, server: &Server) -> Result<Access, Error> {
        #[cfg(feature = "oauth")]
        if let Some(oauth) = self.settings.oauth.build(server.limiter().store())? {
            return Ok(Access::oauth(match self.settings.access {
                None => oauth,
                Some(AccessKind::Tokens) => match self.access.as_ref().and_then(Access::as_authenticator) {
                    Some(given) => oauth.or_shared(given.clone()),
                    None => oauth.or(token_store(server)?),
                },
                Some(_) => {
                    return Err(Error::new(
                        "`--oauth-issuer` goes only with `--access tokens`, or with none",
                    ));
                }
            }));
        }
        match (self.settings.access, &self.access) {
            (Some(AccessKind::Tokens), Some(given)) if given.asks_for_tokens() => Ok(given.clone()),
            (None, given) => Ok(given.clone().unwrap_or_else(Access::local)),
            (Some(AccessKind::Local), _) => Ok(Access::local()),
            (Some(AccessKind::Anonymous), _) => Ok(Access::anonymous()),
            (Some(AccessKind::Tokens), _) => token_store(server).map(Access::authenticator),
        }
    }
}

fn token_store(server: &Server) -> Result<Store, Error> {
    let store = server.limiter().store().cloned();
    store.ok_or_else(|| Error::new("`--access tokens` takes tokens from a store: name it with --store"))
}

/// Hands each request to the latest version.
#[derive(Clone)]
pub(super) struct Latest(pub watch::Receiver<HttpService>);

impl<R> Service<R> for Latest
where
    HttpService: Service<R>,
{
    type Response = <HttpService as Service<R>>::Response;
    type Error = <HttpService as Service<R>>::Error;
    type Future = <HttpService as Service<R>>::Future;

    fn poll_ready(&mut self, _: &mut Context<'_>) -> Poll<Result<(), Self::Error>> {
        Poll::Ready(Ok(()))
    }

    fn call(&mut self, request: R) -> Self::Future {
        self.0.borrow().clone().call(request)
    }
}
