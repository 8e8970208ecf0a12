//! What a handler knows of the call that it serves.

mod context;
#[cfg(feature = "http")]
pub(crate) mod http;
pub(crate) mod questions;
mod testing;

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::Duration;

use serde_json::Value;
use tokio::time::Instant;
use toolcat_spec::Effect;

pub(crate) use self::context::{Context, Extension, Request};
#[cfg(feature = "http")]
pub(crate) use self::http::HttpRequest;
pub use self::questions::Answer;
pub use self::testing::TestCall;
use crate::store::topics::resource_topic;
use crate::{Caller, Content, MissingCapability, Progress, Refusal, lock};

#[cfg(not(feature = "http"))]
pub(crate) enum HttpRequest {}

#[cfg(not(feature = "http"))]
impl HttpRequest {
    pub fn header(&self, _: &str) -> Option<&str> {
        match *self {}
    }
}

/// One call of a tool, as its handler, its guards and the hooks see it. `S` is the app's state. Clones are
/// the same call, so one can be moved into a task.
pub struct Call<S = ()> {
    pub(crate) state: Arc<S>,
    pub(crate) context: Arc<Context>,
}

impl Call {
    /// The call, for code that has no state of the app's.
    pub(crate) fn stateless(context: &Arc<Context>) -> Self {
        Self { state: Arc::new(()), context: context.clone() }
    }
}

impl<S> Call<S> {
    /// The state that the server was built with.
    pub fn state(&self) -> &S {
        &self.state
    }

    /// Who is calling.
    pub fn caller(&self) -> &Caller {
        &self.context.request.caller
    }

    /// The name of the tool, or of a route that has no tool behind it.
    pub fn tool(&self) -> &str {
        &self.context.operation.spec.name
    }

    /// Whether the tool reads, writes or destroys.
    pub fn effect(&self) -> Effect {
        self.context.operation.spec.effect
    }

    /// The language of the endpoint that was called, such as `en`.
    pub fn language(&self) -> &str {
        &self.context.locale().code
    }

    /// When the handler or the guard is stopped.
    pub fn deadline(&self) -> Instant {
        self.context.deadline()
    }

    /// How long it is until the deadline.
    pub fn time_left(&self) -> Duration {
        self.deadline().saturating_duration_since(Instant::now())
    }

    /// Tells the client how far the work has come, if it has asked.
    pub fn progress(&self) -> &Progress {
        &self.context.request.channel.progress
    }

    /// Adds to the work that the call is charged for, if its price depends on the work. Report each
    /// unit as it is done: a read that the client cancels pays for what was reported until then.
    pub fn report_work(&self, units: u64) {
        let add = |work: u64| Some(work.saturating_add(units));
        let _ = self.context.work.fetch_update(Ordering::Relaxed, Ordering::Relaxed, add);
    }

    /// Reserves the price of this many units of work in all, before the handler does them. It is for a price
    /// with `reserve`; any other call has reserved all that it can cost.
    ///
    /// # Errors
    ///
    /// `INSUFFICIENT_CREDITS` if the account has too few. Pass it on with `?`, or do less: the call keeps what
    /// it had reserved. If no work has been reported, the client is told that a repeat is safe.
    pub async fn reserve_work(&self, units: u64) -> Result<(), Refusal> {
        let reserved = lock(&self.context.state).reserved.clone();
        if let Some(reserved) = reserved { reserved.cover_work(units).await } else { Ok(()) }
    }

    /// Makes this call free, such as for a result from a cache. It still counts against rates and quotas.
    pub fn waive_charge(&self) {
        lock(&self.context.state).is_waived = true;
    }

    /// A key to pass on to another service, if the client has sent an idempotency key. It is a hash of that
    /// and the account, so the keys of two accounts never collide.
    pub fn idempotency_key(&self) -> Option<String> {
        lock(&self.context.state).idempotency_key.clone()
    }

    /// Adds content blocks to the result, after the output: a file, an image, a link or a sentence. They
    /// are sent only if the call succeeds.
    pub fn attach(&self, content: impl Into<Content>) {
        let blocks = content.into().0;
        lock(&self.context.state).attachments.0.extend(blocks);
    }

    /// The value of this type that one of the tool's guards has returned. A handler has a function in its
    /// tool's module for each guard, which cannot miss.
    pub fn guard_value<T: 'static>(&self) -> Option<&T> {
        self.context.guard_values.iter().find_map(|value| value.get()?.downcast_ref())
    }

    /// The extension of this type: the last that was [inserted](Self::insert_extension), or else the one
    /// that a tower layer has put in the HTTP request.
    pub fn extension<T: Clone + Send + Sync + 'static>(&self) -> Option<T> {
        let own = lock(&self.context.state).extensions.iter().rev().find_map(|it| it.downcast_ref().cloned());
        #[cfg(feature = "http")]
        let own = own.or_else(|| self.context.request.http.as_ref()?.head.extensions.get().cloned());
        own
    }

    /// Hands a value to whatever runs later in this call, such as a transaction from a hook to the handler.
    pub fn insert_extension<T: Clone + Send + Sync + 'static>(&self, value: T) {
        lock(&self.context.state).extensions.push(Box::new(value));
    }

    /// The name that the client gives itself. Nothing verifies it.
    pub fn client_name(&self) -> Option<&str> {
        self.context.request.channel.client.info()["name"].as_str()
    }

    /// The version that the client gives with its name.
    pub fn client_version(&self) -> Option<&str> {
        self.context.request.channel.client.info()["version"].as_str()
    }

    /// The MCP capabilities that the client has declared, with all that is nested in them. Null if it has
    /// declared none.
    pub fn client_capabilities(&self) -> &Value {
        self.context.request.channel.client.capabilities()
    }

    /// Ends when the caller has asked to cancel this job. A read is stopped anyway. A write runs on, unless its
    /// handler awaits this where it can stop, and returns the refusal with `?`.
    pub async fn cancelled(&self) -> Refusal {
        self.context.cancelled().await;
        Refusal::cancelled()
    }

    /// Tells every client that has subscribed to the resource at this URI that it has changed.
    pub fn resource_changed(&self, uri: &str) {
        self.context.operation.store.iter().for_each(|store| store.publish(&resource_topic(uri, None)));
    }

    /// Tells only the clients of the caller's account. It is for a URI at which each account has its own content.
    pub fn own_resource_changed(&self, uri: &str) {
        let topic = resource_topic(uri, Some(&self.caller().account));
        self.context.operation.store.iter().for_each(|store| store.publish(&topic));
    }

    /// Fails unless the client has declared this MCP capability or extension. With `?`, the client gets the
    /// protocol's error for a missing capability.
    pub fn require_capability(&self, name: &str) -> Result<(), MissingCapability> {
        let (all, missing) = (self.client_capabilities(), MissingCapability(name.to_owned()));
        if all.get(name).or(all["extensions"].get(name)).is_some() { Ok(()) } else { Err(missing) }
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
