//! An admitted call: its handler runs under a time limit, and it is settled once however it ends.

use std::future::poll_fn;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::task::Poll;
use std::time::Duration;

use serde_json::Value;
use tokio::time::{Instant, sleep_until};
use toolcat_spec::{Binding, Builtin, Effect, Tool};

use super::errors::{Errors, unavailable};
use super::{CallResult, Ending, Held, ToolCall, cap};
use crate::backend::{self, Applied, Fault, Request, Returned};
use crate::call::Context;
use crate::error_object::Draft;
use crate::limits::{Outcome, Permit};
use crate::memory::Share;
use crate::observe::Watch;
use crate::schema::Check;
use crate::server::Core;
use crate::server::lifecycle::Ticket;
use crate::{Failure, HandlerFuture, Reply};

/// Keeps a deadline within what an `Instant` can hold.
const LONGEST_TIMEOUT: Duration = Duration::from_secs(365 * 24 * 3600);

pub(super) struct Run {
    server: Arc<Core>,
    context: Arc<Context>,
    session: Option<Arc<str>>,
    arguments: Value,
    /// What an HTTP-bound tool sends.
    request: Option<Box<Request>>,
    errors: Errors,
    /// Taken when the call is settled.
    permit: Option<Permit>,
    watch: Watch,
    _ticket: Ticket,
    _held: Held,
}

impl Run {
    pub fn new(
        server: Arc<Core>,
        ticket: Ticket,
        permit: Permit,
        errors: Errors,
        call: ToolCall,
        request: Option<Box<Request>>,
    ) -> Self {
        let timeout = server.contract.tools[call.tool].limits.timeout;
        let context = Arc::new(Context {
            contract: server.contract.clone(),
            tool: call.tool,
            language: call.language,
            caller: call.caller,
            deadline: Instant::now() + timeout.min(LONGEST_TIMEOUT),
            progress: call.progress,
            capabilities: call.capabilities,
            work: AtomicU64::new(0),
        });
        let ToolCall { session, arguments, held, .. } = call;
        Self {
            server,
            context,
            session,
            arguments,
            request,
            errors,
            permit: Some(permit),
            watch: Watch::default(),
            _ticket: ticket,
            _held: held,
        }
    }

    fn tool(&self) -> &Tool {
        &self.server.contract.tools[self.context.tool]
    }

    pub fn await_end(mut self, watch: Watch) -> impl Future<Output = Ending> {
        self.watch = watch;
        async move {
            let ending = self.run().await;
            self.watch.end(ending)
        }
    }

    async fn run(&mut self) -> Ending {
        let (arguments, request) = (self.arguments.take(), self.request.take());
        let mut share = self.server.responses.share();
        // The timer and the signal are only armed if the handler does not finish at once.
        let (result, outcome) = tokio::select! {
            biased;
            returned = self.answer(arguments, request, &mut share) => match returned {
                Ok(result) => (result, Outcome::Success { work: self.context.work() }),
                Err(Fault::Handler(failure)) => (self.errors.report(&self.server, failure), Outcome::Failed),
                Err(Fault::Backend(draft, Applied::No)) => (self.errors.refused(&self.server, draft), Outcome::Failed),
                Err(Fault::Backend(draft, Applied::AsHandler)) => (self.errors.failed(&self.server, draft), Outcome::Failed),
                Err(Fault::Backend(draft, Applied::Unknown)) => self.stopped(draft),
            },
            () = async { sleep_until(self.context.deadline).await } => {
                let Tool { name, limits, .. } = self.tool();
                tracing::warn!(tool = name, "the call was stopped at its time limit");
                self.stopped(Draft::timeout(limits.timeout_error, limits.timeout))
            }
            () = self.server.lifecycle.stopped() => {
                let Tool { name, limits, effect, .. } = self.tool();
                tracing::warn!(tool = name, "the call was stopped by the shutdown");
                let ran = limits.timeout.saturating_sub(self.context.deadline - Instant::now());
                self.stopped(match effect {
                    Effect::Read => unavailable(),
                    _ => Draft::timeout(Builtin::WriteOutcomeUnknown.id(), Duration::from_secs(ran.as_secs())),
                })
            }
        };
        let Some(permit) = self.permit.take() else { return result.into() };
        self.watch.settle(outcome);
        match permit.settle(outcome).await {
            Ok(receipt) => {
                let is_stated = self.server.has_prices || receipt.balance.is_some();
                Ending { result, receipt: is_stated.then_some(receipt), share: Some(share) }
            }
            Err(refusal) => {
                let draft = self.errors.draft(&self.server, &refusal);
                self.errors.failed(&self.server, draft).into()
            }
        }
    }

    async fn answer(
        &self,
        arguments: Value,
        request: Option<Box<Request>>,
        share: &mut Share,
    ) -> Result<CallResult, Fault> {
        let is_forwarded = request.is_some();
        let returned = match request {
            // Boxed, so that the calls of handlers do not carry its size.
            Some(request) => {
                Box::pin(backend::forward(&self.server, &self.context, *request, arguments, share)).await?
            }
            None => Returned::Unchecked(self.handle(arguments).await?),
        };
        let mut result = match returned {
            Returned::Unchecked(reply) => self.check(reply).await?,
            Returned::Checked(value) => CallResult::Structured(value),
        };
        if let Some(most) = self.tool().limits.max_result {
            cap::apply(
                &mut result,
                most as usize,
                self.tool(),
                &self.server.contract.locales[self.context.language],
            );
        }
        // A back end's answer has waited for its room, and a write's result is never dropped.
        let is_kept = is_forwarded || self.tool().effect != Effect::Read;
        if !share
            .try_resize(result.weight(), if is_kept { usize::MAX } else { self.server.bounds.read_memory() })
        {
            tracing::warn!(tool = self.tool().name, "large responses fill their share of `response_memory`");
            return Err(Fault::Backend(unavailable(), Applied::No));
        }
        Ok(result)
    }

    /// Runs the handler. A panic in it is an internal error.
    async fn handle(&self, arguments: Value) -> Result<Reply, Failure> {
        let panicked = |_| Failure::Internal("the handler panicked".into());
        let mut handler =
            catch_unwind(AssertUnwindSafe(|| self.start_handler(arguments))).map_err(panicked)?;
        poll_fn(|cx| {
            catch_unwind(AssertUnwindSafe(|| handler.as_mut().poll_reply(cx)))
                .unwrap_or_else(|panic| Poll::Ready(Err(panicked(panic))))
        })
        .await
    }

    fn start_handler(&self, arguments: Value) -> HandlerFuture {
        match self.tool().binding {
            Binding::Handler | Binding::Http(_) => (self.server.handlers)(self.context.clone(), arguments),
            Binding::Account => {
                let (limiter, caller) = (self.server.limiter.clone(), self.context.caller.clone());
                let session = self.session.clone();
                Box::pin(async move {
                    let report = limiter.session_report(&caller, session.as_ref()).await;
                    report.map(Reply::Structured).map_err(Failure::Refused)
                })
            }
        }
    }

    /// Lets through only a result that the tool's published schema describes.
    async fn check(&self, reply: Reply) -> Result<CallResult, Failure> {
        let breach = |cause: String| Err(Failure::Internal(cause.into()));
        match (reply, self.server.tools.output(self.context.tool)) {
            (_, Err(cause)) => breach(cause),
            (Reply::Content(content), Ok(None)) => Ok(CallResult::Content(content)),
            (Reply::Structured(mut value), Ok(Some(schema))) => {
                match schema.check(&mut value, Check::Result, &self.server).await.fault_of_result() {
                    None => Ok(CallResult::Structured(value)),
                    Some(cause) => breach(cause),
                }
            }
            (Reply::Content(_), Ok(Some(_))) => {
                breach("a tool with an output schema returned content".into())
            }
            (Reply::Structured(_), Ok(None)) => {
                breach("a tool without an output schema returned a value".into())
            }
        }
    }

    fn stopped(&self, draft: Draft) -> (CallResult, Outcome) {
        let outcome = Outcome::stopped(self.tool().effect == Effect::Read);
        (self.errors.failed(&self.server, draft), outcome)
    }
}

impl Drop for Run {
    /// A read is dropped when its client cancels it, and a write only with the whole runtime.
    fn drop(&mut self) {
        if let Some(permit) = self.permit.take() {
            let reads = self.tool().effect == Effect::Read;
            let outcome = Outcome::dropped(reads, self.server.lifecycle.is_stopped(), self.context.work());
            self.watch.settle(outcome);
            permit.abandon(outcome);
        }
    }
}
