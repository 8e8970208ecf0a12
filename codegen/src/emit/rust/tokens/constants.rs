//! A tool's limits and figures, as constants for its handler.

use std::time::Duration;

use proc_macro2::{Literal, TokenStream};
use quote::quote;
use toolcat_spec::locale::Arg;
use toolcat_spec::{Paging, PerPlan, Scope, ToolLimits};

use super::{doc, ident};
use crate::emit::rust::names::{Case, Namespace};
use crate::model::{Catalog, ConstantValue, Tool};

/// The names that limits have. A manifest's constant never takes one, even of a limit it lacks.
const LIMITS: [&str; 13] = [
    "CONCURRENCY",
    "CREDITS",
    "CREDITS_PER_UNIT",
    "DEFAULT_PAGE_SIZE",
    "MAX_CREDITS",
    "MAX_PAGE_DEPTH",
    "MAX_PAGE_SIZE",
    "MAX_PAGE_SIZE_BY_PLAN",
    "MIN_PAGE_SIZE",
    "NAME",
    "QUEUE",
    "RATES",
    "TIMEOUT",
];

pub(super) fn constants(catalog: &Catalog, tool: &Tool) -> TokenStream {
    let (name, limits) = (&tool.name, &tool.limits);
    let about =
        if tool.kind.is_tool() { "The tool's name on the wire." } else { "Its name in logs and ledgers." };
    let mut all = constant("NAME", about, quote!(&str), quote!(#name));
    // A figure that differs by plan has no constant, as it would be wrong for some callers.
    let lane_of =
        |limits: &ToolLimits| limits.concurrency.as_ref().map(|own| &catalog.policy.lanes[own.lane]);
    let is_common = |same: &dyn Fn(&ToolLimits) -> bool| limits.variants().all(|other| same(&other));
    if let Some((concurrency, lane)) = limits.concurrency.as_ref().zip(lane_of(limits))
        && is_common(&|other| lane_of(other) == Some(lane))
    {
        let doc = format!("The most calls that run at once, {}.", per(lane.per));
        all.extend(constant("CONCURRENCY", &doc, quote!(u32), integer(lane.max.into())));
        all.extend(span("QUEUE", "How long a call waits for a slot.", concurrency.queue));
    }
    all.extend(span("TIMEOUT", "When the handler is stopped.", limits.timeout));
    if let Some(first) = limits.rates.first().filter(|_| is_common(&|other| other.rates == limits.rates)) {
        let doc = format!("The most calls of this tool in each span of time, {}.", per(first.per));
        let calls = limits.rates.iter().map(|rate| integer(rate.calls.into()));
        let windows = limits.rates.iter().map(|rate| duration(rate.window));
        all.extend(constant(
            "RATES",
            &doc,
            quote!(&[(u32, std::time::Duration)]),
            quote!(&[#((#calls, #windows)),*]),
        ));
    }
    let has_one_price = is_common(&|other| other.cost == limits.cost);
    all.extend(has_one_price.then(|| count("CREDITS", "What a call that succeeds costs.", limits.cost.base)));
    if has_one_price && limits.cost.each > 0 {
        all.extend(count(
            "CREDITS_PER_UNIT",
            "What each unit of reported work adds to the cost.",
            limits.cost.each,
        ));
        all.extend(count("MAX_CREDITS", "The most that a call costs.", limits.cost.max));
    }
    all.extend(limits.paging.iter().map(|paging| page_limits(catalog, paging)));

    let names = Namespace::new(Case::Constant, &LIMITS).claim_all(tool.constants.iter().map(|it| &*it.name));
    for (constant, name) in tool.constants.iter().zip(names) {
        let doc = |value| doc::markdown(&catalog.locales[0].fill(&constant.text.source, &[("value", value)]));
        all.extend(match constant.value {
            ConstantValue::Number(number) => count(&name, &doc(Arg::Number(number)), number),
            ConstantValue::Duration(length) => span(&name, &doc(Arg::Duration(length)), length),
        });
    }
    all
}

fn page_limits(catalog: &Catalog, paging: &Paging) -> TokenStream {
    let mut all = count("MIN_PAGE_SIZE", "The smallest page size.", paging.min);
    all.extend(count("DEFAULT_PAGE_SIZE", "The page size of a call that names none.", paging.default));
    all.extend(count("MAX_PAGE_SIZE", "The largest page size, on any plan.", paging.max.highest()));
    if let PerPlan::Each(sizes) = &paging.max {
        let plans = catalog.policy.plans.iter().map(|plan| &plan.name);
        let sizes = sizes.iter().copied().map(integer);
        let doc = "Each plan's name and its largest page size.";
        all.extend(constant(
            "MAX_PAGE_SIZE_BY_PLAN",
            doc,
            quote!(&[(&str, u64)]),
            quote!(&[#((#plans, #sizes)),*]),
        ));
    }
    if let Some(depth) = paging.depth.iter().map(|depth| depth.max.highest()).max() {
        all.extend(count("MAX_PAGE_DEPTH", "The highest of the caps on page number × page size.", depth));
    }
    all
}

fn per(scope: Scope) -> &'static str {
    match scope {
        Scope::Session => "per MCP session",
        Scope::Token => "per access token",
        Scope::Account => "per account",
        Scope::Server => "over all callers",
    }
}

fn constant(name: &str, doc: &str, ty: TokenStream, value: TokenStream) -> TokenStream {
    let (name, doc) = (ident(name), doc::own(doc));
    quote!(#doc pub const #name: #ty = #value;)
}

fn count(name: &str, doc: &str, value: u64) -> TokenStream {
    constant(name, doc, quote!(u64), integer(value))
}

fn span(name: &str, doc: &str, value: Duration) -> TokenStream {
    constant(name, doc, quote!(std::time::Duration), duration(value))
}

fn integer(value: u64) -> TokenStream {
    let literal = Literal::u64_unsuffixed(value);
    quote!(#literal)
}

/// A manifest's durations are whole milliseconds.
fn duration(value: Duration) -> TokenStream {
    let (seconds, millis) = (integer(value.as_secs()), Literal::u128_unsuffixed(value.as_millis()));
    match value.subsec_millis() {
        0 => quote!(std::time::Duration::from_secs(#seconds)),
        _ => quote!(std::time::Duration::from_millis(#millis)),
    }
}
