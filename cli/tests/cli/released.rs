//! What users stored with a released version opens whole. See `tests/released`.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::Value;
use toolcat::limits::{Limiter, Outcome};
use toolcat::store::EntryKind::{Charge, Starting, TopUp, Unknown};
use toolcat::{AuthError, Authenticator, Clock, Map, Store};
use toolcat_test_support::{RedisServer, repo_root};

use crate::harness::Desk;

fn released(path: &str) -> PathBuf {
    repo_root().join("tests/released/0.1.0").join(path)
}

fn copy(from: &Path, to: &Path) {
    if from.is_file() {
        fs::copy(from, to).unwrap();
        return;
    }
    fs::create_dir_all(to).unwrap();
    for entry in fs::read_dir(from).unwrap().map(Result::unwrap) {
        copy(&entry.path(), &to.join(entry.file_name()));
    }
}

fn desk() -> Desk {
    let desk = Desk::new();
    copy(&released(""), &desk.path(""));
    desk
}

/// Serves the release's catalog from its store, an hour after the crash. It gives `ada`'s use of her limits.
async fn resume(store: Store, kind: &str) -> Value {
    let catalog = toolcat_codegen::internal::load(released("catalog")).unwrap().catalog;
    let clock = Clock::manual("2027-01-02T12:08:00Z".parse::<jiff::Timestamp>().unwrap().try_into().unwrap());
    store.set_clock(clock.clone());
    assert_eq!(store.plans().await.unwrap().unwrap(), ["deck", "cabin"]);
    let contract = toolcat_codegen::internal::emit::contract(&catalog);
    let limiter = Limiter::new(contract.into(), Some(store.clone()), clock).unwrap();

    let tokens: Value = serde_json::from_slice(&fs::read(released("tokens.json")).unwrap()).unwrap();
    let holder = async |name: &str| store.authenticate(tokens[kind][name].as_str().unwrap()).await;
    let (ada, grace) = (holder("ada").await.unwrap(), holder("grace").await.unwrap());
    assert_eq!((grace.plan.as_deref(), grace.scopes.as_deref()), (Some("cabin"), Some(&["book".into()][..])));
    assert_eq!(holder("revoked").await, Err(AuthError::Invalid));
    assert_eq!(store.tokens(Some("ada")).await.unwrap()[0].label.as_deref(), Some("laptop"));
    assert!(!store.add_credits("ada", 500, "invoice-1").await.unwrap().added);

    let permit = limiter.tool_route("book").unwrap().admit(&ada, &Map::new()).await.unwrap();
    permit.settle(Outcome::Success { work: 0 }).await.unwrap();
    let accounts = store.accounts().await.unwrap();
    let balances = Vec::from_iter(accounts.iter().map(|account| (account.balance, account.reserved)));
    assert_eq!(balances, [(492, 0), (93, 0)]);
    let ledger = store.ledger("ada", usize::MAX).await.unwrap();
    assert_eq!(
        Vec::from_iter(ledger.iter().rev().map(|entry| (entry.kind, entry.amount))),
        [(Starting, 20), (TopUp, 500), (Charge, -7), (Charge, -7), (Charge, -7), (Unknown, 0), (Charge, -7)]
    );
    let usage = store.usage("ada").await.unwrap();
    assert_eq!(usage["quotas"][0]["used"], 4);
    usage
}

#[tokio::test]
async fn a_sqlite_store_that_a_killed_server_left_goes_on() {
    let desk = desk();
    let usage = resume(Store::open_existing(desk.path("ferry.db")).unwrap(), "sqlite").await;
    assert_eq!(usage["rates"][0]["used"], 5);
}

/// Its rate windows are keys that expire, so they are not compared.
#[tokio::test]
#[ignore = "needs Redis"]
async fn a_redis_store_that_a_killed_server_left_goes_on() {
    let node = RedisServer::from_dump(&released("ferry.rdb"));
    resume(Store::open_existing(node.url("timeout=60s")).unwrap(), "redis").await;
}

#[test]
fn manifests_publish_the_same_tools_and_keep_their_translations() {
    let desk = desk();
    desk.run("translations update catalog --check").exits(0);
    desk.run("translations status catalog --check").exits(0);
    desk.run("generate catalog --out out").exits(0);
    assert!(desk.files("out/docs/es").values().any(|page| page.contains("El puerto de salida.")));
    let calls = |path| {
        let list: Value = serde_json::from_str(&desk.read(path)).unwrap();
        let tools = list["tools"].as_array().unwrap().iter();
        Vec::from_iter(tools.map(|tool| ["name", "inputSchema", "annotations"].map(|key| tool[key].clone())))
    };
    assert_eq!(calls("out/tools.json"), calls("tools.json"));
}

#[test]
fn an_import_lock_still_tells_the_users_edits_from_the_sources() {
    let desk = desk();
    desk.write("openapi.yaml", desk.read("openapi.yaml").replace("Books a seat.", "Books a berth."));
    desk.run("import openapi.yaml --out catalog").exits(0);
    let book = desk.yaml("catalog/tools/book.yaml");
    assert_eq!(book["description"], "Books a berth.");
    assert_eq!((&book["effect"], &book["credits"]), (&"write".into(), &7.into()));
}
