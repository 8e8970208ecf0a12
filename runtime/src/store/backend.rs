//! What every kind of store can do. Nothing outside `store` knows which kind it has.
//!
//! The methods are coarse, so that a store across a network needs one round trip for each. A method
//! starts its work before it returns, and the work goes on if the [`Pending`] is dropped. That is what
//! lets a permit settle its call in `Drop`.

use std::any::Any;
use std::fmt;
use std::sync::Arc;

use super::claim::{Claim, Decision, Settlement, Usage};
use super::error::Result;
use super::pending::Pending;
use super::records::{RecordKey, RecordUpdate};
use super::tables::{ReadSet, Tables};
use super::tokens::{Credential, TokenHash};
use super::transfer::Rows;
use crate::clock::Moment;
use crate::{BoxFuture, Clock};

/// A function that reads and writes tables atomically. A store may run it again after a conflict.
pub(super) type Step = Arc<dyn Fn(&mut dyn Tables, Moment) -> Result<StepOutput> + Send + Sync>;

/// The result of a [`Step`], with its type erased.
pub(super) type StepOutput = Box<dyn Any + Send>;

/// Takes each notification, and returns false to unsubscribe.
pub(crate) type Subscriber = Box<dyn Fn(&str) -> bool + Send>;

/// Whether a step writes, and what its writes survive.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Durability {
    /// It reads any number of rows, so it must not hold up calls.
    Scan,
    Read,
    /// Its writes survive the process.
    Write,
    /// Its writes survive a loss of power.
    Durable,
}

/// A version of a catalog that a server starts to serve.
#[allow(dead_code, reason = "each kind of store reads other fields")]
pub(super) struct Registration {
    /// Saves the catalog.
    pub step: Step,
    pub name: String,
    pub version: String,
    pub bills: bool,
}

pub(super) trait Backend: Any + fmt::Debug + Send + Sync {
    /// Whether replicas share it. Such a store holds every count, the slots and the MCP sessions.
    fn is_shared(&self) -> bool;

    fn set_clock(&self, clock: Clock);

    /// Blocks until the catalog is saved.
    fn register(&self, catalog: Registration) -> Result<StepOutput>;

    /// Takes all that is claimed, or nothing. If the call may wait for a slot that is taken, it only joins
    /// the queue, and asks again with the same claim after [`Self::wait_for_slot`].
    fn admit(&self, claim: Arc<Claim>) -> Pending<Decision>;

    /// Ends when a queued call should ask again.
    fn wait_for_slot(&self, lease: i64) -> BoxFuture<'_, ()>;

    /// Frees the slots of a call that was not admitted.
    fn withdraw(&self, lease: i64);

    /// Raises a running call's reservation to this many credits. If the account has too few, nothing changes,
    /// and it gives how many the call could have.
    fn reserve(&self, claim: Arc<Claim>, credits: u64) -> Pending<Option<u64>>;

    /// Ends a call, frees its slots, and gives the balance. `None` means that nothing was written, as the
    /// call has no hold. If it fails, the hold is freed later, with no charge.
    fn settle(&self, settlement: Settlement) -> Pending<Option<u64>>;

    /// How much is used of each limit that the claim names.
    fn inspect(&self, claim: Claim) -> Pending<Usage>;

    /// Runs a step on the rows that `reads` names. A step that turns a request down must do so before it
    /// writes, as only `StoreError::Unavailable` rolls back.
    fn manage(&self, durability: Durability, reads: ReadSet, step: Step) -> Pending<StepOutput>;

    /// Writes rows that another store has had.
    fn fill(&self, rows: Arc<Rows>) -> Pending<()> {
        let step = step(move |tables, _| rows.write(tables));
        self.manage(Durability::Durable, ReadSet::Nothing, step).map(|result| result.map(drop))
    }

    /// The token with this hash, unless it is revoked.
    fn look_up(&self, hash: TokenHash) -> Pending<Option<Credential>>;

    /// A number that changes with any token or account's plan, if the store keeps one.
    fn token_changes(&self) -> Option<i64>;

    /// A record's value, unless it has expired.
    fn record(&self, key: RecordKey) -> Pending<Option<String>>;

    /// Applies the update if the record still has the `expected` value, and says whether it did.
    fn compare_and_set(&self, expected: Option<String>, update: RecordUpdate) -> Pending<bool>;

    /// Sends a message to the subscribers of every process that [shares](Self::is_shared) the store, or
    /// else of this process. It may be lost.
    fn notify(&self, message: String);

    fn subscribe(&self, subscriber: Subscriber);

    /// Opens, finds or closes an MCP session, and gives its handshake. Only a shared store is asked.
    #[cfg(feature = "http")]
    fn session(&self, request: super::SessionRequest<'_>) -> Pending<Option<String>>;

    /// Tests that the store can be read and written.
    #[cfg(feature = "http")]
    fn probe(&self) -> Pending<()>;

    /// Wakes every queued call, and waits for the work that has been started.
    fn flush(&self) -> Pending<()>;
}

/// Erases the type of a step's result.
pub(super) fn step<T: Send + 'static>(
    step: impl FnOnce(&mut dyn Tables, Moment) -> Result<T> + Clone + Send + Sync + 'static,
) -> Step {
    Arc::new(move |tables, now| Ok(Box::new(step.clone()(tables, now)?)))
}

/// Gives a step's result its type again.
pub(super) fn output<T: 'static>(output: StepOutput) -> T {
    *output.downcast().expect("a back end returns the output of the step that it was given")
}
