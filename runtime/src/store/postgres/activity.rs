//! The part of an owner's row that calls keep changing: slots, holds, quotas and the latest calls.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::clock::Micros;
use crate::store::calendar::DAY;
use crate::store::tables::Hold;

/// A call is named by its replica and its lease.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Activity {
    /// For each limit on calls at once, the calls in their order of arrival. Those past the limit wait.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub slots: BTreeMap<String, Vec<String>>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub holds: BTreeMap<String, StoredHold>,
    /// How much is used of each, and when it starts again.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub quotas: BTreeMap<String, (u64, Micros)>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub windows: BTreeMap<String, Calls>,
}

/// The token, the subject, the credits and the quotas of a [`Hold`].
#[derive(Serialize, Deserialize)]
pub(super) struct StoredHold(String, String, u64, Vec<(String, Micros)>);

/// The calls of one rate window. They are numbered in a row, so that the nth latest is one look-up.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Calls {
    /// The number of the latest.
    pub last: i64,
    /// When each of the latest calls leaves the window, rising.
    pub recent: Vec<Micros>,
    /// When the last of the earlier calls leaves. Those are in the table `calls`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub earlier: Option<Micros>,
    /// What that table last answered: from this number on, the first call in the window is that, and leaves then.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub found: Option<(i64, i64, Micros)>,
}

impl Activity {
    /// Drops what has expired.
    pub fn prune(&mut self, steady: Micros, wall: Micros) {
        for calls in self.windows.values_mut() {
            calls.recent.drain(..calls.recent.partition_point(|leaves_at| *leaves_at <= steady));
            if calls.earlier.take_if(|leaves_at| *leaves_at <= steady).is_some() {
                calls.found = None;
            }
        }
        self.windows.retain(|_, calls| !calls.recent.is_empty() || calls.earlier.is_some());
        // Kept a day longer, in case the clock steps back into the period.
        self.quotas.retain(|_, (_, resets_at)| *resets_at + DAY > wall);
        self.slots.retain(|_, calls| !calls.is_empty());
    }

    /// When nothing of it will be left. `None` while calls run.
    pub fn ends_at(&self, steady: Micros) -> Option<Micros> {
        let windows =
            self.windows.values().filter_map(|calls| calls.recent.last().copied().or(calls.earlier));
        (self.slots.is_empty() && self.holds.is_empty()).then(|| windows.fold(steady, Micros::max))
    }
}

impl Calls {
    pub fn first_recent(&self) -> i64 {
        self.last + 1 - self.recent.len() as i64
    }
}

impl StoredHold {
    pub fn new(hold: Hold) -> Self {
        Self(hold.token.to_string(), hold.subject.to_string(), hold.credits, hold.quotas)
    }

    pub fn into_hold(self, account: Arc<str>) -> Hold {
        Hold { account, token: self.0.into(), subject: self.1.into(), credits: self.2, quotas: self.3 }
    }
}
