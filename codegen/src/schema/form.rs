//! Forms, in the flat part of JSON Schema that MCP's elicitation has.

use super::writer::{Style, Writer};
use crate::json::Json;
use crate::model::{Catalog, Schema};

/// The keywords that a client knows. The server enforces the others too.
const KEPT: [&str; 9] = [
    "title",
    "description",
    "default",
    "minLength",
    "maxLength",
    "minimum",
    "maximum",
    "minItems",
    "maxItems",
];

const FORMATS: [&str; 4] = ["email", "uri", "date", "date-time"];

/// A question's `requestedSchema`.
pub fn form(catalog: &Catalog, form: Option<&Schema>, language: usize) -> Json {
    let fields = form.iter().flat_map(|form| form.map("properties"));
    let fields = fields.filter_map(|(name, field)| Some((name, form_field(catalog, field, language)?)));
    let mut json = Json::object([("type", "object".into()), ("properties", Json::object(fields))]);
    form.and_then(|form| form.value("required"))
        .into_iter()
        .for_each(|names| json.set("required", names.clone()));
    json
}

/// A field as clients take it, unless a form cannot have it.
pub fn form_field(catalog: &Catalog, field: &Schema, language: usize) -> Option<Json> {
    let style = Style { language: Some(language), closed: false, all_formats: true, identifiers: false };
    let own = merged(&Writer::new(&catalog.types, style).inlined(field));
    let mut json = match own.get("type").map_or(Some("string"), Json::as_str)? {
        "array" => {
            Json::object([("type", "array".into()), ("items", choices(&merged(own.get("items")?), "anyOf")?)])
        }
        _ if ["enum", "oneOf", "anyOf"].iter().any(|key| own.get(key).is_some()) => choices(&own, "oneOf")?,
        "string" | "number" | "integer" | "boolean" => Json::object([("type", own.get("type")?.clone())]),
        _ => return None,
    };
    let is_kept = |(key, value): &&(String, Json)| {
        KEPT.contains(&&**key) || (key == "format" && value.as_str().is_some_and(|it| FORMATS.contains(&it)))
    };
    own.entries().iter().filter(is_kept).for_each(|(key, value)| json.set(key, value.clone()));
    Some(json)
}

/// A choice among texts. Those with titles are listed under `keyword`.
fn choices(schema: &Json, keyword: &str) -> Option<Json> {
    let mut json = Json::object([("type", "string".into())]);
    if let Some(values) = schema.get("enum") {
        json.set("enum", values.clone());
        schema.get("x-enumNames").into_iter().for_each(|titles| json.set("enumNames", titles.clone()));
        return values.items().iter().all(|value| value.as_str().is_some()).then_some(json);
    }
    let titled = |choice: &Json| {
        let value = Json::from(choice.get("const")?.as_str()?);
        Some(Json::object([
            ("const", value.clone()),
            ("title", choice.get("title").cloned().unwrap_or(value)),
        ]))
    };
    let all = schema.get("oneOf").or(schema.get("anyOf"))?.items().iter().map(titled);
    json.set(keyword, Json::Array(all.collect::<Option<_>>()?));
    Some(json)
}

/// A schema with the keywords of its `allOf`, which is how a `$ref` with neighbours is written out.
fn merged(schema: &Json) -> Json {
    let mut json = Json::Object(Vec::new());
    for part in schema.get("allOf").map_or(&[][..], Json::items).iter().map(merged).chain([schema.clone()]) {
        part.entries().iter().for_each(|(key, value)| json.set(key, value.clone()));
    }
    json
}
