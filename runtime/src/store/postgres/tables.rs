//! The tables, as one transaction sees them.

use std::ops::Range;
use std::sync::Arc;

use super::activity::StoredHold;
use super::batch::{Batch, Wanted};
use super::connection::{Statement, statement, text};
use super::rows;
use crate::clock::{Micros, to_micros, to_time};
use crate::store::claim::{CounterKey, Tally};
use crate::store::credits::Account;
use crate::store::error::Result;
use crate::store::records::{Record, RecordKey};
use crate::store::tables::{Hold, Page, Posting, Tables};
use crate::store::tokens::TokenHash;
use crate::store::usage::Sums;
use crate::store::{LedgerEntry, TokenInfo, UsageRow};

const COUNT_TOKEN_CHANGE: &str = "UPDATE toolcat.service SET token_changes = token_changes + 1";

impl Batch<'_> {
    /// The name of this replica's call.
    pub(super) fn call_name(&self, lease: i64) -> String {
        format!("{}-{lease:x}", self.replica)
    }

    fn all<T>(
        &mut self,
        statement: Statement,
        read: impl Fn(&tokio_postgres::Row) -> Result<T>,
    ) -> Result<Vec<T>> {
        self.query(statement)?.iter().map(read).collect()
    }
}

fn limit(most: usize) -> i64 {
    most.try_into().unwrap_or(i64::MAX)
}

impl Tables for Batch<'_> {
    fn catalog(&mut self) -> Result<Option<String>> {
        Ok(self
            .all(statement!("SELECT catalog FROM toolcat.service"), |row| Ok(row.try_get(0)?))?
            .pop()
            .flatten())
    }

    fn put_catalog(&mut self, json: &str) -> Result<()> {
        self.writes.push(statement!("UPDATE toolcat.service SET catalog = $1", json.to_owned()));
        Ok(())
    }

    fn served_versions(&mut self) -> Result<Vec<String>> {
        let sql = "SELECT version FROM toolcat.replicas WHERE version IS NOT NULL AND alive_until > now()";
        self.all(statement!(sql), |row| Ok(row.try_get(0)?))
    }

    fn account(&mut self, name: &Arc<str>) -> Result<Option<Account>> {
        Ok(self.owner(name)?.account.clone())
    }

    fn put_account(&mut self, name: &Arc<str>, account: Account) -> Result<()> {
        let plan = account.plan.clone();
        let before = self.change(name)?.account.replace(Account { last_posting: None, ..account });
        if before.is_some_and(|before| before.plan != plan) {
            self.writes.push(statement!(COUNT_TOKEN_CHANGE));
        }
        Ok(())
    }

    fn accounts(&mut self, after: &str, most: usize) -> Result<Vec<(Arc<str>, Account)>> {
        let sql =
            "SELECT * FROM toolcat.owners WHERE name > $1 AND lasting IS NOT NULL ORDER BY name LIMIT $2";
        self.all(statement!(sql, text(after), limit(most)), |row| {
            Ok((rows::name(row, 0)?, rows::account(row)?.unwrap_or_default()))
        })
    }

    fn post(&mut self, Posting { entry, .. }: Posting) -> Result<i64> {
        self.last_entry = if entry.id == 0 { self.last_entry + 1 } else { entry.id };
        self.entries.push(LedgerEntry { id: self.last_entry, ..entry });
        Ok(self.last_entry.cast_signed())
    }

    fn entries(&mut self, Page { after, account, most, .. }: &Page) -> Result<Vec<LedgerEntry>> {
        let (after, most) = (after.cast_signed(), limit(*most));
        let statement = match account {
            None => {
                statement!("SELECT * FROM toolcat.ledger WHERE id > $1 ORDER BY id LIMIT $2", after, most)
            }
            Some(account) => {
                let sql = "SELECT * FROM toolcat.ledger WHERE account = $3 AND id > $1 ORDER BY id LIMIT $2";
                statement!(sql, after, most, text(account))
            }
        };
        self.all(statement, rows::entry)
    }

    fn latest_entries(&mut self, account: &Arc<str>, most: usize) -> Result<Vec<LedgerEntry>> {
        let sql = "SELECT * FROM toolcat.ledger WHERE account = $1 ORDER BY id DESC LIMIT $2";
        self.all(statement!(sql, text(account), limit(most)), rows::entry)
    }

    fn referenced(&mut self, reference: &str) -> Result<Option<LedgerEntry>> {
        let sql = "SELECT * FROM toolcat.ledger WHERE subject = $1 AND kind IN ('top_up', 'adjustment')";
        Ok(self.all(statement!(sql, text(reference)), rows::entry)?.pop())
    }

    fn is_refunded(&mut self, charge: u64) -> Result<bool> {
        Ok(!self
            .query(statement!("SELECT id FROM toolcat.ledger WHERE refunds = $1", charge.cast_signed()))?
            .is_empty())
    }

    fn sum_charges(&mut self, time: Range<Micros>, sums: &mut Sums) -> Result<()> {
        let sql = "SELECT min(at), account, subject, count(*) FILTER (WHERE kind = 'charge'),
                       least(sum(units), 1::bigint << 53)::bigint, -sum(amount)::bigint
                   FROM toolcat.ledger WHERE at >= $1 AND at < $2 AND kind IN ('charge', 'refund')
                   GROUP BY date_trunc('month', at AT TIME ZONE 'UTC'), account, subject";
        for row in self.query(statement!(sql, to_time(time.start), to_time(time.end)))? {
            let (at, tool) =
                (to_micros(row.try_get(0)?), row.try_get::<_, Option<&str>>(2)?.unwrap_or_default());
            sums.add(
                at,
                row.try_get(1)?,
                tool,
                rows::count(&row, 3)?,
                rows::count(&row, 4)?,
                row.try_get(5)?,
            );
        }
        Ok(())
    }

    fn sum_free_calls(&mut self, time: Range<Micros>, sums: &mut Sums) -> Result<()> {
        for row in self.query(statement!("SELECT * FROM toolcat.free_calls"))? {
            let (month, account, tool) = (row.try_get(0)?, rows::name(&row, 1)?, rows::name(&row, 2)?);
            let (calls, units) = (rows::count(&row, 3)?, rows::count(&row, 4)?);
            sums.add_row(&time, &UsageRow { month, account, tool, calls, units, credits: 0 });
        }
        Ok(())
    }

    fn add_free_calls(&mut self, calls: &UsageRow) -> Result<()> {
        if (Wanted { owners: vec![calls.account.clone()], records: Vec::new() }).check().is_ok() {
            self.free_calls.add_row(&crate::store::usage::ALL_TIME, calls);
        }
        Ok(())
    }

    fn controls(&mut self, from: usize) -> Result<Vec<String>> {
        let sql = "SELECT control::text FROM toolcat.controls WHERE id > $1 ORDER BY id";
        self.all(statement!(sql, limit(from)), |row| Ok(row.try_get(0)?))
    }

    fn add_control(&mut self, json: &str) -> Result<()> {
        let sql =
            "INSERT INTO toolcat.controls SELECT coalesce(max(id), 0) + 1, $1::json FROM toolcat.controls";
        self.writes.push(statement!(sql, json.to_owned()));
        Ok(())
    }

    fn quota(&mut self, account: &Arc<str>, name: &str) -> Result<Option<Tally>> {
        Ok(self.owner(account)?.activity.quotas.get(name).map(|&(used, resets_at)| Tally { used, resets_at }))
    }

    fn put_quota(&mut self, account: &Arc<str>, name: &str, tally: Tally) -> Result<()> {
        self.change(account)?.activity.quotas.insert(name.to_owned(), (tally.used, tally.resets_at));
        Ok(())
    }

    fn nth_latest_call(&mut self, window: &CounterKey, n: u64) -> Result<Option<Micros>> {
        self.nth_latest(window, n)
    }

    fn calls_in(&mut self, window: &CounterKey, _: Micros) -> Result<u64> {
        self.count_calls(window)
    }

    fn record_call(&mut self, window: &CounterKey, _: Micros, leaves_at: Micros) -> Result<()> {
        self.add_call(window, leaves_at)
    }

    fn put_hold(&mut self, lease: i64, hold: Hold) -> Result<()> {
        let call = self.call_name(lease);
        self.change(&hold.account.clone())?.activity.holds.insert(call, StoredHold::new(hold));
        Ok(())
    }

    fn take_hold(&mut self, lease: i64) -> Result<Option<Hold>> {
        let (call, account) = (self.call_name(lease), self.caller.clone());
        Ok(self.change(&account)?.activity.holds.remove(&call).map(|hold| hold.into_hold(account)))
    }

    fn record(&mut self, key: &RecordKey) -> Result<Option<Record>> {
        if !self.records.contains_key(key) {
            self.fetch("", None, Wanted { owners: Vec::new(), records: vec![key.clone()] })?;
        }
        Ok(self.records.get(key).and_then(|(record, _)| record.clone()))
    }

    fn put_record(&mut self, key: &RecordKey, record: Option<Record>) -> Result<()> {
        self.records.insert(key.clone(), (record, true));
        Ok(())
    }

    fn put_token(&mut self, hash: TokenHash, token: TokenInfo) -> Result<()> {
        self.writes.extend(token.revoked_at.map(|_| statement!(COUNT_TOKEN_CHANGE)));
        self.writes.push(statement!(
            "INSERT INTO toolcat.tokens VALUES ($1, $2, $3, $4, $5, $6, $7, $8)
             ON CONFLICT (hash) DO UPDATE SET revoked_at = excluded.revoked_at",
            hash.to_vec(),
            text(&token.id),
            text(&token.account),
            token.label.as_deref().map(text),
            token.scopes.as_deref().map(<[_]>::to_vec),
            token.created_at,
            token.expires_at,
            token.revoked_at,
        ));
        Ok(())
    }

    fn find_token(&mut self, id: &str, hash: &TokenHash) -> Result<Option<(TokenHash, TokenInfo)>> {
        // What is given as an id may be a secret, which must not leave this process.
        let id = id.starts_with("tok_").then(|| text(id));
        Ok(self
            .all(
                statement!("SELECT * FROM toolcat.tokens WHERE id = $1 OR hash = $2", id, hash.to_vec()),
                rows::token,
            )?
            .pop())
    }

    fn tokens(&mut self, account: Option<&str>) -> Result<Vec<(TokenHash, TokenInfo)>> {
        let statement = match account {
            Some(account) => statement!("SELECT * FROM toolcat.tokens WHERE account = $1", text(account)),
            None => statement!("SELECT * FROM toolcat.tokens"),
        };
        self.all(statement, rows::token)
    }
}
