//! Confirmations, forms and pages: what a call asks of the person.

use std::time::Duration;

use serde_json::{Value, json};
use tokio::time::sleep;

use crate::access::as_holder;
use crate::desk::{Desk, object, on_replicas};
use crate::transports::{Answer, Events, Http, Pipe, call, initialize, with_capabilities};

fn purge(folder: &str) -> Value {
    call("purge", json!({"folder": folder}))
}

fn accept(content: Value) -> Value {
    json!({"action": "accept", "content": content})
}

fn text(result: &Value) -> &str {
    result["content"][0]["text"].as_str().unwrap_or_else(|| panic!("no text in {result}"))
}

/// Sends a stateless request from a client that can show forms and pages.
async fn send(http: &Http, message: Value) -> Answer {
    http.stateless(with_capabilities(message, json!({"elicitation": {"form": {}, "url": {}}}))).send().await
}

/// The request again, with an answer to the one question that it was asked.
fn answered(mut message: Value, asked: &Value, answer: Value) -> Value {
    let name = asked["inputRequests"].as_object().and_then(|all| all.keys().next());
    message["params"]["inputResponses"] = json!({name.unwrap_or_else(|| panic!("{asked}")): answer});
    message["params"]["requestState"] = asked["requestState"].clone();
    message
}

async fn confirmed(http: &Http, message: Value) -> Value {
    answered(message.clone(), &send(http, message).await.result(), accept(json!({})))
}

fn handshake(revision: &str) -> Value {
    let mut message = initialize(revision);
    message["params"]["capabilities"] = json!({"elicitation": {}});
    message
}

fn response(request: &Value, answer: Value) -> Value {
    assert_eq!(request["method"], "elicitation/create", "{request}");
    json!({"jsonrpc": "2.0", "id": request["id"], "result": answer})
}

#[tokio::test]
async fn a_round_that_asks_spends_nothing_and_the_accepted_call_pays_once() {
    let desk = Desk::new();
    let http = desk.http("ann");
    // More than its rate allows.
    for _ in 0..5 {
        let asked = send(&http, purge("old")).await.result();
        assert_eq!(asked["resultType"], "input_required");
        assert_eq!(asked["inputRequests"]["confirm"]["params"]["message"], "Delete old, 2 deep?");
    }
    assert_eq!((desk.done(), desk.spent("ann").await), (0, 0));
    assert_eq!(
        text(&send(&http, confirmed(&http, purge("old")).await).await.result()),
        r#"{"folder":"old"}"#
    );
    assert_eq!((desk.done(), desk.spent("ann").await), (1, 3));
}

#[tokio::test]
async fn a_question_is_in_the_endpoints_language_and_arguments_stay_text() {
    let http = Desk::new().http("ann").at("/uk/mcp");
    let asked = send(&http, purge("{depth} {tool:pay}\n\u{202e}x")).await.result();
    assert_eq!(
        asked["inputRequests"]["confirm"]["params"]["message"],
        "Видалити {depth} {tool:pay}  x на глибину 2?"
    );
    let asked = send(&http, purge(&"x".repeat(5000))).await.result();
    assert!(asked["inputRequests"]["confirm"]["params"]["message"].as_str().unwrap().len() < 400);
}

#[tokio::test]
async fn a_refusal_is_final_for_its_state() {
    let desk = Desk::new();
    let http = desk.http("ann");
    for action in ["decline", "cancel"] {
        let asked = send(&http, purge("old")).await.result();
        let declined = send(&http, answered(purge("old"), &asked, json!({"action": action}))).await.result();
        assert_eq!(object(&declined)["code"], "DECLINED");
        assert_eq!(send(&http, answered(purge("old"), &asked, accept(json!({})))).await.fault().1, -32602);
    }
    assert_eq!((desk.done(), desk.spent("ann").await), (0, 0));
}

#[tokio::test(start_paused = true)]
async fn a_state_is_signed_and_bound_and_works_once_for_a_while() {
    let desk = Desk::new();
    let http = desk.http("bob");
    let good = confirmed(&http, purge("old")).await;
    let changed = |pointer: &str, value: Value| {
        let mut message = good.clone();
        *message.pointer_mut(pointer).unwrap() = value;
        message
    };
    let state = good["params"]["requestState"].as_str().unwrap();
    for (holder, message) in [
        ("eve", good.clone()),
        ("bob-unscoped", good.clone()),
        ("bob", changed("/params/arguments/folder", "all".into())),
        ("bob", changed("/params/name", "tidy".into())),
        ("bob", changed("/params/requestState", state.replacen('e', "f", 1).into())),
        ("bob", changed("/params/requestState", state.split('.').next().into())),
        ("bob", changed("/params/requestState", json!({"made_at": 1}))),
    ] {
        assert_eq!(
            send(&as_holder(&http, holder), message.clone()).await.fault().1,
            -32602,
            "{holder} {message}"
        );
    }
    // A yes with no state was not asked for.
    let unasked = send(&http, changed("/params/requestState", Value::Null)).await.result();
    assert_eq!((&unasked["resultType"], desk.done()), (&json!("input_required"), 0));

    send(&http, good.clone()).await.result();
    assert_eq!(send(&http, good).await.fault().1, -32602);
    let late = confirmed(&http, purge("old")).await;
    sleep(Duration::from_secs(16 * 60)).await;
    assert_eq!((send(&http, late).await.fault().1, desk.done()), (-32602, 1));
}

#[tokio::test]
async fn a_confirmed_call_whose_answer_was_lost_is_replayed_with_no_second_question() {
    let desk = Desk::new();
    let http = desk.http("ann").header("idempotency-key", "k");
    let message = confirmed(&http, purge("old")).await;
    send(&http, message.clone()).await.result();
    assert_eq!(send(&http, message).await.result()["_meta"]["toolcat/replayed"], true);
    assert_eq!((desk.done(), desk.spent("ann").await), (1, 3));
}

#[tokio::test]
async fn a_client_that_cannot_ask_is_refused_unless_the_manifest_lets_it_run() {
    let desk = Desk::new();
    let session = desk.http("ann").session("2025-03-26").await;
    for request in [desk.http("ann").stateless(purge("old")), session.json(purge("old"))] {
        let refusal = object(&request.send().await.result());
        assert_eq!((&refusal["code"], &refusal["retryable"]), (&json!("CANNOT_CONFIRM"), &json!(false)));
    }
    assert_eq!(desk.http("ann").stateless(call("greet", json!({}))).send().await.fault(), (400, -32021));
    assert_eq!(desk.done(), 0);
    assert_eq!(text(&session.json(call("tidy", json!({}))).send().await.result()), "{}");
    assert_eq!(
        send(&desk.http("ann"), call("tidy", json!({}))).await.result()["resultType"],
        "input_required"
    );
}

#[tokio::test]
async fn forms_are_asked_in_turn_and_again_until_the_answer_fits() {
    let desk = Desk::new();
    let (http, greet) = (desk.http("ann").at("/uk/mcp"), call("greet", json!({})));
    let mut asked = send(&http, greet.clone()).await.result();
    for misfit in [json!({}), json!({"name": "x".repeat(21)}), json!({"name": ["Ann"]})] {
        asked = send(&http, answered(greet.clone(), &asked, accept(misfit))).await.result();
        assert_eq!(asked["inputRequests"]["name"]["params"]["requestedSchema"]["required"], json!(["name"]));
    }
    asked = send(&http, answered(greet.clone(), &asked, accept(json!({"name": "Ann", "admin": true}))))
        .await
        .result();
    let form = &asked["inputRequests"]["title"]["params"];
    assert_eq!(form["message"], "Яке звертання?");
    assert_eq!(
        form["requestedSchema"]["properties"]["title"]["oneOf"][0],
        json!({"const": "dr", "title": "Доктор"})
    );
    let done = send(&http, answered(greet, &asked, accept(json!({"title": "dr"})))).await.result();
    assert_eq!((text(&done), desk.spent("ann").await), ("Hello, dr Ann.", 1));
}

#[tokio::test]
async fn a_page_has_its_values_encoded_and_needs_a_client_with_pages() {
    let (http, pay) = (Desk::new().http("ann"), call("pay", json!({"order": "a/../b?c#d"})));
    let asked = send(&http, pay.clone()).await.result();
    let url = "https://pay.example.com/a%2F..%2Fb%3Fc%23d?sum=5%20%E2%82%AC";
    assert_eq!(
        asked["inputRequests"]["page"]["params"],
        json!({"mode": "url", "message": "Pay 5 € for a/../b?c#d.", "url": url})
    );
    let done = send(&http, answered(pay.clone(), &asked, json!({"action": "accept"}))).await.result();
    assert_eq!(text(&done), "Accepted(Null)");
    let refused = http.stateless(with_capabilities(pay, json!({"elicitation": {}}))).send().await.json();
    assert_eq!(refused["error"]["data"]["requiredCapabilities"], json!({"elicitation": {"url": {}}}));
}

#[tokio::test]
async fn over_stdio_an_open_question_holds_no_slot() {
    let desk = Desk::new();
    let [mut waiting, mut other] = [(); 2].map(|()| Pipe::open(desk.server.stdio()));
    waiting.ask(handshake("2025-11-25")).await;
    other.ask(handshake("2025-06-18")).await;
    let open = waiting.ask(call("greet", json!({}))).await;

    let name = other.ask(call("greet", json!({}))).await;
    other.send(json!({"jsonrpc": "2.0", "id": "of no request", "result": {}})).await;
    let title = other.ask(response(&name, accept(json!({"name": "Bob"})))).await;
    let choices = json!({"type": "string", "enum": ["dr", "mx"], "enumNames": ["Doctor", "Mx"]});
    assert_eq!(title["params"]["requestedSchema"]["properties"]["title"], choices);
    assert_eq!(
        text(&other.ask(response(&title, json!({"action": "decline"}))).await["result"]),
        "Hello, dear Bob."
    );

    let refusal = json!({"jsonrpc": "2.0", "id": open["id"], "error": {"code": -1, "message": "No."}});
    assert_eq!(object(&waiting.ask(refusal).await["result"])["code"], "DECLINED");
    // A client that leaves cannot respond, so the call does not wait for that.
    waiting.ask(purge("old")).await;
    let last = tokio::time::timeout(Duration::from_secs(20), waiting.close()).await.unwrap();
    assert_eq!((&last[0]["result"]["isError"], desk.spent("local").await), (&json!(true), 1));
}

/// Starts confirmations on one service, and answers them on the other.
async fn confirm_across(first: &Desk, second: &Desk) {
    let (here, there) = (first.http("ann"), second.http("ann"));
    let again = confirmed(&here, purge("old")).await;
    assert_eq!(text(&send(&there, again.clone()).await.result()), r#"{"folder":"old"}"#);

    let id = here.json(handshake("2025-11-25")).send().await.header("mcp-session-id").to_owned();
    let [here, there] = [here, there].map(|http| http.header("mcp-session-id", &id));
    let mut events = Events::open(here.json(call("tidy", json!({})))).await;
    let response = response(&events.expect().await, accept(json!({})));
    assert_eq!(as_holder(&there, "eve").json(response.clone()).send().await.status, 404);
    assert_eq!(there.json(response).send().await.status, 202);
    assert_eq!(text(&events.expect().await["result"]), "{}");
    assert_eq!(send(&first.http("ann"), again).await.fault().1, -32602);
    assert_eq!(first.spent("ann").await, 3);
}

#[tokio::test]
async fn in_an_http_session_only_its_owner_can_respond() {
    let desk = Desk::new();
    confirm_across(&desk, &desk).await;
}

#[tokio::test]
#[ignore = "needs redis-server and PostgreSQL"]
async fn the_answer_may_reach_another_replica() {
    on_replicas(async |first, second| confirm_across(&first, &second).await).await;
}
