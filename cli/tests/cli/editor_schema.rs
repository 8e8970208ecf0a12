//! `toolcat editor-schema`, and that its schemas say what the loader does.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use serde_json::Value;
use toolcat_codegen::internal::load::{self, KEYWORDS};
use toolcat_codegen::internal::report::Diagnostics;
use toolcat_codegen::internal::source::FileId;
use toolcat_codegen::internal::yaml;
use toolcat_spec::validation::jsonschema;

use crate::harness::Desk;

const WHAT_TO_DO: &str = "Check the key's shape in codegen/src/keys, and use it in cli/tests/cli/every_key.";

struct Schemas {
    catalog: Value,
    manifest: Value,
    resource: Value,
    prompt: Value,
}

impl Schemas {
    fn written() -> Self {
        let desk = Desk::new();
        desk.write("shop/resources/a.yaml", "").write("shop/prompts/a.yaml", "");
        desk.write("shop/catalog.yaml", "").run("editor-schema shop").exits(0);
        let read = |name| serde_json::from_str(&desk.read(&format!("shop/{name}.schema.json"))).unwrap();
        Self {
            catalog: read("catalog"),
            manifest: read("tool"),
            resource: read("resource"),
            prompt: read("prompt"),
        }
    }

    fn of(&self, path: &str) -> &Value {
        match path.split('/').next() {
            Some("tools") => &self.manifest,
            Some("resources") => &self.resource,
            Some("prompts") => &self.prompt,
            _ => &self.catalog,
        }
    }

    fn faults(&self, path: &str, document: &Value) -> Vec<String> {
        let validator = jsonschema::draft7::new(self.of(path)).unwrap();
        validator.iter_errors(document).map(|fault| format!("{}: {fault}", fault.instance_path())).collect()
    }
}

fn repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(path)
}

fn parsed(text: &str) -> Value {
    yaml::parse(FileId::default(), text, &mut Diagnostics::default()).unwrap().to_json().to_value()
}

fn documents(folder: &Path) -> Vec<(String, Value)> {
    let paths = std::iter::once("catalog.yaml".to_owned()).chain(load::manifest_paths(folder));
    paths.map(|path| (path.clone(), parsed(&fs::read_to_string(folder.join(path)).unwrap()))).collect()
}

/// The pointer to each map in a value.
fn maps(value: &Value, pointer: String) -> Vec<String> {
    let inner: Vec<_> = match value {
        Value::Object(map) => map.iter().map(|(key, inner)| (key.replace('/', "~1"), inner)).collect(),
        Value::Array(items) => items.iter().enumerate().map(|(at, inner)| (at.to_string(), inner)).collect(),
        _ => Vec::new(),
    };
    let below = inner.into_iter().flat_map(|(step, inner)| maps(inner, format!("{pointer}/{step}")));
    below.chain(value.is_object().then(|| pointer.clone())).collect()
}

/// A schema, and those that it refers to or chooses among.
fn alternatives<'a>(root: &'a Value, schema: &'a Value) -> Vec<&'a Value> {
    let target = schema["$ref"].as_str().map(|pointer| root.pointer(&pointer[1..]).unwrap());
    let listed = ["anyOf", "allOf"].into_iter().filter_map(|keyword| schema[keyword].as_array()).flatten();
    target.into_iter().chain(listed).flat_map(|part| alternatives(root, part)).chain([schema]).collect()
}

/// The keys that an editor offers in the map at this pointer.
fn offered(root: &Value, pointer: &str) -> BTreeSet<String> {
    let mut here = alternatives(root, root);
    for step in pointer.split('/').skip(1) {
        let inner = here.iter().filter_map(|schema| match step.parse::<usize>() {
            Ok(_) if schema.get("items").is_some() => schema.get("items"),
            _ => schema["properties"].get(step).or(schema.get("additionalProperties")),
        });
        here = inner.flat_map(|schema| alternatives(root, schema)).collect();
    }
    here.iter()
        .filter_map(|schema| schema["properties"].as_object())
        .flat_map(|map| map.keys().cloned())
        .collect()
}

/// The loader lists a map's keys when it meets an unknown one, so one is planted in each map in turn.
#[test]
fn the_schemas_have_the_loaders_keys_at_every_level() {
    const PLANTED: &str = "qqqqqqqq";
    let (schemas, folder) = (Schemas::written(), repository("cli/tests/cli/every_key"));
    load::load(&folder).unwrap();
    // The keys of each kind of map, and those of them that the catalog uses.
    let mut kinds: BTreeMap<BTreeSet<String>, BTreeSet<String>> = BTreeMap::new();
    for (path, document) in documents(&folder) {
        for pointer in maps(&document, String::new()) {
            let mut changed = document.clone();
            changed.pointer_mut(&pointer).unwrap()[PLANTED] = 1.into();
            let Err(report) = load::load_with(&folder, &[(&path, changed.to_string())]) else { continue };
            let unknown = report.diagnostics().iter().find(|finding| finding.id == "unknown-key");
            let Some(help) = unknown.and_then(|finding| finding.help.as_deref()) else { continue };
            assert!(
                !schemas.faults(&path, &changed).is_empty(),
                "{path}#{pointer} takes any key. {WHAT_TO_DO}"
            );

            let Some(listed) = help.strip_prefix("the keys are ") else { continue };
            let known: BTreeSet<_> = listed.split(", ").map(|key| key.trim_matches('`').to_owned()).collect();
            let mut offered = offered(schemas.of(&path), &pointer);
            if pointer == "/paging/rename" {
                // The loader takes only the names of the chosen way of paging.
                offered.retain(|key| {
                    known.contains(key) || !["page", "has_more", "cursor", "next_cursor"].contains(&&**key)
                });
            }
            // This one may also be a text in several languages.
            offered.retain(|key| pointer != "/confirm" || key.len() > 2);
            assert_eq!(
                offered, known,
                "the editor's keys and the loader's at {path}#{pointer}. {WHAT_TO_DO}"
            );
            let used = document.pointer(&pointer).unwrap().as_object().unwrap().keys().cloned();
            kinds.entry(known).or_default().extend(used);
        }
    }
    assert!(
        kinds.len() >= 25,
        "only {} kinds of map were found: has the loader's help changed?",
        kinds.len()
    );
    // The keys of `defaults`, and most of a resource's or a prompt's, are those of a tool.
    kinds.retain(|known, _| !known.contains("complete"));
    for (known, used) in
        kinds.into_iter().filter(|(known, _)| known.contains("name") || !known.contains("without"))
    {
        // A key that is not used could hold a map that nothing has compared.
        let unused: Vec<_> = known.difference(&used).filter(|key| *key != "page_size").collect();
        assert!(unused.is_empty(), "{unused:?} of {known:?} are not used. {WHAT_TO_DO}");
    }
    let keywords = offered(&schemas.manifest, "/input/properties/query");
    assert!(KEYWORDS.iter().all(|(keyword, _)| keywords.contains(*keyword)));
}

#[test]
fn every_key_has_hover_text() {
    let Schemas { catalog, manifest, resource, prompt } = Schemas::written();
    for schema in [catalog, manifest, resource, prompt] {
        assert!(jsonschema::meta::is_valid(&schema));
        let lists_keys = |pointer: &String| {
            pointer.ends_with("/properties") && !pointer.ends_with("/properties/properties")
        };
        for pointer in maps(&schema, String::new()).into_iter().filter(lists_keys) {
            for (key, inner) in schema.pointer(&pointer).unwrap().as_object().unwrap() {
                let text = inner["markdownDescription"].as_str().unwrap_or_default();
                assert!(
                    text.ends_with('.'),
                    "`{key}` at {pointer} needs a description in whole sentences: {text:?}"
                );
            }
        }
    }
}

#[test]
fn catalogs_that_load_are_valid() {
    let schemas = Schemas::written();
    for folder in
        ["catalog/paperoffice", "catalog/publicwww", "cli/tests/cli/every_key", "tests/wire/conformance"]
    {
        for (path, document) in documents(&repository(folder)) {
            assert_eq!(schemas.faults(&path, &document), [""; 0], "{folder}/{path}. {WHAT_TO_DO}");
        }
    }
}

#[test]
fn the_manuals_examples_are_valid() {
    let schemas = Schemas::written();
    for page in ["manifests", "lint", "diff"] {
        let manual = fs::read_to_string(repository(&format!("docs/{page}.md"))).unwrap();
        assert!(manual.contains("```yaml\n"));
        for block in manual.split("```yaml\n").skip(1).map(|rest| rest.split("```").next().unwrap()) {
            // A block may be a part of either kind of file.
            let faults =
                [("catalog.yaml", "{format: 1, name: a}"), ("tools/a.yaml", "{name: a, description: b}")]
                    .map(|(path, least)| {
                        let mut document = parsed(least);
                        document.as_object_mut().unwrap().extend(parsed(block).as_object().unwrap().clone());
                        schemas.faults(path, &document)
                    });
            assert!(faults.iter().any(Vec::is_empty), "{block}\n{faults:#?}");
        }
    }
}

#[test]
fn wrong_values_are_marked() {
    let schemas = Schemas::written();
    for line in [
        "effect: reads",
        "concurrency: 0",
        "paging: {}",
        "input: {type: text}",
        "lint: {allow: [nope]}",
        "timeout: 5",
    ] {
        let document = parsed(&format!("name: a\ndescription: b\n{line}"));
        assert!(!schemas.faults("tools/a.yaml", &document).is_empty(), "{line}");
    }
}

#[test]
fn link_points_each_file_to_its_schema_and_keeps_the_rest() {
    let desk = Desk::new();
    let line = "# yaml-language-server: $schema=";
    desk.write("shop/catalog.yaml", "\u{feff}format: 1\r\nname: shop\r\n")
        .write("shop/tools/a/b.yaml", "name: b\ndescription: B.\n")
        .write("shop/tools/moved.yaml", format!("{line}../../tool.schema.json\nname: c\ndescription: C.\n"))
        .write("shop/tools/own.yaml", format!("{line}own.json\nname: d\ndescription: D.\n"));
    desk.run("editor-schema shop --link").exits(0).says("2 schemas written, 3 files linked");
    assert_eq!(
        desk.read("shop/catalog.yaml"),
        format!("\u{feff}{line}./catalog.schema.json\r\nformat: 1\r\nname: shop\r\n")
    );
    assert_eq!(
        desk.read("shop/tools/a/b.yaml"),
        format!("{line}../../tool.schema.json\nname: b\ndescription: B.\n")
    );
    assert_eq!(
        desk.read("shop/tools/moved.yaml"),
        format!("{line}../tool.schema.json\nname: c\ndescription: C.\n")
    );
    desk.run("editor-schema shop --link").exits(0).says("0 schemas written, 0 files linked");
    assert_eq!(desk.run("check shop").exits(0).stderr, "");
    desk.run("editor-schema nowhere").exits(2).says("there is no catalog at nowhere");
}
