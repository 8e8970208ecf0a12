//! The implied rule that an object in arguments takes only the keys that it lists.

use std::collections::HashSet;

use super::{Schema, TypeDef};

/// How the schema of a whole value refuses the keys that it does not list.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Closing {
    /// The rule does not apply: it lists no properties, or says itself what becomes of other keys.
    Open,
    /// By `additionalProperties: false`: its own `properties` lists every key.
    Additional,
    /// By `unevaluatedProperties: false`: its parts list keys too.
    Unevaluated,
    /// It only chooses among other schemas or refers to one, and each of them is closed by itself.
    InEachBranch,
}

/// How the rule applies to the schema of a whole value.
pub(crate) fn closing(schema: &Schema, types: &[TypeDef]) -> Closing {
    let mut parts = schema.parts(types);
    let lists_keys = |part: &Schema| part.get("properties").is_some();
    let Some((first, _)) = parts.next() else {
        let open = schema.exact || schema.states_extra_keys() || !lists_keys(schema);
        return if open { Closing::Open } else { Closing::Additional };
    };
    let delegates = match first {
        "anyOf" | "oneOf" => parts.all(|(keyword, _)| keyword == first),
        "$ref" | "allOf" => parts.next().is_none(),
        _ => false,
    };
    if delegates
        && !lists_keys(schema)
        && !schema.states_extra_keys()
        && schema.get("patternProperties").is_none()
    {
        return Closing::InEachBranch;
    }
    let all = schema.with_parts(types);
    if all.iter().any(|part| part.exact || part.states_extra_keys())
        || !all.iter().any(|part| lists_keys(part))
    {
        return Closing::Open;
    }
    let own: HashSet<_> = schema.map("properties").iter().map(|(name, _)| name.as_str()).collect();
    let only_own_keys = |part: &&Schema| {
        part.get("patternProperties").is_none()
            && part.map("properties").iter().all(|(name, _)| own.contains(name.as_str()))
    };
    if all[1..].iter().all(only_own_keys) { Closing::Additional } else { Closing::Unevaluated }
}
