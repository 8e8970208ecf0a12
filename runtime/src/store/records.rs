//! Records: small texts under a name, which expire. Replicas keep in them whatever is not a count.

use std::sync::Arc;
use std::time::Duration;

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
