//! Strings and numbers within a schema's bounds.

use serde_json::{Number, Value, json};
use toolcat_spec::validation;

use crate::json::Json;
use crate::model::Schema;

/// A string that would have to be longer is not made.
const MAX_LENGTH: usize = 10_000;

/// From here on, a float no longer holds every whole number.
const EXACT_BELOW: f64 = 9e15;

fn numbers<'a>(parts: &'a [&Schema], keyword: &'a str) -> impl Iterator<Item = &'a Number> {
    parts.iter().filter_map(move |part| part.number(keyword))
}

fn floats<'a>(parts: &'a [&Schema], keyword: &'a str) -> impl Iterator<Item = f64> {
    numbers(parts, keyword).filter_map(Number::as_f64)
}

/// The values of a keyword that counts something.
pub fn count<'a>(parts: &'a [&Schema], keyword: &'a str) -> impl Iterator<Item = usize> {
    floats(parts, keyword).map(|count| count as usize)
}

/// The whole number nearest to 1 in bounds, or the `nth` after it.
pub fn integer(parts: &[&Schema], nth: usize, doubt: &mut bool) -> Option<Json> {
    let bounds = |keyword, round: fn(f64) -> f64, past: i128| {
        numbers(parts, keyword).filter_map(move |bound| {
            let whole = bound.as_i128().or_else(|| Some(round(bound.as_f64()?) as i128))?;
            Some(whole.saturating_add(past))
        })
    };
    let low = bounds("minimum", f64::ceil, 0).chain(bounds("exclusiveMinimum", f64::floor, 1)).max();
    let high = bounds("maximum", f64::floor, 0).chain(bounds("exclusiveMaximum", f64::ceil, -1)).min();
    let (low, high) = (low.unwrap_or(i64::MIN.into()), high.unwrap_or(u64::MAX.into()));
    let whole_multiple = |of: f64| (1..=1000).map(|times| of * f64::from(times)).find(|n| n.fract() == 0.0);
    let steps = floats(parts, "multipleOf").filter_map(whole_multiple);
    let step = steps.fold(1, |step: i128, of| step.saturating_mul(of as i128)).max(1);

    let near = 1.max(low).min(high);
    let below = near.checked_sub(near.rem_euclid(step))?;
    let first = if below == near { near } else { below.checked_add(step)? };
    let apart = step.checked_mul(nth as i128)?;
    let candidates = [first.checked_add(apart), below.checked_sub(apart), Some(first), Some(below)];
    let value = candidates.into_iter().flatten().find(|value| (low..=high).contains(value))?;
    *doubt |= value.unsigned_abs() as f64 >= EXACT_BELOW;
    Number::from_i128(value).map(Json::Number)
}

/// A whole number if one is in bounds, else one between them.
pub fn number(parts: &[&Schema], nth: usize, doubt: &mut bool) -> Option<Json> {
    integer(parts, nth, doubt).or_else(|| {
        *doubt = true;
        let low = floats(parts, "minimum").chain(floats(parts, "exclusiveMinimum")).reduce(f64::max);
        let high = floats(parts, "maximum").chain(floats(parts, "exclusiveMaximum")).reduce(f64::min);
        let middle = match (low, high) {
            (Some(low), Some(high)) => low.midpoint(high),
            (low, high) => low.or(high)? * 2.0,
        };
        let value = floats(parts, "multipleOf").next().map_or(middle, |of| (middle / of).round() * of);
        Number::from_f64(value).map(Json::Number)
    })
}

/// A string of the right format, pattern and length. Where any will do, it fits the field's name.
pub fn string(parts: &[&Schema], name: &str, nth: usize, doubt: &mut bool) -> Option<Json> {
    let least = count(parts, "minLength").max().unwrap_or(0);
    let most = count(parts, "maxLength").min().unwrap_or(usize::MAX);
    if least > most.min(MAX_LENGTH) {
        return None;
    }
    let texts = |keyword| parts.iter().filter_map(move |part| part.value(keyword)?.as_str());
    let encoded = texts("contentEncoding").chain(texts("format"));
    let formatted = encoded.filter_map(|format| of_format(format, nth)).next();
    let plain = || {
        let description = parts.iter().find_map(|part| part.text("description"));
        let name = super::names::string(name, description.map(|text| text.source.as_str()));
        let suffix = if nth == 0 { String::new() } else { (nth + 1).to_string() };
        let mut text: String = name.chars().take(most.saturating_sub(suffix.len())).collect();
        text.extend(suffix.chars().take(most));
        padded(&text, text.len(), 'x', least)
    };
    let patterns: Vec<_> = texts("pattern").collect();
    let fits = |text: &String| (least..=most).contains(&text.chars().count());
    if patterns.is_empty() && formatted.as_ref().is_none_or(fits) {
        return Some(Json::String(formatted.unwrap_or_else(plain)));
    }

    // An output is also held to formats that only describe an argument.
    *doubt |= texts("format").any(|format| !validation::ASSERTED_FORMATS.contains(&format));
    let asserted = texts("format").filter(|format| validation::ASSERTED_FORMATS.contains(format));
    let tests = patterns.iter().map(|pattern| json!({"pattern": pattern}));
    let tests: Vec<_> =
        tests.chain(asserted.map(|format| json!({"format": format}))).chain([json!({})]).collect();
    let validator = validation::compile(&json!({"allOf": tests})).ok()?;
    let examples = patterns.iter().flat_map(|pattern| {
        let through = jsonschema_regex::pattern_example_through_optional_parts(pattern);
        jsonschema_regex::pattern_example(pattern).into_iter().chain(through)
    });
    let common = ["a@example.com", "a@b.co", "https://example.com", "a:b", "Aa1!Aa1!", "a", "A", "1"];
    let seeds = formatted.into_iter().chain([plain()]).chain(examples).chain(common.map(str::to_owned));
    let candidates = seeds.flat_map(|seed| {
        // A repeated part is most often where a pattern lets a string grow.
        let length = least.max(seed.chars().count() + nth).max(1);
        let grown = seed.char_indices().rev().take(16).map(|(at, c)| padded(&seed, at, c, length));
        let filled = ['a', '1'].map(|filler| padded(&seed, seed.len(), filler, length));
        let mut forms: Vec<_> = grown.chain(filled).collect();
        forms.push(seed);
        forms
    });
    candidates.filter(fits).find(|text| validator.is_valid(&Value::from(text.as_str()))).map(Json::String)
}

/// The text, with as many fillers put in at a byte as bring it to a length.
fn padded(text: &str, at: usize, filler: char, length: usize) -> String {
    let fill = filler.to_string().repeat(length.saturating_sub(text.chars().count()));
    [&text[..at], &fill, &text[at..]].concat()
}

fn of_format(format: &str, nth: usize) -> Option<String> {
    let day = 1 + (14 + nth) % 28;
    let mark = if nth == 0 { String::new() } else { (nth + 1).to_string() };
    Some(match format {
        "date" => format!("2030-01-{day:02}"),
        "date-time" => format!("2030-01-{day:02}T09:30:00Z"),
        "time" => format!("09:{day:02}:00Z"),
        "duration" => format!("P{}D", nth + 1),
        "email" | "idn-email" => format!("name{mark}@example.com"),
        "hostname" | "idn-hostname" => format!("www{mark}.example.com"),
        "uri" | "url" | "iri" | "uri-reference" | "iri-reference" | "uri-template" => {
            format!("https://example.com/{mark}")
        }
        "uuid" => format!("3f2b8c1e-5a4d-4e6f-9b7a-{:012x}", 0x2c8d_1e0f_4a60 + nth as u64),
        "ipv4" => format!("192.0.2.{day}"),
        "ipv6" => format!("2001:db8::{day}"),
        "json-pointer" => format!("/{mark}"),
        "relative-json-pointer" => nth.to_string(),
        "base64" | "byte" => "AAEC".repeat(nth + 1),
        _ => return None,
    })
}
