//! Every limit on the calls of one tool: at the head of its page, beside its arguments, and in full.

use toolcat_spec::locale::Arg;
use toolcat_spec::{Plan, RateLimit};

use super::plans::{PlanTable, quota_label};
use super::{ERRORS_AND_LIMITS, calls_at_once, cost, limits};
use crate::emit::docs::document::{Block, Field};
use crate::emit::docs::inline::Inline;
use crate::emit::docs::notes;
use crate::emit::docs::sentences::{self, Extent};
use crate::emit::docs::words::{Sentence, Words};
use crate::model::Tool;

/// The most rates that the head of a page lists.
const MAX_RATES_IN_HEAD: usize = 2;

/// Whether the limits over all tools count its calls.
fn is_counted(tool: &Tool) -> bool {
    !tool.binding.is_job_tool()
}

/// Whether "free" would tell something true of a tool without a price: the service has credits, and no quota stands in for them.
fn is_said_to_be_free(words: Words<'_>, tool: &Tool) -> bool {
    let catalog = words.catalog;
    tool.limits.spends.is_empty()
        && (catalog.defaults.credits > 0 || catalog.policy.plans.iter().any(Plan::has_credits))
}

/// The plans that may call it. Without any, the one position stands for everybody.
fn plans<'a>(words: Words<'_>, tool: &'a Tool) -> impl Iterator<Item = usize> + use<'a> {
    (0..words.catalog.policy.plans.len().max(1)).filter(|plan| tool.limits.allows(*plan))
}

/// All the rates that count its calls on a plan.
pub fn rates_on(words: Words<'_>, tool: &Tool, plan: usize) -> Vec<RateLimit> {
    let policy = &words.catalog.policy;
    let own = tool
        .limits
        .by_plan
        .get(plan)
        .and_then(Option::as_ref)
        .map_or(&tool.limits.rates, |terms| &terms.rates);
    let shared = tool.limits.shared_in(policy).flat_map(|limit| &limit.rates);
    let common = policy.rates.iter().chain(policy.plans.get(plan).into_iter().flat_map(|plan| &plan.rates));
    own.iter().chain(shared).chain(common.filter(|_| is_counted(tool))).cloned().collect()
}

/// The labels and values for the head of its page.
pub fn facts(words: Words<'_>, tool: &Tool) -> Vec<(Inline, Inline)> {
    let (policy, mut facts) = (&words.catalog.policy, Vec::new());
    if tool.limits.cost.max > 0 || is_said_to_be_free(words, tool) {
        facts.push((words.label("docs.cost"), cost(words, tool)));
    }
    for spend in tool.limits.spends.iter().filter(|_| !policy.plans.is_empty()) {
        let allowance = |plan: usize| match policy.plans[plan].quotas[spend.quota] {
            Some(calls) => words.number(calls),
            None => words.phrase("docs.unlimited").to_owned(),
        };
        let mut each = Vec::from_iter(
            plans(words, tool).map(|plan| (vec![sentences::plan_title(words, plan)], allowance(plan))),
        );
        if each.iter().all(|(_, value)| *value == each[0].1) {
            each.truncate(1);
            each.iter_mut().for_each(|(titles, _)| titles.clear());
        }
        facts.push((quota_label(words, spend.quota), Inline::text(&sentences::on_plans(words, each))));
    }
    let rates = Vec::from_iter(plans(words, tool).map(|plan| rates_on(words, tool, plan)));
    if rates.iter().any(|rates| !rates.is_empty()) {
        let value = match rates.iter().all(|other| *other == rates[0]) {
            true if rates[0].len() <= MAX_RATES_IN_HEAD => {
                Inline::join(rates[0].iter().map(|rate| Inline::text(&words.rate(rate))), ", ")
            }
            true => words.label("docs.rates.several").linked("", "limits"),
            false => words.label("docs.rates.by_plan").linked("", "limits"),
        };
        facts.push((words.label("docs.plan.rate"), value));
    }
    let shared = tool.limits.shared_in(policy).flat_map(|limit| &limit.concurrency);
    let tightest =
        shared.chain(policy.concurrency.iter().filter(|_| is_counted(tool))).min_by_key(|cap| cap.max);
    if tool.limits.variants().any(|limits| limits.concurrency.is_some()) {
        facts.push((words.label("docs.concurrency"), calls_at_once(words, tool, true)));
    } else if let Some(cap) = tightest {
        let args = [("number", Arg::Number(cap.max.into())), ("scope", Arg::Text(words.scope(cap.per)))];
        facts.push((words.label("docs.concurrency"), words.line("docs.scoped", &args)));
    }
    let timeout = words.locale.format(Arg::Duration(tool.limits.timeout), None);
    facts.push((words.label("docs.time_limit"), Inline::text(&timeout)));
    facts
}

/// The schema has the page size of the most generous plan. This puts that of each plan in its place.
pub fn annotate_page_size(words: Words<'_>, tool: &Tool, arguments: &mut [Field]) {
    let Some(paging) = &tool.limits.paging else { return };
    let name = Inline::code(&paging.size_argument);
    let Some(field) = arguments.iter_mut().find(|field| field.name.html == name.html) else { return };
    let label = notes::note(words, "docs.note.maximum", &Inline::default());
    for note in field.notes.iter_mut().filter(|note| note.html.starts_with(&label.html)) {
        *note = notes::note(
            words,
            "docs.note.maximum",
            &words.inline(&sentences::largest_page(words, tool, paging)),
        );
    }
    field.notes.extend(sentences::depths(words, tool).iter().map(|depth| words.inline(depth)));
}

pub fn section(words: Words<'_>, tool: &Tool) -> Block {
    let (policy, limits) = (&words.catalog.policy, &tool.limits);
    let mut own = Vec::new();
    if limits.cost.max > 0 {
        own.push(sentences::with_price(words, tool, "docs.cost.price"));
    } else if is_said_to_be_free(words, tool) {
        own.push(words.say("docs.cost.none", &[]).into());
    }
    own.extend(sentences::limits(words, tool, Extent::Everything));
    if limits.cost.max > 0 && !policy.plans.is_empty() {
        own.extend(
            sentences::rates(words, "docs.billing.unpaid", &policy.unpaid).into_iter().map(Sentence::from),
        );
    }
    let mut lines = Vec::from_iter(own.iter().map(|sentence| words.inline(sentence)));
    let mut table = PlanTable::new(words, |plan| limits.allows(plan));
    if is_counted(tool) {
        lines.extend(
            sentences::rates(words, "docs.rates.common", &policy.rates)
                .iter()
                .map(|rate| Inline::sentence(rate)),
        );
        lines.extend(policy.concurrency.iter().map(|cap| limits::cap(words, cap)));
        table.rates();
    }
    limits.spends.iter().for_each(|spend| table.quota(spend.quota));
    let more = words.label("docs.limits.counting").linked(&["../", ERRORS_AND_LIMITS].concat(), "limits");
    let main = [Block::bullets(lines)].into_iter().chain(table.finish()).chain([Block::Paragraph(more)]);
    Block::Split { main: main.collect(), aside: Vec::new() }
}
