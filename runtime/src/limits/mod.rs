//! Admission and settlement: a call takes all that it needs or nothing, and gives back what it should.

use std::sync::Arc;

use serde_json::{Map, Value};
use toolcat_spec::Contract;

use crate::{Caller, Refusal};

/// Enforces a catalog's limits. Clones share their counts.
#[derive(Clone, Debug)]
pub struct Limiter {}

/// A call that asks to run.
#[derive(Clone, Copy, Debug)]
pub struct Request<'a> {
    /// Who calls.
    pub caller: &'a Caller,
    /// Its MCP session, if the revision has them.
    pub session: Option<&'a Arc<str>>,
    /// A position in the contract's tools.
    pub tool: usize,
    /// Arguments that fit the tool's schema.
    pub arguments: &'a Map<String, Value>,
}

/// What an admitted call holds. Dropping it unsettled is [`Outcome::Failed`].
#[derive(Debug)]
#[must_use]
pub struct Permit {}

/// How an admitted call ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    /// It succeeded, having reported this many units of work.
    Success {
        /// The units.
        work: u64,
    },
    /// It was a read, and the client cancelled it after this many units of work.
    Cancelled {
        /// The units.
        work: u64,
    },
    /// Its handler failed or panicked, or a read reached its time limit.
    Failed,
    /// It was a write that was stopped, and may have been applied.
    Unknown,
}

/// What a call cost.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Receipt {
    /// Its price in credits.
    pub cost: u64,
    /// The credits left, if the catalog bills.
    pub balance: Option<u64>,
}

impl Limiter {
    /// A limiter that keeps its counts in memory.
    pub fn new(_contract: Arc<Contract>) -> Self {
        Self {}
    }

    /// Takes all that the call needs, waiting in its tool's queue if it may. Dropping the future
    /// gives everything back.
    pub async fn admit(&self, _request: Request<'_>) -> Result<Permit, Refusal> {
        Ok(Permit {})
    }
}

impl Permit {
    /// Ends the call. A charge is durable when this returns `Ok`; on `Err` nothing was charged, and
    /// the result must not be sent. Dropping the future does not stop the settlement.
    pub async fn settle(self, _outcome: Outcome) -> Result<Receipt, Refusal> {
        Ok(Receipt::default())
    }

    /// Ends the call without waiting for the store, for use in `Drop`.
    pub fn abandon(self, _outcome: Outcome) {}
}
