//! Reports each call once, however it ends: to the log, the metrics, its trace and the hooks.

use std::sync::Arc;
use std::time::Duration;

use serde_json::Value;
use tokio::time::Instant;
use tracing::Level;

use super::{CallOutcome, CallResult, Pipeline, panic};
use crate::Call;
use crate::call::Context;
use crate::observe::trace::Trace;
use crate::observe::{Ended, ToolMetrics};
use crate::operation::Operation;

/// The target of the line per call, by which a filter can turn it off.
const TARGET: &str = "toolcat::call";

/// It is empty, and costs nothing more, if nobody listens or the call has been reported.
#[derive(Default)]
pub(super) struct CallRecorder(Option<Box<Record>>);

struct Record {
    trace: Trace,
    arrived: Instant,
    /// When it asked to be admitted, and when it had the answer.
    queued: Option<Instant>,
    decided: Option<Instant>,
    credits: u64,
}

impl CallRecorder {
    pub fn start(pipeline: &Pipeline, operation: &Operation) -> Self {
        let (metrics, trace) = (metrics(pipeline, operation), Trace::current());
        let is_logged = || tracing::enabled!(target: TARGET, Level::INFO);
        if metrics.is_none() && pipeline.hooks.is_empty() && !trace.is_on() && !is_logged() {
            return Self(None);
        }
        metrics.inspect(|metrics| metrics.start());
        Self(Some(Box::new(Record {
            trace,
            arrived: Instant::now(),
            queued: None,
            decided: None,
            credits: 0,
        })))
    }

    /// The call's trace, for its guards and its handler to run in.
    pub fn trace(&self) -> Trace {
        self.0.as_ref().map(|record| record.trace.clone()).unwrap_or_default()
    }

    /// Notes that the call asks to be admitted.
    pub fn queue(&mut self) {
        self.0.iter_mut().for_each(|record| record.queued = Some(Instant::now()));
    }

    /// Notes that it has been admitted or refused.
    pub fn leave_queue(&mut self) {
        self.0.iter_mut().for_each(|record| record.decided = Some(Instant::now()));
    }

    pub fn set_credits(&mut self, credits: u64) {
        self.0.iter_mut().for_each(|record| record.credits = credits);
    }

    /// Reports the call, unless that has been done. A call with no result was cancelled.
    pub fn report(
        &mut self,
        pipeline: &Pipeline,
        context: &Arc<Context>,
        arguments: &Value,
        result: Option<&CallResult>,
    ) {
        let Some(record) = self.0.take() else { return };
        let Record { trace, arrived, queued, decided, credits } = *record;
        let (outcome, tool, now) =
            (CallOutcome { result, credits }, &*context.operation.spec.name, Instant::now());
        let (duration, wait) = (now - arrived, queued.map(|queued| decided.unwrap_or(now) - queued));
        if let Some(metrics) = metrics(pipeline, &context.operation) {
            metrics.end(&Ended { outcome: outcome.label(), duration, wait, credits });
        }
        tracing::info!(
            target: TARGET,
            catalog = pipeline.env.contract.name,
            tool,
            account = &*context.request.caller.account,
            outcome = outcome.label(),
            duration_ms = millis(duration),
            wait_ms = millis(wait.unwrap_or_default()),
            credits,
            trace_id = trace.id(),
            "call"
        );
        let is_error = matches!(result, Some(CallResult::Error(_) | CallResult::MissingCapability(_)));
        trace.end_call(tool, outcome.label(), is_error, credits);
        for hook in pipeline.hooks.iter().rev() {
            if let Err(failure) =
                panic::catch("a hook", || hook.finished(&Call::stateless(context), arguments, outcome))
            {
                tracing::error!(tool, %failure, "a hook has not recorded the call");
            }
        }
    }
}

fn metrics<'a>(pipeline: &'a Pipeline, operation: &Operation) -> Option<&'a Arc<ToolMetrics>> {
    pipeline.metrics.get(operation.position?)
}

/// To the microsecond.
fn millis(duration: Duration) -> f64 {
    duration.as_micros() as f64 / 1000.0
}
