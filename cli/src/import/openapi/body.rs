//! An operation's request body. The fields of a plain object become arguments; anything else is one.

use std::collections::HashMap;

use toolcat_codegen::internal::json::Json;
use toolcat_codegen::internal::schema::Direction;
use toolcat_spec::http::{BodyFormat, is_json};

use super::document::{Version, is_set, items, text};
use super::examples;
use super::operation::is_object;
use super::request::{Placed, Request, binding_parameters, describe, string, style};
use super::secret_parameters::seems_secret;
use super::security::Security;
use super::types::Mark;
use crate::import::repairs::Repair;
use crate::import::schema::is_annotation;
use crate::subschemas::holds;

const BASE64_NOTE: &str = "The file's bytes in base64.";

/// A field of a body, with each schema that describes it.
struct Field<'a> {
    name: &'a str,
    schemas: Vec<&'a Json>,
    is_required: bool,
}

/// The format of a media type. Of several, the one with the lowest rank is sent.
fn format_of(media_type: &str) -> Option<(u8, BodyFormat)> {
    let essence = media_type.split(';').next().unwrap_or_default().trim().to_ascii_lowercase();
    Some(match &*essence {
        "application/json" => (0, BodyFormat::Json),
        // It takes a list of changes, whatever schema the document shares among its kinds of patch.
        "application/json-patch+json" => (2, BodyFormat::Json),
        _ if is_json(&essence) || essence == "*/*" => (1, BodyFormat::Json),
        "application/x-www-form-urlencoded" => (3, BodyFormat::Form),
        "multipart/form-data" => (4, BodyFormat::Multipart),
        _ if essence.starts_with("multipart/") => return None,
        _ if essence.starts_with("text/")
            || ["xml", "yaml", "ndjson", "jsonl"].iter().any(|end| essence.ends_with(end)) =>
        {
            (5, BodyFormat::Text)
        }
        _ => (6, BodyFormat::Binary),
    })
}

impl<'a> Request<'a, '_, '_> {
    /// Adds the body's arguments, and gives the keys of the binding's `body`.
    pub fn body(&mut self, security: &Security<'_>) -> Result<Option<Json>, String> {
        let Some(body) = self.operation.source.get("requestBody") else { return Ok(None) };
        let body = self.types.document.resolved(body)?;
        let content = self.types.document.get(body, "content")?.entries();
        let Some((first, _)) = content.first() else { return Ok(None) };
        let known = content
            .iter()
            .filter_map(|(media_type, media)| Some((format_of(media_type)?, media_type, media)));
        let ((_, mut format), media_type, media) = known
            .min_by_key(|known| known.0.0)
            .ok_or_else(|| format!("its body is `{first}`, which a binding cannot write"))?;
        let media = self.types.document.resolved(media)?;
        let schema = media.get("schema");
        if media_type == "*/*" && schema.is_some_and(|schema| self.is_file(schema)) {
            format = BodyFormat::Binary;
        }

        let mut keys = Json::Object(Vec::new());
        match format {
            BodyFormat::Json => {}
            BodyFormat::Form => keys.set("format", "form"),
            BodyFormat::Multipart => keys.set("format", "multipart"),
            BodyFormat::Text => keys.set("format", "text"),
            BodyFormat::Binary => keys.set("format", "binary"),
        }
        if !media_type.contains('*') && !media_type.eq_ignore_ascii_case(format.media_type()) {
            keys.set("type", media_type.trim());
        }
        // The back end knows its own defaults, and in an update they would overwrite what it holds.
        if self.operation.method != "PATCH"
            && schema.is_some_and(|schema| self.types.reaches(schema, Mark::Default))
        {
            keys.set("defaults", false);
        }
        let mut whole = match (format, schema) {
            (BodyFormat::Binary, _) => file(),
            (BodyFormat::Text, Some(schema)) if !self.is_scalar(schema) => {
                return Err(format!(
                    "its body is an object written as `{media_type}`, which a binding cannot write"
                ));
            }
            (BodyFormat::Text, _) => string(),
            (_, None) => Json::Object(Vec::new()),
            (_, Some(schema)) => match self.fields(schema, body) {
                Some(mut fields) => {
                    let is_secret = |field: &mut Field<'_>| {
                        format != BodyFormat::Json
                            && seems_secret(field.name, field.schemas[0])
                            && ["query", "header"].iter().any(|place| {
                                security.is_secret(field.name, place) && !security.sends(field.name, place)
                            })
                    };
                    for field in fields.extract_if(.., is_secret) {
                        self.types.repairs.note_part(Repair::DroppedCredential, self.usage.owner, field.name);
                    }
                    self.add_fields(fields, media, format, &mut keys);
                    return Ok(Some(keys));
                }
                None => self.types.convert(schema, self.usage),
            },
        };
        if format != BodyFormat::Binary {
            describe(&mut whole, body);
        }
        // Most documents leave out `required` where they mean it.
        let is_required = body.get("required") != Some(&Json::Bool(false));
        let argument = self.add_argument("body", "request", whole, is_required);
        let examples =
            examples::of(self.types.document, media).into_iter().filter(|_| format != BodyFormat::Binary);
        self.samples.bodies.extend(examples.map(|(title, value)| (title, vec![(argument.clone(), value)])));
        keys.set("argument", argument);
        Ok(Some(keys))
    }

    /// The fields of a body that is no more than an object of them.
    fn fields(&mut self, schema: &'a Json, body: &Json) -> Option<Vec<Field<'a>>> {
        let parts = self.types.conjuncts(schema);
        let is_plain = |(keyword, value): &(String, Json)| match &**keyword {
            "type" => value.as_str() == Some("object") || value.items().contains(&"object".into()),
            "$ref" => value.as_str().and_then(|reference| self.types.document.target(reference)).is_some(),
            "allOf" | "properties" | "required" | "additionalProperties" => true,
            _ => is_annotation(keyword) || holds(keyword).is_none(),
        };
        if !parts.iter().flat_map(|part| part.entries()).all(is_plain) {
            return None;
        }
        let mut fields: Vec<Field<'a>> = Vec::new();
        let mut positions = HashMap::new();
        for (name, schema) in parts.iter().flat_map(|part| self.types.document.entries(part, "properties")) {
            let at = *positions.entry(name.as_str()).or_insert_with(|| {
                fields.push(Field { name, schemas: Vec::new(), is_required: is_set(schema, "required") });
                fields.len() - 1
            });
            if !fields[at].schemas.contains(&schema) {
                fields[at].schemas.push(schema);
            }
        }
        for name in parts.iter().flat_map(|part| items(part, "required")).filter_map(Json::as_str) {
            fields[*positions.get(name)?].is_required = true;
        }
        fields.retain(|field| {
            !field.schemas.iter().any(|schema| self.types.is_hidden(schema, Direction::Input))
        });
        let is_optional = body.get("required") == Some(&Json::Bool(false));
        if fields.is_empty() || (is_optional && fields.iter().any(|field| field.is_required)) {
            return None;
        }
        let others = parts.iter().find_map(|part| part.get("additionalProperties"));
        self.others = others
            .filter(|rule| **rule != Json::Bool(false))
            .map(|rule| self.types.convert(rule, self.usage));
        Some(fields)
    }

    fn add_fields(&mut self, fields: Vec<Field<'a>>, media: &'a Json, format: BodyFormat, keys: &mut Json) {
        let mut placed = Vec::new();
        for Field { name, schemas, is_required } in fields {
            let encoding = media.get("encoding").and_then(|all| all.get(name)).unwrap_or(&Json::Null);
            let parts = self.types.conjuncts(schemas[0]);
            let of_files = parts.iter().filter_map(|part| part.get("items")).any(|item| self.is_file(item));
            let is_file = format == BodyFormat::Multipart && (of_files || self.is_file(schemas[0]));
            let schema = if is_file {
                let mut schema = if of_files { list(file()) } else { file() };
                let own = parts.iter().find_map(|part| text(part, "description"));
                own.into_iter().for_each(|own| schema.set("description", format!("{own}\n\n{BASE64_NOTE}")));
                schema
            } else {
                let mut converted: Vec<_> =
                    schemas.iter().map(|schema| self.types.convert(schema, self.usage)).collect();
                if converted.len() == 1 {
                    converted.remove(0)
                } else {
                    Json::object([("allOf", Json::Array(converted))])
                }
            };
            let argument = self.add_argument(name, "body", schema, is_required);

            let media_type = text(encoding, "contentType")
                .and_then(|types| types.split(',').next())
                .filter(|it| !it.contains('*'));
            let mut keys = match format {
                _ if is_file => {
                    let mut schema = if of_files { list(string()) } else { string() };
                    schema.set("description", format!("The file name of `{argument}`."));
                    let filename = self.add_argument(&format!("{argument}_filename"), "body", schema, false);
                    vec![("style", "file".into()), ("filename", filename.into())]
                }
                BodyFormat::Json => Vec::new(),
                _ if media_type.is_some_and(is_json) && !self.is_scalar(schemas[0]) => {
                    vec![("style", "json".into())]
                }
                BodyFormat::Form if self.is_json_in_form(schemas[0], encoding) => {
                    vec![("style", "json".into())]
                }
                BodyFormat::Form => style(encoding, "form", self.is_scalar(schemas[0])),
                _ => Vec::new(),
            };
            keys.extend(
                media_type.filter(|_| format == BodyFormat::Multipart).map(|it| ("type", it.trim().into())),
            );
            if format == BodyFormat::Form && is_set(encoding, "allowReserved") {
                keys.push(("allow_reserved", true.into()));
            }
            placed.push(Placed { name: name.to_owned(), argument, keys });
        }
        for (title, example) in examples::of(self.types.document, media) {
            let given =
                placed.iter().filter_map(|field| Some((field.argument.clone(), example.get(&field.name)?)));
            self.samples.bodies.push((title, given.collect()));
        }
        placed.retain(|field| !field.is_plain());
        if !placed.is_empty() {
            keys.set("fields", binding_parameters(placed));
        }
    }

    fn is_json_in_form(&self, schema: &'a Json, encoding: &Json) -> bool {
        self.types.document.version >= Version::Late3_0
            && ["style", "explode", "allowReserved"].iter().all(|key| encoding.get(key).is_none())
            && is_object(schema, self.types, 0)
    }

    fn is_file(&self, schema: &'a Json) -> bool {
        self.types.conjuncts(schema).iter().any(|part| {
            let is_bytes = text(part, "contentMediaType").is_some_and(|it| !is_json(it))
                && part.get("contentEncoding").is_none();
            is_bytes || text(part, "format") == Some("binary") || text(part, "type") == Some("file")
        })
    }
}

fn file() -> Json {
    Json::object(
        [("type", "string"), ("description", BASE64_NOTE), ("contentEncoding", "base64")]
            .map(|(key, text)| (key, text.into())),
    )
}

fn list(items: Json) -> Json {
    Json::object([("type", "array".into()), ("items", items)])
}
