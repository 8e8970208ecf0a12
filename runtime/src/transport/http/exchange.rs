//! One request, from its body to its response.

use std::future::poll_fn;
use std::sync::Arc;

use http::header::{ACCEPT, RETRY_AFTER, WWW_AUTHENTICATE};
use http::{HeaderMap, HeaderName, HeaderValue, Response, StatusCode};
use http_body::Body;
use serde_json::Value;
use tokio::sync::mpsc::Receiver;
use tokio::time::sleep;

use super::access::{Denial, Resource};
use super::mirror::PROTOCOL_VERSION;
use super::response::{self, EVENT_STREAM, Form, JSON, RETRY_SECONDS, Rejection, ResponseBody};
use super::running::{Event, QUIET_TIME, Running};
use super::sessions::{Claimant, new_session};
use super::{Transport, body, header, media_type, query};
use crate::Caller;
use crate::call::HttpRequest;
use crate::channel::{Chunks, Outbox, outbox};
use crate::invoke::Detach;
use crate::mcp::{self, Answer, Handling, Incoming, Message, Peer, Recheck, Revision, Status};

const SESSION_ID: HeaderName = HeaderName::from_static("mcp-session-id");

type Responded = Result<Response<ResponseBody>, Rejection>;

/// The forms of response that a client takes.
#[derive(Clone, Copy)]
struct Accepts {
    json: bool,
    stream: bool,
    /// That of a long call. A client that accepts `*/*`, as curl does, expects JSON.
    long_form: Form,
}

impl Accepts {
    fn read(headers: &HeaderMap) -> Result<Self, Rejection> {
        let mut values = headers.get_all(ACCEPT).iter().filter_map(|value| value.to_str().ok()).peekable();
        let (mut json, mut stream) = (values.peek().is_none(), false);
        let mut names_stream = false;
        for sent in values.flat_map(|value| value.split([','])).map(media_type) {
            let is_any = |wanted: [&str; 3]| wanted.iter().any(|wanted| wanted.eq_ignore_ascii_case(sent));
            json |= is_any([JSON, "application/*", "*/*"]);
            stream |= is_any([EVENT_STREAM, "text/*", "*/*"]);
            names_stream |= sent.eq_ignore_ascii_case(EVENT_STREAM);
        }
        if !json && !stream {
            let message = "Send `Accept: application/json, text/event-stream`.";
            return Err(Rejection::new(StatusCode::NOT_ACCEPTABLE, message));
        }
        Ok(Self {
            json,
            stream,
            long_form: if names_stream || !json { Form::EventStream } else { Form::Json },
        })
    }
}

impl Transport {
    pub(super) async fn post(
        &self,
        request: &Arc<HttpRequest>,
        endpoint: usize,
        caller: Caller,
        body: impl Body,
    ) -> Responded {
        let (server, head, headers) = (&self.server.protocol, &request.head, &request.head.headers);
        let narrowing = query::narrowing(server, endpoint, head.uri.query())?;
        let accepts = Accepts::read(headers)?;
        let (incoming, memory) = body::read(&self.requests, headers, body, server).await?;
        if server.pipeline.lifecycle.is_stopped() {
            return Err(Rejection::unavailable("The server is shutting down."));
        }
        let http = Some(request.clone());
        let recheck = incoming.listens().then(|| self.recheck(request, endpoint));
        let mut peer = Peer {
            endpoint,
            narrowing,
            memory,
            http,
            caller,
            recheck,
            session: None,
            outbox: None,
            controls: None,
        };
        let incoming = match incoming {
            Incoming::Single(message) if message.method == "initialize" && !message.is_stateless() => {
                return self.initialize(peer, message, accepts).await;
            }
            incoming => incoming,
        };
        let agreed = self.resume(headers, &mut peer, &incoming).await?;
        let reports = accepts.stream && (incoming.asks_for_progress() || incoming.listens());
        let may_ask = || {
            matches!(accepts.long_form, Form::EventStream)
                && peer.session.as_ref().is_some_and(|it| it.requests().is_some())
        };
        let events = (reports || may_ask()).then(outbox);
        peer.outbox = events.as_ref().map(|(outbox, _)| outbox.clone());
        let mut handling = self.start(headers, peer, incoming, agreed)?;
        let delivery = handling.take_delivery();
        let mut response = self.answer(handling, events, reports, endpoint, accepts).await?;
        response.body_mut().delivery = delivery;
        Ok(response)
    }

    /// `reports` says whether the client has asked for progress or for changes.
    async fn answer(
        &self,
        handling: Handling,
        events: Option<(Outbox, Receiver<Chunks>)>,
        reports: bool,
        endpoint: usize,
        accepts: Accepts,
    ) -> Responded {
        match (handling, events) {
            (Handling::Done(None), _) => Ok(response::empty(StatusCode::ACCEPTED)),
            (Handling::Done(answer), _) => self.deliver(answer, endpoint, accepts),
            (Handling::Running(work, _), Some(events)) if reports => {
                self.report(Running::spawn(work, events), endpoint, accepts).await
            }
            (Handling::Running(mut work, _), mut events) => {
                // The timer is only made if the call does not end at once.
                let first = tokio::select! {
                    biased;
                    answer = &mut work => return self.deliver(answer, endpoint, accepts),
                    Some(request) = async { events.as_mut()?.1.recv().await } => Event::Message(request),
                    () = async { sleep(QUIET_TIME).await } => Event::Quiet,
                };
                Ok(response::stream(
                    first,
                    Some(Running::spawn(work, events.unwrap_or_else(outbox))),
                    accepts.long_form,
                ))
            }
        }
    }

    /// Holds a message to the rules of its revision, and starts it. `agreed` is `None` if it is stateless.
    fn start(
        &self,
        headers: &HeaderMap,
        peer: Peer,
        incoming: Incoming,
        agreed: Option<Revision>,
    ) -> Result<Handling, Rejection> {
        let server = &self.server.protocol;
        let handling = match (incoming, agreed) {
            (Incoming::Single(message), None) if !message.is_request() => Handling::Done(None),
            (Incoming::Single(message), None) => {
                let revision = self.mirrors.check(server, peer.endpoint, headers, &message)?;
                return Ok(mcp::dispatch(server, peer, message, revision));
            }
            (Incoming::Single(message), Some(revision)) => mcp::dispatch(server, peer, message, revision),
            (Incoming::Batch(messages), _) => {
                mcp::dispatch_batch(server, &peer, messages, agreed.unwrap_or(Revision::STATELESS))
            }
        };
        // After a handshake, only a notification cancels a call. A lost connection does not.
        Ok(match handling {
            Handling::Running(work, delivery) => Handling::Running(Box::pin(Detach::new(work)), delivery),
            done => done,
        })
    }

    async fn initialize(&self, peer: Peer, message: Message, accepts: Accepts) -> Responded {
        if !message.is_request() {
            return Ok(response::empty(StatusCode::ACCEPTED));
        }
        let session =
            new_session().map_err(|_| Rejection::unavailable("No MCP session can be opened for now."))?;
        let joined = Peer { session: Some(session.clone()), ..peer.clone() };
        let answer =
            mcp::dispatch(&self.server.protocol, joined, message, Revision::default()).finish().await;
        let mut response = self.deliver(answer, peer.endpoint, accepts)?;
        if session.has_agreed() {
            response.headers_mut().extend(HeaderValue::from_str(&session.id).ok().map(|id| (SESSION_ID, id)));
            self.sessions.open(session, &self.claim(&peer.caller, peer.endpoint)).await?;
        }
        Ok(response)
    }

    /// Puts a peer in the session that it names, and gives the revision of its handshake. A stateless
    /// message has none.
    async fn resume(
        &self,
        headers: &HeaderMap,
        peer: &mut Peer,
        incoming: &Incoming,
    ) -> Result<Option<Revision>, Rejection> {
        let id = match incoming {
            Incoming::Single(message) if message.is_stateless() => return Ok(None),
            Incoming::Single(message) => &message.id,
            Incoming::Batch(_) => &Value::Null,
        };
        let stated =
            header(headers, PROTOCOL_VERSION).map_or(Some(Revision::default()), Revision::with_handshake);
        // Some clients never repeat the id. They are served and counted as stateless ones are.
        let Some(name) = stated.and(header(headers, SESSION_ID)) else { return Ok(stated) };
        let claim = self.claim(&peer.caller, peer.endpoint);
        let session = self.sessions.find(name, &claim).await?.ok_or_else(|| has_ended(id))?;
        Ok(Some(peer.session.insert(session).revision()))
    }

    /// Opens the stream on which an MCP session hears of changes. A client takes a 405 to mean that there is none.
    pub(super) async fn get(&self, request: &Arc<HttpRequest>, endpoint: usize, caller: Caller) -> Responded {
        let (server, head) = (&self.server.protocol, &request.head);
        let takes_stream = Accepts::read(&head.headers).is_ok_and(|accepts| accepts.stream);
        let name = header(&head.headers, SESSION_ID)
            .filter(|_| takes_stream)
            .ok_or_else(Rejection::method_not_allowed)?;
        let session = self
            .sessions
            .find(name, &self.claim(&caller, endpoint))
            .await?
            .ok_or_else(|| has_ended(&Value::Null))?;
        let (narrowing, recheck) =
            (query::narrowing(server, endpoint, head.uri.query())?, Some(self.recheck(request, endpoint)));
        let peer = Peer {
            endpoint,
            narrowing,
            caller,
            recheck,
            session: Some(session),
            memory: None,
            http: None,
            outbox: None,
            controls: None,
        };
        let events = outbox();
        let work = mcp::watch_session(server, peer, events.0.clone())
            .await
            .ok_or_else(Rejection::method_not_allowed)?;
        Ok(response::stream(Event::Quiet, Some(Running::spawn(work, events)), Form::EventStream))
    }

    fn recheck(&self, request: &Arc<HttpRequest>, endpoint: usize) -> Recheck {
        let shared = Arc::new((self.clone(), request.clone()));
        Arc::new(move || {
            let shared = shared.clone();
            Box::pin(async move {
                shared.0.access.identify(&shared.1.head, shared.0.resource(endpoint)).await.ok()
            })
        })
    }

    pub(super) async fn delete(&self, headers: &HeaderMap, endpoint: usize, caller: &Caller) -> Responded {
        if !headers.contains_key(SESSION_ID)
            && header(headers, PROTOCOL_VERSION) == Some(Revision::STATELESS.name())
        {
            return Err(Rejection::method_not_allowed());
        }
        let claim = self.claim(caller, endpoint);
        if !self.sessions.close(session_name(headers)?, &claim).await? {
            return Err(has_ended(&Value::Null));
        }
        Ok(response::empty(StatusCode::NO_CONTENT))
    }

    fn claim<'a>(&'a self, caller: &'a Caller, endpoint: usize) -> Claimant<'a> {
        let endpoint = &self.server.contract().endpoints[endpoint].path;
        Claimant { caller, is_stable: self.access.has_stable_callers(), endpoint }
    }

    /// Answers with a stream once there is progress to send.
    async fn report(&self, mut running: Running, endpoint: usize, accepts: Accepts) -> Responded {
        match poll_fn(|cx| running.poll_event(cx)).await {
            Event::End(answer) => self.deliver(answer, endpoint, accepts),
            first => Ok(response::stream(first, Some(running), Form::EventStream)),
        }
    }

    fn deliver(&self, answer: Option<Answer>, endpoint: usize, accepts: Accepts) -> Responded {
        let as_stream = |answer| Ok(response::stream(Event::End(answer), None, Form::EventStream));
        // A cancelled request gets a stream that ends with no event.
        let Some(answer) = answer else { return as_stream(None) };
        match answer.status {
            Status::Served if accepts.json => Ok(response::json(StatusCode::OK, answer.chunks)),
            Status::Served => as_stream(Some(answer)),
            Status::Unavailable => Err(Rejection::from(answer).with_header(RETRY_AFTER, RETRY_SECONDS)),
            Status::Forbidden(tool) => {
                let contract = self.server.contract();
                let scopes = &contract.scopes.covering(&contract.tools[tool].scopes);
                let challenge =
                    self.access.challenge(Denial::Scope, Resource { scopes, ..self.resource(endpoint) });
                Err(Rejection::from(answer).with_header(WWW_AUTHENTICATE, &challenge))
            }
            _ => Err(answer.into()),
        }
    }
}

fn session_name(headers: &HeaderMap) -> Result<&str, Rejection> {
    let message = "Send the `Mcp-Session-Id` header that `initialize` returned.";
    header(headers, SESSION_ID).ok_or_else(|| Rejection::new(StatusCode::BAD_REQUEST, message))
}

fn has_ended(id: &Value) -> Rejection {
    Rejection::of_request(id, StatusCode::NOT_FOUND, "This MCP session has ended. Send `initialize` again.")
}
