//! Each way that a call ends, and what it costs.

use std::time::Duration;

use serde_json::json;
use tokio::time::{Instant, timeout};
use toolcat::Bounds;
use toolcat::http::Access;
use toolcat::store::EntryKind::{Charge, Unknown};

use crate::lab::{Lab, bundle, echoing, settle};
use crate::transports::{Http, call, cancel, dial, listen, read_all};

const SECOND: Duration = Duration::from_secs(1);

#[tokio::test]
async fn a_success_pays_for_its_work_up_to_the_most() {
    let client = Lab::new().server.client();
    let result = client.call("read", json!({"work": 3})).await.unwrap();
    assert_eq!((result.cost, result.balance), (Some(7), Some(993)));
    let result = client.call("write", json!({"work": 1000})).await.unwrap();
    assert_eq!((result.cost, result.balance), (Some(21), Some(972)));
}

#[tokio::test]
async fn a_cost_is_reported_only_where_the_catalog_states_costs() {
    let unpriced = echoing(bundle("", &["t"])).client().call("t", json!({})).await.unwrap();
    assert_eq!((unpriced.cost, unpriced.balance), (None, None));
    let unbilled = echoing(bundle("", &["t\ncredits: 2"])).client().call("t", json!({})).await.unwrap();
    assert_eq!((unbilled.cost, unbilled.balance), (Some(2), None));
}

#[tokio::test(start_paused = true)]
async fn a_call_that_fails_costs_nothing_and_frees_its_slot() {
    let lab = Lab::new();
    let client = lab.server.client();
    for then in ["fail", "break", "panic", "breach"] {
        let result = client.call("single", json!({"work": 5, "then": then})).await.unwrap();
        assert_eq!((result.is_error, result.cost), (true, Some(0)), "{then}");
    }
    assert_eq!(client.call("single", json!({})).await.unwrap().balance, Some(999));
    assert_eq!(lab.entries().await, [(Charge, -1)]);
}

#[tokio::test(start_paused = true)]
async fn a_handler_is_stopped_at_its_time_limit() {
    for (tool, code, entries) in
        [("read", "TIMEOUT", vec![]), ("write", "WRITE_OUTCOME_UNKNOWN", vec![(Unknown, 0)])]
    {
        let (lab, start) = (Lab::new(), Instant::now());
        let result = lab.server.client().call(tool, json!({"work": 5, "hold": true})).await.unwrap();
        assert_eq!((result.error_code(), start.elapsed().as_secs()), (Some(code), 10));
        assert_eq!(result.structured["details"]["timeout_ms"], 10_000);
        assert_eq!((lab.counts().gone, lab.counts().finished), (1, 0));
        assert_eq!(lab.entries().await, entries);
    }
}

#[tokio::test(start_paused = true)]
async fn time_in_the_queue_does_not_count_against_the_time_limit() {
    let client = Lab::new().server.client();
    let call = || client.call("queued", json!({"sleep": 8, "then": "tell time left"}));
    let (first, second) = tokio::join!(call(), call());
    assert_eq!(
        (first.unwrap().structured, second.unwrap().structured),
        (json!({"total": 2}), json!({"total": 2}))
    );
}

#[tokio::test(start_paused = true)]
async fn a_cancelled_read_stops_and_pays_for_the_work_that_it_reported() {
    let lab = Lab::new();
    let client = lab.server.client();
    timeout(SECOND, client.call("single", json!({"work": 2, "hold": true}))).await.unwrap_err();
    assert_eq!((lab.counts().gone, lab.counts().finished), (1, 0));
    assert_eq!(client.call("single", json!({})).await.unwrap().balance, Some(995));
}

#[tokio::test(start_paused = true)]
async fn a_cancelled_write_runs_on_to_its_end_or_its_time_limit() {
    for (sleep, finished, entry) in [(5, 1, (Charge, -5)), (11, 0, (Unknown, 0))] {
        let lab = Lab::new();
        timeout(SECOND, lab.server.client().call("write", json!({"work": 2, "sleep": sleep})))
            .await
            .unwrap_err();
        assert_eq!(lab.counts().gone, 0);
        lab.until(|counts| counts.gone == 1).await;
        settle().await;
        assert_eq!((lab.counts().finished, lab.entries().await), (finished, vec![entry]));
    }
}

#[tokio::test(start_paused = true)]
async fn a_write_that_is_cancelled_in_the_queue_never_runs() {
    let tool = "t\neffect: write\nconcurrency: 1\ncredits: 1";
    let slow = |_, _| async {
        tokio::time::sleep(5 * SECOND).await;
        Ok(toolcat::Reply::Content("".into()))
    };
    let builder =
        toolcat::ServerBuilder::from_fn(bundle("plans: {free: {credits: {starting: 9}}}", &[tool]), slow);
    let client = builder.store(toolcat::Store::memory()).build().unwrap().client();
    let (_, queued) =
        tokio::join!(biased; client.call("t", json!({})), timeout(SECOND, client.call("t", json!({}))));
    queued.unwrap_err();
    assert_eq!(client.call("t", json!({})).await.unwrap().balance, Some(7));
}

#[tokio::test]
async fn closing_the_connection_cancels_a_stateless_read_but_not_a_write() {
    let lab = Lab::new();
    let listening = listen(lab.server.http(Access::local())).await;
    let write = dial(listening.address, "/mcp", "write", json!({"hold": true, "work": 1})).await;
    let read = dial(listening.address, "/mcp", "read", json!({"hold": true, "work": 1})).await;
    lab.until(|counts| counts.started == 2).await;
    drop((write, read));
    lab.until(|counts| counts.gone == 1).await;
    lab.release();
    drop(listening.stop);
    listening.serving.await.unwrap().unwrap();
    assert_eq!((lab.counts().finished, lab.entries().await), (1, vec![(Charge, -3), (Charge, -2)]));
}

#[tokio::test(start_paused = true)]
async fn after_a_handshake_a_lost_connection_cancels_nothing() {
    let lab = Lab::new();
    let session = Http::local(&lab.server).session("2025-11-25").await;
    timeout(SECOND, session.json(call("read", json!({"sleep": 5}))).send()).await.unwrap_err();
    lab.until(|counts| counts.finished == 1).await;
}

#[tokio::test(start_paused = true)]
async fn a_notification_cancels_only_its_own_sessions_request() {
    let lab = Lab::new();
    let http = Http::local(&lab.server);
    let (mine, theirs) = (http.session("2025-11-25").await, http.session("2025-11-25").await);
    let calls = [&mine, &theirs]
        .map(|session| tokio::spawn(session.json(call("read", json!({"hold": true}))).send()));
    lab.until(|counts| counts.started == 2).await;
    for unknown in [json!(2), json!("1"), json!(null)] {
        assert_eq!(mine.json(cancel(unknown)).send().await.status, 202);
    }
    settle().await;
    assert_eq!(lab.counts().gone, 0);

    mine.json(cancel(1)).send().await;
    let [cancelled, other] = calls;
    assert_eq!(cancelled.await.unwrap().text, "");
    lab.release();
    assert_eq!(other.await.unwrap().result()["structuredContent"], json!({"total": 3}));
}

#[tokio::test(start_paused = true)]
async fn a_shutdown_refuses_new_calls_waits_for_running_ones_and_then_stops_them() {
    let lab = Lab::with_bounds(Bounds { shutdown_time: 5 * SECOND, ..Bounds::default() });
    let client = lab.server.client();
    let (quick, read, waiting, write, late, ()) = tokio::join!(
        biased;
        client.call("write", json!({"sleep": 4})),
        client.call("queued", json!({"hold": true, "work": 1})),
        client.call("queued", json!({})),
        client.call("write", json!({"hold": true, "work": 1})),
        async {
            tokio::time::sleep(SECOND).await;
            client.call("read", json!({})).await
        },
        lab.server.shutdown(),
    );
    assert_eq!(quick.unwrap().cost, Some(1));
    for stopped in [read, waiting, late] {
        assert_eq!(stopped.unwrap().error_code(), Some("UNAVAILABLE"));
    }
    assert_eq!(write.unwrap().error_code(), Some("WRITE_OUTCOME_UNKNOWN"));
    let entries = lab.entries().await;
    assert!(
        entries.len() == 2 && entries.contains(&(Charge, -1)) && entries.contains(&(Unknown, 0)),
        "{entries:?}"
    );
}

#[tokio::test]
async fn a_listener_that_stops_still_answers_the_running_call_and_closes_idle_connections() {
    let lab = Lab::new();
    let listening = listen(lab.server.http(Access::local())).await;
    let idle = tokio::net::TcpStream::connect(listening.address).await.unwrap();
    let running = dial(listening.address, "/mcp", "read", json!({"hold": true})).await;
    lab.until(|counts| counts.started == 1).await;
    drop(listening.stop);
    assert_eq!(read_all(idle).await, "");
    lab.release();
    assert!(read_all(running).await.contains(r#""structuredContent":{"total":3}"#));
    listening.serving.await.unwrap().unwrap();
}
