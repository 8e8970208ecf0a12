//! Runs the jobs that have queued up in one transaction, so that they share two round trips and one commit.
//!
//! Replicas take turns, by an advisory lock. Busy replicas would wait for each other's rows anyway. This way none
//! deadlocks, and the ledger's ids rise in the order of commits.

use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

use tokio::runtime::Handle;

use super::batch::{Batch, Wanted};
use super::connection::{Connection, statement};
use super::job::{Job, Patience};
use super::{Shared, notices, rows};
use crate::clock::{Micros, Moment, length, to_micros};
use crate::lock;
use crate::store::StoreError;
use crate::store::backend::StepOutput;
use crate::store::error::Result;

/// The most jobs of one transaction, so that other replicas never wait long.
const MOST_JOBS: usize = 1000;

/// How often expired rows are deleted, and waiting calls ask for their slots in case a notice was lost.
const UPKEEP_INTERVAL: Duration = Duration::from_millis(500);

const RETRY_PAUSE: Duration = Duration::from_millis(100);

pub(super) struct Writer {
    shared: Arc<Shared>,
    runtime: Handle,
    connection: Option<Connection>,
    jobs: Vec<Job>,
    /// The number of the latest transaction.
    batch: i64,
    /// The results of the first jobs, if their commit was sent and its answer lost.
    doubtful: Option<Vec<Result<StepOutput>>>,
    upkeep_at: Instant,
    jobs_since_upkeep: usize,
    /// After an outage, the other replicas get the time to speak before their calls count as dead.
    reclaims_from: Instant,
    /// How many tries in a row have failed.
    failures: u32,
    /// How far the store's clock has stepped back. Rate windows run on regardless.
    steady_offset: Micros,
    /// The latest time of a test's clock.
    test_time: Option<Moment>,
}

impl Writer {
    pub fn new(shared: Arc<Shared>, runtime: Handle) -> Self {
        let (connection, jobs, batch, doubtful, jobs_since_upkeep, failures, test_time) = Default::default();
        let (upkeep_at, reclaims_from) = (Instant::now(), Instant::now());
        Self {
            shared,
            runtime,
            connection,
            jobs,
            batch,
            doubtful,
            upkeep_at,
            jobs_since_upkeep,
            reclaims_from,
            failures,
            steady_offset: 0,
            test_time,
        }
    }

    /// Runs jobs until the store is dropped.
    pub fn run(mut self, queue: Receiver<Job>) {
        let lease = self.shared.connections.address.lease;
        loop {
            let wait = if self.jobs.is_empty() { UPKEEP_INTERVAL.min(lease / 4) } else { Duration::ZERO };
            match queue.recv_timeout(wait) {
                Ok(job) => self.jobs.extend(std::iter::once(job).chain(queue.try_iter())),
                Err(RecvTimeoutError::Disconnected) if self.jobs.is_empty() || self.failures > 1 => {
                    return self.leave();
                }
                Err(_) if self.jobs.is_empty() && !self.shared.is_serving() => continue,
                Err(_) => {}
            }
            self.test_time = self.jobs.last().map_or(self.test_time, |job| job.test_time);
            match self.transact() {
                Ok(()) if std::mem::take(&mut self.failures) > 1 => tracing::info!("the store works again"),
                Ok(()) => {}
                Err(error) => self.fail(&error),
            }
        }
    }

    fn transact(&mut self) -> Result<()> {
        let mut connection = match self.connection.take() {
            Some(connection) => connection,
            None => self.runtime.block_on(self.shared.connections.get())?,
        };
        let result = self.transact_on(&mut connection);
        match result {
            Ok(()) => self.connection = Some(connection),
            Err(_) => connection.close(),
        }
        result
    }

    fn transact_on(&mut self, connection: &mut Connection) -> Result<()> {
        let (shared, runtime) = (self.shared.clone(), self.runtime.clone());
        let mut batch = Batch::new(connection, &runtime, &shared.replica, Moment { wall: 0, steady: 0 });
        let count = self.doubtful.as_ref().map_or(self.jobs.len().min(MOST_JOBS), Vec::len);
        let (committed, dead) = self.begin(&mut batch, count)?;
        if let Some(results) = self.doubtful.take().filter(|_| committed == Some(self.batch)) {
            self.answer(results);
            return batch.commit();
        }
        if !dead.is_empty() && Instant::now() >= self.reclaims_from {
            tracing::warn!(
                replicas = dead.len(),
                "giving back what the calls of silent replicas had reserved"
            );
            batch.reclaim(dead)?;
        }
        let (mut results, floor) = (Vec::new(), batch.now.steady);
        for job in &mut self.jobs[..count] {
            if let Some(Moment { wall, steady }) = job.test_time {
                batch.now = Moment { wall, steady: steady.max(floor) };
            }
            match (job.step)(&mut batch) {
                Err(error @ StoreError::Unavailable(_)) => return Err(error),
                result => results.push(result),
            }
        }
        self.keep_up(&mut batch, count);
        if batch.is_changed() {
            self.batch += 1;
            self.sign(&mut batch);
        }
        let is_changed = batch.is_changed();
        if let Err(error) = batch.commit() {
            self.doubtful = is_changed.then_some(results);
            return Err(error);
        }
        batch.woken.iter().for_each(|call| shared.wake(call));
        self.answer(results);
        Ok(())
    }

    /// Takes the lock, and reads what the first jobs want. It gives the number of this replica's last commit, and
    /// the replicas that have fallen silent.
    fn begin(&mut self, batch: &mut Batch<'_>, count: usize) -> Result<(Option<i64>, Vec<String>)> {
        let mut wanted = Wanted::default();
        for job in &self.jobs[..count] {
            wanted.owners.extend_from_slice(&job.wanted.owners);
            wanted.records.extend_from_slice(&job.wanted.records);
        }
        let state = statement!(
            "SELECT clock_timestamp(), token_changes,
                (SELECT coalesce(max(id), 0) FROM toolcat.ledger),
                (SELECT coalesce(max(steady_time), 0) FROM toolcat.replicas),
                (SELECT batch FROM toolcat.replicas WHERE name = $1),
                ARRAY(SELECT name FROM toolcat.replicas WHERE may_have_calls AND alive_until < now() AND name <> $1)
             FROM toolcat.service",
            self.shared.replica.clone(),
        );
        let asked_at = Instant::now();
        let rows = batch.fetch(&self.shared.begin, Some(state), wanted)?;
        let row =
            rows.first().ok_or_else(|| StoreError::unavailable("the table `service` is empty".into()))?;
        let (wall, floor) = (to_micros(row.try_get(0)?), row.try_get(3)?);
        self.shared.steady_time.store(floor, Ordering::Relaxed);
        self.steady_offset = self.steady_offset.max(floor - wall);
        let now = self.test_time.unwrap_or(Moment { wall, steady: wall + self.steady_offset });
        batch.now = Moment { steady: now.steady.max(floor), ..now };
        batch.last_entry = rows::count(row, 2)?;
        *lock(&self.shared.token_changes) = Some((row.try_get(1)?, asked_at));
        Ok((row.try_get(4)?, row.try_get(5)?))
    }

    fn keep_up(&mut self, batch: &mut Batch<'_>, jobs: usize) {
        let (replica, lease) = (&self.shared.replica, self.shared.connections.address.lease);
        let others = batch.woken.iter().filter(|call| !call.starts_with(replica));
        let notices = Vec::from_iter(others.map(|call| notices::turn(call)));
        batch.writes.extend((!notices.is_empty()).then(|| notices::send(&self.shared, notices)));
        self.jobs_since_upkeep += jobs;
        if self.shared.is_serving() && Instant::now() >= self.upkeep_at {
            self.upkeep_at = Instant::now() + UPKEEP_INTERVAL.min(lease / 4);
            batch.sweep(MOST_JOBS + 2 * std::mem::take(&mut self.jobs_since_upkeep));
            self.shared.wake_waiting();
        }
    }

    /// Notes this transaction's number, and that the replica is alive.
    fn sign(&self, batch: &mut Batch<'_>) {
        // A command has no clock of a server's, and must not move that of the windows.
        let steady = if self.shared.is_serving() { batch.now.steady } else { 0 };
        batch.writes.push(statement!(
            "INSERT INTO toolcat.replicas VALUES ($1, $2, $3, $4, $5, clock_timestamp() + $6 * interval '1 microsecond')
             ON CONFLICT (name) DO UPDATE SET version = excluded.version, batch = excluded.batch,
                steady_time = excluded.steady_time, may_have_calls = excluded.may_have_calls, alive_until = excluded.alive_until",
            self.shared.replica.clone(),
            lock(&self.shared.version).clone(),
            self.batch,
            steady,
            self.shared.has_had_calls.load(Ordering::Relaxed),
            length(self.shared.connections.address.lease),
        ));
    }

    fn answer(&mut self, results: Vec<Result<StepOutput>>) {
        let jobs = Vec::from_iter(self.jobs.drain(..results.len()));
        self.jobs.extend(jobs.into_iter().zip(results).filter_map(|(job, result)| (job.answer)(result)));
    }

    /// Refuses the jobs that have waited long enough. One failure may only be a connection that was cut.
    fn fail(&mut self, error: &StoreError) {
        let address = &self.shared.connections.address;
        self.failures += 1;
        self.reclaims_from = Instant::now() + address.lease;
        if self.failures == 2 {
            tracing::error!(%error, "the store is failing; calls that need it are refused");
        }
        let (doubted, mut results) =
            (self.doubtful.is_some(), self.doubtful.take().unwrap_or_default().into_iter());
        let (mut kept_results, mut cleanups) = (Vec::new(), Vec::new());
        for job in std::mem::take(&mut self.jobs) {
            let (result, is_late) = (results.next(), job.asked_at.elapsed() >= address.timeout);
            let gives_up = match job.patience {
                Patience::Short => is_late || self.failures > 1 && result.is_none(),
                Patience::Timeout => is_late,
                Patience::Endless => false,
            };
            if gives_up {
                cleanups.extend((job.answer)(Err(error.clone())));
            } else {
                kept_results.extend(result);
                self.jobs.push(job);
            }
        }
        self.jobs.extend(cleanups);
        self.doubtful = doubted.then_some(kept_results);
        if self.failures > 1 {
            std::thread::sleep(RETRY_PAUSE);
        }
    }

    /// Tells the others that this replica has gone, so that they need not wait for its lease.
    fn leave(mut self) {
        let sql = "UPDATE toolcat.replicas SET alive_until = now(), may_have_calls = may_have_calls AND $2 WHERE name = $1";
        let leave = statement!(
            sql,
            self.shared.replica.clone(),
            !lock(&self.shared.calls).is_empty() || !self.jobs.is_empty()
        );
        if let Some(connection) = &mut self.connection {
            let _ = self.runtime.block_on(connection.send("", &[leave], ""));
        }
    }
}
