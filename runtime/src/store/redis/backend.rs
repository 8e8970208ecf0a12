//! Redis as a [`Backend`]. Each method starts a job on the store's thread.

use std::fmt;
use std::sync::Arc;

use redis::cmd;

use super::Redis;
use crate::store::backend::{Backend, Durability, Registration, Step, StepOutput, Subscriber};
use crate::store::claim::{Claim, Decision, Settlement, Usage};
use crate::store::error::Result;
use crate::store::records::{RecordKey, RecordUpdate};
use crate::store::tokens::{Credential, TokenHash};
use crate::store::transfer::Rows;
use crate::store::{Pending, ReadSet, StoreError, steps};
use crate::{BoxFuture, Clock, lock};

impl Backend for Redis {
    fn is_shared(&self) -> bool {
        true
    }

    fn set_clock(&self, clock: Clock) {
        *lock(&self.clock) = clock;
    }

    fn register(&self, Registration { step, version, bills, .. }: Registration) -> Result<StepOutput> {
        if bills {
            self.shared.link.require_durable()?;
        }
        let (job, (answer, answered)) = (self.job(), std::sync::mpsc::channel());
        self.runtime.spawn(async move {
            answer.send(match job.step(Durability::Write, &ReadSet::Catalog, &*step).await {
                Ok(output) => job.link().show_version(&version).await.map(|()| output),
                Err(error) => Err(error),
            })
        });
        answered.recv().map_err(|error| StoreError::unavailable(error.to_string()))?
    }

    fn admit(&self, claim: Arc<Claim>) -> Pending<Decision> {
        self.start_admission(claim)
    }

    fn wait_for_slot(&self, lease: i64) -> BoxFuture<'_, ()> {
        Box::pin(self.shared.calls.wait(lease))
    }

    /// An admission that fails has given back its slots itself.
    fn withdraw(&self, _: i64) {}

    fn reserve(&self, claim: Arc<Claim>, credits: u64) -> Pending<Option<u64>> {
        let call = claim.lease.and_then(|lease| self.shared.calls.find(lease));
        self.start(
            |job| async move { job.reserve(&*call.ok_or_else(steps::no_hold)?, &claim, credits).await },
        )
    }

    fn settle(&self, settlement: Settlement) -> Pending<Option<u64>> {
        self.start_settlement(settlement)
    }

    fn inspect(&self, claim: Claim) -> Pending<Usage> {
        self.start(|job| async move { job.inspect(&claim).await })
    }

    fn manage(&self, durability: Durability, reads: ReadSet, step: Step) -> Pending<StepOutput> {
        self.start(|job| async move {
            let step = job.step(durability, &reads, &*step);
            if durability == Durability::Durable {
                job.link().replicated(None, step).await
            } else {
                step.await
            }
        })
    }

    fn fill(&self, rows: Arc<Rows>) -> Pending<()> {
        self.start(|job| async move { job.link().replicated(None, job.fill(&rows)).await })
    }

    fn look_up(&self, hash: TokenHash) -> Pending<Option<Credential>> {
        self.start(|job| async move { job.look_up(&hash).await })
    }

    fn token_changes(&self) -> Option<i64> {
        None
    }

    fn record(&self, key: RecordKey) -> Pending<Option<String>> {
        self.start(|job| async move { job.read_record(&key).await })
    }

    fn compare_and_set(&self, expected: Option<String>, update: RecordUpdate) -> Pending<bool> {
        self.start(|job| async move { job.swap_record(expected, &update).await })
    }

    fn notify(&self, message: String) {
        self.start(|job| async move {
            job.link().send::<()>(cmd("PUBLISH").arg(&job.link().channel).arg(message)).await
        });
    }

    fn subscribe(&self, subscriber: Subscriber) {
        lock(&self.shared.subscribers).push(subscriber);
    }

    #[cfg(feature = "http")]
    fn session(&self, request: crate::store::SessionRequest<'_>) -> Pending<Option<String>> {
        self.start_session_request(request)
    }

    /// It makes a write that expires at once, as a Redis that is out of memory still answers a read.
    #[cfg(feature = "http")]
    fn probe(&self) -> Pending<()> {
        self.start(|job| async move {
            job.link().send(cmd("SET").arg(job.address().key("probe")).arg(&["", "PX", "1"])).await
        })
    }

    fn flush(&self) -> Pending<()> {
        self.shared.calls.wake_all();
        self.start(|job| async move {
            job.shared.finish_jobs(1).await;
            Ok(())
        })
    }
}

impl fmt::Debug for Redis {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.shared.link.address.name)
    }
}
