//! Fills in the files under `templates/`.

/// Puts values in the place of `{{key}}`. What is put in is not searched again.
///
/// With a space after the braces, as in a workflow's `${{ runner.temp }}`, it is no placeholder.
pub fn fill(template: &str, values: &[(&str, &str)]) -> String {
    let mut parts = template.split("{{");
    let start = parts.next().unwrap_or_default().to_owned();
    parts.fold(start, |text, part| {
        if part.starts_with(' ') {
            return text + "{{" + part;
        }
        let (key, rest) = part.split_once("}}").expect("each placeholder is closed");
        text + values.iter().find(|(known, _)| *known == key).expect("each placeholder has a value").1 + rest
    })
}

/// Quotes a text, if a shell would not take it as one word.
pub fn shell_word(text: &str) -> String {
    let is_plain = text.chars().all(|c| c.is_alphanumeric() || "_-./".contains(c));
    if is_plain { text.to_owned() } else { format!("'{}'", text.replace('\'', r"'\''")) }
}
