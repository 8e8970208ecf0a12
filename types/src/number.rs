use std::cmp::Ordering;
use std::fmt;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// A JSON number with every digit that it came with: an `f64`, or an integer of up to 64 bits.
///
/// It stands for a `number` whose bounds allow integers that an `f64` would round, such as an id.
///
/// ```
/// use toolcat_types::Number;
///
/// assert_eq!(Number::from(2.5).as_f64(), 2.5);
/// assert_eq!(Number::from(9_007_199_254_740_993_u64).as_u64(), Some(9_007_199_254_740_993));
/// assert_eq!(Number::from(2), Number::from(2.0));
/// assert!(Number::from(2) < 2.5);
/// ```
#[derive(Clone, Copy)]
pub struct Number(Repr);

#[derive(Clone, Copy)]
enum Repr {
    Signed(i64),
    Unsigned(u64),
    Float(f64),
}

impl Number {
    /// The nearest `f64`.
    pub fn as_f64(self) -> f64 {
        match self.0 {
            Repr::Signed(integer) => integer as f64,
            Repr::Unsigned(integer) => integer as f64,
            Repr::Float(float) => float,
        }
    }

    /// The number, if it is whole and an `i64` holds it.
    pub fn as_i64(self) -> Option<i64> {
        self.as_integer()?.try_into().ok()
    }

    /// The number, if it is whole and a `u64` holds it.
    pub fn as_u64(self) -> Option<u64> {
        self.as_integer()?.try_into().ok()
    }

    /// The number, if it is whole and within 64 bits. The parser rounds an integer past those to a
    /// float, which may be the bound itself, so a float must lie strictly inside them.
    pub(crate) fn as_integer(self) -> Option<i128> {
        self.written_as_integer().or_else(|| {
            let float = self.as_f64();
            let is_inside = i64::MIN as f64 <= float.next_down() && float < u64::MAX as f64;
            (is_inside && float.fract() == 0.0).then_some(float as i128)
        })
    }

    pub(crate) fn written_as_integer(self) -> Option<i128> {
        match self.0 {
            Repr::Signed(integer) => Some(integer.into()),
            Repr::Unsigned(integer) => Some(integer.into()),
            Repr::Float(_) => None,
        }
    }
}

macro_rules! from {
    ($variant:ident: $($type:ty)*) => {$(
        impl From<$type> for Number {
            fn from(number: $type) -> Self {
                Self(Repr::$variant(number as _))
            }
        }
    )*};
}

from!(Signed: i8 i16 i32 i64 isize);
from!(Unsigned: u8 u16 u32 u64 usize);
from!(Float: f32 f64);

impl From<&serde_json::Number> for Number {
    fn from(number: &serde_json::Number) -> Self {
        let integer = number.as_i64().map(Self::from).or_else(|| number.as_u64().map(Self::from));
        integer.unwrap_or_else(|| number.as_f64().unwrap_or(f64::NAN).into())
    }
}

/// Zero.
impl Default for Number {
    fn default() -> Self {
        Self::from(0)
    }
}

impl<T: Copy + Into<Number>> PartialEq<T> for Number {
    fn eq(&self, other: &T) -> bool {
        self.partial_cmp(other) == Some(Ordering::Equal)
    }
}

impl<T: Copy + Into<Number>> PartialOrd<T> for Number {
    fn partial_cmp(&self, other: &T) -> Option<Ordering> {
        let other: Self = (*other).into();
        // Floats that are equal are whole if either number is an integer, and then every digit counts.
        let digits = |number: Self| number.written_as_integer().unwrap_or(number.as_f64() as i128);
        Some(self.as_f64().partial_cmp(&other.as_f64())?.then(digits(*self).cmp(&digits(other))))
    }
}

impl fmt::Display for Number {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.written_as_integer() {
            // Only a float is written with the decimals that a precision asks for.
            Some(integer) if f.precision().is_none() => integer.fmt(f),
            _ => self.as_f64().fmt(f),
        }
    }
}

impl fmt::Debug for Number {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl Serialize for Number {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        crate::codec::serialize(self, serializer)
    }
}

impl<'de> Deserialize<'de> for Number {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        serde_json::Number::deserialize(deserializer).map(|number| Self::from(&number))
    }
}
