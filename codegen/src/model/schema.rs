use std::collections::HashSet;

use serde_json::Number;

use super::Text;
use crate::json::{Json, lookup};
use crate::source::Span;

/// A position in the catalog's types.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct TypeId(pub usize);

/// A schema that a `$ref` reaches.
#[derive(Clone, Debug)]
pub struct TypeDef {
    /// Its key under `types` or `$defs`, or else the last step of the pointer to it. It is unique
    /// in its home, and can be any text.
    pub name: String,
    /// Where it is defined.
    pub home: TypeHome,
    /// Its schema.
    pub schema: Schema,
}

/// Where a type is defined.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum TypeHome {
    /// Under `types` in `catalog.yaml`.
    Shared,
    /// Inside the input schema of the named tool. A reference to that schema's root is a copy of
    /// it, named `Root`.
    Input(String),
    /// Inside the output schema of the named tool, likewise.
    Output(String),
}

/// A well-formed JSON Schema 2020-12, with its references resolved and `type: object` written out
/// where `properties` implies it.
///
/// No reference cycle stays on one value: each passes through a property or an item. Following
/// `$ref`, `allOf`, `anyOf`, `oneOf` and the conditionals on one value meets a bounded number of
/// schemas. Following properties and items is not bounded, so remember the types that you have seen.
#[derive(Clone, Debug, Default)]
pub struct Schema {
    /// Where it is written.
    pub span: Span,
    /// Where its name is written, if it is a property.
    pub key_span: Option<Span>,
    /// Whether it is the schema `false`. The schema `true` is one with no keywords.
    pub is_false: bool,
    /// Whether it is under `schemas: exact`, where an object is open unless it says otherwise.
    /// Elsewhere an object that lists `properties` takes no other keys in arguments, and has no
    /// room for them in Rust, unless it or a schema that it is composed of sets
    /// `additionalProperties` or `unevaluatedProperties`.
    pub exact: bool,
    /// Its keywords, in the order written.
    pub keywords: Vec<(String, Keyword)>,
}

/// The value of a keyword.
#[derive(Clone, Debug)]
pub enum Keyword {
    /// Plain data, as of `enum`, `minimum` or an `x-` extension.
    Value(Json),
    /// `title` or `description`.
    Text(Text),
    /// `$ref`: what it reaches.
    Ref(TypeId),
    /// One schema, as of `items` or `not`.
    Schema(Schema),
    /// Several, as of `anyOf`.
    List(Vec<Schema>),
    /// Named ones, as of `properties`.
    Map(Vec<(String, Schema)>),
}

/// A value of the `type` keyword.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[expect(missing_docs, reason = "JSON Schema's own names")]
pub enum JsonType {
    Object,
    Array,
    String,
    Integer,
    Number,
    Boolean,
    Null,
}

impl JsonType {
    /// Each of them.
    pub const ALL: [Self; 7] =
        [Self::Object, Self::Array, Self::String, Self::Integer, Self::Number, Self::Boolean, Self::Null];

    /// Its name in a schema.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Object => "object",
            Self::Array => "array",
            Self::String => "string",
            Self::Integer => "integer",
            Self::Number => "number",
            Self::Boolean => "boolean",
            Self::Null => "null",
        }
    }

    /// The type with this name.
    pub(crate) fn named(name: &str) -> Option<Self> {
        Self::ALL.iter().find(|json_type| json_type.name() == name).copied()
    }

    /// The narrowest type of a value.
    pub(crate) fn of(value: &Json) -> Self {
        match value {
            Json::Null => Self::Null,
            Json::Bool(_) => Self::Boolean,
            Json::Number(number) if number.is_f64() => Self::Number,
            Json::Number(_) => Self::Integer,
            Json::String(_) => Self::String,
            Json::Array(_) => Self::Array,
            Json::Object(_) => Self::Object,
        }
    }
}

/// Whether a keyword says nothing of which values fit.
pub fn is_annotation(keyword: &str) -> bool {
    let is_standard = matches!(
        keyword,
        "title"
            | "description"
            | "default"
            | "examples"
            | "deprecated"
            | "readOnly"
            | "writeOnly"
            | "contentEncoding"
            | "contentMediaType"
            | "contentSchema"
            | "$comment"
    );
    is_standard || keyword.starts_with("x-")
}

/// Each type that these schemas reach, once.
pub fn reached<'a>(mut pending: Vec<&'a Schema>, types: &'a [TypeDef]) -> impl Iterator<Item = TypeId> {
    let mut seen = HashSet::new();
    std::iter::from_fn(move || {
        loop {
            let schema = pending.pop()?;
            pending.extend(schema.children().map(|(_, child)| child));
            if let Some(id) = schema.reference().filter(|id| seen.insert(*id)) {
                pending.push(&types[id.0].schema);
                return Some(id);
            }
        }
    })
}

impl Schema {
    /// A keyword's value.
    pub fn get(&self, keyword: &str) -> Option<&Keyword> {
        lookup(&self.keywords, keyword)
    }

    /// The value of a keyword that holds plain data.
    pub fn value(&self, keyword: &str) -> Option<&Json> {
        match self.get(keyword)? {
            Keyword::Value(value) => Some(value),
            _ => None,
        }
    }

    /// The value of a keyword that holds a number.
    pub(crate) fn number(&self, keyword: &str) -> Option<&Number> {
        match self.value(keyword)? {
            Json::Number(number) => Some(number),
            _ => None,
        }
    }

    /// Its `const`, or else the values of its `enum`.
    pub(crate) fn listed_values(&self) -> Option<&[Json]> {
        self.value("const").map(std::slice::from_ref).or_else(|| self.value("enum").map(Json::items))
    }

    /// Its `title` or `description`.
    pub fn text(&self, keyword: &str) -> Option<&Text> {
        match self.get(keyword)? {
            Keyword::Text(text) => Some(text),
            _ => None,
        }
    }

    /// The value of a keyword that holds one schema.
    pub fn child(&self, keyword: &str) -> Option<&Schema> {
        match self.get(keyword)? {
            Keyword::Schema(schema) => Some(schema),
            _ => None,
        }
    }

    /// The schemas of a keyword that holds a list of them, or none.
    pub fn list(&self, keyword: &str) -> &[Schema] {
        match self.get(keyword) {
            Some(Keyword::List(schemas)) => schemas,
            _ => &[],
        }
    }

    /// The schemas of a keyword that holds named ones, or none.
    pub fn map(&self, keyword: &str) -> &[(String, Schema)] {
        match self.get(keyword) {
            Some(Keyword::Map(schemas)) => schemas,
            _ => &[],
        }
    }

    pub(crate) fn properties_mut(&mut self) -> Option<&mut Vec<(String, Schema)>> {
        match self.keywords.iter_mut().find(|entry| entry.0 == "properties")? {
            (_, Keyword::Map(schemas)) => Some(schemas),
            _ => None,
        }
    }

    /// Whether both have the same keywords in the same order, but for titles and descriptions.
    pub(crate) fn is_written_like(&self, other: &Self) -> bool {
        let outline = |root: &Self| {
            let mut outline = Vec::new();
            root.walk(&mut |schema| {
                for (keyword, value) in &schema.keywords {
                    let value = match value {
                        Keyword::Text(_) => continue,
                        Keyword::Value(value) => value.clone(),
                        Keyword::Ref(id) => (id.0 as u64).into(),
                        Keyword::Map(named) => Json::array(named.iter().map(|entry| entry.0.as_str())),
                        Keyword::Schema(_) | Keyword::List(_) => Json::Null,
                    };
                    outline.push((keyword.clone(), value));
                }
                outline.push((String::new(), schema.is_false.into()));
            });
            outline
        };
        outline(self) == outline(other)
    }

    /// What its `$ref` reaches.
    pub fn reference(&self) -> Option<TypeId> {
        match self.get("$ref")? {
            Keyword::Ref(id) => Some(*id),
            _ => None,
        }
    }

    /// The types that its own `type` keyword allows, if it has one.
    pub fn types(&self) -> Option<Vec<JsonType>> {
        let names = match self.value("type")? {
            Json::Array(names) => names.as_slice(),
            name => std::slice::from_ref(name),
        };
        Some(names.iter().filter_map(|name| JsonType::named(name.as_str()?)).collect())
    }

    /// Whether its own `type` keyword allows null alone.
    pub(crate) fn is_null(&self) -> bool {
        self.types().is_some_and(|types| types == [JsonType::Null])
    }

    /// The names under its own `required`.
    pub fn required(&self) -> impl Iterator<Item = &str> {
        self.value("required").map_or(&[][..], Json::items).iter().filter_map(Json::as_str)
    }

    /// The schemas written directly inside it, each with the keyword that holds it.
    pub fn children(&self) -> impl Iterator<Item = (&str, &Schema)> {
        self.keywords.iter().flat_map(|(keyword, value)| {
            let (listed, named): (&[Schema], &[(String, Schema)]) = match value {
                Keyword::Schema(schema) => (std::slice::from_ref(schema), &[]),
                Keyword::List(schemas) => (schemas, &[]),
                Keyword::Map(schemas) => (&[], schemas),
                _ => (&[], &[]),
            };
            let schemas = listed.iter().chain(named.iter().map(|entry| &entry.1));
            schemas.map(move |schema| (keyword.as_str(), schema))
        })
    }

    /// Calls `visit` on it and on every schema written inside it. References are not followed.
    pub(crate) fn walk<'a>(&'a self, visit: &mut dyn FnMut(&'a Schema)) {
        visit(self);
        self.children().for_each(|(_, child)| child.walk(visit));
    }

    /// The schemas that describe the same value as it does, one step away: the target of its
    /// `$ref`, its `allOf`, `anyOf` and `oneOf`, and what its conditions apply.
    pub fn parts<'a>(&'a self, types: &'a [TypeDef]) -> impl Iterator<Item = (&'a str, &'a Schema)> {
        let describes = |(keyword, _): &(&str, &Schema)| {
            matches!(*keyword, "allOf" | "anyOf" | "oneOf" | "then" | "else" | "dependentSchemas")
        };
        let target = self.reference().map(|id| ("$ref", &types[id.0].schema));
        target.into_iter().chain(self.children().filter(describes))
    }

    /// It, its [parts](Self::parts), their parts, and so on.
    pub fn with_parts<'a>(&'a self, types: &'a [TypeDef]) -> Vec<&'a Schema> {
        let mut all = vec![self];
        let mut next = 0;
        while let Some(schema) = all.get(next) {
            all.extend(schema.parts(types).map(|(_, part)| part));
            next += 1;
        }
        all
    }

    /// It and the parts that always apply with it, by `$ref` and `allOf`.
    pub(crate) fn conjuncts<'a>(&'a self, types: &'a [TypeDef]) -> Vec<&'a Schema> {
        let mut all = vec![self];
        let mut next = 0;
        while let Some(&part) = all.get(next) {
            all.extend(part.reference().map(|id| &types[id.0].schema));
            all.extend(part.list("allOf"));
            next += 1;
        }
        all
    }

    /// The properties that it and its parts list. A name can come more than once.
    pub fn all_properties<'a>(&'a self, types: &'a [TypeDef]) -> impl Iterator<Item = (&'a str, &'a Schema)> {
        let listed = self.with_parts(types).into_iter().flat_map(|part| part.map("properties"));
        listed.map(|(name, schema)| (name.as_str(), schema))
    }

    /// Whether it says what becomes of keys that it does not list.
    pub(crate) fn states_extra_keys(&self) -> bool {
        self.extra_keys_rule().is_some()
    }

    /// The schema of the keys that it does not list, if it has one.
    pub(crate) fn extra_keys_rule(&self) -> Option<&Schema> {
        self.child("additionalProperties").or_else(|| self.child("unevaluatedProperties"))
    }

    /// Whether it refuses some values of the keys that it does not list.
    pub(crate) fn limits_extra_keys(&self) -> bool {
        let mut rules =
            ["additionalProperties", "unevaluatedProperties"].into_iter().filter_map(|key| self.child(key));
        rules.any(|rule| rule.is_false || !rule.keywords.is_empty())
    }

    /// Sets a keyword, in its place if it has one, else last.
    pub(crate) fn set(&mut self, keyword: &str, value: Keyword) {
        match self.keywords.iter_mut().find(|entry| entry.0 == keyword) {
            Some(entry) => entry.1 = value,
            None => self.keywords.push((keyword.to_owned(), value)),
        }
    }
}
