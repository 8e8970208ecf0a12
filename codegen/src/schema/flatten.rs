//! Gives an input schema the flat root that hosts ask for.
//!
//! The flat root lists every argument, and requires those that every valid call has. The rules
//! that it leaves out are still enforced, and the description states them.

use std::collections::{HashMap, HashSet};

use crate::json::Json;
use crate::model::is_annotation;

const COMBINATORS: [&str; 11] =
    ["$ref", "allOf", "anyOf", "oneOf", "not", "if", "then", "else", "dependentSchemas", "enum", "const"];

/// What one schema says of an object's keys, its parts included.
#[derive(Default)]
struct Flat {
    properties: Vec<Property>,
    required: Vec<Json>,
    closed: bool,
}

struct Property {
    name: String,
    /// The schemas that it may fit.
    choices: Vec<Json>,
    /// Whether it fits one of them in every valid call, and not only under some condition.
    certain: bool,
}

pub(super) fn flat_root(mut root: Json) -> Json {
    if !COMBINATORS.iter().any(|keyword| root.get(keyword).is_some()) {
        if root.get("properties").is_none() {
            root.set("properties", Json::Object(Vec::new()));
        }
        return root;
    }
    let flat = Flat::of(&root, &root);
    let has_patterns = mentions(&root, "patternProperties");
    for keyword in COMBINATORS.iter().chain(&["unevaluatedProperties", "additionalProperties", "required"]) {
        root.remove(keyword);
    }
    let either = |mut choices: Vec<Json>| match choices.len() {
        1 => choices.swap_remove(0),
        _ => Json::object([("anyOf", Json::Array(choices))]),
    };
    root.set(
        "properties",
        Json::object(flat.properties.into_iter().map(|own| (own.name, either(own.choices)))),
    );
    if !flat.required.is_empty() {
        root.set("required", Json::Array(flat.required));
    }
    if flat.closed && !has_patterns {
        root.set("additionalProperties", false);
    }
    drop_unreached_definitions(&mut root);
    root
}

impl Flat {
    fn of(schema: &Json, root: &Json) -> Self {
        let listed = |keyword| schema.get(keyword).map_or(&[][..], Json::entries);
        let items = |keyword| schema.get(keyword).map_or(&[][..], Json::items);
        let mut flat = Self {
            properties: listed("properties")
                .iter()
                .map(|(name, schema)| Property {
                    name: name.clone(),
                    choices: vec![schema.clone()],
                    certain: true,
                })
                .collect(),
            required: items("required").to_vec(),
            closed: ["additionalProperties", "unevaluatedProperties"]
                .iter()
                .any(|key| schema.get(key) == Some(&false.into())),
        };
        for part in definition(schema, root).into_iter().chain(items("allOf")) {
            flat.and(Self::of(part, root));
        }
        for keyword in ["anyOf", "oneOf"] {
            flat.and(
                items(keyword)
                    .iter()
                    .map(|branch| Self::of(branch, root))
                    .reduce(Self::or)
                    .unwrap_or_default(),
            );
        }
        let conditional = ["then", "else"].iter().filter_map(|keyword| schema.get(keyword));
        let conditional = conditional.chain(listed("dependentSchemas").iter().map(|(_, schema)| schema));
        let sometimes = conditional.map(|part| Self::of(part, root)).fold(Self::default(), Self::or);
        flat.and(sometimes);
        flat
    }

    /// Both hold, so where both describe a property, one description that always holds is enough.
    fn and(&mut self, other: Self) {
        for (position, property) in self.positions_of(&other).into_iter().zip(other.properties) {
            match position.map(|at| &mut self.properties[at]) {
                None => self.properties.push(property),
                Some(own) if property.certain && (!own.certain || own.choices.iter().all(says_nothing)) => {
                    *own = property
                }
                Some(_) => {}
            }
        }
        let own = self.required_names();
        let more: Vec<_> = other
            .required
            .into_iter()
            .filter(|name| name.as_str().is_none_or(|name| !own.contains(name)))
            .collect();
        self.required.extend(more);
        self.closed |= other.closed;
    }

    fn or(mut self, other: Self) -> Self {
        let also_required = other.required_names();
        self.required.retain(|name| name.as_str().is_some_and(|name| also_required.contains(name)));
        for (position, own) in other.positions_of(&self).into_iter().zip(&mut self.properties) {
            own.certain &= position.is_some_and(|at| other.properties[at].certain);
        }
        for (position, property) in self.positions_of(&other).into_iter().zip(other.properties) {
            match position.map(|at| &mut self.properties[at]) {
                None => self.properties.push(Property { certain: false, ..property }),
                Some(own) => {
                    let more: Vec<_> =
                        property.choices.into_iter().filter(|choice| !own.choices.contains(choice)).collect();
                    own.choices.extend(more);
                }
            }
        }
        self.closed &= other.closed;
        self
    }

    /// Where each of the other's properties stands among these.
    fn positions_of(&self, other: &Self) -> Vec<Option<usize>> {
        let positions: HashMap<&str, usize> = self.properties.iter().map(|own| &*own.name).zip(0..).collect();
        other.properties.iter().map(|property| positions.get(&*property.name).copied()).collect()
    }

    fn required_names(&self) -> HashSet<&str> {
        self.required.iter().filter_map(Json::as_str).collect()
    }
}

fn says_nothing(schema: &Json) -> bool {
    schema.entries().iter().all(|(keyword, _)| is_annotation(keyword))
}

/// What a schema's `$ref` reaches in the root's `$defs`.
fn definition<'a>(schema: &Json, root: &'a Json) -> Option<&'a Json> {
    root.get("$defs")?.get(schema.get("$ref")?.as_str()?.strip_prefix("#/$defs/")?)
}

fn mentions(json: &Json, key: &str) -> bool {
    json.items().iter().any(|item| mentions(item, key))
        || json.entries().iter().any(|(own, value)| own == key || mentions(value, key))
}

fn drop_unreached_definitions(root: &mut Json) {
    let Some(definitions) = root.remove("$defs") else { return };
    let mut unreached: HashMap<&str, &Json> =
        definitions.entries().iter().map(|(name, def)| (name.as_str(), def)).collect();
    let mut next = vec![&*root];
    while let Some(json) = next.pop() {
        next.extend(json.items().iter().chain(json.entries().iter().map(|(_, value)| value)));
        next.extend(json.as_str().and_then(|text| unreached.remove(text.strip_prefix("#/$defs/")?)));
    }
    let reached: Vec<_> =
        definitions.entries().iter().filter(|(name, _)| !unreached.contains_key(&**name)).cloned().collect();
    if !reached.is_empty() {
        root.set("$defs", Json::Object(reached));
    }
}
