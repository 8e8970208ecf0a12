//! Finds objects that the implied closing would leave with no valid value.

use std::collections::{HashMap, HashSet};

use crate::load::reader::Reader;
use crate::load::schema::Places;
use crate::model::{Catalog, Closing, Schema, TypeId, closing};

pub(super) fn check(reader: &mut Reader, catalog: &Catalog, places: &Places, roots: &[&Schema]) {
    let mut seen: HashSet<(TypeId, bool)> = HashSet::new();
    // Each schema comes with whether it describes a whole value, or only a part of one.
    let mut next: Vec<(&Schema, bool)> = roots.iter().map(|root| (*root, true)).collect();
    while let Some((schema, whole)) = next.pop() {
        let closing = if whole { closing(schema, &catalog.types) } else { Closing::Open };
        if matches!(closing, Closing::Additional | Closing::Unevaluated) {
            check_closed(reader, catalog, places, schema);
        }
        let parts_are_whole = closing == Closing::InEachBranch;
        if let Some(id) = schema.reference().filter(|id| seen.insert((*id, parts_are_whole))) {
            next.push((&catalog.type_def(id).schema, parts_are_whole));
        }
        next.extend(schema.children().filter_map(|(keyword, child)| match keyword {
            "allOf" | "anyOf" | "oneOf" => Some((child, parts_are_whole)),
            "properties" | "patternProperties" | "additionalProperties" | "items" | "prefixItems" => {
                Some((child, true))
            }
            _ => None,
        }));
    }
}

fn check_closed(reader: &mut Reader, catalog: &Catalog, places: &Places, schema: &Schema) {
    let types = &catalog.types;
    let parts = schema.with_parts(types);
    if parts.iter().any(|part| places.faulty.contains(&part.span)) {
        return;
    }
    let listed: HashSet<&str> = schema.all_properties(types).map(|(name, _)| name).collect();
    if parts.iter().all(|part| part.get("patternProperties").is_none()) {
        for part in &parts {
            for name in part.required().filter(|name| !listed.contains(name)) {
                let otherwise = "add it to `properties`, or set `additionalProperties: true`";
                let known = reader.candidates(parts.iter().flat_map(|part| part.map("properties")));
                reader
                    .error(
                        "unknown-property",
                        places.of(part, "required"),
                        format!("`{name}` is required, but is not a property"),
                    )
                    .suggest(name, known.map(|(name, _)| name.as_str()), otherwise);
            }
        }
    }
    if parts.len() > 1 {
        check_split_properties(reader, catalog, schema);
    }
}

/// Two descriptions of one nested object that apply together would each refuse the other's keys.
fn check_split_properties(reader: &mut Reader, catalog: &Catalog, schema: &Schema) {
    let types = &catalog.types;
    let keys = |object: &Schema| -> HashSet<String> {
        object.all_properties(types).map(|(name, _)| name.into()).collect()
    };
    let mut first: HashMap<&str, &Schema> = HashMap::new();
    for part in schema.conjuncts(types) {
        for (name, property) in part.map("properties") {
            if closing(property, types) == Closing::Open || keys(property).is_empty() {
                continue;
            }
            let other = *first.entry(name).or_insert(property);
            if keys(other) != keys(property) {
                reader
                    .error(
                        "conflict",
                        property.span,
                        format!("`{name}` lists other properties in two places that apply together"),
                    )
                    .related(other.span, "this one would refuse the other's")
                    .help("list them in one place, or set `additionalProperties: true` on both");
            }
        }
    }
}
