//! The credits of a call that reserves them as it learns the size of its work.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};

use toolcat_spec::{Builtin, Cost};

use crate::store::claim::Claim;
use crate::{Cause, Refusal, Store};

#[derive(Debug)]
pub(crate) struct Reserved {
    store: Store,
    claim: Arc<Claim>,
    cost: Cost,
    credits: AtomicU64,
    was_refused: AtomicBool,
}

impl Reserved {
    pub(super) fn new(store: Store, claim: Arc<Claim>, cost: Cost) -> Self {
        Self { store, credits: claim.credits.into(), claim, cost, was_refused: false.into() }
    }

    pub fn credits(&self) -> u64 {
        self.credits.load(Ordering::Relaxed)
    }

    /// Whether the call has asked for more, and not got it.
    pub fn was_refused(&self) -> bool {
        self.was_refused.load(Ordering::Relaxed)
    }

    /// Reserves the price of this many units in all.
    pub async fn cover_work(&self, units: u64) -> Result<(), Refusal> {
        self.cover(self.cost.for_work(units))
            .await
            .inspect_err(|_| self.was_refused.store(true, Ordering::Relaxed))
    }

    /// Reserves a price that the handler has not reserved, or else as much of it as the account has.
    pub async fn cover_at_most(&self, credits: u64) {
        if let Err(Refusal { cause: Cause::Credits { balance, .. }, .. }) = self.cover(credits).await {
            // If this fails too, the call pays what it has reserved.
            let _ = self.cover(balance).await;
        }
    }

    async fn cover(&self, credits: u64) -> Result<(), Refusal> {
        if credits <= self.credits() {
            return Ok(());
        }
        match self.store.reserve(self.claim.clone(), credits).wait().await {
            Ok(None) => self.credits.fetch_max(credits, Ordering::Relaxed),
            Ok(Some(balance)) => {
                let cause = Cause::Credits { cost: credits, balance };
                return Err(Refusal { error: Builtin::InsufficientCredits.id(), cause });
            }
            Err(_) => return Err(Refusal::unavailable()),
        };
        Ok(())
    }
}
