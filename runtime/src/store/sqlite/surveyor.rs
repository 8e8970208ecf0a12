//! Runs steps that read any number of records, on a connection for which no call waits.

use rusqlite::Connection;

use super::cache::Cache;
use super::transaction::Transaction;
use crate::Clock;
use crate::clock::Moment;
use crate::store::error::Result;
use crate::store::tables::Tables;

pub(super) struct Surveyor {
    connection: Connection,
    cache: Cache,
    pub clock: Clock,
}

impl Surveyor {
    pub fn new(connection: Connection) -> Self {
        Self { connection, cache: Cache::default(), clock: Clock::system() }
    }

    pub fn run<T>(&mut self, step: impl FnOnce(&mut dyn Tables, Moment) -> Result<T>) -> Result<T> {
        let open = self.connection.transaction()?;
        let mut tables = Transaction::new(&open, std::mem::take(&mut self.cache), "".into(), &self.clock)?;
        let now = tables.now;
        let result = step(&mut tables, now);
        self.cache = tables.end()?;
        result
    }
}
