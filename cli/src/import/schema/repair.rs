//! Keyword values that no draft allows, but whose meaning is plain.

use std::collections::HashSet;

use toolcat_codegen::internal::json::Json;

use crate::subschemas::{Holds, holds};

/// What to write in place of a malformed value.
pub enum Repaired {
    /// This value.
    Value(Json),
    /// Nothing: the keyword says nothing.
    Absent,
}

impl Repaired {
    /// The value, if there is one.
    pub fn into_value(self) -> Option<Json> {
        match self {
            Self::Value(value) => Some(value),
            Self::Absent => None,
        }
    }
}

/// Repairs a keyword's value. `None` if it is sound, or if repairing it would be a guess: a bound that
/// cannot be read is left for `check` to refuse, never dropped.
pub fn repair(keyword: &str, value: &Json) -> Option<Repaired> {
    let repaired = match (keyword, value) {
        ("const" | "default", _) | ("title" | "description" | "$comment" | "format", Json::String(_)) => {
            return None;
        }
        (_, Json::Null) | ("title" | "description" | "$comment" | "format", _) => {
            return Some(Repaired::Absent);
        }
        // PHP writes an empty map as an empty list.
        (_, Json::Array(items)) if items.is_empty() && holds(keyword) == Some(Holds::NamedSchemas) => {
            Json::Object(Vec::new())
        }
        ("examples", Json::Array(_)) => return None,
        ("examples", _) | ("required", Json::String(_)) => Json::array([value.clone()]),
        ("required", Json::Array(names)) => Json::array(distinct(names.iter().cloned())),
        ("type", _) => {
            let names = distinct(type_names(value).iter().map(standard_type));
            match (value, names.as_slice()) {
                _ if names.contains(&"any".into()) => return Some(Repaired::Absent),
                (Json::String(_), [name]) => name.clone(),
                (Json::Array(_), _) => Json::Array(names),
                _ => return None,
            }
        }
        (
            "minimum" | "maximum" | "exclusiveMinimum" | "exclusiveMaximum" | "multipleOf",
            Json::String(text),
        )
        | ("minLength" | "maxLength" | "minItems" | "maxItems", Json::String(text)) => {
            Json::Number(text.parse().ok()?)
        }
        _ => return None,
    };
    (repaired != *value).then_some(Repaired::Value(repaired))
}

/// The names in the value of a `type` keyword.
pub fn type_names(value: &Json) -> &[Json] {
    match value {
        Json::Array(names) => names,
        name => std::slice::from_ref(name),
    }
}

/// JSON Schema's name for a type that is named as a programming language names it.
fn standard_type(name: &Json) -> Json {
    let Some(name) = name.as_str() else { return name.clone() };
    match name.trim().to_ascii_lowercase().as_str() {
        "str" => "string",
        "int" | "long" => "integer",
        "float" | "double" => "number",
        "bool" => "boolean",
        "dict" => "object",
        "list" => "array",
        other => other,
    }
    .into()
}

fn distinct(values: impl Iterator<Item = Json>) -> Vec<Json> {
    let mut seen = HashSet::new();
    values.filter(|value| seen.insert(value.to_string())).collect()
}
