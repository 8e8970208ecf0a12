//! Finds the branch of a union that a value was meant for.

use std::cmp::Reverse;

use serde_json::Value;

use super::part::Part;
use super::types::{Types, choices};

/// The branches that allow the value's type, the most like it first. It looks one level deep.
pub(super) fn candidates<'a>(branches: &[Part<'a>], value: &Value) -> Vec<Part<'a>> {
    let mut candidates = branches.to_vec();
    candidates.retain(|branch| Types::allowed_by(branch).admit(value));
    if candidates.len() > 1 {
        candidates.sort_by_cached_key(|branch| Reverse(likeness(branch, value)));
    }
    candidates
}

/// Fixed values that match count first, and then the members that the branch knows and misses.
pub(super) fn likeness(branch: &Part<'_>, value: &Value) -> (isize, isize, isize) {
    let (mut tags, mut known, mut missing) = (0, 0, 0);
    for part in branch.conjuncts() {
        for name in part.keys("properties") {
            let (Some(member), Some(property)) = (value.get(name), part.named("properties", name)) else {
                continue;
            };
            match choices(&property) {
                Some(values) if values.len() == 1 => tags += if property.accepts(member) { 1 } else { -1 },
                _ => known += 1 + isize::from(Types::allowed_by(&property).admit(member)),
            }
        }
        missing -= part.required().map(|name| isize::from(value.get(name).is_none())).sum::<isize>();
    }
    // A branch that takes free text says more about a wrong string than a list of words does.
    (tags - isize::from(choices(branch).is_some()), known, missing)
}

/// A member that every branch gives fixed values, with all those values.
pub(super) fn tags<'a>(branches: &[Part<'a>]) -> impl Iterator<Item = (&'a str, Vec<&'a Value>)> {
    let first = branches.first().map(Part::conjuncts).unwrap_or_default();
    first.into_iter().flat_map(|part| part.keys("properties")).filter_map(|name| {
        let values = |branch: &Part<'a>| {
            branch.conjuncts().iter().find_map(|part| choices(&part.named("properties", name)?))
        };
        Some((name, branches.iter().map(values).collect::<Option<Vec<_>>>()?.concat()))
    })
}

/// The members that a branch requires.
pub(super) fn required<'a>(branch: &Part<'a>) -> Vec<&'a str> {
    branch.conjuncts().iter().flat_map(Part::required).collect()
}
