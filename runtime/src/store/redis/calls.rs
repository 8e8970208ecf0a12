//! This replica's calls that have a lease, which it renews for as long as they run.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Arc, Mutex, OnceLock};
use std::time::{Duration, Instant};

use foldhash::HashMap;
use serde_json::json;
use tokio::sync::Notify;
use tokio::time::sleep;

use super::address::Partition;
use super::{Job, Shared, lua};
use crate::clock::{Micros, length};
use crate::lock;
use crate::store::error::Result;
use crate::store::tokens::random_hex;

/// How often a waiting call asks for its slot, in case a notice is lost or the slot's holder is dead.
const POLL_INTERVAL: Duration = Duration::from_secs(1);

pub(super) struct Calls {
    /// Tells this replica from every other.
    pub replica: String,
    next_name: AtomicU64,
    leased: Mutex<HashMap<i64, Arc<Call>>>,
}

pub(super) struct Call {
    pub id: String,
    /// Where it has a lease.
    pub partitions: Vec<Partition>,
    /// The length of its account's ledger when it was admitted.
    pub since: AtomicU64,
    /// The quotas that it has spent, each with the end of its period, for a refund to give back.
    pub quotas: OnceLock<Vec<(Arc<str>, Micros)>>,
    pub waits: AtomicBool,
    /// Keeps its settlement behind its admission.
    pub step: tokio::sync::Mutex<()>,
    wakeup: Notify,
    renewed: Mutex<Instant>,
}

impl Calls {
    pub fn new() -> Result<Self> {
        Ok(Self { replica: random_hex::<6>()?, next_name: AtomicU64::new(0), leased: Mutex::default() })
    }

    /// A name that nothing else in the store has.
    pub fn unique_name(&self) -> String {
        format!("{}+{:x}", self.replica, self.next_name.fetch_add(1, Ordering::Relaxed))
    }

    /// The call with this lease, which is renewed from now on. One with no lease is not kept.
    pub fn enter(&self, lease: Option<i64>, partitions: Vec<Partition>) -> Arc<Call> {
        let new = |id| {
            let (since, quotas, waits, step, wakeup) = Default::default();
            Arc::new(Call {
                id,
                partitions,
                since,
                quotas,
                waits,
                step,
                wakeup,
                renewed: Mutex::new(Instant::now()),
            })
        };
        let Some(lease) = lease else { return new(self.unique_name()) };
        lock(&self.leased).entry(lease).or_insert_with(|| new(format!("{}-{lease:x}", self.replica))).clone()
    }

    pub fn leave(&self, lease: i64) -> Option<Arc<Call>> {
        lock(&self.leased).remove(&lease)
    }

    /// Tells a call, if it is this replica's, that a slot has passed to it.
    pub fn wake(&self, id: &str) {
        let lease = id.strip_prefix(&self.replica).and_then(|rest| rest.strip_prefix('-'));
        if let Some(call) = lease.and_then(|lease| self.find(i64::from_str_radix(lease, 16).ok()?)) {
            call.wakeup.notify_one();
        }
    }

    /// Ends when a queued call should ask again.
    pub async fn wait(&self, lease: i64) {
        if let Some(call) = self.find(lease) {
            call.wakeup.notified().await;
        }
    }

    pub fn wake_all(&self) {
        lock(&self.leased).values().for_each(|call| call.wakeup.notify_one());
    }

    pub fn find(&self, lease: i64) -> Option<Arc<Call>> {
        lock(&self.leased).get(&lease).cloned()
    }
}

impl Shared {
    pub(super) async fn renew_leases(self: &Arc<Self>) {
        let renewal = self.link.address.lease / 4;
        loop {
            sleep(POLL_INTERVAL.min(renewal)).await;
            let is_due = |call: &&Arc<Call>| {
                call.waits.load(Ordering::Relaxed) || lock(&call.renewed).elapsed() >= renewal
            };
            for call in lock(&self.calls.leased).values().filter(is_due) {
                tokio::spawn(Job { shared: self.clone(), test_time: None }.renew(call.clone()));
            }
        }
    }
}

impl Job {
    async fn renew(self, call: Arc<Call>) -> Result<()> {
        let ask = json!({"id": call.id, "lease": length(self.address().lease)});
        let (asked, waited, mut waits) = (Instant::now(), call.waits.load(Ordering::Relaxed), false);
        for partition in &call.partitions {
            let (_, (queued,)): (_, (bool,)) =
                self.run(lua!("scripts/renew.lua"), partition, &[], &ask).await?;
            waits |= queued;
        }
        *lock(&call.renewed) = asked;
        if waited && !waits {
            call.wakeup.notify_one();
        }
        Ok(())
    }
}
