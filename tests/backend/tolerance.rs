//! Answers that depart from their schema, are encoded, or are too long.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde_json::{Value, json};
use toolcat::Backend;

use crate::mock::*;

const LOAN: &str = "{required: [id, reader], properties: {id: {type: integer}, reader: {type: string}, \
    due: {type: string, format: date-time}, state: {enum: [out, back]}}}";

async fn serving(catalog: &str, tool: &str, answer: impl AsRef<[u8]>) -> toolcat::Server {
    Mock::start(&[answer]).await.serve(catalog, tool)
}

fn binary(header: &str, body: &[u8]) -> Vec<u8> {
    [format!("HTTP/1.1 200 OK\r\nconnection: close\r\n{header}\r\n\r\n").as_bytes(), body].concat()
}

#[tokio::test]
async fn an_answer_that_departs_reaches_the_caller_and_fits_what_is_published() {
    let same = |body: Value| (body.to_string(), body);
    for (body, output) in [
        same(json!({"id": 1, "reader": "Ann", "due": "2031-07-09T17:40:00.125000"})),
        same(json!({"id": "L-1", "reader": null, "state": "lost"})),
        same(json!({"due": null})),
        (r#"{"id": 1, "hash": "x", "retryable": "no"}"#.into(), json!({"id": 1})),
        (r#"[{"id": 1, "hash": "x"}]"#.into(), json!({"result": [{"id": 1}]})),
        (
            r#"{"id": NaN, "due": -Infinity, "state": 1e999, "hash": 1}"#.into(),
            json!({"id": "NaN", "due": "-Infinity", "state": "1e999"}),
        ),
        (
            "{\"reader\": \"\\\"NaN\t\\ud83d\\udcda\\ud83d\", \"hash\": 1}".into(),
            json!({"reader": "\"NaN\t📚\u{fffd}"}),
        ),
        ("[notice] Done".into(), json!({"result": "[notice] Done"})),
        ("Created".into(), json!({"result": "Created"})),
        ("null".into(), json!({"result": null})),
        (String::new(), json!({})),
    ] {
        for effect in ["read", "write"] {
            let tool = format!("effect: {effect}\nhttp: POST /x\noutput: {LOAN}");
            let result = checked_call(&serving("", &tool, response(201, &[], &body)).await, json!({})).await;
            assert_eq!((result.is_error, &result.structured), (false, &output), "{effect} {body}");
        }
    }
}

#[tokio::test]
async fn json_that_is_too_deep_to_trim_shows_no_unlisted_field() {
    let body = format!(r#"{{"hash": "unlisted", "id": {}{}}}"#, "[".repeat(100), "]".repeat(100));
    for (effect, code) in [("read", Some("INVALID_ARGUMENTS")), ("write", None)] {
        let tool = format!("effect: {effect}\nhttp: POST /x\noutput: {LOAN}");
        let result = checked_call(&serving("", &tool, response(200, &[], &body)).await, json!({})).await;
        assert!(result.error_code() == code && !result.text().contains("unlisted"), "{result:?}");
    }
}

#[tokio::test]
async fn an_open_output_may_use_the_names_of_an_errors_fields() {
    let body = json!({"retryable": "no", "http_status": "fine", "message": [1], "code": 0});
    let server = serving("", "http: GET /x\noutput: {type: object}", response(200, &[], &body.to_string()));
    assert_eq!(checked_call(&server.await, json!({})).await.structured, body);
}

#[tokio::test]
async fn one_faulty_row_loses_no_list_and_is_logged_once_with_its_field() {
    log();
    let tool = format!(
        "effect: read\nhttp: {{request: GET /x, result: overdue}}\n\
         output: {{properties: {{overdue: {{type: array, items: {LOAN}}}}}}}"
    );
    let rows = json!([{"id": 1, "reader": "Ann"}, {"id": 2, "reader": null}]);
    let server = serving("", &tool, response(200, &[], &rows.to_string())).await;
    for _ in 0..2 {
        assert_eq!(checked_call(&server, json!({})).await.structured, json!({"overdue": rows}));
    }
    assert_eq!(log().matches("/overdue/1/reader").count(), 1, "{}", log());
}

#[tokio::test]
async fn a_write_that_was_answered_with_a_success_is_one_although_its_body_is_lost() {
    let cut_short = "HTTP/1.1 201 Created\r\ncontent-length: 9\r\n\r\nhalf".to_owned();
    for answer in
        [cut_short, response(201, &[], &"x".repeat(1001)), response(201, &["content-encoding: gzip"], "x")]
    {
        let tool = format!("effect: write\nhttp: POST /x\noutput: {LOAN}");
        let result =
            checked_call(&serving("backend: {max_response: 1KB}", &tool, answer).await, json!({})).await;
        assert!(!result.is_error && result.text().contains("Do not repeat"), "{result:?}");
    }
}

#[tokio::test]
async fn gzip_and_a_declared_charset_are_decoded() {
    let gzipped = STANDARD.decode("H4sIAAAAAAACA6tWykxRsjLUUSpKTUxJLVKyUorKP7xaqRYAGE3+MBgAAAA=").unwrap();
    let utf16 = Vec::from_iter(r#"{"id":1,"reader":"Zoë"}"#.encode_utf16().flat_map(u16::to_le_bytes));
    for answer in [
        binary("content-encoding: GZIP", &gzipped),
        binary("content-type: application/json; charset=ISO-8859-1", b"{\"id\":1,\"reader\":\"Zo\xeb\"}"),
        binary("content-type: application/json; charset=ISO-8859-1", r#"{"id":1,"reader":"Zoë"}"#.as_bytes()),
        binary("content-type: application/json;Charset=\"utf-16le\"", &utf16),
    ] {
        let server = serving(STRICT, &format!("effect: read\nhttp: GET /x\noutput: {LOAN}"), answer).await;
        assert_eq!(call(&server, json!({})).await.structured, json!({"id": 1, "reader": "Zoë"}));
    }
    let server =
        serving("", "http: GET /x", binary("content-type: text/csv; charset=windows-1251", b"\xe4\xe0"));
    assert_eq!(call(&server.await, json!({})).await.text(), "да");
}

#[tokio::test]
async fn the_cap_on_a_response_holds_for_what_gzip_unpacks_to() {
    // 10,000 times `x`.
    let member = STANDARD.decode("H4sIAAAAAAACA+3BAQ0AAADCoNqPbw43oAAAAAAAAAAAAODfAKOkVQ0QJwAA").unwrap();
    for (members, code) in [(10, None), (11, Some("INVALID_ARGUMENTS")), (2_000, Some("INVALID_ARGUMENTS"))] {
        let answer = binary("content-encoding: gzip", &member.repeat(members));
        assert!(answer.len() < 100_000);
        let server = serving("backend: {max_response: 100KB}", "effect: read\nhttp: GET /x", answer).await;
        assert_eq!(call(&server, json!({})).await.error_code(), code, "{members}");
    }
}

#[tokio::test]
async fn a_result_past_its_tools_cap_is_cut_and_says_where() {
    let tool = format!(
        "effect: read\nmax_result: 3KB\nhttp: GET /x\n\
         output: {{required: [loans], properties: {{total: {{}}, loans: {{type: array, items: {LOAN}}}}}}}"
    );
    let loans = |count| json!({"total": count, "loans": vec![json!({"id": 1, "reader": "Ann"}); count]});
    for catalog in ["", STRICT] {
        let answered = async |body: Value| {
            checked_call(&serving(catalog, &tool, response(200, &[], &body.to_string())).await, json!({}))
                .await
        };
        assert_eq!(answered(loans(3)).await.structured, loans(3));
        let result = answered(loans(500)).await;
        let kept = result.structured["loans"].as_array().unwrap().len();
        assert!(result.text().len() <= 3_000 && kept > 50 && result.structured["total"] == 500, "{result:?}");
        let note = result.structured["_omitted"].as_str().unwrap();
        assert!(note.contains(&format!("/loans has {kept} of 500")), "{note}");
    }
    let server = serving("", "max_result: 2KB\nhttp: GET /x", response(200, &[], &"я".repeat(5_000))).await;
    let content = call(&server, json!({})).await.content;
    let texts = Vec::from_iter(content.iter().map(|block| block["text"].as_str().unwrap()));
    assert!(texts.concat().len() <= 2_000 && texts[1].contains("600 of 5,000"), "{texts:?}");
}

#[tokio::test]
async fn a_cut_page_leads_to_no_next_one_and_a_cut_write_is_not_to_be_repeated() {
    let body = json!({"loans": vec![json!({"id": 1, "reader": "Ann"}); 500], "next_cursor": "past-them-all"});
    let output = format!(
        "max_result: 3KB\nhttp: POST /x\noutput: {{properties: {{loans: {{type: array, items: {LOAN}}}}}}}"
    );
    for (keys, advice) in
        [("effect: read\npaging: {by: cursor, max: 500}", "smaller page"), ("effect: write", "Do not repeat")]
    {
        let server = serving("", &format!("{keys}\n{output}"), response(200, &[], &body.to_string())).await;
        let result = checked_call(&server, json!({})).await;
        assert!(result.text().contains(advice) && !result.text().contains("past-them-all"), "{result:?}");
    }
}

#[tokio::test]
async fn a_secret_of_digits_is_hidden_and_the_rest_is_still_trimmed() {
    for secret in ["12345678", "1234567890123456789012345"] {
        let body = format!(r#"{{"id": {secret}, "state": 9123456789, "hash": "unlisted"}}"#);
        let mock = Mock::start(&[response(200, &[], &body)]).await;
        let tool = format!("effect: read\nhttp: GET /x\noutput: {LOAN}");
        let server =
            builder(bundle("", &tool), "").backend(Backend::new(&mock.url).token(secret)).build().unwrap();
        assert_eq!(
            checked_call(&server, json!({})).await.structured,
            json!({"id": "[hidden]", "state": 9123456789_u64})
        );
    }
}

#[tokio::test]
async fn a_value_of_the_wrong_shape_is_trimmed_where_null_may_stand_too() {
    let tool = format!(
        "effect: read\nhttp: GET /x\noutput: {{properties: {{loan: {{anyOf: [{LOAN}, {{type: 'null'}}]}}}}}}"
    );
    let server = serving("", &tool, response(200, &[], r#"{"loan": [{"id": 1, "hash": "x"}]}"#)).await;
    assert_eq!(checked_call(&server, json!({})).await.structured, json!({"loan": [{"id": 1}]}));
}

#[tokio::test]
async fn an_exact_output_takes_a_field_that_an_error_has_too() {
    let tool = "schemas: exact\nhttp: GET /x\noutput: {type: object, additionalProperties: false, properties: {id: {}}}";
    let server = serving("", tool, response(200, &[], r#"{"id": 1, "code": 200}"#)).await;
    assert_eq!(checked_call(&server, json!({})).await.structured, json!({"id": 1, "code": 200}));
}

#[tokio::test]
async fn a_strict_back_end_gets_none_of_the_repairs_that_are_for_hosts() {
    for body in [r#"{"id": 1, "reader": 7}"#, r#"{"id": 1, "reader": "Ann", "state": ""}"#] {
        let server =
            serving(STRICT, &format!("effect: read\nhttp: GET /x\noutput: {LOAN}"), response(200, &[], body))
                .await;
        assert_eq!(call(&server, json!({})).await.error_code(), Some("INTERNAL_ERROR"), "{body}");
    }
}

#[tokio::test]
async fn a_rule_on_the_body_is_never_guessed_and_hides_no_exact_one() {
    let catalog = "errors: {REFUSED: {message: No.}, SLOW: {message: Wait.}}";
    let tool = "effect: write\nhttp: {request: POST /x, errors: {200: {error: REFUSED, when: error}, \
        4XX: {error: REFUSED, when: error}, 429: SLOW}}";
    let cut_short = "HTTP/1.1 200 OK\r\ncontent-length: 9\r\n\r\nhalf".to_owned();
    for (answer, code) in
        [(cut_short, "WRITE_OUTCOME_UNKNOWN"), (response(429, &[], r#"{"error": "x"}"#), "SLOW")]
    {
        assert_eq!(call(&serving(catalog, tool, answer).await, json!({})).await.error_code(), Some(code));
    }
}
