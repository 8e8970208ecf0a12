//! Variables of the environment in a text: `Token ${APP_KEY}`. A name has capitals, digits and `_`, and
//! `$${` is a plain `${`.

/// The text with what `read` gives in place of each variable.
pub fn expand<E>(template: &str, mut read: impl FnMut(&str) -> Result<String, E>) -> Result<String, E> {
    let (mut text, mut rest) = (String::new(), template);
    while let Some((before, after)) = rest.split_once("${") {
        text += before;
        match after.split_once('}').filter(|(name, _)| is_name(name)) {
            _ if before.ends_with('$') => (text, rest) = (text + "{", after),
            Some((name, after)) => (text, rest) = (text + &read(name)?, after),
            None => (text, rest) = (text + "${", after),
        }
    }
    Ok(text + rest)
}

/// Whether this can be the name of a variable.
pub fn is_name(name: &str) -> bool {
    name.starts_with(|first: char| !first.is_ascii_digit())
        && name.bytes().all(|byte| byte.is_ascii_uppercase() || byte.is_ascii_digit() || byte == b'_')
}
