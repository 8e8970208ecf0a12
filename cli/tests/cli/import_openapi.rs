//! What import makes of an OpenAPI document.

use serde_json::{Value, json};

use crate::harness::{Desk, Ended};

/// Imports a YAML document with these lines after its head.
pub fn import(lines: &str, options: &str) -> (Desk, Ended) {
    let desk = Desk::new();
    desk.write("api.yaml", format!("openapi: 3.0.3\ninfo: {{title: Shop}}\n{lines}"));
    let ended = desk.run(&format!("import api.yaml --out shop {options}"));
    (desk, ended)
}

/// The manifest of one operation, and the catalog's types.
pub fn converted(line: &str, operation: &str, schemas: &str) -> (Value, Value) {
    let (method, path) = line.split_once(' ').unwrap();
    let lines = format!(
        "paths: {{'{path}': {{{method}: {{operationId: t, {operation}}}}}}}\ncomponents: {{schemas: {{{schemas}}}}}"
    );
    let (desk, ended) = import(&lines, "");
    ended.exits(0);
    (desk.manifest("t"), desk.yaml("shop/catalog.yaml")["types"].take())
}

fn body(media_type: &str, schema: &str) -> String {
    format!("requestBody: {{content: {{'{media_type}': {{schema: {schema}}}}}}}")
}

fn answer(schema: &str) -> String {
    format!("responses: {{200: {{content: {{application/json: {{schema: {schema}}}}}}}}}")
}

pub fn keys(map: &Value) -> Vec<&str> {
    let mut keys: Vec<_> = map.as_object().unwrap().keys().map(String::as_str).collect();
    keys.sort();
    keys
}

#[test]
fn parameters_keep_their_places_under_names_that_hosts_take() {
    let parameters = "parameters: [{name: id, in: path}, {name: id, in: query}, {name: $top, in: query}, {name: q, in: query},\
        {name: tags, in: query, explode: false, schema: {type: array}}, {name: f, in: query, style: deepObject, schema: {type: object}},\
        {name: X-Trace-Id, in: header}, {name: Authorization, in: header, required: true}, {name: s, in: cookie}]";
    let (tool, _) = converted("get /books/{id}", parameters, "");
    let query =
        json!({"id": "query_id", "$top": "top", "tags": {"explode": false}, "f": {"style": "deep_object"}});
    assert_eq!(
        tool["http"],
        json!({"request": "GET /books/{id}", "query": query, "headers": {"X-Trace-Id": "x_trace_id"}})
    );
    assert_eq!(keys(&tool["input"]["properties"]), ["f", "id", "q", "query_id", "tags", "top", "x_trace_id"]);
    assert_eq!((&tool["input"]["required"], &tool["effect"]), (&json!(["id"]), &json!("read")));
}

#[test]
fn a_body_is_its_fields_or_one_argument() {
    for (media_type, schema, expected) in [
        ("application/json", "{properties: {a: {}}}", json!(null)),
        (
            "application/json",
            "{allOf: [{properties: {id: {}}}, {properties: {a: {default: 1}}}]}",
            json!({"fields": {"id": "body_id"}, "defaults": false}),
        ),
        (
            "application/json-patch+json",
            "{type: array}",
            json!({"type": "application/json-patch+json", "argument": "body"}),
        ),
        ("application/json", "{properties: {a: {}}, minProperties: 1}", json!({"argument": "body"})),
        ("application/x-www-form-urlencoded", "{properties: {a: {}}}", json!("form")),
        (
            "image/png",
            "{type: string, format: binary}",
            json!({"format": "binary", "type": "image/png", "argument": "body"}),
        ),
        ("text/csv", "{type: string}", json!({"format": "text", "type": "text/csv", "argument": "body"})),
        (
            "multipart/form-data",
            "{properties: {scan: {type: string, format: binary}}}",
            json!({"format": "multipart", "fields": {"scan": {"style": "file", "filename": "scan_filename"}}}),
        ),
    ] {
        let (tool, _) = converted("post /books/{id}", &body(media_type, schema), "");
        assert_eq!(
            (tool["http"].get("body").unwrap_or(&Value::Null), &tool["effect"]),
            (&expected, &json!("destructive")),
            "{schema}"
        );
    }
}

#[test]
fn a_type_has_a_form_for_requests_only_if_it_differs_there() {
    let schemas = "Tag: {type: string, nullable: true, enum: [a]}, Shelf: {properties: {owner: {$ref: '#/components/schemas/User'}}},\
        User: {required: [id, password], properties: {id: {readOnly: true}, password: {writeOnly: true}, tag: {$ref: '#/components/schemas/Tag'},\
        home: {nullable: true, allOf: [{$ref: '#/components/schemas/Shelf'}]}}}, Unused: {type: string}";
    let user = "{$ref: '#/components/schemas/User'}";
    let (tool, types) =
        converted("put /u", &format!("{}, {}", body("application/json", user), answer(user)), schemas);
    assert_eq!(keys(&types), ["Shelf", "ShelfInput", "Tag", "User", "UserInput"]);
    assert_eq!(
        (keys(&tool["input"]["properties"]), &tool["input"]["required"]),
        (vec!["home", "password", "tag"], &json!(["password"]))
    );
    assert_eq!(
        (keys(&types["User"]["properties"]), &types["User"]["required"]),
        (vec!["home", "id", "tag"], &json!(["id"]))
    );
    assert_eq!(
        types["UserInput"]["properties"]["home"],
        json!({"anyOf": [{"allOf": [{"$ref": "ShelfInput"}]}, {"type": "null"}]})
    );
    assert_eq!(types["Tag"], json!({"type": ["string", "null"], "enum": ["a", null]}));
}

#[test]
fn subtypes_that_extend_their_own_union_do_not_loop() {
    let schemas = "Pet: {properties: {kind: {}}, discriminator: {propertyName: kind}, oneOf: [{$ref: '#/components/schemas/Cat'}]},\
        Cat: {allOf: [{$ref: '#/components/schemas/Pet'}, {properties: {lives: {}}}]}";
    let (tool, types) =
        converted("get /p", &answer("{type: array, items: {$ref: '#/components/schemas/Pet'}}"), schemas);
    assert_eq!(
        (&types["Pet"]["anyOf"], &types["Cat"]["allOf"][0]),
        (&json!([{"$ref": "Cat"}]), &json!({"$ref": "PetBase"}))
    );
    assert_eq!((&tool["http"]["result"], keys(&types["PetBase"])), (&json!("result"), vec!["properties"]));
}

#[test]
fn a_rule_that_cannot_be_enforced_costs_no_tool() {
    let schemas = "A: {required: [unlisted], properties: {p: {type: string, pattern: '(', maxLength: 3}, d: {type: integer, default: x}}},\
        Loop: {$ref: '#/components/schemas/Loop'}";
    let fields = "{properties: {a: {$ref: '#/components/schemas/A'}, b: {$ref: '#/components/schemas/Loop'}, c: {$ref: 'other.yaml'}}}";
    let (tool, types) = converted("post /a", &body("application/json", fields), schemas);
    let properties = json!({"p": {"type": "string", "maxLength": 3}, "d": {"type": "integer"}});
    assert_eq!(
        types["A"],
        json!({"required": ["unlisted"], "properties": properties, "additionalProperties": true})
    );
    assert_eq!((&types["Loop"], &tool["input"]["properties"]["c"]), (&json!({}), &json!({})));
}

#[test]
fn what_cannot_be_mapped_is_listed_with_the_reason() {
    let lines = format!(
        "servers: [{{url: 'https://example.com/v1'}}]\npaths:\n  /ok: {{get: {{}}, trace: {{}}}}\n  /far: {{$ref: 'far.yaml'}}\n  \
         /a: {{get: {{parameters: [{{name: s, in: cookie, required: true}}]}}, put: {{{}}}, post: {{servers: [{{url: /x}}]}}}}\n  \
         /b?x=1: {{get: {{}}}}",
        body("application/xml", "{type: object}")
    );
    let (desk, ended) = import(&lines, "");
    (ended.exits(0).says("Imported 2 tools").says("Could not map 5 operations"))
        .says("TRACE /ok: a binding cannot use the method")
        .says("/far: `far.yaml` names a file that does not exist")
        .says("GET /a: it needs the cookie parameter `s`")
        .says("PUT /a: its body is an object written as `application/xml`")
        .says("POST /a: it has a server of its own")
        .says("SHOP_BACKEND_URL: the API's address (the document says https://example.com/v1)");
    assert!(
        desk.files("shop")
            .iter()
            .all(|(path, text)| path.ends_with(".schema.json") || !text.contains("example.com"))
    );
}

#[test]
fn names_are_distinct_and_short_whatever_is_selected() {
    let long = "x".repeat(70);
    let lines = format!(
        "paths:\n  /books/{{id}}: {{get: {{tags: [Our Books]}}, put: {{operationId: save, tags: [Our Books, Admin]}}}}\n  \
         /shelves: {{put: {{operationId: Save}}, get: {{operationId: {long}a}}, head: {{operationId: {long}b}}, post: {{operationId: a.b/c}}}}"
    );
    let manifests = |options| {
        let (desk, ended) = import(&lines, options);
        ended.exits(0);
        Vec::from_iter(
            desk.files("shop/tools")
                .into_keys()
                .map(|path| path["shop/tools/".len()..path.len() - ".yaml".len()].to_owned()),
        )
    };
    let all = manifests("");
    assert_eq!(
        all[..4],
        ["Save_put_shelves", "a_b_c", "our_books/get_books_by_id", "our_books/save_put_books_by_id"]
    );
    assert_eq!((all.len(), all[4].len(), all[5].len()), (6, 64, 64));
    assert_eq!(manifests("--tag admin"), all[3..4]);
    assert_eq!(manifests("--path /books/*"), all[2..4]);
    import(&lines, "--verbose").1.says("a_b_c (was a.b/c)");
    import(&lines, "--tag book").1.exits(2).says("Our Books");
    import(&lines, "--path /book").1.exits(2).says("/books/{id}");
}

#[test]
fn the_commonest_scheme_carries_the_credentials() {
    let lines = "security: [{key: []}]\npaths: {/a: {get: {parameters: [{name: x-key, in: header}]}}}\n\
        components: {securitySchemes: {jwt: {type: http, scheme: bearer}, key: {type: apiKey, in: header, name: X-Key}}}";
    let (desk, _) = import(lines, "");
    assert_eq!(desk.yaml("shop/catalog.yaml")["backend"]["auth"], json!({"header": "X-Key"}));
    assert_eq!(desk.manifest("get_a")["http"], "GET /a");
}

#[test]
fn a_document_that_cannot_be_imported_gets_its_line_and_cause() {
    for (text, place, cause) in [
        ("info: {}\nswagger: '1.2'", "api.yaml:2", "not OpenAPI 3 or Swagger 2.0"),
        ("paths: {}\nopenapi: 4.0.0", "api.yaml:2", "not OpenAPI 3"),
        ("openapi: 3.1.0\npaths: {}", "api.yaml:2", "0 operations"),
        ("openapi: 3.1.0\npaths: {}\npaths: {}", "api.yaml:3", "paths"),
        ("", "api.yaml:1", "this file is empty"),
        ("# Nothing yet.\n", "api.yaml:1", "this file is empty"),
        ("openapi: 3.1.0\np\0a\0t\0h\0s\0:\0", "api.yaml:2", "UTF-16"),
    ] {
        let desk = Desk::new();
        desk.write("api.yaml", text).run("import api.yaml --out shop").exits(1).says(place).says(cause);
        assert!(!desk.path("shop").exists());
    }
}
