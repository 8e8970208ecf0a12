//! The tables of a store that runs [`steps`](super::steps) in this process, one at a time.

use std::sync::Arc;

use super::claim::{CounterKey, Tally};
use super::credits::Account;
use super::error::Result;
use super::records::{Record, RecordKey};
use super::tokens::TokenHash;
use super::{LedgerEntry, TokenInfo};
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
    pub account: Arc<str>,
    pub previous: Option<i64>,
    pub entry: LedgerEntry,
}

/// The rows that a step reads, for a store that has to fetch them first.
#[cfg_attr(not(feature = "redis"), expect(dead_code))]
pub(super) enum ReadSet {
    Catalog,
    /// An account alone.
    Wallet(Arc<str>),
    /// An account and the catalog.
    Account(Arc<str>),
    /// Those, and the top-up with this reference.
    TopUp(Arc<str>, Arc<str>),
    /// An account and this many of its latest entries.
    Ledger(Arc<str>, usize),
    /// All accounts and the catalog.
    Accounts,
    /// The token with this id, or else with this hash.
    Token(String, TokenHash),
    /// An account and its tokens, or all tokens.
    Tokens(Option<Arc<str>>),
}

#[cfg(feature = "redis")]
impl ReadSet {
    pub fn account(&self) -> Option<&Arc<str>> {
        match self {
            Self::Wallet(name) | Self::Account(name) | Self::TopUp(name, _) | Self::Ledger(name, _) => {
                Some(name)
            }
            Self::Tokens(name) => name.as_ref(),
            Self::Catalog | Self::Accounts | Self::Token(..) => None,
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
    /// Sorted by name.
    fn accounts(&mut self) -> Result<Vec<(Arc<str>, Account)>>;

    /// Returns the new posting's id.
    fn post(&mut self, posting: Posting) -> Result<i64>;
    fn posting(&mut self, id: i64) -> Result<Option<Posting>>;
    fn top_up(&mut self, reference: &str) -> Result<Option<Posting>>;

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
    fn tokens(&mut self, account: Option<&str>) -> Result<Vec<TokenInfo>>;
}
