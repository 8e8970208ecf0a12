//! An account's credits, and how they change.

use std::sync::Arc;

use toolcat_spec::Period;

use super::calendar::end_of;
use super::claim::Grants;
use super::error::Result;
use super::tables::{Hold, Posting, Tables};
use super::{EntryKind, LedgerEntry};
use crate::clock::Micros;

/// The highest balance: the largest whole number that every JSON reader takes exactly.
pub(super) const MAX_BALANCE: u64 = (1 << 53) - 1;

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

    /// Adds credits that do not lapse, or takes credits away, those first. It gives the new entry.
    pub fn change(&mut self, kind: EntryKind, amount: i64, subject: Option<&Arc<str>>) -> &mut LedgerEntry {
        let lasting = self.account.lasting.cast_signed() + amount;
        self.account.lasting = lasting.max(0).unsigned_abs();
        self.account.monthly -= lasting.min(0).unsigned_abs();
        self.push(kind, amount, subject)
    }

    /// Frees what a call reserved and charges part of it, first from the credits that would lapse.
    pub fn release(&mut self, hold: &Hold, charge: u64, units: u64) {
        let charge = charge.min(self.account.balance());
        let monthly = charge.min(self.account.monthly);
        self.account.monthly -= monthly;
        self.account.lasting -= charge - monthly;
        self.account.reserved = self.account.reserved.saturating_sub(hold.credits);
        if charge > 0 {
            let entry = self.push(EntryKind::Charge, -charge.cast_signed(), Some(&hold.subject));
            (entry.token_id, entry.units) = (Some(hold.token.clone()), units.min(MAX_BALANCE));
        }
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
        let sign = if kind == EntryKind::Lapse { -1 } else { 1 };
        self.push(kind, sign * credits.cast_signed(), subject).token_id = token.cloned();
    }

    fn push(&mut self, kind: EntryKind, amount: i64, subject: Option<&Arc<str>>) -> &mut LedgerEntry {
        let (entry, last) = (LedgerEntry::new(self.name.clone(), self.now, kind, amount), self.entries.len());
        self.entries.push(LedgerEntry {
            balance: self.account.balance(),
            subject: subject.cloned(),
            ..entry
        });
        &mut self.entries[last]
    }

    pub fn save(self, tables: &mut dyn Tables) -> Result<()> {
        let Self { name, mut account, stored, entries, .. } = self;
        for entry in entries {
            let posting = Posting { previous: account.last_posting, entry };
            account.last_posting = Some(tables.post(posting)?);
        }
        if stored.as_ref() == Some(&account) { Ok(()) } else { tables.put_account(&name, account) }
    }
}
