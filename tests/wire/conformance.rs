//! The official conformance suite, on the catalog in `conformance/`.

use std::time::Duration;

use serde_json::{Map, Value};
use tokio::task::spawn_blocking;
use tokio::time::sleep;
use toolcat::http::Access;
use toolcat::{Answer, Call, Content, Failure, Reply, ServerBuilder, Store};
use toolcat_codegen::internal::{emit, load};
use toolcat_test_support::{node, repo_root};

use crate::transports::{HANDSHAKE, STATELESS, listen};

const TASK_SCENARIOS: &str = "capability-negotiation dispatch-and-envelope lifecycle mrtr-composition mrtr-input \
    request-headers request-state-removal required-task-error status-notifications wire-fields";

async fn ask(call: &Call, name: &str) -> Result<String, Failure> {
    let answer: Answer<Value> = toolcat::codec::ask(call, name, &[]).await?;
    Ok(answer.accepted()?.to_string())
}

async fn fixture(store: Store, call: Call, arguments: Value) -> Result<Reply, Failure> {
    let image = || Content::image(b"\x89PNG\r\n\x1a\n", "image/png");
    let resource = |uri| Content::resource(uri, "Some text.", "text/plain");
    let fails = Failure::Declared { code: "ALWAYS_FAILS", details: Map::new() };
    let second = Duration::from_secs(1);
    Ok(Reply::Content(match call.tool() {
        "test_image_content" | "prompts/test_prompt_with_image" => image(),
        "test_audio_content" => Content::audio(b"RIFF\x04\0\0\0WAVE", "audio/wav"),
        "test_embedded_resource" => resource("test://resource"),
        "prompts/test_prompt_with_embedded_resource" => resource(arguments["resourceUri"].as_str().unwrap()),
        "test_multiple_content_types" => {
            Content::text("Three kinds:").and(image()).and(resource("test://resource"))
        }
        "test_error_handling" => return Err(fails),
        "test_missing_capability" => {
            call.require_capability("sampling")?;
            "The client can sample.".into()
        }
        "test_tool_with_progress" => {
            for done in [0.0, 50.0, 100.0] {
                call.progress().report(done, 100.0);
                sleep(second / 20).await;
            }
            "Done.".into()
        }
        "greet" => format!("Hello, {}!", arguments["name"].as_str().unwrap_or_default()).into(),
        "slow_compute" => {
            sleep(second.mul_f64(arguments["seconds"].as_f64().unwrap_or(1.0))).await;
            "Done.".into()
        }
        "failing_job" => {
            call.require_capability("io.modelcontextprotocol/tasks")?;
            sleep(second).await;
            return Err(fails);
        }
        "protocol_error_job" => {
            call.require_capability("what no client has")?;
            "Done.".into()
        }
        "confirm_delete" => ask(&call, "sure").await?.into(),
        "multi_input" => {
            let (name, sure) = tokio::join!(ask(&call, "user_name"), ask(&call, "sure"));
            (name? + &sure?).into()
        }
        "test_tool_with_task" => {
            let name = ask(&call, "user_name").await?;
            sleep(second).await;
            name.into()
        }
        "test_input_required_result_elicitation" => ask(&call, "user_name").await?.into(),
        "test_input_required_result_request_state" | "test_input_required_result_tampered_state" => {
            format!("state-ok {}", ask(&call, "consent").await?).into()
        }
        "test_input_required_result_multi_round" => {
            (ask(&call, "step1").await? + &ask(&call, "step2").await?).into()
        }
        "prompts/test_input_required_result_prompt" => ask(&call, "user_context").await?.into(),
        "test_elicitation" => ask(&call, "user").await?.into(),
        "test_elicitation_sep1034_defaults" => ask(&call, "profile").await?.into(),
        "test_elicitation_sep1330_enums" => ask(&call, "choices").await?.into(),
        "test_trigger_tool_change" => switch(&store, "switched").await,
        "test_trigger_prompt_change" => switch(&store, "prompts/switched").await,
        _ => "Some text.".into(),
    }))
}

/// Takes it out of its list, or puts it back.
async fn switch(store: &Store, name: &str) -> Content {
    let changes = store.history().await.unwrap().iter().filter(|control| control.name == name).count();
    match changes % 2 {
        0 => store.disable_tool(name, None).await.unwrap(),
        _ => store.enable_tool(name, None).await.unwrap(),
    };
    "Switched.".into()
}

#[tokio::test]
#[ignore = "needs Node"]
async fn the_conformance_suite_passes_on_every_revision() {
    let folder = repo_root().join("tests/wire/conformance");
    let (bundle, store) = (emit::bundle(&load(&folder).unwrap().catalog), Store::memory());
    let shared = store.clone();
    let builder =
        ServerBuilder::from_fn(bundle, move |call, arguments| fixture(shared.clone(), call, arguments));
    let listening = listen(builder.store(store).build().unwrap().http(Access::local())).await;
    let run = async |arguments: &[&str]| {
        let mut suite = node();
        suite.args(["node_modules/.bin/conformance", "server"]).args(arguments);
        suite.args(["--url", &format!("http://{}/mcp", listening.address)]);
        let output =
            spawn_blocking(move || suite.output()).await.unwrap().expect("this test needs `node` on PATH");
        let report = String::from_utf8_lossy(&output.stdout) + String::from_utf8_lossy(&output.stderr);
        println!("{report}");
        assert!(output.status.success(), "the suite fails with {arguments:?}");
    };
    for revision in HANDSHAKE.into_iter().chain([STATELESS]) {
        let list = if revision == STATELESS { "stateless" } else { "handshake" };
        let list = folder.join(format!("expected-failures/{list}.yaml")).display().to_string();
        run(&["--suite", "all", "--spec-version", revision, "--expected-failures", &list]).await;
    }
    // No revision selects those of an extension.
    for name in TASK_SCENARIOS.split(' ') {
        run(&["--scenario", &format!("tasks-{name}")]).await;
    }
}
