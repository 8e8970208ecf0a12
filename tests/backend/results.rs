//! What becomes of a back end's success.

use serde_json::json;
use toolcat::ToolResult;

use crate::mock::*;

async fn result(tool: &str, answer: String) -> ToolResult {
    call(&Mock::start(&[answer]).await.serve("", &format!("effect: read\n{tool}")), json!({})).await
}

#[tokio::test]
async fn a_strict_output_has_only_the_fields_that_it_lists() {
    let result = async |tool, answer| {
        call(&Mock::start(&[answer]).await.serve(STRICT, &format!("effect: read\n{tool}")), json!({})).await
    };
    let tool = "http: GET /x\noutput: {required: [id], properties: {id: {type: integer}, note: {type: string}, \
        free: {type: object}, open: {properties: {}, additionalProperties: true}, \
        list: {items: {anyOf: [{properties: {a: {}}}, {type: 'null'}]}}}}";
    let body = json!({"id": 1, "cost": 9, "note": null, "free": {"x": 1}, "open": {"y": 1}, "list": [{"a": 1, "hash": 2}]});
    let output = result(tool, response(200, &[], &body.to_string())).await.structured;
    assert_eq!(output, json!({"id": 1, "free": {"x": 1}, "open": {"y": 1}, "list": [{"a": 1}]}));
    for body in ["{}", "", "[]", "<html>", r#"{"id": "x"}"#] {
        assert_eq!(
            result(tool, response(200, &[], body)).await.error_code(),
            Some("INTERNAL_ERROR"),
            "{body}"
        );
    }
}

#[tokio::test]
async fn a_list_is_a_field_of_the_output_and_knows_of_its_next_page() {
    let tool = "http: {request: GET /x, result: books}\npaging: {max: 2}\noutput: {properties: {books: {type: array}}}";
    for (headers, books, has_more) in [
        (&[][..], json!([1]), false),
        (&[], json!([1, 2]), true),
        (&[r#"link: </x?page=1>; rel="first""#], json!([1, 2]), false),
        (&[r#"link: </x?page=2>; rel="next""#], json!([1]), true),
        (&[r#"link: </x>; REL="prev next""#], json!([1]), true),
        (&[r#"link: </x>; rel="next-archive", </y>; rel=first"#], json!([1, 2]), false),
    ] {
        let output = result(tool, response(200, headers, &books.to_string())).await.structured;
        assert_eq!(output, json!({"books": books, "has_more": has_more}));
    }
}

#[tokio::test]
async fn without_an_output_the_media_type_picks_the_block() {
    let block = async |status, headers: &[&str], body| {
        result("http: GET /x", response(status, headers, body)).await.content.remove(0)
    };
    assert_eq!(block(204, &[], "").await["text"], "204 No Content");
    assert_eq!(block(200, &["content-type: image/png"], "hi").await["data"], "aGk=");
    assert_eq!(block(200, &["content-type: application/pdf"], "\0").await["resource"]["blob"], "AA==");
    let echo = format!("you sent {TOKEN}");
    assert_eq!(block(200, &[], &echo).await["text"], "you sent [hidden]");
}

#[tokio::test]
async fn a_response_past_the_cap_is_not_read() {
    let body = "x".repeat(1001);
    for answer in [response(200, &[], &body), format!("HTTP/1.1 200 OK\r\n\r\n{body}")] {
        let mock = Mock::start(&[answer]).await;
        for (effect, code) in [("read", "INVALID_ARGUMENTS"), ("write", "WRITE_OUTCOME_UNKNOWN")] {
            let server = mock.serve(
                "backend: {max_response: 1KB, responses: strict}",
                &format!("effect: {effect}\nhttp: GET /x"),
            );
            assert_eq!(call(&server, json!({})).await.error_code(), Some(code));
        }
        let server = mock.serve("backend: {max_response: 1KiB}", "http: GET /x");
        assert_eq!(call(&server, json!({})).await.text(), body);
    }
}

#[tokio::test]
async fn a_redirect_is_followed_only_under_the_back_ends_address() {
    let redirect =
        |status, to: &str| [response(status, &[&format!("location: {to}")], ""), response(200, &[], "there")];
    let write = "effect: write\nhttp: {request: POST /x, body: json}";
    for (status, line, body) in [(307, "POST /api/y", "{}"), (303, "GET /api/y", "")] {
        let mock = Mock::start(&redirect(status, "y")).await;
        assert_eq!(call(&mock.serve("", write), json!({})).await.text(), "there");
        let second = mock.take().remove(1);
        assert_eq!((&*second.line, &*second.body), (line, body.as_bytes()));
    }
    let mock = Mock::start(&redirect(301, "y")).await;
    assert!(call(&mock.serve("", write), json!({})).await.is_error);

    let other = Mock::ok().await;
    for to in [&*format!("{}/api/y", other.url), &other.url["http:".len()..], "/admin", "/api2", "../x"] {
        let mock = Mock::start(&redirect(302, to)).await;
        let result = call(&mock.serve("", "effect: read\nhttp: GET /x"), json!({})).await;
        assert_eq!((result.error_code(), mock.take().len()), (Some("INTERNAL_ERROR"), 1), "{to}");
    }
    assert!(other.take().is_empty());
    let mock = Mock::start(&redirect(302, "x")[..1]).await;
    assert!(call(&mock.serve("", "effect: read\nhttp: GET /x"), json!({})).await.is_error);
    assert_eq!(mock.take().len(), 6);
}

#[tokio::test]
async fn an_empty_answer_is_an_empty_last_page() {
    let tool = "http: {request: GET /x, result: books}\npaging: {max: 2}\noutput: {properties: {books: {type: array}}}";
    assert_eq!(
        result(tool, response(204, &[], "")).await.structured,
        json!({"books": [], "has_more": false})
    );
}

#[tokio::test]
async fn a_write_whose_strict_answer_does_not_fit_has_an_unknown_outcome() {
    for body in [r#"{"ok": 5}"#, "oops"] {
        let mock = Mock::start(&[response(200, &[], body)]).await;
        let server =
            mock.serve(STRICT, "effect: write\nhttp: POST /x\noutput: {properties: {ok: {type: boolean}}}");
        assert_eq!(call(&server, json!({})).await.error_code(), Some("WRITE_OUTCOME_UNKNOWN"), "{body}");
    }
}

#[tokio::test]
async fn the_back_ends_token_is_hidden_however_its_json_spells_it() {
    let escaped: String = TOKEN.chars().map(|c| format!("\\u{:04x}", u32::from(c))).collect();
    let answer = || response(200, &["content-type: application/json"], &format!(r#"{{"key": "{escaped}"}}"#));
    let structured = result("http: GET /x\noutput: {type: object}", answer()).await.structured;
    assert_eq!(structured, json!({"key": "[hidden]"}));
    assert_eq!(result("http: GET /x", answer()).await.content[0]["text"], r#"{"key":"[hidden]"}"#);
}

#[tokio::test]
async fn each_part_of_a_token_that_is_a_secret_is_hidden() {
    for (auth, token, echo, shown) in [
        ("basic", "sk_test_01:", "key sk_test_01", "key [hidden]"),
        ("basic", "sk_test_01:X", "key sk_test_01", "key [hidden]"),
        ("basic", "0123456789abcdef:api_token", "0123456789abcdef", "[hidden]"),
        ("basic", "librarian:swordfish", "librarian swordfish", "librarian [hidden]"),
        ("{header: X-Key}", "Token 0123456789", "key 0123456789", "key [hidden]"),
    ] {
        let mock = Mock::start(&[response(200, &[], echo)]).await;
        let builder = builder(bundle(&format!("backend: {{auth: {auth}}}"), "http: GET /x"), &mock.url);
        let server = builder.backend(toolcat::Backend::new(&mock.url).token(token)).build().unwrap();
        assert_eq!(call(&server, json!({})).await.text(), shown, "{token}");
    }
}
