//! Admission: a call takes all that it needs, or nothing.

use std::sync::Arc;
use std::time::Duration;

use serde_json::{Map, Value};
use tokio::time::{Instant, timeout};
use toolcat_spec::Tool;

use super::permit::PendingSettlement;
use super::rules::{self, Subject};
use super::{Admission, Controls, Permit, Reserved, Shared, origin, paging};
use crate::store::StoreError;
use crate::store::claim::{Claim, Decision};
use crate::store::records::RecordKey;
use crate::{Caller, Refusal};

/// A call that asks to be admitted.
pub(crate) struct Applicant<'a> {
    pub tool: &'a Tool,
    pub subject: &'a Subject,
    pub caller: &'a Caller,
    pub session: Option<&'a Arc<str>>,
    pub arguments: &'a Map<String, Value>,
    pub controls: &'a Controls,
    /// The record that an earlier call has left if this one repeats it.
    pub repeats: Option<RecordKey>,
}

/// Why a call is not admitted.
pub(crate) enum Rejected {
    Refused(Refusal),
    /// The record of [`Applicant::repeats`] exists.
    Repeat,
}

impl From<Refusal> for Rejected {
    fn from(refusal: Refusal) -> Self {
        Self::Refused(refusal)
    }
}

impl Admission {
    /// Takes all that the call needs, waiting in its tool's queue if it may. Dropping the future
    /// gives everything back, but for its place in the rate windows if it had just been admitted.
    pub async fn admit(&self, applicant: Applicant<'_>) -> Result<Permit, Rejected> {
        let Applicant { tool, subject, caller, session, arguments, controls, repeats } = applicant;
        let (Shared { rules, counts, store, .. }, limits) = (&*self.0, &tool.limits);
        if self.is_closed() {
            return Err(Refusal::unavailable().into());
        }
        let entitlement = self.entitlement(caller, controls);
        if let Some(paging) = &limits.paging {
            paging::check(paging, entitlement.plan, arguments)?;
        }
        let mut permit = Permit::new(subject.cost(entitlement.plan), tool.idempotent);
        permit.usage = store.clone().map(|store| (store, caller.account.clone(), subject.name.clone()));
        if !rules.limit(entitlement, subject) && repeats.is_none() {
            return Ok(permit);
        }
        let mut claim = Claim {
            repeats,
            ..rules.claim(&origin(caller, session), entitlement, subject, limits, arguments)
        };
        claim.lease = (claim.takes_hold() || !claim.slots.is_empty()).then(|| counts.new_lease());
        let claim = Arc::new(claim);
        // Before the store answers, so that a call that is dropped meanwhile frees what it took.
        permit.pending =
            (rules.durable || claim.lease.is_some()).then(|| PendingSettlement::new(self, &claim));

        let is_partial = claim.credits > 0 && claim.credits < permit.cost.max;
        permit.reserved =
            is_partial.then(|| Reserved::new(counts.clone(), claim.clone(), permit.cost).into());

        let queue = limits.concurrency.as_ref().map(|own| own.queue).filter(|queue| !queue.is_zero());
        let arrived = queue.map(|_| Instant::now());
        let decision = loop {
            match counts.admit(claim.clone()).wait().await {
                Ok(decision) if decision.is_queued && decision.is_granted() => {
                    let left =
                        queue.zip(arrived).map(|(queue, arrived)| queue.saturating_sub(arrived.elapsed()));
                    // Boxed, so that the many calls that never wait carry no timer.
                    Box::pin(self.wait_for_slot(&claim, left.unwrap_or_default())).await?;
                }
                decision => break decision,
            }
        };
        self.conclude(&claim, decision, permit)
    }

    /// The call holds no rate, quota or credits while it waits.
    async fn wait_for_slot(&self, claim: &Claim, longest: Duration) -> Result<(), Refusal> {
        let (lease, slot) = claim.lease.zip(claim.queue_slot()).ok_or_else(Refusal::unavailable)?;
        if !self.is_closed() {
            timeout(longest, self.0.counts.wait_for_slot(lease)).await.map_err(|_| slot.refusal())?;
        }
        if self.is_closed() { Err(Refusal::unavailable()) } else { Ok(()) }
    }

    fn conclude(
        &self,
        claim: &Claim,
        decision: Result<Decision, StoreError>,
        mut permit: Permit,
    ) -> Result<Permit, Rejected> {
        let Shared { rules, counts, .. } = &*self.0;
        let admitted = match decision {
            Ok(Decision { is_repeat: true, .. }) => Err(Rejected::Repeat),
            Ok(decision) => {
                permit.balance = rules.catalog.bills.then_some(decision.balance);
                rules::longest(decision.refusals).map_err(Into::into)
            }
            // A call that only wanted to know its balance runs while the store is down.
            Err(_) if !claim.has_counts() && (claim.slots.is_empty() || !counts.is_shared()) => Ok(()),
            Err(_) => Err(Refusal::unavailable().into()),
        };
        match &mut permit.pending {
            Some(pending) if admitted.is_ok() => pending.ran = true,
            pending => {
                *pending = None;
                claim.lease.inspect(|lease| counts.withdraw(*lease));
            }
        }
        admitted.map(|()| permit)
    }
}
