//! The subschemas of a schema, each with the validator's verdict on it.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use serde_json::{Value, json};
use toolcat_spec::pointer::escape;
use toolcat_spec::validation::jsonschema::{Validator, ValidatorMap};
use toolcat_spec::validation::{compile, compile_parts};

use crate::lock;

/// How deep unions and references are followed without moving into the value. It ends a cycle.
pub(super) const MAX_IN_PLACE: usize = 12;

/// A schema with a validator for each subschema.
pub(super) struct Parts {
    document: Value,
    validators: ValidatorMap,
    /// Validators for single keywords, by their pointer.
    keywords: Mutex<HashMap<String, Option<Arc<Validator>>>>,
}

impl Parts {
    pub fn compile(source: &str) -> Option<Self> {
        let document = serde_json::from_str(source).ok()?;
        let validators = compile_parts(&document).ok()?;
        Some(Self { document, validators, keywords: Mutex::default() })
    }

    pub fn root(&self) -> Part<'_> {
        self.part("#".into(), &self.document)
    }

    fn part<'a>(&'a self, pointer: String, schema: &'a Value) -> Part<'a> {
        Part { parts: self, validator: self.validators.get(&pointer), pointer, schema }
    }

    fn test(&self, pointer: String, schema: impl FnOnce() -> Value, value: &Value) -> bool {
        let compile = || compile(&schema()).ok().map(Arc::new);
        let validator = lock(&self.keywords).entry(pointer).or_insert_with(compile).clone();
        validator.is_none_or(|validator| validator.is_valid(value))
    }
}

/// One subschema.
#[derive(Clone)]
pub(super) struct Part<'a> {
    parts: &'a Parts,
    validator: Option<&'a Validator>,
    pointer: String,
    pub schema: &'a Value,
}

impl<'a> Part<'a> {
    pub fn accepts(&self, value: &Value) -> bool {
        self.validator.is_none_or(|validator| validator.is_valid(value))
    }

    /// Whether it has this keyword, which holds no subschema, and the value fails it.
    pub fn fails(&self, keyword: &str, value: &Value) -> bool {
        self.get(keyword).is_some_and(|rule| {
            !self.parts.test(format!("{}/{keyword}", self.pointer), || json!({keyword: rule}), value)
        })
    }

    pub fn get(&self, keyword: &str) -> Option<&'a Value> {
        self.schema.get(keyword)
    }

    /// The subschema under a keyword such as `items`.
    pub fn child(&self, keyword: &str) -> Option<Self> {
        let schema = self.get(keyword)?;
        Some(self.parts.part(format!("{}/{keyword}", self.pointer), schema))
    }

    /// The subschema of this name under a keyword such as `properties`.
    pub fn named(&self, keyword: &str, name: &str) -> Option<Self> {
        let schema = self.get(keyword)?.get(name)?;
        Some(self.parts.part(format!("{}/{keyword}/{}", self.pointer, escape(name)), schema))
    }

    /// The subschemas under a keyword such as `anyOf`.
    pub fn list(&self, keyword: &str) -> Vec<Self> {
        let schemas = self.get(keyword).and_then(Value::as_array).into_iter().flatten();
        let part = |(at, schema)| self.parts.part(format!("{}/{keyword}/{at}", self.pointer), schema);
        schemas.enumerate().map(part).collect()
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
        let matches = |pattern: &&str| {
            let pointer = format!("{}/patternProperties/{}", self.pointer, escape(pattern));
            self.parts.test(pointer, || json!({"pattern": pattern}), &name.into())
        };
        let patterns = self.keys("patternProperties").filter(matches);
        let by_pattern = patterns.filter_map(|pattern| self.named("patternProperties", pattern));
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
                if parts.iter().all(|part| part.pointer != found.pointer) {
                    parts.push(found);
                }
            }
        }
        parts
    }

    fn target(&self) -> Option<Self> {
        let reference = self.get("$ref")?.as_str()?;
        let schema = self.parts.document.pointer(reference.strip_prefix('#')?)?;
        Some(self.parts.part(reference.into(), schema))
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
