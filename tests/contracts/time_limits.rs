//! How long PaperOffice's calls, links and locks last.

use std::fs;

use serde_json::json;
use tokio::time::sleep;
use toolcat::store::EntryKind::Unknown;
use toolcat_test_support::repo_root;

use crate::client::assert_says;
use crate::site::{MILLISECOND, Site, URL, seconds};

#[tokio::test(start_paused = true)]
async fn a_call_is_stopped_after_ninety_seconds_and_a_question_after_two_minutes() {
    let (site, client) = Site::paperoffice("free").await;
    for (tool, arguments, limit) in [
        ("po_tasks_list", json!({}), seconds(90)),
        ("po_knowledge_graph_ask", json!({"question": "Rent?"}), seconds(120)),
    ] {
        site.set_latency(limit - MILLISECOND);
        client.call(tool, arguments.clone()).await.output();

        site.set_latency(limit + MILLISECOND);
        let stopped = client.call(tool, arguments).await;
        assert_eq!(stopped.error("TIMEOUT")["details"]["retry_safe"], true);
        assert_eq!(stopped.took, limit);
    }
}

#[tokio::test(start_paused = true)]
async fn a_knowledge_write_that_times_out_has_its_own_code_and_is_not_repeated() {
    for (tool, arguments, code) in [
        ("po_knowledge_write", json!({"slug": "rules", "text": "Be brief."}), "WRITE_OUTCOME_UNKNOWN"),
        (
            "po_knowledge_translate",
            json!({"slug": "document-types", "language": "es"}),
            "TRANSLATION_IN_PROGRESS",
        ),
    ] {
        let (site, client) = Site::paperoffice("free").await;
        site.set_latency(seconds(100));
        let stopped = client.see_through(tool, arguments).await;
        assert_eq!(stopped.error(code)["details"]["retry_safe"], false);
        assert_eq!(stopped.took, seconds(90));
        sleep(seconds(3600)).await;
        assert_eq!(site.round_trips(), 1);
    }
}

#[tokio::test(start_paused = true)]
async fn a_cancelled_read_frees_its_slot_at_once() {
    let (site, stateless) = Site::paperoffice("free").await;
    site.set_latency(seconds(10));
    let question = json!({"question": "Rent?"});
    for client in [stateless.session().await, stateless] {
        client.start("po_knowledge_graph_ask", question.clone()).await.cancel().await;
        client.call("po_knowledge_graph_ask", question.clone()).await.output();
    }
}

#[tokio::test(start_paused = true)]
async fn a_cancelled_write_still_stops_at_its_time_limit() {
    let (site, client) = Site::paperoffice("free").await;
    site.set_latency(seconds(100));
    client.start("po_knowledge_write", json!({"slug": "rules", "text": "Be brief."})).await.cancel().await;
    sleep(seconds(89)).await;
    assert_eq!(site.credits().await, (1000, 1));
    sleep(seconds(1)).await;
    assert_eq!((site.credits().await, site.billed_calls().await), ((1000, 0), vec![(Unknown, 0)]));
}

#[tokio::test(start_paused = true)]
async fn a_download_link_expires_after_ten_minutes() {
    let (site, client) = Site::paperoffice("free").await;
    let link = client.call("po_documents_download_link", json!({"document_id": 1})).await;
    assert_eq!(link.output()["expires_at"], "2027-03-01T12:10:00Z");
    let path = link.output()["download_url"].as_str().unwrap().strip_prefix(URL).unwrap();

    sleep(seconds(600) - MILLISECOND).await;
    let download = site.client(None).get(path).await;
    assert_eq!(download.headers()["content-type"], "application/pdf");
    assert!(download.body().starts_with(b"%PDF-"));

    sleep(MILLISECOND).await;
    assert_eq!(site.client(None).get(path).await.status(), 410);
}

#[tokio::test(start_paused = true)]
async fn a_claimed_task_stays_locked_for_fifteen_minutes() {
    let (_site, client) = Site::paperoffice("free").await;
    let by = |assignee: &str| json!({"task_id": 1, "assignee": assignee});
    client.call("po_tasks_claim", by("first")).await.output();

    sleep(seconds(900) - MILLISECOND).await;
    for tool in ["po_tasks_claim", "po_tasks_complete"] {
        let refused = client.call(tool, by("second")).await;
        assert_eq!(refused.error("TASK_LOCKED")["details"]["locked_until"], "2027-03-01T12:15:00Z");
    }
    assert_eq!(client.call("po_tasks_list", json!({})).await.output()["tasks"][0]["assignee"], "first");

    sleep(MILLISECOND).await;
    assert_eq!(client.call("po_tasks_list", json!({})).await.output()["tasks"][0].get("assignee"), None);
    let claimed = client.call("po_tasks_claim", by("second")).await;
    assert_eq!(claimed.output()["task"]["locked_until"], "2027-03-01T12:30:00Z");
}

#[tokio::test(start_paused = true)]
async fn the_lifetimes_of_links_and_locks_are_stated_in_the_description_and_the_docs() {
    let (_site, client) = Site::paperoffice("free").await;
    for (tool, english, ukrainian) in [
        ("po_documents_download_link", "The link expires after 10 minutes.", "через 10 хвилин."),
        ("po_tasks_claim", "A claimed task stays locked for 15 minutes.", "блокується на 15 хвилин."),
    ] {
        assert_says(&client.tool(tool).await["description"], english);
        for (language, sentence) in [("en", english), ("uk", ukrainian)] {
            let page = repo_root().join(format!("generated/paperoffice/docs/{language}/tools/{tool}.md"));
            assert!(fs::read_to_string(page).unwrap().contains(sentence), "{sentence}");
        }
    }
}
