//! One call on its way through the pipeline, up to its admission.

use std::sync::Arc;

use serde_json::{Map, Value};
use toolcat_spec::Tool;

use super::detach::Detach;
use super::jobs::Runner;
use super::lifecycle::Ticket;
use super::recorder::CallRecorder;
use super::repeats::Joined;
use super::{CallResult, Finished, Pipeline, Tracker, panic};
use crate::admission::{Applicant, Controls, Outcome, Permit, Receipt, Rejected};
use crate::call::{Context, Request};
use crate::error::ErrorBuilder;
use crate::executors::{Execution, Forwarding};
use crate::operation::Operation;
use crate::store::records::RecordUpdate;
use crate::{Cause, Refusal, lock};

/// The memory that a transport has set aside for a request. Its calls keep it until they end.
pub(crate) type MemoryHold = Option<Arc<dyn Send + Sync>>;

/// A call of an operation that its caller may use. It owns all that the call holds, so dropping it, or the
/// future of [`Self::run`], cancels the call.
pub(crate) struct Invocation {
    pub(super) pipeline: Arc<Pipeline>,
    pub(super) context: Arc<Context>,
    /// An object. It becomes null when the call starts to run, unless hooks need it.
    pub(super) arguments: Value,
    /// The ids among the arguments from then on, which errors repeat.
    pub(super) ids: Vec<(usize, Value)>,
    /// For an HTTP-bound tool.
    pub forwarding: Option<Box<Forwarding>>,
    /// Whether the arguments are held to the tool's schema. Those of a guarded tool always are.
    pub validates: bool,
    pub memory: MemoryHold,
    /// Keeps the call from being applied twice, if it could be.
    pub tracker: Option<Arc<Tracker>>,
    /// The record by which the state that came with it works only once.
    pub(super) once: Option<Box<RecordUpdate>>,
    /// If it may become a job.
    pub(super) job: Option<Arc<Runner>>,
    /// Taken when the call is settled.
    pub(super) permit: Option<Permit>,
    pub(super) recorder: CallRecorder,
    /// `None` if the server is full or shuts down.
    ticket: Option<Ticket>,
}

impl Invocation {
    /// A call that counts as running from now on.
    pub fn start(
        pipeline: &Arc<Pipeline>,
        operation: Arc<Operation>,
        request: Request,
        arguments: Value,
    ) -> Self {
        let mut call = Self::new(pipeline, operation, request, arguments);
        call.ticket = pipeline.lifecycle.enter(pipeline.env.bounds.calls);
        call.recorder = CallRecorder::start(pipeline, &call.context.operation);
        call
    }

    /// A call that is only to be [checked](Self::check), as something else admits and reports it.
    pub fn new(
        pipeline: &Arc<Pipeline>,
        operation: Arc<Operation>,
        request: Request,
        arguments: Value,
    ) -> Self {
        Self {
            pipeline: pipeline.clone(),
            context: Arc::new(Context::new(operation, request)),
            arguments,
            ids: Vec::new(),
            forwarding: None,
            validates: true,
            memory: None,
            tracker: None,
            once: None,
            job: None,
            permit: None,
            recorder: CallRecorder::default(),
            ticket: None,
        }
    }

    pub(super) fn spec(&self) -> &Tool {
        &self.context.operation.spec
    }

    #[cfg(feature = "http")]
    pub fn context(&self) -> &Arc<Context> {
        &self.context
    }

    /// The arguments. After a check, they are repaired.
    pub fn take_arguments(&mut self) -> Value {
        self.arguments.take()
    }

    /// Holds the call to the operator's controls and the tool's plans.
    pub fn check_access(&self, controls: &Controls) -> Result<(), CallResult> {
        let access =
            self.pipeline.env.admission.check_access(self.spec(), &self.context.request.caller, controls);
        access.map_err(|refusal| self.refused(self.describe(&refusal)))
    }

    /// Validates the arguments and runs the guards. The error is the call's result.
    pub async fn check(&mut self) -> Result<(), CallResult> {
        let is_guarded = !self.spec().guards.is_empty();
        if self.validates || is_guarded {
            self.validate().await?;
        }
        // Boxed, so that the many calls with no guard do not carry its size.
        if is_guarded { Box::pin(self.guard()).await } else { Ok(()) }
    }

    /// Runs the call to its end. `route` is the execution of a REST route; a tool has its own.
    pub async fn run(mut self, route: Option<Execution>) -> Finished {
        // A tool's write goes on if its client leaves. The service behind a route cannot.
        let outlives_client = !self.context.operation.reads() && route.is_none();
        let (job, trace) = (self.spec().limits.job.filter(|_| route.is_none()), self.recorder.trace());
        let execution = match trace.clone().around(self.admit(route)).await {
            Ok(execution) => execution,
            Err(result) => {
                let is_replay = self.tracker.as_ref().is_some_and(|tracker| tracker.is_replay());
                return self.finish(Finished {
                    is_replay,
                    receipt: is_replay.then(Receipt::default),
                    ..result.into()
                });
            }
        };
        self.job = job.map(|terms| Runner::new(&self, terms));
        let runner = self.job.clone();
        let rest = trace.around(async move {
            let finished = self.execute(execution).await;
            self.finish(finished)
        });
        match runner {
            None if outlives_client => Detach::new(Box::pin(rest)).await,
            None => rest.await,
            Some(runner) if outlives_client => Detach::new(runner.run(Box::pin(rest))).await,
            Some(runner) => runner.run(Box::pin(rest)).await,
        }
    }

    /// Every step that spends nothing, and then admission.
    async fn admit(&mut self, route: Option<Execution>) -> Result<Execution, CallResult> {
        if self.ticket.is_none() || (route.is_none() && self.lacks_memory()) {
            return Err(self.refused(ErrorBuilder::unavailable()));
        }
        let controls = self.pipeline.env.admission.controls().await;
        self.check_access(&controls)?;
        self.check().await?;
        // These steps are boxed, so that the many calls with no question and no job do not carry their size.
        let converses = self.context.request.channel.dialog.is_some();
        if converses {
            Box::pin(self.confirm()).await?;
        }
        self.identify()?;
        let execution = match route {
            Some(route) => route,
            None => self.prepare().await?,
        };
        self.recorder.queue();
        let permit = self.wait_for_permit(&controls).await;
        self.recorder.leave_queue();
        let permit = self.permit.insert(permit?);
        permit.discount = self.tracker.as_ref().map_or(0, |tracker| tracker.prepaid());
        if permit.reserved.is_some() {
            lock(&self.context.state).reserved.clone_from(&permit.reserved);
        }
        if converses
            && let Err(result) = Box::pin(async {
                self.require_room_for_job().await?;
                self.spend_state().await
            })
            .await
        {
            // Nothing has run, so a repeat may.
            self.permit = None;
            return Err(result);
        }
        Ok(execution)
    }

    /// The error is a refusal, or the result of an earlier call that this one repeats.
    async fn wait_for_permit(&self, controls: &Controls) -> Result<Permit, CallResult> {
        let (Pipeline { env, lifecycle, .. }, Context { operation, request, .. }) =
            (&*self.pipeline, &*self.context);
        let no_arguments = Map::new();
        let arguments = self.arguments.as_object().unwrap_or(&no_arguments);
        let (tool, subject, caller, session) =
            (&operation.spec, &operation.subject, &request.caller, request.session.as_ref());
        // Repeats are rare, and boxed so that other calls do not carry their size.
        let mut unkeyed = self.tracker.as_ref();
        if let Some(tracker) = unkeyed.take_if(|tracker| tracker.has_key()) {
            Box::pin(self.claim_key(tracker)).await?;
        }
        loop {
            let repeats = unkeyed.map(|tracker| tracker.key().clone());
            let admitted = tokio::select! {
                biased;
                admitted = env.admission.admit(Applicant { tool, subject, caller, session, arguments, controls, repeats }) => Some(admitted),
                () = lifecycle.stopped() => None,
            };
            // The slot of a call that the shutdown stops must not start the next one.
            let refusal = match admitted.filter(|_| !lifecycle.is_stopped()) {
                Some(Ok(permit)) => return Ok(permit),
                Some(Err(Rejected::Repeat)) => None,
                Some(Err(Rejected::Refused(refusal))) => Some(refusal),
                None => Some(Refusal::unavailable()),
            };
            // The call that holds the slot may be the one that this repeats.
            if let Some(tracker) =
                unkeyed.filter(|_| refusal.as_ref().is_none_or(|it| matches!(it.cause, Cause::Busy { .. })))
            {
                match Box::pin(self.join(tracker)).await? {
                    Joined::Own => unkeyed = None,
                    Joined::Ended => continue,
                    Joined::Nothing => {}
                }
            }
            if let Some(refusal) = refusal {
                return Err(self.refused(self.describe(&refusal)));
            }
        }
    }

    pub(super) fn apply_waiver(&self, permit: &mut Permit) {
        if lock(&self.context.state).is_waived {
            permit.waive_charge();
        }
    }

    /// A write's result is kept whatever its size, so writes stop starting while there is still room.
    fn lacks_memory(&self) -> bool {
        let env = &self.pipeline.env;
        let is_full =
            !self.context.operation.reads() && env.responses.bytes() > env.bounds.response_memory / 4 * 3;
        if is_full {
            tracing::warn!("a write is refused, as large responses fill `response_memory`");
        }
        is_full
    }

    /// Decodes the handler's arguments, or builds the back end's request.
    async fn prepare(&mut self) -> Result<Execution, CallResult> {
        let Self { pipeline, context, .. } = &*self;
        let token = panic::catch("the credential's function", || pipeline.executors.backends.token(context));
        let token = match token.map_err(|failure| self.report(failure, false))? {
            Some(token) => Some(Box::pin(self.before_admission("the credential's function", token)).await?),
            None => None,
        };
        let Self { pipeline, context, arguments, forwarding, .. } = self;
        let prepare = || pipeline.executors.prepare(context, arguments, forwarding.take(), token);
        panic::catch("a type of the handler's", prepare)
            .and_then(|it| it)
            .map_err(|failure| self.report(failure, false))
    }

    fn finish(&mut self, finished: Finished) -> Finished {
        self.recorder.set_credits(finished.receipt.map_or(0, |receipt| receipt.cost));
        self.recorder.report(&self.pipeline, &self.context, &self.arguments, Some(&finished.result));
        finished
    }
}

impl Drop for Invocation {
    /// A read is dropped when its client cancels it, and a tool's write only with the whole runtime.
    fn drop(&mut self) {
        if let Some(mut permit) = self.permit.take() {
            // No client can drop a job.
            let by_shutdown = self.pipeline.lifecycle.is_stopped()
                || self.pipeline.env.admission.is_closed()
                || self.job.as_ref().is_some_and(|job| job.is_detached());
            let outcome = Outcome::dropped(self.context.operation.reads(), by_shutdown, self.context.work());
            self.apply_waiver(&mut permit);
            self.keep(&mut permit, None, outcome);
            self.recorder.set_credits(permit.price(outcome));
            permit.abandon(outcome);
        }
        self.tracker.iter().for_each(|tracker| tracker.withdraw());
        self.recorder.report(&self.pipeline, &self.context, &self.arguments, None);
    }
}
