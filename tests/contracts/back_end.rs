//! The back ends do real work, and keep accounts apart.

use axum::body::Bytes;
use axum::http::Response;
use serde_json::{Value, json};

use crate::client::{Client, file, json_of};
use crate::site::{Site, URL};

async fn link_to(client: &Client, document_id: &Value) -> String {
    let link = client.call("po_documents_download_link", json!({"document_id": document_id})).await;
    link.output()["download_url"].as_str().unwrap().strip_prefix(URL).unwrap().to_owned()
}

async fn download(client: &Client, document_id: &Value) -> Response<Bytes> {
    client.get(&link_to(client, document_id).await).await
}

async fn upload(client: &Client, name: &str, content: impl AsRef<[u8]>) -> Value {
    let answer =
        client.call("po_documents_upload", json!({"workspace_id": 1, "file": file(name, content)})).await;
    answer.output()["document"]["id"].clone()
}

async fn found(client: &Client, query: &str) -> Vec<Value> {
    let answer = client.call("po_documents_search", json!({"query": query})).await;
    answer.output()["documents"].as_array().unwrap().iter().map(|document| document["id"].clone()).collect()
}

#[tokio::test(start_paused = true)]
async fn an_upload_can_be_found_and_downloaded_by_its_own_account_alone() {
    let (site, client) = Site::paperoffice_with_credits().await;
    let id = upload(&client, "звіт\r\n\"1\".txt", "Квартальний ЗВІТ").await;
    assert_eq!(found(&client, "квартальний звіт").await, std::slice::from_ref(&id));
    let response = download(&client, &id).await;
    assert_eq!(response.body(), "Квартальний ЗВІТ");
    assert_eq!(
        response.headers()["content-disposition"],
        "attachment; filename*=UTF-8''%D0%B7%D0%B2%D1%96%D1%82%0D%0A%221%22%2Etxt"
    );

    let other = site.new_account("other", "free").await;
    assert!(found(&other, "звіт").await.is_empty());
    other.call("po_documents_download_link", json!({"document_id": id})).await.error("DOCUMENT_NOT_FOUND");
    assert_eq!(other.get(&format!("/api/documents/{id}/text")).await.status(), 404);
}

#[tokio::test(start_paused = true)]
async fn a_link_works_only_as_it_was_signed_and_while_its_document_is_not_deleted() {
    let (_site, client) = Site::paperoffice_with_credits().await;
    let (first, second) = (link_to(&client, &json!(1)).await, link_to(&client, &json!(2)).await);
    let mixed = format!("{}.{}", first.split_once('.').unwrap().0, second.split_once('.').unwrap().1);
    assert_eq!(client.get(&mixed).await.status(), 404);

    client.call("po_documents_delete", json!({"document_id": 1})).await.output();
    assert_eq!(
        (client.get(&first).await.status().as_u16(), found(&client, "invoice").await),
        (404, vec![json!(2)])
    );
    client.call("po_trash_restore", json!({"document_id": 1})).await.output();
    assert_eq!(client.get(&first).await.status(), 200);
}

#[tokio::test(start_paused = true)]
async fn a_merged_file_is_a_pdf_with_the_pages_of_its_parts_in_order() {
    let (_site, client) = Site::paperoffice_with_credits().await;
    let merge = async |ids: Value| {
        client.call("po_pdf_merge", json!({"document_ids": ids})).await.output()["document"]["id"].clone()
    };
    let merged = merge(json!([merge(json!([3, 2])).await, 1])).await;
    let pdf = download(&client, &merged).await;
    let answer = client.call("po_extraction_text", json!({"file": file("all.pdf", pdf.body())})).await;
    let pages = [
        "The office lease runs for three years.",
        "The rent is due on the first day of each month.",
        "Invoice 2042: 6 toner cartridges, 390 EUR.",
        "Invoice 2041: 40 boxes of paper, 480 EUR.",
    ];
    assert_eq!((&answer.output()["pages"], answer.receipt().0), (&json!(pages), 9));

    let note = upload(&client, "note.txt", "Text").await;
    let refused = client.call("po_pdf_merge", json!({"document_ids": [1, note]})).await;
    assert_eq!(refused.error("NOT_A_PDF")["details"]["document_id"], note);
}

#[tokio::test(start_paused = true)]
async fn an_unreadable_file_is_named_and_keeps_the_others_from_being_stored() {
    let (_site, client) = Site::paperoffice_with_credits().await;
    for bad in [
        file("cut.pdf", "%PDF-1.7\n1 0 obj"),
        file("utf-16.txt", [0xff, 0xfe, b'A', 0]),
        file("photo.jpg", [0xff, 0xd8, 0xff]),
        json!({"name": "plain.txt", "content": "Not Base64!"}),
    ] {
        let arguments = json!({"workspace_id": 1, "files": [file("memo.txt", "A memo."), bad]});
        let answer = client.at("/chatgpt").call("po_documents_upload_files", arguments).await;
        assert_eq!(answer.error("FILE_UNREADABLE")["details"]["name"], bad["name"]);
    }
    assert!(found(&client, "memo").await.is_empty());
}

#[tokio::test(start_paused = true)]
async fn a_byte_order_mark_is_not_part_of_a_files_text() {
    let (_site, client) = Site::paperoffice("free").await;
    let answer =
        client.call("po_extraction_text", json!({"file": file("memo.txt", "\u{feff}A memo.")})).await;
    assert_eq!(answer.output()["pages"], json!(["A memo."]));
}

#[tokio::test(start_paused = true)]
async fn a_full_storage_takes_more_once_the_trash_is_emptied() {
    let (_site, client) = Site::paperoffice_with_credits().await;
    // A text file counts twice: as its bytes, and as its one page.
    let text = "a".repeat(4 << 20);
    let first = upload(&client, "first.txt", &text).await;
    client.call("po_documents_delete", json!({"document_id": first})).await.output();
    let second = json!({"workspace_id": 1, "file": file("second.txt", &text)});
    client.call("po_documents_upload", second.clone()).await.error("STORAGE_FULL");

    client.call("po_trash_empty", json!({})).await.refusal("CANNOT_CONFIRM");
    assert_eq!(client.see_through("po_trash_empty", json!({})).await.output()["erased"], 2);
    client.call("po_documents_upload", second).await.output();
}

#[tokio::test(start_paused = true)]
async fn an_article_can_be_asked_about_and_translated_and_loses_its_translations_when_rewritten() {
    let (_site, client) = Site::paperoffice_with_credits().await;
    let article =
        json!({"slug": "rent", "text": "Rent: contract or invoice. The rent payment needs a signature!"});
    client.call("po_knowledge_write", article.clone()).await.output();

    let answer =
        client.call("po_knowledge_graph_ask", json!({"question": "Who signs the RENT payment?"})).await;
    let passages = answer.output()["passages"].as_array().unwrap().iter().map(|passage| &passage["text"]);
    assert_eq!(
        Vec::from_iter(passages),
        ["The rent payment needs a signature!", "Rent: contract or invoice."]
    );

    let translated = client.call("po_knowledge_translate", json!({"slug": "rent", "language": "bg"})).await;
    let translation =
        json!({"language": "bg", "text": "Наем: договор или фактура. The наем плащане needs a подпис!"});
    assert_eq!(
        translated.output(),
        &json!({"translation": translation, "unknown_words": ["a", "needs", "the"]})
    );
    let get = async || client.call("po_knowledge_get", json!({"slug": "rent"})).await.output().clone();
    assert_eq!(get().await["translations"], json!([translation]));

    assert_eq!(client.call("po_knowledge_write", article).await.output()["revision"], 2);
    assert_eq!(get().await["translations"], json!([]));
}

#[tokio::test(start_paused = true)]
async fn a_search_pages_through_its_matches_in_any_case_of_latin_letters() {
    let (_site, client) = Site::publicwww("free").await;
    let arguments = json!({"query": "STATS.example/count.js", "rows": 2, "page": 2, "snippets": true});
    let snippet = r#"<script async src="https://stats.example/count.js" data-site="app"></script>"#;
    let last = json!({"url": "https://app.example/", "rank": 5, "snippet": snippet});
    assert_eq!(
        client.call("search", arguments).await.output(),
        &json!({"total": 3, "results": [last], "has_more": false})
    );
}

#[tokio::test(start_paused = true)]
async fn a_slow_translation_becomes_a_job_and_is_charged_at_its_end() {
    let (site, client) = Site::paperoffice("free").await;
    site.set_latency(crate::site::seconds(30));
    let started =
        client.call("po_knowledge_translate", json!({"slug": "document-types", "language": "es"})).await;
    assert_eq!((&started.output()["notice"], site.credits().await), (&json!("JOB_STARTED"), (1000, 5)));
    let ended = client.call("job_get", json!({"job_id": started.output()["job_id"]})).await;
    assert_eq!((&ended.output()["translation"]["language"], site.credits().await), (&json!("es"), (995, 0)));
}

#[tokio::test(start_paused = true)]
async fn articles_are_resources_whose_names_are_completed_and_a_prompt_names_its_tool() {
    let (_site, client) = Site::paperoffice("free").await;
    let reference = json!({"type": "ref/resource", "uri": "paperoffice://articles/{slug}"});
    let typed = json!({"ref": reference, "argument": {"name": "slug", "value": "pay"}});
    let completed = json_of(&client.request("completion/complete", typed).await);
    assert_eq!(completed["result"]["completion"]["values"], json!(["paying-invoices"]));
    let missing =
        json_of(&client.request("resources/read", json!({"uri": "paperoffice://articles/none"})).await);
    assert_eq!(missing["error"]["data"]["code"], "ARTICLE_NOT_FOUND");
    let prompt =
        client.request("prompts/get", json!({"name": "summarize", "arguments": {"document_id": "2"}})).await;
    let text = json_of(&prompt)["result"]["messages"][0]["content"]["text"].take();
    assert!(text.as_str().unwrap().starts_with("Read document 2 with po_extraction_text."), "{text}");
    let page = include_str!("../../generated/paperoffice/docs/en/prompts/summarize.md");
    assert!(page.contains("Read document {document_id} with po_extraction_text."));
}
