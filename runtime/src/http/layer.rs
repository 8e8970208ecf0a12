//! A tower layer that puts a catalog's limits and ledger in front of a plain HTTP route.

use std::fmt;
use std::sync::Arc;
use std::task::{Context, Poll};

use bytes::Bytes;
use http::header::{CONTENT_TYPE, RETRY_AFTER, WWW_AUTHENTICATE};
use http::request::Parts;
use http::{HeaderValue, Request, Response, StatusCode};
use http_body_util::BodyExt;
use serde_json::{Map, Value, json};
use toolcat_spec::Effect;
use tower_service::Service;

use super::Access;
use super::access::Resource;
use super::listen::PeerAddress;
use super::response::{JSON, Rejection};
use crate::error_object::Draft;
use crate::limits::reservation::{self, Target};
use crate::limits::{Outcome, Permit, Route, RouteError};
use crate::pipeline::check_arguments;
use crate::server::may_use;
use crate::{BoxFuture, Caller, Refusal, Server};

/// Authenticates each request, admits it on a [`Route`], and settles it by its response: a status
/// below 400 is a success. The handler finds the [`Caller`] in the request's extensions.
///
/// A refusal is the catalog's error object, with its status and `Retry-After`.
///
/// A request that an HTTP-bound tool sends with a reservation is admitted and billed already. The layer
/// verifies the reservation against the store that it shares with that server, and takes nothing more.
#[derive(Clone)]
pub struct LimitLayer(Arc<Guard>);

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

type ReadArguments = dyn Fn(&Parts) -> Map<String, Value> + Send + Sync;

struct Guard {
    route: Route,
    access: Access,
    arguments: Box<ReadArguments>,
    /// The server whose tool's manifest the arguments are held to, if they are.
    checked_by: Option<Server>,
}

impl Server {
    /// A layer for a route that does what a tool does: [`Route::layer`] of that tool's route, which also
    /// repairs and checks the arguments as a call over MCP does. The handler finds them as [`Arguments`].
    pub fn tool_layer(
        &self,
        tool: &str,
        access: Access,
        arguments: impl Fn(&Parts) -> Map<String, Value> + Send + Sync + 'static,
    ) -> Result<LimitLayer, RouteError> {
        let (route, checked_by) = (self.limiter().tool_route(tool)?, Some(self.clone()));
        Ok(LimitLayer(Arc::new(Guard { route, access, arguments: Box::new(arguments), checked_by })))
    }
}

impl Route {
    /// A layer that puts this route's limits in front of a service, for those whom `access` lets in.
    ///
    /// `arguments` gives a request as the arguments that the tool's conditions and paging look at.
    /// Where there are none, pass `|_| Map::new()`. They are not checked: [`Server::tool_layer`] does that.
    pub fn layer(
        self,
        access: Access,
        arguments: impl Fn(&Parts) -> Map<String, Value> + Send + Sync + 'static,
    ) -> LimitLayer {
        LimitLayer(Arc::new(Guard { route: self, access, arguments: Box::new(arguments), checked_by: None }))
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
    Out: From<Bytes> + Send,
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
        let Self { layer: LimitLayer(guard), mut inner } = std::mem::replace(self, spare);
        Box::pin(async move {
            let (mut head, body) = request.into_parts();
            match guard.redeem(&mut head).await {
                Ok(true) => return inner.call(Request::from_parts(head, body)).await.map(with_work),
                Ok(false) => {}
                Err(refused) => return Ok(refused.map(Out::from)),
            }
            match guard.admit(&mut head).await {
                Ok(running) => guard.run(running, || inner.call(Request::from_parts(head, body))).await,
                Err(refused) => Ok(refused.map(Out::from)),
            }
        })
    }
}

/// An admitted request. If it is dropped, its client has gone or its handler has panicked.
struct Running {
    permit: Option<Permit>,
    reads: bool,
}

impl Drop for Running {
    fn drop(&mut self) {
        if let Some(permit) = self.permit.take() {
            permit.abandon(match self.reads {
                _ if std::thread::panicking() => Outcome::Failed,
                true => Outcome::Cancelled { work: 0 },
                false => Outcome::Unknown,
            });
        }
    }
}

/// Marks a request whose reservation is verified, for a further layer on its route.
#[derive(Clone)]
struct Reserved(Caller);

/// Tells the server that bills a request how much work it took.
fn with_work<Out>(mut response: Response<Out>) -> Response<Out> {
    if let Some(Work(units)) = response.extensions().get().copied() {
        response.headers_mut().insert(reservation::WORK_HEADER, units.into());
    }
    response
}

impl Guard {
    /// Whether the request has a reservation. One that is not good is refused.
    async fn redeem(&self, head: &mut Parts) -> Result<bool, Response<Bytes>> {
        let caller = match (head.headers.remove(reservation::HEADER), head.extensions.get()) {
            (Some(text), _) => self.verify(text.to_str().unwrap_or_default(), head).await?,
            (None, Some(Reserved(caller))) => caller.clone(),
            (None, None) => return Ok(false),
        };
        self.check_scopes(&caller).await?;
        self.read_arguments(head, &caller).map_err(error_response)?;
        head.extensions.insert(Reserved(caller.clone()));
        head.extensions.insert(caller);
        Ok(true)
    }

    async fn verify(&self, reservation: &str, head: &Parts) -> Result<Caller, Response<Bytes>> {
        let target = Target { method: head.method.as_str(), path: head.uri.path(), query: head.uri.query() };
        let redeemed = self.route.limiter().redeem_reservation(reservation, target).await;
        if let Some(caller) = redeemed.map_err(|refusal| self.refuse(&refusal, true))? {
            return Ok(caller);
        }
        tracing::warn!("a reservation is unknown, used or expired; its server must share this store");
        let rejection =
            Rejection::new(StatusCode::UNAUTHORIZED, "The reservation is unknown, used or expired.");
        Err(without_json_rpc(rejection.with_header(WWW_AUTHENTICATE, "Bearer")).await)
    }

    async fn check_scopes(&self, caller: &Caller) -> Result<(), Response<Bytes>> {
        let Some(tool) = self.route.tool().filter(|tool| !may_use(caller, tool)) else { return Ok(()) };
        let message = format!("This needs a token with these scopes: {}.", tool.scopes.join(", "));
        let rejection = Rejection::new(StatusCode::FORBIDDEN, &message)
            .with_header(WWW_AUTHENTICATE, r#"Bearer error="insufficient_scope""#);
        Err(without_json_rpc(rejection).await)
    }

    async fn admit(&self, head: &mut Parts) -> Result<Running, Response<Bytes>> {
        let peer = head.extensions.get::<PeerAddress>().map(|peer| peer.0);
        let caller = match self.access.identify(head, peer, Resource::default()).await {
            Ok(caller) => caller,
            Err(rejection) => return Err(without_json_rpc(rejection).await),
        };
        let tool = self.route.tool();
        self.check_scopes(&caller).await?;
        let arguments = self.read_arguments(head, &caller).map_err(error_response)?;
        let permit = self.route.admit(&caller, &arguments).await;
        let permit = permit.map_err(|refusal| self.refuse(&refusal, true))?;
        head.extensions.insert(caller);
        let reads = tool.map_or(head.method.is_safe(), |tool| tool.effect == Effect::Read);
        Ok(Running { permit: Some(permit), reads })
    }

    /// The request's arguments, or the error or notice that they earn.
    fn read_arguments(&self, head: &mut Parts, caller: &Caller) -> Result<Map<String, Value>, Value> {
        let sent = (self.arguments)(head);
        let tool = self.route.tool().and_then(|tool| self.route.contract().tool_index(&tool.name));
        let Some((server, tool)) = self.checked_by.as_ref().zip(tool) else { return Ok(sent) };
        let checked = check_arguments(&server.shared, tool, self.language(), caller, sent)?;
        head.extensions.insert(Arguments(checked.clone().into()));
        Ok(checked)
    }

    async fn run<Out: From<Bytes>, E, F>(
        &self,
        mut running: Running,
        call: impl FnOnce() -> F,
    ) -> Result<Response<Out>, E>
    where
        F: Future<Output = Result<Response<Out>, E>>,
    {
        let tool = self.route.tool();
        let retry_safe = tool.map_or(running.reads, |tool| tool.idempotent);
        let answered = match tool.map(|tool| &tool.limits) {
            None => Ok(call().await),
            Some(limits) => tokio::time::timeout(limits.timeout, call()).await.map_err(|_| limits),
        };
        let outcome = match &answered {
            Ok(Ok(response)) if response.status().as_u16() < 400 => {
                Outcome::Success { work: response.extensions().get::<Work>().map_or(0, |work| work.0) }
            }
            Err(_) if !running.reads => Outcome::Unknown,
            _ => Outcome::Failed,
        };
        let permit = running.permit.take().expect("only this takes the permit");
        let receipt = match permit.settle(outcome).await {
            Ok(receipt) => receipt,
            Err(refusal) => return Ok(self.refuse(&refusal, retry_safe).map(Out::from)),
        };
        let mut response = answered.unwrap_or_else(|limits| {
            Ok(self.error(Draft::timeout(limits.timeout_error, limits.timeout), retry_safe).map(Out::from))
        })?;
        response.headers_mut().insert("toolcat-cost", receipt.cost.into());
        if let Some(balance) = receipt.balance {
            response.headers_mut().insert("toolcat-balance", balance.into());
        }
        Ok(response)
    }

    fn refuse(&self, refusal: &Refusal, retry_safe: bool) -> Response<Bytes> {
        self.error(Draft::refusal(refusal, self.route.contract(), self.language()), retry_safe)
    }

    fn error(&self, draft: Draft, retry_safe: bool) -> Response<Bytes> {
        error_response(draft.finish(self.route.contract(), self.language(), retry_safe).into())
    }

    /// That of the catalog's first endpoint.
    fn language(&self) -> usize {
        self.route.contract().endpoints[0].language
    }
}

/// An error object with its status and wait. A notice has no status, and is a bad request.
fn error_response(object: Value) -> Response<Bytes> {
    let mut response = Response::new(object.to_string().into());
    let status = object["http_status"].as_u64().and_then(|status| StatusCode::from_u16(status as u16).ok());
    *response.status_mut() = status.unwrap_or(StatusCode::BAD_REQUEST);
    response.headers_mut().insert(CONTENT_TYPE, HeaderValue::from_static(JSON));
    response.headers_mut().extend(object["retry_after"].as_u64().map(|wait| (RETRY_AFTER, wait.into())));
    response
}

/// The same status, headers and message, for a client that knows nothing of MCP.
async fn without_json_rpc(rejection: Rejection) -> Response<Bytes> {
    let (head, body) = rejection.into_response().into_parts();
    let Ok(body) = body.collect().await;
    let answer: Value = serde_json::from_slice(&body.to_bytes()).unwrap_or_default();
    Response::from_parts(head, json!({"message": answer["error"]["message"]}).to_string().into())
}

impl fmt::Debug for LimitLayer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("LimitLayer").field("route", &self.0.route).field("access", &self.0.access).finish()
    }
}
