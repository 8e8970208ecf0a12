//! Importing a newer version of a source, into a catalog that the user has changed.

use serde_json::{Value, json};

use crate::harness::Desk;

fn first() -> Value {
    let book =
        json!({"200": {"content": {"application/json": {"schema": {"$ref": "#/components/schemas/Book"}}}}});
    json!({
        "openapi": "3.1.0",
        "info": {"title": "Books"},
        "paths": {
            "/books": {"post": {"operationId": "find", "description": "Finds.", "responses": book, "parameters": [
                {"name": "rows", "in": "query", "description": "How many.", "schema": {"type": "integer", "maximum": 500}},
            ]}},
            "/old": {"get": {"operationId": "old"}},
            "/wipe": {"post": {"operationId": "wipe"}},
        },
        "components": {"schemas": {"Book": {"type": "object", "description": "A book.", "properties": {"id": {"type": "integer"}}}}},
    })
}

fn replace(desk: &Desk, path: &str, edits: &[(&str, &str)]) {
    let edit = |text: String, (old, new): &(&str, &str)| {
        assert!(text.contains(old), "{old:?} is not in:\n{text}");
        text.replacen(old, new, 1)
    };
    desk.write(path, edits.iter().fold(desk.read(path), edit));
}

#[test]
fn limits_costs_translations_and_comments_outlast_a_newer_document() {
    let desk = Desk::new();
    desk.import(&first(), "").exits(0);
    replace(&desk, "shop/catalog.yaml", &[("[en]", "[en, es]"), ("A book.", "{en: A book., es: Un libro.}")]);
    let edits = [
        ("description: Finds.", "description:\n  en: Finds.\n  es: Busca."),
        ("effect: destructive", "# It only searches.\neffect: read\ncredits: 2  # agreed\nrate: 5/minute"),
        ("maximum: 500", "maximum: 50"),
        ("How many.", "{en: How many., es: Cuántos.}"),
    ];
    replace(&desk, "shop/tools/find.yaml", &edits);
    std::fs::remove_file(desk.path("shop/tools/wipe.yaml")).unwrap();

    let mut second = first();
    let find = &mut second["paths"]["/books"]["post"];
    (find["operationId"], find["description"]) = ("search".into(), "Finds books.".into());
    find["parameters"][0]["schema"] = json!({"type": "integer", "minimum": 1, "maximum": 1000});
    find["parameters"].as_array_mut().unwrap().push(json!({"name": "q", "in": "query", "required": true}));
    second["components"]["schemas"]["Book"]["properties"]["title"] = json!({"type": "string"});
    second["paths"]["/old"] = json!({"put": {"operationId": "new"}});
    (desk.import(&second, "").exits(0).says("1 new, 1 updated"))
        .says("changed too:\n  find (input.properties.rows.maximum)")
        .says("has changed:\n  find (description)")
        .says("no longer has:\n  old")
        .says("deleted:\n  wipe");

    let expected = json!({
        "name": "find",
        "description": {"en": "Finds books.", "es": "Busca."},
        "effect": "read",
        "credits": 2,
        "rate": "5/minute",
        "http": {"request": "POST /books", "query": ["rows", "q"]},
        "input": {"required": ["q"], "properties": {
            "rows": {"type": "integer", "minimum": 1, "maximum": 50, "description": {"en": "How many.", "es": "Cuántos."}},
            "q": {"type": "string"},
        }},
        "output": {"$ref": "Book"},
    });
    assert_eq!(desk.manifest("find"), expected);
    assert!(
        desk.read("shop/tools/find.yaml")
            .contains("# It only searches.\neffect: read\ncredits: 2  # agreed\n")
    );
    let book = &desk.yaml("shop/catalog.yaml")["types"]["Book"];
    assert_eq!(
        (&book["description"]["es"], &book["properties"]["title"]["type"]),
        (&json!("Un libro."), &json!("string"))
    );

    let before = desk.files("shop");
    desk.import(&second, "").exits(0).says("2 unchanged");
    assert_eq!(desk.files("shop"), before);
    desk.import(&second, "--force").exits(0).says("1 new, 1 replaced");
    assert_eq!(desk.manifest("find").get("credits"), None);
}

#[test]
fn a_manifest_or_a_type_from_elsewhere_is_not_taken_for_the_sources() {
    let desk = Desk::new();
    desk.write("shop/catalog.yaml", "format: 1\nname: shop\ntypes:\n  Book: {type: string}\n");
    desk.write("shop/tools/old.yaml", "name: old\ndescription: Ours.\n");
    let before = desk.files("shop");
    desk.import(&first(), "").exits(1).says("old.yaml").says("--force");
    assert_eq!(desk.files("shop"), before);

    desk.import(&first(), "--prefix lib").exits(0).says("SHOP_LIB_URL");
    desk.import(&first(), "--prefix lib").exits(0).says("3 unchanged");
    let find = desk.manifest("lib/lib_find");
    assert_eq!((&find["output"]["$ref"], &find["http"]["backend"]), (&json!("Book_2"), &json!("lib")));
    assert_eq!(desk.yaml("shop/catalog.yaml")["types"]["Book"], json!({"type": "string"}));
}

#[test]
fn an_edit_that_the_newer_document_breaks_stops_the_import() {
    let desk = Desk::new();
    desk.import(&first(), "").exits(0);
    replace(&desk, "shop/tools/find.yaml", &[("effect:", "examples: [{input: {rows: 2}}]\neffect:")]);
    let (before, mut second) = (desk.files("shop"), first());
    second["paths"]["/books"]["post"]["parameters"][0]["name"] = "limit".into();
    desk.import(&second, "").exits(1).says("find.yaml").says("nothing was imported");
    assert_eq!(desk.files("shop"), before);
}

fn listed(names: &[&str], description: &str) -> Value {
    names
        .iter()
        .map(|name| json!({"name": name, "description": description, "inputSchema": {"type": "object"}}))
        .collect()
}

#[test]
fn another_server_with_a_tool_of_the_same_name_replaces_nothing() {
    let desk = Desk::new();
    desk.import(&listed(&["search", "create", "close"], "Of issues."), "").exits(0);
    desk.import(&listed(&["search", "fetch"], "Of the web."), "").exits(1).says("--prefix");
    assert_eq!(desk.manifest("search")["description"], "Of issues.");
}

#[test]
fn another_document_with_the_same_title_keeps_its_types_apart() {
    let desk = Desk::new();
    desk.import(&first(), "").exits(0);
    let mut other = first();
    other["paths"] = json!({"/users": {"get": {"operationId": "users", "responses": first()["paths"]["/books"]["post"]["responses"]}}});
    other["components"]["schemas"]["Book"]["properties"] = json!({"email": {"type": "string"}});
    desk.import(&other, "").exits(0);
    assert_eq!(
        desk.yaml("shop/catalog.yaml")["types"]["Book"]["properties"],
        json!({"id": {"type": "integer"}})
    );
}

#[test]
fn a_renamed_tool_follows_its_source_in_whichever_language_that_is() {
    let desk = Desk::new();
    desk.import(&first(), "").exits(0);
    replace(&desk, "shop/catalog.yaml", &[("[en]", "[uk, en]")]);
    let edits = [
        ("name: find", "name: books_find"),
        ("description: Finds.", "description: {uk: Шукає., en: Finds.}"),
    ];
    replace(&desk, "shop/tools/find.yaml", &edits);
    let mut newer = first();
    newer["paths"]["/books"]["post"]["description"] = "Finds more.".into();
    desk.import(&newer, "").exits(0);
    let manifest = desk.manifest("find");
    assert_eq!(manifest["name"], "books_find");
    assert_eq!(manifest["description"], json!({"uk": "Шукає.", "en": "Finds more."}));
}

fn with_author() -> Value {
    let mut document = first();
    let schemas = &mut document["components"]["schemas"];
    schemas["Book"]["properties"]["by"] = json!({"$ref": "#/components/schemas/Author"});
    schemas["Author"] = json!({"type": "object", "properties": {"name": {"type": "string"}}});
    document
}

#[test]
fn renamed_types_follow_their_source() {
    let desk = Desk::new();
    desk.import(&with_author(), "").exits(0);
    let edits = [
        ("Book:", "Volume:"),
        ("Author:", "Writer:"),
        ("$ref: Author", "$ref: Writer"),
        ("A book.", "Ours."),
    ];
    replace(&desk, "shop/catalog.yaml", &edits);
    replace(&desk, "shop/tools/find.yaml", &[("$ref: Book", "$ref: Volume")]);
    let before = desk.files("shop");
    desk.import(&with_author(), "").exits(0).says("3 unchanged");
    assert_eq!(desk.files("shop"), before);

    let mut newer = with_author();
    newer["paths"]["/latest"] =
        json!({"get": {"operationId": "latest", "responses": newer["paths"]["/books"]["post"]["responses"]}});
    let schemas = &mut newer["components"]["schemas"];
    schemas["Book"]["properties"]["editor"] = json!({"$ref": "#/components/schemas/Author"});
    schemas["Author"]["properties"]["born"] = json!({"type": "integer"});
    desk.import(&newer, "").exits(0);
    let expected = json!({
        "Volume": {"type": "object", "description": "Ours.", "properties": {
            "id": {"type": "integer"}, "by": {"$ref": "Writer"}, "editor": {"$ref": "Writer"},
        }},
        "Writer": {"type": "object", "properties": {"name": {"type": "string"}, "born": {"type": "integer"}}},
    });
    assert_eq!(desk.yaml("shop/catalog.yaml")["types"], expected);
    for tool in ["find", "latest"] {
        assert_eq!(desk.manifest(tool)["output"], json!({"$ref": "Volume"}));
    }
    desk.import(&newer, "--force").exits(0);
    assert_eq!(desk.manifest("find")["output"], json!({"$ref": "Book"}));
}

#[test]
fn a_type_that_stands_for_two_of_the_sources_is_the_users_own() {
    let desk = Desk::new();
    desk.import(&with_author(), "").exits(0);
    let ours = json!({"type": "object", "properties": {"by": {"$ref": "Thing"}}});
    let mut catalog = desk.yaml("shop/catalog.yaml");
    catalog["types"] = json!({"Thing": ours});
    desk.write("shop/catalog.yaml", format!("{catalog:#}"));
    replace(&desk, "shop/tools/find.yaml", &[("$ref: Book", "$ref: Thing")]);
    let mut newer = with_author();
    newer["components"]["schemas"]["Author"]["properties"]["born"] = json!({"type": "integer"});
    desk.import(&newer, "").exits(0);
    assert_eq!(desk.yaml("shop/catalog.yaml")["types"]["Thing"], ours);
    assert_eq!(desk.manifest("find")["output"], json!({"$ref": "Thing"}));
}

#[test]
fn a_servers_new_tool_gets_the_type_that_was_renamed() {
    let list = |names: &[&str]| {
        let input =
            json!({"properties": {"id": {"$ref": "#/$defs/Id"}}, "$defs": {"Id": {"type": "integer"}}});
        names.iter().map(|name| crate::harness::tool(name, input.clone())).collect::<Value>()
    };
    let desk = Desk::new();
    desk.import(&list(&["get", "put"]), "").exits(0);
    replace(&desk, "shop/catalog.yaml", &[("Id:", "Key:")]);
    for tool in ["get", "put"] {
        replace(&desk, &format!("shop/tools/{tool}.yaml"), &[("$ref: Id", "$ref: Key")]);
    }
    desk.import(&list(&["get", "put", "drop"]), "").exits(0).says("1 new, 2 unchanged");
    assert_eq!(desk.yaml("shop/catalog.yaml")["types"], json!({"Key": {"type": "integer"}}));
    assert_eq!(desk.manifest("drop")["input"]["properties"]["id"], json!({"$ref": "Key"}));
}

#[test]
fn an_edit_stays_on_its_branch_when_a_union_gains_another() {
    let send = |kinds: &[&str]| {
        let branch = |kind| json!({"type": "object", "properties": {"kind": {"const": kind}, "text": {"title": format!("By {kind}")}}});
        json!([crate::harness::tool(
            "send",
            json!({"properties": {"via": {"anyOf": kinds.iter().map(branch).collect::<Value>()}}})
        )])
    };
    let desk = Desk::new();
    desk.import(&send(&["sms", "email"]), "").exits(0);
    replace(&desk, "shop/tools/send.yaml", &[("By sms", "Short")]);
    desk.import(&send(&["push", "sms", "email"]), "").exits(0);
    let branches = &desk.manifest("send")["input"]["properties"]["via"]["anyOf"];
    assert_eq!(
        [0, 1, 2].map(|at| &branches[at]["properties"]["text"]["title"]),
        ["By push", "Short", "By email"]
    );
}

#[test]
fn signs_in_names_are_spelt_out_and_a_base_type_takes_its_subtypes_fields() {
    let mut document = first();
    let parameters = ["країна", "created<", "created>"].map(|name| json!({"name": name, "in": "query"}));
    document["paths"]["/books"]["post"]["parameters"] = json!(parameters);
    document["components"]["schemas"]["Book"]["discriminator"] = json!({"propertyName": "id"});
    let desk = Desk::new();
    desk.import(&document, "").exits(0);
    let arguments =
        desk.manifest("find")["input"]["properties"].as_object().unwrap().keys().cloned().collect::<Vec<_>>();
    assert_eq!(arguments, ["created_gt", "created_lt", "krayina"]);
    assert_eq!(desk.yaml("shop/catalog.yaml")["types"]["Book"]["additionalProperties"], true);
}
