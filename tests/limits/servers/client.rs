//! An HTTP client of which a test can have a thousand.

use std::io;
use std::net::SocketAddr;
use std::time::Duration;

use serde_json::{Value, json};
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::net::TcpStream;
use tokio::time::sleep;

/// A token, and the MCP session that it calls in, if any.
#[derive(Clone)]
pub struct User {
    pub token: String,
    pub session: Option<String>,
}

pub struct Answer {
    pub status: u16,
    session: Option<String>,
    pub body: Value,
}

impl Answer {
    /// `ok`, a tool's error code, `cancelled`, or an HTTP status.
    pub fn code(&self) -> String {
        match (self.status, &self.body["result"]) {
            (200, Value::Null) if self.body.is_null() => "cancelled".into(),
            (200, Value::Null) => self.body.to_string(),
            (200, result) => result["structuredContent"]["code"].as_str().unwrap_or("ok").into(),
            (status, _) => status.to_string(),
        }
    }
}

pub struct Wire {
    stream: BufReader<TcpStream>,
    /// How long it stalls in the middle of each request, and before it reads the answer.
    pub stall: Option<Duration>,
}

impl Wire {
    pub async fn open(address: SocketAddr) -> io::Result<Self> {
        let stream = TcpStream::connect(address).await?;
        stream.set_nodelay(true)?;
        Ok(Self { stream: BufReader::new(stream), stall: None })
    }

    /// The same user in a new MCP session.
    pub async fn initialize(&mut self, user: &User) -> User {
        let params = json!({"protocolVersion": "2025-11-25", "capabilities": {}});
        let message = json!({"jsonrpc": "2.0", "id": 0, "method": "initialize", "params": params});
        let answer = self.send("POST", user, "", &message).await.unwrap();
        User { session: Some(answer.session.expect("a session is opened")), ..user.clone() }
    }

    pub async fn call(&mut self, user: &User, id: u64, tool: &str, arguments: Value) -> io::Result<Answer> {
        let (mut params, mut headers) = (json!({"name": tool, "arguments": arguments}), String::new());
        if user.session.is_none() {
            params["_meta"] = json!({
                "io.modelcontextprotocol/protocolVersion": "2026-07-28",
                "io.modelcontextprotocol/clientCapabilities": {},
            });
            headers =
                format!("mcp-protocol-version: 2026-07-28\r\nmcp-method: tools/call\r\nmcp-name: {tool}\r\n");
        }
        let message = json!({"jsonrpc": "2.0", "id": id, "method": "tools/call", "params": params});
        self.send("POST", user, &headers, &message).await
    }

    pub async fn cancel(&mut self, user: &User, id: u64) {
        let message =
            json!({"jsonrpc": "2.0", "method": "notifications/cancelled", "params": {"requestId": id}});
        assert_eq!(self.send("POST", user, "", &message).await.unwrap().status, 202);
    }

    pub async fn send(
        &mut self,
        method: &str,
        user: &User,
        headers: &str,
        message: &Value,
    ) -> io::Result<Answer> {
        let body = if message.is_null() { String::new() } else { message.to_string() };
        let session = user.session.as_ref().map_or(String::new(), |id| format!("mcp-session-id: {id}\r\n"));
        let request = format!(
            "{method} /mcp HTTP/1.1\r\nhost: localhost\r\nauthorization: Bearer {}\r\n{session}{headers}\
             content-type: application/json\r\ncontent-length: {}\r\n\r\n{body}",
            user.token,
            body.len()
        );
        for piece in request.as_bytes().chunks(self.stall.map_or(usize::MAX, |_| request.len().div_ceil(3))) {
            self.stream.write_all(piece).await?;
            if let Some(stall) = self.stall {
                sleep(stall).await;
            }
        }
        let head = self.read_to_blank_line().await?;
        let header = |name: &str| head.lines().find_map(|line| line.strip_prefix(name));
        let mut body = vec![0; header("content-length: ").map_or(0, |length| length.parse().unwrap())];
        self.stream.read_exact(&mut body).await?;
        if header("transfer-encoding: ").is_some() {
            assert_eq!(self.read_to_blank_line().await?, "0\r\n\r\n", "only a cancelled call gets a stream");
        }
        let (status, session) = (head[9..12].parse().unwrap(), header("mcp-session-id: ").map(String::from));
        Ok(Answer { status, session, body: serde_json::from_slice(&body).unwrap_or_default() })
    }

    async fn read_to_blank_line(&mut self) -> io::Result<String> {
        let mut text = String::new();
        while !text.ends_with("\r\n\r\n") {
            if self.stream.read_line(&mut text).await? == 0 {
                return Err(io::ErrorKind::UnexpectedEof.into());
            }
        }
        Ok(text)
    }
}
