//! Three replicas are one service.

use std::collections::BTreeMap;

use serde_json::{Value, json};
use tokio::task::JoinSet;
use toolcat_test_support::{DURABLE, PostgresServer, RedisServer};

use super::fleet::{Fleet, sign_up, with_replicas};
use crate::harness::{eventually, seconds};

/// Long enough that a busy machine is no outage.
pub const PATIENT: &str = "timeout=60s&lease=10m";

fn for_ever() -> Value {
    json!({"ms": 500_000})
}

/// Waits for the next calls to end, and checks how many had each code.
async fn expect(calls: &mut JoinSet<String>, expected: &[(&str, usize)]) {
    let mut found = BTreeMap::<String, usize>::new();
    for _ in 0..expected.iter().map(|(_, count)| count).sum() {
        let next = tokio::time::timeout(seconds(90), calls.join_next());
        *found.entry(next.await.expect("a call ends").unwrap().unwrap()).or_default() += 1;
    }
    assert_eq!(found, expected.iter().map(|(code, count)| (code.to_string(), *count)).collect());
}

#[test]
#[ignore = "needs Redis"]
fn three_replicas_on_one_node_admit_what_one_would() {
    with_replicas(async { mixed_load(&Fleet::start(&RedisServer::start(DURABLE).url(PATIENT))).await });
}

#[test]
#[ignore = "needs Redis"]
fn three_replicas_on_a_cluster_admit_what_one_would() {
    with_replicas(async { mixed_load(&Fleet::start(&RedisServer::cluster()[0].url(PATIENT))).await });
}

#[test]
#[ignore = "needs PostgreSQL"]
fn three_replicas_on_postgres_admit_what_one_would() {
    with_replicas(async { mixed_load(&Fleet::start(&PostgresServer::start("").url(PATIENT))).await });
}

#[test]
#[ignore = "needs PostgreSQL and PgBouncer"]
fn three_replicas_behind_pgbouncer_in_session_mode_admit_what_one_would() {
    with_replicas(async {
        let server = PostgresServer::start("");
        mixed_load(&Fleet::start(&server.pgbouncer("session").url(PATIENT))).await;
    });
}

#[test]
#[ignore = "needs PostgreSQL and PgBouncer"]
fn three_replicas_behind_pgbouncer_in_transaction_mode_admit_what_one_would() {
    with_replicas(async {
        let server = PostgresServer::start("");
        let bouncer = server.pgbouncer("transaction");
        let fleet = &Fleet::start(
            &bouncer.url(&format!("{PATIENT}&pgbouncer=true&listen=127.0.0.1:{}", server.port)),
        );
        mixed_load(fleet).await;
    });
}

async fn mixed_load(fleet: &Fleet) {
    tokio::join!(
        rates_and_quotas(fleet),
        balances(fleet),
        caps(fleet),
        one_at_a_time(fleet),
        queue_order(fleet),
        server_wide_limits(fleet),
        sessions(fleet),
    );
}

async fn rates_and_quotas(fleet: &Fleet) {
    let (_, slow) = sign_up(&fleet.store, "slow", "slow", 0).await;
    let (_, rationed) = sign_up(&fleet.store, "rationed", "rationed", 1000).await;
    let mut rated = fleet.scatter(&slow, 0..24, "idle", json!({})).await;
    let mut counted = fleet.scatter(&rationed, 0..24, "five", json!({})).await;
    expect(&mut rated, &[("ok", 10), ("RATE_LIMITED", 14)]).await;
    expect(&mut counted, &[("ok", 12), ("QUOTA_EXCEEDED", 12)]).await;
    assert_eq!(fleet.store.account("rationed").await.unwrap().balance, 940);
}

async fn balances(fleet: &Fleet) {
    for (name, credits, calls, paid) in [("seven", 7, 2, 1), ("fifty-two", 52, 24, 10)] {
        let (_, user) = sign_up(&fleet.store, name, "open", credits).await;
        let mut running = fleet.scatter(&user, 0..calls, "five", json!({"ms": 20})).await;
        expect(&mut running, &[("ok", paid), ("INSUFFICIENT_CREDITS", calls - paid)]).await;
        assert_eq!(fleet.store.account(name).await.unwrap().balance, 2);
    }
}

async fn caps(fleet: &Fleet) {
    let (caller, user) = sign_up(&fleet.store, "busy", "open", 0).await;
    let mut sessions = Vec::new();
    for turn in 0..3 {
        let session = fleet.wire(turn).await.initialize(&user).await;
        let mut calls = fleet.scatter(&session, 0..12, "idle", for_ever()).await;
        expect(&mut calls, &[("SESSION_BUSY", 4)]).await;
        sessions.push((session, calls));
    }
    assert_eq!(fleet.calls_of(&caller).await, Some(24));
    expect(&mut fleet.scatter(&user, 0..6, "idle", json!({})).await, &[("ACCOUNT_BUSY", 6)]).await;
    for (session, mut calls) in sessions {
        for id in 0..12 {
            // Never on the replica that runs the call.
            fleet.wire(id + 1).await.cancel(&session, id as u64).await;
        }
        expect(&mut calls, &[("cancelled", 8)]).await;
    }
    eventually("the slots came back", async || fleet.calls_of(&caller).await == Some(0)).await;
}

async fn one_at_a_time(fleet: &Fleet) {
    let (_, user) = sign_up(&fleet.store, "solo", "open", 0).await;
    let session = fleet.wire(0).await.initialize(&user).await;
    let mut calls = fleet.scatter(&session, 0..6, "solo", for_ever()).await;
    expect(&mut calls, &[("SESSION_BUSY", 5)]).await;
    assert_eq!(fleet.wire(1).await.send("DELETE", &session, "", &Value::Null).await.unwrap().status, 204);
    expect(&mut calls, &[("cancelled", 1)]).await;
    expect(&mut fleet.scatter(&session, 0..3, "idle", json!({})).await, &[("404", 3)]).await;
}

async fn queue_order(fleet: &Fleet) {
    let (caller, user) = sign_up(&fleet.store, "queue", "open", 100).await;
    let session = fleet.wire(0).await.initialize(&user).await;
    let mut calls = Vec::new();
    for id in 0..6 {
        let arguments = if id == 0 { for_ever() } else { json!({"work": id}) };
        calls.push(fleet.scatter(&session, [id], "line", arguments).await);
        eventually("it was queued", async || fleet.calls_of(&caller).await == Some(id as u64 + 1)).await;
    }
    fleet.wire(1).await.cancel(&session, 0).await;
    for call in &mut calls[1..] {
        expect(call, &[("ok", 1)]).await;
    }
    let ledger = fleet.store.ledger("queue", 5).await.unwrap();
    assert_eq!(ledger.iter().rev().map(|entry| -entry.amount).collect::<Vec<_>>(), [1, 2, 3, 4, 5]);
}

async fn server_wide_limits(fleet: &Fleet) {
    let (ada, ada_user) = sign_up(&fleet.store, "ada", "open", 0).await;
    let (bo, bo_user) = sign_up(&fleet.store, "bo", "open", 0).await;
    let mut codes = Vec::new();
    for calls in [
        fleet.scatter(&ada_user, 0..9, "siren", json!({})).await,
        fleet.scatter(&bo_user, 0..9, "siren", json!({})).await,
    ] {
        codes.extend(calls.join_all().await);
    }
    codes.sort();
    assert_eq!(codes, [["RATE_LIMITED"; 12].as_slice(), &["ok"; 6]].concat());
    let before = fleet.runs_of("bo").await;
    assert_eq!(fleet.runs_of("ada").await + before, 6);

    let gate = fleet.observer.limiter().tool_route("gate").unwrap();
    let holder = gate.admit(&ada, &Default::default()).await.unwrap();
    let mut waiting = fleet.scatter(&bo_user, 1..4, "gate", json!({})).await;
    eventually("they waited, holding no quota", async || {
        fleet.calls_of(&bo).await == Some(3) && fleet.runs_of("bo").await == before
    })
    .await;
    drop(holder);
    expect(&mut waiting, &[("ok", 3)]).await;
    assert_eq!((fleet.runs_of("bo").await, fleet.calls_of(&ada).await), (before + 3, Some(0)));
}

async fn sessions(fleet: &Fleet) {
    let (_, owner) = sign_up(&fleet.store, "owner", "open", 0).await;
    let (_, mut stranger) = sign_up(&fleet.store, "stranger", "open", 0).await;
    let session = fleet.wire(0).await.initialize(&owner).await;
    stranger.session = session.session.clone();
    expect(&mut fleet.scatter(&stranger, 0..3, "idle", json!({})).await, &[("404", 3)]).await;
    assert_eq!(fleet.wire(1).await.send("DELETE", &stranger, "", &Value::Null).await.unwrap().status, 404);
    expect(&mut fleet.scatter(&session, 0..3, "idle", json!({})).await, &[("ok", 3)]).await;
}

#[tokio::test]
#[ignore = "needs Redis"]
async fn a_lowered_limit_on_calls_at_once_holds_although_the_queue_never_empties() {
    let node = RedisServer::start(DURABLE);
    let route = |max: u32| {
        let tool = format!(
            "{{name: run, description: Runs., concurrency: {{max: {max}, per: account}}, queue: 5m}}"
        );
        let catalog = "{format: 1, name: kiln, limits: [{per: account, concurrent: 9}]}";
        let builder = crate::harness::builder(crate::harness::bundle(catalog, &[&tool]));
        let server = builder.store(toolcat::Store::open(node.url(PATIENT)).unwrap()).build().unwrap();
        (server.limiter().tool_route("run").unwrap(), server)
    };
    let ((old, _), (new, server), ada) = (route(2), route(1), toolcat::Caller::new("ada", "ada-1"));
    let none = Default::default();
    let (first, second) = (old.admit(&ada, &none).await.unwrap(), old.admit(&ada, &none).await.unwrap());
    let caller = ada.clone();
    let waiting = tokio::spawn(async move { new.admit(&caller, &none).await });
    let calls =
        async || server.limiter().account_report(&ada).await.unwrap()["concurrency"][0]["used"].clone();
    eventually("it waited", async || calls().await == 3).await;
    first.settle(toolcat::limits::Outcome::Failed).await.unwrap();
    assert_eq!(node.command("ZCARD toolcat:{a:ada}:queue").trim(), "1");
    drop(second);
    drop(waiting.await.unwrap().unwrap());
}
