//! Runs the drivers of the official MCP clients. `tests/node/drive.ts` describes their plan and reports.

use std::io::Write;
use std::process::{Command, Stdio};

use serde_json::Value;

use crate::{node, repo_root, target_dir};

/// Has the clients that a plan names carry it out, and gives a report for each. They must be of one
/// language: TypeScript, unless their names start with `python` or `rmcp`.
#[track_caller]
pub fn drive_clients(plan: &Value) -> Vec<Value> {
    let mut command = driver(plan["clients"][0].as_str().unwrap_or_default());
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut driver = command.spawn().unwrap_or_else(|error| panic!("cannot run {command:?}: {error}"));
    let mut input = driver.stdin.take().expect("the input is piped");
    // A driver that cannot start says why below.
    let _ = input.write_all(plan.to_string().as_bytes());
    drop(input);
    let output = driver.wait_with_output().expect("the driver ends");
    assert!(output.status.success(), "a client failed:\n{}", String::from_utf8_lossy(&output.stderr));
    serde_json::from_slice(&output.stdout).expect("the driver prints a JSON array")
}

fn driver(client: &str) -> Command {
    let mut command;
    if client.starts_with("python") {
        command = Command::new("python3");
        command.arg(repo_root().join("tests/python/drive.py"));
    } else if client.starts_with("rmcp") {
        command = Command::new(env!("CARGO"));
        command.args(["run", "--quiet", "--locked", "--target-dir"]).arg(target_dir().join("rmcp"));
        command.current_dir(repo_root().join("tests/rmcp"));
    } else {
        command = node();
        command.arg("drive.ts");
    }
    command
}
