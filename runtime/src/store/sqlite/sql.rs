//! Runs statements, each of which is prepared once.

use rusqlite::{Connection, OptionalExtension, Params, Row};

use crate::store::error::Result;

type Read<T> = fn(&Row<'_>) -> rusqlite::Result<T>;

pub(super) trait Sql {
    /// Gives the number of rows that it changed.
    fn change(&self, sql: &str, params: impl Params) -> Result<usize>;
    fn one<T>(&self, sql: &str, params: impl Params, read: Read<T>) -> Result<Option<T>>;
    fn all<T>(&self, sql: &str, params: impl Params, read: Read<T>) -> Result<Vec<T>>;
}

impl Sql for Connection {
    fn change(&self, sql: &str, params: impl Params) -> Result<usize> {
        Ok(self.prepare_cached(sql)?.execute(params)?)
    }

    fn one<T>(&self, sql: &str, params: impl Params, read: Read<T>) -> Result<Option<T>> {
        Ok(self.prepare_cached(sql)?.query_row(params, read).optional()?)
    }

    fn all<T>(&self, sql: &str, params: impl Params, read: Read<T>) -> Result<Vec<T>> {
        Ok(self.prepare_cached(sql)?.query_map(params, read)?.collect::<rusqlite::Result<_>>()?)
    }
}
