//! `plans` on a tool, and the limits that differ by plan.
//!
//! It works on the YAML: each plan gets a manifest with its own values, which is then read like any other.

use toolcat_spec::{Effect, Plan, Terms, ToolLimits};

use super::loader::Loader;
use super::reader::{Fields, Reader, one_or_many};
use super::tool_limits::Settings;
use crate::keys::{self, Key};
use crate::model::Schema;
use crate::yaml::{Entry, Node};

/// The keys that can differ by plan, each with the keys of its other form as a map.
const KEYS: [(&str, &[Key]); 3] =
    [("rate", &[]), ("concurrency", keys::CONCURRENCY), ("credits", keys::PRICE)];

/// Chooses one plan's values.
struct Chooser<'a> {
    reader: &'a mut Reader,
    plans: &'a [Plan],
    plan: usize,
}

impl Loader {
    /// A tool's limits on every plan, and the settings of its dearest.
    pub(super) fn limits_by_plan(
        &mut self,
        tool: &str,
        [own, fields]: [&Fields<'_>; 2],
        effect: Effect,
        input: &Schema,
    ) -> (ToolLimits, Settings) {
        let plans = self.allowed_plans(fields.get("plans"));
        let differs = fields.entries().any(|entry| differs_by_plan(&entry, &self.limits.policy.plans));
        let plan_count = self.limits.policy.plans.len();
        let mut read = |plan: Option<usize>| {
            let chosen = plan.map(|plan| {
                let mut chooser =
                    Chooser { reader: &mut self.reader, plans: &self.limits.policy.plans, plan };
                Node::map(fields.span, Vec::from_iter(fields.entries().filter_map(|it| chooser.entry(it))))
            });
            let chosen = chosen.as_ref().and_then(|node| self.reader.fields(node, "a manifest", keys::TOOL));
            let fields = chosen.as_ref().unwrap_or(fields);
            let settings = Settings::read(&mut self.reader, fields);
            (self.tool_limits(tool, plan, fields, &settings, effect, input), settings)
        };
        if !differs {
            let (limits, settings) = read(None);
            settings.refuse_idle_keys(&mut self.reader, own, fields);
            return (ToolLimits { plans, ..limits }, settings);
        }
        let allows = |plan: &usize| plans.is_empty() || plans.contains(plan);
        let mut each: Vec<_> =
            (0..plan_count).map(|plan| Some(plan).filter(allows).map(|plan| read(Some(plan)))).collect();
        let terms = |(limits, _): &(ToolLimits, _)| Terms {
            concurrency: limits.concurrency.clone(),
            cost: limits.cost,
            rates: limits.rates.clone(),
        };
        let by_plan: Vec<_> = each.iter().map(|it| it.as_ref().map(terms)).collect();
        let units = each.iter().flatten().filter_map(|(_, settings)| settings.work_unit.clone());
        let units: Vec<_> = units.collect();
        if let Some(other) = units.iter().find(|unit| unit.source != units[0].source) {
            (self.reader.error(
                "conflict",
                other.span.unwrap_or(fields.span),
                "another plan has another `per`",
            ))
            .help("a handler reports its work in one unit, so give every plan the same");
        }
        each.sort_by_key(|it| it.as_ref().map(|(limits, _)| limits.cost.max));
        let (dearest, mut settings) = each.pop().flatten().expect("at least one plan may call a tool");
        settings.work_unit = units.into_iter().next();
        let limits = ToolLimits {
            concurrency: by_plan.iter().flatten().find_map(|terms| terms.concurrency.clone()),
            rates: by_plan
                .iter()
                .flatten()
                .map(|it| it.rates.clone())
                .find(|it| !it.is_empty())
                .unwrap_or_default(),
            plans,
            by_plan,
            ..dearest
        };
        (limits, settings)
    }

    fn allowed_plans(&mut self, node: Option<&Node>) -> Vec<usize> {
        if let Some(node) = node.filter(|node| one_or_many(Some(node)).is_empty()) {
            self.reader.expected::<()>(node, "at least one plan", "remove `plans` to let every plan call it");
        }
        let names = self.limits.policy.plans.iter().map(|plan| plan.name.as_str());
        let named =
            one_or_many(node).iter().filter_map(|item| self.reader.lookup(item, "plan", names.clone()));
        let mut plans: Vec<_> = named.collect();
        plans.sort_unstable();
        plans.dedup();
        plans
    }
}

/// `defaults` without the keys that differ by plan, which each tool's docs state.
pub(super) fn same_on_every_plan(defaults: &Node, plans: &[Plan]) -> Node {
    let entries = defaults.entries().unwrap_or_default().iter();
    Node::map(defaults.span, entries.filter(|entry| !differs_by_plan(entry, plans)).cloned())
}

fn differs_by_plan(Entry { key, value, .. }: &Entry, plans: &[Plan]) -> bool {
    let has_inner = || value.entries().unwrap_or_default().iter().any(is_inner_map);
    !plans.is_empty() && other_keys(key).is_some_and(|others| is_by_plan(value, others, plans) || has_inner())
}

fn other_keys(key: &str) -> Option<&'static [Key]> {
    KEYS.iter().find(|(name, _)| *name == key).map(|(_, others)| *others)
}

/// A plan may be called `max`, so a map is by plan only if it names a plan that is no other key.
fn is_by_plan(node: &Node, others: &[Key], plans: &[Plan]) -> bool {
    let is_plan = |entry: &Entry| {
        others.is_empty()
            || plans.iter().any(|plan| plan.name == *entry.key)
                && others.iter().all(|key| *key.name != *entry.key)
    };
    node.entries().unwrap_or_default().iter().any(is_plan)
}

/// Whether it is a figure by plan, as in `max: {pro: 2, team: 8}`. The map of a `per` holds its translations.
fn is_inner_map(entry: &Entry) -> bool {
    ["base", "each", "max", "reserve"].contains(&&*entry.key) && entry.value.entries().is_some()
}

impl Chooser<'_> {
    fn entry(&mut self, mut entry: Entry) -> Option<Entry> {
        let Some(others) = other_keys(&entry.key) else { return Some(entry) };
        if is_by_plan(&entry.value, others, self.plans) {
            // A `concurrency` has got its `per` from `defaults`.
            let scope = entry.value.entry("per").filter(|_| &*entry.key == "concurrency").cloned();
            let value = self.value(&entry, scope.is_some())?;
            entry.value = match scope {
                Some(scope) => super::inherit::with_inherited_scope(&Node::map(value.span, [scope]), &value),
                None => value,
            };
        }
        if let Some(inner) = entry.value.entries() {
            let choose = |inner: &Entry| match is_inner_map(inner) {
                true => Some(Entry { value: self.value(inner, false)?, ..inner.clone() }),
                false => Some(inner.clone()),
            };
            entry.value = Node::map(entry.value.span, inner.iter().map(choose).collect::<Option<Vec<_>>>()?);
        }
        Some(entry)
    }

    fn value(&mut self, Entry { key, value: map, .. }: &Entry, has_scope: bool) -> Option<Node> {
        let names = self.plans.iter().map(|plan| plan.name.as_str());
        let entries = map.entries()?.iter().filter(|entry| !has_scope || &*entry.key != "per");
        let found: Vec<_> = entries
            .map(|entry| self.reader.lookup_name(&entry.key, entry.key_span, "plan", names.clone()))
            .collect();
        let name = &self.plans[self.plan].name;
        if map.get(name).is_none() && !found.contains(&None) {
            (self.reader.error(
                "missing-key",
                map.span,
                format!("there is no `{key}` for the plan `{name}`"),
            ))
            .help("name every plan that may call the tool, or keep this one out with `plans`");
        }
        map.get(name).cloned()
    }
}
