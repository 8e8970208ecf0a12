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
#[cfg(any(feature = "redis", feature = "sqlite"))]
pub(super) async fn receive<T>(result: tokio::sync::oneshot::Receiver<Result<T>>) -> Result<T> {
    result.await.unwrap_or_else(|_| Err(super::StoreError::unavailable("the store panicked".into())))
}
