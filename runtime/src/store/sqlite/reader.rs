//! Looks tokens up on a connection of its own, which never waits for a writer.

use std::time::{Duration, Instant, SystemTime};

use foldhash::HashMap;
use rusqlite::{Connection, OptionalExtension};

use super::rows;
use crate::store::tokens::{Credential, TokenHash};
use crate::{AuthError, Caller, Clock};

/// How long a token is trusted without a look at the file, where another process may revoke it.
const TRUST: Duration = Duration::from_millis(500);

pub(super) struct Reader {
    connection: Connection,
    pub clock: Clock,
    known: HashMap<TokenHash, Credential>,
    /// In real time and by the clock, as a test may move either.
    known_since: (Instant, SystemTime),
    failing: bool,
}

impl Reader {
    pub fn new(connection: Connection) -> Self {
        let known_since = (Instant::now(), SystemTime::now());
        Self { connection, clock: Clock::system(), known: HashMap::default(), known_since, failing: false }
    }

    pub fn forget(&mut self) {
        self.known.clear();
    }

    pub fn authenticate(&mut self, hash: &TokenHash) -> Result<Caller, AuthError> {
        let now = self.clock.now();
        let (instant, time) = self.known_since;
        if instant.elapsed() >= TRUST || !(time..time + TRUST).contains(&now) {
            self.forget();
            self.known_since = (Instant::now(), now);
        }
        if let Some(credential) = self.known.get(hash) {
            return credential.clone().caller(|| now);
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
        credential.caller(|| now)
    }

    fn look_up(&self, hash: &TokenHash) -> rusqlite::Result<Option<Credential>> {
        let sql = "SELECT tokens.*, plan FROM tokens JOIN accounts ON name = account WHERE hash = ?";
        let mut statement = self.connection.prepare_cached(sql)?;
        let found = statement.query_row([hash], |row| Ok(Credential::new(&rows::token(row)?.1, row.get(8)?)));
        Ok(found.optional()?.flatten())
    }
}
