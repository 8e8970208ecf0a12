//! Writes values as JSON text, with each [marked](crate::digits) number as its digits.
//!
//! serde_json looks at a string byte by byte. Documents and files are mostly one long string, which is
//! escaped several times as fast with SIMD.

use std::fmt::Write;

use serde_json::Value;

use crate::digits::digits_of;

/// A long string is escaped in pieces of this size, as the library takes room for six times its input.
const PIECE_BYTES: usize = 8 << 10;

/// Up to this length, a string is first tested for having nothing to escape.
const SHORT_BYTES: usize = 48;

pub(crate) fn to_json(value: &Value) -> String {
    // A long text is not to be copied each time that the buffer grows.
    let mut json = String::with_capacity(text_bytes(value) / 8 * 9 + 256);
    write(&mut json, value);
    json
}

/// An object of these members, in their order.
pub(crate) fn object_to_json<'a>(members: impl IntoIterator<Item = (&'a String, &'a Value)>) -> String {
    let mut json = String::with_capacity(512);
    write_object(&mut json, &mut members.into_iter());
    json
}

fn text_bytes(value: &Value) -> usize {
    match value {
        Value::String(text) => text.len(),
        Value::Array(items) => items.iter().map(text_bytes).sum(),
        Value::Object(members) => members.values().map(text_bytes).sum(),
        _ => 0,
    }
}

fn write(json: &mut String, value: &Value) {
    match value {
        Value::Null => json.push_str("null"),
        Value::Bool(value) => json.push_str(if *value { "true" } else { "false" }),
        Value::Number(number) => write!(json, "{number}").expect("a string takes any text"),
        Value::String(text) => match digits_of(text) {
            Some(digits) => json.push_str(digits),
            None => quote(text, |piece| json.push_str(piece)),
        },
        Value::Array(items) => {
            json.push('[');
            for (at, item) in items.iter().enumerate() {
                json.push_str(if at == 0 { "" } else { "," });
                write(json, item);
            }
            json.push(']');
        }
        Value::Object(members) => write_object(json, &mut members.iter()),
    }
}

fn write_object(json: &mut String, members: &mut dyn Iterator<Item = (&String, &Value)>) {
    json.push('{');
    for (at, (name, member)) in members.enumerate() {
        json.push_str(if at == 0 { "" } else { "," });
        quote(name, |piece| json.push_str(piece));
        json.push(':');
        write(json, member);
    }
    json.push('}');
}

/// Gives `push` the pieces of a text as a JSON string.
pub(crate) fn quote(mut text: &str, mut push: impl FnMut(&str)) {
    push("\"");
    if text.len() <= SHORT_BYTES && text.bytes().all(|byte| byte >= b' ' && byte != b'"' && byte != b'\\') {
        push(std::mem::take(&mut text));
    }
    while !text.is_empty() {
        let (piece, rest) = (0..=PIECE_BYTES)
            .rev()
            .find_map(|at| text.split_at_checked(at.min(text.len())))
            .unwrap_or((text, ""));
        let quoted = json_escape_simd::escape(piece);
        push(&quoted[1..quoted.len() - 1]);
        text = rest;
    }
    push("\"");
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn it_writes_what_serde_json_does_wherever_a_piece_ends() {
        let awkward = "\"\\\n\u{0}\u{1f}\u{7f}é€😀/";
        let lengths = (0..70).chain(PIECE_BYTES - 20..PIECE_BYTES + 2).chain([3 * PIECE_BYTES]);
        for (length, end) in lengths.flat_map(|length| [(length, ""), (length, awkward)]) {
            let text = "a".repeat(length) + end;
            let value =
                json!({&text: [&text, null, true, false, -1, u64::MAX, 0.5, 1e300, [], {}], "": {"a": 1}});
            assert_eq!(to_json(&value), value.to_string());
        }
    }
}
