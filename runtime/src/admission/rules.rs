//! What a catalog's limits ask of each call. Every store is handed the same claims.

use std::cmp::Reverse;
use std::sync::Arc;
use std::time::Duration;

use serde_json::{Map, Value};
use toolcat_spec::ErrorId;
use toolcat_spec::{ConcurrencyCap, Policy, RateLimit, Scope, Tool, ToolLimits};

use crate::store::catalog::StoredCatalog;
use crate::store::claim::{Claim, CounterKey, Grants, Origin, Owner, QuotaClaim, Role, Slot, Window};
use crate::{Cause, Refusal};

/// A window this long must outlast a restart.
const LONG_WINDOW: Duration = Duration::from_secs(3600);

/// The limits that span tools, ready to apply.
#[derive(Debug)]
pub(super) struct Rules {
    pub catalog: StoredCatalog,
    /// Whether the counts must outlast a restart.
    pub durable: bool,
    /// At least one, as a catalog with no plans has limits too.
    plans: Vec<PlanRules>,
    unpaid: Vec<WindowRule>,
    /// The concurrency limits that span tools.
    slots: Vec<SlotRule>,
}

#[derive(Debug)]
struct PlanRules {
    grants: Grants,
    windows: Vec<WindowRule>,
    quotas: Vec<QuotaClaim>,
}

/// The name, the rate windows and the slots of one tool or route.
#[derive(Debug)]
pub(crate) struct Subject {
    pub name: Arc<str>,
    windows: Vec<WindowRule>,
    /// Its lane, if it has one, is the last.
    slots: Vec<SlotRule>,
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
        // The counts go by a tool's oldest name, so they outlast a renaming.
        let (name, limits) = (tool.aliases.first().unwrap_or(&tool.name), &tool.limits);
        let mut windows = window_rules(format_args!("tool {name}"), &limits.rates, Role::Always);
        let mut slots = Vec::new();
        for shared in limits.shared_in(policy) {
            windows.extend(window_rules(format_args!("{}", shared.name), &shared.rates, Role::Always));
            slots.extend(slot_rules(&shared.name, &shared.concurrency));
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
        Self { name: tool.name.as_str().into(), windows, slots }
    }
}

impl Rules {
    pub fn new(catalog: StoredCatalog, tools: &[Tool]) -> Self {
        let policy = &catalog.policy;
        let plans: Vec<_> =
            (0..policy.plans.len().max(1)).map(|plan| PlanRules::new(&catalog, plan)).collect();
        let of_plans = plans.iter().flat_map(|plan| &plan.windows).map(|rule| &rule.rate);
        let shared = policy.shared.iter().flat_map(|limit| &limit.rates);
        let mut rates = of_plans.chain(shared).chain(tools.iter().flat_map(|tool| &tool.limits.rates));
        let durable = catalog.bills
            || !policy.quotas.is_empty()
            || rates.any(|rate| rate.window >= LONG_WINDOW && rate.per != Scope::Session);
        let unpaid = window_rules(format_args!("unpaid"), &policy.unpaid, Role::Unpaid);
        let slots = slot_rules("cap", &policy.concurrency);
        Self { catalog, durable, plans, unpaid, slots }
    }

    /// Whether a call has anything to ask of a store.
    pub fn limit(&self, plan: usize, subject: &Subject) -> bool {
        let has_windows = !self.plans[plan].windows.is_empty() || !subject.windows.is_empty();
        self.durable || has_windows || !self.slots.is_empty() || !subject.slots.is_empty()
    }

    /// What a call needs, but for its lease.
    pub fn claim(
        &self,
        origin: &Arc<Origin>,
        plan: usize,
        subject: &Subject,
        limits: &ToolLimits,
        arguments: &Map<String, Value>,
    ) -> Claim {
        let mut claim = self.plan_claim(origin, plan, subject.name.clone());
        claim.slots.extend(subject.slots.iter().map(|rule| rule.slot(origin)));
        claim.windows.extend(subject.windows.iter().map(|rule| rule.window(origin)));
        if self.catalog.bills && limits.cost.max > 0 {
            claim.credits = limits.cost.max;
            claim.windows.extend(self.unpaid_windows(origin));
        }
        let spent =
            |quota| limits.spends.iter().any(|spend| spend.quota == quota && spend.when.matches(arguments));
        let quotas = self.plans[plan].quotas.iter().enumerate();
        claim.quotas.extend(quotas.filter(|(quota, _)| spent(*quota)).map(|(_, quota)| quota.clone()));
        claim
    }

    /// Every limit that spans tools, for a report.
    pub fn whole_claim(&self, origin: &Arc<Origin>, plan: usize) -> Claim {
        Claim { quotas: self.plans[plan].quotas.clone(), ..self.plan_claim(origin, plan, "".into()) }
    }

    pub fn unpaid_windows(&self, origin: &Arc<Origin>) -> impl Iterator<Item = Window> {
        self.unpaid.iter().map(|rule| rule.window(origin))
    }

    fn plan_claim(&self, origin: &Arc<Origin>, plan: usize, subject: Arc<str>) -> Claim {
        let plan = &self.plans[plan];
        let slots = self.slots.iter().filter(|rule| applies_to_all_tools(rule.per, origin));
        let windows = plan.windows.iter().filter(|rule| applies_to_all_tools(rule.rate.per, origin));
        Claim {
            origin: origin.clone(),
            subject,
            slots: slots.map(|rule| rule.slot(origin)).collect(),
            grants: self.durable.then(|| plan.grants.clone()),
            windows: windows.map(|rule| rule.window(origin)).collect(),
            quotas: Vec::new(),
            credits: 0,
            lease: None,
        }
    }
}

impl PlanRules {
    fn new(catalog: &StoredCatalog, position: usize) -> Self {
        let plan = catalog.policy.plans.get(position);
        let mut windows = window_rules(format_args!("all"), &catalog.policy.rates, Role::Always);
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
