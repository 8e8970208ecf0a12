//! Writing of structs and tuples.

use serde_json::{Map, Value};

use super::{CodecError, Encode, Encoded, Key};

/// Writes a struct, given its fields in the order of its keys.
#[inline(never)]
pub fn object(keys: &[Key], fields: &[&dyn Encode]) -> Encoded {
    let mut object = Map::new();
    let mut fields = fields.iter();
    for &key in keys {
        let value = match key {
            Key::Tag(_, tag) => Some(tag.into()),
            _ => fields.next().map_or(Ok(None), |field| encode_field(key, *field))?,
        };
        match (key.name(), value) {
            (Some(name), Some(value)) => {
                object.insert(name.to_owned(), value);
            }
            (None, Some(Value::Object(rest))) => {
                for (name, value) in rest {
                    if object.contains_key(&name) {
                        return Err(
                            CodecError::new("This is both a field and a key of `extra`.").under(&name)
                        );
                    }
                    object.insert(name, value);
                }
            }
            _ => {}
        }
    }
    Ok(Some(object.into()))
}

/// Writes a tuple, given its fields in the order of its keys.
#[inline(never)]
pub fn tuple(keys: &[Key], fields: &[&dyn Encode]) -> Encoded {
    let mut items = Vec::with_capacity(keys.len());
    for (at, (&key, field)) in keys.iter().zip(fields).enumerate() {
        let more = match (key, encode_field(key, *field)?) {
            (Key::Rest, Some(Value::Array(rest))) => rest,
            (_, item) => Vec::from_iter(item),
        };
        if items.len() < at && !more.is_empty() {
            return Err(CodecError::new("This item is absent, but a later one is not.").under(&items.len()));
        }
        items.extend(more);
    }
    Ok(Some(items.into()))
}

/// A field's value, or nothing if it is left out.
fn encode_field(key: Key, field: &dyn Encode) -> Encoded {
    match (field.encode(), key.name()) {
        (Ok(None), _) if !matches!(key, Key::Optional(_)) => Ok(Some(Value::Null)),
        (Err(fault), Some(name)) => Err(fault.under(&name)),
        (encoded, _) => encoded,
    }
}

/// Writes a value of a string enum.
#[inline(never)]
pub fn string(text: &str) -> Encoded {
    Ok(Some(text.into()))
}
