//! The service as a program, with its site inside.

use axum::body::{Body, to_bytes};
use axum::http::Request;
use axum::http::request::Builder;
use clap::Parser;
use serde_json::{Value, json};
use tokio::sync::mpsc;
use toolcat::http::{Access, HttpService};
use toolcat::program::{Program, Settings};
use toolcat::{AuthError, Authenticator, BoxFuture, Caller};
use toolcat_test_support::free_port;
use tower_service::Service;

use crate::service::{App, client};

/// Accounts whose token is their name.
pub struct Names;

impl Authenticator for Names {
    fn authenticate<'a>(&'a self, token: &'a str) -> BoxFuture<'a, Result<Caller, AuthError>> {
        Box::pin(async move { Ok(Caller::new(token, "token")) })
    }
}

/// `arguments` is JSON text, which keeps every digit.
fn call(url: &str, token: &str, tool: &str, arguments: &str) -> Request<String> {
    let params = format!(r#"{{"name": "{tool}", "arguments": {arguments}}}"#);
    let request = Request::post(url).header("authorization", format!("Bearer {token}"));
    let body = format!(r#"{{"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {params}}}"#);
    request.header("content-type", "application/json").body(body).unwrap()
}

pub async fn call_over_http(mut service: HttpService, token: &str, tool: &str, arguments: &str) {
    let response = service.call(call("/mcp", token, tool, arguments).map(Body::from)).await.unwrap();
    assert_eq!(response.status(), 200);
}

#[tokio::test]
async fn the_embedded_site_is_served_and_tells_of_the_guards_arguments_and_errors() {
    let mut service = App::default().server().http(Access::authenticator(Names));
    let mut get = async |request: Builder| {
        let (head, body) = service.call(request.body(Body::empty()).unwrap()).await.unwrap().into_parts();
        assert_eq!(head.status, 200);
        String::from_utf8(to_bytes(Body::new(body), usize::MAX).await.unwrap().into()).unwrap()
    };
    let page = get(Request::get("/docs/uk/tools/notes_read.html")).await;
    for part in ["Читає нотатку простору.", "workspace_id", "WORKSPACE_DENIED"] {
        assert!(page.contains(part), "{part}");
    }
}

#[derive(Parser)]
struct Options {
    #[command(flatten)]
    settings: Settings,
}

#[tokio::test]
async fn a_program_maps_its_callers_and_hands_over_its_server() {
    let (port, (hand_over, mut servers)) = (free_port().to_string(), mpsc::unbounded_channel());
    let program = Program::new(Options::parse_from(["notes", "--http", &port, "--log", "off"]).settings)
        .access(Access::authenticator(Names))
        .map_caller(async |caller| Ok(Caller::new(caller.account.trim_end_matches("-laptop"), "mapped")))
        .on_server(move |server| hand_over.send(server.clone()).unwrap());
    tokio::spawn(program.run(App::default().builder()));
    let server = servers.recv().await.unwrap();

    let url = format!("http://127.0.0.1:{port}/mcp");
    let request = call(&url, "ann-laptop", "notes_read", r#"{"workspace_id": 1}"#).try_into().unwrap();
    let response = toolcat::http_client(&url.parse().unwrap()).unwrap().execute(request).await.unwrap();
    let message: Value = serde_json::from_slice(&response.bytes().await.unwrap()).unwrap();
    assert_eq!(message["result"]["content"][0]["text"], r#"{"text":"ann's notes"}"#);

    // The server that was handed over has the same ledger.
    let result = client(&server, "ann").call("notes_read", json!({"workspace_id": 1})).await.unwrap();
    assert_eq!(result.balance, Some(98));
}
