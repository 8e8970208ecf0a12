//! Lists of JSON objects as plain columns.

use serde_json::Value;

/// A table with one column for each `(heading, key)`, or `empty` if there are no rows.
pub fn table(rows: &Value, columns: &[(&str, &str)], empty: &str) -> String {
    let Some(rows) = rows.as_array().filter(|rows| !rows.is_empty()) else { return empty.to_owned() };
    let mut lines = vec![String::new(); rows.len() + 1];
    for (heading, key) in columns {
        let values = || rows.iter().map(|row| &row[key]);
        let cells: Vec<_> = std::iter::once(heading.to_string()).chain(values().map(cell)).collect();
        let width = cells.iter().map(|cell| cell.chars().count()).max().unwrap_or(0);
        let has_numbers = values().any(Value::is_number);
        for (line, cell) in lines.iter_mut().zip(cells) {
            let padding = " ".repeat(width - cell.chars().count());
            line.extend(if has_numbers { [&*padding, &cell, "  "] } else { [&*cell, &padding, "  "] });
        }
    }
    lines.iter().map(|line| line.trim_end()).collect::<Vec<_>>().join("\n")
}

/// A service's own authenticator may name an account anything, so no control character is printed raw.
pub fn cell(value: &Value) -> String {
    match value {
        Value::Null => "-".to_owned(),
        Value::String(text) if text.contains(char::is_control) => text.escape_debug().to_string(),
        Value::String(text) => text.clone(),
        Value::Array(items) => items.iter().map(cell).collect::<Vec<_>>().join(","),
        other => other.to_string(),
    }
}

/// The rows, with `word` wherever `key` is null.
pub fn or_word(rows: &Value, key: &str, word: &str) -> Value {
    let mut rows = rows.clone();
    for row in rows.as_array_mut().into_iter().flatten().filter(|row| row[key].is_null()) {
        row[key] = word.into();
    }
    rows
}
