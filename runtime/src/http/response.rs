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
use tokio::sync::mpsc::Receiver;
use tokio::sync::oneshot;

use crate::mcp::{Answer, ProtocolError, Status, code};
use crate::outbox::Chunks;

pub(super) const METHODS: &str = "POST, DELETE, OPTIONS";
pub(super) const JSON: &str = "application/json";
pub(super) const EVENT_STREAM: &str = "text/event-stream";

/// The seconds that a 503 asks the client to wait.
pub(super) const RETRY_SECONDS: &str = "3";

/// The body of an [`HttpService`](super::HttpService)'s response.
#[derive(Default)]
pub struct ResponseBody {
    ready: VecDeque<Bytes>,
    pending: Option<Pending>,
}

/// The rest of a stream: progress for as long as the work runs, and then its answer.
pub(super) struct Pending {
    pub events: Receiver<Chunks>,
    pub answer: oneshot::Receiver<Answer>,
}

impl ResponseBody {
    fn push_event(&mut self, message: Chunks) {
        self.ready.push_back(Bytes::from_static(b"event: message\ndata: "));
        self.ready.extend(message);
        self.ready.push_back(Bytes::from_static(b"\n\n"));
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
            && let Some(Pending { events, answer }) = &mut self.pending
        {
            if let Some(message) = ready!(events.poll_recv(cx)) {
                self.push_event(message);
            } else {
                let answer = ready!(Pin::new(answer).poll(cx));
                self.pending = None;
                answer.into_iter().for_each(|answer| self.push_event(answer.chunks));
            }
        }
        Poll::Ready(self.ready.pop_front().map(|chunk| Ok(Frame::data(chunk))))
    }

    fn is_end_stream(&self) -> bool {
        self.ready.is_empty() && self.pending.is_none()
    }

    fn size_hint(&self) -> SizeHint {
        match self.pending {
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

pub(super) fn stream(first: Option<Chunks>, pending: Option<Pending>) -> Response<ResponseBody> {
    let mut body = ResponseBody { ready: VecDeque::new(), pending };
    first.into_iter().for_each(|message| body.push_event(message));
    let mut response = Response::new(body);
    let headers = response.headers_mut();
    headers.insert(CONTENT_TYPE, HeaderValue::from_static(EVENT_STREAM));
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
