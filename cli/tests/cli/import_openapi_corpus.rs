//! Four real OpenAPI documents: they import, check and compile, and Prism takes what their tools send.

use std::collections::{BTreeSet, HashMap};
use std::path::Path;

use serde_json::Value;
use toolcat::{Backend, Caller, ServerBuilder};
use toolcat_test_support::{Scratch, shared};

use crate::harness::{Ended, NodeServer, node, toolcat};

/// Each with its number of operations.
const DOCUMENTS: [(&str, usize); 4] =
    [("petstore.yaml", 19), ("qdrant.json", 69), ("resend.yaml", 104), ("hydra.yaml", 52)];

/// Prism cuts the recursion of its answer short with `{}`, which lacks a required field.
const MISANSWERED: &str = "get_optimizations";

fn import(folder: &Path, file: &str, operations: usize) -> String {
    let name = file.split('.').next().unwrap();
    let run = |arguments: &[&str]| Ended::of(toolcat(folder).args(arguments)).exits(0);
    let (source, catalog) = (shared("corpus/openapi").join(file), format!("catalog/{name}"));
    run(&["import", source.to_str().unwrap(), "--out", &catalog])
        .says(&format!("Imported {operations} tools"));
    run(&["check", &catalog]);
    name.to_owned()
}

#[test]
#[ignore = "needs ../shared"]
fn real_documents_compile_with_no_handler() {
    let project = Scratch::new("openapi");
    let names = DOCUMENTS.map(|(file, operations)| import(project.dir(), file, operations));
    let lines = |line: fn(&String) -> String| names.iter().map(line).collect::<String>();
    let builds = lines(|name| format!("toolcat_codegen::Build::new(\"catalog/{name}\").run();\n"));
    let modules = lines(|name| format!("toolcat::include_catalog!({name:?});\n"));
    let servers = lines(|name| format!("drop({name}::server(()).build());\n"));
    project.write("build.rs", format!("fn main() {{\n{builds}}}\n"));
    project.write("src/main.rs", format!("#![deny(warnings)]\n{modules}fn main() {{\n{servers}}}\n"));
    let without = project.cargo(&["build"]);
    assert!(
        without.assert_failure().stderr.contains(r#"add `features = ["backend"]`"#),
        "{}",
        without.stderr
    );
    project.cargo(&["build", "--features", "toolcat/backend"]).assert_success();
}

#[tokio::test]
#[ignore = "needs ../shared and Node"]
async fn prism_accepts_the_requests_of_every_operation() {
    let folder = tempfile::tempdir().unwrap();
    let mut faults = String::new();
    for (file, operations) in DOCUMENTS {
        let name = import(folder.path(), file, operations);
        let mut catalog =
            toolcat_codegen::internal::load(folder.path().join("catalog").join(&name)).unwrap().catalog;
        // The caller's name tells Prism's log which tool a request is from.
        catalog.backends[0].identity = true;
        let prism = NodeServer::start("prism.ts", shared("corpus/openapi").join(file));
        let builder = ServerBuilder::new(toolcat_codegen::internal::emit::bundle(&catalog), (), &[]);
        let server = builder.backend(Backend::new(&prism.url)).build().unwrap();

        let mut tools = server.client().list_tools().await.unwrap();
        tools.iter_mut().for_each(|tool| tool["outputSchema"] = Value::Null);
        let list = folder.path().join("tools.json");
        std::fs::write(&list, serde_json::json!({"tools": tools}).to_string()).unwrap();
        let mut errors = HashMap::new();
        for (cases, tool) in node("cases.ts", [list].into_iter()).iter().zip(&catalog.tools) {
            let client = server.client().with_caller(Caller::new(&*tool.name, ""));
            let least =
                toolcat_codegen::internal::sample::input(&catalog, tool).map(|input| input.to_value());
            for arguments in least.iter().chain(cases["valid"].as_array().unwrap().iter().take(8)) {
                let result = client.call(&tool.name, arguments.clone()).await.unwrap();
                errors.entry(tool.name.clone()).or_insert(result.error_code().map(str::to_owned));
            }
        }

        let verdicts = prism.stop();
        let tool = |verdict: &Value| verdict["tool"].as_str().unwrap().to_owned();
        let mut faulty = BTreeSet::new();
        for verdict in &verdicts {
            let is_unread = verdict["answer"] == "sound"
                && tool(verdict) != MISANSWERED
                && errors[&tool(verdict)].is_some();
            if (is_unread || verdict["faults"] != serde_json::json!([])) && faulty.insert(tool(verdict)) {
                faults += &format!(
                    "{name} {}: {:.500} {:.300} {:.400}\n",
                    tool(verdict),
                    verdict["faults"].to_string(),
                    verdict["line"].to_string(),
                    verdict["body"].to_string()
                );
            }
        }
        let senders: BTreeSet<_> = verdicts.iter().map(tool).collect();
        faults.extend(
            errors
                .keys()
                .filter(|name| !senders.contains(*name))
                .map(|name| format!("{name} sent nothing\n")),
        );
        println!("{name}: {} requests from {} of {operations} operations", verdicts.len(), senders.len());
    }
    assert!(faults.is_empty(), "{faults}");
}
