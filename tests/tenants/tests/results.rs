//! Results with two parts, typed calls, and unit tests of handlers.

use serde_json::json;
use toolcat::{Call, CallError, Caller, Content};

use crate::notes::guards::workspace;
use crate::notes::{hosts_ping, notes_export, notes_read};
use crate::service::{self, App, Workspace, client};

#[tokio::test]
async fn attachments_follow_the_output() {
    let result =
        client(&App::default().server(), "ann").call("notes_export", json!({"bytes": 3})).await.unwrap();
    assert_eq!(result.structured, json!({"pages": 2}));
    let pdf = json!({"uri": "notes://export.pdf", "blob": "JSUl", "mimeType": "application/pdf"});
    let expected = [
        json!({"type": "text", "text": r#"{"pages":2}"#}),
        json!({"type": "resource", "resource": pdf}),
        json!({"type": "text", "text": "The export is attached."}),
    ];
    assert_eq!(result.content, expected);
}

#[tokio::test]
async fn an_error_has_no_attachments() {
    let result =
        client(&App::default().server(), "ann").call("notes_export", json!({"bytes": 0})).await.unwrap();
    assert_eq!((result.error_code(), result.content.len()), (Some("NO_NOTE"), 1));
}

#[tokio::test]
async fn max_result_bounds_the_attachments_too() {
    let ann = client(&App::default().server(), "ann");
    let result = ann.call("notes_export", json!({"bytes": 100_000})).await.unwrap();
    assert_eq!(result.structured["pages"], 2);
    assert!(json!(result.content).to_string().len() < 5000);
}

#[tokio::test]
async fn a_typed_call_gives_the_output_or_the_tools_error() {
    let ann = client(&App::default().server(), "ann");
    let read = async |workspace_id| notes_read::call(&ann, notes_read::Input { workspace_id }).await;
    let denied = notes_read::Error::WorkspaceDenied { workspace_id: 2 };
    assert_eq!(read(2).await, Err(CallError::Declared(denied)));
    for _ in 0..2 {
        assert_eq!(read(1).await.unwrap().text, "ann's notes");
    }
    assert_eq!(read(1).await.unwrap_err().other_code(), Some("RATE_LIMITED"));

    let blocks = hosts_ping::call(&ann, hosts_ping::Input { host: [192, 0, 2, 1].into() }).await;
    assert_eq!(blocks, Ok(Content::text("192.0.2.1")));
}

#[tokio::test]
async fn a_unit_test_calls_a_guard_and_a_handler_with_no_server() {
    let call = Call::test(App::default()).caller(Caller::new("bob", "test")).build();
    let found = service::workspace(call, workspace::Input { workspace_id: 2 }).await.ok().unwrap();
    assert_eq!(found, Workspace { title: "bob's notes".into() });

    let call = Call::test(App::default()).guard(workspace::NAME, found).build();
    assert_eq!(service::read(call, notes_read::Input { workspace_id: 2 }).await.unwrap().text, "bob's notes");

    let call = Call::test(App::default()).header("x-region", "eu").extension(7_u8).build();
    service::export(call.clone(), notes_export::Input { bytes: 1 }).await.unwrap();
    let pdf = Content::binary_resource("notes://export.pdf", "%", "application/pdf");
    assert_eq!((call.reported_work(), call.attachments()), (2, pdf.and("The export is attached.")));
    assert_eq!((call.header("X-Region"), call.extension::<u8>()), (Some("eu"), Some(7)));
}
