//! What one connection knows of the store, from one transaction to the next.

use std::sync::Arc;

use foldhash::HashMap;
use rusqlite::Connection;

use super::calls::Calls;
use super::fold::Fold;
use super::journal;
use crate::store::claim::{CounterKey, Tally};
use crate::store::credits::Account;
use crate::store::error::Result;
use crate::store::tables::Hold;

/// An account, and the name of one of its quotas.
pub(super) type QuotaKey = (Arc<str>, String);

/// A process, and one of its leases.
pub(super) type HoldKey = (Arc<str>, i64);

/// Every record that the journal changes, and some that were only read. The tables are right about
/// all others.
#[derive(Default)]
pub(super) struct Cache {
    /// The last row of the journal that the tables have in full, and the last that the cache has.
    pub folded: i64,
    pub seen: i64,
    pub accounts: HashMap<Arc<str>, Cached<Account>>,
    pub quotas: HashMap<QuotaKey, Cached<Tally>>,
    pub windows: HashMap<CounterKey, Calls>,
    /// All of them. They have no table, as most end within moments.
    pub holds: HashMap<HoldKey, Hold>,
    /// The fold that this connection has under way.
    pub fold: Option<Fold>,
}

pub(super) struct Cached<T> {
    pub record: T,
    /// Whether the table may lack it.
    pub is_changed: bool,
}

impl<T> Cached<T> {
    pub fn stored(record: T) -> Self {
        Self { record, is_changed: false }
    }

    pub fn changed(record: T) -> Self {
        Self { record, is_changed: true }
    }
}

impl Cache {
    /// Learns what other connections have done. After a fold of theirs, it starts again from the tables.
    pub fn catch_up(&mut self, connection: &Connection, folded: i64) -> Result<()> {
        if folded != self.folded {
            *self = Self { folded, seen: folded, ..Self::default() };
        }
        journal::replay(connection, self)
    }
}
