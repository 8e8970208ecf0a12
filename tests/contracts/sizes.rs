//! How much one PaperOffice call may send or ask for.

use serde_json::{Value, json};

use crate::client::{Client, assert_says, file, json_of};
use crate::site::Site;

fn notes(count: usize) -> Value {
    json!({"workspace_id": 1, "files": vec![file("note.txt", "A memo."); count]})
}

/// Stores notes in tens, and gives their ids.
async fn upload_notes(client: &Client, tens: usize) -> Vec<Value> {
    let mut ids = Vec::new();
    for _ in 0..tens {
        let answer = client.at("/chatgpt").call("po_documents_upload_files", notes(10)).await;
        ids.extend(answer.output()["documents"].as_array().unwrap().iter().map(|note| note["id"].clone()));
    }
    ids
}

fn count(page: &Value) -> usize {
    page["documents"].as_array().unwrap().len()
}

#[tokio::test(start_paused = true)]
async fn an_upload_takes_ten_files_and_not_eleven() {
    let (_site, client) = Site::paperoffice("free").await;
    assert_eq!(upload_notes(&client, 1).await.len(), 10);
    let eleven = client.at("/chatgpt").call("po_documents_upload_files", notes(11)).await;
    assert_says(&eleven.refusal("INVALID_ARGUMENTS")["message"], "10");
}

#[tokio::test(start_paused = true)]
async fn the_upload_of_several_files_exists_only_on_the_chatgpt_endpoint() {
    let (site, client) = Site::paperoffice("free").await;
    let (usual, mut extra) = (client.tools().await, client.at("/chatgpt").tools().await);
    extra.retain(|tool| !usual.contains(tool));
    assert_eq!(Vec::from_iter(extra.iter().map(|tool| &tool["name"])), ["po_documents_upload_files"]);

    for client in [client.session().await, client] {
        let call = json!({"name": "po_documents_upload_files", "arguments": notes(1)});
        assert_eq!(json_of(&client.request("tools/call", call).await)["error"]["code"], -32602);
    }
    assert_eq!(site.round_trips(), 0);
}

#[tokio::test(start_paused = true)]
async fn a_merge_takes_two_files_and_not_one() {
    let (_site, client) = Site::paperoffice("free").await;
    let one = client.call("po_pdf_merge", json!({"document_ids": [1]})).await;
    assert_says(&one.refusal("INVALID_ARGUMENTS")["message"], "2");
    assert_eq!(
        client.call("po_pdf_merge", json!({"document_ids": [1, 2]})).await.output()["document"]["pages"],
        2
    );
}

#[tokio::test(start_paused = true)]
async fn a_page_size_out_of_range_is_refused_with_the_range_named() {
    let (_site, client) = Site::paperoffice_with_credits().await;
    for (tool, mut arguments, least, most) in [
        ("po_documents_search", json!({"query": "invoice"}), 1, 500),
        ("po_workspaces_list", json!({}), 1, 200),
        ("po_trash_list", json!({}), 10, 200),
    ] {
        for size in [least, most] {
            arguments["page_size"] = size.into();
            client.call(tool, arguments.clone()).await.output();
        }
        for size in [least - 1, most + 1] {
            arguments["page_size"] = size.into();
            let answer = client.call(tool, arguments.clone()).await;
            assert_says(&answer.refusal("INVALID_ARGUMENTS")["message"], &format!("{least} to {most}"));
        }
    }
}

#[tokio::test(start_paused = true)]
async fn a_page_holds_five_hundred_search_results_and_the_next_holds_the_rest() {
    let (_site, client) = Site::paperoffice_with_credits().await;
    upload_notes(&client, 51).await;
    for (page, documents, has_more) in [(1, 500, true), (2, 10, false), (u32::MAX, 0, false)] {
        let answer = client
            .call("po_documents_search", json!({"query": "memo", "page": page, "page_size": 500}))
            .await;
        assert_eq!((count(answer.output()), &answer.output()["has_more"]), (documents, &json!(has_more)));
    }
}

#[tokio::test(start_paused = true)]
async fn a_cursor_goes_on_where_it_left_off_though_the_trash_has_changed() {
    let (_site, client) = Site::paperoffice_with_credits().await;
    let ids = upload_notes(&client, 1).await;
    for id in &ids {
        client.call("po_documents_delete", json!({"document_id": id})).await.output();
    }
    let first = client.call("po_trash_list", json!({"page_size": 10})).await;
    assert_eq!(count(first.output()), 10);
    client.call("po_trash_restore", json!({"document_id": ids[0]})).await.output();

    let next =
        client.call("po_trash_list", json!({"page_size": 10, "cursor": first.output()["next_cursor"]})).await;
    assert_eq!((count(next.output()), &next.output()["documents"][0]["id"]), (1, &ids[9]));
    assert_eq!(next.output().get("next_cursor"), None);

    let made_up = client.call("po_trash_list", json!({"cursor": "the end"})).await;
    assert_eq!(made_up.error("INVALID_ARGUMENTS")["details"]["validation_errors"][0]["path"], "/cursor");
}
