//! Admission on a store that replicas share, which has the slots and the queues too.

use std::sync::Arc;
use std::sync::atomic::Ordering;

use tokio::time::{Instant, timeout};
use toolcat_spec::{Concurrency, ConcurrencyCap, Policy};

use super::rules::{Subject, caps_of, owner};
use super::slots::{cap_full, lane_full};
use super::{Limiter, Permit};
use crate::Refusal;
use crate::store::claim::{Claim, Origin};
use crate::store::redis::{Redis, Seat};

impl Limiter {
    /// Takes the call's slots, rates, quotas and credits in one step, and again after a wait.
    pub(super) async fn take_shared(
        &self,
        redis: &Redis,
        mut claim: Claim,
        subject: &Subject,
        concurrency: Option<&Concurrency>,
        permit: &mut Permit,
    ) -> Result<(), Refusal> {
        let policy = &self.0.rules.catalog.policy;
        let mut seats = cap_seats(policy, &claim.origin);
        seats.extend(concurrency.map(|own| lane_seat(policy, &claim.origin, own)));
        let needs_store = self.open_tab(&mut claim, subject, !seats.is_empty(), permit);
        let arrived = Instant::now();
        loop {
            if let Some(verdict) = redis.admit_seated(claim.clone(), &seats).wait().await.transpose() {
                return self.conclude(verdict, needs_store, permit);
            }
            let Some((own, lease)) = concurrency.zip(claim.lease.as_ref()) else {
                return Err(Refusal::unavailable());
            };
            let patience = own.queue.saturating_sub(arrived.elapsed());
            timeout(patience, redis.turn(lease.id)).await.map_err(|_| lane_full(policy, own))?;
            if self.0.closed.load(Ordering::Relaxed) {
                return Err(Refusal::unavailable());
            }
        }
    }

    /// These caps with the calls of all replicas, if the store counts them.
    pub(super) async fn with_shared_use<'a>(
        &self,
        caps: Vec<(&'a ConcurrencyCap, u32)>,
        claim: Claim,
    ) -> Result<Vec<(&'a ConcurrencyCap, u32)>, Refusal> {
        let Some(redis) = self.0.counts.redis() else { return Ok(caps) };
        let seats = cap_seats(&self.0.rules.catalog.policy, &claim.origin);
        let used = redis.occupancy(claim, seats).wait().await.map_err(|_| Refusal::unavailable())?;
        Ok(caps.into_iter().map(|(cap, _)| cap).zip(used).collect())
    }
}

fn cap_seats(policy: &Policy, origin: &Arc<Origin>) -> Vec<Seat> {
    let seat = |(position, cap): (usize, &ConcurrencyCap)| Seat {
        counter: format!(
            "cap {}",
            policy.concurrency[..position].iter().filter(|other| other.per == cap.per).count()
        ),
        owner: owner(cap.per, origin),
        max: cap.max,
        is_lane: false,
        queues: false,
        refusal: cap_full(cap),
    };
    caps_of(policy, origin).map(seat).collect()
}

fn lane_seat(policy: &Policy, origin: &Arc<Origin>, own: &Concurrency) -> Seat {
    let lane = &policy.lanes[own.lane];
    Seat {
        counter: format!("{} {}", if lane.shared { "lane" } else { "tool" }, lane.name),
        owner: owner(lane.per, origin),
        max: lane.max,
        is_lane: true,
        queues: !own.queue.is_zero(),
        refusal: lane_full(policy, own),
    }
}
