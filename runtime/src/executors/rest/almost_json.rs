//! Repairs what common libraries write for JSON although it is none, so that it can be trimmed as JSON is.

/// The text with `NaN`, `Infinity` and numbers past an `f64` in quotes, control characters escaped, and
/// halves of a surrogate pair replaced. `None` if it starts no list and no object.
pub(super) fn repair(text: &str) -> Option<String> {
    let mut rest =
        Some(text.trim_start_matches('\u{feff}').trim_start()).filter(|it| it.starts_with(['{', '[']))?;
    let (mut repaired, mut is_in_string) = (String::with_capacity(rest.len()), false);
    let is_in_word = |character: char| character.is_ascii_alphanumeric() || "+-.".contains(character);
    while let Some(first) = rest.chars().next() {
        let (length, replacement) = match first {
            '\\' if is_in_string => match (unit(rest), rest.get(6..).and_then(unit)) {
                (Some(0xd800..0xdc00), Some(0xdc00..0xe000)) => (12, None),
                (Some(0xd800..0xe000), _) => (6, Some(char::REPLACEMENT_CHARACTER.to_string())),
                _ => (1 + rest[1..].chars().next()?.len_utf8(), None),
            },
            ..' ' if is_in_string => (1, Some(format!("\\u{:04x}", u32::from(first)))),
            _ if !is_in_string && is_in_word(first) => {
                let word = rest.split(|character| !is_in_word(character)).next()?;
                let is_unbounded = word.parse().is_ok_and(|number: f64| !number.is_finite());
                (word.len(), is_unbounded.then(|| format!("\"{word}\"")))
            }
            _ => (first.len_utf8(), None),
        };
        is_in_string ^= first == '"';
        repaired += replacement.as_deref().unwrap_or(&rest[..length]);
        rest = &rest[length..];
    }
    Some(repaired)
}

/// The UTF-16 unit of the escape that a text starts with.
fn unit(text: &str) -> Option<u16> {
    u16::from_str_radix(text.strip_prefix("\\u")?.get(..4)?, 16).ok()
}
