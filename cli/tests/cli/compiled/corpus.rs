//! The tools of 60 real servers.

use std::path::PathBuf;
use std::rc::Rc;

use serde_json::Value;
use toolcat_test_support::shared;

use super::project::{Case, Project, defaults, read_json};
use crate::harness::node;

/// Seeded calls of each tool of these files, judged by Ajv on the schemas as the files have them.
/// `name` gives the catalog and the name of a file's tool.
pub fn judged_cases(files: &[PathBuf], name: impl Fn(usize, &str) -> (usize, String)) -> Vec<Case> {
    let mut lines = node("cases.ts", files.iter().cloned()).into_iter();
    let mut cases = Vec::new();
    for (at, file) in files.iter().enumerate() {
        for (source, judged) in read_json(file)["tools"].as_array().unwrap().iter().zip(&mut lines) {
            assert_eq!(source["name"], judged["name"]);
            let list = |key: &str| judged[key].as_array().unwrap();
            assert!(!list("valid").is_empty(), "no valid arguments for {}", source["name"]);
            let (catalog, tool) = name(at, source["name"].as_str().unwrap());
            let defaults = Rc::new(defaults(source));
            let mut results = list("results").iter().cycle();
            for (key, is_valid) in [("valid", true), ("invalid", false)] {
                cases.extend(list(key).iter().map(|arguments| Case {
                    catalog,
                    tool: tool.clone(),
                    arguments: arguments.clone(),
                    is_valid,
                    result: results.next().cloned().unwrap_or(Value::Null),
                    defaults: defaults.clone(),
                }));
            }
        }
    }
    cases
}

#[test]
#[ignore = "needs ../shared and Node"]
fn real_tools_compile_without_warnings_and_accept_what_their_sources_accept() {
    let files = std::fs::read_dir(shared("corpus/tools")).unwrap().map(|entry| entry.unwrap().path());
    let mut files: Vec<_> = files.filter(|path| path.extension().is_some_and(|end| end == "json")).collect();
    files.sort();
    let catalogs: Vec<_> = files.iter().map(|file| file.file_stem().unwrap().to_str().unwrap()).collect();

    let project = Project::new("real-tools");
    for (file, catalog) in files.iter().zip(&catalogs) {
        project.import(file, catalog, &[]).exits(0);
    }
    let outlines = project.build(&catalogs);
    assert_eq!(outlines.iter().map(|outline| outline.tools.len()).sum::<usize>(), 1157);

    let typed: usize = outlines.iter().map(|outline| outline.typed_fields).sum();
    let untyped: Vec<_> = outlines.iter().flat_map(|outline| &outline.value_fields).collect();
    println!("{typed} of {} typed fields have a Rust type; not {untyped:?}", typed + untyped.len());
    assert!(typed * 100 >= (typed + untyped.len()) * 98);

    let cases = judged_cases(&files, |at, name| (at, name.replace('/', "_")));
    let valid = cases.iter().filter(|case| case.is_valid).count();
    println!("{valid} valid and {} invalid calls", cases.len() - valid);
    assert!(valid > 10_000 && cases.len() - valid > 10_000);
    project.assert_replays(&cases);
    project.0.assert_no_warnings();
}
