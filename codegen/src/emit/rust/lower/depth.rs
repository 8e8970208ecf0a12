//! Keeps types within rustc's recursion limit.
//!
//! To prove that a handler's future is `Send`, rustc walks into every type that it holds, and gives
//! up 128 steps down. Only a crate's root can raise that, so a member that would lead deeper is
//! plain JSON instead.

use super::cycles::Cycles;
use crate::emit::rust::ir::{ItemId, Items, Ty};

/// The most steps from any item down. The rest are for the future and for the innermost type.
const MAX_STEPS: usize = 100;

/// The most members to visit in search of the longest way through types that hold each other.
const SEARCH_BUDGET: usize = 200_000;

/// At most how many steps rustc takes from an item to the item of one of its members.
fn steps(member: &Ty) -> usize {
    let of_layer = |ty: &Ty| match ty {
        Ty::List(_) | Ty::Map(_) => 3,
        // The member itself, and the `Option` or `Maybe` that it may be in.
        Ty::Item(_) => 2,
        _ => 1,
    };
    member.layers().map(of_layer).sum()
}

/// The same inside a cycle, where a member that is in no collection is boxed.
fn steps_in_cycle(member: &Ty) -> usize {
    steps(member) + if member.is_collection() { 0 } else { 2 }
}

/// Puts plain JSON in the place of a type's item.
fn cut(ty: &mut Ty) {
    match ty {
        Ty::List(inner) | Ty::Map(inner) | Ty::Nullable(inner) | Ty::Boxed(inner) => cut(inner),
        _ => *ty = Ty::Any,
    }
}

pub(super) fn limit(items: &mut Items<'_>) {
    let cycles = Cycles::find(items, |_, _| true);
    for component in &cycles.components {
        if span(items, &cycles, component) > MAX_STEPS {
            for &item in component {
                let members = items[item].shape.members_mut().into_iter();
                let is_backward =
                    |ty: &Ty| cycles.leads_back(item, ty) && ty.item().is_some_and(|to| to.0 < item.0);
                members.filter(|ty| is_backward(ty)).for_each(cut);
            }
        }
    }

    let cycles = Cycles::find(items, |_, _| true);
    let mut heights = vec![0; items.0.len()];
    for component in cycles.components.iter().rev() {
        let span = span(items, &cycles, component);
        let mut height = span;
        for &item in component {
            for ty in items[item].shape.members_mut() {
                let Some(below) = ty.item().filter(|_| !cycles.leads_back(item, ty)) else { continue };
                match span + steps(ty) + heights[below.0] {
                    total @ ..=MAX_STEPS => height = height.max(total),
                    _ => cut(ty),
                }
            }
        }
        component.iter().for_each(|item| heights[item.0] = height);
    }
}

/// At most how many steps a way through a component takes, if it passes each item once.
fn span(items: &Items<'_>, cycles: &Cycles, component: &[ItemId]) -> usize {
    let mut search = Search { items, cycles, path: Vec::new(), budget: SEARCH_BUDGET };
    let through_all =
        component.iter().map(|item| search.inward(*item).map(steps_in_cycle).max().unwrap_or(0)).sum();
    if through_all <= MAX_STEPS / 2 {
        return through_all;
    }
    let longest = component.iter().try_fold(0, |longest, item| Some(search.longest(*item)?.max(longest)));
    longest.unwrap_or(through_all)
}

struct Search<'i, 'a> {
    items: &'i Items<'a>,
    cycles: &'i Cycles,
    path: Vec<ItemId>,
    budget: usize,
}

impl<'i, 'a> Search<'i, 'a> {
    /// The members of an item that stay in its component.
    fn inward(&self, item: ItemId) -> impl Iterator<Item = &'i Ty> + use<'i, 'a> {
        let cycles = self.cycles;
        self.items[item].shape.members().into_iter().filter(move |ty| cycles.leads_back(item, ty))
    }

    /// The steps of the longest way from an item, unless there are too many ways to try.
    fn longest(&mut self, from: ItemId) -> Option<usize> {
        (self.path.len() < MAX_STEPS).then_some(())?;
        self.path.push(from);
        let mut longest = 0;
        for member in self.inward(from) {
            self.budget = self.budget.checked_sub(1)?;
            let onward = member.item().filter(|next| !self.path.contains(next));
            longest =
                longest.max(steps_in_cycle(member) + onward.map_or(Some(0), |next| self.longest(next))?);
        }
        self.path.pop();
        Some(longest)
    }
}
