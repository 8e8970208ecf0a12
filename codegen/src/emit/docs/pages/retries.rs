//! When to retry after an error, by the figures of the limit that gives it, and whether the call was billed.

use std::collections::BTreeSet;
use std::time::Duration;

use toolcat_spec::locale::Arg;
use toolcat_spec::{Builtin, ErrorId};

use super::tool_limits::rates_on;
use crate::emit::docs::inline::Inline;
use crate::emit::docs::sentences;
use crate::emit::docs::words::Words;
use crate::model::{ErrorDef, Tool};

/// The limits on the calls of some tools, each with its error.
pub struct Limits<'a> {
    words: Words<'a>,
    backoffs: BTreeSet<(ErrorId, Duration)>,
    windows: BTreeSet<(ErrorId, Duration)>,
    /// The periods of quotas.
    periods: BTreeSet<(ErrorId, &'static str)>,
}

impl<'a> Limits<'a> {
    pub fn of(words: Words<'a>, tools: &[&Tool]) -> Self {
        let policy = &words.catalog.policy;
        let (mut backoffs, mut windows, mut periods) = (BTreeSet::new(), BTreeSet::new(), BTreeSet::new());
        backoffs.extend(policy.concurrency.iter().map(|cap| (cap.error, cap.backoff)));
        let without_credits =
            policy.plans.iter().flat_map(|plan| plan.rates_without_credits.iter().flatten());
        windows.extend(without_credits.map(|rate| (rate.error, rate.window)));
        for tool in tools {
            let limits = &tool.limits;
            backoffs.extend(
                limits
                    .variants()
                    .filter_map(|limits| limits.concurrency.as_ref().map(|own| (own.error, own.backoff))),
            );
            backoffs.extend(
                limits
                    .shared_in(policy)
                    .flat_map(|limit| &limit.concurrency)
                    .map(|cap| (cap.error, cap.backoff)),
            );
            let rates = (0..policy.plans.len().max(1)).flat_map(|plan| rates_on(words, tool, plan));
            let unpaid = policy.unpaid.iter().filter(|_| limits.cost.max > 0).cloned();
            windows.extend(rates.chain(unpaid).map(|rate| (rate.error, rate.window)));
            // An account with too many kept jobs waits until one expires.
            windows.extend(limits.job.map(|job| (Builtin::RateLimited.id(), job.keep)));
            let quotas = limits.spends.iter().map(|spend| &policy.quotas[spend.quota]);
            periods.extend(quotas.map(|quota| (quota.error, sentences::period(quota.resets))));
        }
        Self { words, backoffs, windows, periods }
    }

    /// "No", "Yes", or how long to wait. After a write has run, the answer depends on its tool.
    pub fn retry(&self, error: ErrorId, tool: Option<&Tool>) -> Inline {
        fn of<T: Copy>(all: &BTreeSet<(ErrorId, T)>, error: ErrorId) -> Vec<T> {
            all.iter().filter(|(own, _)| *own == error).map(|(_, value)| *value).collect()
        }
        let (words, def) = (self.words, self.words.catalog.error(error));
        let has_run = matches!(def.builtin, None | Some(Builtin::Timeout | Builtin::WriteOutcomeUnknown));
        let may_apply_twice =
            has_run && def.retry_safe != Some(true) && tool.is_some_and(|tool| !tool.idempotent);
        if !def.retryable || may_apply_twice {
            return words.label("docs.no");
        }
        match (&of(&self.backoffs, error)[..], &of(&self.windows, error)[..], &of(&self.periods, error)[..]) {
            ([wait], [], []) => words.line("docs.retry.after", &[("wait", Arg::Duration(*wait))]),
            ([least, .., most], [], []) => words.line(
                "docs.retry.between",
                &[("least", Arg::Duration(*least)), ("most", Arg::Duration(*most))],
            ),
            ([], [.., window], []) => words.line("docs.retry.within", &[("window", Arg::Duration(*window))]),
            ([], [], [period]) => words.label(&["docs.retry.", period].concat()),
            _ if def.builtin.is_some_and(|builtin| builtin.details().contains(&"retry_after")) => {
                words.label("docs.retry.told")
            }
            _ => words.label("docs.yes"),
        }
    }
}

pub fn billed(words: Words<'_>, def: &ErrorDef) -> Inline {
    words.label(match def.builtin {
        Some(Builtin::ResultNotKept) => "docs.billed.first",
        Some(Builtin::JobCancelled) => "docs.billed.work",
        _ => "docs.no",
    })
}
