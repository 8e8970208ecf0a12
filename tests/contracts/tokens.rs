//! The answers that come before any tool: 401 and 503.

use axum::body::Bytes;
use axum::http::Response;
use serde_json::json;
use tokio::time::sleep;
use toolcat::store::TokenOptions;

use crate::client::Client;
use crate::site::{MILLISECOND, Site, seconds};

async fn list(client: &Client) -> Response<Bytes> {
    client.request("tools/list", json!({})).await
}

#[track_caller]
fn assert_unauthorized(response: &Response<Bytes>) {
    assert_eq!(response.status(), 401);
    assert!(response.headers()["www-authenticate"].to_str().unwrap().starts_with("Bearer"));
}

#[track_caller]
fn assert_unavailable(response: &Response<Bytes>) {
    assert_eq!(response.status(), 503, "{response:?}");
    let wait: u64 = response.headers()["retry-after"].to_str().unwrap().parse().unwrap();
    assert!((2..=5).contains(&wait), "{wait}");
}

#[tokio::test(start_paused = true)]
async fn a_missing_or_invalid_token_gets_401_with_a_challenge() {
    let (site, _) = Site::paperoffice("free").await;
    for client in [site.client(None), site.client(Some("tc_made_up"))] {
        assert_unauthorized(&list(&client).await);
        assert_unauthorized(&list(&client.at("/chatgpt")).await);
        assert_unauthorized(&client.get("/api/documents/1/text").await);
    }
}

#[tokio::test(start_paused = true)]
async fn a_token_gets_401_from_the_moment_that_it_expires() {
    let (site, _) = Site::paperoffice("free").await;
    let expires_at = Some(site.clock.now() + seconds(60));
    let client = site.new_token(TokenOptions { expires_at, ..TokenOptions::default() }).await;
    sleep(seconds(60) - MILLISECOND).await;
    assert_eq!(list(&client).await.status(), 200);
    sleep(MILLISECOND).await;
    assert_unauthorized(&list(&client).await);
}

#[tokio::test(start_paused = true)]
async fn a_revoked_token_gets_401_from_then_on_even_in_its_open_session() {
    for ((site, client), route) in [
        (Site::paperoffice("free").await, "/api/documents/1/text"),
        (Site::publicwww("free").await, "/api/search?query=jquery"),
    ] {
        let (session, other) = (client.session().await, site.new_token(TokenOptions::default()).await);
        assert_eq!(list(&session).await.status(), 200);
        site.store.revoke_token(client.token.as_ref().unwrap()).await.unwrap();
        for wait in [0, 86_400] {
            sleep(seconds(wait)).await;
            assert_unauthorized(&list(&client).await);
            assert_unauthorized(&list(&session).await);
            assert_unauthorized(&client.get(route).await);
            assert_eq!(list(&other).await.status(), 200);
        }
    }
}

#[tokio::test(start_paused = true)]
async fn while_login_is_down_the_answer_is_503_with_a_short_wait() {
    let (site, client) = Site::paperoffice("free").await;
    let session = client.session().await;
    site.set_login_down(true);
    assert_unavailable(&list(&client).await);
    assert_unavailable(&list(&session).await);
    assert_unavailable(&client.get("/api/documents/1/text").await);
    site.set_login_down(false);
    assert_eq!(list(&session).await.status(), 200);
}

#[tokio::test(start_paused = true)]
async fn while_the_server_goes_down_for_a_restart_the_answer_is_503_with_a_short_wait() {
    let (site, client) = Site::paperoffice("free").await;
    site.service.server.shutdown().await;
    assert_unavailable(&list(&client).await);
}
