//! A step that waits for a transaction, and for its commit.

use std::time::Instant;

use super::batch::{Batch, Wanted};
use crate::clock::Moment;
use crate::store::backend::StepOutput;
use crate::store::error::Result;

pub(super) type Step = Box<dyn FnMut(&mut Batch<'_>) -> Result<StepOutput> + Send>;

/// Takes the result. It may give a job that cleans up after a failure, which is tried until it succeeds.
pub(super) type Answer = Box<dyn FnOnce(Result<StepOutput>) -> Option<Job> + Send>;

pub(super) struct Job {
    pub wanted: Wanted,
    /// It runs again if its transaction was not committed.
    pub step: Step,
    pub answer: Answer,
    pub patience: Patience,
    /// The time by a test's clock, which stands in for the store's.
    pub test_time: Option<Moment>,
    pub asked_at: Instant,
}

/// How long a job waits for a store that fails.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Patience {
    /// Until a new connection has failed too.
    Short,
    /// For the store's `timeout`. A result is withheld if its charge is not written.
    Timeout,
    Endless,
}

impl Job {
    pub fn new(wanted: Wanted, patience: Patience, step: Step) -> Self {
        Self { wanted, step, answer: Box::new(|_| None), patience, test_time: None, asked_at: Instant::now() }
    }
}
