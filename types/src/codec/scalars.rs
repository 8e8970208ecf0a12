//! Null, booleans, numbers, strings and plain JSON.

use serde_json::Value;

use super::{CodecError, Decode, Encode, Encoded, Reader};
use crate::Number;

/// Implements both traits for a type that a [`Value`] holds as it is.
macro_rules! plain {
    ($type:ty, $expected:literal, $read:expr) => {
        impl Decode for $type {
            fn decode(reader: &mut Reader, value: &Value) -> Option<Self> {
                let read: fn(&Value) -> Option<Self> = $read;
                reader.expect(read(value), $expected)
            }
        }

        impl Encode for $type {
            fn encode(&self) -> Encoded {
                Ok(Some(Value::from(self.clone())))
            }
        }
    };
}

plain!((), "null", Value::as_null);
plain!(bool, "true or false", Value::as_bool);
plain!(String, "a string", |value| value.as_str().map(str::to_owned));
plain!(serde_json::Map<String, Value>, "an object", |value| value.as_object().cloned());
plain!(Value, "a value", |value| Some(value.clone()));

/// An integer of `min..=max`, in which `500.0` counts as `500`.
fn read_integer(reader: &mut Reader, value: &Value, min: i128, max: i128) -> Option<i128> {
    let (min, max) = (min.max(i64::MIN.into()), max.min(u64::MAX.into()));
    let integer = value.as_number().and_then(|number| Number::from(number).as_integer());
    let integer = integer.filter(|integer| (min..=max).contains(integer));
    if integer.is_none() {
        reader.fail_with(CodecError::out_of_range(min as i64, max as u64));
    }
    integer
}

fn write_integer(integer: i128) -> Encoded {
    match (i64::try_from(integer), u64::try_from(integer)) {
        (Ok(signed), _) => Ok(Some(signed.into())),
        (_, Ok(unsigned)) => Ok(Some(unsigned.into())),
        _ => Err(CodecError::new(format!("{integer} does not fit in 64 bits."))),
    }
}

macro_rules! integers {
    ($($type:ty)*) => {$(
        impl Decode for $type {
            fn decode(reader: &mut Reader, value: &Value) -> Option<Self> {
                read_integer(reader, value, Self::MIN as i128, Self::MAX as i128).map(|integer| integer as Self)
            }
        }

        impl Encode for $type {
            fn encode(&self) -> Encoded {
                write_integer(*self as i128)
            }
        }
    )*};
}

integers!(i8 i16 i32 i64 i128 isize u8 u16 u32 u64 usize);

impl Decode for f64 {
    fn decode(reader: &mut Reader, value: &Value) -> Option<Self> {
        let number = Number::decode(reader, value)?;
        let is_exact = reader.is_lenient() || number == number.as_f64();
        reader.expect(is_exact.then(|| number.as_f64()), "a number of at most 15 digits")
    }
}

impl Encode for f64 {
    fn encode(&self) -> Encoded {
        match serde_json::Number::from_f64(*self) {
            Some(number) => Ok(Some(number.into())),
            None => Err(CodecError::new(format!("JSON has no {self}."))),
        }
    }
}

impl Decode for Number {
    fn decode(reader: &mut Reader, value: &Value) -> Option<Self> {
        reader.expect(value.as_number().map(Self::from), "a number")
    }
}

impl Encode for Number {
    fn encode(&self) -> Encoded {
        self.written_as_integer().map_or_else(|| self.as_f64().encode(), write_integer)
    }
}
