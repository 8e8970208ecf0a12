//! Turns a panic in an app's code into an internal error of its call.

use std::future::poll_fn;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::pin::Pin;
use std::task::Poll;

use crate::Failure;

/// Runs a function. `what` names it in the log.
pub(super) fn catch<T>(what: &str, work: impl FnOnce() -> T) -> Result<T, Failure> {
    catch_unwind(AssertUnwindSafe(work)).map_err(|_| Failure::Internal(format!("{what} panicked").into()))
}

/// [`catch`] for a future.
pub(super) fn catch_async<T, E: From<Failure>>(
    what: &str,
    mut work: Pin<&mut (impl Future<Output = Result<T, E>> + ?Sized)>,
) -> impl Future<Output = Result<T, E>> {
    poll_fn(move |cx| {
        catch(what, || work.as_mut().poll(cx)).unwrap_or_else(|panic| Poll::Ready(Err(panic.into())))
    })
}
