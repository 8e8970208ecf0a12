//! The bounds on a page that depend on the caller's plan, which a schema cannot state.

use serde_json::{Map, Value};
use toolcat_spec::{Builtin, Paging, PagingBy};

use crate::{Cause, Refusal};

pub(super) fn check(paging: &Paging, plan: usize, arguments: &Map<String, Value>) -> Result<(), Refusal> {
    // `2.0` is an integer to JSON Schema, and so is `1e30`, which the cast stops at the largest.
    let number = |name| arguments.get(name).and_then(|value| value.as_u64().or(Some(value.as_f64()? as u64)));
    let size = number(&paging.size_argument).unwrap_or(paging.default);
    let (min, max) = (paging.min, paging.max.on(plan));
    if !(min..=max).contains(&size) {
        let cause = Cause::PageSize { argument: paging.size_argument.clone(), min, max };
        return Err(Refusal { error: Builtin::InvalidArguments.id(), cause });
    }
    let page = match paging.by {
        PagingBy::Page => number(&paging.position_argument).unwrap_or(1).max(1),
        PagingBy::Cursor => 1,
    };
    match paging.depth.iter().find(|depth| depth.when.matches(arguments)).map(|depth| depth.max.on(plan)) {
        Some(limit) if page.saturating_mul(size) > limit => {
            Err(Refusal { error: Builtin::PageTooDeep.id(), cause: Cause::PageTooDeep { limit } })
        }
        _ => Ok(()),
    }
}
