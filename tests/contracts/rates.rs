//! How often PaperOffice may be called.

use std::time::Duration;

use serde_json::{Value, json};
use tokio::time::{Instant, sleep};
use toolcat::store::TokenOptions;

use crate::client::{Answer, Client, assert_says};
use crate::site::{MILLISECOND, Site, seconds, time};

const RATE_LIMITED: &str = "TRANSIENT_TRANSPORT_ERROR";

/// The free rates, as calls and seconds.
const WINDOWS: [(usize, u64); 4] = [(5, 1), (30, 60), (100, 3600), (500, 86_400)];

/// Calls a tool that costs nothing.
async fn call(client: &Client) -> Answer {
    client.call("po_workspaces_list", json!({})).await
}

async fn succeed(client: &Client, times: usize) {
    client.repeat(times, "po_workspaces_list", json!({})).await;
}

fn wait_of(error: &Value) -> Duration {
    Duration::from_millis(error["details"]["suggested_backoff_ms"].as_u64().unwrap())
}

async fn use_up_the_minute(client: &Client) {
    succeed(client, 5).await;
    for _ in 0..5 {
        sleep(seconds(1)).await;
        succeed(client, 5).await;
    }
}

#[tokio::test(start_paused = true)]
async fn a_client_that_calls_as_fast_as_it_may_fills_every_free_window_and_overfills_none() {
    let (_site, client) = Site::paperoffice("free").await;
    let (mut admitted, mut limits_met) = (Vec::<Instant>::new(), Vec::new());
    while admitted.len() < 506 {
        let answer = call(&client).await;
        if answer.result["isError"] == true {
            let error = answer.refusal(RATE_LIMITED);
            limits_met.push(error["details"]["limit"].as_u64().unwrap());
            sleep(wait_of(error)).await;
            succeed(&client, 1).await;
        }
        admitted.push(Instant::now());
    }
    for (calls, length) in WINDOWS {
        let spans = || admitted.windows(calls + 1).map(|span| span[calls] - span[0]);
        assert_eq!(spans().min(), Some(seconds(length)), "{calls} calls in {length} s");
        assert!(limits_met.contains(&(calls as u64)));
    }
}

#[tokio::test(start_paused = true)]
async fn a_window_slides_and_does_not_start_anew_on_the_second_or_at_midnight() {
    let (site, client) = Site::paperoffice("free").await;
    site.clock.set(time("2027-03-01T23:59:59.900Z"));
    succeed(&client, 5).await;
    sleep(200 * MILLISECOND).await;
    assert_eq!(wait_of(call(&client).await.refusal(RATE_LIMITED)), 800 * MILLISECOND);
}

#[tokio::test(start_paused = true)]
async fn refused_calls_use_up_nothing_and_are_told_the_longest_wait() {
    let (site, client) = Site::paperoffice("free").await;
    use_up_the_minute(&client).await;
    for _ in 0..10 {
        assert_eq!(wait_of(call(&client).await.refusal(RATE_LIMITED)), seconds(55));
    }
    assert_eq!(site.rate_used().await, 30);
    sleep(seconds(55)).await;
    succeed(&client, 5).await;
}

#[tokio::test(start_paused = true)]
async fn a_limited_call_is_told_429_and_a_wait_that_is_just_enough_and_is_not_billed() {
    let (site, client) = Site::paperoffice("free").await;
    use_up_the_minute(&client).await;
    let answer = client.call("po_tasks_list", json!({})).await;
    let error = answer.refusal(RATE_LIMITED);
    assert_eq!([&error["details"]["http_status"], &error["retry_after"]], [429, 55]);
    assert_says(&error["message"], "55 seconds");
    assert_eq!(site.credits().await, (1000, 0));

    sleep(seconds(55) - MILLISECOND).await;
    assert_eq!(call(&client).await.refusal(RATE_LIMITED)["retry_after"], 1);
    sleep(MILLISECOND).await;
    assert_eq!(client.call("po_tasks_list", json!({})).await.receipt(), (1, 999));
}

#[tokio::test(start_paused = true)]
async fn a_clock_that_steps_back_neither_opens_nor_jams_a_window() {
    let (site, client) = Site::paperoffice("free").await;
    use_up_the_minute(&client).await;
    site.clock.step_back(seconds(3600));
    assert_eq!(wait_of(call(&client).await.refusal(RATE_LIMITED)), seconds(55));
    sleep(seconds(55)).await;
    succeed(&client, 5).await;
}

#[tokio::test(start_paused = true)]
async fn the_free_rates_count_per_account() {
    let (site, client) = Site::paperoffice("free").await;
    succeed(&client, 5).await;
    call(&site.new_token(TokenOptions::default()).await).await.refusal(RATE_LIMITED);
    succeed(&site.new_account("other", "free").await, 5).await;
}

#[tokio::test(start_paused = true)]
async fn the_visitor_rates_count_per_token() {
    let (site, first) = Site::paperoffice("visitor").await;
    for client in [first, site.new_token(TokenOptions::default()).await] {
        use_up_the_minute(&client).await;
        assert_eq!(call(&client).await.refusal(RATE_LIMITED)["details"]["limit"], 30);
    }
}

#[tokio::test(start_paused = true)]
async fn a_paid_plan_is_limited_by_its_balance_and_then_runs_free_tools_at_the_free_rates() {
    let (site, client) = Site::paperoffice("paid").await;
    site.top_up(120).await;
    client.repeat(120, "po_tasks_list", json!({})).await;

    let answer = client.call("po_tasks_list", json!({})).await;
    let details = &answer.refusal("INSUFFICIENT_CREDITS")["details"];
    assert_eq!([&details["http_status"], &details["cost"], &details["balance"]], [402, 1, 0]);

    succeed(&client, 5).await;
    assert_eq!(call(&client).await.refusal(RATE_LIMITED)["details"]["limit"], 5);

    site.top_up(1).await;
    succeed(&client, 10).await;
}

#[tokio::test(start_paused = true)]
async fn priced_calls_that_end_unpaid_have_a_rate_of_their_own_on_a_paid_plan_too() {
    let (site, client) = Site::paperoffice_with_credits().await;
    let missing = json!({"document_id": 99});
    for _ in 0..60 {
        client.call("po_extraction_text", missing.clone()).await.error("DOCUMENT_NOT_FOUND");
    }
    let other_token = site.new_token(TokenOptions::default()).await;
    let answer = other_token.call("po_extraction_text", missing.clone()).await;
    let wait = wait_of(answer.refusal(RATE_LIMITED));
    succeed(&client, 1).await;

    sleep(wait).await;
    client.call("po_extraction_text", missing).await.error("DOCUMENT_NOT_FOUND");
    assert_eq!(site.credits().await, (1000, 0));
}
