//! The ledger: its entries, reading them, and correcting them.

use std::sync::Arc;
use std::time::SystemTime;

use super::accounts::{catch_up, checked_name, checked_reason, existing};
use super::catalog::StoredCatalog;
use super::credits::{MAX_BALANCE, Wallet};
use super::error::Result;
use super::tables::{Page, Tables};
use super::{Durability, ReadSet, Store, StoreError};
use crate::clock::{Micros, Moment, to_time};

/// How many entries one step of an export reads.
const PAGE_ENTRIES: usize = 2000;

/// One line of an account's ledger. The amounts of all its lines add up to its balance.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct LedgerEntry {
    /// Its number in the whole store, from 1. No entry ever appears below an id that has been seen.
    pub id: u64,
    /// The account that it belongs to.
    pub account: Arc<str>,
    /// When it was written.
    pub at: SystemTime,
    /// What happened.
    pub kind: EntryKind,
    /// The credits gained or, if negative, lost.
    pub amount: i64,
    /// The balance afterwards.
    pub balance: u64,
    /// The tool or route of a call or its refund, the reference of a top-up or an adjustment, or the plan of
    /// a grant.
    pub subject: Option<Arc<str>>,
    /// The id of the token that made the call.
    pub token_id: Option<Arc<str>>,
    /// The units of work that a charged call reported.
    pub units: u64,
    /// The id of the charge that a refund gives back.
    pub refunds: Option<u64>,
    /// Why a refund or an adjustment was made.
    pub reason: Option<Arc<str>>,
}

/// What a [`LedgerEntry`] records.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum EntryKind {
    /// A plan's starting credits.
    Starting,
    /// A plan's monthly credits.
    Monthly,
    /// Monthly credits that were not used in their month.
    Lapse,
    /// Credits that were added.
    TopUp,
    /// The price of a call.
    Charge,
    /// A call that was stopped, or whose process died, and may have had its effect. It cost nothing.
    Unknown,
    /// A charge that is given back: by an operator, or because the store confirmed it too late, so that the
    /// call's result was withheld.
    Refund,
    /// An operator's correction of the balance, in either direction.
    Adjustment,
}

impl EntryKind {
    /// Its name in the store and in JSON.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Starting => "starting",
            Self::Monthly => "monthly",
            Self::Lapse => "lapse",
            Self::TopUp => "top_up",
            Self::Charge => "charge",
            Self::Unknown => "unknown",
            Self::Refund => "refund",
            Self::Adjustment => "adjustment",
        }
    }

    #[cfg(any(feature = "postgres", feature = "redis", feature = "sqlite"))]
    pub(super) fn named(name: &str) -> Option<Self> {
        use EntryKind::{Adjustment, Charge, Lapse, Monthly, Refund, Starting, TopUp, Unknown};
        [Charge, Starting, Monthly, Lapse, TopUp, Unknown, Refund, Adjustment]
            .into_iter()
            .find(|kind| kind.name() == name)
    }
}

impl LedgerEntry {
    /// An entry that has no id and no balance yet.
    pub(super) fn new(account: Arc<str>, at: Micros, kind: EntryKind, amount: i64) -> Self {
        let (id, balance, subject, token_id, units, refunds, reason) = Default::default();
        let at = to_time(at);
        Self { id, account, at, kind, amount, balance, subject, token_id, units, refunds, reason }
    }

    /// The reference of a top-up or an adjustment, which no other entry has.
    pub(super) fn reference(&self) -> Option<&Arc<str>> {
        self.subject.as_ref().filter(|_| matches!(self.kind, EntryKind::TopUp | EntryKind::Adjustment))
    }
}

/// The result of [`Store::add_credits`], [`Store::adjust`] and [`Store::refund`].
#[derive(Clone, Debug, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct TopUp {
    /// False if this was recorded before, and nothing has changed now.
    pub added: bool,
    /// The account's credits.
    pub balance: u64,
}

/// Reads the ledger a page at a time, in the order of its ids. Get it from [`Store::export`].
#[derive(Debug)]
#[must_use]
pub struct Export {
    store: Store,
    /// `None` after the last.
    page: Option<Page>,
}

impl Export {
    /// The next entries. There are none once it has caught up with the ledger.
    pub async fn next_page(&mut self) -> Result<Vec<LedgerEntry>> {
        let Some(page) = self.page.clone() else { return Ok(Vec::new()) };
        let entries = self.store.entries(page.clone()).await?;
        let last = entries.last().filter(|_| entries.len() == page.most);
        self.page = last.map(|last| Page { after: last.id, is_first: false, ..page });
        Ok(entries)
    }
}

impl Store {
    /// Adds credits that do not lapse. `reference` names the payment: one that is reported twice
    /// counts once.
    pub async fn add_credits(&self, account: &str, credits: u64, reference: &str) -> Result<TopUp> {
        self.post_once(account, EntryKind::TopUp, credits.try_into().unwrap_or(i64::MAX), reference, None)
            .await
    }

    /// Corrects a balance in either direction, once for each `reference`. Credits that do not lapse go first.
    ///
    /// # Errors
    ///
    /// [`StoreError::Invalid`] if it would take more than the account has, less what running calls hold.
    pub async fn adjust(
        &self,
        account: &str,
        credits: i64,
        reference: &str,
        reason: Option<&str>,
    ) -> Result<TopUp> {
        self.post_once(account, EntryKind::Adjustment, credits, reference, reason).await
    }

    /// Gives back the charge with this id, as credits that do not lapse. Doing so again changes nothing.
    ///
    /// # Errors
    ///
    /// [`StoreError::Invalid`] if there is no such entry, or it is no charge.
    pub async fn refund(&self, entry: u64, reason: Option<&str>) -> Result<TopUp> {
        let (reason, charge) = (checked_reason(reason)?, self.entry(entry).await?);
        if charge.kind != EntryKind::Charge {
            let kind = charge.kind.name();
            return Err(StoreError::Invalid(format!(
                "the entry {entry} is of the kind `{kind}`, and only a charge can be refunded"
            )));
        }
        let reads = ReadSet::Refund(charge.account.clone(), entry);
        self.manage(reads, move |tables, now| refund(tables, now, &charge, reason)).await
    }

    /// The entry with this id.
    pub async fn entry(&self, id: u64) -> Result<LedgerEntry> {
        let page = Page { after: id.saturating_sub(1), account: None, most: 1, is_first: false };
        let found = self.entries(page).await?.pop().filter(|entry| entry.id == id);
        found.ok_or_else(|| StoreError::Invalid(format!("the ledger has no entry {id}")))
    }

    /// The latest entries of an account's ledger, newest first.
    pub async fn ledger(&self, account: &str, most: usize) -> Result<Vec<LedgerEntry>> {
        let name = Arc::<str>::from(account);
        self.run(Durability::Scan, ReadSet::Ledger(name.clone(), most), move |tables, now| {
            existing(tables, now, &name)?;
            tables.latest_entries(&name, most)
        })
        .await
    }

    /// The entries of one account or of all, from the one after this id. 0 is the start. A system that
    /// follows the ledger passes the last id that it has, and misses nothing.
    pub fn export(&self, account: Option<&str>, after: u64) -> Export {
        let page = Page { after, account: account.map(Arc::from), most: PAGE_ENTRIES, is_first: true };
        Export { store: self.clone(), page: Some(page) }
    }

    pub(super) async fn entries(&self, mut page: Page) -> Result<Vec<LedgerEntry>> {
        page.after = page.after.min(MAX_BALANCE);
        self.run(Durability::Scan, ReadSet::Entries(page.clone()), move |tables, _| tables.entries(&page))
            .await
    }

    async fn post_once(
        &self,
        account: &str,
        kind: EntryKind,
        amount: i64,
        reference: &str,
        reason: Option<&str>,
    ) -> Result<TopUp> {
        let (name, reference) = (Arc::<str>::from(account), checked_name("a reference", reference)?);
        let reason = checked_reason(reason)?;
        self.manage(ReadSet::Reference(name.clone(), reference.clone()), move |tables, now| {
            let mut wallet = existing(tables, now, &name)?;
            catch_up(&mut wallet, StoredCatalog::load(tables)?.as_ref());
            let earlier = tables.referenced(&reference)?;
            match &earlier {
                Some(same) if same.account == name && same.amount == amount => {}
                Some(_) => return Err(StoreError::ReferenceUsed(reference.to_string())),
                None => {
                    check_amount(&wallet, kind, amount)?;
                    wallet.change(kind, amount, Some(&reference)).reason = reason;
                }
            }
            let balance = wallet.account.balance();
            wallet.save(tables)?;
            Ok(TopUp { added: earlier.is_none(), balance })
        })
        .await
    }
}

/// Gives a charge back, unless that has been done.
pub(super) fn refund(
    tables: &mut dyn Tables,
    now: Moment,
    charge: &LedgerEntry,
    reason: Option<Arc<str>>,
) -> Result<TopUp> {
    let mut wallet = existing(tables, now, &charge.account)?;
    let added = !tables.is_refunded(charge.id)?;
    if added {
        check_amount(&wallet, EntryKind::Refund, -charge.amount)?;
        let entry = wallet.change(EntryKind::Refund, -charge.amount, charge.subject.as_ref());
        (entry.token_id, entry.refunds, entry.reason) = (charge.token_id.clone(), Some(charge.id), reason);
    }
    let balance = wallet.account.balance();
    wallet.save(tables)?;
    Ok(TopUp { added, balance })
}

fn check_amount(wallet: &Wallet, kind: EntryKind, amount: i64) -> Result<()> {
    let (free, credits) = (wallet.account.free(), amount.unsigned_abs());
    let problem = if amount < 0 && credits > free {
        format!("{:?} has only {free} credits that no running call holds", wallet.name)
    } else if amount == 0 || amount > 0 && credits > wallet.room() {
        let what = if kind == EntryKind::TopUp { "a top-up" } else { "a correction" };
        format!("{what} is at least 1 credit, and a balance at most {MAX_BALANCE}")
    } else {
        return Ok(());
    };
    Err(StoreError::Invalid(problem))
}
