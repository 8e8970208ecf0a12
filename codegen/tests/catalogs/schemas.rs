//! What is published to clients, and what is enforced.

use serde_json::{Value, json};
use toolcat_codegen::internal::emit;
use toolcat_spec::envelope::{self, Occurrence};
use toolcat_spec::{Builtin, Contract, validation};

use crate::load_one;

struct Schemas {
    listed: Value,
    input: Value,
    output: Value,
    contract: Contract,
}

fn schemas(catalog: &str, tool: &str) -> Schemas {
    let bundle = emit::bundle(&load_one(catalog, tool).unwrap().catalog);
    let [listed] = serde_json::from_str(&bundle.listings[0]).unwrap();
    let [input, output] = [&bundle.inputs, &bundle.outputs].map(|line| serde_json::from_str(line).unwrap());
    Schemas { listed, input, output, contract: serde_json::from_str(&bundle.contract).unwrap() }
}

#[track_caller]
fn assert_fits(schema: &Value, valid: &[Value], invalid: &[Value]) {
    let validator = validation::compile(schema).unwrap();
    valid.iter().for_each(|value| assert!(validator.is_valid(value), "{value} should fit {schema}"));
    invalid.iter().for_each(|value| assert!(!validator.is_valid(value), "{value} should not fit {schema}"));
}

impl Schemas {
    fn error(&self) -> Value {
        let details =
            json!({"retry_after": 1, "resets_at": "2030-01-01T00:00:00Z"}).as_object().unwrap().clone();
        let error = self.contract.error(Builtin::QuotaExceeded.id());
        Occurrence { error, retry_safe: true, caution: "", details, args: &[] }
            .into_object(0, &self.contract.locales[0])
            .into()
    }
}

#[test]
fn an_output_schema_takes_the_success_value_and_the_error_and_nothing_else() {
    let types = "types: {Total: {required: [total], properties: {total: {type: integer}}, additionalProperties: false}, \
        Coded: {required: [code], properties: {code: {type: integer}}}}";
    for (output, success) in [
        (
            "{required: [total], properties: {total: {type: integer}}, additionalProperties: false}",
            json!({"total": 1}),
        ),
        ("{$ref: Total}", json!({"total": 1})),
        (
            "{required: [code, hint], properties: {code: {type: integer}, hint: {type: array}}}",
            json!({"code": 1, "hint": []}),
        ),
        ("{oneOf: [$ref: Total, $ref: Coded]}", json!({"code": 1})),
        ("{allOf: [$ref: Coded], unevaluatedProperties: false}", json!({"code": 1})),
        ("{minProperties: 1, additionalProperties: {type: array}}", json!({"message": [], "retryable": []})),
        ("{required: [a], properties: {a: {}}, additionalProperties: true}", json!({"a": 1, "code": 200})),
        ("{required: [x_a], patternProperties: {'^x_': {}}, additionalProperties: false}", json!({"x_a": 1})),
        (
            "{required: [next], properties: {next: {anyOf: [$ref: '#', type: 'null']}}}",
            json!({"next": {"next": null}}),
        ),
    ] {
        let tool = schemas(types, &format!("output: {output}"));
        let published = &tool.listed["outputSchema"];
        assert_eq!(published["type"], "object");
        assert!(
            published["properties"]["retryable"].is_object()
                && published["properties"]["http_status"].is_object()
        );
        assert_fits(published, &[success.clone(), tool.error()], &[json!({})]);
        assert_fits(&tool.output, &[success], &[json!({})]);
    }
}

#[test]
fn a_field_named_like_the_envelopes_is_published_with_both_types() {
    let published =
        &schemas("", "output: {properties: {code: {type: integer}}}").listed["outputSchema"]["properties"];
    assert_eq!(published["code"], json!({"anyOf": [{"type": "integer"}, {"type": "string"}]}));
    assert_eq!(
        (&published["retryable"]["type"], &published["http_status"]["type"]),
        (&json!("boolean"), &json!("integer"))
    );
}

#[test]
fn a_success_value_that_clients_would_refuse_is_not_enforced_as_valid() {
    let tool = schemas("", "output: {properties: {total: {}}}");
    let clash = [json!({"total": 1, "message": 5})];
    assert_fits(&tool.listed["outputSchema"], &[], &clash);
    assert_fits(&tool.output, &[], &clash);
}

#[test]
fn a_notice_fits_the_output_schema() {
    let tool = "input: {properties: {file: {}}}\nrequires: [{any: file, notice: UPLOAD}]\n\
        output: {required: [text], properties: {text: {}}, additionalProperties: false}";
    let tool = schemas("notices: {UPLOAD: {message: Send it., url: 'https://example.com'}}", tool);
    let (_, notice) =
        envelope::notice(&tool.contract.notices[0], &["file".into()], 0, &tool.contract.locales[0]);
    assert_fits(&tool.listed["outputSchema"], &[notice.into()], &[]);
}

#[test]
fn a_tool_without_schemas_takes_no_arguments_and_publishes_no_output() {
    for tool in ["", "input: {type: object}"] {
        let tool = schemas("", tool);
        assert_eq!(tool.listed["inputSchema"], json!({"type": "object", "properties": {}}));
        assert_eq!(tool.listed.get("outputSchema"), None);
        assert_fits(&tool.input, &[json!({})], &[json!({"dry_rnu": true})]);
    }
}

#[test]
fn a_rule_at_the_root_is_enforced_but_published_flat() {
    let tool =
        schemas("", "input: {properties: {id: {}, slug: {}}, oneOf: [required: [id], required: [slug]]}");
    let flat = json!({"type": "object", "properties": {"id": {}, "slug": {}}, "additionalProperties": false});
    assert_eq!(tool.listed["inputSchema"], flat);
    assert_fits(&tool.input, &[json!({"id": 1})], &[json!({}), json!({"id": 1, "slug": "a"})]);

    let branch =
        |kind| format!("{{required: [kind, {kind}], properties: {{kind: {{const: {kind}}}, {kind}: {{}}}}}}");
    let tool = schemas("", &format!("input: {{oneOf: [{}, {}]}}", branch("a"), branch("b")));
    let kinds = ["a", "b"].map(|kind| json!({"type": "string", "enum": [kind]}));
    let flat = json!({
        "type": "object",
        "properties": {"kind": {"anyOf": kinds}, "a": {}, "b": {}},
        "required": ["kind"],
        "additionalProperties": false,
    });
    assert_eq!(tool.listed["inputSchema"], flat);
    assert_fits(&tool.input, &[json!({"kind": "b", "b": 1})], &[json!({"kind": "b", "b": 1, "a": 1})]);
}

#[test]
fn a_flat_root_takes_every_call_that_is_valid() {
    for (input, valid) in [
        (
            "{properties: {a: {}, n: {}}, if: {required: [a]}, then: {properties: {n: {type: integer}}}}",
            json!({"n": "x"}),
        ),
        (
            "{properties: {n: {}}, anyOf: [{properties: {n: {type: integer}}}, {required: [n]}]}",
            json!({"n": "x"}),
        ),
        ("{anyOf: [{properties: {a: {}}}, {additionalProperties: true}]}", json!({"b": 1})),
    ] {
        let tool = schemas("", &format!("input: {input}"));
        assert_fits(&tool.input, std::slice::from_ref(&valid), &[]);
        assert_fits(&tool.listed["inputSchema"], &[valid], &[]);
    }
}

#[test]
fn unknown_arguments_are_refused_at_every_depth_unless_the_schema_allows_them() {
    let types = "types: {Named: {properties: {name: {}}}}";
    for (field, valid, invalid) in [
        ("{$ref: Named}", json!({"name": 1}), json!({"nmae": 1})),
        ("{items: {properties: {a: {}}}}", json!([{"a": 1}]), json!([{"b": 1}])),
        (
            "{allOf: [$ref: Named, properties: {a: {}}]}",
            json!({"name": 1, "a": 1}),
            json!({"name": 1, "b": 1}),
        ),
        ("{$ref: Named, properties: {a: {}}}", json!({"name": 1, "a": 1}), json!({"b": 1})),
        ("{anyOf: [$ref: Named, type: 'null']}", json!({"name": 1}), json!({"b": 1})),
        ("{properties: {a: {}}, additionalProperties: {type: integer}}", json!({"b": 1}), json!({"b": "x"})),
        (
            "{properties: {a: {}, b: {}}, not: {required: [a], properties: {a: {const: 1}}}}",
            json!({"a": 2}),
            json!({"a": 1, "b": 1}),
        ),
    ] {
        let tool = schemas(types, &format!("input: {{properties: {{field: {field}}}}}"));
        for schema in [&tool.input, &tool.listed["inputSchema"]] {
            assert_fits(schema, &[json!({"field": valid})], &[json!({"field": invalid})]);
        }
    }
    let exact = schemas("", "schemas: exact\ninput: {properties: {field: {properties: {a: {}}}}}");
    assert_fits(&exact.input, &[json!({"field": 1, "other": 1}), json!({"field": {"b": 1}})], &[]);
}

#[test]
fn what_is_published_has_no_boolean_schema_no_dialect_and_no_plain_reference() {
    let input = "input: {$schema: 'https://json-schema.org/draft/2020-12/schema', $defs: {id: {$anchor: id, type: integer}}, \
        properties: {extra: true, none: false, id: {$ref: '#id', description: Which.}, $ref: {}, type: {x-rust-type: u8}}}";
    let expected = json!({"extra": {}, "none": {"not": {}}, "id": {"type": "integer", "description": "Which."}, "$ref": {}, "type": {}});
    let portable = json!({"type": "object", "properties": expected, "additionalProperties": false});
    assert_eq!(schemas("", input).listed["inputSchema"], portable);

    let written = &schemas("", &format!("publish: as_written\n{input}")).listed["inputSchema"];
    assert_eq!(written["$schema"], "https://json-schema.org/draft/2020-12/schema");
    assert_eq!(written["$defs"], json!({"id": {"$anchor": "id", "type": "integer"}}));
}

#[test]
fn a_schema_carries_just_the_recursive_definitions_that_it_reaches() {
    let types = "types: {Unused: {}, Label: {type: string}, Tree: {properties: {label: {$ref: Label}, kids: {items: {$ref: Tree}}}}}";
    let published = &schemas(types, "input: {properties: {tree: {$ref: Tree}}}").listed["inputSchema"];
    assert_eq!(published["properties"]["tree"], json!({"$ref": "#/$defs/Tree"}));
    assert_eq!(published["$defs"].as_object().unwrap().keys().collect::<Vec<_>>(), ["Tree"]);
    assert_fits(
        published,
        &[json!({"tree": {"kids": [{"label": "a"}]}})],
        &[json!({"tree": {"kids": [{"label": 1}]}})],
    );
}

#[test]
fn a_chain_of_references_does_not_grow_when_it_is_published() {
    let link = |n: usize| format!("  T{}: {{properties: {{a: {{$ref: T{n}}}, b: {{$ref: T{n}}}}}}}\n", n + 1);
    let types = format!("types:\n  T0: {{type: integer}}\n{}", (0..900).map(link).collect::<String>());
    let tool = schemas(&types, "input: {$ref: T900}\noutput: {$ref: T900}");
    assert!(tool.listed.to_string().len() < 300 * 900);
    assert_fits(&tool.input, &[json!({"a": {"b": {}}})], &[json!({"a": {"c": {}}})]);
}
