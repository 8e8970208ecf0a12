//! Splits text into words, and tells how alike two are, by rules that hold for any language.
//!
//! `search_tools` calls these functions. The site's search runs in a browser, and gets their tables and
//! thresholds from [`rules`]. A test holds that both give the same words and the same likeness.

use std::ops::RangeInclusive;

use serde_json::{Value, json};

/// The fewest letters that two forms of a word begin with.
const SHORTEST_STEM: usize = 3;

/// The least part of two forms that is their common start: if that is the shortest stem, and if it is longer.
const LEAST_SHARE: [f32; 2] = [0.66, 0.55];

/// The fewest letters of a word in which a typo is forgiven.
const SHORTEST_WITH_TYPO: usize = 4;

/// The likeness of a word to the same one with a typo.
pub const TYPO: f32 = 0.7;

/// What a word counts for in place of its synonym.
pub const SYNONYM: f32 = 0.4;

/// The least likeness at which a query's word is taken for a listed verb. `news` is no form of `new`.
pub const SAME_VERB: f32 = 0.75;

/// The least likeness at which a text's word is taken for one.
pub const CLOSE: f32 = 0.6;

/// People leave accents out, and a word's forms differ in them.
const PLAIN_LETTERS: [(&str, char); 9] = [
    ("àáâãäå", 'a'),
    ("ç", 'c'),
    ("èéêë", 'e'),
    ("ìíîï", 'i'),
    ("ñ", 'n'),
    ("òóôõö", 'o'),
    ("ùúûü", 'u'),
    ("йѝ", 'и'),
    ("ї", 'і'),
];

/// Accents that follow their letter. They are dropped.
const MARKS: RangeInclusive<char> = '\u{300}'..='\u{36f}';

/// After a Cyrillic letter, these are part of the word, and are dropped. Keyboards differ in them.
const APOSTROPHES: &str = "'’ʼ";
const CYRILLIC: RangeInclusive<char> = '\u{400}'..='\u{4ff}';

/// Thai, Lao, Japanese and Chinese put no space between words, so each letter and each pair is one.
const UNSPACED: [RangeInclusive<char>; 2] = ['\u{e00}'..='\u{eff}', '\u{3040}'..='\u{9fff}'];

/// The tables and thresholds, for the site's script. A range of letters is written as in a pattern.
pub fn rules() -> Value {
    let range = |range: &RangeInclusive<char>| format!("{}-{}", range.start(), range.end());
    json!({
        "shortestStem": SHORTEST_STEM,
        "leastShare": LEAST_SHARE,
        "shortestWithTypo": SHORTEST_WITH_TYPO,
        "typo": TYPO,
        "synonym": SYNONYM,
        "sameVerb": SAME_VERB,
        "close": CLOSE,
        "plainLetters": PLAIN_LETTERS,
        "marks": range(&MARKS),
        "apostrophes": APOSTROPHES,
        "cyrillic": range(&CYRILLIC),
        "unspaced": String::from_iter(UNSPACED.iter().map(range)),
    })
}

/// The words of a text or a name, in lower case. A name in camel case gives its parts and itself.
pub fn each_word(text: &str, mut take: impl FnMut(&str)) {
    let mut word = String::new();
    let mut give = |letters: &str| {
        word.clear();
        word.extend(letters.chars().flat_map(char::to_lowercase).filter_map(without_accent));
        take(&word);
    };
    let mut before = ' ';
    let ends_word = |letter: char| {
        let is_inner =
            CYRILLIC.contains(&std::mem::replace(&mut before, letter)) && APOSTROPHES.contains(letter);
        !letter.is_alphanumeric() && !MARKS.contains(&letter) && !is_inner
    };
    for run in text.split(ends_word).filter(|run| !run.is_empty()) {
        let (mut start, mut last) = (0, ' ');
        for (at, letter) in run.char_indices() {
            let is_hump = last.is_lowercase() && letter.is_uppercase();
            if at > 0 && (is_hump || is_unspaced(last) || is_unspaced(letter)) {
                give(&run[start..at]);
                if is_unspaced(last) && is_unspaced(letter) {
                    give(&run[start..at + letter.len_utf8()]);
                }
                start = at;
            }
            last = letter;
        }
        give(&run[start..]);
        if start > 0 && !run.contains(is_unspaced) {
            give(run);
        }
    }
}

fn is_unspaced(letter: char) -> bool {
    UNSPACED.iter().any(|range| range.contains(&letter))
}

fn without_accent(letter: char) -> Option<char> {
    if letter.is_ascii_alphanumeric() {
        return Some(letter);
    }
    let plain = PLAIN_LETTERS.iter().find(|(accented, _)| accented.contains(letter));
    (!MARKS.contains(&letter) && !APOSTROPHES.contains(letter)).then(|| plain.map_or(letter, |plain| plain.1))
}

/// What every other form of a word starts with.
pub fn stem(word: &str) -> &str {
    word.char_indices().nth(SHORTEST_STEM).map_or(word, |(end, _)| &word[..end])
}

/// From 0 to 1, how likely two words are forms of one: the more of their start they share, the likelier.
pub fn likeness(one: &str, other: &str) -> f32 {
    if one == other {
        return 1.0;
    }
    let shared = one.chars().zip(other.chars()).take_while(|(a, b)| a == b).count();
    let share = (2 * shared) as f32 / (one.chars().count() + other.chars().count()) as f32;
    let least = LEAST_SHARE[usize::from(shared > SHORTEST_STEM)];
    if shared >= SHORTEST_STEM && share >= least { share * share } else { 0.0 }
}

/// Whether one letter is wrong, missing, added, or swapped with the next.
pub fn is_typo(typed: &str, meant: &str) -> bool {
    // No letter has more than four bytes.
    typed.len().abs_diff(meant.len()) <= 4
        && typed.chars().count() >= SHORTEST_WITH_TYPO
        && (typed.chars().next() == meant.chars().next() || typed.chars().last() == meant.chars().last())
        && strsim::osa_distance(typed, meant) == 1
}
