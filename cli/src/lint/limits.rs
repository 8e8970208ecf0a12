//! Limits and names that only conflict when the whole catalog is seen.

use toolcat_codegen::internal::model::Tool;
use toolcat_codegen::internal::source::Span;
use toolcat_codegen::internal::yaml::Node;
use toolcat_spec::{Policy, RateLimit, Scope};

use super::linter::{About, Linter};
use super::rules::{NEEDLESS_JOB, SHADOWED_ALIAS, UNAFFORDABLE_PRICE, UNREACHABLE_RATE};

pub fn check_tool(linter: &mut Linter<'_>, tool: &Tool) {
    let (catalog, about) = (linter.catalog, About::tool(tool));
    let policy = &catalog.policy;
    for (alias, span) in &tool.aliases {
        if let Some(owner) = catalog.tool_position(alias).map(|at| &catalog.tools[at]) {
            let message = format!(
                "the alias `{alias}` does nothing, as it is the name of the tool in {}",
                owner.manifest
            );
            linter.report(
                SHADOWED_ALIAS,
                About::field(tool, alias),
                *span,
                message,
                "remove the alias, or that tool",
            );
        }
    }
    if tool.limits.job.is_some_and(|job| job.wait >= tool.limits.timeout) {
        let message = "no call becomes a job, as its `timeout` is over before its `wait`";
        let help = "give the tool a longer `timeout` of its own, or `job: false`";
        linter.report(NEEDLESS_JOB, about, span(tool.written.get("job"), tool.span), message.into(), help);
    }
    // Where no plan grants credits, they all come from top-ups.
    let allowed = || policy.plans.iter().enumerate().filter(|(at, _)| tool.limits.allows(*at));
    let terms = allowed()
        .map(|(at, plan)| (plan.starting_credits + plan.monthly_credits, tool.limits.on(at).cost.reserved()));
    if let Some((granted @ 1.., reserved)) = terms.clone().max()
        && terms.clone().all(|(granted, reserved)| granted < reserved)
    {
        let message = format!(
            "a call reserves {reserved} credits, and no plan that may call it grants more than {granted}"
        );
        let help = "lower the price, give it a `reserve`, or grant more; until then, only an account with a top-up can call it";
        linter.report(UNAFFORDABLE_PRICE, about, span(tool.written.get("credits"), tool.span), message, help);
    }
    let shared = tool.limits.shared_in(policy).flat_map(|limit| &limit.rates);
    let wider = Vec::from_iter(shared.chain(&policy.rates).cloned());
    let place = span(tool.written.get("rate"), tool.span);
    let mut lists = Vec::from_iter(tool.limits.variants().map(|limits| limits.rates.clone()));
    lists.dedup();
    lists.iter().for_each(|rates| check_rates(linter, about, place, rates, &wider, true));
}

pub fn check_catalog(linter: &mut Linter<'_>) {
    let catalog = linter.catalog;
    let (policy, limits) = (&catalog.policy, catalog.key_span(&["limits"]).unwrap_or(catalog.span));
    check_rates(linter, About::name("limits"), limits, &policy.rates, &[], true);
    for shared in &policy.shared {
        check_rates(linter, About::name("limits"), limits, &shared.rates, &policy.rates, true);
    }
    for plan in &policy.plans {
        let place = catalog.key_span(&["plans", &plan.name, "rate"]).unwrap_or(catalog.span);
        check_rates(linter, About::name(&plan.name), place, &plan.rates, &policy.rates, false);
    }
}

/// Reports each of `rates` that another of them, one of the `wider` ones, or every plan keeps out of reach.
fn check_rates(
    linter: &mut Linter<'_>,
    about: About<'_>,
    place: Span,
    rates: &[RateLimit],
    wider: &[RateLimit],
    is_on_every_plan: bool,
) {
    let policy = &linter.catalog.policy;
    for rate in rates {
        // A limit per session that spans tools does not apply to a call that has no session.
        let wider = wider.iter().filter(|other| other.per != Scope::Session);
        let by_plans = most_on_any_plan(policy, rate).filter(|_| is_on_every_plan);
        let bounds = [
            (most_calls(rates, rate), "another of its rates allows"),
            (most_calls(wider, rate), "the catalog's `limits` allow"),
            (by_plans, "every plan allows"),
        ];
        let lower =
            bounds.iter().find_map(|(most, who)| Some((most.filter(|most| *most < rate.calls.into())?, who)));
        if let Some((most, who)) = lower {
            let (calls, window) = (rate.calls, rate.window.as_secs_f64());
            let message = format!("no caller can reach {calls} calls in {window} s, as {who} at most {most}");
            linter.report(
                UNREACHABLE_RATE,
                about,
                place,
                message,
                "lower or remove this rate, or raise the other",
            );
        }
    }
}

/// The most calls that `others` admit in the window of `rate`. Those of a narrower scope bound nothing.
fn most_calls<'r>(others: impl IntoIterator<Item = &'r RateLimit>, rate: &RateLimit) -> Option<u128> {
    others
        .into_iter()
        .filter(|other| other.per >= rate.per)
        .map(|other| other.most_calls_in(rate.window))
        .min()
}

fn most_on_any_plan(policy: &Policy, rate: &RateLimit) -> Option<u128> {
    let sets =
        policy.plans.iter().flat_map(|plan| [&plan.rates].into_iter().chain(&plan.rates_without_credits));
    sets.map(|rates| most_calls(rates, rate)).collect::<Option<Vec<_>>>()?.into_iter().max()
}

fn span(node: Option<&Node>, otherwise: Span) -> Span {
    node.map_or(otherwise, |node| node.span)
}
