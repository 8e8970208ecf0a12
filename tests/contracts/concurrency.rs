//! How many PaperOffice calls may run at once.

use std::time::Duration;

use serde_json::{Value, json};
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};
use tokio::time::{Instant, sleep};
use toolcat::Authenticator;
use toolcat::store::TokenOptions;

use crate::client::{Answer, Client, Pending, all_succeed, file, initialize_params};
use crate::site::{MILLISECOND, Site, seconds};

/// Each round trip takes ten seconds, so calls overlap.
async fn slow_site() -> (Site, Client) {
    let (site, client) = Site::paperoffice_with_credits().await;
    site.set_latency(seconds(10));
    (site, client)
}

/// Starts eight calls, of which none has to wait for its tool.
async fn start_eight(client: &Client) -> Vec<Pending> {
    let mut calls = client.start_many(4, "po_tasks_list", json!({})).await;
    calls.extend(client.start_many(4, "po_trash_list", json!({})).await);
    calls
}

fn question() -> Value {
    json!({"question": "When are invoices paid?"})
}

#[tokio::test(start_paused = true)]
async fn a_session_runs_eight_calls_and_refuses_the_ninth_at_once() {
    let (site, client) = slow_site().await;
    let (session, other) = (client.session().await, client.session().await);
    let calls = start_eight(&session).await;
    assert_eq!(site.round_trips(), 8);

    let ninth = session.call("po_workspaces_list", json!({})).await;
    assert_eq!(ninth.refusal("SESSION_BUSY")["details"]["limit"], 8);
    other.call("po_workspaces_list", json!({})).await.output();

    all_succeed(calls).await;
    all_succeed(start_eight(&session).await).await;
}

#[tokio::test(start_paused = true)]
async fn calls_that_wait_count_towards_the_sessions_eight() {
    let (site, client) = slow_site().await;
    let session = client.session().await;
    let calls = session.start_many(8, "po_tasks_list", json!({})).await;
    assert_eq!(site.round_trips(), 4);
    for tool in ["po_tasks_list", "po_workspaces_list"] {
        assert_eq!(session.call(tool, json!({})).await.refusal("SESSION_BUSY")["details"]["limit"], 8);
    }
    all_succeed(calls).await;
}

#[tokio::test(start_paused = true)]
async fn a_tool_with_concurrency_one_refuses_a_second_call_with_its_own_back_off() {
    let (_site, client) = slow_site().await;
    let (session, other) = (client.session().await, client.session().await);
    let mut running = Vec::new();
    for (tool, arguments, back_off) in
        [("po_extraction_text", json!({"document_id": 1}), 300), ("po_knowledge_graph_ask", question(), 500)]
    {
        // Neither the other tool nor the other session is in its way.
        running.push(session.start(tool, arguments.clone()).await);
        running.push(other.start(tool, arguments.clone()).await);
        let second = session.call(tool, arguments).await;
        assert_eq!(second.refusal("SESSION_BUSY")["details"]["suggested_backoff_ms"], back_off);
    }
    all_succeed(running).await;
    session.call("po_knowledge_graph_ask", question()).await.output();
}

#[tokio::test(start_paused = true)]
async fn tools_that_name_one_lane_share_its_count() {
    let (_site, client) = slow_site().await;
    let session = client.session().await;
    let translation = json!({"slug": "document-types", "language": "uk"});
    let write = session.start("po_knowledge_write", json!({"slug": "rules", "text": "Be brief."})).await;
    session.call("po_knowledge_translate", translation.clone()).await.refusal("SESSION_BUSY");
    write.answer().await.output();
    session.call("po_knowledge_translate", translation).await.output();
}

#[tokio::test(start_paused = true)]
async fn other_tools_run_four_calls_and_serve_those_that_wait_in_order() {
    let (site, client) = slow_site().await;
    let session = client.session().await;
    let upload = |name: &str| json!({"workspace_id": 1, "file": file(name, "Text")});
    let mut calls = Vec::new();
    for number in 0..8 {
        calls.push(session.start("po_documents_upload", upload(&format!("{number}.txt"))).await);
    }
    assert!(site.round_trips() <= 4);
    let mut ids = Vec::new();
    for (call, turns) in calls.into_iter().zip([1, 1, 1, 1, 2, 2, 2, 2]) {
        let answer = call.answer().await;
        assert_eq!(answer.took.as_secs_f64().round(), f64::from(turns * 10));
        ids.push(answer.output()["document"]["id"].clone());
    }
    assert_eq!(ids, [5, 6, 7, 8, 9, 10, 11, 12]);
}

/// How the fifth call of a tool ends, if the first slot comes free after this long.
async fn fifth_call(free_after: Duration) -> Answer {
    let (site, client) = slow_site().await;
    let session = client.session().await;
    site.set_latency(free_after + 4 * MILLISECOND);
    let running = session.start_many(4, "po_tasks_list", json!({})).await;
    site.set_latency(Duration::ZERO);
    let fifth = session.call("po_tasks_list", json!({})).await;
    all_succeed(running).await;
    fifth
}

#[tokio::test(start_paused = true)]
async fn a_call_waits_up_to_fifteen_seconds_for_a_slot() {
    let in_time = fifth_call(seconds(15) - MILLISECOND).await;
    in_time.output();
    assert_eq!(in_time.took, seconds(15) - MILLISECOND);

    let too_late = fifth_call(seconds(15) + MILLISECOND).await;
    assert_eq!(too_late.error("SESSION_BUSY")["details"]["limit"], 4);
    assert_eq!(too_late.took, seconds(15));
}

#[tokio::test(start_paused = true)]
async fn a_token_runs_twenty_four_calls_over_its_sessions_and_refuses_the_twenty_fifth() {
    let (site, client) = slow_site().await;
    let mut calls = Vec::new();
    for _ in 0..3 {
        calls.extend(start_eight(&client.session().await).await);
    }
    assert_eq!(site.round_trips(), 24);

    for further in [client.session().await, client.clone()] {
        let answer = further.call("po_workspaces_list", json!({})).await;
        assert_eq!(answer.refusal("ACCOUNT_BUSY")["details"]["limit"], 24);
    }
    site.new_token(TokenOptions::default()).await.call("po_workspaces_list", json!({})).await.output();

    all_succeed(calls).await;
    client.call("po_workspaces_list", json!({})).await.output();
}

#[tokio::test(start_paused = true)]
async fn without_sessions_a_tools_concurrency_counts_per_token() {
    let (site, client) = slow_site().await;
    let other = site.new_token(TokenOptions::default()).await;
    let mut calls = vec![client.start("po_knowledge_graph_ask", question()).await];
    client.call("po_knowledge_graph_ask", question()).await.refusal("SESSION_BUSY");
    calls.push(other.start("po_knowledge_graph_ask", question()).await);

    calls.extend(client.start_many(5, "po_tasks_list", json!({})).await);
    assert_eq!(site.round_trips(), 2 + 4);
    calls.push(other.start("po_tasks_list", json!({})).await);
    assert_eq!(site.round_trips(), 2 + 4 + 1);
    all_succeed(calls).await;
}

#[tokio::test(start_paused = true)]
async fn without_sessions_the_cap_is_the_tokens_twenty_four_and_not_eight() {
    let (_site, client) = slow_site().await;
    let mut calls = Vec::new();
    for tool in ["po_tasks_list", "po_trash_list", "po_workspaces_list"] {
        calls.extend(client.start_many(8, tool, json!({})).await);
    }
    client.call("po_knowledge_graph_ask", question()).await.refusal("ACCOUNT_BUSY");
    all_succeed(calls).await;
}

#[tokio::test(start_paused = true)]
async fn a_stdio_connection_is_one_session() {
    let (site, client) = slow_site().await;
    let caller = site.store.authenticate(client.token.as_ref().unwrap()).await.unwrap();
    let (near, far) = tokio::io::duplex(1 << 16);
    let ((replies, mut requests), (input, output)) = (tokio::io::split(near), tokio::io::split(far));
    tokio::spawn(site.service.server.stdio().with_caller(caller).serve_on(input, output));

    let mut messages = vec![
        json!({"jsonrpc": "2.0", "id": 0, "method": "initialize", "params": initialize_params()}),
        json!({"jsonrpc": "2.0", "method": "notifications/initialized"}),
    ];
    let tools = [["po_tasks_list"; 4].as_slice(), &["po_trash_list"; 4], &["po_workspaces_list"]].concat();
    for (tool, id) in tools.into_iter().zip(1..) {
        messages.push(json!({"jsonrpc": "2.0", "id": id, "method": "tools/call", "params": {"name": tool}}));
    }
    for message in messages {
        sleep(MILLISECOND).await;
        requests.write_all(format!("{message}\n").as_bytes()).await.unwrap();
    }

    let (mut replies, sent) = (BufReader::new(replies).lines(), Instant::now());
    let mut next =
        async || serde_json::from_str::<Value>(&replies.next_line().await.unwrap().unwrap()).unwrap();
    assert_eq!(next().await["id"], 0);
    let ninth = next().await;
    assert_eq!(ninth["id"], 9);
    assert_eq!(Answer::of(ninth, sent.elapsed()).refusal("SESSION_BUSY")["details"]["limit"], 8);
    for _ in 0..8 {
        Answer::of(next().await, sent.elapsed()).output();
    }
}
