//! Revision 2026-07-28 over HTTP.

use serde_json::json;

use crate::lab::Lab;
use crate::transports::{
    CAPABILITIES_KEY, Http, STATELESS, VERSION_KEY, call, cancel, initialize, request, stateless, with_id,
};

fn http() -> Http {
    Http::local(&Lab::new().server)
}

#[tokio::test]
async fn a_call_needs_no_handshake_and_ignores_a_session_id() {
    let answer =
        http().header("mcp-session-id", "stale").stateless(with_id(call("read", json!({})), 0)).send().await;
    let expected = json!({"jsonrpc": "2.0", "id": 0, "result": {
        "resultType": "complete",
        "content": [{"type": "text", "text": "{\"total\":3}"}],
        "structuredContent": {"total": 3},
        "_meta": {
            "io.modelcontextprotocol/serverInfo": {"name": "lab", "version": "1.2.3"},
            "toolcat/cost": 1,
            "toolcat/balance": 999,
        },
    }});
    assert_eq!((answer.status, answer.json()), (200, expected));
    assert_eq!((answer.header("content-type"), answer.header("mcp-session-id")), ("application/json", ""));
}

#[tokio::test]
async fn discovery_names_every_revision() {
    let result = http().at("/es/mcp").stateless(request("server/discover", json!({}))).send().await.result();
    assert_eq!(
        result["supportedVersions"],
        json!(["2026-07-28", "2025-11-25", "2025-06-18", "2025-03-26", "2024-11-05"])
    );
    assert_eq!(
        (&result["capabilities"], &result["instructions"]),
        (&json!({"tools": {"listChanged": true}}), &json!("Sea breve."))
    );
    assert!(result["ttlMs"].is_u64() && result["cacheScope"] == "public");
}

#[tokio::test]
async fn a_message_that_is_not_json_rpc_is_a_bad_request() {
    let http = http();
    for (body, code, id) in [
        ("", -32700, None),
        ("{\"jsonrpc\":", -32700, None),
        ("{} {}", -32700, None),
        ("1", -32600, None),
        ("[]", -32600, None),
        (r#"{"jsonrpc":"2.0","id":null,"method":"ping"}"#, -32600, None),
        (r#"{"jsonrpc":"2.0","id":1.5,"method":"ping"}"#, -32600, None),
        (r#"{"jsonrpc":"1.0","id":"a","method":"ping"}"#, -32600, Some(json!("a"))),
        (r#"{"jsonrpc":"2.0","id":2}"#, -32600, Some(json!(2))),
        (r#"{"jsonrpc":"2.0","id":3,"method":"ping","params":[]}"#, -32600, Some(json!(3))),
    ] {
        let answer = http.bytes(body).send().await;
        assert_eq!((answer.fault(), answer.json().get("id")), ((400, code), id.as_ref()), "{body}");
    }
}

#[tokio::test]
async fn faults_are_found_in_order_and_each_echoes_the_id() {
    let good = http().stateless(call("read", json!({})));
    let with_meta = |meta| good.json(request("tools/call", json!({"name": "read", "_meta": meta})));
    let future = with_meta(json!({VERSION_KEY: "2099-01-01", CAPABILITIES_KEY: {}}));
    for (at, (request, fault)) in [
        (with_meta(json!({VERSION_KEY: STATELESS})).without("mcp-protocol-version"), (400, -32602)),
        (with_meta(json!({CAPABILITIES_KEY: {}})), (400, -32602)),
        (good.json(request("server/discover", json!({}))).without("mcp-protocol-version"), (400, -32602)),
        (good.without("mcp-protocol-version"), (400, -32020)),
        (good.header("mcp-protocol-version", "2025-11-25"), (400, -32020)),
        (future.clone(), (400, -32020)),
        (future.header("mcp-protocol-version", "2099-01-01").without("mcp-method"), (400, -32022)),
        (good.without("mcp-method"), (400, -32020)),
        (good.header("mcp-method", "Tools/Call"), (400, -32020)),
        (good.without("mcp-name"), (400, -32020)),
        (good.header("mcp-name", "write"), (400, -32020)),
        (good.also("mcp-name", "write"), (400, -32020)),
        (good.header("mcp-name", "=?base64?cmVhZA?="), (400, -32020)),
        (good.stateless(request("logging/setLevel", json!({}))).without("mcp-method"), (400, -32020)),
        (good.stateless(request("logging/setLevel", json!({}))), (404, -32601)),
        (good.stateless(request("ping", json!({}))), (404, -32601)),
        (good.stateless(initialize(STATELESS)), (404, -32601)),
        (good.stateless(call("read", json!({"then": "sample"}))), (400, -32021)),
        (good.stateless(call("missing", json!({}))), (200, -32602)),
        (good.stateless(call("read", json!([]))), (200, -32602)),
        (good.stateless(request("tools/list", json!({"cursor": "2"}))), (200, -32602)),
    ]
    .into_iter()
    .enumerate()
    {
        let answer = request.send().await;
        assert_eq!((answer.fault(), &answer.json()["id"]), (fault, &json!(1)), "case {at}: {}", answer.text);
    }
    let unsupported = future.header("mcp-protocol-version", "2099-01-01").send().await.json();
    assert_eq!(
        unsupported["error"]["data"],
        json!({"supported": [STATELESS, "2025-11-25", "2025-06-18", "2025-03-26", "2024-11-05"], "requested": "2099-01-01"})
    );
    for name in [" read ", "=?base64?cmVhZA==?="] {
        good.header("mcp-name", name).send().await.result();
    }
}

#[tokio::test]
async fn a_tool_can_require_a_capability_of_the_client() {
    let (http, message) = (http(), call("read", json!({"then": "sample"})));
    let refused = http.stateless(message.clone()).send().await.json();
    assert_eq!(refused["error"]["data"], json!({"requiredCapabilities": {"sampling": {}}}));
    let mut capable = stateless(message.clone());
    capable["params"]["_meta"][CAPABILITIES_KEY] = json!({"sampling": {}});
    assert_eq!(
        http.stateless(message).json(capable).send().await.result()["structuredContent"],
        json!({"total": 0})
    );
}

#[tokio::test]
async fn marked_arguments_must_be_repeated_in_headers() {
    let http = http();
    for (arguments, header, value, status) in [
        (json!({"region": "eu"}), "mcp-param-region", "eu", 200),
        (json!({"region": "eu"}), "mcp-param-region", "EU", 400),
        (json!({"region": "eu"}), "other", "eu", 400),
        (json!({"region": "Київ"}), "mcp-param-region", "=?base64?0JrQuNGX0LI=?=", 200),
        (json!({"region": "Київ"}), "mcp-param-region", "Київ", 400),
        (json!({"region": null}), "other", "", 200),
        (json!({}), "mcp-param-region", "eu", 400),
        (json!({"place": {"floor": 3}}), "mcp-param-floor", "3", 200),
        (json!({"place": {"floor": 3.0}}), "mcp-param-floor", "3", 200),
        (json!({"place": {"floor": 3}}), "mcp-param-floor", "4", 400),
        (json!({"place": {"floor": 42}}), "mcp-param-floor", "42.0", 200),
        (json!({"place": {"floor": 42}}), "mcp-param-floor", "4.2e1", 200),
        (json!({"place": {"floor": 42}}), "mcp-param-floor", "42.5", 400),
        (json!({"place": {"floor": 1_u64 << 60}}), "mcp-param-floor", "1152921504606846977.0", 400),
        (json!({"fast": true}), "mcp-param-fast", "true", 200),
    ] {
        let answer = http.stateless(call("routed", arguments.clone())).header(header, value).send().await;
        assert_eq!(answer.fault(), (status, if status == 200 { 0 } else { -32020 }), "{arguments} {value}");
    }
}

#[tokio::test]
async fn only_a_post_of_json_is_served() {
    let good = http().stateless(call("read", json!({})));
    let notified = good.stateless(cancel(1)).send().await;
    assert_eq!((notified.status, notified.text.as_str()), (202, ""));
    for method in ["GET", "PUT", "DELETE"] {
        let answer = good.method(method).send().await;
        assert!(answer.status == 405 && answer.header("allow").contains("POST"), "{answer:?}");
    }
    assert_eq!(good.header("content-type", "text/plain").send().await.status, 415);
    assert_eq!(good.header("accept", "text/html").send().await.status, 406);
    assert_eq!(good.at("/other").send().await.status, 404);
    good.header("content-type", "Application/JSON; charset=utf-8")
        .without("accept")
        .at("/mcp/")
        .send()
        .await
        .result();

    let streamed = good.header("accept", "text/event-stream").send().await;
    assert_eq!(streamed.header("content-type"), "text/event-stream");
    streamed.result();
}
