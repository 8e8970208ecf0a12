//! Plain HTTP routes on the same counts and ledger as MCP.

use axum::body::{Body, to_bytes};
use axum::extract::Query;
use axum::http::request::Parts;
use axum::http::{HeaderMap, Request, StatusCode};
use axum::routing::{any, get};
use axum::{Extension, Json, Router};
use serde_json::{Map, Value, json};
use tokio::time::{sleep, timeout};
use toolcat::http::{Access, Arguments, Work};
use toolcat::limits::{Route, RouteError};
use toolcat::store::EntryKind::{Charge, Starting, Unknown};
use toolcat::store::TokenOptions;
use toolcat::{Authenticator, Caller};
use tower_service::Service;

use crate::harness::*;

struct Rest {
    site: Site,
    app: Router,
    token: String,
}

impl Rest {
    async fn new(plan: &str) -> Self {
        let site = Site::new();
        site.store.create_account("ada", Some(plan)).await.unwrap();
        let options = TokenOptions { scopes: Some(vec![]), ..TokenOptions::default() };
        let token = site.store.create_token("ada", options).await.unwrap().secret;
        let arguments = |head: &Parts| {
            Map::from_iter([("spectrum".into(), (head.uri.query() == Some("spectrum")).into())])
        };
        let layer = |route: Route| route.layer(Access::authenticator(site.store.clone()), arguments);
        let like = |tool| layer(site.server.limiter().tool_route(tool).unwrap());
        let own = || layer(site.server.limiter().route("export", 2, &["exposures"]).unwrap());
        let whose = async |Extension(caller): Extension<Caller>| caller.account.to_string();
        let slow = async || sleep(seconds(30)).await;
        let app = Router::new()
            .route("/expose", get(whose).layer(like("expose")))
            .route("/stars", get(whose).layer(like("stars")))
            .route("/survey", get(async || Extension(Work(3))).layer(like("survey")))
            .route("/slew", get(slow).layer(like("slew")))
            .route("/export", get(whose).layer(own()))
            .route("/missing", get(async || StatusCode::NOT_FOUND).layer(own()))
            .route("/panic", get(async || assert!(seconds(1).is_zero())).layer(own()))
            .route("/slow", any(slow).layer(own()));
        Self { site, app, token }
    }

    async fn get(&self, path: &str) -> (u16, HeaderMap, Value) {
        send(self.app.clone(), "GET", path, self.token.clone()).await
    }
}

async fn send(mut app: Router, method: &str, path: &str, token: String) -> (u16, HeaderMap, Value) {
    let request =
        Request::builder().method(method).uri(path).header("authorization", format!("Bearer {token}"));
    let (head, body) = app.call(request.body(Body::empty()).unwrap()).await.unwrap().into_parts();
    let body = to_bytes(body, usize::MAX).await.unwrap();
    let body = serde_json::from_slice(&body).unwrap_or_else(|_| String::from_utf8_lossy(&body).into());
    (head.status.as_u16(), head.headers, body)
}

#[tokio::test(start_paused = true)]
async fn a_route_and_its_tool_share_rates_and_a_balance() {
    let rest = Rest::new("amateur").await;
    let mcp = rest.site.server.client().with_caller(rest.site.store.authenticate(&rest.token).await.unwrap());
    let (status, headers, body) = rest.get("/expose").await;
    assert_eq!((status, body), (200, json!("ada")));
    assert_eq!([&headers["toolcat-cost"], &headers["toolcat-balance"]], ["5", "2"]);
    assert_eq!(try_call(&mcp, "expose").await, "NO_FUNDS");
    assert_eq!(rest.get("/expose").await.0, 402);
    succeed(&mcp, "weather", 2).await;
    let (status, headers, body) = rest.get("/export").await;
    assert_eq!(
        (status, headers["retry-after"].to_str().unwrap(), &body["code"]),
        (429, "1", &json!("SLOW_DOWN"))
    );
    sleep(seconds(1)).await;
    assert_eq!(rest.get("/export").await.1["toolcat-balance"], "0");
    assert_eq!(rest.site.store.ledger("ada", 1).await.unwrap()[0].subject.as_deref(), Some("export"));
}

#[tokio::test(start_paused = true)]
async fn a_route_has_its_tools_conditions_work_and_scopes() {
    let rest = Rest::new("club").await;
    for expected in [200, 200, 200, 429] {
        assert_eq!(rest.get("/expose?spectrum").await.0, expected);
    }
    assert_eq!(rest.get("/expose").await.0, 200);
    assert_eq!(rest.get("/survey").await.1["toolcat-cost"], "7");
    let (status, headers, _) = rest.get("/stars").await;
    let challenge = r#"Bearer error="insufficient_scope", scope="atlas""#;
    assert_eq!((status, headers["www-authenticate"].to_str().unwrap()), (403, challenge));
    let (status, headers, body) = send(rest.app.clone(), "GET", "/expose", "tc_0".into()).await;
    assert_eq!((status, headers.contains_key("www-authenticate")), (401, true));
    assert_eq!(body, json!({"message": "The access token is unknown, expired or revoked."}));
}

#[tokio::test(start_paused = true)]
async fn a_request_that_does_not_succeed_is_not_charged() {
    let rest = Rest::new("amateur").await;
    assert_eq!(rest.get("/missing").await.0, 404);
    assert_eq!(rest.get("/panic").await.2["code"], "INTERNAL_ERROR");
    let (status, _, body) = rest.get("/slew").await;
    assert_eq!((status, &body["code"]), (504, &json!("WRITE_OUTCOME_UNKNOWN")));
    assert!(timeout(seconds(1), send(rest.app.clone(), "POST", "/slow", rest.token.clone())).await.is_err());
    assert_eq!(
        rest.site.spent("amateur").await,
        Spent { balance: 7, calls_this_hour: 4, ..Spent::default() }
    );
    assert_eq!(rest.get("/export").await.0, 429, "four have ended unpaid");
    sleep(seconds(60)).await;
    assert_eq!(rest.get("/export").await.0, 200);
    assert_eq!(rest.site.ledger().await, [(Starting, 7), (Unknown, 0), (Unknown, 0), (Charge, -2)]);
}

#[tokio::test(start_paused = true)]
async fn a_route_that_could_not_be_enforced_is_an_error() {
    let site = Site::new();
    assert_eq!(
        site.server.limiter().tool_route("exposé").unwrap_err(),
        RouteError::NoSuchTool("exposé".into())
    );
    assert_eq!(site.server.limiter().route("a", 0, &["b"]).unwrap_err(), RouteError::NoSuchQuota("b".into()));
    let plain = builder(bundle("{format: 1, name: plain}", &["{name: ping, description: Answers.}"]))
        .build()
        .unwrap();
    assert_eq!(plain.limiter().route("a", 1, &[]).unwrap_err(), RouteError::NoCredits);
}

#[tokio::test(start_paused = true)]
async fn a_tools_layer_checks_arguments_before_they_spend_anything() {
    let Rest { site, .. } = Rest::new("amateur").await;
    let token = site.store.create_token("ada", TokenOptions::default()).await.unwrap().secret;
    let query = |head: &Parts| Query::try_from_uri(&head.uri).map(|query| query.0).unwrap_or_default();
    let layer = site.server.tool_layer("stars", Access::authenticator(site.store.clone()), query).unwrap();
    let echo = async |Extension(Arguments(arguments))| Json(arguments);
    let app = Router::new().route("/stars", get(echo).layer(layer));
    for (path, expected) in [
        ("/stars?page=abc", "INVALID_ARGUMENTS"),
        ("/stars?pgae=1", "INVALID_ARGUMENTS"),
        ("/stars?page=4&faint=true", "PAGE_TOO_DEEP"),
    ] {
        let (status, _, body) = send(app.clone(), "GET", path, token.clone()).await;
        assert_eq!((status, &body["code"]), (400, &json!(expected)), "{path}");
    }
    let (status, _, body) = send(app, "GET", "/stars?page=3&faint=true", token).await;
    assert_eq!((status, body), (200, json!({"page": 3, "faint": true})));
    assert_eq!(site.spent("amateur").await.calls_this_hour, 1);
}

#[tokio::test(start_paused = true)]
async fn a_layer_finds_the_peer_where_its_access_says() {
    let site = Site::new();
    let whose = async |access: Access, address: &str| {
        let access = access.peer_from(|head| head.uri.query()?.parse().ok());
        let layer = site.server.limiter().route("who", 0, &[]).unwrap().layer(access, |_| Map::new());
        let account = async |Extension(caller): Extension<Caller>| caller.account.to_string();
        let app = Router::new().route("/", get(account).layer(layer));
        send(app, "GET", &format!("http://localhost/?{address}"), String::new()).await.2
    };
    assert_eq!(whose(Access::anonymous(), "203.0.113.9").await, "anonymous:203.0.113.9");
    assert_eq!(whose(Access::local(), "::ffff:127.0.0.1").await, "local");
}

#[tokio::test(start_paused = true)]
async fn a_read_keeps_its_quota_spent_if_its_client_goes_but_not_if_the_server_does() {
    let rest = Rest::new("club").await;
    for shuts_down in [false, true] {
        let running = tokio::spawn(send(rest.app.clone(), "GET", "/slow", rest.token.clone()));
        sleep(seconds(1)).await;
        if shuts_down {
            rest.site.server.limiter().shutdown().await;
        }
        running.abort();
        assert!(running.await.is_err());
        assert_eq!(rest.site.spent("club").await.exposures, 1);
    }
}

#[tokio::test(start_paused = true)]
async fn a_shutdown_waits_for_a_route_as_it_does_for_a_tool() {
    let rest = Rest::new("club").await;
    let running = tokio::spawn(send(rest.app.clone(), "POST", "/slow", rest.token.clone()));
    sleep(seconds(1)).await;
    rest.site.server.shutdown().await;
    assert_eq!(rest.site.store.ledger("ada", 1).await.unwrap()[0].kind, Charge);
    assert_eq!((running.await.unwrap().0, rest.get("/export").await.0), (200, 503));
}
