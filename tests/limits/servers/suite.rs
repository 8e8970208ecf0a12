//! The tests that every store must pass, run again with Redis and PostgreSQL in the place of SQLite.

use std::process::Command;

use toolcat_test_support::{DURABLE, PostgresServer, RedisServer};

use super::replicas::PATIENT;
use crate::harness::OTHER_STORE;
use crate::model::INTERLEAVINGS;

const SUITE: [&str; 14] = [
    "accounts::",
    "concurrency::",
    "controls::",
    "credits::",
    "edits::",
    "endings::",
    "model::",
    "paging::",
    "prices::",
    "quotas::",
    "rates::",
    "repeats::",
    "routes::",
    "shared::",
];

/// The tests among those that are about a file, or use no store but memory.
const NOT_ABOUT_THE_STORE: [&str; 3] = ["in_no_file", "a_server_in_memory", "a_crowd_of_callers"];

fn run_suite(url: &str) {
    let output = Command::new(std::env::current_exe().unwrap())
        .args(SUITE)
        .args(NOT_ABOUT_THE_STORE.iter().flat_map(|name| ["--skip", name]))
        .env(OTHER_STORE, url)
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
    run_suite(&node.url(PATIENT));
    assert!(node.keys() > 100);
}

#[test]
#[ignore = "needs Redis"]
fn the_store_suite_passes_on_a_cluster() {
    let nodes = RedisServer::cluster();
    run_suite(&nodes[0].url(PATIENT));
    assert!(nodes.iter().all(|node| node.keys() > 30));
}

#[test]
#[ignore = "needs PostgreSQL"]
fn the_store_suite_passes_on_postgres() {
    let server = PostgresServer::start("-c fsync=off");
    run_suite(&server.url(PATIENT));
    assert!(
        server.sql("SELECT count(*) FROM pg_tables WHERE tablename = 'ledger'").parse::<u32>().unwrap() > 50
    );
}
