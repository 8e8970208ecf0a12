//! Managing accounts, their plans and their credits.

use std::sync::Arc;

use super::catalog::StoredCatalog;
use super::credits::{MAX_BALANCE, Wallet};
use super::error::Result;
use super::tables::Tables;
use super::{Durability, LedgerEntry, ReadSet, Store, StoreError};
use crate::clock::Moment;

const MAX_NAME_CHARS: usize = 256;

/// An account as it stands.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct AccountInfo {
    /// Its name.
    pub name: Arc<str>,
    /// The plan whose limits apply, if that is known.
    pub plan: Option<Arc<str>>,
    /// The plan that it was given, if the catalog has no such plan and the default applies instead.
    pub missing_plan: Option<Arc<str>>,
    /// Its credits.
    pub balance: u64,
    /// The part of the balance that running calls hold.
    pub reserved: u64,
}

/// The result of [`Store::add_credits`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct TopUp {
    /// False if this top-up was recorded before, and nothing was added now.
    pub added: bool,
    /// The account's credits.
    pub balance: u64,
}

impl Store {
    /// Makes an account, on the catalog's default plan unless one is named. The name of the plan is
    /// checked once the store [knows the catalog](Self::remember).
    pub async fn create_account(&self, name: &str, plan: Option<&str>) -> Result<AccountInfo> {
        let (name, plan) = (checked_name("an account's name", name)?, plan.map(Arc::from));
        self.manage(ReadSet::Account(name.clone()), move |tables, now| {
            let wallet = Wallet::load(tables, &name, now.wall)?;
            if wallet.exists() {
                return Err(StoreError::AccountExists(name.to_string()));
            }
            assign_plan(tables, wallet, plan)
        })
        .await
    }

    /// Moves an account to another plan. What it has used of its quotas and rates stays used.
    pub async fn set_plan(&self, account: &str, plan: &str) -> Result<AccountInfo> {
        let (name, plan) = (Arc::<str>::from(account), Arc::from(plan));
        self.manage(ReadSet::Account(name.clone()), move |tables, now| {
            let wallet = existing(tables, now, &name)?;
            assign_plan(tables, wallet, Some(plan))
        })
        .await
    }

    /// Adds credits that do not lapse. `reference` names the payment: one that is reported twice
    /// counts once.
    pub async fn add_credits(&self, account: &str, credits: u64, reference: &str) -> Result<TopUp> {
        let (name, reference) = (Arc::<str>::from(account), checked_name("a reference", reference)?);
        self.manage(ReadSet::TopUp(name.clone(), reference.clone()), move |tables, now| {
            let mut wallet = existing(tables, now, &name)?;
            catch_up(&mut wallet, StoredCatalog::load(tables)?.as_ref());
            let earlier = tables.top_up(&reference)?;
            match &earlier {
                Some(same) if same.account == name && same.entry.amount.unsigned_abs() == credits => {}
                Some(_) => return Err(StoreError::ReferenceUsed(reference.to_string())),
                None if (1..=wallet.room()).contains(&credits) => wallet.top_up(credits, &reference),
                None => {
                    let rule = format!("a top-up is at least 1 credit, and a balance at most {MAX_BALANCE}");
                    return Err(StoreError::Invalid(rule));
                }
            }
            let balance = wallet.account.balance();
            wallet.save(tables)?;
            Ok(TopUp { added: earlier.is_none(), balance })
        })
        .await
    }

    /// One account.
    pub async fn account(&self, name: &str) -> Result<AccountInfo> {
        let name = Arc::<str>::from(name);
        self.run(Durability::Read, ReadSet::Account(name.clone()), move |tables, now| {
            Ok(catch_up(&mut existing(tables, now, &name)?, StoredCatalog::load(tables)?.as_ref()))
        })
        .await
    }

    /// The plan that an account was given, as its tokens carry it. `None` is the catalog's default.
    #[cfg(feature = "oauth")]
    pub(crate) async fn assigned_plan(&self, name: &Arc<str>) -> Result<Option<Arc<str>>> {
        let name = name.clone();
        self.run(Durability::Read, ReadSet::Wallet(name.clone()), move |tables, _| {
            Ok(tables.account(&name)?.and_then(|account| account.plan))
        })
        .await
    }

    /// Every account, by name.
    pub async fn accounts(&self) -> Result<Vec<AccountInfo>> {
        self.run(Durability::Scan, ReadSet::Accounts, |tables, now| {
            let catalog = StoredCatalog::load(tables)?;
            let describe =
                |(name, account)| catch_up(&mut Wallet::new(name, Some(account), now.wall), catalog.as_ref());
            Ok(tables.accounts()?.into_iter().map(describe).collect())
        })
        .await
    }

    /// The latest entries of an account's ledger, newest first.
    pub async fn ledger(&self, account: &str, most: usize) -> Result<Vec<LedgerEntry>> {
        let name = Arc::<str>::from(account);
        self.run(Durability::Scan, ReadSet::Ledger(name.clone(), most), move |tables, now| {
            let mut next = existing(tables, now, &name)?.account.last_posting;
            let mut entries = Vec::new();
            while let Some(id) = next.filter(|_| entries.len() < most) {
                let Some(posting) = tables.posting(id)? else { break };
                next = posting.previous;
                entries.push(posting.entry);
            }
            Ok(entries)
        })
        .await
    }
}

pub(super) fn existing(tables: &mut dyn Tables, now: Moment, name: &Arc<str>) -> Result<Wallet> {
    let wallet = Wallet::load(tables, name, now.wall)?;
    if wallet.exists() { Ok(wallet) } else { Err(StoreError::NoSuchAccount(name.to_string())) }
}

/// Keeps out names that look alike or would garble a table or a log.
pub(crate) fn checked_name(what: &str, name: &str) -> Result<Arc<str>> {
    let fits = (1..=MAX_NAME_CHARS).contains(&name.chars().count());
    if fits && name.trim() == name && !name.contains(char::is_control) {
        return Ok(name.into());
    }
    Err(StoreError::Invalid(format!(
        "{what} must have 1 to {MAX_NAME_CHARS} characters, with no control character and no space at either end"
    )))
}

fn assign_plan(tables: &mut dyn Tables, mut wallet: Wallet, plan: Option<Arc<str>>) -> Result<AccountInfo> {
    let catalog = StoredCatalog::load(tables)?;
    if let Some(plan) = &plan {
        checked_name("a plan's name", plan)?;
        if let Some(catalog) = catalog.as_ref().filter(|catalog| catalog.find_plan(plan).is_none()) {
            let known = catalog.policy.plans.iter().map(|plan| plan.name.clone()).collect();
            return Err(StoreError::NoSuchPlan { plan: plan.to_string(), known });
        }
    }
    wallet.account.plan = plan;
    let info = catch_up(&mut wallet, catalog.as_ref());
    wallet.save(tables)?;
    Ok(info)
}

/// Gives the account the grants that its next call would, and describes it.
fn catch_up(wallet: &mut Wallet, catalog: Option<&StoredCatalog>) -> AccountInfo {
    let named = wallet.account.plan.clone().or_else(|| wallet.account.granted_plan.clone());
    let (mut plan, mut missing_plan) = (named.clone(), None);
    if let Some(catalog) = catalog {
        let grants = catalog.grants(catalog.plan_or_default(named.as_deref()));
        wallet.grant(&grants);
        plan = grants.plan;
        missing_plan = wallet.account.plan.clone().filter(|name| catalog.find_plan(name).is_none());
    }
    AccountInfo {
        name: wallet.name.clone(),
        missing_plan,
        plan,
        balance: wallet.account.balance(),
        reserved: wallet.account.reserved,
    }
}
