//! What is mended in a call's arguments, and what is said of those that cannot be used.

use serde_json::{Value, json};
use toolcat::{Client, ToolResult};

use crate::lab::{bundle, echoing};

const TYPES: &str = "
types:
  Filter:
    anyOf:
      - {required: [op, args], properties: {op: {const: and}, args: {type: array, items: {$ref: Filter}}}}
      - {required: [op, args], properties: {op: {const: or}, args: {type: array, items: {$ref: Filter}}}}
      - {required: [op, rows], properties: {op: {const: top}, rows: {type: integer}}}
  Tree:
    anyOf:
      - {required: [in], properties: {in: {$ref: Tree}, a: {type: integer}}}
      - {required: [in], properties: {in: {$ref: Tree}, b: {type: integer}}}
      - {type: integer}
";

fn client_with(settings: &str, input: &str) -> Client {
    echoing(bundle(settings, &[format!("t\ninput: {input}")])).client()
}

fn client(input: &str) -> Client {
    client_with(TYPES, input)
}

async fn received(client: &Client, arguments: Value) -> Value {
    let result = client.call("t", arguments).await.unwrap();
    assert!(!result.is_error, "{}", result.text());
    serde_json::from_str(result.text()).unwrap()
}

fn faults_of(result: &ToolResult) -> Vec<String> {
    assert_eq!(result.error_code(), Some("INVALID_ARGUMENTS"), "{}", result.text());
    let faults = result.structured["details"]["validation_errors"].as_array().unwrap();
    faults
        .iter()
        .map(|fault| format!("{} {}", fault["path"].as_str().unwrap(), fault["message"].as_str().unwrap()))
        .collect()
}

async fn faults(client: &Client, arguments: Value) -> Vec<String> {
    faults_of(&client.call("t", arguments).await.unwrap())
}

fn one_argument(schema: &str) -> Client {
    client(&format!("{{properties: {{v: {schema}}}}}"))
}

#[tokio::test]
async fn json_in_a_string_is_taken_where_the_string_is_not_allowed() {
    for (schema, sent, taken) in [
        ("{type: integer}", json!("20"), json!(20)),
        ("{type: boolean}", json!("false"), json!(false)),
        ("{type: [integer, 'null']}", json!("null"), json!(null)),
        ("{type: object}", json!("{\"x\":1}"), json!({"x": 1})),
        ("{enum: [1, 2]}", json!("2"), json!(2)),
        ("{type: array, items: {type: number}}", json!(["1.5", 2]), json!([1.5, 2])),
        (
            "{type: array, items: {properties: {n: {type: integer}}}}",
            json!("[{\"n\":\"1\"}]"),
            json!([{"n": 1}]),
        ),
        ("{type: array, prefixItems: [{type: string}, {type: integer}]}", json!(["1", "2"]), json!(["1", 2])),
        ("{type: object, additionalProperties: {type: integer}}", json!({"a/b": "1"}), json!({"a/b": 1})),
        (
            "{type: object, patternProperties: {'^n': {type: integer}}}",
            json!({"n": "1", "s": "1"}),
            json!({"n": 1, "s": "1"}),
        ),
        ("{anyOf: [{enum: [auto]}, {type: integer}]}", json!("20"), json!(20)),
        (
            "{allOf: [{properties: {a: {type: integer}}}, {properties: {b: {type: string}}}]}",
            json!({"a": "1", "b": "1"}),
            json!({"a": 1, "b": "1"}),
        ),
        (
            "{$ref: Filter}",
            json!({"op": "or", "args": [{"op": "top", "rows": "5"}]}),
            json!({"op": "or", "args": [{"op": "top", "rows": 5}]}),
        ),
    ] {
        assert_eq!(
            received(&one_argument(schema), json!({"v": sent})).await,
            json!({"v": taken}),
            "{schema}"
        );
    }
}

#[tokio::test]
async fn a_string_that_is_allowed_stays_a_string_while_another_is_mended() {
    let client = client("{properties: {rows: {type: integer}, either: {type: [string, integer]}, any: {}}}");
    let arguments = received(&client, json!({"rows": "1", "either": "2", "any": "3"})).await;
    assert_eq!(arguments, json!({"rows": 1, "either": "2", "any": "3"}));
}

#[tokio::test]
async fn null_for_an_optional_argument_is_absence_unless_null_is_allowed() {
    let client = client(
        "{required: [query], properties: {query: {type: string}, rows: {type: integer, default: 25},
          next: {type: [string, 'null']}, area: {properties: {x: {type: integer}}}}}",
    );
    let sent = json!({"query": "q", "rows": null, "next": null, "area": {"x": null}});
    assert_eq!(received(&client, sent).await, json!({"query": "q", "next": null, "area": {}}));
    assert_eq!(faults(&client, json!({"query": null})).await, ["/query Expected type string, but got null."]);
    assert_eq!(
        faults(&client, json!({"query": "q", "row": null})).await,
        ["/row There is no such argument. Did you mean rows?"]
    );
}

#[tokio::test]
async fn strict_arguments_are_taken_as_sent() {
    let client = client_with("arguments: strict", "{properties: {a: {type: integer}, b: {type: integer}}}");
    let expected = ["/a Expected type integer, but got string.", "/b Expected type integer, but got null."];
    assert_eq!(faults(&client, json!({"a": "20", "b": null})).await, expected);
}

#[tokio::test]
async fn every_fault_is_listed_and_the_message_repeats_the_first() {
    let client = client("{required: [query], properties: {query: {type: string}, rows: {type: integer}}}");
    let result = client.call("t", json!({"rows": []})).await.unwrap();
    let expected = [
        "/query This argument is required. Expected type string.",
        "/rows Expected type integer, but got array.",
    ];
    assert_eq!(faults_of(&result), expected);
    assert!(
        result.structured["message"]
            .as_str()
            .unwrap()
            .contains("/rows: Expected type integer, but got array.")
    );
    assert_eq!(result.structured["details"]["retry_safe"], true);
}

#[tokio::test]
async fn each_kind_of_fault_says_what_was_expected() {
    let shapes = "{oneOf: [{required: [kind, r], properties: {kind: {const: circle}, r: {type: number}}},
        {required: [kind, side], properties: {kind: {const: square}, side: {type: number}}}]}";
    for (schema, sent, expected) in [
        ("{type: integer}", json!("20 rows"), "/v Expected type integer, but got string."),
        ("{type: integer}", json!(1.5), "/v Expected type integer, but got number."),
        ("{type: string, maxLength: 2}", json!("\"a\""), "/v The number of characters must be at most 2."),
        ("{type: integer, minimum: 10, maximum: 200}", json!(9), "/v Expected a number from 10 to 200."),
        ("{type: integer, minimum: 10, maximum: 200}", json!("201"), "/v Expected a number from 10 to 200."),
        (
            "{type: integer, allOf: [{minimum: 1, maximum: 9}, {maximum: 5}]}",
            json!(0),
            "/v Expected a number from 1 to 5.",
        ),
        (
            "{type: number, exclusiveMinimum: 0, maximum: 1}",
            json!(0),
            "/v Expected a number x such that 0 < x ≤ 1.",
        ),
        ("{type: integer, multipleOf: 5}", json!(7), "/v Expected a multiple of 5."),
        (
            "{type: string, minLength: 3, maxLength: 5}",
            json!("Їж"),
            "/v The number of characters must be from 3 to 5.",
        ),
        (
            "{type: string, pattern: '^\\w+$'}",
            json!("София"),
            "/v Expected text that matches the pattern ^\\w+$.",
        ),
        ("{type: string, format: date}", json!("today"), "/v Expected text in the format date."),
        ("{enum: [pdf, docx]}", json!("PDF"), r#"/v Expected one of these values: "pdf", "docx"."#),
        ("{oneOf: [{const: a}, {const: 2}]}", json!(true), r#"/v Expected one of these values: "a", 2."#),
        ("{type: array, minItems: 2}", json!([1]), "/v The number of items must be at least 2."),
        ("{type: array, uniqueItems: true}", json!([1, 1]), "/v No two items may be the same."),
        (
            "{type: array, contains: {const: 1}}",
            json!([2]),
            r#"/v The value breaks this rule of the schema: contains {"const":1}."#,
        ),
        (
            "{type: array, items: {properties: {'a/b': {type: string}}}}",
            json!([{}, {"a/b": 1.5}]),
            "/v/1/a~1b Expected type string, but got number.",
        ),
        (
            "{properties: {dry_run: {}}}",
            json!({"dryRun": true}),
            "/v/dryRun There is no such argument. Did you mean dry_run?",
        ),
        (
            "{properties: {a: {}, b: {}}}",
            json!({"colour": 1}),
            "/v/colour There is no such argument. These exist: a, b.",
        ),
        (
            "{allOf: [{properties: {left: {}}}, {properties: {right: {}}}]}",
            json!({"left": 1, "rihgt": 1}),
            "/v/rihgt There is no such argument. Did you mean right?",
        ),
        (
            "{properties: {a: {}, b: {}}, dependentRequired: {a: [b]}}",
            json!({"a": 1}),
            "/v/b This argument is required when a is given.",
        ),
        (
            "{properties: {a: {}, b: {}}, not: {required: [a, b]}}",
            json!({"a": 1, "b": 1}),
            "/v These arguments cannot be given together: a, b.",
        ),
        (
            "{properties: {a: {}, b: {}}, if: {required: [a]}, then: {required: [b]}}",
            json!({"a": 1}),
            "/v/b This argument is required.",
        ),
        (
            "{type: object, propertyNames: {maxLength: 1}}",
            json!({"ab": 1}),
            "/v/ab This name is not allowed. The number of characters must be at most 1.",
        ),
        (
            "{anyOf: [{type: string}, {type: array}]}",
            json!(1.5),
            "/v Expected type string | array, but got number.",
        ),
        (
            "{anyOf: [{type: integer, maximum: 5}, {type: 'null'}]}",
            json!(6),
            "/v Expected a number of at most 5.",
        ),
        (shapes, json!({"kind": "square", "side": []}), "/v/side Expected type number, but got array."),
        (
            shapes,
            json!({"kind": "oval", "r": 1}),
            r#"/v/kind Expected one of these values: "circle", "square"."#,
        ),
        (shapes, json!({"kind": "circle"}), "/v/r This argument is required. Expected type number."),
        (
            "{oneOf: [{type: integer}, {minimum: 0}]}",
            json!(1),
            "/v The value fits several of the allowed forms, and must fit exactly one.",
        ),
    ] {
        assert_eq!(faults(&one_argument(schema), json!({"v": sent})).await, [expected], "{schema}");
    }
}

#[tokio::test]
async fn a_choice_between_arguments_names_them() {
    let client = client(
        "{properties: {id: {type: integer}, slug: {type: string}}, oneOf: [{required: [id]}, {required: [slug]}]}",
    );
    assert_eq!(faults(&client, json!({})).await, [" Expected one of these arguments: id, slug."]);
    assert_eq!(
        faults(&client, json!({"id": 1, "slug": "a"})).await,
        [" These arguments cannot be given together: id, slug."]
    );
    assert_eq!(received(&client, json!({"id": "1", "slug": null})).await, json!({"id": 1}));
}

#[tokio::test]
async fn faults_are_told_in_the_language_of_the_endpoint() {
    let settings = "languages: [en, bg, es, uk]\nendpoints: {bg: {language: bg}, es: {language: es}, uk: {language: uk}}";
    let client = client_with(settings, "{properties: {rows: {type: integer, minimum: 1, maximum: 500}}}");
    for (endpoint, expected) in [
        ("bg", "/rows Очаква се число от 1 до 500."),
        ("es", "/rows Se esperaba un número de 1 a 500."),
        ("uk", "/rows Очікується число від 1 до 500."),
    ] {
        assert_eq!(
            faults(&client.clone().with_endpoint(endpoint).unwrap(), json!({"rows": 0})).await,
            [expected]
        );
    }
}

#[tokio::test]
async fn the_answer_to_huge_arguments_is_small_and_repeats_no_value() {
    let client = client(
        "{properties: {text: {type: string, maxLength: 5}, item_id: {type: integer},
          list: {anyOf: [{type: array, items: {type: string}}, {type: 'null'}]}}}",
    );
    let secret = "hunter2".repeat(100_000);
    let mut arguments = json!({"text": secret, "item_id": secret, "list": vec![1.5; 100_000]});
    arguments["a".repeat(1_000_000)] = 1.into();
    let result = client.call("t", arguments).await.unwrap();
    assert_eq!(faults_of(&result).len(), 20);
    assert!(result.text().len() < 4_000 && !result.text().contains("hunter2"), "{}", result.text());
}

#[tokio::test]
async fn a_fault_at_the_bottom_of_a_recursive_union_is_found_without_trying_every_path() {
    let filter =
        (0..25).fold(json!({"op": "top", "rows": []}), |inner, _| json!({"op": "or", "args": [inner]}));
    let expected = format!("/v{}/rows Expected type integer, but got array.", "/args/0".repeat(25));
    assert_eq!(faults(&one_argument("{$ref: Filter}"), json!({"v": filter})).await, [expected]);

    let tree = (0..55).fold(json!("leaf"), |inner, _| json!({"in": inner}));
    let expected = format!("/v{} Expected type integer | object, but got string.", "/in".repeat(55));
    assert_eq!(faults(&one_argument("{$ref: Tree}"), json!({"v": tree})).await, [expected]);
}

#[tokio::test]
async fn repairs_reach_every_item_of_a_long_list_and_the_bottom_of_a_deep_union() {
    let list = one_argument("{type: array, items: {anyOf: [{type: integer}, {type: 'null'}]}}");
    assert_eq!(received(&list, json!({"v": vec!["1"; 10_000]})).await, json!({"v": vec![1; 10_000]}));

    let tree = |leaf: Value| json!({"v": (0..55).fold(leaf, |inner, _| json!({"in": inner, "b": 1}))});
    assert_eq!(received(&one_argument("{$ref: Tree}"), tree("7".into())).await, tree(7.into()));
}

#[tokio::test]
async fn json_in_a_string_cannot_nest_deeper_than_a_message() {
    let nested = format!("{}{}", "[".repeat(100), "]".repeat(100));
    let expected = ["/v Expected type array, but got string."];
    assert_eq!(faults(&one_argument("{type: array}"), json!({"v": nested})).await, expected);
}

#[tokio::test]
async fn no_key_has_a_private_meaning() {
    let sent = json!({"$serde_json::private::RawValue": "[1]"});
    let result = one_argument("{type: object}").call("t", json!({"v": sent})).await.unwrap();
    assert_eq!(result.text(), json!({"v": sent}).to_string());
}

#[tokio::test]
async fn a_missing_requirement_gets_its_own_answer_before_the_schema_is_tested() {
    let settings = "
errors: {EMPTY: {message: Send a query.}}
notices: {FILE_NEEDED: {message: 'Send {inputs}, or go to {url}.', url: 'https://example.com/up'}}";
    let tool = "t
credits: 5
requires: [{any: [query], error: EMPTY}, {any: [file, files], notice: FILE_NEEDED}]
input: {properties: {query: {type: string}, file: {type: string}, files: {type: array}}}";
    let client = echoing(bundle(settings, &[tool])).client();
    for arguments in [json!({"unknown": 1}), json!({"query": " \n"}), json!({"query": null})] {
        assert_eq!(client.call("t", arguments).await.unwrap().error_code(), Some("EMPTY"));
    }
    for files in [json!([]), json!("[]")] {
        let notice = client.call("t", json!({"query": "q", "files": files})).await.unwrap();
        assert_eq!(notice.text(), "FILE_NEEDED: Send file, files, or go to https://example.com/up.");
        assert_eq!(notice.structured["accepted_inputs"], json!(["file", "files"]));
        assert_eq!((notice.is_error, notice.cost), (false, None));
    }
    assert_eq!(client.call("t", json!({"query": "q", "file": "a"})).await.unwrap().cost, Some(5));
}

#[tokio::test]
#[ignore = "needs ../shared"]
async fn nearly_every_invalid_value_of_the_json_schema_suite_gets_a_specific_reason() {
    let template = bundle("arguments: strict", &["t"]);
    let (mut refused, mut vague) = (0, Vec::new());
    for file in std::fs::read_dir(toolcat_test_support::shared("corpus/json-schema-suite")).unwrap() {
        let path = file.unwrap().path();
        let Ok(Value::Array(groups)) = serde_json::from_slice(&std::fs::read(&path).unwrap_or_default())
        else {
            continue;
        };
        for group in groups {
            let schema = group["schema"].to_string().replace(r##""$ref":"#"##, r##""$ref":"#/properties/v"##);
            let has_other_references =
                schema.matches("\"$ref\":").count() != schema.matches("#/properties/v").count();
            if has_other_references
                || ["$id", "$dynamic", "$anchor", "localhost", "%"].iter().any(|word| schema.contains(word))
            {
                continue;
            }
            let inputs = format!(r#"{{"properties":{{"v":{schema}}}}}"#).into();
            let client = echoing(toolcat::Bundle { inputs, ..template.clone() }).client();
            for test in group["tests"].as_array().unwrap().iter().filter(|test| test["valid"] == false) {
                let faults = faults(&client, json!({"v": test["data"]})).await;
                assert!(
                    !faults.is_empty() && faults.iter().all(|fault| fault.starts_with("/v")),
                    "{faults:?}"
                );
                refused += 1;
                if faults.iter().any(|fault| fault.ends_with("does not fit the schema.")) {
                    vague.push(format!("{}: {}", group["description"], test["description"]));
                }
            }
        }
    }
    assert!(refused > 400 && vague.len() * 50 <= refused, "{} of {refused}: {vague:#?}", vague.len());
}

fn matching(rules: Value) -> toolcat::Client {
    echoing(bundle("", &[format!("t\ninput: {}", json!({"properties": {"text": rules}}))])).client()
}

#[tokio::test]
async fn lookaround_gives_the_right_verdict_on_long_text() {
    let long = "a".repeat(200_000);
    for (rules, text, fault) in [
        (
            json!({"pattern": "(?=.*[A-Z])(?=.*[0-9]).{8,}", "maxLength": 64}),
            long.clone(),
            Some("at most 64"),
        ),
        (
            json!({"pattern": "(?=.*[A-Z])(?=.*[0-9]).{8,}"}),
            long[..30_000].into(),
            Some("matches the pattern"),
        ),
        (json!({"pattern": r"^((?!<script)[\s\S])*$"}), long.clone(), None),
        (
            json!({"pattern": r"^((?!<script)[\s\S])*$"}),
            format!("{}<script", &long[..30_000]),
            Some("matches the pattern"),
        ),
        (json!({"pattern": r"^(?=a)(a+)+(?<!a)$"}), long[..50].into(), Some("matches the pattern")),
        (json!({"pattern": "^[a-z]*={0,2}$"}), format!("{long}=="), None),
        (json!({"pattern": r"^(['a]).*\1$"}), long.clone(), None),
    ] {
        let result = matching(rules.clone()).call("t", json!({"text": text})).await.unwrap();
        assert_eq!(result.is_error, fault.is_some(), "{rules}");
        assert!(result.text().contains(fault.unwrap_or_default()), "{rules}: {}", result.text());
    }
}

#[tokio::test]
async fn a_match_that_is_given_up_is_neither_a_match_nor_a_mismatch() {
    let (explosive, text) = (r"^(a|aa)+\1b$", "a".repeat(60));
    for (rules, value) in [
        (json!({"pattern": explosive}), json!(text)),
        (json!({"type": "string", "not": {"pattern": explosive}}), json!(text)),
        (json!({"patternProperties": {explosive: false}}), json!({text.clone(): 1})),
    ] {
        let result = matching(rules.clone()).call("t", json!({"text": value})).await.unwrap();
        assert_eq!(result.error_code(), Some("INVALID_ARGUMENTS"), "{rules}");
        assert!(
            result.text().contains("too long to check") && !result.text().contains("matches"),
            "{result:?}"
        );
    }
}

#[tokio::test]
async fn a_slow_check_holds_up_no_other_call_on_its_thread() {
    let client = matching(json!({"pattern": "(?=a)[ab]{2000}c"}));
    let mut slow = std::pin::pin!(client.call("t", json!({"text": "a".repeat(4 << 20)})));
    tokio::select! {
        biased;
        _ = &mut slow => panic!("the slow check has ended first"),
        quick = client.call("t", json!({})) => assert!(!quick.unwrap().is_error),
    }
    assert!(slow.await.unwrap().text().contains("too long to check"));
}
