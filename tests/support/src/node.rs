//! Runs the scripts in `tests/node`, which need `node` on `PATH` and `npm ci` to have run there.

use std::process::Command;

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
