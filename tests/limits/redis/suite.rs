//! The tests that every store must pass, run again with Redis in the place of SQLite.

use std::process::Command;

use toolcat_test_support::{DURABLE, RedisServer};

use crate::harness::OTHER_STORE;
use crate::model::INTERLEAVINGS;

const SUITE: [&str; 11] = [
    "accounts::",
    "concurrency::",
    "credits::",
    "edits::",
    "endings::",
    "model::",
    "paging::",
    "quotas::",
    "rates::",
    "routes::",
    "shared::",
];

/// The tests among those that are about a file, or use no store but memory.
const NOT_ABOUT_THE_STORE: [&str; 3] = ["in_no_file", "a_server_in_memory", "a_crowd_of_callers"];

fn run_suite(node: &RedisServer) {
    let output = Command::new(std::env::current_exe().unwrap())
        .args(SUITE)
        .args(NOT_ABOUT_THE_STORE.iter().flat_map(|name| ["--skip", name]))
        .env(OTHER_STORE, node.url("timeout=60s&lease=10m"))
        .env(INTERLEAVINGS, std::env::var(INTERLEAVINGS).unwrap_or("200".into()))
        .output()
        .unwrap();
    let report = String::from_utf8_lossy(&output.stdout);
    assert!(output.status.success(), "{report}{}", String::from_utf8_lossy(&output.stderr));
    assert!(report.contains("agrees_with_the_model ... ok"), "{report}");
}

#[test]
#[ignore = "needs Redis"]
fn the_store_suite_passes_on_one_node() {
    let node = RedisServer::start(DURABLE);
    run_suite(&node);
    assert!(node.keys() > 100);
}

#[test]
#[ignore = "needs Redis"]
fn the_store_suite_passes_on_a_cluster() {
    let nodes = RedisServer::cluster();
    run_suite(&nodes[0]);
    assert!(nodes.iter().all(|node| node.keys() > 30));
}
