//! Repeats, in the cases that the model leaves out: over HTTP, with large results, and after a restart.

use std::net::SocketAddr;

use serde_json::{Value, json};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::{TcpListener, TcpStream};
use tokio::time::sleep;
use toolcat::http::Access;
use toolcat::store::EntryKind::{Charge, Starting};
use toolcat::{Bundle, Clock};

use crate::harness::*;

fn shop() -> Bundle {
    let tool = |name: &str, limits: &str| {
        format!("{{name: {name}, description: Works., input: {{additionalProperties: true}}, {limits}}}")
    };
    let tools = [
        tool("order", "effect: write, credits: 5, timeout: 1m, idempotency: {key: request_id, keep: 1h}"),
        tool("report", "effect: read, credits: {base: 1, each: 2, per: page, max: 20}"),
    ];
    bundle(
        "{format: 1, name: shop, plans: {basic: {credits: {starting: 100}}}}",
        &tools.each_ref().map(String::as_str),
    )
}

fn site() -> Site {
    Site::serve(shop(), tempfile::tempdir().unwrap(), Clock::tokio(time(NOON)))
}

#[tokio::test(start_paused = true)]
async fn a_long_call_is_joined_and_its_key_lasts_as_long_as_the_manifest_says() {
    let site = site();
    let (ada, order) = (site.ada("basic"), json!({"request_id": "a", "ms": 50_000, "n": 1}));
    let first = start(&ada, "order", order.clone()).await;
    let repeat = call(
        &site.client("ada", "other", "basic"),
        "order",
        json!({"n": 1.0, "ms": 50_000, "request_id": "a"}),
    )
    .await;
    assert_eq!((repeat.text(), repeat.is_replay, repeat.cost), ("done", true, Some(0)));
    assert!(!first.await.unwrap().is_replay);

    let site = site.restart(shop()).await;
    site.clock.advance(seconds(3590));
    assert!(call(&site.ada("basic"), "order", order.clone()).await.is_replay);
    site.clock.advance(seconds(20));
    assert!(!call(&site.ada("basic"), "order", order).await.is_replay);
    assert_eq!(site.ledger().await, [(Starting, 100), (Charge, -5), (Charge, -5)]);
}

#[tokio::test(start_paused = true)]
async fn a_result_that_is_too_large_to_keep_is_still_paid_once() {
    let site = site();
    let (ada, large) = (site.ada("basic"), json!({"request_id": "a", "size": 300_000}));
    assert_eq!(call(&ada, "order", large.clone()).await.text().len(), 1_200_000);
    assert_eq!(code(&call(&ada, "order", large).await), "RESULT_NOT_KEPT");
    assert_eq!(site.ledger().await, [(Starting, 100), (Charge, -5)]);
}

#[tokio::test(start_paused = true)]
async fn the_repeat_of_a_read_that_was_cut_short_pays_only_the_rest() {
    let site = site();
    let (ada, report) = (site.ada("basic"), json!({"work": 4, "ms": 100}));
    for _ in 0..2 {
        cancel(start(&ada, "report", report.clone()).await).await;
    }
    assert_eq!(call(&ada, "report", report.clone()).await.cost, Some(1));
    assert_eq!(call(&ada, "report", report).await.cost, Some(9));
    assert_eq!(site.ledger().await, [(Starting, 100), (Charge, -8), (Charge, -1), (Charge, -9)]);
}

/// Sends a request on a connection of its own.
async fn send(address: SocketAddr, headers: &str, method: &str, params: &Value) -> TcpStream {
    let body = json!({"jsonrpc": "2.0", "id": 1, "method": method, "params": params}).to_string();
    let mut stream = TcpStream::connect(address).await.unwrap();
    let head = format!(
        "POST /mcp HTTP/1.1\r\nhost: localhost\r\nconnection: close\r\ncontent-type: application/json\r\n{headers}"
    );
    stream.write_all(format!("{head}content-length: {}\r\n\r\n{body}", body.len()).as_bytes()).await.unwrap();
    stream
}

async fn receive(mut stream: TcpStream) -> String {
    let mut response = String::new();
    stream.read_to_string(&mut response).await.unwrap();
    response
}

#[tokio::test]
async fn a_call_whose_connection_broke_is_joined_on_every_revision_and_a_key_can_be_a_header() {
    let site = Site::serve(shop(), tempfile::tempdir().unwrap(), Clock::system());
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let address = listener.local_addr().unwrap();
    tokio::spawn(site.server.http(Access::anonymous()).serve(listener, std::future::pending()));
    let handshake =
        receive(send(address, "", "initialize", &json!({"protocolVersion": "2025-11-25"})).await).await;
    let session =
        handshake.lines().find(|line| line.starts_with("mcp-session-id")).unwrap().to_owned() + "\r\n";
    let stateless = "mcp-protocol-version: 2026-07-28\r\nmcp-method: tools/call\r\nmcp-name: order\r\n";
    let meta = json!({"io.modelcontextprotocol/protocolVersion": "2026-07-28", "io.modelcontextprotocol/clientCapabilities": {}});
    let account =
        async || site.store.accounts().await.unwrap().pop().map_or((100, 0), |it| (it.balance, it.reserved));
    let is_replay = async |headers: &str, params: &Value| {
        let response = receive(send(address, headers, "tools/call", params).await).await;
        assert!(response.contains(r#""text":"done""#), "{response}");
        response.contains(r#""toolcat/replayed":true"#)
    };

    for (headers, tool, meta, price) in [
        (&*session, "order", json!({}), 5),
        (&session, "report", json!({}), 1),
        (stateless, "order", meta, 5),
    ] {
        let (params, before) =
            (json!({"name": tool, "arguments": {"ms": 700}, "_meta": meta}), account().await.0);
        let broken = send(address, headers, "tools/call", &params).await;
        eventually("the call ran", async || account().await.1 > 0).await;
        drop(broken);
        sleep(ms(100)).await;
        assert!(is_replay(headers, &params).await && account().await == (before - price, 0), "{params}");
        assert!(!is_replay(headers, &params).await && account().await == (before - 2 * price, 0));
    }

    let mut report = json!({"name": "report", "arguments": {}});
    assert!(
        !is_replay("idempotency-key: \"7\"\r\n", &report).await
            && is_replay("idempotency-key: 7\r\n", &report).await
    );
    report["_meta"] = json!({"toolcat/idempotency_key": "7"});
    assert!(is_replay("", &report).await);
    for (key, expected) in [
        (json!("7"), "IDEMPOTENCY_CONFLICT"),
        (json!([]), "INVALID_ARGUMENTS"),
        (json!("k".repeat(256)), "at most 255"),
    ] {
        let order = json!({"name": "order", "_meta": {"toolcat/idempotency_key": key}});
        assert!(
            receive(send(address, "", "tools/call", &order).await).await.contains(expected),
            "{expected}"
        );
    }
}
