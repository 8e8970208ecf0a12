//! Whether a struct needs room for keys that it has no field for.

use std::collections::HashSet;
use std::ptr;

use super::kinds::Schemas;
use super::view::View;
use crate::model::{Closing, Schema, TypeId, closing};

/// Whether an object can have keys that its schemas do not list.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Openness {
    /// No valid value has any.
    Sealed,
    /// It has none but those that another branch of an `anyOf` lists.
    Closed,
    Open,
}

pub(super) fn forbids(schema: &Schema, keyword: &str) -> bool {
    schema.child(keyword).is_some_and(|child| child.is_false)
}

pub(super) fn has_patterns(schema: &Schema) -> bool {
    !schema.map("patternProperties").is_empty()
}

fn admits_other_keys(schema: &Schema) -> bool {
    let allows = |keyword| schema.child(keyword).is_some_and(|child| !child.is_false);
    has_patterns(schema) || allows("additionalProperties") || allows("unevaluatedProperties")
}

/// Whether a schema lists a key that is not among these.
pub(super) fn lists_other_keys(schema: &Schema, known: &HashSet<&str>) -> bool {
    schema.map("properties").iter().any(|entry| !known.contains(entry.0.as_str()))
}

impl<'a> View<'a> {
    pub fn listed_keys(&self) -> HashSet<&'a str> {
        self.schemas().flat_map(|schema| schema.map("properties")).map(|entry| entry.0.as_str()).collect()
    }

    /// The schemas that the implied closing passes through, each with how it applies there.
    fn closings(&self, schemas: &Schemas<'a>) -> Vec<(&'a Schema, Closing)> {
        let types = &schemas.catalog.types;
        let (mut pending, mut found) = (self.wholes().to_vec(), Vec::new());
        while let Some(schema) = pending.pop() {
            let closing = closing(schema, types);
            if closing == Closing::InEachBranch {
                let parts = schema.parts(types).map(|part| part.1);
                pending.extend(parts.filter(|part| self.schemas().any(|taken| ptr::eq(taken, *part))));
            }
            found.push((schema, closing));
        }
        found
    }

    pub fn openness(&self, schemas: &Schemas<'a>) -> Openness {
        let closings = self.closings(schemas);
        let closed_by = |way| closings.iter().filter(move |found| found.1 == way).map(|found| found.0);
        let stated = self.schemas().filter(|schema| forbids(schema, "additionalProperties"));
        if stated.chain(closed_by(Closing::Additional)).any(|schema| !has_patterns(schema)) {
            return Openness::Sealed;
        }
        let is_closed = closed_by(Closing::Unevaluated).next().is_some()
            || self.schemas().any(|schema| forbids(schema, "unevaluatedProperties"));
        let known = self.listed_keys();
        let opens = |schema: &Schema| admits_other_keys(schema) || lists_other_keys(schema, &known);
        if is_closed
            && !self.schemas().any(admits_other_keys)
            && !self.conditional(schemas).into_iter().any(opens)
        {
            Openness::Closed
        } else {
            Openness::Open
        }
    }

    /// Whether the type of a definition that it refers to has room for all of its keys.
    pub fn has_room_in(&self, schemas: &Schemas<'a>, id: TypeId) -> bool {
        let definition = schemas.definition(id);
        self.closings(schemas).iter().any(|found| ptr::eq(found.0, definition)) || {
            let alone = View::new(schemas, &[definition]);
            alone.open_groups().next().is_none()
                && (self.openness(schemas) != Openness::Open || alone.openness(schemas) == Openness::Open)
        }
    }
}
