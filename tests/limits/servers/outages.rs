//! What one replica asks of Redis, and what it does when no answer comes.

use axum::body::Body;
use axum::http::Request;
use serde_json::json;
use toolcat::http::Access;
use toolcat::limits::Outcome;
use toolcat::store::EntryKind::{Charge, Refund, TopUp};
use toolcat::{AuthError, Authenticator, Cause, Server, Store};
use toolcat_test_support::{DURABLE, RedisServer};
use tower_service::Service;

use super::fleet::{server, sign_up};
use super::proxy::{Proxy, Weather};
use super::replicas::PATIENT;
use crate::harness::{builder, bundle, call, details, eventually, succeed, try_call};

fn store(server: &Server) -> &Store {
    server.limiter().store().unwrap()
}

#[tokio::test]
#[ignore = "needs Redis"]
async fn admission_is_one_round_trip_and_settling_one_more() {
    let node = RedisServer::start(DURABLE);
    let proxy = Proxy::before(node.port);
    let server = server(&proxy.url(PATIENT));
    let client = server.client().with_caller(sign_up(store(&server), "ada", "metered", 0).await.0);
    succeed(&client, "five", 1).await;
    for (tool, trips) in [("five", 2), ("line", 2), ("siren", 3), ("gate", 4)] {
        let before = proxy.requests();
        succeed(&client, tool, 1).await;
        assert_eq!(proxy.requests() - before, trips, "{tool}");
    }
}

#[tokio::test]
#[ignore = "needs Redis"]
async fn a_script_that_is_sent_twice_acts_once() {
    let node = RedisServer::start(DURABLE);
    let proxy = Proxy::before(node.port);
    let server = server(&proxy.url(PATIENT));
    let (caller, _) = sign_up(store(&server), "ada", "slow", 100).await;
    let client = server.client().with_caller(caller.clone());
    succeed(&client, "five", 1).await;
    let route = server.limiter().tool_route("five").unwrap();
    let lose_one_reply = async || {
        let cuts = proxy.cuts();
        proxy.set(Weather::CutEvery(proxy.requests() + 1));
        eventually("a reply was lost", async || proxy.cuts() > cuts).await;
        proxy.set(Weather::Fair);
    };
    let none = Default::default();
    let ((), permit) = tokio::join!(biased; lose_one_reply(), route.admit(&caller, &none));
    let settle = async { permit.unwrap().settle(Outcome::Success { work: 0 }).await };
    let ((), receipt) = tokio::join!(biased; lose_one_reply(), settle);
    assert_eq!(receipt.unwrap().balance, Some(90));
    let report = server.limiter().account_report(&caller).await.unwrap();
    let used = ["rates", "quotas", "concurrency"].map(|limit| report[limit][0]["used"].as_u64().unwrap());
    assert_eq!((used, store(&server).account("ada").await.unwrap().reserved), ([2, 2, 0], 0));
}

#[tokio::test]
#[ignore = "needs Redis"]
async fn a_charge_that_is_not_confirmed_in_time_is_refunded_and_its_result_withheld() {
    let node = RedisServer::start(DURABLE);
    let proxy = Proxy::before(node.port);
    let server = server(&proxy.url("timeout=2s&lease=10m"));
    let (caller, _) = sign_up(store(&server), "ada", "open", 100).await;
    let client = server.client().with_caller(caller.clone());
    succeed(&client, "five", 1).await;
    let permit =
        server.limiter().tool_route("five").unwrap().admit(&caller, &Default::default()).await.unwrap();
    proxy.set(Weather::CutThenSilent);
    let refusal = permit.settle(Outcome::Success { work: 0 }).await.unwrap_err();
    assert!(matches!(refusal.cause, Cause::Unavailable { .. }));
    assert_eq!(try_call(&client, "five").await, "UNAVAILABLE");
    proxy.set(Weather::Fair);
    eventually("it was refunded", async || {
        store(&server).account("ada").await.is_ok_and(|ada| ada.balance == 95)
    })
    .await;
    let ledger = store(&server).ledger("ada", 9).await.unwrap();
    let entries: Vec<_> = ledger.iter().rev().map(|entry| (entry.kind, entry.amount)).collect();
    assert_eq!(entries, [(TopUp, 100), (Charge, -5), (Charge, -5), (Refund, 5)]);
    assert_eq!(store(&server).usage("ada").await.unwrap()["quotas"][0]["used"], 1);
}

#[tokio::test]
#[ignore = "needs Redis"]
async fn calls_are_refused_as_retryable_while_redis_is_down_and_resume_by_themselves() {
    let mut node = RedisServer::start(DURABLE);
    // A refusal that waited for this time-out would outlast the test.
    let server = server(&node.url("timeout=1h"));
    let (caller, user) = sign_up(store(&server), "ada", "open", 100).await;
    let client = server.client().with_caller(caller);
    node.kill();
    let refused = call(&client, "five", json!({})).await;
    assert_eq!((refused.error_code(), &details(&refused)["retryable"]), (Some("UNAVAILABLE"), &json!(true)));
    assert_eq!(store(&server).authenticate(&user.token).await, Err(AuthError::Unavailable));
    node.restart();
    eventually("service resumed", async || try_call(&client, "five").await == "ok").await;
    assert_eq!(store(&server).account("ada").await.unwrap().balance, 95);
}

#[tokio::test]
#[ignore = "needs Redis"]
async fn a_catalog_that_needs_no_store_shares_its_rates_on_any_redis() {
    let node = RedisServer::start("");
    let replica = || {
        let catalog =
            bundle("{format: 1, name: plain}", &["{name: ping, description: Answers., rate: 10/minute}"]);
        builder(catalog).store(Store::open(node.url(PATIENT)).unwrap()).build().unwrap().client()
    };
    let replicas = [replica(), replica(), replica()];
    for (turn, client) in replicas.iter().cycle().take(15).enumerate() {
        assert_eq!(try_call(client, "ping").await, if turn < 10 { "ok" } else { "RATE_LIMITED" });
    }
}

#[tokio::test]
#[ignore = "needs Redis"]
async fn a_top_up_of_which_only_one_write_lasted_counts_once_when_it_is_reported_again() {
    let node = RedisServer::start(DURABLE);
    let store = Store::open(node.url(PATIENT)).unwrap();
    sign_up(&store, "ada", "open", 100).await;
    assert_eq!(node.command("DEL toolcat:reference:ada").trim(), "1");
    node.command(r#"SET toolcat:reference:cut-short ["ada",5]"#);
    for (credits, reference, added, balance) in
        [(100, "ada", false, 100), (5, "cut-short", true, 105), (5, "cut-short", false, 105)]
    {
        let top_up = store.add_credits("ada", credits, reference).await.unwrap();
        assert_eq!((top_up.added, top_up.balance), (added, balance), "{reference}");
    }
}

#[tokio::test]
#[ignore = "needs Redis"]
async fn a_replica_is_not_ready_while_redis_is_out_of_memory() {
    let node = RedisServer::start(DURABLE);
    let service = server(&node.url(PATIENT)).http(Access::anonymous());
    let readiness = async || {
        let request = Request::get("/readyz").body(Body::empty()).unwrap();
        service.clone().call(request).await.unwrap().status()
    };
    node.command("CONFIG SET maxmemory 1");
    assert_eq!(readiness().await, 503);
    node.command("CONFIG SET maxmemory 0");
    eventually("it was ready again", async || readiness().await == 200).await;
}
