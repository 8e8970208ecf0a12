//! A store in one SQLite file.
//!
//! Steps queue up while a transaction commits, and the next transaction takes all of them. It
//! works on a [cache] of the records that calls change, and writes those changes to the [journal].

mod backup;
mod cache;
mod calls;
mod fold;
mod format;
mod jobs;
mod journal;
mod locks;
mod queue;
mod replacement;
mod rows;
mod sql;
mod surveyor;
mod tokens;
mod transaction;
mod writer;

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard};

use tokio::runtime::Handle;
use tokio::sync::oneshot;

use self::jobs::{Settle, Step};
use self::locks::Locks;
use self::queue::Queue;
pub(super) use self::queue::Start;
use self::replacement::{Location, Monitor};
use self::surveyor::Surveyor;
use self::tokens::Tokens;
use self::writer::Writer;
use super::claim::{Claim, Settlement, Verdict};
use super::error::Result;
use super::tables::Tables;
use super::tokens::random_hex;
use super::{Durability, Pending, StoreError, steps};
use crate::clock::Moment;
use crate::{Clock, lock};

pub(super) struct Sqlite {
    pub path: PathBuf,
    queue: Mutex<Queue>,
    surveyor: Mutex<Surveyor>,
    tokens: Mutex<Tokens>,
    writer: Mutex<Writer>,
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
        let locks = Locks::open(&path, random_hex::<8>()?.into())?;
        locks.in_turn(|| format::prepare(&mut connection))?;
        let location = Location::of(&path.canonicalize()?)?;
        Ok(Self {
            queue: Mutex::default(),
            surveyor: Mutex::new(Surveyor::new(format::connect(&path)?, locks.folder.clone())),
            tokens: Mutex::new(Tokens::new(format::connect(&path)?, location.clone())),
            writer: Mutex::new(Writer::new(connection, locks, Monitor::new(location))),
            path,
        })
    }

    pub fn set_clock(&self, clock: Clock) {
        lock(&self.surveyor).clock = clock.clone();
        lock(&self.writer).set_clock(clock);
    }

    pub fn tokens(&self) -> MutexGuard<'_, Tokens> {
        lock(&self.tokens)
    }

    /// Runs a step that only reads, after all that were asked for before and beside all later ones.
    pub async fn survey<T: Send + 'static>(
        self: &Arc<Self>,
        step: impl FnOnce(&mut dyn Tables, Moment) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        self.run(Durability::Read, |_, _| Ok(())).wait().await?;
        let this = self.clone();
        let survey = move || lock(&this.surveyor).run(step);
        let Ok(runtime) = Handle::try_current() else { return survey() };
        runtime.spawn_blocking(survey).await.map_err(|error| StoreError::Unavailable(error.to_string()))?
    }

    pub fn run<T: Send + 'static>(
        self: &Arc<Self>,
        durability: Durability,
        step: impl FnOnce(&mut dyn Tables, Moment) -> Result<T> + Send + 'static,
    ) -> Pending<T> {
        let (answer, answered) = oneshot::channel();
        self.submit(Box::new(Step { durability, step: Some(step), result: None, answer }), None);
        Pending::Queued(answered)
    }

    /// Runs the step that keeps a catalog, and blocks until it is written.
    pub fn remember(
        &self,
        step: impl FnOnce(&mut dyn Tables, Moment) -> Result<()> + Send + 'static,
        catalog: &str,
        version: &str,
    ) -> Result<()> {
        let (answer, mut answered) = oneshot::channel();
        let job = Step { durability: Durability::Write, step: Some(step), result: None, answer };
        let mut writer = lock(&self.writer);
        writer.run(vec![Box::new(job)]);
        answered.try_recv().expect("the writer answers every job")?;
        writer.serve(catalog, version)
    }

    pub fn admit(self: &Arc<Self>, claim: Claim) -> Pending<Verdict> {
        let (answer, answered) = oneshot::channel();
        let step = Some(move |tables: &mut dyn Tables, now| steps::admit(tables, now, &claim));
        let job = Step { durability: Durability::Write, step, result: None, answer };
        Pending::Gathering(self.submit(Box::new(job), Handle::try_current().ok()), answered)
    }

    pub fn settle(self: &Arc<Self>, settlement: Settlement) -> Pending<Option<u64>> {
        let (answer, answered) = oneshot::channel();
        let job = Settle { settlement, balance: None, answer };
        Pending::Gathering(self.submit(Box::new(job), Handle::try_current().ok()), answered)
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
