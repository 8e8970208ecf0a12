//! What a catalog's limits ask of each call. Every store is handed the same claims.

use std::cmp::Reverse;
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use serde_json::{Map, Value};
use toolcat_spec::{Builtin, ConcurrencyCap, Cost, ErrorId, Policy, RateLimit, Scope, Tool, ToolLimits};

use crate::store::Rate;
use crate::store::catalog::StoredCatalog;
use crate::store::claim::{Claim, CounterKey, Grants, Origin, Owner, QuotaClaim, Role, Slot, Window};
use crate::store::in_force::AccountLimits;
use crate::{Cause, Refusal};

/// A window this long must outlast a restart.
const LONG_WINDOW: Duration = Duration::from_secs(3600);

/// The wait that is suggested to an account that runs its most jobs.
const JOB_BACKOFF: Duration = Duration::from_secs(10);

/// The limits that span tools, ready to apply.
#[derive(Debug)]
pub(super) struct Rules {
    pub catalog: StoredCatalog,
    /// Whether the counts must outlast a restart.
    pub durable: bool,
    /// At least one, as a catalog with no plans has limits too.
    plans: Vec<PlanRules>,
    /// The rates on every plan.
    windows: Vec<WindowRule>,
    unpaid: Vec<WindowRule>,
    /// The concurrency limits that span tools.
    slots: Vec<SlotRule>,
}

#[derive(Debug)]
struct PlanRules {
    grants: Grants,
    /// The plan's own rates, which an account's can replace.
    windows: Vec<WindowRule>,
    quotas: Vec<QuotaClaim>,
}

/// The name and the limits of one tool or route.
#[derive(Debug)]
pub(crate) struct Subject {
    pub name: Arc<str>,
    /// One for each plan, or one for all.
    terms: Vec<SubjectRules>,
    /// Whether the limits over all tools pass it by. A job must not keep its owner from asking after it.
    is_auxiliary: bool,
}

#[derive(Debug)]
struct SubjectRules {
    cost: Cost,
    windows: Vec<WindowRule>,
    /// Its lane, if it has one, is the last.
    slots: Vec<SlotRule>,
}

/// What decides a caller's limits.
#[derive(Clone, Copy)]
pub(super) struct Entitlement<'a> {
    pub plan: usize,
    /// The account's own limits, and the time that says which of them have ended.
    pub own: Option<(&'a AccountLimits, SystemTime)>,
}

#[derive(Debug)]
struct SlotRule {
    /// A name that outlasts an edit of the catalog.
    counter: Arc<str>,
    per: Scope,
    max: u32,
    is_lane: bool,
    queues: bool,
    error: ErrorId,
    backoff: Duration,
}

#[derive(Clone, Debug)]
struct WindowRule {
    counter: Arc<str>,
    rate: RateLimit,
    role: Role,
}

impl Subject {
    pub fn new(tool: &Tool, policy: &Policy) -> Self {
        let terms = (0..tool.limits.by_plan.len().max(1))
            .map(|plan| SubjectRules::new(tool, &tool.limits.on(plan), policy));
        Self { name: tool.name.as_str().into(), terms: terms.collect(), is_auxiliary: tool.is_auxiliary() }
    }

    /// Its price on the plan at this position.
    pub(super) fn cost(&self, plan: usize) -> Cost {
        self.on(plan).cost
    }

    fn on(&self, plan: usize) -> &SubjectRules {
        self.terms.get(plan).unwrap_or(&self.terms[0])
    }
}

impl SubjectRules {
    fn new(tool: &Tool, limits: &ToolLimits, policy: &Policy) -> Self {
        // The counts go by a tool's oldest name, so they outlast a renaming.
        let name = tool.aliases.first().unwrap_or(&tool.name);
        let mut windows = window_rules(format_args!("tool {name}"), &limits.rates, Role::Always);
        let mut slots = Vec::new();
        for shared in limits.shared_in(policy) {
            windows.extend(window_rules(format_args!("{}", shared.name), &shared.rates, Role::Always));
            slots.extend(slot_rules(&shared.name, &shared.concurrency));
        }
        if let Some(job) = limits.job {
            let (per, error) = (Scope::Account, Builtin::AccountBusy.id());
            slots.extend(slot_rules(
                "jobs",
                &[ConcurrencyCap { max: job.most_running, per, error, backoff: JOB_BACKOFF }],
            ));
        }
        slots.extend(limits.concurrency.as_ref().map(|own| {
            let lane = &policy.lanes[own.lane];
            SlotRule {
                counter: if lane.shared { format!("lane {}", lane.name) } else { format!("tool {name}") }
                    .into(),
                per: lane.per,
                max: lane.max,
                is_lane: true,
                queues: !own.queue.is_zero(),
                error: own.error,
                backoff: own.backoff,
            }
        }));
        Self { cost: limits.cost, windows, slots }
    }
}

impl Rules {
    pub fn new(catalog: StoredCatalog, tools: &[Tool]) -> Self {
        let policy = &catalog.policy;
        let plans: Vec<_> =
            (0..policy.plans.len().max(1)).map(|plan| PlanRules::new(&catalog, plan)).collect();
        let of_plans = plans.iter().flat_map(|plan| &plan.windows).map(|rule| &rule.rate);
        let shared = policy.shared.iter().flat_map(|limit| &limit.rates);
        let by_plan =
            tools.iter().flat_map(|tool| tool.limits.by_plan.iter().flatten()).flat_map(|terms| &terms.rates);
        let of_tools = tools.iter().flat_map(|tool| &tool.limits.rates).chain(by_plan);
        let mut rates = of_plans.chain(&policy.rates).chain(shared).chain(of_tools);
        let durable = catalog.bills
            || !policy.quotas.is_empty()
            || tools.iter().any(|tool| tool.limits.idempotency.is_some() || tool.limits.job.is_some())
            || rates.any(|rate| rate.window >= LONG_WINDOW && rate.per != Scope::Session);
        let unpaid = window_rules(format_args!("unpaid"), &policy.unpaid, Role::Unpaid);
        let slots = slot_rules("cap", &policy.concurrency);
        let windows = window_rules(format_args!("all"), &policy.rates, Role::Always);
        Self { catalog, durable, plans, windows, unpaid, slots }
    }

    /// Whether a call has anything to ask of a store.
    pub fn limit(&self, Entitlement { plan, own }: Entitlement<'_>, subject: &Subject) -> bool {
        let subject = subject.on(plan);
        let has_windows =
            [&self.windows, &self.plans[plan].windows, &subject.windows].iter().any(|it| !it.is_empty());
        self.durable || has_windows || own.is_some() || !self.slots.is_empty() || !subject.slots.is_empty()
    }

    /// What a call needs, but for its lease.
    pub fn claim(
        &self,
        origin: &Arc<Origin>,
        entitlement: Entitlement<'_>,
        subject: &Subject,
        limits: &ToolLimits,
        arguments: &Map<String, Value>,
    ) -> Claim {
        let (mut claim, own) =
            (self.plan_claim(origin, entitlement, subject.name.clone()), subject.on(entitlement.plan));
        if subject.is_auxiliary {
            (claim.slots, claim.windows) = Default::default();
        }
        claim.slots.extend(own.slots.iter().map(|rule| rule.slot(origin)));
        claim.windows.extend(own.windows.iter().map(|rule| rule.window(origin)));
        if self.catalog.bills && own.cost.max > 0 {
            claim.credits = own.cost.reserved();
            claim.windows.extend(self.unpaid_windows(origin));
        }
        let spent =
            |quota| limits.spends.iter().any(|spend| spend.quota == quota && spend.when.matches(arguments));
        claim.quotas = self.quotas(entitlement, spent);
        claim
    }

    /// Every limit that spans tools, for a report.
    pub fn whole_claim(&self, origin: &Arc<Origin>, entitlement: Entitlement<'_>) -> Claim {
        Claim {
            quotas: self.quotas(entitlement, |_| true),
            ..self.plan_claim(origin, entitlement, "".into())
        }
    }

    pub fn unpaid_windows(&self, origin: &Arc<Origin>) -> impl Iterator<Item = Window> {
        self.unpaid.iter().map(|rule| rule.window(origin))
    }

    fn quotas(
        &self,
        Entitlement { plan, own }: Entitlement<'_>,
        is_spent: impl Fn(usize) -> bool,
    ) -> Vec<QuotaClaim> {
        let quota = |(_, quota): (usize, &QuotaClaim)| {
            let limit = own.and_then(|(own, now)| own.quota(&quota.name, now)).unwrap_or(quota.limit);
            QuotaClaim { limit, ..quota.clone() }
        };
        self.plans[plan].quotas.iter().enumerate().filter(|(at, _)| is_spent(*at)).map(quota).collect()
    }

    fn plan_claim(
        &self,
        origin: &Arc<Origin>,
        Entitlement { plan, own }: Entitlement<'_>,
        subject: Arc<str>,
    ) -> Claim {
        let plan = &self.plans[plan];
        let own_windows = own.and_then(|(own, now)| Some(plan.own_windows(own.rates(now)?)));
        let slots = self.slots.iter().filter(|rule| applies_to_all_tools(rule.per, origin));
        let windows = self.windows.iter().chain(own_windows.as_ref().unwrap_or(&plan.windows));
        let windows = windows.filter(|rule| applies_to_all_tools(rule.rate.per, origin));
        Claim {
            origin: origin.clone(),
            subject,
            slots: slots.map(|rule| rule.slot(origin)).collect(),
            grants: self.durable.then(|| plan.grants.clone()),
            windows: windows.map(|rule| rule.window(origin)).collect(),
            quotas: Vec::new(),
            credits: 0,
            lease: None,
            repeats: None,
        }
    }
}

impl PlanRules {
    fn new(catalog: &StoredCatalog, position: usize) -> Self {
        let plan = catalog.policy.plans.get(position);
        let mut windows = Vec::new();
        if let Some(plan) = plan {
            // The counters do not name the plan, so a change of plan resets none of them.
            let fallback = plan.rates_without_credits.as_deref();
            let role = if fallback.is_some() { Role::WithCredits } else { Role::Always };
            windows.extend(window_rules(format_args!("plan"), &plan.rates, role));
            windows.extend(window_rules(
                format_args!("no credits"),
                fallback.unwrap_or_default(),
                Role::WithoutCredits,
            ));
        }
        let quotas = catalog.policy.quotas.iter().enumerate().map(|(index, quota)| QuotaClaim {
            name: quota.name.as_str().into(),
            limit: plan.and_then(|plan| *plan.quotas.get(index)?),
            resets: quota.resets,
            error: quota.error,
        });
        Self { grants: catalog.grants(position), windows, quotas: quotas.collect() }
    }

    /// An account's own rates. They have the counters, the scope and the error of the plan's.
    fn own_windows(&self, rates: &[Rate]) -> Vec<WindowRule> {
        let usual = (Scope::Account, Builtin::RateLimited.id());
        let (per, error) = self.windows.first().map_or(usual, |rule| (rule.rate.per, rule.rate.error));
        let rates = Vec::from_iter(rates.iter().map(|&Rate { calls, window }| RateLimit {
            calls,
            window,
            per,
            error,
        }));
        window_rules(format_args!("plan"), &rates, Role::Always)
    }
}

impl SlotRule {
    fn slot(&self, origin: &Arc<Origin>) -> Slot {
        let Self { max, is_lane, queues, error, backoff, .. } = *self;
        let key = CounterKey { counter: self.counter.clone(), owner: owner(self.per, origin) };
        Slot { key, max, is_lane, queues, error, backoff }
    }
}

impl WindowRule {
    fn window(&self, origin: &Arc<Origin>) -> Window {
        let key = CounterKey { counter: self.counter.clone(), owner: owner(self.rate.per, origin) };
        Window { key, rate: self.rate.clone(), role: self.role }
    }
}

fn slot_rules(source: &str, limits: &[ConcurrencyCap]) -> Vec<SlotRule> {
    let rule = |(position, limit): (usize, &ConcurrencyCap)| {
        let earlier = limits[..position].iter().filter(|other| other.per == limit.per);
        SlotRule {
            counter: format!("{source} {}", earlier.count()).into(),
            per: limit.per,
            max: limit.max,
            is_lane: false,
            queues: false,
            error: limit.error,
            backoff: limit.backoff,
        }
    };
    limits.iter().enumerate().map(rule).collect()
}

/// Rates of one scope and length share a counter, so only the strictest of them is kept.
fn window_rules(source: std::fmt::Arguments<'_>, rates: &[RateLimit], role: Role) -> Vec<WindowRule> {
    let mut rules: Vec<WindowRule> = Vec::new();
    for rate in rates {
        match rules.iter_mut().find(|rule| (rule.rate.per, rule.rate.window) == (rate.per, rate.window)) {
            Some(same) if rate.calls < same.rate.calls => same.rate = rate.clone(),
            Some(_) => {}
            None => {
                let counter = format!("{source}/{}ms", rate.window.as_millis()).into();
                rules.push(WindowRule { counter, rate: rate.clone(), role });
            }
        }
    }
    rules
}

/// Where there is no MCP session, a limit per session that spans tools does not apply.
fn applies_to_all_tools(scope: Scope, origin: &Origin) -> bool {
    scope != Scope::Session || origin.session.is_some()
}

/// Where there is no MCP session, a tool's limit per session counts per token.
fn owner(scope: Scope, origin: &Arc<Origin>) -> Owner {
    let scope = if applies_to_all_tools(scope, origin) { scope } else { Scope::Token };
    Owner { scope, origin: origin.clone() }
}

/// Of several limits with no room, a call hears of the one that lasts longest, so that its wait is
/// enough. No wait brings credits.
pub(super) fn longest(refusals: Vec<Refusal>) -> Result<(), Refusal> {
    let wait = |refusal: &Refusal| match refusal.cause {
        Cause::Rate { wait, .. } | Cause::Quota { wait, .. } => wait,
        _ => Duration::MAX,
    };
    refusals.into_iter().min_by_key(|refusal| Reverse(wait(refusal))).map_or(Ok(()), Err)
}
