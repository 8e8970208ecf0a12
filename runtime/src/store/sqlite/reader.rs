//! Looks tokens up on a connection of its own, which never waits for a writer.

use std::time::Duration;

use foldhash::HashMap;
use rusqlite::{Connection, OptionalExtension};

use super::rows;
use crate::store::tokens::{Credential, TRUST, TokenHash};
use crate::{AuthError, Caller, Clock};

pub(super) struct Reader {
    connection: Connection,
    clock: Clock,
    known: HashMap<TokenHash, Credential>,
    /// The age of the clock at which `known` is emptied.
    trusted_until: Duration,
    failing: bool,
}

impl Reader {
    pub fn new(connection: Connection) -> Self {
        let (clock, known) = Default::default();
        Self { connection, clock, known, trusted_until: Duration::ZERO, failing: false }
    }

    pub fn set_clock(&mut self, clock: Clock) {
        self.clock = clock;
        self.trusted_until = Duration::ZERO;
    }

    pub fn forget(&mut self) {
        self.known.clear();
    }

    pub fn authenticate(&mut self, hash: &TokenHash) -> Result<Caller, AuthError> {
        let age = self.clock.age();
        if age >= self.trusted_until {
            self.forget();
            self.trusted_until = age + TRUST;
        }
        if let Some(credential) = self.known.get(hash) {
            return credential.clone().caller(|| self.clock.now());
        }
        let found = self.look_up(hash);
        let was_failing = std::mem::replace(&mut self.failing, found.is_err());
        let credential = found.map_err(|error| {
            if !was_failing {
                tracing::error!(%error, "the store cannot check tokens");
            }
            AuthError::Unavailable
        })?;
        let credential = credential.ok_or(AuthError::Invalid)?;
        self.known.insert(*hash, credential.clone());
        credential.caller(|| self.clock.now())
    }

    fn look_up(&self, hash: &TokenHash) -> rusqlite::Result<Option<Credential>> {
        let sql = "SELECT tokens.*, plan FROM tokens JOIN accounts ON name = account WHERE hash = ?";
        let mut statement = self.connection.prepare_cached(sql)?;
        let found = statement.query_row([hash], |row| Ok(Credential::new(&rows::token(row)?.1, row.get(8)?)));
        Ok(found.optional()?.flatten())
    }
}
