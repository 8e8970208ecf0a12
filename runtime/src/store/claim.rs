//! What the limiter asks of a store, and what it hears back.
//!
//! These are plain data. A store compares and counts; it knows nothing of tools or outcomes.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use toolcat_spec::{ErrorId, Period, RateLimit, Scope};

use crate::clock::{Micros, to_duration, to_time};
use crate::{Cause, Refusal};

/// Where a call comes from.
#[derive(Debug)]
pub(crate) struct Origin {
    pub account: Arc<str>,
    pub token: Arc<str>,
    pub session: Option<Arc<str>>,
}

/// Those whose calls a limit counts together. Origins that agree within the scope are equal.
#[derive(Clone, Debug)]
pub(crate) struct Owner {
    pub scope: Scope,
    pub origin: Arc<Origin>,
}

impl Owner {
    /// The scope, the account, and the name within the account, as far as the scope has them.
    pub fn parts(&self) -> (Scope, Option<&str>, Option<&str>) {
        let Origin { account, token, session } = &*self.origin;
        match self.scope {
            Scope::Session => (self.scope, Some(account), session.as_deref()),
            Scope::Token => (self.scope, Some(account), Some(token)),
            Scope::Account => (self.scope, Some(account), None),
            Scope::Server => (self.scope, None, None),
        }
    }
}

impl PartialEq for Owner {
    fn eq(&self, other: &Self) -> bool {
        self.parts() == other.parts()
    }
}

impl Eq for Owner {}

impl Hash for Owner {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.parts().hash(state);
    }
}

/// All that a call needs from a store, to be taken whole or not at all.
#[derive(Clone, Debug)]
pub(crate) struct Claim {
    pub origin: Arc<Origin>,
    /// The account's plan, if the store is to keep the account.
    pub grants: Option<Grants>,
    pub windows: Vec<Window>,
    pub quotas: Vec<QuotaClaim>,
    /// The credits to reserve.
    pub credits: u64,
    /// Names the hold on those credits and quotas, if there are any.
    pub lease: Option<Lease>,
}

/// The name of a hold. It lasts until it is settled or its process dies.
#[derive(Clone, Debug)]
pub(crate) struct Lease {
    /// From [`Store::lease_id`](super::Store::lease_id). A settlement that is repeated acts once.
    pub id: i64,
    /// The tool or route, for the ledger.
    pub subject: Arc<str>,
}

/// The credits that a plan gives.
#[derive(Clone, Debug)]
pub(crate) struct Grants {
    pub plan: Option<Arc<str>>,
    pub starting: u64,
    pub monthly: u64,
}

/// One sliding window of one owner.
#[derive(Clone, Debug)]
pub(crate) struct Window {
    pub key: WindowKey,
    pub rate: RateLimit,
    pub role: Role,
}

/// The identity of a window, which outlasts a restart and a change of its limit.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct WindowKey {
    pub counter: Arc<str>,
    pub owner: Owner,
}

/// When a window tests a call, and when it counts one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    Always,
    WithCredits,
    WithoutCredits,
    /// It tests at admission, but counts only what a [`Settlement`] tells it to.
    Unpaid,
}

impl Window {
    pub fn tests(&self, balance: u64) -> bool {
        match self.role {
            Role::Always | Role::Unpaid => true,
            Role::WithCredits => balance > 0,
            Role::WithoutCredits => balance == 0,
        }
    }

    pub fn counts(&self, balance: u64) -> bool {
        self.role != Role::Unpaid && self.tests(balance)
    }

    pub fn refusal(&self, wait: Micros) -> Refusal {
        let RateLimit { calls, window, error, .. } = self.rate;
        Refusal { error, cause: Cause::Rate { limit: calls, window, wait: to_duration(wait) } }
    }
}

/// One unit of an account's quota.
#[derive(Clone, Debug)]
pub(crate) struct QuotaClaim {
    pub name: Arc<str>,
    pub limit: Option<u64>,
    pub resets: Period,
    pub error: ErrorId,
}

impl QuotaClaim {
    pub fn refusal(&self, limit: u64, resets_at: Micros, now: Micros) -> Refusal {
        let (quota, wait) = (self.name.to_string(), to_duration(resets_at - now));
        Refusal {
            error: self.error,
            cause: Cause::Quota { quota, limit, resets_at: to_time(resets_at), wait },
        }
    }
}

/// The answer to a [`Claim`].
#[derive(Debug)]
pub(crate) struct Verdict {
    /// Every limit that has no room. With none, the claim is granted.
    pub obstacles: Vec<Refusal>,
    /// The account's credits, reserved ones included.
    pub balance: u64,
}

/// The end of a call.
#[derive(Clone, Debug)]
pub(crate) struct Settlement {
    pub origin: Arc<Origin>,
    pub subject: Arc<str>,
    /// The hold to end, if the call has one.
    pub lease: Option<i64>,
    /// At most what the hold reserved.
    pub charge: u64,
    /// Whether the hold's quotas stay spent.
    pub spends_quotas: bool,
    /// Whether the ledger notes that the outcome is unknown.
    pub unknown: bool,
    /// The windows that count the call now.
    pub windows: Vec<Window>,
}

#[cfg(any(feature = "redis", feature = "sqlite"))]
impl Settlement {
    /// What is left to settle after this has failed. A caller whose charge failed is refused its
    /// result, so it pays nothing.
    pub fn after_failure(self) -> Self {
        if self.charge == 0 { self } else { Self { charge: 0, spends_quotas: false, unknown: true, ..self } }
    }
}

/// How much an account has used of what a [`Claim`] names.
#[derive(Debug)]
pub(crate) struct Standing {
    pub balance: u64,
    /// The windows that apply at that balance.
    pub windows: Vec<(RateLimit, Tally)>,
    pub quotas: Vec<(QuotaClaim, Tally)>,
}

/// The use of a window or a quota.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Tally {
    pub used: u64,
    /// When it next gains room.
    pub resets_at: Micros,
}
