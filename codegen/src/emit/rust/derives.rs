//! Which of the traits of `rust.derive` each type can have.

use std::collections::BTreeSet;

use super::ir::{Field, Item, ItemId, Items, Role, Shape, Ty};
use crate::model::Derive;

/// For each trait that is asked for, which items have it.
#[derive(Debug)]
pub(super) struct Derives(Vec<(Derive, Vec<bool>)>);

impl Derives {
    pub fn new(items: &Items<'_>, wanted: &BTreeSet<Derive>) -> Self {
        Self(wanted.iter().map(|&derive| (derive, holders(items, derive))).collect())
    }

    pub fn has(&self, item: ItemId, derive: Derive) -> bool {
        self.0.iter().any(|(wanted, holders)| *wanted == derive && holders[item.0])
    }
}

/// Types can hold one another, so this repeats until nothing changes. A type that holds itself can be compared,
/// but its default would have no end.
fn holders(items: &Items<'_>, derive: Derive) -> Vec<bool> {
    let mut holders = vec![derive != Derive::Default; items.0.len()];
    loop {
        let before = holders.clone();
        // An item's parts mostly come after it.
        for (at, item) in items.0.iter().enumerate().rev() {
            holders[at] = item_has(item, derive, &holders);
        }
        if holders == before {
            return holders;
        }
    }
}

fn item_has(item: &Item<'_>, derive: Derive, holders: &[bool]) -> bool {
    let has = |ty: &Ty| ty_has(ty, derive, holders);
    let has_default = |field: &Field<'_>| field.role != Role::Required || has(&field.ty);
    let is_defaulted = |field: &Field<'_>| matches!(field.role, Role::Defaulted(_));
    match (derive, &item.shape) {
        (Derive::JsonSchema, _) => item.schema.is_some(),
        (Derive::Default, Shape::Struct(fields)) => fields.iter().all(has_default),
        (Derive::Default, Shape::Tuple(fields)) => {
            fields.iter().all(|it| has_default(it) && !is_defaulted(it))
        }
        (Derive::Default, Shape::Enum(_) | Shape::Union(_)) => false,
        (_, Shape::Struct(fields)) => fields.iter().all(|it| matches!(it.role, Role::Tag(_)) || has(&it.ty)),
        (_, shape) => shape.members().into_iter().all(has),
    }
}

fn ty_has(ty: &Ty, derive: Derive, holders: &[bool]) -> bool {
    match (ty, derive) {
        (Ty::Item(item), _) => holders[item.0],
        // Nothing is known of a type of the user's own.
        (Ty::Custom(_), _) => false,
        (Ty::Null | Ty::Bool | Ty::Integer(_), _) => true,
        (Ty::Float | Ty::Number, _) => matches!(derive, Derive::Copy | Derive::Default | Derive::PartialOrd),
        (Ty::Any, _) => matches!(derive, Derive::Default | Derive::Eq | Derive::Hash),
        (Ty::String | Ty::List(_) | Ty::Map(_) | Ty::Boxed(_), Derive::Copy) => false,
        (Ty::String, _) | (Ty::List(_) | Ty::Map(_) | Ty::Nullable(_), Derive::Default) => true,
        (Ty::List(inner) | Ty::Map(inner) | Ty::Nullable(inner) | Ty::Boxed(inner), _) => {
            ty_has(inner, derive, holders)
        }
    }
}
