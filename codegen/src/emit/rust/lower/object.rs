//! Structs and maps.

use std::collections::{HashMap, HashSet};

use super::Lowerer;
use super::kinds::Kinds;
use super::openness::{Openness, forbids, has_patterns};
use super::view::View;
use crate::emit::rust::ir::{Field, ItemId, Role, Shape, Ty};
use crate::json::Json;
use crate::model::Schema;

/// A key that an object's schemas name.
pub(super) struct Property<'a> {
    pub key: &'a str,
    /// What its value must fit. A key that is only required has none.
    pub schemas: Vec<&'a Schema>,
    pub is_required: bool,
    is_inherited: bool,
}

/// The keys that a view lists or requires, in the order written.
pub(super) fn properties<'a>(view: &View<'a>) -> Vec<Property<'a>> {
    let listed = view.parts.iter().flat_map(|part| {
        let entries = part.schema.map("properties").iter();
        entries.map(|(key, schema)| (key.as_str(), Some(schema), part.is_inherited))
    });
    let required = view.schemas().flat_map(Schema::required).map(|key| (key, None, false));

    let mut positions = HashMap::new();
    let mut properties: Vec<Property<'a>> = Vec::new();
    for (key, schema, is_inherited) in listed.chain(required) {
        let at = *positions.entry(key).or_insert(properties.len());
        if at == properties.len() {
            properties.push(Property { key, schemas: Vec::new(), is_required: false, is_inherited });
        }
        properties[at].schemas.extend(schema);
        properties[at].is_required |= schema.is_none();
    }
    properties
}

/// Schemas that the value of every key without a field fits.
fn other_values<'a>(view: &View<'a>, has_conditions: bool) -> Vec<&'a Schema> {
    let of_schema = |schema: &'a Schema| match schema.map("patternProperties") {
        [] => schema.child("additionalProperties"),
        [(_, only)] if forbids(schema, "additionalProperties") => Some(only),
        _ => None,
    };
    let found: Vec<&Schema> = view.schemas().filter_map(of_schema).collect();
    if !found.is_empty() || has_conditions || view.schemas().any(has_patterns) {
        return found;
    }
    // Nothing else evaluates a key, so the innermost of these takes them all.
    view.schemas().filter_map(|schema| schema.child("unevaluatedProperties")).take(1).collect()
}

/// The keys whose presence a rule tests. A default would hide from the handler whether they were sent.
fn tested_keys<'a>(view: &View<'a>, conditional: &[&'a Schema]) -> HashSet<&'a str> {
    let mut keys: HashSet<&str> = conditional.iter().flat_map(|schema| schema.required()).collect();
    for schema in view.schemas().chain(conditional.iter().copied()) {
        keys.extend(schema.map("dependentSchemas").iter().map(|entry| entry.0.as_str()));
        for (key, needs) in schema.value("dependentRequired").map_or(&[][..], Json::entries) {
            keys.extend(needs.items().iter().filter_map(Json::as_str).chain([key.as_str()]));
        }
        if schema.get("maxProperties").is_some() {
            keys.extend(properties(view).iter().map(|property| property.key));
        }
    }
    keys
}

impl<'a> Lowerer<'a> {
    /// A struct, or a map if no key is named. A tool's input or output is a struct even then.
    pub(super) fn object(&mut self, view: &View<'a>, slot: Option<ItemId>) -> Ty {
        let properties = properties(view);
        let conditional = view.conditional(&self.schemas);
        let is_open = view.openness(&self.schemas) == Openness::Open;
        let others = other_values(view, !conditional.is_empty() || !view.decided.is_empty());
        if is_open && properties.is_empty() && (slot.is_none() || slot != self.root) {
            return Ty::Map(self.lower(&others).into());
        }

        let tested = tested_keys(view, &conditional);
        self.declare(view, slot, |this| {
            let mut fields = Vec::new();
            for Property { key, schemas, is_required, is_inherited } in properties {
                let value = View::new(&this.schemas, if schemas.is_empty() { &others } else { &schemas });
                let role = match (is_required, value.values("default").next()) {
                    (true, _) => value.sole_string().map_or(Role::Required, Role::Tag),
                    (false, _) if value.kinds == Kinds::NONE => continue,
                    (false, Some(default)) if !tested.contains(key) => Role::Defaulted(default),
                    (false, _) => Role::Optional,
                };
                fields.push(Field { is_inherited, ..this.field(key, role, &value) });
            }
            if is_open {
                fields.push(Field::rest(Ty::Map(this.lower(&others).into())));
            }
            Shape::Struct(fields)
        })
    }

    pub(super) fn field(&mut self, key: &str, role: Role<'a>, value: &View<'a>) -> Field<'a> {
        let ty = if matches!(role, Role::Tag(_)) { Ty::String } else { self.nullable(value) };
        let is_typed = value.kinds != Kinds::ALL;
        Field { key: key.to_owned(), role, ty, doc: value.doc(), is_inherited: false, is_typed }
    }
}
