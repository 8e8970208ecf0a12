//! What a handler learns of its request, on each path that a call can take.

use std::time::Duration;

use axum::{Extension, Router};
use serde_json::{Value, json};
use tokio::time::sleep;
use toolcat::http::Access;
use toolcat::{Call, Reply, Server, ServerBuilder};

use crate::lab::bundle;
use crate::transports::{
    CAPABILITIES_KEY, Http, Pipe, call, dial, initialize, loopback, read_all, stateless, with_progress,
};

#[derive(Clone)]
struct Region(&'static str);

/// Its tools answer with what they know, from a task of their own.
fn server() -> Server {
    let tell = async |call: Call, arguments: Value| {
        sleep(Duration::from_secs(arguments["sleep"].as_u64().unwrap_or(0))).await;
        let known = tokio::spawn(async move {
            json!({
                "tenant": call.header("X-Tenant"),
                "headers": call.headers().is_some(),
                "peer": call.peer(),
                "client": [call.client_name(), call.client_version()],
                "capabilities": call.client_capabilities(),
                "region": call.extension::<Region>().map(|region| region.0),
            })
        });
        Ok(Reply::Content(known.await.unwrap().to_string().into()))
    };
    let input = "input: {properties: {sleep: {type: integer}}}";
    let tools = [format!("read\neffect: read\n{input}"), format!("write\n{input}")];
    let settings = "endpoints: {mcp: {}, find: {discovery: true}}";
    ServerBuilder::from_fn(bundle(settings, &tools), tell).build().unwrap()
}

fn known(result: &Value) -> Value {
    serde_json::from_str(result["content"][0]["text"].as_str().unwrap()).unwrap()
}

fn capabilities() -> Value {
    json!({"elicitation": {"url": {}}, "extensions": {"example.com/desk": {"level": 2}}})
}

fn handshake() -> Value {
    let mut message = initialize("2025-11-25");
    message["params"]["capabilities"] = capabilities();
    message
}

/// A stateless call that says what [`handshake`] says.
fn introduced(message: Value) -> Value {
    let mut message = stateless(message);
    let meta = &mut message["params"]["_meta"];
    meta[CAPABILITIES_KEY] = capabilities();
    meta["io.modelcontextprotocol/clientInfo"] = json!({"name": "test", "version": "1"});
    message
}

fn calls() -> impl Iterator<Item = Value> {
    // After 10 s, a call over HTTP moves to a task of its own.
    let plain = [call("read", json!({})), call("write", json!({})), call("read", json!({"sleep": 20}))];
    plain.clone().into_iter().chain(plain.map(with_progress))
}

#[tokio::test(start_paused = true)]
async fn over_http_a_handler_knows_the_headers_the_peer_and_the_client() {
    let http = Http::local(&server()).header("x-tenant", " acme ");
    let expected = json!({
        "tenant": "acme", "headers": true, "peer": "127.0.0.1", "client": ["test", "1"],
        "capabilities": capabilities(), "region": null,
    });
    let id = http.json(handshake()).send().await.header("mcp-session-id").to_owned();
    let session = http.header("mcp-session-id", &id);
    for message in calls() {
        assert_eq!(known(&session.json(message.clone()).send().await.result()), expected, "{message}");
        let answer = http.stateless(message.clone()).json(introduced(message.clone())).send().await;
        assert_eq!(known(&answer.result()), expected, "{message}");
    }
    let indirect = call("call_read_tool", json!({"name": "read", "arguments": {}}));
    let answer = http.at("/find").stateless(indirect.clone()).json(introduced(indirect)).send().await;
    assert_eq!(known(&answer.result()), expected);

    // The headers are those of each request, not of the handshake.
    let moved = session.header("x-tenant", "globex").json(call("read", json!({})));
    assert_eq!(known(&moved.send().await.result())["tenant"], "globex");
}

#[tokio::test(start_paused = true)]
async fn over_stdio_a_handler_knows_the_client_and_no_request() {
    let expected = json!({
        "tenant": null, "headers": false, "peer": null, "client": ["test", "1"],
        "capabilities": capabilities(), "region": null,
    });
    let (mut old, mut new) = (Pipe::open(server().stdio()), Pipe::open(server().stdio()));
    old.ask(handshake()).await;
    for message in calls() {
        assert_eq!(known(&old.ask(message.clone()).await["result"]), expected, "{message}");
        assert_eq!(known(&new.ask(introduced(message.clone())).await["result"]), expected, "{message}");
    }
}

#[tokio::test]
async fn a_header_with_two_values_has_none() {
    let http = Http::local(&server()).stateless(call("read", json!({}))).header("x-tenant", "acme");
    assert_eq!(known(&http.also("x-tenant", "acme").send().await.result())["tenant"], "acme");
    assert_eq!(known(&http.also("x-tenant", "globex").send().await.result())["tenant"], Value::Null);
}

#[tokio::test]
async fn the_peer_is_the_client_of_a_trusted_proxy() {
    let access = Access::anonymous().trusted_proxies(["10.0.0.0/8".parse().unwrap()]);
    let http = Http::new(server().http(access)).peer("10.0.0.7").header("x-forwarded-for", "203.0.113.9");
    let answer = http.stateless(call("read", json!({}))).send().await;
    assert_eq!(known(&answer.result())["peer"], "203.0.113.9");
}

#[tokio::test]
async fn a_tower_layer_hands_a_value_to_the_handler() {
    let (server, (listener, address)) = (server(), loopback().await);
    let app = Router::new().fallback_service(server.http(Access::local())).layer(Extension(Region("eu")));
    tokio::spawn(async move { toolcat::http::serve(listener, app, &[server], std::future::pending()).await });
    let response = read_all(dial(address, "/mcp", "write", json!({})).await).await;
    let message: Value = serde_json::from_str(response.split_once("\r\n\r\n").unwrap().1).unwrap();
    assert_eq!(known(&message["result"])["region"], "eu");
}
