//! A field's default, bounds and values.

use super::inline::Inline;
use super::rules;
use super::words::Words;
use crate::json::Json;
use crate::model::{Keyword, Schema};

/// "Default: 25".
pub fn note(words: Words<'_>, id: &str, value: &Inline) -> Inline {
    let mut note = words.label(id);
    note.push_text(": ");
    note.push(value);
    note
}

/// The notes on a value that fits all these schemas.
pub fn of(words: Words<'_>, parts: &[&Schema]) -> Vec<Inline> {
    let mut notes: Vec<Inline> = Vec::new();
    for part in parts {
        for (keyword, value) in &part.keywords {
            let Some(value) = value_of(words, keyword, value) else { continue };
            let id = ["docs.note.", keyword].concat();
            let note = if value.is_empty() { words.label(&id) } else { note(words, &id, &value) };
            if parts.len() == 1 || !notes.iter().any(|known| known.html == note.html) {
                notes.push(note);
            }
        }
    }
    notes
}

/// What follows the label of a keyword that has a note. A flag has nothing there.
fn value_of(words: Words<'_>, keyword: &str, value: &Keyword) -> Option<Inline> {
    let json = |value: &Json| Inline::code(&value.to_string());
    let value = match value {
        Keyword::Value(value) if keyword != "type" => value,
        Keyword::Schema(schema) if keyword == "contains" || keyword == "propertyNames" => {
            return Some(json(&rules::sketch(words.catalog, schema)));
        }
        _ => return None,
    };
    Some(match (keyword, value) {
        ("minimum" | "maximum", Json::Number(bound)) if bound.as_i64().is_some_and(is_type_limit) => {
            return None;
        }
        ("default" | "const" | "minimum" | "maximum", _) => json(value),
        ("exclusiveMinimum" | "exclusiveMaximum" | "multipleOf", _) => json(value),
        ("enum" | "examples", Json::Array(values)) if !values.is_empty() => {
            Inline::join(values.iter().map(json), ", ")
        }
        ("pattern" | "format" | "contentMediaType" | "contentEncoding", Json::String(text))
            if !text.is_empty() =>
        {
            Inline::code(text)
        }
        (
            "minLength" | "maxLength" | "minItems" | "maxItems" | "minProperties" | "maxProperties"
            | "minContains" | "maxContains",
            Json::Number(count),
        ) => Inline::text(&count.as_u64().map_or_else(|| count.to_string(), |count| words.number(count))),
        ("uniqueItems" | "deprecated", Json::Bool(true)) => Inline::default(),
        _ => return None,
    })
}

/// Whether a bound says only that the number fits 32 bits or a JavaScript number.
fn is_type_limit(bound: i64) -> bool {
    [u32::MAX.into(), (1 << 53) - 1].contains(&bound.unsigned_abs())
}
