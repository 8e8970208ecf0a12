//! Records: small texts under a name, which expire. Replicas keep in them whatever is not a count.

use std::sync::Arc;
use std::time::Duration;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::error::Result;
use super::tables::Tables;
use super::{Pending, Store};
use crate::clock::{Micros, Moment, length};

/// A record's name. It lies with an account, so that one commit can change both.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct RecordKey {
    pub account: Arc<str>,
    pub name: String,
}

/// A write of one record.
#[derive(Clone, Debug)]
pub(crate) struct RecordUpdate {
    pub key: RecordKey,
    /// `None` deletes the record.
    pub value: Option<String>,
    pub lifetime: Duration,
    /// Whether it must survive a loss of power and a failover.
    pub is_durable: bool,
}

/// A record as a table has it.
#[derive(Clone)]
pub(super) struct Record {
    pub value: String,
    pub expires_at: Micros,
}

impl Store {
    /// A record's value, unless it has expired.
    pub(crate) async fn record(&self, key: RecordKey) -> Result<Option<String>> {
        self.backend().record(key).wait().await
    }

    /// Applies the update if the record has the `expected` value, and says whether it did. With `None`,
    /// this is put-if-absent.
    pub(crate) fn compare_and_set(&self, expected: Option<String>, update: RecordUpdate) -> Pending<bool> {
        self.backend().compare_and_set(expected, update)
    }

    /// Changes a record that holds JSON, whoever else does so at the same time. One that is missing starts as
    /// the default. It gives what `change` returned for the value that was written.
    pub(crate) async fn change_record<T: Serialize + DeserializeOwned + Default, R>(
        &self,
        key: RecordKey,
        lifetime: Duration,
        mut change: impl FnMut(&mut T) -> R,
    ) -> Result<R> {
        loop {
            let old = self.record(key.clone()).await?;
            let mut value = parse(old.as_deref());
            let returned = change(&mut value);
            let value = Some(serde_json::to_string(&value).expect("a record is plain data"));
            let update = RecordUpdate { key: key.clone(), value, lifetime, is_durable: false };
            if self.compare_and_set(old, update).wait().await? {
                return Ok(returned);
            }
        }
    }

    /// A record that holds JSON, or else the default.
    pub(crate) async fn json_record<T: DeserializeOwned + Default>(&self, key: RecordKey) -> Result<T> {
        Ok(parse(self.record(key).await?.as_deref()))
    }
}

fn parse<T: DeserializeOwned + Default>(json: Option<&str>) -> T {
    json.and_then(|json| serde_json::from_str(json).ok()).unwrap_or_default()
}

pub(super) fn compare_and_set(
    tables: &mut dyn Tables,
    now: Moment,
    expected: Option<&str>,
    update: &RecordUpdate,
) -> Result<bool> {
    let matches = read(tables, now, &update.key)?.as_deref() == expected;
    if matches {
        write(tables, now, update)?;
    }
    Ok(matches)
}

pub(super) fn read(tables: &mut dyn Tables, now: Moment, key: &RecordKey) -> Result<Option<String>> {
    Ok(tables.record(key)?.filter(|record| record.expires_at > now.wall).map(|record| record.value))
}

pub(super) fn write(tables: &mut dyn Tables, now: Moment, update: &RecordUpdate) -> Result<()> {
    let expires_at = now.wall + length(update.lifetime);
    tables.put_record(&update.key, update.value.clone().map(|value| Record { value, expires_at }))
}
