//! What a catalog shows to everybody: the public tools, and whatever one of them uses.

use std::collections::BTreeSet;

use toolcat_spec::{Builtin, Endpoint, ErrorId, Kind, NoticeId, RateLimit, SharedLimit, Unmet};

use super::{Catalog, Tool, TypeId, reached};

/// The public tools of a catalog, and what they use.
pub struct Public<'a> {
    /// Each with its position in the catalog, by kind, by group and then by name.
    pub tools: Vec<(usize, &'a Tool)>,
    /// The errors that a call of one can end with.
    pub errors: BTreeSet<ErrorId>,
    /// The notices that they give.
    pub notices: BTreeSet<NoticeId>,
    /// The quotas that they spend.
    pub quotas: BTreeSet<usize>,
    /// The limits over groups or tags that count them.
    pub shared_limits: Vec<&'a SharedLimit>,
    /// The groups that hold one.
    pub groups: BTreeSet<usize>,
    /// The types that their schemas reach.
    pub types: BTreeSet<TypeId>,
}

impl<'a> Public<'a> {
    /// Those of this catalog.
    pub fn of(catalog: &'a Catalog) -> Self {
        let mut tools: Vec<_> = catalog
            .tools
            .iter()
            .enumerate()
            .filter(|(_, tool)| !tool.internal && tool.owner.is_none())
            .collect();
        tools.sort_by_key(|(_, tool)| (tool.kind, tool.group.unwrap_or(usize::MAX)));
        let each = || tools.iter().map(|(_, tool)| *tool);
        let requirements = each().flat_map(|tool| &tool.limits.requires);
        let notices = requirements.filter_map(|requirement| match requirement.otherwise {
            Unmet::Notice(notice) => Some(notice),
            Unmet::Error(_) => None,
        });
        let mut errors = BTreeSet::new();
        each().for_each(|tool| errors.extend(own_errors(catalog, tool)));
        errors.extend(common_errors(catalog));
        // An operator brings these about, or a client that sends keys of its own accord. No tool's page lists them.
        if !catalog.policy.plans.is_empty() {
            use Builtin::{AccountSuspended, IdempotencyConflict, ResultNotKept, ToolDisabled};
            errors.extend(
                [AccountSuspended, ToolDisabled, IdempotencyConflict, ResultNotKept].map(Builtin::id),
            );
        }
        let shared = BTreeSet::from_iter(each().flat_map(|tool| &tool.limits.shared));
        Self {
            errors,
            shared_limits: shared.into_iter().map(|at| &catalog.policy.shared[*at]).collect(),
            notices: notices.collect(),
            quotas: each().flat_map(|tool| &tool.limits.spends).map(|spend| spend.quota).collect(),
            groups: each().filter(|tool| tool.kind.is_tool()).filter_map(|tool| tool.group).collect(),
            types: reached(each().flat_map(Tool::schemas).collect(), &catalog.types).collect(),
            tools,
        }
    }

    /// Those of one kind.
    pub(crate) fn of_kind(&self, kind: Kind) -> impl Iterator<Item = &'a Tool> + Clone {
        self.tools.iter().map(|(_, tool)| *tool).filter(move |tool| tool.kind == kind)
    }

    pub(crate) fn any_tool(&self, test: impl Fn(&Tool) -> bool) -> bool {
        self.tools.iter().any(|(_, tool)| test(tool))
    }
}

/// The endpoints but those that serve internal tools alone.
pub fn endpoints(catalog: &Catalog) -> Vec<&Endpoint> {
    let is_public = |endpoint: &&Endpoint| {
        let mut served =
            endpoint.served().map(|at| &catalog.tools[at]).filter(|it| !it.binding.is_job_tool()).peekable();
        served.peek().is_none() || served.any(|tool| !tool.internal)
    };
    catalog.endpoints.iter().filter(is_public).collect()
}

/// The endpoints among these that serve the tool at this position.
pub(crate) fn serving<'a>(endpoints: &[&'a Endpoint], tool: usize) -> Vec<&'a Endpoint> {
    endpoints.iter().copied().filter(|endpoint| endpoint.serves(tool)).collect()
}

/// The errors that come of a tool's own manifest, its handler's first. One may stand twice.
pub fn own_errors(catalog: &Catalog, tool: &Tool) -> Vec<ErrorId> {
    let limits = &tool.limits;
    let mut errors = tool.errors.clone();
    for requirement in &limits.requires {
        if let Unmet::Error(error) = requirement.otherwise {
            errors.push(error);
        }
    }
    errors.extend(limits.spends.iter().map(|spend| catalog.policy.quotas[spend.quota].error));
    errors.extend((!limits.plans.is_empty()).then_some(Builtin::PlanRequired.id()));
    for limits in limits.variants() {
        errors.extend(limits.concurrency.as_ref().map(|concurrency| concurrency.error));
        errors.extend(limits.rates.iter().map(|rate| rate.error));
    }
    for shared in limits.shared_in(&catalog.policy) {
        errors.extend(shared.concurrency.iter().map(|cap| cap.error));
        errors.extend(shared.rates.iter().map(|rate| rate.error));
    }
    if limits.paging.as_ref().is_some_and(|paging| !paging.depth.is_empty()) {
        errors.push(Builtin::PageTooDeep.id());
    }
    if limits.cost.max > 0 && !catalog.policy.plans.is_empty() {
        errors.push(Builtin::InsufficientCredits.id());
        errors.extend(catalog.policy.unpaid.iter().map(|rate| rate.error));
    }
    errors.push(limits.timeout_error);
    if limits.idempotency.is_some() {
        errors.extend([Builtin::IdempotencyConflict, Builtin::ResultNotKept].map(Builtin::id));
    }
    if limits.job.is_some() {
        errors.extend([Builtin::AccountBusy, Builtin::RateLimited].map(Builtin::id));
    }
    for question in &tool.questions {
        errors.push(Builtin::Declined.id());
        errors.extend(
            (question.is_confirmation() && !question.is_optional).then_some(Builtin::CannotConfirm.id()),
        );
    }
    if tool.binding.is_job_tool() {
        errors.extend([Builtin::JobNotFound, Builtin::JobCancelled].map(Builtin::id));
    }
    errors
}

/// The errors that a call of any tool can end with.
pub fn common_errors(catalog: &Catalog) -> BTreeSet<ErrorId> {
    let always = [Builtin::InvalidArguments, Builtin::Unavailable, Builtin::InternalError].map(Builtin::id);
    let caps = catalog.policy.concurrency.iter().map(|cap| cap.error);
    always.into_iter().chain(caps).chain(common_rates(catalog).map(|rate| rate.error)).collect()
}

/// The rates over all tools, on any plan.
pub(crate) fn common_rates(catalog: &Catalog) -> impl Iterator<Item = &RateLimit> {
    let plans = catalog.policy.plans.iter();
    let of_plans =
        plans.flat_map(|plan| plan.rates.iter().chain(plan.rates_without_credits.iter().flatten()));
    catalog.policy.rates.iter().chain(of_plans)
}
