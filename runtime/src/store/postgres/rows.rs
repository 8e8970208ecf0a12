//! Rows as they are read and written. Each function takes its table's columns in their order.

use std::sync::Arc;
use std::time::SystemTime;

use tokio_postgres::Row;

use super::activity::Activity;
use super::batch::Owner;
use super::connection::{Statement, statement, text};
use crate::clock::{to_micros, to_time};
use crate::store::credits::Account;
use crate::store::error::Result;
use crate::store::tokens::TokenHash;
use crate::store::usage::Sums;
use crate::store::{EntryKind, LedgerEntry, StoreError, TokenInfo, UsageRow};

pub(super) fn name(row: &Row, column: usize) -> Result<Arc<str>> {
    Ok(row.try_get::<_, &str>(column)?.into())
}

pub(super) fn optional_name(row: &Row, column: usize) -> Result<Option<Arc<str>>> {
    Ok(row.try_get::<_, Option<&str>>(column)?.map(Arc::from))
}

pub(super) fn count(row: &Row, column: usize) -> Result<u64> {
    Ok(row.try_get::<_, i64>(column)?.unsigned_abs())
}

/// `None` for an owner that is no account.
pub(super) fn account(row: &Row) -> Result<Option<Account>> {
    let Some(month_ends_at) = row.try_get::<_, Option<SystemTime>>(5)? else { return Ok(None) };
    Ok(Some(Account {
        plan: optional_name(row, 1)?,
        granted_plan: optional_name(row, 2)?,
        starting_granted: count(row, 3)?,
        monthly_granted: count(row, 4)?,
        month_ends_at: to_micros(month_ends_at),
        monthly: count(row, 6)?,
        lasting: count(row, 7)?,
        reserved: count(row, 8)?,
        last_posting: None,
    }))
}

pub(super) fn activity(row: &Row) -> Result<Activity> {
    serde_json::from_str(row.try_get(9)?).map_err(damaged)
}

/// Each with when it can be deleted.
pub(super) fn upsert_owners(owners: &[(&str, &Owner, Option<SystemTime>)]) -> Statement {
    let accounts = || owners.iter().map(|(_, owner, _)| owner.account.as_ref());
    let plans = |plan: fn(&Account) -> &Option<Arc<str>>| {
        Vec::from_iter(accounts().map(|it| plan(it?).as_deref().map(text)))
    };
    let counts =
        |count: fn(&Account) -> u64| Vec::from_iter(accounts().map(|it| Some(count(it?).cast_signed())));
    let activity = |owner: &Owner| serde_json::to_string(&owner.activity).expect("it is plain data");
    statement!(
        "INSERT INTO toolcat.owners SELECT * FROM unnest($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11)
         ON CONFLICT (name) DO UPDATE SET
            plan = excluded.plan, granted_plan = excluded.granted_plan, starting_granted = excluded.starting_granted,
            monthly_granted = excluded.monthly_granted, month_ends_at = excluded.month_ends_at,
            monthly = excluded.monthly, lasting = excluded.lasting, reserved = excluded.reserved,
            activity = excluded.activity, forget_at = excluded.forget_at",
        Vec::from_iter(owners.iter().map(|(name, ..)| text(name))),
        plans(|account| &account.plan),
        plans(|account| &account.granted_plan),
        counts(|account| account.starting_granted),
        counts(|account| account.monthly_granted),
        Vec::from_iter(accounts().map(|account| Some(to_time(account?.month_ends_at)))),
        counts(|account| account.monthly),
        counts(|account| account.lasting),
        counts(|account| account.reserved),
        Vec::from_iter(owners.iter().map(|(_, owner, _)| activity(owner))),
        Vec::from_iter(owners.iter().map(|(.., forget_at)| *forget_at)),
    )
}

pub(super) fn entry(row: &Row) -> Result<LedgerEntry> {
    let kind = row.try_get(3)?;
    Ok(LedgerEntry {
        id: count(row, 0)?,
        account: name(row, 1)?,
        at: row.try_get(2)?,
        kind: EntryKind::named(kind).ok_or_else(|| damaged(kind))?,
        amount: row.try_get(4)?,
        balance: count(row, 5)?,
        subject: optional_name(row, 6)?,
        token_id: optional_name(row, 7)?,
        units: count(row, 8)?,
        refunds: row.try_get::<_, Option<i64>>(9)?.map(i64::unsigned_abs),
        reason: optional_name(row, 10)?,
    })
}

pub(super) fn insert_entries(entries: &[LedgerEntry]) -> Statement {
    let counts =
        |count: fn(&LedgerEntry) -> u64| Vec::from_iter(entries.iter().map(|it| count(it).cast_signed()));
    let texts = |field: fn(&LedgerEntry) -> Option<&str>| {
        Vec::from_iter(entries.iter().map(|it| field(it).map(text)))
    };
    statement!(
        "INSERT INTO toolcat.ledger SELECT * FROM unnest($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11)",
        counts(|entry| entry.id),
        texts(|entry| Some(&entry.account)),
        Vec::from_iter(entries.iter().map(|entry| entry.at)),
        texts(|entry| Some(entry.kind.name())),
        Vec::from_iter(entries.iter().map(|entry| entry.amount)),
        counts(|entry| entry.balance),
        texts(|entry| entry.subject.as_deref()),
        texts(|entry| entry.token_id.as_deref()),
        counts(|entry| entry.units),
        Vec::from_iter(entries.iter().map(|entry| entry.refunds.map(u64::cast_signed))),
        texts(|entry| entry.reason.as_deref()),
    )
}

pub(super) fn add_free_calls(sums: Sums) -> Option<Statement> {
    let columns = |row: &UsageRow| {
        (
            row.month.clone(),
            text(&row.account),
            text(&row.tool),
            row.calls.cast_signed(),
            row.units.cast_signed(),
        )
    };
    let (months, accounts, tools, calls, units): (Vec<_>, Vec<_>, Vec<_>, Vec<_>, Vec<_>) =
        sums.rows().map(columns).collect();
    let sql = "INSERT INTO toolcat.free_calls AS old SELECT * FROM unnest($1, $2, $3, $4, $5)
               ON CONFLICT (month, account, tool) DO UPDATE
               SET calls = old.calls + excluded.calls, units = least(old.units + excluded.units, 1::bigint << 53)";
    (!months.is_empty()).then(|| statement!(sql, months, accounts, tools, calls, units))
}

pub(super) fn token(row: &Row) -> Result<(TokenHash, TokenInfo)> {
    let token = TokenInfo {
        id: name(row, 1)?,
        account: name(row, 2)?,
        label: optional_name(row, 3)?,
        scopes: row.try_get::<_, Option<Vec<String>>>(4)?.map(Arc::from),
        created_at: row.try_get(5)?,
        expires_at: row.try_get(6)?,
        revoked_at: row.try_get(7)?,
    };
    Ok((row.try_get::<_, &[u8]>(0)?.try_into().map_err(damaged)?, token))
}

fn damaged(cause: impl std::fmt::Display) -> StoreError {
    StoreError::unavailable(format!("the store has a damaged row: {cause}"))
}
