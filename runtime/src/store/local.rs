//! The back end of a store whose steps run in this process: memory or SQLite.
//!
//! The rules are those of [`steps`]. Slots and notifications stay in this process.

use std::fmt;
use std::sync::{Arc, Mutex};

use super::backend::{Backend, Durability, Registration, Step, StepOutput, Subscriber};
use super::claim::{Claim, Decision, Settlement, Usage};
use super::error::Result;
use super::pending::Pending;
use super::records::{self, RecordKey, RecordUpdate};
use super::slots::{Entered, Slots};
use super::steps;
use super::tables::{ReadSet, Tables};
use super::tokens::{Credential, TokenHash};
use crate::clock::Moment;
use crate::{BoxFuture, Clock, lock};

/// Tables that this process reads and writes, one step at a time and in the order asked.
pub(super) trait Database: Send + Sync + 'static {
    /// What the log calls it.
    fn describe(&self) -> String;

    fn set_clock(&self, clock: Clock);

    fn register(&self, catalog: Registration) -> Result<StepOutput>;

    fn run<T: Send + 'static>(
        &self,
        durability: Durability,
        step: impl FnOnce(&mut dyn Tables, Moment) -> Result<T> + Send + 'static,
    ) -> Pending<T>;

    /// Runs [`steps::admit`].
    fn admit(&self, claim: Arc<Claim>) -> Pending<Decision>;

    /// Runs [`steps::settle`].
    fn settle(&self, settlement: Settlement) -> Pending<Option<u64>>;

    fn look_up(&self, hash: &TokenHash) -> Result<Option<Credential>>;

    fn token_changes(&self) -> Option<i64>;
}

pub(super) struct Local<D> {
    pub database: D,
    slots: Slots,
    subscribers: Mutex<Vec<Subscriber>>,
}

impl<D> Local<D> {
    pub fn new(database: D) -> Self {
        Self { database, slots: Slots::default(), subscribers: Mutex::default() }
    }
}

impl<D: Database> Backend for Local<D> {
    fn is_shared(&self) -> bool {
        false
    }

    fn set_clock(&self, clock: Clock) {
        self.database.set_clock(clock);
    }

    fn register(&self, catalog: Registration) -> Result<StepOutput> {
        self.database.register(catalog)
    }

    fn admit(&self, claim: Arc<Claim>) -> Pending<Decision> {
        match self.slots.enter(&claim) {
            Err(refusal) => Pending::Done(Ok(Decision { refusals: vec![refusal], ..Decision::default() })),
            // A call that lacks anything else is told at once, and not after its wait.
            Ok(Entered::Queued) => (self.database)
                .run(Durability::Read, move |tables, now| steps::preview(tables, now, &claim))
                .map(|preview| Ok(Decision { is_queued: true, ..preview.unwrap_or_default() })),
            Ok(Entered::Running)
                if claim.grants.is_none() && !claim.has_counts() && claim.repeats.is_none() =>
            {
                Pending::Done(Ok(Decision::default()))
            }
            Ok(Entered::Running) => self.database.admit(claim),
        }
    }

    fn wait_for_slot(&self, lease: i64) -> BoxFuture<'_, ()> {
        Box::pin(self.slots.wait(lease))
    }

    fn withdraw(&self, lease: i64) {
        self.slots.leave(lease);
    }

    fn reserve(&self, claim: Arc<Claim>, credits: u64) -> Pending<Option<u64>> {
        self.database.run(Durability::Write, move |tables, now| steps::reserve(tables, now, &claim, credits))
    }

    fn settle(&self, settlement: Settlement) -> Pending<Option<u64>> {
        let lease = settlement.claim.lease;
        let writes = settlement.claim.takes_hold() || settlement.unknown || settlement.record.is_some();
        let pending = if writes { self.database.settle(settlement) } else { Pending::Done(Ok(None)) };
        // Only now, so that the call that gets the slot finds what this one gives back.
        lease.inspect(|lease| self.slots.leave(*lease));
        pending
    }

    fn inspect(&self, claim: Claim) -> Pending<Usage> {
        let slots = self.slots.taken(&claim.slots);
        self.database.run(Durability::Read, move |tables, now| {
            Ok(Usage { slots, ..steps::inspect(tables, now, &claim)? })
        })
    }

    fn manage(&self, durability: Durability, _: ReadSet, step: Step) -> Pending<StepOutput> {
        self.database.run(durability, move |tables, now| step(tables, now))
    }

    fn look_up(&self, hash: TokenHash) -> Pending<Option<Credential>> {
        Pending::Done(self.database.look_up(&hash))
    }

    fn token_changes(&self) -> Option<i64> {
        self.database.token_changes()
    }

    fn record(&self, key: RecordKey) -> Pending<Option<String>> {
        self.database.run(Durability::Read, move |tables, now| records::read(tables, now, &key))
    }

    fn compare_and_set(&self, expected: Option<String>, update: RecordUpdate) -> Pending<bool> {
        let durability = if update.is_durable { Durability::Durable } else { Durability::Write };
        self.database.run(durability, move |tables, now| {
            records::compare_and_set(tables, now, expected.as_deref(), &update)
        })
    }

    fn notify(&self, message: String) {
        lock(&self.subscribers).retain(|subscriber| subscriber(&message));
    }

    fn subscribe(&self, subscriber: Subscriber) {
        lock(&self.subscribers).push(subscriber);
    }

    #[cfg(feature = "http")]
    fn session(&self, _: super::SessionRequest<'_>) -> Pending<Option<String>> {
        Pending::Done(Ok(None))
    }

    #[cfg(feature = "http")]
    fn probe(&self) -> Pending<()> {
        self.database.run(Durability::Durable, |tables, _| tables.catalog().map(drop))
    }

    fn flush(&self) -> Pending<()> {
        self.slots.wake_all();
        self.database.run(Durability::Durable, |_, _| Ok(()))
    }
}

impl<D: Database> fmt::Debug for Local<D> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.database.describe())
    }
}
