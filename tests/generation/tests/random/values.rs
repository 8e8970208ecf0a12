//! Random values that often fit a schema. The validator picks those that do.

use fastrand::Rng;
use toolcat::serde_json::json;
use toolcat::{Map, Value};

use super::schemas::name;

pub struct Values<'a> {
    pub rng: &'a mut Rng,
    pub types: &'a Map<String, Value>,
}

fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

impl Values<'_> {
    pub fn near(&mut self, schema: &Value, depth: u32) -> Value {
        let Some(depth) = depth.checked_sub(1) else { return Value::Null };
        if let Some(listed) = schema.get("const").or_else(|| self.rng.choice(list(&schema["enum"]))) {
            return listed.clone();
        }
        let mut value = self.of_type(schema, depth);
        let mut parts: Vec<&Value> = list(&schema["allOf"]).iter().collect();
        parts.extend(schema["$ref"].as_str().map(|name| &self.types[name]));
        parts.extend(self.rng.choice(list(&schema["oneOf"])));
        // Two branches at once, for an object that fits both.
        parts.extend((0..self.rng.u32(1..3)).filter_map(|_| self.rng.choice(list(&schema["anyOf"]))));
        let conditional = schema["dependentSchemas"].as_object().into_iter().flat_map(Map::values);
        let conditional = conditional.chain(schema.get("if")).chain(schema.get("then"));
        parts.extend(conditional.filter(|_| self.rng.bool()));
        for (at, part) in parts.into_iter().enumerate() {
            match (&mut value, self.near(part, depth)) {
                (Value::Object(object), Value::Object(more)) if at > 0 || schema.get("type").is_some() => {
                    object.extend(more);
                }
                (value, other) => *value = other,
            }
        }
        value
    }

    fn of_type(&mut self, schema: &Value, depth: u32) -> Value {
        let any = self.rng.choice(["string", "integer", "number", "boolean", "null", "array", "object"]);
        let stated = self.rng.choice(list(&schema["type"])).unwrap_or(&schema["type"]);
        let integers = json!([0, 1, -1, 500.0, u64::MAX, i64::MIN, (1_u64 << 53) + 1]);
        match stated.as_str().or(any) {
            Some("string") => name(self.rng).into(),
            Some("number") if self.rng.bool() => self.rng.f64().into(),
            Some("integer" | "number") => self.rng.choice(list(&integers)).unwrap().clone(),
            Some("boolean") => self.rng.bool().into(),
            Some("array") => {
                let item = |at: usize| schema["prefixItems"].get(at).unwrap_or(&schema["items"]);
                (0..self.rng.usize(..4)).map(|at| self.near(item(at), depth)).collect()
            }
            Some("object") => self.object(schema, depth),
            _ => Value::Null,
        }
    }

    fn object(&mut self, schema: &Value, depth: u32) -> Value {
        let listed = schema["properties"].as_object().into_iter().flat_map(Map::keys).map(String::as_str);
        let mut keys: Vec<&str> = listed.filter(|_| self.rng.bool()).collect();
        keys.extend(list(&schema["required"]).iter().filter_map(Value::as_str));
        if self.rng.u32(..4) == 0 {
            keys.push(name(self.rng));
        }
        let of_key = |key: &str| schema["properties"].get(key).unwrap_or(&schema["additionalProperties"]);
        keys.into_iter().map(|key| (key, self.near(of_key(key), depth))).collect()
    }
}
