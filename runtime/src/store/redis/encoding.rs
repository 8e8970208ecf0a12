//! Accounts, ledger entries and tokens as Redis holds them.

use std::sync::Arc;

use serde::de::DeserializeOwned;
use serde_json::json;

use crate::clock::{Micros, to_micros, to_time};
use crate::store::credits::Account;
use crate::store::error::Result;
use crate::store::tokens::TokenHash;
use crate::store::{EntryKind, LedgerEntry, StoreError, TokenInfo};

/// The fields of an account's hash. Calls change only the last three.
pub(super) const ACCOUNT_FIELDS: [&str; 8] = [
    "plan",
    "granted_plan",
    "starting_granted",
    "monthly_granted",
    "month_ends_at",
    "monthly",
    "lasting",
    "reserved",
];

/// An account's values, in the order of [`ACCOUNT_FIELDS`].
pub(super) fn account_values(account: &Account) -> [String; 8] {
    let name = |plan: &Option<Arc<str>>| plan.as_deref().unwrap_or_default().to_owned();
    [
        name(&account.plan),
        name(&account.granted_plan),
        account.starting_granted.to_string(),
        account.monthly_granted.to_string(),
        account.month_ends_at.to_string(),
        account.monthly.to_string(),
        account.lasting.to_string(),
        account.reserved.to_string(),
    ]
}

pub(super) fn account(values: &[Option<String>]) -> Result<Account> {
    let text = |at: usize| values[at].as_deref().unwrap_or_default();
    Ok(Account {
        plan: plan(text(0)),
        granted_plan: plan(text(1)),
        starting_granted: parse(text(2))?,
        monthly_granted: parse(text(3))?,
        month_ends_at: parse(text(4))?,
        monthly: parse(text(5))?,
        lasting: parse(text(6))?,
        reserved: parse(text(7))?,
        last_posting: None,
    })
}

pub(super) fn plan(name: &str) -> Option<Arc<str>> {
    (!name.is_empty()).then(|| name.into())
}

/// The subject and the token of a ledger entry, for a script to put in its JSON.
pub(super) fn note(subject: Option<&str>, token: Option<&str>) -> String {
    format!("{},{}", json!(subject), json!(token))
}

pub(super) fn entry_text(entry: &LedgerEntry) -> String {
    let LedgerEntry { at, kind, amount, balance, subject, token_id } = entry;
    json!([balance, amount, to_micros(*at), kind.name(), subject.as_deref(), token_id.as_deref(), ""])
        .to_string()
}

pub(super) fn entry(text: &str) -> Result<LedgerEntry> {
    let (balance, amount, at, kind, subject, token_id, _call): (_, _, _, String, Text, Text, String) =
        parse(text)?;
    let kind = EntryKind::named(&kind).ok_or_else(|| damaged(text))?;
    let (subject, token_id) = (subject.map(Arc::from), token_id.map(Arc::from));
    Ok(LedgerEntry { at: to_time(at), kind, amount, balance, subject, token_id })
}

pub(super) fn token_text(hash: &TokenHash, token: &TokenInfo) -> String {
    let TokenInfo { id, account, label, scopes, created_at, expires_at, revoked_at } = token;
    let times = (to_micros(*created_at), expires_at.map(to_micros), revoked_at.map(to_micros));
    json!([hash, &**id, &**account, label.as_deref(), scopes.as_deref(), times]).to_string()
}

pub(super) fn token(text: &str) -> Result<(TokenHash, TokenInfo)> {
    type Times = (Micros, Option<Micros>, Option<Micros>);
    let (hash, id, account, label, scopes, times): (_, String, String, Text, Option<Vec<String>>, Times) =
        parse(text)?;
    let token = TokenInfo {
        id: id.into(),
        account: account.into(),
        label: label.map(Arc::from),
        scopes: scopes.map(Arc::from),
        created_at: to_time(times.0),
        expires_at: times.1.map(to_time),
        revoked_at: times.2.map(to_time),
    };
    Ok((hash, token))
}

type Text = Option<String>;

pub(super) fn parse<T: DeserializeOwned>(text: &str) -> Result<T> {
    serde_json::from_str(text).map_err(|_| damaged(text))
}

fn damaged(text: &str) -> StoreError {
    StoreError::unavailable(format!("the store has a damaged record: {text}"))
}
