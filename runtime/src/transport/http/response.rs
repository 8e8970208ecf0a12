//! HTTP responses: one JSON message, a stream of events, or a rejection.

use std::collections::VecDeque;
use std::convert::Infallible;
use std::fmt;
use std::pin::Pin;
use std::task::{Context, Poll, ready};

use bytes::Bytes;
use http::header::{ALLOW, CACHE_CONTROL, CONTENT_TYPE, RETRY_AFTER};
use http::{HeaderName, HeaderValue, Method, Response, StatusCode};
use http_body::{Body, Frame, SizeHint};
use serde_json::Value;

use super::running::{Event, Running};
use crate::channel::Chunks;
use crate::invoke::Delivery;
use crate::mcp::{Answer, ProtocolError, Status, code};

pub(super) const METHODS: &str = "GET, POST, DELETE, OPTIONS";
pub(super) const JSON: &str = "application/json";
pub(super) const EVENT_STREAM: &str = "text/event-stream";

/// The seconds that a 503 asks the client to wait.
pub(super) const RETRY_SECONDS: &str = "3";

/// The body of an [`HttpService`](super::HttpService)'s response.
#[derive(Default)]
pub struct ResponseBody {
    ready: VecDeque<Bytes>,
    /// The call whose events are still to come.
    running: Option<(Running, Form)>,
    pub(super) delivery: Delivery,
}

/// How the events of a call are written.
#[derive(Clone, Copy)]
pub(super) enum Form {
    EventStream,
    /// The answer alone, after the blank lines that keep the connection alive.
    Json,
}

impl ResponseBody {
    fn push(&mut self, event: Event, form: Form) {
        if let Event::End(_) = event {
            self.running = None;
        }
        let text = Bytes::from_static;
        match (event, form) {
            (Event::Message(chunks) | Event::End(Some(Answer { chunks, .. })), Form::EventStream) => {
                self.ready.push_back(text(b"event: message\ndata: "));
                self.ready.extend(chunks);
                self.ready.push_back(text(b"\n\n"));
            }
            (Event::Quiet, Form::EventStream) => self.ready.push_back(text(b": keep-alive\n\n")),
            (Event::End(answer), _) => self.ready.extend(answer.into_iter().flat_map(|answer| answer.chunks)),
            (_, Form::Json) => self.ready.push_back(text(b"\n")),
        }
    }
}

impl Body for ResponseBody {
    type Data = Bytes;
    type Error = Infallible;

    fn poll_frame(
        mut self: Pin<&mut Self>,
        cx: &mut Context<'_>,
    ) -> Poll<Option<Result<Frame<Bytes>, Infallible>>> {
        if self.ready.is_empty()
            && let Some((running, form)) = &mut self.running
        {
            let (event, form) = (ready!(running.poll_event(cx)), *form);
            self.push(event, form);
        }
        let chunk = self.ready.pop_front();
        if self.is_end_stream() {
            self.delivery.sent();
        }
        Poll::Ready(chunk.map(|chunk| Ok(Frame::data(chunk))))
    }

    fn is_end_stream(&self) -> bool {
        self.ready.is_empty() && self.running.is_none()
    }

    fn size_hint(&self) -> SizeHint {
        match self.running {
            None => SizeHint::with_exact(self.ready.iter().map(|chunk| chunk.len() as u64).sum()),
            Some(_) => SizeHint::new(),
        }
    }
}

impl fmt::Debug for ResponseBody {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ResponseBody").finish_non_exhaustive()
    }
}

pub(super) fn empty(status: StatusCode) -> Response<ResponseBody> {
    let mut response = Response::default();
    *response.status_mut() = status;
    response
}

pub(super) fn options() -> Response<ResponseBody> {
    let mut response = empty(StatusCode::NO_CONTENT);
    response.headers_mut().insert(ALLOW, HeaderValue::from_static(METHODS));
    response
}

pub(super) fn json(status: StatusCode, message: Chunks) -> Response<ResponseBody> {
    let mut response = empty(status);
    response.body_mut().ready = message.into();
    response.headers_mut().insert(CONTENT_TYPE, const { HeaderValue::from_static(JSON) });
    response
}

pub(super) fn typed(status: StatusCode, media_type: &'static str, body: Bytes) -> Response<ResponseBody> {
    let mut response = empty(status);
    response.body_mut().ready.push_back(body);
    response.headers_mut().insert(CONTENT_TYPE, HeaderValue::from_static(media_type));
    response
}

/// The answer to any method but GET and HEAD.
pub(super) fn refuse_unless_read(method: &Method) -> Option<Response<ResponseBody>> {
    (method != Method::GET && method != Method::HEAD).then(|| {
        let mut response = empty(StatusCode::METHOD_NOT_ALLOWED);
        response.headers_mut().insert(ALLOW, HeaderValue::from_static("GET, HEAD"));
        response
    })
}

/// A response that starts with this event of a call, and goes on with the rest.
pub(super) fn stream(first: Event, rest: Option<Running>, form: Form) -> Response<ResponseBody> {
    let mut body = ResponseBody { running: rest.map(|rest| (rest, form)), ..ResponseBody::default() };
    body.push(first, form);
    let mut response = Response::new(body);
    let headers = response.headers_mut();
    let media_type = match form {
        Form::EventStream => EVENT_STREAM,
        Form::Json => JSON,
    };
    headers.insert(CONTENT_TYPE, HeaderValue::from_static(media_type));
    headers.insert(CACHE_CONTROL, HeaderValue::from_static("no-cache"));
    headers.insert("x-accel-buffering", HeaderValue::from_static("no"));
    response
}

pub(super) fn status_code(status: &Status) -> StatusCode {
    match status {
        Status::Served => StatusCode::OK,
        Status::BadRequest => StatusCode::BAD_REQUEST,
        Status::UnknownMethod => StatusCode::NOT_FOUND,
        Status::TooLarge => StatusCode::PAYLOAD_TOO_LARGE,
        Status::Unavailable => StatusCode::SERVICE_UNAVAILABLE,
        Status::Forbidden(_) => StatusCode::FORBIDDEN,
    }
}

/// A request that is turned down with a status, and a JSON-RPC error that says why.
pub(super) struct Rejection(Box<Response<ResponseBody>>);

impl Rejection {
    pub fn new(status: StatusCode, message: &str) -> Self {
        Self::of_request(&Value::Null, status, message)
    }

    pub fn of_request(id: &Value, status: StatusCode, message: &str) -> Self {
        let answer = ProtocolError::new(code::REFUSED, message).answer(id, Status::BadRequest);
        Self(Box::new(json(status, answer.chunks)))
    }

    pub fn method_not_allowed() -> Self {
        Self::new(
            StatusCode::METHOD_NOT_ALLOWED,
            "This is an MCP endpoint. Send it JSON-RPC messages by POST.",
        )
        .with_header(ALLOW, METHODS)
    }

    pub fn unavailable(message: &str) -> Self {
        Self::new(StatusCode::SERVICE_UNAVAILABLE, message).with_header(RETRY_AFTER, RETRY_SECONDS)
    }

    pub fn with_header(mut self, name: HeaderName, value: &str) -> Self {
        self.0.headers_mut().extend(HeaderValue::from_str(value).ok().map(|value| (name, value)));
        self
    }

    pub fn into_response(self) -> Response<ResponseBody> {
        *self.0
    }
}

impl From<Answer> for Rejection {
    fn from(answer: Answer) -> Self {
        Self(Box::new(json(status_code(&answer.status), answer.chunks)))
    }
}
