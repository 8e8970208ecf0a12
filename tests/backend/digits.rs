//! Numbers that an `f64` cannot hold.

use toolcat::http::Access;

use crate::mock::*;

const LONG: &str = "73920184650012345678901";
const FINE: &str = "9876543210.987654321";

#[tokio::test]
async fn no_digit_of_an_argument_changes_in_any_place() {
    let input = "input: {required: [id], properties: {id: {type: integer}, sum: {type: number}, \
        sums: {type: array, items: {type: number}}}}";
    let arguments = format!(r#"{{"id":{LONG},"sum":{FINE},"sums":[{FINE}]}}"#);
    let quoted = format!(r#"{{"id":"{LONG}","sum":"{FINE}","sums":"[{FINE}]"}}"#);
    for http in [
        "GET /x/{id}",
        "{request: POST /x, body: json}",
        "{request: POST /x, body: form}",
        "{request: POST /x, body: multipart}",
        "{request: GET /x, headers: {X-Id: id, X-Sum: sum}, query: {sums: {style: json}}}",
    ] {
        for arguments in [&arguments, &quoted] {
            let mock = Mock::ok().await;
            let service = mock.serve("", &format!("{input}\nhttp: {http}")).http(Access::anonymous());
            let answer = post(&service, &[], arguments).await;
            let seen = mock.take().pop().expect(&answer);
            let sent = format!("{} {:?} {}", seen.line, seen.headers, String::from_utf8_lossy(&seen.body));
            assert_eq!((sent.matches(LONG).count(), sent.matches(FINE).count()), (1, 2), "{sent}");
            // The mark of an exact number ends in this letter.
            assert!(!sent.contains(&format!("n{LONG}")) && !sent.contains(&format!("n{FINE}")), "{sent}");
        }
    }
}

#[tokio::test]
async fn no_digit_of_an_answer_changes() {
    let list = format!("[{LONG},{FINE},1.50,-0.1e-400]");
    for (http, body) in
        [("GET /x", format!(r#"{{"sums":{list}}}"#)), ("{request: GET /x, result: sums}", list.clone())]
    {
        for catalog in ["", STRICT] {
            let tool = format!("http: {http}\noutput: {{properties: {{sums: {{items: {{type: number}}}}}}}}");
            let server = Mock::start(&[response(200, &[], &body)]).await.serve(catalog, &tool);
            let answer = post(&server.http(Access::anonymous()), &[], "{}").await;
            assert_eq!(answer.matches(&list).count(), 2, "{answer}");
        }
    }
}

#[tokio::test]
async fn digits_also_survive_stdio_and_discovery() {
    let object = format!(r#"{{"id":{LONG}}}"#);
    for arguments in [object.clone(), serde_json::to_string(&object).unwrap()] {
        let mock = Mock::ok().await;
        let tool = "effect: read\nhttp: GET /x\ninput: {properties: {id: {type: integer}}}";
        let server = mock.serve("endpoints: {mcp: {discovery: true}}", tool);
        let params =
            format!(r#"{{"name":"call_read_tool","arguments":{{"name":"t","arguments":{arguments}}}}}"#);
        let line = format!(r#"{{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{params}}}"#);
        server.stdio().serve_on(std::io::Cursor::new(line), tokio::io::sink()).await.unwrap();
        assert_eq!(mock.take()[0].line, format!("GET /api/x?id={LONG}"));
    }
}
