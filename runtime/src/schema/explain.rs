//! Says where a value breaks its schema, and what was expected there.

use serde_json::{Map, Value};
use toolcat_spec::Locale;
use toolcat_spec::pointer::escape;

use super::part::{MAX_IN_PLACE, Part};
use super::shape::Shape;
use super::types::Types;
use super::union;
use super::wording::{self, list, say};
use crate::InvalidArgument;
use crate::text::shorten;

/// The most faults that one answer lists.
const MAX_FAULTS: usize = 20;

/// The most faults that are looked for, repeats included.
const MAX_FOUND: usize = 4 * MAX_FAULTS;

pub(super) fn explain(root: &Part<'_>, value: &Value, locale: &Locale) -> Vec<InvalidArgument> {
    let mut report = Report { locale, faults: Vec::new(), found: 0 };
    report.check(root, value, "", MAX_IN_PLACE);
    report.faults
}

struct Report<'l> {
    locale: &'l Locale,
    faults: Vec<InvalidArgument>,
    found: usize,
}

fn join(path: &str, name: &str) -> String {
    format!("{path}/{}", escape(&shorten(name)))
}

impl Report<'_> {
    fn is_full(&self) -> bool {
        self.faults.len() >= MAX_FAULTS || self.found >= MAX_FOUND
    }

    fn add(&mut self, path: &str, message: String) {
        let fault = InvalidArgument::new(path, message);
        if !self.is_full() && !self.faults.contains(&fault) {
            self.faults.push(fault);
        }
        self.found += 1;
    }

    fn check(&mut self, part: &Part<'_>, value: &Value, path: &str, unions_left: usize) {
        if self.is_full() || part.accepts(value) {
            return;
        }
        let locale = self.locale;
        let shape = Shape::of(part, value);
        if let Some(sentence) = shape.parts.iter().find_map(|part| wording::wrong_kind(locale, part, value)) {
            return self.add(path, sentence);
        }
        let found = self.found;
        for sentence in wording::broken_constraints(locale, &shape.parts, value) {
            self.add(path, sentence);
        }
        match value {
            Value::Object(members) => {
                self.check_presence(&shape, members, path);
                self.check_members(&shape, members, path);
            }
            Value::Array(items) => self.check_items(&shape, items, path),
            _ => {}
        }
        for part in &shape.parts {
            self.check_negation(part, value, path);
            self.check_overlap(part, value, path);
            for branches in part.unions().filter(|_| unions_left > 0) {
                self.check_union(&branches, value, path, unions_left - 1);
            }
        }
        if self.found == found {
            // No other keyword goes untested above.
            let rule =
                shape.parts.iter().find_map(|part| part.get("unevaluatedItems")).filter(|_| value.is_array());
            let sentence = rule.map(|rule| wording::rule(locale, "unevaluatedItems", rule));
            self.add(path, sentence.unwrap_or_else(|| locale.say("invalid.other", &[])));
        }
    }

    fn check_presence(&mut self, shape: &Shape<'_>, members: &Map<String, Value>, path: &str) {
        for name in shape.required().filter(|name| !members.contains_key(*name)) {
            let message = match shape.property(name).map(|property| Types::allowed_by(&property)) {
                None | Some(Types::ANY | Types::NONE) => self.locale.say("invalid.missing", &[]),
                Some(types) => say(self.locale, "invalid.missing.typed", "expected", &types.names()),
            };
            self.add(&join(path, name), message);
        }
        let rules = shape.parts.iter().filter_map(|part| part.get("dependentRequired")?.as_object());
        for (given, needed) in rules.flatten().filter(|(given, _)| members.contains_key(*given)) {
            let needed = needed.as_array().into_iter().flatten().filter_map(Value::as_str);
            for name in needed.filter(|name| !members.contains_key(*name)) {
                self.add(&join(path, name), say(self.locale, "invalid.missing.dependent", "name", given));
            }
        }
    }

    fn check_members(&mut self, shape: &Shape<'_>, members: &Map<String, Value>, path: &str) {
        let name_rules: Vec<_> = shape.parts.iter().filter_map(|part| part.child("propertyNames")).collect();
        for (name, member) in members {
            if self.is_full() {
                return;
            }
            for part in shape.member(name).iter().filter(|part| !part.accepts(member)) {
                if part.schema == false && shape.property(name).is_none() {
                    self.add(&join(path, name), wording::unknown(self.locale, name, &shape.names()));
                } else {
                    self.check(part, member, &join(path, name), MAX_IN_PLACE);
                }
            }
            for rule in &name_rules {
                for fault in explain(rule, &name.as_str().into(), self.locale) {
                    self.add(&join(path, name), say(self.locale, "invalid.name", "reason", &fault.message));
                }
            }
        }
    }

    fn check_items(&mut self, shape: &Shape<'_>, items: &[Value], path: &str) {
        for (at, item) in items.iter().enumerate() {
            if self.is_full() {
                return;
            }
            for part in shape.item(at).filter(|part| !part.accepts(item)) {
                self.check(part, item, &format!("{path}/{at}"), MAX_IN_PLACE);
            }
        }
        for part in &shape.parts {
            let Some(wanted) = part.child("contains") else { continue };
            let count = items.iter().filter(|item| wanted.accepts(item)).count() as f64;
            let bound = |keyword| part.get(keyword).and_then(Value::as_f64);
            let broken = match (bound("minContains"), bound("maxContains")) {
                (_, Some(max)) if count > max => "maxContains",
                (Some(min), _) if count < min => "minContains",
                (None, _) if count == 0.0 => "contains",
                _ => continue,
            };
            self.add(path, wording::rule(self.locale, broken, &part.schema[broken]));
        }
    }

    fn check_negation(&mut self, part: &Part<'_>, value: &Value, path: &str) {
        let Some(negated) = part.child("not").filter(|negated| negated.accepts(value)) else { return };
        let is_only_required = negated.schema.as_object().is_some_and(|keywords| keywords.len() == 1);
        let message = match negated.required().collect::<Vec<_>>() {
            names if names.len() > 1 && is_only_required => {
                say(self.locale, "invalid.together", "names", &list(names))
            }
            _ => wording::rule(self.locale, "not", negated.schema),
        };
        self.add(path, message);
    }

    /// Reports a value that fits more than one branch of a `oneOf`.
    fn check_overlap(&mut self, part: &Part<'_>, value: &Value, path: &str) {
        let mut fitting = part.list("oneOf");
        fitting.retain(|branch| branch.accepts(value));
        let required: Vec<_> = fitting.iter().map(union::required).collect();
        let message = match &required[..] {
            [] | [_] => return,
            [first, second, ..] if first != second && required.iter().all(|names| !names.is_empty()) => {
                say(self.locale, "invalid.together", "names", &list(required.concat()))
            }
            _ => self.locale.say("invalid.ambiguous", &[]),
        };
        self.add(path, message);
    }

    /// Reports a value that fits no branch, in the terms of the one that it was meant for.
    fn check_union(&mut self, branches: &[Part<'_>], value: &Value, path: &str, unions_left: usize) {
        if branches.iter().any(|branch| branch.accepts(value)) {
            return;
        }
        let candidates = union::candidates(branches, value);
        let Some(likeliest) = candidates.first() else { return };
        if candidates.len() > 1 && value.is_object() {
            for (name, values) in union::tags(&candidates) {
                let is_required = || candidates.iter().all(|branch| union::required(branch).contains(&name));
                if value.get(name).map_or_else(is_required, |tag| !values.contains(&tag)) {
                    return self.add(&join(path, name), wording::one_of(self.locale, &values));
                }
            }
            let likeness = union::likeness(likeliest, value);
            let rivals = candidates.iter().filter(|branch| {
                let (tags, known, _) = union::likeness(branch, value);
                (tags, known) == (likeness.0, likeness.1)
            });
            let mut lacking: Vec<_> = rivals.map(|branch| missing(branch, value)).collect();
            lacking.dedup();
            if lacking.len() > 1 && lacking.iter().all(|names| !names.is_empty()) {
                return self.add(path, say(self.locale, "invalid.missing.any", "names", &list(lacking)));
            }
        }
        self.check(likeliest, value, path, unions_left);
    }
}

/// The members that a branch requires and the value lacks, such as `owner + repo`.
fn missing(branch: &Part<'_>, value: &Value) -> String {
    let mut names = union::required(branch);
    names.retain(|name| value.get(name).is_none());
    names.join(" + ")
}
