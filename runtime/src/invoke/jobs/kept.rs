//! Counts the ended jobs that the store keeps for an account.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use toolcat_spec::Builtin;

use super::super::{CallResult, Invocation};
use crate::clock::{Micros, length, to_micros};
use crate::error::ErrorBuilder;
use crate::store::StoreError;
use crate::store::records::RecordKey;
use crate::{Cause, Refusal, Store};

/// No result is kept for longer.
const LIFETIME: Duration = Duration::from_secs(32 * 24 * 3600);

/// Expiries are rounded up to this fraction of `keep`, so that the record stays small.
const STEPS: Micros = 32;

/// How many expire at each time.
type Counts = BTreeMap<Micros, u32>;

fn key(account: &Arc<str>) -> RecordKey {
    RecordKey { account: account.clone(), name: "kept jobs".into() }
}

pub(super) async fn count(store: &Store, account: &Arc<str>, keep: Duration) -> Result<(), StoreError> {
    let (now, step) = (to_micros(store.now()), (length(keep) / STEPS).max(1));
    let add = |counts: &mut Counts| {
        counts.retain(|expiry, _| *expiry > now);
        *counts.entry(((now + length(keep)) / step + 1) * step).or_default() += 1;
    };
    store.change_record(key(account), LIFETIME, add).await
}

impl Invocation {
    /// Refuses a call that could become one job too many. Dropping an older one would lose a result that is paid for.
    pub(in crate::invoke) async fn require_room_for_job(&self) -> Result<(), CallResult> {
        let Some(job) = self.spec().limits.job else { return Ok(()) };
        let store = self.pipeline.env.admission.counts();
        let counts = store.json_record::<Counts>(key(&self.context.request.caller.account)).await;
        let now = to_micros(store.now());
        let kept = counts.map_err(|_| self.refused(ErrorBuilder::unavailable()))?.split_off(&(now + 1));
        let Some(first) = kept.keys().next().filter(|_| kept.values().sum::<u32>() >= job.most_kept) else {
            return Ok(());
        };
        let cause = Cause::Rate {
            limit: job.most_kept,
            window: job.keep,
            wait: Duration::from_micros(first.abs_diff(now)),
        };
        Err(self.refused(self.describe(&Refusal { error: Builtin::RateLimited.id(), cause })))
    }
}
