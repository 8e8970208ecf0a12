//! A guard stands on every way to its tools.

use std::sync::{Arc, Mutex};

use axum::body::{Body, to_bytes};
use axum::extract::Request;
use axum::http::request::Parts;
use axum::routing::get;
use axum::{Extension, Router};
use serde_json::{Map, Value, json};
use tokio::net::TcpListener;
use toolcat::http::Access;
use toolcat::{Backend, Call, Caller, Failure, InvalidArgument, Server, ServerBuilder};
use tower_service::Service;

use crate::packaging::{Names, call_over_http};
use crate::service::{App, HANGS, PANICS, Workspace, client};

#[tokio::test]
async fn a_guard_refuses_at_no_cost_and_hands_its_value_to_the_handler() {
    let app = App::default();
    let ann = client(&app.server(), "ann");
    // These are more calls than the tool's rate allows.
    for _ in 0..3 {
        let refused = ann.call("notes_read", json!({"workspace_id": 2})).await.unwrap().structured;
        assert_eq!(refused["message"], "Workspace 2 is not yours.");
        assert_eq!(refused["http_status"], 403);
        assert_eq!(app.take_ran(), ["workspace"]);
    }
    let result = ann.call("notes_read", json!({"workspace_id": 1})).await.unwrap();
    assert_eq!((result.structured, result.balance), (json!({"text": "ann's notes"}), Some(99)));
    assert_eq!(app.take_ran(), ["workspace", "read"]);
}

#[tokio::test]
async fn a_guard_gets_only_valid_arguments_and_gets_them_repaired() {
    let app = App::default();
    let ann = client(&app.server(), "ann");
    for arguments in [json!({}), json!({"workspace_id": -1}), json!({"workspace_id": 1, "workspace": 2})] {
        assert!(ann.call("notes_read", arguments).await.unwrap().is_error);
        assert_eq!(app.take_ran(), [""; 0]);
    }
    let result = ann.call("notes_read", json!({"workspace_id": "2"})).await.unwrap();
    assert_eq!(result.error_code(), Some("WORKSPACE_DENIED"));
}

#[tokio::test]
async fn a_tool_publishes_the_arguments_of_its_guards() {
    let tools = client(&App::default().server(), "ann").list_tools().await.unwrap();
    let input = &tools.iter().find(|tool| tool["name"] == "notes_buy").unwrap()["inputSchema"];
    assert_eq!(input["required"], json!(["workspace_id"]));
    assert_eq!(input["properties"]["amount"], json!({"type": "number"}));
}

#[tokio::test(start_paused = true)]
async fn a_guard_that_hangs_or_panics_lets_nothing_through() {
    let app = App::default();
    let ann = client(&app.server(), "ann");
    for (id, code) in [(HANGS, "UNAVAILABLE"), (PANICS, "INTERNAL_ERROR")] {
        let result = ann.call("notes_buy", json!({"workspace_id": id})).await.unwrap();
        assert_eq!((result.error_code(), result.cost), (Some(code), None));
        assert_eq!(result.structured["details"]["retry_safe"], true);
        assert_eq!(app.take_ran(), ["workspace"]);
    }
}

#[tokio::test]
async fn a_call_through_discovery_is_guarded() {
    let ann = client(&App::default().server(), "ann").with_endpoint("find").unwrap();
    let read = async |id| {
        let call = json!({"name": "notes_read", "arguments": {"workspace_id": id}});
        ann.call("call_read_tool", call).await.unwrap()
    };
    assert_eq!(read(2).await.error_code(), Some("WORKSPACE_DENIED"));
    assert_eq!(read(1).await.structured["text"], "ann's notes");
}

/// A server whose back end keeps each request's path, credential and body.
async fn with_back_end(builder: ServerBuilder) -> (Server, Arc<Mutex<Vec<String>>>) {
    let requests = Arc::<Mutex<Vec<String>>>::default();
    let kept = requests.clone();
    let keep = async move |request: Request| {
        let (head, body) = request.into_parts();
        let token = head.headers.get("authorization").map_or("-", |value| value.to_str().unwrap());
        let body = to_bytes(body, usize::MAX).await.unwrap();
        kept.lock().unwrap().push(format!("{} {token} {}", head.uri, str::from_utf8(&body).unwrap()));
        format!("Ordered with {token}.")
    };
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let backend = Backend::new(format!("http://{}", listener.local_addr().unwrap()));
    tokio::spawn(axum::serve(listener, Router::new().fallback(keep)).into_future());
    (builder.backend(backend).build().unwrap(), requests)
}

#[tokio::test]
async fn an_http_bound_tool_sends_nothing_until_each_guard_has_passed_in_order() {
    let app = App::default();
    let (server, requests) = with_back_end(app.builder()).await;
    for (id, amount, code, ran) in [
        (2, 500, Some("WORKSPACE_DENIED"), &["workspace"][..]),
        (1, 500, Some("OVER_BUDGET"), &["workspace", "budget"]),
        (1, 5, None, &["workspace", "budget"]),
    ] {
        let arguments = json!({"workspace_id": id, "amount": amount});
        assert_eq!(client(&server, "ann").call("notes_buy", arguments).await.unwrap().error_code(), code);
        assert_eq!(app.take_ran(), ran);
    }
    assert_eq!(*requests.lock().unwrap(), [r#"/workspaces/1/orders - {"amount":5}"#]);
}

#[tokio::test]
async fn a_back_end_gets_the_number_that_the_guard_has_judged() {
    let (server, requests) = with_back_end(App::default().builder()).await;
    let arguments = r#"{"workspace_id": 1, "amount": 100.000000000000000000001}"#;
    call_over_http(server.http(Access::authenticator(Names)), "ann", "notes_buy", arguments).await;
    assert_eq!(*requests.lock().unwrap(), [r#"/workspaces/1/orders - {"amount":100}"#]);
}

#[tokio::test]
async fn a_back_end_gets_each_callers_credential_from_rust() {
    let token = async |call: Call| match &*call.guard_value::<Workspace>().unwrap().title {
        "ann's notes" => Ok("key-of-ann-0123".to_owned()),
        _ => Err(Failure::from(InvalidArgument::new("/workspace_id", "Connect this workspace first."))),
    };
    let (server, requests) = with_back_end(App::default().builder().backend_token(token)).await;
    let ann = client(&server, "ann").call("notes_buy", json!({"workspace_id": 1})).await.unwrap();
    assert!(ann.text().starts_with("Ordered with") && !ann.text().contains("key-of-ann"), "{ann:?}");
    let bob = client(&server, "bob").call("notes_buy", json!({"workspace_id": 2})).await.unwrap();
    assert_eq!((bob.error_code(), bob.cost), (Some("INVALID_ARGUMENTS"), None));
    assert_eq!(*requests.lock().unwrap(), ["/workspaces/1/orders Bearer key-of-ann-0123 {}"]);
}

#[tokio::test]
async fn a_limit_layer_runs_the_guards_of_its_tool() {
    let server = App::default().server();
    let arguments =
        |head: &Parts| Map::from_iter(head.uri.query().map(|id| ("workspace_id".into(), id.into())));
    let access = || Access::authenticator(Names);
    let title =
        async |Extension(call): Extension<Call>| call.guard_value::<Workspace>().unwrap().title.clone();
    let plain = server.limiter().tool_route("notes_read").unwrap().layer(access(), arguments);
    let mut app = Router::new()
        .route("/checked", get(title).layer(server.tool_layer("notes_read", access(), arguments).unwrap()))
        .route("/plain", get(title).layer(plain));
    for path in ["/checked", "/plain"] {
        for (query, status, text) in
            [("?2", 403, "WORKSPACE_DENIED"), ("", 400, "workspace_id"), ("?1", 200, "ann's notes")]
        {
            let request = Request::get(format!("{path}{query}")).header("authorization", "Bearer ann");
            let (head, body) = app.call(request.body(Body::empty()).unwrap()).await.unwrap().into_parts();
            let body = String::from_utf8(to_bytes(body, usize::MAX).await.unwrap().into()).unwrap();
            assert!(head.status == status && body.contains(text), "{path}{query}: {} {body}", head.status);
        }
    }
}

#[tokio::test]
async fn a_route_that_is_admitted_by_hand_runs_them_too() {
    let route = App::default().server().limiter().tool_route("notes_read").unwrap();
    let admit = async |id: u64| {
        route.admit(&Caller::new("ann", "token"), &Map::from_iter([("workspace_id".into(), id.into())])).await
    };
    let refusal = Value::from(admit(2).await.unwrap_err().to_object(route.contract(), 0));
    assert_eq!(refusal["error_code"], "WORKSPACE_DENIED");
    assert!(admit(1).await.is_ok());
}
