//! Runs the scripts in `tests/node`, which need `node` on `PATH` and `npm ci` to have run there.

use std::io::Write;
use std::process::{Command, Stdio};

use serde_json::Value;

use crate::repo_root;

/// A `node` command that starts in `tests/node`.
#[track_caller]
pub fn node() -> Command {
    let folder = repo_root().join("tests/node");
    assert!(folder.join("node_modules").is_dir(), "this test needs `npm ci` in {}", folder.display());
    let mut command = Command::new("node");
    command.current_dir(folder);
    command
}

/// Has the official TypeScript clients carry out a plan, and gives a report for each. `drive.ts`
/// describes both.
#[track_caller]
pub fn drive_clients(plan: &Value) -> Vec<Value> {
    let mut command = node();
    command.arg("drive.ts").stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut driver = command.spawn().expect("this test needs `node` on PATH");
    let mut input = driver.stdin.take().expect("the input is piped");
    input.write_all(plan.to_string().as_bytes()).expect("the driver reads its plan");
    drop(input);
    let output = driver.wait_with_output().expect("the driver ends");
    assert!(output.status.success(), "a client failed:\n{}", String::from_utf8_lossy(&output.stderr));
    serde_json::from_slice(&output.stdout).expect("the driver prints a JSON array")
}
