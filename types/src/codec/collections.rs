//! Types that hold others. Generic code is compiled once for each type that it holds, so the loops
//! that need not be generic are not.

use std::collections::BTreeMap;

use serde_json::{Map, Value};

use super::{CodecError, Decode, Encode, Encoded, Reader};
use crate::Maybe;

impl<T: Decode> Decode for Option<T> {
    #[inline]
    fn decode(reader: &mut Reader, value: &Value) -> Option<Self> {
        Some(if value.is_null() { None } else { T::decode(reader, value) })
    }
}

impl<T: Encode> Encode for Option<T> {
    #[inline]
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
    #[inline]
    fn decode(reader: &mut Reader, value: &Value) -> Option<Self> {
        let (mut items, mut source) = (Self::new(), ItemReader::new(reader, value));
        while let Some(item) = source.advance(reader) {
            if let Some(item) = T::decode(reader, item) {
                items.push(item);
            }
        }
        Some(items)
    }
}

/// Goes through the items of an array, as far as the first with a fault.
struct ItemReader<'a> {
    items: &'a [Value],
    next: usize,
}

impl<'a> ItemReader<'a> {
    #[inline(never)]
    fn new(reader: &mut Reader, value: &'a Value) -> Self {
        Self { items: reader.expect(value.as_array(), "an array").map_or(&[], Vec::as_slice), next: 0 }
    }

    #[inline(never)]
    fn advance(&mut self, reader: &mut Reader) -> Option<&'a Value> {
        if self.next.checked_sub(1).is_some_and(|previous| !reader.leave(&previous)) {
            return None;
        }
        self.next += 1;
        self.items.get(self.next - 1)
    }
}

impl<T: Encode> Encode for Vec<T> {
    #[inline]
    fn encode(&self) -> Encoded {
        let (mut items, mut rest) = (ItemWriter(Ok(Vec::new())), self.as_slice());
        while let [item, later @ ..] = rest {
            items.push(item.encode());
            rest = later;
        }
        items.finish()
    }
}

/// The items that are written, or the first fault among them.
struct ItemWriter(Result<Vec<Value>, CodecError>);

impl ItemWriter {
    #[inline(never)]
    fn push(&mut self, item: Encoded) {
        match (&mut self.0, item) {
            (Ok(items), Ok(item)) => items.push(item.unwrap_or_default()),
            (Ok(items), Err(fault)) => self.0 = Err(fault.under(&items.len())),
            (Err(_), _) => {}
        }
    }

    #[inline(never)]
    fn finish(self) -> Encoded {
        self.0.map(|items| Some(items.into()))
    }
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
