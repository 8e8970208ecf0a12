//! Counts of calls at once, and the queues for them. They belong to this process.

use std::collections::BTreeMap;
use std::collections::hash_map::Entry;
use std::sync::{Arc, Mutex};

use foldhash::HashMap;
use tokio::sync::oneshot;
use toolcat_spec::{Concurrency, ConcurrencyCap, Policy};

use super::rules::{caps_of, owner};
use crate::store::claim::{Origin, Owner};
use crate::{Cause, Refusal, lock};

#[derive(Debug, Default)]
pub(super) struct Slots(Mutex<State>);

#[derive(Debug, Default)]
struct State {
    /// Only counts above zero have an entry.
    counts: HashMap<Key, Count>,
    next_ticket: u64,
    closed: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
enum Key {
    Cap(usize, Owner),
    Lane(usize, Owner),
}

#[derive(Debug, Default)]
struct Count {
    taken: u32,
    /// The calls that wait for a lane, by ticket. A closed queue has dropped their senders.
    queue: BTreeMap<u64, Option<oneshot::Sender<()>>>,
}

/// A call's place under every cap and in its lane or that lane's queue. Dropping it frees them.
#[derive(Debug)]
pub(super) struct Seat {
    slots: Arc<Slots>,
    keys: Vec<Key>,
    ticket: Option<u64>,
}

/// Tells a waiting call that a slot has passed to it.
pub(super) type Turn = oneshot::Receiver<()>;

impl Slots {
    /// Seats a call under all its caps or none. If its lane is full, it also gets a turn to wait for.
    pub fn enter(
        self: &Arc<Self>,
        policy: &Policy,
        origin: &Arc<Origin>,
        concurrency: Option<&Concurrency>,
    ) -> Result<(Seat, Option<Turn>), Refusal> {
        let mut keys = Vec::with_capacity(policy.concurrency.len() + 1);
        let mut state = lock(&self.0);
        if state.closed {
            return Err(Refusal::unavailable());
        }
        for (key, cap) in caps(policy, origin) {
            if state.taken(&key) >= cap.max {
                return Err(cap_full(cap));
            }
            keys.push(key);
        }
        let lane =
            concurrency.map(|own| (own, Key::Lane(own.lane, owner(policy.lanes[own.lane].per, origin))));
        let mut waiting = None;
        if let Some((own, key)) = &lane {
            let ticket = state.next_ticket;
            state.next_ticket += 1;
            let count = state.counts.entry(key.clone()).or_default();
            if count.taken < policy.lanes[own.lane].max {
                count.taken += 1;
            } else if own.queue.is_zero() {
                return Err(lane_full(policy, own));
            } else {
                let (sender, turn) = oneshot::channel();
                count.queue.insert(ticket, Some(sender));
                waiting = Some((ticket, turn));
            }
        }
        for key in &keys {
            state.counts.entry(key.clone()).or_default().taken += 1;
        }
        keys.extend(lane.map(|(_, key)| key));
        let (ticket, turn) = waiting.unzip();
        Ok((Seat { slots: self.clone(), keys, ticket }, turn))
    }

    /// Each cap that applies, and how many calls it holds.
    pub fn usage<'a>(&self, policy: &'a Policy, origin: &Arc<Origin>) -> Vec<(&'a ConcurrencyCap, u32)> {
        let state = lock(&self.0);
        caps(policy, origin).map(|(key, cap)| (cap, state.taken(&key))).collect()
    }

    /// Sends away the calls that wait, and lets no more in.
    pub fn close(&self) {
        let mut state = lock(&self.0);
        state.closed = true;
        state
            .counts
            .values_mut()
            .flat_map(|count| count.queue.values_mut())
            .for_each(|sender| *sender = None);
    }
}

impl State {
    fn taken(&self, key: &Key) -> u32 {
        self.counts.get(key).map_or(0, |count| count.taken)
    }
}

impl Drop for Seat {
    fn drop(&mut self) {
        let mut state = lock(&self.slots.0);
        for key in self.keys.drain(..) {
            let Entry::Occupied(mut entry) = state.counts.entry(key) else { continue };
            let count = entry.get_mut();
            if self.ticket.is_some_and(|ticket| count.queue.remove(&ticket).is_some()) {
                continue;
            }
            // The slot passes straight to the first in the queue, so no newcomer can take it. If
            // that call has just given up, its own seat passes the slot on.
            match count.queue.pop_first() {
                Some((_, next)) => drop(next.map(|next| next.send(()))),
                None if count.taken > 1 => count.taken -= 1,
                None => drop(entry.remove()),
            }
        }
    }
}

fn caps<'a>(policy: &'a Policy, origin: &Arc<Origin>) -> impl Iterator<Item = (Key, &'a ConcurrencyCap)> {
    caps_of(policy, origin).map(|(index, cap)| (Key::Cap(index, owner(cap.per, origin)), cap))
}

pub(super) fn cap_full(cap: &ConcurrencyCap) -> Refusal {
    Refusal { error: cap.error, cause: Cause::Busy { limit: cap.max, wait: cap.backoff } }
}

pub(super) fn lane_full(policy: &Policy, own: &Concurrency) -> Refusal {
    Refusal { error: own.error, cause: Cause::Busy { limit: policy.lanes[own.lane].max, wait: own.backoff } }
}
