//! A back end that bills through the layer, from the same store.

use std::time::{Duration, SystemTime};

use axum::body::Body;
use axum::http::Request;
use axum::routing::{any, get};
use axum::{Extension, Router};
use serde_json::{Map, json};
use tempfile::TempDir;
use tokio::net::TcpListener;
use toolcat::http::{Access, Work};
use toolcat::{Caller, Clock, Server, Store};
use tower_service::Service;

use crate::mock::*;

const CATALOG: &str = "backend: {reservations: true}\nplans: {free: {credits: {starting: 100}}}";
const TOOL: &str = "effect: read\nhttp: GET /v1/scan\ncredits: {base: 1, each: 2, per: page, max: 21}\n\
    concurrency: {max: 1, per: account}\nqueue: 0s\nrate: 2/minute";

struct Deployment {
    folder: TempDir,
    clock: Clock,
}

impl Deployment {
    fn new() -> Self {
        Self { folder: TempDir::new().unwrap(), clock: Clock::manual(SystemTime::now()) }
    }

    /// A server with a connection of its own to the store, as another process has.
    fn server(&self, url: &str) -> Server {
        let store = Store::open(self.folder.path().join("store.db")).unwrap();
        builder(bundle(CATALOG, TOOL), url).store(store).clock(self.clock.clone()).build().unwrap()
    }

    fn back_end(&self, url: &str) -> Router {
        let server = self.server(url);
        let access = Access::authenticator(server.limiter().store().unwrap().clone());
        let layer = server.limiter().tool_route("t").unwrap().layer(access, |_| Map::new());
        let scan =
            async |Extension(caller): Extension<Caller>| (Extension(Work(3)), caller.account.to_string());
        Router::new()
            .nest("/v1", Router::new().route("/scan", any(scan)).route("/other", get(scan)).layer(layer))
    }
}

#[tokio::test]
async fn one_call_makes_one_charge() {
    let service = Deployment::new();
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let url = format!("http://{}", listener.local_addr().unwrap());
    tokio::spawn(axum::serve(listener, service.back_end(&url)).into_future());
    let server = service.server(&url);
    let client = server.client().with_caller(Caller::new("ada", "tok_1"));
    for balance in [93, 86] {
        let result = client.call("t", json!({})).await.unwrap();
        assert_eq!((result.text(), result.cost, result.balance), ("ada", Some(7), Some(balance)));
    }
    assert_eq!(client.call("t", json!({})).await.unwrap().error_code(), Some("RATE_LIMITED"));
    let ledger = server.limiter().store().unwrap().ledger("ada", 9).await.unwrap();
    assert_eq!(Vec::from_iter(ledger.iter().map(|entry| entry.amount)), [-7, -7, 100]);
}

#[tokio::test]
async fn a_reservation_is_good_once_for_its_own_request_and_store() {
    let (service, mock) = (Deployment::new(), Mock::ok().await);
    let issue = async |service: &Deployment| {
        call(&service.server(&mock.url), json!({})).await;
        mock.take()[0].header("toolcat-reservation").unwrap().to_owned()
    };
    let replicas = [service.back_end(&mock.url), service.back_end(&mock.url)];
    let status = async |replica: usize, method: &str, uri: &str, reservation: &str| {
        let request = Request::builder().method(method).uri(uri).header("toolcat-reservation", reservation);
        replicas[replica].clone().call(request.body(Body::empty()).unwrap()).await.unwrap().status().as_u16()
    };

    let (good, late, foreign) =
        (issue(&service).await, issue(&service).await, issue(&Deployment::new()).await);
    for (method, uri, reservation) in [
        ("GET", "/v1/scan", &*foreign),
        ("GET", "/v1/scan", "e30"),
        ("GET", "/v1/scan", &good[4..]),
        ("POST", "/v1/scan", &good),
        ("GET", "/v1/other", &good),
        ("GET", "/v1/scan?all", &good),
    ] {
        assert_eq!(status(0, method, uri, reservation).await, 401, "{method} {uri}");
    }
    assert_eq!(status(0, "GET", "/v1/scan", &good).await, 200);
    assert_eq!(status(1, "GET", "/v1/scan", &good).await, 401);
    service.clock.advance(Duration::from_secs(31));
    assert_eq!(status(0, "GET", "/v1/scan", &late).await, 401);
}

#[tokio::test]
async fn work_is_billed_however_its_number_is_written_and_a_bad_header_is_logged() {
    log();
    let tool = "effect: read\nhttp: GET /scan\ncredits: {base: 1, each: 2, per: page, max: 101}";
    for (units, cost) in [
        ("12", 25),
        ("12.0", 25),
        ("1.2e1", 25),
        ("11.25", 25),
        ("1e30", 101),
        ("0", 1),
        ("-3", 1),
        ("NaN", 1),
    ] {
        let mock = Mock::start(&[response(200, &[&format!("toolcat-work: {units}")], "")]).await;
        assert_eq!(call(&mock.serve("", tool), json!({})).await.cost, Some(cost), "{units}");
    }
    assert_eq!(log().matches("`Toolcat-Work` header is not a number").count(), 2);
    call(&Mock::ok().await.serve("", tool), json!({})).await;
    assert!(log().contains("`Toolcat-Work` header is missing"));
}
