//! The tables, as one open transaction sees them.

use std::collections::BTreeMap;
use std::collections::hash_map::Entry;
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use rusqlite::{Connection, params};
use serde_json::json;

use super::cache::{Cache, Cached, HoldKey};
use super::calls::Calls;
use super::fold::write_account;
use super::journal::Changes;
use super::sql::Sql;
use super::{ledger, locks, rows};
use crate::Clock;
use crate::clock::{Micros, Moment, to_micros};
use crate::store::calendar::DAY;
use crate::store::claim::{CounterKey, Tally};
use crate::store::credits::Account;
use crate::store::error::Result;
use crate::store::records::{Record, RecordKey};
use crate::store::tables::{Hold, Page, Posting, Tables, follow_links};
use crate::store::tokens::TokenHash;
use crate::store::usage::Sums;
use crate::store::{LedgerEntry, TokenInfo, UsageRow, steps};

/// It owns the connection's cache until it [ends](Self::end), so one that fails leaves none behind.
pub(super) struct Transaction<'a> {
    connection: &'a Connection,
    cache: Cache,
    changes: Changes,
    /// This process's name among the holders.
    holder: Arc<str>,
    /// The folder of the [locks].
    lock_folder: &'a Path,
    pub now: Moment,
    /// Whether it has counted or dropped calls by the steady time, which no process may then go below.
    has_used_time: bool,
    pub has_made_holds: bool,
}

impl<'a> Transaction<'a> {
    /// The connection must have begun a transaction.
    pub fn new(
        connection: &'a Connection,
        mut cache: Cache,
        holder: Arc<str>,
        lock_folder: &'a Path,
        clock: &Clock,
    ) -> Result<Self> {
        let service = connection.one("SELECT steady_time, folded FROM service", [], |row| row.try_into())?;
        let (steady_time, folded) = service.unwrap_or_default();
        cache.catch_up(connection, folded)?;
        let (changes, now) = (Changes::default(), clock.moment(steady_time));
        Ok(Self {
            connection,
            cache,
            changes,
            holder,
            lock_folder,
            now,
            has_used_time: false,
            has_made_holds: false,
        })
    }

    /// Writes what has been put off. The cache is good once the commit has succeeded.
    pub fn end(mut self) -> Result<Cache> {
        self.changes.append(self.connection, &mut self.cache)?;
        if self.has_used_time {
            self.connection.change("UPDATE service SET steady_time = ?", [self.now.steady])?;
        }
        Ok(self.cache)
    }

    /// Gives back what calls held that will never be settled, as their process is dead or they are from
    /// a backup.
    pub fn reclaim_holds(&mut self, is_lost: impl Fn(&HoldKey) -> bool) -> Result<()> {
        let holds: BTreeMap<_, _> = self.cache.holds.extract_if(|key, _| is_lost(key)).collect();
        if !holds.is_empty() {
            tracing::warn!(calls = holds.len(), "giving back what calls that no longer run had reserved");
        }
        let now = self.now;
        holds.iter().try_for_each(|(key, hold)| {
            self.changes.release(key);
            steps::reclaim(self, now, hold)
        })
    }

    /// Writes up to this many records of a fold, which it first begins if one `is_due`.
    pub fn fold(&mut self, is_due: bool, most: usize) -> Result<()> {
        if is_due && self.cache.fold.is_none() {
            self.cache.begin_fold(&mut self.changes);
        }
        self.has_used_time |= self.cache.fold.is_some();
        self.cache.continue_fold(self.connection, most, self.now.steady)
    }

    /// Drops up to this many expired rows of each table, and says whether that was all of them.
    pub fn sweep(&mut self, most: usize) -> Result<bool> {
        let calls = self.connection.change(
            "DELETE FROM calls WHERE (rate_window, last) IN
             (SELECT rate_window, last FROM calls WHERE leaves_at <= ? ORDER BY leaves_at LIMIT ?)",
            params![self.now.steady, most],
        )?;
        // Kept a day longer, in case the clock steps back into the period.
        let quotas = self.connection.change(
            "DELETE FROM quotas WHERE (account, name) IN
             (SELECT account, name FROM quotas WHERE resets_at <= ? LIMIT ?)",
            params![self.now.wall - DAY, most],
        )?;
        let records = self.connection.change(
            "DELETE FROM records WHERE rowid IN (SELECT rowid FROM records WHERE expires_at <= ? LIMIT ?)",
            params![self.now.wall, most],
        )?;
        self.has_used_time |= calls > 0;
        Ok(calls.max(quotas).max(records) < most)
    }

    fn calls(&mut self, window: &CounterKey) -> Result<&mut Calls> {
        Ok(match self.cache.windows.entry(window.clone()) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(room) => room.insert(Calls::load(self.connection, window)?),
        })
    }
}

impl Tables for Transaction<'_> {
    fn catalog(&mut self) -> Result<Option<String>> {
        self.connection.one("SELECT json FROM catalog", [], |row| row.get(0))
    }

    fn put_catalog(&mut self, json: &str) -> Result<()> {
        self.connection.change("INSERT OR REPLACE INTO catalog VALUES (1, ?)", [json]).map(drop)
    }

    fn served_versions(&mut self) -> Result<Vec<String>> {
        Ok(locks::served_versions(self.lock_folder)?)
    }

    fn account(&mut self, name: &Arc<str>) -> Result<Option<Account>> {
        if let Some(cached) = self.cache.accounts.get(name) {
            return Ok(Some(cached.record.clone()));
        }
        let account = self.connection.one("SELECT * FROM accounts WHERE name = ?", [name], rows::account)?;
        self.cache.accounts.extend(account.clone().map(|account| (name.clone(), Cached::stored(account))));
        Ok(account)
    }

    fn put_account(&mut self, name: &Arc<str>, account: Account) -> Result<()> {
        self.changes.account(name, &account);
        let before = self.cache.accounts.insert(name.clone(), Cached::changed(account.clone()));
        // Tokens are looked up in the tables alone, so a plan goes there at once. A step reads an
        // account before it writes it, so one that was not cached is new.
        if before.and_then(|before| before.record.plan) != account.plan {
            write_account(self.connection, name, &account)?;
            self.connection.change("UPDATE service SET token_changes = token_changes + 1", [])?;
        }
        Ok(())
    }

    fn accounts(&mut self, after: &str, most: usize) -> Result<Vec<(Arc<str>, Account)>> {
        let sql = "SELECT * FROM accounts WHERE name > ? ORDER BY name LIMIT ?";
        let values = params![after, most.min(isize::MAX as usize)];
        let stored = self.connection.all(sql, values, |row| Ok((row.get(0)?, rows::account(row)?)))?;
        let mut accounts = BTreeMap::from_iter(stored);
        let cached = self.cache.accounts.iter().filter(|(name, _)| ***name > *after);
        accounts.extend(cached.map(|(name, cached)| (name.clone(), cached.record.clone())));
        Ok(accounts.into_iter().take(most).collect())
    }

    fn post(&mut self, posting: Posting) -> Result<i64> {
        ledger::post(self.connection, posting)
    }

    fn entries(&mut self, page: &Page) -> Result<Vec<LedgerEntry>> {
        ledger::entries(self.connection, page)
    }

    fn latest_entries(&mut self, account: &Arc<str>, most: usize) -> Result<Vec<LedgerEntry>> {
        let last = self.account(account)?.and_then(|account| account.last_posting);
        follow_links(last, most, |id| {
            self.connection.one("SELECT * FROM ledger WHERE id = ?", [id], rows::posting)
        })
    }

    fn referenced(&mut self, reference: &str) -> Result<Option<LedgerEntry>> {
        ledger::referenced(self.connection, reference)
    }

    fn is_refunded(&mut self, charge: u64) -> Result<bool> {
        Ok(self.connection.one("SELECT 1 FROM ledger WHERE refunds = ?", [charge], |_| Ok(()))?.is_some())
    }

    fn sum_charges(&mut self, time: Range<Micros>, sums: &mut Sums) -> Result<()> {
        ledger::sum_charges(self.connection, time, sums)
    }

    fn sum_free_calls(&mut self, time: Range<Micros>, sums: &mut Sums) -> Result<()> {
        ledger::sum_free_calls(self.connection, time, sums)
    }

    fn add_free_calls(&mut self, calls: &UsageRow) -> Result<()> {
        ledger::add_free_calls(self.connection, calls)
    }

    fn controls(&mut self, from: usize) -> Result<Vec<String>> {
        self.connection.all("SELECT json FROM controls WHERE id > ? ORDER BY id", [from], |row| row.get(0))
    }

    fn add_control(&mut self, json: &str) -> Result<()> {
        self.connection.change("INSERT INTO controls VALUES (NULL, ?)", [json]).map(drop)
    }

    fn quota(&mut self, account: &Arc<str>, name: &str) -> Result<Option<Tally>> {
        let key = (account.clone(), name.to_owned());
        if let Some(cached) = self.cache.quotas.get(&key) {
            return Ok(Some(cached.record));
        }
        let sql = "SELECT used, resets_at FROM quotas WHERE account = ? AND name = ?";
        let tally = self.connection.one(sql, params![account, name], |row| {
            Ok(Tally { used: row.get(0)?, resets_at: row.get(1)? })
        })?;
        self.cache.quotas.extend(tally.map(|tally| (key, Cached::stored(tally))));
        Ok(tally)
    }

    fn put_quota(&mut self, account: &Arc<str>, name: &str, tally: Tally) -> Result<()> {
        self.changes.quota(account, name, tally);
        self.has_used_time = true;
        self.cache.quotas.insert((account.clone(), name.to_owned()), Cached::changed(tally));
        Ok(())
    }

    fn nth_latest_call(&mut self, window: &CounterKey, n: u64) -> Result<Option<Micros>> {
        let connection = self.connection;
        self.calls(window)?.nth_latest(connection, n)
    }

    fn calls_in(&mut self, window: &CounterKey, now: Micros) -> Result<u64> {
        let connection = self.connection;
        self.calls(window)?.count(connection, now)
    }

    fn record_call(&mut self, window: &CounterKey, _: Micros, leaves_at: Micros) -> Result<()> {
        let calls = self.calls(window)?;
        let number = calls.next_number();
        calls.put(number, leaves_at);
        self.changes.call(window, number, leaves_at);
        self.has_used_time = true;
        Ok(())
    }

    fn put_hold(&mut self, lease: i64, hold: Hold) -> Result<()> {
        let key = (self.holder.clone(), lease);
        self.changes.hold(&key, &hold);
        self.cache.holds.insert(key, hold);
        self.has_made_holds = true;
        Ok(())
    }

    fn take_hold(&mut self, lease: i64) -> Result<Option<Hold>> {
        let key = (self.holder.clone(), lease);
        Ok(self.cache.holds.remove(&key).inspect(|_| self.changes.release(&key)))
    }

    fn record(&mut self, RecordKey { account, name }: &RecordKey) -> Result<Option<Record>> {
        let sql = "SELECT value, expires_at FROM records WHERE account = ? AND name = ?";
        let read = |row: &rusqlite::Row<'_>| Ok(Record { value: row.get(0)?, expires_at: row.get(1)? });
        self.connection.one(sql, params![account, name], read)
    }

    fn put_record(&mut self, RecordKey { account, name }: &RecordKey, record: Option<Record>) -> Result<()> {
        match record {
            Some(Record { value, expires_at }) => self.connection.change(
                "INSERT OR REPLACE INTO records VALUES (?, ?, ?, ?)",
                params![account, name, value, expires_at],
            ),
            None => self
                .connection
                .change("DELETE FROM records WHERE account = ? AND name = ?", params![account, name]),
        }
        .map(drop)
    }

    fn put_token(&mut self, hash: TokenHash, token: TokenInfo) -> Result<()> {
        let values = params![
            hash,
            token.id,
            token.account,
            token.label,
            token.scopes.map(|scopes| json!(*scopes).to_string()),
            to_micros(token.created_at),
            token.expires_at.map(to_micros),
            token.revoked_at.map(to_micros),
        ];
        let sql = "INSERT INTO tokens VALUES (?, ?, ?, ?, ?, ?, ?, ?)
                   ON CONFLICT (hash) DO UPDATE SET revoked_at = excluded.revoked_at";
        self.connection.change(sql, values).map(drop)
    }

    fn find_token(&mut self, id: &str, hash: &TokenHash) -> Result<Option<(TokenHash, TokenInfo)>> {
        self.connection.one("SELECT * FROM tokens WHERE id = ? OR hash = ?", params![id, hash], rows::token)
    }

    fn tokens(&mut self, account: Option<&str>) -> Result<Vec<(TokenHash, TokenInfo)>> {
        match account {
            Some(account) => {
                self.connection.all("SELECT * FROM tokens WHERE account = ?", [account], rows::token)
            }
            None => self.connection.all("SELECT * FROM tokens", [], rows::token),
        }
    }
}
