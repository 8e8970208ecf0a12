//! Whether one schema accepts every value that another does.

use std::collections::{BTreeSet, HashSet};

use serde_json::{Map, Value};
use toolcat_codegen::internal::json::Json;
use toolcat_spec::members::{self, refers};
use toolcat_spec::validation::jsonschema::Draft;
use toolcat_spec::validation::jsonschema::canonical::{self, Containment};

use super::change::Pair;

/// The library's time and memory grow with the square of an object's fields, so an object with more
/// than this is compared field by field.
const WIDE: usize = 100;

/// The most fields of an object that cannot be taken apart, such as a branch of a union.
const MAX_FIELDS: usize = 4_000;

/// Whether the new schema accepts all that the old one does. `None` if that cannot be decided.
pub fn keeps_all(schemas: Pair<&Json>) -> Option<bool> {
    let mut roots = schemas.map(Json::to_value);
    if !roots.differs() {
        return Some(true);
    }
    if !is_wide(roots.as_ref())
        || either(roots.as_ref(), |root| refers(root, &|target| !target.starts_with("#/$defs/")))
    {
        return covers(roots);
    }
    let take =
        |root: &mut Value| root.as_object_mut().and_then(|root| root.remove("$defs")).unwrap_or_default();
    let definitions = Pair { old: take(&mut roots.old), new: take(&mut roots.new) };
    by_parts(roots.as_ref(), definitions.as_ref())
}

fn by_parts(schemas: Pair<&Value>, definitions: Pair<&Value>) -> Option<bool> {
    let has_references = either(schemas, |schema| refers(schema, &|_| true));
    if !schemas.differs() && !has_references {
        return Some(true);
    }
    let has_only = |kind: &str, keywords: &[&str]| {
        let is_simple = |schema: &Map<String, Value>| {
            schema.keys().all(|key| key == "type" || keywords.contains(&&**key))
        };
        !either(schemas, |schema| schema["type"] != kind || !schema.as_object().is_some_and(is_simple))
    };
    let under = |keyword: &str| schemas.map(|schema| schema.get(keyword).unwrap_or(&Value::Bool(true)));
    if is_wide(schemas) && has_only("array", &["items"]) {
        return by_parts(under("items"), definitions);
    }
    if !is_wide(schemas) || !has_only("object", &["properties", "required", "additionalProperties"]) {
        return covers(schemas.zip(definitions).map(|(schema, definitions)| {
            let mut schema = schema.clone();
            if has_references && schema.is_object() && definitions.is_object() {
                schema["$defs"] = definitions.clone();
            }
            schema
        }));
    }
    let required = schemas.map(|schema| {
        BTreeSet::from_iter(schema["required"].as_array().into_iter().flatten().map(Value::as_str))
    });
    if !required.new.is_subset(&required.old) {
        return Some(false);
    }
    let (properties, others) = (schemas.map(|schema| &schema["properties"]), under("additionalProperties"));
    let names: BTreeSet<_> = [properties.old, properties.new]
        .into_iter()
        .filter_map(Value::as_object)
        .flat_map(Map::keys)
        .collect();
    let fields = names
        .into_iter()
        .map(|name| properties.zip(others).map(|(listed, others)| listed.get(name).unwrap_or(others)));
    let mut verdict = Some(true);
    // Fields of one shared type are compared once.
    let mut seen = HashSet::new();
    for field in fields.chain([others]).filter(|field| seen.insert((field.old, field.new))) {
        match by_parts(field, definitions) {
            Some(true) => {}
            Some(false) => return Some(false),
            None => verdict = None,
        }
    }
    verdict
}

fn either(schemas: Pair<&Value>, holds: impl Fn(&Value) -> bool) -> bool {
    holds(schemas.old) || holds(schemas.new)
}

fn is_wide(schemas: Pair<&Value>) -> bool {
    either(schemas, |schema| has_more_fields(schema, WIDE))
}

fn has_more_fields(schema: &Value, most: usize) -> bool {
    members::any(schema, &mut |key, value| match (key, value) {
        ("properties", Value::Object(fields)) => fields.len() > most,
        ("required", Value::Array(names)) => names.len() > most,
        _ => false,
    })
}

fn covers(values: Pair<Value>) -> Option<bool> {
    if !values.differs() {
        return Some(true);
    }
    if either(values.as_ref(), |schema| has_more_fields(schema, MAX_FIELDS)) {
        return None;
    }
    let options = || {
        let options = canonical::options().with_draft(Draft::Draft202012).offline();
        options.should_validate_formats(true).should_ignore_unknown_formats(true)
    };
    let forms = values.map(|schema| options().canonicalize(&schema).ok()).both()?;
    match forms.new.covers(&forms.old).ok()? {
        Containment::Yes => Some(true),
        Containment::No => Some(false),
        Containment::Unknown(_) => None,
    }
}
