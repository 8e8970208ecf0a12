//! Rewrites the parts of an input schema that some hosts refuse, wherever another form takes the same values.

use std::collections::HashSet;

use crate::json::Json;
use crate::model::JsonType;

pub(super) fn rewrite(schema: &mut Json) {
    let Json::Object(keywords) = schema else { return };
    for (keyword, value) in keywords {
        // These are the places that hosts look into.
        match (keyword.as_str(), value) {
            ("properties" | "patternProperties" | "$defs", Json::Object(named)) => {
                named.iter_mut().for_each(|entry| rewrite(&mut entry.1))
            }
            ("allOf" | "anyOf" | "oneOf" | "prefixItems", Json::Array(parts)) => {
                parts.iter_mut().for_each(rewrite)
            }
            ("items" | "additionalProperties" | "contains" | "not" | "if" | "then" | "else", inner) => {
                rewrite(inner)
            }
            _ => {}
        }
    }
    list_constant(schema);
    infer_type(schema);
    give_items(schema);
    declare_required(schema);
    include_bounds(schema);
    split_types(schema);
}

fn types(schema: &Json) -> Vec<&str> {
    let names = schema.get("type").into_iter().flat_map(|names| names.items().iter().chain([names]));
    names.filter_map(Json::as_str).collect()
}

/// Gemini has no `const`.
fn list_constant(schema: &mut Json) {
    if schema.get("enum").is_none()
        && let Some(value) = schema.remove("const")
    {
        schema.set("enum", Json::array([value]));
    }
}

/// Gemini needs a type beside `enum`, and Codex would take it for `string`.
fn infer_type(schema: &mut Json) {
    let Some(values) = schema.get("enum").filter(|_| schema.get("type").is_none()) else { return };
    let has = |json_type: &JsonType| values.items().iter().any(|value| JsonType::of(value) == *json_type);
    let is_needed =
        |json_type: &JsonType| has(json_type) && (*json_type != JsonType::Integer || !has(&JsonType::Number));
    match Vec::from_iter(JsonType::ALL.into_iter().filter(is_needed).map(JsonType::name))[..] {
        [] => {}
        [only] => schema.set("type", only),
        ref several => schema.set("type", Json::array(several.iter().copied())),
    }
}

/// OpenAI, Gemini and VS Code refuse an array without `items`.
fn give_items(schema: &mut Json) {
    if schema.get("items").is_none()
        && schema.get("unevaluatedItems").is_none()
        && types(schema).contains(&"array")
    {
        schema.set("items", Json::Object(Vec::new()));
    }
}

/// Gemini refuses a required property that is not declared, and VS Code drops it.
fn declare_required(schema: &mut Json) {
    let (Some(required), Some(Json::Object(declared))) = (schema.get("required"), schema.get("properties"))
    else {
        return;
    };
    let has_rule = ["additionalProperties", "patternProperties", "unevaluatedProperties"];
    if has_rule.iter().any(|keyword| schema.get(keyword).is_some_and(|rule| *rule != true.into())) {
        return;
    }
    let known = HashSet::<&str>::from_iter(declared.iter().map(|entry| &*entry.0));
    let missing = required.items().iter().filter_map(Json::as_str).filter(|name| !known.contains(name));
    let missing = Vec::from_iter(missing.map(|name| (name.to_owned(), Json::Object(Vec::new()))));
    if let Some(Json::Object(declared)) = schema.get_mut("properties") {
        declared.extend(missing);
    }
}

/// Gemini has no exclusive bounds, and an integer needs none.
fn include_bounds(schema: &mut Json) {
    for (exclusive, inclusive, step) in
        [("exclusiveMinimum", "minimum", 1), ("exclusiveMaximum", "maximum", -1)]
    {
        if let Some(Json::Number(bound)) = schema.get(exclusive)
            && let Some(bound) = bound.as_i64().and_then(|bound| bound.checked_add(step))
            && schema.get(inclusive).is_none()
            && types(schema).contains(&"integer")
            && !types(schema).contains(&"number")
        {
            schema.remove(exclusive);
            schema.set(inclusive, Json::Number(bound.into()));
        }
    }
}

/// Gemini takes one type in a place. Each branch gets the keywords that are about its type.
fn split_types(schema: &mut Json) {
    // These see what the keywords beside them have evaluated, and a header's argument needs its `type`.
    let needs_them_here = ["anyOf", "unevaluatedItems", "unevaluatedProperties", "x-mcp-header"];
    let Some(Json::Array(names)) = schema.get("type").cloned() else { return };
    if let [only] = &names[..] {
        return schema.set("type", only.clone());
    }
    if needs_them_here.iter().any(|keyword| schema.get(keyword).is_some()) {
        return;
    }
    let Json::Object(keywords) = schema else { return };
    let mut branches = Vec::new();
    for json_type in names.iter().filter_map(|name| JsonType::named(name.as_str()?)) {
        let mut branch = Json::object([("type", json_type.name().into())]);
        for (keyword, value) in keywords.iter().filter(|entry| keywords_of(json_type).contains(&&*entry.0)) {
            branch.set(keyword, value.clone());
        }
        if let Some((_, values)) = keywords.iter().find(|entry| entry.0 == "enum") {
            let own = Json::array(values.items().iter().filter(|value| is_of(value, json_type)).cloned());
            match own.items() {
                [] => continue,
                [Json::Null] => {}
                _ => branch.set("enum", own),
            }
        }
        branches.push(branch);
    }
    if !branches.is_empty() {
        let is_moved =
            |keyword: &str| JsonType::ALL.into_iter().any(|one| keywords_of(one).contains(&keyword));
        keywords.retain(|(keyword, _)| keyword != "type" && keyword != "enum" && !is_moved(keyword));
        keywords.insert(0, ("anyOf".into(), Json::Array(branches)));
    }
}

fn is_of(value: &Json, json_type: JsonType) -> bool {
    match (value, json_type) {
        (Json::Number(_), JsonType::Number) => true,
        (Json::Number(number), JsonType::Integer) => {
            number.as_f64().is_some_and(|number| number.fract() == 0.0)
        }
        _ => JsonType::of(value) == json_type,
    }
}

/// The keywords that say something only of values of this type.
fn keywords_of(json_type: JsonType) -> &'static [&'static str] {
    match json_type {
        JsonType::String => &["minLength", "maxLength", "pattern", "format"],
        JsonType::Integer | JsonType::Number => {
            &["minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf", "format"]
        }
        JsonType::Array => &[
            "items",
            "prefixItems",
            "minItems",
            "maxItems",
            "uniqueItems",
            "contains",
            "minContains",
            "maxContains",
        ],
        JsonType::Object => &[
            "properties",
            "required",
            "additionalProperties",
            "patternProperties",
            "propertyNames",
            "minProperties",
            "maxProperties",
            "dependentRequired",
            "dependentSchemas",
        ],
        JsonType::Boolean | JsonType::Null => &[],
    }
}
