//! Which tools there are, and what they return.

use serde_json::json;
use toolcat::{Call, Failure, HandlerFn, Reply, ServerBuilder};

use crate::lab::{Lab, bundle, echoing};
use crate::transports::{Http, call, request};

#[tokio::test]
async fn hundreds_of_tools_are_one_page_in_a_stable_order() {
    let names: Vec<_> = (0..320).map(|number| format!("tool_{number:03}")).collect();
    let server = echoing(bundle("", &names));
    let list = Http::local(&server).stateless(request("tools/list", json!({}))).send().await.result();
    let listed: Vec<_> =
        list["tools"].as_array().unwrap().iter().map(|tool| tool["name"].as_str().unwrap()).collect();
    assert_eq!(listed, names);
    assert_eq!((list.get("nextCursor"), &list["cacheScope"]), (None, &json!("public")));
}

#[tokio::test]
async fn a_tool_without_input_takes_absent_null_and_empty_arguments() {
    let server = echoing(bundle("", &["t"]));
    let listed = server.client().list_tools().await.unwrap();
    assert_eq!(listed[0]["inputSchema"], json!({"type": "object", "properties": {}}));
    for message in [request("tools/call", json!({"name": "t"})), call("t", json!(null)), call("t", json!({}))]
    {
        assert_eq!(Http::local(&server).stateless(message).send().await.result()["content"][0]["text"], "{}");
    }
}

#[tokio::test]
async fn a_tool_of_one_endpoint_is_neither_listed_nor_callable_on_another() {
    let main = Lab::new().server.client();
    let spanish = main.clone().with_endpoint("spanish").unwrap();
    for (client, is_served) in [(&main, false), (&spanish, true)] {
        let tools = client.list_tools().await.unwrap();
        assert_eq!(tools.iter().any(|tool| tool["name"] == "local_only"), is_served);
        assert_eq!(client.call("local_only", json!({})).await.is_ok(), is_served);
    }
    let error = main.call("local_only", json!({})).await.unwrap_err();
    assert_eq!((error.code, error.message.as_str()), (-32602, "There is no tool `local_only`."));
    let unknown = main.with_endpoint("french").unwrap_err();
    assert_eq!(unknown.to_string(), "the catalog has no endpoint `french`; it has mcp, spanish, find");
}

#[tokio::test]
async fn content_of_every_kind_is_returned_and_the_oldest_revision_gets_a_link_as_text() {
    let server = Lab::new().server;
    let result = server.client().call("media", json!({})).await.unwrap();
    let expected = json!([
        {"type": "text", "text": "a \"line\"\n"},
        {"type": "image", "data": "AQID", "mimeType": "image/png"},
        {"type": "audio", "data": "BA==", "mimeType": "audio/wav"},
        {"type": "resource", "resource": {"uri": "file:///a.txt", "mimeType": "text/plain", "text": "hello"}},
        {"type": "resource", "resource": {"uri": "file:///a.bin", "mimeType": "application/octet-stream", "blob": "/w=="}},
        {"type": "resource_link", "uri": "https://example.com/a.pdf", "name": "a.pdf"},
    ]);
    assert_eq!((json!(result.content), result.structured), (expected, json!(null)));

    let oldest =
        Http::local(&server).session("2025-03-26").await.json(call("media", json!({}))).send().await.result();
    assert_eq!(oldest["content"][5], json!({"type": "text", "text": "a.pdf: https://example.com/a.pdf"}));
}

#[tokio::test]
async fn the_account_tool_needs_no_handler() {
    let client = Lab::new().server.client();
    client.call("read", json!({"work": 6})).await.unwrap();
    let report = client.call("account", json!({})).await.unwrap();
    assert!(!report.is_error && report.text().contains("987"), "{}", report.text());
}

#[tokio::test]
async fn each_tool_gets_its_own_handler_and_the_state() {
    let add: HandlerFn<u8> = |call: Call<u8>, _| {
        Ok(Box::pin(async move { Ok::<_, Failure>(Reply::Content((call.state() + 1).to_string().into())) }))
    };
    let name: HandlerFn<u8> =
        |call, _| Ok(Box::pin(async move { Ok::<_, Failure>(Reply::Content(call.tool().into())) }));
    let catalog = bundle("", &["a", "b"]);
    let client = ServerBuilder::new(catalog.clone(), 6, &[("b", add), ("a", name)]).build().unwrap().client();
    assert_eq!(client.call("a", json!({})).await.unwrap().text(), "a");
    assert_eq!(client.call("b", json!({})).await.unwrap().text(), "7");

    let error = ServerBuilder::new(catalog, 6, &[("b", add)]).build().unwrap_err();
    assert_eq!(error.to_string(), "the tool `a` has no handler");
}

#[tokio::test]
async fn tools_that_share_a_schema_and_those_between_them_each_keep_their_own() {
    let tool = |name, kind| format!("{name}\ninput: {{properties: {{x: {{type: {kind}}}}}}}");
    let client =
        echoing(bundle("", &[tool("a", "boolean"), tool("b", "object"), tool("c", "boolean")])).client();
    for (name, takes_booleans) in [("c", true), ("b", false), ("a", true)] {
        assert_eq!(client.call(name, json!({"x": true})).await.unwrap().is_error, !takes_booleans, "{name}");
    }
}

#[tokio::test]
async fn a_result_of_any_size_is_whole_in_both_its_forms() {
    let catalog = bundle("", &["t\ninput: {properties: {text: {}}}\noutput: {type: object}"]);
    let echo = |_, arguments| async { Ok(Reply::Structured(arguments)) };
    let client = ServerBuilder::from_fn(catalog, echo).build().unwrap().client();
    for repeats in [1, 1_000, 100_000] {
        let arguments = json!({"text": "\"й\"\n".repeat(repeats)});
        let result = client.call("t", arguments.clone()).await.unwrap();
        let json = arguments.to_string();
        assert!(result.text() == json && result.structured == arguments, "{repeats}");
    }
}
