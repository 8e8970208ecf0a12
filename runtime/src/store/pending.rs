//! The result of work that a store has started.

use super::error::Result;
use crate::BoxFuture;

/// The result of work that runs whether or not anybody waits for it.
pub(crate) enum Pending<T> {
    Done(Result<T>),
    Running(BoxFuture<'static, Result<T>>),
}

impl<T: Send + 'static> Pending<T> {
    pub async fn wait(self) -> Result<T> {
        match self {
            Self::Done(result) => result,
            Self::Running(result) => result.await,
        }
    }

    pub(super) fn map<U>(self, change: impl FnOnce(Result<T>) -> Result<U> + Send + 'static) -> Pending<U> {
        match self {
            Self::Done(result) => Pending::Done(change(result)),
            Self::Running(result) => Pending::Running(Box::pin(async { change(result.await) })),
        }
    }
}

/// Waits for the result that a store's thread sends.
#[cfg(any(feature = "postgres", feature = "redis", feature = "sqlite"))]
pub(super) async fn receive<T>(result: tokio::sync::oneshot::Receiver<Result<T>>) -> Result<T> {
    result.await.unwrap_or_else(|_| Err(super::StoreError::unavailable("the store panicked".into())))
}

/// Holds tokio's paused time still until the result is dropped, as a blocking task does. Without it, a test's
/// timers would fire while a server is being asked.
#[cfg(any(feature = "postgres", feature = "redis"))]
pub(super) fn pause_test_time() -> Option<std::sync::mpsc::Sender<()>> {
    let (pause, ended) = std::sync::mpsc::channel();
    tokio::runtime::Handle::try_current().ok()?.spawn_blocking(move || ended.recv());
    Some(pause)
}
