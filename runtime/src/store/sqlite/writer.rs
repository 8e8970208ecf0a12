//! Runs a group of steps in one transaction, so that they share one write to the disk.

use std::time::{Duration, Instant};

use foldhash::HashSet;
use rusqlite::{Connection, TransactionBehavior};

use super::cache::{Cache, HoldKey};
use super::jobs::{Committed, Job};
use super::locks::Locks;
use super::replacement::Monitor;
use super::transaction::Transaction;
use crate::Clock;
use crate::store::catalog::StoredCatalog;
use crate::store::claim::Settlement;
use crate::store::error::Result;
use crate::store::{Durability, StoreError, steps};

const UPKEEP_INTERVAL: Duration = Duration::from_millis(500);

/// The time from one fold to the next. The longer it is, the more calls of an account share one write
/// of its rows, and the more a process that starts has to replay.
const FOLD_INTERVAL: Duration = Duration::from_secs(2);

/// How many rows one transaction folds or sweeps, and how many more for each of its jobs. That is few
/// enough that no call waits long for it, and more than a job changes.
const CHORE_ROWS: usize = 256;
const CHORE_ROWS_PER_JOB: usize = 8;

pub(super) struct Writer {
    connection: Connection,
    cache: Cache,
    locks: Locks,
    monitor: Monitor,
    /// The catalog that this process serves, if it serves one.
    catalog: Option<String>,
    /// Since a restore, the holds from before it. It is kept until the next write has succeeded.
    held_before_restore: Option<HashSet<HoldKey>>,
    clock: Clock,
    /// Whether a commit now waits for the disk.
    syncs: Option<bool>,
    /// Settlements that failed, to be made with the next write.
    owed: Vec<Settlement>,
    next_upkeep: Instant,
    /// By the age of the clock. `None` before the first fold.
    next_fold: Option<Duration>,
    failing: bool,
}

impl Writer {
    pub fn new(connection: Connection, locks: Locks, monitor: Monitor) -> Self {
        Self {
            connection,
            cache: Cache::default(),
            locks,
            monitor,
            catalog: None,
            held_before_restore: None,
            clock: Clock::system(),
            syncs: None,
            owed: Vec::new(),
            next_upkeep: Instant::now(),
            next_fold: None,
            failing: false,
        }
    }

    pub fn set_clock(&mut self, clock: Clock) {
        (self.clock, self.next_fold) = (clock, None);
    }

    /// Notes which catalog this process serves, and shows other processes its version.
    pub fn serve(&mut self, catalog: &str, version: &str) -> Result<()> {
        let begin = || rusqlite::Transaction::new_unchecked(&self.connection, TransactionBehavior::Immediate);
        let _only_writer = self.locks.in_turn(begin)?;
        self.catalog = Some(catalog.to_owned());
        Ok(self.locks.show_version(version)?)
    }

    /// Runs the jobs in their order, all or none. If they fail, it answers them.
    pub fn run(&mut self, mut jobs: Vec<Box<dyn Job>>) -> Committed {
        let durability = jobs.iter().map(|job| job.durability()).max().unwrap_or(Durability::Read);
        if durability == Durability::Read && (!self.owed.is_empty() || Instant::now() >= self.next_upkeep) {
            // A reader should not see holds that are over, but can still read from a full disk.
            let _ = self.transact(Durability::Write, &mut []);
        }
        match self.transact(durability, &mut jobs) {
            Ok(()) => {
                if durability > Durability::Read && std::mem::take(&mut self.failing) {
                    tracing::info!("the store works again");
                }
                Committed(jobs)
            }
            Err(error) => {
                if !std::mem::replace(&mut self.failing, true) {
                    tracing::error!(%error, "the store is failing; calls that need it are refused");
                }
                self.owed.extend(jobs.into_iter().filter_map(|job| job.failed(&error)));
                Committed::default()
            }
        }
    }

    fn transact(&mut self, durability: Durability, jobs: &mut [Box<dyn Job>]) -> Result<()> {
        self.monitor.check_location(&self.connection)?;
        let writes = durability > Durability::Read;
        let syncs = durability == Durability::Durable;
        if writes && self.syncs != Some(syncs) {
            self.connection.execute_batch(if syncs {
                "PRAGMA synchronous = FULL"
            } else {
                "PRAGMA synchronous = NORMAL"
            })?;
            self.syncs = Some(syncs);
        }
        let needs_upkeep = writes && Instant::now() >= self.next_upkeep;
        if needs_upkeep {
            // There may be much to replay, and nobody need wait for that.
            self.transact(Durability::Read, &mut [])?;
        }
        let begin = |behavior| rusqlite::Transaction::new_unchecked(&self.connection, behavior);
        let open = match writes {
            true => self.locks.in_turn(|| begin(TransactionBehavior::Immediate))?,
            false => begin(TransactionBehavior::Deferred)?,
        };
        if self.monitor.was_restored(&open)? {
            tracing::warn!("the store was restored or altered by another program, so it is read anew");
            let holds = std::mem::take(&mut self.cache).holds;
            self.held_before_restore.get_or_insert_with(|| holds.into_keys().collect());
        }
        self.monitor.check_contents(&open)?;
        if writes && self.held_before_restore.is_some() {
            // The backup may be of an older format.
            super::format::upgrade(&open)?;
        }
        let (folded, cache) = (self.cache.folded, std::mem::take(&mut self.cache));
        let Locks { holder, folder, .. } = &self.locks;
        let mut tables = Transaction::new(&open, cache, holder.clone(), folder, &self.clock)?;
        let (now, age) = (tables.now, self.clock.age());
        let folds = writes && self.next_fold.is_none_or(|due| age >= due);
        let most = CHORE_ROWS + CHORE_ROWS_PER_JOB * jobs.len();
        if writes {
            // A process may not live for a second transaction, so its first fold is whole.
            tables.fold(folds, if self.next_fold.is_some() { most } else { usize::MAX })?;
            if let Some(held) = &self.held_before_restore {
                require_owner(&mut tables, self.catalog.as_deref())?;
                tables.reclaim_holds(|hold| hold.0 == *holder && !held.contains(hold))?;
            }
            // With no file descriptor to spare, this waits for the next upkeep. No charge depends on it.
            if needs_upkeep && let Ok(living) = self.locks.living_holders() {
                tables.reclaim_holds(|(holder, _)| living.iter().all(|name| *name != **holder))?;
            }
            for settlement in &self.owed {
                steps::settle(&mut tables, now, settlement)?;
            }
        }
        let is_swept = needs_upkeep && tables.sweep(most)?;
        jobs.iter_mut().try_for_each(|job| job.run(&mut tables, now))?;
        let has_made_holds = tables.has_made_holds;
        let cache = tables.end()?;
        if has_made_holds {
            self.locks.show_alive()?;
        }
        open.commit()?;
        // Another process's fold is as good as this one's.
        if folds || (cache.folded != folded && self.next_fold.is_some()) {
            self.next_fold = Some(age + FOLD_INTERVAL);
        }
        if is_swept {
            self.next_upkeep = Instant::now() + UPKEEP_INTERVAL;
        }
        if writes {
            self.owed.clear();
            self.held_before_restore = None;
        }
        self.cache = cache;
        Ok(())
    }
}

impl Drop for Writer {
    /// Closing the last connection writes the log into the file, which may have been replaced meanwhile.
    fn drop(&mut self) {
        if self.monitor.check_location(&self.connection).is_ok() {
            let _ = self.transact(Durability::Read, &mut []);
        }
    }
}

/// Fails if a restore has brought in the store of another catalog.
fn require_owner(tables: &mut Transaction<'_>, served: Option<&str>) -> Result<()> {
    match StoredCatalog::load(tables)?.zip(served) {
        Some((stored, served)) if stored.name != served => Err(StoreError::unavailable(format!(
            "the store was restored from that of the catalog `{}`",
            stored.name
        ))),
        _ => Ok(()),
    }
}
