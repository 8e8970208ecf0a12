//! Admission: a call takes all that it needs, or nothing.

use std::sync::Arc;
use std::sync::atomic::Ordering;

use serde_json::{Map, Value};
use tokio::time::Instant;
use toolcat_spec::{Concurrency, ToolLimits};

use super::permit::Tab;
use super::rules::{self, Subject};
use super::slots::{self, Turn};
use super::{Limiter, Permit, Shared, origin, paging};
use crate::store::StoreError;
use crate::store::claim::{Claim, Lease, Verdict};
use crate::{Caller, Refusal};

/// A call that asks to run.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Request<'a> {
    pub caller: &'a Caller,
    /// Its MCP session, if the revision has them.
    pub session: Option<&'a Arc<str>>,
    /// A position in the contract's tools.
    pub tool: usize,
    /// Arguments that fit the tool's schema.
    pub arguments: &'a Map<String, Value>,
}

impl Limiter {
    /// Takes all that the call needs, waiting in its tool's queue if it may. Dropping the future
    /// gives everything back, but for its place in the rate windows if it had just been admitted.
    pub(crate) async fn admit(&self, request: Request<'_>) -> Result<Permit, Refusal> {
        let Request { caller, session, tool, arguments } = request;
        let (subject, tool) = (&self.0.subjects[tool], &self.0.contract.tools[tool]);
        let mut permit = self.admit_to(subject, &tool.limits, caller, session, arguments).await?;
        permit.idempotent = tool.idempotent;
        Ok(permit)
    }

    pub(super) async fn admit_to(
        &self,
        subject: &Subject,
        limits: &ToolLimits,
        caller: &Caller,
        session: Option<&Arc<str>>,
        arguments: &Map<String, Value>,
    ) -> Result<Permit, Refusal> {
        let Shared { rules, slots, closed, .. } = &*self.0;
        if closed.load(Ordering::Relaxed) {
            return Err(Refusal::unavailable());
        }
        let plan = self.plan_of(caller);
        if let Some(paging) = &limits.paging {
            paging::check(paging, plan, arguments)?;
        }
        let mut permit =
            Permit { cost: limits.cost, idempotent: false, balance: None, tab: None, seat: None };
        let policy = &rules.catalog.policy;
        let takes_slots = limits.concurrency.is_some() || !policy.concurrency.is_empty();
        let counts = rules.counts(plan, subject);
        if !takes_slots && !counts {
            return Ok(permit);
        }
        let origin = origin(caller, session);
        #[cfg(feature = "redis")]
        if let Some(redis) = self.0.counts.redis() {
            let claim = rules.claim(&origin, plan, subject, limits, arguments);
            Box::pin(self.take_shared(redis, claim, subject, limits.concurrency.as_ref(), &mut permit))
                .await?;
            return Ok(permit);
        }
        let claim = counts.then(|| rules.claim(&origin, plan, subject, limits, arguments));
        if takes_slots {
            let (seat, turn) = slots.enter(policy, &origin, limits.concurrency.as_ref())?;
            permit.seat = Some(seat);
            if let Some((turn, concurrency)) = turn.zip(limits.concurrency.as_ref()) {
                // Boxed, so that the many calls that never wait carry no timer.
                Box::pin(self.queue(turn, concurrency, claim.clone())).await?;
            }
        }
        if let Some(claim) = claim {
            self.take(claim, subject, &mut permit).await?;
        }
        Ok(permit)
    }

    /// Waits for a slot. The call holds no rate, quota or credits meanwhile, but one that lacks them
    /// already is told at once.
    async fn queue(
        &self,
        turn: Turn,
        concurrency: &Concurrency,
        claim: Option<Claim>,
    ) -> Result<(), Refusal> {
        let turn = tokio::time::timeout(concurrency.queue, turn);
        if let Some(claim) = claim
            && let Ok(verdict) = self.0.counts.preview(claim).wait().await
        {
            rules::longest(verdict.obstacles)?;
        }
        match turn.await {
            Ok(granted) => granted.map_err(|_| Refusal::unavailable()),
            Err(_) => Err(slots::lane_full(&self.0.rules.catalog.policy, concurrency)),
        }
    }

    /// Takes the call's rates, quotas and credits in one step.
    async fn take(&self, mut claim: Claim, subject: &Subject, permit: &mut Permit) -> Result<(), Refusal> {
        let needs_store = self.open_tab(&mut claim, subject, false, permit);
        let verdict = self.0.counts.admit(claim).wait().await;
        self.conclude(verdict, needs_store, permit)
    }

    /// Gives the claim a lease if it holds anything, and says whether the call depends on the store.
    pub(super) fn open_tab(
        &self,
        claim: &mut Claim,
        subject: &Subject,
        holds_seats: bool,
        permit: &mut Permit,
    ) -> bool {
        let Shared { rules, counts, .. } = &*self.0;
        let priced = claim.credits > 0;
        let lease = (holds_seats || priced || !claim.quotas.is_empty()).then(|| counts.lease_id());
        if rules.durable || holds_seats {
            claim.lease = lease.map(|id| Lease { id, subject: subject.name.clone() });
            // Before the store answers, so that a call that is dropped meanwhile frees its hold.
            let (limiter, origin, subject) = (self.clone(), claim.origin.clone(), subject.name.clone());
            permit.tab =
                Some(Tab { limiter, origin, subject, lease, priced, ran: false, opened: Instant::now() });
        }
        lease.is_some() || !claim.windows.is_empty()
    }

    pub(super) fn conclude(
        &self,
        verdict: Result<Verdict, StoreError>,
        needs_store: bool,
        permit: &mut Permit,
    ) -> Result<(), Refusal> {
        let admitted = match verdict {
            Ok(verdict) => {
                permit.balance = self.0.rules.catalog.bills.then_some(verdict.balance);
                rules::longest(verdict.obstacles)
            }
            Err(_) if needs_store => Err(Refusal::unavailable()),
            Err(_) => Ok(()),
        };
        match &mut permit.tab {
            Some(tab) if admitted.is_ok() => tab.ran = true,
            tab => *tab = None,
        }
        admitted
    }
}
