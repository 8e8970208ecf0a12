//! Moves one store into another, of any kind, a page at a time.

use std::sync::Arc;

use super::catalog::{FILLING, NO_CATALOG};
use super::claim::Tally;
use super::credits::Account;
use super::error::Result;
use super::tables::{Page, Posting, Tables};
use super::tokens::TokenHash;
use super::usage::{ALL_TIME, Sums};
use super::{Durability, LedgerEntry, ReadSet, Store, StoreError, TokenInfo, UsageRow};

const PAGE_ACCOUNTS: usize = 500;

/// What [`Store::move_to`] found in both stores.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Totals {
    /// The accounts.
    pub accounts: usize,
    /// The tokens, with those that no longer work.
    pub tokens: usize,
    /// The entries of all ledgers.
    pub entries: usize,
    /// The sum of all balances.
    pub credits: u128,
}

/// What one step of a move writes.
pub(super) enum Rows {
    /// The JSON of the catalog. A move starts with [`FILLING`].
    Catalog(String),
    Accounts(Vec<WholeAccount>),
    /// They come after their accounts, and keep their ids.
    Entries(Vec<LedgerEntry>),
}

/// An account with all that is its own, but for its ledger.
#[derive(Clone, PartialEq)]
pub(super) struct WholeAccount {
    pub name: Arc<str>,
    pub account: Account,
    pub quotas: Vec<(String, Tally)>,
    pub tokens: Vec<(TokenHash, TokenInfo)>,
}

/// What is done with each page of accounts, and in which other store.
enum Pass<'a> {
    Check,
    Copy(&'a Store),
    Compare(&'a Store),
}

impl Rows {
    pub fn write(&self, tables: &mut dyn Tables) -> Result<()> {
        match self {
            Self::Catalog(json) => tables.put_catalog(json),
            Self::Accounts(accounts) => {
                accounts.iter().try_for_each(|WholeAccount { name, account, quotas, tokens }| {
                    // An earlier try may have left entries.
                    let last_posting = tables.account(name)?.and_then(|before| before.last_posting);
                    tables.put_account(name, Account { last_posting, ..account.clone() })?;
                    quotas.iter().try_for_each(|(quota, tally)| tables.put_quota(name, quota, *tally))?;
                    tokens.iter().try_for_each(|(hash, token)| tables.put_token(*hash, token.clone()))
                })
            }
            Self::Entries(entries) => entries.iter().try_for_each(|entry| {
                let mut account = tables.account(&entry.account)?.ok_or_else(changed)?;
                account.last_posting =
                    Some(tables.post(Posting { previous: account.last_posting, entry: entry.clone() })?);
                tables.put_account(&entry.account, account)
            }),
        }
    }
}

impl Store {
    /// Copies the accounts, tokens, quotas, controls, usage and ledger of this store to one that has no accounts
    /// yet, reads them back and compares them. Entries keep their ids. This store is left as it is.
    ///
    /// Stop its servers first. No server opens the other store until a move has succeeded, and one that
    /// failed can be run again. Rate windows, MCP sessions and kept results stay behind.
    pub async fn move_to(&self, location: &str) -> Result<Totals> {
        let quotas = self.stored_catalog().await?.map(|catalog| catalog.policy.quotas).unwrap_or_default();
        let quotas: Arc<[String]> = quotas.into_iter().map(|quota| quota.name).collect();
        let mut totals = self.visit_accounts(&quotas, Pass::Check).await?;
        let target = Self::open(location)?;
        if target.catalog_text().await?.as_deref() != Some(FILLING)
            && !target.whole_accounts("".into(), &quotas).await?.is_empty()
        {
            let problem = format!(
                "{:?} has accounts already; name another file, database, `prefix` or `schema`",
                target.backend()
            );
            return Err(StoreError::Invalid(problem));
        }
        target.fill(Rows::Catalog(FILLING.into())).await?;
        self.visit_accounts(&quotas, Pass::Copy(&target)).await?;
        let sum = self.copy_ledger(&target, &mut totals).await?;
        self.copy_controls_and_free_calls(&target).await?;
        // Reading the accounts again shows whether a server was still running.
        self.visit_accounts(&quotas, Pass::Compare(&target)).await?;
        if sum != totals.credits.cast_signed() {
            return Err(StoreError::Invalid(
                "the ledger does not add up to the balances; is a server still running?".into(),
            ));
        }
        target.fill(Rows::Catalog(self.catalog_text().await?.unwrap_or_else(|| NO_CATALOG.into()))).await?;
        Ok(totals)
    }

    /// Goes through the accounts a page at a time. It fails if a call is running.
    async fn visit_accounts(&self, quotas: &Arc<[String]>, pass: Pass<'_>) -> Result<Totals> {
        let (mut totals, mut after) = (Totals::default(), Arc::from(""));
        loop {
            let page = self.whole_accounts(Arc::clone(&after), quotas).await?;
            if let Some(busy) = page.iter().find(|it| it.account.reserved > 0) {
                return Err(StoreError::Invalid(format!(
                    "{:?} has a call running; stop the servers first",
                    busy.name
                )));
            }
            totals.accounts += page.len();
            totals.tokens += page.iter().map(|it| it.tokens.len()).sum::<usize>();
            totals.credits += page.iter().map(|it| u128::from(it.account.balance())).sum::<u128>();
            let last = page.last().map(|last| last.name.clone());
            match pass {
                Pass::Copy(target) => target.fill(Rows::Accounts(page)).await?,
                Pass::Compare(target) if target.whole_accounts(after, quotas).await? != page => {
                    return Err(changed());
                }
                Pass::Check | Pass::Compare(_) => {}
            }
            let Some(last) = last else { return Ok(totals) };
            after = last;
        }
    }

    /// Gives the sum of the entries' amounts.
    async fn copy_ledger(&self, target: &Self, totals: &mut Totals) -> Result<i128> {
        let (mut export, mut sum, mut after) = (self.export(None, 0), 0, 0);
        loop {
            let entries = export.next_page().await?;
            let page = Page { after, account: None, most: entries.len().max(1), is_first: false };
            // An earlier try may have got further.
            let mut copied = target.entries(page.clone()).await?;
            if copied.len() < entries.len() {
                target.fill(Rows::Entries(entries[copied.len()..].to_vec())).await?;
                copied = target.entries(page).await?;
            }
            if copied != entries {
                let problem =
                    "the other store holds a part of another ledger; empty it, and run the move again";
                return Err(StoreError::Invalid(problem.into()));
            }
            let Some(last) = entries.last() else { return Ok(sum) };
            (after, totals.entries) = (last.id, totals.entries + entries.len());
            sum += entries.iter().map(|entry| i128::from(entry.amount)).sum::<i128>();
        }
    }

    async fn copy_controls_and_free_calls(&self, target: &Self) -> Result<()> {
        let from = target.history().await?.len();
        let controls = self
            .run(Durability::Scan, ReadSet::Controls(from), move |tables, _| tables.controls(from))
            .await?;
        let add =
            move |tables: &mut dyn Tables, _| controls.iter().try_for_each(|json| tables.add_control(json));
        target.manage(ReadSet::Nothing, add).await?;

        let (mut missing, copied) = (self.free_calls().await?, target.free_calls().await?);
        let key = |row: &UsageRow| (row.month.clone(), row.account.clone(), row.tool.clone());
        for row in &mut missing {
            if let Ok(at) = copied.binary_search_by_key(&key(row), key) {
                row.calls = row.calls.saturating_sub(copied[at].calls);
                row.units = row.units.saturating_sub(copied[at].units);
            }
        }
        target.add_free_calls(missing.into()).await
    }

    async fn free_calls(&self) -> Result<Vec<UsageRow>> {
        self.run(Durability::Scan, ReadSet::FreeCalls, |tables, _| {
            let mut sums = Sums::default();
            tables.sum_free_calls(ALL_TIME, &mut sums).map(|()| sums.into_rows())
        })
        .await
    }

    async fn whole_accounts(&self, after: Arc<str>, quotas: &Arc<[String]>) -> Result<Vec<WholeAccount>> {
        let quotas = quotas.clone();
        // Not a scan, so that the holds of dead servers are given back first.
        self.run(Durability::Read, ReadSet::Whole(after.clone(), PAGE_ACCOUNTS), move |tables, now| {
            let accounts = tables.accounts(&after, PAGE_ACCOUNTS)?.into_iter();
            let whole = |(name, account): (Arc<str>, Account)| {
                let mut tokens = tables.tokens(Some(&name))?;
                tokens.sort_by_key(|(hash, _)| *hash);
                let mut tallies = Vec::new();
                for quota in quotas.iter() {
                    let running = tables.quota(&name, quota)?.filter(|tally| tally.resets_at > now.wall);
                    tallies.extend(running.map(|tally| (quota.clone(), tally)));
                }
                Ok(WholeAccount {
                    name,
                    account: Account { last_posting: None, ..account },
                    quotas: tallies,
                    tokens,
                })
            };
            accounts.map(whole).collect()
        })
        .await
    }

    async fn catalog_text(&self) -> Result<Option<String>> {
        self.run(Durability::Read, ReadSet::Catalog, |tables, _| tables.catalog()).await
    }

    async fn fill(&self, rows: Rows) -> Result<()> {
        self.backend().fill(rows.into()).wait().await
    }
}

fn changed() -> StoreError {
    StoreError::Invalid("the store changed during the move; stop the servers first".into())
}
