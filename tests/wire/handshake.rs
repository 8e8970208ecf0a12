//! The revisions that start with `initialize`, and their MCP sessions, over HTTP.

use std::time::Duration;

use serde_json::json;
use toolcat::Bounds;
use toolcat::http::Access;

use crate::access::{Tokens, as_holder};
use crate::lab::Lab;
use crate::transports::{
    Events, HANDSHAKE, Http, STATELESS, call, cancel, initialize, request, stateless, with_id,
};

async fn ping(session: &Http) -> u16 {
    session.json(request("ping", json!({}))).send().await.status
}

#[tokio::test]
async fn a_supported_version_is_echoed_and_any_other_gets_the_newest() {
    let http = Http::local(&Lab::new().server);
    let others = [(STATELESS, "2025-11-25"), ("2024-10-07", "2025-11-25"), ("2024-11-05", "2024-11-05")];
    for (wanted, agreed) in HANDSHAKE.map(|version| (version, version)).into_iter().chain(others) {
        let answer = http.header("mcp-protocol-version", wanted).json(initialize(wanted)).send().await;
        let expected = json!({
            "protocolVersion": agreed, "capabilities": {"tools": {"listChanged": true}}, "instructions": "Be brief.",
            "serverInfo": {"name": "lab", "version": "1.2.3"},
        });
        assert_eq!(answer.result(), expected);
        assert!(answer.header("mcp-session-id").len() >= 32);
    }
    let malformed = http.json(request("initialize", json!({}))).send().await;
    assert_eq!((malformed.fault(), malformed.header("mcp-session-id")), ((200, -32602), ""));
}

#[tokio::test]
async fn a_session_serves_requests_until_it_is_deleted() {
    let http = Http::local(&Lab::new().server);
    for version in HANDSHAKE {
        let session = http.session(version).await;
        let initialized = json!({"jsonrpc": "2.0", "method": "notifications/initialized"});
        assert_eq!(session.json(initialized).send().await.status, 202);
        assert_eq!(session.json(json!({"jsonrpc": "2.0", "id": 9, "result": {}})).send().await.status, 202);
        assert_eq!(session.json(request("ping", json!({"_meta": {}}))).send().await.result(), json!({}));
        let result = session.json(call("read", json!({}))).send().await.result();
        assert_eq!((result.get("resultType"), &result["_meta"]["toolcat/cost"]), (None, &json!(1)));
        assert_eq!(session.json(request("logging/setLevel", json!({}))).send().await.fault(), (200, -32601));
        assert_eq!(session.json(call("missing", json!({}))).send().await.fault(), (200, -32602));

        assert_eq!(ping(&session.without("mcp-protocol-version")).await, 200);
        assert_eq!(ping(&session.header("mcp-protocol-version", "1999-01-01")).await, 400);
        assert_eq!(ping(&session.without("mcp-session-id")).await, 200);
        assert_eq!(session.without("mcp-session-id").method("DELETE").send().await.status, 400);
        assert_eq!(ping(&session.header("mcp-session-id", "guess")).await, 404);
        assert_eq!(ping(&session.at("/es/mcp")).await, 404);
        assert_eq!(session.without("mcp-session-id").method("GET").send().await.status, 405);
        let mut changes = Events::open(session.method("GET")).await;
        assert_eq!(session.method("DELETE").send().await.status, 204);
        assert_eq!(changes.next().await, None);
        assert_eq!((ping(&session).await, session.method("DELETE").send().await.status), (404, 404));
    }
}

#[tokio::test(start_paused = true)]
async fn deleting_a_session_cancels_its_reads() {
    let lab = Lab::new();
    let session = Http::local(&lab.server).session("2025-11-25").await;
    let running = tokio::spawn(session.json(call("read", json!({"hold": true}))).send());
    lab.until(|counts| counts.started == 1).await;
    session.method("DELETE").send().await;
    assert_eq!(running.await.unwrap().text, "");
}

#[tokio::test]
async fn a_session_belongs_to_its_caller_and_outlives_a_refresh_of_the_token() {
    let http = Http::new(Lab::new().server.http(Access::authenticator(Tokens)));
    let session = as_holder(&http, "ann").session("2025-11-25").await;
    assert_eq!(ping(&session.without("authorization")).await, 401);
    assert_eq!(ping(&as_holder(&session, "bob")).await, 404);
    assert_eq!(as_holder(&session, "bob").method("DELETE").send().await.status, 404);
    assert_eq!(ping(&as_holder(&session, "ann-refreshed")).await, 200);
}

#[tokio::test]
async fn an_anonymous_session_outlives_a_change_of_address() {
    let http = Http::new(Lab::new().server.http(Access::anonymous()));
    assert_eq!(ping(&http.peer("192.0.2.1").session("2025-11-25").await.peer("192.0.2.2")).await, 200);
}

#[tokio::test(start_paused = true)]
async fn a_tools_concurrency_counts_per_session_and_without_one_per_token() {
    let lab = Lab::new();
    let http = Http::local(&lab.server);
    let (first, second) = (http.session("2025-11-25").await, http.session("2025-11-25").await);
    let held = call("single", json!({"hold": true}));
    let requests = [first.json(held.clone()), second.json(held.clone()), http.stateless(held)];
    let _running = requests.each_ref().map(|request| tokio::spawn(request.send()));
    lab.until(|counts| counts.started == 3).await;
    for request in &requests {
        assert_eq!(request.send().await.result()["structuredContent"]["error_code"], "SESSION_BUSY");
    }
}

#[tokio::test(start_paused = true)]
async fn sessions_are_bounded_and_the_idlest_goes_first() {
    let hour = Duration::from_secs(3600);
    let bounds = Bounds { sessions: 3, sessions_per_token: 2, session_idle_time: hour, ..Bounds::default() };
    let http = Http::new(Lab::with_bounds(bounds).server.http(Access::authenticator(Tokens)));
    let open = async |holder| as_holder(&http, holder).session("2025-11-25").await;
    let (bob, used, idle) = (open("bob").await, open("ann").await, open("ann").await);
    ping(&used).await;
    let third = open("ann").await;
    assert_eq!(
        [ping(&idle).await, ping(&used).await, ping(&bob).await, ping(&third).await],
        [404, 200, 200, 200]
    );
    open("bob").await;
    assert_eq!([ping(&used).await, ping(&bob).await], [404, 200]);

    tokio::time::advance(hour).await;
    assert_eq!(ping(&bob).await, 200);
    tokio::time::advance(hour).await;
    assert_eq!([ping(&bob).await, ping(&third).await], [200, 404]);
}

#[tokio::test(start_paused = true)]
async fn the_calls_of_a_batch_run_side_by_side_and_are_answered_in_order() {
    let session = Http::local(&Lab::new().server).session("2025-03-26").await;
    let start = tokio::time::Instant::now();
    let batch = json!([
        with_id(call("read", json!({"sleep": 5})), "slow"),
        cancel("nothing"),
        with_id(call("read", json!({"sleep": 4})), "quick"),
        with_id(request("tools/list", json!({})), "list"),
        7,
        with_id(initialize("2025-03-26"), "again"),
        with_id(stateless(call("read", json!({}))), "stateless"),
    ]);
    let answers = session.json(batch).send().await.json();
    let outline =
        answers.as_array().unwrap().iter().map(|answer| json!([answer["id"], answer["error"]["code"]]));
    let expected = json!([
        ["slow", null],
        ["quick", null],
        ["list", null],
        [null, -32600],
        ["again", -32600],
        ["stateless", -32600]
    ]);
    assert_eq!((json!(outline.collect::<Vec<_>>()), start.elapsed().as_secs()), (expected, 5));
    assert_eq!(session.json(json!([cancel(1)])).send().await.status, 202);
}

#[tokio::test]
async fn later_revisions_have_no_batches() {
    let http = Http::local(&Lab::new().server);
    for client in [http.session("2025-06-18").await, http.header("mcp-protocol-version", STATELESS)] {
        assert_eq!(client.json(json!([request("ping", json!({}))])).send().await.fault(), (400, -32600));
    }
}
