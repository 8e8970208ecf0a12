//! Redis servers of a test's own, on loopback.

use std::net::TcpListener;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::thread::sleep;
use std::time::{Duration, Instant};

use tempfile::TempDir;

/// The settings of `redis-server` that billing needs.
pub const DURABLE: &str = "--appendonly yes --appendfsync always";

/// The file in a server's folder that it reads, if it is there.
const CONFIGURATION: &str = "server.conf";

/// One server. Dropping it is `kill -9`.
pub struct RedisServer {
    /// Its port on 127.0.0.1.
    pub port: u16,
    program: &'static str,
    settings: String,
    folder: TempDir,
    child: Child,
}

/// A port below those of outgoing connections, so that it stays free while its server restarts.
pub fn free_port() -> u16 {
    let ports = std::iter::repeat_with(|| fastrand::u16(15_000..30_000));
    ports.take(100).find(|port| TcpListener::bind(("127.0.0.1", *port)).is_ok()).expect("a port is free")
}

pub(crate) fn until(what: &str, mut holds: impl FnMut() -> bool) {
    let began = Instant::now();
    while !holds() {
        assert!(began.elapsed() < Duration::from_secs(90), "it never happened that {what}");
        sleep(Duration::from_millis(20));
    }
}

impl RedisServer {
    /// Starts `redis-server` with these arguments, and waits until it answers.
    pub fn start(settings: &str) -> Self {
        Self::start_of("redis-server", settings)
    }

    /// The same with another program, such as `valkey-server`.
    pub fn start_of(program: &'static str, settings: &str) -> Self {
        Self::start_in(folder(), program, settings)
    }

    /// A durable replica of this server, once it is in step.
    pub fn replica(&self) -> Self {
        self.command("CONFIG SET repl-diskless-sync-delay 0");
        let settings = format!("{DURABLE} --repl-diskless-sync-delay 0 --replicaof 127.0.0.1 {}", self.port);
        let replica = Self::start_of(self.program, &settings);
        let line = format!("port={},state=online", replica.port);
        until("the replica was in step", || self.command("INFO replication").contains(&line));
        // The stream only starts with the replica's first report.
        self.command("SET in-step yes");
        until("it got a write", || replica.try_command("GET in-step").is_some_and(|it| it.trim() == "yes"));
        replica
    }

    /// A Sentinel that watches this server as `main`, once it knows these many replicas.
    pub fn sentinel(&self, replicas: usize) -> Self {
        let folder = folder();
        let settings = format!(
            "sentinel monitor main 127.0.0.1 {} 1\nsentinel down-after-milliseconds main 3000\n",
            self.port
        );
        std::fs::write(folder.path().join(CONFIGURATION), settings).unwrap();
        let sentinel = Self::start_in(folder, self.program, "--sentinel");
        let known = || sentinel.command("SENTINEL REPLICAS main").matches("master-link-status\nok").count();
        until("the Sentinel knew the replicas", || known() == replicas);
        sentinel
    }

    /// A durable server with the keys of an RDB file.
    pub fn from_dump(dump: &Path) -> Self {
        let folder = folder();
        // An append-only file may start with a dump.
        std::fs::copy(dump, folder.path().join("appendonly.aof")).unwrap();
        Self::start_in(folder, "redis-server", DURABLE)
    }

    fn start_in(folder: TempDir, program: &'static str, settings: &str) -> Self {
        let port = free_port();
        let server = Self {
            child: spawn(program, port, &folder, settings),
            program,
            port,
            settings: settings.into(),
            folder,
        };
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

    /// A replica of this node of a cluster, once it is in step.
    pub fn cluster_replica(&self) -> Self {
        let replica = Self::start(&format!("{DURABLE} --cluster-enabled yes --cluster-port {}", free_port()));
        let bus = self.settings.rsplit(' ').next().unwrap();
        self.command("CONFIG SET repl-diskless-sync-delay 0");
        replica.command(&format!("CLUSTER MEET 127.0.0.1 {} {bus}", self.port));
        let follow = format!("CLUSTER REPLICATE {}", self.command("CLUSTER MYID").trim());
        until("it knew its primary", || replica.try_command(&follow).is_some());
        until("the replica was in step", || self.command("INFO replication").contains("state=online"));
        until("it knew every slot", || replica.command("CLUSTER INFO").contains("cluster_state:ok"));
        replica
    }

    /// Ends it as a crash would.
    pub fn kill(&mut self) {
        self.child.kill().unwrap();
        self.child.wait().unwrap();
    }

    /// Kills it, and starts it again on what it had written.
    pub fn restart(&mut self) {
        self.kill();
        self.child = spawn(self.program, self.port, &self.folder, &self.settings);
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
        until("Redis started", || self.try_command("PING").is_some());
    }

    /// The answer to a command, if it succeeds.
    pub fn try_command(&self, words: &str) -> Option<String> {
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

fn spawn(program: &str, port: u16, folder: &TempDir, settings: &str) -> Child {
    Command::new(program)
        .args(folder.path().join(CONFIGURATION).exists().then_some(CONFIGURATION))
        .args(["--bind", "127.0.0.1", "--port", &port.to_string(), "--save", ""])
        .args(settings.split_whitespace())
        .current_dir(folder)
        .stdout(Stdio::null())
        .spawn()
        .expect("the server is on PATH")
}

impl Drop for RedisServer {
    fn drop(&mut self) {
        self.kill();
    }
}
