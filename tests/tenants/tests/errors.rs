//! Errors on their way from an app's code to the client.

use serde_json::json;

use crate::service::{App, client};

#[tokio::test]
async fn a_declared_error_reaches_the_client_from_inside_any_other() {
    let ann = client(&App::default().server(), "ann");
    for how in ["plainly", "wrapped", "boxed", "in anyhow", "wrapped in anyhow", "as an own error"] {
        let error = ann.call("notes_fail", json!({"how": how})).await.unwrap().structured;
        assert_eq!(error["error_code"], "WORKSPACE_DENIED", "{how}");
        assert_eq!(error["details"]["workspace_id"], 7, "{how}");
    }
}

#[tokio::test]
async fn any_other_error_is_internal_and_keeps_its_cause_from_the_client() {
    let ann = client(&App::default().server(), "ann");
    for how in ["otherwise", "with another tool's error"] {
        let result = ann.call("notes_fail", json!({"how": how})).await.unwrap();
        assert_eq!(result.error_code(), Some("INTERNAL_ERROR"), "{how}");
        assert!(!result.text().contains("secret"));
    }
}

#[tokio::test]
async fn a_handler_passes_on_a_refusal() {
    let app = App::default();
    let server = app.server();
    app.costly.set(server.limiter().route("print", 500, &[]).unwrap()).unwrap();
    let result = client(&server, "ann").call("notes_fail", json!({"how": "refused"})).await.unwrap();
    assert_eq!(result.error_code(), Some("INSUFFICIENT_CREDITS"));
    assert_eq!(result.structured["http_status"], 402);
}

#[tokio::test]
async fn an_argument_that_a_mapped_type_refuses_spends_nothing_and_is_explained_in_the_endpoints_language() {
    let ann = client(&App::default().server(), "ann").with_endpoint("uk").unwrap();
    for _ in 0..3 {
        let result = ann.call("hosts_ping", json!({"host": "my-secret-host"})).await.unwrap();
        assert_eq!(result.error_code(), Some("INVALID_ARGUMENTS"));
        let [problem] = &result.structured["details"]["validation_errors"].as_array().unwrap()[..] else {
            panic!()
        };
        assert_eq!(problem["path"], "/host");
        let message = problem["message"].as_str().unwrap();
        assert!(!message.contains(|letter: char| letter.is_ascii_alphabetic()), "{message}");
        assert!(!result.text().contains("secret"));
    }
    assert_eq!(ann.call("hosts_ping", json!({"host": "192.0.2.1"})).await.unwrap().text(), "192.0.2.1");
}
