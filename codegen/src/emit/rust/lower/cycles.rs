//! Types that hold themselves.

use std::mem;

use crate::emit::rust::ir::{ItemId, Items, Shape, Ty};

/// Which items lead back to each other.
pub(super) struct Cycles {
    /// Each item's strongly connected component.
    component: Vec<usize>,
    /// The items of each component. A component leads only to later ones.
    pub components: Vec<Vec<ItemId>>,
}

impl Cycles {
    /// Finds the cycles over the members that `follows` accepts, by Kosaraju's two passes.
    pub fn find(items: &Items<'_>, follows: impl Fn(&Shape<'_>, &Ty) -> bool) -> Self {
        let count = items.0.len();
        let (mut forward, mut backward) = (vec![Vec::new(); count], vec![Vec::new(); count]);
        for (from, item) in items.0.iter().enumerate() {
            for to in
                item.shape.members().into_iter().filter(|ty| follows(&item.shape, ty)).filter_map(Ty::item)
            {
                forward[from].push(to.0);
                backward[to.0].push(from);
            }
        }

        let (mut seen, mut finished) = (vec![false; count], Vec::with_capacity(count));
        for start in 0..count {
            let mut path = if mem::replace(&mut seen[start], true) { Vec::new() } else { vec![start] };
            while let Some(&at) = path.last() {
                match forward[at].pop() {
                    Some(next) => path.extend((!mem::replace(&mut seen[next], true)).then_some(next)),
                    None => finished.extend(path.pop()),
                }
            }
        }

        let (mut component, mut components) = (vec![usize::MAX; count], Vec::new());
        for &start in finished.iter().rev() {
            let (mut pending, mut members) = (vec![start], Vec::new());
            while let Some(at) = pending.pop() {
                if component[at] == usize::MAX {
                    component[at] = start;
                    members.push(ItemId(at));
                    pending.append(&mut backward[at]);
                }
            }
            components.extend((!members.is_empty()).then_some(members));
        }
        Self { component, components }
    }

    /// Whether a member of an item leads back to that item.
    pub fn leads_back(&self, from: ItemId, member: &Ty) -> bool {
        member.item().is_some_and(|to| self.component[to.0] == self.component[from.0])
    }
}

/// Makes every type one that rustc can lay out: an alias cannot name itself, and a struct cannot
/// hold itself but through a pointer. Each field on a cycle is boxed, so order does not matter.
pub(super) fn break_cycles(items: &mut Items<'_>) {
    let of_aliases = Cycles::find(items, |shape, _| matches!(shape, Shape::Alias(_)));
    let of_values = Cycles::find(items, |_, ty| !ty.is_collection());
    for (at, item) in items.0.iter_mut().enumerate() {
        match &mut item.shape {
            Shape::Alias(ty) if ty.is_collection() && of_aliases.leads_back(ItemId(at), ty) => {
                item.shape = Shape::Newtype(ty.clone());
            }
            Shape::Struct(fields) | Shape::Tuple(fields) => {
                for ty in fields.iter_mut().map(|field| &mut field.ty) {
                    if !ty.is_collection() && of_values.leads_back(ItemId(at), ty) {
                        let value = if let Ty::Nullable(value) = ty { value } else { ty };
                        *value = Ty::Boxed(value.clone().into());
                    }
                }
            }
            _ => {}
        }
    }
}
