//! A call is never applied or charged twice.
//!
//! A call that may be repeated leaves a record in the store: first a marker that it runs, and then its result,
//! in the same commit as its charge. A repeat finds the record, and waits for the result.
//!
//! A call with an idempotency key writes its marker before it is admitted. A call with none writes nothing
//! unless its answer cannot be [delivered](Delivery), so that the many calls that are answered cost no write.

mod allowance;
mod identity;
mod record;
mod tracker;

use std::sync::Arc;
use std::time::Duration;

use tokio::time::{Instant, sleep};
use toolcat_spec::Builtin;

pub(super) use self::allowance::Allowances;
pub(super) use self::record::KeptResult;
use self::record::{Kept, Record, is_retry_safe};
pub(crate) use self::tracker::{Delivery, Tracker};
pub(super) use self::tracker::{HEARTBEAT, SILENCE};
use super::jobs::Job;
use super::{CallResult, Invocation};
use crate::admission::{Outcome, Permit};
use crate::error::ErrorBuilder;

/// The first and the longest pause between two looks at the call that a repeat has joined.
const POLL_INTERVALS: [Duration; 2] = [Duration::from_millis(5), Duration::from_millis(200)];

/// How long a repeat waits for a silent call to speak again, as it does when the store comes back.
pub(super) const GRACE: Duration = Duration::from_secs(1);

impl Invocation {
    /// Writes the marker of a call that has a key. The error is the answer of a repeat.
    pub(super) async fn claim_key(&self, tracker: &Arc<Tracker>) -> Result<(), CallResult> {
        let account = &self.context.request.caller.account;
        loop {
            let room = self.pipeline.allowances.require_room(account, tracker.store().now());
            if room.is_ok() && tracker.mark().await.map_err(|_| self.refused(ErrorBuilder::unavailable()))? {
                return Ok(());
            }
            // A replay needs no room.
            match (self.join(tracker).await?, room) {
                (Joined::Own, _) => return Ok(()),
                (_, Err(refusal)) => return Err(self.refused(self.describe(&refusal))),
                _ => {}
            }
        }
    }

    /// Waits for the earlier call whose record is in the store. The error is this call's answer.
    pub(super) async fn join(&self, tracker: &Tracker) -> Result<Joined, CallResult> {
        let unavailable = || self.refused(ErrorBuilder::unavailable());
        let (mut pause, mut silent_since) = (POLL_INTERVALS[0], None);
        loop {
            let Some(text) = tracker.read().await.map_err(|_| unavailable())? else {
                return Ok(if pause > POLL_INTERVALS[0] { Joined::Ended } else { Joined::Nothing });
            };
            let record = Record::parse(&text).ok_or_else(unavailable)?;
            if tracker.is_own(&text) {
                return Ok(Joined::Own);
            }
            if !tracker.has_fingerprint(&record.fingerprint) {
                return Err(self.refused(ErrorBuilder::new(Builtin::IdempotencyConflict.id())));
            }
            let replay = match record.kept {
                // Nobody hears this repeat's answer, and a later one may take the record.
                _ if tracker.is_lost() => return Err(unavailable()),
                Kept::Paid(credits)
                    if tracker.take_over(text.clone(), credits).await.map_err(|_| unavailable())? =>
                {
                    return Ok(Joined::Ended);
                }
                Kept::Paid(_) => continue,
                Kept::TooLarge => self.failed(ErrorBuilder::new(Builtin::ResultNotKept.id())),
                Kept::Result(result) => result.restore(),
                Kept::Job(id) => {
                    let job = Job::read(&self.pipeline.env, &self.context.request, &id).await;
                    match job.map_err(|_| unavailable())?.map(|job| (job.result(), job)) {
                        None => self.failed(ErrorBuilder::new(Builtin::ResultNotKept.id())),
                        Some((None, job)) => CallResult::Job(job.into()),
                        Some((Some(result), _)) if is_retry_safe(&result) => {
                            tracker.take_over(text, 0).await.map_err(|_| unavailable())?;
                            continue;
                        }
                        Some((Some(result), _)) => result,
                    }
                }
                Kept::Running(marker) => {
                    let is_alive = tracker.is_alive(&marker).await.map_err(|_| unavailable())?;
                    silent_since = (!is_alive).then(|| silent_since.unwrap_or_else(Instant::now));
                    if silent_since.is_none_or(|since| since.elapsed() < GRACE) {
                        tokio::select! {
                            () = sleep(pause) => pause = POLL_INTERVALS[1].min(pause * 2),
                            () = self.pipeline.lifecycle.stopped() => return Err(unavailable()),
                        }
                        continue;
                    }
                    if self.spec().idempotent {
                        tracker.take_over(text, 0).await.map_err(|_| unavailable())?;
                        continue;
                    }
                    self.failed(ErrorBuilder::timeout(
                        Builtin::WriteOutcomeUnknown.id(),
                        self.context.time_limit(),
                    ))
                }
            };
            tracker.replay(text);
            return Err(replay);
        }
    }

    /// Has the permit's settlement keep what a repeat needs. A call with no result was dropped while it ran.
    pub(super) fn keep(&self, permit: &mut Permit, result: Option<&CallResult>, outcome: Outcome) {
        if self.job.as_ref().is_some_and(|job| job.end(permit, result, outcome)) {
            return;
        }
        let Some(tracker) = &self.tracker else { return };
        let paid = tracker.prepaid() + permit.price(outcome);
        let kept = match result.map(Kept::of) {
            None if outcome == Outcome::Unknown => return tracker.leave_marker(),
            // A read can run again, and then pays only the rest.
            Some(Some(Kept::TooLarge)) if self.context.operation.reads() && !tracker.has_key() => None,
            kept => kept.flatten(),
        };
        let kept = kept.or((paid > 0).then_some(Kept::Paid(paid)));
        if result.is_none() {
            tracker.stop_listening();
        }
        match tracker.end(kept) {
            Some(record) if permit.is_settled_in_store() => permit.record = Some(record.into()),
            Some(record) => tracker.write(record.update.value),
            None => {}
        }
    }

    /// Notes that the call's charge could not be written, so that this error is its answer.
    pub(super) fn keep_unsettled(&self, error: &CallResult) {
        let tracker = self.tracker.iter().filter(|_| self.job.as_ref().is_none_or(|job| !job.is_detached()));
        tracker.for_each(|tracker| tracker.replace_result(Kept::of(error)));
    }
}

/// What a call has found that is not answered by an earlier one.
pub(super) enum Joined {
    Nothing,
    /// An earlier call, which has ended so that this one is to run.
    Ended,
    /// Its own marker.
    Own,
}
