//! Carries the digits of numbers between a client and a back end.
//!
//! A JSON value holds a fraction, or an integer past 64 bits, as an `f64`. serde_json could keep the text,
//! but only for a user's whole program. So a number that would not be written as it was read is *marked*:
//! it travels as a string with a random prefix, which is taken off when JSON is written. Schemas are
//! checked against the rounded value.

use std::sync::OnceLock;

use serde_json::Value;

static PREFIX: OnceLock<String> = OnceLock::new();

fn prefix() -> &'static str {
    PREFIX.get_or_init(|| {
        let random = || std::hash::BuildHasher::hash_one(&std::hash::RandomState::new(), 0);
        format!("n{:016x}{:016x}n", random(), random())
    })
}

fn is_in_number(byte: u8) -> bool {
    byte.is_ascii_digit() || b"+-.eE".contains(&byte)
}

/// Whether a value has a number that may have lost digits.
pub(crate) fn has_floats(value: &Value) -> bool {
    match value {
        Value::Number(number) => number.is_f64(),
        Value::Array(items) => items.iter().any(has_floats),
        Value::Object(members) => members.values().any(has_floats),
        _ => false,
    }
}

/// Visits the digits of each marked number.
pub(crate) fn marked(value: &Value, visit: &mut impl FnMut(&str)) {
    match value {
        Value::String(text) => text.strip_prefix(prefix()).into_iter().for_each(visit),
        Value::Array(items) => items.iter().for_each(|item| marked(item, visit)),
        Value::Object(members) => members.values().for_each(|member| marked(member, visit)),
        _ => {}
    }
}

/// Valid JSON with its inexact numbers marked. `None` if it has none.
pub(crate) fn mark(json: &[u8]) -> Option<Vec<u8>> {
    let (mut marked, mut copied, mut at) = (Vec::new(), 0, 0);
    while let Some(&byte) = json.get(at) {
        let start = at;
        at += 1;
        if byte == b'"' {
            loop {
                at += memchr::memchr2(b'"', b'\\', json.get(at..)?)?;
                if json[at] == b'"' {
                    break;
                }
                at += 2;
            }
            at += 1;
        } else if byte == b'-' || byte.is_ascii_digit() {
            at += json[at..].iter().take_while(|byte| is_in_number(**byte)).count();
            if !survives(&json[start..at]) {
                marked.extend(
                    [&json[copied..start], b"\"", prefix().as_bytes(), &json[start..at], b"\""].concat(),
                );
                copied = at;
            }
        }
    }
    (copied > 0).then(|| [&marked, &json[copied..]].concat())
}

/// Whether a number is written again as it is read.
fn survives(digits: &[u8]) -> bool {
    // Nearly all numbers are short and plain, and those need no parsing: an `f64` holds 15 digits.
    let is_plain = digits.len() <= 15 && digits.iter().all(|byte| byte.is_ascii_digit() || *byte == b'.');
    if is_plain && !digits.starts_with(b"0.0") && !(digits.ends_with(b"0") && digits.contains(&b'.')) {
        return true;
    }
    let Ok(number) = serde_json::from_slice::<serde_json::Number>(digits) else { return true };
    !number.is_f64() || number.to_string().as_bytes() == digits
}

/// The value of valid JSON with its inexact numbers marked, if it has any.
pub(crate) fn parse_marked(json: &[u8]) -> Option<Value> {
    crate::json::parse(&mark(json)?, 0, &mut usize::MAX.clone()).ok()
}

/// Puts the marked numbers of `sent` in their places in `value`, which is `sent` rounded, repaired and trimmed.
#[cfg(feature = "backend")]
pub(crate) fn restore(value: &mut Value, sent: &Value) {
    match (&mut *value, sent) {
        (Value::Number(_), Value::String(text)) if digits_of(text).is_some() => *value = sent.clone(),
        // A repair has read the value out of a string.
        (Value::Number(_) | Value::Array(_) | Value::Object(_), Value::String(text)) => {
            parse_marked(text.as_bytes()).into_iter().for_each(|inner| restore(value, &inner));
        }
        (Value::Array(items), Value::Array(sent)) => {
            items.iter_mut().zip(sent).for_each(|(item, sent)| restore(item, sent))
        }
        (Value::Object(members), Value::Object(sent)) => {
            members
                .iter_mut()
                .for_each(|(name, member)| sent.get(name).into_iter().for_each(|sent| restore(member, sent)));
        }
        _ => {}
    }
}

/// The digits that a string stands for, if it is a marked number.
pub(crate) fn digits_of(text: &str) -> Option<&str> {
    text.strip_prefix(PREFIX.get()?.as_str())
}

/// Takes these members out of arguments as they were sent, so that [`restore`] leaves them rounded.
pub(crate) fn forget(sent: &mut Value, names: &[String]) {
    // Through discovery, the whole object may have come as a string.
    if let Some(inner) = sent.as_str().map(|text| parse_marked(text.as_bytes())) {
        *sent = inner.unwrap_or_default();
    }
    sent.as_object_mut().into_iter().for_each(|members| members.retain(|name, _| !names.contains(name)));
}
