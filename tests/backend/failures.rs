//! Statuses, lost connections, and what is repeated.

use serde_json::json;
use tokio::net::TcpSocket;

use crate::mock::*;

const READ: &str = "effect: read\nhttp: POST /x";
const WRITE: &str = "effect: write\nhttp: POST /x";
const IDEMPOTENT: &str = "effect: write\nhttp: PUT /x\nannotations: {idempotentHint: true}";

#[tokio::test]
async fn a_declared_error_of_a_write_that_ran_is_retryable_only_if_a_repeat_is_safe() {
    let mock = Mock::start(&[response(500, &[], "")]).await;
    for (tool, more, retryable) in
        [(WRITE, "", false), (WRITE, ", retry_safe: true", true), (IDEMPOTENT, "", true), (READ, "", true)]
    {
        let catalog = format!(
            "backend: {{errors: {{500: BUSY}}}}\nerrors: {{BUSY: {{message: Busy., retryable: true{more}}}}}"
        );
        let error = call(&mock.serve(&catalog, tool), json!({})).await.structured;
        assert_eq!(
            (&error["code"], &error["retryable"]),
            (&json!("BUSY"), &json!(retryable)),
            "{tool}{more}"
        );
        assert_eq!(error["hint"].as_str().unwrap().starts_with("Do not repeat"), !retryable);
    }
}

#[tokio::test]
async fn a_status_with_no_rule_has_a_default_that_repeats_nothing() {
    for (status, tool, code, requests, retry_safe) in [
        (400, WRITE, "INVALID_ARGUMENTS", 1, true),
        (404, READ, "INVALID_ARGUMENTS", 1, true),
        (401, READ, "INTERNAL_ERROR", 1, true),
        (429, WRITE, "RATE_LIMITED", 1, true),
        (500, WRITE, "INTERNAL_ERROR", 1, false),
        (503, READ, "UNAVAILABLE", 3, true),
        (503, WRITE, "WRITE_OUTCOME_UNKNOWN", 1, false),
        (503, IDEMPOTENT, "UNAVAILABLE", 1, true),
        (504, WRITE, "WRITE_OUTCOME_UNKNOWN", 1, false),
    ] {
        let mock = Mock::start(&[response(status, &[], r#"{"message": "at db.rs:7"}"#)]).await;
        let result = call(&mock.serve("", tool), json!({})).await;
        assert_eq!((result.error_code(), mock.take().len()), (Some(code), requests), "{status}");
        assert_eq!(result.structured["details"]["retry_safe"], retry_safe, "{status}");
        let words = format!("{}{}", result.structured["message"], result.structured["hint"]);
        assert!(!result.text().contains("db.rs") && !words.contains('{'), "{result:?}");
    }
}

#[tokio::test]
async fn a_rule_gives_the_catalogs_error_with_its_details() {
    let catalog = "backend: {errors: {404: GONE, 5XX: GONE}}\nerrors:\n  GONE: {message: Gone.}\n  \
        CLOSED: {http_status: 403, message: 'Shelf {id} opens in {wait}.', details: {id: {type: integer}}}\n  \
        REFUSED: {message: 'No: {reason}', details: {reason: {type: string}}}";
    let tool = "errors: [CLOSED]\ninput: {properties: {id: {type: integer}}}\n\
        http: {request: POST /x, errors: {4XX: {error: REFUSED, details: {reason: /error/text}}}}";
    let body = json!({"error": {"text": format!("bad key {TOKEN}"), "trace": "db.rs"}}).to_string();
    for (status, code, message) in [
        (403, "CLOSED", "Shelf 4 opens in 7 seconds."),
        (404, "GONE", "Gone."),
        (422, "REFUSED", "No: bad key [hidden]"),
        (429, "RATE_LIMITED", "Too many calls. Try again in 7 seconds."),
        (500, "GONE", "Gone."),
    ] {
        let mock = Mock::start(&[response(status, &["retry-after: 7"], &body)]).await;
        let result = call(&mock.serve(catalog, tool), json!({"id": 4})).await;
        assert_eq!((result.error_code(), &result.structured["message"]), (Some(code), &json!(message)));
        assert_eq!(result.structured["retry_after"], 7);
        assert!(!result.text().contains("db.rs"));
    }
    let mock = Mock::start(&[response(502, &[], "")]).await;
    assert_eq!(call(&mock.serve(catalog, tool), json!({})).await.error_code(), Some("WRITE_OUTCOME_UNKNOWN"));
}

#[tokio::test]
async fn a_wait_that_the_back_end_names_is_passed_on() {
    for (header, seconds) in
        [("120", 120), ("Sun, 06 Nov 1994 08:49:37 GMT", 1), ("soon", 2), ("1e18", 31_622_400)]
    {
        let mock = Mock::start(&[response(503, &[&format!("retry-after: {header}")], "")]).await;
        let result = call(&mock.serve("", READ), json!({})).await;
        assert_eq!((&result.structured["retry_after"], mock.take().len()), (&json!(seconds), 1));
    }
}

#[tokio::test]
async fn a_read_is_repeated_and_a_write_has_an_unknown_outcome() {
    let cut_short = "HTTP/1.1 200 OK\r\ncontent-length: 9\r\n\r\nhalf";
    for first in [HANG_UP, cut_short] {
        let script = [first, &response(200, &[], "whole")];
        assert_eq!(call(&Mock::start(&script).await.serve("", READ), json!({})).await.text(), "whole");
    }
    for first in [HANG_UP, cut_short, STALL] {
        let mock = Mock::start(&[first, &response(200, &[], "")]).await;
        // Unless the back end is strict, the status alone makes a write a success.
        let backend = if first == cut_short { STRICT } else { "" };
        let catalog = format!("{backend}\nplans: {{free: {{credits: {{starting: 9}}}}}}");
        let server = mock.serve(&catalog, &format!("credits: 2\ntimeout: 1s\n{WRITE}"));
        let result = call(&server, json!({})).await;
        assert_eq!((result.error_code(), result.balance), (Some("WRITE_OUTCOME_UNKNOWN"), Some(9)));
        assert_eq!((&result.structured["details"]["retry_safe"], mock.take().len()), (&json!(false), 1));
        let ledger = server.limiter().store().unwrap().ledger("local", 1).await.unwrap();
        assert_eq!(ledger[0].kind, toolcat::store::EntryKind::Unknown);
    }
}

#[tokio::test]
async fn a_write_that_finds_no_back_end_is_safe_to_repeat_and_tells_no_address() {
    log();
    // Bound, so that the port is this test's own, but not listening.
    let socket = TcpSocket::new_v4().unwrap();
    socket.bind(([127, 0, 0, 1], 0).into()).unwrap();
    let url = format!("http://{}", socket.local_addr().unwrap());
    let server = builder(bundle("backend: {auth: {query: key}}", WRITE), &url).build().unwrap();
    let result = call(&server, json!({})).await;
    assert_eq!(
        (result.error_code(), &result.structured["details"]["retry_safe"]),
        (Some("UNAVAILABLE"), &json!(true))
    );

    let said = log() + result.text();
    assert!(said.contains("refused") && !said.contains("127.0.0.1") && !said.contains(TOKEN), "{said}");
}
