//! Calls that outlast their request.

use std::time::{Duration, SystemTime};

use serde_json::{Value, json};
use tokio::time::{Instant, sleep};
use toolcat::{Clock, Store};

use crate::desk::{Desk, object, on_replicas};
use crate::transports::{HANDSHAKE, Http, call, request, with_capabilities};

const MINUTE: Duration = Duration::from_secs(60);

async fn result(http: &Http, tool: &str, arguments: Value) -> Value {
    http.stateless(call(tool, arguments)).send().await.result()
}

/// The id of the job that this call becomes.
async fn start(http: &Http, tool: &str, arguments: Value) -> Value {
    let mut notice = object(&result(http, tool, arguments).await);
    assert_eq!(notice["notice"], "JOB_STARTED", "{notice}");
    notice["job_id"].take()
}

async fn get(http: &Http, id: &Value) -> Value {
    object(&result(http, "job_get", json!({"job_id": id})).await)
}

async fn cancel(http: &Http, id: &Value) -> Value {
    object(&result(http, "job_cancel", json!({"job_id": id})).await)
}

/// The response to a client that declares the tasks extension.
async fn with_tasks(http: &Http, message: Value) -> Value {
    let capabilities = json!({"elicitation": {}, "extensions": {"io.modelcontextprotocol/tasks": {}}});
    http.stateless(with_capabilities(message, capabilities)).send().await.json()
}

async fn task(http: &Http, id: &Value) -> Value {
    with_tasks(http, request("tasks/get", json!({"taskId": id}))).await["result"].take()
}

#[tokio::test(start_paused = true)]
async fn a_quick_call_is_answered_as_any_other() {
    let desk = Desk::new();
    assert_eq!(
        object(&result(&desk.http("ann"), "scan", json!({"millis": 4000})).await),
        json!({"pages": 3})
    );
    assert_eq!(desk.spent("ann").await, 6);
}

#[tokio::test(start_paused = true)]
async fn a_slow_call_gives_a_handle_and_is_charged_once_at_its_end() {
    let (desk, began) = (Desk::new(), Instant::now());
    let http = desk.http("ann");
    let id = start(&http, "scan", json!({"millis": 40_000})).await;
    assert_eq!((began.elapsed().as_secs(), id.as_str().unwrap().len()), (5, 32));

    let running = result(&http, "job_get", json!({"job_id": id})).await;
    assert!(
        running["content"][0]["text"].as_str().unwrap().starts_with("JOB_RUNNING (1/3 Reading)"),
        "{running}"
    );
    assert_eq!(
        object(&running)["job_progress"],
        json!({"progress": 1.0, "total": 3.0, "message": "Reading"})
    );
    assert_eq!(began.elapsed().as_secs(), 25);
    // A waiting `job_get` answers as soon as the job ends.
    assert_eq!((get(&http, &id).await, began.elapsed().as_secs()), (json!({"pages": 3}), 40));
    assert_eq!(get(&http, &id).await, json!({"pages": 3}));
    assert_eq!((desk.spent("ann").await, desk.done()), (6, 1));

    sleep(59 * MINUTE).await;
    assert_eq!(get(&http, &id).await, json!({"pages": 3}));
    sleep(2 * MINUTE).await;
    assert_eq!(get(&http, &id).await["code"], "JOB_NOT_FOUND");
}

#[tokio::test(start_paused = true)]
async fn every_handshake_revision_gets_the_notice() {
    let desk = Desk::new();
    for revision in HANDSHAKE {
        let session = desk.http("ann").session(revision).await;
        let started = session.json(call("print", json!({}))).send().await.result();
        let text = started["content"][0]["text"].as_str().unwrap();
        let id = text.split(|c: char| !c.is_ascii_hexdigit()).find(|word| word.len() == 32).unwrap();
        let ended = session.json(call("job_get", json!({"job_id": id}))).send().await.result();
        assert_eq!(object(&ended), json!({"pages": 3}), "{revision}");
    }
}

#[tokio::test(start_paused = true)]
async fn only_its_account_sees_a_job_and_needs_its_scopes() {
    let desk = Desk::new();
    let (bob, eve) = (desk.http("bob"), desk.http("eve"));
    let id = start(&bob, "audit", json!({"millis": 1000})).await;
    for stranger in [eve, desk.http("bob-unscoped")] {
        assert_eq!(cancel(&stranger, &id).await["code"], "JOB_NOT_FOUND");
        assert_eq!(get(&stranger, &id).await["code"], "JOB_NOT_FOUND");
        assert_eq!(
            with_tasks(&stranger, request("tasks/get", json!({"taskId": id}))).await["error"]["code"],
            -32602
        );
    }
    assert_eq!(get(&bob, &format!("{} status", id.as_str().unwrap()).into()).await["code"], "JOB_NOT_FOUND");
    assert_eq!(get(&bob, &id).await, json!({"pages": 3}));
}

#[tokio::test(start_paused = true)]
async fn a_failure_or_a_time_limit_is_the_jobs_result_and_costs_nothing() {
    let desk = Desk::new();
    let http = desk.http("ann");
    for (arguments, code) in [
        (json!({"millis": 6000, "then": "fail"}), "NO_BOOK"),
        (json!({"millis": 6000, "then": "swell"}), "INTERNAL_ERROR"),
        (json!({"millis": 700_000}), "TIMEOUT"),
    ] {
        let id = start(&http, "scan", arguments).await;
        sleep(10 * MINUTE).await;
        let ended = result(&http, "job_get", json!({"job_id": id})).await;
        assert_eq!((&ended["isError"], &object(&ended)["code"]), (&json!(true), &json!(code)));
    }
    assert_eq!(desk.spent("ann").await, 0);
}

#[tokio::test(start_paused = true)]
async fn a_read_stops_when_cancelled_and_a_write_only_if_it_agrees() {
    let desk = Desk::new();
    let http = desk.http("ann");
    for (tool, then) in [("scan", ""), ("print", "stop if asked")] {
        let id = start(&http, tool, json!({"millis": 60_000, "then": then})).await;
        assert_eq!(cancel(&http, &id).await["notice"], "JOB_CANCELLED");
        assert_eq!(get(&http, &id).await["code"], "JOB_CANCELLED");
    }
    // The read pays for the page that it had reported.
    assert_eq!((desk.done(), desk.spent("ann").await), (0, 2));

    let id = start(&http, "print", json!({"millis": 10_000})).await;
    assert_eq!(cancel(&http, &id).await["notice"], "JOB_CANCELLING");
    assert_eq!(get(&http, &id).await, json!({"pages": 3}));
    assert_eq!(cancel(&http, &id).await["notice"], "JOB_ENDED");
}

#[tokio::test(start_paused = true)]
async fn running_and_kept_jobs_are_bounded_for_each_account() {
    let desk = Desk::new();
    let (http, slow) = (desk.http("ann"), json!({"millis": 60_000}));
    for _ in 0..2 {
        start(&http, "print", slow.clone()).await;
        start(&http, "scan", slow.clone()).await;
        let refusal = object(&result(&http, "print", slow.clone()).await);
        assert_eq!(refusal["http_status"], 429, "{refusal}");
        sleep(2 * MINUTE).await;
    }
    let refusal = object(&result(&http, "print", json!({})).await);
    assert_eq!(refusal["code"], "RATE_LIMITED", "{refusal}");
    start(&desk.http("bob"), "print", json!({})).await;
    sleep(Duration::from_secs_f64(refusal["retry_after"].as_f64().unwrap())).await;
    start(&http, "print", json!({})).await;
}

#[tokio::test(start_paused = true)]
async fn a_repeat_with_the_same_key_gets_the_same_job() {
    let desk = Desk::new();
    let (http, arguments) = (desk.http("ann"), json!({"millis": 30_000, "idempotency_key": "k"}));
    let id = start(&http, "print", arguments.clone()).await;
    assert_eq!(object(&result(&http, "print", arguments.clone()).await)["job_id"], id);
    sleep(MINUTE).await;
    let again = object(&result(&http, "print", arguments).await);
    assert!(again == json!({"pages": 3}) || again["job_id"] == id, "{again}");
    assert_eq!((desk.done(), desk.spent("ann").await), (1, 6));
}

#[tokio::test(start_paused = true)]
async fn a_client_with_tasks_gets_one_and_answers_its_question() {
    let desk = Desk::new();
    let http = desk.http("ann");
    let created =
        with_tasks(&http, call("scan", json!({"millis": 10_000, "then": "ask"}))).await["result"].take();
    assert_eq!((&created["resultType"], &created["status"]), (&json!("task"), &json!("working")));
    let id = &created["taskId"];
    sleep(Duration::from_secs(1)).await;
    assert_eq!(task(&http, id).await["statusMessage"], "1/3 Reading");
    sleep(Duration::from_secs(10)).await;
    for (code, status) in [("klingon", "input_required"), ("uk", "completed")] {
        assert_eq!(
            task(&http, id).await["inputRequests"]["language"]["params"]["message"],
            "Which language?"
        );
        let answers = json!({"language": {"action": "accept", "content": {"code": code}}});
        with_tasks(&http, request("tasks/update", json!({"taskId": id, "inputResponses": answers}))).await;
        sleep(Duration::from_secs(1)).await;
        assert_eq!(task(&http, id).await["status"], status);
    }
    let ended = task(&http, id).await["result"].take();
    assert_eq!(
        (object(&ended), &ended["_meta"]["toolcat/cost"]),
        (json!({"pages": 3, "code": "uk"}), &json!(6))
    );
}

#[tokio::test(start_paused = true)]
async fn job_get_passes_on_a_jobs_question() {
    let desk = Desk::new();
    let client = desk.server.client().with_answers(|_, _| toolcat::Answer::Accepted(json!({"code": "bg"})));
    let started = client.call("scan", json!({"millis": 10_000, "then": "ask"})).await.unwrap();
    assert_eq!(client.finish_job(started).await.unwrap().structured, json!({"pages": 3, "code": "bg"}));
}

#[tokio::test(start_paused = true)]
async fn a_shutdown_waits_for_a_job_and_then_records_its_end() {
    let (store, clock) = (Store::memory(), Clock::tokio(SystemTime::now()));
    let desk = Desk::of(store.clone(), clock.clone());
    let quick = start(&desk.http("ann"), "print", json!({"millis": 10_000})).await;
    let write = start(&desk.http("ann"), "print", json!({"millis": 500_000})).await;
    let read = start(&desk.http("bob"), "audit", json!({"millis": 500_000})).await;
    desk.server.shutdown().await;

    let (next, began) = (Desk::of(store, clock), Instant::now());
    assert_eq!(get(&next.http("ann"), &quick).await, json!({"pages": 3}));
    assert_eq!(get(&next.http("ann"), &write).await["code"], "WRITE_OUTCOME_UNKNOWN");
    assert_eq!(get(&next.http("bob"), &read).await["code"], "UNAVAILABLE");
    assert_eq!((began.elapsed().as_secs(), next.spent("ann").await, next.spent("bob").await), (0, 6, 0));
}

#[test]
fn a_job_whose_process_dies_ends_at_no_charge() {
    let (store, clock) = (Store::memory(), Clock::manual(SystemTime::now()));
    let process =
        || tokio::runtime::Builder::new_current_thread().enable_time().start_paused(true).build().unwrap();
    let [write, read] = process().block_on(async {
        let (http, slow) = (Desk::of(store.clone(), clock.clone()).http("bob"), json!({"millis": 500_000}));
        [start(&http, "print", slow.clone()).await, start(&http, "scan", slow).await]
    });
    clock.advance(MINUTE);
    process().block_on(async {
        let next = Desk::of(store, clock);
        assert_eq!(get(&next.http("bob"), &write).await["code"], "WRITE_OUTCOME_UNKNOWN");
        assert_eq!(get(&next.http("bob"), &read).await["code"], "UNAVAILABLE");
        assert_eq!(next.spent("bob").await, 0);
    });
}

#[tokio::test]
async fn a_result_outlasts_a_restart() {
    let folder = tempfile::tempdir().unwrap();
    let open = || Desk::of(Store::open(folder.path().join("desk.db")).unwrap(), Clock::system());
    let desk = open();
    let id = start(&desk.http("ann"), "print", json!({})).await;
    desk.server.shutdown().await;
    drop(desk);
    assert_eq!(get(&open().http("ann"), &id).await, json!({"pages": 3}));
}

#[tokio::test]
#[ignore = "needs redis-server and PostgreSQL"]
async fn any_replica_answers_for_a_job() {
    on_replicas(async |first, second| {
        let (here, there) = (first.http("ann"), second.http("ann"));
        let id = start(&here, "print", json!({"millis": 300})).await;
        assert_eq!(get(&there, &id).await, json!({"pages": 3}));

        let id = start(&here, "print", json!({"millis": 600_000, "then": "stop if asked"})).await;
        cancel(&there, &id).await;
        assert_eq!(get(&there, &id).await["code"], "JOB_CANCELLED");

        let answering = |desk: &Desk| {
            desk.server.client().with_answers(|_, _| toolcat::Answer::Accepted(json!({"code": "bg"})))
        };
        let started = answering(&first).call("print", json!({"then": "ask"})).await.unwrap();
        assert_eq!(answering(&second).finish_job(started).await.unwrap().structured["code"], "bg");
        assert_eq!((second.spent("ann").await, second.done()), (6, 0));
    })
    .await;
}
