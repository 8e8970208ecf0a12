//! What transactions have changed and the tables may not have yet.
//!
//! The accounts of a busy server lie all over their tables, and each page that a commit touches is
//! written whole. So a transaction appends its changes here, as one row, and a [fold](super::fold)
//! brings the tables up to date now and then.

use std::sync::Arc;

use rusqlite::{Connection, params};
use serde::{Deserialize, Serialize};
use toolcat_spec::Scope;

use super::cache::{Cache, Cached, HoldKey};
use super::calls::Calls;
use super::sql::Sql;
use crate::clock::Micros;
use crate::store::StoreError;
use crate::store::claim::{CounterKey, Origin, Owner, Tally};
use crate::store::credits::Account;
use crate::store::error::Result;
use crate::store::tables::Hold;

/// One change, as a line of JSON. Each states a value and not a difference, so it can be applied over
/// tables that have it already.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Line<S> {
    /// The columns of `accounts`.
    Account(S, Option<S>, Option<S>, u64, u64, Micros, u64, u64, u64, Option<i64>),
    /// The columns of `quotas`.
    Quota(S, S, u64, Micros),
    /// A window's counter and its owner's parts, then the call's number and when it leaves.
    Call(S, (Scope, Option<S>, Option<S>), i64, Micros),
    /// The holder and the lease, then the account, the token, the subject, the credits and the quotas.
    Hold(S, i64, S, S, S, u64, Vec<(S, Micros)>),
    /// The holder and the lease.
    Release(S, i64),
}

/// The changes of one transaction.
#[derive(Default)]
pub(super) struct Changes(Vec<u8>);

impl Changes {
    pub fn account(&mut self, name: &str, account: &Account) {
        self.push(&Line::Account(
            name,
            account.plan.as_deref(),
            account.granted_plan.as_deref(),
            account.starting_granted,
            account.monthly_granted,
            account.month_ends_at,
            account.monthly,
            account.lasting,
            account.reserved,
            account.last_posting,
        ));
    }

    pub fn quota(&mut self, account: &str, name: &str, tally: Tally) {
        self.push(&Line::Quota(account, name, tally.used, tally.resets_at));
    }

    pub fn call(&mut self, window: &CounterKey, number: i64, leaves_at: Micros) {
        self.push(&Line::Call(&window.counter, window.owner.parts(), number, leaves_at));
    }

    pub fn hold(&mut self, (holder, lease): &HoldKey, hold: &Hold) {
        let Hold { account, token, subject, credits, quotas } = hold;
        let quotas = quotas.iter().map(|(name, resets_at)| (&**name, *resets_at)).collect();
        self.push(&Line::Hold(holder, *lease, account, token, subject, *credits, quotas));
    }

    pub fn release(&mut self, (holder, lease): &HoldKey) {
        self.push(&Line::Release(holder, *lease));
    }

    fn push(&mut self, line: &Line<&str>) {
        serde_json::to_writer(&mut self.0, line).expect("a line is plain data");
        self.0.push(b'\n');
    }

    /// Makes them the journal's next row. The cache must have them already.
    pub fn append(self, connection: &Connection, cache: &mut Cache) -> Result<()> {
        if !self.0.is_empty() {
            cache.seen += 1;
            connection.change("INSERT INTO journal VALUES (?, ?)", params![cache.seen, self.0])?;
        }
        Ok(())
    }
}

/// Applies the rows that the cache has not seen.
pub(super) fn replay(connection: &Connection, cache: &mut Cache) -> Result<()> {
    let mut statement =
        connection.prepare_cached("SELECT id, changes FROM journal WHERE id > ? ORDER BY id")?;
    let mut rows = statement.query([cache.seen])?;
    while let Some(row) = rows.next()? {
        cache.seen = row.get(0)?;
        for line in serde_json::Deserializer::from_slice(&row.get::<_, Vec<u8>>(1)?).into_iter() {
            let damaged = |error| StoreError::unavailable(format!("the journal is damaged: {error}"));
            apply(line.map_err(damaged)?, cache);
        }
    }
    Ok(())
}

fn apply(line: Line<String>, cache: &mut Cache) {
    match line {
        Line::Account(
            name,
            plan,
            granted_plan,
            starting_granted,
            monthly_granted,
            month_ends_at,
            monthly,
            lasting,
            reserved,
            last_posting,
        ) => {
            let account = Account {
                plan: plan.map(Arc::from),
                granted_plan: granted_plan.map(Arc::from),
                starting_granted,
                monthly_granted,
                month_ends_at,
                monthly,
                lasting,
                reserved,
                last_posting,
            };
            cache.accounts.insert(name.into(), Cached::changed(account));
        }
        Line::Quota(account, name, used, resets_at) => {
            cache.quotas.insert((account.into(), name), Cached::changed(Tally { used, resets_at }));
        }
        Line::Call(counter, (scope, account, member), number, leaves_at) => {
            let (account, session) = (account.unwrap_or_default().into(), member.map(Arc::from));
            let origin = Arc::new(Origin { account, token: session.clone().unwrap_or_default(), session });
            let window = CounterKey { counter: counter.into(), owner: Owner { scope, origin } };
            cache.windows.entry(window).or_insert_with_key(Calls::new).put(number, leaves_at);
        }
        Line::Hold(holder, lease, account, token, subject, credits, quotas) => {
            let hold = Hold {
                account: account.into(),
                token: token.into(),
                subject: subject.into(),
                credits,
                quotas,
            };
            cache.holds.insert((holder.into(), lease), hold);
        }
        Line::Release(holder, lease) => drop(cache.holds.remove(&(holder.into(), lease))),
    }
}
