//! Fills in the files under `templates/`.

/// Puts values in the place of `{{key}}`. What is put in is not searched again.
pub fn fill(template: &str, values: &[(&str, &str)]) -> String {
    let mut parts = template.split("{{");
    let start = parts.next().unwrap_or_default().to_owned();
    parts.fold(start, |text, part| {
        let (key, rest) = part.split_once("}}").expect("each placeholder is closed");
        text + values.iter().find(|(known, _)| *known == key).expect("each placeholder has a value").1 + rest
    })
}
