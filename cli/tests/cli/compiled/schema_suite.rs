//! The JSON Schema test suite, with each schema as the one argument of a tool.

use std::collections::BTreeMap;
use std::path::Path;
use std::rc::Rc;

use serde_json::{Value, json};
use toolcat_spec::validation::ASSERTED_FORMATS;
use toolcat_test_support::shared;

use super::project::{Case, Project, defaults, read_json};
use crate::harness::{Ended, toolcat};

/// The suite's groups, each under a name for its tool.
fn groups() -> BTreeMap<String, Value> {
    let mut groups = BTreeMap::new();
    for folder in ["", "optional", "optional/format"] {
        for entry in std::fs::read_dir(shared("corpus/json-schema-suite").join(folder)).unwrap() {
            let path = entry.unwrap().path();
            let Some(file) = path.file_name().unwrap().to_str().unwrap().strip_suffix(".json") else {
                continue;
            };
            for (at, group) in read_json(&path).as_array().unwrap().iter().enumerate() {
                // There a format is only an annotation. `optional/format` has the asserted ones.
                if file != "format"
                    || !ASSERTED_FORMATS.iter().any(|format| group["schema"]["format"] == *format)
                {
                    assert!(groups.insert(format!("{file}_{at}"), group.clone()).is_none());
                }
            }
        }
    }
    groups
}

fn tool(name: &str, group: &Value) -> Value {
    let mut schema = group["schema"].clone();
    // With an `$id`, `#` still means this schema inside the larger one.
    if let Some(keywords) = schema.as_object_mut() {
        keywords.entry("$id").or_insert("https://example.com/suite/value.json".into());
    }
    let input = json!({"type": "object", "required": ["value"], "properties": {"value": schema}});
    json!({"name": name, "description": group["description"], "inputSchema": input})
}

/// Whether a schema has the feature that `check` gives as its reason.
fn is_fair_refusal(name: &str, schema: &Value, reason: &str) -> bool {
    let text = schema.to_string();
    match reason {
        "dynamic references are not supported" => text.contains(r#""$dynamicRef""#),
        "custom vocabularies are not supported" => name.starts_with("vocabulary"),
        "remote references are not supported" => {
            let is_remote_file = name.starts_with("refRemote") || name.starts_with("dynamicRef");
            is_remote_file && text.contains("localhost:1234")
                || text.contains(r#""$ref":"https://json-schema.org/"#)
        }
        _ => false,
    }
}

#[test]
#[ignore = "needs ../shared"]
fn each_schema_gives_the_suites_verdicts_or_is_refused_with_the_reason() {
    let mut groups = groups();
    let project = Project::new("schema-suite");
    let tools: Value = groups.iter().map(|(name, group)| tool(name, group)).collect();
    project.0.write("suite.json", tools.to_string());
    project.0.write("catalog/suite/catalog.yaml", "format: 1\nname: suite\narguments: strict\n");
    project.import(Path::new("suite.json"), "suite", &[]).exits(1);

    let check =
        Ended::of(toolcat(project.0.dir()).args(["check", "catalog/suite", "--format", "json"])).exits(1);
    let mut refused = BTreeMap::new();
    for error in serde_json::from_str::<Vec<Value>>(&check.stdout).unwrap() {
        let name = Path::new(error["file"].as_str().unwrap()).file_stem().unwrap().to_str().unwrap();
        let reason = error["message"].as_str().unwrap();
        assert!(is_fair_refusal(name, &groups[name]["schema"], reason), "{error:#}");
        refused.entry(name.to_owned()).or_insert(reason.to_owned());
    }
    let mut reasons: BTreeMap<&str, usize> = BTreeMap::new();
    for (name, reason) in &refused {
        project.0.remove(&format!("catalog/suite/tools/{name}.yaml"));
        groups.remove(name);
        *reasons.entry(reason).or_default() += 1;
    }

    project.build(&["suite"]);
    let mut cases = Vec::new();
    for (name, group) in &groups {
        cases.extend(group["tests"].as_array().unwrap().iter().map(|test| Case {
            catalog: 0,
            tool: name.clone(),
            arguments: json!({"value": test["data"]}),
            is_valid: test["valid"] == true,
            result: Value::Null,
            defaults: Rc::new(defaults(&group["schema"])),
        }));
    }
    println!(
        "{} schemas compile, with {} verdicts; {} are refused: {reasons:?}",
        groups.len(),
        cases.len(),
        refused.len()
    );
    assert!(cases.len() > 1400);
    project.assert_replays(&cases);
    project.0.assert_no_warnings();
}
