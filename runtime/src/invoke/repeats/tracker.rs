//! Follows one call from its start to the delivery of its answer, and keeps its record up to date.

use std::hash::{BuildHasher, RandomState};
use std::sync::{Arc, Mutex, OnceLock};
use std::time::Duration;

use serde_json::Value;
use tokio::runtime::Handle;
use tokio::task::AbortHandle;
use tokio::time::sleep;

use super::super::Pipeline;
use super::identity::Identity;
use super::record::{Kept, Marker, Record};
use crate::clock::{length, to_micros};
use crate::operation::Operation;
use crate::store::claim::KeptRecord;
use crate::store::records::{RecordKey, RecordUpdate};
use crate::store::{Pending, StoreError};
use crate::{Store, lock};

/// A call with a marker shows this often that it still runs.
pub(in crate::invoke) const HEARTBEAT: Duration = Duration::from_secs(3);

/// A call that has been silent for this long counts as dead.
pub(in crate::invoke) const SILENCE: Duration = Duration::from_secs(10);

/// How often, and how many times, a write that has failed is tried again.
const RETRY_PAUSE: Duration = Duration::from_millis(250);
const RETRIES: usize = 2400;

/// The calls whose answers are on their way to a client. Dropping it means that they will not arrive.
#[derive(Default)]
#[must_use]
pub(crate) struct Delivery(Vec<Arc<Tracker>>);

impl Delivery {
    pub fn of(tracker: Option<Arc<Tracker>>) -> Self {
        Self(Vec::from_iter(tracker))
    }

    pub fn add(&mut self, mut other: Self) {
        self.0.append(&mut other.0);
    }

    /// Notes that the transport has taken the answers.
    pub fn sent(&mut self) {
        self.0.drain(..).for_each(|tracker| tracker.sent());
    }
}

impl Drop for Delivery {
    fn drop(&mut self) {
        self.0.iter().for_each(|tracker| tracker.lose());
    }
}

pub(crate) struct Tracker {
    pipeline: Arc<Pipeline>,
    /// The key that came beside the arguments.
    pub(super) sent_key: Option<Value>,
    /// The longest that the call can wait and run.
    longest_run: Duration,
    identity: OnceLock<Identity>,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    phase: Phase,
    is_lost: bool,
    /// The marker that it has written, or tried to.
    marker: Option<String>,
    heartbeat: Option<AbortHandle>,
    /// What earlier tries have paid.
    prepaid: u64,
}

#[derive(Default)]
enum Phase {
    #[default]
    Running,
    /// It has ended, and this is to be kept if its answer is lost.
    Unsent(Kept),
    /// It has been answered from this record.
    Replayed(String),
    Done,
}

impl Tracker {
    /// `None` for a call that is harmless to repeat: a free read with no key.
    pub fn new(
        pipeline: &Arc<Pipeline>,
        operation: &Operation,
        sent_key: Option<Value>,
    ) -> Option<Arc<Self>> {
        let limits = &operation.spec.limits;
        let is_priced = limits.cost.max > 0 && pipeline.env.admission.bills();
        let is_tracked =
            !operation.reads() || is_priced || sent_key.is_some() || limits.idempotency.is_some();
        is_tracked.then(|| {
            let longest_run = limits
                .timeout
                .saturating_add(limits.concurrency.as_ref().map_or(Duration::ZERO, |it| it.queue));
            let (identity, state) = Default::default();
            Arc::new(Self { pipeline: pipeline.clone(), sent_key, longest_run, identity, state })
        })
    }

    /// Notes that the answer will not reach the client.
    pub fn lose(&self) {
        let mut state = lock(&self.state);
        let was_lost = std::mem::replace(&mut state.is_lost, true);
        if was_lost || self.identity.get().is_none() || self.has_key() {
            return;
        }
        match std::mem::replace(&mut state.phase, Phase::Done) {
            Phase::Running => {
                state.phase = Phase::Running;
                if self.pipeline.allowances.require_room(&self.key().account, self.store().now()).is_ok() {
                    self.start_marking(&mut state);
                }
            }
            Phase::Unsent(kept) => self.persist(None, Some(self.text(kept))),
            Phase::Replayed(_) | Phase::Done => {}
        }
    }

    fn sent(&self) {
        if let State { phase: Phase::Replayed(record), is_lost: false, .. } = &*lock(&self.state)
            && !self.has_key()
        {
            // The same call from now on is a new one.
            self.persist(Some(record.clone()), None);
        }
    }

    pub(super) fn identify(&self, identity: Identity) {
        let _ = self.identity.set(identity);
        if std::mem::take(&mut lock(&self.state).is_lost) {
            self.lose();
        }
    }

    pub(in crate::invoke) fn has_key(&self) -> bool {
        self.identity.get().is_some_and(|identity| !identity.fingerprint.is_empty())
    }

    /// The record of an earlier call with the same key, or whose answer was lost.
    pub(in crate::invoke) fn key(&self) -> &RecordKey {
        &self.identity().record
    }

    pub(in crate::invoke) fn is_replay(&self) -> bool {
        matches!(lock(&self.state).phase, Phase::Replayed(_))
    }

    pub(in crate::invoke) fn prepaid(&self) -> u64 {
        lock(&self.state).prepaid
    }

    /// Ends a call that has not run, unless it has ended already.
    pub(in crate::invoke) fn withdraw(&self) {
        let mut state = lock(&self.state);
        state.heartbeat.take().inspect(|task| task.abort());
        if matches!(state.phase, Phase::Running) {
            state.phase = Phase::Done;
            let prepaid = (state.prepaid > 0).then(|| self.text(Kept::Paid(state.prepaid)));
            if state.marker.is_some() || prepaid.is_some() {
                self.persist(state.marker.take(), prepaid);
            }
        }
    }

    /// Ends a call that goes on as a job, which a repeat then follows.
    pub(in crate::invoke) fn hand_over(&self, job: &str) {
        self.end(Some(Kept::Job(job.into()))).into_iter().for_each(|record| self.write(record.update.value));
        self.withdraw();
    }

    /// Follows the next round of a call that has asked a question.
    pub(in crate::invoke) fn restart(&self) {
        let mut state = lock(&self.state);
        *state = State { is_lost: state.is_lost, ..State::default() };
    }

    pub(super) fn store(&self) -> &Store {
        self.pipeline.env.admission.counts()
    }

    pub(super) fn is_lost(&self) -> bool {
        lock(&self.state).is_lost
    }

    pub(super) fn is_own(&self, record: &str) -> bool {
        lock(&self.state).marker.as_deref() == Some(record)
    }

    pub(super) fn has_fingerprint(&self, fingerprint: &str) -> bool {
        self.identity().fingerprint == fingerprint
    }

    pub(super) async fn read(&self) -> Result<Option<String>, StoreError> {
        self.store().record(self.key().clone()).await
    }

    /// Writes its marker if there is no record, and says whether it did.
    pub(super) async fn mark(&self) -> Result<bool, StoreError> {
        let marking = self.start_marking(&mut lock(&self.state));
        marking.wait().await
    }

    /// Removes the record of a call that this one runs in place of, and says whether it did.
    pub(super) async fn take_over(&self, record: String, paid: u64) -> Result<bool, StoreError> {
        let was_first = self.store().compare_and_set(Some(record), self.update(None)).wait().await?;
        lock(&self.state).prepaid += if was_first { paid } else { 0 };
        Ok(was_first)
    }

    pub(super) async fn is_alive(&self, marker: &Marker) -> Result<bool, StoreError> {
        let is_new = to_micros(self.store().now()) < marker.since + length(SILENCE);
        Ok(is_new || self.store().record(self.heartbeat_key(marker)).await?.is_some())
    }

    pub(super) fn replay(&self, record: String) {
        lock(&self.state).phase = Phase::Replayed(record);
    }

    /// Notes that the call is dropped, so that what it keeps goes into its settlement.
    pub(super) fn stop_listening(&self) {
        lock(&self.state).is_lost = true;
    }

    /// Ends a call whose outcome is unknown. A repeat finds its marker silent.
    pub(super) fn leave_marker(&self) {
        lock(&self.state).phase = Phase::Done;
    }

    /// Ends a call that has run, and gives the record for its settlement to write. With nothing kept, a repeat runs.
    pub(super) fn end(&self, kept: Option<Kept>) -> Option<KeptRecord> {
        let mut state = lock(&self.state);
        state.phase = Phase::Done;
        if !self.has_key() && !state.is_lost {
            state.phase = kept.map_or(Phase::Done, Phase::Unsent);
            return None;
        }
        let value = kept.map(|kept| self.text(kept));
        let expected = state.marker.clone().filter(|_| self.has_key());
        (value.is_some() || state.marker.is_some()).then(|| KeptRecord {
            update: self.update(value),
            expected,
            on_failure: state.marker.clone(),
        })
    }

    /// Changes what is kept if the answer is lost.
    pub(super) fn replace_result(&self, kept: Option<Kept>) {
        let phase = &mut lock(&self.state).phase;
        if matches!(phase, Phase::Unsent(_)) {
            *phase = kept.map_or(Phase::Done, Phase::Unsent);
        }
    }

    /// Writes the record of a call that has no settlement to do so.
    pub(super) fn write(&self, value: Option<String>) {
        self.persist(lock(&self.state).marker.clone(), value);
    }

    fn identity(&self) -> &Identity {
        self.identity.get().expect("a call is identified before it is admitted")
    }

    fn update(&self, value: Option<String>) -> RecordUpdate {
        RecordUpdate { key: self.key().clone(), value, lifetime: self.identity().keep, is_durable: true }
    }

    /// A record's text. A result that the account has no room for is not kept.
    fn text(&self, mut kept: Kept) -> String {
        if let Kept::Result(result) = &kept
            && !self.pipeline.allowances.spend(&self.key().account, self.store().now(), result.bytes())
            && !result.is_error()
        {
            kept = Kept::TooLarge;
        } else if matches!(kept, Kept::TooLarge | Kept::Paid(_) | Kept::Job(_)) {
            self.pipeline.allowances.spend(&self.key().account, self.store().now(), 0);
        }
        Record { fingerprint: self.identity().fingerprint.clone(), kept }.text()
    }

    fn heartbeat_key(&self, marker: &Marker) -> RecordKey {
        RecordKey { account: self.key().account.clone(), name: format!("alive {}", marker.call) }
    }

    fn start_marking(&self, state: &mut State) -> Pending<bool> {
        let call = format!("{:x}", RandomState::new().hash_one(0));
        let marker = Marker { call, since: to_micros(self.store().now()) };
        let beating = Handle::try_current()
            .map(|runtime| runtime.spawn(beat(self.store().clone(), self.heartbeat_key(&marker))));
        std::mem::replace(&mut state.heartbeat, beating.ok().map(|task| task.abort_handle()))
            .inspect(|task| task.abort());
        let mut update = self.update(Some(state.marker.insert(self.text(Kept::Running(marker))).clone()));
        // It must outlast the call, however short `keep` is.
        update.lifetime = update.lifetime.saturating_add(self.longest_run);
        self.store().compare_and_set(None, update)
    }

    /// Changes the record without waiting. If the store fails, it tries again for a while.
    fn persist(&self, expected: Option<String>, value: Option<String>) {
        let (store, update) = (self.store().clone(), self.update(value));
        let mut write = store.compare_and_set(expected.clone(), update.clone());
        let (Pending::Running(_), Ok(runtime)) = (&write, Handle::try_current()) else { return };
        runtime.spawn(async move {
            for _ in 0..RETRIES {
                if write.wait().await.is_ok() {
                    return;
                }
                sleep(RETRY_PAUSE).await;
                write = store.compare_and_set(expected.clone(), update.clone());
            }
        });
    }
}

/// Keeps a record alive until the task is aborted. Most calls end before its first write.
async fn beat(store: Store, key: RecordKey) {
    let update = RecordUpdate { key, value: Some(String::new()), lifetime: SILENCE, is_durable: false };
    let mut pause = HEARTBEAT;
    loop {
        sleep(pause).await;
        let written = match store.compare_and_set(update.value.clone(), update.clone()).wait().await {
            Ok(false) => store.compare_and_set(None, update.clone()).wait().await,
            written => written,
        };
        pause = if written.is_ok() { HEARTBEAT } else { RETRY_PAUSE };
    }
}
