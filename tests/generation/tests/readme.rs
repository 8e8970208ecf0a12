//! The README's example.

include!(concat!(env!("OUT_DIR"), "/README.rs"));

#[tokio::test]
async fn the_example_counts_books() {
    let server = shop::server(Shelves(vec!["Don Quijote".into(), "Кобзар".into()])).build().unwrap();
    let result =
        server.client().call("books_count", toolcat::serde_json::json!({"text": "Коб"})).await.unwrap();
    assert_eq!(result.structured["count"], 1);
}
