//! Examples that are made from schemas.

use serde_json::{Value, json};
use toolcat_codegen::internal::sample;
use toolcat_codegen::internal::schema::{Direction, enforced};
use toolcat_spec::validation;

use crate::{assert_has, assert_lacks, docs, with_tool};

/// The value made for a required argument with this schema, which the server's validator accepts.
#[track_caller]
fn made(schema: &str) -> Option<Value> {
    let types = "types: {Node: {required: [id, next], properties: {id: {type: integer}, \
                 next: {anyOf: [{$ref: Node}, {type: 'null'}]}, all: {type: array, items: {$ref: Node}}}}}";
    let catalog = with_tool(types, &format!("input: {{required: [a], properties: {{a: {schema}}}}}"));
    let tool = &catalog.tools[0];
    let value = sample::input(&catalog, tool)?.to_value();
    let validator =
        validation::compile(&enforced(&catalog, &tool.input, Direction::Input).to_value()).unwrap();
    assert!(validator.is_valid(&value), "{value} does not fit {schema}");
    Some(value["a"].clone())
}

#[test]
fn plain_schemas_get_plain_values() {
    let cases = [
        ("{type: string}", json!("text")),
        ("{type: integer, minimum: 10, default: 25}", json!(25)),
        ("{type: string, examples: [Quijote]}", json!("Quijote")),
        ("{type: [string, 'null'], format: date}", json!("2030-01-15")),
        ("{type: integer, exclusiveMinimum: 10, multipleOf: 4}", json!(12)),
        ("{type: number, exclusiveMinimum: 0, exclusiveMaximum: 1}", json!(0.5)),
        ("{type: array, minItems: 2, uniqueItems: true, items: {type: integer}}", json!([1, 2])),
        (
            "{type: object, minProperties: 2, patternProperties: {'^k': {const: 1}}}",
            json!({"key": 1, "key22": 1}),
        ),
        ("{$ref: Node}", json!({"id": 1, "next": null})),
    ];
    for (schema, expected) in cases {
        assert_eq!(made(schema), Some(expected), "{schema}");
    }
}

#[test]
fn a_value_is_found_for_schemas_that_ask_more() {
    let schemas = [
        "{type: string, minLength: 12, maxLength: 12, pattern: '^[A-Z]{2}-[0-9]+$'}",
        "{type: string, pattern: '^(?=.*[A-Z])(?=.*\\d).{8,}$'}",
        "{type: string, format: email, maxLength: 8}",
        "{type: string, format: uuid, pattern: '^[0-9a-f-]+$'}",
        "{type: string, maxLength: 0}",
        "{type: string, minLength: 3, examples: [x]}",
        "{type: string, enum: [a, bbb], minLength: 2}",
        "{type: integer, maximum: -7, multipleOf: 5}",
        "{type: integer, minimum: 18446744073709551615}",
        "{type: number, minimum: 0.1, maximum: 0.3, multipleOf: 0.25}",
        "{type: integer, not: {enum: [1, 2]}}",
        "{oneOf: [{type: number}, {type: integer}, {type: string}]}",
        "{allOf: [{type: [string, integer]}, {type: number, minimum: 9}]}",
        "{type: array, prefixItems: [{const: x}, {type: boolean}], items: false}",
        "{type: array, contains: {const: 7}, items: {type: integer}, minItems: 2}",
        "{type: object, minProperties: 2, propertyNames: {pattern: '^k'}, additionalProperties: {type: integer}}",
        "{properties: {x: {}, y: {}}, oneOf: [{required: [x]}, {required: [y]}]}",
        "{properties: {x: {}, y: {}}, required: [x], dependentRequired: {x: [y]}}",
        "{properties: {x: {enum: [1]}, y: {}}, required: [x], if: {properties: {x: {const: 1}}}, then: {required: [y]}}",
    ];
    for schema in schemas {
        assert!(made(schema).is_some(), "nothing was made for {schema}");
    }
}

#[test]
fn nothing_is_made_where_no_small_value_fits() {
    let schemas = [
        "{type: string, pattern: '^a$', minLength: 2}",
        "{enum: []}",
        "{type: array, minItems: 1000000000}",
        "{type: string, minLength: 1000000000}",
        "{type: object, minProperties: 1000000000, patternProperties: {'^k': {}}}",
        "{allOf: [{type: string}, {type: integer}]}",
    ];
    for schema in schemas {
        assert_eq!(made(schema), None, "{schema}");
    }
}

#[test]
fn an_example_error_rounds_its_wait_as_the_server_does() {
    let page = |backoff| {
        let tool = format!("concurrency: 1\nbackoff: {backoff}");
        docs(&with_tool("", &tool)).remove("docs/en/tools/find.md").unwrap()
    };
    assert_has(&page("1500ms"), &["in 2 seconds", "\"retry_after\": 2", "\"suggested_backoff_ms\": 1500"]);
    assert_has(&page("0s"), &["\"retry_after\": 1"]);
}

#[test]
fn only_an_example_that_was_made_is_marked() {
    let schemas = "input: {required: [q], properties: {q: {type: string}}}\noutput: {properties: {n: {type: integer}}}\n";
    let page = |examples| {
        docs(&with_tool("", &format!("{schemas}{examples}"))).remove("docs/en/tools/find.md").unwrap()
    };
    assert_has(&page(""), &["\"q\": \"monthly report\"", "\"n\": 1", "generated from the schema"]);
    let written = page("examples: [{input: {q: Quijote}, output: {n: 7}}]");
    assert_has(&written, &["\"q\": \"Quijote\"", "\"n\": 7"]);
    assert_lacks(&written, &["generated from the schema"]);
}

#[test]
fn a_made_example_looks_like_a_real_call_and_a_real_success() {
    let tool = "input: {required: [collection_name, branch], properties: {collection_name: {type: string}, offset: {}, \
                branch: {type: string, description: \"Where to look, e.g. 'next'.\"}, limit: {type: integer}, \
                query: {type: array, items: {type: number}}}}\n\
                output: {properties: {result: {type: boolean}, has_more: {type: boolean}, error: {type: string}, \
                createdAt: {type: string}}}";
    let catalog = with_tool("", tool);
    let input =
        json!({"collection_name": "my_collection", "branch": "next", "limit": 10, "query": [0.2, 0.5, 0.9]});
    assert_eq!(sample::input(&catalog, &catalog.tools[0]).unwrap().to_value(), input);
    let output = json!({"result": true, "has_more": false, "createdAt": "2030-01-15T09:30:00Z"});
    assert_eq!(sample::output(&catalog, &catalog.tools[0]).unwrap().to_value(), output);
}
