//! The tokens that this process has looked up, so that a call does not ask the store again.

use std::time::Duration;

use foldhash::HashMap;

use super::tokens::{Credential, TokenHash};
use crate::Clock;

/// How long tokens are trusted without a look at the store, where another process may revoke one.
const TRUST: Duration = Duration::from_millis(500);

/// With this many, it starts again.
const MOST_TOKENS: usize = 100_000;

#[derive(Default)]
pub(super) struct KnownTokens {
    pub clock: Clock,
    credentials: HashMap<TokenHash, Credential>,
    /// The age of the clock at which they must be checked again.
    trusted_until: Duration,
    /// What the store's count of changes to tokens and plans was then, if it keeps one.
    changes: Option<i64>,
    generation: Generation,
}

/// Counts the times that all tokens were forgotten, so that a look-up from before is not kept.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Generation(u64);

impl KnownTokens {
    pub fn set_clock(&mut self, clock: Clock) {
        self.clock = clock;
        self.invalidate();
    }

    /// Trusts no token until the store has been asked again.
    pub fn invalidate(&mut self) {
        self.trusted_until = Duration::ZERO;
    }

    /// The token if it is known, or else the generation to [keep](Self::keep) it in. Tokens that are no longer
    /// trusted are forgotten, unless the store's count of `changes` has stood still.
    pub fn get(
        &mut self,
        hash: &TokenHash,
        changes: impl FnOnce() -> Option<i64>,
    ) -> Result<Credential, Generation> {
        let age = self.clock.age();
        if age >= self.trusted_until {
            let before = std::mem::replace(&mut self.changes, changes());
            if before.is_none() || before != self.changes || self.credentials.len() >= MOST_TOKENS {
                self.credentials.clear();
                self.generation.0 += 1;
            }
            self.trusted_until = age + TRUST;
        }
        self.credentials.get(hash).cloned().ok_or(self.generation)
    }

    pub fn keep(&mut self, generation: Generation, hash: TokenHash, credential: Credential) {
        if generation == self.generation {
            self.credentials.insert(hash, credential);
        }
    }
}
