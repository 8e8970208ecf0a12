//! A tower layer that puts a catalog's limits and ledger in front of a plain HTTP route.

mod gate;

use std::fmt;
use std::sync::Arc;
use std::task::{Context, Poll};

use bytes::Bytes;
use http::request::Parts;
use http::{Request, Response};
use serde_json::{Map, Value};
use tower_service::Service;

use self::gate::Gate;
use super::Access;
use crate::limits::{Route, RouteError};
use crate::{BoxFuture, Server};

/// Authenticates each request, admits it on a [`Route`], and settles it by its response: a status
/// below 400 is a success. The handler finds the [`Caller`](crate::Caller) and the [`Call`](crate::Call) in
/// the request's extensions.
///
/// A refusal is the catalog's error object, with its status and `Retry-After`.
///
/// A request that an HTTP-bound tool sends with a reservation is admitted and billed already. The layer
/// verifies the reservation against the store that it shares with that server, and takes nothing more.
#[derive(Clone)]
pub struct LimitLayer(Arc<Gate>);

/// The service that a [`LimitLayer`] makes.
#[derive(Clone, Debug)]
pub struct Limited<S> {
    layer: LimitLayer,
    inner: S,
}

/// The units of work that a response stands for. Put it in the response's extensions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Work(pub u64);

/// A request's arguments, which fit its tool's input schema. The layer of [`Server::tool_layer`] puts
/// them in the request's extensions.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Arguments(pub Value);

impl Server {
    /// A layer for a route that does what a tool does: [`Route::layer`] of that tool's route, which also
    /// repairs and checks the arguments as a call over MCP does. The handler finds them as [`Arguments`].
    pub fn tool_layer(
        &self,
        tool: &str,
        access: Access,
        arguments: impl Fn(&Parts) -> Map<String, Value> + Send + Sync + 'static,
    ) -> Result<LimitLayer, RouteError> {
        Ok(LimitLayer(Arc::new(Gate::new(
            self.limiter().tool_route(tool)?,
            access,
            Box::new(arguments),
            true,
        ))))
    }
}

impl Route {
    /// A layer that puts this route's limits in front of a service, for those whom `access` lets in.
    ///
    /// `arguments` gives a request as the arguments that the tool's conditions and paging look at.
    /// Where there are none, pass `|_| Map::new()`. They are checked only if the tool has guards.
    /// [`Server::tool_layer`] always checks them.
    pub fn layer(
        self,
        access: Access,
        arguments: impl Fn(&Parts) -> Map<String, Value> + Send + Sync + 'static,
    ) -> LimitLayer {
        LimitLayer(Arc::new(Gate::new(self, access, Box::new(arguments), false)))
    }
}

impl<S> tower_layer::Layer<S> for LimitLayer {
    type Service = Limited<S>;

    fn layer(&self, inner: S) -> Limited<S> {
        Limited { layer: self.clone(), inner }
    }
}

impl<S, In, Out> Service<Request<In>> for Limited<S>
where
    S: Service<Request<In>, Response = Response<Out>, Future: Send, Error: Send> + Clone + Send + 'static,
    In: Send + 'static,
    Out: From<Bytes> + Send + 'static,
{
    type Response = Response<Out>;
    type Error = S::Error;
    type Future = BoxFuture<'static, Result<Response<Out>, S::Error>>;

    fn poll_ready(&mut self, cx: &mut Context<'_>) -> Poll<Result<(), S::Error>> {
        self.inner.poll_ready(cx)
    }

    fn call(&mut self, request: Request<In>) -> Self::Future {
        // The request goes to the service that was found ready, not to its clone.
        let spare = self.clone();
        let Self { layer: LimitLayer(gate), mut inner } = std::mem::replace(self, spare);
        let (head, body) = request.into_parts();
        Box::pin(
            async move { gate.serve(head, move |head| inner.call(Request::from_parts(head, body))).await },
        )
    }
}

impl fmt::Debug for LimitLayer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("LimitLayer").field("route", &self.0.route).field("access", &self.0.access).finish()
    }
}
