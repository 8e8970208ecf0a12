//! Answers probes of health, and scrapes of metrics.

use std::convert::Infallible;
use std::io;
use std::sync::Arc;
use std::task::{Context, Poll};

use http::header::CACHE_CONTROL;
use http::request::Parts;
use http::{HeaderValue, Request, Response, StatusCode};
use tokio::net::TcpListener;
use toolcat_spec::wire::{LIVE_PATH, READY_PATH};

use super::listen::serve_within;
use super::response::{self, ResponseBody};
use crate::{Bounds, BoxFuture, Metrics, Server};

const METRICS: &str = "/metrics";
const PLAIN: &str = "text/plain; charset=utf-8";

/// Enough for scrapers and probes. They come out of the files that are kept in reserve.
const MAX_CONNECTIONS: usize = 32;

pub(super) fn is_probe(path: &str) -> bool {
    path == LIVE_PATH || path == READY_PATH
}

pub(super) async fn probe(head: &Parts, servers: &[Server]) -> Response<ResponseBody> {
    if let Some(refusal) = response::refuse_unless_read(&head.method) {
        return refusal;
    }
    for server in servers.iter().filter(|_| head.uri.path() == READY_PATH) {
        if let Some(obstacle) = server.why_unready().await {
            return text(StatusCode::SERVICE_UNAVAILABLE, PLAIN, format!("{obstacle}\n"));
        }
    }
    text(StatusCode::OK, PLAIN, "ok\n".into())
}

fn text(status: StatusCode, media_type: &'static str, body: String) -> Response<ResponseBody> {
    let mut response = response::typed(status, media_type, body.into());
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
        let monitor = Monitor { metrics: self.clone(), servers: servers.into() };
        let bounds = Bounds { connections: MAX_CONNECTIONS, ..Bounds::default() };
        serve_within(listener, monitor, bounds, &[], stop).await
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
                METRICS => response::refuse_unless_read(&head.method)
                    .unwrap_or_else(|| text(StatusCode::OK, Metrics::CONTENT_TYPE, metrics.to_string())),
                path if is_probe(path) => probe(&head, &servers).await,
                _ => text(
                    StatusCode::NOT_FOUND,
                    PLAIN,
                    format!("Try {METRICS}, {LIVE_PATH} or {READY_PATH}.\n"),
                ),
            })
        })
    }
}
