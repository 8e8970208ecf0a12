//! Runs a call that may become a job, and keeps that job's records.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use tokio::time::{Instant, sleep};
use toolcat_spec::Builtin;

use super::super::repeats::{HEARTBEAT, KeptResult, SILENCE};
use super::super::{CallResult, Finished, Invocation, Tracker};
use super::{End, ID_BYTES, INBOX_TIME, Inbox, Job, Status, kept};
use crate::admission::{Outcome, Permit};
use crate::call::Context;
use crate::channel::Dialog;
use crate::clock::{length, to_micros};
use crate::store::claim::KeptRecord;
use crate::store::{StoreError, random_hex};
use crate::{BoxFuture, Store, lock};

/// How often new progress is written, and a failed write is tried again.
const TICK: Duration = Duration::from_millis(500);

pub(in crate::invoke) struct Runner {
    store: Store,
    context: Arc<Context>,
    dialog: Arc<Dialog>,
    tracker: Option<Arc<Tracker>>,
    terms: toolcat_spec::Job,
    phase: Mutex<Phase>,
}

enum Phase {
    /// Its caller waits for the result.
    Attached,
    /// It has ended in time for that.
    Ended,
    /// It is this job, whose record has this text.
    Detached(Box<Job>, Option<String>),
}

impl Runner {
    pub fn new(invocation: &Invocation, terms: toolcat_spec::Job) -> Arc<Self> {
        let Invocation { pipeline, context, tracker, .. } = invocation;
        let (store, dialog) = (
            pipeline.env.admission.counts().clone(),
            context.request.channel.dialog.clone().unwrap_or_default(),
        );
        Arc::new(Self {
            store,
            context: context.clone(),
            dialog,
            tracker: tracker.clone(),
            terms,
            phase: Phase::Attached.into(),
        })
    }

    /// The result of the call's work if that ends in time, and else its job.
    pub fn run(self: Arc<Self>, mut work: BoxFuture<'static, Finished>) -> BoxFuture<'static, Finished> {
        Box::pin(async move {
            let mut wait = self.terms.wait;
            loop {
                if !wait.is_zero() {
                    tokio::select! {
                        biased;
                        finished = &mut work => return finished,
                        () = sleep(wait) => {}
                    }
                }
                // The work rests meanwhile, so it cannot end half way. While the store fails, the caller waits on.
                if let Ok(Some(job)) = self.detach().await {
                    tokio::spawn(self.supervise(job.clone(), work));
                    return CallResult::Job(job.into()).into();
                }
                wait = TICK;
            }
        })
    }

    /// Writes the job's record, unless the call is about to answer with its result or a question.
    async fn detach(&self) -> Result<Option<Job>, StoreError> {
        if !matches!(*lock(&self.phase), Phase::Attached) || !self.dialog.state.borrow().open.is_empty() {
            return Ok(None);
        }
        let (Context { operation, request, .. }, now) = (&*self.context, to_micros(self.store.now()));
        let lifetime = self.context.time_limit() + SILENCE + self.terms.keep;
        let job = Job {
            id: random_hex::<ID_BYTES>()?,
            account: request.caller.account.to_string(),
            scopes: operation.spec.scopes.clone(),
            reads: operation.reads(),
            idempotent: operation.spec.idempotent,
            keep: self.terms.keep,
            created_at: now,
            updated_at: now,
            expires_at: now + length(lifetime),
            end: None,
            cost: 0,
            status: self.status(),
        };
        let update = job.update(lifetime);
        self.store.compare_and_set(None, update.clone()).wait().await?;
        *lock(&self.phase) = Phase::Detached(job.clone().into(), update.value);
        self.dialog.change(|state| state.is_job = true);
        self.tracker.iter().for_each(|tracker| tracker.hand_over(&job.id));
        Ok(Some(job))
    }

    pub fn is_detached(&self) -> bool {
        matches!(*lock(&self.phase), Phase::Detached(..))
    }

    /// Has the permit's settlement write the job's end. False if the call has not become a job.
    pub fn end(&self, permit: &mut Permit, result: Option<&CallResult>, outcome: Outcome) -> bool {
        let phase = &mut *lock(&self.phase);
        let Phase::Detached(job, record) = phase else {
            *phase = Phase::Ended;
            return false;
        };
        let cancelled = &self.context.operation.contract.error(Builtin::JobCancelled.id()).code;
        // A job that is dropped has no end here, and gets that of a process that has died.
        let end = result.and_then(|result| match result {
            CallResult::MissingCapability(missing) => Some(End::Failed(missing.0.clone())),
            CallResult::Error(object) if object["error_code"] == **cancelled => {
                KeptResult::of(result).map(End::Cancelled)
            }
            _ => KeptResult::of(result).map(End::Completed),
        });
        let update = end.map(|end| job.ended(&self.store, end, permit.price(outcome)));
        permit.record = update
            .map(|update| KeptRecord { update, expected: record.clone(), on_failure: record.clone() }.into());
        true
    }

    async fn supervise(self: Arc<Self>, job: Job, work: BoxFuture<'static, Finished>) {
        tokio::select! {
            biased;
            _ = work => {}
            () = self.keep_in_touch(&job) => {}
        }
        // If this fails, the account may keep one job more.
        let _ = kept::count(&self.store, &self.context.request.caller.account, job.keep).await;
        self.store.publish(&job.key("").name);
    }

    /// Writes the job's status, and reads its inbox. It never ends.
    async fn keep_in_touch(&self, job: &Job) {
        let (listener, mut changes) =
            (self.store.listen(vec![job.key(" inbox").name]), self.dialog.state.subscribe());
        let (mut written, mut beat_at, mut has_mail) = (Status::default(), Instant::now(), true);
        loop {
            let (status, is_due) =
                (Status { updated_at: written.updated_at, ..self.status() }, Instant::now() >= beat_at);
            if is_due || status != written {
                let updated_at =
                    if status == written { written.updated_at } else { to_micros(self.store.now()) };
                let status = Status { updated_at, ..status };
                if self
                    .store
                    .change_record(job.key(" status"), SILENCE, |old: &mut Status| old.clone_from(&status))
                    .await
                    .is_ok()
                {
                    if status.questions != written.questions {
                        self.store.publish(&job.key("").name);
                    }
                    written = status;
                    beat_at = if is_due { Instant::now() + HEARTBEAT } else { beat_at };
                }
            }
            // A wake-up can be lost, so it also looks at each beat.
            if has_mail || is_due {
                has_mail = self.read_inbox(job).await.is_err();
            }
            tokio::select! {
                _ = listener.next() => has_mail = true,
                _ = changes.changed() => {}
                () = sleep(TICK) => {}
            }
        }
    }

    async fn read_inbox(&self, job: &Job) -> Result<(), StoreError> {
        let mut inbox: Inbox = self.store.json_record(job.key(" inbox")).await?;
        if !inbox.answers.is_empty() {
            let take = |inbox: &mut Inbox| std::mem::take(&mut inbox.answers);
            inbox.answers = self.store.change_record(job.key(" inbox"), INBOX_TIME, take).await?;
        }
        if inbox.is_cancelled || !inbox.answers.is_empty() {
            self.dialog.change(|state| {
                state.is_cancelled |= inbox.is_cancelled;
                state.given.extend(inbox.answers);
            });
        }
        Ok(())
    }

    fn status(&self) -> Status {
        let mut progress = self.context.request.channel.progress.latest();
        if let Some(serde_json::Value::String(message)) = progress.get_mut("message") {
            *message = toolcat_spec::text::cut(message, 1000).into_owned();
        }
        Status { progress, questions: self.dialog.state.borrow().open.clone(), updated_at: 0 }
    }
}
