//! Resources, prompts, questions and apps as they are loaded and published.

use std::fs;

use serde_json::{Value, json};
use toolcat_codegen::internal::{Loaded, Report, emit, load, load_texts};

use crate::{HEAD, assert_one, load_one};

fn load_as(folder: &str, keys: &str) -> Result<Loaded, Report> {
    let path = format!("{folder}/one.yaml");
    let manifest = format!("name: one\ndescription: One.\n{keys}");
    load_texts(&[("catalog.yaml", HEAD), (&path, &manifest), ("resources/a.md", "Some {text}.")])
}

#[test]
fn faults_in_a_resource_or_a_prompt() {
    let id = "input: {properties: {id: {type: string}}}";
    for (keys, fault, text, help) in [
        ("uri: terms", "invalid-value", "terms", "library://terms"),
        ("uri: a://{id}", "unknown-argument", "a://{id}", ""),
        (&format!("uri: a://b\n{id}"), "conflict", "a://b", "add `{id}`"),
        ("uri: a://b\ntext: A\nfile: a.md", "conflict", "file", "remove one"),
        ("uri: a://b\nfile: b.md", "unreadable-file", "b.md", "beside this manifest"),
        ("uri: a://b\nfile: ../../a.md", "outside-catalog", "../../a.md", ""),
        ("uri: a://b\nfile: /etc/hostname", "outside-catalog", "/etc/hostname", ""),
        ("uri: a://b\njob: true", "unknown-key", "job", ""),
        (&format!("uri: a://{{id}}\n{id}\ncomplete: ib"), "unknown-argument", "ib", "did you mean `id`?"),
    ] {
        assert_one(load_as("resources", keys), fault, text, help);
    }
    assert_one(load_as("prompts", "uri: a://b"), "unknown-key", "uri", "");
    assert_one(load_as("prompts", "text: Use {tool:none}."), "unknown-tool", "Use {tool:none}.", "");
    assert!(load_as("prompts", "file: resources/a.md").unwrap_err().to_string().contains("a.md"));
}

#[test]
fn faults_in_a_question_or_an_app() {
    for (keys, fault, text, help) in [
        ("confirm: true", "invalid-value", "true", "what the person is asked"),
        ("confirm: Delete {id}?", "placeholder", "Delete {id}?", "an argument"),
        ("asks: {a: {message: A, properties: {b: {type: object}}}}", "invalid-value", "b", "a string"),
        (
            "asks: {a: {message: A, url: 'https://{host}/a'}}",
            "invalid-value",
            "'https://{host}/a'",
            "its path",
        ),
        ("asks: {a: {message: A}}\nhttp: GET /a", "no-effect", "asks", "remove `asks`"),
        (
            "ui: {file: catalog.yaml, connect: 'https://a; script-src *'}",
            "invalid-value",
            "'https://a; script-src *'",
            "no path",
        ),
    ] {
        assert_one(load_one("", keys), fault, text, help);
    }
}

#[cfg(unix)]
#[test]
fn a_link_cannot_lead_out_of_the_catalog() {
    let outer = tempfile::tempdir().unwrap();
    let folder = outer.path().join("catalog");
    fs::create_dir_all(folder.join("resources")).unwrap();
    fs::write(folder.join("catalog.yaml"), HEAD).unwrap();
    fs::write(folder.join("resources/a.yaml"), "name: a\ndescription: A.\nuri: a://b\nfile: a.md").unwrap();
    fs::write(outer.path().join("private.md"), "Private.").unwrap();
    std::os::unix::fs::symlink("../../private.md", folder.join("resources/a.md")).unwrap();
    assert_one(load(&folder), "outside-catalog", "a.md", "");
}

#[test]
fn a_yaml_file_that_is_no_manifest_can_be_a_resources_content() {
    let manifest = "name: api\ndescription: The API.\nuri: a://api\nfile: openapi.yaml";
    let files = [
        ("catalog.yaml", HEAD),
        ("resources/api.yaml", manifest),
        ("resources/openapi.yaml", "openapi: 3.1.0"),
    ];
    let tools = load_texts(&files).unwrap().catalog.tools;
    assert_eq!(
        Vec::from_iter(tools.iter().map(|it| &*it.content.text().unwrap().source)),
        ["openapi: 3.1.0"]
    );
}

#[test]
fn the_export_has_a_server_json_if_the_catalog_has_what_it_needs() {
    let server_json = |settings: &str| {
        let files = emit::export(&load_one(settings, "").unwrap().catalog);
        let file = files.into_iter().find(|file| file.path == "server.json")?;
        serde_json::from_slice::<Value>(&file.bytes).ok()
    };
    let described = "description: Lends books. It has many.\nversion: 1.2.0";
    let json = server_json(&format!("url: https://mcp.example.com/v1\n{described}")).unwrap();
    assert_eq!(
        [&json["name"], &json["description"], &json["version"]],
        ["com.example.mcp/library", "Lends books.", "1.2.0"]
    );
    assert_eq!(
        [&json["remotes"][0]["type"], &json["remotes"][0]["url"]],
        ["streamable-http", "https://mcp.example.com/v1/mcp"]
    );
    let named = server_json("url: https://a.example\nregistry: {name: io.github.a/b, description: Lends.}");
    assert_eq!(named.unwrap()["name"], json!("io.github.a/b"));
    for url in ["", "url: http://a.example", "url: https://localhost", "url: https://10.0.0.1"] {
        assert_eq!(server_json(&format!("{url}\n{described}")), None, "{url}");
    }
    assert_eq!(server_json("url: https://a.example"), None);
}
