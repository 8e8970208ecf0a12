//! Notifications of changes to lists and to resources.

use serde_json::{Value, json};
use toolcat::http::Access;
use toolcat::store::TokenOptions;

use crate::access::as_holder;
use crate::desk::{Desk, on_replicas};
use crate::transports::{Events, Http, Pipe, call, cancel, initialize, request, stateless};

const UPDATED: &str = "notifications/resources/updated";

fn listening(notifications: Value) -> Value {
    request("subscriptions/listen", json!({"notifications": notifications}))
}

/// The stream, and what the server has agreed to tell.
async fn listen(http: &Http, notifications: Value) -> (Events, Value) {
    let mut events = Events::open(http.stateless(listening(notifications))).await;
    let mut first = events.expect().await;
    assert_eq!(first["method"], "notifications/subscriptions/acknowledged");
    (events, first["params"]["notifications"].take())
}

async fn touch(http: &Http, uri: &str, own: bool) {
    http.stateless(call("touch", json!({"uri": uri, "own": own}))).send().await.result();
}

#[tokio::test(start_paused = true)]
async fn a_listener_hears_of_the_lists_that_it_asked_for_and_can_see() {
    let desk = Desk::new();
    let (mut events, _) =
        listen(&desk.http("ann"), json!({"toolsListChanged": true, "promptsListChanged": true})).await;
    for (name, list) in [
        ("tidy", Some("tools")),
        ("prompts/review", Some("prompts")),
        ("resources/terms", None),
        ("audit", None),
    ] {
        desk.store.disable_tool(name, None).await.unwrap();
        if let Some(list) = list {
            let meta = json!({"_meta": {"io.modelcontextprotocol/subscriptionId": 1}});
            let expected = json!({"jsonrpc": "2.0", "method": format!("notifications/{list}/list_changed"), "params": meta});
            assert_eq!(events.expect().await, expected);
        }
        assert!(events.is_quiet().await, "{name}");
    }
    desk.server.shutdown().await;
    assert_eq!(events.expect().await["result"]["resultType"], "complete");
}

#[tokio::test(start_paused = true)]
async fn a_new_plan_is_a_change_and_a_revoked_token_ends_the_stream() {
    let desk = Desk::new();
    desk.store.create_account("acme", None).await.unwrap();
    let token = desk.store.create_token("acme", TokenOptions::default()).await.unwrap();
    let http =
        as_holder(&Http::new(desk.server.http(Access::authenticator(desk.store.clone()))), &token.secret);
    let (mut events, _) = listen(&http, json!({"toolsListChanged": true})).await;
    desk.store.set_plan("acme", "pro").await.unwrap();
    assert_eq!(events.expect().await["method"], "notifications/tools/list_changed");
    desk.store.revoke_token(&token.secret).await.unwrap();
    assert!(events.expect().await["result"].is_object());
    assert_eq!(events.next().await, None);
}

#[tokio::test(start_paused = true)]
async fn only_who_may_read_a_resource_hears_of_it() {
    let desk = Desk::new();
    let (ann, bob) = (desk.http("ann"), desk.http("bob"));
    let wanted =
        json!({"resourceSubscriptions": ["desk://books/7", "desk://rota", "desk://offers", "desk://none"]});
    let (mut events, agreed) = listen(&ann, wanted).await;
    assert_eq!(agreed, json!({"resourceSubscriptions": ["desk://books/7"]}));
    for (uri, own) in [("desk://books/8", false), ("desk://rota", false), ("desk://books/7", true)] {
        touch(&bob, uri, own).await;
    }
    assert!(events.is_quiet().await);
    for (http, own) in [(&bob, false), (&ann, true)] {
        touch(http, "desk://books/7", own).await;
        let event = events.expect().await;
        assert_eq!([&event["method"], &event["params"]["uri"]], [UPDATED, "desk://books/7"]);
    }
}

#[tokio::test(start_paused = true)]
async fn one_token_has_a_bounded_number_of_streams() {
    let desk = Desk::new();
    let (wanted, mut open) = (json!({"toolsListChanged": true}), Vec::new());
    for _ in 0..100 {
        open.push(listen(&desk.http("ann"), wanted.clone()).await);
    }
    assert_eq!(desk.http("ann").stateless(listening(wanted.clone())).send().await.status, 503);
    listen(&desk.http("bob"), wanted.clone()).await;
    open.pop();
    crate::lab::settle().await;
    listen(&desk.http("ann"), wanted).await;
}

#[tokio::test(start_paused = true)]
async fn stdio_tells_a_session_unasked_and_a_stateless_client_until_it_cancels() {
    let desk = Desk::new();
    let [mut old, mut new] = [(); 2].map(|()| Pipe::open(desk.server.stdio()));
    old.ask(initialize("2025-06-18")).await;
    old.ask(request("resources/subscribe", json!({"uri": "desk://terms"}))).await;
    new.ask(stateless(listening(json!({"toolsListChanged": true})))).await;
    desk.store.disable_tool("tidy", None).await.unwrap();
    assert_eq!(
        old.next().await.unwrap(),
        json!({"jsonrpc": "2.0", "method": "notifications/tools/list_changed"})
    );
    assert_eq!(new.next().await.unwrap()["method"], "notifications/tools/list_changed");
    desk.server.resource_changed("desk://terms", None);
    assert_eq!(old.next().await.unwrap()["method"], UPDATED);

    new.send(cancel(1)).await;
    crate::lab::settle().await;
    desk.store.enable_tool("tidy", None).await.unwrap();
    old.next().await.unwrap();
    assert_eq!([old.close().await, new.close().await].concat(), [Value::Null; 0]);
}

/// A session has its stream on one service, and all else happens on the other.
async fn follow_across(first: &Desk, second: &Desk) {
    let id =
        second.http("ann").json(initialize("2025-11-25")).send().await.header("mcp-session-id").to_owned();
    let [here, there] = [first, second].map(|desk| desk.http("ann").header("mcp-session-id", &id));
    assert_eq!(as_holder(&here, "eve").method("GET").send().await.status, 404);
    let subscribe = |uri: &str| there.json(request("resources/subscribe", json!({"uri": uri}))).send();
    assert_eq!(subscribe("desk://rota").await.status, 403);
    subscribe("desk://terms").await.result();
    let mut events = Events::open(here.method("GET")).await;
    touch(&second.http("bob"), "desk://terms", false).await;
    assert_eq!(
        events.expect().await,
        json!({"jsonrpc": "2.0", "method": UPDATED, "params": {"uri": "desk://terms"}})
    );
    second.store.disable_tool("resources/terms", None).await.unwrap();
    assert_eq!(events.expect().await["method"], "notifications/resources/list_changed");
}

#[tokio::test]
async fn an_http_session_hears_on_its_get_stream() {
    let desk = Desk::new();
    follow_across(&desk, &desk).await;
}

#[tokio::test]
#[ignore = "needs redis-server and PostgreSQL"]
async fn a_change_on_one_replica_reaches_the_clients_of_another() {
    on_replicas(async |first, second| follow_across(&first, &second).await).await;
}
