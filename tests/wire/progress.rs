//! Progress notifications.

use std::future::poll_fn;
use std::pin::Pin;
use std::time::Duration;

use axum::body::HttpBody;
use serde_json::json;
use tokio::time::Instant;
use toolcat::store::EntryKind::Charge;
use toolcat::{Reply, ServerBuilder};

use crate::lab::{Lab, bundle, settle};
use crate::transports::{Answer, Http, Pipe, call, cancel, with_progress};

#[tokio::test]
async fn progress_only_rises() {
    let result =
        Lab::new().server.client().call("read", json!({"progress": [0, 50, 50, 20, 100]})).await.unwrap();
    let done: Vec<_> = result.progress.iter().map(|step| step["progress"].as_f64().unwrap()).collect();
    assert_eq!(done, [0.0, 50.0, 100.0]);
}

#[tokio::test(start_paused = true)]
async fn progress_streams_while_the_call_runs_and_the_answer_comes_last() {
    let lab = Lab::new();
    let (http, message) =
        (Http::local(&lab.server), with_progress(call("read", json!({"progress": [10], "hold": true}))));
    for request in [http.stateless(message.clone()), http.session("2025-06-18").await.json(message)] {
        let response = request.start().await;
        lab.release();
        let answer = Answer::read(response).await;
        assert_eq!(
            (answer.header("content-type"), answer.header("x-accel-buffering")),
            ("text/event-stream", "no")
        );
        let [first, second, last] = &answer.messages()[..] else { panic!("{answer:?}") };
        assert_eq!(first["method"], "notifications/progress");
        assert_eq!(
            first["params"],
            json!({"progressToken": "p", "progress": 10.0, "total": 100.0, "message": "working"})
        );
        assert_eq!(second["params"], json!({"progressToken": "p", "progress": 99.0}));
        assert_eq!(last["result"]["structuredContent"], json!({"total": 3}));
    }
}

#[tokio::test]
async fn the_answer_is_plain_json_unless_progress_is_wanted_and_made() {
    let (http, reporting) = (Http::local(&Lab::new().server), call("read", json!({"progress": [10]})));
    for request in [
        http.stateless(reporting.clone()),
        http.stateless(with_progress(reporting)).header("accept", "application/json"),
        http.stateless(with_progress(call("read", json!({})))),
    ] {
        assert_eq!(request.send().await.header("content-type"), "application/json");
    }
}

#[tokio::test(start_paused = true)]
async fn dropping_the_stream_cancels_a_stateless_read() {
    let lab = Lab::new();
    let message = with_progress(call("read", json!({"progress": [10], "hold": true, "work": 1})));
    drop(Http::local(&lab.server).stateless(message).start().await);
    settle().await;
    assert_eq!((lab.counts().gone, lab.entries().await), (1, vec![(Charge, -2)]));
}

#[tokio::test(start_paused = true)]
async fn a_client_that_does_not_read_holds_up_neither_the_handler_nor_the_answer() {
    let lab = Lab::new();
    let message = with_progress(call("read", json!({"progress": Vec::from_iter(0..5_000)})));
    let response = Http::local(&lab.server).stateless(message).start().await;
    lab.until(|counts| counts.finished == 1).await;
    let answer = Answer::read(response).await;
    assert!(answer.messages().len() < 1_000);
    answer.result();
}

#[tokio::test(start_paused = true)]
async fn a_cancelled_write_sends_no_more_progress() {
    let lab = Lab::new();
    let mut pipe = Pipe::open(lab.server.stdio());
    let first = pipe.ask(with_progress(call("write", json!({"progress": [10], "hold": true})))).await;
    assert_eq!(first["params"]["progress"], 10.0);
    pipe.send(cancel(1)).await;
    settle().await;
    lab.release();
    assert!(pipe.close().await.is_empty());
    assert_eq!(lab.entries().await, [(Charge, -1)]);
}

#[tokio::test(start_paused = true)]
async fn a_long_call_is_never_silent_for_more_than_ten_seconds() {
    let slow = async |_, _| {
        tokio::time::sleep(Duration::from_secs(45)).await;
        Ok(Reply::Content("done".into()))
    };
    let http =
        Http::local(&ServerBuilder::from_fn(bundle("", &["slow\ntimeout: 1m"]), slow).build().unwrap());
    let message = call("slow", json!({}));
    for (request, media_type) in [
        (http.stateless(message.clone()), "text/event-stream"),
        (http.stateless(with_progress(message.clone())), "text/event-stream"),
        (http.session("2025-06-18").await.json(message.clone()), "text/event-stream"),
        (http.stateless(message.clone()).header("accept", "*/*"), "application/json"),
        (http.stateless(message).header("accept", "application/json"), "application/json"),
    ] {
        let (began, (head, mut body)) = (Instant::now(), request.start().await.into_parts());
        let (mut text, mut seconds) = (String::new(), Vec::new());
        while let Some(frame) = poll_fn(|cx| Pin::new(&mut body).poll_frame(cx)).await {
            text += str::from_utf8(frame.unwrap().data_ref().unwrap()).unwrap();
            seconds.push(began.elapsed().as_secs());
        }
        seconds.dedup();
        let answer = Answer { status: head.status.as_u16(), headers: head.headers, text };
        assert_eq!((answer.header("content-type"), &*seconds), (media_type, &[10, 20, 30, 40, 45][..]));
        assert_eq!(answer.result()["content"][0]["text"], "done");
    }
}
