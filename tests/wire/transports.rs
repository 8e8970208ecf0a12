//! Plain clients for HTTP and stdio, which send exactly what a test gives them.

use std::future::poll_fn;
use std::net::{IpAddr, Ipv4Addr, SocketAddr};
use std::pin::Pin;
use std::time::Duration;

use axum::body::{Body, HttpBody, to_bytes};
use axum::http::{HeaderMap, HeaderValue, Request, Response};
use serde_json::{Value, json};
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader, DuplexStream, Lines, duplex};
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::oneshot;
use tokio::task::JoinHandle;
use toolcat::Server;
use toolcat::http::{Access, HttpService, ResponseBody};
use tower_service::Service;

pub const STATELESS: &str = "2026-07-28";
pub const HANDSHAKE: [&str; 3] = ["2025-03-26", "2025-06-18", "2025-11-25"];
pub const VERSION_KEY: &str = "io.modelcontextprotocol/protocolVersion";
pub const CAPABILITIES_KEY: &str = "io.modelcontextprotocol/clientCapabilities";

pub fn request(method: &str, params: Value) -> Value {
    json!({"jsonrpc": "2.0", "id": 1, "method": method, "params": params})
}

pub fn call(tool: &str, arguments: Value) -> Value {
    request("tools/call", json!({"name": tool, "arguments": arguments}))
}

pub fn initialize(version: &str) -> Value {
    let client = json!({"name": "test", "version": "1"});
    request("initialize", json!({"protocolVersion": version, "capabilities": {}, "clientInfo": client}))
}

pub fn cancel(id: impl Into<Value>) -> Value {
    json!({"jsonrpc": "2.0", "method": "notifications/cancelled", "params": {"requestId": id.into()}})
}

pub fn with_id(mut message: Value, id: impl Into<Value>) -> Value {
    message["id"] = id.into();
    message
}

pub fn with_progress(mut message: Value) -> Value {
    message["params"]["_meta"]["progressToken"] = "p".into();
    message
}

pub fn with_capabilities(mut message: Value, capabilities: Value) -> Value {
    message["params"]["_meta"][CAPABILITIES_KEY] = capabilities;
    message
}

pub fn stateless(mut message: Value) -> Value {
    message["params"]["_meta"][VERSION_KEY] = STATELESS.into();
    message["params"]["_meta"].as_object_mut().unwrap().entry(CAPABILITIES_KEY).or_insert(json!({}));
    message
}

/// A request to an HTTP service, with no socket between them.
#[derive(Clone)]
pub struct Http {
    service: HttpService,
    pub method: &'static str,
    pub path: &'static str,
    pub peer: Option<IpAddr>,
    headers: Vec<(String, String)>,
    body: Vec<u8>,
}

impl Http {
    pub fn new(service: HttpService) -> Self {
        let service = service.peer_from(|request| *request.extensions.get()?);
        let peer = Some(Ipv4Addr::LOCALHOST.into());
        Self { service, method: "POST", path: "/mcp", peer, headers: Vec::new(), body: Vec::new() }
            .header("host", "localhost:3000")
            .header("content-type", "application/json")
            .header("accept", "application/json, text/event-stream")
    }

    pub fn local(server: &Server) -> Self {
        Self::new(server.http(Access::local()))
    }

    pub fn header(&self, name: &str, value: &str) -> Self {
        self.without(name).also(name, value)
    }

    pub fn also(&self, name: &str, value: &str) -> Self {
        let mut next = self.clone();
        next.headers.push((name.into(), value.into()));
        next
    }

    pub fn without(&self, name: &str) -> Self {
        let mut next = self.clone();
        next.headers.retain(|header| header.0 != name);
        next
    }

    pub fn method(&self, method: &'static str) -> Self {
        Self { method, ..self.clone() }
    }

    pub fn at(&self, path: &'static str) -> Self {
        Self { path, ..self.clone() }
    }

    pub fn peer(&self, peer: &str) -> Self {
        Self { peer: peer.parse().ok(), ..self.clone() }
    }

    pub fn bytes(&self, body: impl Into<Vec<u8>>) -> Self {
        Self { body: body.into(), ..self.clone() }
    }

    pub fn json(&self, message: Value) -> Self {
        self.bytes(message.to_string())
    }

    /// The message with all the `_meta` and the headers that the stateless revision asks for.
    pub fn stateless(&self, message: Value) -> Self {
        let next = self
            .header("mcp-protocol-version", STATELESS)
            .header("mcp-method", message["method"].as_str().unwrap());
        let name = ["name", "uri", "taskId"].into_iter().find_map(|key| message["params"][key].as_str());
        let named = name.map(|name| next.header("mcp-name", name));
        named.unwrap_or(next).json(stateless(message))
    }

    /// Shakes hands, and gives a request that is in the new MCP session.
    pub async fn session(&self, version: &str) -> Self {
        let answer = self.json(initialize(version)).send().await;
        self.header("mcp-session-id", answer.header("mcp-session-id")).header("mcp-protocol-version", version)
    }

    /// The response, as soon as it has its headers.
    pub fn start(&self) -> impl Future<Output = Response<ResponseBody>> + use<> {
        let mut request = Request::builder().method(self.method).uri(self.path).extension(self.peer);
        for (name, value) in &self.headers {
            request = request.header(name, HeaderValue::from_bytes(value.as_bytes()).unwrap());
        }
        let response = self.service.clone().call(request.body(Body::from(self.body.clone())).unwrap());
        async { response.await.unwrap() }
    }

    pub fn send(&self) -> impl Future<Output = Answer> + use<> {
        let response = self.start();
        async { Answer::read(response.await).await }
    }
}

#[derive(Debug)]
pub struct Answer {
    pub status: u16,
    pub headers: HeaderMap,
    pub text: String,
}

impl Answer {
    pub async fn read(response: Response<ResponseBody>) -> Self {
        let (head, body) = response.into_parts();
        let text = String::from_utf8(to_bytes(Body::new(body), usize::MAX).await.unwrap().into()).unwrap();
        Self { status: head.status.as_u16(), headers: head.headers, text }
    }

    pub fn header(&self, name: &str) -> &str {
        self.headers.get(name).map_or("", |value| value.to_str().unwrap())
    }

    /// The body's one message, or each event of its stream.
    pub fn messages(&self) -> Vec<Value> {
        let parse = |json| serde_json::from_str(json).unwrap_or_else(|_| panic!("not JSON: {json}"));
        match self.header("content-type") {
            "application/json" => vec![parse(&self.text)],
            _ => self.text.lines().filter_map(|line| line.strip_prefix("data: ")).map(parse).collect(),
        }
    }

    pub fn json(&self) -> Value {
        self.messages().pop().unwrap_or_else(|| panic!("no message in {self:?}"))
    }

    #[track_caller]
    pub fn result(&self) -> Value {
        let result = self.json()["result"].take();
        assert!(self.status == 200 && result.is_object(), "no result in {self:?}");
        result
    }

    /// The HTTP status and the JSON-RPC code.
    pub fn fault(&self) -> (u16, i64) {
        (self.status, self.json()["error"]["code"].as_i64().unwrap_or(0))
    }
}

/// The messages of a stream, as they come.
pub struct Events {
    body: ResponseBody,
    unread: String,
}

impl Events {
    pub async fn open(request: Http) -> Self {
        let response = request.start().await;
        assert_eq!(response.status(), 200);
        Self { body: response.into_body(), unread: String::new() }
    }

    /// `None` once it has ended.
    pub async fn next(&mut self) -> Option<Value> {
        loop {
            while let Some((event, rest)) = self.unread.clone().split_once("\n\n") {
                self.unread = rest.to_owned();
                if let Some((_, json)) = event.split_once("data: ") {
                    return serde_json::from_str(json).unwrap();
                }
            }
            let frame = poll_fn(|cx| Pin::new(&mut self.body).poll_frame(cx)).await?.unwrap();
            self.unread += str::from_utf8(frame.data_ref().unwrap()).unwrap();
        }
    }

    /// The next message, which must come.
    pub async fn expect(&mut self) -> Value {
        let next = tokio::time::timeout(Duration::from_secs(60), self.next()).await;
        next.expect("a message comes").expect("the stream is open")
    }

    /// Whether nothing comes for a while. It is for a paused clock.
    pub async fn is_quiet(&mut self) -> bool {
        tokio::time::timeout(Duration::from_secs(5), self.next()).await.is_err()
    }
}

/// The client's end of a stdio connection.
pub struct Pipe {
    pub input: DuplexStream,
    pub output: Lines<BufReader<DuplexStream>>,
    pub serving: JoinHandle<std::io::Result<()>>,
}

impl Pipe {
    pub fn open(stdio: toolcat::Stdio) -> Self {
        let ((input, read), (write, output)) = (duplex(1 << 20), duplex(1 << 20));
        Self {
            input,
            output: BufReader::new(output).lines(),
            serving: tokio::spawn(stdio.serve_on(read, write)),
        }
    }

    pub async fn write(&mut self, bytes: impl AsRef<[u8]>) {
        self.input.write_all(bytes.as_ref()).await.unwrap();
    }

    pub async fn send(&mut self, message: Value) {
        self.write(format!("{message}\n")).await;
    }

    /// `None` once the server has closed its output.
    pub async fn next(&mut self) -> Option<Value> {
        let line = tokio::time::timeout(Duration::from_secs(600), self.output.next_line()).await;
        line.expect("the server answers").unwrap().map(|line| serde_json::from_str(&line).unwrap())
    }

    pub async fn ask(&mut self, message: Value) -> Value {
        self.send(message).await;
        self.next().await.unwrap()
    }

    /// Ends the input, and gives all that the server still sends.
    pub async fn close(mut self) -> Vec<Value> {
        self.input.shutdown().await.unwrap();
        let mut messages = Vec::new();
        while let Some(message) = self.next().await {
            messages.push(message);
        }
        self.serving.await.unwrap().unwrap();
        messages
    }
}

/// A service on a loopback port. Dropping `stop` shuts it down.
pub struct Listening {
    pub address: SocketAddr,
    pub stop: oneshot::Sender<()>,
    pub serving: JoinHandle<std::io::Result<()>>,
}

pub async fn loopback() -> (TcpListener, SocketAddr) {
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let address = listener.local_addr().unwrap();
    (listener, address)
}

pub async fn listen(service: HttpService) -> Listening {
    let ((listener, address), (stop, stopped)) = (loopback().await, oneshot::channel());
    Listening {
        address,
        stop,
        serving: tokio::spawn(service.serve(listener, async { stopped.await.unwrap_or(()) })),
    }
}

/// Sends a stateless call on a connection of its own, which closes after the answer.
pub async fn dial(address: SocketAddr, path: &str, tool: &str, arguments: Value) -> TcpStream {
    let body = stateless(call(tool, arguments)).to_string();
    let request = format!(
        "POST {path} HTTP/1.1\r\nHost: {address}\r\nConnection: close\r\nContent-Type: application/json\r\n\
         MCP-Protocol-Version: {STATELESS}\r\nMcp-Method: tools/call\r\nMcp-Name: {tool}\r\n\
         Content-Length: {}\r\n\r\n{body}",
        body.len()
    );
    let mut stream = TcpStream::connect(address).await.unwrap();
    stream.write_all(request.as_bytes()).await.unwrap();
    stream
}

pub async fn read_all(mut stream: TcpStream) -> String {
    let mut text = String::new();
    tokio::time::timeout(Duration::from_secs(60), stream.read_to_string(&mut text)).await.unwrap().unwrap();
    text
}
