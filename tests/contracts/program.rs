//! The program that `cargo run` starts.

use std::io::{BufRead, BufReader};
use std::net::TcpListener;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use serde_json::Value;

use crate::client::Answer;

pub const PROGRAM: &str = env!("CARGO_BIN_EXE_toolcat-examples");

/// The running program. Dropping it ends it.
pub struct Program {
    child: Child,
    printed: String,
}

impl Program {
    pub fn start(data: &Path, arguments: &[&str]) -> Self {
        let mut command = Command::new(PROGRAM);
        command.args(arguments).env_remove("EXAMPLES_PORT").env("EXAMPLES_DATA", data);
        let mut child = command.stdout(Stdio::piped()).spawn().unwrap();
        let lines = BufReader::new(child.stdout.take().unwrap()).lines().map(Result::unwrap);
        let printed = Vec::from_iter(lines.take_while(|line| !line.contains("Ctrl-C"))).join("\n");
        Self { child, printed }
    }

    /// What is printed after a label, for each service.
    pub fn values(&self, label: &str) -> Vec<&str> {
        self.printed.lines().filter_map(|line| line.trim().strip_prefix(label)).map(str::trim).collect()
    }

    fn requests(&self) -> Vec<String> {
        let paragraphs = self.printed.split("\n\n").map(str::trim);
        paragraphs.filter(|paragraph| paragraph.starts_with("curl ")).map(str::to_owned).collect()
    }
}

impl Drop for Program {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

/// What a command prints in a shell.
fn shell(command: &str) -> String {
    let output = Command::new("sh").args(["-c", command]).env("no_proxy", "127.0.0.1").output().unwrap();
    assert!(output.status.success(), "{command}\n{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

fn paste(request: &str) -> Answer {
    Answer::of(serde_json::from_str::<Value>(&shell(request)).unwrap(), Duration::ZERO)
}

#[cfg(unix)]
#[test]
fn the_printed_requests_work_and_the_balance_outlasts_a_ctrl_c() {
    let data = tempfile::tempdir().unwrap();
    for balance in [999, 998] {
        let mut program = Program::start(&data.path().join("new folder"), &["--port", "0"]);
        let [documents, search] = program.requests().try_into().unwrap();
        let documents = paste(&documents);
        assert_eq!(documents.output()["documents"][0]["name"], "invoice-2041.pdf");
        assert_eq!(documents.receipt(), (1, balance));
        assert_eq!(paste(&search).output()["total"], 2);

        shell(&format!("kill -INT {}", program.child.id()));
        assert!(program.child.wait().unwrap().success());
    }
}

#[cfg(unix)]
#[test]
fn each_services_docs_are_at_the_printed_address() {
    let data = tempfile::tempdir().unwrap();
    let program = Program::start(data.path(), &["--port", "0"]);
    let [paperoffice, publicwww] = program.values("Docs").try_into().unwrap();
    for (url, title) in [(paperoffice, "PaperOffice"), (publicwww, "PublicWWW")] {
        assert!(shell(&format!("curl --fail --location {url}")).contains(title));
        assert!(shell(&format!("curl --fail --location {url}/uk/")).contains(r#"lang="uk""#));
    }
}

#[cfg(unix)]
#[test]
fn it_takes_a_free_port_if_the_usual_one_is_taken() {
    // If this fails, something else has taken the port, which does as well.
    let _taken = TcpListener::bind("127.0.0.1:8700");
    let data = tempfile::tempdir().unwrap();
    let program = Program::start(data.path(), &[]);
    assert!(!program.values("MCP")[0].contains(":8700/"), "{}", program.printed);
    paste(&program.requests()[0]).output();
}

#[test]
fn a_port_that_is_asked_for_and_taken_is_an_error() {
    let (taken, data) = (TcpListener::bind("127.0.0.1:0").unwrap(), tempfile::tempdir().unwrap());
    let port = taken.local_addr().unwrap().port().to_string();
    let output = Command::new(PROGRAM).args(["--port", &port, "--data"]).arg(data.path()).output().unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert!(String::from_utf8_lossy(&output.stderr).contains(&format!("cannot listen on port {port}")));
}
