//! A back end that keeps each request as it came, and answers from a script.

use std::sync::{Arc, Mutex, Once};

use axum::body::{Body, to_bytes};
use axum::http::Request;
use serde_json::Value;
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::net::{TcpListener, TcpStream};
use toolcat::Bundle;
use toolcat::http::HttpService;
use toolcat::{Backend, Server, ServerBuilder, Store, ToolResult};
use tower_service::Service;

pub const TOKEN: &str = "sk-back-end-0123";

pub const STRICT: &str = "backend: {responses: strict}";

/// In a script: close the connection with no answer, or keep it open with none.
pub const HANG_UP: &str = "";
pub const STALL: &str = "stall";

#[derive(Clone, Debug)]
pub struct Seen {
    /// The method and the target.
    pub line: String,
    pub headers: Vec<(String, String)>,
    pub body: Vec<u8>,
}

impl Seen {
    pub fn header(&self, name: &str) -> Option<&str> {
        self.headers.iter().find(|header| header.0 == name).map(|header| &*header.1)
    }

    pub fn json(&self) -> Value {
        serde_json::from_slice(&self.body).unwrap()
    }
}

pub struct Mock {
    pub url: String,
    seen: Arc<Mutex<Vec<Seen>>>,
}

/// A response with this status, these header lines and this body.
pub fn response(status: u16, headers: &[&str], body: &str) -> String {
    let headers: String = headers.iter().map(|line| format!("{line}\r\n")).collect();
    format!(
        "HTTP/1.1 {status} X\r\nconnection: close\r\n{headers}content-length: {}\r\n\r\n{body}",
        body.len()
    )
}

impl Mock {
    /// The last answer of the script serves all further requests.
    pub async fn start(script: &[impl AsRef<[u8]>]) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let mock = Self { url: format!("http://{}", listener.local_addr().unwrap()), seen: Arc::default() };
        let (seen, script) =
            (mock.seen.clone(), Vec::from_iter(script.iter().map(|it| it.as_ref().to_owned())));
        tokio::spawn(async move {
            let mut stalled = Vec::new();
            for answer in script.iter().chain(script.last().into_iter().cycle()) {
                let mut stream = BufReader::new(listener.accept().await.unwrap().0);
                let request = read(&mut stream).await;
                seen.lock().unwrap().push(request);
                if answer == STALL.as_bytes() {
                    stalled.push(stream);
                } else {
                    // The client may have seen enough.
                    let _ = stream.write_all(answer).await;
                }
            }
        });
        mock
    }

    pub async fn ok() -> Self {
        Self::start(&[response(200, &[], "{}")]).await
    }

    /// The requests since this was last asked.
    pub fn take(&self) -> Vec<Seen> {
        std::mem::take(&mut self.seen.lock().unwrap())
    }

    /// Serves a catalog with one tool, `t`, from this back end's `/api`.
    pub fn serve(&self, catalog: &str, tool: &str) -> Server {
        builder(bundle(catalog, tool), &format!("{}/api/", self.url)).build().unwrap()
    }
}

async fn read(stream: &mut BufReader<TcpStream>) -> Seen {
    let mut head = String::new();
    while !head.ends_with("\r\n\r\n") {
        assert_ne!(stream.read_line(&mut head).await.unwrap(), 0);
    }
    let headers = head.lines().skip(1).filter_map(|line| line.split_once(": "));
    let mut seen = Seen {
        line: head.split(" HTTP/1.1").next().unwrap().to_owned(),
        headers: headers.map(|(name, value)| (name.into(), value.into())).collect(),
        body: Vec::new(),
    };
    seen.body.resize(seen.header("content-length").map_or(0, |length| length.parse().unwrap()), 0);
    stream.read_exact(&mut seen.body).await.unwrap();
    seen
}

pub fn bundle(catalog: &str, tool: &str) -> Bundle {
    let files = [
        ("catalog.yaml", format!("format: 1\nname: library\n{catalog}")),
        ("tools/t.yaml", format!("name: t\ndescription: Does it.\n{tool}")),
    ];
    let loaded = toolcat_codegen::internal::load_texts(&files).unwrap_or_else(|report| panic!("{report}"));
    toolcat_codegen::internal::emit::bundle(&loaded.catalog)
}

pub fn builder(bundle: Bundle, url: &str) -> ServerBuilder {
    ServerBuilder::new(bundle, (), &[]).store(Store::memory()).backend(Backend::new(url).token(TOKEN))
}

pub async fn call(server: &Server, arguments: Value) -> ToolResult {
    server.client().call("t", arguments).await.unwrap()
}

/// Calls over HTTP with these headers and arguments, and gives the response's text.
pub async fn post(service: &HttpService, headers: &[(&str, &str)], arguments: &str) -> String {
    let message = format!(
        r#"{{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{{"name":"t","arguments":{arguments}}}}}"#
    );
    let request = Request::post("/mcp").header("content-type", "application/json");
    let request = headers.iter().fold(request, |request, (name, value)| request.header(*name, *value));
    let response = service.clone().call(request.body(Body::from(message)).unwrap()).await.unwrap();
    String::from_utf8(to_bytes(Body::new(response.into_body()), usize::MAX).await.unwrap().into()).unwrap()
}

/// Calls, and checks the result as a client does: against the output schema that is listed.
pub async fn checked_call(server: &Server, arguments: Value) -> ToolResult {
    let schema = server.client().list_tools().await.unwrap()[0]["outputSchema"].take();
    let validator = jsonschema::options().should_validate_formats(true).build(&schema).unwrap();
    let result = call(server, arguments).await;
    assert!(validator.is_valid(&result.structured), "{} does not fit {schema}", result.structured);
    result
}

/// The one request that a call of a tool sends.
pub async fn sent(tool: &str, arguments: Value) -> Seen {
    let mock = Mock::ok().await;
    let result = call(&mock.serve("", tool), arguments).await;
    assert!(!result.is_error, "{result:?}");
    let [seen] = mock.take().try_into().unwrap();
    seen
}

/// What all tests have logged since this was first called.
pub fn log() -> String {
    struct Writer;
    impl std::io::Write for Writer {
        fn write(&mut self, bytes: &[u8]) -> std::io::Result<usize> {
            LOG.lock().unwrap().extend(bytes);
            Ok(bytes.len())
        }

        fn flush(&mut self) -> std::io::Result<()> {
            Ok(())
        }
    }
    static LOG: Mutex<Vec<u8>> = Mutex::new(Vec::new());
    static STARTED: Once = Once::new();
    // For the whole process, as a subscriber of one thread misses what another thread has logged first.
    STARTED.call_once(|| tracing_subscriber::fmt().with_writer(|| Writer).init());
    String::from_utf8_lossy(&LOG.lock().unwrap()).into_owned()
}
