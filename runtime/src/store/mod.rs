//! Accounts, tokens, quotas, rate windows and the credit ledger.
//!
//! The limiter decides what a call needs. A store takes that in one atomic step, and settles it in
//! another.

mod accounts;
mod backend;
mod calendar;
pub(crate) mod catalog;
pub(crate) mod claim;
mod controls;
mod credits;
mod error;
pub(crate) mod in_force;
mod known_tokens;
mod ledger;
mod local;
mod memory;
mod open;
mod pending;
#[cfg(feature = "postgres")]
mod postgres;
pub(crate) mod records;
#[cfg(feature = "redis")]
mod redis;
#[cfg(feature = "http")]
mod sessions;
mod slots;
#[cfg(feature = "sqlite")]
mod sqlite;
mod steps;
mod tables;
#[cfg(test)]
mod tests;
mod tokens;
pub(crate) mod topics;
mod transfer;
#[cfg(any(feature = "postgres", feature = "redis"))]
mod url_options;
mod usage;

use std::fmt;
use std::sync::atomic::{AtomicI64, Ordering};
use std::sync::{Arc, Mutex};

pub use self::accounts::AccountInfo;
#[cfg(feature = "oauth")]
pub(crate) use self::accounts::checked_name;
use self::backend::{Backend, Durability};
use self::claim::{Claim, Decision, Settlement, Usage};
pub use self::controls::{Action, Control, OwnLimits, Rate};
use self::error::Result;
pub use self::error::{Reason, StoreError};
use self::known_tokens::KnownTokens;
pub use self::ledger::{EntryKind, Export, LedgerEntry, TopUp};
use self::local::Local;
use self::memory::Memory;
#[cfg(feature = "program")]
pub(crate) use self::open::LOCATION_HELP;
pub(crate) use self::pending::Pending;
#[cfg(feature = "http")]
pub(crate) use self::sessions::{SessionAction, SessionRequest};
use self::tables::{ReadSet, Tables};
#[cfg(feature = "backend")]
pub(crate) use self::tokens::SECRET_PREFIX;
pub(crate) use self::tokens::random_hex;
pub use self::tokens::{NewToken, TokenInfo, TokenOptions};
pub use self::transfer::Totals;
pub use self::usage::UsageRow;
use crate::clock::Moment;
use crate::{BoxFuture, Clock, lock};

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
    backend: Arc<dyn Backend>,
    known_tokens: Mutex<KnownTokens>,
    controls: in_force::Cache,
    free_calls: Mutex<usage::FreeCalls>,
    next_lease: AtomicI64,
    topics: Arc<topics::Topics>,
}

impl Store {
    /// A store that forgets everything when the process ends. It is for tests, and for counts that need
    /// not last.
    pub fn memory() -> Self {
        Self::new(Arc::new(Local::new(Mutex::<Memory>::default())))
    }

    fn new(backend: Arc<dyn Backend>) -> Self {
        let (known_tokens, controls, free_calls, next_lease, topics) = Default::default();
        Self(Arc::new(Shared { backend, known_tokens, controls, free_calls, next_lease, topics }))
    }

    /// Makes this store and its clones count by another clock. A limiter gives its store its own.
    pub fn set_clock(&self, clock: Clock) {
        lock(&self.0.known_tokens).set_clock(clock.clone());
        self.0.controls.invalidate();
        self.backend().set_clock(clock);
    }

    /// The time by the clock that it was given.
    pub(crate) fn now(&self) -> std::time::SystemTime {
        lock(&self.0.known_tokens).clock.now()
    }

    fn age(&self) -> std::time::Duration {
        lock(&self.0.known_tokens).clock.age()
    }

    fn backend(&self) -> &dyn Backend {
        &*self.0.backend
    }

    /// Runs a step that changes accounts, tokens or controls.
    async fn manage<T: Send + 'static>(
        &self,
        reads: ReadSet,
        step: impl FnOnce(&mut dyn Tables, Moment) -> Result<T> + Clone + Send + Sync + 'static,
    ) -> Result<T> {
        let result = self.run(Durability::Durable, reads, step).await;
        lock(&self.0.known_tokens).invalidate();
        self.0.controls.invalidate();
        result
    }

    /// [`Backend::manage`], with the type of the step's result.
    async fn run<T: Send + 'static>(
        &self,
        durability: Durability,
        reads: ReadSet,
        step: impl FnOnce(&mut dyn Tables, Moment) -> Result<T> + Clone + Send + Sync + 'static,
    ) -> Result<T> {
        self.backend().manage(durability, reads, backend::step(step)).wait().await.map(backend::output)
    }
}

/// What the limiter calls. [`Backend`] describes each method.
impl Store {
    pub(crate) fn is_shared(&self) -> bool {
        self.backend().is_shared()
    }

    pub(crate) fn token_changes(&self) -> Option<i64> {
        self.backend().token_changes()
    }

    /// A lease that no other call of this process has. Later ones are higher.
    pub(crate) fn new_lease(&self) -> i64 {
        self.0.next_lease.fetch_add(1, Ordering::Relaxed)
    }

    pub(crate) fn admit(&self, claim: Arc<Claim>) -> Pending<Decision> {
        self.backend().admit(claim)
    }

    pub(crate) fn wait_for_slot(&self, lease: i64) -> BoxFuture<'_, ()> {
        self.backend().wait_for_slot(lease)
    }

    pub(crate) fn withdraw(&self, lease: i64) {
        self.backend().withdraw(lease);
    }

    pub(crate) fn reserve(&self, claim: Arc<Claim>, credits: u64) -> Pending<Option<u64>> {
        self.backend().reserve(claim, credits)
    }

    pub(crate) fn settle(&self, settlement: Settlement) -> Pending<Option<u64>> {
        self.backend().settle(settlement)
    }

    pub(crate) fn inspect(&self, claim: Claim) -> Pending<Usage> {
        self.backend().inspect(claim)
    }

    pub(crate) fn flush(&self) -> Pending<()> {
        self.backend().flush()
    }
}

impl fmt::Debug for Store {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Store({:?})", self.backend())
    }
}
