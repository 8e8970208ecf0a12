//! A billing server in a process of its own, and a plain HTTP client for it.
//!
//! The process is this test binary again, running the same test, which serves when it is told to.

#![cfg(unix)]

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{SocketAddr, TcpStream};
use std::path::Path;
use std::process::{Child, Command, Stdio};

use serde_json::{Value, json};
use toolcat::http::Access;
use toolcat::{Clock, Server, Store};

use crate::harness::{NOON, builder, bundle, time};

const SERVE: &str = "TOOLCAT_TEST_SERVE";

/// The most that a call costs. Below that it costs its `work`, so an amount can name its call.
pub const MOST: u64 = 100_000_000;

/// The store that a server in this folder makes, as it is given none.
pub fn store_in(folder: &Path) -> Store {
    let store = Store::open(folder.join("meter.db")).unwrap();
    store.set_clock(Clock::manual(time(NOON)));
    store
}

/// In a process that [`ServerProcess::start`] started, serves until the process is killed.
pub fn serve_if_asked() {
    serve_this_if_asked(meter);
}

fn meter() -> Server {
    let catalog = "{format: 1, name: meter, unpaid_rate: 1000000/second, quotas: {runs: {resets: daily}},
                    plans: {metered: {quotas: {runs: unlimited}}}}";
    let tool = format!(
        "{{name: run, description: Runs., effect: write, spends: [runs], credits: {{each: 1, per: unit, max: {MOST}}},
          input: {{type: object, additionalProperties: true}}}}"
    );
    builder(bundle(catalog, &[&tool])).clock(Clock::manual(time(NOON))).build().unwrap()
}

/// [`serve_if_asked`], with a server of the test's own.
pub fn serve_this_if_asked(server: impl FnOnce() -> Server) {
    if std::env::var_os(SERVE).is_none() {
        return;
    }
    let (drain, told_to_drain) = tokio::sync::oneshot::channel();
    std::thread::spawn(|| {
        // If the test dies first, its end of the pipe closes.
        io::stdin().read_exact(&mut [0]).unwrap_or_else(|_| std::process::exit(1));
        drain.send(())
    });
    let server = server();
    let service = server.http(Access::authenticator(server.limiter().store().unwrap().clone()));
    tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap().block_on(async {
        let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
        println!("\nlistening on {}", listener.local_addr().unwrap());
        service.serve(listener, async { told_to_drain.await.unwrap() }).await.unwrap();
    });
    std::process::exit(0);
}

/// Dropping it is `kill -9`.
pub struct ServerProcess {
    child: Child,
    pub address: SocketAddr,
}

impl ServerProcess {
    /// Starts a server in this folder, after these shell commands.
    pub fn start(folder: &Path, setup: &str) -> Self {
        let mut child = Command::new("sh")
            .args(["-c", &format!("{setup}\nexec \"$0\" \"$1\" --exact --include-ignored --nocapture")])
            .arg(std::env::current_exe().unwrap())
            .arg(std::thread::current().name().unwrap())
            .env(SERVE, "1")
            .current_dir(folder)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let mut lines = BufReader::new(child.stdout.as_mut().unwrap()).lines();
        let address = lines.find_map(|line| line.unwrap().strip_prefix("listening on ")?.parse().ok());
        Self { address: address.expect("the server starts"), child }
    }

    /// Shuts the server down, and waits until it has gone.
    pub fn drain(mut self) {
        self.child.stdin.as_mut().unwrap().write_all(b"\n").unwrap();
        assert!(self.child.wait().unwrap().success());
    }

    pub fn resident_bytes(&self) -> u64 {
        let status = std::fs::read_to_string(format!("/proc/{}/status", self.child.id())).unwrap();
        let kib = status.lines().find_map(|line| line.strip_prefix("VmRSS:")?.strip_suffix("kB")).unwrap();
        kib.trim().parse::<u64>().unwrap() * 1024
    }
}

impl Drop for ServerProcess {
    fn drop(&mut self) {
        self.child.kill().unwrap();
        self.child.wait().unwrap();
    }
}

pub struct Connection(BufReader<TcpStream>);

impl Connection {
    pub fn open(address: SocketAddr) -> io::Result<Self> {
        TcpStream::connect(address).map(|stream| Self(BufReader::new(stream)))
    }

    /// The result of a call of `run`, or an error if no whole answer came.
    pub fn call(&mut self, token: &str, arguments: Value) -> io::Result<Value> {
        let meta = json!({
            "io.modelcontextprotocol/protocolVersion": "2026-07-28",
            "io.modelcontextprotocol/clientCapabilities": {},
        });
        let params = json!({"name": "run", "arguments": arguments, "_meta": meta});
        let body = json!({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params}).to_string();
        let request = format!(
            "POST /mcp HTTP/1.1\r\nhost: localhost\r\nauthorization: Bearer {token}\r\n\
             content-type: application/json\r\naccept: application/json, text/event-stream\r\n\
             mcp-protocol-version: 2026-07-28\r\nmcp-method: tools/call\r\nmcp-name: run\r\n\
             content-length: {}\r\n\r\n{body}",
            body.len()
        );
        self.0.get_mut().write_all(request.as_bytes())?;
        let mut head = String::new();
        while !head.ends_with("\r\n\r\n") {
            if self.0.read_line(&mut head)? == 0 {
                return Err(io::ErrorKind::UnexpectedEof.into());
            }
        }
        assert!(head.starts_with("HTTP/1.1 200"), "{head}");
        let length = head.lines().find_map(|line| line.strip_prefix("content-length: ")).unwrap();
        let mut body = vec![0; length.parse().unwrap()];
        self.0.read_exact(&mut body)?;
        Ok(serde_json::from_slice::<Value>(&body).unwrap()["result"].take())
    }
}
