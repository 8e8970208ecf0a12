//! What import makes of the habits of real documents: credentials, selections, slashes and examples.

use serde_json::{Value, json};

use crate::harness::Desk;
use crate::import_openapi::{converted, import, keys};

#[test]
fn the_best_scheme_is_picked_and_its_form_is_told() {
    let query = "q: {type: apiKey, in: query, name: access_token}";
    let header = |description| {
        format!("h: {{type: apiKey, in: header, name: Authorization, description: '{description}'}}")
    };
    let flow = "o: {type: oauth2, flows: {clientCredentials: {tokenUrl: 'https://example.com/t'}}}";
    for (security, schemes, auth, says) in [
        (
            "{q: []}, {b: []}, {h: []}",
            format!(
                "{query}, b: {{type: http, scheme: basic}}, {}",
                header(r#"It takes the prefix "Token"."#)
            ),
            json!({"header": "Authorization", "prefix": "Token"}),
            "sent as `Authorization: Token TOKEN`",
        ),
        (
            "{h: []}",
            header("Send `Key <your key>`."),
            json!({"header": "Authorization", "prefix": "Key"}),
            "`h`",
        ),
        ("{h: []}", header("A Bearer token."), json!("bearer"), "the token alone"),
        (
            "{h: []}, {q: []}",
            format!("{query}, {}", header("Deprecated.")),
            json!({"query": "access_token"}),
            "`q`",
        ),
        (
            "{o: [read]}",
            flow.to_owned(),
            json!({"oauth": "client_credentials", "scope": ["read"]}),
            "SHOP_BACKEND_CLIENT_ID",
        ),
        (
            "{c: []}",
            "c: {type: apiKey, in: cookie, name: s}".to_owned(),
            json!("bearer"),
            "only other credentials",
        ),
    ] {
        let lines = format!(
            "security: [{security}]\ncomponents: {{securitySchemes: {{{schemes}}}}}\npaths: {{/a: {{get: {{}}}}}}"
        );
        let (desk, ended) = import(&lines, "");
        ended.exits(0).says(says);
        let backend = &desk.yaml("shop/catalog.yaml")["backend"];
        assert_eq!((&backend["auth"], &backend["reasons"]), (&auth, &json!(true)));
    }
}

#[test]
fn keys_that_are_required_together_are_all_sent_and_none_is_an_argument() {
    let lines = "security: [{id: [], key: []}]\n\
        components: {securitySchemes: {id: {type: apiKey, in: header, name: X-App-Id}, key: {type: apiKey, in: query, name: key}}}\n\
        paths: {/a: {get: {parameters: [{name: key, in: query}, {name: X-Api-Secret, in: header, required: true},\
        {name: access_token, in: query}, {name: token, in: query}]}}}";
    let (desk, ended) = import(lines, "");
    ended.exits(0).says("SHOP_BACKEND_KEY: the value of the query parameter `key`");
    let backend = &desk.yaml("shop/catalog.yaml")["backend"];
    assert_eq!(backend["auth"], json!({"header": "X-App-Id"}));
    assert_eq!(backend["query"], json!({"key": {"env": "SHOP_BACKEND_KEY"}}));
    assert_eq!(backend["headers"], json!({"X-Api-Secret": {"env": "SHOP_BACKEND_API_SECRET"}}));
    assert_eq!(keys(&desk.manifest("get_a")["input"]["properties"]), ["token"]);
}

#[test]
fn a_key_that_operations_require_is_sent_or_else_stays_an_argument() {
    let lines = "security: [{a: []}, {b: []}]\n\
        components: {securitySchemes: {a: {type: apiKey, in: query, name: key}, b: {type: apiKey, in: query, name: token}}}\n\
        paths: {/a: {get: {parameters: [{name: key, in: query, required: true}, {name: token, in: query, required: true}]}}}";
    let (desk, _) = import(lines, "");
    assert_eq!(keys(&desk.yaml("shop/catalog.yaml")["backend"]["query"]), ["token"]);
    assert_eq!(desk.manifest("get_a")["input"], json!(null));

    desk.write("shop/catalog.yaml", "format: 1\nname: shop\nbackend: {auth: {query: key}}\n");
    desk.run("import api.yaml --out shop").exits(0).says("The document suggests");
    assert_eq!(desk.manifest("get_a")["input"]["required"], json!(["token"]));
}

#[test]
fn one_token_is_sent_once_and_is_no_argument_anywhere() {
    let token = "{name: token, in: query, required: true, description: Authentication token.}";
    let form = "{properties: {token: {description: Authentication token.}, text: {}}}";
    let lines = format!(
        "security: [{{a: [], b: []}}]\n\
         components: {{securitySchemes: {{a: {{type: oauth2}}, b: {{type: oauth2}}, c: {{type: apiKey, in: query, name: key}}}}}}\n\
         paths: {{/a: {{get: {{parameters: [{token}, {{name: key, in: query}}]}}, delete: {{parameters: [{token}]}},\
         post: {{requestBody: {{content: {{application/x-www-form-urlencoded: {{schema: {form}}}}}}}}}}}}}"
    );
    let (desk, ended) = import(&lines, "");
    ended.exits(0).says("get_a (token), post_a (token)");
    assert_eq!(keys(&desk.yaml("shop/catalog.yaml")["backend"]), ["auth", "errors", "reasons"]);
    assert_eq!(keys(&desk.manifest("get_a")["input"]["properties"]), ["key"]);
    assert_eq!(keys(&desk.manifest("post_a")["input"]["properties"]), ["text"]);
}

#[test]
fn a_merge_patch_is_sent_where_it_is_offered_and_a_scheme_makes_no_other_server() {
    let lines = "servers: [{url: //example.com}]\npaths: {/a: {patch: {servers: [{url: 'https://example.com/'}],\
        requestBody: {content: {application/json-patch+json: {}, application/merge-patch+json: {}}}}}}";
    assert_eq!(
        import(lines, "").0.manifest("patch_a")["http"]["body"]["type"],
        "application/merge-patch+json"
    );
}

#[test]
fn a_plain_import_follows_the_options_of_the_earlier_ones() {
    let operation = |id: &str, tag: &str| {
        let answer = json!({"content": {"application/json": {"schema": {"type": "object"}}}});
        json!({"operationId": id, "tags": [tag], "responses": {"200": answer}})
    };
    let mut document = json!({"openapi": "3.1.0", "info": {"title": "Shop"}, "paths": {
        "/a": {"get": operation("a", "x"), "post": operation("b", "x")},
        "/c": {"get": operation("c", "y"), "post": operation("d", "y")},
    }});
    let desk = Desk::new();
    let tools = || -> Vec<(Value, bool)> {
        let manifests = desk.files("shop/tools").into_keys().map(|path| desk.yaml(&path));
        manifests.map(|tool| (tool["name"].clone(), tool.get("output").is_some())).collect()
    };
    desk.import(&document, "--prefix p --tag x --method get").exits(0).says("1 tool ");
    desk.import(&document, "--operation D --no-output").exits(0).says("Guessed that 1 tool may destroy data");
    let before = desk.files("shop");
    desk.import(&document, "")
        .exits(0)
        .says("Followed `--tag x --method get` and `--operation D --no-output`");
    assert_eq!(desk.files("shop"), before);

    document["paths"]["/e"] = json!({"get": operation("e", "x")});
    desk.import(&document, "").exits(0);
    assert_eq!(tools(), [(json!("p_a"), true), (json!("p_e"), true), (json!("p_d"), false)]);
    desk.import(&document, "--all").exits(0).says("5 tools");
    assert!(!desk.read("shop/import.lock").contains("options"));
    desk.import(&document, "--operation z").exits(2).says("no operation has the id `z`");
}

#[test]
fn a_path_parameter_takes_a_slash_only_where_the_document_points_to_one() {
    for (name, more, takes) in [
        ("ref", "example: heads/main", true),
        ("ref", "schema: {type: string, pattern: '^[^/]+/[^/]+$'}", true),
        ("ref", "x-multi-segment: true", true),
        ("ref", "description: The id or the URL-encoded path.", true),
        ("filePath", "", true),
        ("ref", "schema: {type: string, pattern: '^[^/]+$'}", false),
        ("ref", "example: main", false),
    ] {
        let (tool, _) = converted(
            &format!("get /a/{{{name}}}"),
            &format!("parameters: [{{name: {name}, in: path, {more}}}]"),
            "",
        );
        assert_eq!(tool["http"]["path"][name]["style"] == "encoded_path", takes, "{more}");
    }
}

#[test]
fn a_query_keeps_its_fixed_part_its_reserved_characters_and_its_defaults() {
    let parameters = "parameters: [{name: beta, in: query}, {name: at, in: query, allowReserved: true},\
        {name: v, in: query, required: true, schema: {type: string, default: '2'}},\
        {name: n, in: query, required: true, schema: {type: integer, default: many}}]";
    let (tool, _) = converted("get /a?beta=true", parameters, "");
    assert_eq!(
        tool["http"],
        json!({"request": "GET /a?beta=true", "query": {"at": {"allow_reserved": true}}})
    );
    assert_eq!(
        (keys(&tool["input"]["properties"]), &tool["input"]["required"]),
        (vec!["at", "n", "v"], &json!(["n"]))
    );
}

#[test]
fn an_object_in_a_form_is_written_as_the_documents_version_says() {
    let media = json!({"schema": {"properties": {"address": {"type": "object"}}}});
    let operation = json!({"requestBody": {"content": {"application/x-www-form-urlencoded": media}}});
    for (version, is_json) in [("3.0.3", false), ("3.0.4", true), ("3.1.0", true)] {
        let desk = Desk::new();
        desk.import(&json!({"openapi": version, "paths": {"/a": {"post": operation}}}), "").exits(0);
        assert_eq!(desk.manifest("post_a")["http"]["body"]["fields"]["address"]["style"] == "json", is_json);
    }
}

#[test]
fn a_generated_id_is_cut_to_the_name_of_its_function() {
    let (desk, ended) = import(
        "paths: {'/loans/{loan_id}/scans': {post: {operationId: add_scan_loans__loan_id__scans_post}}}",
        "",
    );
    assert!(!ended.exits(0).stdout.contains("Renamed"));
    assert_eq!(desk.manifest("add_scan")["name"], "add_scan");
}

#[test]
fn the_documents_examples_that_fit_become_the_tools() {
    let media = |rest: &str| {
        format!(
            "{{content: {{application/json: {{schema: {{properties: {{n: {{type: integer}}}}}}, {rest}}}}}}}"
        )
    };
    let examples = |request: &str, response: &str| {
        let operation = format!("requestBody: {}, responses: {{200: {}}}", media(request), media(response));
        converted("post /a/{shelf}", &operation, "").0["examples"].take()
    };
    let input = json!({"shelf": "SHELF", "n": 1});
    assert_eq!(
        examples("example: {n: 1, other: 2}", "example: {n: 2}"),
        json!([{"input": input, "output": {"n": 2}}])
    );
    assert_eq!(examples("example: {n: 1}", "example: {n: x}"), json!([{"input": input}]));
    let named = "examples: {a: {value: {n: x}}, b: {summary: One, value: {n: 1}}}";
    assert_eq!(examples(named, "example: {n: 2}"), json!([{"title": "One", "input": input}]));
    assert_eq!(examples("example: {n: x}", ""), json!(null));
}
