//! The permit that admission gives a call, and the price of each way that the call can end.

use std::sync::Arc;

use tokio::time::Instant;
use toolcat_spec::Cost;

use super::{Admission, Reserved};
use crate::store::Pending;
use crate::store::claim::{Claim, KeptRecord, Settlement};
use crate::{Refusal, Store};

/// A permit to run one call, from [`Route::admit`](crate::limits::Route::admit). It holds the call's
/// slots and reserved credits until it is settled. Dropping it unsettled is [`Outcome::Failed`].
#[derive(Debug)]
#[must_use]
pub struct Permit {
    pub(super) cost: Cost,
    /// Whether the call can be repeated without applying its effect twice.
    pub(super) idempotent: bool,
    /// The balance when the call was admitted, if the catalog bills.
    pub(super) balance: Option<u64>,
    pub(super) pending: Option<PendingSettlement>,
    /// Its credits, if it has reserved less than it can cost.
    pub(crate) reserved: Option<Arc<Reserved>>,
    /// The part of its price that is not charged, as it is waived or an earlier try has paid it.
    pub(crate) discount: u64,
    /// What its settlement keeps for a repeat.
    pub(crate) record: Option<Box<KeptRecord>>,
    /// The store, the account and the name that it is counted under if it is free.
    pub(super) usage: Option<(Store, Arc<str>, Arc<str>)>,
}

/// What the store must be told when a call ends.
#[derive(Debug)]
pub(super) struct PendingSettlement {
    admission: Admission,
    claim: Arc<Claim>,
    /// When the call reserved credits, if it did.
    reserved_at: Option<Instant>,
    /// False until the call has heard that it is admitted.
    pub ran: bool,
}

/// How an admitted call ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Outcome {
    /// It succeeded, having reported this many units of work.
    Success {
        /// The units.
        work: u64,
    },
    /// It was a read, and the client cancelled it after this many units of work. It pays for those,
    /// but not the base price.
    Cancelled {
        /// The units.
        work: u64,
    },
    /// Its handler failed or panicked, or a read reached its time limit.
    Failed,
    /// It was a write that was stopped, and may have been applied.
    Unknown,
}

/// What a call cost.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Receipt {
    /// Its price in credits.
    pub cost: u64,
    /// The credits left, if the catalog bills.
    pub balance: Option<u64>,
}

impl Outcome {
    /// Of a call that the server stops: at its time limit, or by a shutdown.
    pub(crate) fn stopped(reads: bool) -> Self {
        if reads { Self::Failed } else { Self::Unknown }
    }

    /// Of a call that is dropped while it runs. Unless a shutdown does that, its client has gone.
    pub(crate) fn dropped(reads: bool, by_shutdown: bool, work: u64) -> Self {
        if reads && !by_shutdown { Self::Cancelled { work } } else { Self::stopped(reads) }
    }

    fn price(self, cost: Cost) -> u64 {
        match self {
            Self::Success { work } => cost.for_work(work),
            Self::Cancelled { work } => Cost { base: 0, ..cost }.for_work(work),
            Self::Failed | Self::Unknown => 0,
        }
    }
}

impl Permit {
    pub(super) fn new(cost: Cost, idempotent: bool) -> Self {
        let (balance, pending, reserved, discount, record, usage) = Default::default();
        Self { cost, idempotent, balance, pending, reserved, discount, record, usage }
    }

    /// Reserves the price of this many units of work in all, if the tool's price has `reserve`. A call is never
    /// charged more than it has reserved.
    ///
    /// # Errors
    ///
    /// `INSUFFICIENT_CREDITS` if the account has too few. The call keeps what it had reserved.
    pub async fn reserve_work(&self, units: u64) -> Result<(), Refusal> {
        if let Some(reserved) = &self.reserved { reserved.cover_work(units).await } else { Ok(()) }
    }

    /// Makes the call free, however it ends.
    pub fn waive_charge(&mut self) {
        self.discount = u64::MAX;
    }

    /// What this outcome would cost if the call had reserved enough.
    pub(crate) fn full_price(&self, outcome: Outcome) -> u64 {
        outcome.price(self.cost).saturating_sub(self.discount)
    }

    pub(crate) fn price(&self, outcome: Outcome) -> u64 {
        self.full_price(outcome).min(self.reserved.as_ref().map_or(u64::MAX, |reserved| reserved.credits()))
    }

    /// Whether its settlement goes to the store, and so can write a [record](Self::record).
    pub(crate) fn is_settled_in_store(&self) -> bool {
        self.pending.is_some()
    }

    /// Ends the call. A charge is durable when this returns `Ok`; on `Err` nothing was charged, and
    /// the result must not be sent. The refusal is retryable only for the route of an idempotent tool.
    /// Dropping the future does not stop the settlement.
    pub fn settle(
        mut self,
        outcome: Outcome,
    ) -> impl Future<Output = Result<Receipt, Refusal>> + Send + 'static {
        let cost = self.price(outcome);
        let admitted_with = self.balance;
        let charged_since =
            self.pending.as_ref().and_then(|pending| pending.reserved_at).filter(|_| cost > 0);
        let has_hold = self.pending.as_ref().is_some_and(|pending| pending.claim.takes_hold());
        let idempotent = self.idempotent;
        let pending = self.end(outcome);
        async move {
            let Some(pending) = pending else { return Ok(Receipt { cost, balance: admitted_with }) };
            match (pending.wait().await, charged_since) {
                (Ok(Some(balance)), _) => Ok(Receipt { cost, balance: admitted_with.and(Some(balance)) }),
                (_, Some(_)) if idempotent => Err(Refusal::unavailable()),
                (_, Some(opened)) => Err(Refusal::unsettled(opened.elapsed())),
                (_, None) => Ok(Receipt { cost, balance: admitted_with.filter(|_| !has_hold) }),
            }
        }
    }

    /// Ends the call without waiting for the store, for use in `Drop`.
    pub(crate) fn abandon(mut self, outcome: Outcome) {
        self.end(outcome);
    }

    fn end(&mut self, outcome: Outcome) -> Option<Pending<Option<u64>>> {
        let is_priced = self.pending.as_ref().is_some_and(|pending| pending.claim.credits > 0);
        let charge = if is_priced { self.price(outcome) } else { 0 };
        if let (Some((store, account, name)), Outcome::Success { work }, 0) =
            (self.usage.take(), outcome, charge)
        {
            store.count_free_call(&account, &name, work);
        }
        self.pending.take()?.settle(outcome, charge, self.record.take().map(|record| *record))
    }
}

impl Drop for Permit {
    fn drop(&mut self) {
        self.end(Outcome::Failed);
    }
}

impl PendingSettlement {
    pub fn new(admission: &Admission, claim: &Arc<Claim>) -> Self {
        let reserved_at = (claim.credits > 0).then(Instant::now);
        Self { admission: admission.clone(), claim: claim.clone(), reserved_at, ran: false }
    }

    fn settle(
        self,
        outcome: Outcome,
        charge: u64,
        record: Option<KeptRecord>,
    ) -> Option<Pending<Option<u64>>> {
        let Self { admission, claim, ran, .. } = self;
        let unknown = outcome == Outcome::Unknown && admission.0.rules.durable;
        if claim.lease.is_none() && !unknown && record.is_none() {
            return None;
        }
        let unpaid = claim.credits > 0 && ran && charge == 0 && !matches!(outcome, Outcome::Success { .. });
        let windows =
            if unpaid { admission.0.rules.unpaid_windows(&claim.origin).collect() } else { Vec::new() };
        let (spends_quotas, units) = match outcome {
            Outcome::Success { work } | Outcome::Cancelled { work } => (true, work),
            Outcome::Failed | Outcome::Unknown => (false, 0),
        };
        let settlement = Settlement { claim, charge, units, spends_quotas, unknown, windows, record };
        Some(admission.0.counts.settle(settlement))
    }
}
