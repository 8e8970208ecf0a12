//! Managing accounts and their plans.

use std::sync::Arc;

use super::catalog::StoredCatalog;
use super::credits::Wallet;
use super::error::Result;
use super::tables::Tables;
use super::{Durability, ReadSet, Store, StoreError};
use crate::clock::Moment;

const MAX_NAME_CHARS: usize = 256;
const MAX_REASON_CHARS: usize = 1000;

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
            Ok(tables.accounts("", usize::MAX)?.into_iter().map(describe).collect())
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

/// An operator's reason, without the space around it. A blank one is none.
pub(super) fn checked_reason(reason: Option<&str>) -> Result<Option<Arc<str>>> {
    let reason = reason.map(str::trim).filter(|reason| !reason.is_empty());
    if reason
        .is_some_and(|reason| reason.chars().count() > MAX_REASON_CHARS || reason.contains(char::is_control))
    {
        return Err(StoreError::Invalid(format!(
            "a reason is one line of at most {MAX_REASON_CHARS} characters"
        )));
    }
    Ok(reason.map(Arc::from))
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
pub(super) fn catch_up(wallet: &mut Wallet, catalog: Option<&StoredCatalog>) -> AccountInfo {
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
