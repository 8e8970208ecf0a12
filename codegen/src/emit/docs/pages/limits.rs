//! The limits: by plan, on rates, quotas, concurrency and time, and of single tools.

use std::collections::BTreeSet;

use toolcat_spec::locale::Arg;
use toolcat_spec::{Binding, Effect, ErrorId, PerPlan, Plan, RateLimit, Scope};

use super::{only_on, table, tool_link};
use crate::emit::docs::document::{Block, Table};
use crate::emit::docs::inline::Inline;
use crate::emit::docs::sentences::{self, Extent};
use crate::emit::docs::words::{self, Sentence, Words};
use crate::model::Tool;
use crate::model::public::{self, Public};

pub fn sections(words: Words<'_>, public: &Public<'_>, blocks: &mut Vec<Block>) {
    blocks.push(words.section(2, "limits"));
    blocks.push(words.paragraph("docs.limits.intro"));
    if words.catalog.site.shared_limits {
        blocks.push(words.paragraph("docs.limits.shared"));
    }
    for (_, tool) in public.tools.iter().filter(|(_, tool)| tool.binding == Binding::Account) {
        blocks.push(Block::Paragraph(words.line("docs.limits.account", &[("name", Arg::Text(&tool.name))])));
    }
    let sections = [
        ("plans", plans(words, public)),
        ("rates", rates(words, public)),
        ("quotas", quotas(words, public)),
        ("concurrency", concurrency(words, public)),
        ("time-limits", time(words, public)),
        ("tool-limits", of_tools(words, public)),
    ];
    for (id, content) in sections.into_iter().filter(|section| !section.1.is_empty()) {
        blocks.push(words.section(3, id));
        blocks.extend(content);
    }
}

/// "`A` or `B`".
fn codes(words: Words<'_>, errors: impl IntoIterator<Item = ErrorId>) -> String {
    let errors: BTreeSet<_> = errors.into_iter().collect();
    words.any_of(errors.into_iter().map(|error| words::code(&words.catalog.error(error).code)))
}

fn plans(words: Words<'_>, public: &Public<'_>) -> Vec<Block> {
    let (catalog, plans) = (words.catalog, &words.catalog.policy.plans);
    let mut rows = Vec::new();
    let mut row = |label: Inline, cell: &dyn Fn(usize, &Plan) -> Inline| {
        let cells = plans.iter().enumerate().map(|(at, plan)| cell(at, plan));
        rows.push([label].into_iter().chain(cells).collect::<Vec<_>>().into());
    };
    let number = |number: u64| Inline::text(&words.number(number));
    if plans.iter().any(|plan| !plan.rates.is_empty() || plan.rates_without_credits.is_some()) {
        row(words.label("docs.plan.rate"), &|_, plan| rate_cell(words, &plan.rates));
    }
    if plans.iter().any(|plan| plan.rates_without_credits.is_some()) {
        row(words.label("docs.plan.rate_without_credits"), &|_, plan| {
            rate_cell(words, plan.rates_without_credits.as_ref().unwrap_or(&plan.rates))
        });
    }
    for &at in &public.quotas {
        let (quota, title) = (&catalog.policy.quotas[at], catalog.quota_titles[at].as_ref());
        let id = ["docs.plan.quota.", sentences::period(quota.resets)].concat();
        let text = words.say(&id, &[("quota", Arg::Text(words.title_or(title, &quota.name)))]);
        row(words.inline(&Sentence { text, untranslated: words.lacks(title) }), &|_, plan| {
            plan.quotas[at].map_or_else(|| words.label("docs.unlimited"), number)
        });
    }
    if plans.iter().any(|plan| plan.starting_credits > 0) {
        row(words.label("docs.plan.starting_credits"), &|_, plan| number(plan.starting_credits));
    }
    if plans.iter().any(|plan| plan.monthly_credits > 0) {
        row(words.label("docs.plan.monthly_credits"), &|_, plan| number(plan.monthly_credits));
    }
    for (_, tool) in &public.tools {
        let Some(paging) = &tool.limits.paging else { continue };
        let name = ("name", Arg::Text(&tool.name));
        if let PerPlan::Each(sizes) = &paging.max {
            row(words.line("docs.plan.page_size", &[name]), &|at, _| number(sizes[at]));
        }
        for (nth, depth) in paging.depth.iter().enumerate() {
            let id = ["docs.plan.depth.", sentences::depth_case(&paging.depth, nth)].concat();
            let when = sentences::condition(words, &depth.when);
            row(words.line(&id, &[name, ("condition", Arg::Text(&when))]), &|at, _| number(depth.max.on(at)));
        }
    }
    let Some(first) = plans.first().filter(|_| !rows.is_empty()) else { return Vec::new() };
    let titles =
        plans.iter().zip(&catalog.plan_titles).map(|(plan, title)| words.title(title.as_ref(), &plan.name));
    let head = [words.label("docs.plan.limit")].into_iter().chain(titles).collect();
    let default = Arg::Text(words.title_or(catalog.plan_titles[0].as_ref(), &first.name));
    vec![
        Block::Table(Table { class: "plans", head, rows }),
        Block::Paragraph(words.line("docs.plan.default", &[("plan", default)])),
    ]
}

fn rate_cell(words: Words<'_>, rates: &[RateLimit]) -> Inline {
    let Some(first) = rates.first() else { return words.label("docs.unlimited") };
    let mut cell = Inline::default();
    for rate in rates {
        cell.push_text(&words.rate(rate));
        cell.push_break();
    }
    cell.push(&Inline::text(&format!("({})", words.scope(first.per))).in_span("class=\"quiet\""));
    cell
}

fn rates(words: Words<'_>, public: &Public<'_>) -> Vec<Block> {
    let policy = &words.catalog.policy;
    let of_tools = public.tools.iter().flat_map(|(_, tool)| &tool.limits.rates);
    let of_groups = public.shared_limits.iter().flat_map(|limit| &limit.rates);
    let all: Vec<_> = public::common_rates(words.catalog).chain(of_groups).chain(of_tools).collect();
    if all.is_empty() {
        return Vec::new();
    }
    let mut stated = sentences::rates(words, "docs.rates.common", &policy.rates);
    stated.extend(public.shared_limits.iter().flat_map(|limit| sentences::shared_rates(words, limit)));
    let mut lines: Vec<_> = stated.iter().map(|sentence| Inline::sentence(sentence)).collect();
    lines.push(words.label("docs.rates.window"));
    let errors: BTreeSet<_> = all.iter().map(|rate| rate.error).collect();
    for error in errors {
        let status = words.catalog.error(error).http_status.to_string();
        let args = [("code", words.error_code(error)), ("status", Arg::Text(&status))];
        lines.push(words.line("docs.rates.refusal", &args));
    }
    if policy.plans.iter().any(|plan| plan.rates.is_empty() && plan.rates_without_credits.is_some()) {
        lines.push(words.label("docs.rates.by_balance"));
    }
    for (scope, id) in [(Scope::Account, "docs.rates.account"), (Scope::Token, "docs.rates.token")] {
        if all.iter().any(|rate| rate.per == scope) {
            lines.push(words.label(id));
        }
    }
    vec![Block::bullets(lines)]
}

fn quotas(words: Words<'_>, public: &Public<'_>) -> Vec<Block> {
    let catalog = words.catalog;
    let line = |at: &usize| {
        let (quota, title) = (&catalog.policy.quotas[*at], catalog.quota_titles[*at].as_ref());
        let args = [
            ("quota", Arg::Text(words.title_or(title, &quota.name))),
            ("code", words.error_code(quota.error)),
        ];
        let text = words.say(&["docs.quota.", sentences::period(quota.resets)].concat(), &args);
        words.inline(&Sentence { text, untranslated: words.lacks(title) })
    };
    let mut lines: Vec<_> = public.quotas.iter().map(line).collect();
    if lines.is_empty() {
        return Vec::new();
    }
    lines.push(words.label("docs.quota.spending"));
    if public.any_tool(|tool| tool.limits.spends.len() > 1) {
        lines.push(words.label("docs.quota.several"));
    }
    vec![Block::bullets(lines)]
}

fn concurrency(words: Words<'_>, public: &Public<'_>) -> Vec<Block> {
    let (policy, defaults) = (&words.catalog.policy, &words.catalog.defaults);
    let limited: Vec<_> =
        public.tools.iter().filter_map(|(_, tool)| tool.limits.concurrency.as_ref()).collect();
    let most =
        |max: u32, per| [("calls", Arg::Count(max.into(), "call")), ("scope", Arg::Text(words.scope(per)))];
    let mut lines = Vec::new();
    for cap in &policy.concurrency {
        let [calls, scope] = most(cap.max, cap.per);
        lines
            .push(words.line("docs.concurrency.cap", &[calls, scope, ("code", words.error_code(cap.error))]));
    }
    let of_groups = public.shared_limits.iter().flat_map(|limit| sentences::shared_concurrency(words, limit));
    lines.extend(of_groups.map(|sentence| Inline::sentence(&sentence)));
    if !lines.is_empty() && limited.iter().any(|concurrency| !concurrency.queue.is_zero()) {
        lines.push(words.label("docs.concurrency.waiting"));
    }
    if let Some((max, per)) = defaults.concurrency.filter(|_| !limited.is_empty()) {
        lines.push(words.line("docs.concurrency.default", &most(max, per)));
    }
    if !limited.is_empty() {
        let id =
            if defaults.queue.is_zero() { "docs.concurrency.no_queue" } else { "docs.concurrency.queue" };
        let codes = codes(words, limited.iter().map(|concurrency| concurrency.error));
        let (wait, backoff) = (Arg::Duration(defaults.queue), Arg::Duration(defaults.backoff));
        lines.push(words.line(id, &[("wait", wait), ("codes", Arg::Text(&codes))]));
        lines.push(words.line("docs.concurrency.backoff", &[("wait", backoff)]));
    }
    lines.extend(shared_lanes(words, public));
    let lanes_by_session =
        limited.iter().any(|concurrency| policy.lanes[concurrency.lane].per == Scope::Session);
    let caps_by_session = policy.concurrency.iter().any(|cap| cap.per == Scope::Session);
    let session = [
        (lanes_by_session || caps_by_session, "docs.concurrency.session"),
        (lanes_by_session, "docs.concurrency.stateless_tool"),
        (caps_by_session, "docs.concurrency.stateless_cap"),
    ];
    lines.extend(session.into_iter().filter(|line| line.0).map(|line| words.label(line.1)));
    if lines.is_empty() { Vec::new() } else { vec![Block::bullets(lines)] }
}

fn shared_lanes(words: Words<'_>, public: &Public<'_>) -> impl Iterator<Item = Inline> {
    let lanes = &words.catalog.policy.lanes;
    let mut users = vec![Vec::new(); lanes.len()];
    for (_, tool) in &public.tools {
        if let Some(concurrency) = tool.limits.concurrency.as_ref().filter(|c| lanes[c.lane].shared) {
            users[concurrency.lane].push(words::code(&tool.name));
        }
    }
    users.into_iter().enumerate().filter(|(_, tools)| tools.len() > 1).map(move |(lane, tools)| {
        let args = [("tools", Arg::Text(&words.all_of(tools))), ("lane", Arg::Text(&lanes[lane].name))];
        words.line("docs.concurrency.lane", &args)
    })
}

fn time(words: Words<'_>, public: &Public<'_>) -> Vec<Block> {
    let timeout = Arg::Duration(words.catalog.defaults.timeout);
    let mut lines = vec![words.line("docs.time.default", &[("timeout", timeout)])];
    for (reads, id) in [(true, "docs.time.read"), (false, "docs.time.write")] {
        let tools = public.tools.iter().filter(|(_, tool)| (tool.effect == Effect::Read) == reads);
        let codes = codes(words, tools.map(|(_, tool)| tool.limits.timeout_error));
        if !codes.is_empty() {
            lines.push(words.line(id, &[("codes", Arg::Text(&codes))]));
        }
    }
    vec![Block::bullets(lines)]
}

fn of_tools(words: Words<'_>, public: &Public<'_>) -> Vec<Block> {
    let catalog = words.catalog;
    let endpoints = public::endpoints(catalog);
    let row = |&(at, tool): &(usize, &Tool)| {
        let mut all = sentences::limits(words, tool, Extent::Particular);
        all.extend(list_bounds(words, tool).map(Sentence::from));
        let serving = public::serving(&endpoints, at);
        // That a narrower endpoint leaves a tool out is no limit worth a row.
        if serving.first() != endpoints.first() {
            all.extend(only_on(words, tool, &serving).map(Sentence::from));
        }
        let text = Inline::join(all.iter().map(|sentence| words.inline(sentence)), " ");
        (!text.is_empty()).then(|| vec![tool_link(tool), text])
    };
    let rows: Vec<_> = public.tools.iter().filter_map(row).collect();
    if rows.is_empty() {
        return Vec::new();
    }
    let mut blocks = vec![table(words, &["docs.tool", "docs.section.limits"], rows)];
    let paged = || public.tools.iter().filter_map(|(_, tool)| tool.limits.paging.as_ref());
    if paged().next().is_some() {
        blocks.push(words.paragraph("docs.paging.range"));
    }
    if paged().any(|paging| !paging.depth.is_empty()) {
        let code = words.error_code(toolcat_spec::Builtin::PageTooDeep.id());
        blocks.push(Block::Paragraph(words.line("docs.paging.depth", &[("code", code)])));
    }
    blocks
}

/// How many items each list among a tool's arguments takes, where that is more than "some".
fn list_bounds(words: Words<'_>, tool: &Tool) -> impl Iterator<Item = String> {
    tool.input.map("properties").iter().filter_map(move |(name, schema)| {
        let bound = |keyword| schema.number(keyword)?.as_u64();
        let (least, most) = (bound("minItems").filter(|least| *least > 1), bound("maxItems"));
        let id = match (least, most) {
            (None, None) => return None,
            (Some(_), None) => "docs.items.least",
            (None, Some(_)) => "docs.items.most",
            (Some(_), Some(_)) => "docs.items.between",
        };
        let (items, least) = (Arg::Count(most.or(least)?, "item"), Arg::Number(least.unwrap_or(0)));
        Some(words.say(id, &[("name", Arg::Text(name)), ("items", items), ("least", least)]))
    })
}
