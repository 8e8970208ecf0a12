//! Why the server turns a call down.

use std::fmt;
use std::time::{Duration, SystemTime};

use serde_json::{Map, Value};
use toolcat_spec::{Builtin, ErrorId};

use super::search;

/// The wait that is suggested while the store fails, or the server is full or shuts down.
pub(super) const UNAVAILABLE_WAIT: Duration = Duration::from_secs(2);

/// A call that a limit turned down, or whose charge could not be written. It has spent nothing.
///
/// A handler can pass it on with `?`, and its client gets the limit's own error.
#[derive(Clone, PartialEq)]
#[non_exhaustive]
pub struct Refusal {
    /// The catalog's error for it.
    #[doc(hidden)]
    pub error: ErrorId,
    /// The figures behind it.
    pub cause: Cause,
}

impl Refusal {
    pub(crate) fn unavailable() -> Self {
        Self { error: Builtin::Unavailable.id(), cause: Cause::Unavailable { wait: UNAVAILABLE_WAIT } }
    }

    pub(crate) fn declined() -> Self {
        Self { error: Builtin::Declined.id(), cause: Cause::Declined }
    }

    pub(crate) fn cancelled() -> Self {
        Self { error: Builtin::JobCancelled.id(), cause: Cause::Cancelled }
    }

    pub(crate) fn unsettled(ran: Duration) -> Self {
        let ran = Duration::from_millis(ran.as_millis() as u64);
        Self { error: Builtin::WriteOutcomeUnknown.id(), cause: Cause::Unsettled { ran } }
    }
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.cause {
            Cause::Busy { limit, .. } => write!(f, "the limit of {limit} calls at once is reached"),
            Cause::Rate { limit, window, .. } => {
                write!(f, "the limit of {limit} calls in {window:?} is reached")
            }
            Cause::Quota { quota, .. } => write!(f, "the quota `{quota}` is used up"),
            Cause::Credits { cost, balance } => {
                write!(f, "the call needs {cost} credits, and {balance} are free")
            }
            Cause::Plan { plans } => write!(f, "it needs one of the plans {}", plans.join(", ")),
            Cause::Declined => f.write_str("the person has not agreed"),
            Cause::Cancelled => f.write_str("the job is cancelled"),
            Cause::Suspended => f.write_str("the account is suspended"),
            Cause::Disabled { reason: Some(reason) } => write!(f, "the tool is disabled: {reason}"),
            Cause::Disabled { reason: None } => f.write_str("the tool is disabled"),
            Cause::PageTooDeep { limit } => write!(f, "the page lies past row {limit}"),
            Cause::PageSize { argument, min, max } => write!(f, "`{argument}` must be from {min} to {max}"),
            Cause::Unavailable { .. } => f.write_str("the service is unavailable for now"),
            Cause::Unsettled { .. } => f.write_str("the call ran, but its charge could not be written"),
            Cause::Guard { object } => {
                f.write_str(object.get("message").and_then(Value::as_str).unwrap_or_default())
            }
        }
    }
}

impl fmt::Debug for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        search::report(|| self.clone().into());
        f.debug_struct("Refusal").field("error", &self.error).field("cause", &self.cause).finish()
    }
}

impl std::error::Error for Refusal {}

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
    /// The balance does not cover what the call reserves.
    Credits {
        /// That cost.
        cost: u64,
        /// The credits that are free to spend.
        balance: u64,
    },
    /// The caller's plan does not include the tool.
    Plan {
        /// The plans that do.
        plans: Vec<String>,
    },
    /// The person has declined a question, or dismissed it.
    Declined,
    /// The caller has cancelled the job.
    Cancelled,
    /// An operator has suspended the account.
    Suspended,
    /// An operator has taken the tool out of service.
    Disabled {
        /// Why, if the operator has said so.
        reason: Option<String>,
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
    /// The route's tool has guards, and the call did not pass its schema or one of them.
    Guard {
        /// The error object, in the language of the catalog's first endpoint.
        object: Map<String, Value>,
    },
}
