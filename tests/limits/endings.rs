//! What each way of ending costs a call. The amateur plan starts with 7 credits.

use serde_json::json;
use tokio::time::sleep;
use toolcat::store::EntryKind::{Charge, Starting, Unknown};

use crate::harness::*;

const ONLY_THE_RATE: Spent = Spent { balance: 7, reserved: 0, exposures: 0, calls_this_hour: 1, slots: 0 };

#[tokio::test(start_paused = true)]
async fn a_success_is_charged_and_reports_its_cost_and_the_balance() {
    let site = Site::new();
    let result = call(&site.ada("amateur"), "expose", json!({})).await;
    assert_eq!((result.cost, result.balance), (Some(5), Some(2)));
    assert_eq!(site.spent("amateur").await, Spent { balance: 2, exposures: 1, ..ONLY_THE_RATE });
    let free = call(&site.ada("amateur"), "weather", json!({})).await;
    assert_eq!((free.cost, free.balance), (Some(0), Some(2)));
    assert_eq!(site.ledger().await, [(Starting, 7), (Charge, -5)]);
}

#[tokio::test(start_paused = true)]
async fn a_refusal_spends_nothing() {
    let site = Site::new();
    let ada = site.ada("amateur");
    assert_eq!(code(&call(&ada, "expose", json!({"spectrum": [1]})).await), "INVALID_ARGUMENTS");
    assert_eq!(code(&call(&ada, "stars", json!({"page": 99})).await), "PAGE_TOO_DEEP");
    assert_eq!(try_call(&ada, "survey").await, "NO_FUNDS");
    assert_eq!(site.spent("amateur").await, Spent { calls_this_hour: 0, ..ONLY_THE_RATE });
}

#[tokio::test(start_paused = true)]
async fn an_error_a_panic_and_a_time_out_spend_only_the_rate() {
    for (arguments, expected) in [
        (json!({"end": "error"}), "CLOUDY"),
        (json!({"end": "fault"}), "INTERNAL_ERROR"),
        (json!({"end": "panic"}), "INTERNAL_ERROR"),
        (json!({"ms": 20_001}), "TIMEOUT"),
    ] {
        let site = Site::new();
        assert_eq!(code(&call(&site.ada("amateur"), "expose", arguments).await), expected);
        assert_eq!(site.spent("amateur").await, ONLY_THE_RATE);
        assert_eq!(site.ledger().await, [(Starting, 7)]);
    }
}

#[tokio::test(start_paused = true)]
async fn a_write_that_times_out_is_free_and_noted_in_the_ledger() {
    for tool in ["slew", "park"] {
        let site = Site::new();
        assert_eq!(
            code(&call(&site.ada("amateur"), tool, json!({"ms": 20_001})).await),
            "WRITE_OUTCOME_UNKNOWN"
        );
        assert_eq!(site.spent("amateur").await, ONLY_THE_RATE);
        assert_eq!(site.ledger().await, [(Starting, 7), (Unknown, 0)]);
        let note = site.store.ledger("ada", 1).await.unwrap().remove(0);
        assert_eq!((note.subject.as_deref(), note.token_id.as_deref()), (Some(tool), Some("ada-1")));
    }
}

#[tokio::test(start_paused = true)]
async fn a_cancelled_read_pays_for_the_work_that_was_reported() {
    let site = Site::new();
    cancel(start(&site.ada("club"), "survey", json!({"work": 3, "ms": 1000})).await).await;
    assert_eq!(site.spent("club").await, Spent { balance: 104, exposures: 1, ..Spent::default() });
    cancel(start(&site.ada("club"), "survey", json!({"ms": 1000})).await).await;
    assert_eq!(site.spent("club").await, Spent { balance: 104, exposures: 2, ..Spent::default() });
}

#[tokio::test(start_paused = true)]
async fn a_write_whose_client_has_gone_keeps_its_slot_and_is_charged() {
    let site = Site::new();
    cancel(start(&site.ada("amateur"), "slew", json!({"ms": 1000})).await).await;
    assert_eq!(site.spent("amateur").await, Spent { reserved: 3, exposures: 1, slots: 1, ..ONLY_THE_RATE });
    sleep(seconds(1)).await;
    assert_eq!(site.spent("amateur").await, Spent { balance: 4, exposures: 1, ..ONLY_THE_RATE });
}

#[tokio::test(start_paused = true)]
async fn a_shutdown_sends_waiting_calls_away_and_lets_running_ones_settle() {
    let site = Site::new();
    let ada = site.ada("amateur");
    let running = start(&ada, "slew", json!({"ms": 1000})).await;
    let waiting = start(&ada, "slew", json!({})).await;
    site.server.limiter().shutdown().await;
    assert_eq!(refusal(&waiting.await.unwrap()), ("UNAVAILABLE", 2000));
    assert_eq!(try_call(&ada, "weather").await, "UNAVAILABLE");
    assert_eq!(running.await.unwrap().balance, Some(4));
    assert_eq!(site.spent("amateur").await, Spent { balance: 4, exposures: 1, ..ONLY_THE_RATE });
}

#[test]
fn a_runtime_that_is_dropped_gives_back_what_its_calls_held() {
    let runtime =
        || tokio::runtime::Builder::new_current_thread().enable_time().start_paused(true).build().unwrap();
    let site = runtime().block_on(async {
        let site =
            Site::serve(observatory(), tempfile::tempdir().unwrap(), toolcat::Clock::manual(time(NOON)));
        let _running = start(&site.ada("amateur"), "slew", json!({"ms": 1000})).await;
        assert_eq!(site.spent("amateur").await.reserved, 3);
        site
    });
    assert_eq!(runtime().block_on(site.spent("amateur")), ONLY_THE_RATE);
}
