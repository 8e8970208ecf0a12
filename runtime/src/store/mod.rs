//! Accounts, tokens, quotas, rate windows and the credit ledger.
//!
//! The limiter decides what a call needs. A store takes that in one atomic step, and settles it in
//! another.

mod accounts;
mod calendar;
pub(crate) mod catalog;
pub(crate) mod claim;
mod credits;
mod error;
mod known_tokens;
mod memory;
mod open;
#[cfg(feature = "redis")]
pub(crate) mod redis;
#[cfg(feature = "sqlite")]
mod sqlite;
mod steps;
mod tables;
mod tokens;

use std::fmt;
use std::sync::atomic::{AtomicI64, Ordering};
use std::sync::{Arc, Mutex};

#[cfg(feature = "oauth")]
pub(crate) use self::accounts::checked_name;
pub use self::accounts::{AccountInfo, TopUp};
use self::claim::{Claim, Settlement, Standing, Verdict};
pub use self::credits::{EntryKind, LedgerEntry};
use self::error::Result;
pub use self::error::StoreError;
use self::known_tokens::KnownTokens;
use self::memory::Memory;
#[cfg(feature = "redis")]
pub use self::redis::Totals;
use self::tables::{Focus, Tables};
#[cfg(feature = "backend")]
pub(crate) use self::tokens::SECRET_PREFIX;
pub use self::tokens::{NewToken, TokenInfo, TokenOptions};
use crate::clock::Moment;
use crate::{Clock, lock};

/// Holds accounts, tokens, quotas, rate windows and the credit ledger. Clones share them.
///
/// It is also an [`Authenticator`](crate::Authenticator), for the tokens that it has made.
///
/// ```
/// # #[tokio::main(flavor = "current_thread")]
/// # async fn main() -> Result<(), toolcat::store::StoreError> {
/// let store = toolcat::Store::memory();
/// store.create_account("acme", None).await?;
/// store.add_credits("acme", 500, "invoice-17").await?;
/// let token = store.create_token("acme", Default::default()).await?;
/// println!("Authorization: Bearer {}", token.secret);
/// # Ok(())
/// # }
/// ```
#[derive(Clone)]
pub struct Store(Arc<Shared>);

struct Shared {
    kind: Kind,
    known_tokens: Mutex<KnownTokens>,
    next_lease: AtomicI64,
}

enum Kind {
    Memory(Box<Mutex<Memory>>),
    #[cfg(feature = "sqlite")]
    Sqlite(Arc<sqlite::Sqlite>),
    #[cfg(feature = "redis")]
    Redis(Arc<redis::Redis>),
}

/// What a step does to a store, and how long that lasts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Durability {
    Read,
    /// It outlasts the process.
    #[cfg_attr(not(any(feature = "redis", feature = "sqlite")), expect(dead_code))]
    Write,
    /// It outlasts a loss of power.
    Durable,
}

/// The result of a step that runs whether or not anybody waits for it.
pub(crate) enum Pending<T> {
    Done(Result<T>),
    #[cfg(any(feature = "redis", feature = "sqlite"))]
    Queued(tokio::sync::oneshot::Receiver<Result<T>>),
    /// Queued with the steps of other calls. It may not begin until this is awaited or dropped.
    #[cfg(feature = "sqlite")]
    Gathering(Option<sqlite::Start>, tokio::sync::oneshot::Receiver<Result<T>>),
}

impl<T> Pending<T> {
    pub async fn wait(self) -> Result<T> {
        match self {
            Self::Done(result) => result,
            #[cfg(any(feature = "redis", feature = "sqlite"))]
            Self::Queued(result) => received(result.await),
            #[cfg(feature = "sqlite")]
            Self::Gathering(start, result) => {
                if let Some(start) = start {
                    start.after_other_tasks().await;
                }
                received(result.await)
            }
        }
    }
}

#[cfg(any(feature = "redis", feature = "sqlite"))]
fn received<T>(result: std::result::Result<Result<T>, tokio::sync::oneshot::error::RecvError>) -> Result<T> {
    result.unwrap_or_else(|_| Err(StoreError::Unavailable("the store panicked".into())))
}

impl Store {
    /// The store as one that replicas share, with their slots and MCP sessions.
    #[cfg(feature = "redis")]
    pub(crate) fn redis(&self) -> Option<&Arc<redis::Redis>> {
        match &self.0.kind {
            Kind::Redis(redis) => Some(redis),
            _ => None,
        }
    }

    /// A store that forgets everything when the process ends. It is for tests, and for counts that need
    /// not last.
    pub fn memory() -> Self {
        Self::new(Kind::Memory(Box::default()))
    }

    fn new(kind: Kind) -> Self {
        Self(Arc::new(Shared { kind, known_tokens: Mutex::default(), next_lease: AtomicI64::new(0) }))
    }

    /// Makes this store and its clones count by another clock. A limiter gives its store its own.
    pub fn set_clock(&self, clock: Clock) {
        lock(&self.0.known_tokens).set_clock(clock.clone());
        match &self.0.kind {
            Kind::Memory(memory) => lock(memory).clock = clock,
            #[cfg(feature = "sqlite")]
            Kind::Sqlite(sqlite) => sqlite.set_clock(clock),
            #[cfg(feature = "redis")]
            Kind::Redis(redis) => redis.set_clock(clock),
        }
    }

    /// A name for a hold that no other call of this process has.
    pub(crate) fn lease_id(&self) -> i64 {
        self.0.next_lease.fetch_add(1, Ordering::Relaxed)
    }

    /// Takes all that is claimed, or nothing.
    pub(crate) fn admit(&self, claim: Claim) -> Pending<Verdict> {
        match &self.0.kind {
            Kind::Memory(memory) => {
                Pending::Done(run_in_memory(memory, |tables, now| steps::admit(tables, now, &claim)))
            }
            #[cfg(feature = "sqlite")]
            Kind::Sqlite(sqlite) => sqlite.admit(claim),
            #[cfg(feature = "redis")]
            Kind::Redis(redis) => redis.admit(claim),
        }
    }

    /// What [`Self::admit`] would answer.
    pub(crate) fn preview(&self, claim: Claim) -> Pending<Verdict> {
        #[cfg(feature = "redis")]
        if let Some(redis) = self.redis() {
            return redis.preview(claim);
        }
        self.run(Durability::Read, Focus::Nothing, move |tables, now| steps::preview(tables, now, &claim))
    }

    /// Ends a call and gives the balance, or `None` if its hold is gone. It runs after any
    /// admission that was asked for before. If it fails, the hold is freed later, with no charge.
    pub(crate) fn settle(&self, settlement: Settlement) -> Pending<Option<u64>> {
        match &self.0.kind {
            Kind::Memory(memory) => {
                Pending::Done(run_in_memory(memory, |tables, now| steps::settle(tables, now, &settlement)))
            }
            #[cfg(feature = "sqlite")]
            Kind::Sqlite(sqlite) => sqlite.settle(settlement),
            #[cfg(feature = "redis")]
            Kind::Redis(redis) => redis.settle(settlement),
        }
    }

    /// How much is used of what the claim names.
    pub(crate) fn inspect(&self, claim: Claim) -> Pending<Standing> {
        #[cfg(feature = "redis")]
        if let Some(redis) = self.redis() {
            return redis.inspect(claim);
        }
        self.run(Durability::Read, Focus::Nothing, move |tables, now| steps::inspect(tables, now, &claim))
    }

    /// Waits until every step that was asked for before is done. On Redis, where steps have no order, it
    /// returns at once.
    pub(crate) async fn flush(&self) -> Result<()> {
        self.run(Durability::Durable, Focus::Nothing, |_, _| Ok(())).wait().await
    }

    /// Whether the store can be read and written.
    #[cfg(feature = "http")]
    pub(crate) async fn probe(&self) -> Result<()> {
        #[cfg(feature = "redis")]
        if let Some(redis) = self.redis() {
            return redis.probe().wait().await;
        }
        self.run(Durability::Durable, Focus::Catalog, |tables, _| tables.catalog().map(drop)).wait().await
    }

    /// Runs a step that changes accounts or tokens.
    async fn manage<T: Send + 'static>(
        &self,
        focus: Focus,
        step: impl FnOnce(&mut dyn Tables, Moment) -> Result<T> + Clone + Send + 'static,
    ) -> Result<T> {
        let result = self.run(Durability::Durable, focus, step).wait().await;
        lock(&self.0.known_tokens).doubt();
        result
    }

    /// Runs a step that reads any number of records, where it holds up no call.
    async fn survey<T: Send + 'static>(
        &self,
        focus: Focus,
        step: impl FnOnce(&mut dyn Tables, Moment) -> Result<T> + Clone + Send + 'static,
    ) -> Result<T> {
        #[cfg(feature = "sqlite")]
        if let Kind::Sqlite(sqlite) = &self.0.kind {
            return sqlite.survey(step).await;
        }
        self.run(Durability::Read, focus, step).wait().await
    }

    /// Runs a step with nothing in between. A step that turns a request down must do so before it
    /// writes: only [`StoreError::Unavailable`] undoes anything.
    fn run<T: Send + 'static>(
        &self,
        #[cfg_attr(not(any(feature = "redis", feature = "sqlite")), expect(unused_variables))]
        durability: Durability,
        #[cfg_attr(not(feature = "redis"), expect(unused_variables))] focus: Focus,
        step: impl FnOnce(&mut dyn Tables, Moment) -> Result<T> + Clone + Send + 'static,
    ) -> Pending<T> {
        match &self.0.kind {
            Kind::Memory(memory) => Pending::Done(run_in_memory(memory, step)),
            #[cfg(feature = "sqlite")]
            Kind::Sqlite(sqlite) => sqlite.run(durability, step),
            #[cfg(feature = "redis")]
            Kind::Redis(redis) => redis.run(durability, focus, step),
        }
    }
}

impl fmt::Debug for Store {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0.kind {
            Kind::Memory(_) => f.write_str("Store(memory)"),
            #[cfg(feature = "sqlite")]
            Kind::Sqlite(sqlite) => write!(f, "Store({})", sqlite.path.display()),
            #[cfg(feature = "redis")]
            Kind::Redis(redis) => write!(f, "Store({})", redis.name()),
        }
    }
}

fn run_in_memory<T>(memory: &Mutex<Memory>, step: impl FnOnce(&mut dyn Tables, Moment) -> T) -> T {
    let mut memory = lock(memory);
    let now = memory.begin();
    step(&mut *memory, now)
}
