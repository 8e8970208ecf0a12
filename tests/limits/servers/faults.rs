//! Billed load while replicas die, Redis restarts and connections are cut.

use std::sync::Arc;
use std::sync::atomic::Ordering::SeqCst;

use serde_json::json;
use tokio::task::JoinSet;
use tokio::time::sleep;
use toolcat::store::EntryKind;
use toolcat_test_support::{DURABLE, RedisServer};

use super::audit::{Load, NOTHING};
use super::fleet::{Fleet, sign_up, with_replicas};
use super::proxy::{Proxy, Weather};
use super::replicas::PATIENT;
use crate::harness::{eventually, ms};
use crate::server_process::MOST;

/// Leases that soon lapse. A charge waits out a restart, so an error must never have been charged.
const BRIEF: &str = "timeout=60s&lease=2s";

async fn billed_load_through_faults(
    url: &str,
    nodes: &mut [RedisServer],
    cut: impl AsyncFn(&[RedisServer], &Load),
) {
    let (mut fleet, load) = (Fleet::start(url), Arc::new(Load::default()));
    let (mut callers, mut workers) = (Vec::new(), JoinSet::new());
    load.aim_at(&fleet);
    // The poor account can afford one call at a time, and none if a reservation stays behind.
    for (name, credits) in
        [("rich", 1 << 50), ("wealthy", 1 << 50), ("ample", 1 << 50), ("poor", 2 * MOST - 1)]
    {
        let (caller, user) = sign_up(&fleet.store, name, "open", credits).await;
        workers.extend((0..4).map(|_| load.clone().work(caller.account.clone(), user.clone())));
        callers.push(caller);
    }
    for round in 0..3 {
        load.goes_on().await;
        // A restarted node refuses for a while after the others serve again, and no replica starts then.
        let is_up = |node: &RedisServer| node.command("CLUSTER INFO").contains("cluster_state:ok");
        eventually("the cluster was whole", async || nodes.len() == 1 || nodes.iter().all(is_up)).await;
        fleet.replicas[round] = fleet.new_replica();
        load.aim_at(&fleet);
        load.goes_on().await;
        cut(nodes, &load).await;
        if round < 2 {
            nodes[round % nodes.len()].restart();
        }
    }
    load.goes_on().await;
    load.stopped.store(true, SeqCst);
    workers.join_all().await;
    let mut returned = 0;
    for caller in &callers {
        returned += load.audit(&fleet, caller).await;
    }
    cancellations_still_cross(&fleet).await;
    let codes = load.codes();
    println!("{codes:?}; {returned} reservations returned");
    assert!(returned > 0 && codes.contains_key(NOTHING) && codes.contains_key("INSUFFICIENT_CREDITS"));
}

/// A replica that has reconnected listens to the others again.
async fn cancellations_still_cross(fleet: &Fleet) {
    let (caller, user) = sign_up(&fleet.store, "latecomer", "open", 0).await;
    let session = fleet.wire(0).await.initialize(&user).await;
    let calls = fleet.scatter(&session, 0..3, "idle", json!({"ms": 500_000})).await;
    eventually("the calls ran", async || fleet.calls_of(&caller).await == Some(3)).await;
    eventually("they were cancelled", async || {
        for id in 0..3 {
            fleet.wire(id + 1).await.cancel(&session, id as u64).await;
        }
        fleet.calls_of(&caller).await == Some(0)
    })
    .await;
    assert_eq!(calls.join_all().await, ["cancelled"; 3]);
}

#[test]
#[ignore = "needs Redis"]
fn each_success_is_charged_once_through_faults_on_one_node() {
    with_replicas(async {
        let node = RedisServer::start(DURABLE);
        let proxy = Proxy::before(node.port);
        let cut = async |_: &[RedisServer], _: &Load| {
            let before = proxy.cuts();
            proxy.set(Weather::CutEvery(23));
            eventually("connections were cut", async || proxy.cuts() >= before + 20).await;
            proxy.set(Weather::Fair);
        };
        billed_load_through_faults(&proxy.url(BRIEF), &mut [node], cut).await;
    });
}

#[test]
#[ignore = "needs Redis"]
fn each_success_is_charged_once_through_faults_on_a_cluster() {
    with_replicas(async {
        let mut nodes = RedisServer::cluster();
        let cut = async |nodes: &[RedisServer], load: &Load| {
            for node in nodes {
                for kind in ["normal", "pubsub"] {
                    node.command(&format!("CLIENT KILL TYPE {kind}"));
                }
                load.goes_on().await;
            }
        };
        billed_load_through_faults(&nodes[0].url(BRIEF), &mut nodes, cut).await;
    });
}

#[test]
#[ignore = "needs Redis"]
fn a_dead_replicas_slot_passes_on_and_a_living_ones_lease_is_renewed() {
    with_replicas(async {
        let node = RedisServer::start(DURABLE);
        let mut fleet = Fleet::start(&node.url(BRIEF));
        let (caller, user) = sign_up(&fleet.store, "ada", "open", 9).await;
        let (mut wire, holder) = (fleet.wire(0).await, user.clone());
        tokio::spawn(async move { wire.call(&holder, 0, "line", json!({"ms": 500_000})).await });
        eventually("the call ran", async || fleet.calls_of(&caller).await == Some(1)).await;
        fleet.store.add_credits("ada", 9, "more").await.unwrap();
        let next = fleet.scatter(&user, [1], "line", json!({"ms": 3000, "work": 4})).await;
        eventually("the next waited", async || fleet.calls_of(&caller).await == Some(2)).await;
        fleet.replicas.remove(0);
        eventually("both ended", async || fleet.calls_of(&caller).await == Some(0)).await;
        assert_eq!(next.join_all().await, ["ok"]);
        let ledger = fleet.store.ledger("ada", 2).await.unwrap();
        let entries: Vec<_> = ledger.iter().map(|entry| (entry.kind, entry.balance)).collect();
        assert_eq!(entries, [(EntryKind::Charge, 14), (EntryKind::Unknown, 18)]);
    });
}

#[test]
#[ignore = "needs Redis"]
fn a_rolling_restart_fails_no_running_call_and_ends_no_session() {
    with_replicas(async {
        let node = RedisServer::start(DURABLE);
        let mut fleet = Fleet::start(&node.url(PATIENT));
        let (_, user) = sign_up(&fleet.store, "ada", "open", 1000).await;
        let session = fleet.wire(0).await.initialize(&user).await;
        for turn in 0..3 {
            let successor = fleet.new_replica();
            let running =
                fleet.scatter(&session, [turn, turn + 3, turn + 6], "five", json!({"ms": 1000})).await;
            eventually("the calls ran", async || fleet.runs_of("ada").await == 3 * (turn as u64 + 1)).await;
            sleep(ms(300)).await;
            std::mem::replace(&mut fleet.replicas[turn], successor).drain();
            assert_eq!(running.join_all().await, ["ok"; 3]);
        }
        let account = fleet.store.account("ada").await.unwrap();
        assert_eq!((account.balance, account.reserved), (1000 - 9 * 5, 0));
    });
}
