//! A hash of a call's parts, by which it is known when it comes again.

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use serde_json::Value;
use sha2::{Digest, Sha256};

use super::Invocation;

/// Hashes values so that no two sequences of them have one input.
#[derive(Clone, Default)]
pub(super) struct Hasher(Sha256);

impl Invocation {
    /// Adds the operation and its arguments, but for the one that is skipped.
    pub(super) fn hash_into(&self, hasher: &mut Hasher, skipped: Option<&str>) {
        hasher.text(self.spec().aliases.first().unwrap_or(&self.spec().name));
        hasher.value(&self.arguments, skipped);
        if let Some(sent) =
            self.forwarding.as_ref().and_then(|forwarding| forwarding.exact_arguments.as_ref())
        {
            crate::digits::marked(sent, &mut |digits| hasher.text(digits));
        }
    }
}

impl Hasher {
    fn count(&mut self, kind: u8, count: usize) {
        self.0.update(((count as u64) << 8 | u64::from(kind)).to_le_bytes());
    }

    pub fn text(&mut self, text: &str) {
        self.count(b'"', text.len());
        self.0.update(text);
    }

    /// The order of an object's members makes no difference, and neither does `1.0` for `1`.
    fn value(&mut self, value: &Value, skipped: Option<&str>) {
        match value {
            Value::Null => self.count(b'n', 0),
            Value::Bool(truth) => self.count(b'b', usize::from(*truth)),
            Value::String(text) => self.text(text),
            Value::Number(number) => {
                let float = number.as_f64().unwrap_or_default();
                let whole = number
                    .as_i128()
                    .or((float.fract() == 0.0 && float.abs() < 1e30).then_some(float as i128));
                self.count(b'0', usize::from(whole.is_some()));
                self.0.update(whole.unwrap_or(float.to_bits().into()).to_le_bytes());
            }
            Value::Array(items) => {
                self.count(b'[', items.len());
                items.iter().for_each(|item| self.value(item, None));
            }
            Value::Object(members) => {
                let mut members =
                    Vec::from_iter(members.iter().filter(|(name, _)| Some(name.as_str()) != skipped));
                members.sort_unstable_by_key(|(name, _)| *name);
                self.count(b'{', members.len());
                for (name, member) in members {
                    self.text(name);
                    self.value(member, None);
                }
            }
        }
    }

    pub fn finish(self) -> String {
        URL_SAFE_NO_PAD.encode(&self.0.finalize()[..24])
    }
}
