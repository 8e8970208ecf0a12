//! A manifest's limits and price.

use std::time::Duration;

use toolcat_spec::{
    ArgumentIs, Builtin, Concurrency, Condition, Cost, Effect, Lane, NoticeId, Requirement, Scope, Spend,
    ToolLimits, Unmet,
};

use super::errors::Giver;
use super::loader::Loader;
use super::policy::{DEFAULT_BACKOFF, busy};
use super::reader::{Fields, Reader, is_word, one_or_many};
use crate::json::Json;
use crate::keys;
use crate::model::{Defaults, Schema, Text};
use crate::source::Span;
use crate::yaml::Node;

const DEFAULT_QUEUE: Duration = Duration::from_secs(15);
/// The TypeScript client gives up after this long.
const DEFAULT_TIMEOUT: Duration = Duration::from_secs(60);

/// A `concurrency` key.
pub(super) struct ConcurrencyKey {
    max: u32,
    per: Scope,
    lane: Option<(String, Span)>,
    error: Option<Node>,
}

/// The limits of a manifest or of `defaults` that need nothing else to be read.
pub(super) struct Settings {
    concurrency: Option<ConcurrencyKey>,
    queue: Duration,
    backoff: Duration,
    timeout: Duration,
    cost: Cost,
    max_result: Option<u64>,
    pub work_unit: Option<Text>,
    pub scopes: Vec<String>,
}

impl Settings {
    pub fn read(reader: &mut Reader, fields: &Fields<'_>) -> Self {
        let limited = |key| fields.get(key).filter(|node| !is_word(node, "unlimited"));
        // A faulty limit is not also a missing one.
        let faulty = ConcurrencyKey { max: 1, per: Scope::Session, lane: None, error: None };
        let timeout = reader.optional(fields, "timeout", |reader, node| match reader.duration(node)? {
            Duration::ZERO => reader.expected(node, "a duration above 0", "every call has a time limit"),
            timeout => Some(timeout),
        });
        let (cost, work_unit) = reader.optional(fields, "credits", price).unwrap_or_default();
        Self {
            concurrency: limited("concurrency").map(|node| concurrency(reader, node).unwrap_or(faulty)),
            queue: reader.optional(fields, "queue", Reader::duration).unwrap_or(DEFAULT_QUEUE),
            backoff: reader.optional(fields, "backoff", Reader::duration).unwrap_or(DEFAULT_BACKOFF),
            timeout: timeout.unwrap_or(DEFAULT_TIMEOUT),
            cost,
            max_result: limited("max_result").and_then(|node| max_result(reader, node)),
            work_unit,
            scopes: reader.optional(fields, "scopes", Reader::scopes).unwrap_or_default(),
        }
    }

    /// Reports the keys that a tool sets to no effect. `fields` also has those that it inherits.
    pub fn refuse_idle_keys(&self, reader: &mut Reader, own: &Fields<'_>, fields: &Fields<'_>) {
        if self.concurrency.is_none() {
            reader.refuse_without(own, &["queue", "backoff"], "concurrency");
        }
        if fields.get("rate").is_none() {
            reader.refuse_without(own, &["rate_per"], "rate");
        }
    }

    pub fn as_defaults(&self) -> Defaults {
        Defaults {
            concurrency: self.concurrency.as_ref().map(|key| (key.max, key.per)),
            queue: self.queue,
            backoff: self.backoff,
            timeout: self.timeout,
            credits: self.cost.base,
        }
    }
}

fn max_result(reader: &mut Reader, node: &Node) -> Option<u64> {
    match reader.size(node)? {
        ..2_000 => reader.expected(node, "at least `2KB`", "a result needs room to say what was cut"),
        size => Some(size),
    }
}

fn concurrency(reader: &mut Reader, node: &Node) -> Option<ConcurrencyKey> {
    if node.entries().is_none() {
        return Some(ConcurrencyKey {
            max: reader.positive(node)?,
            per: Scope::Session,
            lane: None,
            error: None,
        });
    }
    let fields = reader.fields(node, "`concurrency`", keys::CONCURRENCY)?;
    let per = reader.optional(&fields, "per", Reader::scope).unwrap_or(Scope::Session);
    let lane = reader.optional(&fields, "lane", |reader, node| {
        reader
            .string(node)
            .filter(|name| reader.check_name(name, node.span, "a lane", "_-"))
            .zip(Some(node.span))
    });
    let max = reader.required(&fields, "max", "1").and_then(|node| reader.positive(node))?;
    Some(ConcurrencyKey { max, per, lane, error: fields.get("error").cloned() })
}

fn price(reader: &mut Reader, node: &Node) -> Option<(Cost, Option<Text>)> {
    if node.entries().is_none() {
        return reader.number(node).map(|base| (Cost::fixed(base), None));
    }
    let fields = reader.fields(node, "a cost that depends on the work", keys::PRICE)?;
    let base = reader.optional(&fields, "base", Reader::number).unwrap_or(0);
    let each = reader.required(&fields, "each", "2").and_then(|node| reader.positive(node)).map(u64::from);
    let unit = reader.required(&fields, "per", "page").and_then(|node| reader.text(node));
    let max_node = reader.required(&fields, "max", "100")?;
    let (max, each) = (reader.number(max_node)?, each?);
    if max < base + each {
        let help = "`max` is the most credits that a call costs, not the most units of work";
        return reader.expected(max_node, &format!("at least {}, the cost of one unit", base + each), help);
    }
    let reserve = reader.optional(&fields, "reserve", Reader::positive).map(u64::from);
    Some((Cost { base, each, max, reserve }, Some(unit?)))
}

impl Loader {
    pub(super) fn tool_limits(
        &mut self,
        tool: &str,
        plan: Option<usize>,
        fields: &Fields<'_>,
        settings: &Settings,
        effect: Effect,
        input: &Schema,
    ) -> ToolLimits {
        let stopped = if effect == Effect::Read { Builtin::Timeout } else { Builtin::WriteOutcomeUnknown };
        let per = self.reader.optional(fields, "rate_per", Reader::scope).unwrap_or(Scope::Account);
        ToolLimits {
            concurrency: settings.concurrency.as_ref().map(|key| Concurrency {
                lane: self.lane(tool, plan, key),
                queue: settings.queue,
                backoff: settings.backoff,
                error: self.errors.refusal(&mut self.reader, key.error.as_ref(), busy(key.per)),
            }),
            timeout: settings.timeout,
            timeout_error: self.errors.refusal(&mut self.reader, fields.get("timeout_error"), stopped),
            cost: settings.cost,
            rates: self.reader.rates(fields.get("rate"), per, Builtin::RateLimited.id()),
            shared: Vec::new(),
            spends: self.spends(fields.get("spends"), input),
            paging: None,
            max_result: settings.max_result,
            requires: one_or_many(fields.get("requires"))
                .iter()
                .filter_map(|node| self.requirement(node, input))
                .collect(),
            plans: Vec::new(),
            by_plan: Vec::new(),
            idempotency: None,
            job: None,
        }
    }

    fn lane(&mut self, tool: &str, plan: Option<usize>, key: &ConcurrencyKey) -> usize {
        let lanes = &mut self.limits.policy.lanes;
        let name = key.lane.as_ref().map_or(tool, |(name, _)| name).to_owned();
        let lane = Lane { name, shared: key.lane.is_some(), max: key.max, per: key.per };
        if let Some((name, span)) = &key.lane {
            let named = self.named_lanes.entry(name.clone()).or_default();
            let mut for_plan = named.iter().filter(|(other, ..)| other.zip(plan).is_none_or(|(a, b)| a == b));
            if let Some((_, _, first)) = for_plan.find(|(_, at, _)| lanes[*at] != lane) {
                self.reader
                    .error("conflict", *span, format!("the lane `{name}` has another `max` or `per` here"))
                    .related(*first, "first named here")
                    .help("tools that share a lane share one count, so give them the same `max` and `per`");
            }
            let same = named.iter().map(|(_, at, _)| *at).find(|at| lanes[*at] == lane);
            if named.iter().all(|(other, ..)| *other != plan) {
                named.push((plan, same.unwrap_or(lanes.len()), *span));
            }
            if let Some(at) = same {
                return at;
            }
        }
        lanes.push(lane);
        lanes.len() - 1
    }

    fn spends(&mut self, node: Option<&Node>, input: &Schema) -> Vec<Spend> {
        let mut spends: Vec<Spend> = Vec::new();
        for item in one_or_many(node) {
            let (name, when) = if item.entries().is_some() {
                let Some(fields) = self.reader.fields(item, "an entry of `spends`", keys::SPEND) else {
                    continue;
                };
                (
                    self.reader.required(&fields, "quota", "searches"),
                    self.condition(fields.get("when"), input),
                )
            } else {
                (Some(item), Condition::default())
            };
            let quotas = self.limits.policy.quotas.iter().map(|quota| quota.name.as_str());
            let Some(quota) = name.and_then(|node| self.reader.lookup(node, "quota", quotas)) else {
                continue;
            };
            if spends.iter().any(|spend| spend.quota == quota) {
                self.reader
                    .error("duplicate-name", item.span, "this quota is listed twice")
                    .help("a call spends a quota once");
            }
            spends.push(Spend { quota, when });
        }
        spends
    }

    pub(super) fn condition(&mut self, node: Option<&Node>, input: &Schema) -> Condition {
        let mut tests = Vec::new();
        for entry in self.reader.map(node, "arguments and their values") {
            let Some(schema) = self.argument(&entry.key, entry.key_span, input) else { continue };
            let value = entry.value.to_json();
            if !matches!(value, Json::String(_) | Json::Number(_) | Json::Bool(_)) {
                self.reader.expected::<()>(
                    &entry.value,
                    "a string, a number or a boolean",
                    "a condition is a plain match",
                );
                continue;
            }
            let default =
                schema.with_parts(&self.types.defs).into_iter().find_map(|part| part.value("default"));
            let mut test =
                ArgumentIs { argument: entry.key.to_string(), value: value.to_value(), is_default: false };
            let defaulted =
                default.map(|default| (test.argument.clone(), default.to_value())).into_iter().collect();
            test.is_default = Condition(vec![test.clone()]).matches(&defaulted);
            tests.push(test);
            self.matched_values.push((schema, entry.value.clone()));
        }
        Condition(tests)
    }

    fn requirement(&mut self, node: &Node, input: &Schema) -> Option<Requirement> {
        let fields = self.reader.fields(node, "an entry of `requires`", keys::REQUIREMENT)?;
        let any = self.reader.required(&fields, "any", "[file]")?;
        let mut any_of = Vec::new();
        for item in one_or_many(Some(any)) {
            any_of.extend(
                self.reader.string(item).filter(|name| self.argument(name, item.span, input).is_some()),
            );
        }
        if one_or_many(Some(any)).is_empty() {
            return self.reader.expected(any, "at least one argument", "write `any: [file]`");
        }
        let otherwise = match (fields.get("error"), fields.get("notice")) {
            (Some(error), None) => {
                Unmet::Error(self.errors.named(&mut self.reader, error, Giver::Requirement)?)
            }
            (None, Some(notice)) => {
                let codes = self.notices.iter().map(|notice| notice.code.as_str());
                Unmet::Notice(NoticeId(self.reader.lookup(notice, "notice", codes)?))
            }
            _ => {
                self.reader
                    .error(
                        "missing-key",
                        fields.span,
                        "an entry of `requires` needs either `error` or `notice`",
                    )
                    .help("name the answer to a call that gives none of the arguments");
                return None;
            }
        };
        Some(Requirement { any_of, otherwise })
    }

    /// The schema of a top-level argument.
    fn argument(&mut self, name: &str, span: Span, input: &Schema) -> Option<Schema> {
        let arguments: Vec<_> = input.all_properties(&self.types.defs).collect();
        let at = self.reader.lookup_name(name, span, "argument", arguments.iter().map(|(name, _)| *name))?;
        Some(arguments[at].1.clone())
    }
}
