//! Legal, distinct names for tools, types and catalogs.

use std::collections::{HashMap, HashSet};

use sha2::{Digest, Sha256};

/// The longest tool name that every host takes.
const LONGEST_NAME: usize = 64;

/// Names that are in use, whatever their letter case.
#[derive(Default)]
pub struct Names {
    taken: HashSet<String>,
    /// The last number tried after each name.
    numbers: HashMap<String, usize>,
}

impl Names {
    /// Takes a name if it is free.
    pub fn take(&mut self, name: &str) -> bool {
        self.taken.insert(name.to_ascii_lowercase())
    }

    /// Takes the name, or else the first free one of `name_2`, `name_3` and so on.
    pub fn claim(&mut self, name: &str) -> String {
        let mut candidate = name.to_owned();
        while !self.take(&candidate) {
            let number = self.numbers.entry(name.to_owned()).or_insert(1);
            *number += 1;
            candidate = format!("{name}_{number}");
        }
        candidate
    }
}

/// A name without the number that [`Names::claim`] may have added.
pub fn unnumbered(name: &str) -> &str {
    let is_number = |text: &str| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
    name.rsplit_once('_').filter(|(_, number)| is_number(number)).map_or(name, |(stem, _)| stem)
}

/// Whether a character may be part of a tool's name.
pub fn is_name_char(c: char) -> bool {
    c.is_ascii_alphanumeric() || matches!(c, '_' | '-' | '.')
}

/// A legal name for each of `wanted`. No two of them differ by letter case alone, and none differs
/// by letter case alone from one of `existing`. Importing the same list again gives the same names.
pub fn tool_names<'a>(wanted: &[String], existing: impl Iterator<Item = &'a str>) -> Vec<String> {
    let existing: HashMap<String, &str> = existing.map(|name| (name.to_ascii_lowercase(), name)).collect();
    let mut names = Names::default();
    let mut take = |name: &str| {
        name.len() <= LONGEST_NAME
            && name.contains(|c: char| c.is_ascii_alphanumeric())
            && name.chars().all(is_name_char)
            && existing.get(&name.to_ascii_lowercase()).is_none_or(|spelling| *spelling == name)
            && names.take(name)
    };
    // Legal names go first, so that a repaired one never takes the place of one.
    let kept: Vec<bool> = wanted.iter().map(|name| take(name)).collect();
    let mut attempts: HashMap<&str, usize> = HashMap::new();
    let mut chosen = Vec::with_capacity(wanted.len());
    for (name, kept) in wanted.iter().zip(kept) {
        let stem = joined_words(name, is_name_char);
        let mut candidate = if kept { name.clone() } else { stem.clone() };
        // What is left of a name in another script is too little to tell it from the next one.
        let mut is_chosen = kept || name.is_ascii() && take(&candidate);
        while !is_chosen {
            let attempt = attempts.entry(name).or_default();
            candidate = with_digest(&stem, name, *attempt);
            *attempt += 1;
            is_chosen = take(&candidate);
        }
        chosen.push(candidate);
    }
    chosen
}

/// The stem, cut to fit, and eight digits that depend on the whole name and not on its neighbours.
fn with_digest(stem: &str, name: &str, attempt: usize) -> String {
    let digest = Sha256::digest(format!("{attempt} {name}"));
    let digits: String = digest.iter().take(4).map(|byte| format!("{byte:02x}")).collect();
    let stem =
        if stem.is_empty() { "tool" } else { &stem[..stem.len().min(LONGEST_NAME - digits.len() - 1)] };
    format!("{stem}_{digits}")
}

/// A name for a definition that serves as a shared type's too, and needs no escape in a pointer.
pub fn type_name(text: &str) -> String {
    starting_with_letter(joined_words(text, |c| c.is_ascii_alphanumeric() || c == '_'), "Type")
}

/// A catalog's name, made from that of its folder.
pub fn catalog_name(folder: &str) -> String {
    starting_with_letter(joined_words(folder, |c| is_name_char(c) && c != '.'), "catalog")
}

fn starting_with_letter(mut name: String, otherwise: &str) -> String {
    name.truncate(LONGEST_NAME);
    if name.starts_with(|c: char| c.is_ascii_alphabetic()) { name } else { format!("{otherwise}{name}") }
}

/// The runs of allowed characters, with `_` between them.
fn joined_words(text: &str, is_allowed: impl Fn(char) -> bool) -> String {
    text.split(|c| !is_allowed(c)).filter(|word| !word.is_empty()).collect::<Vec<_>>().join("_")
}
