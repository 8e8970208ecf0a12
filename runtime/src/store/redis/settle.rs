//! Settlement, and what becomes of a call when Redis does not answer.

use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};

use redis::cmd;
use serde_json::json;
use tokio::runtime::Handle;
use tokio::time::sleep;

use super::calls::Call;
use super::encoding::note;
use super::part::Part;
use super::{Job, Redis, lua, records};
use crate::clock::length;
use crate::store::Pending;
use crate::store::claim::{KeptRecord, Settlement};
use crate::store::credits::MAX_BALANCE;
use crate::store::error::Result;

const RETRY_PAUSE: Duration = Duration::from_millis(100);

impl Redis {
    pub(super) fn start_settlement(&self, settlement: Settlement) -> Pending<Option<u64>> {
        let call = match settlement.claim.lease {
            Some(lease) => self.shared.calls.leave(lease),
            None => Some(self.shared.calls.enter(None, Vec::new())),
        };
        let Some(call) = call else { return Pending::Done(Ok(None)) };
        self.start(|job| async move {
            drop(call.step.lock().await);
            let [own, wide] =
                Part::split(job.address(), &settlement.claim.origin.account, &[], &settlement.windows);
            let is_needed =
                |part: &Part| call.partitions.contains(&part.partition) || !part.windows.is_empty();
            if settlement.claim.lease.is_none() && settlement.unknown {
                let entries = job.link().send(cmd("LLEN").arg(own.partition.key("ledger"))).await?;
                call.since.store(entries, Ordering::Relaxed);
            }
            let result = job.settle(&call, own, settlement.clone()).await;
            if is_needed(&wide) {
                let _ = job
                    .settle(&call, wide, Settlement { charge: 0, unknown: false, record: None, ..settlement })
                    .await;
            }
            result
        })
    }
}

impl Job {
    /// A charge is tried for as long as Redis has to answer, since the result is withheld without it.
    /// A settlement that fails is made later, and then takes back a charge that did get through.
    async fn settle(&self, call: &Arc<Call>, part: Part, settlement: Settlement) -> Result<Option<u64>> {
        let charges = settlement.charge > 0;
        let patience = match self.address() {
            _ if !charges => Duration::ZERO,
            // Long enough for a failover, as the new primary has the call's reservation.
            address if self.link().has_replicas() => address.timeout.max(address.lease),
            address => address.timeout,
        };
        let record = settlement.record.as_ref().map(|record| self.record_key(&record.update.key));
        let result = retry(patience, || self.settle_once(call, &part, &settlement, record.clone())).await;
        if result.is_err() {
            let patience = if charges { Duration::MAX } else { self.address().lease };
            let owed = settlement.after_failure();
            let (job, call) = (self.clone(), call.clone());
            self.shared.spawn(&Handle::current(), async move {
                let _ = retry(patience, || job.settle_once(&call, &part, &owed, record.clone())).await;
            });
        }
        result
    }

    /// `record` is the key of the record that the settlement writes.
    async fn settle_once(
        &self,
        call: &Call,
        part: &Part,
        settlement: &Settlement,
        record: Option<String>,
    ) -> Result<Option<u64>> {
        let mut ask = json!({
            "id": call.id,
            "since": call.since.load(Ordering::Relaxed),
            "note": note(Some(&settlement.claim.subject), Some(&settlement.claim.origin.token)),
            "charge": settlement.charge,
            "units": settlement.units.min(MAX_BALANCE),
            "spends_quotas": settlement.spends_quotas,
            "unknown": settlement.unknown,
            "windows": part.windows.iter().map(|(_, window)| length(window.rate.window)).collect::<Vec<_>>(),
        });
        if let Some(KeptRecord { update, expected, .. }) = &settlement.record {
            ask["record"] = records::describe(update);
            ask["expected"] = expected.as_deref().map_or(false.into(), Into::into);
        }
        if settlement.unknown {
            let quotas = call.quotas.get().into_iter().flatten();
            ask["quotas"] =
                quotas.map(|(name, resets_at)| json!({"name": &**name, "resets_at": resets_at})).collect();
        }
        if settlement.charge == 0 && !settlement.unknown && record.is_none() {
            return self.end(part, ask, record).await;
        }
        self.link().replicated(Some(&part.partition.key("account")), self.end(part, ask, record)).await
    }

    /// Takes an admission back, as if the call had never come or had only joined its queue.
    pub(super) async fn withdraw(&self, call: &Call, part: &Part, keeps_slots: bool) -> Result<()> {
        let windows = vec![0; part.windows.len()];
        let ask = json!({"id": call.id, "charge": 0, "windows": windows, "uncounts": true, "keeps_slots": keeps_slots});
        self.end(part, ask, None).await.map(drop)
    }

    /// Withdraws a call once Redis answers again, unless its lease lapses first.
    pub(super) fn withdraw_later(&self, call: Arc<Call>, parts: Vec<Part>) {
        for part in parts {
            let (job, call) = (self.clone(), call.clone());
            self.shared.spawn(&Handle::current(), async move {
                let _ = retry(job.address().lease, || job.withdraw(&call, &part, false)).await;
            });
        }
    }

    async fn end(&self, part: &Part, ask: serde_json::Value, record: Option<String>) -> Result<Option<u64>> {
        let mut keys = part.window_keys();
        keys.extend(record);
        let (_, (settled, balance)): (_, (bool, u64)) =
            self.run(lua!("scripts/settle.lua"), &part.partition, &keys, &ask).await?;
        Ok(settled.then_some(balance))
    }
}

async fn retry<T, Attempt>(patience: Duration, attempt: impl Fn() -> Attempt) -> Result<T>
where
    Attempt: Future<Output = Result<T>>,
{
    let began = Instant::now();
    loop {
        match attempt().await {
            Err(_) if began.elapsed() < patience => {
                sleep(RETRY_PAUSE.max(began.elapsed() / 8).min(RETRY_PAUSE * 10)).await
            }
            result => return result,
        }
    }
}
