//! The Streamable HTTP transport, as a tower service.
//!
//! [`Server::http`] makes the service. [`HttpService::serve`] serves it alone, and [`serve`] serves
//! an app that it is mounted in.

mod access;
mod activity;
mod body;
mod docs;
mod exchange;
mod layer;
mod listen;
#[cfg(feature = "oauth")]
mod metadata;
mod mirror;
mod monitor;
mod origin;
mod owner;
mod peer;
mod proxy;
mod query;
mod response;
mod running;
mod sessions;
mod stall;

use std::convert::Infallible;
use std::net::IpAddr;
use std::sync::Arc;
use std::task::{Context, Poll};
use std::{fmt, io};

use http::request::Parts;
use http::{Method, Request, Response, StatusCode};
use http_body::Body;
use tokio::net::TcpListener;

pub use self::access::Access;
#[cfg(feature = "program")]
pub(crate) use self::access::CallerMap;
use self::access::Resource;
pub use self::docs::Docs;
pub use self::layer::{Arguments, LimitLayer, Limited, Work};
pub use self::listen::serve;
use self::mirror::Mirrors;
use self::origin::Origins;
pub use self::proxy::{AddressRange, AddressRangeError};
use self::response::Rejection;
pub use self::response::ResponseBody;
use self::sessions::Sessions;
use crate::call::HttpRequest;
use crate::call::http::{UNREADABLE, header};
use crate::memory::Memory;
#[cfg(feature = "oauth")]
pub use crate::oauth::{OAuth, OAuthError};
use crate::{BoxFuture, Server};

type BoxError = Box<dyn std::error::Error + Send + Sync>;

impl Server {
    /// Serves every endpoint of the catalog at its path, to those whom `access` lets in.
    pub fn http(&self, access: Access) -> HttpService {
        let mut origins = Origins::default();
        // A local server asks for no token, so no page from elsewhere may call it.
        if !access.is_local() {
            self.contract().site_origins.iter().for_each(|origin| origins.allow(origin));
        }
        HttpService(Arc::new(Transport {
            server: self.clone(),
            access,
            docs: Docs::embedded(self.site),
            requests: Memory::default(),
            origins,
            sessions: Arc::new(Sessions::new(self)),
            mirrors: Arc::new(Mirrors::new(self.contract())),
        }))
    }
}

/// A catalog's endpoints, as a tower service. In axum, mount it with `nest_service` under a prefix,
/// or with `fallback_service` at the root. Clones share their MCP sessions.
#[derive(Clone)]
#[must_use]
pub struct HttpService(Arc<Transport>);

#[derive(Clone)]
struct Transport {
    server: Server,
    access: Access,
    docs: Option<Docs>,
    /// What large requests hold.
    requests: Memory,
    origins: Origins,
    sessions: Arc<Sessions>,
    mirrors: Arc<Mirrors>,
}

impl HttpService {
    /// Lets pages from these origins, such as `https://app.example.com`, call the service from a
    /// browser. `*` is every origin. The catalog's own site may call it too, unless access is local.
    pub fn allow_origins(mut self, origins: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        let allowed = &mut Arc::make_mut(&mut self.0).origins;
        origins.into_iter().for_each(|origin| allowed.allow(origin.as_ref()));
        self
    }

    /// Serves this site at `/docs`, in place of one that the build has embedded. It needs no token, and under local access it is local too.
    pub fn docs(mut self, docs: Docs) -> Self {
        Arc::make_mut(&mut self.0).docs = Some(docs);
        self
    }

    /// [`Access::peer_from`], for a service that is already made.
    pub fn peer_from(mut self, peer: fn(&Parts) -> Option<IpAddr>) -> Self {
        Arc::make_mut(&mut self.0).access = self.0.access.clone().peer_from(peer);
        self
    }

    #[cfg(feature = "program")]
    pub(crate) fn with_sessions_of(mut self, previous: &Self) -> Self {
        Arc::make_mut(&mut self.0).sessions = previous.0.sessions.clone();
        self
    }

    #[cfg(feature = "program")]
    pub(crate) fn is_local(&self) -> bool {
        self.0.access.is_local()
    }

    /// Serves connections until `stop` ends, and then shuts the server down.
    pub async fn serve(self, listener: TcpListener, stop: impl Future<Output = ()> + Send) -> io::Result<()> {
        self.serve_boxed(listener, Box::pin(stop)).await
    }

    /// It is not generic, so hyper is compiled with this crate, and not again with each build of the app.
    #[inline(never)]
    fn serve_boxed(self, listener: TcpListener, stop: BoxFuture<'_, ()>) -> BoxFuture<'_, io::Result<()>> {
        Box::pin(async move {
            let server = self.0.server.clone();
            serve(listener, self, &[server], stop).await
        })
    }
}

impl<B> tower_service::Service<Request<B>> for HttpService
where
    B: Body<Data: Send, Error: Into<BoxError>> + Send + 'static,
{
    type Response = Response<ResponseBody>;
    type Error = Infallible;
    type Future = BoxFuture<'static, Result<Self::Response, Infallible>>;

    fn poll_ready(&mut self, _: &mut Context<'_>) -> Poll<Result<(), Infallible>> {
        Poll::Ready(Ok(()))
    }

    fn call(&mut self, request: Request<B>) -> Self::Future {
        let transport = self.0.clone();
        let (head, body) = request.into_parts();
        Box::pin(async move {
            let request = transport.access.describe(head);
            let mut response =
                transport.respond(&request, body).await.unwrap_or_else(Rejection::into_response);
            transport.origins.add_cors_headers(&request.head, response.headers_mut());
            Ok(response)
        })
    }
}

impl Transport {
    async fn respond<B>(
        &self,
        request: &Arc<HttpRequest>,
        body: B,
    ) -> Result<Response<ResponseBody>, Rejection>
    where
        B: Body<Error: Into<BoxError>>,
    {
        let head = &request.head;
        #[cfg(feature = "oauth")]
        if let Some(metadata) = self.resource_metadata(head) {
            return Ok(metadata);
        }
        let endpoint = match (self.endpoint_at(head.uri.path()), &self.docs) {
            (Err(_), Some(docs)) if Docs::covers(head.uri.path()) => {
                self.access.admit_reader(head).await?;
                return docs.respond(head, &self.server.protocol, &self.access).await;
            }
            (Err(_), _) if monitor::is_probe(head.uri.path()) => {
                self.access.admit_reader(head).await?;
                return Ok(monitor::probe(head, std::slice::from_ref(&self.server)).await);
            }
            (endpoint, _) => endpoint?,
        };
        self.origins.check(head)?;
        if head.method == Method::OPTIONS {
            return Ok(response::options());
        }
        let caller = self.access.identify(head, self.resource(endpoint)).await?;
        match head.method {
            Method::POST => self.post(request, endpoint, caller, body).await,
            Method::GET => Box::pin(self.get(request, endpoint, caller)).await,
            Method::DELETE => self.delete(&head.headers, endpoint, &caller).await,
            _ => Err(Rejection::method_not_allowed()),
        }
    }

    fn resource(&self, endpoint: usize) -> Resource<'_> {
        let server = &self.server.protocol;
        Resource {
            path: Some(&server.env.contract.endpoints[endpoint].path),
            scopes: server.env.catalog.first_scopes(endpoint, &server.env.contract),
        }
    }

    fn endpoint_at(&self, path: &str) -> Result<usize, Rejection> {
        let is_at = |known: &str| known.trim_end_matches('/') == path.trim_end_matches('/');
        let endpoint = self.server.contract().endpoints.iter().position(|endpoint| is_at(&endpoint.path));
        endpoint
            .ok_or_else(|| Rejection::new(StatusCode::NOT_FOUND, "There is no MCP endpoint at this path."))
    }
}

fn media_type(value: &str) -> &str {
    value[..value.bytes().position(|byte| byte == b';').unwrap_or(value.len())].trim_ascii()
}

impl fmt::Debug for HttpService {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("HttpService").field("server", &self.0.server).field("access", &self.0.access).finish()
    }
}
