//! The text of generated Rust: which types it has, and what a change to a catalog leaves as it was.

use std::collections::BTreeMap;

use toolcat_codegen::internal::{emit, load_texts};

/// The generated files of a catalog with tools of these names and inputs.
fn generate(tools: &[(&str, &str)]) -> BTreeMap<String, String> {
    generate_with("", tools)
}

/// The same, with more lines in `catalog.yaml`.
fn generate_with(settings: &str, tools: &[(&str, &str)]) -> BTreeMap<String, String> {
    let catalog = "format: 1\nname: shop\ntypes:\n  Base: {properties: {size: {enum: [s, m]}}}\n";
    let mut files = vec![("catalog.yaml".to_owned(), [catalog, settings].concat())];
    for (name, input) in tools {
        files.push((
            format!("tools/{name}.yaml"),
            format!("name: {name}\ndescription: A tool.\ninput: {input}\n"),
        ));
    }
    let catalog = load_texts(&files).unwrap_or_else(|report| panic!("{report}")).catalog;
    let rust = |file: emit::File| {
        Some((file.path.strip_prefix("rust/")?.to_owned(), String::from_utf8(file.bytes).ok()?))
    };
    emit::export(&catalog).into_iter().filter_map(rust).collect()
}

#[test]
fn adding_a_tool_changes_no_other_tools_file() {
    let input = "{allOf: [{$ref: Base}, {properties: {color: {enum: [red, blue]}}}]}";
    let before = generate(&[("get_item", input)]);
    let after = generate(&[("a_tool", input), ("get-items", input), ("get_item", input), ("types", input)]);
    assert_eq!(after.len(), before.len() + 3);
    for file in ["get_item.rs", "types.rs"] {
        assert_eq!(before[file], after[file]);
    }
    assert!(before["get_item.rs"].contains("pub size: Option<super::types::base::Size>"));
}

#[test]
fn a_field_whose_name_collides_takes_no_other_fields_name() {
    for keys in ["userId: {}, user_id: {}", "user_id: {}, userId: {}"] {
        let code = &generate(&[("get", &format!("{{properties: {{{keys}}}}}"))])["get.rs"];
        assert!(!code.contains("pub user_id:") && code.matches("pub user_id_").count() == 2, "{code}");
    }
}

#[test]
fn adding_a_field_renames_no_other_fields_type() {
    let user = "user: {properties: {address: {enum: [home, work]}}}";
    let before = generate(&[("find", &format!("{{properties: {{{user}}}}}"))]);
    let after = generate(&[("find", &format!("{{properties: {{user_address: {{enum: [a, b]}}, {user}}}}}"))]);
    for files in [before, after] {
        assert!(files["find.rs"].contains("pub user: Option<input::User>"));
        assert!(files["find.rs"].contains("pub address: Option<user::Address>"));
    }
}

#[test]
fn a_catalog_can_ask_for_the_familiar_numbers() {
    let input =
        "{properties: {id: {type: integer}, count: {type: integer, minimum: 0}, price: {type: number}}}";
    let files = generate_with("rust: {integer: i64, number: f64}", &[("find", input)]);
    for field in ["pub id: Option<i64>", "pub count: Option<i64>", "pub price: Option<f64>"] {
        assert!(files["find.rs"].contains(field), "{field}");
    }
}

#[test]
fn many_types_that_hold_one_union_stay_typed() {
    let node = |at| format!("{{required: [left{at}], properties: {{left{at}: {{$ref: '#/$defs/Expr'}}}}}}");
    let nodes = (0..60).map(node).collect::<Vec<_>>().join(", ");
    let input =
        format!("{{properties: {{a: {{$ref: '#/$defs/Expr'}}}}, $defs: {{Expr: {{oneOf: [{nodes}]}}}}}}");
    assert_eq!(generate(&[("run", &input)])["run.rs"].matches(": Box<super::Expr>,").count(), 60);
}
