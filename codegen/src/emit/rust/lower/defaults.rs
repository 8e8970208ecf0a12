//! Which defaults can be applied.
//!
//! A default fits the schema that it is written in, but merging can give its field a narrower type.

use super::as_integer;
use super::cycles::Cycles;
use crate::emit::rust::ir::{Field, ItemId, Items, Role, Shape, Ty};
use crate::json::Json;

/// Makes a field optional if its type does not hold its default.
pub(super) fn drop_unusable(items: &mut Items<'_>) {
    let fit = Fit { items, cycles: Cycles::find(items, |_, _| true) };
    let mut unusable = Vec::new();
    for (item, declared) in items.0.iter().enumerate() {
        let Shape::Struct(fields) = &declared.shape else { continue };
        for (at, field) in fields.iter().enumerate() {
            if matches!(field.role, Role::Defaulted(default) if !fit.holds(&field.ty, default)) {
                unusable.push((ItemId(item), at));
            }
        }
    }
    for (item, at) in unusable {
        if let Shape::Struct(fields) = &mut items[item].shape {
            fields[at].role = Role::Optional;
        }
    }
}

struct Fit<'i, 'a> {
    items: &'i Items<'a>,
    cycles: Cycles,
}

impl Fit<'_, '_> {
    fn holds(&self, ty: &Ty, value: &Json) -> bool {
        match (ty, value) {
            (Ty::Any | Ty::Custom(_), _)
            | (Ty::Null | Ty::Nullable(_), Json::Null)
            | (Ty::Bool, Json::Bool(_))
            | (Ty::Number, Json::Number(_))
            | (Ty::String, Json::String(_)) => true,
            (Ty::Float, Json::Number(number)) => {
                number.as_i128().is_none_or(|whole| whole as f64 as i128 == whole)
            }
            (Ty::Integer(name), Json::Number(number)) => {
                as_integer(number).is_some_and(|n| integer_holds(name, n))
            }
            (Ty::Nullable(inner) | Ty::Boxed(inner), _) => self.holds(inner, value),
            (Ty::List(inner), Json::Array(items)) => items.iter().all(|item| self.holds(inner, item)),
            (Ty::Map(inner), Json::Object(entries)) => {
                entries.iter().all(|entry| self.holds(inner, &entry.1))
            }
            (Ty::Item(id), _) => self.item_holds(*id, value),
            _ => false,
        }
    }

    fn item_holds(&self, id: ItemId, value: &Json) -> bool {
        match (&self.items[id].shape, value) {
            (Shape::Alias(ty) | Shape::Newtype(ty), _) => self.holds(ty, value),
            (Shape::Enum(choices), Json::String(text)) => choices.iter().any(|choice| choice.value == text),
            (Shape::Union(variants), _) => variants.iter().any(|variant| self.holds(&variant.ty, value)),
            (Shape::Struct(fields), Json::Object(entries)) => {
                // Filling in this struct's own defaults could lead back here without end.
                let recurs = |field: &Field<'_>| {
                    matches!(field.role, Role::Defaulted(_)) && self.cycles.leads_back(id, &field.ty)
                };
                !fields.iter().any(recurs)
                    && self.fields_hold(fields, entries.iter().map(|(k, v)| (k.clone(), v)))
            }
            (Shape::Tuple(fields), Json::Array(items)) => {
                self.fields_hold(fields, items.iter().enumerate().map(|(at, item)| (at.to_string(), item)))
            }
            _ => false,
        }
    }

    fn fields_hold<'j>(
        &self,
        fields: &[Field<'_>],
        entries: impl Iterator<Item = (String, &'j Json)>,
    ) -> bool {
        let is_needed = |field: &Field<'_>| matches!(field.role, Role::Required | Role::Tag(_));
        let mut missing = fields.iter().filter(|field| is_needed(field)).count();
        for (key, value) in entries {
            let Some(field) = fields.iter().find(|field| field.role == Role::Rest || field.key == key) else {
                return false;
            };
            missing -= usize::from(is_needed(field));
            let holds = match field.role {
                Role::Tag(tag) => value.as_str() == Some(tag),
                Role::Rest => field.ty.inner().is_some_and(|ty| self.holds(ty, value)),
                _ => self.holds(&field.ty, value),
            };
            if !holds {
                return false;
            }
        }
        missing == 0
    }
}

fn integer_holds(name: &str, integer: i128) -> bool {
    let bits = name[1..].parse::<u32>().unwrap_or(32).min(65);
    let range = if name.starts_with('u') { 0..1 << bits } else { -(1 << (bits - 1))..1 << (bits - 1) };
    range.contains(&integer)
}
