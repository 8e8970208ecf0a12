//! The ledger's table, and the counts of the calls that are not in it.

use std::ops::Range;

use rusqlite::{Connection, params};

use super::rows::{self, Kind};
use super::sql::Sql;
use crate::clock::{Micros, to_micros};
use crate::store::error::Result;
use crate::store::tables::{Page, Posting};
use crate::store::usage::Sums;
use crate::store::{LedgerEntry, UsageRow};

pub(super) fn post(connection: &Connection, Posting { previous, entry }: Posting) -> Result<i64> {
    let LedgerEntry { id, account, at, kind, amount, balance, subject, token_id, units, refunds, reason } =
        entry;
    let (id, units) = ((id > 0).then_some(id), (units > 0).then_some(units));
    connection.change(
        "INSERT INTO ledger VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        params![
            id,
            account,
            previous,
            to_micros(at),
            kind.name(),
            amount,
            balance,
            subject,
            token_id,
            units,
            refunds,
            reason
        ],
    )?;
    Ok(connection.last_insert_rowid())
}

pub(super) fn entries(
    connection: &Connection,
    Page { after, account, most, .. }: &Page,
) -> Result<Vec<LedgerEntry>> {
    let sql = "SELECT * FROM ledger WHERE id > ?1 AND (?2 IS NULL OR account = ?2) ORDER BY id LIMIT ?3";
    connection.all(sql, params![after, account, most], |row| Ok(rows::posting(row)?.entry))
}

pub(super) fn referenced(connection: &Connection, reference: &str) -> Result<Option<LedgerEntry>> {
    let sql = "SELECT * FROM ledger WHERE kind = 'top_up' AND subject = ?1
               UNION ALL SELECT * FROM ledger WHERE kind = 'adjustment' AND subject = ?1";
    connection.one(sql, [reference], |row| Ok(rows::posting(row)?.entry))
}

/// It sums in Rust, as SQLite would sort all rows to group them.
pub(super) fn sum_charges(connection: &Connection, time: Range<Micros>, sums: &mut Sums) -> Result<()> {
    let sql = "SELECT at, account, subject, kind, amount, units FROM ledger WHERE at >= ? AND at < ?";
    let mut statement = connection.prepare_cached(sql)?;
    let mut rows = statement.query([time.start, time.end])?;
    while let Some(row) = rows.next()? {
        let text = |at| row.get_ref(at).map(|value| value.as_str().unwrap_or_default());
        let (Kind(kind), units) = (row.get(3)?, row.get::<_, Option<u64>>(5)?);
        sums.add_entry(row.get(0)?, text(1)?, text(2)?, kind, row.get(4)?, units.unwrap_or(0));
    }
    Ok(())
}

pub(super) fn sum_free_calls(connection: &Connection, time: Range<Micros>, sums: &mut Sums) -> Result<()> {
    let mut statement = connection.prepare_cached("SELECT * FROM free_calls")?;
    for row in statement.query_map([], |row| row.try_into())? {
        let (month, account, tool, calls, units) = row?;
        sums.add_row(&time, &UsageRow { month, account, tool, calls, units, credits: 0 });
    }
    Ok(())
}

pub(super) fn add_free_calls(connection: &Connection, row: &UsageRow) -> Result<()> {
    let sql = "INSERT INTO free_calls VALUES (?1, ?2, ?3, ?4, ?5)
               ON CONFLICT DO UPDATE SET calls = calls + ?4, units = min(units + ?5, 1 << 53)";
    connection.change(sql, params![row.month, row.account, row.tool, row.calls, row.units]).map(drop)
}
