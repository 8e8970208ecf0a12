//! An app's code around every call.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use axum::body::Body;
use axum::http::{Request, StatusCode};
use axum::routing::get;
use axum::{Extension, Router};
use serde_json::{Map, Value, json};
use tokio::time::{sleep, timeout};
use toolcat::http::Access;
use toolcat::{
    BoxFuture, Call, CallOutcome, Failure, Hook, InvalidArgument, Next, Reply, Server, ServerBuilder, Store,
};
use tower_service::Service;

use crate::access::Tokens;
use crate::lab::{bundle, settle};

#[derive(Clone, Default)]
struct Journal(Arc<Mutex<Vec<String>>>);

impl Journal {
    fn write(&self, line: impl Into<String>) {
        self.0.lock().unwrap().push(line.into());
    }

    fn take(&self) -> Vec<String> {
        std::mem::take(&mut self.0.lock().unwrap())
    }
}

struct Audit(Journal);

impl Hook for Audit {
    fn finished(&self, call: &Call, arguments: &Value, outcome: CallOutcome<'_>) {
        let (account, tool, credits) = (&call.caller().account, call.tool(), outcome.credits());
        self.0.write(format!("{account} {tool} {arguments}: {outcome}, {credits}"));
    }
}

/// Wraps a call as a database transaction does, and fails where the argument `hook` says.
struct Transaction(&'static str, Journal);

impl Hook for Transaction {
    fn around<'a>(
        &'a self,
        call: &'a Call,
        arguments: &'a Value,
        next: Next<'a>,
    ) -> BoxFuture<'a, Result<(), Failure>> {
        Box::pin(async move {
            let Self(name, journal) = self;
            let script = arguments["hook"].as_str().filter(|_| *name == "inner").unwrap_or_default();
            match script {
                "refuse" => return Err(InvalidArgument::new("/hook", "Not now.").into()),
                "forget" => return Ok(()),
                "panic" => panic!("no connection"),
                _ => journal.write(format!("begin {name}")),
            }
            call.insert_extension(journal.clone());
            let outcome = next.run().await;
            if script == "fail to commit" {
                return Err(Failure::new("the commit failed"));
            }
            journal.write(match outcome.output() {
                Some(output) => format!("commit {name} {output}"),
                None if outcome.is_success() => format!("commit {name}"),
                None => format!("roll back {name} {outcome}"),
            });
            Ok(())
        })
    }
}

fn builder() -> ServerBuilder {
    let handle = async |call: Call, script: Value| {
        call.extension::<Journal>().inspect(|journal| journal.write("work"));
        match script["then"].as_str().unwrap_or_default() {
            "fail" => return Err(Failure::Declared { code: "CLOSED", details: Map::new() }),
            "breach" => return Ok(Reply::Structured(json!({"total": "many"}))),
            "hang" => sleep(Duration::from_secs(3600)).await,
            _ => {}
        }
        Ok(Reply::Structured(json!({"total": 3})))
    };
    let settings =
        "plans: {free: {credits: {starting: 100}}}\nerrors: {CLOSED: {http_status: 403, message: Closed.}}";
    let keys = "credits: 2\ntimeout: 10s\nerrors: [CLOSED]\noutput: {properties: {total: {type: integer}}}
input: {properties: {then: {type: string}, hook: {type: string}}}";
    let tools = [
        format!("read\neffect: read\n{keys}"),
        format!("write\n{keys}"),
        format!("rare\neffect: read\nrate: 1/hour\n{keys}"),
    ];
    ServerBuilder::from_fn(bundle(settings, &tools), handle).store(Store::memory())
}

fn in_transactions(journal: &Journal) -> Server {
    let [outer, inner] = ["outer", "inner"].map(|name| Transaction(name, journal.clone()));
    builder().hook(outer).hook(inner).build().unwrap()
}

#[tokio::test(start_paused = true)]
async fn a_hook_learns_once_how_each_call_has_ended() {
    let journal = Journal::default();
    let client = builder().hook(Audit(journal.clone())).build().unwrap().client();
    for (tool, arguments, expected) in [
        ("rare", json!({}), "ok, 2"),
        ("rare", json!({}), "RATE_LIMITED, 0"),
        ("read", json!({"then": []}), "INVALID_ARGUMENTS, 0"),
        ("read", json!({"then": "fail"}), "CLOSED, 0"),
        ("read", json!({"then": "breach"}), "INTERNAL_ERROR, 0"),
        ("read", json!({"then": "hang"}), "TIMEOUT, 0"),
        ("write", json!({"then": "hang"}), "WRITE_OUTCOME_UNKNOWN, 0"),
    ] {
        client.call(tool, arguments.clone()).await.unwrap();
        assert_eq!(journal.take(), [format!("local {tool} {arguments}: {expected}")]);
    }
    timeout(Duration::from_secs(1), client.call("read", json!({"then": "hang"}))).await.unwrap_err();
    settle().await;
    assert_eq!(journal.take(), [r#"local read {"then":"hang"}: cancelled, 0"#]);
}

#[tokio::test]
async fn hooks_nest_around_the_handler_and_see_its_checked_result() {
    let journal = Journal::default();
    let client = in_transactions(&journal).client();
    let before = ["begin outer", "begin inner", "work"];
    for (then, after) in [
        ("succeed", [r#"commit inner {"total":3}"#, r#"commit outer {"total":3}"#]),
        ("fail", ["roll back inner CLOSED", "roll back outer CLOSED"]),
        ("breach", ["roll back inner INTERNAL_ERROR", "roll back outer INTERNAL_ERROR"]),
    ] {
        client.call("write", json!({"then": then})).await.unwrap();
        assert_eq!(journal.take(), [&before[..], &after].concat());
    }
    // No transaction begins for a call that is refused.
    client.call("write", json!({"then": []})).await.unwrap();
    assert_eq!(journal.take(), [""; 0]);
}

#[tokio::test]
async fn a_hook_that_fails_fails_the_call_at_no_cost() {
    let journal = Journal::default();
    let client = in_transactions(&journal).client();
    for (script, code, has_worked) in [
        ("refuse", "INVALID_ARGUMENTS", false),
        ("forget", "INTERNAL_ERROR", false),
        ("panic", "INTERNAL_ERROR", false),
        ("fail to commit", "INTERNAL_ERROR", true),
    ] {
        let result = client.call("write", json!({"hook": script})).await.unwrap();
        assert_eq!((result.error_code(), result.balance), (Some(code), Some(100)), "{script}");
        assert_eq!(result.structured["details"]["retry_safe"], !has_worked, "{script}");
        let lines = journal.take();
        assert_eq!(lines.contains(&"work".into()), has_worked, "{script}");
        assert_eq!(lines.last().unwrap(), &format!("roll back outer {code}"));
    }
    let both = client.call("write", json!({"hook": "fail to commit", "then": "fail"})).await.unwrap();
    assert_eq!(both.error_code(), Some("CLOSED"));
}

#[tokio::test]
async fn a_rest_route_runs_inside_the_same_hooks() {
    let journal = Journal::default();
    let server =
        builder().hook(Audit(journal.clone())).hook(Transaction("only", journal.clone())).build().unwrap();
    let layer = || {
        server.limiter().route("export", 5, &[]).unwrap().layer(Access::authenticator(Tokens), |_| Map::new())
    };
    let work = async |Extension(call): Extension<Call>| call.extension::<Journal>().unwrap().write("work");
    let mut app = Router::new()
        .route("/export", get(work).layer(layer()))
        .route("/missing", get(async || StatusCode::NOT_FOUND).layer(layer()));
    for (path, expected) in [
        ("/export", &["begin only", "work", "commit only", "ann export {}: ok, 5"][..]),
        ("/missing", &["begin only", "roll back only route_error", "ann export {}: route_error, 0"]),
    ] {
        let request = Request::get(path).header("authorization", "Bearer ann").body(Body::empty());
        app.call(request.unwrap()).await.unwrap();
        assert_eq!(journal.take(), expected);
    }
}
