//! Random schemas, with names and texts that are awkward for Rust.

use fastrand::Rng;
use toolcat::serde_json::json;
use toolcat::{Map, Value};

use super::values::Values;

/// Few enough that they meet often, in one object and in the branches of a union.
#[rustfmt::skip]
const NAMES: [&str; 56] = [
    "a", "b", "c", "id", "_id", "kind", "userId", "user_id", "user-id", "type", "self", "Self", "crate", "super",
    "gen", "extra", "new", "Option", "Some", "None", "Result", "String", "Vec", "Box", "Default", "Item", "item",
    "codec", "std", "toolcat", "u64", "value", "fields", "reader", "input", "Input", "Error", "foo", "A_L_L",
    "", " ", "_", "1", "1.5", "-1", "$ref", "properties", "a/b~c", "\"\\\n", "*/ {x}", "`a``", "град", "сity",
    "名前", "🙂", "\u{202e}a",
];

#[rustfmt::skip]
const TEXTS: [&str; 26] = [
    "Plain words.", "\n", "\n\n", "\r", "\t", "    compile_error!(\"ran\");", "```", "```rust", "~~~", "`", "`[a]`",
    "- ", "1. ", "> ", "# ", "---", "| a | b |", "[link]", "[a]: b", "[^1]", "<b>", "https://example.com/a_b",
    "*/", "\\", "\u{202e}", "{x}",
];

pub fn name(rng: &mut Rng) -> &'static str {
    let common = if rng.bool() { 6 } else { NAMES.len() };
    NAMES[rng.usize(..common)]
}

pub fn text(rng: &mut Rng) -> String {
    (0..rng.usize(1..10)).map(|_| TEXTS[rng.usize(..TEXTS.len())]).chain(["end"]).collect()
}

pub struct Schemas<'a> {
    pub rng: &'a mut Rng,
    /// The shared types, which a schema can refer to.
    pub types: &'a Map<String, Value>,
}

impl Schemas<'_> {
    pub fn any(&mut self, depth: u32) -> Value {
        let mut schema = match self.rng.u32(..if depth == 0 { 9 } else { 18 }) {
            0..6 => self.scalar(),
            6..8 => self.reference(),
            8 => return self.rng.choice([json!({}), json!(true), json!(false)]).unwrap(),
            9..11 => self.array(depth - 1),
            11..15 => self.object(depth - 1),
            15..17 => json!({self.union_keyword(): self.several(|this| this.any(depth - 1))}),
            _ => json!({"anyOf": [self.any(depth - 1), {"type": "null"}]}),
        };
        if self.chance(6) {
            schema["description"] = text(self.rng).into();
        }
        if self.chance(12) {
            schema["default"] = Values { rng: self.rng, types: self.types }.near(&schema, 3);
        }
        schema
    }

    pub fn object(&mut self, depth: u32) -> Value {
        let mut schema = self.plain_object(depth);
        let part = |this: &mut Self| if this.chance(3) { this.reference() } else { this.plain_object(depth) };
        match self.rng.u32(..14) {
            0 => schema["allOf"] = self.several(part),
            1 => schema = json!({"allOf": self.several(part)}),
            2 => schema[self.union_keyword()] = self.several(part),
            3 => schema = json!({"type": "object", self.union_keyword(): self.several(part)}),
            4 => schema = json!({"type": "object", "oneOf": self.several(|this| this.tagged(depth))}),
            5 => schema["anyOf"] = self.several(|this| json!({"required": [name(this.rng)]})),
            6 => (schema["if"], schema["then"]) = (part(self), part(self)),
            7 => schema["$ref"] = self.reference()["$ref"].take(),
            8 => schema["dependentSchemas"] = json!({name(self.rng): part(self)}),
            _ => {}
        }
        if self.chance(12) {
            schema["unevaluatedProperties"] = if self.rng.bool() { false.into() } else { self.any(0) };
        }
        schema
    }

    fn plain_object(&mut self, depth: u32) -> Value {
        let properties: Map<_, _> =
            (0..self.rng.usize(..5)).map(|_| (name(self.rng).to_owned(), self.any(depth))).collect();
        let mut required: Vec<&str> =
            properties.keys().map(String::as_str).filter(|_| self.chance(3)).collect();
        if self.chance(15) {
            required.push("unlisted");
        }
        let mut schema = json!({"type": "object", "required": required, "properties": properties});
        match self.rng.u32(..12) {
            0 => schema["additionalProperties"] = true.into(),
            1 => schema["additionalProperties"] = false.into(),
            2 => schema["additionalProperties"] = self.any(depth),
            3 => schema["patternProperties"] = json!({"^[a-c]": self.any(depth)}),
            4 => schema = json!({"type": "object", "additionalProperties": self.any(depth)}),
            _ => {}
        }
        schema
    }

    fn tagged(&mut self, depth: u32) -> Value {
        let properties = json!({"tag": {"const": name(self.rng)}, name(self.rng): self.any(depth)});
        json!({"type": "object", "required": ["tag"], "properties": properties})
    }

    fn array(&mut self, depth: u32) -> Value {
        let mut schema = json!({"type": "array", "items": self.any(depth)});
        if self.chance(3) {
            schema["prefixItems"] = self.several(|this| this.any(depth));
            schema["minItems"] = self.rng.u32(..3).into();
        }
        schema
    }

    fn scalar(&mut self) -> Value {
        let names = json!(["string", "integer", "number", "boolean", "null", "array", "object"]);
        let mut types = self.rng.choose_multiple(names.as_array().unwrap(), 3);
        types.truncate(self.rng.usize(1..=3));
        match self.rng.u32(..10) {
            0..3 => json!({"type": types}),
            3 => json!({"type": "integer", "exclusiveMinimum": self.rng.i32(-2..1)}),
            4 => json!({"type": self.rng.choice(["integer", "number"]), "minimum": -10, "maximum": 1000}),
            5..7 => json!({"enum": self.rng.choose_multiple(NAMES, 5)}),
            7 => json!({"enum": [name(self.rng), self.rng.i8(..), 0.5, null]}),
            8 => json!({"const": name(self.rng)}),
            _ => json!({"type": "string"}),
        }
    }

    fn reference(&mut self) -> Value {
        json!({"$ref": self.types.keys().nth(self.rng.usize(..self.types.len()))})
    }

    fn union_keyword(&mut self) -> &'static str {
        if self.rng.bool() { "anyOf" } else { "oneOf" }
    }

    fn several(&mut self, mut one: impl FnMut(&mut Self) -> Value) -> Value {
        (0..self.rng.usize(1..4)).map(|_| one(self)).collect()
    }

    fn chance(&mut self, one_in: u32) -> bool {
        self.rng.u32(..one_in) == 0
    }
}
