//! The YAML that `import` writes.

use proptest::prelude::*;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;
use serde_json::{Value, json};

use crate::harness::{Desk, node};

/// Pieces of text that mean something to a YAML reader. `|` separates them.
const PIECES: &str = "a|word|София|😀| |  |\n|\n\n|\t|\r|:|: |#| #|-|- |?|,|[|]|{|}|'|\"|\\|&|*|!|%|@|`|>|~|=|<<|---|...|\
    no|NO|On|y|null|true|0|1|017|0x1F|1e3|e3|_1|1_000|.5|.inf|1:30|2024-02-29|\u{85}|\u{a0}|\u{2028}|\u{feff}|\u{7f}|\0|\
    a sentence that is long enough to be folded when two or three of them meet";

fn text() -> impl Strategy<Value = String> {
    let pieces: Vec<_> = PIECES.split('|').chain(["|"]).collect();
    let joined = |most| {
        prop::collection::vec(prop::sample::select(pieces.clone()), 0..most).prop_map(|all| all.concat())
    };
    prop_oneof![20 => joined(3), 20 => joined(12), 1 => joined(3).prop_map(|text| text + &"k".repeat(1100))]
}

fn value() -> impl Strategy<Value = Value> {
    let numbers =
        vec![json!(0), json!(-7), json!(0.25), json!(1e21), json!(-2.5e-9), json!(null), json!(true)];
    let leaf = prop_oneof![5 => text().prop_map(Value::from), 1 => prop::sample::select(numbers)];
    leaf.prop_recursive(4, 24, 5, |inner| {
        prop_oneof![
            prop::collection::vec(inner.clone(), 0..5).prop_map(Value::from),
            prop::collection::vec((text(), inner), 0..5).prop_map(Value::from_iter),
        ]
    })
}

/// Imports seeded values, each as the `_meta` of a tool. Gives the path of its manifest with each.
fn import_values(desk: &Desk) -> Vec<(String, Value)> {
    let (mut runner, strategy) = (TestRunner::deterministic(), value());
    let metas: Vec<_> =
        (0..1000).map(|_| json!({"value": strategy.new_tree(&mut runner).unwrap().current()})).collect();
    let tools = metas.iter().enumerate().map(|(at, meta)| json!({"name": format!("t{at}"), "_meta": meta}));
    desk.import(&tools.collect(), "").exits(0);
    metas.into_iter().enumerate().map(|(at, meta)| (format!("shop/tools/t{at}.yaml"), meta)).collect()
}

#[test]
fn any_value_reads_back_the_same() {
    let desk = Desk::new();
    for (path, meta) in import_values(&desk) {
        assert_eq!(desk.yaml(&path)["_meta"], meta, "\n{}", desk.read(&path));
    }
}

#[test]
#[ignore = "needs Node"]
fn any_value_reads_back_the_same_in_another_reader() {
    let desk = Desk::new();
    let values = import_values(&desk);
    let readings = node("read-yaml.ts", values.iter().map(|(path, _)| desk.path(path)));
    assert_eq!(readings.len(), values.len());
    for ((path, meta), both) in values.iter().zip(readings) {
        assert_eq!([&both[0]["_meta"], &both[1]["_meta"]], [meta, meta], "\n{}", desk.read(path));
    }
}

#[test]
fn a_manifest_is_laid_out_for_editing() {
    let source = r#"[{
      "name": "books/search",
      "description": "Finds books.\n\nExamples:\n  title: Quijote",
      "annotations": {"readOnlyHint": true, "openWorldHint": false},
      "inputSchema": {"properties": {
        "query": {"description": "The words to look for in the title, the subtitle and the names of the authors, in any order or letter case.", "type": "string"},
        "country": {"enum": ["BG", "NO", "on", "1.0"], "type": "string"}
      }, "required": ["query"], "type": "object"}
    }]"#;
    let expected = r#"# yaml-language-server: $schema=../tool.schema.json
name: books_search
description: |-
  Finds books.

  Examples:
    title: Quijote
effect: read
input:
  type: object
  required: [query]
  additionalProperties: true
  properties:
    query:
      type: string
      description: >-
        The words to look for in the title, the subtitle and the names of the authors, in any order
        or letter case.
    country: {type: string, enum: [BG, "NO", "on", "1.0"]}
annotations: {openWorldHint: false}
"#;
    let desk = Desk::new();
    desk.write("tools.json", source).run("import tools.json --out shop").exits(0);
    assert_eq!(desk.read("shop/tools/books_search.yaml"), expected);
}
