//! The tables, as one open transaction sees them.

use std::sync::Arc;

use foldhash::HashMap;
use rusqlite::{Connection, OptionalExtension, Params, Row, params};
use serde_json::json;

use super::locks::Locks;
use super::rows;
use crate::clock::{Micros, Moment, to_micros};
use crate::store::TokenInfo;
use crate::store::calendar::DAY;
use crate::store::claim::{Tally, WindowKey};
use crate::store::credits::Account;
use crate::store::error::Result;
use crate::store::steps;
use crate::store::tables::{Hold, Posting, Tables};
use crate::store::tokens::TokenHash;

/// The most rows that one transaction sweeps from a table, so that calls never wait long for it.
const SWEEP_ROWS: usize = 2_000;

pub(super) struct Transaction<'a> {
    connection: &'a Connection,
    locks: &'a mut Locks,
    /// An account is read once and written once, however many of its calls share the transaction.
    accounts: HashMap<Arc<str>, Cached>,
    /// The number of the latest call in each window that has been looked at, or 0 if it has none.
    latest_calls: HashMap<WindowKey, (Arc<str>, i64)>,
    counted_at: Option<Micros>,
}

struct Cached {
    account: Option<Account>,
    changed: bool,
}

impl<'a> Transaction<'a> {
    pub fn new(connection: &'a Connection, locks: &'a mut Locks) -> Self {
        Self {
            connection,
            locks,
            accounts: HashMap::default(),
            latest_calls: HashMap::default(),
            counted_at: None,
        }
    }

    pub fn steady_time(&self) -> Result<Micros> {
        Ok(self.one("SELECT steady_time FROM service", [], |row| row.get(0))?.unwrap_or(0))
    }

    /// Gives back what the calls of dead processes held.
    pub fn reclaim_holds(&mut self, now: Moment) -> Result<()> {
        let living = json!(self.locks.living_holders()?).to_string();
        let sql = "DELETE FROM holds WHERE holder NOT IN (SELECT value FROM json_each(?)) RETURNING *";
        let holds = self.all(sql, [living], rows::hold)?;
        if !holds.is_empty() {
            tracing::warn!(calls = holds.len(), "giving back what the calls of a dead process had reserved");
        }
        holds.iter().try_for_each(|hold| steps::reclaim(self, now, hold))
    }

    /// Drops expired rows, and says whether it got through all of them.
    pub fn sweep(&mut self, now: Moment) -> Result<bool> {
        let calls = self.execute(
            "DELETE FROM calls WHERE (rate_window, number) IN
             (SELECT rate_window, number FROM calls WHERE leaves_at <= ? ORDER BY leaves_at LIMIT ?)",
            params![now.steady, SWEEP_ROWS],
        )?;
        // Kept a day longer, in case the clock steps back into the period.
        let quotas = self.execute(
            "DELETE FROM quotas WHERE (account, name) IN
             (SELECT account, name FROM quotas WHERE resets_at <= ? LIMIT ?)",
            params![now.wall - DAY, SWEEP_ROWS],
        )?;
        Ok(calls.max(quotas) < SWEEP_ROWS)
    }

    /// Writes what has been put off.
    pub fn flush(&mut self) -> Result<()> {
        for (name, cached) in std::mem::take(&mut self.accounts) {
            let Some(account) = cached.account.filter(|_| cached.changed) else { continue };
            self.execute(
                "INSERT OR REPLACE INTO accounts VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                params![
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
                ],
            )?;
        }
        if let Some(now) = self.counted_at.take() {
            self.execute("UPDATE service SET steady_time = ?", [now])?;
        }
        Ok(())
    }

    /// The window's name in the table, and the number of its latest call.
    fn latest_call(&mut self, window: &WindowKey) -> Result<(Arc<str>, i64)> {
        if let Some(known) = self.latest_calls.get(window) {
            return Ok(known.clone());
        }
        let (scope, account, member) = window.owner.parts();
        let name: Arc<str> = json!([&*window.counter, scope, account, member]).to_string().into();
        let sql = "SELECT number FROM calls WHERE rate_window = ? ORDER BY number DESC LIMIT 1";
        let latest = self.one(sql, [&name], |row| row.get(0))?.unwrap_or(0);
        self.latest_calls.insert(window.clone(), (name.clone(), latest));
        Ok((name, latest))
    }

    fn execute(&self, sql: &str, params: impl Params) -> Result<usize> {
        Ok(self.connection.prepare_cached(sql)?.execute(params)?)
    }

    fn one<T>(&self, sql: &str, params: impl Params, read: Read<T>) -> Result<Option<T>> {
        Ok(self.connection.prepare_cached(sql)?.query_row(params, read).optional()?)
    }

    fn all<T>(&self, sql: &str, params: impl Params, read: Read<T>) -> Result<Vec<T>> {
        Ok(self.connection.prepare_cached(sql)?.query_map(params, read)?.collect::<rusqlite::Result<_>>()?)
    }
}

type Read<T> = fn(&Row<'_>) -> rusqlite::Result<T>;

impl Tables for Transaction<'_> {
    fn catalog(&mut self) -> Result<Option<String>> {
        self.one("SELECT json FROM catalog", [], |row| row.get(0))
    }

    fn put_catalog(&mut self, json: &str) -> Result<()> {
        self.execute("INSERT OR REPLACE INTO catalog VALUES (1, ?)", [json]).map(drop)
    }

    fn account(&mut self, name: &Arc<str>) -> Result<Option<Account>> {
        if let Some(cached) = self.accounts.get(name) {
            return Ok(cached.account.clone());
        }
        let account = self.one("SELECT * FROM accounts WHERE name = ?", [name], rows::account)?;
        self.accounts.insert(name.clone(), Cached { account: account.clone(), changed: false });
        Ok(account)
    }

    fn put_account(&mut self, name: &Arc<str>, account: Account) -> Result<()> {
        self.accounts.insert(name.clone(), Cached { account: Some(account), changed: true });
        Ok(())
    }

    fn accounts(&mut self) -> Result<Vec<(Arc<str>, Account)>> {
        self.flush()?;
        self.all("SELECT * FROM accounts ORDER BY name", [], |row| Ok((row.get(0)?, rows::account(row)?)))
    }

    fn post(&mut self, Posting { account, previous, entry }: Posting) -> Result<i64> {
        self.execute(
            "INSERT INTO ledger VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?)",
            params![
                account,
                previous,
                to_micros(entry.at),
                entry.kind.name(),
                entry.amount,
                entry.balance,
                entry.subject,
                entry.token_id,
            ],
        )?;
        Ok(self.connection.last_insert_rowid())
    }

    fn posting(&mut self, id: i64) -> Result<Option<Posting>> {
        self.one("SELECT * FROM ledger WHERE id = ?", [id], rows::posting)
    }

    fn top_up(&mut self, reference: &str) -> Result<Option<Posting>> {
        self.one("SELECT * FROM ledger WHERE kind = 'top_up' AND subject = ?", [reference], rows::posting)
    }

    fn quota(&mut self, account: &Arc<str>, name: &str) -> Result<Option<Tally>> {
        let sql = "SELECT used, resets_at FROM quotas WHERE account = ? AND name = ?";
        self.one(sql, params![account, name], |row| Ok(Tally { used: row.get(0)?, resets_at: row.get(1)? }))
    }

    fn put_quota(&mut self, account: &Arc<str>, name: &str, tally: Tally) -> Result<()> {
        // Within a period only the count changes, which leaves the index alone.
        let values = params![account, name, tally.used, tally.resets_at];
        let sql = "UPDATE quotas SET used = ?3 WHERE account = ?1 AND name = ?2 AND resets_at = ?4";
        if self.execute(sql, values)? == 0 {
            self.execute("INSERT OR REPLACE INTO quotas VALUES (?, ?, ?, ?)", values)?;
        }
        Ok(())
    }

    fn nth_latest_call(&mut self, window: &WindowKey, n: u64) -> Result<Option<Micros>> {
        let (name, latest) = self.latest_call(window)?;
        let number = latest + 1 - n.cast_signed();
        if number < 1 {
            return Ok(None);
        }
        let sql = "SELECT leaves_at FROM calls WHERE rate_window = ? AND number = ?";
        self.one(sql, params![name, number], |row| row.get(0))
    }

    fn calls_in(&mut self, window: &WindowKey, now: Micros) -> Result<u64> {
        let (name, _) = self.latest_call(window)?;
        let sql = "SELECT count(*) FROM calls WHERE rate_window = ? AND leaves_at > ?";
        Ok(self.one(sql, params![name, now], |row| row.get(0))?.unwrap_or(0))
    }

    fn record_call(&mut self, window: &WindowKey, now: Micros, leaves_at: Micros) -> Result<()> {
        let (name, latest) = self.latest_call(window)?;
        self.execute("INSERT INTO calls VALUES (?, ?, ?)", params![name, latest + 1, leaves_at])?;
        self.latest_calls.insert(window.clone(), (name, latest + 1));
        self.counted_at = Some(now);
        Ok(())
    }

    fn put_hold(&mut self, lease: i64, hold: Hold) -> Result<()> {
        self.locks.show_alive()?;
        let Hold { account, token, subject, credits, quotas } = hold;
        let quotas = (!quotas.is_empty()).then(|| json!(quotas).to_string());
        let values = params![self.locks.holder, lease, account, token, subject, credits, quotas,];
        self.execute("INSERT INTO holds VALUES (?, ?, ?, ?, ?, ?, ?)", values).map(drop)
    }

    fn take_hold(&mut self, lease: i64) -> Result<Option<Hold>> {
        // Two statements, as RETURNING makes a temporary table each time.
        let key = params![self.locks.holder, lease];
        let hold = self.one("SELECT * FROM holds WHERE holder = ? AND lease = ?", key, rows::hold)?;
        self.execute("DELETE FROM holds WHERE holder = ? AND lease = ?", key)?;
        Ok(hold)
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
        self.execute(sql, values).map(drop)
    }

    fn find_token(&mut self, id: &str, hash: &TokenHash) -> Result<Option<(TokenHash, TokenInfo)>> {
        self.one("SELECT * FROM tokens WHERE id = ? OR hash = ?", params![id, hash], rows::token)
    }

    fn tokens(&mut self, account: Option<&str>) -> Result<Vec<TokenInfo>> {
        self.all("SELECT * FROM tokens WHERE ?1 IS NULL OR account = ?1", [account], |row| {
            Ok(rows::token(row)?.1)
        })
    }
}
