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
mod memory;
#[cfg(feature = "redis")]
pub(crate) mod redis;
#[cfg(feature = "sqlite")]
mod sqlite;
mod steps;
mod tables;
mod tokens;

use std::fmt;
use std::path::Path;
use std::sync::atomic::{AtomicI64, Ordering};
use std::sync::{Arc, Mutex};

use toolcat_spec::Contract;

#[cfg(feature = "oauth")]
pub(crate) use self::accounts::checked_name;
pub use self::accounts::{AccountInfo, TopUp};
use self::catalog::Remembered;
use self::claim::{Claim, Settlement, Standing, Verdict};
pub use self::credits::{EntryKind, LedgerEntry};
use self::error::Result;
pub use self::error::StoreError;
use self::memory::Memory;
#[cfg(feature = "redis")]
pub use self::redis::Totals;
use self::tables::{Focus, Tables};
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
    backend: Backend,
    next_lease: AtomicI64,
}

enum Backend {
    Memory(Box<Mutex<Memory>>),
    #[cfg(feature = "sqlite")]
    Sqlite(Arc<sqlite::Sqlite>),
    #[cfg(feature = "redis")]
    Redis(Arc<redis::Redis>),
}

/// What a step does to a store.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Access {
    Read,
    /// It outlasts the process.
    Write,
    /// It outlasts a loss of power.
    Durable,
}

/// The result of a step that runs whether or not anybody waits for it.
pub(crate) enum Pending<T> {
    Done(Result<T>),
    #[cfg(any(feature = "redis", feature = "sqlite"))]
    Queued(tokio::sync::oneshot::Receiver<Result<T>>),
}

impl<T> Pending<T> {
    pub async fn wait(self) -> Result<T> {
        match self {
            Self::Done(result) => result,
            #[cfg(any(feature = "redis", feature = "sqlite"))]
            Self::Queued(result) => {
                result.await.unwrap_or_else(|_| Err(StoreError::Unavailable("the store panicked".into())))
            }
        }
    }
}

impl Store {
    /// Opens the SQLite file at a path or a `sqlite:` URL, and makes it if there is none. Several
    /// processes on one machine can share it. It needs the `sqlite` feature.
    ///
    /// A `redis://` or `rediss://` URL opens a Redis or Valkey node or cluster, which replicas on any
    /// machine can share. That needs the `redis` feature.
    pub fn open(location: impl AsRef<Path>) -> Result<Self> {
        if let Some(url) = location.as_ref().to_str().filter(|text| is_redis(text)) {
            return Self::open_redis(url, false);
        }
        Self::open_file(file_of(location.as_ref())?)
    }

    /// Like [`Self::open`], but a store that is not there is an error.
    pub fn open_existing(location: impl AsRef<Path>) -> Result<Self> {
        if let Some(url) = location.as_ref().to_str().filter(|text| is_redis(text)) {
            return Self::open_redis(url, true);
        }
        let path = file_of(location.as_ref())?;
        if matches!(path.try_exists(), Ok(false)) {
            return Err(StoreError::Unavailable(format!("there is no store at {}", path.display())));
        }
        Self::open_file(path)
    }

    #[cfg(feature = "sqlite")]
    fn open_file(path: &Path) -> Result<Self> {
        Ok(Self::new(Backend::Sqlite(Arc::new(sqlite::Sqlite::open(path)?))))
    }

    #[cfg(not(feature = "sqlite"))]
    fn open_file(path: &Path) -> Result<Self> {
        Err(StoreError::Unavailable(format!(
            "the store {} needs SQLite: add `features = [\"sqlite\"]` to the toolcat dependency in Cargo.toml",
            path.display()
        )))
    }

    #[cfg(feature = "redis")]
    fn open_redis(url: &str, must_exist: bool) -> Result<Self> {
        let expect = if must_exist { redis::Expect::Store } else { redis::Expect::StoreOrNothing };
        Ok(Self::new(Backend::Redis(Arc::new(redis::Redis::open(url, expect)?))))
    }

    #[cfg(not(feature = "redis"))]
    fn open_redis(_: &str, _: bool) -> Result<Self> {
        let advice = "add `features = [\"redis\"]` to the toolcat dependency in Cargo.toml";
        Err(StoreError::Unavailable(format!("a store in Redis needs its client: {advice}")))
    }

    /// The store as one that replicas share, with their slots and MCP sessions.
    #[cfg(feature = "redis")]
    pub(crate) fn redis(&self) -> Option<&Arc<redis::Redis>> {
        match &self.0.backend {
            Backend::Redis(redis) => Some(redis),
            _ => None,
        }
    }

    /// A store that forgets everything when the process ends. It is for tests.
    pub fn memory() -> Self {
        Self::new(Backend::Memory(Box::default()))
    }

    fn new(backend: Backend) -> Self {
        Self(Arc::new(Shared { backend, next_lease: AtomicI64::new(0) }))
    }

    /// Makes this store and its clones count by another clock. A limiter gives its store its own.
    pub fn set_clock(&self, clock: Clock) {
        match &self.0.backend {
            Backend::Memory(memory) => lock(memory).clock = clock,
            #[cfg(feature = "sqlite")]
            Backend::Sqlite(sqlite) => sqlite.set_clock(clock),
            #[cfg(feature = "redis")]
            Backend::Redis(redis) => redis.set_clock(clock),
        }
    }

    /// Keeps a catalog's plans and quotas, to check names and show usage by. A limiter does this
    /// when it starts. It blocks until they are written. A catalog that bills is refused by a Redis
    /// that may lose its ledger.
    pub fn remember(&self, contract: &Contract) -> Result<()> {
        let catalog = Remembered::of(contract);
        #[cfg(feature = "redis")]
        if let Some(redis) = self.redis().filter(|_| catalog.bills) {
            redis.require_durable()?;
        }
        let json = serde_json::to_string(&catalog).map_err(|error| StoreError::Invalid(error.to_string()))?;
        let step = move |tables: &mut dyn Tables, _| {
            if let Some(other) = Remembered::load(tables)?.filter(|other| other.name != catalog.name) {
                tracing::warn!(
                    other = other.name,
                    "another catalog has used this store; they share its accounts and counts"
                );
            }
            tables.put_catalog(&json)
        };
        match &self.0.backend {
            Backend::Memory(memory) => run_in_memory(memory, step),
            #[cfg(feature = "sqlite")]
            Backend::Sqlite(sqlite) => sqlite.run_blocking(step),
            #[cfg(feature = "redis")]
            Backend::Redis(redis) => redis.remember(step),
        }
    }

    /// The names of the catalog's plans, the default first, or `None` if the store has not met its
    /// catalog yet.
    pub async fn plans(&self) -> Result<Option<Vec<String>>> {
        let names = |catalog: Remembered| catalog.policy.plans.into_iter().map(|plan| plan.name).collect();
        Ok(self.remembered().await?.map(names))
    }

    pub(crate) async fn remembered(&self) -> Result<Option<Remembered>> {
        self.run(Access::Read, Focus::Catalog, |tables, _| Remembered::load(tables)).wait().await
    }

    /// A name for a hold that no other call of this process has.
    pub(crate) fn lease_id(&self) -> i64 {
        self.0.next_lease.fetch_add(1, Ordering::Relaxed)
    }

    /// Takes all that is claimed, or nothing.
    pub(crate) fn admit(&self, claim: Claim) -> Pending<Verdict> {
        #[cfg(feature = "redis")]
        if let Some(redis) = self.redis() {
            return redis.admit(claim);
        }
        self.run(Access::Write, Focus::Nothing, move |tables, now| steps::admit(tables, now, &claim))
    }

    /// What [`Self::admit`] would answer.
    pub(crate) fn preview(&self, claim: Claim) -> Pending<Verdict> {
        #[cfg(feature = "redis")]
        if let Some(redis) = self.redis() {
            return redis.preview(claim);
        }
        self.run(Access::Read, Focus::Nothing, move |tables, now| steps::preview(tables, now, &claim))
    }

    /// Ends a call and gives the balance, or `None` if its hold is gone. It runs after any
    /// admission that was asked for before. If it fails, the hold is freed later, with no charge.
    pub(crate) fn settle(&self, settlement: Settlement) -> Pending<Option<u64>> {
        match &self.0.backend {
            Backend::Memory(memory) => {
                Pending::Done(run_in_memory(memory, |tables, now| steps::settle(tables, now, &settlement)))
            }
            #[cfg(feature = "sqlite")]
            Backend::Sqlite(sqlite) => sqlite.settle(settlement),
            #[cfg(feature = "redis")]
            Backend::Redis(redis) => redis.settle(settlement),
        }
    }

    /// How much is used of what the claim names.
    pub(crate) fn inspect(&self, claim: Claim) -> Pending<Standing> {
        #[cfg(feature = "redis")]
        if let Some(redis) = self.redis() {
            return redis.inspect(claim);
        }
        self.run(Access::Read, Focus::Nothing, move |tables, now| steps::inspect(tables, now, &claim))
    }

    /// Waits until every step that was asked for before is done.
    pub(crate) async fn flush(&self) -> Result<()> {
        self.run(Access::Durable, Focus::Nothing, |_, _| Ok(())).wait().await
    }

    /// Runs a step that changes accounts or tokens.
    async fn manage<T: Send + 'static>(
        &self,
        focus: Focus,
        step: impl FnOnce(&mut dyn Tables, Moment) -> Result<T> + Clone + Send + 'static,
    ) -> Result<T> {
        let result = self.run(Access::Durable, focus, step).wait().await;
        match &self.0.backend {
            Backend::Memory(_) => {}
            #[cfg(feature = "sqlite")]
            Backend::Sqlite(sqlite) => sqlite.forget_tokens(),
            #[cfg(feature = "redis")]
            Backend::Redis(redis) => redis.forget_tokens(),
        }
        result
    }

    /// Runs a step with nothing in between. A step that turns a request down must do so before it
    /// writes: only [`StoreError::Unavailable`] undoes anything.
    fn run<T: Send + 'static>(
        &self,
        #[cfg_attr(not(any(feature = "redis", feature = "sqlite")), expect(unused_variables))] access: Access,
        #[cfg_attr(not(feature = "redis"), expect(unused_variables))] focus: Focus,
        step: impl FnOnce(&mut dyn Tables, Moment) -> Result<T> + Clone + Send + 'static,
    ) -> Pending<T> {
        match &self.0.backend {
            Backend::Memory(memory) => Pending::Done(run_in_memory(memory, step)),
            #[cfg(feature = "sqlite")]
            Backend::Sqlite(sqlite) => sqlite.run(access, step),
            #[cfg(feature = "redis")]
            Backend::Redis(redis) => redis.run(access, focus, step),
        }
    }
}

impl fmt::Debug for Store {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0.backend {
            Backend::Memory(_) => f.write_str("Store(memory)"),
            #[cfg(feature = "sqlite")]
            Backend::Sqlite(sqlite) => write!(f, "Store({})", sqlite.path.display()),
            #[cfg(feature = "redis")]
            Backend::Redis(redis) => write!(f, "Store({})", redis.name()),
        }
    }
}

fn run_in_memory<T>(memory: &Mutex<Memory>, step: impl FnOnce(&mut dyn Tables, Moment) -> T) -> T {
    let mut memory = lock(memory);
    let now = memory.begin();
    step(&mut *memory, now)
}

fn is_redis(location: &str) -> bool {
    let scheme = location.split_once("://").map(|(scheme, _)| scheme.to_ascii_lowercase());
    matches!(scheme.as_deref(), Some("redis" | "rediss" | "valkey" | "valkeys"))
}

/// Whether a text is `host:port`, or a Redis URL with a slip. As a file, it would be a store that no
/// other replica shares.
fn is_address(text: &str) -> bool {
    let has_scheme = text.split_once(':').is_some_and(|(scheme, _)| is_redis(&format!("{scheme}://")));
    has_scheme || text.rsplit_once(':').is_some_and(|(_, port)| port.parse::<u16>().is_ok())
}

/// The file that a path or a URL names.
fn file_of(location: &Path) -> Result<&Path> {
    let Some(text) = location.to_str() else { return Ok(location) };
    let path = text.strip_prefix("sqlite://").or_else(|| text.strip_prefix("sqlite:")).unwrap_or(text);
    // Only the scheme is repeated: the rest of a URL may hold a password.
    let problem = match path.split_once("://") {
        Some((scheme, _)) => format!("`{scheme}://` is not a kind of store"),
        None if path.is_empty() || path == ":memory:" => "the store's address names no file".to_owned(),
        None if path == text && is_address(text) => "this looks like a server's address".to_owned(),
        None => return Ok(Path::new(path)),
    };
    Err(StoreError::Invalid(format!(
        "{problem}; give the path of a SQLite file, sqlite:PATH or redis://HOST"
    )))
}
