//! Repairs the faults that hosts put into arguments: a JSON value sent as a string, a string sent as a number
//! or a boolean, and null or a blank sent for an optional argument.

use serde_json::Value;

use super::part::{MAX_IN_PLACE, Part};
use super::shape::Shape;
use super::types::Types;
use super::union;
use crate::json;

/// A repaired member can change which side of an `if` applies, which takes another round.
const ROUNDS: usize = 3;

/// How often a repair may go over each value, on average. Unions within unions would otherwise take
/// exponential time.
const PASSES: usize = 128;

/// The same for the largest message that a server takes.
const PASSES_AT_MOST: usize = 4;

/// How far a value is repaired.
#[derive(Clone, Copy)]
pub(crate) struct RepairOptions {
    /// How many values may be parsed out of strings.
    pub max_values: usize,
    /// Only a host's blanks and scalars are repaired. A back end means what it writes there.
    pub is_from_host: bool,
}

/// Repairs what it can, and says whether the value fits then.
pub(super) fn repair(
    root: &Part<'_>,
    value: &mut Value,
    RepairOptions { max_values, is_from_host }: RepairOptions,
) -> bool {
    let mut repair = Repair {
        is_from_host,
        values: max_values,
        effort: 0,
        earned: 0,
        most: max_values.saturating_mul(PASSES_AT_MOST),
        changed: false,
    };
    repair.earn(value);
    for _ in 0..ROUNDS {
        repair.changed = false;
        repair.repair_value(root, value, 0, MAX_IN_PLACE);
        if !repair.changed {
            break;
        }
    }
    root.accepts(value)
}

struct Repair {
    is_from_host: bool,
    /// How many more values may be parsed.
    values: usize,
    /// How many values have been gone over, how many the size of the input allows, and the cap on that.
    effort: usize,
    earned: usize,
    most: usize,
    changed: bool,
}

impl Repair {
    fn earn(&mut self, value: &Value) {
        self.earned = self.earned.saturating_add(weight_of(value).saturating_mul(PASSES)).min(self.most);
    }

    fn is_spent(&self) -> bool {
        self.effort > self.earned
    }

    fn repair_value(&mut self, part: &Part<'_>, value: &mut Value, depth: usize, unions_left: usize) {
        if value.is_null() || self.is_spent() || part.accepts(value) {
            return;
        }
        self.effort += weight_of(value);
        if value.is_string() {
            return self.unquote(part, value, depth);
        }
        if value.is_number() || value.is_boolean() {
            return self.quote(part, value);
        }
        let shape = Shape::of(part, value);
        match value {
            Value::Array(items) => {
                for (at, item) in items.iter_mut().enumerate() {
                    shape.item(at).for_each(|part| self.repair_value(part, item, depth + 1, MAX_IN_PLACE));
                }
            }
            Value::Object(members) => members.retain(|name, member| {
                let parts = shape.member(name);
                let is_blank = member.is_null()
                    || self.is_from_host && member.as_str().is_some_and(|text| text.trim().is_empty());
                if is_blank && parts.iter().any(|part| !part.accepts(member)) {
                    // An unknown name stays, to be refused: it may be a misspelt one.
                    let optional = shape.property(name).is_some() && shape.required().all(|key| key != name);
                    self.changed |= optional;
                    return !optional;
                }
                parts.iter().for_each(|part| self.repair_value(part, member, depth + 1, MAX_IN_PLACE));
                true
            }),
            _ => {}
        }
        for branches in shape.parts.iter().flat_map(Part::unions).filter(|_| unions_left > 0) {
            if !self.is_spent() && !branches.iter().any(|branch| branch.accepts(value)) {
                self.repair_union(&branches, value, depth, unions_left - 1);
            }
        }
    }

    /// Only where no digit can have been lost on the way: a fraction may have had a last zero, and
    /// JavaScript rounds an integer of more than 53 bits.
    fn quote(&mut self, part: &Part<'_>, value: &mut Value) {
        let is_exact =
            value.is_boolean() || value.as_i64().is_some_and(|number| number.unsigned_abs() < 1 << 53);
        let (text, types) = (Value::from(value.to_string()), Types::allowed_by(part));
        if self.is_from_host && is_exact && !types.admit(value) && types.admit(&text) {
            (*value, self.changed) = (text, true);
        }
    }

    fn unquote(&mut self, part: &Part<'_>, value: &mut Value, depth: usize) {
        let text = value.as_str().unwrap_or_default();
        // Python writes `True`.
        let text = ["true", "false"].into_iter().find(|word| word.eq_ignore_ascii_case(text)).unwrap_or(text);
        let Ok(mut inner) = json::parse::<Value>(text.as_bytes(), depth, &mut self.values) else { return };
        if inner.is_string() {
            return;
        }
        self.earn(&inner);
        let changed = self.changed;
        self.repair_value(part, &mut inner, depth, MAX_IN_PLACE);
        // Where only the inner value has the right type, its own fault is the one to report.
        let has_the_type = |types: Types| types.admit(&inner) && !types.admit(value);
        let taken = part.accepts(&inner) || has_the_type(Types::allowed_by(part));
        self.changed = changed || taken;
        if taken {
            *value = inner;
        }
    }

    /// Tries each likely branch on a copy. If none comes to fit, the likeliest is repaired as far as it
    /// goes, so that only its real faults are reported.
    fn repair_union(&mut self, branches: &[Part<'_>], value: &mut Value, depth: usize, unions_left: usize) {
        let candidates = union::candidates(branches, value);
        if let [only] = &candidates[..] {
            return self.repair_value(only, value, depth, unions_left);
        }
        let mut best = None;
        for branch in &candidates {
            if self.is_spent() {
                break;
            }
            let mut copy = value.clone();
            self.repair_value(branch, &mut copy, depth, unions_left);
            if branch.accepts(&copy) {
                best = Some(copy);
                break;
            }
            best.get_or_insert(copy);
        }
        if let Some(best) = best {
            *value = best;
        }
    }
}

/// What going over a value costs. A kilobyte of text counts as one.
fn weight_of(value: &Value) -> usize {
    1 + match value {
        Value::String(text) => text.len() / 1024,
        Value::Array(items) => items.iter().map(weight_of).sum(),
        Value::Object(members) => {
            members.iter().map(|(name, member)| name.len() / 1024 + weight_of(member)).sum()
        }
        _ => 0,
    }
}
