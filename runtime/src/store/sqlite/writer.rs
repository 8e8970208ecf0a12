//! Runs a group of steps in one transaction, so that they share one write to the disk.

use std::time::{Duration, Instant};

use rusqlite::{Connection, TransactionBehavior};

use super::jobs::Job;
use super::locks::Locks;
use super::transaction::Transaction;
use crate::Clock;
use crate::store::claim::Settlement;
use crate::store::error::Result;
use crate::store::{Access, steps};

const UPKEEP_INTERVAL: Duration = Duration::from_millis(500);

pub(super) struct Writer {
    connection: Connection,
    locks: Locks,
    pub clock: Clock,
    /// Whether a commit now waits for the disk.
    syncs: Option<bool>,
    /// Settlements that failed, to be made with the next write.
    owed: Vec<Settlement>,
    next_upkeep: Instant,
    failing: bool,
}

impl Writer {
    pub fn new(connection: Connection, locks: Locks) -> Self {
        let (clock, next_upkeep) = (Clock::system(), Instant::now());
        Self { connection, locks, clock, syncs: None, owed: Vec::new(), next_upkeep, failing: false }
    }

    /// Runs the jobs in their order, all or none, and answers each.
    pub fn run(&mut self, mut jobs: Vec<Box<dyn Job>>) {
        let access = jobs.iter().map(|job| job.access()).max().unwrap_or(Access::Read);
        if access == Access::Read && (!self.owed.is_empty() || Instant::now() >= self.next_upkeep) {
            // A reader should not see holds that are over, but can still read from a full disk.
            let _ = self.transact(Access::Write, &mut []);
        }
        match self.transact(access, &mut jobs) {
            Ok(()) => {
                if access > Access::Read && std::mem::take(&mut self.failing) {
                    tracing::info!("the store works again");
                }
                jobs.into_iter().for_each(Job::committed);
            }
            Err(error) => {
                if !std::mem::replace(&mut self.failing, true) {
                    tracing::error!(%error, "the store is failing; calls that need it are refused");
                }
                self.owed.extend(jobs.into_iter().filter_map(|job| job.failed(&error)));
            }
        }
    }

    fn transact(&mut self, access: Access, jobs: &mut [Box<dyn Job>]) -> Result<()> {
        let writes = access > Access::Read;
        let syncs = access == Access::Durable;
        if writes && self.syncs != Some(syncs) {
            self.connection.execute_batch(if syncs {
                "PRAGMA synchronous = FULL"
            } else {
                "PRAGMA synchronous = NORMAL"
            })?;
            self.syncs = Some(syncs);
        }
        let begin = |behavior| rusqlite::Transaction::new_unchecked(&self.connection, behavior);
        let open = match writes {
            true => self.locks.in_turn(|| begin(TransactionBehavior::Immediate))?,
            false => begin(TransactionBehavior::Deferred)?,
        };
        let mut tables = Transaction::new(&open, &mut self.locks);
        let now = self.clock.moment(tables.steady_time()?);
        let mut next_upkeep = self.next_upkeep;
        if writes {
            if Instant::now() >= next_upkeep {
                tables.reclaim_holds(now)?;
                if tables.sweep(now)? {
                    next_upkeep = Instant::now() + UPKEEP_INTERVAL;
                }
            }
            for settlement in &self.owed {
                steps::settle(&mut tables, now, settlement)?;
            }
        }
        jobs.iter_mut().try_for_each(|job| job.run(&mut tables, now))?;
        tables.flush()?;
        open.commit()?;
        if writes {
            self.owed.clear();
            self.next_upkeep = next_upkeep;
        }
        Ok(())
    }
}
