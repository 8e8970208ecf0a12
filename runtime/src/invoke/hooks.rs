//! Hooks: an app's code around every call of every operation.

use std::fmt;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};

use serde_json::{Map, Value};

use super::execute::Answer;
use super::{CallResult, Invocation, panic};
use crate::admission::Outcome;
use crate::{BoxFuture, Call, Failure};

/// Code that runs for every call, whatever its tool and its transport. Give it to
/// [`ServerBuilder::hook`](crate::ServerBuilder::hook).
///
/// ```
/// use toolcat::{Call, CallOutcome, Hook, Value};
///
/// struct Audit;
///
/// impl Hook for Audit {
///     fn finished(&self, call: &Call, arguments: &Value, outcome: CallOutcome<'_>) {
///         eprintln!("{} called {} with {arguments}: {outcome}", call.caller().account, call.tool());
///     }
/// }
/// ```
pub trait Hook: Send + Sync + 'static {
    /// Wraps the work of a call that has been admitted, as a database transaction does. [`Next::run`] does
    /// that work. The call is charged only after this returns, so an error here fails it at no cost.
    ///
    /// The tool's time limit covers it. The future is dropped if the call is cancelled or stopped.
    fn around<'a>(
        &'a self,
        call: &'a Call,
        arguments: &'a Value,
        next: Next<'a>,
    ) -> BoxFuture<'a, Result<(), Failure>> {
        let _ = (call, arguments);
        Box::pin(async {
            next.run().await;
            Ok(())
        })
    }

    /// Learns how a call has ended, once for each call. That includes those that were invalid, refused,
    /// cancelled or stopped. The answer waits for it, so hand slow work to a task or a channel.
    fn finished(&self, call: &Call, arguments: &Value, outcome: CallOutcome<'_>) {
        let _ = (call, arguments, outcome);
    }
}

/// The rest of a call, for [`Hook::around`]: the hooks that were added later, and then the handler.
#[must_use = "the call does nothing until `run`"]
pub struct Next<'a> {
    work: BoxFuture<'a, Answer>,
    has_started: &'a AtomicBool,
    answer: &'a OnceLock<Answer>,
}

impl<'a> Next<'a> {
    /// Runs the rest of the call. A success has passed the output schema. Nothing is charged yet.
    pub async fn run(self) -> CallOutcome<'a> {
        self.has_started.store(true, Ordering::Relaxed);
        let answer = self.work.await;
        CallOutcome { result: Some(&self.answer.get_or_init(|| answer).0), credits: 0 }
    }
}

/// How a call has ended. It displays as the `outcome` of the call's log line, such as `ok` or `RATE_LIMITED`.
#[derive(Clone, Copy)]
pub struct CallOutcome<'a> {
    /// `None` if the call was cancelled.
    pub(super) result: Option<&'a CallResult>,
    pub(super) credits: u64,
}

impl<'a> CallOutcome<'a> {
    /// Whether the handler ran and succeeded. For a route, that is a status below 400.
    pub fn is_success(self) -> bool {
        self.result.is_some_and(CallResult::is_success)
    }

    /// Whether the client cancelled the call or left, so that it has no result.
    pub fn is_cancelled(self) -> bool {
        self.result.is_none()
    }

    /// The output of a tool that has an output schema, if it succeeded.
    pub fn output(self) -> Option<&'a Value> {
        if let CallResult::Structured(output, _) = self.result? { Some(output) } else { None }
    }

    /// The error object that the client gets, if there is one.
    pub fn error(self) -> Option<&'a Map<String, Value>> {
        if let CallResult::Error(object) = self.result? { Some(object) } else { None }
    }

    /// The code of that error.
    pub fn error_code(self) -> Option<&'a str> {
        self.error()?.get("error_code")?.as_str()
    }

    /// The credits that the call was charged.
    pub fn credits(self) -> u64 {
        self.credits
    }

    pub(super) fn label(self) -> &'a str {
        match self.result {
            None => "cancelled",
            Some(result) if result.is_success() => "ok",
            Some(CallResult::Notice { .. }) => "notice",
            Some(CallResult::NeedsInput) => "input_required",
            Some(CallResult::InvalidState) => "invalid_state",
            Some(CallResult::Job(_)) => "notice",
            Some(CallResult::MissingCapability(_)) => "missing_capability",
            Some(_) => self.error_code().unwrap_or("route_error"),
        }
    }
}

impl fmt::Display for CallOutcome<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.label())
    }
}

impl fmt::Debug for CallOutcome<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("CallOutcome").field("outcome", &self.label()).field("credits", &self.credits).finish()
    }
}

impl fmt::Debug for Next<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Next").finish_non_exhaustive()
    }
}

impl Invocation {
    /// Runs the call's work inside these hooks, the outermost first.
    pub(super) fn inside_hooks<'a>(
        &'a self,
        hooks: &'a [Box<dyn Hook>],
        work: BoxFuture<'a, Answer>,
    ) -> BoxFuture<'a, Answer> {
        let Some((hook, inner)) = hooks.split_first() else { return work };
        Box::pin(async move {
            let (call, has_started, answer) =
                (Call::stateless(&self.context), AtomicBool::new(false), OnceLock::new());
            let next =
                Next { work: self.inside_hooks(inner, work), has_started: &has_started, answer: &answer };
            let around = async { hook.around(&call, &self.arguments, next).await };
            let returned = panic::catch_async("a hook", std::pin::pin!(around)).await;
            let ran = has_started.into_inner();
            match (returned, answer.into_inner()) {
                (Ok(()), Some(answer)) => answer,
                // The client needs the first error more than that of a rollback.
                (Err(failure), Some(answer)) if !answer.0.is_success() => {
                    tracing::error!(tool = self.spec().name, %failure, "a hook failed after its call had failed");
                    answer
                }
                (returned, answer) => {
                    let skipped = || Failure::Internal("a hook returned before its call had run".into());
                    let was_stopped = ran && answer.is_none();
                    let outcome = if was_stopped {
                        Outcome::stopped(self.context.operation.reads())
                    } else {
                        Outcome::Failed
                    };
                    (self.report(returned.err().unwrap_or_else(skipped), ran), outcome)
                }
            }
        })
    }
}
