//! The types and the fixed values that a subschema allows.

use serde_json::Value;

use super::part::{MAX_IN_PLACE, Part};

/// A set of JSON types.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Types(u8);

/// `number` holds `integer`, and comes first so that it is named in its place.
const NAMES: [(&str, u8); 7] = [
    ("string", 1),
    ("number", 2 | 4),
    ("integer", 4),
    ("boolean", 8),
    ("array", 16),
    ("object", 32),
    ("null", 64),
];

impl Types {
    pub const ANY: Self = Self(127);
    pub const NONE: Self = Self(0);

    /// The types that a value of this subschema can have.
    pub fn allowed_by(part: &Part<'_>) -> Self {
        Self(allowed(part, MAX_IN_PLACE))
    }

    pub fn admit(self, value: &Value) -> bool {
        self.0 & bit_of(value) != 0
    }

    /// Their names, such as `string | null`.
    pub fn names(self) -> String {
        let mut left = self.0;
        let mut names = Vec::new();
        for (name, bits) in NAMES {
            if left & bits == bits {
                names.push(name);
                left &= !bits;
            }
        }
        names.join(" | ")
    }
}

pub(super) fn type_name(value: &Value) -> &'static str {
    match value {
        Value::String(_) => "string",
        Value::Number(number) if number.as_f64().is_some_and(|number| number.fract() == 0.0) => "integer",
        Value::Number(_) => "number",
        Value::Bool(_) => "boolean",
        Value::Array(_) => "array",
        Value::Object(_) => "object",
        Value::Null => "null",
    }
}

fn bits_named(name: &str) -> u8 {
    NAMES.iter().find(|entry| entry.0 == name).map_or(0, |entry| entry.1)
}

fn bit_of(value: &Value) -> u8 {
    match type_name(value) {
        "number" => 2,
        name => bits_named(name),
    }
}

fn allowed(part: &Part<'_>, depth: usize) -> u8 {
    let mut types = Types::ANY.0;
    for part in part.conjuncts() {
        if part.schema == false {
            return 0;
        }
        if let Some(names) = part.get("type") {
            let names = names.as_array().map_or(std::slice::from_ref(names), Vec::as_slice);
            types &= names.iter().filter_map(Value::as_str).fold(0, |bits, name| bits | bits_named(name));
        }
        if let Some(values) = listed(&part) {
            types &= values.iter().fold(0, |bits, value| bits | bits_named(type_name(value)));
        }
        for branches in part.unions().filter(|_| depth > 0) {
            types &= branches.iter().fold(0, |bits, branch| bits | allowed(branch, depth - 1));
        }
    }
    types
}

fn listed<'a>(part: &Part<'a>) -> Option<&'a [Value]> {
    part.get("const").map(std::slice::from_ref).or_else(|| Some(part.get("enum")?.as_array()?))
}

/// Every value that a subschema accepts, if it lists them.
pub(super) fn choices<'a>(part: &Part<'a>) -> Option<Vec<&'a Value>> {
    let mut values = listed_within(part, MAX_IN_PLACE)?;
    values.retain(|value| part.accepts(value));
    Some(values)
}

fn listed_within<'a>(part: &Part<'a>, depth: usize) -> Option<Vec<&'a Value>> {
    part.conjuncts().iter().find_map(|part| match listed(part) {
        Some(values) => Some(values.iter().collect()),
        None if part.schema["type"] == "null" => Some(vec![&Value::Null]),
        None => part.unions().filter(|_| depth > 0).find_map(|branches| {
            let lists = branches.iter().map(|branch| listed_within(branch, depth - 1));
            Some(lists.collect::<Option<Vec<_>>>()?.concat())
        }),
    })
}
