//! What becomes of a handler's failures.

use toolcat::serde_json::json;
use toolcat::{InternalError, ToolResult};

use crate::cases::answer;
use crate::handlers::{call, client};

async fn answer(with: &str) -> ToolResult {
    call("answer", json!({"with": with})).await
}

#[tokio::test]
async fn a_declared_error_carries_its_details() {
    for with in ["closed", "shared_error"] {
        let error = answer(with).await.structured;
        assert_eq!(error["error_code"], "CLOSED");
        assert_eq!(error["message"], "Shelf 7 is closed.");
        assert_eq!([&error["details"]["shelf"], &error["details"]["reason"]], [&json!(7), &json!("repairs")]);
    }
    assert_eq!(answer("missing").await.error_code(), Some("MISSING"));
}

#[tokio::test]
async fn any_other_error_is_internal_and_tells_the_client_nothing() {
    for with in ["io", "boxed", "anyhow"] {
        let result = answer(with).await;
        assert_eq!(result.error_code(), Some("INTERNAL_ERROR"), "{with}");
        assert!(!result.text().contains("secret"));
    }
}

#[test]
fn an_internal_error_keeps_its_causes_and_the_line_of_the_question_mark() {
    let cause = || Err(anyhow::anyhow!("disk full").context("cannot save"));
    let (line, fail) = (line!(), || -> Result<(), answer::Error> { cause()? });
    let Err(answer::Error::Internal(error)) = fail() else { panic!("it is not internal") };
    let text = error.to_string();
    assert!(text.starts_with("cannot save: disk full"), "{text}");
    assert!(text.contains(&format!("errors.rs:{line}:")), "{text}");
    assert_eq!(InternalError::new(error.clone()), error);
}

#[tokio::test]
async fn a_handler_can_refuse_an_argument() {
    let result = answer("argument").await;
    assert_eq!(result.error_code(), Some("INVALID_ARGUMENTS"));
    assert!(result.text().contains("Ask for something else."));
}

#[tokio::test]
async fn an_output_that_is_not_valid_is_an_internal_error_even_where_null_would_pass() {
    for with in ["nan", "own_infinity", "huge", "past_bound"] {
        assert_eq!(answer(with).await.error_code(), Some("INTERNAL_ERROR"), "{with}");
    }
}

#[tokio::test]
async fn a_planned_tool_is_not_served_though_it_has_a_handler() {
    let tools = client().list_tools().await.unwrap();
    assert_eq!(
        tools.iter().map(|tool| &tool["name"]).collect::<Vec<_>>(),
        ["answer", "echo", "hosts", "ports"]
    );
    assert!(client().call("later", json!({})).await.is_err());
}
