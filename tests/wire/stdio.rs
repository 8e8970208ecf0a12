//! The stdio transport.

use serde_json::json;
use toolcat::Caller;
use toolcat::store::EntryKind::Charge;

use crate::lab::Lab;
use crate::transports::{Pipe, VERSION_KEY, call, cancel, initialize, request, stateless, with_id};

#[tokio::test]
async fn one_connection_serves_both_kinds_of_revision() {
    let mut pipe = Pipe::open(Lab::new().server.stdio());
    let discovered = pipe.ask(stateless(request("server/discover", json!({})))).await;
    assert_eq!(discovered["result"]["resultType"], "complete");
    assert_eq!(pipe.ask(initialize("2025-06-18")).await["result"]["protocolVersion"], "2025-06-18");
    pipe.send(json!({"jsonrpc": "2.0", "method": "notifications/initialized"})).await;
    assert_eq!(pipe.ask(request("ping", json!({}))).await["result"], json!({}));
    assert_eq!(pipe.ask(request("tools/list", json!({}))).await["result"]["tools"][0]["name"], "account");
    assert_eq!(pipe.ask(stateless(request("ping", json!({})))).await["error"]["code"], -32601);
    assert_eq!(pipe.ask(json!([request("ping", json!({}))])).await["error"]["code"], -32600);

    let mut future = stateless(call("read", json!({})));
    future["params"]["_meta"][VERSION_KEY] = "2099-01-01".into();
    assert_eq!(pipe.ask(future).await["error"]["code"], -32022);
    assert!(pipe.close().await.is_empty());
}

#[tokio::test]
async fn lines_are_read_as_shells_write_them_and_a_bad_one_ends_nothing() {
    let mut pipe = Pipe::open(Lab::new().server.stdio());
    let ping = request("ping", json!({}));
    pipe.write(format!("\u{feff}{ping}\r\n\r\n  \n")).await;
    pipe.write(b"\xff\xfe\n").await;
    pipe.write(ping.to_string()).await;
    let codes: Vec<_> = pipe.close().await.iter().map(|answer| answer["error"]["code"].as_i64()).collect();
    assert_eq!(codes, [None, Some(-32700), None]);
}

#[tokio::test]
async fn a_message_is_the_same_however_its_members_are_spelt_and_ordered() {
    let mut pipe = Pipe::open(Lab::new().server.stdio());
    let params = r#"{"_meta":[{}],"arguments":{},"name":"gone","n\u0061me":"read","more":{"name":1}}"#;
    pipe.write(format!(r#"{{"params":{params},"id":1,"\u0069d":2,"method":"tools/call","jsonrpc":"2.0"}}"#))
        .await;
    let [answer] = &pipe.close().await[..] else { panic!("one answer is due") };
    assert_eq!((&answer["id"], &answer["result"]["structuredContent"]), (&json!(2), &json!({"total": 3})));
}

#[tokio::test(start_paused = true)]
async fn calls_run_side_by_side_in_one_session_and_are_answered_after_the_input_ends() {
    let mut pipe = Pipe::open(Lab::new().server.stdio());
    pipe.send(with_id(call("single", json!({"sleep": 5})), "slow")).await;
    pipe.send(with_id(stateless(call("single", json!({}))), "busy")).await;
    pipe.send(json!([with_id(call("read", json!({"sleep": 1})), "batched")])).await;
    let [busy, batch, slow] = &pipe.close().await[..] else { panic!("three answers are due") };
    assert_eq!(busy["result"]["structuredContent"]["error_code"], "SESSION_BUSY");
    assert_eq!(
        (&batch[0]["id"], &slow["result"]["structuredContent"]),
        (&json!("batched"), &json!({"total": 3}))
    );
}

#[tokio::test(start_paused = true)]
async fn a_notification_cancels_a_read_in_any_revision_and_no_answer_follows() {
    for message in [call("read", json!({"hold": true})), stateless(call("read", json!({"hold": true})))] {
        let lab = Lab::new();
        let mut pipe = Pipe::open(lab.server.stdio());
        pipe.send(message).await;
        lab.until(|counts| counts.started == 1).await;
        pipe.send(cancel(1)).await;
        assert!(pipe.close().await.is_empty());
        assert_eq!((lab.counts().gone, lab.counts().finished), (1, 0));
    }
}

#[tokio::test(start_paused = true)]
async fn a_client_that_is_gone_ends_the_server_after_its_writes() {
    let lab = Lab::new();
    let Pipe { mut input, output, serving } = Pipe::open(lab.server.stdio());
    drop(output);
    let messages = [call("write", json!({"sleep": 5})), with_id(call("read", json!({"sleep": 1})), 2)];
    tokio::io::AsyncWriteExt::write_all(&mut input, format!("{}\n{}\n", messages[0], messages[1]).as_bytes())
        .await
        .unwrap();
    serving.await.unwrap().unwrap();
    assert_eq!(lab.entries().await, [(Charge, -1), (Charge, -1)]);
}

#[tokio::test]
async fn the_endpoint_and_the_caller_can_be_chosen() {
    let stdio =
        Lab::new().server.stdio().with_endpoint("spanish").unwrap().with_caller(Caller::new("ann", "t"));
    assert_eq!(
        Pipe::open(stdio).ask(call("local_only", json!({}))).await["result"]["content"][0]["text"],
        "ann"
    );
}
