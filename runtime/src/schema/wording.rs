//! The sentences for what a subschema asks of a value itself, as apart from its members and items.

use serde_json::Value;
use toolcat_spec::Locale;
use toolcat_spec::locale::Arg;
use toolcat_spec::text::{closest, cut};

use super::part::Part;
use super::types::{Types, choices, type_name};
use crate::text::shorten;

/// The most values or names that a sentence lists.
const MAX_LISTED: usize = 20;

/// The most characters of a pattern or other rule that a sentence repeats.
const MAX_RULE: usize = 200;

/// The first of some names, between commas.
pub(super) fn list(items: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let mut listed: Vec<String> = Vec::new();
    for item in items {
        if listed.len() == MAX_LISTED {
            listed.push("…".into());
            break;
        }
        let item = shorten(item.as_ref());
        if !listed.iter().any(|known| *known == item) {
            listed.push(item.into());
        }
    }
    listed.join(", ")
}

/// A phrase with one placeholder.
pub(super) fn say(locale: &Locale, id: &str, name: &str, text: &str) -> String {
    locale.say(id, &[(name, Arg::Text(text))])
}

pub(super) fn one_of(locale: &Locale, values: &[&Value]) -> String {
    let listed = list(values.iter().map(ToString::to_string));
    match values {
        [] => locale.say("invalid.forbidden", &[]),
        [_] => say(locale, "invalid.value", "value", &listed),
        _ => say(locale, "invalid.choice", "values", &listed),
    }
}

/// Quotes a keyword that no sentence puts better.
pub(super) fn rule(locale: &Locale, keyword: &str, rule: &Value) -> String {
    say(locale, "invalid.rule", "rule", &cut(&format!("{keyword} {rule}"), MAX_RULE))
}

pub(super) fn unknown(locale: &Locale, name: &str, known: &[&str]) -> String {
    match closest(&shorten(name), &mut known.iter().copied()) {
        Some(nearest) => say(locale, "invalid.unknown.similar", "name", nearest),
        None if known.is_empty() => locale.say("invalid.unknown", &[]),
        None => say(locale, "invalid.unknown.known", "names", &list(known)),
    }
}

/// The sentence for a value that is not among a subschema's fixed values, or not of its types.
pub(super) fn wrong_kind(locale: &Locale, part: &Part<'_>, value: &Value) -> Option<String> {
    if let Some(values) = choices(part) {
        return (!part.accepts(value)).then(|| one_of(locale, &values));
    }
    match Types::allowed_by(part) {
        Types::NONE => Some(one_of(locale, &[])),
        types if types.admit(value) => None,
        types => {
            let args = [("expected", Arg::Text(&types.names())), ("actual", Arg::Text(type_name(value)))];
            Some(locale.say("invalid.type", &args))
        }
    }
}

/// A sentence for each bound, pattern or format of these subschemas that the value fails.
pub(super) fn broken_constraints(locale: &Locale, parts: &[Part<'_>], value: &Value) -> Vec<String> {
    let mut sentences = Vec::new();
    sentences.extend(match value {
        Value::Number(_) => number_range(locale, parts, value),
        Value::String(_) => size_range(locale, parts, value, "length", ["minLength", "maxLength"]),
        Value::Array(_) => size_range(locale, parts, value, "items", ["minItems", "maxItems"]),
        Value::Object(_) => size_range(locale, parts, value, "fields", ["minProperties", "maxProperties"]),
        Value::Null | Value::Bool(_) => None,
    });
    for (keyword, id, placeholder) in [
        ("multipleOf", "invalid.number.multiple", "factor"),
        ("pattern", "invalid.pattern", "pattern"),
        ("format", "invalid.format", "format"),
        ("uniqueItems", "invalid.items.unique", ""),
    ] {
        // A string that is too long is not matched, which could take long.
        if keyword == "pattern" && fails_any(parts, &["maxLength"], value) {
            continue;
        }
        for part in parts.iter().filter(|part| part.fails(keyword, value)) {
            let rule = locale.format(Arg::Json(&part.schema[keyword]), None);
            sentences.push(say(locale, id, placeholder, &cut(&rule, MAX_RULE)));
        }
    }
    sentences
}

/// Says that a match took too long, and so has no result.
pub(super) fn unfinished(locale: &Locale, pattern: &str) -> String {
    say(locale, "invalid.unfinished", "pattern", &cut(pattern, MAX_RULE))
}

/// The tightest of the bounds under some keywords, and whether it is exclusive.
fn tightest<'a>(parts: &[Part<'a>], keywords: &[&str], sign: f64) -> Option<(&'a Value, bool)> {
    let bounds = keywords.iter().flat_map(|keyword| {
        parts.iter().filter_map(move |part| Some((part.get(keyword)?, keyword.starts_with("exclusive"))))
    });
    let rank = |bound: &Value| bound.as_f64().unwrap_or_default() * sign;
    bounds.max_by(|a, b| rank(a.0).total_cmp(&rank(b.0)).then(a.1.cmp(&b.1)))
}

fn fails_any(parts: &[Part<'_>], keywords: &[&str], value: &Value) -> bool {
    parts.iter().any(|part| keywords.iter().any(|keyword| part.fails(keyword, value)))
}

fn number_range(locale: &Locale, parts: &[Part<'_>], value: &Value) -> Option<String> {
    let keywords = ["minimum", "exclusiveMinimum", "maximum", "exclusiveMaximum"];
    if !fails_any(parts, &keywords, value) {
        return None;
    }
    let (min, max) = (tightest(parts, &keywords[..2], 1.0), tightest(parts, &keywords[2..], -1.0));
    if min.iter().chain(&max).all(|(_, exclusive)| !exclusive) {
        return range(locale, "number", min, max);
    }
    let sign = |exclusive| if exclusive { '<' } else { '≤' };
    let lower = min.map(|(min, exclusive)| format!("{min} {} ", sign(exclusive))).unwrap_or_default();
    let upper = max.map(|(max, exclusive)| format!(" {} {max}", sign(exclusive))).unwrap_or_default();
    Some(say(locale, "invalid.number.interval", "interval", &format!("{lower}x{upper}")))
}

fn size_range(
    locale: &Locale,
    parts: &[Part<'_>],
    value: &Value,
    kind: &str,
    keywords: [&str; 2],
) -> Option<String> {
    if !fails_any(parts, &keywords, value) {
        return None;
    }
    range(locale, kind, tightest(parts, &keywords[..1], 1.0), tightest(parts, &keywords[1..], -1.0))
}

fn range(
    locale: &Locale,
    kind: &str,
    min: Option<(&Value, bool)>,
    max: Option<(&Value, bool)>,
) -> Option<String> {
    let (ends, args) = match (min, max) {
        (Some((min, _)), Some((max, _))) => ("range", vec![("min", Arg::Json(min)), ("max", Arg::Json(max))]),
        (Some((min, _)), None) => ("min", vec![("min", Arg::Json(min))]),
        (None, Some((max, _))) => ("max", vec![("max", Arg::Json(max))]),
        (None, None) => return None,
    };
    Some(locale.say(&format!("invalid.{kind}.{ends}"), &args))
}
