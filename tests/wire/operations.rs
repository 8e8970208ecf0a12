//! Metrics, the line per call, and health.

use std::time::Duration;

use serde_json::{Value, json};
use toolcat::{Call, Metrics, Reply, Server, ServerBuilder, Store};

use crate::lab::{bundle, log, settle};
use crate::transports::Http;

const SLOW: &str = "
concurrency: 1
credits: {base: 1, each: 2, per: page, max: 21}
input: {properties: {text: {type: string}}}";

/// Each call does three units of work, and takes two seconds.
fn slow_server(metrics: &Metrics) -> Server {
    let tools = [format!("slow_read\neffect: read{SLOW}"), format!("slow_write\neffect: write{SLOW}")];
    let handler = async |call: Call, _: Value| {
        call.report_work(3);
        tokio::time::sleep(Duration::from_secs(2)).await;
        Ok(Reply::Content("done".into()))
    };
    let builder =
        ServerBuilder::from_fn(bundle("plans: {free: {credits: {starting: 100}}}", &tools), handler);
    builder.store(Store::memory()).metrics(metrics).build().unwrap()
}

#[track_caller]
fn sample(metrics: &Metrics, name: &str, tool: &str, more: &str) -> f64 {
    let (text, start) =
        (metrics.to_string(), format!(r#"toolcat_{name}{{catalog="lab",tool="{tool}"{more}}} "#));
    let value = text.lines().find_map(|line| line.strip_prefix(&start));
    value.unwrap_or_else(|| panic!("{start} is not in:\n{text}")).parse().unwrap()
}

#[tokio::test(start_paused = true)]
async fn metrics_count_outcomes_latency_waits_and_credits() {
    let metrics = Metrics::new();
    let client = slow_server(&metrics).client();
    let of = |name, more| sample(&metrics, name, "slow_read", more);
    let meanwhile = async {
        settle().await;
        assert_eq!(of("calls_running", ""), 2.0);
    };
    let _ = tokio::join!(client.call("slow_read", json!({})), client.call("slow_read", json!({})), meanwhile);
    client.call("slow_read", json!({"text": []})).await.unwrap();
    client.call("invented", json!({})).await.unwrap_err();

    assert_eq!(
        [of("calls_total", r#",outcome="ok""#), of("calls_total", r#",outcome="INVALID_ARGUMENTS""#)],
        [2.0, 1.0]
    );
    assert_eq!([of("calls_running", ""), of("credits_total", "")], [0.0, 14.0]);
    assert_eq!([of("call_duration_seconds_sum", ""), of("call_duration_seconds_count", "")], [6.0, 3.0]);
    let buckets = [r#",le="1""#, r#",le="2.5""#, r#",le="+Inf""#];
    assert_eq!(buckets.map(|bound| of("call_duration_seconds_bucket", bound)), [1.0, 2.0, 3.0]);
    assert_eq!([of("call_wait_seconds_sum", ""), of("call_wait_seconds_count", "")], [2.0, 2.0]);
    assert_eq!(sample(&metrics, "calls_total", "slow_write", r#",outcome="ok""#), 0.0);
    assert!(!metrics.to_string().contains("invented"));
}

#[tokio::test(start_paused = true)]
async fn a_call_whose_client_leaves_is_counted_as_it_is_charged() {
    let metrics = Metrics::new();
    let server = slow_server(&metrics);
    for tool in ["slow_read", "slow_write"] {
        tokio::time::timeout(Duration::from_secs(1), server.client().call(tool, json!({})))
            .await
            .unwrap_err();
    }
    server.shutdown().await;
    assert_eq!(sample(&metrics, "calls_total", "slow_read", r#",outcome="cancelled""#), 1.0);
    assert_eq!(sample(&metrics, "calls_total", "slow_write", r#",outcome="ok""#), 1.0);
    let ledger = server.limiter().store().unwrap().ledger("local", 2).await.unwrap();
    let counted = ["slow_write", "slow_read"].map(|tool| -sample(&metrics, "credits_total", tool, "") as i64);
    assert_eq!((counted, [ledger[0].amount, ledger[1].amount]), ([-7, -6], [-7, -6]));
}

#[tokio::test(start_paused = true)]
async fn a_call_is_logged_without_its_arguments() {
    log();
    let client =
        slow_server(&Metrics::new()).client().with_caller(toolcat::Caller::new("logged\nforged", "key"));
    client.call("slow_write", json!({"text": "a private wish"})).await.unwrap();
    let log = log();
    let line = log.lines().find(|line| line.contains("forged")).unwrap();
    assert!(
        line.contains(r#"tool="slow_write" account="logged\nforged" outcome="ok" duration_ms=2000.0"#),
        "{line}"
    );
    assert!(!log.contains("private wish"));
}

async fn health(server: &Server) -> [u16; 2] {
    let get = Http::local(server).method("GET");
    [get.at("/healthz").send().await.status, get.at("/readyz").send().await.status]
}

#[tokio::test]
async fn readiness_fails_once_a_shutdown_is_announced_and_stays_local_under_local_access() {
    let server = slow_server(&Metrics::new());
    assert_eq!(health(&server).await, [200, 200]);
    assert_eq!(Http::local(&server).method("GET").at("/readyz").peer("203.0.113.9").send().await.status, 403);
    server.announce_shutdown();
    assert_eq!(health(&server).await, [200, 503]);
}

#[tokio::test]
async fn readiness_follows_the_store() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("lab.db");
    let builder = ServerBuilder::from_fn(bundle("", &["idle"]), async |_, _| Ok(Reply::Content("".into())));
    let server = builder.store(Store::open(&path).unwrap()).build().unwrap();
    let other = rusqlite::Connection::open(&path).unwrap();
    other.execute_batch("BEGIN EXCLUSIVE").unwrap();
    assert_eq!(health(&server).await, [200, 503]);
    drop(other);
    let recovered = async {
        while health(&server).await != [200, 200] {
            tokio::time::sleep(Duration::from_millis(50)).await;
        }
    };
    tokio::time::timeout(Duration::from_secs(60), recovered).await.unwrap();
}
