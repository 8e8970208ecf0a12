//! Puts the JSON Schemas together from the tables of keys, `values.yaml` and `keywords.yaml`.

use serde_json::{Value, json};
use toolcat_codegen::internal::json::Json;
use toolcat_codegen::internal::keys::{self, Key};
use toolcat_codegen::internal::load::{Holds, KEYWORDS};
use toolcat_codegen::internal::model::JsonType;
use toolcat_codegen::internal::report::Diagnostics;
use toolcat_codegen::internal::source::FileId;
use toolcat_codegen::internal::yaml;
use toolcat_spec::Builtin;
use toolcat_spec::validation::ASSERTED_FORMATS;

use crate::lint::rules::RULES;

/// The schema whose root is this table of keys. Draft 7 is the one that editors know best.
pub fn schema(root: &str) -> Json {
    let mut entries = embedded(include_str!("values.yaml"));
    keys::tables().into_iter().for_each(|(name, keys)| entries.set(name, map_of(name, &keys)));
    entries.set("schema", json_schema());
    entries.set("builtin", &json!({"enum": Builtin::ALL.map(Builtin::code)}));
    let (ids, findings): (Vec<_>, Vec<_>) = RULES.iter().map(|rule| (rule.id, rule.finds)).unzip();
    entries.set("rule", &json!({"enum": ids, "markdownEnumDescriptions": findings}));

    let mut document = Json::object([("$schema", "http://json-schema.org/draft-07/schema#".into())]);
    let mut definitions = Vec::new();
    for (name, entry) in entries.entries() {
        if name == root {
            expanded(entry).entries().iter().for_each(|(key, value)| document.set(key, value.clone()));
        } else if !["CATALOG", "CONTENT", "INCLUDED", "PROMPT", "RESOURCE", "TOOL"].contains(&name.as_str()) {
            definitions.push((name, expanded(entry)));
        }
    }
    document.set("definitions", Json::object(definitions));
    document
}

/// The schema of a map with these keys.
fn map_of(name: &str, keys: &[Key]) -> Json {
    let property = |key: &Key| {
        let mut schema = embedded(key.shape);
        if let Json::String(kind) = &schema {
            schema = Json::object([("$ref", kind.as_str().into())]);
        }
        let default = (!key.default.is_empty()).then(|| format!("\n\nDefault: {}.", key.default));
        schema.set("description", without_links(&(key.meaning.to_owned() + &default.unwrap_or_default())));
        (key.name, schema)
    };
    let offered = keys.iter().filter(|key| !key.is_only_inherited);
    let mut map = Json::object([("properties", Json::object(offered.map(property)))]);
    if keys.iter().any(|key| key.is_required) {
        map.set("required", Json::array(keys.iter().filter(|key| key.is_required).map(|key| key.name)));
    }
    // MCP may add to these.
    if ["ANNOTATIONS", "ICON"].contains(&name) {
        map.set("additionalProperties", true);
    }
    map
}

/// Markdown with each link as its text, since a hover has no manual to lead to.
fn without_links(markdown: &str) -> String {
    let Some((before, rest)) = markdown.split_once("](") else { return markdown.to_owned() };
    let (start, text) = before.rsplit_once('[').unwrap_or(("", before));
    [start, text, &without_links(rest.split_once(')').map_or("", |(_, after)| after))].concat()
}

fn embedded(text: &str) -> Json {
    let root = yaml::parse(FileId::default(), text, &mut Diagnostics::default());
    root.expect("the tests read each embedded file").to_json()
}

/// A schema in a manifest, with the loader's keywords.
fn json_schema() -> Json {
    let hovers = embedded(include_str!("keywords.yaml"));
    let extensions = [("x-rust-type", Holds::String), ("x-mcp-header", Holds::String)];
    let keywords = KEYWORDS.into_iter().chain(extensions).map(|(keyword, holds)| {
        let mut value = Json::from(&shape(keyword, holds));
        hovers.get(keyword).into_iter().for_each(|hover| value.set("description", hover.clone()));
        (keyword, value)
    });
    Json::object([
        ("type", Json::array(["object", "boolean", "null"])),
        ("properties", Json::object(keywords)),
    ])
}

fn shape(keyword: &str, holds: Holds) -> Value {
    match holds {
        Holds::Schema => json!({"$ref": "schema"}),
        Holds::Schemas => json!({"type": "array", "minItems": 1, "items": {"$ref": "schema"}}),
        Holds::NamedSchemas => json!({"$ref": "schemas"}),
        Holds::Text => json!({"$ref": "text"}),
        Holds::String if keyword == "format" => json!({"type": "string", "examples": ASSERTED_FORMATS}),
        Holds::String | Holds::Pattern => json!({"$ref": "string"}),
        Holds::Number => json!({"type": "number"}),
        Holds::Count => json!({"$ref": "count"}),
        Holds::Boolean => json!({"type": "boolean"}),
        Holds::Names => json!({"anyOf": [{"$ref": "string"}, {"type": ["array", "null"]}]}),
        Holds::NamedNames => {
            json!({"type": ["object", "null"], "additionalProperties": shape(keyword, Holds::Names)})
        }
        Holds::Types => {
            json!({"oneOrMany": {"anyOf": [{"enum": JsonType::ALL.map(JsonType::name)}, {"type": "null"}]}})
        }
        Holds::Values => json!({"type": "array"}),
        Holds::Value => json!({}),
    }
}

/// Writes out the short forms that `values.yaml` explains.
fn expanded(short: &Json) -> Json {
    let keywords = match short {
        Json::Object(keywords) => keywords,
        Json::String(kind) => return expanded(&Json::object([("$ref", kind.as_str().into())])),
        other => return other.clone(),
    };
    let mut schema = Json::Object(Vec::new());
    if short.get("properties").is_some() {
        let may_be_empty = short.get("required").is_none();
        schema.set("type", if may_be_empty { Json::array(["object", "null"]) } else { "object".into() });
        schema.set("additionalProperties", false);
        schema.set("patternProperties", &json!({"^x-": {}}));
    }
    for (keyword, value) in keywords {
        match (keyword.as_str(), value) {
            ("$ref", Json::String(name)) => schema.set(keyword, format!("#/definitions/{name}")),
            ("oneOrMany", one) => {
                let many = Json::object([("type", Json::array(["array", "null"])), ("items", expanded(one))]);
                schema.set("anyOf", Json::array([expanded(one), many]));
            }
            ("byName", value) => {
                schema.set("type", Json::array(["object", "null"]));
                schema.set("additionalProperties", expanded(value));
            }
            ("description", _) => {
                schema.set(keyword, value.clone());
                schema.set("markdownDescription", value.clone());
            }
            ("properties", _) => {
                let each = value.entries().iter().map(|(name, inner)| (name, expanded(inner)));
                schema.set(keyword, Json::object(each));
            }
            ("anyOf", _) => schema.set(keyword, Json::array(value.items().iter().map(expanded))),
            ("items" | "additionalProperties", _) => schema.set(keyword, expanded(value)),
            _ => schema.set(keyword, value.clone()),
        }
    }
    // Draft 7 ignores whatever stands beside a `$ref`.
    if schema.entries().len() > 1
        && let Some(target) = schema.remove("$ref")
    {
        schema.set("allOf", Json::array([Json::object([("$ref", target)])]));
    }
    schema
}
