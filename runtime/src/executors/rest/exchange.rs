//! Sends a request, and sends it again where that is safe.

use std::time::Duration;

use bytes::Bytes;
use reqwest::header::{ACCEPT, CONTENT_LENGTH, CONTENT_TYPE, HeaderMap, HeaderValue, LOCATION, RETRY_AFTER};
use reqwest::{Method, StatusCode};
use serde_json::Value;
use tokio::time::{Instant, sleep, timeout};
use toolcat_spec::http::HttpBinding;
use toolcat_spec::{Effect, Tool};

use super::issuer::Unissued;
use super::receive::Received;
use super::statuses::internal;
use super::styles::escape;
use super::{Backends, Request, binding};
use super::{ExecutionError, Returned};
use crate::admission::reservation;
use crate::call::Context;
use crate::executors::Environment;
use crate::memory::Share;
use crate::observe::trace::Trace;
use crate::text::with_sources;

/// The pause before each further attempt.
const BACKOFFS: [Duration; 2] = [Duration::from_millis(100), Duration::from_millis(400)];
const MAX_REDIRECTS: usize = 5;

/// One call's dealings with its back end.
pub(super) struct Exchange<'a> {
    pub env: &'a Environment,
    pub backends: &'a Backends,
    pub context: &'a Context,
    pub tool: &'a Tool,
    pub binding: &'a HttpBinding,
    pub arguments: Value,
    pub request: Request,
    /// Whether the back end has answered with a redirect, and so may have acted.
    pub redirected: bool,
}

/// Why no response came.
pub(super) enum NoResponse {
    /// Nothing was sent.
    Unreachable(reqwest::Error),
    Lost(reqwest::Error),
    Failed(ExecutionError),
}

impl Backends {
    /// Sends a prepared request, and turns the response into a result or an error.
    pub async fn forward(
        &self,
        env: &Environment,
        context: &Context,
        request: Request,
        arguments: Value,
        share: &mut Share,
    ) -> Result<Returned, ExecutionError> {
        let (backends, tool) = (self, &context.operation.spec);
        let binding = binding(tool).expect("only a bound tool has a request");
        Exchange { env, backends, context, tool, binding, arguments, request, redirected: false }
            .run(share)
            .await
    }
}

impl Exchange<'_> {
    async fn run(mut self, share: &mut Share) -> Result<Returned, ExecutionError> {
        let reads = self.tool.effect == Effect::Read;
        let mut backoffs = BACKOFFS.into_iter();
        let mut redirects = 0;
        let mut may_renew = self.request.connection.issuer.is_some();
        if may_renew {
            Box::pin(self.sign_in(false)).await?;
        }
        loop {
            let attempt = self.attempt(share).await;
            // The token may have been revoked. A request that is answered 401 has had no effect.
            let is_unauthorized =
                attempt.as_ref().is_ok_and(|received| received.status == StatusCode::UNAUTHORIZED);
            if is_unauthorized && !self.redirected && std::mem::take(&mut may_renew) {
                Box::pin(self.sign_in(true)).await?;
                continue;
            }
            let may_repeat = match &attempt {
                Ok(received) => {
                    let status = received.status.as_u16();
                    // A back end that names a wait is not asked again before it.
                    reads && (502..=504).contains(&status) && !received.headers.contains_key(RETRY_AFTER)
                }
                Err(NoResponse::Unreachable(_)) => true,
                Err(NoResponse::Lost(_)) => reads,
                Err(NoResponse::Failed(_)) => false,
            };
            let has_time = |backoff: &Duration| *backoff * 2 < self.time_left();
            if may_repeat && let Some(backoff) = backoffs.next().filter(has_time) {
                sleep(backoff).await;
                continue;
            }
            return match attempt {
                Ok(received)
                    if received.status.is_redirection() && received.status != StatusCode::NOT_MODIFIED =>
                {
                    redirects += 1;
                    match self.follow(&received).filter(|()| redirects <= MAX_REDIRECTS) {
                        Some(()) => continue,
                        None => Err(self.unfollowed(received.status)),
                    }
                }
                Ok(received) => match self.refusal(&received) {
                    Some(refusal) => Err(refusal),
                    None => self.answer(received).await,
                },
                Err(NoResponse::Unreachable(error)) => {
                    Err(self.no_response(&self.cause(error), self.redirected))
                }
                Err(NoResponse::Lost(error)) => Err(self.no_response(&self.cause(error), true)),
                Err(NoResponse::Failed(fault)) => Err(fault),
            };
        }
    }

    /// Gives the request a token from the back end's issuer.
    async fn sign_in(&mut self, renews: bool) -> Result<(), ExecutionError> {
        let Request { connection, credential, subject, .. } = &self.request;
        let Some(issuer) = &connection.issuer else { return Ok(()) };
        let issued = timeout(
            self.time_left() / 2,
            issuer.credential(connection, subject.as_deref(), renews.then_some(credential)),
        );
        self.request.credential = match issued.await {
            Ok(Ok(credential)) => credential,
            Ok(Err(Unissued::Subject)) => return Err(self.without_credential()),
            Ok(Err(Unissued::Settings(cause))) => {
                return Err(internal(format!("the back end has no token: {cause}")));
            }
            Ok(Err(Unissued::Unavailable(cause))) => return Err(self.no_response(&cause, false)),
            Err(_) => return Err(self.no_response("its OAuth issuer is too slow", false)),
        };
        Ok(())
    }

    async fn attempt(&self, share: &mut Share) -> Result<Received, NoResponse> {
        let Request { connection, credential, method, url, body, .. } = &self.request;
        // The rare waits are boxed, so that every call does not carry their size.
        let _socket = match connection.sockets.try_acquire() {
            Ok(socket) => Ok(socket),
            // The request must still have time to run.
            Err(_) => {
                Box::pin(timeout(self.time_left() / 2, connection.sockets.acquire())).await.map_err(|_| {
                    let cause = "all connections are in use: raise the limit on open files";
                    NoResponse::Failed(self.no_response(cause, self.redirected))
                })?
            }
        };
        let mut request = reqwest::Request::new(method.clone(), url.clone());
        if !credential.query.is_empty() {
            // A redirect may have repeated them.
            let own = || credential.query.iter().map(String::as_str);
            let others = url
                .query()
                .unwrap_or_default()
                .split('&')
                .filter(|pair| !pair.is_empty() && own().all(|own| own != *pair));
            request.url_mut().set_query(Some(&others.chain(own()).collect::<Vec<_>>().join("&")));
        }
        *request.headers_mut() = self.headers();
        if connection.spec.reservations {
            let url = request.url();
            let target =
                reservation::Target { method: method.as_str(), path: url.path(), query: url.query() };
            let issued =
                Box::pin(self.env.admission.issue_reservation(&self.context.request.caller, target)).await;
            let issued = issued.map_err(|_| {
                NoResponse::Failed(self.no_response("no reservation was made", self.redirected))
            })?;
            request.headers_mut().insert(reservation::HEADER, sensitive(&issued));
        }
        if !body.is_empty() || [Method::POST, Method::PUT, Method::PATCH].contains(method) {
            request.headers_mut().insert(CONTENT_LENGTH, body.len().into());
            *request.body_mut() = Some(body.clone().into());
        }
        let response = connection.client.execute(request).await.map_err(|error| match error {
            _ if error.is_connect() => NoResponse::Unreachable(error),
            // It was never sent, and never can be.
            _ if error.is_builder() && !self.redirected => NoResponse::Failed(internal(self.cause(error))),
            _ => NoResponse::Lost(error),
        })?;
        self.receive(response, share).await
    }

    pub(super) fn time_left(&self) -> Duration {
        self.context.deadline() - Instant::now()
    }

    fn headers(&self) -> HeaderMap {
        let Request { connection, credential, headers, trace_parent, .. } = &self.request;
        let mut headers = headers.clone();
        credential
            .headers
            .iter()
            .for_each(|(name, value)| _ = headers.entry(name).or_insert_with(|| value.clone()));
        headers.entry(ACCEPT).or_insert(HeaderValue::from_static("application/json, */*;q=0.8"));
        // Its own span is the parent, if this server traces. Otherwise the client's trace passes through.
        if let Some(parent) = Trace::current().as_parent().as_ref().or(trace_parent.as_ref()) {
            let values = parent.headers().filter_map(|(name, value)| Some((name, value.try_into().ok()?)));
            values.for_each(|(name, value)| drop(headers.insert(name, value)));
        }
        if connection.spec.identity {
            let caller = &self.context.request.caller;
            let plan =
                caller.plan.as_deref().or(self.env.contract.policy.plans.first().map(|plan| &*plan.name));
            let facts = [
                ("toolcat-account", Some(&*caller.account)),
                ("toolcat-token-id", Some(&*caller.token_id)),
                ("toolcat-plan", plan),
            ];
            for (name, value) in facts.into_iter().filter_map(|(name, value)| Some((name, value?))) {
                headers.insert(name, sensitive(&escape(value)));
            }
        }
        headers
    }

    /// Turns the request to where a redirect leads, if that is the back end's own and keeps its meaning.
    fn follow(&mut self, received: &Received) -> Option<()> {
        let request = &mut self.request;
        let location = request.url.join(received.headers.get(LOCATION)?.to_str().ok()?).ok();
        request.url = location.filter(|location| request.connection.contains(location))?;
        match received.status {
            StatusCode::TEMPORARY_REDIRECT | StatusCode::PERMANENT_REDIRECT => {}
            _ if request.method.is_safe() => {}
            StatusCode::SEE_OTHER => {
                (request.method, request.body, self.redirected) = (Method::GET, Bytes::new(), true);
                request.headers.remove(CONTENT_TYPE);
            }
            // As a GET, a write that was only told to move would seem to have succeeded.
            _ => return None,
        }
        Some(())
    }

    fn cause(&self, error: reqwest::Error) -> String {
        let mut cause = with_sources(&error.without_url());
        self.request.hide_secrets_and_address(&mut cause);
        cause
    }
}

fn sensitive(escaped: &str) -> HeaderValue {
    let mut value = HeaderValue::try_from(escaped).expect("escaped text is visible ASCII");
    value.set_sensitive(true);
    value
}
