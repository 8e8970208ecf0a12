//! What the generated struct of a declared error implements.

use std::fmt;

use serde_json::{Map, Value};

use super::Encode;
use crate::Failure;

/// An error under `errors` in a catalog.
pub trait Declared: Sized {
    /// Its code on the wire.
    const CODE: &str;

    /// Reads it from the `details` of an error object.
    fn from_details(details: &Value) -> Option<Self>;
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

/// `Debug` for a declared error. It goes through [`Failure`], so that the error is found inside a wrapper.
#[inline(never)]
pub fn debug_error(error: Failure, f: &mut fmt::Formatter<'_>) -> fmt::Result {
    fmt::Debug::fmt(&error, f)
}

/// Implements [`Declared`], `Debug`, and the conversions into a [`Failure`] and into a tool's `Error`.
#[doc(hidden)]
#[macro_export]
macro_rules! __impl_error {
    ($name:ident, $code:literal) => {
        $crate::__impl_error!($name, $code, |_details| ::std::option::Option::Some(Self), |_error| &());
    };
    ($name:ident, $code:literal, details) => {
        $crate::__impl_error!($name, $code, |details| $crate::codec::deserialize(details).ok(), |error| {
            &error
        });
    };
    ($name:ident, $code:literal, |$details:ident| $read:expr, |$error:ident| $written:expr) => {
        impl $crate::codec::Declared for $name {
            const CODE: &str = $code;

            #[inline]
            fn from_details($details: &$crate::Value) -> ::std::option::Option<Self> {
                $read
            }
        }

        impl ::std::convert::From<$name> for $crate::Failure {
            #[inline]
            fn from($error: $name) -> Self {
                $crate::codec::declared($code, $written)
            }
        }

        #[diagnostic::do_not_recommend]
        impl<'a, __T: $crate::codec::Variant<$name>> $crate::codec::ListedUnderErrors<'a, __T> for &'a $name {
            type Error = $name;

            fn convert(error: $name) -> __T {
                __T::of(error)
            }
        }

        $crate::__impl_debug!($name);
    };
}

/// Implements `Debug` by [`debug_error`].
#[doc(hidden)]
#[macro_export]
macro_rules! __impl_debug {
    ($name:ident) => {
        impl ::std::fmt::Debug for $name {
            #[inline]
            fn fmt(&self, f: &mut ::std::fmt::Formatter<'_>) -> ::std::fmt::Result {
                $crate::codec::debug_error($crate::Failure::from(::std::clone::Clone::clone(self)), f)
            }
        }
    };
}
