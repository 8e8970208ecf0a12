//! The official clients of TypeScript, Python and Rust accept each kind of answer, from the real program.

use std::time::Duration;

use serde_json::{Value, json};
use toolcat_test_support::drive_clients;

use crate::client::Answer;
use crate::program::{PROGRAM, Program};

const CLIENTS: [&str; 7] = [
    "sdk1",
    "client2-legacy",
    "client2-modern",
    "python-legacy",
    "python-modern",
    "rmcp-legacy",
    "rmcp-modern",
];

/// Makes the calls with each client over each transport, each time on an empty store, and gives
/// `check` the names of the tools and the results that the client accepted.
fn drive(service: &str, calls: &[Value], check: impl Fn(&[Value], &[Answer])) {
    for client in CLIENTS {
        for over_http in [false, true] {
            println!("{client}, over HTTP: {over_http}");
            let data = tempfile::tempdir().unwrap();
            let mut plan = json!({"clients": [client], "calls": calls});
            let program = over_http.then(|| Program::start(data.path(), &["--port", "0"]));
            if let Some(program) = &program {
                let at = program.values("MCP").iter().position(|url| url.contains(service)).unwrap();
                plan["url"] = program.values("MCP")[at].into();
                plan["token"] = program.values("Token")[at].into();
            } else {
                plan["command"] = json!([PROGRAM, "--stdio", service, "--data", data.path()]);
            }
            let [report] = drive_clients(&plan).try_into().unwrap();
            let outcomes = report["calls"].as_array().unwrap().iter();
            let answers = Vec::from_iter(outcomes.map(|outcome| Answer::of(outcome.clone(), Duration::ZERO)));
            check(report["tools"].as_array().unwrap(), &answers);
        }
    }
}

fn call(name: &str, arguments: Value) -> Value {
    json!({"name": name, "arguments": arguments})
}

#[test]
#[ignore = "needs Node, and Python with tests/python/requirements.txt"]
fn they_accept_paperoffices_success_error_notice_and_refusal() {
    let mut calls = vec![
        call("po_extraction_text", json!({"document_id": 3})),
        call("po_documents_search", json!({"query": "invoice", "workspace_id": 77})),
        call("po_pdf_merge", json!({})),
    ];
    // One more than a minute allows, however slowly they come.
    calls.extend(vec![call("po_workspaces_list", json!({})); 29]);
    drive("paperoffice", &calls, |tools, answers| {
        assert_eq!(tools.len(), 19);
        assert_eq!(answers[0].output()["pages"][0], "The office lease runs for three years.");
        answers[1].error("WORKSPACE_ACCESS_DENIED");
        assert_eq!(answers[2].output()["notice"], "FILE_UPLOAD_REQUIRED");
        let refused = answers[3..].iter().find(|answer| answer.result["isError"] == true);
        refused.expect("a rate limit is reached").error("TRANSIENT_TRANSPORT_ERROR");
    });
}

#[test]
#[ignore = "needs Node, and Python with tests/python/requirements.txt"]
fn they_accept_publicwwws_success_error_account_and_refusal() {
    let mut calls = vec![call("search", json!({"query": " "})), call("account", json!({}))];
    calls.extend(vec![call("search", json!({"query": "jquery", "snippets": true})); 10]);
    drive("publicwww", &calls, |tools, answers| {
        assert_eq!(tools, ["account", "search"]);
        answers[0].error("empty_query");
        assert_eq!(answers[1].output()["plan"], "free");
        assert_eq!(answers[2].output()["total"], 2);
        answers[11].error("too_many_requests");
    });
}
