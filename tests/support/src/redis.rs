//! Redis servers of a test's own, on loopback.

use std::net::TcpListener;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::thread::sleep;
use std::time::{Duration, Instant};

use tempfile::TempDir;

/// The settings of `redis-server` that billing needs.
pub const DURABLE: &str = "--appendonly yes --appendfsync always";

/// One server. Dropping it is `kill -9`.
pub struct RedisServer {
    /// Its port on 127.0.0.1.
    pub port: u16,
    settings: String,
    folder: TempDir,
    child: Child,
}

/// A port below those of outgoing connections, so that it stays free while its server restarts.
pub fn free_port() -> u16 {
    let ports = std::iter::repeat_with(|| fastrand::u16(15_000..30_000));
    ports.take(100).find(|port| TcpListener::bind(("127.0.0.1", *port)).is_ok()).expect("a port is free")
}

fn until(what: &str, mut holds: impl FnMut() -> bool) {
    let began = Instant::now();
    while !holds() {
        assert!(began.elapsed() < Duration::from_secs(90), "it never happened that {what}");
        sleep(Duration::from_millis(20));
    }
}

impl RedisServer {
    /// Starts `redis-server` with these arguments, and waits until it answers.
    pub fn start(settings: &str) -> Self {
        Self::start_in(folder(), settings)
    }

    /// A durable server with the keys of an RDB file.
    pub fn from_dump(dump: &Path) -> Self {
        let folder = folder();
        // An append-only file may start with a dump.
        std::fs::copy(dump, folder.path().join("appendonly.aof")).unwrap();
        Self::start_in(folder, DURABLE)
    }

    fn start_in(folder: TempDir, settings: &str) -> Self {
        let port = free_port();
        let server = Self { child: spawn(port, &folder, settings), port, settings: settings.into(), folder };
        server.await_start();
        server
    }

    /// Three durable primaries that share the slots.
    pub fn cluster() -> Vec<Self> {
        let buses = [(); 3].map(|()| free_port());
        let nodes =
            buses.map(|bus| Self::start(&format!("{DURABLE} --cluster-enabled yes --cluster-port {bus}")));
        for (node, slots) in nodes.iter().zip(["0 5460", "5461 10922", "10923 16383"]) {
            node.command(&format!("CLUSTER ADDSLOTSRANGE {slots}"));
            for (other, bus) in nodes.iter().zip(buses) {
                node.command(&format!("CLUSTER MEET 127.0.0.1 {} {bus}", other.port));
            }
        }
        let is_up = |node: &Self| node.command("CLUSTER INFO").contains("cluster_state:ok");
        until("the cluster formed", || nodes.iter().all(is_up));
        nodes.into()
    }

    /// Ends it as a crash would.
    pub fn kill(&mut self) {
        self.child.kill().unwrap();
        self.child.wait().unwrap();
    }

    /// Kills it, and starts it again on what it had written.
    pub fn restart(&mut self) {
        self.kill();
        self.child = spawn(self.port, &self.folder, &self.settings);
        self.await_start();
    }

    /// Its URL as a store, with these options.
    pub fn url(&self, options: &str) -> String {
        format!("redis://127.0.0.1:{}?{options}", self.port)
    }

    /// The answer to a command that must succeed.
    pub fn command(&self, words: &str) -> String {
        self.try_command(words).unwrap_or_else(|| panic!("Redis refused {words}"))
    }

    /// The number of its keys.
    pub fn keys(&self) -> usize {
        self.command("DBSIZE").trim().parse().unwrap()
    }

    /// A figure from `INFO`.
    pub fn figure(&self, name: &str) -> f64 {
        let info = self.command("INFO");
        info.lines().find_map(|line| line.strip_prefix(name)?.strip_prefix(':')?.parse().ok()).unwrap()
    }

    fn await_start(&self) {
        until("Redis started", || self.try_command("DBSIZE").is_some());
    }

    fn try_command(&self, words: &str) -> Option<String> {
        let mut client = Command::new("redis-cli");
        client.args(["-e", "-h", "127.0.0.1", "-p", &self.port.to_string()]).args(words.split(' '));
        let output = client.output().expect("redis-cli is on PATH");
        output.status.success().then(|| String::from_utf8_lossy(&output.stdout).into_owned())
    }
}

/// In memory if it can be: a killed process loses no more there, and nothing waits for a disk.
fn folder() -> TempDir {
    tempfile::tempdir_in("/dev/shm").or_else(|_| tempfile::tempdir()).unwrap()
}

fn spawn(port: u16, folder: &TempDir, settings: &str) -> Child {
    Command::new("redis-server")
        .args(["--bind", "127.0.0.1", "--port", &port.to_string(), "--save", ""])
        .args(settings.split_whitespace())
        .current_dir(folder)
        .stdout(Stdio::null())
        .spawn()
        .expect("redis-server is on PATH")
}

impl Drop for RedisServer {
    fn drop(&mut self) {
        self.kill();
    }
}
