//! Prices that are reserved step by step, and limits that differ by plan.

use serde_json::json;
use toolcat::Clock;
use toolcat::store::EntryKind::{Charge, Starting};

use crate::harness::*;

const CATALOG: &str = "
format: 1
name: press
unpaid_rate: 100/minute
defaults: {concurrency: {max: 9, per: account}}
plans:
  free: {credits: {starting: 100}}
  pro: {credits: {starting: 100}, aliases: [paid]}
  max: {credits: {starting: 100}}";

fn press() -> Site {
    let tool = |name: &str, limits: &str| {
        format!("{{name: {name}, description: Works., input: {{additionalProperties: true}}, {limits}}}")
    };
    let tools = [
        tool(
            "scan",
            "effect: write, idempotency: true, credits: {each: 2, per: page, max: 1000, reserve: 1}",
        ),
        tool(
            "bind",
            "effect: read, plans: [pro, max], queue: 0s, rate: {pro: 3/minute, max: unlimited},
             concurrency: {pro: 1, max: 2}, credits: {pro: 5, max: {each: 1, per: page, max: 4}}",
        ),
    ];
    let bundle = bundle(CATALOG, &tools.each_ref().map(String::as_str));
    Site::serve(bundle, tempfile::tempdir().unwrap(), Clock::tokio(time(NOON)))
}

#[tokio::test(start_paused = true)]
async fn a_handler_reserves_more_and_is_refused_before_its_work() {
    let site = press();
    let ada = site.ada("free");
    let first = start(&ada, "scan", json!({"reserve": 30, "work": 20, "ms": 500})).await;
    assert_eq!(site.store.account("ada").await.unwrap().reserved, 60);

    let large = json!({"reserve": 21, "work": 21, "idempotency_key": "k"});
    let short = call(&ada, "scan", large.clone()).await;
    assert_eq!(code(&short), "INSUFFICIENT_CREDITS");
    let expected = [("cost", json!(42)), ("balance", json!(40)), ("retry_safe", json!(true))];
    expected.iter().for_each(|(name, value)| assert_eq!(details(&short)[name], *value));

    assert_eq!(first.await.unwrap().cost, Some(40));
    assert_eq!(call(&ada, "scan", large).await.balance, Some(18));
    assert_eq!(site.ledger().await, [(Starting, 100), (Charge, -40), (Charge, -42)]);
    assert_eq!(site.store.account("ada").await.unwrap().reserved, 0);
}

#[tokio::test(start_paused = true)]
async fn work_that_was_not_reserved_is_charged_as_far_as_no_other_call_holds_the_credits() {
    let site = press();
    let ada = site.ada("free");
    assert_eq!(call(&ada, "scan", json!({"work": 10})).await.cost, Some(20));
    let other = start(&ada, "scan", json!({"reserve": 15, "work": 15, "ms": 500})).await;
    assert_eq!(call(&ada, "scan", json!({"work": 400})).await.cost, Some(50));
    let other = other.await.unwrap();
    assert_eq!((other.cost, other.balance), (Some(30), Some(0)));
    assert_eq!(try_call(&ada, "scan").await, "INSUFFICIENT_CREDITS");
}

#[tokio::test(start_paused = true)]
async fn a_waived_call_is_free_and_still_in_the_usage() {
    let site = press();
    let result = call(&site.ada("free"), "scan", json!({"reserve": 9, "work": 9, "waive": true})).await;
    assert_eq!((result.cost, result.balance), (Some(0), Some(100)));
    let [row] = &site.store.monthly_usage(None).await.unwrap()[..] else { panic!("one row") };
    assert_eq!((row.calls, row.units, row.credits), (1, 9, 0));
}

#[tokio::test(start_paused = true)]
async fn each_plan_has_its_own_access_price_rate_and_slots() {
    let site = press();
    let refused = call(&site.client("f", "f", "free"), "bind", json!({"ms": "wrong"})).await;
    assert_eq!((code(&refused), &details(&refused)["plans"]), ("PLAN_REQUIRED", &json!(["pro", "max"])));
    assert!(refused.structured["hint"].as_str().unwrap().contains("pro, max"));

    for (plan, slots, cost, fourth) in [("paid", 1, 5, "RATE_LIMITED"), ("max", 2, 3, "ok")] {
        let (client, mut running) = (site.client(plan, "a", plan), Vec::new());
        for _ in 0..slots {
            running.push(start(&client, "bind", json!({"ms": 100, "work": 3})).await);
        }
        // `per: account` comes from `defaults`.
        assert_eq!(try_call(&site.client(plan, "b", plan), "bind").await, "ACCOUNT_BUSY");
        for call in running {
            assert_eq!(call.await.unwrap().cost, Some(cost));
        }
        succeed(&client, "bind", 3 - slots).await;
        assert_eq!(try_call(&client, "bind").await, fourth);
    }
}
