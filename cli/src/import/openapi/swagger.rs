//! Says in the terms of OpenAPI 3.0 what a Swagger 2.0 document says. Its schemas stay where they are.

use toolcat_codegen::internal::json::Json;
use toolcat_spec::http::{BodyFormat, is_json};

use super::document::{CONVERTED_PATHS, Document, Version, entries, is_method, is_set, items, text};

/// The keys of a parameter that are about the parameter, and not about its value.
const OWN_KEYS: [&str; 7] =
    ["name", "in", "required", "description", "allowEmptyValue", "collectionFormat", "x-example"];

pub fn upgrade(root: &mut Json) {
    let document = Document::new(root, Version::Early3_0);
    let paths = document.entries(root, "paths").iter().map(|(path, item)| {
        (path, document.resolved(item).map_or_else(|_| item.clone(), |item| path_item(&document, item)))
    });
    let paths = Json::object(paths);
    let schemes = document.entries(root, "securityDefinitions").iter();
    let schemes = Json::object(schemes.map(|(name, scheme)| (name, security_scheme(scheme))));
    let is_plain = |schemes: &[Json]| !schemes.is_empty() && !schemes.contains(&"https".into());
    let scheme = if is_plain(items(root, "schemes")) { "http" } else { "https" };
    let host = text(root, "host").map(|host| format!("{scheme}://{host}")).unwrap_or_default();
    let url = host + text(root, "basePath").unwrap_or_default();
    root.set(CONVERTED_PATHS, paths);
    root.set("components", Json::object([("securitySchemes", schemes)]));
    root.set("servers", Json::array([Json::object([("url", url.into())])]));
}

fn path_item<'a>(document: &Document<'a>, item: &'a Json) -> Json {
    let operations = item.entries().iter().filter(|entry| is_method(&entry.0)).map(|(method, source)| {
        let converted = document.resolved(source).map(|source| operation(document, item, source));
        (method, converted.unwrap_or_else(|_| source.clone()))
    });
    Json::object(operations)
}

fn operation<'a>(document: &Document<'a>, item: &'a Json, source: &'a Json) -> Json {
    let mut operation = source.clone();
    // What cannot be read stays, to be reported with the operation.
    let Ok(declared) = document.parameters(item, source) else {
        let broken = [item, source].into_iter().find(|holder| document.parameters(holder, holder).is_err());
        operation
            .set("parameters", broken.and_then(|it| it.get("parameters")).cloned().unwrap_or(Json::Null));
        return operation;
    };
    let media_types = |key| {
        let own = source.get(key).or(document.root.get(key)).map_or(&[][..], Json::items);
        Vec::from_iter(own.iter().filter_map(Json::as_str))
    };
    let (mut parameters, mut fields) = (Vec::new(), Vec::new());
    // A request has one body. Any other stays a parameter, to be reported.
    let mut has_body = declared.iter().any(|(_, place, _)| *place == "formData");
    for (name, place, parameter) in declared {
        match place {
            "body" if !std::mem::replace(&mut has_body, true) => {
                operation.set("requestBody", body(parameter, &media_types("consumes")))
            }
            "formData" => fields.push((name, parameter)),
            _ => parameters.push(plain_parameter(parameter, place)),
        }
    }
    if !fields.is_empty() {
        operation.set("requestBody", form(&fields, &media_types("consumes")));
    }
    operation.set("parameters", Json::Array(parameters));
    let responses = document.entries(source, "responses").iter().map(|(status, written)| {
        let converted = document.resolved(written).map(|written| response(written, &media_types("produces")));
        (status, converted.unwrap_or_else(|_| written.clone()))
    });
    operation.set("responses", Json::object(responses));
    operation
}

fn schema_of(parameter: &Json) -> Json {
    let keywords = parameter.entries().iter().filter(|entry| !OWN_KEYS.contains(&&*entry.0));
    let mut schema = parameter.get("schema").cloned().unwrap_or_else(|| Json::object(keywords.cloned()));
    schema.get_mut("items").into_iter().for_each(|item| _ = item.remove("collectionFormat"));
    parameter.get("x-example").into_iter().for_each(|example| schema.set("example", example.clone()));
    schema
}

/// `style` and `explode` of a list in a query or a form. With no word on it, commas part the items.
fn list_style(parameter: &Json) -> Vec<(&'static str, Json)> {
    let (style, explode) = match text(parameter, "collectionFormat") {
        _ if text(parameter, "type") != Some("array") => return Vec::new(),
        Some("multi") => ("form", true),
        Some("ssv") => ("spaceDelimited", false),
        Some("pipes") => ("pipeDelimited", false),
        Some("tsv") => ("tabDelimited", false),
        _ => ("form", false),
    };
    vec![("style", style.into()), ("explode", explode.into())]
}

fn plain_parameter(parameter: &Json, place: &str) -> Json {
    let own =
        parameter.entries().iter().filter(|(key, _)| OWN_KEYS.contains(&&**key) || key.starts_with("x-"));
    let mut converted = Json::object(own.cloned());
    converted.set("schema", schema_of(parameter));
    if place == "query" || text(parameter, "collectionFormat").is_some_and(|format| format != "csv") {
        list_style(parameter).into_iter().for_each(|(key, value)| converted.set(key, value));
    }
    converted
}

fn content(media_types: &[&str], media: &Json) -> Json {
    let media_types = if media_types.is_empty() { &["application/json"] } else { media_types };
    Json::object(media_types.iter().map(|media_type| (*media_type, media.clone())))
}

fn body(parameter: &Json, consumes: &[&str]) -> Json {
    let schema = parameter.get("schema").map(|schema| ("schema", schema.clone()));
    let mut body = parameter.clone();
    body.set("content", content(consumes, &Json::object(schema)));
    body
}

fn form(fields: &[(&str, &Json)], consumes: &[&str]) -> Json {
    const MULTIPART: &str = BodyFormat::Multipart.media_type();
    const FORM: &str = BodyFormat::Form.media_type();
    let is_file = |field: &Json| text(field.get("items").unwrap_or(field), "type") == Some("file");
    let takes = |wanted| consumes.iter().any(|media_type| media_type.starts_with(wanted));
    let is_multipart = fields.iter().any(|field| is_file(field.1)) || (takes(MULTIPART) && !takes(FORM));
    let properties = fields.iter().map(|(name, field)| {
        let mut schema = schema_of(field);
        text(field, "description").into_iter().for_each(|text| schema.set("description", text));
        (*name, schema)
    });
    let required = fields.iter().filter(|field| is_set(field.1, "required")).map(|field| field.0);
    let schema =
        Json::object([("required", Json::array(required)), ("properties", Json::object(properties))]);
    let encoding = Json::object(fields.iter().map(|(name, field)| (*name, Json::object(list_style(field)))));
    let media = Json::object([("schema", schema), ("encoding", encoding)]);
    Json::object([("content", content(&[if is_multipart { MULTIPART } else { FORM }], &media))])
}

fn response(written: &Json, produces: &[&str]) -> Json {
    let Some(schema) = written.get("schema") else { return Json::Object(Vec::new()) };
    let example = entries(written, "examples").iter().find(|entry| is_json(&entry.0));
    let example = example.map(|entry| ("example", entry.1.clone()));
    let media = Json::object([("schema", schema.clone())].into_iter().chain(example));
    let is_file = text(schema, "type") == Some("file");
    Json::object([(
        "content",
        content(if is_file { &["application/octet-stream"] } else { produces }, &media),
    )])
}

fn security_scheme(written: &Json) -> Json {
    let mut scheme = written.clone();
    if text(written, "type") == Some("basic") {
        scheme.set("type", "http");
        scheme.set("scheme", "basic");
    } else if text(written, "flow") == Some("application") {
        scheme.set("flows", Json::object([("clientCredentials", written.clone())]));
    }
    scheme
}
