//! PaperOffice's error object and its file notice.

use std::fs;

use axum::Router;
use axum::routing::get;
use serde_json::{Map, Value, json};
use toolcat::http::Access;
use toolcat_test_support::repo_root;

use crate::client::{Client, assert_says, file, json_of};
use crate::site::{Site, seconds};

fn in_a_foreign_workspace() -> Value {
    json!({"query": "invoice", "workspace_id": 77})
}

#[tokio::test(start_paused = true)]
async fn a_failure_is_a_tool_result_whose_text_is_its_structured_content() {
    let (_site, stateless) = Site::paperoffice("free").await;
    for client in [stateless.session().await, stateless] {
        let answer = client.call("po_documents_search", in_a_foreign_workspace()).await;
        let text: Value = serde_json::from_str(answer.text()).unwrap();
        assert_eq!(&text, answer.error("WORKSPACE_ACCESS_DENIED"));
    }
}

#[tokio::test(start_paused = true)]
async fn an_error_has_its_code_three_times_with_a_message_and_a_hint() {
    let (_site, client) = Site::paperoffice("free").await;
    let answer = client.call("po_documents_download_link", json!({"document_id": 99})).await;
    let expected = json!({
        "error_code": "DOCUMENT_NOT_FOUND",
        "code": "DOCUMENT_NOT_FOUND",
        "message": "Document 99 was not found.",
        "hint": "Look for it with po_documents_search or po_trash_list.",
        "retryable": false,
        "http_status": 404,
        "details": {
            "error_code": "DOCUMENT_NOT_FOUND",
            "http_status": 404,
            "retryable": false,
            "retry_safe": true,
            "document_id": 99,
        },
    });
    assert_eq!(answer.error("DOCUMENT_NOT_FOUND"), &expected);
}

#[tokio::test(start_paused = true)]
async fn details_list_the_validation_errors_and_the_ids_that_were_sent() {
    let (_site, client) = Site::paperoffice("free").await;
    let answer =
        client.call("po_documents_search", json!({"query": "", "workspace_id": 2, "dry_run": true})).await;
    let details = &answer.error("INVALID_ARGUMENTS")["details"];
    let mut paths: Vec<_> =
        details["validation_errors"].as_array().unwrap().iter().map(|fault| fault["path"].as_str()).collect();
    paths.sort();
    assert_eq!(paths, [Some("/dry_run"), Some("/query")]);
    assert_eq!([&details["workspace_id"], &details["http_status"]], [2, 400]);
    assert_eq!([&details["retryable"], &details["retry_safe"]], [false, true]);
}

#[tokio::test(start_paused = true)]
async fn details_tell_a_repeat_that_may_succeed_from_one_that_is_safe() {
    let (site, client) = Site::paperoffice("free").await;
    site.set_latency(seconds(100));
    let article = json!({"slug": "rules", "text": "Be brief."});
    let first = client.start("po_knowledge_write", article.clone()).await;

    let refused = client.call("po_knowledge_write", article).await;
    let details = &refused.error("SESSION_BUSY")["details"];
    assert_eq!([&details["retryable"], &details["retry_safe"]], [true, true]);
    assert_eq!([&details["http_status"], &details["suggested_backoff_ms"]], [429, 300]);

    assert_eq!(first.answer().await.error("WRITE_OUTCOME_UNKNOWN")["details"]["retry_safe"], false);
}

#[tokio::test(start_paused = true)]
async fn every_output_schema_declares_retryable_and_http_status_and_accepts_an_error() {
    let (_site, client) = Site::paperoffice("free").await;
    let client = client.at("/chatgpt");
    let tools = client.tools().await;
    assert_eq!(tools.len(), 20);
    // The result of `job_get` is that of any tool.
    for tool in tools.into_iter().filter(|tool| !tool["name"].as_str().unwrap().starts_with("job_")) {
        let schema = &tool["outputSchema"];
        assert_eq!(schema["properties"]["retryable"]["type"], "boolean", "{}", tool["name"]);
        assert_eq!(schema["properties"]["http_status"]["type"], "integer", "{}", tool["name"]);

        let arguments = json!({"no_such_argument": 1, "document_id": 1, "document_ids": [1, 2]});
        let mut answer = client.call(tool["name"].as_str().unwrap(), arguments).await;
        let error = answer.error("INVALID_ARGUMENTS");
        assert_eq!((&error["retryable"], &error["http_status"]), (&json!(false), &json!(400)));
        answer.assert_fits(&tool);

        let error = answer.result["structuredContent"].as_object_mut().unwrap();
        error.retain(|key, _| key != "retryable" && key != "http_status");
        answer.assert_fits(&tool);
    }
}

#[tokio::test(start_paused = true)]
async fn a_denied_workspace_is_named_and_the_hint_says_what_to_call_instead() {
    let (_site, client) = Site::paperoffice("free").await;
    let answer = client.call("po_documents_search", in_a_foreign_workspace()).await;
    let error = answer.error("WORKSPACE_ACCESS_DENIED");
    assert_eq!([&error["details"]["workspace_id"], &error["http_status"]], [77, 403]);
    assert_says(&error["hint"], "po_workspaces_list");
    assert_says(&error["hint"], "A retry changes nothing");
}

#[test]
fn a_hint_that_names_a_missing_tool_fails_the_build() {
    let (original, copy) = (repo_root().join("catalog/paperoffice"), tempfile::tempdir().unwrap());
    for path in toolcat_codegen::internal::load::source_paths(&original) {
        fs::create_dir_all(copy.path().join(&path).parent().unwrap()).unwrap();
        fs::copy(original.join(&path), copy.path().join(&path)).unwrap();
    }
    assert!(toolcat_codegen::internal::load(copy.path()).is_ok());

    let manifest = copy.path().join("tools/workspaces/po_workspaces_list.yaml");
    let renamed = fs::read_to_string(&manifest).unwrap().replace("po_workspaces_list", "po_workspaces_all");
    fs::write(manifest, renamed).unwrap();
    let report =
        toolcat_codegen::internal::load(copy.path()).expect_err("the hint names a missing tool").to_string();
    assert!(report.contains("`po_workspaces_list`") && report.contains("errors.yaml:"), "{report}");
}

#[tokio::test(start_paused = true)]
async fn a_file_tool_without_a_file_gives_a_free_notice_that_names_its_inputs() {
    let (site, client) = Site::paperoffice("free").await;
    for (tool, arguments, inputs) in [
        ("po_extraction_text", json!({}), ["document_id", "file"].as_slice()),
        ("po_pdf_merge", json!({"name": "all.pdf"}), &["document_ids"]),
        ("po_pdf_merge", json!({"document_ids": []}), &["document_ids"]),
    ] {
        let answer = client.call(tool, arguments).await;
        assert_eq!(answer.output()["accepted_inputs"], json!(inputs));
        assert!(answer.text().starts_with("FILE_UPLOAD_REQUIRED"), "{}", answer.text());
        assert!(answer.text().contains(&inputs.join(", ")), "{}", answer.text());
        answer.assert_fits(&client.tool(tool).await);
    }
    assert_eq!(site.credits().await, (1000, 0));
}

#[tokio::test(start_paused = true)]
async fn extraction_refuses_two_files_at_once_and_names_both_arguments() {
    let (_site, client) = Site::paperoffice("free").await;
    let answer =
        client.call("po_extraction_text", json!({"document_id": 1, "file": file("a.txt", "A")})).await;
    let message = &answer.error("INVALID_ARGUMENTS")["message"];
    assert_says(message, "document_id");
    assert_says(message, "file");
}

#[tokio::test(start_paused = true)]
async fn a_route_that_checks_a_file_tools_arguments_answers_with_the_notice() {
    let (site, client) = Site::paperoffice("free").await;
    let access = Access::authenticator(site.store.clone());
    let layer = site.service.server.tool_layer("po_extraction_text", access, |_| Map::new()).unwrap();
    let routes = Router::new().route("/text", get(async || "unreached").route_layer(layer));
    let response = Client::new(routes, client.token.as_deref()).get("/text").await;
    assert_eq!(response.status(), 400);
    assert_eq!(&json_of(&response), client.call("po_extraction_text", json!({})).await.output());
    assert_eq!((site.credits().await, site.rate_used().await), ((1000, 0), 0));
}
