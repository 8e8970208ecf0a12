//! The defaults that the server fills in, as no typed handler does it for a bound tool.

use toolcat_spec::http::ArgumentDefault;

use crate::model::{Schema, TypeDef};

/// Types that refer to one another can be reached in very many ways.
const MAX_SCHEMAS: usize = 10_000;

/// The defaults of an input's fields, outer ones first. A union's branches give none, as a default
/// of one branch could make the value fit another.
pub(super) fn of(input: &Schema, types: &[TypeDef]) -> Vec<ArgumentDefault> {
    let mut defaults: Vec<ArgumentDefault> = Vec::new();
    // Each place has its key and the position of the place that holds it.
    let mut places: Vec<(&Schema, Option<&str>, usize)> = vec![(input, None, 0)];
    let mut at = 0;
    while at < places.len().min(MAX_SCHEMAS) {
        let (schema, key, _) = places[at];
        let parts = schema.conjuncts(types);
        let trail = || std::iter::successors(Some(at), |at| Some(places[*at].2)).take_while(|at| *at > 0);
        if let Some(value) = key.and(parts.iter().find_map(|part| part.value("default"))) {
            let mut path: Vec<_> = trail().map(|at| places[at].1.map(str::to_owned)).collect();
            path.reverse();
            defaults.push(ArgumentDefault { path, value: value.to_value() });
        }
        if !trail().skip(1).any(|outer| std::ptr::eq(places[outer].0, schema)) {
            for part in parts {
                places.extend(part.map("properties").iter().map(|(name, field)| (field, Some(&**name), at)));
                places.extend(
                    part.child("items")
                        .filter(|_| part.get("prefixItems").is_none())
                        .map(|items| (items, None, at)),
                );
            }
        }
        at += 1;
    }
    defaults
}
