//! The tables of a store that runs [`steps`](super::steps) in this process, one at a time.

use std::ops::Range;
use std::sync::Arc;

use super::claim::{CounterKey, Tally};
use super::credits::Account;
use super::error::Result;
use super::records::{Record, RecordKey};
use super::tokens::TokenHash;
use super::usage::Sums;
use super::{LedgerEntry, TokenInfo, UsageRow};
use crate::clock::Micros;

/// What a running call has taken and may have to give back.
#[derive(Clone, Debug)]
pub(super) struct Hold {
    pub account: Arc<str>,
    pub token: Arc<str>,
    pub subject: Arc<str>,
    pub credits: u64,
    /// Each quota's name, and the end of the period that it was spent in.
    pub quotas: Vec<(String, Micros)>,
}

/// A ledger entry, linked to its account's one before. The links stand in for an index, which would
/// cost every charge a write to a page of its own.
#[derive(Clone, Debug)]
pub(super) struct Posting {
    pub previous: Option<i64>,
    pub entry: LedgerEntry,
}

/// Some entries of the ledger, in the order of their ids.
#[derive(Clone, Debug)]
pub(super) struct Page {
    pub after: u64,
    /// `None` is every account.
    pub account: Option<Arc<str>>,
    pub most: usize,
    /// Whether it starts an export. A store that gives out ids only on demand does so then.
    #[cfg_attr(not(feature = "redis"), expect(dead_code))]
    pub is_first: bool,
}

/// The rows that a step reads, for a store that has to fetch them first.
#[cfg_attr(not(feature = "redis"), expect(dead_code))]
pub(super) enum ReadSet {
    Catalog,
    /// An account alone.
    Wallet(Arc<str>),
    /// An account and the catalog.
    Account(Arc<str>),
    /// Those, and the entry with this reference.
    Reference(Arc<str>, Arc<str>),
    /// An account, and whether its charge with this id is refunded.
    Refund(Arc<str>, u64),
    Entries(Page),
    /// The sums of the calls in this time.
    Usage(Range<Micros>),
    /// The sums of the calls that cost nothing.
    FreeCalls,
    /// The controls from this position on.
    Controls(usize),
    /// This many accounts after this name, with their quotas and tokens.
    Whole(Arc<str>, usize),
    Nothing,
    /// An account and this many of its latest entries.
    Ledger(Arc<str>, usize),
    /// All accounts and the catalog.
    Accounts,
    /// The token with this id, or else with this hash.
    Token(String, TokenHash),
    /// An account and its tokens, or all tokens.
    Tokens(Option<Arc<str>>),
}

#[cfg(any(feature = "postgres", feature = "redis"))]
impl ReadSet {
    pub fn account(&self) -> Option<&Arc<str>> {
        match self {
            Self::Wallet(name)
            | Self::Account(name)
            | Self::Reference(name, _)
            | Self::Refund(name, _)
            | Self::Ledger(name, _) => Some(name),
            Self::Tokens(name) => name.as_ref(),
            _ => None,
        }
    }
}

/// Reads and writes rows. It holds no rules.
pub(super) trait Tables {
    fn catalog(&mut self) -> Result<Option<String>>;
    fn put_catalog(&mut self, json: &str) -> Result<()>;
    /// The ids of the catalog's versions that living servers run.
    fn served_versions(&mut self) -> Result<Vec<String>>;

    fn account(&mut self, name: &Arc<str>) -> Result<Option<Account>>;
    fn put_account(&mut self, name: &Arc<str>, account: Account) -> Result<()>;
    /// The first accounts after this name, in the order of their bytes.
    fn accounts(&mut self, after: &str, most: usize) -> Result<Vec<(Arc<str>, Account)>>;

    /// Returns the entry's id, which is the next unless it has one.
    fn post(&mut self, posting: Posting) -> Result<i64>;
    fn entries(&mut self, page: &Page) -> Result<Vec<LedgerEntry>>;
    /// Newest first.
    fn latest_entries(&mut self, account: &Arc<str>, most: usize) -> Result<Vec<LedgerEntry>>;
    /// The top-up or the adjustment with this reference.
    fn referenced(&mut self, reference: &str) -> Result<Option<LedgerEntry>>;
    fn is_refunded(&mut self, charge: u64) -> Result<bool>;

    /// Adds up the charges and the refunds of this time.
    fn sum_charges(&mut self, time: Range<Micros>, sums: &mut Sums) -> Result<()>;
    /// Adds up the calls of these months that cost nothing.
    fn sum_free_calls(&mut self, time: Range<Micros>, sums: &mut Sums) -> Result<()>;
    fn add_free_calls(&mut self, calls: &UsageRow) -> Result<()>;

    /// Each as JSON, from this position on.
    fn controls(&mut self, from: usize) -> Result<Vec<String>>;
    fn add_control(&mut self, json: &str) -> Result<()>;

    fn quota(&mut self, account: &Arc<str>, name: &str) -> Result<Option<Tally>>;
    fn put_quota(&mut self, account: &Arc<str>, name: &str, tally: Tally) -> Result<()>;

    /// When the `n`th latest call, from 1, leaves the window. One that has left may be forgotten.
    fn nth_latest_call(&mut self, window: &CounterKey, n: u64) -> Result<Option<Micros>>;
    fn calls_in(&mut self, window: &CounterKey, now: Micros) -> Result<u64>;
    fn record_call(&mut self, window: &CounterKey, now: Micros, leaves_at: Micros) -> Result<()>;

    fn put_hold(&mut self, lease: i64, hold: Hold) -> Result<()>;
    fn take_hold(&mut self, lease: i64) -> Result<Option<Hold>>;

    /// A record that has expired may still be there.
    fn record(&mut self, key: &RecordKey) -> Result<Option<Record>>;
    /// `None` deletes it.
    fn put_record(&mut self, key: &RecordKey, record: Option<Record>) -> Result<()>;

    fn put_token(&mut self, hash: TokenHash, token: TokenInfo) -> Result<()>;
    /// The token with this id, or else with this hash.
    fn find_token(&mut self, id: &str, hash: &TokenHash) -> Result<Option<(TokenHash, TokenInfo)>>;
    fn tokens(&mut self, account: Option<&str>) -> Result<Vec<(TokenHash, TokenInfo)>>;
}

/// The entries that the links lead to from `last`, newest first.
pub(super) fn follow_links(
    mut last: Option<i64>,
    most: usize,
    mut posting: impl FnMut(i64) -> Result<Option<Posting>>,
) -> Result<Vec<LedgerEntry>> {
    let mut entries = Vec::new();
    while let Some(id) = last.filter(|_| entries.len() < most) {
        let Some(Posting { previous, entry }) = posting(id)? else { break };
        last = previous;
        entries.push(entry);
    }
    Ok(entries)
}
