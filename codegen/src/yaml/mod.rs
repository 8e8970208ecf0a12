//! YAML 1.2 as a tree that knows where each key and value stands.
//!
//! serde would stop at the first error, and loses positions in untagged enums, so the loader reads
//! this tree instead. No other module names the parser.

mod scalar;
mod tree;

use std::sync::Arc;

use serde_json::Number;
pub use tree::parse;

use crate::json::Json;
use crate::source::Span;

/// A value, and where it is written. Cloning it is cheap.
#[derive(Clone, Debug)]
pub struct Node {
    /// Where it is written. For a block list or map, where it starts.
    pub span: Span,
    /// What it is.
    pub(crate) kind: Kind,
}

/// What a [`Node`] is.
#[derive(Clone, Debug)]
pub(crate) enum Kind {
    /// The text of a scalar, and what YAML takes it for.
    Scalar(Arc<str>, Scalar),
    /// A sequence.
    List(Arc<[Node]>),
    /// A mapping, with its `<<` keys merged in. Its keys are distinct.
    Map(Arc<[Entry]>),
}

/// What YAML's core schema takes a scalar for.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Scalar {
    /// `null`, `~` or nothing.
    Null,
    /// `true` or `false`.
    Bool(bool),
    /// A finite number.
    Number(Number),
    /// Anything else, `NO` and `on` included.
    String,
}

/// A key and its value.
#[derive(Clone, Debug)]
pub struct Entry {
    /// The key, as text whatever it looks like.
    pub key: Arc<str>,
    /// Where the key is written.
    pub key_span: Span,
    /// The value.
    pub value: Node,
}

impl Node {
    pub(crate) fn map(span: Span, entries: impl IntoIterator<Item = Entry>) -> Self {
        Self { span, kind: Kind::Map(entries.into_iter().collect()) }
    }

    pub(crate) fn list(span: Span, items: impl IntoIterator<Item = Self>) -> Self {
        Self { span, kind: Kind::List(items.into_iter().collect()) }
    }

    /// Whether it is null, or was left empty.
    pub fn is_null(&self) -> bool {
        matches!(self.kind, Kind::Scalar(_, Scalar::Null))
    }

    /// The text of any scalar but null, as it is written.
    pub fn text(&self) -> Option<&str> {
        match &self.kind {
            Kind::Scalar(text, scalar) if *scalar != Scalar::Null => Some(text),
            _ => None,
        }
    }

    /// The number that a scalar spells, in quotes or not.
    pub(crate) fn number(&self) -> Option<Number> {
        match scalar::resolve(self.text()?) {
            Some(Scalar::Number(number)) => Some(number),
            // The parser has reported an infinite one, and left a number in its place.
            _ => {
                if let Kind::Scalar(_, Scalar::Number(number)) = &self.kind {
                    Some(number.clone())
                } else {
                    None
                }
            }
        }
    }

    /// The entries of a map.
    pub fn entries(&self) -> Option<&[Entry]> {
        match &self.kind {
            Kind::Map(entries) => Some(entries),
            _ => None,
        }
    }

    /// The items of a list.
    pub fn items(&self) -> Option<&[Node]> {
        match &self.kind {
            Kind::List(items) => Some(items),
            _ => None,
        }
    }

    /// The items of a list, or a single value as a list of one.
    pub fn one_or_many(&self) -> &[Self] {
        if self.is_null() { &[] } else { self.items().unwrap_or(std::slice::from_ref(self)) }
    }

    /// The entry of a map that has this key.
    pub fn entry(&self, key: &str) -> Option<&Entry> {
        self.entries()?.iter().find(|entry| *entry.key == *key)
    }

    /// The value of a key of a map.
    pub fn get(&self, key: &str) -> Option<&Node> {
        self.entry(key).map(|entry| &entry.value)
    }

    /// The item or value that one step of a JSON pointer leads to.
    pub(crate) fn step(&self, step: &str) -> Option<&Node> {
        self.get(step).or_else(|| self.items()?.get(step.parse::<usize>().ok()?))
    }

    /// The same value as JSON.
    pub fn to_json(&self) -> Json {
        match &self.kind {
            Kind::Scalar(_, Scalar::Null) => Json::Null,
            Kind::Scalar(_, Scalar::Bool(value)) => Json::Bool(*value),
            Kind::Scalar(_, Scalar::Number(number)) => Json::Number(number.clone()),
            Kind::Scalar(text, Scalar::String) => Json::String(text.to_string()),
            Kind::List(items) => Json::Array(items.iter().map(Self::to_json).collect()),
            Kind::Map(entries) => {
                Json::object(entries.iter().map(|entry| (&*entry.key, entry.value.to_json())))
            }
        }
    }
}
