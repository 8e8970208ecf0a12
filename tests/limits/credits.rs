//! Reservations, grants and top-ups.

use serde_json::json;
use tokio::time::sleep;
use toolcat::store::EntryKind::{Charge, Lapse, Monthly, Starting, TopUp};
use toolcat::store::StoreError;

use crate::harness::*;

#[tokio::test(start_paused = true)]
async fn of_two_calls_that_a_balance_covers_once_one_runs() {
    let site = Site::new();
    let ada = site.ada("amateur");
    let (a, b) =
        tokio::join!(call(&ada, "expose", json!({"ms": 10})), call(&ada, "expose", json!({"ms": 10})));
    let (paid, refused) = if a.is_error { (b, a) } else { (a, b) };
    assert_eq!((paid.balance, code(&refused)), (Some(2), "NO_FUNDS"));
    assert_eq!((&details(&refused)["cost"], &details(&refused)["balance"]), (&json!(5), &json!(2)));
    assert_eq!(site.spent("amateur").await.balance, 2);
}

#[tokio::test(start_paused = true)]
async fn the_most_is_reserved_and_the_work_is_charged() {
    let site = Site::new();
    let ada = site.ada("club");
    for (work, cost) in [(0, 1), (2, 5), (5, 11), (u64::MAX, 11)] {
        let running = start(&ada, "survey", json!({"work": work, "ms": 10})).await;
        assert_eq!(site.spent("club").await.reserved, 11);
        assert_eq!(running.await.unwrap().cost, Some(cost));
    }
    assert_eq!(site.spent("club").await, Spent { balance: 110 - 28, exposures: 4, ..Spent::default() });
}

#[tokio::test(start_paused = true)]
async fn monthly_credits_are_spent_first_and_lapse_but_others_stay() {
    let site = Site::at("2031-03-31T23:59:59Z");
    let ada = site.ada("club");
    succeed(&ada, "expose", 1).await;
    site.store.add_credits("ada", 40, "payment").await.unwrap();
    sleep(seconds(1)).await;
    assert_eq!(call(&ada, "weather", json!({})).await.balance, Some(150));
    // Crossing the month's end again gives nothing.
    site.clock.step_back(seconds(5));
    succeed(&ada, "expose", 1).await;
    sleep(seconds(10)).await;
    succeed(&ada, "weather", 1).await;
    let march = [(Starting, 10), (Monthly, 100), (Charge, -5), (TopUp, 40)];
    assert_eq!(site.ledger().await, [&march[..], &[(Lapse, -95), (Monthly, 100), (Charge, -5)]].concat());
}

#[tokio::test(start_paused = true)]
async fn a_change_of_plan_gives_the_difference_once() {
    let site = Site::new();
    for plan in ["amateur", "club", "institute", "amateur", "club", "institute"] {
        succeed(&site.ada(plan), "weather", 1).await;
    }
    assert_eq!(site.ledger().await, [(Starting, 7), (Starting, 3), (Monthly, 100), (Monthly, 200)]);
    site.clock.set(time("2031-04-01T00:00:00Z"));
    assert_eq!(call(&site.ada("club"), "weather", json!({})).await.balance, Some(110));
}

#[tokio::test(start_paused = true)]
async fn credits_that_a_running_call_holds_do_not_lapse_under_it() {
    let site = Site::at("2031-03-31T23:59:59Z");
    let running = start(&site.ada("institute"), "expose", json!({"ms": 5000})).await;
    sleep(seconds(2)).await;
    assert_eq!(call(&site.ada("campus"), "weather", json!({})).await.balance, Some(5));
    assert_eq!(running.await.unwrap().balance, Some(0));
    assert_eq!(site.ledger().await, [(Monthly, 300), (Lapse, -295), (Charge, -5)]);
}

#[tokio::test(start_paused = true)]
async fn a_payment_that_is_reported_twice_counts_once() {
    let site = Site::new();
    let other = site.other_store();
    for account in ["ada", "bo"] {
        site.store.create_account(account, None).await.unwrap();
    }
    let (a, b) = tokio::join!(site.store.add_credits("ada", 50, "p-1"), other.add_credits("ada", 50, "p-1"));
    let (a, b) = (a.unwrap(), b.unwrap());
    assert_eq!((a.added != b.added, a.balance, b.balance), (true, 57, 57));
    for (account, credits) in [("ada", 51), ("bo", 50)] {
        assert_eq!(
            other.add_credits(account, credits, "p-1").await,
            Err(StoreError::ReferenceUsed("p-1".into()))
        );
    }
    for credits in [0, 1 << 53, u64::MAX] {
        assert!(matches!(other.add_credits("ada", credits, "p-2").await, Err(StoreError::Invalid(_))));
    }
    assert_eq!(other.add_credits("eda", 5, "p-2").await, Err(StoreError::NoSuchAccount("eda".into())));
    assert_eq!(site.ledger().await, [(Starting, 7), (TopUp, 50)]);
}

#[tokio::test(start_paused = true)]
async fn a_catalog_with_no_plans_states_costs_and_opens_no_store() {
    let tool = "{name: ping, description: Answers., credits: 4, rate: 2/minute}";
    let server = builder(bundle("{format: 1, name: plain}", &[tool])).build().unwrap();
    assert!(server.limiter().store().is_none());
    let result = call(&server.client(), "ping", json!({})).await;
    assert_eq!((result.cost, result.balance), (Some(4), None));
    succeed(&server.client(), "ping", 1).await;
    assert_eq!(try_call(&server.client(), "ping").await, "RATE_LIMITED");
}
