//! The user's own types, which are read and written by their serde impls.

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::finite::Finite;
use super::{CodecError, Decode, Encode, Encoded, Reader};

/// Lends the codec traits to a type that has serde's.
#[derive(Debug, Default)]
pub struct Custom<T>(pub T);

impl<T> Custom<T> {
    /// The value inside.
    pub fn into_inner(self) -> T {
        self.0
    }
}

impl<T: DeserializeOwned> Decode for Custom<T> {
    fn decode(reader: &mut Reader, value: &Value) -> Option<Self> {
        T::deserialize(value).map_err(|error| reader.fail(error.to_string())).ok().map(Self)
    }
}

impl<T: Serialize> Encode for Custom<T> {
    fn encode(&self) -> Encoded {
        let value = self.0.serialize(Finite).and_then(|()| serde_json::to_value(&self.0));
        value.map(Some).map_err(|error| CodecError::new(error.to_string()))
    }
}
