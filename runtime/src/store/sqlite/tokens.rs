//! Looks tokens up on a connection of its own, which never waits for a writer.

use std::sync::Arc;

use rusqlite::Connection;

use super::replacement::Location;
use super::rows;
use super::sql::Sql;
use crate::store::error::Result;
use crate::store::tokens::{Credential, TokenHash};

pub(super) struct Tokens {
    connection: Connection,
    location: Arc<Location>,
    failing: bool,
}

impl Tokens {
    pub(super) fn new(connection: Connection, location: Arc<Location>) -> Self {
        Self { connection, location, failing: false }
    }

    /// A number that changes with any token or account's plan, and with a restore, if it can be read.
    pub fn changes(&self) -> Option<i64> {
        self.location.check(&self.connection).ok()?;
        let sql = "SELECT (schema_version << 32) + token_changes FROM service, pragma_schema_version";
        self.connection.one(sql, [], |row| row.get(0)).ok()?
    }

    pub fn look_up(&mut self, hash: &TokenHash) -> Result<Option<Credential>> {
        // An account that only the journal has yet was given no plan.
        let sql = "SELECT tokens.*, plan FROM tokens LEFT JOIN accounts ON name = account WHERE hash = ?";
        let found = self.location.check(&self.connection).and_then(|()| {
            self.connection.one(sql, [hash], |row| Ok(Credential::new(&rows::token(row)?.1, row.get(8)?)))
        });
        let was_failing = std::mem::replace(&mut self.failing, found.is_err());
        if let (Err(error), false) = (&found, was_failing) {
            tracing::error!(%error, "the store cannot check tokens");
        }
        Ok(found?.flatten())
    }
}
