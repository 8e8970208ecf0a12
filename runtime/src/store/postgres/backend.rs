//! PostgreSQL as a [`Backend`]. A method queues a job for the writer, or sends a statement on the pool.

use std::fmt;
use std::sync::atomic::Ordering;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use tokio::sync::oneshot;

use super::batch::{Batch, Wanted};
use super::connection::statement;
use super::job::{Job, Patience};
use super::{Call, Postgres, calls, notices, rows};
use crate::store::backend::{self, Backend, Durability, Registration, Step, StepOutput, Subscriber};
use crate::store::claim::{Claim, Decision, Settlement, Usage};
use crate::store::error::Result;
use crate::store::pending::{pause_test_time, receive};
use crate::store::records::{self, RecordKey, RecordUpdate};
use crate::store::tokens::{Credential, TokenHash};
use crate::store::{Pending, ReadSet, StoreError, steps};
use crate::{BoxFuture, Clock, lock};

/// How old the count of changes to tokens may be. A replica then trusts its tokens for half a second more.
const TOKEN_COUNT_AGE: Duration = Duration::from_millis(400);

/// The longest that one statement of a scan may take.
const SCAN_TIME: Duration = Duration::from_secs(3600);

impl Postgres {
    fn enqueue<T: Send + 'static>(
        &self,
        wanted: Wanted,
        step: impl FnMut(&mut Batch<'_>) -> Result<T> + Send + 'static,
    ) -> Pending<T> {
        self.enqueue_then(job(wanted, Patience::Short, step), |_| None)
    }

    /// `then` sees the result first, and may give a job that cleans up.
    fn enqueue_then<T: Send + 'static>(
        &self,
        mut job: Job,
        then: impl FnOnce(&Result<T>) -> Option<Job> + Send + 'static,
    ) -> Pending<T> {
        let (answer, answered) = oneshot::channel();
        job.test_time = self.test_time();
        let pause = job.test_time.and_then(|_| pause_test_time());
        job.answer = Box::new(move |result| {
            let result = result.map(backend::output);
            let cleanup = then(&result);
            drop((answer.send(result), pause));
            cleanup
        });
        self.send(job);
        Pending::Running(Box::pin(receive(answered)))
    }

    fn send(&self, job: Job) {
        match (job.wanted.check(), &self.queue) {
            (Err(error), _) => drop((job.answer)(Err(error))),
            (Ok(()), queue) => queue.iter().zip([job]).for_each(|(queue, job)| drop(queue.send(job))),
        }
    }

    fn test_time(&self) -> Option<crate::clock::Moment> {
        let clock = lock(&self.clock);
        (!clock.is_system()).then(|| clock.moment(self.shared.steady_time.load(Ordering::Relaxed)))
    }

    /// Runs work that needs no transaction of the writer's.
    fn spawn<T: Send + 'static>(&self, work: impl Future<Output = Result<T>> + Send + 'static) -> Pending<T> {
        let ((answer, answered), pause) =
            (oneshot::channel(), self.test_time().and_then(|_| pause_test_time()));
        self.runtime.spawn(async move { drop((answer.send(work.await), pause)) });
        Pending::Running(Box::pin(receive(answered)))
    }

    /// Runs a step that only reads, after all that were asked for before and beside all later ones.
    fn scan(&self, step: Step) -> Pending<StepOutput> {
        let (earlier, shared) = (self.enqueue(Wanted::default(), |batch| Ok(batch.now)), self.shared.clone());
        let runtime = self.runtime.clone();
        self.spawn(async move {
            let (now, mut connection) = (earlier.wait().await?, shared.connections.get().await?);
            connection.timeout = SCAN_TIME;
            let scan = move || {
                let mut batch = Batch::new(&mut connection, &runtime, &shared.replica, now);
                let begin = "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY; SET LOCAL plan_cache_mode = force_custom_plan";
                batch.fetch(begin, None, Wanted::default())?;
                let result = step(&mut batch, now);
                let ended = batch.commit();
                result.and_then(|output| ended.map(|()| output))
            };
            tokio::task::spawn_blocking(scan).await.map_err(|error| StoreError::unavailable(error.to_string()))?
        })
    }
}

fn job<T: Send + 'static>(
    wanted: Wanted,
    patience: Patience,
    mut step: impl FnMut(&mut Batch<'_>) -> Result<T> + Send + 'static,
) -> Job {
    Job::new(wanted, patience, Box::new(move |batch| Ok(Box::new(step(batch)?))))
}

fn one_record(key: &RecordKey) -> Wanted {
    Wanted { owners: Vec::new(), records: vec![key.clone()] }
}

impl Backend for Postgres {
    fn is_shared(&self) -> bool {
        true
    }

    fn set_clock(&self, clock: Clock) {
        *lock(&self.clock) = clock;
    }

    fn register(&self, Registration { step, version, .. }: Registration) -> Result<StepOutput> {
        let (shared, (answer, answered)) = (self.shared.clone(), std::sync::mpsc::channel());
        let mut register = Job::new(
            Wanted::default(),
            Patience::Short,
            Box::new(move |batch| {
                let now = batch.now;
                step(batch, now).inspect(|_| *lock(&shared.version) = Some(version.clone()))
            }),
        );
        (register.test_time, register.answer) =
            (self.test_time(), Box::new(move |result| answer.send(result).ok().and(None)));
        self.send(register);
        let output = answered.recv().map_err(|error| StoreError::unavailable(error.to_string()))??;
        self.listen();
        Ok(output)
    }

    fn admit(&self, claim: Arc<Claim>) -> Pending<Decision> {
        if let Some(lease) = claim.lease {
            self.shared.has_had_calls.store(true, Ordering::Relaxed);
            let call = || Call { claim: claim.clone(), waiter: claim.queue_slot().map(|_| Arc::default()) };
            lock(&self.shared.calls).entry(lease).or_insert_with(call);
        } else if claim.grants.is_none() && !claim.has_counts() && claim.repeats.is_none() {
            return Pending::Done(Ok(Decision::default()));
        }
        let wanted = Wanted { records: Vec::from_iter(claim.repeats.clone()), ..calls::wanted(&claim) };
        let (shared, lease) = (self.shared.clone(), claim.lease);
        self.enqueue_then(
            job(wanted, Patience::Short, move |batch| batch.admit(&claim)),
            move |decision: &Result<Decision>| {
                match (lease, decision) {
                    // The step has given its slots back.
                    (Some(lease), Ok(decision)) if !decision.is_granted() => {
                        drop(lock(&shared.calls).remove(&lease))
                    }
                    _ => {}
                }
                None
            },
        )
    }

    fn wait_for_slot(&self, lease: i64) -> BoxFuture<'_, ()> {
        let waiter = self.shared.waiter(lease);
        Box::pin(async move {
            if let Some(waiter) = waiter {
                waiter.notified().await;
            }
        })
    }

    /// The admission may have been committed although it failed.
    fn withdraw(&self, lease: i64) {
        let call = lock(&self.shared.calls).remove(&lease);
        if let Some(Call { claim, .. }) = call {
            let withdraw = job(calls::wanted(&claim), Patience::Endless, move |batch| batch.withdraw(&claim));
            self.send(Job { test_time: self.test_time(), ..withdraw });
        }
    }

    fn reserve(&self, claim: Arc<Claim>, credits: u64) -> Pending<Option<u64>> {
        self.enqueue(calls::wanted(&claim), move |batch| {
            batch.caller = claim.origin.account.clone();
            let now = batch.now;
            steps::reserve(batch, now, &claim, credits)
        })
    }

    fn settle(&self, settlement: Settlement) -> Pending<Option<u64>> {
        settlement.claim.lease.inspect(|lease| drop(lock(&self.shared.calls).remove(lease)));
        let wanted = |Settlement { claim, record, .. }: &Settlement| {
            let record = record.iter().filter(|record| record.expected.is_some());
            Wanted {
                records: record.map(|record| record.update.key.clone()).collect(),
                ..calls::wanted(claim)
            }
        };
        // The entry of the latest try, by which the clean-up can tell whether that was committed.
        let (settlement, charge) = (Arc::new(settlement), Arc::new(Mutex::new(None)));
        let patience = if settlement.charge > 0 { Patience::Timeout } else { Patience::Short };
        let (tried, entry) = (settlement.clone(), charge.clone());
        let settle = job(wanted(&settlement), patience, move |batch| {
            let balance;
            (balance, *lock(&entry)) = batch.settle(&tried)?;
            Ok(balance)
        });
        self.enqueue_then(settle, move |result| {
            result.as_ref().err().filter(|error| matches!(error, StoreError::Unavailable(_)))?;
            let owed = Settlement::clone(&settlement).after_failure();
            Some(job(wanted(&owed), Patience::Endless, move |batch| {
                lock(&charge).iter().try_for_each(|charge| batch.refund_if_posted(&owed.claim, charge))?;
                batch.settle(&owed).map(drop)
            }))
        })
    }

    fn inspect(&self, claim: Claim) -> Pending<Usage> {
        self.enqueue(calls::wanted(&claim), move |batch| {
            let slots = claim
                .slots
                .iter()
                .map(|slot| Ok(batch.calls_at(slot)?.len() as u32))
                .collect::<Result<_>>()?;
            let now = batch.now;
            Ok(Usage { slots, ..steps::inspect(batch, now, &claim)? })
        })
    }

    fn manage(&self, durability: Durability, reads: ReadSet, step: Step) -> Pending<StepOutput> {
        if durability == Durability::Scan {
            return self.scan(step);
        }
        let wanted = Wanted { owners: Vec::from_iter(reads.account().cloned()), records: Vec::new() };
        let (shared, manage) = (
            self.shared.clone(),
            job(wanted, Patience::Short, move |batch| {
                let now = batch.now;
                step(batch, now)
            }),
        );
        self.enqueue_then(manage, move |_| {
            // The count was read before this step, which may have revoked a token.
            lock(&shared.token_changes).take_if(|_| durability == Durability::Durable);
            None
        })
    }

    fn look_up(&self, hash: TokenHash) -> Pending<Option<Credential>> {
        let connections = self.shared.connections.clone();
        self.spawn(async move {
            let sql = "SELECT tokens.*, plan FROM toolcat.tokens LEFT JOIN toolcat.owners ON name = account WHERE hash = $1";
            let Some(row) = connections.query(statement!(sql, hash.to_vec())).await?.pop() else { return Ok(None) };
            Ok(Credential::new(&rows::token(&row)?.1, rows::optional_name(&row, 8)?))
        })
    }

    fn token_changes(&self) -> Option<i64> {
        lock(&self.shared.token_changes)
            .filter(|(_, asked_at)| asked_at.elapsed() < TOKEN_COUNT_AGE && lock(&self.clock).is_system())
            .map(|(count, _)| count)
    }

    fn record(&self, key: RecordKey) -> Pending<Option<String>> {
        self.enqueue(one_record(&key), move |batch| {
            let now = batch.now;
            records::read(batch, now, &key)
        })
    }

    fn compare_and_set(&self, expected: Option<String>, update: RecordUpdate) -> Pending<bool> {
        self.enqueue(one_record(&update.key), move |batch| {
            let now = batch.now;
            records::compare_and_set(batch, now, expected.as_deref(), &update)
        })
    }

    fn notify(&self, message: String) {
        let (connections, notice) =
            (self.shared.connections.clone(), notices::send(&self.shared, notices::parts(&message)));
        self.spawn(async move { connections.query(notice).await.map(drop) });
    }

    fn subscribe(&self, subscriber: Subscriber) {
        lock(&self.shared.subscribers).push(subscriber);
        self.listen();
    }

    #[cfg(feature = "http")]
    fn session(&self, request: crate::store::SessionRequest<'_>) -> Pending<Option<String>> {
        let (connections, statement) = (self.shared.connections.clone(), super::sessions::statement(request));
        self.spawn(async move {
            Ok(connections.query(statement).await?.first().map(|row| row.try_get(0)).transpose()?)
        })
    }

    #[cfg(feature = "http")]
    fn probe(&self) -> Pending<()> {
        self.enqueue(Wanted::default(), |batch| {
            batch.has_written = true;
            Ok(())
        })
    }

    fn flush(&self) -> Pending<()> {
        self.shared.wake_waiting();
        self.enqueue(Wanted::default(), |_| Ok(()))
    }
}

impl fmt::Debug for Postgres {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.shared.connections.address.name)
    }
}
