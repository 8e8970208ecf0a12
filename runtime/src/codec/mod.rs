//! What generated code calls. It is no stable interface: it moves with the generator.
//!
//! A generated type has a table of its keys and two short functions. The work is done here, once
//! and not inlined, which is what keeps a catalog of many tools quick to compile.

mod collections;
mod custom;
mod fault;
mod finite;
mod reader;
mod scalars;
mod writer;

use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::{Map, Value};

pub use self::Key::{Defaulted, Optional, Required, Rest, Tag};
pub use self::custom::Custom;
pub use self::fault::Fault;
pub use self::reader::{Branch, Fields, Reader};
pub use self::writer::{object, string, tuple};
pub use crate::__impl_serde as impl_serde;
use crate::{Call, Failure, HandlerFuture, InternalError, Reply};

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
pub type Encoded = Result<Option<Value>, Fault>;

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

/// Runs a handler between the reading of its input and the writing of its result. rustc checks this
/// future once, where one in each handler's expansion would be checked for every tool.
pub fn start<S, I, F>(
    call: Call<S>,
    arguments: Value,
    input: fn(Value) -> Result<I, Failure>,
    handler: fn(Call<S>, I) -> F,
    reply: fn(F::Output) -> Result<Reply, Failure>,
) -> HandlerFuture
where
    S: Send + Sync + 'static,
    I: 'static,
    F: Future + Send + 'static,
{
    Box::pin(async move {
        let running = match input(arguments) {
            Ok(input) => handler(call, input),
            Err(failure) => return Err(failure),
        };
        reply(running.await)
    })
}

/// A tool's arguments as its input type.
pub fn arguments<T: Decode>(arguments: &Value) -> Result<T, Failure> {
    let mut reader = Reader::exact();
    match reader.read(arguments) {
        Some(input) => Ok(input),
        None => Err(Failure::InvalidArgument(reader.into_fault().into())),
    }
}

/// A tool's success value.
#[inline(never)]
pub fn structured(output: &dyn Encode) -> Result<Reply, Failure> {
    match output.encode() {
        Ok(value) => Ok(Reply::Structured(value.unwrap_or_default())),
        Err(fault) => Err(Failure::Internal(format!("the output is not JSON: {fault}").into())),
    }
}

/// A declared error. Its details are an object, or `&()` if it has none.
#[inline(never)]
pub fn declared(code: &'static str, details: &dyn Encode) -> Failure {
    match details.encode() {
        Ok(Some(Value::Object(details))) => Failure::Declared { code, details },
        Ok(_) => Failure::Declared { code, details: Map::new() },
        Err(fault) => Failure::Internal(format!("the details of {code} are not JSON: {fault}").into()),
    }
}

/// Any other error.
#[inline(never)]
pub fn internal(error: InternalError) -> Failure {
    error.into_failure()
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
    ($name:ident) => {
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

/// Declares the module of a catalog that `toolcat_codegen::Build` has built in `build.rs`.
///
/// `toolcat::include_catalog!("library");` gives `pub mod library`. A `-` in the catalog's name is
/// a `_` in the module's.
#[macro_export]
macro_rules! include_catalog {
    ($name:literal) => {
        include!(concat!(
            env!("OUT_DIR", "toolcat::include_catalog! needs a build.rs that runs toolcat_codegen::Build"),
            "/toolcat/",
            $name,
            "/rust/mod.rs"
        ));
    };
}
