//! An MCP client that speaks HTTP/1.1 over a pipe in memory, as paused time cannot wait for a socket.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use axum::Router;
use axum::body::{Body, Bytes, to_bytes};
use axum::http::{Request, Response, request};
use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use hyper_util::rt::TokioIo;
use hyper_util::service::TowerToHyperService;
use serde_json::{Value, json};
use tokio::task::JoinHandle;
use tokio::time::{Instant, sleep};

use crate::site::MILLISECOND;

const STATELESS: &str = "2026-07-28";
const CAPABILITIES: &str = "io.modelcontextprotocol/clientCapabilities";
const WITH_SESSIONS: &str = "2025-11-25";

/// A client of one endpoint. It speaks the stateless revision until it opens an MCP session.
#[derive(Clone)]
pub struct Client {
    routes: Router,
    pub token: Option<String>,
    endpoint: &'static str,
    session: Option<String>,
    next_id: Arc<AtomicU64>,
}

/// A tool's result, and how long it took to come.
#[derive(Debug)]
pub struct Answer {
    pub result: Value,
    pub took: Duration,
}

/// A call whose answer has not been read.
pub struct Pending {
    client: Client,
    id: u64,
    answer: JoinHandle<Answer>,
}

impl Client {
    pub fn new(routes: Router, token: Option<&str>) -> Self {
        let token = token.map(str::to_owned);
        Self { routes, token, endpoint: "/mcp", session: None, next_id: Default::default() }
    }

    pub fn at(&self, endpoint: &'static str) -> Self {
        Self { endpoint, ..self.clone() }
    }

    /// The same client in a new MCP session.
    pub async fn session(&self) -> Self {
        let message =
            json!({"jsonrpc": "2.0", "id": 0, "method": "initialize", "params": initialize_params()});
        let response = self.send(Request::post(self.endpoint), message.to_string()).await;
        let id = response.headers()["mcp-session-id"].to_str().unwrap();
        let client = Self { session: Some(id.to_owned()), ..self.clone() };
        client.notify("notifications/initialized", json!({})).await;
        client
    }

    pub async fn tools(&self) -> Vec<Value> {
        json_of(&self.request("tools/list", json!({})).await)["result"]["tools"].as_array().unwrap().clone()
    }

    pub async fn tool(&self, name: &str) -> Value {
        self.tools().await.into_iter().find(|tool| tool["name"] == name).unwrap()
    }

    pub async fn call(&self, tool: &str, arguments: Value) -> Answer {
        self.call_as(self.new_id(), json!({"name": tool, "arguments": arguments})).await
    }

    /// Makes a call as a client whose person accepts each confirmation, and waits for the end of a job.
    pub async fn see_through(&self, tool: &str, arguments: Value) -> Answer {
        let (sent, meta) = (Instant::now(), json!({CAPABILITIES: {"elicitation": {}}}));
        let mut params = json!({"name": tool, "arguments": arguments, "_meta": meta});
        let mut answer = self.call_as(self.new_id(), params.clone()).await;
        if answer.result["resultType"] == "input_required" {
            params["inputResponses"] = json!({"confirm": {"action": "accept"}});
            params["requestState"] = answer.result["requestState"].take();
            answer = self.call_as(self.new_id(), params).await;
        }
        while let Some(id) = answer.result["structuredContent"].get("job_id") {
            answer = self.call("job_get", json!({"job_id": id})).await;
        }
        Answer { took: sent.elapsed(), ..answer }
    }

    /// Makes this call several times, one after another, and holds that each succeeds.
    pub async fn repeat(&self, times: usize, tool: &str, arguments: Value) {
        for _ in 0..times {
            self.call(tool, arguments.clone()).await.output();
        }
    }

    /// Starts a call, and lets a millisecond pass so that the server has taken it in.
    pub async fn start(&self, tool: &str, arguments: Value) -> Pending {
        let (client, id) = (self.clone(), self.new_id());
        let params = json!({"name": tool, "arguments": arguments});
        let answer = tokio::spawn(async move { client.call_as(id, params).await });
        sleep(MILLISECOND).await;
        Pending { client: self.clone(), id, answer }
    }

    pub async fn start_many(&self, count: usize, tool: &str, arguments: Value) -> Vec<Pending> {
        let mut calls = Vec::new();
        for _ in 0..count {
            calls.push(self.start(tool, arguments.clone()).await);
        }
        calls
    }

    pub async fn get(&self, path: &str) -> Response<Bytes> {
        self.send(Request::get(path), String::new()).await
    }

    pub async fn request(&self, method: &str, params: Value) -> Response<Bytes> {
        self.post(json!({"jsonrpc": "2.0", "id": self.new_id(), "method": method, "params": params})).await
    }

    async fn notify(&self, method: &str, params: Value) {
        assert_eq!(
            self.post(json!({"jsonrpc": "2.0", "method": method, "params": params})).await.status(),
            202
        );
    }

    fn new_id(&self) -> u64 {
        self.next_id.fetch_add(1, Ordering::Relaxed) + 1
    }

    async fn call_as(&self, id: u64, params: Value) -> Answer {
        let sent = Instant::now();
        let response =
            self.post(json!({"jsonrpc": "2.0", "id": id, "method": "tools/call", "params": params})).await;
        assert_eq!(response.status(), 200, "{response:?}");
        Answer::of(json_of(&response), sent.elapsed())
    }

    async fn post(&self, mut message: Value) -> Response<Bytes> {
        let mut head = Request::post(self.endpoint);
        if let Some(session) = &self.session {
            head = head.header("mcp-protocol-version", WITH_SESSIONS).header("mcp-session-id", session);
        } else {
            head = head.header("mcp-protocol-version", STATELESS);
            head = head.header("mcp-method", message["method"].as_str().unwrap());
            if let Some(name) = message["params"]["name"].as_str().or(message["params"]["uri"].as_str()) {
                head = head.header("mcp-name", name);
            }
            let meta = &mut message["params"]["_meta"];
            meta["io.modelcontextprotocol/protocolVersion"] = STATELESS.into();
            meta.as_object_mut().unwrap().entry(CAPABILITIES).or_insert(json!({}));
        }
        self.send(head, message.to_string()).await
    }

    /// Sends a request on a connection of its own, which closes if the future is dropped.
    async fn send(&self, mut head: request::Builder, body: String) -> Response<Bytes> {
        if let Some(token) = &self.token {
            head = head.header("authorization", format!("Bearer {token}"));
        }
        let head = head
            .header("host", "127.0.0.1")
            .header("content-type", "application/json")
            .header("accept", "application/json, text/event-stream");
        let (near, far) = tokio::io::duplex(1 << 16);
        let app = TowerToHyperService::new(self.routes.clone());
        tokio::spawn(hyper::server::conn::http1::Builder::new().serve_connection(TokioIo::new(far), app));
        let (mut sender, connection) =
            hyper::client::conn::http1::handshake(TokioIo::new(near)).await.unwrap();
        tokio::spawn(connection);
        let (head, body) =
            sender.send_request(head.body(Body::from(body)).unwrap()).await.unwrap().into_parts();
        Response::from_parts(head, to_bytes(Body::new(body), usize::MAX).await.unwrap())
    }
}

impl Pending {
    pub async fn answer(self) -> Answer {
        self.answer.await.unwrap()
    }

    /// Cancels the call as its revision does: by a notification in an MCP session, else by hanging up.
    pub async fn cancel(self) {
        self.answer.abort();
        if self.client.session.is_some() {
            self.client.notify("notifications/cancelled", json!({"requestId": self.id})).await;
        }
        sleep(MILLISECOND).await;
    }
}

impl Answer {
    /// The result in a JSON-RPC response.
    pub fn of(mut response: Value, took: Duration) -> Self {
        assert!(response["result"].is_object(), "not a tool result: {response}");
        Self { result: response["result"].take(), took }
    }

    /// The structured content of a call that must have succeeded.
    #[track_caller]
    pub fn output(&self) -> &Value {
        assert_ne!(self.result["isError"], true, "{}", self.result);
        &self.result["structuredContent"]
    }

    /// The error object of a call that must have failed with this code.
    #[track_caller]
    pub fn error(&self, code: &str) -> &Value {
        let object = &self.result["structuredContent"];
        assert_eq!(
            (&self.result["isError"], &object["code"]),
            (&json!(true), &json!(code)),
            "{}",
            self.result
        );
        object
    }

    /// The same, if the answer must also have come at once.
    #[track_caller]
    pub fn refusal(&self, code: &str) -> &Value {
        assert_eq!(self.took, Duration::ZERO, "{}", self.result);
        self.error(code)
    }

    /// The text of the first content block.
    pub fn text(&self) -> &str {
        self.result["content"][0]["text"].as_str().unwrap()
    }

    /// The cost and the balance that the result states.
    pub fn receipt(&self) -> (u64, u64) {
        let figure = |key: &str| self.result["_meta"][key].as_u64().unwrap();
        (figure("toolcat/cost"), figure("toolcat/balance"))
    }

    /// Holds the result to the tool's published output schema, as clients do.
    #[track_caller]
    pub fn assert_fits(&self, tool: &Value) {
        if let Err(fault) = jsonschema::validate(&tool["outputSchema"], &self.result["structuredContent"]) {
            panic!("{}: {fault}", tool["name"]);
        }
    }
}

pub async fn all_succeed(calls: impl IntoIterator<Item = Pending>) {
    for call in calls {
        call.answer().await.output();
    }
}

pub fn initialize_params() -> Value {
    json!({"protocolVersion": WITH_SESSIONS, "capabilities": {}, "clientInfo": {"name": "tests", "version": "1"}})
}

/// The message in a body. That of a slow call ends a stream of keep-alives.
pub fn json_of(response: &Response<Bytes>) -> Value {
    let event = response.body().split(|byte| *byte == b'\n').find_map(|line| line.strip_prefix(b"data: "));
    serde_json::from_slice(event.unwrap_or(response.body()))
        .unwrap_or_else(|_| panic!("not JSON: {response:?}"))
}

/// The value of a file argument.
pub fn file(name: &str, content: impl AsRef<[u8]>) -> Value {
    json!({"name": name, "content": STANDARD.encode(content)})
}

/// Holds that a JSON string contains some text.
#[track_caller]
pub fn assert_says(text: &Value, part: &str) {
    assert!(text.as_str().is_some_and(|text| text.contains(part)), "{text} lacks {part:?}");
}
