//! The generated types in other code.

use serde_json::{Value, json};
use toolcat::schemars::generate::SchemaSettings;
use toolcat::schemars::schema_for;
use toolcat_test_support::{Scratch, repo_root};

use crate::notes::{notes_read, types};

#[test]
fn a_type_has_the_schema_of_its_manifest() {
    let expected = json!({
        "$schema": "https://json-schema.org/draft/2020-12/schema", "title": "NotesReadInput", "type": "object",
        "required": ["workspace_id"], "properties": {"workspace_id": {"type": "integer", "minimum": 0}},
        "additionalProperties": false,
    });
    assert_eq!(schema_for!(notes_read::Input).to_value(), expected);
}

#[test]
fn a_type_that_holds_itself_refers_into_the_generators_document() {
    let mut generator = SchemaSettings::openapi3().into_generator();
    let reference = generator.subschema_for::<Vec<types::Folder>>().to_value();
    let document = json!({"components": {"schemas": generator.take_definitions(true)}});
    let follow = |schema: &Value| document.pointer(&schema["$ref"].as_str().unwrap()[1..]).unwrap();
    let mut folder = follow(&reference["items"]);
    for _ in 0..3 {
        assert_eq!(folder["properties"]["name"]["maxLength"], 80, "{document:#}");
        folder = follow(&folder["properties"]["folders"]["items"]);
    }
}

#[test]
fn a_crate_takes_the_types_without_the_server() {
    let (project, root) = (Scratch::new("types-only"), repo_root());
    let (types, codegen, catalog) =
        (root.join("types"), root.join("codegen"), root.join("tests/tenants/catalog/notes"));
    let manifest = |features: &str| {
        format!(
            "[package]\nname = \"scratch-types-only\"\nedition = \"2024\"\n[workspace]\n[profile.dev]\ndebug = \"line-tables-only\"\n\
             [dependencies]\ntoolcat-types = {{ path = {types:?}, features = [{features}] }}\n\
             [build-dependencies]\ntoolcat-codegen = {{ path = {codegen:?} }}\n"
        )
    };
    project.write(
        "build.rs",
        format!("fn main() {{ toolcat_codegen::Build::new({catalog:?}).types_only().run(); }}"),
    );
    let main = r#"
toolcat_types::include_catalog!("notes");

fn main() {
    let order = notes::notes_buy::Input::new(1);
    let denied = notes::errors::WorkspaceDenied { workspace_id: 2 };
    let schema = toolcat_types::schemars::schema_for!(notes::notes_read::Output);
    println!("{} {denied:?} {}", toolcat_types::serde_json::json!(order), schema.as_value()["required"]);
}"#;
    project.write("src/main.rs", main).write("Cargo.toml", manifest(r#""schemars""#));
    let run = project.cargo(&["run"]);
    assert_eq!(
        run.assert_success().stdout,
        "{\"workspace_id\":1} WorkspaceDenied { workspace_id: 2 } [\"text\"]\n"
    );
    assert!(!run.stderr.contains("warning"), "{}", run.stderr);
    let tree = project.cargo(&["tree", "--edges", "normal"]).stdout;
    assert!(tree.contains("serde_json") && !tree.contains("tokio") && !tree.contains("jsonschema"), "{tree}");

    let without_feature = project.write("Cargo.toml", manifest("")).cargo(&["check"]);
    assert!(without_feature.assert_failure().stderr.contains(r#"add `features = ["schemars"]`"#));
}
