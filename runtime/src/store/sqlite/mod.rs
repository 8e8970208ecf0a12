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
mod ledger;
mod locks;
mod queue;
mod read_connection;
mod replacement;
mod rows;
mod sql;
mod tokens;
mod transaction;
mod writer;

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use tokio::runtime::Handle;
use tokio::sync::oneshot;

use self::jobs::{SettleJob, StepJob};
use self::locks::Locks;
use self::queue::Queue;
use self::queue::Start;
use self::read_connection::ReadConnection;
use self::replacement::{Location, Monitor};
use self::tokens::Tokens;
use self::writer::Writer;
use super::backend::{Registration, StepOutput};
use super::claim::{Claim, Decision, Settlement};
use super::error::Result;
use super::local::Database;
use super::pending::receive;
use super::tables::Tables;
use super::tokens::{Credential, TokenHash, random_hex};
use super::{Durability, Pending, StoreError, steps};
use crate::clock::Moment;
use crate::{Clock, lock};

pub(super) struct Sqlite {
    pub path: PathBuf,
    queue: Mutex<Queue>,
    reader: Mutex<ReadConnection>,
    tokens: Mutex<Tokens>,
    writer: Mutex<Writer>,
}

impl Sqlite {
    pub fn open(path: &Path) -> Result<Arc<Self>> {
        Self::connect(path)
            .map(Arc::new)
            .map_err(|cause| cause.context(format_args!("cannot open the store {}", path.display())))
    }

    fn connect(path: &Path) -> Result<Self> {
        // SQLite gives some relative names a meaning of their own.
        let path = std::path::absolute(path)?;
        if let Some(folder) = path.parent() {
            std::fs::create_dir_all(folder)?;
        }
        let mut connection = format::connect(&path)?;
        // Before anything is written to it or beside it.
        format::read(&connection)?;
        let locks = Locks::open(&path, random_hex::<8>()?.into())?;
        locks.in_turn(|| format::prepare(&mut connection))?;
        let location = Location::of(&path.canonicalize()?)?;
        Ok(Self {
            queue: Mutex::default(),
            reader: Mutex::new(ReadConnection::new(format::connect(&path)?, locks.folder.clone())),
            tokens: Mutex::new(Tokens::new(format::connect(&path)?, location.clone())),
            writer: Mutex::new(Writer::new(connection, locks, Monitor::new(location))),
            path,
        })
    }

    fn enqueue<T: Send + 'static>(
        self: &Arc<Self>,
        durability: Durability,
        step: impl FnOnce(&mut dyn Tables, Moment) -> Result<T> + Send + 'static,
    ) -> Pending<T> {
        let (answer, answered) = oneshot::channel();
        self.submit(Box::new(StepJob { durability, step: Some(step), result: None, answer }), None);
        Pending::Running(Box::pin(receive(answered)))
    }

    /// Runs a step that only reads, after all that were asked for before and beside all later ones.
    fn scan<T: Send + 'static>(
        self: &Arc<Self>,
        step: impl FnOnce(&mut dyn Tables, Moment) -> Result<T> + Send + 'static,
    ) -> Pending<T> {
        let (earlier, this) = (self.enqueue(Durability::Read, |_, _| Ok(())), self.clone());
        Pending::Running(Box::pin(async {
            earlier.wait().await?;
            let scan = move || lock(&this.reader).run(step);
            let Ok(runtime) = Handle::try_current() else { return scan() };
            runtime.spawn_blocking(scan).await.map_err(|error| StoreError::unavailable(error.to_string()))?
        }))
    }
}

impl Database for Arc<Sqlite> {
    fn describe(&self) -> String {
        self.path.display().to_string()
    }

    fn set_clock(&self, clock: Clock) {
        lock(&self.reader).clock = clock.clone();
        lock(&self.writer).set_clock(clock);
    }

    fn register(&self, Registration { step, name, version, .. }: Registration) -> Result<StepOutput> {
        let (answer, mut answered) = oneshot::channel();
        let step = Some(move |tables: &mut dyn Tables, now| step(tables, now));
        let mut writer = lock(&self.writer);
        writer.run(vec![Box::new(StepJob { durability: Durability::Write, step, result: None, answer })]);
        let output = answered.try_recv().expect("the writer answers every job")?;
        writer.serve(&name, &version).map(|()| output)
    }

    fn run<T: Send + 'static>(
        &self,
        durability: Durability,
        step: impl FnOnce(&mut dyn Tables, Moment) -> Result<T> + Send + 'static,
    ) -> Pending<T> {
        if durability == Durability::Scan { self.scan(step) } else { self.enqueue(durability, step) }
    }

    fn admit(&self, claim: Arc<Claim>) -> Pending<Decision> {
        let (answer, answered) = oneshot::channel();
        let step = Some(move |tables: &mut dyn Tables, now| steps::admit(tables, now, &claim));
        let job = StepJob { durability: Durability::Write, step, result: None, answer };
        batched(self.submit(Box::new(job), Handle::try_current().ok()), answered)
    }

    fn settle(&self, settlement: Settlement) -> Pending<Option<u64>> {
        let (answer, answered) = oneshot::channel();
        let job = SettleJob { settlement, balance: None, answer };
        batched(self.submit(Box::new(job), Handle::try_current().ok()), answered)
    }

    fn look_up(&self, hash: &TokenHash) -> Result<Option<Credential>> {
        lock(&self.tokens).look_up(hash)
    }

    fn token_changes(&self) -> Option<i64> {
        lock(&self.tokens).changes()
    }
}

/// The result of a job that shares its transaction with those of other calls. The transaction may not
/// begin until this is awaited or dropped.
fn batched<T: Send + 'static>(start: Option<Start>, answered: oneshot::Receiver<Result<T>>) -> Pending<T> {
    Pending::Running(Box::pin(async {
        if let Some(start) = start {
            start.after_other_tasks().await;
        }
        receive(answered).await
    }))
}

impl From<rusqlite::Error> for StoreError {
    fn from(error: rusqlite::Error) -> Self {
        Self::caused_by(error.to_string(), error)
    }
}

impl From<std::io::Error> for StoreError {
    fn from(error: std::io::Error) -> Self {
        Self::caused_by(error.to_string(), error)
    }
}
