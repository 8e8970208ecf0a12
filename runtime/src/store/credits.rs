//! An account's credits, and the ledger that explains them.

use std::sync::Arc;
use std::time::SystemTime;

use toolcat_spec::Period;

use super::calendar::end_of;
use super::claim::Grants;
use super::error::Result;
use super::tables::{Hold, Posting, Tables};
use crate::clock::{Micros, to_time};

/// The highest balance: the largest whole number that every JSON reader takes exactly.
pub(super) const MAX_BALANCE: u64 = (1 << 53) - 1;

/// One line of an account's ledger. The amounts of all its lines add up to its balance.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct LedgerEntry {
    /// When it was written.
    pub at: SystemTime,
    /// What happened.
    pub kind: EntryKind,
    /// The credits gained or, if negative, lost.
    pub amount: i64,
    /// The balance afterwards.
    pub balance: u64,
    /// The tool or route of a call, the reference of a top-up, or the plan of a grant.
    pub subject: Option<Arc<str>>,
    /// The id of the token that made the call.
    pub token_id: Option<Arc<str>>,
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
    /// A charge that is given back: Redis confirmed it too late, so the call's result was withheld.
    Refund,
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
        }
    }

    #[cfg(any(feature = "redis", feature = "sqlite"))]
    pub(super) fn named(name: &str) -> Option<Self> {
        use EntryKind::{Charge, Lapse, Monthly, Refund, Starting, TopUp, Unknown};
        [Starting, Monthly, Lapse, TopUp, Charge, Unknown, Refund]
            .into_iter()
            .find(|kind| kind.name() == name)
    }
}

/// An account as it is stored.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Account {
    /// The plan that the store's tokens carry. `None` is the catalog's default.
    pub plan: Option<Arc<str>>,
    /// The plan that it last had grants from, which a service's own authenticator may have named.
    pub granted_plan: Option<Arc<str>>,
    pub starting_granted: u64,
    pub monthly_granted: u64,
    pub month_ends_at: Micros,
    /// Credits that lapse when the month ends.
    pub monthly: u64,
    /// Credits that do not lapse.
    pub lasting: u64,
    /// The part of the balance that running calls hold.
    pub reserved: u64,
    pub last_posting: Option<i64>,
}

impl Account {
    pub fn balance(&self) -> u64 {
        self.monthly + self.lasting
    }

    pub fn free(&self) -> u64 {
        self.balance().saturating_sub(self.reserved)
    }
}

/// An account in the middle of a step. Nothing is written until [`Wallet::save`].
pub(super) struct Wallet {
    pub name: Arc<str>,
    pub account: Account,
    stored: Option<Account>,
    entries: Vec<LedgerEntry>,
    now: Micros,
}

impl Wallet {
    pub fn new(name: Arc<str>, stored: Option<Account>, now: Micros) -> Self {
        Self { name, account: stored.clone().unwrap_or_default(), stored, entries: Vec::new(), now }
    }

    /// Reads the account, which is empty if the store does not know it yet.
    pub fn load(tables: &mut dyn Tables, name: &Arc<str>, now: Micros) -> Result<Self> {
        Ok(Self::new(name.clone(), tables.account(name)?, now))
    }

    pub fn exists(&self) -> bool {
        self.stored.is_some()
    }

    /// Lets last month's credits lapse and gives what the plan owes. That is only what the plan
    /// has above what the account has had, so changing to and fro earns nothing.
    pub fn grant(&mut self, grants: &Grants) {
        if self.now >= self.account.month_ends_at {
            // On a smaller plan the new month may not cover what running calls hold. That much stays.
            let covered = self.account.lasting.saturating_add(grants.monthly);
            let unused = self.account.monthly.saturating_sub(self.account.reserved.saturating_sub(covered));
            self.account.monthly -= unused;
            self.note(EntryKind::Lapse, unused, None, None);
            self.account.monthly_granted = 0;
            self.account.month_ends_at = end_of(Period::Monthly, self.now);
        }
        if self.account.granted_plan != grants.plan {
            self.account.granted_plan.clone_from(&grants.plan);
        }
        let owed = self.owed(grants.starting, self.account.starting_granted);
        self.account.starting_granted += owed;
        self.account.lasting += owed;
        self.note(EntryKind::Starting, owed, grants.plan.as_ref(), None);
        let owed = self.owed(grants.monthly, self.account.monthly_granted);
        self.account.monthly_granted += owed;
        self.account.monthly += owed;
        self.note(EntryKind::Monthly, owed, grants.plan.as_ref(), None);
    }

    fn owed(&self, due: u64, granted: u64) -> u64 {
        due.min(MAX_BALANCE).saturating_sub(granted).min(self.room())
    }

    /// How many more credits the account can hold.
    pub fn room(&self) -> u64 {
        MAX_BALANCE.saturating_sub(self.account.balance())
    }

    pub fn top_up(&mut self, credits: u64, reference: &Arc<str>) {
        self.account.lasting += credits;
        self.note(EntryKind::TopUp, credits, Some(reference), None);
    }

    /// Frees what a call reserved and charges part of it, first from the credits that would lapse.
    pub fn release(&mut self, hold: &Hold, charge: u64) {
        let charge = charge.min(self.account.balance());
        let monthly = charge.min(self.account.monthly);
        self.account.monthly -= monthly;
        self.account.lasting -= charge - monthly;
        self.account.reserved = self.account.reserved.saturating_sub(hold.credits);
        self.note(EntryKind::Charge, charge, Some(&hold.subject), Some(&hold.token));
    }

    /// Adds a ledger entry for a change that has been made.
    pub fn note(
        &mut self,
        kind: EntryKind,
        credits: u64,
        subject: Option<&Arc<str>>,
        token: Option<&Arc<str>>,
    ) {
        if credits == 0 && kind != EntryKind::Unknown {
            return;
        }
        let sign = if matches!(kind, EntryKind::Charge | EntryKind::Lapse) { -1 } else { 1 };
        self.entries.push(LedgerEntry {
            at: to_time(self.now),
            kind,
            amount: sign * credits.cast_signed(),
            balance: self.account.balance(),
            subject: subject.cloned(),
            token_id: token.cloned(),
        });
    }

    pub fn save(self, tables: &mut dyn Tables) -> Result<()> {
        let Self { name, mut account, stored, entries, .. } = self;
        for entry in entries {
            let posting = Posting { account: name.clone(), previous: account.last_posting, entry };
            account.last_posting = Some(tables.post(posting)?);
        }
        if stored.as_ref() == Some(&account) { Ok(()) } else { tables.put_account(&name, account) }
    }
}
