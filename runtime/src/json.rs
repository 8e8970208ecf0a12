//! Reads a client's JSON, with a cap on its nesting and on its number of values.
//!
//! `Value`'s own `Deserialize` has neither cap. It also gives one object key a private meaning, by
//! which a string is parsed again as JSON, to any depth.

use std::fmt;

use serde::Deserialize;
use serde::de::{DeserializeSeed, Deserializer, Error, MapAccess, SeqAccess, Visitor};
use serde_json::{Map, Value};

/// How many lists and objects of a message may lie within one another.
pub(crate) const MAX_DEPTH: usize = 64;

/// How serde_json hands over a number when any crate of the build turns on `arbitrary_precision`.
const PRECISE_NUMBER: &str = "$serde_json::private::Number";

/// Why some bytes gave no value.
pub(crate) enum Unreadable {
    Syntax(serde_json::Error),
    TooDeep,
    TooManyValues,
}

/// Parses JSON that stands `depth` levels down, and takes its values from `budget`.
pub(crate) fn parse(json: &[u8], depth: usize, budget: &mut usize) -> Result<Value, Unreadable> {
    let mut parser = serde_json::Deserializer::from_slice(json);
    let mut exceeded = None;
    let value = Reader { depth, budget, exceeded: &mut exceeded }.deserialize(&mut parser);
    value
        .and_then(|value| parser.end().map(|()| value))
        .map_err(|error| exceeded.unwrap_or(Unreadable::Syntax(error)))
}

struct Reader<'a> {
    depth: usize,
    budget: &'a mut usize,
    exceeded: &'a mut Option<Unreadable>,
}

impl Reader<'_> {
    fn inner(&mut self) -> Reader<'_> {
        Reader { depth: self.depth + 1, budget: self.budget, exceeded: self.exceeded }
    }

    fn stop<T, E: Error>(self, why: Unreadable) -> Result<T, E> {
        *self.exceeded = Some(why);
        Err(E::custom("past a bound"))
    }
}

impl<'de> DeserializeSeed<'de> for Reader<'_> {
    type Value = Value;

    fn deserialize<D: Deserializer<'de>>(self, parser: D) -> Result<Value, D::Error> {
        let Some(left) = self.budget.checked_sub(1) else { return self.stop(Unreadable::TooManyValues) };
        *self.budget = left;
        parser.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for Reader<'_> {
    type Value = Value;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a JSON value")
    }

    fn visit_unit<E>(self) -> Result<Value, E> {
        Ok(Value::Null)
    }

    fn visit_bool<E>(self, value: bool) -> Result<Value, E> {
        Ok(value.into())
    }

    fn visit_i64<E>(self, value: i64) -> Result<Value, E> {
        Ok(value.into())
    }

    fn visit_u64<E>(self, value: u64) -> Result<Value, E> {
        Ok(value.into())
    }

    fn visit_f64<E>(self, value: f64) -> Result<Value, E> {
        Ok(value.into())
    }

    fn visit_str<E>(self, value: &str) -> Result<Value, E> {
        Ok(value.into())
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut access: A) -> Result<Value, A::Error> {
        if self.depth >= MAX_DEPTH {
            return self.stop(Unreadable::TooDeep);
        }
        let mut items = Vec::new();
        while let Some(item) = access.next_element_seed(self.inner())? {
            items.push(item);
        }
        Ok(items.into())
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut access: A) -> Result<Value, A::Error> {
        if self.depth >= MAX_DEPTH {
            return self.stop(Unreadable::TooDeep);
        }
        let mut members = Map::new();
        while let Some(name) = access.next_key()? {
            members.insert(name, access.next_value_seed(self.inner())?);
        }
        if members.len() == 1 && members.get(PRECISE_NUMBER).is_some_and(Value::is_string) {
            return Value::deserialize(Value::Object(members)).map_err(A::Error::custom);
        }
        Ok(members.into())
    }
}
