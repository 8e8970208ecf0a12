//! Bounds the time that patterns take in a validation.
//!
//! The validator hands its keywords nothing but the value, so the limit is kept with the thread.

use std::cell::RefCell;
use std::time::{Duration, Instant};

/// The steps between two looks at the clock. Most validations end before the first.
const STEPS: usize = 1024;

/// How long the patterns of one validation may take.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TimeLimit {
    /// About a millisecond, on a thread that others wait for. A match that cannot be interrupted is not started.
    Brief,
    /// This long.
    Of(Duration),
}

/// A pattern was left unfinished, so the validation has no verdict.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct GaveUp {
    /// As the schema has it.
    pub pattern: String,
}

#[derive(Default)]
struct Progress {
    limit: Option<TimeLimit>,
    steps: usize,
    since: Option<Instant>,
    gave_up: Option<GaveUp>,
}

thread_local! {
    static PROGRESS: RefCell<Progress> = RefCell::default();
}

impl TimeLimit {
    /// Runs validators under this limit. Elsewhere, a pattern that is left unfinished counts as not matching.
    pub fn apply<T>(self, validate: impl FnOnce() -> T) -> Result<T, GaveUp> {
        PROGRESS.set(Progress { limit: Some(self), ..Progress::default() });
        let verdict = validate();
        PROGRESS.take().gave_up.map_or(Ok(verdict), Err)
    }
}

/// Counts steps that are about to be taken. `None` if there is no time for them.
pub(super) fn spend(steps: usize) -> Option<()> {
    PROGRESS.with_borrow_mut(|progress| {
        let time = match progress.limit {
            None => return Some(()),
            Some(_) if progress.gave_up.is_some() => return None,
            Some(TimeLimit::Brief) => Duration::from_millis(1),
            Some(TimeLimit::Of(time)) => time,
        };
        progress.steps += steps;
        if progress.steps < STEPS {
            return Some(());
        }
        progress.steps = 0;
        (progress.since.get_or_insert_with(Instant::now).elapsed() < time).then_some(())
    })
}

/// Like [`spend`], before a match that cannot be interrupted.
pub(super) fn spend_unbroken() -> Option<()> {
    spend(STEPS).filter(|()| PROGRESS.with_borrow(|progress| progress.limit != Some(TimeLimit::Brief)))
}

pub(super) fn give_up(pattern: &str) {
    PROGRESS.with_borrow_mut(|progress| {
        progress.gave_up.get_or_insert_with(|| GaveUp { pattern: pattern.to_owned() });
    });
}
