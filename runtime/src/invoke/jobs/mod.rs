//! Jobs: calls that outlast their request.
//!
//! A call runs as any other until its `wait` has passed. Only then does it get records in the store, by which any
//! replica answers for it:
//!
//! - the [`Job`] itself, which its settlement replaces with its end, in the same commit as its charge;
//! - its [`Status`], which its process renews, so that a missing one means that the process has died;
//! - its [`Inbox`], through which its owner cancels it and answers its questions.

mod kept;
mod runner;
mod tools;

use std::sync::Arc;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use toolcat_spec::Builtin;

pub(super) use self::runner::Runner;
use super::CallResult;
use super::repeats::{GRACE, KeptResult, SILENCE};
use crate::call::Request;
use crate::clock::{Micros, length, to_micros};
use crate::error::ErrorBuilder;
use crate::executors::Environment;
use crate::store::StoreError;
use crate::store::records::{RecordKey, RecordUpdate};
use crate::{Failure, MissingCapability, Store};

/// The most bytes of a job's result, and of the answers that wait for it.
const MAX_RESULT_BYTES: usize = 8 << 20;
const MAX_ANSWER_BYTES: usize = 64 << 10;

const ID_BYTES: usize = 16;

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Job {
    pub id: String,
    account: String,
    /// What a token needs to ask after it.
    scopes: Vec<String>,
    reads: bool,
    idempotent: bool,
    keep: Duration,
    pub created_at: Micros,
    pub updated_at: Micros,
    pub expires_at: Micros,
    /// `None` while it runs.
    pub end: Option<End>,
    /// The credits that it was charged.
    pub cost: u64,
    #[serde(skip)]
    pub status: Status,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum End {
    /// Its result, or its error.
    Completed(KeptResult),
    /// Its error says whether it is safe to start again.
    Cancelled(KeptResult),
    /// The client lacked this capability.
    Failed(String),
}

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Status {
    /// The latest report, or null.
    pub progress: Value,
    /// The requests that it waits for answers to.
    pub questions: Map<String, Value>,
    updated_at: Micros,
}

#[derive(Default, Serialize, Deserialize)]
struct Inbox {
    is_cancelled: bool,
    answers: Map<String, Value>,
}

impl Job {
    /// The job with this id, if it is the caller's. One whose process has died is ended here.
    pub async fn read(env: &Environment, request: &Request, id: &str) -> Result<Option<Self>, StoreError> {
        if id.len() != 2 * ID_BYTES || !id.bytes().all(|byte| byte.is_ascii_hexdigit()) {
            return Ok(None);
        }
        let (store, caller, mut was_silent) = (env.admission.counts(), &request.caller, false);
        loop {
            let Some(text) = store.record(key(&caller.account, id, "")).await? else { return Ok(None) };
            let job = serde_json::from_str::<Self>(&text).ok().filter(|job| caller.has_scopes(&job.scopes));
            let Some(mut job) = job.clone().filter(|job| job.end.is_none()) else { return Ok(job) };
            let status: Option<Status> = store.json_record(job.key(" status")).await?;
            if status.is_some() || to_micros(store.now()) < job.created_at + length(SILENCE) {
                job.status = status.unwrap_or_default();
                job.updated_at = job.updated_at.max(job.status.updated_at);
                return Ok(Some(job));
            }
            // After an outage of the store, its process needs a moment to speak again.
            if std::mem::replace(&mut was_silent, true) {
                let end = job.lost(env, request.language);
                store.compare_and_set(Some(text), job.ended(store, end, 0)).wait().await?;
            } else {
                tokio::time::sleep(GRACE).await;
            }
        }
    }

    /// What the call would have answered. `None` while it runs.
    pub fn result(&self) -> Option<CallResult> {
        Some(match self.end.clone()? {
            End::Completed(result) | End::Cancelled(result) => result.restore(),
            End::Failed(capability) => CallResult::MissingCapability(MissingCapability(capability)),
        })
    }

    /// Asks it to stop, if it still runs.
    pub async fn cancel(&self, store: &Store) -> Result<(), StoreError> {
        self.send(store, |inbox| inbox.is_cancelled = true).await
    }

    /// Passes on those of the answers that it waits for.
    pub async fn answer(&self, store: &Store, mut answers: Map<String, Value>) -> Result<(), StoreError> {
        answers.retain(|name, it| {
            self.status.questions.contains_key(name) && crate::memory::weight(it) <= MAX_ANSWER_BYTES
        });
        if answers.is_empty() {
            Ok(())
        } else {
            self.send(store, |inbox| inbox.answers.extend(answers.clone())).await
        }
    }

    async fn send(&self, store: &Store, change: impl FnMut(&mut Inbox)) -> Result<(), StoreError> {
        if self.end.is_none() {
            store.change_record(self.key(" inbox"), INBOX_TIME, change).await?;
            store.publish(&self.key(" inbox").name);
        }
        Ok(())
    }

    /// The end of a job whose process has died.
    fn lost(&self, env: &Environment, language: usize) -> End {
        let ran = Duration::from_secs(
            (to_micros(env.admission.counts().now()) - self.created_at).unsigned_abs() / 1_000_000,
        );
        let error = if self.reads {
            ErrorBuilder::unavailable()
        } else {
            ErrorBuilder::timeout(Builtin::WriteOutcomeUnknown.id(), ran)
        };
        let error = CallResult::Error(error.finish(&env.contract, language, self.idempotent));
        End::Completed(KeptResult::of(&error).expect("an error can be kept"))
    }

    /// The write that ends it.
    fn ended(&self, store: &Store, end: End, cost: u64) -> RecordUpdate {
        let now = to_micros(store.now());
        Self { end: Some(end), cost, updated_at: now, expires_at: now + length(self.keep), ..self.clone() }
            .update(self.keep)
    }

    fn update(&self, lifetime: Duration) -> RecordUpdate {
        let value = Some(serde_json::to_string(self).expect("a job is plain data"));
        RecordUpdate { key: self.key(""), value, lifetime, is_durable: true }
    }

    /// That of one of its records. The name is also the topic of changes to it.
    fn key(&self, part: &str) -> RecordKey {
        key(&self.account.as_str().into(), &self.id, part)
    }
}

/// How long a message waits for a job's process, which looks every few seconds.
const INBOX_TIME: Duration = Duration::from_secs(600);

fn key(account: &Arc<str>, id: &str, part: &str) -> RecordKey {
    RecordKey { account: account.clone(), name: format!("job {id}{part}") }
}

/// Fails for a result that the store could not keep. That holds for a quick call too, so that a test finds it.
pub(super) fn check_size(result: &CallResult) -> Result<(), Failure> {
    if result.weight() > MAX_RESULT_BYTES
        && KeptResult::of(result).is_some_and(|kept| kept.bytes() > MAX_RESULT_BYTES)
    {
        return Err(Failure::Internal(
            "the result of a job has at most 8 MiB: return a link, or set `max_result`".into(),
        ));
    }
    Ok(())
}
