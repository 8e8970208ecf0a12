//! Why the server turns a call down.

use std::time::{Duration, SystemTime};

use toolcat_spec::{Builtin, ErrorId};

/// The wait that is suggested while the store fails, or the server is full or shuts down.
pub(crate) const UNAVAILABLE_WAIT: Duration = Duration::from_secs(2);

/// A call that a limit turned down, or whose charge could not be written. It has spent nothing.
#[derive(Clone, Debug, PartialEq)]
pub struct Refusal {
    /// The catalog's error for it.
    pub error: ErrorId,
    /// The figures behind it.
    pub cause: Cause,
}

impl Refusal {
    pub(crate) fn unavailable() -> Self {
        Self { error: Builtin::Unavailable.id(), cause: Cause::Unavailable { wait: UNAVAILABLE_WAIT } }
    }

    pub(crate) fn unsettled(ran: Duration) -> Self {
        let ran = Duration::from_millis(ran.as_millis() as u64);
        Self { error: Builtin::WriteOutcomeUnknown.id(), cause: Cause::Unsettled { ran } }
    }
}

/// The figures behind a [`Refusal`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Cause {
    /// Too many calls at once.
    Busy {
        /// The most that may run.
        limit: u32,
        /// The suggested back-off.
        wait: Duration,
    },
    /// A rate window is full.
    Rate {
        /// The most calls in the window.
        limit: u32,
        /// The window's length.
        window: Duration,
        /// When every window has room again.
        wait: Duration,
    },
    /// A quota is used up.
    Quota {
        /// Its name.
        quota: String,
        /// The plan's allowance.
        limit: u64,
        /// When it starts again.
        resets_at: SystemTime,
        /// How long that is from now.
        wait: Duration,
    },
    /// The balance does not cover the most that the call can cost.
    Credits {
        /// That cost.
        cost: u64,
        /// The credits that are free to spend.
        balance: u64,
    },
    /// The page lies past the rows that the plan allows.
    PageTooDeep {
        /// Those rows.
        limit: u64,
    },
    /// The page size is above the plan's largest. It is reported as an invalid argument.
    PageSize {
        /// The argument's name.
        argument: String,
        /// The smallest size.
        min: u64,
        /// The plan's largest.
        max: u64,
    },
    /// The store cannot be reached or written.
    Unavailable {
        /// The suggested back-off.
        wait: Duration,
    },
    /// A write ran, and then its charge could not be written. It must not be repeated.
    Unsettled {
        /// How long it ran.
        ran: Duration,
    },
}
