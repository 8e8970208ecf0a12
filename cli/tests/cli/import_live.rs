//! Import from a running MCP server.

use std::io::{Read, Write};
use std::net::TcpListener;
use std::thread;

use serde_json::json;
use toolcat_test_support::repo_root;

use crate::harness::{Desk, Ended, NodeServer, tool, toolcat};

/// Answers one request with each of these, and gives the requests.
fn scripted(answers: Vec<(u16, String)>) -> (String, thread::JoinHandle<Vec<String>>) {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://{}", listener.local_addr().unwrap());
    let answer = move |(status, body): (u16, String)| {
        let (mut stream, mut request) = (listener.accept().unwrap().0, String::new());
        let is_whole = |request: &str| {
            request.split_once("\r\n\r\n").is_some_and(|(head, body)| {
                head.starts_with("GET") || serde_json::from_str::<serde_json::Value>(body).is_ok()
            })
        };
        while !is_whole(&request) {
            let mut buffer = [0; 4096];
            let length = stream.read(&mut buffer).unwrap();
            assert_ne!(length, 0);
            request += std::str::from_utf8(&buffer[..length]).unwrap();
        }
        write!(
            stream,
            "HTTP/1.1 {status} X\r\nconnection: close\r\ncontent-length: {}\r\n\r\n{body}",
            body.len()
        )
        .unwrap();
        request
    };
    (url, thread::spawn(move || answers.into_iter().map(answer).collect()))
}

#[test]
fn a_server_without_a_handshake_is_asked_in_the_stateless_revision() {
    let page = |id: u64, name, next: Option<&str>| {
        (200, json!({"jsonrpc": "2.0", "id": id, "result": {"tools": [tool(name, json!({}))], "nextCursor": next}}).to_string())
    };
    let refusal = json!({"jsonrpc": "2.0", "id": 1, "error": {"code": -32601, "message": "No."}}).to_string();
    let (url, server) = scripted(vec![(404, refusal), page(2, "a", Some("more")), page(3, "b", None)]);
    Desk::new().run(&format!("import {url}/mcp --out shop --header X-Key:1")).exits(0).says("2 tools");
    let last = server.join().unwrap().remove(2);
    for part in [
        "mcp-protocol-version: 2026-07-28",
        "mcp-method: tools/list",
        "x-key: 1",
        r#""cursor":"more""#,
        "clientCapabilities",
    ] {
        assert!(last.contains(part), "{last}");
    }
}

#[test]
fn an_empty_cursor_is_followed_unless_the_server_refuses_it_or_starts_again() {
    let reply =
        |id: u64, key: &str, value| (200, json!({"jsonrpc": "2.0", "id": id, key: value}).to_string());
    let page = |id, name, next: Option<&str>| {
        reply(id, "result", json!({"tools": [tool(name, json!({}))], "nextCursor": next}))
    };
    let refusal = |id| reply(id, "error", json!({"code": -32602, "message": "No."}));
    for (last, count) in
        [(page(3, "b", None), "2 tools"), (page(3, "a", Some("")), "1 tool "), (refusal(3), "1 tool ")]
    {
        let (url, server) = scripted(vec![refusal(1), page(2, "a", Some("")), last]);
        Desk::new().run(&format!("import {url}/mcp --out shop")).exits(0).says(count);
        assert!(server.join().unwrap()[2].contains(r#""cursor":"""#));
    }
    let failure = reply(3, "error", json!({"code": -32603, "message": "The disk is gone."}));
    let (url, _) = scripted(vec![refusal(1), page(2, "a", Some("")), failure]);
    Desk::new().run(&format!("import {url}/mcp --out shop")).exits(1).says("The disk is gone.");
}

#[test]
fn a_document_at_a_url_reads_the_files_beside_it_and_no_others() {
    let root = "{openapi: 3.1.0, paths: {/a: {$ref: 'paths/a.yaml'}, /b: {$ref: '../b.yaml'}}}";
    let (url, server) = scripted(vec![(200, root.into()), (200, "{get: {}}".into())]);
    (Desk::new().run(&format!("import {url}/v1/openapi.yaml --out shop")).exits(0).says("1 tool"))
        .says("`../b.yaml` is outside the document's folder");
    assert!(server.join().unwrap()[1].starts_with("GET /v1/paths/a.yaml "));
}

#[test]
fn a_url_may_be_a_document_or_no_server_at_all() {
    let (url, _) = scripted(vec![
        (200, "{openapi: 3.1.0, paths: {/a: {get: {}}}}".into()),
        (404, "<html>".into()),
        (404, "<html>".into()),
    ]);
    let desk = Desk::new();
    desk.run(&format!("import {url}/openapi.yaml --out shop")).exits(0).says("1 tool");
    let ended = desk.run(&format!("import {url}/?key=secret --out other")).exits(1).says("404").says("/mcp");
    assert!(!ended.stderr.contains("secret") && !desk.path("other").exists());
    desk.run("import --out other --stdio ./absent").exits(1).says("cannot run `./absent`");
}

#[test]
#[ignore = "needs Node"]
fn every_page_of_an_official_server_is_imported_over_both_transports() {
    let script = repo_root().join("tests/node/paged-server.ts");
    let over_stdio = |desk: &Desk, options: &[&str], command: &[&str]| {
        Ended::of(
            toolcat(&desk.path(""))
                .args(["import", "--out", "shop", "--stdio"])
                .args(options)
                .arg("--")
                .args(command),
        )
    };
    let (first, second, script) = (Desk::new(), Desk::new(), script.to_str().unwrap());
    over_stdio(&first, &[], &["node", script, "loop"]).exits(1).says("repeats a cursor");
    over_stdio(&first, &[], &["node", "-e", "0"]).exits(1).says("ended before it answered");
    over_stdio(&first, &["--timeout=1"], &["node", "-e", "setInterval(() => {}, 99)"])
        .exits(1)
        .says("no answer in 1 s");
    over_stdio(&first, &[], &["node", script, "stdio"]).exits(0).says("3 tools");

    let server = NodeServer::start("paged-server.ts", "http");
    let import = format!("import {}/mcp --out shop", server.url);
    second.run(&import).exits(1).says("401").says("TOOLCAT_IMPORT_TOKEN");
    second.run(&format!("{import} --token sesame")).exits(0).says("3 tools");
    server.stop();
    assert_eq!(first.files("shop"), second.files("shop"));
}
