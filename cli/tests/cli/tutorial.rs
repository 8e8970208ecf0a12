//! Follows the tutorial and the recipes. `tests/generation` runs the Rust of those that need no project.

use std::fs;
use std::process::Command;

use serde_json::json;
use toolcat_test_support::{cargo, repo_root, target_dir};

use crate::harness::Ended;
use crate::reader::Reader;
use crate::serving::{Serving, call, initialize};

#[test]
#[ignore = "needs nginx and openssl, and builds for a minute"]
fn the_tutorials_project_is_built_translated_published_proxied_and_renamed() {
    let mut reader = Reader::new();
    assert!(reader.follow("tutorial.md").is_empty());
    crate::proxied::follow_the_recipe(&mut reader);
    assert!(reader.follow("recipes/renaming.md").is_empty());
}

#[test]
fn the_commands_of_the_recipe_on_tenants_work() {
    let mut reader = Reader::new();
    assert!(reader.follow("recipes/tenants.md").iter().all(|block| block.kind == "rust"));
    let mut tokens = crate::harness::toolcat(&reader.folder);
    Ended::of(tokens.args(["token", "list", "acme", "--store", "tracker.db"])).exits(0).says("laptop");
}

#[test]
#[ignore = "builds rmcp"]
fn a_server_moves_over_from_rmcp() {
    let (package, target) = (repo_root().join("tests/rmcp"), target_dir().join("rmcp"));
    Ended::of(cargo(&package).args(["build", "--locked", "--target-dir"]).arg(&target)).exits(0);
    let program = target.join("debug/shelves-rmcp");

    // The page says that rmcp does not enforce `minLength`.
    let mut old = Serving::start(&mut Command::new(&program));
    old.ask(&initialize());
    old.send(&json!({"jsonrpc": "2.0", "method": "notifications/initialized"}));
    assert_eq!(old.ask(&call("books_count", json!({"text": ""})))["structuredContent"], json!({"count": 1}));

    let mut reader = Reader::new();
    std::os::unix::fs::symlink(program, reader.folder.join("shelves-rmcp")).unwrap();
    let [quote] = &reader.follow("recipes/from-rmcp.md")[..] else { panic!("a block is not checked") };
    let source = fs::read_to_string(package.join("src/bin/shelves-rmcp.rs")).unwrap();
    assert_eq!(quote.text, source.split_once("\n\n").unwrap().1);
}
