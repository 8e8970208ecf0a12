//! The requests and answers that the manual shows.

use serde_json::{Value, json};

use crate::lab::{bundle, echoing};
use crate::transports::Http;

const PAGE: &str = include_str!("../../docs/protocol.md");

fn block(language: &str) -> &'static str {
    PAGE.split(&format!("```{language}")).nth(1).unwrap().split("```").next().unwrap()
}

fn library() -> toolcat::Server {
    let input = "{properties: {query: {type: string}, page_size: {type: integer, minimum: 1, maximum: 500}}}";
    echoing(bundle("", &[format!("books_search\ninput: {input}")]))
}

#[tokio::test]
async fn the_request_to_paste_works() {
    let mut quoted: Vec<_> = block("sh").split('\'').skip(1).step_by(2).collect();
    let mut request =
        Http::local(&library()).without("content-type").header("accept", "*/*").bytes(quoted.pop().unwrap());
    for (name, value) in quoted.iter().map(|header| header.split_once(": ").unwrap()) {
        request = request.header(name, value);
    }
    assert_eq!(request.send().await.result()["content"][0]["text"], r#"{"query":"Quijote"}"#);
}

#[tokio::test]
async fn the_error_object_is_the_one_that_the_server_sends() {
    let result = library().client().call("books_search", json!({"page_size": 501})).await.unwrap();
    assert_eq!(result.structured, serde_json::from_str::<Value>(block("json")).unwrap());
}
