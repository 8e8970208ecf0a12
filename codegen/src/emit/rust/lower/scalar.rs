//! Numbers, strings, and the user's own types.

use std::collections::HashSet;

use super::Lowerer;
use super::kinds::{EXACT_FLOATS, Kinds};
use super::view::View;
use crate::emit::rust::ir::{Choice, ItemId, Shape, Ty};
use crate::json::Json;
use crate::model::{JsonType, RustOptions};

/// The integers that `x-rust-type` can name. They are read like generated ones, which take `500.0`.
const INTEGERS: [&str; 11] = ["i8", "i16", "i32", "i64", "i128", "isize", "u8", "u16", "u32", "u64", "usize"];

/// The integers at or below and at or above a number.
fn around(value: &Json) -> Option<(i128, i128)> {
    let Json::Number(number) = value else { return None };
    let rounded = || number.as_f64().map(|float| (float.floor() as i128, float.ceil() as i128));
    number.as_i128().map(|integer| (integer, integer)).or_else(rounded)
}

/// The lowest and the highest integer that a view can allow.
fn integer_range(view: &View<'_>) -> (i128, i128) {
    let bounds = |keyword| view.values(keyword).filter_map(around);
    let listed = |values: &[Json]| values.iter().filter_map(around).reduce(hull);
    let ranges = (bounds("minimum").map(|bound| (bound.1, i128::MAX)))
        .chain(bounds("exclusiveMinimum").map(|bound| (bound.0.saturating_add(1), i128::MAX)))
        .chain(bounds("maximum").map(|bound| (i128::MIN, bound.0)))
        .chain(bounds("exclusiveMaximum").map(|bound| (i128::MIN, bound.1.saturating_sub(1))))
        .chain(view.value_lists().filter_map(listed));
    ranges.fold((i128::MIN, i128::MAX), |a, b| (a.0.max(b.0), a.1.min(b.1)))
}

fn hull(a: (i128, i128), b: (i128, i128)) -> (i128, i128) {
    (a.0.min(b.0), a.1.max(b.1))
}

/// The handiest type that holds every number that any of the views allows. The catalog or a format
/// can ask for a narrower one, and then a number that it does not hold is refused, never rounded.
pub(super) fn number(views: &[View<'_>], options: &RustOptions) -> Ty {
    let (lowest, highest) = views.iter().map(integer_range).reduce(hull).unwrap_or_default();
    let is_within = |min: i128, max: i128| min <= lowest && highest <= max;
    let format = match views {
        [view] => view.values("format").find_map(Json::as_str),
        _ => None,
    };
    if views.iter().any(|view| view.kinds != Kinds::INTEGER) {
        let is_asked = options.numbers_are_f64 || matches!(format, Some("float" | "double"));
        return if is_asked || is_within(-EXACT_FLOATS, EXACT_FLOATS) { Ty::Float } else { Ty::Number };
    }
    Ty::Integer(match format {
        Some("int32") if is_within(i32::MIN.into(), i32::MAX.into()) => "i32",
        Some("uint32") if is_within(0, u32::MAX.into()) => "u32",
        Some("int32" | "int64") => "i64",
        Some("uint32" | "uint64") => "u64",
        _ if options.integers_are_i64 => "i64",
        _ if lowest >= 0 => "u64",
        _ if highest <= i64::MAX.into() => "i64",
        _ => "i128",
    })
}

fn user_type(written: &str) -> Ty {
    let integer = INTEGERS.into_iter().find(|name| *name == written.trim());
    integer.map_or_else(|| Ty::Custom(written.to_owned()), Ty::Integer)
}

/// The type that `x-rust-type` names. One that is inherited has no room for fields merged into it.
pub(super) fn named_type(view: &View<'_>) -> Option<Ty> {
    let parts = view.parts.iter().rev().filter(|part| !part.is_inherited || !view.kinds.meets(Kinds::OBJECT));
    parts.filter_map(|part| part.schema.value("x-rust-type")?.as_str()).next().map(user_type)
}

impl<'a> Lowerer<'a> {
    /// The type that the catalog maps the format of a string or a number to.
    pub(super) fn format_type(&self, view: &View<'a>) -> Option<Ty> {
        view.schemas().rev().find_map(|schema| {
            let written = self.schemas.catalog.rust.formats.get(schema.value("format")?.as_str()?)?;
            // Beside `type: [string, integer]`, a format describes the string.
            let is_of_strings = schema.types().is_none_or(|types| types.contains(&JsonType::String));
            view.kinds
                .meets(if is_of_strings { Kinds::STRING } else { Kinds::NUMBER })
                .then(|| user_type(written))
        })
    }

    /// An enum if each of the views lists its strings, else a string.
    pub(super) fn string(&mut self, whole: &View<'a>, views: &[View<'a>], slot: Option<ItemId>) -> Ty {
        let mut seen = HashSet::new();
        let mut choices = Vec::new();
        for view in views {
            let Some(values) = view.strings() else { return Ty::String };
            let branch = view.branch().filter(|_| values.len() == 1);
            let doc = branch.and_then(|branch| View::new(&self.schemas, &[branch]).doc());
            choices.extend(
                values.into_iter().filter(|value| seen.insert(*value)).map(|value| Choice { value, doc }),
            );
        }
        if choices.is_empty() {
            return Ty::String;
        }
        self.declare(&whole.narrowed(Kinds::STRING), slot, |_| Shape::Enum(choices))
    }
}
