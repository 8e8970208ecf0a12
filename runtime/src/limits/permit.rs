//! What an admitted call holds, and what each way of ending costs it.

use std::sync::Arc;

use tokio::time::Instant;
use toolcat_spec::Cost;

use super::Limiter;
use super::slots::Seat;
use crate::Refusal;
use crate::store::Pending;
use crate::store::claim::{Origin, Settlement};

/// What an admitted call holds. Dropping it unsettled is [`Outcome::Failed`].
#[derive(Debug)]
#[must_use]
pub struct Permit {
    pub(super) cost: Cost,
    /// Whether the call can be repeated without applying its effect twice.
    pub(crate) idempotent: bool,
    /// The balance when the call was admitted, if the catalog bills.
    pub(super) balance: Option<u64>,
    pub(super) tab: Option<Tab>,
    pub(super) seat: Option<Seat>,
}

/// A call's open business with a durable or shared store.
#[derive(Debug)]
pub(super) struct Tab {
    pub limiter: Limiter,
    pub origin: Arc<Origin>,
    pub subject: Arc<str>,
    pub lease: Option<i64>,
    /// Whether it has reserved credits.
    pub priced: bool,
    /// False until the call has heard that it is admitted.
    pub ran: bool,
    pub opened: Instant,
}

/// How an admitted call ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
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

    pub(crate) fn price(self, cost: Cost) -> u64 {
        match self {
            Self::Success { work } => cost.for_work(work),
            Self::Cancelled { work } => Cost { base: 0, ..cost }.for_work(work),
            Self::Failed | Self::Unknown => 0,
        }
    }
}

impl Permit {
    /// Ends the call. A charge is durable when this returns `Ok`; on `Err` nothing was charged, and
    /// the result must not be sent. The refusal is retryable only for the route of an idempotent tool.
    /// Dropping the future does not stop the settlement.
    pub fn settle(
        mut self,
        outcome: Outcome,
    ) -> impl Future<Output = Result<Receipt, Refusal>> + Send + 'static {
        let cost = outcome.price(self.cost);
        let admitted_with = self.balance;
        let charged_since = self.tab.as_ref().filter(|tab| cost > 0 && tab.priced).map(|tab| tab.opened);
        let idempotent = self.idempotent;
        let pending = self.end(outcome);
        async move {
            let Some(pending) = pending else { return Ok(Receipt { cost, balance: admitted_with }) };
            match (pending.wait().await, charged_since) {
                (Ok(Some(balance)), _) => Ok(Receipt { cost, balance: admitted_with.and(Some(balance)) }),
                (_, Some(_)) if idempotent => Err(Refusal::unavailable()),
                (_, Some(opened)) => Err(Refusal::unsettled(opened.elapsed())),
                (_, None) => Ok(Receipt { cost, balance: None }),
            }
        }
    }

    /// Ends the call without waiting for the store, for use in `Drop`.
    pub(crate) fn abandon(mut self, outcome: Outcome) {
        self.end(outcome);
    }

    fn end(&mut self, outcome: Outcome) -> Option<Pending<Option<u64>>> {
        let pending = self.tab.take().and_then(|tab| tab.close(outcome, self.cost));
        // Only now, so that the call that gets the slot finds what this one gives back.
        self.seat = None;
        pending
    }
}

impl Drop for Permit {
    fn drop(&mut self) {
        self.end(Outcome::Failed);
    }
}

impl Tab {
    fn close(self, outcome: Outcome, cost: Cost) -> Option<Pending<Option<u64>>> {
        let Self { limiter, origin, subject, lease, priced, ran, .. } = self;
        let unknown = outcome == Outcome::Unknown && limiter.0.rules.durable;
        if lease.is_none() && !unknown {
            return None;
        }
        let charge = if priced { outcome.price(cost) } else { 0 };
        let unpaid = priced && ran && charge == 0 && !matches!(outcome, Outcome::Success { .. });
        let windows = if unpaid { limiter.0.rules.unpaid_windows(&origin).collect() } else { Vec::new() };
        let spends_quotas = matches!(outcome, Outcome::Success { .. } | Outcome::Cancelled { .. });
        Some(limiter.0.counts.settle(Settlement {
            origin,
            subject,
            lease,
            charge,
            spends_quotas,
            unknown,
            windows,
        }))
    }
}
