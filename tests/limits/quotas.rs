//! Quotas. The club plan has 6 exposures a day and 3 spectra a month.

use serde_json::json;
use tokio::time::sleep;

use crate::harness::*;

#[tokio::test(start_paused = true)]
async fn a_daily_quota_starts_again_at_midnight_utc() {
    let site = Site::at("2031-03-14T23:59:59Z");
    let ada = site.ada("club");
    succeed(&ada, "expose", 6).await;
    let refused = call(&site.client("ada", "ada-2", "club"), "expose", json!({})).await;
    assert_eq!(refusal(&refused), ("NIGHT_OVER", 1000));
    assert_eq!(details(&refused)["resets_at"], "2031-03-15T00:00:00Z");
    sleep(ms(999)).await;
    assert_eq!(try_call(&ada, "expose").await, "NIGHT_OVER");
    sleep(ms(1)).await;
    succeed(&ada, "expose", 6).await;
    assert_eq!(refusal(&call(&ada, "expose", json!({})).await), ("NIGHT_OVER", 86_400_000));
}

#[tokio::test(start_paused = true)]
async fn a_call_that_is_refused_for_one_quota_spends_neither() {
    let site = Site::new();
    let ada = site.ada("club");
    for _ in 0..3 {
        assert_eq!(code(&call(&ada, "expose", json!({"spectrum": true})).await), "ok");
    }
    let refused = call(&ada, "expose", json!({"spectrum": true})).await;
    assert_eq!(
        (code(&refused), &details(&refused)["resets_at"]),
        ("NO_SPECTRA", &json!("2031-04-01T00:00:00Z"))
    );
    succeed(&ada, "expose", 3).await;
    assert_eq!(try_call(&ada, "expose").await, "NIGHT_OVER");
    // Both are used up, and tomorrow would not be enough.
    assert_eq!(code(&call(&ada, "expose", json!({"spectrum": true})).await), "NO_SPECTRA");
}

#[tokio::test(start_paused = true)]
async fn a_clock_that_steps_back_over_midnight_opens_no_quota() {
    let site = Site::at("2031-03-15T00:00:05Z");
    let ada = site.ada("club");
    succeed(&ada, "expose", 6).await;
    site.clock.step_back(seconds(10));
    assert_eq!(refusal(&call(&ada, "expose", json!({})).await), ("NIGHT_OVER", 86_405_000));
    sleep(seconds(10)).await;
    assert_eq!(try_call(&ada, "expose").await, "NIGHT_OVER");
}

#[tokio::test(start_paused = true)]
async fn a_call_that_fails_after_midnight_gives_nothing_to_the_new_day() {
    let site = Site::at("2031-03-14T23:59:59Z");
    let ada = site.ada("club");
    let failing = start(&ada, "expose", json!({"ms": 5000, "end": "error"})).await;
    sleep(seconds(2)).await;
    succeed(&ada, "expose", 6).await;
    assert_eq!(code(&failing.await.unwrap()), "CLOUDY");
    assert_eq!(try_call(&ada, "expose").await, "NIGHT_OVER");
}

#[tokio::test(start_paused = true)]
async fn what_is_used_stays_used_on_another_plan() {
    let site = Site::new();
    succeed(&site.ada("institute"), "expose", 5).await;
    succeed(&site.ada("club"), "expose", 1).await;
    for plan in ["club", "amateur", "campus"] {
        assert_eq!(try_call(&site.ada(plan), "expose").await, "NIGHT_OVER");
    }
}

#[tokio::test(start_paused = true)]
async fn the_account_tool_shows_the_callers_own_limits_and_use() {
    let site = Site::new();
    let ada = site.ada("amateur");
    succeed(&site.client("bo", "bo-1", "amateur"), "weather", 3).await;
    assert_eq!(code(&call(&ada, "expose", json!({"spectrum": true})).await), "ok");
    sleep(ms(1500)).await;
    let expected = json!({
        "account": "ada",
        "plan": "amateur",
        "balance": 2,
        "rates": [
            {"limit": 3, "window_seconds": 1, "used": 1, "resets_at": "2031-03-14T12:00:03Z"},
            {"limit": 7, "window_seconds": 60, "used": 2, "resets_at": "2031-03-14T12:01:00Z"},
            {"limit": 12, "window_seconds": 3600, "used": 2, "resets_at": "2031-03-14T13:00:00Z"},
        ],
        "quotas": [
            {"name": "exposures", "limit": 4, "used": 1, "resets_at": "2031-03-15T00:00:00Z"},
            {"name": "spectra", "limit": 2, "used": 1, "resets_at": "2031-04-01T00:00:00Z"},
        ],
        "concurrency": [{"per": "session", "limit": 3, "used": 1}, {"per": "token", "limit": 5, "used": 1}],
    });
    assert_eq!(call(&ada, "allowance", json!({})).await.structured, expected);
    let report = call(&site.client("cy", "cy-1", "institute"), "allowance", json!({})).await.structured;
    assert_eq!((&report["rates"], &report["quotas"][0]["limit"]), (&json!([]), &json!(null)));
}
