//! Lists and tuples.

use super::Lowerer;
use super::view::View;
use crate::emit::rust::ir::{Field, ItemId, Role, Shape, Ty};
use crate::json::Json;
use crate::model::Schema;

fn counts<'v>(view: &'v View<'_>, keyword: &'v str) -> impl Iterator<Item = usize> + 'v {
    view.values(keyword).filter_map(|count| match count {
        Json::Number(count) => count.as_f64().map(|count| count as usize),
        _ => None,
    })
}

/// The schemas of the item at a position.
fn schemas_at<'a>(view: &View<'a>, at: usize) -> Vec<&'a Schema> {
    view.schemas().filter_map(|schema| schema.list("prefixItems").get(at).or(schema.child("items"))).collect()
}

impl<'a> Lowerer<'a> {
    pub(super) fn array(&mut self, view: &View<'a>, slot: Option<ItemId>) -> Ty {
        let positions = view.schemas().map(|schema| schema.list("prefixItems").len()).max().unwrap_or(0);
        let tail = schemas_at(view, positions);
        if positions == 0 {
            return Ty::List(self.lower(&tail).into());
        }
        let fewest = counts(view, "minItems").max().unwrap_or(0);
        let has_tail =
            counts(view, "maxItems").all(|most| most > positions) && !tail.iter().any(|tail| tail.is_false);
        self.declare(view, slot, |this| {
            let mut fields: Vec<Field<'a>> = (0..positions)
                .map(|at| {
                    let role = if at < fewest { Role::Required } else { Role::Optional };
                    let item = View::new(&this.schemas, &schemas_at(view, at));
                    this.field(&at.to_string(), role, &item)
                })
                .collect();
            if has_tail {
                fields.push(Field::rest(Ty::List(this.lower(&tail).into())));
            }
            Shape::Tuple(fields)
        })
    }
}
