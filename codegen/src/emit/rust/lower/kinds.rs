//! Which JSON types a schema lets through.

use std::cell::Cell;
use std::ops::{BitAnd, BitOr};

use serde_json::Number;

use crate::json::Json;
use crate::model::{Catalog, JsonType, Keyword, Schema, TypeId};

/// The integer past which an `f64` skips some.
pub(super) const EXACT_FLOATS: i128 = 1 << 53;

/// A number as an integer, if it is whole and an `f64` cannot have rounded it.
pub(in crate::emit::rust) fn as_integer(number: &Number) -> Option<i128> {
    let whole = || number.as_f64().filter(|float| float.fract() == 0.0).map(|float| float as i128);
    number.as_i128().or_else(|| whole().filter(|whole| (-EXACT_FLOATS..=EXACT_FLOATS).contains(whole)))
}

/// A set of JSON types, in which a number is an integer or a fraction.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Kinds(u8);

impl Kinds {
    pub const NONE: Self = Self(0);
    pub const NULL: Self = Self(1);
    pub const BOOLEAN: Self = Self(2);
    pub const INTEGER: Self = Self(4);
    pub const NUMBER: Self = Self(4 | 8);
    pub const STRING: Self = Self(16);
    pub const ARRAY: Self = Self(32);
    pub const OBJECT: Self = Self(64);
    pub const ALL: Self = Self(127);

    /// Whether the two have a type in common.
    pub fn meets(self, other: Self) -> bool {
        self & other != Self::NONE
    }

    pub fn without_null(self) -> Self {
        Self(self.0 & !Self::NULL.0)
    }

    fn named(json_type: JsonType) -> Self {
        match json_type {
            JsonType::Null => Self::NULL,
            JsonType::Boolean => Self::BOOLEAN,
            JsonType::Integer => Self::INTEGER,
            JsonType::Number => Self::NUMBER,
            JsonType::String => Self::STRING,
            JsonType::Array => Self::ARRAY,
            JsonType::Object => Self::OBJECT,
        }
    }

    fn of_value(value: &Json) -> Self {
        match value {
            Json::Null => Self::NULL,
            Json::Bool(_) => Self::BOOLEAN,
            Json::Number(number) if as_integer(number).is_some() => Self::INTEGER,
            Json::Number(_) => Self::NUMBER,
            Json::String(_) => Self::STRING,
            Json::Array(_) => Self::ARRAY,
            Json::Object(_) => Self::OBJECT,
        }
    }

    fn any_of(sets: impl IntoIterator<Item = Self>) -> Self {
        sets.into_iter().fold(Self::NONE, Self::bitor)
    }
}

impl BitAnd for Kinds {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl BitOr for Kinds {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

/// A catalog's schemas, with the kinds of each definition worked out once.
pub(super) struct Schemas<'a> {
    pub catalog: &'a Catalog,
    known: Vec<Cell<Option<Kinds>>>,
}

impl<'a> Schemas<'a> {
    pub fn new(catalog: &'a Catalog) -> Self {
        Self { catalog, known: vec![Cell::new(None); catalog.types.len()] }
    }

    pub fn definition(&self, id: TypeId) -> &'a Schema {
        &self.catalog.type_def(id).schema
    }

    pub fn kinds_of_definition(&self, id: TypeId) -> Kinds {
        let kinds = self.known[id.0].get().unwrap_or_else(|| self.kinds(self.definition(id)));
        self.known[id.0].set(Some(kinds));
        kinds
    }

    /// The types that a valid value can have. `not` and the conditionals may rule out more.
    pub fn kinds(&self, schema: &Schema) -> Kinds {
        let mut kinds = if schema.is_false { Kinds::NONE } else { Kinds::ALL };
        for (name, keyword) in &schema.keywords {
            let allowed = match (name.as_str(), keyword) {
                ("type", _) => Kinds::any_of(schema.types().into_iter().flatten().map(Kinds::named)),
                ("const", Keyword::Value(value)) => Kinds::of_value(value),
                ("enum", Keyword::Value(values)) => Kinds::any_of(values.items().iter().map(Kinds::of_value)),
                ("$ref", Keyword::Ref(id)) => self.kinds_of_definition(*id),
                ("allOf", Keyword::List(parts)) => {
                    parts.iter().fold(kinds, |all, part| all & self.kinds(part))
                }
                ("anyOf" | "oneOf", Keyword::List(branches)) => {
                    Kinds::any_of(branches.iter().map(|branch| self.kinds(branch)))
                }
                _ => continue,
            };
            kinds = kinds & allowed;
        }
        kinds
    }
}
