//! Sliding windows. The amateur plan has 3 calls a second, 7 a minute and 12 an hour.

use serde_json::json;
use tokio::time::sleep;
use toolcat::{Caller, Clock, Store};

use crate::harness::*;

#[tokio::test(start_paused = true)]
async fn a_wait_of_200_ms_is_one_second_not_zero_and_is_enough() {
    let site = Site::new();
    let ada = site.ada("amateur");
    succeed(&ada, "weather", 3).await;
    sleep(ms(800)).await;
    let refused = call(&ada, "weather", json!({})).await;
    assert_eq!(refusal(&refused), ("SLOW_DOWN", 200));
    assert_eq!(details(&refused)["retry_after"], 1);
    sleep(ms(199)).await;
    assert_eq!(try_call(&ada, "weather").await, "SLOW_DOWN");
    sleep(ms(1)).await;
    succeed(&ada, "weather", 3).await;
}

#[tokio::test(start_paused = true)]
async fn refused_calls_use_up_nothing_and_hear_the_longest_wait() {
    let site = Site::new();
    let ada = site.ada("amateur");
    for calls in [1, 3, 3] {
        sleep(seconds(1)).await;
        succeed(&ada, "weather", calls).await;
    }
    for _ in 0..10 {
        let refused = call(&ada, "weather", json!({})).await;
        assert_eq!(refusal(&refused), ("SLOW_DOWN", 58_000));
        assert_eq!(
            (&details(&refused)["limit"], &details(&refused)["window_seconds"]),
            (&json!(7), &json!(60))
        );
    }
    assert_eq!(site.spent("amateur").await.calls_this_hour, 7);
    // The window slides: only the first call has left it.
    sleep(seconds(58)).await;
    succeed(&ada, "weather", 1).await;
    assert_eq!(refusal(&call(&ada, "weather", json!({})).await), ("SLOW_DOWN", 1000));
}

#[tokio::test(start_paused = true)]
async fn rates_count_per_account_unless_the_plan_says_per_token() {
    let site = Site::new();
    succeed(&site.client("ada", "ada-1", "amateur"), "weather", 3).await;
    assert_eq!(try_call(&site.client("ada", "ada-2", "amateur"), "weather").await, "SLOW_DOWN");
    // Another account's token of the same name is another token.
    for (account, token) in [("bo", "one"), ("bo", "two"), ("cy", "one")] {
        succeed(&site.client(account, token, "campus"), "weather", 2).await;
        assert_eq!(try_call(&site.client(account, token, "campus"), "weather").await, "SLOW_DOWN");
    }
}

#[tokio::test(start_paused = true)]
async fn a_tools_own_rate_counts_that_tool_alone() {
    let site = Site::new();
    let (ada, bo) = (site.ada("amateur"), site.client("bo", "bo-1", "club"));
    succeed(&bo, "alert", 2).await;
    assert_eq!(refusal(&call(&ada, "alert", json!({})).await), ("SLOW_DOWN", 10_000));
    succeed(&ada, "weather", 3).await;
}

#[tokio::test(start_paused = true)]
async fn a_clock_that_steps_back_neither_opens_nor_jams_a_window() {
    let site = Site::new();
    let ada = site.ada("amateur");
    succeed(&ada, "weather", 3).await;
    site.clock.step_back(seconds(7200));
    assert_eq!(refusal(&call(&ada, "weather", json!({})).await), ("SLOW_DOWN", 1000));
    sleep(seconds(1)).await;
    succeed(&ada, "weather", 3).await;
    site.clock.set(time(NOON) + seconds(1));
    assert_eq!(refusal(&call(&ada, "weather", json!({})).await), ("SLOW_DOWN", 1000));
}

#[tokio::test(start_paused = true)]
async fn a_restart_on_an_earlier_clock_opens_no_window() {
    let mut site = Site::new();
    succeed(&site.ada("amateur"), "weather", 3).await;
    site.clock = Clock::tokio(time(NOON) - seconds(7200));
    let site = site.restart(observatory()).await;
    assert_eq!(refusal(&call(&site.ada("amateur"), "weather", json!({})).await), ("SLOW_DOWN", 1000));
    sleep(seconds(1)).await;
    succeed(&site.ada("amateur"), "weather", 3).await;
}

#[tokio::test(start_paused = true)]
async fn a_paid_plan_has_no_rate_until_its_credits_run_out() {
    let site = Site::new();
    let ada = site.ada("institute");
    succeed(&ada, "weather", 20).await;
    succeed(&ada, "expose", 60).await;
    succeed(&ada, "weather", 3).await;
    assert_eq!(try_call(&ada, "weather").await, "SLOW_DOWN");
    let refused = call(&ada, "expose", json!({})).await;
    assert_eq!((code(&refused), &details(&refused)["http_status"]), ("NO_FUNDS", &json!(402)));
    site.store.add_credits("ada", 1, "payment").await.unwrap();
    succeed(&ada, "weather", 20).await;
}

#[tokio::test(start_paused = true)]
async fn priced_calls_that_end_unpaid_have_a_rate_of_their_own() {
    let site = Site::new();
    let ada = site.ada("institute");
    for end in ["error", "fault", "panic"] {
        assert!(call(&ada, "expose", json!({"end": end})).await.is_error);
        assert_eq!(code(&call(&ada, "weather", json!({"end": "fault"})).await), "INTERNAL_ERROR");
    }
    succeed(&ada, "expose", 10).await;
    cancel(start(&ada, "expose", json!({"ms": 500})).await).await;
    let refused = call(&ada, "survey", json!({})).await;
    assert_eq!((refusal(&refused), &details(&refused)["limit"]), (("SLOW_DOWN", 59_998), &json!(4)));
    succeed(&ada, "weather", 1).await;
    sleep(ms(59_998)).await;
    succeed(&ada, "survey", 1).await;
}

#[tokio::test(start_paused = true)]
async fn a_crowd_of_callers_resets_no_live_window_or_quota() {
    let (store, clock) = (Store::memory(), Clock::tokio(time(NOON)));
    let server = builder(observatory()).store(store).clock(clock).build().unwrap();
    let ada = server.client().with_caller(Caller::new("ada", "ada-1"));
    for _ in 0..4 {
        succeed(&ada, "weather", 3).await;
        sleep(seconds(60)).await;
    }
    let bo = server.client().with_caller(Caller::new("bo", "bo-1").with_plan("club"));
    succeed(&bo, "expose", 6).await;
    let route = server.limiter().tool_route("weather").unwrap();
    for visitor in 0..100_000 {
        drop(route.admit(&Caller::new(visitor.to_string(), "key"), &Default::default()).await.unwrap());
        if visitor % 20_000 == 0 {
            sleep(seconds(100)).await;
        }
    }
    assert_eq!(refusal(&call(&ada, "weather", json!({})).await), ("SLOW_DOWN", (3600 - 240 - 500) * 1000));
    assert_eq!(try_call(&bo, "expose").await, "NIGHT_OVER");
}
