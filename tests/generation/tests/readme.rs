//! The README's example.

use toolcat::serde_json::{from_str, json};
use toolcat::{Client, Map, Value};

include!(concat!(env!("OUT_DIR"), "/shop.rs"));

fn client() -> Client {
    shop::server(Shelves(vec!["Don Quijote".into(), "Кобзар".into()])).build().unwrap().client()
}

/// The README's first block in this language.
fn block(language: &str) -> &'static str {
    let readme = include_str!("../../../README.md");
    readme.split_once(&format!("```{language}\n")).unwrap().1.split_once("\n```").unwrap().0
}

#[tokio::test]
async fn the_example_counts_books() {
    let result = client().call("books_count", json!({"text": "Коб"})).await.unwrap();
    assert_eq!(result.structured["count"], 1);
}

#[tokio::test]
async fn clients_get_what_stands_beside_the_manifest() {
    let client = client();
    let tools = client.list_tools().await.unwrap();
    let description = tools[0]["description"].as_str().unwrap();
    assert!(description.split_whitespace().eq(block("text").split_whitespace()), "{description}");

    let call = async || client.call("books_count", json!({"text": "a"})).await.unwrap();
    for _ in 0..30 {
        assert!(!call().await.is_error);
    }
    let refusal = call().await.structured;
    for (field, value) in from_str::<Map<String, Value>>(block("json")).unwrap() {
        assert_eq!(refusal[&field], value, "{refusal}");
    }
}
