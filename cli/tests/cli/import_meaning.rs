//! What `import` makes of a tool, its name and its schemas.

use serde_json::{Value, json};

use crate::harness::{Desk, Ended, tool};

const DRAFT_4: &str = "http://json-schema.org/draft-04/schema#";
const DRAFT_7: &str = "http://json-schema.org/draft-07/schema#";

/// The manifest of one imported tool, and the report.
#[track_caller]
fn import(source: Value) -> (Value, Ended) {
    let desk = Desk::new();
    let ended = desk.import(&json!([source]), "--verbose").exits(0);
    (desk.manifest(source["name"].as_str().unwrap()), ended)
}

/// What becomes of the schema of an argument, in a document with these keywords.
#[track_caller]
fn argument(mut document: Value, schema: Value) -> (Value, Ended) {
    document["properties"] = json!({"it": schema});
    let (manifest, ended) = import(tool("t", document));
    (manifest["input"]["properties"]["it"].clone(), ended)
}

#[test]
fn open_objects_stay_open_and_closed_ones_closed() {
    let object = json!({"type": "object", "properties": {"a": {"type": "string"}}});
    let closed = json!({"type": "object", "properties": {}, "additionalProperties": false});
    let mut source = tool("t", json!({"properties": {"list": {"items": object}, "closed": closed}}));
    source["outputSchema"] = object.clone();
    let (manifest, _) = import(source);
    assert_eq!(manifest["input"]["additionalProperties"], true);
    assert_eq!(manifest["input"]["properties"]["list"]["items"]["additionalProperties"], true);
    assert_eq!(manifest["input"]["properties"]["closed"], closed);
    assert_eq!(manifest["output"], object);
    assert_eq!(manifest["schemas"], Value::Null);
}

#[test]
fn schemas_are_exact_where_the_implied_rules_would_change_them() {
    let untyped = json!({"properties": {"a": {"type": "string"}}});
    let evaluated = json!({"allOf": [{"type": "object", "properties": {}}], "unevaluatedProperties": false});
    for schema in [untyped, evaluated] {
        let (manifest, _) = import(tool("t", json!({"properties": {"it": schema}})));
        assert_eq!(manifest["schemas"], "exact");
        assert_eq!(manifest["input"], json!({"type": "object", "properties": {"it": schema}}));
    }
}

#[test]
fn schemas_are_exact_where_the_implied_rules_would_refuse_them() {
    let output = json!({"type": "object", "required": ["unlisted"], "properties": {"listed": {}}});
    let (manifest, ended) = import(json!({"name": "t", "outputSchema": output}));
    assert_eq!((&manifest["schemas"], &manifest["output"]), (&"exact".into(), &output));
    ended.says("Set `schemas: exact`");
}

#[test]
fn earlier_drafts_are_rewritten() {
    let (text, number) = (json!({"type": "string"}), json!({"type": "number"}));
    for (draft, source, expected) in [
        (
            DRAFT_7,
            json!({"items": [text], "additionalItems": number}),
            json!({"prefixItems": [text], "items": number}),
        ),
        (DRAFT_7, json!({"items": text, "additionalItems": false}), json!({"items": text})),
        (
            DRAFT_7,
            json!({"dependencies": {"a": ["b"], "c": {"required": ["d"]}}}),
            json!({"dependentRequired": {"a": ["b"]}, "dependentSchemas": {"c": {"required": ["d"]}}}),
        ),
        (DRAFT_7, json!({"type": "string", "nullable": true}), json!({"type": ["string", "null"]})),
        (DRAFT_7, json!({"unevaluatedItems": false}), json!({})),
        (
            DRAFT_7,
            json!({"$ref": "#/definitions/Word", "maxLength": 1, "description": "A word."}),
            json!({"$ref": "#/$defs/Word", "description": "A word."}),
        ),
        (
            DRAFT_4,
            json!({"minimum": 1, "exclusiveMinimum": true, "maximum": 5, "exclusiveMaximum": false}),
            json!({"exclusiveMinimum": 1, "maximum": 5}),
        ),
    ] {
        assert_eq!(argument(json!({"$schema": draft, "definitions": {"Word": text}}), source).0, expected);
    }
}

#[test]
fn malformed_and_unknown_keywords_are_repaired_and_reported() {
    let source =
        json!({"type": "INT", "minimum": "1", "description": null, "optional": true, "x-unit": "kg"});
    let (schema, ended) = argument(json!({}), source);
    assert_eq!(schema, json!({"type": "integer", "minimum": 1, "x-unit": "kg"}));
    ended.says("Dropped an unknown keyword:\n  t (optional)").says("t (minimum)");

    let (manifest, _) =
        import(tool("t", json!({"properties": {"a": {"required": true}, "b": {"required": false}}})));
    assert_eq!(manifest["input"]["required"], json!(["a"]));
}

#[test]
fn a_bound_that_cannot_be_read_is_refused_and_not_dropped() {
    let source = tool("t", json!({"properties": {"a": {"maxLength": "short"}}}));
    Desk::new().import(&json!([source]), "").exits(1).says("maxLength");
}

#[test]
fn a_source_cannot_name_rust_code() {
    assert_eq!(argument(json!({}), json!({"x-rust-type": "std::fs::File"})).0, json!({}));
}

#[test]
fn properties_and_data_that_look_like_keywords_survive() {
    let data = json!({"$ref": "#/nowhere", "properties": {}, "nullable": true, "default": 1});
    let names = ["$ref", "$id", "definitions", "properties", "default", "description", "nullable", "<<"];
    let properties: Value =
        names.into_iter().map(|name| (name, json!({"const": data, "default": data}))).collect();
    let (manifest, _) = import(tool("t", json!({"properties": properties})));
    assert_eq!(manifest["input"]["properties"], properties);
}

#[test]
fn only_defaults_that_fail_their_schemas_are_dropped() {
    let properties = json!({
        "default": {"type": "string", "default": null},
        "kept": {"type": "integer", "default": 3},
        "list": {"type": "array", "items": {"type": "string"}, "default": ["a", 1]},
        "size": {"$ref": "#/$defs/Size", "default": 0},
    });
    let size = json!({"type": "integer", "minimum": 1, "default": -1});
    let (manifest, ended) = import(tool("t", json!({"properties": properties, "$defs": {"Size": size}})));
    assert_eq!(manifest.to_string().matches(r#""default":"#).count(), 2, "{manifest:#}");
    assert_eq!(manifest["input"]["properties"]["kept"]["default"], 3);
    ended.says("fails its own schema:\n  t (Size)\n  t (default)\n  t (list)\n  t (size)");
}

#[test]
fn references_of_every_kind_become_plain_ones() {
    let input = json!({
        "$id": "https://example.com/tools/t.json",
        "properties": {
            "from": {"type": "string"},
            "to": {"$ref": "#/properties/from"},
            "inner": {"$ref": "t.json"},
            "size": {"$ref": "urn:example:sizes#small"},
            "moved": {"$ref": "#/definitions/Sizes"},
            "lost": {"$ref": "#/$defs/Lost", "description": "Gone."},
        },
        "$defs": {"Sizes": {"$id": "urn:example:sizes", "$defs": {"a/b": {"$anchor": "small", "maximum": 3}}}},
    });
    let (manifest, ended) = import(tool("t", input));
    let expected = json!({
        "from": {"$ref": "#/$defs/From"},
        "to": {"$ref": "#/$defs/From"},
        "inner": {"$ref": "#"},
        "size": {"$ref": "#/$defs/a_b"},
        "moved": {"$ref": "#/$defs/Sizes"},
        "lost": {"description": "Gone."},
    });
    assert_eq!(manifest["input"]["properties"], expected);
    assert_eq!(
        manifest["input"]["$defs"],
        json!({"From": {"type": "string"}, "a_b": {"maximum": 3}, "Sizes": {}})
    );
    ended.says("t (#/$defs/Lost)");
}

#[test]
fn a_reference_to_another_file_never_captures_a_shared_type() {
    let desk = Desk::new();
    desk.write("shop/catalog.yaml", "format: 1\nname: shop\ntypes: {Book: {type: string}}\n");
    desk.import(&json!([tool("t", json!({"properties": {"a": {"$ref": "Book"}}}))]), "").exits(1);
}

#[test]
fn roots_become_objects() {
    let open = json!({"type": "object", "additionalProperties": true});
    assert_eq!(import(json!({"name": "t"})).0["input"], open);
    assert_eq!(import(json!({"name": "t", "inputSchema": {"$schema": DRAFT_7}})).0["input"], open);
    let alias = json!({"$ref": "#/definitions/In", "definitions": {"In": open}});
    assert_eq!(import(json!({"name": "t", "inputSchema": alias})).0["input"], open);

    // Only the root is narrowed: what refers to it may still be any value.
    let recursive = json!({"additionalProperties": {"$ref": "#"}});
    let inner = json!({"additionalProperties": {"$ref": "#/$defs/Root"}});
    assert_eq!(import(json!({"name": "t", "inputSchema": recursive})).0["input"]["$defs"]["Root"], inner);

    let (manifest, _) = import(json!({"name": "t", "outputSchema": {"type": "array"}}));
    assert_eq!(manifest["output"]["properties"], json!({"result": {"type": "array"}}));
}

#[test]
fn definitions_are_shared_only_if_all_that_they_reach_agrees() {
    let with_leaf = |name, leaf| {
        let node = json!({"type": "array", "prefixItems": [{"$ref": "#/$defs/Leaf"}], "items": {"$ref": "#/$defs/Node"}});
        let definitions = json!({"Node": node, "Leaf": {"type": leaf}, "Up": {"$ref": "#"}});
        let properties = json!({"tree": {"$ref": "#/$defs/Node"}, "up": {"$ref": "#/$defs/Up"}});
        tool(name, json!({"properties": properties, "$defs": definitions}))
    };
    let desk = Desk::new();
    desk.import(&json!([with_leaf("a", "string"), with_leaf("b", "integer"), with_leaf("c", "string")]), "")
        .exits(0);
    let node = json!({"type": "array", "prefixItems": [{"$ref": "Leaf"}], "items": {"$ref": "Node"}});
    assert_eq!(desk.yaml("shop/catalog.yaml")["types"], json!({"Leaf": {"type": "string"}, "Node": node}));
    assert_eq!(desk.manifest("a")["input"]["$defs"], json!({"Up": {"$ref": "#"}}));
    assert_eq!(desk.manifest("b")["input"]["$defs"]["Leaf"], json!({"type": "integer"}));
}

#[test]
fn a_tool_is_published_with_its_title_annotations_icons_and_meta() {
    let hints = [(true, false), (false, false), (false, true)];
    let tools = hints.map(|(read_only, destructive)| {
        let mut source = tool(&format!("t_{read_only}_{destructive}"), json!({}));
        source["title"] = "The tool".into();
        source["annotations"] =
            json!({"title": "It", "readOnlyHint": read_only, "destructiveHint": destructive, "openWorldHint": false});
        source["icons"] = json!([{"src": "https://example.com/a.png", "sizes": ["48x48"]}]);
        source["_meta"] = json!({"example.com/ui": {"on": [1, null]}});
        source
    });
    let desk = Desk::new();
    desk.import(&json!(tools), "").exits(0);
    desk.run("generate shop --out out").exits(0);
    let list: Value = serde_json::from_str(&desk.read("out/tools.json")).unwrap();
    for (source, effect) in tools.iter().zip(["read", "write", "destructive"]) {
        assert_eq!(desk.manifest(source["name"].as_str().unwrap())["effect"], effect);
        let published =
            list["tools"].as_array().unwrap().iter().find(|tool| tool["name"] == source["name"]).unwrap();
        for key in ["title", "annotations", "icons", "_meta"] {
            assert_eq!(published[key], source[key], "{key}");
        }
    }
}

#[test]
fn names_become_legal_distinct_and_stable() {
    let long = "operation_".repeat(7);
    let (first, second) = (format!("{long}first"), format!("{long}second"));
    let sources = ["a/b", "a_b", "a b!", "Get", "get", "пошук", "списък", "..", &first, &second];
    let names = |sources: &mut dyn Iterator<Item = &&str>| {
        let desk = Desk::new();
        let tools: Value = sources.map(|name| json!({"name": name})).collect();
        desk.import(&tools, "").exits(0);
        desk.import(&tools, "").exits(0).says("unchanged");
        let tools = toolcat_codegen::internal::load(desk.path("shop")).unwrap().catalog.tools;
        tools
            .into_iter()
            .map(|tool| (tool.description.source, tool.name))
            .collect::<std::collections::BTreeMap<_, _>>()
    };
    let all = names(&mut sources.iter());
    assert_eq!(all.len(), sources.len());
    assert!(all.values().all(|name| name.len() <= 64), "{all:?}");
    assert_eq!((&*all["a_b"], &*all["Get"]), ("a_b", "Get"));
    assert_eq!(names(&mut sources[9..].iter())[&second], all[&second]);
    assert_eq!(names(&mut sources[..1].iter())["a/b"], "a_b");
}
