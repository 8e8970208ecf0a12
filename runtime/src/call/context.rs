//! The state of one call, which the pipeline shares with its guards, hooks and handler.

use std::any::Any;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, OnceLock};
use std::time::Duration;

use tokio::time::Instant;
use toolcat_spec::Locale;

use super::HttpRequest;
use crate::admission::Reserved;
use crate::channel::Channel;
use crate::operation::Operation;
use crate::{Caller, Content, lock};

/// Keeps a deadline within what an `Instant` can hold.
const LONGEST_TIMEOUT: Duration = Duration::from_secs(365 * 24 * 3600);

/// A value of any type that a guard or a hook hands on.
pub(crate) type Extension = Box<dyn Any + Send + Sync>;

/// What a transport knows of a call before it starts.
#[derive(Clone)]
pub(crate) struct Request {
    /// A position in the contract's locales.
    pub language: usize,
    pub caller: Caller,
    /// The id of its MCP session, if the revision has them.
    pub session: Option<Arc<str>>,
    pub http: Option<Arc<HttpRequest>>,
    pub channel: Channel,
}

pub(crate) struct Context {
    pub operation: Arc<Operation>,
    pub request: Request,
    pub work: AtomicU64,
    /// The value of each of the operation's guards, once it has let the call through.
    pub guard_values: Box<[OnceLock<Extension>]>,
    pub state: Mutex<State>,
}

#[derive(Default)]
pub(crate) struct State {
    /// The guards have one time limit, and the handler has another.
    deadline: Option<Instant>,
    pub attachments: Content,
    pub extensions: Vec<Extension>,
    /// Its credits, if it has reserved less than it can cost.
    pub reserved: Option<Arc<Reserved>>,
    pub is_waived: bool,
    /// A hash of its account and its idempotency key.
    pub idempotency_key: Option<String>,
}

impl Request {
    /// A request that has come over no transport.
    pub fn new(caller: Caller, language: usize) -> Self {
        Self { language, caller, session: None, http: None, channel: Channel::default() }
    }

    pub fn header(&self, name: &str) -> Option<&str> {
        self.http.as_ref()?.header(name)
    }
}

impl Context {
    pub fn new(operation: Arc<Operation>, request: Request) -> Self {
        let guard_values = operation.spec.guards.iter().map(|_| OnceLock::new()).collect();
        Self { operation, request, work: AtomicU64::new(0), guard_values, state: Mutex::default() }
    }

    pub fn work(&self) -> u64 {
        self.work.load(Ordering::Relaxed)
    }

    /// Ends when the caller has asked to cancel the job that this call has become.
    pub async fn cancelled(&self) {
        match &self.request.channel.dialog {
            // Boxed, so that the many calls that are no job do not carry its size.
            Some(dialog) => Box::pin(dialog.until(|state| state.is_cancelled)).await,
            None => std::future::pending().await,
        }
    }

    pub fn locale(&self) -> &Locale {
        &self.operation.contract.locales[self.request.language]
    }

    /// Starts the operation's time limit, and gives its end.
    pub fn start_timer(&self) -> Instant {
        *lock(&self.state).deadline.insert(Instant::now() + self.time_limit())
    }

    pub fn deadline(&self) -> Instant {
        lock(&self.state).deadline.unwrap_or_else(|| Instant::now() + self.time_limit())
    }

    pub fn time_limit(&self) -> Duration {
        self.operation.spec.limits.timeout.min(LONGEST_TIMEOUT)
    }
}
