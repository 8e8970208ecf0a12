//! Reads a client's JSON, with a cap on its nesting and on its number of values.
//!
//! `Value`'s own `Deserialize` has neither cap. It also gives one object key a private meaning, by
//! which a string is parsed again as JSON, to any depth.

use std::borrow::Cow;
use std::fmt;
use std::marker::PhantomData;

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

/// What JSON can be read into.
pub(crate) trait Target: Sized {
    /// The members of an object, while they are read.
    type Members: Members;
    type Item: Target;

    fn scalar(value: Value) -> Self;
    fn list(items: Vec<Self::Item>) -> Self;
    fn object(members: Self::Members) -> Self;
}

/// Takes the members of an object, one by one. Of two with one name, the last counts.
pub(crate) trait Members: Default {
    fn take<M: Member>(&mut self, name: Cow<'_, str>, member: M) -> Result<(), M::Error>;
}

/// The value of a member, which must be read.
pub(crate) trait Member {
    type Error;

    fn read<T: Target>(self) -> Result<T, Self::Error>;
}

struct NextValue<'a, 'de, A>(&'a mut A, Bounds<'a>, PhantomData<&'de str>);

impl<'de, A: MapAccess<'de>> Member for NextValue<'_, 'de, A> {
    type Error = A::Error;

    fn read<T: Target>(self) -> Result<T, A::Error> {
        self.0.next_value_seed(Reader(self.1, PhantomData))
    }
}

impl Target for Value {
    type Members = Map<String, Value>;
    type Item = Self;

    fn scalar(value: Value) -> Self {
        value
    }

    fn list(items: Vec<Self>) -> Self {
        items.into()
    }

    fn object(members: Self::Members) -> Self {
        members.into()
    }
}

impl Members for Map<String, Value> {
    fn take<M: Member>(&mut self, name: Cow<'_, str>, member: M) -> Result<(), M::Error> {
        self.insert(name.into_owned(), member.read()?);
        Ok(())
    }
}

/// JSON that should be an object with known members, which then needs no map.
pub(crate) enum Expected<T, Item = Value> {
    /// Boxed, so that a long list of other things takes no more room than it would as values.
    Object(Box<T>),
    List(Vec<Item>),
    Scalar(Value),
}

impl<T: Members, Item: Target> Target for Expected<T, Item> {
    type Members = T;
    type Item = Item;

    fn scalar(value: Value) -> Self {
        Self::Scalar(value)
    }

    fn list(items: Vec<Item>) -> Self {
        Self::List(items)
    }

    fn object(members: T) -> Self {
        Self::Object(Box::new(members))
    }
}

/// Parses JSON that stands `depth` levels down, and takes its values from `budget`.
pub(crate) fn parse<T: Target>(json: &[u8], depth: usize, budget: &mut usize) -> Result<T, Unreadable> {
    // One check of the whole text is quicker than one for each string.
    let json = simdutf8::compat::from_utf8(json).map_err(|error| Unreadable::Syntax(Error::custom(error)))?;
    let mut parser = serde_json::Deserializer::from_str(json);
    let mut exceeded = None;
    let value =
        Reader(Bounds { depth, budget, exceeded: &mut exceeded }, PhantomData).deserialize(&mut parser);
    value
        .and_then(|value| parser.end().map(|()| value))
        .map_err(|error| exceeded.unwrap_or(Unreadable::Syntax(error)))
}

struct Bounds<'a> {
    depth: usize,
    budget: &'a mut usize,
    exceeded: &'a mut Option<Unreadable>,
}

impl Bounds<'_> {
    fn inner(&mut self) -> Bounds<'_> {
        Bounds { depth: self.depth + 1, budget: self.budget, exceeded: self.exceeded }
    }

    fn stop<T, E: Error>(self, why: Unreadable) -> Result<T, E> {
        *self.exceeded = Some(why);
        Err(E::custom("past a bound"))
    }
}

struct Reader<'a, T>(Bounds<'a>, PhantomData<T>);

impl<'de, T: Target> DeserializeSeed<'de> for Reader<'_, T> {
    type Value = T;

    fn deserialize<D: Deserializer<'de>>(self, parser: D) -> Result<T, D::Error> {
        let Some(left) = self.0.budget.checked_sub(1) else { return self.0.stop(Unreadable::TooManyValues) };
        *self.0.budget = left;
        parser.deserialize_any(self)
    }
}

/// A member's name, which is borrowed unless it has an escape.
#[derive(Deserialize)]
#[serde(transparent)]
struct Name<'a>(#[serde(borrow)] Cow<'a, str>);

impl<'de, T: Target> Visitor<'de> for Reader<'_, T> {
    type Value = T;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a JSON value")
    }

    fn visit_unit<E>(self) -> Result<T, E> {
        Ok(T::scalar(Value::Null))
    }

    fn visit_bool<E>(self, value: bool) -> Result<T, E> {
        Ok(T::scalar(value.into()))
    }

    fn visit_i64<E>(self, value: i64) -> Result<T, E> {
        Ok(T::scalar(value.into()))
    }

    fn visit_u64<E>(self, value: u64) -> Result<T, E> {
        Ok(T::scalar(value.into()))
    }

    fn visit_f64<E>(self, value: f64) -> Result<T, E> {
        Ok(T::scalar(value.into()))
    }

    fn visit_str<E>(self, value: &str) -> Result<T, E> {
        Ok(T::scalar(value.into()))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut access: A) -> Result<T, A::Error> {
        let Self(mut bounds, _) = self;
        if bounds.depth >= MAX_DEPTH {
            return bounds.stop(Unreadable::TooDeep);
        }
        let mut items = Vec::new();
        while let Some(item) = access.next_element_seed(Reader(bounds.inner(), PhantomData))? {
            items.push(item);
        }
        Ok(T::list(items))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut access: A) -> Result<T, A::Error> {
        let Self(mut bounds, _) = self;
        if bounds.depth >= MAX_DEPTH {
            return bounds.stop(Unreadable::TooDeep);
        }
        let (mut members, mut is_first) = (T::Members::default(), true);
        while let Some(Name(name)) = access.next_key()? {
            if std::mem::take(&mut is_first) && name == PRECISE_NUMBER && has_precise_numbers() {
                let digits: String = access.next_value()?;
                return digits.parse().map(Value::Number).map(T::scalar).map_err(A::Error::custom);
            }
            members.take(name, NextValue(&mut access, bounds.inner(), PhantomData))?;
        }
        Ok(T::object(members))
    }
}

/// Whether serde_json has `arbitrary_precision`. Without it, [`PRECISE_NUMBER`] is a name like any other.
fn has_precise_numbers() -> bool {
    serde_json::Number::from_u128(u128::MAX).is_some()
}
