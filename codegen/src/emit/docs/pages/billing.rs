//! What calls cost, and what each way of ending one spends.

use toolcat_spec::locale::Arg;
use toolcat_spec::{Builtin, Cost, Effect};

use super::{HOME, table, tool_link};
use crate::emit::docs::document::Block;
use crate::emit::docs::inline::Inline;
use crate::emit::docs::sentences;
use crate::emit::docs::words::Words;
use crate::model::public::{self, Public};

/// Whether any public tool has a price, and whether accounts pay it.
fn priced_and_billed(words: Words<'_>, public: &Public<'_>) -> (bool, bool) {
    let priced = public.any_tool(|tool| tool.limits.cost.max > 0);
    (priced, priced && !words.catalog.policy.plans.is_empty())
}

pub fn summary(words: Words<'_>, public: &Public<'_>, blocks: &mut Vec<Block>, rules: &mut Vec<Inline>) {
    let (priced, billed) = priced_and_billed(words, public);
    if !priced {
        return;
    }
    let base = words.catalog.defaults.credits;
    let id = if base == 0 { "docs.billing.no_base" } else { "docs.billing.base" };
    let all = words.label("docs.billing.all").linked(HOME, "tools");
    let mut lines =
        vec![Inline::join([words.line(id, &[("credits", Arg::Count(base, "credit"))]), all], " ")];
    if billed {
        let error = Builtin::InsufficientCredits.id();
        let status = words.catalog.error(error).http_status.to_string();
        let args = [("code", words.error_code(error)), ("status", Arg::Text(&status))];
        lines.extend([words.label("docs.billing.reserved"), words.line("docs.billing.short", &args)]);
        lines.push(words.label("docs.billing.repeat"));
        rules.extend(fine_print(words, public));
    } else {
        lines.push(words.label("docs.billing.unbilled"));
    }
    blocks.extend([words.section(3, "billing"), Block::bullets(lines)]);
}

/// The prices above the base, and what each way of ending a call spends.
pub fn tables(words: Words<'_>, public: &Public<'_>, blocks: &mut Vec<Block>) {
    let (catalog, (_, billed)) = (words.catalog, priced_and_billed(words, public));
    let dearer = public.tools.iter().filter(|(_, tool)| sentences::surcharge(words, tool).is_some());
    let rows = Vec::from_iter(
        dearer.map(|(_, tool)| vec![tool_link(tool), words.inline(&sentences::price(words, tool))]),
    );
    if !rows.is_empty() {
        blocks.extend([words.section(3, "prices"), table(words, &["docs.tool", "docs.cost"], rows)]);
    }

    let rated =
        public::common_rates(catalog).next().is_some() || public.any_tool(|t| !t.limits.rates.is_empty());
    let columns = [
        (true, "docs.ending"),
        (billed, "docs.ending.credits"),
        (!public.quotas.is_empty(), "docs.ending.quota"),
        (rated, "docs.plan.rate"),
    ];
    let kept = |cells: [&'static str; 4]| -> Vec<_> {
        cells.into_iter().zip(columns).filter(|(_, column)| column.0).map(|(cell, _)| cell).collect()
    };
    let head = kept(columns.map(|column| column.1));
    if head.len() == 1 {
        return;
    }
    let (spent, unspent, counted) = ("docs.ending.spent", "docs.ending.unspent", "docs.ending.counted");
    let refused =
        if public.notices.is_empty() { "docs.ending.refused" } else { "docs.ending.refused_or_notice" };
    let writes = public.any_tool(|tool| tool.effect != Effect::Read);
    let success = if writes { "docs.ending.success_or_write" } else { "docs.ending.success" };
    let mut rows = vec![
        [refused, "docs.ending.unbilled", unspent, "docs.ending.uncounted"],
        [success, "docs.ending.charged", spent, counted],
        ["docs.ending.failed", "docs.ending.unbilled", "docs.ending.returned", counted],
    ];
    if public.any_tool(|tool| tool.effect == Effect::Read) {
        rows.insert(2, ["docs.ending.cancelled", "docs.ending.work", spent, counted]);
    }
    blocks.push(words.section(3, "spending"));
    blocks.push(table(words, &head, rows.into_iter().map(|row| words.labels(&kept(row)))));
    if billed && writes {
        blocks.push(words.paragraph("docs.ending.unknown"));
    }
}

fn fine_print(words: Words<'_>, public: &Public<'_>) -> Vec<Inline> {
    let (policy, mut lines) = (&words.catalog.policy, Vec::new());
    let any_price =
        |test: fn(Cost) -> bool| public.any_tool(|tool| tool.limits.variants().any(|it| test(it.cost)));
    if any_price(|cost| cost.reserved() < cost.max) {
        lines.push(words.label("docs.billing.reserve"));
    } else if any_price(|cost| cost.each > 0) {
        lines.push(words.label("docs.billing.work"));
    }
    if public.any_tool(|tool| tool.limits.cost.max == 0) {
        lines.push(words.label("docs.billing.free"));
    }
    if policy.plans.iter().any(|plan| plan.monthly_credits > 0) {
        lines.push(words.label("docs.billing.monthly"));
    }
    let unpaid = sentences::rates(words, "docs.billing.unpaid", &policy.unpaid);
    lines.extend(unpaid.iter().map(|sentence| Inline::sentence(sentence)));
    lines
}
