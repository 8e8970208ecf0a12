//! Writes JSON as YAML that is pleasant to edit, and that YAML 1.1 and 1.2 read as the same value.

use std::fmt::Write;

use toolcat_codegen::internal::json::Json;

/// The column that lines stay within, where the text allows it.
const WIDTH: usize = 100;

/// Text keeps at least this many columns, however deep it is indented.
const LEAST_TEXT_WIDTH: usize = 40;

/// YAML needs a `?` before a key of more than 1,024 characters.
const LONGEST_PLAIN_KEY: usize = 1000;

/// Words that some reader takes for a boolean or for null, in some letter case.
const RETYPED_WORDS: [&str; 9] = ["true", "false", "yes", "no", "y", "n", "on", "off", "null"];

/// The lines of a block mapping, each ending in a line break.
pub fn block(entries: &[(String, Json)], indent: usize) -> String {
    let mut out = String::new();
    write_entries(&mut out, entries, indent, false);
    out
}

/// A value on one line.
pub fn flow(value: &Json) -> String {
    let mut out = String::new();
    write_flow(&mut out, value);
    out
}

/// With `started`, the first entry goes on the current line, after a list's dash.
fn write_entries(out: &mut String, entries: &[(String, Json)], indent: usize, started: bool) {
    for (at, (key, value)) in entries.iter().enumerate() {
        if at > 0 || !started {
            pad(out, indent);
        }
        let spelled = scalar(key, true);
        if spelled.len() > LONGEST_PLAIN_KEY {
            let _ = writeln!(out, "? {spelled}");
            pad(out, indent);
        } else {
            out.push_str(&spelled);
        }
        out.push(':');
        let room = WIDTH.saturating_sub(indent + spelled.chars().count() + 2);
        match value {
            // A list of fields grows, so it has a line for each from the start.
            Json::Object(entries)
                if !entries.is_empty() && (key == "properties" || !is_small(value, room)) =>
            {
                out.push('\n');
                write_entries(out, entries, indent + 2, false);
            }
            Json::Array(items) if !is_small(value, room) => {
                out.push('\n');
                write_items(out, items, indent + 2);
            }
            _ => write_inline(out, value, indent + 2, room),
        }
    }
}

fn write_items(out: &mut String, items: &[Json], indent: usize) {
    let room = WIDTH.saturating_sub(indent + 2);
    for item in items {
        pad(out, indent);
        out.push('-');
        match item {
            Json::Object(entries) if !is_small(item, room) => {
                out.push(' ');
                write_entries(out, entries, indent + 2, true);
            }
            Json::Array(items) if !is_small(item, room) => {
                out.push('\n');
                write_items(out, items, indent + 2);
            }
            _ => write_inline(out, item, indent + 2, room),
        }
    }
}

/// Writes a value that starts on the current line, which has `room` columns left.
fn write_inline(out: &mut String, value: &Json, indent: usize, room: usize) {
    out.push(' ');
    match value {
        Json::String(text) if text.contains('\n') && fits_block(text) => {
            return write_literal(out, text, indent);
        }
        Json::String(text) if text.chars().count() > room && fits_block(text) && can_fold(text) => {
            return write_folded(out, text, indent);
        }
        Json::String(text) => out.push_str(&scalar(text, false)),
        _ => write_flow(out, value),
    }
    out.push('\n');
}

fn write_literal(out: &mut String, text: &str, indent: usize) {
    out.push('|');
    if text.trim_start_matches('\n').starts_with([' ', '\t']) {
        out.push('2');
    }
    if !text.ends_with('\n') {
        out.push('-');
    } else if text.ends_with("\n\n") {
        out.push('+');
    }
    out.push('\n');
    for line in text.split_terminator('\n') {
        if !line.is_empty() {
            pad(out, indent);
        }
        out.push_str(line);
        out.push('\n');
    }
}

fn write_folded(out: &mut String, text: &str, indent: usize) {
    let width = WIDTH.saturating_sub(indent).max(LEAST_TEXT_WIDTH);
    out.push_str(">-\n");
    pad(out, indent);
    let (mut column, mut previous) = (0, "");
    for (at, word) in text.split(' ').enumerate() {
        let length = word.chars().count();
        // A reader turns a line break into one space, unless a space stands beside it.
        if column + 1 + length > width && !word.is_empty() && !previous.is_empty() {
            out.push('\n');
            pad(out, indent);
            column = 0;
        } else if at > 0 {
            out.push(' ');
            column += 1;
        }
        out.push_str(word);
        (column, previous) = (column + length, word);
    }
    out.push('\n');
}

fn write_flow(out: &mut String, value: &Json) {
    match value {
        Json::String(text) => out.push_str(&scalar(text, true)),
        Json::Number(number) => out.push_str(&number_text(number)),
        Json::Null | Json::Bool(_) => out.push_str(&value.to_string()),
        Json::Array(items) => {
            out.push('[');
            for (at, item) in items.iter().enumerate() {
                out.push_str(if at > 0 { ", " } else { "" });
                write_flow(out, item);
            }
            out.push(']');
        }
        Json::Object(entries) => {
            out.push('{');
            for (at, (key, value)) in entries.iter().enumerate() {
                let key = scalar(key, true);
                out.push_str(if at > 0 { ", " } else { "" });
                out.push_str(if key.len() > LONGEST_PLAIN_KEY { "? " } else { "" });
                out.push_str(&key);
                out.push_str(": ");
                write_flow(out, value);
            }
            out.push('}');
        }
    }
}

/// Whether a collection reads best on one line, which has `room` columns left.
fn is_small(value: &Json, room: usize) -> bool {
    /// Takes the value's least length from `room`, and stops as soon as that is used up.
    fn is_shallow(value: &Json, levels: usize, room: &mut usize) -> bool {
        let length = value.as_str().map_or(1, |text| text.len() / 4 + 1);
        let Some(left) = room.checked_sub(length) else { return false };
        *room = left;
        match value {
            Json::String(text) => !text.contains('\n'),
            Json::Array(items) => levels > 0 && items.iter().all(|item| is_shallow(item, levels - 1, room)),
            Json::Object(entries) => {
                levels > 0
                    && value.get("properties").is_none_or(|fields| fields.entries().is_empty())
                    && entries.iter().all(|entry| is_shallow(&entry.1, levels - 1, room))
            }
            _ => true,
        }
    }
    let is_empty = value.items().is_empty() && value.entries().is_empty();
    is_empty || is_shallow(value, 2, &mut { room }) && flow(value).chars().count() <= room
}

/// YAML 1.1 reads an exponent as a number only after a point, and with a sign.
fn number_text(number: &serde_json::Number) -> String {
    let text = number.to_string();
    let Some((mantissa, exponent)) = text.split_once('e') else { return text };
    let point = if mantissa.contains('.') { "" } else { ".0" };
    let sign = if exponent.starts_with(['+', '-']) { "" } else { "+" };
    format!("{mantissa}{point}e{sign}{exponent}")
}

/// A string on one line, in quotes unless every reader takes it for this very text.
fn scalar(text: &str, in_flow: bool) -> String {
    if is_plain(text, in_flow) {
        return text.to_owned();
    }
    if text.contains(['"', '\\']) && text.chars().all(is_printable) {
        return format!("'{}'", text.replace('\'', "''"));
    }
    let mut quoted = String::from('"');
    for c in text.chars() {
        match c {
            '"' | '\\' => quoted.extend(['\\', c]),
            '\n' => quoted.push_str("\\n"),
            '\r' => quoted.push_str("\\r"),
            '\t' => quoted.push_str("\\t"),
            _ if is_printable(c) => quoted.push(c),
            _ => quoted.push_str(&format!("\\u{:04X}", c as u32)),
        }
    }
    quoted + "\""
}

fn is_plain(text: &str, in_flow: bool) -> bool {
    // Numbers, dates and YAML's own signs all start with something else. `_1` and `e3` are numbers
    // to some readers.
    let is_numeric = |c: char| c.is_ascii_digit() || "_eE+-.".contains(c);
    text.starts_with(|c: char| c.is_alphabetic() || "_$/(".contains(c))
        && !text.chars().all(is_numeric)
        && !RETYPED_WORDS
            .iter()
            .chain(&["inf", "infinity", "nan"])
            .any(|word| word.eq_ignore_ascii_case(text))
        && text.chars().all(is_printable)
        && !text.ends_with(|c: char| c == ':' || c.is_whitespace())
        && !text.contains(": ")
        && !text.contains(" #")
        && !(in_flow && text.contains([',', '[', ']', '{', '}', ':', '?']))
}

/// Whether a character may stand in a file as itself. YAML 1.1 breaks lines at U+2028 and U+2029.
fn is_printable(c: char) -> bool {
    !c.is_control() && !matches!(c, '\u{2028}' | '\u{2029}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}')
}

/// Whether a block scalar can hold the text.
fn fits_block(text: &str) -> bool {
    !text.trim().is_empty() && text.chars().all(|c| is_printable(c) || c == '\n' || c == '\t')
}

fn can_fold(text: &str) -> bool {
    text.contains(' ') && !text.contains('\t') && !text.starts_with(' ') && !text.ends_with(' ')
}

fn pad(out: &mut String, indent: usize) {
    out.extend(std::iter::repeat_n(' ', indent));
}
