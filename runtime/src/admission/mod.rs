//! Admission and settlement. A call takes all that it needs or nothing, and gives back what it should.
//!
//! This module knows the limits and no store. A store knows how to count and no limits.

mod access;
mod admit;
mod credits;
mod paging;
mod permit;
mod report;
#[cfg(any(feature = "backend", feature = "http"))]
pub(crate) mod reservation;
mod rules;

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};

use serde_json::{Map, Value};
use toolcat_spec::Contract;

pub(crate) use self::access::Controls;
pub(crate) use self::admit::{Applicant, Rejected};
pub(crate) use self::credits::Reserved;
pub use self::permit::{Outcome, Permit, Receipt};
use self::rules::Rules;
pub(crate) use self::rules::Subject;
use crate::store::StoreError;
use crate::store::catalog::StoredCatalog;
use crate::store::claim::Origin;
use crate::{Caller, Cause, Clock, Store, lock};

/// How many names of unknown plans are logged, as an authenticator may bring any number.
const MOST_UNKNOWN_PLANS: usize = 32;

/// Turns each call into a claim on the store, by the catalog's limits. Clones share their counts.
#[derive(Clone)]
pub(crate) struct Admission(Arc<Shared>);

struct Shared {
    rules: Rules,
    /// The store that was given or opened.
    store: Option<Store>,
    /// That store if the counts must outlast a restart, else one in memory.
    counts: Store,
    closed: AtomicBool,
    unknown_plans: Mutex<Vec<Arc<str>>>,
}

impl Admission {
    /// See `Limiter::new` for the store that it uses. It goes on with the counts of `previous`, which is that
    /// of the catalog before an edit.
    pub fn new(
        previous: Option<&Self>,
        contract: &Contract,
        store: Option<Store>,
        clock: Clock,
    ) -> Result<Self, StoreError> {
        let rules = Rules::new(StoredCatalog::of(contract), &contract.tools);
        let store = match store {
            None if rules.durable => Some(default_store(&contract.name)?),
            store => store,
        };
        if let Some(store) = &store {
            store.set_clock(clock.clone());
            store.remember(contract)?;
        }
        let keeps_counts = rules.durable || store.as_ref().is_some_and(Store::is_shared);
        let previous = previous.map(|previous| &*previous.0);
        let counts = match previous.filter(|previous| previous.rules.durable == rules.durable) {
            Some(previous) => previous.counts.clone(),
            None => {
                let counts = store.clone().filter(|_| keeps_counts).unwrap_or_else(Store::memory);
                counts.set_clock(clock);
                counts
            }
        };
        let (closed, unknown_plans) = Default::default();
        Ok(Self(Arc::new(Shared { rules, store, counts, closed, unknown_plans })))
    }

    /// The store that was given, or that the catalog needed and was opened for it.
    pub fn store(&self) -> Option<&Store> {
        self.0.store.as_ref()
    }

    /// Refuses the calls that wait and all later ones, then waits until the store has written what
    /// it was given. Calls that are running can still settle.
    pub async fn shutdown(&self) {
        self.0.closed.store(true, Ordering::SeqCst);
        // The store logs a failure, and the next process gives back what this one still holds.
        let _ = self.0.counts.flush().wait().await;
        if let Some(store) = self.store() {
            let _ = store.write_free_calls().await;
        }
    }

    /// The store that has the counts, and with them the records of calls that may be repeated.
    pub fn counts(&self) -> &Store {
        &self.0.counts
    }

    pub(crate) fn is_closed(&self) -> bool {
        self.0.closed.load(Ordering::SeqCst)
    }

    /// Whether accounts have balances.
    pub fn bills(&self) -> bool {
        self.0.rules.catalog.bills
    }

    /// The least and the most that the caller's plan allows, if the page size is outside them and other
    /// plans allow more.
    pub(crate) fn missed_page_sizes(
        &self,
        caller: &Caller,
        paging: &toolcat_spec::Paging,
        arguments: &Map<String, Value>,
    ) -> Option<(u64, u64)> {
        match paging::check(paging, self.plan_of(caller), arguments).err()?.cause {
            Cause::PageSize { min, max, .. } if max < paging.max.highest() => Some((min, max)),
            _ => None,
        }
    }

    /// The caller's plan. One that the catalog lacks, perhaps since an edit, is the default plan.
    fn plan_of(&self, caller: &Caller) -> usize {
        let Some(name) = &caller.plan else { return 0 };
        self.0.rules.catalog.find_plan(name).unwrap_or_else(|| {
            let mut logged = lock(&self.0.unknown_plans);
            if logged.len() < MOST_UNKNOWN_PLANS && !logged.contains(name) {
                logged.push(name.clone());
                tracing::warn!(
                    plan = &**name,
                    "the catalog has no such plan; its accounts are on the default plan"
                );
            }
            0
        })
    }
}

impl std::fmt::Debug for Admission {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Admission")
            .field("catalog", &self.0.rules.catalog.name)
            .field("store", &self.0.store)
            .finish()
    }
}

fn default_store(catalog: &str) -> Result<Store, StoreError> {
    let store = Store::open(format!("{catalog}.db")).map_err(|cause| {
        cause.context(format_args!(
            "the catalog `{catalog}` has credits, quotas, jobs, idempotency keys or long rate windows to keep, and was given no store"
        ))
    })?;
    tracing::info!(?store, "no store was given, so accounts and counts are kept in the default file");
    Ok(store)
}

fn origin(caller: &Caller, session: Option<&Arc<str>>) -> Arc<Origin> {
    Arc::new(Origin {
        account: caller.account.clone(),
        token: caller.token_id.clone(),
        session: session.cloned(),
    })
}
