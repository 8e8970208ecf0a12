//! The subschemas of a schema, each with the validator's verdict on it.

use std::ptr;
use std::sync::{Arc, Mutex};

use foldhash::HashMap;
use serde_json::{Value, json};
use toolcat_spec::validation::jsonschema::Validator;
use toolcat_spec::validation::{compile, compile_parts};

use crate::lock;

/// How deep unions and references are followed without moving into the value. It ends a cycle.
pub(super) const MAX_IN_PLACE: usize = 12;

/// A schema with a validator for each subschema.
pub(super) struct Parts {
    /// It never changes or moves, so a part of it is known by its [`address`].
    document: Box<Value>,
    validators: HashMap<usize, Validator>,
    /// Validators for single keywords, which are compiled when they are first needed.
    keywords: Mutex<HashMap<usize, Option<Arc<Validator>>>>,
}

fn address<T>(part: &T) -> usize {
    ptr::from_ref(part).addr()
}

impl Parts {
    pub fn compile(source: &str) -> Option<Self> {
        let document: Box<Value> = serde_json::from_str(source).ok()?;
        let by_pointer = compile_parts(&document).ok()?;
        let entry = |pointer: &str| {
            Some((address(document.pointer(pointer.strip_prefix('#')?)?), by_pointer.get(pointer)?.clone()))
        };
        let validators = by_pointer.keys().filter_map(entry).collect();
        Some(Self { document, validators, keywords: Mutex::default() })
    }

    pub fn root(&self) -> Part<'_> {
        self.part(&self.document)
    }

    fn part<'a>(&'a self, schema: &'a Value) -> Part<'a> {
        Part { parts: self, schema }
    }

    /// Whether a value fits the schema that is made of the rule at this address.
    fn test(&self, rule: usize, schema: impl FnOnce() -> Value, value: &Value) -> bool {
        let compile = || compile(&schema()).ok().map(Arc::new);
        let validator = lock(&self.keywords).entry(rule).or_insert_with(compile).clone();
        validator.is_none_or(|validator| validator.is_valid(value))
    }
}

/// One subschema.
#[derive(Clone)]
pub(super) struct Part<'a> {
    parts: &'a Parts,
    pub schema: &'a Value,
}

impl<'a> Part<'a> {
    pub fn accepts(&self, value: &Value) -> bool {
        self.parts.validators.get(&address(self.schema)).is_none_or(|validator| validator.is_valid(value))
    }

    /// Whether it has this keyword, which holds no subschema, and the value fails it.
    pub fn fails(&self, keyword: &str, value: &Value) -> bool {
        self.get(keyword)
            .is_some_and(|rule| !self.parts.test(address(rule), || json!({keyword: rule}), value))
    }

    pub fn get(&self, keyword: &str) -> Option<&'a Value> {
        self.schema.get(keyword)
    }

    /// The subschema under a keyword such as `items`.
    pub fn child(&self, keyword: &str) -> Option<Self> {
        Some(self.parts.part(self.get(keyword)?))
    }

    /// The subschema of this name under a keyword such as `properties`.
    pub fn named(&self, keyword: &str, name: &str) -> Option<Self> {
        Some(self.parts.part(self.get(keyword)?.get(name)?))
    }

    /// The subschemas under a keyword such as `anyOf`.
    pub fn list(&self, keyword: &str) -> Vec<Self> {
        let schemas = self.get(keyword).and_then(Value::as_array).into_iter().flatten();
        schemas.map(|schema| self.parts.part(schema)).collect()
    }

    /// The keys of a keyword such as `properties`.
    pub fn keys(&self, keyword: &str) -> impl Iterator<Item = &'a str> + use<'a> {
        self.get(keyword).and_then(Value::as_object).into_iter().flatten().map(|(key, _)| key.as_str())
    }

    pub fn required(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        self.get("required").and_then(Value::as_array).into_iter().flatten().filter_map(Value::as_str)
    }

    /// What it asks of the member with this name.
    pub fn member(&self, name: &str) -> Vec<Self> {
        let patterns = self.get("patternProperties").and_then(Value::as_object).into_iter().flatten();
        let by_pattern = patterns
            .filter(|(pattern, _)| {
                self.parts.test(address(*pattern), || json!({"pattern": pattern}), &name.into())
            })
            .map(|(_, schema)| self.parts.part(schema));
        let mut parts: Vec<_> = self.named("properties", name).into_iter().chain(by_pattern).collect();
        if parts.is_empty() {
            parts.extend(self.child("additionalProperties"));
        }
        parts
    }

    /// Itself, and all that `$ref` and `allOf` add to it.
    pub fn conjuncts(&self) -> Vec<Self> {
        self.closure(|_| Vec::new())
    }

    /// The conjuncts, with whatever `more` adds to each of them.
    pub fn closure(&self, more: impl Fn(&Self) -> Vec<Self>) -> Vec<Self> {
        let mut parts = vec![self.clone()];
        let mut next = 0;
        while let Some(part) = parts.get(next) {
            next += 1;
            for found in part.target().into_iter().chain(part.list("allOf")).chain(more(part)) {
                if parts.iter().all(|part| !ptr::eq(part.schema, found.schema)) {
                    parts.push(found);
                }
            }
        }
        parts
    }

    fn target(&self) -> Option<Self> {
        let reference = self.get("$ref")?.as_str()?;
        Some(self.parts.part(self.parts.document.pointer(reference.strip_prefix('#')?)?))
    }

    /// The branches of its `anyOf` and of its `oneOf`.
    pub fn unions(&self) -> impl Iterator<Item = Vec<Self>> {
        ["anyOf", "oneOf"].into_iter().map(|keyword| self.list(keyword)).filter(|list| !list.is_empty())
    }

    /// The subschemas that apply because of what the value holds.
    pub fn conditionals(&self, value: &Value) -> Vec<Self> {
        let chosen =
            self.child("if").and_then(|test| self.child(if test.accepts(value) { "then" } else { "else" }));
        let present = self.keys("dependentSchemas").filter(|name| value.get(name).is_some());
        present.filter_map(|name| self.named("dependentSchemas", name)).chain(chosen).collect()
    }
}
