//! Real failovers under billed load. No charge that a client heard of may be lost.

use std::sync::Arc;
use std::sync::atomic::Ordering::SeqCst;

use tokio::task::JoinSet;
use toolcat::Store;
use toolcat_test_support::{DURABLE, RedisServer, free_port};

use super::audit::Load;
use super::fleet::{Fleet, server, sign_up, with_replicas};
use crate::harness::{eventually, succeed, try_call};

const TIMES: &str = "timeout=5s&lease=10s";

/// Bills through a failover, and checks the ledger on the new primary.
async fn bill_through(url: &str, fail_over: impl AsyncFnOnce(&Load)) {
    let (fleet, load) = (Fleet::start(url), Arc::new(Load::default()));
    let (mut callers, mut workers) = (Vec::new(), JoinSet::new());
    load.aim_at(&fleet);
    for name in ["ada", "bo", "cy", "dee"] {
        let (caller, user) = sign_up(&fleet.store, name, "open", 1 << 50).await;
        workers.extend((0..4).map(|_| load.clone().work(caller.account.clone(), user.clone())));
        callers.push(caller);
    }
    load.goes_on().await;
    fail_over(&load).await;
    load.goes_on().await;
    load.stopped.store(true, SeqCst);
    workers.join_all().await;
    for caller in &callers {
        load.audit(&fleet, caller).await;
    }
    println!("{:?}", load.codes());
}

fn is_primary(node: &RedisServer) -> bool {
    // A Sentinel cuts the connections of a node whose role it changes.
    (0..3).find_map(|_| node.try_command("ROLE")).unwrap().starts_with("master")
}

/// Its first Sentinel is down.
fn sentinel_url(sentinel: &RedisServer) -> String {
    format!("redis+sentinel://127.0.0.1:{},127.0.0.1:{}/main?{TIMES}", free_port(), sentinel.port)
}

/// A replica that has only just started would be taken for the old primary after a restart.
async fn let_age(replica: &RedisServer) {
    eventually("the replica had run a while", async || replica.figure("uptime_in_seconds") > 4.0).await;
}

async fn order_failover(sentinel: &RedisServer, old: &RedisServer) {
    eventually("a failover began", async || sentinel.try_command("SENTINEL FAILOVER main").is_some()).await;
    eventually("the old primary stepped down", async || !is_primary(old)).await;
}

async fn sentinel_fails_over(program: &'static str, replicas: usize) {
    let primary = RedisServer::start_of(program, DURABLE);
    let replicas = Vec::from_iter((0..replicas).map(|_| primary.replica()));
    let sentinel = primary.sentinel(replicas.len());
    let_age(&replicas[replicas.len() - 1]).await;
    bill_through(&sentinel_url(&sentinel), async |_| order_failover(&sentinel, &primary).await).await;
}

#[test]
#[ignore = "needs Redis"]
fn no_charge_is_lost_when_a_sentinel_promotes_one_of_two_replicas() {
    with_replicas(sentinel_fails_over("redis-server", 2));
}

#[test]
#[ignore = "needs Valkey"]
fn no_charge_is_lost_when_a_sentinel_promotes_the_only_replica_of_valkey() {
    with_replicas(sentinel_fails_over("valkey-server", 1));
}

#[test]
#[ignore = "needs Valkey"]
fn no_charge_is_lost_when_the_primary_crashes() {
    with_replicas(async {
        let mut primary = RedisServer::start_of("valkey-server", DURABLE);
        let replica = primary.replica();
        let sentinel = primary.sentinel(1);
        let_age(&replica).await;
        bill_through(&sentinel_url(&sentinel), async |_| {
            primary.kill();
            eventually("the replica was promoted", async || is_primary(&replica)).await;
        })
        .await;
    });
}

#[test]
#[ignore = "needs Redis"]
fn no_charge_is_lost_when_a_replica_takes_over_in_a_cluster() {
    with_replicas(async {
        let nodes = RedisServer::cluster();
        let replicas = Vec::from_iter(nodes.iter().map(RedisServer::cluster_replica));
        bill_through(&nodes[0].url(TIMES), async |load| {
            for (node, replica) in nodes.iter().zip(&replicas) {
                replica.command("CLUSTER FAILOVER TAKEOVER");
                eventually("the old primary stepped down", async || !is_primary(node)).await;
                load.goes_on().await;
            }
        })
        .await;
    });
}

#[tokio::test]
#[ignore = "needs Redis"]
async fn an_old_primary_confirms_nothing_even_to_a_newcomer_that_knows_no_sentinel() {
    let primary = RedisServer::start(DURABLE);
    let replica = primary.replica();
    let url = primary.url("timeout=1s");
    let running = server(&url);
    let store = running.limiter().store().unwrap();
    let (ada, _) = sign_up(store, "ada", "open", 100).await;
    succeed(&running.client().with_caller(ada.clone()), "five", 3).await;

    replica.command("REPLICAOF NO ONE");
    for server in [&running, &server(&url)] {
        let client = server.client().with_caller(ada.clone());
        assert_eq!(try_call(&client, "five").await, "UNAVAILABLE");
        assert_eq!(try_call(&client, "idle").await, "ok");
    }
    let refusal = store.add_credits("ada", 1, "late").await.unwrap_err().to_string();
    assert!(refusal.contains("only 0 of the 1 replicas"), "{refusal}");
    assert_eq!(Store::open(replica.url("")).unwrap().account("ada").await.unwrap().balance, 85);
    succeed(&server(&primary.url("replicas=0")).client().with_caller(ada), "five", 1).await;
}

#[test]
#[ignore = "needs Redis"]
fn a_sentinel_in_a_plain_url_or_a_name_that_it_lacks_is_explained() {
    let primary = RedisServer::start(DURABLE);
    let sentinel = primary.sentinel(0);
    let refusal = |url: String| Store::open(url).unwrap_err().to_string();
    assert!(refusal(sentinel.url("timeout=60s")).contains("write redis+sentinel://"));
    let url = format!("redis+sentinel://127.0.0.1:{}/other?timeout=60s", sentinel.port);
    assert!(refusal(url).contains("watches no `other`"));

    sentinel.command("ACL SETUSER default >hunter2");
    primary.command("CONFIG SET requirepass swordfish");
    let url = format!("redis+sentinel://:swordfish@127.0.0.1:{}/main/2?timeout=60s", sentinel.port);
    Store::open(format!("{url}&sentinel_password=hunter2")).unwrap();
    assert!(!refusal(url).contains("swordfish"));
}
