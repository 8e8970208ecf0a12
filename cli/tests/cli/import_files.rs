//! The files that `import` reads, and what it does to a catalog's folder.

use serde_json::{Value, json};

use crate::harness::{Desk, tool};

fn ping() -> Value {
    tool("ping", json!({"properties": {"host": {"type": "string"}}}))
}

/// Two tools that both have the definition `Item`.
fn sharing_tools(id_type: &str) -> Value {
    let input = json!({
        "properties": {"item": {"$ref": "#/$defs/Item"}},
        "$defs": {"Item": {"type": "object", "properties": {"id": {"type": id_type}}}},
    });
    json!([tool("add", input.clone()), tool("remove", input)])
}

#[test]
fn every_way_to_save_a_list_gives_the_same_catalog() {
    let import = |text: String| {
        let desk = Desk::new();
        desk.write("tools.json", text).run("import tools.json --out shop").exits(0);
        desk.files("shop")
    };
    let result = json!({"tools": [ping()]});
    let expected = import(result.to_string());
    for text in [
        json!([ping()]).to_string(),
        json!({"jsonrpc": "2.0", "id": 1, "result": result}).to_string(),
        format!("\u{feff}\n{result:#}\n\n").replace('\n', "\r\n"),
        result.to_string().replace("inputSchema", "input_schema"),
        result.to_string().replace(r#""name""#, r#""annotations":null,"outputSchema":null,"name""#),
    ] {
        assert_eq!(import(text), expected);
    }
}

#[test]
fn a_bad_file_gets_its_line_and_cause_and_writes_nothing() {
    let deep = format!("[\n{}", "[".repeat(100_000));
    let many = format!("[\n{}0]", "0,".repeat(2_000_000));
    let large = " ".repeat((32 << 20) + 1);
    let cases: [(&[u8], &str, &str); 14] = [
        (b"", "tools.json:1", "empty"),
        (b"[\n{\"name\": \"a\"},\n]", "tools.json:3", "trailing comma"),
        (b"[\n{\"name\": \"a", "tools.json:2", "cut short"),
        (b"[\n{\"name\": \"a\", \"name\": \"b\"}]", "tools.json:2", "\"name\" twice"),
        (b"[\n{\"name\": \"caf\xe9\"}]", "tools.json:2", "UTF-8"),
        (b"{\n\"tools\": []}", "tools.json:2", "has 0 tools"),
        (b"event: message\ndata: {}", "tools.json:1", "event stream"),
        (b"{\"prompts\": []}", "tools.json:1", "no list of tools"),
        (b"{\"error\": {\"message\": \"Sign in\"}}", "tools.json:1", "Sign in"),
        (b"{\"tools\": [{\"name\": \"a\"},\n\n{\"title\": \"B\"}]}", "tools.json:3", "no `name`"),
        (b"[\n{\"name\": \"a\", \"inputSchema\": \"{}\"}]", "tools.json:2", "must be an object"),
        (deep.as_bytes(), "tools.json:2", "more than 90 deep"),
        (many.as_bytes(), "tools.json:2", "more than 2000000 values"),
        (large.as_bytes(), "tools.json", "larger than 32 MiB"),
    ];
    for (text, place, cause) in cases {
        let desk = Desk::new();
        desk.write("tools.json", text).run("import tools.json --out shop").exits(1).says(place).says(cause);
        assert!(!desk.path("shop").exists());
    }
}

#[test]
fn one_page_of_a_longer_list_is_called_that() {
    Desk::new().import(&json!({"tools": [ping()], "nextCursor": "2"}), "").exits(0).says("one page");
}

#[test]
fn importing_again_changes_nothing_though_files_have_moved_or_gained_comments() {
    let desk = Desk::new();
    desk.import(&sharing_tools("integer"), "").exits(0);
    desk.write("shop/tools/cart/put.yml", format!("# Ours.\n{}", desk.read("shop/tools/add.yaml")));
    std::fs::remove_file(desk.path("shop/tools/add.yaml")).unwrap();

    let before = desk.files("shop");
    desk.import(&sharing_tools("integer"), "--force").exits(0).says("2 unchanged");
    assert_eq!(desk.files("shop"), before);
}

#[test]
fn an_edited_manifest_is_overwritten_only_by_force() {
    let desk = Desk::new();
    desk.import(&json!([ping()]), "").exits(0);
    let imported = desk.read("shop/tools/ping.yaml");
    desk.write("shop/tools/ping.yaml", format!("{imported}timeout: 5s\n"));

    let longer = json!([tool("first", json!({})), ping()]);
    desk.import(&longer, "").exits(0).says("1 new, 1 unchanged");
    assert_eq!(desk.manifest("ping")["timeout"], "5s");

    desk.import(&longer, "--force").exits(0).says("1 replaced, 1 unchanged");
    assert_eq!(desk.read("shop/tools/ping.yaml"), imported);
}

#[test]
fn a_file_that_holds_another_tool_is_never_overwritten() {
    let (desk, other) = (Desk::new(), "name: pong\ndescription: Ours.\n");
    desk.write("shop/catalog.yaml", "format: 1\nname: shop\n").write("shop/tools/ping.yaml", other);
    desk.import(&json!([ping()]), "--force").exits(0);
    assert_eq!(desk.read("shop/tools/ping.yaml"), other);
    assert_eq!(desk.manifest("ping_2")["name"], "ping");
}

#[test]
fn a_prefix_keeps_two_sources_apart() {
    let desk = Desk::new();
    desk.import(&sharing_tools("integer"), "--prefix eu").exits(0);
    desk.import(&sharing_tools("string"), "--prefix us-").exits(0);
    let item = |tool| desk.manifest(tool)["input"]["properties"]["item"]["$ref"].clone();
    assert_eq!((item("eu/eu_add"), item("us/us-add")), ("Item".into(), "Item_2".into()));
    let types = &desk.yaml("shop/catalog.yaml")["types"];
    assert_eq!(types["Item"]["properties"]["id"]["type"], "integer");
    assert_eq!(types["Item_2"]["properties"]["id"]["type"], "string");

    desk.import(&sharing_tools("string"), "--prefix us-").exits(0).says("2 unchanged");
}

#[test]
fn types_are_added_around_what_the_catalog_file_says() {
    for text in [
        "# Our shop.\nformat: 1  # always\nname: shop",
        "format: 1\nname: shop\ntypes:\n    # Ours.\n    Own: {type: string}\n\n# Last.\nversion: '2'\n",
        "\u{feff}format: 1\r\ntypes:  # none yet\r\nname: shop\r\n",
        "format: 1\nname: shop\ntypes: {Own: {type: string}}  # small\n",
        "---\nformat: 1\nname: shop\n...\n",
        "format: 1\nname: shop\ntypes:\n  Own:\n    description: |\n      Text.\n      # Still text.\n",
        r#"{"format": 1, "name": "shop"}"#,
    ] {
        let desk = Desk::new();
        desk.write("shop/catalog.yaml", text);
        let mut expected = desk.yaml("shop/catalog.yaml");
        desk.import(&sharing_tools("integer"), "").exits(0);

        expected["types"]["Item"] = json!({"type": "object", "additionalProperties": true, "properties": {"id": {"type": "integer"}}});
        assert_eq!(desk.yaml("shop/catalog.yaml"), expected);
        let edited = desk.read("shop/catalog.yaml");
        let mut rest = edited.chars();
        assert!(text.chars().all(|old| rest.any(|new| new == old)), "text is lost:\n{edited}");
        assert!(!text.contains('\r') || !edited.replace("\r\n", "").contains('\n'), "{edited:?}");
    }
}

#[test]
fn an_empty_map_of_types_becomes_a_block() {
    let desk = Desk::new();
    desk.write("shop/catalog.yaml", "format: 1\ntypes: {}  # later\nname: shop\n");
    desk.import(&sharing_tools("integer"), "").exits(0);
    assert!(desk.read("shop/catalog.yaml").starts_with("format: 1\ntypes:  # later\n  Item:\n"));
}

fn with_remote_reference() -> Value {
    let remote = json!({"properties": {"at": {"$ref": "https://example.com/place.json"}}});
    json!([tool("near", json!({})), tool("far", remote)])
}

#[test]
fn a_new_catalog_keeps_what_check_refuses() {
    let desk = Desk::new();
    desk.import(&with_remote_reference(), "").exits(1).says("shop/tools/far.yaml:");
    desk.run("check shop").exits(1).says("https://example.com/place.json");
}

#[test]
fn a_sound_catalog_stays_sound() {
    let desk = Desk::new();
    desk.import(&json!([ping()]), "").exits(0);
    desk.import(&with_remote_reference(), "").exits(1).says("left out far").says("place.json");
    desk.run("check shop").exits(0).says("2 tools");
}

#[test]
fn a_failed_write_leaves_nothing_behind() {
    let desk = Desk::new();
    desk.write("shop/catalog.yaml", "format: 1\nname: shop\n").write("shop/tools/remove.yaml/note.txt", "");
    let before = desk.files("shop");
    desk.import(&sharing_tools("integer"), "").exits(1).says("remove.yaml");
    assert_eq!(desk.files("shop"), before);
}
