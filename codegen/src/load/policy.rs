//! The limits of `catalog.yaml` that span tools: caps, rates, quotas and plans.

use std::collections::HashMap;
use std::time::Duration;

use toolcat_spec::{Builtin, ConcurrencyCap, Period, Plan, Policy, Quota, RateLimit, Scope, SharedLimit};

use super::errors::Errors;
use super::reader::{Fields, Reader, is_word, one_or_many};
use crate::keys;
use crate::model::Text;
use crate::yaml::{Entry, Node};

pub(super) const DEFAULT_BACKOFF: Duration = Duration::from_millis(300);
const DEFAULT_UNPAID_CALLS_A_MINUTE: u32 = 60;

/// A policy, and the titles that only docs need.
#[derive(Default)]
pub(crate) struct TitledPolicy {
    pub policy: Policy,
    pub plan_titles: Vec<Option<Text>>,
    pub quota_titles: Vec<Option<Text>>,
    /// The limits that name groups or tags, until the tools are known.
    pub selective: Vec<(Node, SharedLimit)>,
}

/// The refusal of a full count of calls at once, unless the catalog names another.
pub(crate) fn busy(per: Scope) -> Builtin {
    if per == Scope::Session { Builtin::SessionBusy } else { Builtin::AccountBusy }
}

impl Reader {
    pub fn scope(&mut self, node: &Node) -> Option<Scope> {
        let scopes = [
            ("session", Scope::Session),
            ("token", Scope::Token),
            ("account", Scope::Account),
            ("server", Scope::Server),
        ];
        self.choice(node, &scopes)
    }
}

impl TitledPolicy {
    pub fn read(reader: &mut Reader, errors: &mut Errors, catalog: &Fields<'_>) -> Self {
        let mut this = Self::default();
        for node in one_or_many(catalog.get("limits")) {
            this.limit(reader, errors, node);
        }
        let quotas = reader.map(catalog.get("quotas"), "quotas");
        for entry in quotas {
            this.quota(reader, errors, entry);
        }
        let plans = reader.map(catalog.get("plans"), "plans");
        for entry in plans {
            this.plan(reader, entry);
        }
        for (at, entry) in plans.iter().enumerate() {
            this.rates_without_credits(reader, at, &entry.value);
        }
        this.aliases(reader, plans);
        if let (Some(quota), None) = (quotas.first(), catalog.get("plans").filter(|node| !node.is_null())) {
            reader
                .error("missing-key", quota.key_span, "a quota needs a plan that says how large it is")
                .help(format!("add `plans: {{free: {{quotas: {{{}: 100}}}}}}`", quota.key));
        }
        if catalog
            .get("plans")
            .is_none_or(|node| node.is_null() || node.entries().is_some_and(<[_]>::is_empty))
        {
            reader.refuse_without(catalog, &["unpaid_rate"], "plans");
        }
        let error = Builtin::RateLimited.id();
        let window = Duration::from_secs(60);
        this.policy.unpaid = match catalog.get("unpaid_rate") {
            _ if plans.is_empty() => Vec::new(),
            Some(node) => reader.rates(Some(node), Scope::Account, error),
            None => {
                vec![RateLimit { calls: DEFAULT_UNPAID_CALLS_A_MINUTE, window, per: Scope::Account, error }]
            }
        };
        this
    }

    fn limit(&mut self, reader: &mut Reader, errors: &mut Errors, node: &Node) {
        let Some(fields) = reader.fields(node, "a limit", keys::LIMIT) else { return };
        let per = reader.required(&fields, "per", "token").and_then(|node| reader.scope(node));
        let per = per.unwrap_or(Scope::Account);
        let backoff = reader.optional(&fields, "backoff", Reader::duration).unwrap_or(DEFAULT_BACKOFF);
        let mut limit = SharedLimit::default();
        if let Some(max) = reader.optional(&fields, "concurrent", Reader::positive) {
            let error = errors.refusal(reader, fields.get("error"), busy(per));
            limit.concurrency.push(ConcurrencyCap { max, per, backoff, error });
        }
        if fields.get("rate").is_some() {
            let error = errors.refusal(reader, fields.get("error"), Builtin::RateLimited);
            limit.rates = reader.rates(fields.get("rate"), per, error);
            if fields.get("concurrent").is_none() {
                reader.refuse_without(&fields, &["backoff"], "concurrent");
            }
        } else if fields.get("concurrent").is_none() {
            reader
                .error("missing-key", fields.span, "a limit needs `concurrent` or `rate`")
                .help("add `concurrent: 8` or `rate: 30/minute`");
        }
        if fields.get("groups").or(fields.get("tags")).is_some() {
            self.selective.push((Node::map(node.span, fields.entries()), limit));
        } else {
            self.policy.concurrency.extend(limit.concurrency);
            self.policy.rates.extend(limit.rates);
        }
    }

    fn quota(&mut self, reader: &mut Reader, errors: &mut Errors, entry: &Entry) {
        reader.check_name(&entry.key, entry.key_span, "a quota", "_-");
        let mut quota =
            Quota { name: entry.key.to_string(), resets: Period::Daily, error: Builtin::QuotaExceeded.id() };
        let mut title = None;
        if let Some(fields) = reader.fields(&entry.value, "a quota", keys::QUOTA) {
            let periods =
                [("hourly", Period::Hourly), ("daily", Period::Daily), ("monthly", Period::Monthly)];
            let resets =
                reader.required(&fields, "resets", "daily").and_then(|node| reader.choice(node, &periods));
            quota.resets = resets.unwrap_or(quota.resets);
            quota.error = errors.refusal(reader, fields.get("error"), Builtin::QuotaExceeded);
            title = reader.optional(&fields, "title", Reader::text);
        }
        self.policy.quotas.push(quota);
        self.quota_titles.push(title);
    }

    fn plan(&mut self, reader: &mut Reader, entry: &Entry) {
        reader.check_name(&entry.key, entry.key_span, "a plan", "_-");
        let mut plan = Plan {
            name: entry.key.to_string(),
            aliases: Vec::new(),
            rates: Vec::new(),
            rates_without_credits: None,
            quotas: vec![None; self.policy.quotas.len()],
            starting_credits: 0,
            monthly_credits: 0,
        };
        let mut title = None;
        if let Some(fields) = reader.fields(&entry.value, "a plan", keys::PLAN) {
            title = reader.optional(&fields, "title", Reader::text);
            let scopes = [("account", Scope::Account), ("token", Scope::Token)];
            let per = reader.optional(&fields, "rate_per", |reader, node| reader.choice(node, &scopes));
            let (per, error) = (per.unwrap_or(Scope::Account), Builtin::RateLimited.id());
            plan.rates = reader.rates(fields.get("rate"), per, error);
            let own = fields.get("rate_without_credits").filter(|node| !names_a_plan(node));
            if own.or(fields.get("rate")).is_none() {
                reader.refuse_without(&fields, &["rate_per"], "rate");
            }
            plan.rates_without_credits = own.map(|node| reader.rates(Some(node), per, error));
            self.allowances(reader, entry, fields.get("quotas"), &mut plan.quotas);
            let grants =
                fields.get("credits").and_then(|node| reader.fields(node, "a plan's credits", keys::GRANTS));
            if let Some(grants) = grants {
                plan.starting_credits = reader.optional(&grants, "starting", Reader::number).unwrap_or(0);
                plan.monthly_credits = reader.optional(&grants, "monthly", Reader::number).unwrap_or(0);
            }
        }
        self.policy.plans.push(plan);
        self.plan_titles.push(title);
    }

    /// A plan names every quota, so that a forgotten one is not unlimited.
    fn allowances(
        &self,
        reader: &mut Reader,
        plan: &Entry,
        node: Option<&Node>,
        allowances: &mut [Option<u64>],
    ) {
        let names = self.policy.quotas.iter().map(|quota| quota.name.as_str());
        let errors = reader.diagnostics.count();
        let entries = reader.map(node, "allowances");
        for entry in entries {
            if let Some(at) = reader.lookup_name(&entry.key, entry.key_span, "quota", names.clone())
                && !is_word(&entry.value, "unlimited")
            {
                allowances[at] = reader.number(&entry.value);
            }
        }
        if reader.diagnostics.count() == errors {
            for name in names.filter(|name| !entries.iter().any(|entry| *entry.key == **name)) {
                reader
                    .error(
                        "missing-key",
                        plan.key_span,
                        format!("the plan `{}` does not size the quota `{name}`", plan.key),
                    )
                    .help(format!("add `{name}: 100` or `{name}: unlimited` to its `quotas`"));
            }
        }
    }

    /// No alias may be the name or an alias of any plan, as an account would then be on two.
    fn aliases(&mut self, reader: &mut Reader, entries: &[Entry]) {
        let mut taken: HashMap<_, _> =
            entries.iter().map(|entry| (entry.key.to_string(), entry.key_span)).collect();
        for (plan, entry) in self.policy.plans.iter_mut().zip(entries) {
            for node in one_or_many(entry.value.get("aliases").filter(|node| !node.is_null())) {
                let alias = reader.string(node);
                let Some(alias) = alias.filter(|alias| reader.check_name(alias, node.span, "a plan", "_-"))
                else {
                    continue;
                };
                match taken.insert(alias.clone(), node.span) {
                    None => plan.aliases.push(alias),
                    Some(first) => {
                        reader
                            .error("duplicate-name", node.span, format!("`{alias}` already names a plan"))
                            .related(first, "named here")
                            .help("remove one of them");
                    }
                }
            }
        }
    }

    /// Runs once all plans are known, as one may name a later one.
    fn rates_without_credits(&mut self, reader: &mut Reader, at: usize, plan: &Node) {
        let plans = &mut self.policy.plans;
        let node = plan.get("rate_without_credits").filter(|node| names_a_plan(node));
        if let Some(other) =
            node.and_then(|node| reader.lookup(node, "plan", plans.iter().map(|plan| &*plan.name)))
        {
            plans[at].rates_without_credits = Some(plans[other].rates.clone());
        }
    }
}

fn names_a_plan(node: &Node) -> bool {
    !is_word(node, "unlimited") && node.text().is_some_and(|text| text.starts_with(char::is_alphabetic))
}
