//! Moves accounts, tokens, quotas and the ledger into Redis.

use std::sync::Arc;

use redis::cmd;

use super::encoding::{ACCOUNT_FIELDS, account_values, entry_text};
use super::snapshot::{PAGE, paid};
use super::{Expect, FILLING, FORMAT, Job, Redis, in_bulk};
use crate::store::catalog::StoredCatalog;
use crate::store::claim::Tally;
use crate::store::credits::Account;
use crate::store::error::Result;
use crate::store::open::is_redis;
use crate::store::tokens::TokenHash;
use crate::store::{Durability, EntryKind, LedgerEntry, ReadSet, Store, StoreError, TokenInfo};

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

/// All of a store but its ledgers.
#[derive(PartialEq)]
struct Contents {
    accounts: Vec<(Arc<str>, Account)>,
    tokens: Vec<TokenInfo>,
}

impl Store {
    /// Copies the accounts, tokens, quotas and ledger of this SQLite store to a Redis that has no
    /// accounts yet, reads them back and compares them. This store is left as it is.
    ///
    /// Stop its servers first. No server opens the Redis until a move has succeeded, and one that
    /// failed can be run again.
    pub async fn move_to(&self, url: &str) -> Result<Totals> {
        if self.is_shared() || !is_redis(url) {
            return Err(StoreError::Invalid("a move goes from a SQLite file to a redis:// URL".into()));
        }
        let redis = Arc::new(Redis::open(url, Expect::Room)?);
        let target = Self::new(redis.clone());
        redis.shared.link.require_durable()?;
        let contents = self.contents().await?;
        if let Some((name, _)) = contents.accounts.iter().find(|(_, account)| account.reserved > 0) {
            return Err(StoreError::Invalid(format!("{name:?} has a call running; stop the servers first")));
        }
        let catalog = self.run(Durability::Read, ReadSet::Catalog, |tables, _| tables.catalog()).await?;
        redis.start(|job| job.begin_filling(catalog)).wait().await?;

        let quotas = self
            .stored_catalog()
            .await?
            .map(|StoredCatalog { policy, .. }| policy.quotas)
            .unwrap_or_default();
        let quotas: Arc<[String]> = quotas.into_iter().map(|quota| quota.name).collect();
        let copy = |(name, account)| {
            self.clone().copy_account(target.clone(), redis.clone(), name, account, quotas.clone())
        };
        let entries = in_bulk(contents.accounts.clone(), copy).await?.into_iter().sum();
        let copy = |token: TokenInfo| self.clone().copy_token(redis.clone(), token.id);
        in_bulk(contents.tokens.clone(), copy).await?;

        if self.contents().await? != contents {
            return Err(StoreError::Invalid(
                "the store changed during the move; stop the servers first".into(),
            ));
        }
        if target.contents().await? != contents {
            return Err(mismatch("the accounts or tokens"));
        }
        redis
            .start(|job| async move { job.link().replicated(None, job.set_format(FORMAT)).await })
            .wait()
            .await?;
        let credits = contents.accounts.iter().map(|(_, account)| u128::from(account.balance())).sum();
        Ok(Totals { accounts: contents.accounts.len(), tokens: contents.tokens.len(), entries, credits })
    }

    async fn contents(&self) -> Result<Contents> {
        let mut accounts =
            self.run(Durability::Read, ReadSet::Accounts, |tables, _| tables.accounts()).await?;
        accounts.iter_mut().for_each(|(_, account)| account.last_posting = None);
        Ok(Contents { accounts, tokens: self.tokens(None).await? })
    }

    /// Gives the number of the account's ledger entries.
    async fn copy_account(
        self,
        target: Self,
        redis: Arc<Redis>,
        name: Arc<str>,
        account: Account,
        quotas: Arc<[String]>,
    ) -> Result<usize> {
        let (ledger, owner) = (self.ledger(&name, usize::MAX).await?, name.clone());
        if ledger.iter().map(|entry| i128::from(entry.amount)).sum::<i128>() != i128::from(account.balance())
        {
            let problem =
                format!("the ledger of {name:?} does not add up to its balance; is a server still running?");
            return Err(StoreError::Invalid(problem));
        }
        let tallies = self.run(Durability::Read, ReadSet::Wallet(name.clone()), move |tables, _| {
            quotas
                .iter()
                .map(|quota| Ok((quota.clone(), tables.quota(&owner, quota)?)))
                .collect::<Result<Vec<_>>>()
        });
        let tallies = tallies.await?;
        redis.start(|job| job.fill_account(name.clone(), account, tallies, ledger.clone())).wait().await?;
        if target.ledger(&name, usize::MAX).await? != ledger {
            return Err(mismatch(&format!("the ledger of {name:?}")));
        }
        Ok(ledger.len())
    }

    async fn copy_token(self, redis: Arc<Redis>, id: Arc<str>) -> Result<()> {
        let reads = ReadSet::Token(id.to_string(), TokenHash::default());
        let found =
            self.run(Durability::Read, reads, move |tables, _| tables.find_token(&id, &TokenHash::default()));
        let (hash, token) = found.await?.ok_or(StoreError::NoSuchToken)?;
        redis.start(|job| async move { job.write_token(&hash, &token).await }).wait().await
    }
}

impl Job {
    async fn set_format(&self, format: &str) -> Result<()> {
        self.link().send(cmd("SET").arg(self.address().key("format")).arg(format)).await
    }

    async fn begin_filling(self, catalog: Option<String>) -> Result<()> {
        let (link, address) = (self.link(), self.address());
        let format: Option<String> = link.send(cmd("GET").arg(address.key("format"))).await?;
        if format.as_deref() != Some(FILLING) && link.send(cmd("EXISTS").arg(address.key("accounts"))).await?
        {
            let problem = format!("{} has accounts already; name another database or `prefix`", address.name);
            return Err(StoreError::Invalid(problem));
        }
        self.set_format(FILLING).await?;
        let Some(json) = catalog else { return Ok(()) };
        link.send(cmd("SET").arg(address.key("catalog")).arg(json)).await
    }

    /// The ledger comes newest first.
    async fn fill_account(
        self,
        name: Arc<str>,
        account: Account,
        quotas: Vec<(String, Option<Tally>)>,
        ledger: Vec<LedgerEntry>,
    ) -> Result<()> {
        let (link, partition) = (self.link(), self.address().partition(Some(&name)));
        self.list_account(&name).await?;
        link.send::<()>(cmd("DEL").arg(partition.key("account")).arg(partition.key("ledger"))).await?;
        for page in ledger.chunks(PAGE) {
            let texts: Vec<_> = page.iter().map(entry_text).collect();
            link.send::<()>(cmd("LPUSH").arg(partition.key("ledger")).arg(texts)).await?;
        }
        let mut fields = cmd("HSET");
        fields.arg(partition.key("account")).arg("version").arg(self.shared.calls.unique_name());
        for (field, value) in ACCOUNT_FIELDS.into_iter().zip(account_values(&account)) {
            fields.arg(field).arg(value);
        }
        for (quota, tally) in quotas {
            if let Some(Tally { used, resets_at }) = tally {
                fields.arg(format!("used:{quota}")).arg(used).arg(format!("resets:{quota}")).arg(resets_at);
            }
        }
        for entry in &ledger {
            if let (EntryKind::TopUp, Some(reference)) = (entry.kind, &entry.subject) {
                self.bind_reference(reference, &name, entry.amount).await?;
                fields.arg(paid(reference)).arg(entry.amount);
            }
        }
        link.send(&fields).await
    }
}

fn mismatch(what: &str) -> StoreError {
    StoreError::unavailable(format!("{what} read back differently from Redis; run the move again"))
}
