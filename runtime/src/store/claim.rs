//! What the limiter asks of a store, and what it hears back.
//!
//! These are plain data. A store compares and counts; it knows nothing of tools or outcomes.

use std::hash::{Hash, Hasher};
use std::sync::Arc;
use std::time::Duration;

use toolcat_spec::{ErrorId, Period, RateLimit, Scope};

use super::records::{RecordKey, RecordUpdate};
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
#[derive(Debug)]
pub(crate) struct Claim {
    pub origin: Arc<Origin>,
    /// The name of the operation, for the ledger.
    pub subject: Arc<str>,
    /// The account's plan, if the store is to keep the account.
    pub grants: Option<Grants>,
    /// Those of the limits that span tools, and then that of the call's lane.
    pub slots: Vec<Slot>,
    pub windows: Vec<Window>,
    pub quotas: Vec<QuotaClaim>,
    /// The credits to reserve.
    pub credits: u64,
    /// Names the call's slots and its hold, if it has any, until it is settled or its process dies. A
    /// settlement that is repeated therefore acts once.
    pub lease: Option<i64>,
    /// A record of the account. If it exists, the call repeats an earlier one, and takes nothing.
    pub repeats: Option<RecordKey>,
}

impl Claim {
    /// Whether it takes credits or quotas, which a failed call gives back.
    pub fn takes_hold(&self) -> bool {
        self.credits > 0 || !self.quotas.is_empty()
    }

    /// Whether it takes anything but slots.
    pub fn has_counts(&self) -> bool {
        self.takes_hold() || !self.windows.is_empty()
    }

    /// The slot that the call may wait for.
    pub fn queue_slot(&self) -> Option<&Slot> {
        self.slots.last().filter(|slot| slot.queues)
    }
}

/// Room for one running call under a concurrency limit.
#[derive(Clone, Debug)]
pub(crate) struct Slot {
    pub key: CounterKey,
    /// How many slots the limit has.
    pub max: u32,
    /// Whether the limit is a lane, which belongs to one tool or to the tools that name it.
    #[cfg_attr(not(feature = "redis"), expect(dead_code))]
    pub is_lane: bool,
    /// Whether the call waits if all are taken.
    pub queues: bool,
    pub error: ErrorId,
    pub backoff: Duration,
}

impl Slot {
    pub fn refusal(&self) -> Refusal {
        Refusal { error: self.error, cause: Cause::Busy { limit: self.max, wait: self.backoff } }
    }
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
    pub key: CounterKey,
    pub rate: RateLimit,
    pub role: Role,
}

/// The identity of a window or of a count of slots, which outlasts a restart and a change of its limit.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct CounterKey {
    pub counter: Arc<str>,
    pub owner: Owner,
}

#[cfg(any(feature = "postgres", feature = "sqlite"))]
impl CounterKey {
    /// Its name in a table.
    pub fn name(&self) -> String {
        let (scope, account, member) = self.owner.parts();
        serde_json::to_string(&(&*self.counter, scope, account, member)).expect("a key is plain data")
    }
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
#[derive(Debug, Default)]
pub(crate) struct Decision {
    /// Every limit that has no room. With none, the claim is granted.
    pub refusals: Vec<Refusal>,
    /// The account's credits, reserved ones included.
    pub balance: u64,
    /// Whether the call only waits for a slot so far, and has taken no rate, quota or credits.
    pub is_queued: bool,
    /// Whether the record of [`Claim::repeats`] exists, so that nothing is granted.
    pub is_repeat: bool,
}

impl Decision {
    /// Whether the call runs or waits.
    pub fn is_granted(&self) -> bool {
        self.refusals.is_empty() && !self.is_repeat
    }
}

/// The end of a call.
#[derive(Clone, Debug)]
pub(crate) struct Settlement {
    pub claim: Arc<Claim>,
    /// At most what the hold reserved.
    pub charge: u64,
    /// The units of work that the charge is for.
    pub units: u64,
    /// Whether the hold's quotas stay spent.
    pub spends_quotas: bool,
    /// Whether the ledger notes that the outcome is unknown.
    pub unknown: bool,
    /// The windows that count the call now.
    pub windows: Vec<Window>,
    /// A record of the call's account, to write in the same commit as the charge.
    pub record: Option<KeptRecord>,
}

/// What a settlement keeps for a repeat of its call.
#[derive(Clone, Debug)]
pub(crate) struct KeptRecord {
    pub update: RecordUpdate,
    /// The value that the record must have. With another, a repeat has taken the call over, so this one writes
    /// no record and is not charged.
    pub expected: Option<String>,
    /// The value that it gets if the charge was written, but has to be taken back.
    #[cfg_attr(not(any(feature = "postgres", feature = "redis", feature = "sqlite")), expect(dead_code))]
    pub on_failure: Option<String>,
}

#[cfg(any(feature = "postgres", feature = "redis", feature = "sqlite"))]
impl Settlement {
    /// What is left to settle after this has failed. A caller whose charge failed is refused its
    /// result, so it pays nothing.
    pub fn after_failure(self) -> Self {
        match self.charge {
            0 => self,
            _ => {
                let record = self.record.map(|KeptRecord { mut update, on_failure, .. }| {
                    let expected = std::mem::replace(&mut update.value, on_failure);
                    KeptRecord { update, expected, on_failure: None }
                });
                Self { charge: 0, spends_quotas: false, unknown: true, record, ..self }
            }
        }
    }
}

/// How much an account has used of what a [`Claim`] names.
#[derive(Debug)]
pub(crate) struct Usage {
    pub balance: u64,
    /// The windows that apply at that balance.
    pub windows: Vec<(RateLimit, Tally)>,
    pub quotas: Vec<(QuotaClaim, Tally)>,
    /// How many calls hold each of the claim's slots.
    pub slots: Vec<u32>,
}

/// The use of a window or a quota.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Tally {
    pub used: u64,
    /// When it next gains room.
    pub resets_at: Micros,
}
