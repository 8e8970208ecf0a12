//! The server as judged by others: the conformance suite, the official clients and MCP's schemas.

use std::time::Duration;

use serde_json::{Map, Value, json};
use tokio::task::spawn_blocking;
use toolcat::http::Access;
use toolcat::{Call, Content, Failure, Reply, ServerBuilder};
use toolcat_spec::validation::compile;
use toolcat_test_support::{drive_clients, node, repo_root, shared};

use crate::access::Tokens;
use crate::lab::Lab;
use crate::transports::{
    HANDSHAKE, Http, STATELESS, call, initialize, listen, loopback, request, with_progress,
};

async fn fixture(call: Call, _: Value) -> Result<Reply, Failure> {
    let image = || Content::image(b"\x89PNG\r\n\x1a\n", "image/png");
    let resource = || Content::resource("test://resource", "Some text.", "text/plain");
    Ok(Reply::Content(match call.tool() {
        "test_image_content" => image(),
        "test_audio_content" => Content::audio(b"RIFF\x04\0\0\0WAVE", "audio/wav"),
        "test_embedded_resource" => resource(),
        "test_multiple_content_types" => Content::text("Three kinds:").and(image()).and(resource()),
        "test_error_handling" => return Err(Failure::Declared { code: "ALWAYS_FAILS", details: Map::new() }),
        "test_missing_capability" => {
            call.require_capability("sampling").map_err(|missing| Failure::Internal(missing.into()))?;
            "The client can sample.".into()
        }
        "test_tool_with_progress" => {
            for done in [0.0, 50.0, 100.0] {
                call.progress().report(done, 100.0);
                tokio::time::sleep(Duration::from_millis(50)).await;
            }
            "Done.".into()
        }
        _ => "Some text.".into(),
    }))
}

#[tokio::test]
#[ignore = "needs Node and ../shared"]
async fn the_conformance_suite_passes_on_every_revision() {
    let catalog =
        toolcat_codegen::internal::load(repo_root().join("tests/wire/conformance")).unwrap().catalog;
    let server =
        ServerBuilder::from_fn(toolcat_codegen::internal::emit::bundle(&catalog), fixture).build().unwrap();
    let listening = listen(server.http(Access::local())).await;
    for revision in HANDSHAKE.into_iter().chain([STATELESS]) {
        let mut suite = node();
        suite.args(["node_modules/.bin/conformance", "server", "--suite", "all", "--spec-version", revision]);
        suite.args(["--url", &format!("http://{}/mcp", listening.address), "--expected-failures"]);
        suite.arg(shared(&format!("conformance/{revision}.yml")));
        let output =
            spawn_blocking(move || suite.output()).await.unwrap().expect("this test needs `node` on PATH");
        let report = String::from_utf8_lossy(&output.stdout) + String::from_utf8_lossy(&output.stderr);
        println!("{report}");
        assert!(output.status.success(), "the suite fails on {revision}");
    }
}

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
