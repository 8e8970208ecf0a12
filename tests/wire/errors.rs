//! The error object.

use serde_json::{Value, json};
use toolcat::{Client, Reply, ServerBuilder, Store};
use toolcat_spec::validation::compile;

use crate::lab::{Lab, bundle, clock, log};

#[tokio::test]
async fn a_declared_error_is_one_object_as_text_and_as_structured_content() {
    let client = Lab::new().server.client();
    let result =
        client.call("read", json!({"then": "fail", "item_id": "i1", "item_ids": [1, "b"]})).await.unwrap();
    let expected = json!({
        "error_code": "SHELF_CLOSED", "code": "SHELF_CLOSED", "message": "Shelf 7 is closed.",
        "hint": "Call read instead.", "retryable": false, "http_status": 403,
        "details": {
            "error_code": "SHELF_CLOSED", "http_status": 403, "retryable": false, "retry_safe": true,
            "shelf": 7, "item_id": "i1", "item_ids": [1, "b"],
        },
    });
    assert!(result.is_error);
    assert_eq!(result.structured, expected);
    assert_eq!(serde_json::from_str::<Value>(result.text()).unwrap(), expected);

    let spanish =
        client.with_endpoint("spanish").unwrap().call("read", json!({"then": "fail"})).await.unwrap();
    assert_eq!(spanish.structured["message"], "El estante 7 está cerrado.");
}

#[tokio::test]
async fn successes_and_errors_fit_the_published_output_schema() {
    let client = Lab::new().server.client();
    let tools = client.list_tools().await.unwrap();
    let published =
        compile(&tools.iter().find(|tool| tool["name"] == "read").unwrap()["outputSchema"]).unwrap();
    for arguments in [json!({}), json!({"then": "fail"}), json!({"then": "break"}), json!({"work": []})] {
        let result = client.call("read", arguments).await.unwrap();
        assert!(published.is_valid(&result.structured), "{}", result.text());
    }
}

#[tokio::test]
async fn ids_that_are_too_large_are_not_repeated() {
    let arguments = json!({"then": "fail", "item_id": "x".repeat(257), "item_ids": vec![1; 51]});
    let details =
        Lab::new().server.client().call("read", arguments).await.unwrap().structured["details"].take();
    assert_eq!((details.get("item_id"), details.get("item_ids"), &details["shelf"]), (None, None, &json!(7)));
}

#[tokio::test(start_paused = true)]
async fn a_repeat_is_safe_unless_a_write_may_have_had_its_effect() {
    let client = Lab::new().server.client();
    for (tool, arguments, safe) in [
        ("write", json!({"work": []}), true),
        ("write", json!({"then": "fail"}), false),
        ("write", json!({"then": "panic"}), false),
        ("write", json!({"then": "breach"}), false),
        ("write", json!({"sleep": 11}), false),
        ("upsert", json!({"then": "fail"}), true),
        ("read", json!({"sleep": 11}), true),
    ] {
        let result = client.call(tool, arguments.clone()).await.unwrap();
        assert_eq!(result.structured["details"]["retry_safe"], safe, "{tool} {arguments}");
    }
}

#[tokio::test]
async fn a_handler_can_object_to_an_argument() {
    let client = Lab::new().server.client();
    for then in ["object", "object with ?"] {
        let result = client.call("write", json!({"then": then})).await.unwrap();
        assert_eq!((result.error_code(), result.cost), (Some("INVALID_ARGUMENTS"), Some(0)));
        let expected = json!([{"path": "/item_id", "message": "No item has this id."}]);
        assert_eq!(result.structured["details"]["validation_errors"], expected);
    }
}

#[tokio::test]
async fn the_cause_of_an_internal_error_goes_to_the_log_alone() {
    log();
    let client = Lab::new().server.client();
    for (then, logged) in [
        ("break", "the database password is wrong"),
        ("panic", "the handler panicked"),
        ("breach", "/total: Expected a number of at least 0."),
        ("return content", "a tool with an output schema returned content"),
        ("fail undeclared", "the tool does not declare RATE_LIMITED"),
    ] {
        let result = client.call("read", json!({"then": then, "item_id": "private-id"})).await.unwrap();
        assert_eq!(result.error_code(), Some("INTERNAL_ERROR"));
        assert!(!result.text().contains("password") && !result.text().contains(logged), "{}", result.text());
        assert!(log().contains(logged), "{}", log());
    }
    assert!(!log().contains("private-id") && !log().contains("424242"), "{}", log());
}

#[tokio::test]
async fn a_handler_that_panics_before_it_makes_its_future_is_an_internal_error() {
    let builder = ServerBuilder::new(bundle("", &["t"]), (), &[("t", |_, _| panic!("at once"))]);
    let result = builder.build().unwrap().client().call("t", json!({})).await.unwrap();
    assert_eq!(result.error_code(), Some("INTERNAL_ERROR"));
}

fn limited(settings: &str, tool: &str) -> Client {
    let builder =
        ServerBuilder::from_fn(bundle(settings, &[tool]), |_, _| async { Ok(Reply::Content("".into())) });
    builder.store(Store::memory()).clock(clock()).build().unwrap().client()
}

async fn second_call(client: &Client) -> Value {
    client.call("t", json!({})).await.unwrap();
    client.call("t", json!({})).await.unwrap().structured
}

#[tokio::test]
async fn a_wait_rounds_up_in_every_form() {
    for (rate, retry_after, millis, spoken) in [
        ("1/200ms", 1, 200, "in 200 milliseconds."),
        ("1/1500ms", 2, 1_500, "in 2 seconds."),
        ("1/121s", 121, 121_000, "in 3 minutes."),
    ] {
        let error = second_call(&limited("", &format!("t\nrate: {rate}"))).await;
        assert_eq!((&error["code"], &error["http_status"]), (&json!("RATE_LIMITED"), &json!(429)));
        assert_eq!(error["retry_after"], retry_after);
        assert_eq!(error["details"]["suggested_backoff_ms"], millis);
        assert!(error["message"].as_str().unwrap().ends_with(spoken), "{error}");
    }
}

#[tokio::test]
async fn a_refusal_has_its_figures_in_its_details_and_in_its_message() {
    let quota =
        limited("quotas: {runs: {resets: daily}}\nplans: {free: {quotas: {runs: 1}}}", "t\nspends: [runs]");
    let error = second_call(&quota).await;
    assert_eq!((&error["resets_at"], &error["retry_after"]), (&json!("2030-01-02T00:00:00Z"), &json!(3601)));
    assert_eq!((&error["details"]["quota"], &error["details"]["limit"]), (&json!("runs"), &json!(1)));
    assert!(error["message"].as_str().unwrap().contains("2030-01-02T00:00:00Z"), "{error}");

    let error = second_call(&limited("plans: {free: {credits: {starting: 6}}}", "t\ncredits: 5")).await;
    assert_eq!(error["message"], "This call needs 5 credits, and the balance is 1 credit.");
    assert_eq!((&error["details"]["cost"], &error["details"]["balance"]), (&json!(5), &json!(1)));

    let paged = "t\npaging: {max: {free: 20, pro: 100}}\noutput: {properties: {}}";
    let result =
        limited("plans: {free: {}, pro: {}}", paged).call("t", json!({"page_size": 21})).await.unwrap();
    let expected = json!([{"path": "/page_size", "message": "Expected a number from 1 to 20."}]);
    assert_eq!(result.structured["details"]["validation_errors"], expected);

    let arguments = json!({"page_size": 101, "page": 0});
    let result = limited("plans: {free: {}, pro: {}}", paged).call("t", arguments).await.unwrap();
    let faults = result.structured["details"]["validation_errors"].as_array().unwrap();
    assert_eq!((faults.len(), &faults[0], &faults[1]["path"]), (2, &expected[0], &json!("/page")));
}
