//! Tables of limits with a column for each plan.

use toolcat_spec::locale::Arg;
use toolcat_spec::{PerPlan, Plan, RateLimit};

use crate::emit::docs::document::{Block, Row, Table};
use crate::emit::docs::inline::Inline;
use crate::emit::docs::sentences;
use crate::emit::docs::words::{Sentence, Words};
use crate::model::Tool;

pub struct PlanTable<'a> {
    words: Words<'a>,
    /// The plans that have a column, each with its position.
    plans: Vec<(usize, &'a Plan)>,
    rows: Vec<Row>,
}

impl<'a> PlanTable<'a> {
    pub fn new(words: Words<'a>, has_column: impl Fn(usize) -> bool) -> Self {
        let plans = words.catalog.policy.plans.iter().enumerate().filter(|(at, _)| has_column(*at));
        Self { words, plans: plans.collect(), rows: Vec::new() }
    }

    fn row(&mut self, label: Inline, mut cell: impl FnMut(usize, &'a Plan) -> Inline) {
        let cells = self.plans.iter().map(|(at, plan)| cell(*at, plan));
        self.rows.push(Vec::from_iter([label].into_iter().chain(cells)).into());
    }

    fn numbers(&mut self, label: Inline, number: impl Fn(usize, &Plan) -> Option<u64>) {
        let words = self.words;
        let write = |number: u64| Inline::text(&words.number(number));
        self.row(label, |at, plan| number(at, plan).map_or_else(|| words.label("docs.unlimited"), write));
    }

    /// The plans' rates over all tools. Rates that an earlier cell has are not written again.
    pub fn rates(&mut self) {
        let words = self.words;
        let mut written: Vec<(usize, Inline)> = Vec::new();
        let mut cell = |plan: usize, rates: &[RateLimit], is_usual: bool| {
            let Some(first) = rates.first() else { return words.label("docs.unlimited") };
            let mut cell = Inline::default();
            for rate in rates {
                cell.push_text(&words.rate(rate));
                cell.push_break();
            }
            match written.iter().find(|(_, other)| rates.len() > 1 && other.html == cell.html) {
                Some((same, _)) => {
                    cell = words
                        .line("docs.plan.same", &[("plan", Arg::Text(sentences::plan_title(words, *same)))]);
                    cell.push_break();
                }
                None => written.extend(is_usual.then(|| (plan, cell.clone()))),
            }
            cell.push(&Inline::text(&format!("({})", words.scope(first.per))).in_span("class=\"quiet\""));
            cell
        };
        let changes =
            |plan: &'a Plan| plan.rates_without_credits.as_ref().filter(|rates| **rates != plan.rates);
        let any_changes = self.plans.iter().any(|(_, plan)| changes(plan).is_some());
        if any_changes || self.plans.iter().any(|(_, plan)| !plan.rates.is_empty()) {
            self.row(words.label("docs.plan.rate"), |at, plan| cell(at, &plan.rates, true));
        }
        if any_changes {
            self.row(words.label("docs.plan.rate_without_credits"), |at, plan| {
                changes(plan)
                    .map_or_else(|| words.label("docs.plan.unchanged"), |rates| cell(at, rates, false))
            });
        }
    }

    /// The quota at this position of the catalog's.
    pub fn quota(&mut self, at: usize) {
        self.numbers(quota_label(self.words, at), |_, plan| plan.quotas[at]);
    }

    pub fn credits(&mut self) {
        if self.plans.iter().any(|(_, plan)| plan.starting_credits > 0) {
            self.numbers(self.words.label("docs.plan.starting_credits"), |_, plan| {
                Some(plan.starting_credits)
            });
        }
        if self.plans.iter().any(|(_, plan)| plan.monthly_credits > 0) {
            self.numbers(self.words.label("docs.plan.monthly_credits"), |_, plan| Some(plan.monthly_credits));
        }
    }

    pub fn paging(&mut self, tool: &Tool) {
        let (words, name) = (self.words, ("name", Arg::Text(&tool.name)));
        let Some(paging) = &tool.limits.paging else { return };
        if let PerPlan::Each(sizes) = &paging.max {
            self.numbers(words.line("docs.plan.page_size", &[name]), |at, _| Some(sizes[at]));
        }
        for (nth, depth) in paging.depth.iter().enumerate() {
            let id = ["docs.plan.depth.", sentences::depth_case(&paging.depth, nth)].concat();
            let when = sentences::condition(words, &depth.when);
            self.numbers(words.line(&id, &[name, ("condition", Arg::Text(&when))]), |at, _| {
                Some(depth.max.on(at))
            });
        }
    }

    /// `None` if it has no row, or no plan.
    pub fn finish(self) -> Option<Block> {
        let Self { words, plans, rows } = self;
        let titles =
            plans.iter().map(|(at, plan)| words.title(words.catalog.plan_titles[*at].as_ref(), &plan.name));
        let head = [words.label("docs.plan.limit")].into_iter().chain(titles).collect();
        (!rows.is_empty() && !plans.is_empty())
            .then(|| Block::Table(Table { class: "plans", head, rows, ..Table::default() }))
    }
}

/// "Daily quota “Searches”".
pub fn quota_label(words: Words<'_>, at: usize) -> Inline {
    let (quota, title) = (&words.catalog.policy.quotas[at], words.catalog.quota_titles[at].as_ref());
    let id = ["docs.plan.quota.", sentences::period(quota.resets)].concat();
    let text = words.say(&id, &[("quota", Arg::Text(words.title_or(title, &quota.name)))]);
    words.inline(&Sentence { text, untranslated: words.lacks(title) })
}
