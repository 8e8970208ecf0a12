//! What each way of ending a call spends: credits and rates in PaperOffice, quotas in PublicWWW.

use serde_json::{Value, json};
use tokio::time::sleep;
use toolcat::store::EntryKind::{Charge, Unknown};

use crate::site::{Site, seconds};

fn article() -> Value {
    json!({"slug": "rules", "text": "Be brief."})
}

fn with_snippets() -> Value {
    json!({"query": "jquery", "snippets": true})
}

#[tokio::test(start_paused = true)]
async fn a_refusal_invalid_arguments_and_the_file_notice_spend_no_credits_and_no_rate() {
    let (site, client) = Site::paperoffice("free").await;
    site.set_latency(seconds(10));
    let running = client.start("po_knowledge_write", article()).await;
    client.call("po_knowledge_write", article()).await.refusal("SESSION_BUSY");
    client.call("po_knowledge_graph_ask", json!({"question": ""})).await.refusal("INVALID_ARGUMENTS");
    assert_eq!(client.call("po_extraction_text", json!({})).await.output()["notice"], "FILE_UPLOAD_REQUIRED");
    running.answer().await.output();
    assert_eq!((site.billed_calls().await, site.rate_used().await), (vec![(Charge, -1)], 1));
    assert_eq!(site.round_trips(), 1);
}

#[tokio::test(start_paused = true)]
async fn a_refusal_and_invalid_arguments_spend_no_quota_and_no_rate() {
    let (site, client) = Site::publicwww("free").await;
    client.call("search", json!({"query": "a", "snippets": true, "page": 2})).await.refusal("page_too_deep");
    client.call("search", json!({"query": "a", "page": 0})).await.refusal("invalid_arguments");
    client.call("search", json!({"snippets": true})).await.refusal("empty_query");
    assert_eq!((site.quotas_used().await, site.rate_used().await), (vec![0, 0], 0));
}

#[tokio::test(start_paused = true)]
async fn a_success_spends_credits_quota_and_rate() {
    let (site, client) = Site::paperoffice("free").await;
    assert_eq!(client.call("po_knowledge_write", article()).await.receipt(), (1, 999));
    assert_eq!((site.credits().await, site.rate_used().await), ((999, 0), 1));

    let (site, client) = Site::publicwww("free").await;
    client.call("search", with_snippets()).await.output();
    assert_eq!((site.quotas_used().await, site.rate_used().await), (vec![1, 1], 1));
}

#[tokio::test(start_paused = true)]
async fn a_write_whose_client_has_gone_runs_to_its_end_and_is_charged() {
    for in_session in [false, true] {
        let (site, client) = Site::paperoffice("free").await;
        let client = if in_session { client.session().await } else { client };
        site.set_latency(seconds(10));
        client.start("po_knowledge_write", article()).await.cancel().await;
        let mut other = article();
        other["slug"] = "other".into();
        client.call("po_knowledge_write", other).await.refusal("SESSION_BUSY");

        sleep(seconds(10)).await;
        assert_eq!((site.billed_calls().await, site.rate_used().await), (vec![(Charge, -1)], 1));
        assert_eq!(client.call("po_knowledge_get", json!({"slug": "rules"})).await.output()["revision"], 1);
    }
}

#[tokio::test(start_paused = true)]
async fn a_cancelled_read_stops_and_pays_for_the_work_that_it_has_reported() {
    for in_session in [false, true] {
        let (site, client) = Site::paperoffice("free").await;
        let client = if in_session { client.session().await } else { client };
        site.set_latency(seconds(10));
        let two_pages = client.start("po_extraction_text", json!({"document_id": 3})).await;
        sleep(seconds(15)).await;
        two_pages.cancel().await;
        assert_eq!(site.credits().await, (998, 0));

        sleep(seconds(100)).await;
        assert_eq!((site.billed_calls().await, site.rate_used().await), (vec![(Charge, -2)], 1));
    }
}

#[tokio::test(start_paused = true)]
async fn a_cancelled_read_spends_its_quota_and_rate() {
    let (site, client) = Site::publicwww("free").await;
    site.set_latency(seconds(10));
    client.start("search", with_snippets()).await.cancel().await;
    assert_eq!((site.quotas_used().await, site.rate_used().await), (vec![1, 1], 1));
}

#[tokio::test(start_paused = true)]
async fn an_error_a_panic_and_a_time_out_cost_no_credits_but_spend_the_rate() {
    let (site, client) = Site::paperoffice("free").await;
    let extract = async |id: u64| client.call("po_extraction_text", json!({"document_id": id})).await;
    extract(99).await.error("DOCUMENT_NOT_FOUND");

    site.set_back_end_panics(true);
    let panicked = extract(1).await;
    panicked.error("INTERNAL_ERROR");
    assert!(!panicked.text().contains("broken"), "{}", panicked.text());
    site.set_back_end_panics(false);

    // It has reported one page by the time that it is stopped.
    site.set_latency(seconds(60));
    extract(3).await.error("TIMEOUT");
    assert_eq!((site.credits().await, site.billed_calls().await), ((1000, 0), vec![]));
    assert_eq!(site.rate_used().await, 3);
}

#[tokio::test(start_paused = true)]
async fn a_panic_and_a_time_out_give_the_quota_back_but_spend_the_rate() {
    let (site, client) = Site::publicwww("free").await;
    site.set_back_end_panics(true);
    client.call("search", with_snippets()).await.error("internal_error");
    assert_eq!((site.quotas_used().await, site.rate_used().await), (vec![0, 0], 1));
    site.set_back_end_panics(false);

    site.set_latency(seconds(100));
    let running = client.start("search", with_snippets()).await;
    assert_eq!((site.quotas_used().await, site.rate_used().await), (vec![1, 1], 2));
    running.answer().await.error("timeout");
    assert_eq!(site.quotas_used().await, [0, 0]);
}

#[tokio::test(start_paused = true)]
async fn a_write_with_an_unknown_outcome_is_noted_in_the_ledger_at_no_cost() {
    let (site, client) = Site::paperoffice("free").await;
    site.set_latency(seconds(100));
    client.call("po_knowledge_write", article()).await.error("WRITE_OUTCOME_UNKNOWN");
    assert_eq!((site.billed_calls().await, site.rate_used().await), (vec![(Unknown, 0)], 1));
    assert_eq!(site.credits().await, (1000, 0));
}
