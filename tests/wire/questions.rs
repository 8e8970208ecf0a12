//! Requests from a running call to its client.

use std::future::poll_fn;
use std::pin::Pin;
use std::time::Duration;

use axum::body::HttpBody;
use serde_json::{Value, json};
use tokio::task::spawn_blocking;
use toolcat::http::{Access, ResponseBody};
use toolcat::{Call, Reply, Server, ServerBuilder, Store};
use toolcat_test_support::{DURABLE, RedisServer, node};

use crate::access::{Tokens, as_holder};
use crate::lab::bundle;
use crate::transports::{CAPABILITIES_KEY, Http, Pipe, call, initialize, listen, stateless};

/// Its tool `greet` asks for a name.
fn server(store: Store) -> Server {
    let greet = async |call: Call, _| {
        let form = json!({"type": "object", "properties": {"name": {"type": "string"}}});
        let answer = call.elicit("name", json!({"message": "Who are you?", "requestedSchema": form})).await?;
        Ok(Reply::Content(format!("Hello, {}.", answer["content"]["name"].as_str().unwrap()).into()))
    };
    let bundle = bundle("plans: {free: {credits: {starting: 10}}}", &["greet\neffect: read\ncredits: 1"]);
    ServerBuilder::from_fn(bundle, greet).store(store).build().unwrap()
}

fn handshake() -> Value {
    let mut message = initialize("2025-11-25");
    message["params"]["capabilities"] = json!({"elicitation": {}});
    message
}

fn accepted() -> Value {
    json!({"action": "accept", "content": {"name": "Ann"}})
}

fn response(request: &Value) -> Value {
    assert_eq!(request["method"], "elicitation/create");
    assert_eq!(request["params"]["message"], "Who are you?");
    json!({"jsonrpc": "2.0", "id": request["id"], "result": accepted()})
}

fn greet() -> Value {
    call("greet", json!({}))
}

#[tokio::test]
async fn over_stdio_a_call_waits_for_the_clients_response() {
    let mut pipe = Pipe::open(server(Store::memory()).stdio());
    pipe.ask(handshake()).await;
    let request = pipe.ask(greet()).await;
    pipe.send(json!({"jsonrpc": "2.0", "id": "of no request", "result": {}})).await;
    assert_eq!(pipe.ask(response(&request)).await["result"]["content"][0]["text"], "Hello, Ann.");

    let request = pipe.ask(greet()).await;
    let refusal = json!({"jsonrpc": "2.0", "id": request["id"], "error": {"code": -1, "message": "No."}});
    assert_eq!(pipe.ask(refusal).await["result"]["isError"], true);

    // A client that leaves cannot respond, so the call does not wait for its time limit.
    pipe.ask(greet()).await;
    let last = tokio::time::timeout(Duration::from_secs(20), pipe.close()).await.unwrap();
    assert_eq!(last[0]["result"]["isError"], true);
}

async fn next_event(events: &mut ResponseBody) -> Value {
    let mut text = String::new();
    while !(text.contains("data: ") && text.ends_with("\n\n")) {
        let frame = poll_fn(|cx| Pin::new(&mut *events).poll_frame(cx)).await.unwrap().unwrap();
        text += str::from_utf8(frame.data_ref().unwrap()).unwrap();
    }
    serde_json::from_str(text.split_once("data: ").unwrap().1).unwrap()
}

fn service(server: &Server) -> Http {
    as_holder(&Http::new(server.http(Access::authenticator(Tokens))), "ann")
}

/// Starts a call on one service, and sends the client's response to the other.
async fn ask_across(first: &Http, second: &Http) {
    let id = first.json(handshake()).send().await.header("mcp-session-id").to_owned();
    let [first, second] = [first, second].map(|http| http.header("mcp-session-id", &id));
    let mut events = first.json(greet()).start().await.into_body();
    let response = response(&next_event(&mut events).await);
    assert_eq!(as_holder(&second, "eve").json(response.clone()).send().await.status, 404);
    assert_eq!(second.json(response).send().await.status, 202);
    assert_eq!(next_event(&mut events).await["result"]["content"][0]["text"], "Hello, Ann.");
}

#[tokio::test]
#[ignore = "needs redis-server"]
async fn the_response_may_reach_another_replica() {
    let redis = RedisServer::start(DURABLE);
    let [first, second] = [(); 2].map(|()| server(Store::open(redis.url("")).unwrap()));
    ask_across(&service(&first), &service(&second)).await;
}

#[tokio::test]
async fn in_an_http_session_only_its_owner_can_respond() {
    let http = service(&server(Store::memory()));
    ask_across(&http, &http).await;
}

#[tokio::test]
async fn on_the_stateless_revision_the_client_repeats_the_call_and_pays_once() {
    let store = Store::memory();
    let http = Http::local(&server(store.clone())).stateless(greet());
    let mut message = stateless(greet());
    assert_eq!(http.json(message.clone()).send().await.fault(), (400, -32021));

    message["params"]["_meta"][CAPABILITIES_KEY] = json!({"elicitation": {}});
    let asked = http.json(message.clone()).send().await.result();
    assert_eq!(asked["resultType"], "input_required");
    assert_eq!(asked["inputRequests"]["name"]["params"]["message"], "Who are you?");

    message["params"]["inputResponses"] = json!({"name": accepted()});
    assert_eq!(http.json(message).send().await.result()["content"][0]["text"], "Hello, Ann.");
    assert_eq!(store.account("local").await.unwrap().balance, 9);
}

#[tokio::test]
#[ignore = "needs Node"]
async fn the_official_clients_answer_a_question() {
    let listening = listen(server(Store::memory()).http(Access::local())).await;
    let mut script = node();
    script.args(["question.ts", &format!("http://{}/mcp", listening.address)]);
    let output = spawn_blocking(move || script.output()).await.unwrap().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let greetings: Value = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!(greetings, json!(["Hello, sdk1.", "Hello, client2-legacy.", "Hello, client2-modern."]));
}
