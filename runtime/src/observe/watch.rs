//! Follows one call, and reports it once however it ends.

use std::borrow::Cow;
use std::sync::Arc;
use std::time::Duration;

use tokio::time::Instant;
use tracing::Level;

use super::metrics::Ended;
use super::trace::Trace;
use crate::limits::Outcome;
use crate::pipeline::{CallResult, Ending, ToolCall};
use crate::server::Core;

/// The target of the line per call, by which a filter can turn it off.
const TARGET: &str = "toolcat::call";

/// It holds nothing, and costs nothing more, if nobody listens. Dropping it reports the call.
#[derive(Default)]
pub(crate) struct Watch(Option<Box<Record>>);

struct Record {
    server: Arc<Core>,
    tool: usize,
    account: Arc<str>,
    trace: Trace,
    arrived: Instant,
    /// When it asked to be admitted, and when it had the answer.
    queued: Option<Instant>,
    decided: Option<Instant>,
    outcome: Cow<'static, str>,
    is_error: bool,
    credits: u64,
}

impl Watch {
    pub fn start(server: &Arc<Core>, call: &ToolCall) -> Self {
        let (metrics, trace) = (server.observer.tools.get(call.tool), Trace::current());
        if metrics.is_none() && !trace.is_on() && !tracing::enabled!(target: TARGET, Level::INFO) {
            return Self(None);
        }
        metrics.inspect(|metrics| metrics.start());
        Self(Some(Box::new(Record {
            server: server.clone(),
            tool: call.tool,
            account: call.caller.account.clone(),
            trace,
            arrived: Instant::now(),
            queued: None,
            decided: None,
            outcome: "cancelled".into(),
            is_error: false,
            credits: 0,
        })))
    }

    /// The call's trace, for its handler to run in.
    pub fn trace(&self) -> Trace {
        self.0.as_ref().map(|record| record.trace.clone()).unwrap_or_default()
    }

    /// Its arguments are good, and it asks to be admitted.
    pub fn queue(&mut self) {
        self.0.iter_mut().for_each(|record| record.queued = Some(Instant::now()));
    }

    /// It has been admitted or refused.
    pub fn leave_queue(&mut self) {
        self.0.iter_mut().for_each(|record| record.decided = Some(Instant::now()));
    }

    /// It is being settled, which goes on even if its client leaves.
    pub fn settle(&mut self, outcome: Outcome) {
        if let Some(record) = &mut self.0 {
            record.credits = outcome.price(record.server.contract.tools[record.tool].limits.cost);
        }
    }

    /// Reports the call, and passes its ending on.
    pub fn end(&mut self, ending: Ending) -> Ending {
        let Some(mut record) = self.0.take() else { return ending };
        record.credits = ending.receipt.map_or(0, |receipt| receipt.cost);
        (record.outcome, record.is_error) = match &ending.result {
            CallResult::Structured(_) | CallResult::Content(_) => ("ok".into(), false),
            CallResult::Notice { .. } => ("notice".into(), false),
            CallResult::MissingCapability(_) => ("missing_capability".into(), true),
            CallResult::Error(object) => {
                let code = object.get("error_code").and_then(|code| code.as_str());
                (code.unwrap_or_default().to_owned().into(), true)
            }
        };
        ending
    }
}

impl Drop for Record {
    fn drop(&mut self) {
        let Self { server, outcome, credits, .. } = &*self;
        let tool = &*server.contract.tools[self.tool].name;
        let now = Instant::now();
        let duration = now - self.arrived;
        let wait = self.queued.map(|queued| self.decided.unwrap_or(now) - queued);
        if let Some(metrics) = server.observer.tools.get(self.tool) {
            metrics.end(&Ended { outcome, duration, wait, credits: *credits });
        }
        tracing::info!(
            target: TARGET,
            catalog = server.contract.name,
            tool,
            account = &*self.account,
            outcome = &**outcome,
            duration_ms = millis(duration),
            wait_ms = millis(wait.unwrap_or_default()),
            credits,
            trace_id = self.trace.id(),
            "call"
        );
        self.trace.end_call(tool, outcome, self.is_error, *credits);
    }
}

/// To the microsecond.
fn millis(duration: Duration) -> f64 {
    duration.as_micros() as f64 / 1000.0
}
