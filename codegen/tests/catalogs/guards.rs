//! What a guard gives the tools that name it.

use serde_json::{Value, json};
use toolcat_codegen::internal::{emit, load_texts};

use crate::translations::entry;
use crate::{HEAD, assert_one, load_one};

const CATALOG: &str = "
errors: {NO_CARD: {message: No card.}, CLOSED: {message: Closed.}}
guards:
  member:
    input: {required: [card], properties: {card: {type: string, description: A library card.}}}
    errors: [NO_CARD]
  adult: {input: {properties: {card: {type: integer}}}}
";

fn published(tool: &str) -> (Value, Vec<String>) {
    let catalog = load_one(CATALOG, tool).unwrap_or_else(|report| panic!("{report}")).catalog;
    let files = emit::export(&catalog);
    let list = files.iter().find(|file| file.path.ends_with("tools.json")).unwrap();
    let input = serde_json::from_slice::<Value>(&list.bytes).unwrap()["tools"][0]["inputSchema"].take();
    (input, catalog.tools[0].errors.iter().map(|id| catalog.error(*id).code.clone()).collect())
}

#[test]
fn a_tool_gets_the_arguments_and_errors_of_its_guards() {
    let own = "input: {required: [query], properties: {query: {type: string}}}\nerrors: [CLOSED, NO_CARD]";
    let (input, errors) = published(&format!("guards: [member, member]\n{own}"));
    assert_eq!(input["required"], json!(["card", "query"]));
    assert_eq!(input["properties"]["card"], json!({"type": "string", "description": "A library card."}));
    assert_eq!(errors, ["NO_CARD", "CLOSED"]);
}

#[test]
fn a_tool_may_describe_a_guards_argument_in_its_own_words() {
    let (input, _) =
        published("guards: member\ninput: {properties: {card: {type: string, description: Whose loans.}}}");
    assert_eq!(
        (&input["required"], &input["properties"]["card"]["description"]),
        (&json!(["card"]), &json!("Whose loans."))
    );
}

#[test]
fn faults_around_guards() {
    let closed = "input: {allOf: [{properties: {a: {}}, additionalProperties: false}]}";
    for (tool, id, text, help) in [
        ("guards: [membr]", "unknown-reference", "membr", "did you mean `member`?"),
        ("guards: [member, adult]", "conflict", "adult", "the same schema in both guards"),
        ("guards: [member]\ninput: {properties: {card: {type: integer}}}", "conflict", "member", "remove it"),
        (&format!("guards: [member]\n{closed}"), "conflict", "member", "`unevaluatedProperties`"),
    ] {
        assert_one(load_one(CATALOG, tool), id, text, help);
    }
    assert_one(load_one("guards: {member: {input: {oneOf: [{}]}}}", ""), "unknown-key", "oneOf", "");
    assert_one(load_one("guards: {member: {errors: [NONE]}}", ""), "unknown-reference", "NONE", "`errors`");
}

#[test]
fn a_guards_argument_is_translated_once_for_all_its_tools() {
    let catalog = format!("{HEAD}languages: [en, es]{CATALOG}");
    let po = entry("guards/member/input/properties/card/description", "A library card.", "Un carné.");
    let [lend, renew] =
        ["lend", "renew"].map(|name| format!("name: {name}\ndescription: Lends.\nguards: [member]"));
    let files = [
        ("catalog.yaml", catalog),
        ("tools/lend.yaml", lend),
        ("tools/renew.yaml", renew),
        ("locales/es.po", po),
    ];
    let loaded = load_texts(&files).unwrap();
    for tool in &loaded.catalog.tools {
        assert_eq!(
            tool.input.map("properties")[0].1.text("description").unwrap().written_in(1),
            Some("Un carné.")
        );
    }
    assert_eq!(loaded.translations.units.iter().filter(|unit| unit.key.contains("card")).count(), 1);
}
