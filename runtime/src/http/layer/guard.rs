//! What a [`LimitLayer`](super::LimitLayer) does before and after each request.

use bytes::Bytes;
use http::header::{CONTENT_TYPE, RETRY_AFTER, WWW_AUTHENTICATE};
use http::request::Parts;
use http::{HeaderValue, Response, StatusCode};
use http_body_util::BodyExt;
use serde_json::{Map, Value, json};
use toolcat_spec::Effect;

use super::{Arguments, Work};
use crate::error_object::Draft;
use crate::http::access::{Access, Denial, Resource};
use crate::http::response::{JSON, Rejection};
use crate::limits::reservation::{self, Target};
use crate::limits::{Limiter, Outcome, Permit, Route};
use crate::pipeline::{CallResult, check_arguments};
use crate::{Caller, Refusal, Server};

pub(super) type ReadArguments = dyn Fn(&Parts) -> Map<String, Value> + Send + Sync;

pub(super) struct Guard {
    pub route: Route,
    pub access: Access,
    pub arguments: Box<ReadArguments>,
    /// The server whose tool's manifest the arguments are held to, if they are.
    pub checked_by: Option<Server>,
}

/// An admitted request. If it is dropped, its client has gone, its handler has panicked, or the server has shut down.
pub(super) struct Running<'a> {
    limiter: &'a Limiter,
    permit: Option<Permit>,
    reads: bool,
}

impl Drop for Running<'_> {
    fn drop(&mut self) {
        if let Some(permit) = self.permit.take() {
            permit.abandon(match std::thread::panicking() {
                true => Outcome::Failed,
                false => Outcome::dropped(self.reads, self.limiter.is_closed(), 0),
            });
        }
    }
}

/// Marks a request whose reservation is verified, for a further layer on its route.
#[derive(Clone)]
struct Reserved(Caller);

impl Guard {
    /// Whether the request has a reservation. One that is not good is refused.
    pub async fn redeem(&self, head: &mut Parts) -> Result<bool, Response<Bytes>> {
        let caller = match (head.headers.remove(reservation::HEADER), head.extensions.get()) {
            (Some(text), _) => self.verify(text.to_str().unwrap_or_default(), head).await?,
            (None, Some(Reserved(caller))) => caller.clone(),
            (None, None) => return Ok(false),
        };
        self.check_scopes(&caller).await?;
        self.read_arguments(head, &caller).await.map_err(error_response)?;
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
        let Some(tool) = self.route.tool().filter(|tool| !caller.may_use(tool)) else { return Ok(()) };
        let message = format!("This needs a token with these scopes: {}.", tool.scopes.join(", "));
        let scopes = &self.route.contract().scopes.covering(&tool.scopes);
        let challenge = self.access.challenge(Denial::Scope, Resource { path: None, scopes });
        let rejection =
            Rejection::new(StatusCode::FORBIDDEN, &message).with_header(WWW_AUTHENTICATE, &challenge);
        Err(without_json_rpc(rejection).await)
    }

    pub async fn admit(&self, head: &mut Parts) -> Result<Running<'_>, Response<Bytes>> {
        let caller = match self.access.identify(head, Resource::default()).await {
            Ok(caller) => caller.expanded(&self.route.contract().scopes),
            Err(rejection) => return Err(without_json_rpc(rejection).await),
        };
        let tool = self.route.tool();
        self.check_scopes(&caller).await?;
        let arguments = self.read_arguments(head, &caller).await.map_err(error_response)?;
        let permit = self.route.admit(&caller, &arguments).await;
        let permit = permit.map_err(|refusal| self.refuse(&refusal, true))?;
        head.extensions.insert(caller);
        let reads = tool.map_or(head.method.is_safe(), |tool| tool.effect == Effect::Read);
        Ok(Running { limiter: self.route.limiter(), permit: Some(permit), reads })
    }

    /// The request's arguments, or the error or notice that they earn.
    async fn read_arguments(&self, head: &mut Parts, caller: &Caller) -> Result<Map<String, Value>, Value> {
        let sent = (self.arguments)(head);
        let Some((server, tool)) = self.checked_by.as_ref().zip(self.route.position()) else {
            return Ok(sent);
        };
        let mut arguments = Value::from(sent);
        check_arguments(&server.core, tool, self.language(), caller, &mut arguments)
            .await
            .map_err(CallResult::into_object)?;
        let checked = arguments.as_object().cloned().unwrap_or_default();
        head.extensions.insert(Arguments(arguments));
        Ok(checked)
    }

    pub async fn run<Out: From<Bytes>, E, F>(
        &self,
        mut running: Running<'_>,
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
            Ok(_) => Outcome::Failed,
            Err(_) => Outcome::stopped(running.reads),
        };
        let mut permit = running.permit.take().expect("only this takes the permit");
        permit.idempotent = retry_safe;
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
