//! Runs steps that read any number of records, on a connection for which no call waits.

use std::path::PathBuf;

use rusqlite::Connection;

use super::cache::Cache;
use super::replacement::schema_version;
use super::transaction::Transaction;
use crate::Clock;
use crate::clock::Moment;
use crate::store::error::Result;
use crate::store::tables::Tables;

pub(super) struct ReadConnection {
    connection: Connection,
    cache: Cache,
    /// The [`schema_version`] that the cache is good for.
    schema: i64,
    lock_folder: PathBuf,
    pub clock: Clock,
}

impl ReadConnection {
    pub fn new(connection: Connection, lock_folder: PathBuf) -> Self {
        Self { connection, cache: Cache::default(), schema: 0, lock_folder, clock: Clock::system() }
    }

    pub fn run<T>(&mut self, step: impl FnOnce(&mut dyn Tables, Moment) -> Result<T>) -> Result<T> {
        let open = self.connection.transaction()?;
        let (schema, mut cache) = (schema_version(&open)?, std::mem::take(&mut self.cache));
        if std::mem::replace(&mut self.schema, schema) != schema {
            cache = Cache::default();
        }
        let mut tables = Transaction::new(&open, cache, "".into(), &self.lock_folder, &self.clock)?;
        let now = tables.now;
        let result = step(&mut tables, now);
        self.cache = tables.end()?;
        result
    }
}
