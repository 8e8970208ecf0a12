//! Brings the tables up to date with the journal, and then cuts the journal.
//!
//! A fold is spread over transactions, so that no call waits long for it. It writes each record as it
//! is by then, which is never older than the rows that are cut. A fold that is given up does no harm.

use std::sync::Arc;

use rusqlite::{Connection, params};

use super::cache::{Cache, QuotaKey};
use super::journal::Changes;
use super::sql::Sql;
use crate::clock::Micros;
use crate::store::claim::CounterKey;
use crate::store::credits::Account;
use crate::store::error::Result;

pub(super) struct Fold {
    /// The last row of the journal that it will cut.
    through: i64,
    unwritten: Vec<Record>,
}

enum Record {
    Account(Arc<str>),
    Quota(QuotaKey),
    Window(CounterKey),
}

impl Cache {
    /// Begins a fold if there is anything to fold, and forgets the records that it need not write.
    pub fn begin_fold(&mut self, changes: &mut Changes) {
        self.accounts.retain(|_, account| account.is_changed);
        self.quotas.retain(|_, tally| tally.is_changed);
        self.windows.retain(|_, calls| calls.is_changed());
        if self.seen == self.folded {
            return;
        }
        // The rows that made them will be cut.
        self.holds.iter().for_each(|(key, hold)| changes.hold(key, hold));
        let accounts = self.accounts.keys().cloned().map(Record::Account);
        let quotas = self.quotas.keys().cloned().map(Record::Quota);
        let windows = self.windows.keys().cloned().map(Record::Window);
        self.fold =
            Some(Fold { through: self.seen, unwritten: accounts.chain(quotas).chain(windows).collect() });
    }

    /// Writes up to this many records of the fold that is under way, and ends it if no more are left.
    pub fn continue_fold(&mut self, connection: &Connection, most: usize, now: Micros) -> Result<()> {
        let Some(Fold { through, mut unwritten }) = self.fold.take() else { return Ok(()) };
        for record in unwritten.split_off(unwritten.len().saturating_sub(most)) {
            self.write(connection, &record, now)?;
        }
        if unwritten.is_empty() {
            connection.change("DELETE FROM journal WHERE id <= ?", [through])?;
            connection.change("UPDATE service SET folded = ?", [through])?;
            self.folded = through;
        } else {
            self.fold = Some(Fold { through, unwritten });
        }
        Ok(())
    }

    fn write(&mut self, connection: &Connection, record: &Record, now: Micros) -> Result<()> {
        const KEPT: &str = "only the start of a fold forgets records";
        match record {
            Record::Account(name) => {
                let account = self.accounts.get_mut(name).expect(KEPT);
                account.is_changed = false;
                write_account(connection, name, &account.record)
            }
            Record::Quota(key @ (account, name)) => {
                let tally = self.quotas.get_mut(key).expect(KEPT);
                tally.is_changed = false;
                // Within a period only the count changes, which leaves the index alone.
                let values = params![account, name, tally.record.used, tally.record.resets_at];
                let sql = "UPDATE quotas SET used = ?3 WHERE account = ?1 AND name = ?2 AND resets_at = ?4";
                if connection.change(sql, values)? == 0 {
                    connection.change("INSERT OR REPLACE INTO quotas VALUES (?, ?, ?, ?)", values)?;
                }
                Ok(())
            }
            Record::Window(window) => self.windows.get_mut(window).expect(KEPT).write(connection, now),
        }
    }
}

pub(super) fn write_account(connection: &Connection, name: &str, account: &Account) -> Result<()> {
    let values = params![
        name,
        account.plan,
        account.granted_plan,
        account.starting_granted,
        account.monthly_granted,
        account.month_ends_at,
        account.monthly,
        account.lasting,
        account.reserved,
        account.last_posting,
    ];
    connection
        .change("INSERT OR REPLACE INTO accounts VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", values)
        .map(drop)
}
