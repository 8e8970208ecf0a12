//! The memory and the connections that all requests to a back end share.

use std::time::Duration;

use axum::body::Body;
use axum::http::{Request, Response};
use serde_json::json;
use toolcat::http::{Access, ResponseBody};
use toolcat::{Bounds, Server};
use tower_service::Service;

use crate::mock::*;

/// A call's response, which counts until it is dropped.
async fn unread(server: &Server) -> Response<ResponseBody> {
    let meta = json!({"io.modelcontextprotocol/protocolVersion": "2026-07-28", "io.modelcontextprotocol/clientCapabilities": {}});
    let message =
        json!({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": "t", "_meta": meta}});
    let request = Request::post("/mcp")
        .header("content-type", "application/json")
        .header("mcp-protocol-version", "2026-07-28")
        .header("mcp-method", "tools/call")
        .header("mcp-name", "t");
    let request = request.body(Body::from(message.to_string())).unwrap();
    server.http(Access::anonymous()).call(request).await.unwrap()
}

#[tokio::test]
async fn an_answer_waits_until_unread_responses_leave_room_for_it() {
    let body = "x".repeat(100_000);
    let of_unknown_length = format!("HTTP/1.1 200 OK\r\nconnection: close\r\n\r\n{body}");
    for answer in [response(200, &[], &body), of_unknown_length] {
        let mock = Mock::start(&[answer]).await;
        let tool = bundle("", "effect: read\ntimeout: 2s\nhttp: GET /x");
        let bounds = Bounds { response_memory: 700_000, ..Bounds::default() };
        let server = builder(tool, &mock.url).bounds(bounds).build().unwrap();
        let held = [unread(&server).await, unread(&server).await];
        assert_eq!(call(&server, json!({})).await.error_code(), Some("UNAVAILABLE"));
        let (waited, ()) = tokio::join!(call(&server, json!({})), async {
            tokio::time::sleep(Duration::from_millis(50)).await;
            drop(held);
        });
        assert_eq!(waited.error_code(), None);
    }
}

#[tokio::test]
async fn many_answers_of_unknown_length_do_not_wait_for_each_other() {
    let mock =
        Mock::start(&[format!("HTTP/1.1 200 OK\r\nconnection: close\r\n\r\n{}", "x".repeat(300_000))]).await;
    for effect in ["read", "write"] {
        let tool = bundle("", &format!("effect: {effect}\nhttp: POST /x"));
        let bounds = Bounds { response_memory: 4_000_000, ..Bounds::default() };
        let server = builder(tool, &mock.url).bounds(bounds).build().unwrap();
        let calls =
            (0..30).map(|_| server.clone()).map(|server| async move { call(&server, json!({})).await });
        let results = calls.collect::<tokio::task::JoinSet<_>>().join_all().await;
        assert!(results.iter().all(|result| !result.is_error), "{effect}");
    }
}
