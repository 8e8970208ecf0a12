//! A tool's cost and limits in words, for its description and for the docs alike.

use toolcat_spec::locale::Arg;
use toolcat_spec::{Condition, Cost, Depth, Paging, PerPlan, Period, RateLimit, SharedLimit, ToolLimits};

use super::words::{Sentence, Words, code};
use crate::model::{ConstantValue, Tool};

/// How much to say.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Extent {
    /// What a model needs before it calls, where the catalog's defaults do not hold.
    Description,
    /// All that is not as the catalog's defaults have it.
    Particular,
    Everything,
}

/// That a tool is deprecated, and what to do instead.
pub fn deprecation(words: Words<'_>, tool: &Tool) -> Option<Sentence> {
    let mut text = tool.deprecated.then(|| words.say(&words.about(tool.kind, "sentence.deprecated"), &[]))?;
    let note = tool.deprecation_note.as_ref();
    if let Some(note) = note {
        text.extend([" ", &words.locale.fill(note.get(words.language), &[])]);
    }
    Some(Sentence { text, untranslated: words.lacks(note) })
}

/// The cost of a tool that costs more than the catalog's base.
pub fn surcharge(words: Words<'_>, tool: &Tool) -> Option<Sentence> {
    let differs = tool.limits.variants().any(|limits| limits.cost != tool.limits.cost);
    (differs || tool.limits.cost.max > words.catalog.defaults.credits)
        .then(|| with_price(words, tool, "sentence.cost"))
}

/// The phrase with this id, with the tool's price in it.
pub fn with_price(words: Words<'_>, tool: &Tool, id: &str) -> Sentence {
    let price = price(words, tool);
    Sentence { text: words.say(id, &[("price", Arg::Text(&price.text))]), ..price }
}

/// The price, or that of each plan.
pub fn price(words: Words<'_>, tool: &Tool) -> Sentence {
    let prices = by_plan(words, tool, |limits| price_of(words, tool, limits.cost).text);
    let one = price_of(words, tool, tool.limits.cost);
    Sentence { text: on_plans(words, prices), ..one }
}

/// What `say` gives on each plan that may call the tool, with the titles of the plans on which it does. If
/// all agree, there is one, with no titles.
pub fn by_plan<'a, T: PartialEq>(
    words: Words<'a>,
    tool: &Tool,
    say: impl Fn(&ToolLimits) -> T,
) -> Vec<(Vec<&'a str>, T)> {
    let mut groups: Vec<(Vec<&str>, T)> = Vec::new();
    for plan in (0..tool.limits.by_plan.len()).filter(|plan| tool.limits.allows(*plan)) {
        let (title, said) = (plan_title(words, plan), say(&tool.limits.on(plan)));
        match groups.iter_mut().find(|(_, other)| *other == said) {
            Some((titles, _)) => titles.push(title),
            None => groups.push((vec![title], said)),
        }
    }
    if groups.len() > 1 { groups } else { vec![(Vec::new(), say(&tool.limits))] }
}

/// "5 credits", or "5 credits (plan “Pro”); 3 credits (plan “Team”)".
pub fn on_plans(words: Words<'_>, values: Vec<(Vec<&str>, String)>) -> String {
    let mut parts = Vec::new();
    for (titles, value) in values {
        let on_plan = |title| {
            words.say("sentence.on_plan", &[("value", Arg::Text(&value)), ("plan", Arg::Text(title))])
        };
        parts.extend(titles.iter().copied().map(on_plan));
        parts.extend(titles.is_empty().then_some(value));
    }
    parts.join("; ")
}

/// The name that people know the plan at this position by.
pub fn plan_title(words: Words<'_>, plan: usize) -> &str {
    words.title_or(words.catalog.plan_titles[plan].as_ref(), &words.catalog.policy.plans[plan].name)
}

/// "1 credit a call plus 2 credits per page, at most 101 credits".
pub fn price_of(words: Words<'_>, tool: &Tool, cost: Cost) -> Sentence {
    let id = match (cost.base, cost.each) {
        (_, 0) => "sentence.price.fixed",
        (0, _) => "sentence.price.work",
        _ => "sentence.price.both",
    };
    let unit = words.title_or(tool.work_unit.as_ref(), words.phrase("sentence.price.unit"));
    let credits = |count| Arg::Count(count, "credit");
    let (base, each, max) = (credits(cost.base), credits(cost.each), credits(cost.max));
    let text = words.say(id, &[("base", base), ("each", each), ("max", max), ("unit", Arg::Text(unit))]);
    Sentence { text, untranslated: words.lacks(tool.work_unit.as_ref()) }
}

/// Concurrency, time limit, rates, quotas, paging and constants.
pub fn limits(words: Words<'_>, tool: &Tool, extent: Extent) -> Vec<Sentence> {
    let mut sentences = Vec::new();
    let limits = &tool.limits;
    if !limits.plans.is_empty() {
        let plans = words.any_of(limits.plans.iter().map(|plan| quoted(words, plan_title(words, *plan))));
        sentences.push(words.say("sentence.plans", &[("plans", Arg::Text(&plans))]).into());
    }
    sentences.extend(for_plans(words, tool, |limits| reserve(words, limits.cost)));
    // The page of a resource or a prompt has the number among its facts.
    if tool.kind.is_tool() {
        sentences.extend(for_plans(words, tool, |limits| concurrency(words, limits, extent)));
    }
    if extent == Extent::Everything || limits.timeout != words.catalog.defaults.timeout {
        sentences.push(words.say("sentence.timeout", &[("timeout", Arg::Duration(limits.timeout))]).into());
    }
    if let Some(size) = limits.max_result.filter(|_| extent == Extent::Everything) {
        sentences.push(words.say("sentence.max_result", &[("size", Arg::Number(size))]).into());
    }
    sentences.extend(for_plans(words, tool, |limits| rates(words, "sentence.rates", &limits.rates)));
    // The page of all limits states each of these once.
    for limit in limits.shared_in(&words.catalog.policy).filter(|_| extent != Extent::Particular) {
        let both = shared_concurrency(words, limit).chain(shared_rates(words, limit));
        sentences.extend(both.map(Sentence::from));
    }
    for spend in &limits.spends {
        let quota = &words.catalog.policy.quotas[spend.quota];
        let title = words.catalog.quota_titles[spend.quota].as_ref();
        let when = if spend.when.0.is_empty() { "" } else { "_when" };
        let id = format!("sentence.spends{when}.{}", period(quota.resets));
        let name = Arg::Text(words.title_or(title, &quota.name));
        let text =
            words.say(&id, &[("quota", name), ("condition", Arg::Text(&condition(words, &spend.when)))]);
        sentences.push(Sentence { text, untranslated: words.lacks(title) });
    }
    sentences.extend(page_size(words, tool));
    // The page of all limits has these in its table of plans.
    if extent != Extent::Particular || words.catalog.policy.plans.is_empty() {
        sentences.extend(depths(words, tool));
    }
    if let Some(idempotency) = &limits.idempotency {
        let args = [("name", Arg::Text(&idempotency.argument)), ("keep", Arg::Duration(idempotency.keep))];
        sentences.push(words.say("sentence.idempotency", &args).into());
    }
    if let Some(job) = limits.job {
        let id = if job.wait.is_zero() { "sentence.job.always" } else { "sentence.job" };
        sentences.push(
            words.say(id, &[("wait", Arg::Duration(job.wait)), ("keep", Arg::Duration(job.keep))]).into(),
        );
        let most =
            [("running", Arg::Number(job.most_running.into())), ("kept", Arg::Number(job.most_kept.into()))];
        sentences.extend((extent == Extent::Everything).then(|| words.say("sentence.jobs", &most).into()));
    }
    if let Some(confirmation) = tool.questions.iter().find(|question| question.is_confirmation()) {
        let id = if confirmation.is_optional { "sentence.confirm.optional" } else { "sentence.confirm" };
        sentences.push(words.say(id, &[]).into());
    }
    if extent == Extent::Everything && tool.binding.is_job_tool() {
        sentences.push(words.say("sentence.uncounted", &[]).into());
    }
    for constant in &tool.constants {
        let value = match constant.value {
            ConstantValue::Number(number) => Arg::Number(number),
            ConstantValue::Duration(duration) => Arg::Duration(duration),
        };
        let text = words.locale.fill(constant.text.get(words.language).trim(), &[("value", value)]);
        sentences.push(Sentence { text, untranslated: words.lacks(Some(&constant.text)) });
    }
    sentences
}

/// The sentences that `say` gives. Where plans differ, each has its own after its name.
fn for_plans(words: Words<'_>, tool: &Tool, say: impl Fn(&ToolLimits) -> Vec<String>) -> Vec<Sentence> {
    let mut sentences = Vec::new();
    for (titles, said) in by_plan(words, tool, say) {
        if titles.is_empty() {
            sentences.extend(said);
        } else if !said.is_empty() {
            let plans = words.any_of(titles.into_iter().map(|title| quoted(words, title)));
            let args = [("plans", Arg::Text(&plans)), ("sentences", Arg::Text(&said.join(" ")))];
            sentences.push(words.say("sentence.for_plans", &args));
        }
    }
    sentences.into_iter().map(Sentence::from).collect()
}

fn quoted(words: Words<'_>, title: &str) -> String {
    words.say("sentence.plan_title", &[("plan", Arg::Text(title))])
}

fn reserve(words: Words<'_>, cost: Cost) -> Vec<String> {
    let said = || words.say("sentence.reserve", &[("credits", Arg::Count(cost.reserved(), "credit"))]);
    Vec::from_iter((cost.reserved() < cost.max).then(said))
}

/// A sentence for each run of rates that count the same calls together and have one refusal.
pub fn rates(words: Words<'_>, id: &str, rates: &[RateLimit]) -> Vec<String> {
    let sentence = |alike: &[RateLimit]| {
        let list = words.all_of(alike.iter().map(|rate| words.rate(rate)));
        words.say(id, &[("scope", Arg::Text(words.scope(alike[0].per))), ("rates", Arg::Text(&list))])
    };
    rates.chunk_by(|a, b| a.per == b.per).map(sentence).collect()
}

/// The rates of a limit that counts some groups or tags together.
pub fn shared_rates(words: Words<'_>, limit: &SharedLimit) -> impl Iterator<Item = String> {
    rates(words, "sentence.rates", &limit.rates).into_iter().map(move |text| with_sharers(words, limit, text))
}

/// Its limits on calls at once.
pub fn shared_concurrency(words: Words<'_>, limit: &SharedLimit) -> impl Iterator<Item = String> {
    limit.concurrency.iter().map(move |cap| {
        let args =
            [("calls", Arg::Count(cap.max.into(), "call")), ("scope", Arg::Text(words.scope(cap.per)))];
        with_sharers(words, limit, words.say("sentence.shared.calls", &args))
    })
}

fn with_sharers(words: Words<'_>, limit: &SharedLimit, text: String) -> String {
    let id = match (limit.groups.is_empty(), limit.tags.is_empty()) {
        (false, true) => "sentence.shared.groups",
        (true, false) => "sentence.shared.tags",
        _ => "sentence.shared.both",
    };
    let [groups, tags] =
        [&limit.groups, &limit.tags].map(|names| words.any_of(names.iter().map(|it| code(it))));
    text + " " + &words.say(id, &[("groups", Arg::Text(&groups)), ("tags", Arg::Text(&tags))])
}

/// The end of the ids of phrases that differ by period.
pub fn period(period: Period) -> &'static str {
    match period {
        Period::Hourly => "hourly",
        Period::Daily => "daily",
        Period::Monthly => "monthly",
    }
}

/// "`snippets` is `true`".
pub fn condition(words: Words<'_>, condition: &Condition) -> String {
    words.all_of(condition.0.iter().map(|test| {
        let value = code(&test.value.to_string());
        words.say("rule.is", &[("name", Arg::Text(&test.argument)), ("value", Arg::Text(&value))])
    }))
}

/// The end of the id of the phrase for the cap at this position, of which the first match applies.
pub fn depth_case(caps: &[Depth], at: usize) -> &'static str {
    match (at, caps[at].when.0.is_empty()) {
        (0, true) => "always",
        (_, true) => "otherwise",
        (_, false) => "when",
    }
}

fn concurrency(words: Words<'_>, limits: &ToolLimits, extent: Extent) -> Vec<String> {
    let (defaults, mut sentences) = (&words.catalog.defaults, Vec::new());
    let everything = extent == Extent::Everything;
    let Some(concurrency) = &limits.concurrency else {
        if everything || defaults.concurrency.is_some() {
            sentences.push(words.say("sentence.concurrency.unlimited", &[]));
        }
        return sentences;
    };
    let lane = &words.catalog.policy.lanes[concurrency.lane];
    let own_queue = everything || concurrency.queue != defaults.queue;
    // The sentence on the queue makes no sense without this one.
    if own_queue || lane.shared || defaults.concurrency != Some((lane.max, lane.per)) {
        let id = if lane.max == 1 { "sentence.concurrency.one" } else { "sentence.concurrency" };
        let calls = Arg::Count(lane.max.into(), "call");
        sentences.push(words.say(id, &[("calls", calls), ("scope", Arg::Text(words.scope(lane.per)))]));
    }
    if lane.shared {
        sentences.push(words.say("sentence.lane", &[("lane", Arg::Text(&lane.name))]));
    }
    if own_queue {
        let id = if concurrency.queue.is_zero() { "sentence.queue.none" } else { "sentence.queue" };
        sentences.push(words.say(id, &[("wait", Arg::Duration(concurrency.queue))]));
    }
    if everything || (extent == Extent::Particular && concurrency.backoff != defaults.backoff) {
        sentences
            .push(words.say("docs.concurrency.own_backoff", &[("wait", Arg::Duration(concurrency.backoff))]));
    }
    sentences
}

fn page_size(words: Words<'_>, tool: &Tool) -> Option<Sentence> {
    let paging = tool.limits.paging.as_ref()?;
    let max = largest_page(words, tool, paging);
    let (min, default) = (Arg::Number(paging.min), Arg::Number(paging.default));
    let size = Arg::Text(&paging.size_argument);
    let args = [("size", size), ("min", min), ("max", Arg::Text(&max.text)), ("default", default)];
    Some(Sentence { text: words.say("sentence.page_size", &args), ..max })
}

/// The largest page size that some call can have on each plan. A first page must be within the depth too.
pub fn largest_page(words: Words<'_>, tool: &Tool, paging: &Paging) -> Sentence {
    let always_capped = paging.depth.iter().any(|depth| depth.when.0.is_empty());
    let on_plan = |plan: usize| {
        let deepest = paging.depth.iter().map(|depth| depth.max.on(plan)).max().filter(|_| always_capped);
        paging.max.on(plan).min(deepest.unwrap_or(u64::MAX))
    };
    per_plan(words, tool, &PerPlan::Each((0..words.catalog.policy.plans.len().max(1)).map(on_plan).collect()))
}

/// How far a call can page.
pub fn depths(words: Words<'_>, tool: &Tool) -> Vec<Sentence> {
    let Some(paging) = &tool.limits.paging else { return Vec::new() };
    let sentence = |(at, depth): (usize, &Depth)| {
        let (max, when) = (per_plan(words, tool, &depth.max), condition(words, &depth.when));
        let (page, size) = (Arg::Text(&paging.position_argument), Arg::Text(&paging.size_argument));
        let args =
            [("page", page), ("size", size), ("max", Arg::Text(&max.text)), ("condition", Arg::Text(&when))];
        Sentence {
            text: words.say(&["sentence.depth.", depth_case(&paging.depth, at)].concat(), &args),
            ..max
        }
    };
    paging.depth.iter().enumerate().map(sentence).collect()
}

/// "500", or "20 (Free plan) or 1,000 (Pro plan)".
fn per_plan(words: Words<'_>, tool: &Tool, number: &PerPlan) -> Sentence {
    let plans = (0..number.values().len())
        .filter(|plan| matches!(number, PerPlan::Same(_)) || tool.limits.allows(*plan));
    let values = Vec::from_iter(plans.map(|plan| (plan, number.on(plan))));
    if values.iter().all(|(_, value)| *value == values[0].1) {
        return words.number(values.first().map_or(0, |first| first.1)).into();
    }
    let text = words.any_of(values.into_iter().map(|(plan, value)| {
        words.say(
            "sentence.on_plan",
            &[("value", Arg::Number(value)), ("plan", Arg::Text(plan_title(words, plan)))],
        )
    }));
    Sentence { text, untranslated: words.catalog.plan_titles.iter().any(|title| words.lacks(title.as_ref())) }
}
