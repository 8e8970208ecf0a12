//! Helpers that the tests of several packages share.

mod clients;
mod node;
mod postgres;
mod redis;
mod scratch;

use std::path::{Path, PathBuf};

pub use clients::drive_clients;
pub use node::node;
pub use postgres::{PgBouncer, PostgresServer};
pub use redis::{DURABLE, RedisServer, free_port};
pub use scratch::{Run, Scratch, cargo};

/// The root of the workspace.
pub fn repo_root() -> PathBuf {
    let support = Path::new(env!("CARGO_MANIFEST_DIR"));
    support.ancestors().nth(2).expect("this package is two folders below the root").to_owned()
}

/// A path in `../shared`, the reference data beside the repository. It panics if nothing is there.
#[track_caller]
pub fn shared(path: &str) -> PathBuf {
    let path = repo_root().join("../shared").join(path);
    assert!(path.exists(), "this test needs {}", path.display());
    path
}

/// The folder that Cargo builds the running test in.
pub fn target_dir() -> PathBuf {
    let test = std::env::current_exe().expect("the test has a path");
    let target = test.ancestors().find(|dir| dir.join(".rustc_info.json").is_file());
    target.map_or_else(|| repo_root().join("target"), Path::to_owned)
}
