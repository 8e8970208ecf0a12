//! What happens at a server's bounds.

use std::time::Duration;

use serde_json::{Value, json};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;
use toolcat::http::Access;
use toolcat::{Bounds, Reply, ServerBuilder, Store};

use crate::lab::{Lab, bundle, settle};
use crate::transports::{Answer, Http, Pipe, call, dial, listen, read_all, request};

fn ping_with(padding: Value) -> Value {
    request("ping", json!({"padding": padding}))
}

fn nested(levels: usize) -> Value {
    (0..levels).fold(json!(0), |inner, _| json!([inner]))
}

#[tokio::test]
async fn a_message_at_a_bound_is_served_and_one_past_it_is_refused_by_name() {
    let bounds = Bounds { message_bytes: 1000, message_values: 100, batch_messages: 3, ..Bounds::default() };
    let lab = Lab::with_bounds(bounds);
    let session = Http::local(&lab.server).session("2025-03-26").await;
    let mut pipe = Pipe::open(lab.server.stdio());
    let of_bytes =
        |bytes: usize| ping_with("x".repeat(bytes - ping_with("".into()).to_string().len()).into());
    let batch = |messages| Value::from(vec![ping_with(0.into()); messages]);
    for (at, past, status, reason) in [
        (of_bytes(1000), of_bytes(1001), 413, "at most 1000 bytes"),
        (of_bytes(1000), of_bytes(200_000), 413, "at most 1000 bytes"),
        (ping_with(vec![0; 94].into()), ping_with(vec![0; 95].into()), 413, "at most 100 JSON values"),
        (ping_with(nested(62)), ping_with(nested(63)), 400, "at most 64 levels"),
        (batch(3), batch(4), 413, "at most 3 messages"),
    ] {
        let refused = session.json(past.clone()).send().await;
        assert!(refused.status == status && refused.text.contains(reason), "{refused:?}");
        assert!(pipe.ask(past).await["error"]["message"].as_str().unwrap().contains(reason));
        assert_eq!(session.json(at.clone()).send().await.status, 200, "{reason}");
        assert!(!pipe.ask(at).await.to_string().contains("error"), "{reason}");
    }
}

#[tokio::test]
async fn ten_documents_of_four_megabytes_fit_in_one_call_by_default() {
    let document = "A".repeat((4 << 20) * 4 / 3);
    let request = Http::local(&Lab::new().server).stateless(call("read", json!({})));
    let message = crate::transports::stateless(call("read", json!({"item_ids": ["DOCUMENTS"]}))).to_string();
    let body = message.replace("DOCUMENTS", &[document.as_str(); 10].join("\",\""));
    assert_eq!(request.bytes(body).send().await.result()["structuredContent"], json!({"total": 3}));
}

#[tokio::test]
async fn a_request_that_is_too_slow_or_too_long_ends_its_connection() {
    let brief = Duration::from_millis(100);
    let head = "POST /mcp HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\n";
    let chunked =
        format!("{head}Connection: close\r\nTransfer-Encoding: chunked\r\n\r\n9\r\n123456789\r\n0\r\n\r\n");
    let bounds = Bounds { message_bytes: 8, ..Bounds::default() };
    for (bounds, sent, expected) in [
        (Bounds { header_time: brief, ..bounds }, head.to_owned(), None),
        (Bounds { body_time: brief, ..bounds }, format!("{head}Content-Length: 5\r\n\r\n{{"), Some("408")),
        (bounds, format!("{head}Content-Length: 9\r\n\r\n"), Some("413")),
        (bounds, chunked, Some("413")),
    ] {
        let listening = listen(Lab::with_bounds(bounds).server.http(Access::local())).await;
        let mut stream = TcpStream::connect(listening.address).await.unwrap();
        stream.write_all(sent.as_bytes()).await.unwrap();
        assert_eq!(read_all(stream).await.split(' ').nth(1), expected, "{sent}");
    }
}

#[tokio::test]
async fn a_connection_too_many_is_told_to_come_back() {
    let lab = Lab::with_bounds(Bounds { connections: 1, ..Bounds::default() });
    let listening = listen(lab.server.http(Access::local())).await;
    let first = dial(listening.address, "/mcp", "read", json!({"hold": true})).await;
    lab.until(|counts| counts.started == 1).await;
    let refused = read_all(dial(listening.address, "/mcp", "read", json!({})).await).await;
    assert!(refused.starts_with("HTTP/1.1 503") && refused.contains("retry-after: 3"), "{refused}");
    lab.release();
    read_all(first).await;
    assert!(
        read_all(dial(listening.address, "/mcp", "read", json!({})).await).await.starts_with("HTTP/1.1 200")
    );
}

#[tokio::test(start_paused = true)]
async fn a_write_whose_client_has_gone_still_counts_as_a_call() {
    let lab = Lab::with_bounds(Bounds { calls: 1, ..Bounds::default() });
    let client = lab.server.client();
    tokio::time::timeout(Duration::from_secs(1), client.call("write", json!({"hold": true})))
        .await
        .unwrap_err();
    assert_eq!(client.call("read", json!({})).await.unwrap().error_code(), Some("UNAVAILABLE"));
    lab.release();
    settle().await;
    assert_eq!(client.call("read", json!({})).await.unwrap().error_code(), None);
}

#[tokio::test(start_paused = true)]
async fn on_stdio_a_call_too_many_waits_for_its_turn() {
    let mut pipe = Pipe::open(Lab::with_bounds(Bounds { calls: 1, ..Bounds::default() }).server.stdio());
    for _ in 0..3 {
        pipe.send(call("read", json!({"sleep": 1}))).await;
    }
    let totals: Vec<_> = pipe
        .close()
        .await
        .iter()
        .map(|answer| answer["result"]["structuredContent"]["total"].as_u64())
        .collect();
    assert_eq!(totals, [Some(3); 3]);
}

#[tokio::test]
async fn a_client_that_stops_reading_loses_its_connection() {
    // More than the buffers of a socket hold.
    const BYTES: usize = 24 << 20;
    let fill = async |_, arguments: Value| {
        Ok(Reply::Content("x".repeat(arguments["bytes"].as_u64().unwrap() as usize).into()))
    };
    let bounds = Bounds { connections: 1, send_time: Duration::from_millis(100), ..Bounds::default() };
    let builder =
        ServerBuilder::from_fn(bundle("", &["fill\ninput: {properties: {bytes: {type: integer}}}"]), fill);
    let listening = listen(builder.bounds(bounds).build().unwrap().http(Access::local())).await;
    let ask = |bytes: usize| dial(listening.address, "/mcp", "fill", json!({"bytes": bytes}));
    let mut stalled = ask(BYTES).await;
    stalled.read_u8().await.unwrap();
    let gets_in = async { while !read_all(ask(1).await).await.starts_with("HTTP/1.1 200") {} };
    tokio::time::timeout(Duration::from_secs(60), gets_in).await.unwrap();
    assert!(read_all(stalled).await.len() < BYTES);
}

#[tokio::test(start_paused = true)]
async fn large_requests_share_a_bound_on_memory_until_their_calls_end() {
    let lab = Lab::with_bounds(Bounds { request_memory: 100_000, ..Bounds::default() });
    let http = Http::local(&lab.server);
    let upload =
        |bytes, hold| http.stateless(call("write", json!({"item_id": "x".repeat(bytes), "hold": hold})));
    assert_eq!(upload(200_000, false).send().await.status, 200, "one that is alone always fits");
    // Its client leaves, but a write runs on.
    tokio::time::timeout(Duration::from_secs(1), upload(60_000, true).send()).await.unwrap_err();
    let refused = upload(60_000, false).send().await;
    assert!(refused.status == 503 && refused.text.contains("at most 100000 bytes"), "{refused:?}");
    let many_values = http.stateless(call("write", json!({"item_ids": vec![0; 1000]})));
    assert_eq!(many_values.send().await.status, 503);
    assert_eq!(upload(35_000, false).send().await.status, 200);
    lab.release();
    settle().await;
    tokio::time::timeout(Duration::from_secs(1), upload(150_000, true).send()).await.unwrap_err();
    assert_eq!(upload(1_000, false).send().await.status, 200, "a small one is never crowded out");
    assert_eq!(lab.counts().started, 5);
}

/// Lets time pass at once. It runs again afterwards, as sockets need it to.
async fn skip(seconds: u64) {
    tokio::time::pause();
    tokio::time::advance(Duration::from_secs(seconds)).await;
    tokio::time::resume();
    settle().await;
}

/// Whether a connection answers a probe.
async fn is_open(stream: &mut TcpStream) -> bool {
    let _ = stream.write_all(b"GET /healthz HTTP/1.1\r\nHost: localhost\r\n\r\n").await;
    let mut answer = Vec::new();
    while !answer.ends_with(b"ok\n") && stream.read_buf(&mut answer).await.is_ok_and(|bytes| bytes > 0) {}
    !answer.is_empty()
}

#[tokio::test]
async fn an_idle_connection_outlasts_a_load_balancers_and_a_slow_head_does_not() {
    let listening = listen(Lab::new().server.http(Access::local())).await;
    let connect = async || TcpStream::connect(listening.address).await.unwrap();
    let (mut idle, mut slow, silent) = (connect().await, connect().await, connect().await);
    assert!(is_open(&mut idle).await && is_open(&mut slow).await);
    slow.write_all(b"GET /heal").await.unwrap();
    settle().await;
    skip(31).await;
    assert_eq!([read_all(slow).await, read_all(silent).await], ["", ""]);
    skip(575).await;
    assert!(is_open(&mut idle).await);
    skip(621).await;
    assert!(!is_open(&mut idle).await);
}

#[tokio::test]
async fn a_full_server_closes_idle_connections_for_a_new_one_and_keeps_busy_ones() {
    let lab = Lab::with_bounds(Bounds { connections: 2, ..Bounds::default() });
    let listening = listen(lab.server.http(Access::local())).await;
    let mut idle = TcpStream::connect(listening.address).await.unwrap();
    let busy = dial(listening.address, "/mcp", "read", json!({"hold": true})).await;
    lab.until(|counts| counts.started == 1).await;
    skip(2).await;
    assert!(is_open(&mut TcpStream::connect(listening.address).await.unwrap()).await);
    assert!(!is_open(&mut idle).await);
    lab.release();
    assert!(read_all(busy).await.contains(r#""total":3"#));
}

#[tokio::test]
async fn large_responses_share_a_bound_on_memory_until_they_are_sent() {
    let fill = async |_, arguments: Value| {
        Ok(Reply::Content("x".repeat(arguments["bytes"].as_u64().unwrap() as usize).into()))
    };
    let keys = "credits: 1\ninput: {properties: {bytes: {type: integer}}}";
    let tools = [format!("read\neffect: read\n{keys}"), format!("write\neffect: write\n{keys}")];
    let builder = ServerBuilder::from_fn(bundle("plans: {free: {credits: {starting: 100}}}", &tools), fill);
    let bounds = Bounds { response_memory: 400_000, ..Bounds::default() };
    let http = Http::local(&builder.store(Store::memory()).bounds(bounds).build().unwrap());
    let start = |tool, bytes: usize| http.stateless(call(tool, json!({"bytes": bytes}))).start();
    let outcome = async |tool, bytes| {
        let result = Answer::read(start(tool, bytes).await).await.result();
        (result["structuredContent"]["error_code"] == "UNAVAILABLE", result["_meta"]["toolcat/cost"] == 1)
    };
    let (served, refused) = ((false, true), (true, false));
    assert_eq!(outcome("read", 900_000).await, served, "one that is alone always fits");
    let mut unread = vec![start("read", 150_000).await];
    assert_eq!(outcome("read", 60_000).await, refused);
    assert_eq!(outcome("read", 40_000).await, served);
    assert_eq!(outcome("write", 900_000).await, served, "a write's result is never dropped");
    unread.push(start("write", 160_000).await);
    assert_eq!(outcome("write", 1).await, refused);
    assert_eq!(outcome("read", 1_000).await, served, "a small one is never crowded out");
    unread.clear();
    assert_eq!((outcome("read", 190_000).await, outcome("write", 1).await), (served, served));
}
