//! Writes a value in OpenAPI's styles.

use std::borrow::Cow;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::Value;
use toolcat_spec::http::Style;

use crate::digits::digits_of;
use crate::encode::to_json;

/// All but the characters that mean nothing anywhere in a URL.
const RESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_').remove(b'~');

pub(super) fn escape(text: &str) -> Cow<'_, str> {
    utf8_percent_encode(text, RESERVED).into()
}

/// An escaped value with its reserved characters as they are, but for those that would end it or change it.
pub(super) fn with_reserved(escaped: &str) -> String {
    let unescape = |text: String, character: char| {
        text.replace(&*escape(&character.to_string()), &character.to_string())
    };
    ":/?@!$'()*,[]".chars().fold(escaped.to_owned(), unescape)
}

/// A string as it is, and anything else as JSON.
pub(super) fn text(value: &Value) -> Cow<'_, str> {
    value.as_str().map_or_else(|| to_json(value).into(), |text| digits_of(text).unwrap_or(text).into())
}

/// The items of a list or the members of an object, each written by `write`, between separators. An
/// exploded member is `key=value`.
pub(super) fn joined(
    value: &Value,
    separator: &str,
    explode: bool,
    write: fn(&str) -> Cow<'_, str>,
) -> String {
    let item = |value: &Value| write(&text(value)).into_owned();
    let between = if explode { "=" } else { separator };
    let parts: Vec<_> = match value {
        Value::Array(items) => items.iter().filter(|item| !item.is_null()).map(item).collect(),
        Value::Object(_) => {
            members(value).map(|(key, value)| format!("{}{between}{}", write(key), item(value))).collect()
        }
        _ => return item(value),
    };
    parts.join(separator)
}

/// The members of an object but for those that are null, sorted by key.
pub(super) fn members(value: &Value) -> impl Iterator<Item = (&String, &Value)> {
    let mut members: Vec<_> =
        value.as_object().into_iter().flatten().filter(|(_, value)| !value.is_null()).collect();
    members.sort_by_key(|(key, _)| *key);
    members.into_iter()
}

/// What stands for a placeholder of a path.
pub(super) fn in_path(name: &str, value: &Value, style: Style, explode: bool) -> String {
    match style {
        Style::Json => escape(&to_json(value)).into_owned(),
        Style::Label => format!(".{}", joined(value, if explode { "." } else { "," }, explode, escape)),
        Style::Matrix => {
            let pairs = pairs(name, value, Style::Form, explode);
            pairs.iter().map(|(name, value)| format!(";{}={value}", escape(name))).collect()
        }
        _ => joined(value, ",", explode, escape),
    }
}

/// The names, as they are, and the escaped values that stand for a value in a query or a form.
pub(super) fn pairs(name: &str, value: &Value, style: Style, explode: bool) -> Vec<(String, String)> {
    let pair = |name: &str, value: &Value| (name.to_owned(), escape(&text(value)).into_owned());
    match (style, value) {
        (_, Value::Null) => Vec::new(),
        (Style::Json, _) => vec![pair(name, &to_json(value).into())],
        (Style::DeepObject, Value::Object(_)) => members(value)
            .flat_map(|(key, value)| pairs(&format!("{name}[{key}]"), value, style, explode))
            .collect(),
        (Style::DeepObject, Value::Array(items)) => {
            let item = |(at, item)| pairs(&format!("{name}[{at}]"), item, style, explode);
            items.iter().enumerate().flat_map(item).collect()
        }
        (_, Value::Array(items)) if explode || items.is_empty() => {
            items.iter().filter(|item| !item.is_null()).map(|item| pair(name, item)).collect()
        }
        (_, Value::Object(_)) if explode => members(value)
            .flat_map(|(key, value)| match value {
                Value::Array(_) => pairs(key, value, style, explode),
                _ => vec![pair(key, value)],
            })
            .collect(),
        (Style::SpaceDelimited, _) => vec![(name.to_owned(), joined(value, "%20", false, escape))],
        (Style::PipeDelimited, _) => vec![(name.to_owned(), joined(value, "%7C", false, escape))],
        _ => vec![(name.to_owned(), joined(value, ",", false, escape))],
    }
}
