//! The limits: by plan, on rates, quotas, concurrency and time, and of single tools.
//!
//! The figures go in the summary that leads the page. How they are counted goes in the `rules` further down.

use std::collections::BTreeSet;

use toolcat_spec::locale::Arg;
use toolcat_spec::{Binding, ConcurrencyCap, Effect, ErrorId, Scope};

use super::plans::PlanTable;
use super::{table, tool_link};
use crate::emit::docs::document::Block;
use crate::emit::docs::inline::Inline;
use crate::emit::docs::sentences::{self, Extent};
use crate::emit::docs::words::{self, Sentence, Words};
use crate::model::Tool;
use crate::model::public::{self, Public};

pub fn summary(words: Words<'_>, public: &Public<'_>, blocks: &mut Vec<Block>, rules: &mut Vec<Inline>) {
    let catalog = words.catalog;
    let mut intro = vec![words.label("docs.limits.intro")];
    if catalog.site.shared_limits {
        intro.push(words.label(if catalog.has_credits() {
            "docs.limits.shared"
        } else {
            "docs.limits.shared.no_credits"
        }));
    }
    for (_, tool) in public.tools.iter().filter(|(_, tool)| tool.binding == Binding::Account) {
        intro.push(words.line("docs.limits.account", &[("name", Arg::Text(&tool.name))]));
    }
    blocks.push(Block::Paragraph(Inline::join(intro, " ")));
    let plans = plans(words, public);
    blocks.extend(plans.first().map(|_| words.section(3, "plans")).into_iter().chain(plans));
    let sections = [
        ("rates", rates(words, public, rules)),
        ("quotas", quotas(words, public, rules)),
        ("concurrency", concurrency(words, public, rules)),
        ("time-limits", time(words, public, rules)),
    ];
    for (id, lines) in sections.into_iter().filter(|section| !section.1.is_empty()) {
        blocks.extend([words.section(3, id), Block::bullets(lines)]);
    }
}

/// "`A` or `B`".
fn codes(words: Words<'_>, errors: impl IntoIterator<Item = ErrorId>) -> String {
    let errors: BTreeSet<_> = errors.into_iter().collect();
    words.any_of(errors.into_iter().map(|error| words::code(&words.catalog.error(error).code)))
}

fn plans(words: Words<'_>, public: &Public<'_>) -> Vec<Block> {
    let mut table = PlanTable::new(words, |_| true);
    table.rates();
    public.quotas.iter().for_each(|quota| table.quota(*quota));
    table.credits();
    public.tools.iter().for_each(|(_, tool)| table.paging(tool));
    let Some(table) = table.finish() else { return Vec::new() };
    let default = [("plan", Arg::Text(sentences::plan_title(words, 0)))];
    vec![table, Block::Paragraph(words.line("docs.plan.default", &default))]
}

fn rates(words: Words<'_>, public: &Public<'_>, rules: &mut Vec<Inline>) -> Vec<Inline> {
    let policy = &words.catalog.policy;
    let of_tools = public.tools.iter().flat_map(|(_, tool)| {
        tool.limits.rates.iter().chain(tool.limits.by_plan.iter().flatten().flat_map(|terms| &terms.rates))
    });
    let of_groups = public.shared_limits.iter().flat_map(|limit| &limit.rates);
    let all: Vec<_> = public::common_rates(words.catalog).chain(of_groups).chain(of_tools).collect();
    if all.is_empty() {
        return Vec::new();
    }
    let mut stated = sentences::rates(words, "docs.rates.common", &policy.rates);
    stated.extend(public.shared_limits.iter().flat_map(|limit| sentences::shared_rates(words, limit)));
    let mut lines: Vec<_> = stated.iter().map(|sentence| Inline::sentence(sentence)).collect();
    let codes = codes(words, all.iter().map(|rate| rate.error));
    lines.push(words.line("docs.rates.over", &[("codes", Arg::Text(&codes))]));
    let counts_per = |scope| all.iter().any(|rate| rate.per == scope);
    let by_balance =
        policy.plans.iter().any(|plan| plan.rates.is_empty() && plan.rates_without_credits.is_some());
    let has_oauth = words.catalog.site.access.is_some_and(|access| access.oauth);
    let applying = [
        (true, "docs.rates.window"),
        (by_balance, "docs.rates.by_balance"),
        (counts_per(Scope::Account), "docs.rates.account"),
        (counts_per(Scope::Token) && has_oauth, "docs.rates.token"),
    ];
    rules.extend(applying.into_iter().filter(|rule| rule.0).map(|rule| words.label(rule.1)));
    lines
}

fn quotas(words: Words<'_>, public: &Public<'_>, rules: &mut Vec<Inline>) -> Vec<Inline> {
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
    rules.extend(public.quotas.first().map(|_| words.label("docs.quota.spending")));
    if public.any_tool(|tool| tool.limits.spends.len() > 1) {
        rules.push(words.label("docs.quota.several"));
    }
    public.quotas.iter().map(line).collect()
}

/// The sentence on a limit of calls at once over all tools.
pub fn cap(words: Words<'_>, cap: &ConcurrencyCap) -> Inline {
    let (calls, scope) = (Arg::Count(cap.max.into(), "call"), Arg::Text(words.scope(cap.per)));
    words.line(
        "docs.concurrency.cap",
        &[("calls", calls), ("scope", scope), ("code", words.error_code(cap.error))],
    )
}

fn concurrency(words: Words<'_>, public: &Public<'_>, rules: &mut Vec<Inline>) -> Vec<Inline> {
    let (policy, defaults) = (&words.catalog.policy, &words.catalog.defaults);
    let limited: Vec<_> =
        public.tools.iter().filter_map(|(_, tool)| tool.limits.concurrency.as_ref()).collect();
    let mut lines = Vec::from_iter(policy.concurrency.iter().map(|own| cap(words, own)));
    let of_groups = public.shared_limits.iter().flat_map(|limit| sentences::shared_concurrency(words, limit));
    lines.extend(of_groups.map(|sentence| Inline::sentence(&sentence)));
    if !lines.is_empty() && limited.iter().any(|concurrency| !concurrency.queue.is_zero()) {
        rules.push(words.label("docs.concurrency.waiting"));
    }
    if let Some((max, per)) = defaults.concurrency.filter(|_| !limited.is_empty()) {
        let most = [("calls", Arg::Count(max.into(), "call")), ("scope", Arg::Text(words.scope(per)))];
        lines.push(words.line("docs.concurrency.default", &most));
    }
    if !limited.is_empty() {
        let id =
            if defaults.queue.is_zero() { "docs.concurrency.no_queue" } else { "docs.concurrency.queue" };
        let codes = codes(words, limited.iter().map(|concurrency| concurrency.error));
        lines.push(words.line(id, &[("wait", Arg::Duration(defaults.queue)), ("codes", Arg::Text(&codes))]));
    }
    rules.extend(shared_lanes(words, public));
    let lanes_by_session =
        limited.iter().any(|concurrency| policy.lanes[concurrency.lane].per == Scope::Session);
    let caps_by_session = policy.concurrency.iter().any(|cap| cap.per == Scope::Session);
    let session = [
        (lanes_by_session || caps_by_session, "docs.concurrency.session"),
        (lanes_by_session, "docs.concurrency.stateless_tool"),
        (caps_by_session, "docs.concurrency.stateless_cap"),
    ];
    rules.extend(session.into_iter().filter(|line| line.0).map(|line| words.label(line.1)));
    lines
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

fn time(words: Words<'_>, public: &Public<'_>, rules: &mut Vec<Inline>) -> Vec<Inline> {
    let timeout = Arg::Duration(words.catalog.defaults.timeout);
    for (reads, id) in [(true, "docs.time.read"), (false, "docs.time.write")] {
        let tools = public.tools.iter().filter(|(_, tool)| (tool.effect == Effect::Read) == reads);
        let codes = codes(words, tools.map(|(_, tool)| tool.limits.timeout_error));
        if !codes.is_empty() {
            rules.push(words.line(id, &[("codes", Arg::Text(&codes))]));
        }
    }
    vec![words.line("docs.time.default", &[("timeout", timeout)])]
}

pub fn of_tools(words: Words<'_>, public: &Public<'_>, blocks: &mut Vec<Block>) {
    let catalog = words.catalog;
    let endpoints = public::endpoints(catalog);
    let row = |&(at, tool): &(usize, &Tool)| {
        let mut all = sentences::limits(words, tool, Extent::Particular);
        all.extend(list_bounds(words, tool).map(Sentence::from));
        let serving = public::serving(&endpoints, at);
        // That a narrower endpoint leaves a tool out is no limit worth a row.
        if serving.first().is_some_and(|first| Some(first) != endpoints.first()) {
            let paths = words.all_of(serving.iter().map(|endpoint| words::code(&endpoint.path)));
            all.push(
                words.say(&words.about(tool.kind, "docs.only_on"), &[("paths", Arg::Text(&paths))]).into(),
            );
        }
        let text = Inline::join(all.iter().map(|sentence| words.inline(sentence)), " ");
        (!text.is_empty()).then(|| vec![tool_link(tool), text])
    };
    let rows: Vec<_> = public.tools.iter().filter_map(row).collect();
    if rows.is_empty() {
        return;
    }
    blocks
        .extend([words.section(3, "tool-limits"), table(words, &["docs.tool", "docs.section.limits"], rows)]);
    let paged = || public.tools.iter().filter_map(|(_, tool)| tool.limits.paging.as_ref());
    if paged().next().is_some() {
        blocks.push(words.paragraph("docs.paging.range"));
    }
    if paged().any(|paging| !paging.depth.is_empty()) {
        let code = words.error_code(toolcat_spec::Builtin::PageTooDeep.id());
        blocks.push(Block::Paragraph(words.line("docs.paging.depth", &[("code", code)])));
    }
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
