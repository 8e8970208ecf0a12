//! Looks tokens up on a connection of its own, which never waits for a writer.

use rusqlite::Connection;

use super::rows;
use super::sql::Sql;
use crate::store::error::Result;
use crate::store::tokens::{Credential, TokenHash};

pub(in crate::store) struct Tokens {
    connection: Connection,
    failing: bool,
}

impl Tokens {
    pub(super) fn new(connection: Connection) -> Self {
        Self { connection, failing: false }
    }

    /// How often a token or an account's plan has changed, if that can be read.
    pub fn changes(&self) -> Option<i64> {
        self.connection.one("SELECT token_changes FROM service", [], |row| row.get(0)).ok()?
    }

    pub fn look_up(&mut self, hash: &TokenHash) -> Result<Option<Credential>> {
        // An account that only the journal has yet was given no plan.
        let sql = "SELECT tokens.*, plan FROM tokens LEFT JOIN accounts ON name = account WHERE hash = ?";
        let found =
            self.connection.one(sql, [hash], |row| Ok(Credential::new(&rows::token(row)?.1, row.get(8)?)));
        let was_failing = std::mem::replace(&mut self.failing, found.is_err());
        if let (Err(error), false) = (&found, was_failing) {
            tracing::error!(%error, "the store cannot check tokens");
        }
        Ok(found?.flatten())
    }
}
