//! Takes the request of a [`LimitLayer`](super::LimitLayer) through the pipeline, as a call of its route.

use std::sync::Arc;
use std::sync::atomic::Ordering;

use bytes::Bytes;
use http::header::{CONTENT_TYPE, RETRY_AFTER, WWW_AUTHENTICATE};
use http::request::Parts;
use http::{HeaderValue, Response, StatusCode};
use http_body_util::BodyExt;
use serde_json::{Map, Value, json};
use tokio::sync::oneshot;
use toolcat_spec::{Effect, Tool};

use super::{Arguments, Work};
use crate::admission::reservation::{self, Target};
use crate::call::{Context, Request};
use crate::executors::Execution;
use crate::invoke::{CallResult, Invocation};
use crate::limits::Route;
use crate::operation::Operation;
use crate::transport::http::access::{Access, Denial, Resource};
use crate::transport::http::response::{JSON, Rejection};
use crate::{Call, Caller};

pub(super) type ReadArguments = dyn Fn(&Parts) -> Map<String, Value> + Send + Sync;

pub(super) struct Gate {
    pub route: Route,
    /// The operation of a safe method such as GET. That differs only where no tool says what the route does.
    reading: Arc<Operation>,
    pub access: Access,
    arguments: Box<ReadArguments>,
    /// Whether the arguments are held to the tool's schema.
    validates: bool,
}

/// Marks a request whose reservation is verified, for a further layer on its route.
#[derive(Clone)]
struct Reserved(Caller);

impl Gate {
    pub fn new(route: Route, access: Access, arguments: Box<ReadArguments>, validates: bool) -> Self {
        let Operation { contract, spec, position, .. } = &*route.operation;
        let reading = match position {
            Some(_) => route.operation.clone(),
            None => Operation::new(contract, Tool { effect: Effect::Read, idempotent: true, ..spec.clone() })
                .into(),
        };
        Self { validates: validates || !spec.guards.is_empty(), reading, route, access, arguments }
    }

    /// Answers a request. `inner` passes it to the service behind the layer.
    pub async fn serve<Out, E, F>(
        &self,
        mut head: Parts,
        inner: impl FnOnce(Parts) -> F + Send + 'static,
    ) -> Result<Response<Out>, E>
    where
        Out: From<Bytes> + Send + 'static,
        E: Send + 'static,
        F: Future<Output = Result<Response<Out>, E>> + Send,
    {
        let (caller, is_reserved) = match self.authorize(&mut head).await {
            Ok(authorized) => authorized,
            Err(refused) => return Ok(refused.map(Out::from)),
        };
        let (mut call, validates) = (self.invocation(&head, caller, is_reserved), self.validates);
        if is_reserved {
            // The server that sent the request admits, bills and reports the call.
            if let Err(result) = call.check().await {
                return Ok(error_response(result.into_object()).map(Out::from));
            }
            let arguments = call.take_arguments();
            return inner(extended(head, call.context(), validates.then_some(arguments)))
                .await
                .map(with_work);
        }
        // The pipeline does not know the type of a response, so it gets only the status.
        let (keep, mut kept) = oneshot::channel();
        let route = Execution::Route(Box::new(move |context, arguments| {
            Box::pin(async move {
                let response = inner(extended(head, &context, validates.then_some(arguments))).await;
                if let Some(Work(units)) = response.as_ref().ok().and_then(|it| it.extensions().get()) {
                    context.work.store(*units, Ordering::Relaxed);
                }
                let status = response.as_ref().map_or(StatusCode::INTERNAL_SERVER_ERROR, Response::status);
                let _ = keep.send(response);
                status.as_u16()
            })
        }));
        let finished = call.run(Some(route)).await;
        let mut response = match (finished.result, kept.try_recv()) {
            (CallResult::Responded(_), Ok(response)) => response?,
            (result, _) => error_response(result.into_object()).map(Out::from),
        };
        if let Some(receipt) = finished.receipt {
            response.headers_mut().insert("toolcat-cost", receipt.cost.into());
            if let Some(balance) = receipt.balance {
                response.headers_mut().insert("toolcat-balance", balance.into());
            }
        }
        Ok(response)
    }

    fn invocation(&self, head: &Parts, caller: Caller, is_reserved: bool) -> Invocation {
        let operation = if head.method.is_safe() { &self.reading } else { &self.route.operation };
        let http = Some(self.access.describe(head.clone()));
        let request = Request { http, ..Request::new(caller, self.route.language()) };
        let new = if is_reserved { Invocation::new } else { Invocation::start };
        let mut call = new(&self.route.pipeline, operation.clone(), request, (self.arguments)(head).into());
        call.validates = self.validates;
        call
    }

    /// The caller, and whether it is that of a reservation. One that is not good is refused.
    async fn authorize(&self, head: &mut Parts) -> Result<(Caller, bool), Response<Bytes>> {
        let reserved = match head.headers.remove(reservation::HEADER) {
            Some(ticket) => Some(self.redeem(ticket.to_str().unwrap_or_default(), head).await?),
            None => head.extensions.get().map(|Reserved(caller)| caller.clone()),
        };
        let (is_reserved, tool, scopes) =
            (reserved.is_some(), &self.route.operation.spec, &self.route.contract().scopes);
        let caller = match reserved {
            Some(caller) => {
                head.extensions.insert(Reserved(caller.clone()));
                caller
            }
            None => match self.access.identify(head, Resource::default()).await {
                Ok(caller) => caller.expanded(scopes),
                Err(rejection) => return Err(without_json_rpc(rejection).await),
            },
        };
        if caller.may_use(tool) {
            return Ok((caller, is_reserved));
        }
        let message = format!("This needs a token with these scopes: {}.", tool.scopes.join(", "));
        let challenge = self
            .access
            .challenge(Denial::Scope, Resource { path: None, scopes: &scopes.covering(&tool.scopes) });
        let rejection =
            Rejection::new(StatusCode::FORBIDDEN, &message).with_header(WWW_AUTHENTICATE, &challenge);
        Err(without_json_rpc(rejection).await)
    }

    async fn redeem(&self, ticket: &str, head: &Parts) -> Result<Caller, Response<Bytes>> {
        let target = Target { method: head.method.as_str(), path: head.uri.path(), query: head.uri.query() };
        match self.route.pipeline.env.admission.redeem_reservation(ticket, target).await {
            Ok(Some(caller)) => Ok(caller),
            Ok(None) => {
                tracing::warn!("a reservation is unknown, used or expired; its server must share this store");
                let rejection =
                    Rejection::new(StatusCode::UNAUTHORIZED, "The reservation is unknown, used or expired.");
                Err(without_json_rpc(rejection.with_header(WWW_AUTHENTICATE, "Bearer")).await)
            }
            Err(refusal) => {
                Err(error_response(refusal.to_object(self.route.contract(), self.route.language())))
            }
        }
    }
}

/// The request with what its handler may extract.
fn extended(mut head: Parts, context: &Arc<Context>, checked: Option<Value>) -> Parts {
    head.extensions.insert(context.request.caller.clone());
    head.extensions.insert(Call::stateless(context));
    if let Some(arguments) = checked {
        head.extensions.insert(Arguments(arguments));
    }
    head
}

/// Tells the server that bills a request how much work it took.
fn with_work<Out>(mut response: Response<Out>) -> Response<Out> {
    if let Some(Work(units)) = response.extensions().get().copied() {
        response.headers_mut().insert(reservation::WORK_HEADER, units.into());
    }
    response
}

/// An error object with its status and wait. A notice has no status, and is a bad request.
fn error_response(object: Map<String, Value>) -> Response<Bytes> {
    let object = Value::from(object);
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
