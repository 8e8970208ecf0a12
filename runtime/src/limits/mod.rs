//! Admission and settlement: a call takes all that it needs or nothing, and gives back what it should.

mod paging;
mod permit;
mod report;
#[cfg(any(feature = "backend", feature = "http"))]
pub(crate) mod reservation;
mod route;
mod rules;
#[cfg(feature = "redis")]
mod shared;
mod slots;

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use serde_json::{Map, Value};
use toolcat_spec::{Builtin, Concurrency, Contract, ToolLimits};

use self::permit::Tab;
pub use self::permit::{Outcome, Permit, Receipt};
pub use self::route::{Route, RouteError};
use self::rules::{Rules, Subject};
use self::slots::{Slots, Turn};
use crate::store::StoreError;
use crate::store::catalog::Remembered;
use crate::store::claim::{Claim, Lease, Origin, Verdict};
use crate::{Caller, Cause, Clock, Refusal, Store, lock};

/// The wait that is suggested while the store fails or the server shuts down.
const UNAVAILABLE_WAIT: Duration = Duration::from_secs(2);

/// How many names of unknown plans are logged, as an authenticator may bring any number.
const MOST_UNKNOWN_PLANS: usize = 32;

/// Enforces a catalog's limits. Clones share their counts.
#[derive(Clone)]
pub struct Limiter(Arc<Shared>);

struct Shared {
    contract: Arc<Contract>,
    rules: Rules,
    /// One for each of the contract's tools.
    subjects: Vec<Subject>,
    slots: Arc<Slots>,
    /// The store that was given or opened.
    store: Option<Store>,
    /// That store if the counts must outlast a restart, else one in memory.
    counts: Store,
    closed: AtomicBool,
    unknown_plans: Mutex<Vec<Arc<str>>>,
}

/// A call that asks to run.
#[derive(Clone, Copy, Debug)]
pub struct Request<'a> {
    /// Who calls.
    pub caller: &'a Caller,
    /// Its MCP session, if the revision has them.
    pub session: Option<&'a Arc<str>>,
    /// A position in the contract's tools.
    pub tool: usize,
    /// Arguments that fit the tool's schema.
    pub arguments: &'a Map<String, Value>,
}

impl Limiter {
    /// A limiter for a catalog. The store takes its clock.
    ///
    /// A catalog with credits, quotas, or rates of an hour or longer keeps its counts in the store.
    /// Given none, it opens `<catalog name>.db` in the working directory. Any other catalog counts
    /// in memory and opens nothing. A store in Redis has all counts, and the calls at once too.
    pub fn new(contract: Arc<Contract>, store: Option<Store>, clock: Clock) -> Result<Self, StoreError> {
        Self::following(None, contract, store, clock)
    }

    /// [`Self::new`], but it goes on with the counts of the limiter that it replaces.
    pub(crate) fn following(
        previous: Option<&Self>,
        contract: Arc<Contract>,
        store: Option<Store>,
        clock: Clock,
    ) -> Result<Self, StoreError> {
        let subjects: Vec<_> =
            contract.tools.iter().map(|tool| Subject::new(&tool.name, &tool.limits.rates)).collect();
        let rules = Rules::new(Remembered::of(&contract), &subjects);
        let store = match store {
            None if rules.durable => Some(default_store(&contract.name)?),
            store => store,
        };
        if let Some(store) = &store {
            store.set_clock(clock.clone());
            store.remember(&contract)?;
        }
        let keeps_counts = rules.durable;
        #[cfg(feature = "redis")]
        let keeps_counts = keeps_counts || store.as_ref().is_some_and(|store| store.redis().is_some());
        let previous = previous.map(|previous| &*previous.0);
        let counts = match previous.filter(|previous| previous.rules.durable == rules.durable) {
            Some(previous) => previous.counts.clone(),
            None => {
                let counts = store.clone().filter(|_| keeps_counts).unwrap_or_else(Store::memory);
                counts.set_clock(clock);
                counts
            }
        };
        // Slots are counted by the positions of lanes and caps.
        let has_same_slots = |previous: &&Shared| {
            let (now, before) = (&contract.policy, &previous.contract.policy);
            now.lanes == before.lanes && now.concurrency == before.concurrency
        };
        let slots =
            previous.filter(has_same_slots).map(|previous| previous.slots.clone()).unwrap_or_default();
        let (closed, unknown_plans) = Default::default();
        Ok(Self(Arc::new(Shared { contract, rules, subjects, slots, store, counts, closed, unknown_plans })))
    }

    /// The store that was given, or that the catalog needed and the limiter opened.
    pub fn store(&self) -> Option<&Store> {
        self.0.store.as_ref()
    }

    /// Takes all that the call needs, waiting in its tool's queue if it may. Dropping the future
    /// gives everything back, but for its place in the rate windows if it had just been admitted.
    pub async fn admit(&self, request: Request<'_>) -> Result<Permit, Refusal> {
        let Request { caller, session, tool, arguments } = request;
        self.admit_to(&self.0.subjects[tool], &self.0.contract.tools[tool].limits, caller, session, arguments)
            .await
    }

    /// Refuses the calls that wait and all later ones, then waits until the store has written what
    /// it was given. Calls that are running can still settle.
    pub async fn shutdown(&self) {
        self.0.closed.store(true, Ordering::Relaxed);
        self.0.slots.close();
        // The store logs a failure, and the next process gives back what this one still holds.
        let _ = self.0.counts.flush().await;
        #[cfg(feature = "redis")]
        if let Some(redis) = self.0.counts.redis() {
            let _ = redis.drain().wait().await;
        }
    }

    #[cfg(feature = "http")]
    pub(crate) fn is_closed(&self) -> bool {
        self.0.closed.load(Ordering::Relaxed)
    }

    async fn admit_to(
        &self,
        subject: &Subject,
        limits: &ToolLimits,
        caller: &Caller,
        session: Option<&Arc<str>>,
        arguments: &Map<String, Value>,
    ) -> Result<Permit, Refusal> {
        let Shared { rules, slots, closed, .. } = &*self.0;
        if closed.load(Ordering::Relaxed) {
            return Err(unavailable());
        }
        let plan = self.plan_of(caller);
        if let Some(paging) = &limits.paging {
            paging::check(paging, plan, arguments)?;
        }
        let mut permit = Permit { cost: limits.cost, balance: None, tab: None, seat: None };
        let policy = &rules.catalog.policy;
        let takes_slots = limits.concurrency.is_some() || !policy.concurrency.is_empty();
        let counts = rules.counts(plan, subject);
        if !takes_slots && !counts {
            return Ok(permit);
        }
        let origin = origin(caller, session);
        #[cfg(feature = "redis")]
        if let Some(redis) = self.0.counts.redis() {
            let claim = rules.claim(&origin, plan, subject, limits, arguments);
            Box::pin(self.take_shared(redis, claim, subject, limits.concurrency.as_ref(), &mut permit))
                .await?;
            return Ok(permit);
        }
        let claim = counts.then(|| rules.claim(&origin, plan, subject, limits, arguments));
        if takes_slots {
            let (seat, turn) = slots.enter(policy, &origin, limits.concurrency.as_ref())?;
            permit.seat = Some(seat);
            if let Some((turn, concurrency)) = turn.zip(limits.concurrency.as_ref()) {
                // Boxed, so that the many calls that never wait carry no timer.
                Box::pin(self.queue(turn, concurrency, claim.clone())).await?;
            }
        }
        if let Some(claim) = claim {
            self.take(claim, subject, &mut permit).await?;
        }
        Ok(permit)
    }

    /// Waits for a slot. The call holds no rate, quota or credits meanwhile, but one that lacks them
    /// already is told at once.
    async fn queue(
        &self,
        turn: Turn,
        concurrency: &Concurrency,
        claim: Option<Claim>,
    ) -> Result<(), Refusal> {
        let turn = tokio::time::timeout(concurrency.queue, turn);
        if let Some(claim) = claim
            && let Ok(verdict) = self.0.counts.preview(claim).wait().await
        {
            rules::longest(verdict.obstacles)?;
        }
        match turn.await {
            Ok(granted) => granted.map_err(|_| unavailable()),
            Err(_) => Err(slots::lane_full(&self.0.rules.catalog.policy, concurrency)),
        }
    }

    /// Takes the call's rates, quotas and credits in one step.
    async fn take(&self, mut claim: Claim, subject: &Subject, permit: &mut Permit) -> Result<(), Refusal> {
        let needs_store = self.open_tab(&mut claim, subject, false, permit);
        let verdict = self.0.counts.admit(claim).wait().await;
        self.conclude(verdict, needs_store, permit)
    }

    /// Gives the claim a lease if it holds anything, and says whether the call depends on the store.
    fn open_tab(&self, claim: &mut Claim, subject: &Subject, holds_seats: bool, permit: &mut Permit) -> bool {
        let Shared { rules, counts, .. } = &*self.0;
        let priced = claim.credits > 0;
        let lease = (holds_seats || priced || !claim.quotas.is_empty()).then(|| counts.lease_id());
        if rules.durable || holds_seats {
            claim.lease = lease.map(|id| Lease { id, subject: subject.name.clone() });
            // Before the store answers, so that a call that is dropped meanwhile frees its hold.
            let (limiter, origin, subject) = (self.clone(), claim.origin.clone(), subject.name.clone());
            permit.tab = Some(Tab { limiter, origin, subject, lease, priced, ran: false });
        }
        lease.is_some() || !claim.windows.is_empty()
    }

    fn conclude(
        &self,
        verdict: Result<Verdict, StoreError>,
        needs_store: bool,
        permit: &mut Permit,
    ) -> Result<(), Refusal> {
        let admitted = match verdict {
            Ok(verdict) => {
                permit.balance = self.0.rules.catalog.bills.then_some(verdict.balance);
                rules::longest(verdict.obstacles)
            }
            Err(_) if needs_store => Err(unavailable()),
            Err(_) => Ok(()),
        };
        match &mut permit.tab {
            Some(tab) if admitted.is_ok() => tab.ran = true,
            tab => *tab = None,
        }
        admitted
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

impl std::fmt::Debug for Limiter {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Limiter")
            .field("catalog", &self.0.contract.name)
            .field("store", &self.0.store)
            .finish()
    }
}

fn default_store(catalog: &str) -> Result<Store, StoreError> {
    let store = Store::open(format!("{catalog}.db")).map_err(|cause| {
        StoreError::Unavailable(format!(
            "the catalog `{catalog}` has credits, quotas or long rate windows to keep, and was given no store: {cause}"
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

fn unavailable() -> Refusal {
    Refusal { error: Builtin::Unavailable.id(), cause: Cause::Unavailable { wait: UNAVAILABLE_WAIT } }
}
