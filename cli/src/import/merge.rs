//! Takes a source's changes into a manifest that the user has changed too.

use std::collections::{HashMap, HashSet};

use toolcat_codegen::internal::json::Json;

/// Whether two values are equal, whatever the order of their keys.
pub fn same(a: &Json, b: &Json) -> bool {
    match (a, b) {
        (Json::Array(a), Json::Array(b)) => a.len() == b.len() && a.iter().zip(b).all(|(a, b)| same(a, b)),
        (Json::Object(ones), Json::Object(others)) if ones.len() == others.len() && a != b => {
            let others = by_key(b);
            ones.iter().all(|(key, one)| others.get(&**key).is_some_and(|other| same(one, other)))
        }
        _ => a == b,
    }
}

/// An object's entries, for many look-ups. Each `Json::get` reads them all.
pub fn by_key(object: &Json) -> HashMap<&str, &Json> {
    object.entries().iter().map(|(key, value)| (&**key, value)).collect()
}

/// A merge of three values: the last import's, the user's and the source's.
pub struct Merge<'a> {
    /// The language that the source's texts are in.
    language: &'a str,
    path: Vec<String>,
    /// The places that both sides have changed.
    pub conflicts: Vec<String>,
    /// The texts that the source has changed, and whose translations stand.
    pub retranslate: Vec<String>,
}

impl<'a> Merge<'a> {
    pub fn new(language: &'a str) -> Self {
        Self { language, path: Vec::new(), conflicts: Vec::new(), retranslate: Vec::new() }
    }

    /// The value with both sides' changes. Where they disagree the user's stands, but what the source
    /// has removed is gone.
    pub fn of(&mut self, last: Option<&Json>, ours: Option<&Json>, theirs: Option<&Json>) -> Option<Json> {
        let agree = |a: Option<&Json>, b: Option<&Json>| a.zip(b).map_or(a == b, |(a, b)| same(a, b));
        if agree(last, theirs) || agree(ours, theirs) {
            return ours.cloned();
        }
        if agree(last, ours) {
            return theirs.cloned();
        }
        let is_plain =
            |items: &[Json]| !items.iter().any(|item| matches!(item, Json::Object(_) | Json::Array(_)));
        match (last, ours?, theirs?) {
            (_, ours @ Json::Object(_), theirs @ Json::Object(_)) => {
                Some(self.objects(last.unwrap_or(&Json::Null), ours, theirs))
            }
            (_, translated @ Json::Object(_), Json::String(_)) if translated.get(self.language).is_some() => {
                self.retranslate.push(self.path.join("."));
                let mut text = translated.clone();
                // The source's language need not be the catalog's first.
                let untouched = translated.entries().iter().find(|(_, version)| Some(version) == last);
                let language = untouched.map_or(self.language, |(language, _)| language);
                text.set(language, self.of(last, translated.get(language), theirs)?);
                Some(text)
            }
            // The user has written out the short form of `http`, or the source now needs the long one.
            (_, ours, theirs) if self.path == ["http"] && ours.as_str().and(theirs.as_str()).is_none() => {
                Some(self.objects(&last.map_or(Json::Null, long_form), &long_form(ours), &long_form(theirs)))
            }
            (_, Json::Array(ours), Json::Array(theirs)) if is_plain(ours) && is_plain(theirs) => {
                Some(merged_sets(last.map_or(&[], Json::items), ours, theirs))
            }
            (Some(Json::Array(last)), Json::Array(ours), Json::Array(theirs))
                if last.iter().map(branch_mark).eq(ours.iter().map(branch_mark)) =>
            {
                let Some(origins) = origins(last, theirs) else {
                    self.conflicts.push(self.path.join("."));
                    return Some(Json::Array(ours.clone()));
                };
                let item = |(at, origin): (usize, Option<usize>)| {
                    let [last, ours] = [last, ours].map(|items| origin.map(|origin| &items[origin]));
                    self.inside(&at.to_string(), last, ours, theirs.get(at))
                };
                Some(Json::array(origins.into_iter().enumerate().filter_map(item)))
            }
            (_, ours, _) => {
                self.conflicts.push(self.path.join("."));
                Some(ours.clone())
            }
        }
    }

    fn objects(&mut self, last: &Json, ours: &Json, theirs: &Json) -> Json {
        let sides = [last, ours, theirs].map(by_key);
        let mut seen = HashSet::new();
        let keys = ours
            .entries()
            .iter()
            .chain(theirs.entries())
            .map(|entry| &*entry.0)
            .filter(|key| seen.insert(*key));
        Json::object(keys.filter_map(|key| {
            let [last, ours, theirs] = sides.each_ref().map(|map| map.get(key).copied());
            Some((key, self.inside(key, last, ours, theirs)?))
        }))
    }

    fn inside(
        &mut self,
        key: &str,
        last: Option<&Json>,
        ours: Option<&Json>,
        theirs: Option<&Json>,
    ) -> Option<Json> {
        self.path.push(key.to_owned());
        let merged = self.of(last, ours, theirs);
        self.path.pop();
        merged
    }
}

/// Our items without those that the source has removed, and then those that it has added.
fn merged_sets(last: &[Json], ours: &[Json], theirs: &[Json]) -> Json {
    let [in_last, in_ours, in_theirs]: [HashSet<String>; 3] =
        [last, ours, theirs].map(|items| items.iter().map(Json::to_string).collect());
    let has = |set: &HashSet<String>, item: &Json| set.contains(&item.to_string());
    let kept = ours.iter().filter(|item| has(&in_theirs, item) || !has(&in_last, item));
    let added = theirs.iter().filter(|item| !has(&in_ours, item) && !has(&in_last, item));
    Json::array(kept.chain(added).cloned())
}

/// What tells a branch of a union from the others: its reference, its type and its tags.
fn branch_mark(item: &Json) -> Vec<Option<&Json>> {
    let properties = item.get("properties").map_or(&[][..], Json::entries).iter();
    let only_value = |schema| Json::get(schema, "enum").filter(|values| values.items().len() == 1);
    let tags = properties.filter_map(|(_, schema)| schema.get("const").or(only_value(schema)));
    ["$ref", "type", "const"].iter().map(|keyword| item.get(keyword)).chain(tags.map(Some)).collect()
}

/// For each of the source's items, where it stood last time, if it did. `None` if that cannot be told.
fn origins(last: &[Json], theirs: &[Json]) -> Option<Vec<Option<usize>>> {
    let mut left: Vec<usize> = (0..last.len()).collect();
    let mut origins = Vec::new();
    for item in theirs {
        origins.push(left.iter().position(|at| same(&last[*at], item)).map(|at| left.remove(at)));
    }
    for (at, item) in theirs.iter().enumerate() {
        if origins[at].is_some() {
            continue;
        }
        let is_alike = |other: &Json| branch_mark(other) == branch_mark(item);
        let candidates: Vec<_> = left.iter().copied().filter(|at| is_alike(&last[*at])).collect();
        let rivals =
            theirs.iter().zip(&origins).filter(|(other, origin)| origin.is_none() && is_alike(other)).count();
        origins[at] = match candidates[..] {
            [] => None,
            [only] if rivals == 1 => Some(only),
            _ if last.len() == theirs.len() && candidates.contains(&at) => Some(at),
            _ => return None,
        };
        left.retain(|other| Some(*other) != origins[at]);
    }
    Some(origins)
}

fn long_form(http: &Json) -> Json {
    http.as_str().map_or_else(|| http.clone(), |line| Json::object([("request", line.into())]))
}
