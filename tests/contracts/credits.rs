//! What PaperOffice calls cost.

use std::fs;

use serde_json::json;
use tokio::time::sleep;
use toolcat::store::EntryKind::Charge;
use toolcat_test_support::repo_root;

use crate::client::json_of;
use crate::site::{Site, seconds, time};

#[tokio::test(start_paused = true)]
async fn mcp_and_rest_are_billed_from_one_balance() {
    let (site, client) = Site::paperoffice("paid").await;
    site.top_up(50).await;
    let over_mcp = client.call("po_extraction_text", json!({"document_id": 3})).await;
    assert_eq!(over_mcp.receipt(), (5, 45));

    let over_rest = client.get("/api/documents/3/text").await;
    assert_eq!(&json_of(&over_rest), over_mcp.output());
    assert_eq!([&over_rest.headers()["toolcat-cost"], &over_rest.headers()["toolcat-balance"]], ["5", "40"]);

    // Neither can now reserve the most that an extraction costs.
    client.call("po_extraction_text", json!({"document_id": 3})).await.refusal("INSUFFICIENT_CREDITS");
    let refused = client.get("/api/documents/3/text").await;
    assert_eq!(
        (refused.status().as_u16(), &json_of(&refused)["code"]),
        (402, &json!("INSUFFICIENT_CREDITS"))
    );
    assert_eq!(site.billed_calls().await, [(Charge, -5), (Charge, -5)]);
}

#[tokio::test(start_paused = true)]
async fn a_rest_request_that_fails_is_not_billed() {
    let (site, client) = Site::paperoffice("free").await;
    assert_eq!(client.get("/api/documents/99/text").await.status(), 404);
    assert_eq!(client.get("/api/documents/first/text").await.status(), 400);
    assert_eq!(site.credits().await, (1000, 0));
}

#[tokio::test(start_paused = true)]
async fn the_cost_is_reserved_before_the_handler_runs_and_settled_once() {
    let (site, client) = Site::paperoffice("paid").await;
    site.top_up(7).await;
    site.set_latency(seconds(10));
    let translation = json!({"slug": "document-types", "language": "bg"});
    let (one, other) = (client.session().await, client.session().await);

    let first = one.start("po_knowledge_translate", translation.clone()).await;
    assert_eq!(site.credits().await, (7, 5));
    other.call("po_knowledge_translate", translation).await.refusal("INSUFFICIENT_CREDITS");

    assert_eq!(first.answer().await.receipt(), (5, 2));
    assert_eq!((site.credits().await, site.billed_calls().await), ((2, 0), vec![(Charge, -5)]));
}

#[tokio::test(start_paused = true)]
async fn extraction_costs_by_the_page_up_to_its_declared_most() {
    let (_site, client) = Site::paperoffice_with_credits().await;
    for (pages, cost) in [(2, 5), (19, 39), (20, 41), (21, 41)] {
        let merged = client.call("po_pdf_merge", json!({"document_ids": vec![1; pages]})).await;
        let document_id = &merged.output()["document"]["id"];
        let answer = client.call("po_extraction_text", json!({"document_id": document_id})).await;
        assert_eq!((answer.output()["pages"].as_array().unwrap().len(), answer.receipt().0), (pages, cost));
    }
}

#[tokio::test(start_paused = true)]
async fn the_free_plans_credits_start_anew_each_month() {
    let (site, client) = Site::paperoffice("free").await;
    site.clock.set(time("2027-03-31T23:59:59Z"));
    assert_eq!(
        client.call("po_knowledge_graph_ask", json!({"question": "Rent?"})).await.receipt(),
        (10, 990)
    );
    sleep(seconds(1)).await;
    assert_eq!(client.call("po_tasks_list", json!({})).await.receipt(), (1, 999));
}

#[tokio::test(start_paused = true)]
async fn only_tools_that_cost_more_than_the_base_say_that_they_cost_credits() {
    let (_site, client) = Site::paperoffice("free").await;
    let mut tools = client.at("/chatgpt").tools().await;
    tools.retain(|tool| tool["description"].as_str().unwrap().to_lowercase().contains("costs credits"));
    let names: Vec<_> = tools.iter().map(|tool| &tool["name"]).collect();
    assert_eq!(names, ["po_extraction_text", "po_knowledge_graph_ask", "po_knowledge_translate"]);
}

#[test]
fn the_docs_show_the_cost_of_a_tool_that_costs_the_base_too() {
    for (tool, cost) in [("po_tasks_list", "1 credit"), ("po_knowledge_graph_ask", "10 credits")] {
        let page = repo_root().join(format!("generated/paperoffice/docs/en/tools/{tool}.md"));
        assert!(fs::read_to_string(page).unwrap().contains(cost), "{tool}");
    }
}
