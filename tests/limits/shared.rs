//! Limits that count some groups or tags together.

use serde_json::json;
use tokio::time::sleep;
use toolcat::Clock;

use crate::harness::*;

/// `scan` and `read` have the tag `ocr`, and `idle` does not.
fn site(limits: &str) -> Site {
    let tools = [("scan", "tags: [ocr], concurrency: 1"), ("read", "tags: [ocr]"), ("idle", "")].map(
        |(name, keys)| {
            format!("{{name: {name}, description: Obeys., input: {{additionalProperties: true}}, {keys}}}")
        },
    );
    let catalog = format!(
        "format: 1\nname: lab\ndefaults: {{effect: read}}\nplans: {{free: {{}}}}\nlimits: [{limits}]"
    );
    let clock = Clock::tokio(time("2030-01-10T12:00:00Z"));
    Site::serve(bundle(&catalog, &tools.each_ref().map(String::as_str)), tempfile::tempdir().unwrap(), clock)
}

#[tokio::test(start_paused = true)]
async fn a_rate_counts_its_tools_together_and_no_others() {
    let site = site("{per: account, rate: 3/hour, tags: ocr}, {per: account, rate: 9/hour, tags: [ocr]}");
    let ada = site.ada("free");
    succeed(&ada, "scan", 2).await;
    succeed(&ada, "idle", 5).await;
    succeed(&ada, "read", 1).await;
    for tool in ["scan", "read"] {
        assert_eq!(refusal(&call(&ada, tool, json!({})).await), ("RATE_LIMITED", 3_600_000));
    }
    succeed(&site.client("bo", "bo-1", "free"), "read", 3).await;
    sleep(seconds(3600)).await;
    succeed(&ada, "read", 3).await;
}

#[tokio::test(start_paused = true)]
async fn calls_at_once_count_over_its_tools_with_those_that_wait() {
    let site = site("{per: account, concurrent: 2, tags: ocr}, {per: account, concurrent: 3}");
    let ada = site.ada("free");
    let running = start(&ada, "scan", json!({"ms": 5000})).await;
    let waiting = start(&ada, "scan", json!({})).await;
    assert_eq!(try_call(&ada, "read").await, "ACCOUNT_BUSY");
    succeed(&ada, "idle", 1).await;
    for call in [running, waiting] {
        assert!(!call.await.unwrap().is_error);
    }
    succeed(&ada, "read", 1).await;
}
