//! Types that hold others. Generic code is compiled once for each type that it holds, so the loops
//! that need not be generic are not.

use std::collections::BTreeMap;

use serde_json::{Map, Value};

use super::{Decode, Encode, Encoded, Reader};
use crate::Maybe;

impl<T: Decode> Decode for Option<T> {
    fn decode(reader: &mut Reader, value: &Value) -> Option<Self> {
        Some(if value.is_null() { None } else { T::decode(reader, value) })
    }
}

impl<T: Encode> Encode for Option<T> {
    fn encode(&self) -> Encoded {
        match self {
            Some(value) => value.encode(),
            None => Ok(None),
        }
    }
}

impl<T: Decode> Decode for Maybe<T> {
    fn decode(reader: &mut Reader, value: &Value) -> Option<Self> {
        Option::decode(reader, value).map(Self::from)
    }
}

impl<T: Encode> Encode for Maybe<T> {
    fn encode(&self) -> Encoded {
        match self {
            Self::Absent => Ok(None),
            Self::Null => Ok(Some(Value::Null)),
            Self::Value(value) => value.encode(),
        }
    }
}

impl<T: Decode> Decode for Box<T> {
    fn decode(reader: &mut Reader, value: &Value) -> Option<Self> {
        T::decode(reader, value).map(Self::new)
    }
}

impl<T: Encode> Encode for Box<T> {
    fn encode(&self) -> Encoded {
        T::encode(self)
    }
}

impl<T: Decode> Decode for Vec<T> {
    fn decode(reader: &mut Reader, value: &Value) -> Option<Self> {
        let mut items = Self::new();
        read_items(reader, value, &mut |reader, item| {
            if let Some(item) = T::decode(reader, item) {
                items.push(item);
            }
        });
        Some(items)
    }
}

#[inline(never)]
fn read_items(reader: &mut Reader, value: &Value, read: &mut dyn FnMut(&mut Reader, &Value)) {
    for (at, item) in reader.expect(value.as_array(), "an array").into_iter().flatten().enumerate() {
        read(reader, item);
        if !reader.leave(&at) {
            return;
        }
    }
}

impl<T: Encode> Encode for Vec<T> {
    fn encode(&self) -> Encoded {
        write_items(self.len(), &|at| self[at].encode())
    }
}

#[inline(never)]
fn write_items(count: usize, write: &dyn Fn(usize) -> Encoded) -> Encoded {
    let mut items = Vec::with_capacity(count);
    for at in 0..count {
        items.push(write(at).map_err(|fault| fault.under(&at))?.unwrap_or_default());
    }
    Ok(Some(items.into()))
}

impl<T: Decode> Decode for BTreeMap<String, T> {
    fn decode(reader: &mut Reader, value: &Value) -> Option<Self> {
        let mut entries = Self::new();
        for (name, value) in reader.expect(value.as_object(), "an object")? {
            let value = T::decode(reader, value);
            if !reader.leave(name) {
                return None;
            }
            entries.insert(name.clone(), value?);
        }
        Some(entries)
    }
}

impl<T: Encode> Encode for BTreeMap<String, T> {
    fn encode(&self) -> Encoded {
        let mut object = Map::new();
        for (name, value) in self {
            object
                .insert(name.clone(), value.encode().map_err(|fault| fault.under(name))?.unwrap_or_default());
        }
        Ok(Some(object.into()))
    }
}
