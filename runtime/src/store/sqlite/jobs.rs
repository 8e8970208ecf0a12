//! Steps that wait for a transaction, and for its commit.

use tokio::sync::oneshot;

use crate::clock::Moment;
use crate::store::claim::Settlement;
use crate::store::error::Result;
use crate::store::tables::Tables;
use crate::store::{Durability, StoreError, steps};

pub(super) trait Job: Send {
    fn durability(&self) -> Durability;

    /// Runs the step. An error undoes the whole transaction.
    fn run(&mut self, tables: &mut dyn Tables, now: Moment) -> Result<()>;

    /// Answers, now that the transaction is committed.
    fn committed(self: Box<Self>);

    /// Answers with the error, and returns what must still be settled once the store works again.
    fn failed(self: Box<Self>, error: &StoreError) -> Option<Settlement>;
}

/// Jobs whose transaction is committed. Dropping this answers them.
#[derive(Default)]
pub(super) struct Committed(pub Vec<Box<dyn Job>>);

impl Drop for Committed {
    fn drop(&mut self) {
        self.0.drain(..).for_each(Job::committed);
    }
}

/// Any step but a settlement.
pub(super) struct StepJob<F, T> {
    pub durability: Durability,
    pub step: Option<F>,
    pub result: Option<Result<T>>,
    pub answer: oneshot::Sender<Result<T>>,
}

impl<F: FnOnce(&mut dyn Tables, Moment) -> Result<T> + Send, T: Send> Job for StepJob<F, T> {
    fn durability(&self) -> Durability {
        self.durability
    }

    fn run(&mut self, tables: &mut dyn Tables, now: Moment) -> Result<()> {
        self.result = self.step.take().map(|step| step(tables, now));
        match &self.result {
            Some(Err(error @ StoreError::Unavailable(_))) => Err(error.clone()),
            _ => Ok(()),
        }
    }

    fn committed(self: Box<Self>) {
        if let Some(result) = self.result {
            let _ = self.answer.send(result);
        }
    }

    fn failed(self: Box<Self>, error: &StoreError) -> Option<Settlement> {
        let _ = self.answer.send(Err(error.clone()));
        None
    }
}

/// The end of a call, which cannot just be dropped if it fails: its hold would stay.
pub(super) struct SettleJob {
    pub settlement: Settlement,
    pub balance: Option<u64>,
    pub answer: oneshot::Sender<Result<Option<u64>>>,
}

impl Job for SettleJob {
    fn durability(&self) -> Durability {
        let Settlement { charge, spends_quotas, unknown, .. } = self.settlement;
        if charge > 0 || spends_quotas || unknown || self.settlement.record.is_some() {
            Durability::Durable
        } else {
            Durability::Write
        }
    }

    fn run(&mut self, tables: &mut dyn Tables, now: Moment) -> Result<()> {
        self.balance = steps::settle(tables, now, &self.settlement)?;
        Ok(())
    }

    fn committed(self: Box<Self>) {
        let _ = self.answer.send(Ok(self.balance));
    }

    fn failed(self: Box<Self>, error: &StoreError) -> Option<Settlement> {
        let _ = self.answer.send(Err(error.clone()));
        Some(self.settlement.after_failure())
    }
}
