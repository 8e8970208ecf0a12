//! Four real servers as one catalog: built, documented, and served to the official clients.

use std::io::{BufRead, BufReader};
use std::process::{Child, Stdio};

use serde_json::{Value, json};
use toolcat_test_support::{drive_clients, shared};

use super::corpus::judged_cases;
use super::project::{Case, Project};

const SERVICES: [&str; 4] = ["github", "atlassian", "alphavantage", "airflow"];
const LANGUAGES: [&str; 4] = ["en", "bg", "es", "uk"];

/// A server that ends with the test.
struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

#[test]
#[ignore = "needs ../shared and Node"]
fn the_official_clients_list_and_call_imported_tools_over_both_transports() {
    let project = Project::new("services");
    let catalog = format!("format: 1\nname: services\nlanguages: [{}]\n", LANGUAGES.join(", "));
    project.0.write("catalog/services/catalog.yaml", catalog);
    let files = SERVICES.map(|service| shared(&format!("corpus/tools/{service}.json")));
    for (file, service) in files.iter().zip(SERVICES) {
        project.import(file, "services", &["--prefix", service]).exits(0);
    }
    let tools: Vec<_> =
        project.build(&["services"]).remove(0).tools.into_iter().map(|(tool, _)| tool).collect();
    assert_eq!(tools.len(), 355);
    for language in LANGUAGES {
        let index = project.0.read(&format!("generated/services/docs/{language}/index.md"));
        for tool in &tools {
            assert!(index.contains(&format!("tools/{tool}.md")), "{tool} is not in the {language} index");
            assert!(
                project.0.read(&format!("generated/services/docs/{language}/tools/{tool}.md")).contains(tool)
            );
        }
    }

    // Every tenth tool succeeds. One with an output schema is refused, and the handler of another fails.
    let (mut succeeding, invalid): (Vec<Case>, Vec<Case>) =
        judged_cases(&files, |at, name| (0, format!("{}_{name}", SERVICES[at])))
            .into_iter()
            .partition(|case| case.is_valid);
    succeeding.dedup_by(|a, b| a.tool == b.tool);
    let has_output = |case: &Case| !case.result.is_null();
    let failing = succeeding.remove(succeeding.iter().position(has_output).unwrap());
    let refused = invalid.into_iter().find(has_output).unwrap();
    let succeeding: Vec<_> = succeeding.into_iter().step_by(10).collect();
    assert!(succeeding.iter().any(has_output) && !succeeding.iter().all(has_output));
    let calls = [&failing, &refused].into_iter().chain(&succeeding);
    let calls: Value = calls.map(|case| json!({"name": case.tool, "arguments": case.arguments})).collect();

    let mut server = Running(project.probe("http", &succeeding).stdout(Stdio::piped()).spawn().unwrap());
    let url = BufReader::new(server.0.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    let command = json!([project.0.binary(), "stdio", project.0.path("cases.json")]);
    for plan in [json!({"url": url, "calls": calls}), json!({"command": command, "calls": calls})] {
        let reports = drive_clients(&plan);
        assert_eq!(reports.len(), 3);
        for report in reports {
            assert_eq!(report["tools"], json!(tools), "{}", report["client"]);
            let answers = report["calls"].as_array().unwrap();
            assert_eq!(answers.len(), succeeding.len() + 2);
            for (answer, code) in answers.iter().zip(["INTERNAL_ERROR", "INVALID_ARGUMENTS"]) {
                assert_eq!(answer["result"]["isError"], true, "{answer}");
                assert_eq!(answer["result"]["structuredContent"]["error_code"], code, "{answer}");
            }
            for (answer, case) in answers[2..].iter().zip(&succeeding) {
                assert!(
                    answer["result"]["content"].is_array() && answer["result"]["isError"] != true,
                    "{answer}"
                );
                assert_eq!(answer["result"]["structuredContent"], case.result, "{answer}");
            }
        }
    }
}
