//! The slots of the calls that run in this process, and the queues for them.

use std::collections::BTreeMap;
use std::collections::hash_map::Entry;
use std::sync::{Arc, Mutex};

use foldhash::HashMap;
use tokio::sync::Notify;

use super::claim::{Claim, CounterKey, Slot};
use crate::{Refusal, lock};

#[derive(Default)]
pub(super) struct Slots(Mutex<State>);

#[derive(Default)]
struct State {
    /// Only counts above zero have an entry.
    counts: HashMap<CounterKey, Count>,
    /// The calls that hold slots or wait for one, by lease.
    calls: HashMap<i64, Arc<Claim>>,
}

#[derive(Default)]
struct Count {
    taken: u32,
    /// The waiting calls, by lease. Leases rise, so this is their order of arrival.
    queue: BTreeMap<i64, Arc<Notify>>,
}

/// Where a call stands that was not refused.
pub(super) enum Entered {
    Running,
    /// It holds its other slots, and waits for that of its lane.
    Queued,
}

impl Slots {
    /// Takes all the claim's slots or none. For a call that has entered before, it only says where it stands.
    pub fn enter(&self, claim: &Arc<Claim>) -> Result<Entered, Refusal> {
        let Some(lease) = claim.lease.filter(|_| !claim.slots.is_empty()) else {
            return Ok(Entered::Running);
        };
        let state = &mut *lock(&self.0);
        if state.calls.contains_key(&lease) {
            return Ok(if state.waiter(lease).is_some() { Entered::Queued } else { Entered::Running });
        }
        if let Some(full) = claim.slots.iter().find(|slot| !slot.queues && state.taken(slot) >= slot.max) {
            return Err(full.refusal());
        }
        let mut entered = Entered::Running;
        for slot in &claim.slots {
            let count = state.counts.entry(slot.key.clone()).or_default();
            if count.taken < slot.max {
                count.taken += 1;
            } else {
                count.queue.insert(lease, Arc::default());
                entered = Entered::Queued;
            }
        }
        state.calls.insert(lease, claim.clone());
        Ok(entered)
    }

    /// Ends when a queued call has its slot, or all are woken.
    pub async fn wait(&self, lease: i64) {
        let waiter = lock(&self.0).waiter(lease).cloned();
        if let Some(waiter) = waiter {
            waiter.notified().await;
        }
    }

    /// Frees a call's slots and its place in a queue, if it has any.
    pub fn leave(&self, lease: i64) {
        let state = &mut *lock(&self.0);
        let Some(claim) = state.calls.remove(&lease) else { return };
        for slot in &claim.slots {
            let Entry::Occupied(mut entry) = state.counts.entry(slot.key.clone()) else { continue };
            let count = entry.get_mut();
            if count.queue.remove(&lease).is_some() {
                continue;
            }
            // The slot passes straight to the first in the queue, so that no newcomer can take it.
            match count.queue.pop_first() {
                Some((_, next)) => next.notify_one(),
                None if count.taken > 1 => count.taken -= 1,
                None => drop(entry.remove()),
            }
        }
    }

    /// How many calls hold each of these slots.
    pub fn taken(&self, slots: &[Slot]) -> Vec<u32> {
        let state = lock(&self.0);
        slots.iter().map(|slot| state.taken(slot)).collect()
    }

    pub fn wake_all(&self) {
        lock(&self.0).counts.values().flat_map(|count| count.queue.values()).for_each(|it| it.notify_one());
    }
}

impl State {
    fn taken(&self, slot: &Slot) -> u32 {
        self.counts.get(&slot.key).map_or(0, |count| count.taken)
    }

    /// What wakes a call, if it is in a queue.
    fn waiter(&self, lease: i64) -> Option<&Arc<Notify>> {
        let slot = self.calls.get(&lease)?.queue_slot()?;
        self.counts.get(&slot.key)?.queue.get(&lease)
    }
}
