//! The server as judged by others: the official clients and MCP's schemas.

use std::process::Command;

use serde_json::{Value, json};
use tokio::task::spawn_blocking;
use toolcat::http::Access;
use toolcat_spec::validation::compile;
use toolcat_test_support::{drive_clients, node, repo_root, shared};

use crate::access::Tokens;
use crate::desk::Desk;
use crate::lab::Lab;
use crate::transports::{
    HANDSHAKE, Http, STATELESS, call, initialize, listen, loopback, request, with_capabilities, with_progress,
};

async fn assert_clients_accept_every_kind_of_result(mut plan: Value) {
    plan["calls"] = json!([
        {"name": "read", "arguments": {"progress": [10], "sleep": 1}},
        {"name": "read", "arguments": {"then": "fail"}},
        {"name": "read", "arguments": {"work": []}},
        {"name": "media"},
        {"name": "routed", "arguments": {"region": " Київ", "place": {"floor": 3}, "fast": true}},
        {"name": "account"},
        {"name": "missing"},
    ]);
    let reports = spawn_blocking(move || drive_clients(&plan)).await.unwrap();
    assert_eq!(reports.len(), 3);
    for report in reports {
        let calls = report["calls"].as_array().unwrap();
        let [success, declared, invalid, media, routed, account, missing] = &calls[..] else {
            panic!("{report}")
        };
        assert_eq!(report["tools"].as_array().unwrap().len(), 10, "{report}");
        assert_eq!(success["result"]["structuredContent"], json!({"total": 3}), "{report}");
        assert_eq!(success["progress"][0]["progress"], 10, "{report}");
        assert_eq!(declared["result"]["structuredContent"]["code"], "SHELF_CLOSED", "{report}");
        assert_eq!(invalid["result"]["structuredContent"]["code"], "INVALID_ARGUMENTS", "{report}");
        assert_eq!(media["result"]["content"][5]["type"], "resource_link", "{report}");
        for served in [routed, account] {
            assert!(served["result"].is_object() && served["result"]["isError"].is_null(), "{report}");
        }
        assert!(missing["error"].as_str().unwrap().contains("There is no tool"), "{report}");
    }
}

#[tokio::test]
#[ignore = "needs Node"]
async fn the_typescript_clients_work_over_http() {
    let listening = listen(Lab::new().server.http(Access::authenticator(Tokens))).await;
    let plan = json!({"url": format!("http://{}/mcp", listening.address), "token": "ann"});
    assert_clients_accept_every_kind_of_result(plan).await;
}

#[tokio::test]
#[ignore = "needs Node"]
async fn the_typescript_clients_work_through_discovery_at_a_narrowed_url() {
    let listening = listen(Lab::new().server.http(Access::local())).await;
    let calls = json!([
        {"name": "search_tools", "arguments": {"query": "queue"}},
        {"name": "describe_tool", "arguments": {"name": "queued"}},
        {"name": "call_read_tool", "arguments": {"name": "queued", "arguments": {"work": 1}}},
    ]);
    let plan = json!({"url": format!("http://{}/find?effects=read", listening.address), "calls": calls});
    for report in spawn_blocking(move || drive_clients(&plan)).await.unwrap() {
        let output = |call: usize| &report["calls"][call]["result"]["structuredContent"];
        assert_eq!(report["tools"], json!(["call_read_tool", "describe_tool", "search_tools"]));
        assert_eq!([&output(0)["tools"][0]["name"], &output(1)["tool"]["name"]], ["queued"; 2], "{report}");
        assert_eq!(*output(2), json!({"total": 3}));
    }
}

#[tokio::test]
#[ignore = "needs Node"]
async fn the_typescript_clients_work_over_stdio() {
    // The process that a client starts only relays its standard streams to this one.
    let (listener, address) = loopback().await;
    tokio::spawn(async move {
        while let Ok((stream, _)) = listener.accept().await {
            let (input, output) = stream.into_split();
            tokio::spawn(Lab::new().server.stdio().serve_on(input, output));
        }
    });
    let relay =
        format!("process.stdin.pipe(net.connect({}, '127.0.0.1')).pipe(process.stdout)", address.port());
    assert_clients_accept_every_kind_of_result(json!({"command": ["node", "-e", relay]})).await;
}

#[tokio::test]
#[ignore = "needs Node, and Python with its MCP SDK"]
async fn the_official_clients_use_resources_prompts_questions_and_jobs() {
    let (mut typescript, mut python) = (node(), Command::new("python3"));
    typescript.arg("beyond-tools.ts");
    python.arg(repo_root().join("tests/python/beyond_tools.py"));
    let expected = json!({
        "resource": "# Terms {of use}\n",
        "prompt": "Name 3 of novel. Use scan.",
        "accepted": r#"{"folder":"old"}"#,
        "declined": "DECLINED",
        "form": "Hello, dear Ann.",
        "job": {"pages": 3},
    });
    for (mut script, clients) in [(typescript, 3), (python, 2)] {
        let listening = listen(Desk::new().server.http(Access::local())).await;
        script.arg(format!("http://{}/mcp", listening.address));
        let output = spawn_blocking(move || script.output()).await.unwrap().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        assert_eq!(
            serde_json::from_slice::<Vec<Value>>(&output.stdout).unwrap(),
            vec![expected.clone(); clients]
        );
    }
}

#[tokio::test]
#[ignore = "needs ../shared"]
async fn each_kind_of_message_fits_the_schema_of_its_revision() {
    for revision in HANDSHAKE.into_iter().chain([STATELESS]) {
        let text = std::fs::read_to_string(shared(&format!("corpus/mcp-schema/{revision}.json"))).unwrap();
        let document: Value = serde_json::from_str(&text.replace("definitions", "$defs")).unwrap();
        let assert_fits = |kind: &str, value: &Value| {
            let schema =
                compile(&json!({"$ref": format!("#/$defs/{kind}"), "$defs": document["$defs"]})).unwrap();
            schema.validate(value).unwrap_or_else(|error| panic!("{revision} {kind}: {error}"));
        };
        let http = Http::local(&Lab::new().server);
        let session = http.session(if revision == STATELESS { HANDSHAKE[0] } else { revision }).await;
        let introduction = match revision {
            STATELESS => ("DiscoverResult", request("server/discover", json!({}))),
            _ => ("InitializeResult", initialize(revision)),
        };
        let finder = http.at("/find");
        let finder_session =
            finder.session(if revision == STATELESS { HANDSHAKE[0] } else { revision }).await;
        for (kind, message) in [
            ("ListToolsResult", request("tools/list", json!({}))),
            ("CallToolResult", call("search_tools", json!({"query": "read"}))),
            ("CallToolResult", call("describe_tool", json!({"name": "read"}))),
            ("CallToolResult", call("call_write_tool", json!({"name": "read"}))),
        ] {
            let request =
                if revision == STATELESS { finder.stateless(message) } else { finder_session.json(message) };
            assert_fits(kind, &request.send().await.result());
        }
        let desk = Desk::new().http("ann");
        let desk_session = desk.session(if revision == STATELESS { HANDSHAKE[0] } else { revision }).await;
        let completion = json!({"ref": {"type": "ref/prompt", "name": "recommend"}, "argument": {"name": "genre", "value": ""}});
        let question = with_capabilities(call("greet", json!({})), json!({"elicitation": {}}));
        let asked = (revision == STATELESS).then_some(("InputRequiredResult", question));
        for (kind, message) in asked.into_iter().chain([
            ("ListToolsResult", request("tools/list", json!({}))),
            ("ListResourcesResult", request("resources/list", json!({}))),
            ("ListResourceTemplatesResult", request("resources/templates/list", json!({}))),
            ("ListPromptsResult", request("prompts/list", json!({}))),
            ("ReadResourceResult", request("resources/read", json!({"uri": "desk://files/a.png"}))),
            ("ReadResourceResult", request("resources/read", json!({"uri": "ui://lab/chart.html"}))),
            (
                "GetPromptResult",
                request("prompts/get", json!({"name": "review", "arguments": {"text": "a"}})),
            ),
            ("CompleteResult", request("completion/complete", completion)),
            ("CallToolResult", call("print", json!({}))),
        ]) {
            let request =
                if revision == STATELESS { desk.stateless(message) } else { desk_session.json(message) };
            assert_fits(kind, &request.send().await.result());
        }
        for (kind, message) in [
            introduction,
            ("ListToolsResult", request("tools/list", json!({}))),
            ("CallToolResult", with_progress(call("read", json!({"progress": [1]})))),
            ("CallToolResult", call("read", json!({"then": "fail"}))),
            ("CallToolResult", call("media", json!({}))),
            ("", call("missing", json!({}))),
            ("", call("read", json!({"then": "sample"}))),
        ] {
            let request = if revision == STATELESS { http.stateless(message) } else { session.json(message) };
            let mut messages = request.send().await.messages();
            messages.iter().for_each(|message| assert_fits("JSONRPCMessage", message));
            let response = messages.pop().unwrap();
            messages.iter().for_each(|message| assert_fits("ProgressNotification", message));
            match kind {
                "" => assert!(response["error"].is_object()),
                _ => assert_fits(kind, &response["result"]),
            }
        }
    }
}
