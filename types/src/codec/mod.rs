//! What generated types call to be read and written. It is no stable interface: it moves with the
//! generator.
//!
//! A generated type has a table of its keys and two short functions. The work is done here, once
//! and not inlined, which is what keeps a catalog of many tools quick to compile.
//!
//! Generic code here is compiled again for each of the user's types, and so is each generic function
//! that it calls. That is why it has `match` and `while` where `?`, `map` or an iterator would do.

mod collections;
mod custom;
mod error;
mod finite;
mod json_schema;
mod reader;
mod scalars;
mod writer;

use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::Value;

pub use self::Key::{Defaulted, Optional, Required, Rest, Tag};
pub use self::custom::Custom;
pub use self::error::CodecError;
#[cfg(feature = "schemars")]
pub use self::json_schema::json_schema;
pub use self::reader::{Branch, Fields, Reader};
pub use self::writer::{object, string, tuple};
pub use crate::{
    __impl_json_schema as impl_json_schema, __impl_serde as impl_serde,
    __require_schemars as require_schemars,
};

/// A type that can be read from JSON.
pub trait Decode: Sized {
    /// Reads a value. The reader keeps the first fault, after which the result means nothing.
    fn decode(reader: &mut Reader, value: &Value) -> Option<Self>;
}

/// A type that can be written as JSON.
pub trait Encode {
    /// Writes the value.
    fn encode(&self) -> Encoded;
}

/// A written value. `None` leaves an optional field out, and is null anywhere else.
pub type Encoded = Result<Option<Value>, CodecError>;

/// A key of an object, or a position in a tuple. Each but a tag has a Rust field, in the same order.
#[derive(Clone, Copy, Debug)]
pub enum Key {
    /// Always there.
    Required(&'static str),
    /// May be left out.
    Optional(&'static str),
    /// If it is left out, it has the value in this JSON text.
    Defaulted(&'static str, &'static str),
    /// Always there, and always this string.
    Tag(&'static str, &'static str),
    /// All that the other keys leave. It comes last.
    Rest,
}

impl Key {
    fn name(self) -> Option<&'static str> {
        match self {
            Required(name) | Optional(name) | Defaulted(name, _) | Tag(name, _) => Some(name),
            Rest => None,
        }
    }
}

/// A default that is more than a literal. The generator has checked that it fits, as far as it
/// can: only a type of the user's own can refuse it.
#[track_caller]
pub fn constant<T: Decode>(json: &str) -> T {
    match deserialize(&mut serde_json::Deserializer::from_str(json)) {
        Ok(value) => value,
        Err(error) => panic!("the default {json} does not fit {}: {error}", std::any::type_name::<T>()),
    }
}

/// `Serialize` for a generated type.
pub fn serialize<S: Serializer>(value: &dyn Encode, serializer: S) -> Result<S::Ok, S::Error> {
    value.encode().map_err(serde::ser::Error::custom)?.unwrap_or_default().serialize(serializer)
}

/// `Deserialize` for a generated type. Like a derived one, it passes over keys that it has no room for.
pub fn deserialize<'de, D: Deserializer<'de>, T: Decode>(deserializer: D) -> Result<T, D::Error> {
    let value = Value::deserialize(deserializer)?;
    // An exact reading goes first, so that a union prefers the branch that loses nothing.
    let exact = Reader::exact().finish(&value);
    exact.or_else(|_| Reader::lenient().finish(&value)).map_err(serde::de::Error::custom)
}

/// Implements `Serialize` and `Deserialize` over [`Encode`] and [`Decode`].
#[doc(hidden)]
#[macro_export]
macro_rules! __impl_serde {
    ($name:ty) => {
        impl $crate::serde::Serialize for $name {
            fn serialize<__S: $crate::serde::Serializer>(
                &self,
                serializer: __S,
            ) -> ::std::result::Result<__S::Ok, __S::Error> {
                $crate::codec::serialize(self, serializer)
            }
        }

        impl<'de> $crate::serde::Deserialize<'de> for $name {
            fn deserialize<__D: $crate::serde::Deserializer<'de>>(
                deserializer: __D,
            ) -> ::std::result::Result<Self, __D::Error> {
                $crate::codec::deserialize(deserializer)
            }
        }
    };
}
