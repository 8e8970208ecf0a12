//! PublicWWW: its refusals, its rate and its quotas, over MCP and over plain HTTP.

use serde_json::{Value, json};
use tokio::time::sleep;
use toolcat::store::TokenOptions;

use crate::client::{Answer, Client, assert_says, json_of};
use crate::site::{ACCOUNT, MILLISECOND, Site, seconds, time};

async fn search(client: &Client, snippets: bool) -> Answer {
    client.call("search", json!({"query": "jquery", "snippets": snippets})).await
}

/// Searches with enough of a pause after each that the rate does not matter.
async fn search_slowly(client: &Client, times: usize, snippets: bool) {
    for _ in 0..times {
        search(client, snippets).await.output();
        sleep(seconds(7)).await;
    }
}

/// The status of a plain HTTP search, and its body.
async fn over_http(client: &Client, query: &str) -> (u16, Value) {
    let response = client.get(&format!("/api/search?{query}")).await;
    (response.status().as_u16(), json_of(&response))
}

#[tokio::test(start_paused = true)]
async fn a_refused_search_is_a_tool_error_with_a_lower_case_code_and_a_message() {
    let (_site, stateless) = Site::publicwww("free").await;
    let tool = stateless.tool("search").await;
    for client in [stateless.session().await, stateless] {
        let answer = client.call("search", json!({"query": "jquery", "snippets": true, "rows": 21})).await;
        assert_says(&answer.refusal("page_too_deep")["message"], "at most 20");
        answer.assert_fits(&tool);
    }
}

#[tokio::test(start_paused = true)]
async fn a_missing_or_blank_query_is_an_empty_query() {
    let (_site, client) = Site::publicwww("free").await;
    for arguments in [json!({}), json!({"query": null}), json!({"query": ""}), json!({"query": " \t\n"})] {
        client.call("search", arguments).await.refusal("empty_query");
    }
}

#[tokio::test(start_paused = true)]
async fn page_times_rows_may_reach_the_plans_rows_and_not_pass_them() {
    for (plan, snippets, most) in
        [("free", false, 1000), ("free", true, 20), ("paid", false, 100_000), ("paid", true, 1000)]
    {
        let (_site, client) = Site::publicwww(plan).await;
        let page = async |page: u64, rows: u64| {
            client
                .call("search", json!({"query": "a", "snippets": snippets, "page": page, "rows": rows}))
                .await
        };
        page(most, 1).await.output();
        page(10, most / 10).await.output();
        for too_deep in [page(most + 1, 1).await, page(11, most / 10).await] {
            assert_eq!(too_deep.refusal("page_too_deep")["details"]["limit"], most);
        }
    }
}

#[tokio::test(start_paused = true)]
async fn a_free_account_gets_a_thousand_rows_in_one_page_or_twenty_with_snippets() {
    let (_site, client) = Site::publicwww("free").await;
    for (snippets, most) in [(false, 1000), (true, 20)] {
        let rows = |rows: u64| json!({"query": "a", "snippets": snippets, "rows": rows});
        client.call("search", rows(most)).await.output();
        client.call("search", rows(most + 1)).await.refusal("page_too_deep");
    }
}

#[tokio::test(start_paused = true)]
async fn the_eleventh_call_in_a_minute_is_refused_over_all_the_accounts_tokens() {
    let (site, client) = Site::publicwww("paid").await;
    let other_token = site.new_token(TokenOptions::default()).await;
    for client in [&client, &other_token] {
        client.repeat(5, "search", json!({"query": "jquery"})).await;
        sleep(seconds(10)).await;
    }
    assert_eq!(search(&client, false).await.refusal("too_many_requests")["retry_after"], 40);
    search(&site.new_account("other", "free").await, false).await.output();

    sleep(seconds(40) - 200 * MILLISECOND).await;
    assert_eq!(search(&other_token, false).await.refusal("too_many_requests")["retry_after"], 1);
    sleep(200 * MILLISECOND).await;
    search(&other_token, false).await.output();
}

#[tokio::test(start_paused = true)]
async fn a_free_account_gets_a_hundred_searches_until_midnight_utc() {
    let (site, client) = Site::publicwww("free").await;
    search_slowly(&client, 100, false).await;
    assert_eq!(search(&client, false).await.refusal("quota_exceeded")["resets_at"], "2027-03-02T00:00:00Z");

    site.clock.set(time("2027-03-01T23:59:59Z"));
    let last_second = search(&client, false).await;
    assert_eq!(last_second.refusal("quota_exceeded")["retry_after"], 1);
    sleep(seconds(1)).await;
    search(&client, false).await.output();
    assert_eq!(site.quotas_used().await, [1, 0]);
}

#[tokio::test(start_paused = true)]
async fn a_clock_that_steps_back_over_midnight_gives_no_second_quota() {
    let (site, client) = Site::publicwww("free").await;
    site.clock.set(time("2027-03-02T00:00:00Z"));
    search_slowly(&client, 10, true).await;
    site.clock.step_back(seconds(3600));
    for wait in [0, 3600] {
        sleep(seconds(wait)).await;
        let answer = search(&client, true).await;
        assert_eq!(answer.refusal("snippet_quota_exceeded")["resets_at"], "2027-03-03T00:00:00Z");
    }
}

#[tokio::test(start_paused = true)]
async fn after_ten_searches_with_snippets_only_those_without_still_work() {
    let (site, client) = Site::publicwww("free").await;
    search_slowly(&client, 10, true).await;
    assert_eq!(
        search(&client, true).await.refusal("snippet_quota_exceeded")["resets_at"],
        "2027-03-02T00:00:00Z"
    );
    assert_eq!(site.quotas_used().await, [10, 10]);

    client.call("search", json!({"query": "jquery"})).await.output();
    assert_eq!(site.quotas_used().await, [11, 10]);
}

#[tokio::test(start_paused = true)]
async fn a_search_refused_for_the_daily_quota_spends_no_snippet_quota() {
    let (site, client) = Site::publicwww("free").await;
    search_slowly(&client, 100, false).await;
    search(&client, true).await.refusal("quota_exceeded");
    assert_eq!(site.quotas_used().await, [100, 0]);
}

#[tokio::test(start_paused = true)]
async fn plain_http_gives_the_same_results_and_shares_the_rate() {
    let (_site, client) = Site::publicwww("free").await;
    for _ in 0..5 {
        let over_mcp = search(&client, true).await;
        assert_eq!(over_http(&client, "query=jquery&snippets=true").await, (200, over_mcp.output().clone()));
    }
    let over_mcp = search(&client, false).await;
    let refused = client.get("/api/search?query=jquery").await;
    assert_eq!(&json_of(&refused), over_mcp.refusal("too_many_requests"));
    assert_eq!((refused.status().as_u16(), refused.headers()["retry-after"].to_str().unwrap()), (429, "60"));
}

#[tokio::test(start_paused = true)]
async fn plain_http_shares_the_daily_quota() {
    let (_site, client) = Site::publicwww("free").await;
    search_slowly(&client, 99, false).await;
    assert_eq!(over_http(&client, "query=jquery").await.0, 200);
    search(&client, false).await.refusal("quota_exceeded");
    assert_eq!(over_http(&client, "query=jquery").await.1["code"], "quota_exceeded");
}

#[tokio::test(start_paused = true)]
async fn plain_http_refuses_what_the_tool_refuses_and_spends_nothing_on_it() {
    let (site, client) = Site::publicwww("free").await;
    for (query, code) in [
        ("", "empty_query"),
        ("query=+", "empty_query"),
        ("query=a&rows=1001", "page_too_deep"),
        ("query=a&snippets=true&page=2", "page_too_deep"),
        ("query=a&page=0", "invalid_arguments"),
        ("query=a&rows=many", "invalid_arguments"),
        ("query=a&snipets=true", "invalid_arguments"),
    ] {
        let (status, body) = over_http(&client, query).await;
        assert_eq!((status, &body["code"]), (400, &json!(code)), "{query}");
    }
    assert_eq!((site.quotas_used().await, site.rate_used().await), (vec![0, 0], 0));
}

#[tokio::test(start_paused = true)]
async fn the_account_tool_shows_the_callers_exact_limits_use_and_reset_times() {
    let (site, client) = Site::publicwww("free").await;
    search(&site.new_account("other", "paid").await, true).await.output();
    search(&client, true).await.output();
    search(&client, false).await.output();

    let answer = client.call("account", json!({})).await;
    answer.assert_fits(&client.tool("account").await);
    let expected = json!({
        "account": ACCOUNT,
        "plan": "free",
        "rates": [{"limit": 10, "window_seconds": 60, "used": 3, "resets_at": "2027-03-01T12:01:00Z"}],
        "quotas": [
            {"name": "searches", "limit": 100, "used": 2, "resets_at": "2027-03-02T00:00:00Z"},
            {"name": "snippets", "limit": 10, "used": 1, "resets_at": "2027-03-02T00:00:00Z"},
        ],
        "concurrency": [],
    });
    assert_eq!(answer.output(), &expected);

    site.store.set_plan(ACCOUNT, "paid").await.unwrap();
    let upgraded = client.call("account", json!({})).await;
    assert_eq!(
        [&upgraded.output()["quotas"][0]["limit"], &upgraded.output()["quotas"][0]["used"]],
        [5000, 2]
    );
}
