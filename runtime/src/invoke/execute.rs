//! An admitted call: it runs under a time limit, and is settled once however it ends.

use std::pin::pin;
use std::time::Duration;

use serde_json::Value;
use tokio::time::{Instant, sleep_until};
use toolcat_spec::{Builtin, Kind, Tool};

use super::{CallResult, Finished, Invocation, errors, jobs, panic, truncate};
use crate::admission::Outcome;
use crate::error::ErrorBuilder;
use crate::executors::{Applied, Execution, ExecutionError, Returned};
use crate::memory::Share;
use crate::schema::Check;
use crate::{Content, Failure, Refusal, Reply, lock};

/// What the client is to get, and what that is to cost.
pub(super) type Answer = (CallResult, Outcome);

impl Invocation {
    pub(super) async fn execute(&mut self, execution: Execution) -> Finished {
        let has_hooks = !self.pipeline.hooks.is_empty();
        self.ids = errors::ids(self.spec(), &self.arguments);
        // Arguments can be large, so they are freed now unless something still needs them.
        let arguments = match (execution.takes_arguments(), has_hooks) {
            (true, true) => self.arguments.clone(),
            (false, true) => Value::Null,
            (needed, false) => Some(self.arguments.take()).filter(|_| needed).unwrap_or_default(),
        };
        let (deadline, mut share) = (self.context.start_timer(), self.pipeline.env.responses.share());
        let (result, outcome) = {
            let (this, work) = (&*self, pin!(self.answer(execution, arguments, &mut share)));
            // The timer and the signal are only armed if the handler does not finish at once.
            tokio::select! {
                biased;
                answer = async { if has_hooks { this.inside_hooks(&this.pipeline.hooks, Box::pin(work)).await } else { work.await } } => answer,
                () = async { sleep_until(deadline).await } => this.timed_out(),
                () = this.pipeline.lifecycle.stopped() => this.shut_down(deadline),
                () = this.context.cancelled(), if this.job.is_some() && this.context.operation.reads() => {
                    (this.refused(this.describe(&Refusal::cancelled())), Outcome::Cancelled { work: this.context.work() })
                }
            }
        };
        // A result that may be kept is encoded once for both uses. Hooks take it as a value.
        let result = if self.tracker.is_some() && !has_hooks { result.encoded() } else { result };
        let Some(permit) = &self.permit else { return result.into() };
        if let Some(reserved) = permit.reserved.clone().filter(|_| !lock(&self.context.state).is_waived) {
            Box::pin(reserved.cover_at_most(permit.full_price(outcome))).await;
        }
        let Some(mut permit) = self.permit.take() else { return result.into() };
        self.apply_waiver(&mut permit);
        self.keep(&mut permit, Some(&result), outcome);
        // The settlement goes on even if the client leaves now.
        self.recorder.set_credits(permit.price(outcome));
        match permit.settle(outcome).await {
            Ok(receipt) => Finished { result, receipt: Some(receipt), share: Some(share), is_replay: false },
            Err(refusal) => {
                let error = self.failed(self.describe(&refusal));
                self.keep_unsettled(&error);
                error.into()
            }
        }
    }

    async fn answer(&self, execution: Execution, arguments: Value, share: &mut Share) -> Answer {
        match panic::catch_async("the handler", pin!(self.result(execution, arguments, share))).await {
            Ok(result) if result.is_success() => (result, Outcome::Success { work: self.context.work() }),
            Ok(result) => (result, Outcome::Failed),
            Err(ExecutionError::Handler(failure)) => (self.report(failure, true), Outcome::Failed),
            Err(ExecutionError::Backend(error, Applied::No)) => (self.refused(error), Outcome::Failed),
            Err(ExecutionError::Backend(error, Applied::AsHandler)) => (self.failed(error), Outcome::Failed),
            Err(ExecutionError::Backend(error, Applied::Unknown)) => self.stopped(error),
        }
    }

    async fn result(
        &self,
        execution: Execution,
        arguments: Value,
        share: &mut Share,
    ) -> Result<CallResult, ExecutionError> {
        let (env, context) = (&*self.pipeline.env, &self.context);
        if self.spec().binding.is_job_tool() {
            return Box::pin(self.serve_job_tool(arguments))
                .await
                .map_err(|error| ExecutionError::Backend(error, Applied::No));
        }
        // A back end's answer has waited for its room, and a write's result is never dropped.
        let is_kept = matches!(execution, Execution::Rest(_)) || !context.operation.reads();
        let reply = match self.pipeline.executors.run(env, context, execution, arguments, share).await? {
            Returned::Unchecked(reply) => self.check_output(reply).await?,
            Returned::Checked(value) => Reply::Structured(value),
            Returned::Status(status) => return Ok(CallResult::Responded(status)),
        };
        let attached: Content = std::mem::take(&mut lock(&context.state).attachments);
        let mut result = match reply {
            Reply::Structured(value) => CallResult::Structured(value, attached),
            Reply::Content(content) => CallResult::Content(content.and(attached)),
            Reply::Messages(messages) => CallResult::Messages(messages.then_user(attached)),
        };
        if let Some(most) = self.spec().limits.max_result {
            truncate::apply(&mut result, most as usize, self.spec(), context.locale());
        }
        if self.job.is_some() {
            jobs::check_size(&result)?;
        }
        if !share.try_resize(result.weight(), if is_kept { usize::MAX } else { env.bounds.read_memory() }) {
            tracing::warn!(tool = self.spec().name, "large responses fill their share of `response_memory`");
            return Err(ExecutionError::Backend(ErrorBuilder::unavailable(), Applied::No));
        }
        Ok(result)
    }

    /// Lets through only a result that the tool's published schema describes.
    async fn check_output(&self, mut reply: Reply) -> Result<Reply, Failure> {
        let env = &self.pipeline.env;
        let breach = match (&mut reply, &self.context.operation.output) {
            (_, Err(cause)) => Some(cause.clone()),
            (Reply::Content(_), Ok(None)) => None,
            (Reply::Messages(_), _) => {
                (self.spec().kind != Kind::Prompt).then(|| "only a prompt has messages".into())
            }
            (Reply::Structured(value), Ok(Some(schema))) => {
                schema.check(value, Check::Result, &env.contract, &env.bounds).await.fault_of_result()
            }
            (Reply::Content(_), Ok(Some(_))) => Some("a tool with an output schema returned content".into()),
            (Reply::Structured(_), Ok(None)) => {
                Some("a tool without an output schema returned a value".into())
            }
        };
        breach.map_or(Ok(reply), |cause| Err(Failure::Internal(cause.into())))
    }

    fn timed_out(&self) -> Answer {
        let Tool { name, limits, .. } = self.spec();
        tracing::warn!(tool = name, "the call was stopped at its time limit");
        self.stopped(ErrorBuilder::timeout(limits.timeout_error, limits.timeout))
    }

    fn shut_down(&self, deadline: Instant) -> Answer {
        tracing::warn!(tool = self.spec().name, "the call was stopped by the shutdown");
        let ran = self.context.time_limit().saturating_sub(deadline - Instant::now());
        self.stopped(match self.context.operation.reads() {
            true => ErrorBuilder::unavailable(),
            false => {
                ErrorBuilder::timeout(Builtin::WriteOutcomeUnknown.id(), Duration::from_secs(ran.as_secs()))
            }
        })
    }

    /// The answer of a call that was stopped while it ran.
    fn stopped(&self, error: ErrorBuilder) -> Answer {
        (self.failed(error), Outcome::stopped(self.context.operation.reads()))
    }
}
