//! A back end's own words for a refusal.

use serde_json::{Value, json};

use crate::mock::*;

const REASONS: &str = "backend: {reasons: true}";
const TOOL: &str = "effect: write\nhttp: {request: POST /x, query: {dry-run: dry}, body: json}\n\
    input: {properties: {dry: {}, title: {}, copies: {}}}\noutput: {properties: {ok: {type: boolean}}}";

async fn refusal(catalog: &str, status: u16, body: impl ToString) -> Value {
    let server = Mock::start(&[response(status, &[], &body.to_string())]).await.serve(catalog, TOOL);
    let result = checked_call(&server, json!({"dry": 1, "title": "a", "copies": [{"shelf": 0}]})).await;
    assert!(result.is_error, "{result:?}");
    result.structured
}

#[tokio::test]
async fn the_usual_forms_of_a_reason_reach_the_model_only_if_the_catalog_says_so() {
    let words = "A reader may hold five books.";
    for body in [
        json!({"type": "about:blank", "title": "Bad Request", "status": 400, "detail": words}).to_string(),
        json!({"message": words, "trace": "db.rs"}).to_string(),
        json!({"error": words}).to_string(),
        json!({"error": {"code": 7, "message": words, "trace": "db.rs"}}).to_string(),
        json!({"errors": [{"detail": words}]}).to_string(),
        json!({"non_field_errors": [words]}).to_string(),
        format!("{words}\n"),
    ] {
        for status in [400, 403, 404, 409] {
            let error = refusal(REASONS, status, &body).await;
            assert!(error["message"].as_str().unwrap().contains(words), "{body}: {error}");
            assert!(!error.to_string().contains("db.rs"), "{error}");
        }
        assert!(!refusal("", 400, &body).await.to_string().contains(words));
    }
}

#[tokio::test]
async fn a_list_of_faults_points_at_the_arguments() {
    let body = json!({"detail": [
        {"type": "x", "loc": ["body", "copies", 0, "shelf"], "msg": "Too low", "input": 0},
        {"type": "x", "loc": ["query", "dry-run"], "msg": "Not a boolean"},
    ]});
    assert_eq!(
        refusal(REASONS, 422, body).await["details"]["validation_errors"],
        json!([{"path": "/copies/0/shelf", "message": "Too low"}, {"path": "/dry", "message": "Not a boolean"}])
    );
}

#[tokio::test]
async fn reasons_are_capped_and_tell_no_secret_and_no_page() {
    let many = Vec::from_iter((0..500).map(|at| format!("{at} {}", "long ".repeat(500))));
    assert!(refusal(REASONS, 400, json!({"errors": many})).await.to_string().len() < 10_000);
    let error = refusal(REASONS, 403, json!({"message": format!("{TOKEN} may not at 127.0.0.1")})).await;
    assert!(error["message"].as_str().unwrap().contains("[hidden] may not at [back end]"), "{error}");
    assert!(!refusal(REASONS, 400, "<html>nginx</html>").await.to_string().contains("nginx"));
}

#[tokio::test]
async fn what_a_401_or_a_server_error_says_never_passes() {
    let mapped = "backend: {reasons: true, errors: {401: LOST, 5XX: LOST}}\nerrors: {LOST: {message: Lost.}}";
    for status in [401, 407, 500, 502, 503] {
        for catalog in [REASONS, mapped] {
            let error = refusal(catalog, status, json!({"message": "at db.rs"})).await;
            assert!(!error.to_string().contains("db.rs"), "{error}");
        }
    }
}

#[tokio::test]
async fn a_demand_for_payment_is_a_refusal() {
    let error = refusal(REASONS, 402, json!({"error": {"message": "The card has expired."}})).await;
    let message = error["message"].as_str().unwrap();
    assert!(error["code"] == "INVALID_ARGUMENTS" && message.contains("payment") && message.contains("card"));
}

#[tokio::test]
async fn a_rule_makes_an_error_of_a_success_whose_body_says_so() {
    let catalog = "backend: {reasons: true, errors: {200: {error: REFUSED, when: {ok: false}}}}\n\
        errors: {REFUSED: {message: It was refused.}}";
    let error = refusal(catalog, 200, json!({"ok": false, "error": "shelf_not_found"})).await;
    assert_eq!(
        (&error["code"], &error["message"]),
        (&json!("REFUSED"), &json!("It was refused. The service says: shelf_not_found"))
    );
    assert!(error["http_status"].as_u64().unwrap() >= 400, "{error}");
    for body in [r#"{"ok": true}"#, "{}"] {
        let server = Mock::start(&[response(200, &[], body)]).await.serve(catalog, TOOL);
        assert!(!call(&server, json!({})).await.is_error, "{body}");
    }
}
