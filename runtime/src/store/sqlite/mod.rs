//! A store in one SQLite file.
//!
//! Steps queue up while a transaction commits, and the next transaction takes all of them.

mod format;
mod jobs;
mod locks;
mod reader;
mod rows;
mod transaction;
mod writer;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use tokio::sync::oneshot;

use self::jobs::{Job, Settle, Step};
use self::locks::Locks;
use self::reader::Reader;
use self::writer::Writer;
use super::claim::Settlement;
use super::error::Result;
use super::tables::Tables;
use super::tokens::{TokenHash, random_hex};
use super::{Access, Pending, StoreError};
use crate::clock::Moment;
use crate::{AuthError, Caller, Clock, lock};

pub(super) struct Sqlite {
    pub path: PathBuf,
    queue: Mutex<Queue>,
    reader: Mutex<Reader>,
    writer: Mutex<Writer>,
}

#[derive(Default)]
struct Queue {
    jobs: Vec<Box<dyn Job>>,
    /// Whether a [`Drain`] will come for them.
    draining: bool,
}

impl Sqlite {
    pub fn open(path: &Path) -> Result<Self> {
        Self::connect(path).map_err(|cause| {
            StoreError::Unavailable(format!("cannot open the store {}: {cause}", path.display()))
        })
    }

    fn connect(path: &Path) -> Result<Self> {
        // SQLite gives some relative names a meaning of their own.
        let path = std::path::absolute(path)?;
        if let Some(folder) = path.parent() {
            std::fs::create_dir_all(folder)?;
        }
        let mut connection = format::connect(&path)?;
        // Before anything is written to it or beside it.
        format::is_blank(&connection)?;
        let locks = Locks::open(&path, random_hex::<8>()?)?;
        locks.in_turn(|| format::prepare(&mut connection))?;
        let reader = Mutex::new(Reader::new(format::connect(&path)?));
        Ok(Self { path, queue: Mutex::default(), reader, writer: Mutex::new(Writer::new(connection, locks)) })
    }

    pub fn set_clock(&self, clock: Clock) {
        lock(&self.reader).set_clock(clock.clone());
        lock(&self.writer).clock = clock;
    }

    pub fn authenticate(&self, hash: &TokenHash) -> std::result::Result<Caller, AuthError> {
        lock(&self.reader).authenticate(hash)
    }

    pub fn forget_tokens(&self) {
        lock(&self.reader).forget();
    }

    pub fn run<T: Send + 'static>(
        self: &Arc<Self>,
        access: Access,
        step: impl FnOnce(&mut dyn Tables, Moment) -> Result<T> + Send + 'static,
    ) -> Pending<T> {
        let (answer, answered) = oneshot::channel();
        self.submit(Box::new(Step { access, step: Some(step), result: None, answer }));
        Pending::Queued(answered)
    }

    pub fn run_blocking(
        &self,
        step: impl FnOnce(&mut dyn Tables, Moment) -> Result<()> + Send + 'static,
    ) -> Result<()> {
        let (answer, mut answered) = oneshot::channel();
        let job = Step { access: Access::Write, step: Some(step), result: None, answer };
        lock(&self.writer).run(vec![Box::new(job)]);
        answered.try_recv().expect("the writer answers every job")
    }

    pub fn settle(self: &Arc<Self>, settlement: Settlement) -> Pending<Option<u64>> {
        let (answer, answered) = oneshot::channel();
        self.submit(Box::new(Settle { settlement, balance: None, answer }));
        Pending::Queued(answered)
    }

    fn submit(self: &Arc<Self>, job: Box<dyn Job>) {
        let mut queue = lock(&self.queue);
        queue.jobs.push(job);
        if !std::mem::replace(&mut queue.draining, true) {
            drop(queue);
            let drain = Drain(self.clone());
            // Unlike a thread of our own, a blocking task holds tokio's paused time still.
            if let Ok(runtime) = tokio::runtime::Handle::try_current() {
                runtime.spawn_blocking(move || drop(drain));
            }
        }
    }
}

/// Runs jobs until there are none. It does so when it is dropped, so that they also run where there
/// is no runtime, or one that is shutting down and drops its tasks.
struct Drain(Arc<Sqlite>);

impl Drop for Drain {
    fn drop(&mut self) {
        loop {
            let mut queue = lock(&self.0.queue);
            let jobs = std::mem::take(&mut queue.jobs);
            if jobs.is_empty() {
                queue.draining = false;
                return;
            }
            drop(queue);
            // A panic refuses these jobs, and must not leave all later ones waiting.
            let _ = catch_unwind(AssertUnwindSafe(|| lock(&self.0.writer).run(jobs)));
        }
    }
}

impl From<rusqlite::Error> for StoreError {
    fn from(error: rusqlite::Error) -> Self {
        Self::Unavailable(error.to_string())
    }
}

impl From<std::io::Error> for StoreError {
    fn from(error: std::io::Error) -> Self {
        Self::Unavailable(error.to_string())
    }
}
