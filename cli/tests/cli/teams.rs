//! The commands on a catalog with inheritance, includes and aliases.

use serde_json::{Value, json};

use crate::harness::Desk;
use crate::serving::{Serving, call, request, serve, tool_names};

const PAGE: &str = include_str!("../../../docs/teams.md");

/// The catalog that the manual's page on teams shows.
pub fn office() -> Desk {
    let desk = Desk::new();
    for block in PAGE.split("```yaml\n# catalog/").skip(1).map(|rest| rest.split("```").next().unwrap()) {
        let (path, text) = block.split_once('\n').unwrap();
        desk.write(&format!("catalog/{path}"), text);
    }
    desk
}

#[test]
fn show_prints_what_the_manual_shows() {
    let console = PAGE.split("```console\n$ toolcat ").nth(1).unwrap().split("```").next().unwrap();
    let (arguments, output) = console.split_once('\n').unwrap();
    let desk = office();
    assert_eq!(desk.run(arguments).exits(0).stdout.replace('\\', "/"), output);

    let by_alias = desk.run("show catalog/office extract_text --format json").exits(0).stdout;
    let settings: Vec<Value> = serde_json::from_str(&by_alias).unwrap();
    let built_in = json!({"key": "concurrency", "value": "unlimited", "file": null, "line": null});
    assert!(settings[0]["value"] == "ocr_run" && settings.contains(&built_in), "{by_alias}");
    desk.run("show catalog/office ocr_rum").exits(2).says("did you mean `ocr_run`?");
}

#[test]
fn an_alias_is_called_like_its_tool_and_is_not_listed() {
    let desk = Desk::new();
    let manifest = "name: find\naliases: [search]\ndescription: Finds.\neffect: read\nrate: 3/hour";
    desk.write("shop/catalog.yaml", "format: 1\nname: shop\nlanguages: [en, uk]")
        .write("shop/tools/find.yaml", manifest);
    let mut server = Serving::start(&mut serve(&desk, "shop --mock --http 0"));
    let http = server.http("MCP");
    let session = http.session();
    assert_eq!(tool_names(&session.ask(&request("tools/list", json!({})))), ["find"]);
    let codes = ["search", "find", "search", "find", "search"]
        .map(|name| session.ask(&call(name, json!({})))["isError"] == true);
    assert_eq!(codes, [false, false, false, true, true]);

    let page = http.get("/docs/uk/tools/search.html").body;
    assert!(page.contains(r#"content="0; url=find.html""#) && page.contains("тепер називається"), "{page}");
    assert!(http.get("/docs/en/tools/find.md").body.contains("`search`"));
    assert!(!http.get("/docs/sitemap.xml").body.contains("search.html"));
}

#[cfg(unix)]
#[test]
fn a_renamed_tool_keeps_its_counts() {
    let desk = Desk::new();
    desk.write("shop/catalog.yaml", "format: 1\nname: shop");
    for (names, is_refused) in [("search", false), ("find\naliases: [search]", true)] {
        desk.write("shop/tools/a.yaml", format!("description: Finds.\nrate: 1/hour\nname: {names}"));
        let mut server = Serving::start(&mut serve(&desk, "shop --mock --stdio --store shop.db"));
        assert_eq!(server.ask(&call("search", json!({})))["isError"] == true, is_refused);
        server.terminate();
        assert_eq!(server.end(), Some(0));
    }
}

#[test]
fn an_edit_of_an_included_file_or_a_new_one_reloads() {
    let desk = office();
    let mut server = Serving::start(&mut serve(&desk, "catalog/office --mock --watch --http 0"));
    let session = server.http("MCP").session();
    let cost = || session.ask(&call("ocr_run", json!({"workspace_id": 1})))["_meta"]["toolcat/cost"].take();
    assert_eq!(cost(), 5);
    let team = "catalog/office/teams/ocr.yaml";
    desk.write(team, desk.read(team).replace("credits: 5", "credits: 12"));
    server.logs("reloaded");
    assert_eq!(cost(), 12);
    desk.write("catalog/office/teams/new.yaml", "errors: {UNREADABLE: {message: Again.}}");
    server.logs("is given twice");
}

#[test]
fn two_tools_cannot_share_an_alias() {
    let desk = office();
    desk.write(
        "catalog/office/tools/other.yaml",
        "name: other\ndescription: Other.\naliases: [Extract_Text]",
    );
    desk.run("check catalog/office").exits(1).says("is given twice");
}

#[test]
fn an_editor_is_pointed_to_the_schema_of_an_included_file() {
    let desk = office();
    desk.run("editor-schema catalog/office --link").exits(0).says("3 schemas written");
    assert!(
        desk.read("catalog/office/teams/ocr.yaml")
            .starts_with("# yaml-language-server: $schema=../included.schema.json")
    );
    let schema: Value = serde_json::from_str(&desk.read("catalog/office/included.schema.json")).unwrap();
    assert!(schema["required"].is_null() && schema["properties"]["plans"].is_object());
    desk.run("check catalog/office").exits(0);
}

#[test]
fn a_second_import_updates_a_type_in_the_file_that_it_was_moved_to() {
    let document = |kind: &str| {
        let body = json!({"content": {"application/json": {"schema": {"properties": {"book": {"$ref": "#/components/schemas/Book"}}}}}});
        json!({
            "openapi": "3.1.0", "info": {"title": "Shop", "version": "1"},
            "paths": {"/books": {"post": {"operationId": "add", "requestBody": body, "responses": {}}}},
            "components": {"schemas": {"Book": {"properties": {"id": {"type": kind}}}}},
        })
    };
    let desk = Desk::new();
    desk.import(&document("string"), "").exits(0);
    let mut catalog = desk.yaml("shop/catalog.yaml");
    let moved = json!({"types": catalog["types"].take(), "backend": catalog["backend"].take()});
    catalog["include"] = "api.yaml".into();
    desk.write("shop/catalog.yaml", catalog.to_string()).write("shop/api.yaml", format!("{moved:#}"));

    desk.import(&document("integer"), "").exits(0);
    assert_eq!(desk.yaml("shop/catalog.yaml"), catalog);
    assert_eq!(desk.yaml("shop/api.yaml")["types"]["Book"]["properties"]["id"]["type"], "integer");
    desk.run("check shop").exits(0);
}
