//! Accounts, ledger entries and tokens as Redis holds them.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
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

/// What only some entries have.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct More {
    #[serde(skip_serializing_if = "Option::is_none")]
    units: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    refunds: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    reason: Option<String>,
    /// The index of the charge that a script has refunded, as it knows no ids.
    #[serde(skip_serializing)]
    index: Option<usize>,
}

/// An entry as its account's list has it.
pub(super) struct Listed {
    /// It has no id yet.
    pub entry: LedgerEntry,
    /// The id of the call, or nothing.
    pub call: String,
    /// The index of the charge that it refunds, unless the entry has its id.
    pub refunds: Option<usize>,
}

/// The subject and the token of a ledger entry, for a script to put in its JSON.
pub(super) fn note(subject: Option<&str>, token: Option<&str>) -> String {
    format!("{},{}", json!(subject), json!(token))
}

/// The same, with what only some entries have.
pub(super) fn whole_note(entry: &LedgerEntry) -> String {
    let (units, reason) =
        (Some(entry.units).filter(|units| *units > 0), entry.reason.as_deref().map(Into::into));
    let more = json!(More { units, refunds: entry.refunds, reason, index: None }).to_string();
    let note = note(entry.subject.as_deref(), entry.token_id.as_deref());
    if more == "{}" { note } else { format!("{note},{more}") }
}

pub(super) fn entry_text(entry: &LedgerEntry) -> String {
    let LedgerEntry { at, kind, amount, balance, .. } = entry;
    format!(r#"[{balance},{amount},{},"{}",{},""]"#, to_micros(*at), kind.name(), whole_note(entry))
}

pub(super) fn entry(account: &Arc<str>, text: &str) -> Result<Listed> {
    // The call's id is last, and has no comma or brace.
    let has_more = text.rsplit_once(',').is_some_and(|(before, _)| before.ends_with('}'));
    let (balance, amount, at, kind, subject, token_id, more, call): (_, _, _, &str, Text, Text, More, _) =
        if has_more {
            parse(text)?
        } else {
            let (balance, amount, at, kind, subject, token_id, call) = parse(text)?;
            (balance, amount, at, kind, subject, token_id, More::default(), call)
        };
    let entry = LedgerEntry {
        id: 0,
        account: account.clone(),
        at: to_time(at),
        kind: EntryKind::named(kind).ok_or_else(|| damaged(text))?,
        amount,
        balance,
        subject: subject.map(Arc::from),
        token_id: token_id.map(Arc::from),
        units: more.units.unwrap_or(0),
        refunds: more.refunds,
        reason: more.reason.map(Arc::from),
    };
    Ok(Listed { entry, call, refunds: more.index })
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

pub(super) fn parse<'a, T: Deserialize<'a>>(text: &'a str) -> Result<T> {
    serde_json::from_str(text).map_err(|_| damaged(text))
}

fn damaged(text: &str) -> StoreError {
    StoreError::unavailable(format!("the store has a damaged record: {text}"))
}
