//! Steps that wait for a transaction, and for its commit.

use tokio::sync::oneshot;

use crate::clock::Moment;
use crate::store::claim::Settlement;
use crate::store::error::Result;
use crate::store::tables::Tables;
use crate::store::{Access, StoreError, steps};

pub(super) trait Job: Send {
    fn access(&self) -> Access;

    /// Runs the step. An error undoes the whole transaction.
    fn run(&mut self, tables: &mut dyn Tables, now: Moment) -> Result<()>;

    /// Answers, now that the transaction is committed.
    fn committed(self: Box<Self>);

    /// Answers with the error, and returns what must still be settled once the store works again.
    fn failed(self: Box<Self>, error: &StoreError) -> Option<Settlement>;
}

/// Any step but a settlement.
pub(super) struct Step<F, T> {
    pub access: Access,
    pub step: Option<F>,
    pub result: Option<Result<T>>,
    pub answer: oneshot::Sender<Result<T>>,
}

impl<F: FnOnce(&mut dyn Tables, Moment) -> Result<T> + Send, T: Send> Job for Step<F, T> {
    fn access(&self) -> Access {
        self.access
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
pub(super) struct Settle {
    pub settlement: Settlement,
    pub balance: Option<u64>,
    pub answer: oneshot::Sender<Result<Option<u64>>>,
}

impl Job for Settle {
    fn access(&self) -> Access {
        let Settlement { charge, spends_quotas, unknown, .. } = self.settlement;
        if charge > 0 || spends_quotas || unknown { Access::Durable } else { Access::Write }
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
        Some(match self.settlement.charge {
            0 => self.settlement,
            // The caller is refused its result, so it pays nothing.
            _ => Settlement { charge: 0, spends_quotas: false, unknown: true, ..self.settlement },
        })
    }
}
