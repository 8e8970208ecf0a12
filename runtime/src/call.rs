//! What a handler knows of the call that it serves.

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use tokio::time::Instant;
use toolcat_spec::Contract;

use crate::{Caller, MissingCapability, Progress};

/// One call of a tool, as its handler sees it. `S` is the app's state. Clones are the same call.
pub struct Call<S = ()> {
    pub(crate) state: Arc<S>,
    pub(crate) context: Arc<Context>,
}

/// The part of a call that the pipeline shares with the handler.
pub(crate) struct Context {
    pub contract: Arc<Contract>,
    pub tool: usize,
    pub language: usize,
    pub caller: Caller,
    pub deadline: Instant,
    pub progress: Progress,
    pub capabilities: Vec<String>,
    pub work: AtomicU64,
}

impl Context {
    pub fn work(&self) -> u64 {
        self.work.load(Ordering::Relaxed)
    }
}

impl<S> Call<S> {
    /// The state that the server was built with.
    pub fn state(&self) -> &S {
        &self.state
    }

    /// Who is calling.
    pub fn caller(&self) -> &Caller {
        &self.context.caller
    }

    /// The name of the tool.
    pub fn tool(&self) -> &str {
        &self.context.contract.tools[self.context.tool].name
    }

    /// The language of the endpoint that was called, such as `en`.
    pub fn language(&self) -> &str {
        &self.context.contract.locales[self.context.language].code
    }

    /// When the handler is stopped.
    pub fn deadline(&self) -> Instant {
        self.context.deadline
    }

    /// How long it is until the deadline.
    pub fn time_left(&self) -> Duration {
        self.deadline().saturating_duration_since(Instant::now())
    }

    /// Tells the client how far the work has come, if it has asked.
    pub fn progress(&self) -> &Progress {
        &self.context.progress
    }

    /// Adds to the work that the call is charged for, if its price depends on the work. Report each
    /// unit as it is done: a read that the client cancels pays for what was reported until then.
    pub fn report_work(&self, units: u64) {
        let add = |work: u64| Some(work.saturating_add(units));
        let _ = self.context.work.fetch_update(Ordering::Relaxed, Ordering::Relaxed, add);
    }

    /// Fails unless the client has declared this MCP capability. With `?`, the client gets the
    /// protocol's error for a missing capability.
    pub fn require_capability(&self, name: &str) -> Result<(), MissingCapability> {
        let declared = self.context.capabilities.iter().any(|capability| capability == name);
        if declared { Ok(()) } else { Err(MissingCapability(name.to_owned())) }
    }
}

impl<S> Clone for Call<S> {
    fn clone(&self) -> Self {
        Self { state: self.state.clone(), context: self.context.clone() }
    }
}

impl<S> fmt::Debug for Call<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Call")
            .field("tool", &self.tool())
            .field("caller", self.caller())
            .finish_non_exhaustive()
    }
}
