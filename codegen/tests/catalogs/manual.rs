//! The manual's examples of manifests.

use toolcat_codegen::internal::{emit, load_texts};

const MANUAL: &str = include_str!("../../../docs/manifests.md");

/// The manual's YAML blocks, put together as the files of one catalog.
pub fn catalog() -> Vec<(&'static str, String)> {
    let blocks: Vec<_> =
        MANUAL.split("```yaml\n").skip(1).map(|rest| rest.split("```").next().unwrap()).collect();
    let [catalog, search, requires, notices, constants, endpoints] = blocks[..] else {
        panic!("the manual has a YAML block that this test does not load");
    };
    let audit = format!(
        "name: shelves_audit\ndescription: Audits.\nvisibility: internal\n\
         input: {{properties: {{query: {{}}, document_id: {{}}, file: {{}}}}}}\n{requires}{constants}"
    );
    let catalog = catalog.replace("errors:\n", "errors:\n  empty_query: {message: 'Send {inputs}.'}\n");
    vec![
        ("catalog.yaml", format!("{catalog}{notices}{endpoints}")),
        ("tools/books/books_search.yaml", search.to_owned()),
        ("tools/shelves_audit.yaml", audit),
    ]
}

#[test]
fn the_examples_make_one_catalog() {
    let loaded = load_texts(&catalog()).unwrap();
    assert!(loaded.warnings.is_empty(), "{}", loaded.warnings);
    let endpoints = emit::contract(&loaded.catalog).endpoints;
    let served: Vec<_> =
        endpoints.iter().map(|at| (at.path.as_str(), at.language, at.tools.clone())).collect();
    assert_eq!(served, [("/mcp", 0, vec![0]), ("/read", 2, vec![0]), ("/staff", 0, vec![1])]);
}

#[test]
fn generating_twice_gives_the_same_bytes() {
    let export = || emit::export(&load_texts(&catalog()).unwrap().catalog);
    assert!(export() == export());
}
