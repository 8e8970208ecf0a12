//! Splits text into words, and tells how alike two are, by rules that hold for any language.

/// The fewest letters that two forms of a word begin with.
const SHORTEST_STEM: usize = 3;

/// The words of a text or a name, in lower case. A name in camel case gives its parts and itself.
pub(super) fn each_word(text: &str, mut take: impl FnMut(&str)) {
    let mut word = String::new();
    let mut give = |letters: &str| {
        word.clear();
        word.extend(letters.chars().flat_map(char::to_lowercase).filter_map(without_accent));
        take(&word);
    };
    for run in text.split(|c: char| !c.is_alphanumeric() && !is_accent(c)).filter(|run| !run.is_empty()) {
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

/// Thai, Lao, Japanese and Chinese put no space between words, so each letter and each pair is one.
fn is_unspaced(letter: char) -> bool {
    matches!(letter, '\u{e00}'..='\u{eff}' | '\u{3040}'..='\u{9fff}')
}

fn is_accent(mark: char) -> bool {
    matches!(mark, '\u{300}'..='\u{36f}')
}

/// People leave accents out, and a word's forms differ in them.
fn without_accent(letter: char) -> Option<char> {
    Some(match letter {
        'à'..='å' => 'a',
        'ç' => 'c',
        'è'..='ë' => 'e',
        'ì'..='ï' => 'i',
        'ñ' => 'n',
        'ò'..='ö' => 'o',
        'ù'..='ü' => 'u',
        'й' | 'ѝ' => 'и',
        'ї' => 'і',
        mark if is_accent(mark) => return None,
        other => other,
    })
}

/// What every other form of a word starts with.
pub(super) fn stem(word: &str) -> &str {
    word.char_indices().nth(SHORTEST_STEM).map_or(word, |(end, _)| &word[..end])
}

/// From 0 to 1, how likely two words are forms of one: the more of their start they share, the likelier.
pub(super) fn likeness(one: &str, other: &str) -> f32 {
    if one == other {
        return 1.0;
    }
    let shared = one.chars().zip(other.chars()).take_while(|(a, b)| a == b).count();
    let share = (2 * shared) as f32 / (one.chars().count() + other.chars().count()) as f32;
    let least = if shared == SHORTEST_STEM { 0.66 } else { 0.55 };
    if shared >= SHORTEST_STEM && share >= least { share * share } else { 0.0 }
}
