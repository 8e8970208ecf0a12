//! Admission: a call takes all that it needs, or nothing.

use std::sync::Arc;
use std::time::Duration;

use serde_json::{Map, Value};
use tokio::time::{Instant, timeout};
use toolcat_spec::Tool;

use super::permit::PendingSettlement;
use super::rules::{self, Subject};
use super::{Admission, Permit, Shared, origin, paging};
use crate::store::StoreError;
use crate::store::claim::{Claim, Decision};
use crate::{Caller, Refusal};

impl Admission {
    /// Takes all that the call needs, waiting in its tool's queue if it may. Dropping the future
    /// gives everything back, but for its place in the rate windows if it had just been admitted.
    pub async fn admit(
        &self,
        tool: &Tool,
        subject: &Subject,
        caller: &Caller,
        session: Option<&Arc<str>>,
        arguments: &Map<String, Value>,
    ) -> Result<Permit, Refusal> {
        let (Shared { rules, counts, .. }, limits) = (&*self.0, &tool.limits);
        if self.is_closed() {
            return Err(Refusal::unavailable());
        }
        let plan = self.plan_of(caller);
        if let Some(paging) = &limits.paging {
            paging::check(paging, plan, arguments)?;
        }
        let mut permit =
            Permit { cost: limits.cost, idempotent: tool.idempotent, balance: None, pending: None };
        if !rules.limit(plan, subject) {
            return Ok(permit);
        }
        let mut claim = rules.claim(&origin(caller, session), plan, subject, limits, arguments);
        claim.lease = (claim.takes_hold() || !claim.slots.is_empty()).then(|| counts.new_lease());
        let claim = Arc::new(claim);
        // Before the store answers, so that a call that is dropped meanwhile frees what it took.
        permit.pending =
            (rules.durable || claim.lease.is_some()).then(|| PendingSettlement::new(self, &claim));

        let queue = limits.concurrency.as_ref().map(|own| own.queue).filter(|queue| !queue.is_zero());
        let arrived = queue.map(|_| Instant::now());
        let decision = loop {
            match counts.admit(claim.clone()).wait().await {
                Ok(Decision { is_queued: true, refusals, .. }) if refusals.is_empty() => {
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
    ) -> Result<Permit, Refusal> {
        let Shared { rules, counts, .. } = &*self.0;
        let admitted = match decision {
            Ok(decision) => {
                permit.balance = rules.catalog.bills.then_some(decision.balance);
                rules::longest(decision.refusals)
            }
            // A call that only wanted to know its balance runs while the store is down.
            Err(_) if !claim.has_counts() && (claim.slots.is_empty() || !counts.is_shared()) => Ok(()),
            Err(_) => Err(Refusal::unavailable()),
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
