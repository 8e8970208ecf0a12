//! What real hosts do to calls, and what they need of a list.

use serde_json::{Value, json};
use toolcat::Server;

use crate::lab::{Lab, bundle, echoing};
use crate::transports::{Http, Pipe, call, initialize, request};

const TOOL: &str = "t\neffect: read\ninput: {required: [shelf], properties: {shelf: {type: integer}, \
    lent: {type: boolean}, code: {type: string}, order: {enum: [up, down]}, task_progress: {type: integer}}}";

/// The arguments that reach the handler, if any do.
async fn received(server: &Server, arguments: Value) -> Option<Value> {
    let result = server.client().call("t", arguments).await.unwrap();
    assert!([None, Some("INVALID_ARGUMENTS")].contains(&result.error_code()));
    (!result.is_error).then(|| serde_json::from_str(result.text()).unwrap())
}

#[tokio::test]
async fn what_a_host_does_to_arguments_is_undone_unless_the_catalog_is_strict() {
    let [lenient, strict] = ["", "arguments: strict"]
        .map(|mode| echoing(bundle(&format!("host_arguments: [run_id]\n{mode}"), &[TOOL])));
    for (sent, taken) in [
        (json!({"shelf": 1, "toolCallId": "c1"}), json!({"shelf": 1})),
        (json!({"shelf": 1, "chatInput": "hi", "sessionId": "s", "action": "send"}), json!({"shelf": 1})),
        (json!({"shelf": 1, "run_id": 4, "task_progress": 2}), json!({"shelf": 1, "task_progress": 2})),
        (json!({"shelf": 1, "lent": "", "order": " ", "code": ""}), json!({"shelf": 1, "code": ""})),
        (
            json!({"shelf": 1, "lent": "True", "code": 1207}),
            json!({"shelf": 1, "lent": true, "code": "1207"}),
        ),
    ] {
        assert_eq!(received(&lenient, sent.clone()).await, Some(taken));
        assert_eq!(received(&strict, sent).await, None);
    }
}

#[tokio::test]
async fn a_misspelt_argument_and_a_repair_with_a_loss_are_still_refused() {
    let server = echoing(bundle("", &[TOOL]));
    for sent in [
        json!({"shelf": 1, "lend": true, "toolCallId": "c1"}),
        json!({"shelf": 1, "lend": ""}),
        json!({"shelf": 1, "action": "send"}),
        json!({"shelf": ""}),
        json!({"shelf": 1, "code": 1.1}),
        json!({"shelf": 1, "code": 9_007_199_254_740_993_u64}),
    ] {
        assert_eq!(received(&server, sent.clone()).await, None, "{sent}");
    }
}

#[tokio::test]
async fn an_input_is_published_in_a_form_that_every_major_host_takes() {
    for (written, published) in [
        ("{type: array}", json!({"type": "array", "items": {}})),
        ("{type: [array, 'null']}", json!({"anyOf": [{"type": "array", "items": {}}, {"type": "null"}]})),
        ("{const: up}", json!({"type": "string", "enum": ["up"]})),
        ("{type: integer, exclusiveMinimum: 0}", json!({"type": "integer", "minimum": 1})),
    ] {
        let server = echoing(bundle("", &[format!("t\ninput: {{properties: {{v: {written}}}}}")]));
        assert_eq!(
            server.client().list_tools().await.unwrap()[0]["inputSchema"]["properties"]["v"],
            published
        );
    }
}

#[tokio::test]
async fn output_schemas_are_left_out_of_a_short_list_and_of_a_description_unless_asked_for() {
    let endpoints = "endpoints: {mcp: {}, short: {output_schemas: false}, find: {discovery: true}}";
    let server = echoing(bundle(endpoints, &["a\noutput: {properties: {outputSchema: {}}}", "b"]));
    let client = |endpoint| server.client().with_endpoint(endpoint).unwrap();
    let whole = client("mcp").list_tools().await.unwrap();
    let mut short = whole.clone();
    short[0].as_object_mut().unwrap().remove("outputSchema").unwrap();
    assert_eq!(client("short").list_tools().await.unwrap(), short);
    for (arguments, list) in
        [(json!({"name": "a"}), short), (json!({"name": "a", "output_schema": true}), whole)]
    {
        assert_eq!(
            client("find").call("describe_tool", arguments).await.unwrap().structured["tool"],
            list[0]
        );
    }
}

#[tokio::test(start_paused = true)]
async fn a_client_that_never_repeats_its_session_id_is_counted_as_a_stateless_one() {
    let lab = Lab::new();
    let http = Http::local(&lab.server);
    let forgetful = http.session("2025-06-18").await.without("mcp-session-id");
    let initialized = json!({"jsonrpc": "2.0", "method": "notifications/initialized"});
    assert_eq!(forgetful.json(initialized).send().await.status, 202);
    assert!(forgetful.json(request("tools/list", json!({}))).send().await.result()["tools"].is_array());
    let held = call("single", json!({"hold": true}));
    let running = tokio::spawn(forgetful.json(held.clone()).send());
    lab.until(|counts| counts.started == 1).await;
    for second in [forgetful.json(held.clone()), http.stateless(held)] {
        assert_eq!(second.send().await.result()["structuredContent"]["error_code"], "SESSION_BUSY");
    }
    lab.release();
    assert_eq!(running.await.unwrap().result()["structuredContent"], json!({"total": 3}));
}

#[tokio::test]
async fn the_first_revision_is_agreed_and_gets_only_the_blocks_that_it_has() {
    let mut pipe = Pipe::open(Lab::new().server.stdio());
    assert_eq!(pipe.ask(initialize("2024-11-05")).await["result"]["protocolVersion"], "2024-11-05");
    let answer = pipe.ask(call("media", json!({}))).await;
    let kinds = answer["result"]["content"].as_array().unwrap().iter().map(|block| &block["type"]);
    assert_eq!(Vec::from_iter(kinds), ["text", "image", "resource", "resource", "resource", "text"]);
}
