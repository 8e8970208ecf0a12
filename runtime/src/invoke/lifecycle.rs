//! Counts running calls, so that a shutdown can wait for them and then stop them.

use std::pin::pin;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::time::Duration;

use tokio::sync::Notify;

#[derive(Default)]
pub(crate) struct Lifecycle {
    running: AtomicUsize,
    announced: AtomicBool,
    draining: AtomicBool,
    stopped: AtomicBool,
    /// Signals each step of a shutdown, and that the last call has ended.
    changed: Notify,
}

/// Held by a call until it is settled.
pub(crate) struct Ticket(Arc<Lifecycle>);

impl Lifecycle {
    /// Counts a new call, unless the server is shutting down or has the most calls already.
    pub fn enter(self: &Arc<Self>, most: usize) -> Option<Ticket> {
        let others = self.running.fetch_add(1, SeqCst);
        let ticket = Ticket(self.clone());
        (others < most && !self.draining.load(SeqCst)).then_some(ticket)
    }

    /// Notes that a shutdown is near.
    pub fn announce(&self) {
        self.announced.store(true, SeqCst);
    }

    /// Whether a shutdown is near or has begun.
    #[cfg(feature = "http")]
    pub fn is_leaving(&self) -> bool {
        self.announced.load(SeqCst) || self.draining.load(SeqCst)
    }

    pub fn is_stopped(&self) -> bool {
        self.stopped.load(SeqCst)
    }

    /// Ends when running calls must give up.
    pub async fn stopped(&self) {
        self.until(Self::is_stopped).await;
    }

    /// Ends when a shutdown begins.
    pub async fn draining(&self) {
        self.until(|this| this.draining.load(SeqCst)).await;
    }

    /// Refuses new calls, gives the running ones this long, and then stops them.
    pub async fn drain(&self, grace: Duration) {
        let is_idle = |this: &Self| this.running.load(SeqCst) == 0;
        self.draining.store(true, SeqCst);
        self.changed.notify_waiters();
        let _ = tokio::time::timeout(grace, self.until(is_idle)).await;
        self.stopped.store(true, SeqCst);
        self.changed.notify_waiters();
        self.until(is_idle).await;
    }

    async fn until(&self, holds: impl Fn(&Self) -> bool) {
        loop {
            // It is made before the test, so that it misses no signal.
            let changed = pin!(self.changed.notified());
            if holds(self) {
                return;
            }
            changed.await;
        }
    }
}

impl Drop for Ticket {
    fn drop(&mut self) {
        if self.0.running.fetch_sub(1, SeqCst) == 1 && self.0.draining.load(SeqCst) {
            self.0.changed.notify_waiters();
        }
    }
}
