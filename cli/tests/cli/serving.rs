//! A server in a process of its own, and plain clients for it.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use serde_json::{Value, json};

use crate::harness::{Desk, toolcat};

const PATIENCE: Duration = Duration::from_secs(60);

/// Dropping it ends the process.
pub struct Serving {
    pub child: Child,
    output: Receiver<String>,
    errors: Receiver<String>,
    /// What has been read of standard error.
    pub log: String,
}

fn lines(stream: impl Read + Send + 'static) -> Receiver<String> {
    let (sender, lines) = mpsc::channel();
    std::thread::spawn(move || {
        BufReader::new(stream).lines().try_for_each(|line| sender.send(line.unwrap()))
    });
    lines
}

/// `toolcat serve` with arguments that spaces separate.
pub fn serve(desk: &Desk, arguments: &str) -> Command {
    let mut command = toolcat(&desk.path(""));
    command.arg("serve").args(arguments.split_whitespace());
    command
}

impl Serving {
    pub fn start(command: &mut Command) -> Self {
        let mut child =
            command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        let (output, errors) = (lines(child.stdout.take().unwrap()), lines(child.stderr.take().unwrap()));
        Self { child, output, errors, log: String::new() }
    }

    /// The next line of the log that has this text.
    #[track_caller]
    pub fn logs(&mut self, text: &str) -> String {
        while let Ok(line) = self.errors.recv_timeout(PATIENCE) {
            self.log += &format!("{line}\n");
            if line.contains(text) {
                return line;
            }
        }
        panic!("{text:?} is not in the log:\n{}", self.log);
    }

    /// A client of the address at which the log says that it serves this.
    #[track_caller]
    pub fn http(&mut self, what: &str) -> Http {
        let line = self.logs(&format!("serving {what}"));
        let address = line.split_once("http://").unwrap().1.split_once('/').unwrap().0;
        Http::at(address.to_owned())
    }

    pub fn send(&mut self, message: &Value) {
        writeln!(self.child.stdin.as_mut().unwrap(), "{message}").unwrap();
    }

    /// The next message on standard output.
    #[track_caller]
    pub fn next(&mut self) -> Value {
        serde_json::from_str(&self.output.recv_timeout(PATIENCE).unwrap()).unwrap()
    }

    #[track_caller]
    pub fn ask(&mut self, message: &Value) -> Value {
        self.send(message);
        self.next()["result"].take()
    }

    #[cfg(unix)]
    pub fn terminate(&self) {
        let kill = format!("kill -TERM {}", self.child.id());
        assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
    }

    /// Waits for its end, reads the rest of the log, and gives the exit status.
    pub fn end(&mut self) -> Option<i32> {
        while let Ok(line) = self.errors.recv_timeout(PATIENCE) {
            self.log += &format!("{line}\n");
        }
        self.child.wait().unwrap().code()
    }
}

impl Drop for Serving {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

pub fn request(method: &str, params: Value) -> Value {
    json!({"jsonrpc": "2.0", "id": 1, "method": method, "params": params})
}

pub fn call(tool: &str, arguments: Value) -> Value {
    request("tools/call", json!({"name": tool, "arguments": arguments}))
}

pub fn initialize() -> Value {
    let client = json!({"name": "test", "version": "1"});
    request("initialize", json!({"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": client}))
}

pub fn tool_names(list: &Value) -> Vec<&str> {
    list["tools"].as_array().unwrap().iter().map(|tool| tool["name"].as_str().unwrap()).collect()
}

#[derive(Clone)]
pub struct Http {
    pub address: String,
    headers: String,
}

#[derive(Debug)]
pub struct Response {
    pub status: u16,
    pub head: String,
    pub body: String,
}

impl Http {
    pub fn at(address: String) -> Self {
        Self { address, headers: String::new() }
    }

    pub fn header(&self, name: &str, value: &str) -> Self {
        Self { address: self.address.clone(), headers: format!("{}{name}: {value}\r\n", self.headers) }
    }

    pub fn get(&self, path: &str) -> Response {
        self.try_get(path).unwrap()
    }

    /// `None` if the server closes the connection with no answer.
    pub fn try_get(&self, path: &str) -> Option<Response> {
        self.exchange("GET", path, "")
    }

    pub fn post(&self, message: &Value) -> Response {
        self.header("content-type", "application/json")
            .exchange("POST", "/mcp", &message.to_string())
            .unwrap()
    }

    /// A client in a new MCP session.
    #[track_caller]
    pub fn session(&self) -> Self {
        let response = self.post(&initialize());
        let id = response.head.lines().find_map(|line| line.strip_prefix("mcp-session-id: "));
        self.header("mcp-session-id", id.unwrap_or_else(|| panic!("{response:?}")))
    }

    #[track_caller]
    pub fn ask(&self, message: &Value) -> Value {
        let response = self.post(message);
        assert_eq!(response.status, 200, "{response:?}");
        serde_json::from_str::<Value>(&response.body).unwrap()["result"].take()
    }

    fn exchange(&self, method: &str, path: &str, body: &str) -> Option<Response> {
        let Self { address, headers } = self;
        let mut stream = TcpStream::connect(address).unwrap();
        stream.set_read_timeout(Some(PATIENCE)).unwrap();
        let head =
            format!("host: {address}\r\nconnection: close\r\ncontent-length: {}\r\n{headers}", body.len());
        stream.write_all(format!("{method} {path} HTTP/1.1\r\n{head}\r\n{body}").as_bytes()).ok()?;
        let response = std::io::read_to_string(stream).ok()?;
        let (head, body) = response.split_once("\r\n\r\n")?;
        Some(Response { status: head[9..12].parse().unwrap(), head: head.to_owned(), body: body.to_owned() })
    }
}

/// Reads one request that a server has sent to a test's listener, and gives its head and its body.
pub fn read_request(stream: &TcpStream) -> (String, Vec<u8>) {
    let mut reader = BufReader::new(stream);
    let lines = reader.by_ref().lines().map(Result::unwrap).take_while(|line| !line.is_empty());
    let head = Vec::from_iter(lines).join("\n");
    let length = head.lines().find_map(|line| line.strip_prefix("content-length: ")?.parse().ok());
    let mut body = vec![0; length.unwrap_or(0)];
    reader.read_exact(&mut body).unwrap();
    (head, body)
}

pub fn respond(mut stream: TcpStream, body: &str) {
    let head =
        format!("content-type: application/json\r\nconnection: close\r\ncontent-length: {}", body.len());
    stream.write_all(format!("HTTP/1.1 200 OK\r\n{head}\r\n\r\n{body}").as_bytes()).unwrap();
}
