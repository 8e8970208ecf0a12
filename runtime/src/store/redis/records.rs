//! Records in Redis. Each is a hash in its account's partition, and Redis deletes it once it has expired.

use serde_json::{Value, json};

use super::{Job, lua};
use crate::clock::length;
use crate::store::error::Result;
use crate::store::records::{RecordKey, RecordUpdate};

impl Job {
    pub(super) async fn read_record(&self, key: &RecordKey) -> Result<Option<String>> {
        self.run_on_record(key, json!({})).await
    }

    pub(super) async fn swap_record(&self, expected: Option<String>, update: &RecordUpdate) -> Result<bool> {
        let ask = json!({"expected": text_or_false(&expected), "update": describe(update)});
        let (swap, key) = (self.run_on_record(&update.key, ask), self.record_key(&update.key));
        let before =
            if update.is_durable { self.link().replicated(Some(&key), swap).await } else { swap.await };
        Ok(before? == expected)
    }

    /// Gives the value that the record had before.
    async fn run_on_record(&self, key: &RecordKey, ask: Value) -> Result<Option<String>> {
        let partition = self.address().partition(Some(&key.account));
        let (_, (before,)) =
            self.run(lua!("scripts/record.lua"), &partition, &[self.record_key(key)], &ask).await?;
        Ok(before)
    }

    pub(super) fn record_key(&self, RecordKey { account, name }: &RecordKey) -> String {
        self.address().partition(Some(account)).key(format_args!("record:{name}"))
    }
}

/// An update as the scripts take it.
pub(super) fn describe(update: &RecordUpdate) -> Value {
    json!({"value": text_or_false(&update.value), "lifetime": length(update.lifetime)})
}

/// Lua would take JSON's null for true.
fn text_or_false(text: &Option<String>) -> Value {
    text.as_deref().map_or(Value::Bool(false), Value::from)
}
