//! Whether a limit is tighter, or a price higher, for any call.

use std::collections::BTreeSet;
use std::time::Duration;

use toolcat_codegen::internal::model::{Catalog, ConstantValue, Tool};
use toolcat_spec::{Builtin, ConcurrencyCap, Cost, ErrorId, Job, PerPlan, RateLimit, Scope, ToolLimits};

use super::change::{Log, Pair, Value};

pub fn timeout(log: &mut Log<'_>, limits: Pair<&ToolLimits>) {
    let timeout = limits.map(|limits| limits.timeout);
    if timeout.differs() {
        log.add("timeout-changed", timeout.new < timeout.old).between(timeout.map(Value::Duration));
    }
}

pub fn max_result(log: &mut Log<'_>, limits: Pair<&ToolLimits>) {
    let most = limits.map(|limits| limits.max_result);
    log.setting("max_result", most, most.new.unwrap_or(u64::MAX) < most.old.unwrap_or(u64::MAX));
}

pub fn concurrency(log: &mut Log<'_>, catalogs: Pair<&Catalog>, limits: Pair<&ToolLimits>) {
    let lanes = catalogs.zip(limits).map(|(catalog, limits)| {
        let own = limits.concurrency.as_ref().map(|own| (&catalog.policy.lanes[own.lane], own.error));
        Vec::from_iter(own.map(|(lane, error)| (lane.max, lane.per, error)))
    });
    calls_at_once(log, "concurrency-changed", catalogs, lanes);
}

pub fn queue(log: &mut Log<'_>, limits: Pair<&ToolLimits>) {
    let queue = limits.map(|limits| limits.concurrency.as_ref().map(|own| own.queue));
    if let Some(queue) = queue.both().filter(Pair::differs) {
        log.add("queue-changed", queue.new < queue.old).between(queue.map(Value::Duration));
    }
}

/// It is only advice, so no change of it refuses a call.
pub fn backoff(log: &mut Log<'_>, backoff: Pair<Option<Duration>>) {
    if let Some(backoff) = backoff.both().filter(Pair::differs) {
        log.safe("setting-changed").with_code("name", "backoff").between(backoff.map(Value::Duration));
    }
}

/// The limits that count a tool together with others of its group or tag.
pub fn shared(log: &mut Log<'_>, catalogs: Pair<&Catalog>, tool: Pair<&Tool>) {
    let shared =
        catalogs.zip(tool).map(|(catalog, tool)| Vec::from_iter(tool.limits.shared_in(&catalog.policy)));
    let all = shared.as_ref().map(|limits| Vec::from_iter(limits.iter().flat_map(|it| it.rates.clone())));
    rates(log, "shared-rate-changed", catalogs, all.as_ref().map(Vec::as_slice));
    let all = shared.map(|limits| Vec::from_iter(limits.iter().flat_map(|it| it.concurrency.clone())));
    caps(log, "shared-concurrency-changed", catalogs, all.as_ref().map(Vec::as_slice));
}

/// Limits on calls at once that span tools.
pub fn caps(log: &mut Log<'_>, id: &'static str, catalogs: Pair<&Catalog>, caps: Pair<&[ConcurrencyCap]>) {
    calls_at_once(
        log,
        id,
        catalogs,
        caps.map(|caps| caps.iter().map(|it| (it.max, it.per, it.error)).collect()),
    );
    for old in caps.old {
        let new =
            caps.new.iter().filter(|new| new.per == old.per).min_by_key(|new| new.max.abs_diff(old.max));
        backoff(log, Pair { old: Some(old), new }.map(|cap| cap.map(|cap| cap.backoff)));
    }
}

pub fn refusal(log: &mut Log<'_>, catalogs: Pair<&Catalog>, error: Pair<ErrorId>) {
    // What stands for a built-in code is compared once, for the whole service.
    if error.differs() || error.old.0 >= Builtin::ALL.len() {
        log.error_code(catalogs.new, catalogs.zip(error).map(|(catalog, id)| &*catalog.error(id).code));
    }
}

pub fn rates(log: &mut Log<'_>, id: &'static str, catalogs: Pair<&Catalog>, rates: Pair<&[RateLimit]>) {
    let bounds = rates.map(|rates| rates.iter().map(|r| (r.calls, r.window, r.per)).collect::<BTreeSet<_>>());
    if bounds.differs() {
        let tighter = !rates.new.iter().all(|new| rates.old.iter().any(|old| implies(old, new)));
        log.add(id, tighter).between(rates.map(|rates| Value::Rates(rates.to_vec())));
    }
    let errors = rates.map(|rates| rates.iter().map(|rate| ((rate.per, rate.window), rate.error)).collect());
    refusals(log, catalogs, errors);
}

/// Whether calls that keep to one rate always keep to another.
fn implies(kept: &RateLimit, other: &RateLimit) -> bool {
    other.per <= kept.per && kept.most_calls_in(other.window) <= other.calls.into()
}

/// A wider scope counts more calls together, so it is tighter.
fn calls_at_once(
    log: &mut Log<'_>,
    id: &'static str,
    catalogs: Pair<&Catalog>,
    caps: Pair<Vec<(u32, Scope, ErrorId)>>,
) {
    let bounds = caps.as_ref().map(|caps| caps.iter().map(|cap| (cap.0, cap.1)).collect::<BTreeSet<_>>());
    if bounds.differs() {
        let is_kept = |new: &(u32, Scope)| bounds.old.iter().any(|old| new.0 >= old.0 && new.1 <= old.1);
        let tighter = !bounds.new.iter().all(is_kept);
        log.add(id, tighter).between(bounds.map(|caps| Value::Caps(Vec::from_iter(caps))));
    }
    refusals(log, catalogs, caps.map(|caps| caps.into_iter().map(|cap| (cap.1, cap.2)).collect()));
}

/// Compares the errors of the limits that count the same calls in both versions.
fn refusals<K: PartialEq>(log: &mut Log<'_>, catalogs: Pair<&Catalog>, errors: Pair<Vec<(K, ErrorId)>>) {
    let kept = errors.old.iter().filter_map(|(key, old)| {
        errors.new.iter().find(|(other, _)| other == key).map(|(_, new)| (*old, *new))
    });
    for (old, new) in kept.collect::<BTreeSet<_>>() {
        refusal(log, catalogs, Pair { old, new });
    }
}

pub fn price<'a>(log: &mut Log<'a>, catalogs: Pair<&'a Catalog>, tool: Pair<&'a Tool>, cost: Pair<Cost>) {
    // Prices per page and per file cannot be compared.
    let unit = tool.map(|tool| tool.work_unit.as_ref().map(|unit| &unit.source));
    let other_unit = unit.both().is_some_and(|unit| unit.differs());
    if cost.map(|cost| Cost { reserve: None, ..cost }).differs() || other_unit {
        log.add("price-changed", other_unit || ever_costs_more(cost)).between(
            catalogs.zip(tool).zip(cost).map(|((catalog, tool), cost)| Value::Price(catalog, tool, cost)),
        );
    }
    log.setting("reserve", cost.map(|cost| cost.reserve), cost.new.reserved() > cost.old.reserved());
}

/// Compares the limits once, or if they differ by plan, on each plan that may call the tool in both versions.
pub fn on_each_plan<'a>(
    log: &mut Log<'a>,
    catalogs: Pair<&'a Catalog>,
    limits: Pair<&ToolLimits>,
    compare: impl Fn(&mut Log<'a>, Pair<&ToolLimits>),
) {
    let plans: Vec<_> = common_plans(catalogs).collect();
    if plans.is_empty() || limits.old.by_plan.is_empty() && limits.new.by_plan.is_empty() {
        return compare(log, limits);
    }
    for plan in plans.into_iter().filter(|plan| limits.old.allows(plan.old) && limits.new.allows(plan.new)) {
        log.plan = Some(&catalogs.new.policy.plans[plan.new].name);
        compare(log, limits.zip(plan).map(|(limits, plan)| limits.on(plan)).as_ref().map(|limits| &**limits));
    }
    log.plan = None;
}

pub fn plans(log: &mut Log<'_>, catalogs: Pair<&Catalog>, limits: Pair<&ToolLimits>) {
    // Where there were no plans, everybody is now on the default plan.
    let first = (catalogs.old.policy.plans.is_empty()).then_some(Pair { old: 0, new: 0 });
    for plan in common_plans(catalogs).chain(first) {
        let allowed = limits.zip(plan).map(|(limits, plan)| limits.allows(plan));
        if allowed.differs() {
            let id = if allowed.old { "plan-excluded" } else { "plan-included" };
            log.add(id, allowed.old).with_code("name", &catalogs.new.policy.plans[plan.new].name);
        }
    }
}

/// An argument that comes or goes is compared as part of the input too.
pub fn idempotency(log: &mut Log<'_>, limits: Pair<&ToolLimits>) {
    let own = limits.map(|limits| limits.idempotency.as_ref());
    log.setting("idempotency", own.map(|own| Some(&own?.argument)), own.old.is_some());
    length_of_time(log, "keep", own.map(|own| Some(own?.keep)));
}

/// A caller that expects a result may get a handle in its place.
pub fn job(log: &mut Log<'_>, job: Pair<Option<Job>>) {
    log.setting("job", job.map(|job| Some(job.is_some())), job.new.is_some());
    length_of_time(log, "job.wait", job.map(|job| Some(job?.wait)));
    length_of_time(log, "job.keep", job.map(|job| Some(job?.keep)));
}

pub fn jobs_of_account(log: &mut Log<'_>, catalogs: Pair<&Catalog>) {
    let Some(job) = catalogs.map(|it| it.tools.iter().find_map(|tool| tool.limits.job)).both() else {
        return;
    };
    for (key, most) in
        [("jobs.running", job.map(|it| it.most_running)), ("jobs.kept", job.map(|it| it.most_kept))]
    {
        log.setting(key, most.map(Some), most.new < most.old);
    }
}

/// A length of time that callers may count on.
fn length_of_time(log: &mut Log<'_>, key: &str, length: Pair<Option<Duration>>) {
    if let Some(length) = length.both().filter(Pair::differs) {
        log.add("setting-changed", length.new < length.old)
            .with_code("name", key)
            .between(length.map(Value::Duration));
    }
}

/// A price rises in a line up to its cap, so the gap is widest at no work, or where the new one levels off.
fn ever_costs_more(Pair { old, new }: Pair<Cost>) -> bool {
    let level = (new.max - new.base).checked_div(new.each).unwrap_or(0);
    new.max > old.max || [0, level, level + 1].iter().any(|units| new.for_work(*units) > old.for_work(*units))
}

pub fn spends(log: &mut Log<'_>, catalogs: Pair<&Catalog>, tool: Pair<&Tool>) {
    let spends = catalogs.zip(tool).map(|(catalog, tool)| {
        let spends = tool.limits.spends.iter();
        spends.map(|spend| (&catalog.policy.quotas[spend.quota].name, &spend.when.0)).collect::<Vec<_>>()
    });
    let spends = spends.as_ref();
    for (spends, id, breaking) in [(spends, "quota-spent", true), (spends.swapped(), "quota-spared", false)] {
        for (quota, tests) in spends.new {
            // A condition with more tests matches fewer calls.
            let matched_before = |(other, before): &(_, &Vec<_>)| {
                other == quota && before.iter().all(|test| tests.contains(test))
            };
            if !spends.old.iter().any(matched_before) {
                log.add(id, breaking).with_code("name", quota);
            }
        }
    }
}

/// The bounds that depend on the plan. Those that do not are in the input schema.
pub fn paging(log: &mut Log<'_>, catalogs: Pair<&Catalog>, limits: Pair<&ToolLimits>) {
    let paging = limits.map(|limits| limits.paging.as_ref());
    if paging.old.is_none() && paging.new.is_some() {
        log.breaking("paging-added");
    }
    let Some(paging) = paging.both() else { return };
    let mut plans: Vec<_> = common_plans(catalogs).collect();
    if matches!(paging.old.max, PerPlan::Each(_)) || matches!(paging.new.max, PerPlan::Each(_)) {
        for plan in &plans {
            let max = paging.zip(*plan).map(|(paging, plan)| paging.max.on(plan));
            if max.differs() {
                log.add("page-size-changed", max.new < max.old)
                    .with_code("plan", &catalogs.new.policy.plans[plan.new].name)
                    .between(max.map(Value::Number));
            }
        }
    }
    if plans.is_empty() {
        plans.push(Pair { old: 0, new: 0 });
    }
    let depth = paging.map(|paging| &paging.depth);
    let conditions = depth.map(|caps| caps.iter().map(|cap| &cap.when).collect::<Vec<_>>());
    let caps = depth.old.iter().zip(depth.new);
    let mut maxima =
        caps.flat_map(|(old, new)| plans.iter().map(|plan| (old.max.on(plan.old), new.max.on(plan.new))));
    if (conditions.differs() && !depth.new.is_empty()) || maxima.clone().any(|(old, new)| new < old) {
        log.breaking("depth-lowered");
    } else if conditions.differs() || maxima.any(|(old, new)| new > old) {
        log.safe("depth-raised");
    }
}

/// Only its author knows which way a constant is safe to move.
pub fn constants(log: &mut Log<'_>, tool: Pair<&Tool>) {
    let names: BTreeSet<_> = tool.old.constants.iter().chain(&tool.new.constants).map(|c| &c.name).collect();
    for name in names {
        let values = tool.map(|tool| tool.constants.iter().find(|c| c.name == *name).map(|c| c.value));
        if values.differs() {
            log.breaking("setting-changed").with_code("name", name).between(values.map(
                |value| match value {
                    Some(ConstantValue::Number(number)) => Value::Number(number),
                    Some(ConstantValue::Duration(duration)) => Value::Duration(duration),
                    None => Value::UNSET,
                },
            ));
        }
    }
}

/// For each old plan, the new one that its accounts are on, by its name or an alias.
pub fn common_plans(catalogs: Pair<&Catalog>) -> impl Iterator<Item = Pair<usize>> {
    let Pair { old, new } = catalogs.map(|catalog| &catalog.policy.plans);
    old.iter().enumerate().filter_map(move |(old, plan)| {
        Some(Pair { old, new: new.iter().position(|other| other.is_called(&plan.name))? })
    })
}
