//! Hands jobs to the writer and their answers back, with few switches between threads.

use std::future::poll_fn;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::task::Poll;

use tokio::runtime::Handle;

use super::Sqlite;
use super::jobs::Job;
use crate::lock;

#[derive(Default)]
pub(super) struct Queue {
    jobs: Vec<Box<dyn Job>>,
    /// The runtime that waits for all of them, if there is such a one.
    runtime: Option<Handle>,
    /// Whether a [`Drain`] will come for them.
    draining: bool,
}

impl Sqlite {
    /// Queues a job. If a `runtime` is named, the answer may come by a task of its.
    pub(super) fn submit(self: &Arc<Self>, job: Box<dyn Job>, runtime: Option<Handle>) -> Option<Start> {
        let mut queue = lock(&self.queue);
        if queue.jobs.is_empty() {
            queue.runtime = runtime;
        } else if queue.runtime.as_ref().map(Handle::id) != runtime.as_ref().map(Handle::id) {
            queue.runtime = None;
        }
        queue.jobs.push(job);
        (!queue.draining).then(|| Start(self.clone()))
    }
}

/// Starts the writer when it is dropped, unless another has done so.
pub(super) struct Start(Arc<Sqlite>);

impl Start {
    /// First lets the other tasks that are ready run, so that their jobs share the transaction.
    pub async fn after_other_tasks(self) {
        let mut has_yielded = false;
        poll_fn(|context| {
            if std::mem::replace(&mut has_yielded, true) {
                return Poll::Ready(());
            }
            context.waker().wake_by_ref();
            Poll::Pending
        })
        .await;
    }
}

impl Drop for Start {
    fn drop(&mut self) {
        let mut queue = lock(&self.0.queue);
        if !queue.jobs.is_empty() && !std::mem::replace(&mut queue.draining, true) {
            drop(queue);
            let drain = Drain(self.0.clone());
            // Unlike a thread of our own, a blocking task holds tokio's paused time still.
            if let Ok(runtime) = Handle::try_current() {
                runtime.spawn_blocking(move || drop(drain));
            }
        }
    }
}

/// Runs jobs until there are none. It does so when it is dropped, so that they also run where there
/// is no runtime, or one that is shutting down and drops its tasks.
struct Drain(Arc<Sqlite>);

impl Drop for Drain {
    fn drop(&mut self) {
        loop {
            let mut queue = lock(&self.0.queue);
            let (jobs, runtime) = (std::mem::take(&mut queue.jobs), queue.runtime.take());
            if jobs.is_empty() {
                queue.draining = false;
                return;
            }
            drop(queue);
            // A panic refuses these jobs, and must not leave all later ones waiting.
            let committed = catch_unwind(AssertUnwindSafe(|| lock(&self.0.writer).run(jobs)));
            // From here, each answer would be a system call that wakes the runtime's thread.
            if let Some((committed, runtime)) = committed.ok().zip(runtime) {
                runtime.spawn(async move { drop(committed) });
            }
        }
    }
}
