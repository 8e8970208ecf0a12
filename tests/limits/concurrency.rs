//! Caps, lanes and queues: 3 calls at once in an MCP session, and 5 for a token.

use serde_json::json;
use tokio::time::{Instant, sleep};
use toolcat::{Caller, Cause};

use crate::harness::*;

#[tokio::test(start_paused = true)]
async fn a_call_past_a_cap_is_refused_at_once() {
    let site = Site::new();
    let (first, second) = (site.ada("club"), site.ada("club"));
    let mut running = Vec::new();
    for client in [&first, &first, &first, &second, &second] {
        running.push(start(client, "weather", json!({"ms": 1000})).await);
    }
    let asked = Instant::now();
    assert_eq!(refusal(&call(&first, "weather", json!({})).await), ("DOME_FULL", 700));
    let refused = call(&second, "weather", json!({})).await;
    assert_eq!((code(&refused), &details(&refused)["limit"]), ("KEY_BUSY", &json!(5)));
    assert_eq!(asked.elapsed(), ms(0));
    succeed(&site.client("ada", "ada-2", "club"), "weather", 1).await;
    for running in running {
        assert_eq!(code(&running.await.unwrap()), "ok");
    }
    succeed(&first, "weather", 1).await;
}

#[tokio::test(start_paused = true)]
async fn waiting_calls_count_towards_the_caps_and_run_in_their_order() {
    let site = Site::new();
    let ada = site.ada("club");
    let began = Instant::now();
    let mut queue = Vec::new();
    for _ in 0..3 {
        queue.push(start(&ada, "focus", json!({"ms": 1000})).await);
    }
    assert_eq!(try_call(&ada, "weather").await, "DOME_FULL");
    succeed(&site.ada("club"), "focus", 1).await;
    for (running, end) in queue.into_iter().zip([1000, 2000, 3000]) {
        assert_eq!((code(&running.await.unwrap()), began.elapsed()), ("ok", ms(end)));
    }
}

#[tokio::test(start_paused = true)]
async fn a_waiting_call_holds_only_its_place_and_gives_up_in_time() {
    let site = Site::new();
    let ada = site.ada("amateur");
    let _running = start(&ada, "slew", json!({"ms": 10_000})).await;
    let asked = Instant::now();
    let waiting = start(&ada, "slew", json!({})).await;
    let held = Spent { balance: 7, reserved: 3, exposures: 1, calls_this_hour: 1, slots: 2 };
    assert_eq!(site.spent("amateur").await, held);
    assert_eq!(refusal(&waiting.await.unwrap()), ("MOUNT_BUSY", 450));
    assert_eq!(asked.elapsed(), seconds(6));
    assert_eq!(site.spent("amateur").await, Spent { slots: 1, ..held });
}

#[tokio::test(start_paused = true)]
async fn a_call_that_leaves_the_queue_lets_the_next_one_through() {
    let site = Site::new();
    let ada = site.ada("club");
    let first = start(&ada, "focus", json!({"ms": 5000})).await;
    let second = start(&ada, "focus", json!({"ms": 5000})).await;
    let third = start(&ada, "focus", json!({})).await;
    // Together, so that the slot passes to a call that is already on its way out.
    first.abort();
    cancel(second).await;
    assert!(third.is_finished());
    assert_eq!(code(&third.await.unwrap()), "ok");
    assert_eq!(site.spent("club").await.slots, 0);
}

#[tokio::test(start_paused = true)]
async fn a_call_that_could_not_run_anyway_does_not_wait() {
    let site = Site::new();
    let ada = site.ada("amateur");
    succeed(&ada, "expose", 1).await;
    let _running = start(&ada, "park", json!({"ms": 5000})).await;
    let asked = Instant::now();
    assert_eq!((try_call(&ada, "slew").await.as_str(), asked.elapsed()), ("NO_FUNDS", ms(0)));
}

#[tokio::test(start_paused = true)]
async fn tools_that_name_a_lane_share_its_count() {
    let site = Site::new();
    let _running = start(&site.ada("club"), "slew", json!({"ms": 1000})).await;
    let other_token = site.client("ada", "ada-2", "club");
    assert_eq!(refusal(&call(&other_token, "park", json!({})).await), ("MOUNT_BUSY", 250));
    succeed(&site.client("bo", "bo-1", "club"), "park", 1).await;
    sleep(seconds(1)).await;
    succeed(&other_token, "park", 1).await;
}

#[tokio::test(start_paused = true)]
async fn with_no_session_a_tool_counts_per_token_and_the_sessions_cap_is_off() {
    let site = Site::new();
    let (ada, none) = (Caller::new("ada", "ada-1").with_plan("club"), Default::default());
    let [weather, focus] = ["weather", "focus"].map(|tool| site.server.limiter().tool_route(tool).unwrap());
    let mut held = vec![focus.admit(&ada, &none).await.unwrap()];
    assert_eq!(focus.admit(&ada, &none).await.unwrap_err().cause, Cause::Busy { limit: 1, wait: ms(300) });
    drop(focus.admit(&Caller::new("ada", "ada-2"), &none).await.unwrap());
    for _ in 0..4 {
        held.push(weather.admit(&ada, &none).await.unwrap());
    }
    assert!(matches!(weather.admit(&ada, &none).await.unwrap_err().cause, Cause::Busy { limit: 5, .. }));
}
