//! Records as they are read from rows. Each function takes its table's columns in their order.

use std::sync::Arc;

use rusqlite::types::{FromSql, FromSqlError, FromSqlResult, ValueRef};
use rusqlite::{Result, Row};
use serde::de::DeserializeOwned;

use crate::clock::{Micros, to_time};
use crate::store::credits::Account;
use crate::store::tables::Posting;
use crate::store::tokens::TokenHash;
use crate::store::{EntryKind, LedgerEntry, TokenInfo};

pub(super) fn account(row: &Row<'_>) -> Result<Account> {
    Ok(Account {
        plan: row.get(1)?,
        granted_plan: row.get(2)?,
        starting_granted: row.get(3)?,
        monthly_granted: row.get(4)?,
        month_ends_at: row.get(5)?,
        monthly: row.get(6)?,
        lasting: row.get(7)?,
        reserved: row.get(8)?,
        last_posting: row.get(9)?,
    })
}

pub(super) fn posting(row: &Row<'_>) -> Result<Posting> {
    let entry = LedgerEntry {
        id: row.get(0)?,
        account: row.get(1)?,
        at: to_time(row.get(3)?),
        kind: row.get::<_, Kind>(4)?.0,
        amount: row.get(5)?,
        balance: row.get(6)?,
        subject: row.get(7)?,
        token_id: row.get(8)?,
        units: row.get::<_, Option<u64>>(9)?.unwrap_or(0),
        refunds: row.get(10)?,
        reason: row.get(11)?,
    };
    Ok(Posting { previous: row.get(2)?, entry })
}

pub(super) fn token(row: &Row<'_>) -> Result<(TokenHash, TokenInfo)> {
    let token = TokenInfo {
        id: row.get(1)?,
        account: row.get(2)?,
        label: row.get(3)?,
        scopes: row.get::<_, Option<Json<Vec<String>>>>(4)?.map(|json| Arc::from(json.0)),
        created_at: to_time(row.get(5)?),
        expires_at: row.get::<_, Option<Micros>>(6)?.map(to_time),
        revoked_at: row.get::<_, Option<Micros>>(7)?.map(to_time),
    };
    Ok((row.get(0)?, token))
}

struct Json<T>(T);

impl<T: DeserializeOwned> FromSql for Json<T> {
    fn column_result(value: ValueRef<'_>) -> FromSqlResult<Self> {
        serde_json::from_str(value.as_str()?).map(Self).map_err(FromSqlError::other)
    }
}

pub(super) struct Kind(pub EntryKind);

impl FromSql for Kind {
    fn column_result(value: ValueRef<'_>) -> FromSqlResult<Self> {
        EntryKind::named(value.as_str()?).map(Self).ok_or(FromSqlError::InvalidType)
    }
}
