//! What a connection is doing, which decides how long it may stay open.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use tokio::time::{Instant, sleep};

use crate::{Bounds, lock};

/// How long a connection must have had no request before a full server closes it for a new one.
const SPARE_TIME: Duration = Duration::from_secs(1);

pub(super) struct Activity(Mutex<State>);

struct State {
    /// The requests that are being served and the writes that are blocked.
    tasks: usize,
    /// Whether a request's headers are due: the connection is new, or bytes have come since the last task.
    awaits_head: bool,
    /// When the wait for the headers, or for any byte, began.
    since: Instant,
}

/// Keeps its connection busy until it is dropped.
pub(super) struct Busy(Arc<Activity>);

impl Activity {
    pub fn new() -> Arc<Self> {
        Arc::new(Self(Mutex::new(State { tasks: 0, awaits_head: true, since: Instant::now() })))
    }

    pub fn busy(self: &Arc<Self>) -> Busy {
        lock(&self.0).tasks += 1;
        Busy(self.clone())
    }

    /// Notes that bytes have come.
    pub fn hear(&self) {
        let mut state = lock(&self.0);
        if state.tasks == 0 && !state.awaits_head {
            (state.awaits_head, state.since) = (true, Instant::now());
        }
    }

    /// Whether closing the connection would cost its client no more than a new one.
    pub fn is_spare(&self) -> bool {
        let state = lock(&self.0);
        state.tasks == 0 && state.since.elapsed() >= SPARE_TIME
    }

    /// Ends once the connection has waited too long for a request.
    pub async fn expired(&self, bounds: &Bounds) {
        // A wait that starts during a pause cannot run out in it, so no request has to set a timer.
        let pause = bounds.header_time.min(bounds.idle_time).max(Duration::from_millis(10));
        while let Some(left) = self.time_left(bounds) {
            sleep(left.min(pause)).await;
        }
    }

    fn time_left(&self, bounds: &Bounds) -> Option<Duration> {
        let state = lock(&self.0);
        let patience = match state.tasks {
            0 if state.awaits_head => bounds.header_time,
            0 => bounds.idle_time,
            _ => Duration::MAX,
        };
        patience.checked_sub(state.since.elapsed()).filter(|left| !left.is_zero())
    }
}

impl Drop for Busy {
    fn drop(&mut self) {
        let mut state = lock(&self.0.0);
        *state = State { tasks: state.tasks - 1, awaits_head: false, since: Instant::now() };
    }
}
