//! What an unquoted scalar means, by YAML 1.2's core schema.

use serde_json::Number;

use super::Scalar;

/// `None` for infinity and NaN, which JSON cannot hold.
pub(super) fn resolve(text: &str) -> Option<Scalar> {
    Some(match text {
        "" | "~" | "null" | "Null" | "NULL" => Scalar::Null,
        "true" | "True" | "TRUE" => Scalar::Bool(true),
        "false" | "False" | "FALSE" => Scalar::Bool(false),
        _ if text.starts_with(|c: char| c.is_ascii_digit() || "+-.".contains(c)) => return number(text),
        _ => Scalar::String,
    })
}

fn number(text: &str) -> Option<Scalar> {
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
    if [".inf", ".Inf", ".INF", ".nan", ".NaN", ".NAN"].contains(&unsigned) {
        return None;
    }
    let in_radix = |prefix, radix| u64::from_str_radix(text.strip_prefix(prefix)?, radix).ok();
    if let Some(whole) = text.parse().ok().or_else(|| in_radix("0x", 16)).or_else(|| in_radix("0o", 8)) {
        return Some(Scalar::Number(whole.into()));
    }
    if let Ok(negative) = text.parse::<i64>() {
        return Some(Scalar::Number(negative.into()));
    }
    match text.parse::<f64>() {
        // Rust also reads `+inf` and `-nan`, which YAML takes for text.
        Ok(real) if !unsigned.starts_with(char::is_alphabetic) => Number::from_f64(real).map(Scalar::Number),
        _ => Some(Scalar::String),
    }
}
