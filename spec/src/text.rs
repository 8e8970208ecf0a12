//! What a message says of a name that somebody has written.

use std::borrow::Cow;

/// The text, cut to this many characters and an ellipsis if it has more.
pub fn cut(text: &str, characters: usize) -> Cow<'_, str> {
    text.char_indices().nth(characters).map_or(text.into(), |(end, _)| format!("{}…", &text[..end]).into())
}

/// The known name that `written` is most likely a slip for.
pub fn closest<'a>(written: &str, known: &mut dyn Iterator<Item = &'a str>) -> Option<&'a str> {
    let fold = |name: &str| name.to_lowercase().replace(['_', '-', ' '], "");
    let written = fold(written);
    let allowed = (written.chars().count() / 3).clamp(1, 3);
    known
        .map(|name| (fold(name), name))
        .filter(|(folded, _)| folded.len().abs_diff(written.len()) <= 2 * allowed)
        .map(|(folded, name)| (strsim::osa_distance(&written, &folded), name))
        .filter(|(distance, _)| *distance <= allowed)
        .min_by_key(|(distance, _)| *distance)
        .map(|(_, name)| name)
}

/// A value that stays one in any part of a URL.
pub fn percent_encode(text: &str) -> String {
    let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || b"-._~".contains(&byte);
    text.bytes()
        .map(|byte| if is_plain(byte) { char::from(byte).into() } else { format!("%{byte:02X}") })
        .collect()
}
