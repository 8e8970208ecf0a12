//! Answers probes of health, and scrapes of metrics.

use std::convert::Infallible;
use std::io;
use std::sync::Arc;
use std::task::{Context, Poll};

use http::header::{ALLOW, CACHE_CONTROL, CONTENT_TYPE};
use http::request::Parts;
use http::{HeaderValue, Method, Request, Response, StatusCode};
use tokio::net::TcpListener;

use super::response::{self, ResponseBody};
use crate::observe::health;
use crate::{BoxFuture, Metrics, Server};

const LIVE: &str = "/healthz";
const READY: &str = "/readyz";
const METRICS: &str = "/metrics";
const PLAIN: &str = "text/plain; charset=utf-8";

pub(super) fn is_probe(path: &str) -> bool {
    path == LIVE || path == READY
}

pub(super) async fn probe(head: &Parts, servers: &[Server]) -> Response<ResponseBody> {
    if let Some(refusal) = refuse_method(head) {
        return refusal;
    }
    for server in servers.iter().filter(|_| head.uri.path() == READY) {
        if let Some(obstacle) = health::obstacle(server).await {
            return text(StatusCode::SERVICE_UNAVAILABLE, PLAIN, format!("{obstacle}\n"));
        }
    }
    text(StatusCode::OK, PLAIN, "ok\n".into())
}

fn refuse_method(head: &Parts) -> Option<Response<ResponseBody>> {
    (head.method != Method::GET && head.method != Method::HEAD).then(|| {
        let mut response = response::empty(StatusCode::METHOD_NOT_ALLOWED);
        response.headers_mut().insert(ALLOW, HeaderValue::from_static("GET, HEAD"));
        response
    })
}

fn text(status: StatusCode, media_type: &'static str, body: String) -> Response<ResponseBody> {
    let mut response = response::json(status, vec![body.into()]);
    response.headers_mut().insert(CONTENT_TYPE, HeaderValue::from_static(media_type));
    response.headers_mut().insert(CACHE_CONTROL, HeaderValue::from_static("no-store"));
    response
}

impl Metrics {
    /// Serves `/metrics`, and `/healthz` and `/readyz` of these servers, until `stop` ends. It asks for
    /// no token and names internal tools too, so give it a listener that the public cannot reach.
    pub async fn serve(
        &self,
        listener: TcpListener,
        servers: &[Server],
        stop: impl Future<Output = ()>,
    ) -> io::Result<()> {
        super::serve(listener, Monitor { metrics: self.clone(), servers: servers.into() }, &[], stop).await
    }
}

#[derive(Clone)]
struct Monitor {
    metrics: Metrics,
    servers: Arc<[Server]>,
}

impl<B> tower_service::Service<Request<B>> for Monitor {
    type Response = Response<ResponseBody>;
    type Error = Infallible;
    type Future = BoxFuture<'static, Result<Self::Response, Infallible>>;

    fn poll_ready(&mut self, _: &mut Context<'_>) -> Poll<Result<(), Infallible>> {
        Poll::Ready(Ok(()))
    }

    fn call(&mut self, request: Request<B>) -> Self::Future {
        let (Self { metrics, servers }, (head, _)) = (self.clone(), request.into_parts());
        Box::pin(async move {
            Ok(match head.uri.path() {
                METRICS => refuse_method(&head)
                    .unwrap_or_else(|| text(StatusCode::OK, Metrics::CONTENT_TYPE, metrics.to_string())),
                path if is_probe(path) => probe(&head, &servers).await,
                _ => text(StatusCode::NOT_FOUND, PLAIN, format!("Try {METRICS}, {LIVE} or {READY}.\n")),
            })
        })
    }
}
