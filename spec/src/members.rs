//! The members of all the objects in a JSON value, at any depth.

use serde_json::Value;

/// Whether `holds` is true of any name and its value. It is not asked again after that.
pub fn any<'a>(value: &'a Value, holds: &mut dyn FnMut(&'a str, &'a Value) -> bool) -> bool {
    match value {
        Value::Array(items) => items.iter().any(|item| any(item, holds)),
        Value::Object(members) => {
            members.iter().any(|(name, member)| holds(name, member) || any(member, holds))
        }
        _ => false,
    }
}

/// Whether a schema has a `$ref` with such a target.
pub fn refers(schema: &Value, to: &dyn Fn(&str) -> bool) -> bool {
    any(schema, &mut |name, target| name == "$ref" && target.as_str().is_some_and(to))
}
