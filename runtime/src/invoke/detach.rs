//! Work that outlives whoever waits for it.

use std::pin::Pin;
use std::task::{Context, Poll};

use tokio::runtime::Handle;

use crate::BoxFuture;

/// Runs a future in place, and moves it to a task of its own only if it is dropped unfinished.
pub(crate) struct Detach<T: Send + 'static>(Option<BoxFuture<'static, T>>);

impl<T: Send> Detach<T> {
    pub fn new(future: BoxFuture<'static, T>) -> Self {
        Self(Some(future))
    }
}

impl<T: Send> Future for Detach<T> {
    type Output = T;

    fn poll(mut self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<T> {
        // It is out of `self` while it runs, so one that ends or panics is never spawned.
        let Some(mut future) = self.0.take() else { return Poll::Pending };
        let poll = future.as_mut().poll(cx);
        if poll.is_pending() {
            self.0 = Some(future);
        }
        poll
    }
}

impl<T: Send> Drop for Detach<T> {
    fn drop(&mut self) {
        if let Some(future) = self.0.take()
            && let Ok(runtime) = Handle::try_current()
        {
            runtime.spawn(future);
        }
    }
}
