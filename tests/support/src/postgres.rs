//! PostgreSQL servers and PgBouncers of a test's own, on loopback.

use std::net::TcpStream;
use std::path::Path;
use std::process::{Child, Command, Stdio};

use tempfile::TempDir;

use crate::redis::{free_port, until};

/// One server, with the user and the database `postgres`. Dropping it stops it.
pub struct PostgresServer {
    /// Its port on 127.0.0.1.
    pub port: u16,
    settings: String,
    folder: TempDir,
    child: Child,
}

/// A PgBouncer in front of a server. Dropping it stops it.
pub struct PgBouncer {
    port: u16,
    _folder: TempDir,
    child: Child,
}

impl PostgresServer {
    /// Starts `postgres` with these arguments, and waits until it answers.
    pub fn start(settings: &str) -> Self {
        Self::start_with(settings, |_| {})
    }

    /// The same, after `prepare` has had the data folder.
    pub fn start_with(settings: &str, prepare: impl FnOnce(&Path)) -> Self {
        let (folder, port) = (folder(), free_port());
        let made = unprivileged("initdb", &folder)
            .args("-D data -U postgres -A trust -E UTF8 --no-locale -N".split(' '))
            .output();
        assert!(
            made.as_ref().expect("this test needs PostgreSQL's programs on PATH").status.success(),
            "{made:?}"
        );
        prepare(&folder.path().join("data"));
        hand_over(folder.path());
        let server = Self { child: spawn(&folder, port, settings), port, settings: settings.into(), folder };
        server.await_start();
        server
    }

    /// The URL of its database, with these options.
    pub fn url(&self, options: &str) -> String {
        format!("postgres://postgres@127.0.0.1:{}/postgres?{options}", self.port)
    }

    /// What `psql` prints for a statement.
    pub fn sql(&self, statement: &str) -> String {
        self.try_sql(statement).unwrap()
    }

    /// The same, or else its error.
    pub fn try_sql(&self, statement: &str) -> Result<String, String> {
        let output =
            Command::new("psql").args([&self.url("sslmode=prefer"), "-XAtqc", statement]).output().unwrap();
        let text = |bytes| String::from_utf8_lossy(bytes).trim().to_owned();
        if output.status.success() { Ok(text(&output.stdout)) } else { Err(text(&output.stderr)) }
    }

    /// Ends it with no checkpoint, as a crash would.
    pub fn kill(&mut self) {
        if self.child.try_wait().unwrap().is_none() {
            Command::new("kill").args(["-QUIT", &self.child.id().to_string()]).status().unwrap();
            self.child.wait().unwrap();
        }
    }

    /// Kills it, and starts it again on what it had written.
    pub fn restart(&mut self) {
        self.kill();
        self.child = spawn(&self.folder, self.port, &self.settings);
        self.await_start();
    }

    /// A PgBouncer in this `pool_mode`.
    pub fn pgbouncer(&self, mode: &str) -> PgBouncer {
        let (folder, port) = (folder(), free_port());
        let settings = format!(
            "[databases]\npostgres = host=127.0.0.1 port={} user=postgres\n[pgbouncer]\nlisten_addr = 127.0.0.1\n\
             listen_port = {port}\nunix_socket_dir =\nauth_type = any\npool_mode = {mode}\ndefault_pool_size = 50\n",
            self.port
        );
        std::fs::write(folder.path().join("pgbouncer.ini"), settings).unwrap();
        let child = unprivileged("pgbouncer", &folder)
            .args(["-q", "pgbouncer.ini"])
            .spawn()
            .expect("this test needs PgBouncer");
        let bouncer = PgBouncer { port, _folder: folder, child };
        until("PgBouncer listened", || TcpStream::connect(("127.0.0.1", port)).is_ok());
        bouncer
    }

    fn await_start(&self) {
        until("PostgreSQL answered", || self.try_sql("SELECT").is_ok());
    }
}

impl PgBouncer {
    /// The URL of the database behind it, with these options.
    pub fn url(&self, options: &str) -> String {
        format!("postgres://postgres@127.0.0.1:{}/postgres?{options}", self.port)
    }
}

impl Drop for PostgresServer {
    fn drop(&mut self) {
        self.kill();
    }
}

impl Drop for PgBouncer {
    fn drop(&mut self) {
        let _ = (self.child.kill(), self.child.wait());
    }
}

fn spawn(folder: &TempDir, port: u16, settings: &str) -> Child {
    let mut command = unprivileged("postgres", folder);
    command
        .args(["-D", "data", "-h", "127.0.0.1", "-k", "", "-p", &port.to_string()])
        .args(settings.split_whitespace());
    command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap()
}

fn is_root() -> bool {
    Command::new("id").arg("-u").output().is_ok_and(|output| output.stdout == b"0\n")
}

/// PostgreSQL and PgBouncer refuse to run as root.
fn unprivileged(program: &str, folder: &TempDir) -> Command {
    let mut command = Command::new(if is_root() { "setpriv" } else { "env" });
    if is_root() {
        command.args(["--reuid=nobody", "--regid=nogroup", "--clear-groups"]);
    }
    command.arg(program).current_dir(folder);
    command
}

fn folder() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    hand_over(folder.path());
    folder
}

fn hand_over(folder: &Path) {
    assert!(
        !is_root() || Command::new("chown").args(["-R", "nobody"]).arg(folder).status().unwrap().success()
    );
}
