//! Makes shared types of the definitions that several schemas have.

use std::collections::HashMap;
use std::hash::Hash;

use toolcat_codegen::internal::json::Json;

use super::{Document, LOCAL_PREFIX};
use crate::import::names::{Names, unnumbered};
use crate::subschemas::visit;

/// A definition of a document, or a type that the catalog has already.
struct Definition {
    name: String,
    /// The position of its document.
    document: Option<usize>,
    /// Its schema as text, with each reference blanked.
    shape: String,
    /// What those references reach, in order. `None` is anything but a definition, such as `#`.
    references: Vec<Option<usize>>,
}

/// Moves each definition that repeats, or that equals one of the `existing` types, out of its
/// documents. Gives the types to add to the catalog.
pub fn share(documents: &mut [&mut Document], existing: &[(String, Json)]) -> Vec<(String, Json)> {
    let mut definitions = Vec::new();
    add(&mut definitions, existing, None, "");
    for (at, document) in documents.iter().enumerate() {
        add(&mut definitions, &document.definitions, Some(at), LOCAL_PREFIX);
    }
    let classes = classes(&definitions);

    let mut names = Names::default();
    let mut shared: HashMap<usize, String> = HashMap::new();
    for ((name, _), class) in existing.iter().zip(&classes) {
        names.take(name);
        shared.entry(*class).or_insert_with(|| name.clone());
    }
    // The definitions that become types, by position.
    let mut is_new = vec![false; definitions.len()];
    let mut first_documents = HashMap::new();
    for (at, (definition, class)) in definitions.iter().zip(&classes).enumerate() {
        let first = *first_documents.entry(class).or_insert(definition.document);
        if first != definition.document && !shared.contains_key(class) {
            shared.insert(*class, names.claim(&definition.name));
            is_new[at] = true;
        }
    }

    let mut types = Vec::new();
    let mut at = existing.len();
    for document in documents {
        let own = document.definitions.iter().zip(&classes[at..]);
        let moved: HashMap<String, &String> =
            own.filter_map(|(entry, class)| Some((entry.0.clone(), shared.get(class)?))).collect();
        document.each(&mut |schema| {
            let local =
                schema.get("$ref").and_then(|reference| reference.as_str()?.strip_prefix(LOCAL_PREFIX));
            if let Some(name) = local.and_then(|name| moved.get(name)) {
                schema.set("$ref", name.as_str());
            }
        });
        for (name, schema) in std::mem::take(&mut document.definitions) {
            match moved.get(&name) {
                None => document.definitions.push((name, schema)),
                Some(name) if is_new[at] => types.push((name.to_string(), schema)),
                Some(_) => {}
            }
            at += 1;
        }
    }
    types.sort_by(|a, b| a.0.cmp(&b.0));
    types
}

/// Adds schemas that refer to each other as `prefix` and a name.
fn add(definitions: &mut Vec<Definition>, schemas: &[(String, Json)], document: Option<usize>, prefix: &str) {
    let positions: HashMap<&str, usize> =
        schemas.iter().map(|entry| entry.0.as_str()).zip(definitions.len()..).collect();
    for (name, schema) in schemas {
        let (mut blanked, mut references) = (schema.clone(), Vec::new());
        visit(&mut blanked, &mut |schema| {
            if let Some(reference) = schema.get_mut("$ref") {
                let name = reference.as_str().and_then(|reference| reference.strip_prefix(prefix));
                references.push(name.and_then(|name| positions.get(name)).copied());
                *reference = Json::Null;
            } else if schema.get("$dynamicRef").is_some() {
                references.push(None);
            }
        });
        definitions.push(Definition { name: name.clone(), document, shape: blanked.to_string(), references });
    }
}

/// A number for each definition, the same for those that agree in name, in shape, and in all that
/// they reach. One that reaches anything but definitions has a number of its own.
fn classes(definitions: &[Definition]) -> Vec<usize> {
    let (mut classes, mut count) = numbered(definitions.iter().enumerate().map(|(at, definition)| {
        let is_alone = definition.references.contains(&None);
        (unnumbered(&definition.name), &definition.shape, is_alone.then_some(at))
    }));
    loop {
        let reached = |definition: &Definition| -> Vec<usize> {
            definition.references.iter().flatten().map(|at| classes[*at]).collect()
        };
        let (finer, finer_count) = numbered(classes.iter().zip(definitions.iter().map(reached)));
        if finer_count == count {
            return classes;
        }
        (classes, count) = (finer, finer_count);
    }
}

/// Numbers the keys in the order in which they first come, and counts the distinct ones.
fn numbered<K: Eq + Hash>(keys: impl Iterator<Item = K>) -> (Vec<usize>, usize) {
    let mut numbers = HashMap::new();
    let mut number = |key| {
        let next = numbers.len();
        *numbers.entry(key).or_insert(next)
    };
    (keys.map(&mut number).collect(), numbers.len())
}
