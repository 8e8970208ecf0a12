//! How any text becomes a Rust name.
//!
//! Names are ASCII, as rustc's lints on other scripts cannot be allowed for one module. A name
//! depends on its own text alone, until two in one scope collide.

use std::collections::{HashMap, HashSet};

use heck::{ToShoutySnakeCase, ToSnakeCase};

/// The most characters of a name, before any suffix.
const MAX_LEN: usize = 80;

/// The keywords of every edition, and those kept for later ones.
const KEYWORDS: [&str; 52] = [
    "Self", "abstract", "as", "async", "await", "become", "box", "break", "const", "continue", "crate", "do",
    "dyn", "else", "enum", "extern", "false", "final", "fn", "for", "gen", "if", "impl", "in", "let", "loop",
    "macro", "match", "mod", "move", "mut", "override", "priv", "pub", "ref", "return", "self", "static",
    "struct", "super", "trait", "true", "try", "type", "typeof", "unsafe", "unsized", "use", "virtual",
    "where", "while", "yield",
];

/// What generated code calls by a bare name, which a module must not hide.
const USED_IN_PATHS: [&str; 3] = ["codec", "std", "toolcat"];

/// What a name is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Case {
    Field,
    Module,
    /// A type or a variant.
    Type,
    Constant,
}

/// The names that are taken in one namespace.
#[derive(Debug)]
pub(super) struct Namespace {
    case: Case,
    reserved: &'static [&'static str],
    taken: HashSet<String>,
    /// How often each text has asked for a name.
    uses: HashMap<String, usize>,
}

impl Namespace {
    /// A text that would have a reserved name gets it with `_` added, as a keyword does.
    pub fn new(case: Case, reserved: &'static [&'static str]) -> Self {
        Self { case, reserved, taken: HashSet::new(), uses: HashMap::new() }
    }

    /// A name that nothing else here has. The first to ask keeps the plain one. A later text gets a
    /// hash of itself, so its name does not depend on how many came between.
    pub fn claim(&mut self, text: &str) -> String {
        let uses = self.uses.entry(text.to_owned()).or_default();
        *uses += 1;
        let plain = spell(text, self.case);
        let mut name = if *uses == 1 { plain.clone() } else { format!("{plain}{uses}") };
        let mut salt = 0;
        while !self.taken.insert(name.clone()) {
            name = match (self.case, hash(text, salt)) {
                (Case::Field | Case::Module, hash) => format!("{plain}_{hash:04x}"),
                (Case::Type, hash) => format!("{plain}X{hash:04x}"),
                (Case::Constant, hash) => format!("{plain}_{hash:04X}"),
            };
            salt += 1;
        }
        self.escape(name)
    }

    /// Names for texts that are written in no order. One that is a name as it stands keeps it.
    pub fn claim_all(&mut self, texts: &[&str]) -> Vec<String> {
        let mut order: Vec<usize> = (0..texts.len()).collect();
        order.sort_by_cached_key(|&at| (spell(texts[at], self.case) != texts[at], texts[at]));
        let mut names = vec![String::new(); texts.len()];
        for at in order {
            names[at] = self.claim(texts[at]);
        }
        names
    }

    /// Whether a name is taken.
    pub fn has(&self, name: &str) -> bool {
        self.taken.contains(name)
    }

    fn escape(&self, name: String) -> String {
        let text = name.as_str();
        let is_keyword = KEYWORDS.contains(&text);
        if is_keyword && self.case == Case::Field && !["crate", "self", "super"].contains(&text) {
            format!("r#{name}")
        } else if is_keyword
            || self.reserved.contains(&text)
            || self.case == Case::Module && USED_IN_PATHS.contains(&text)
        {
            name + "_"
        } else {
            name
        }
    }
}

/// The name of a text where nothing else has it. It never ends in `_`.
fn spell(text: &str, case: Case) -> String {
    let mut snake = words(text);
    snake.truncate(MAX_LEN);
    let snake = snake.trim_end_matches('_');
    let snake = if snake.starts_with(|c: char| c.is_ascii_digit()) { &format!("n{snake}") } else { snake };
    match case {
        // `_id` and `id` often stand side by side.
        Case::Field if text.starts_with('_') && !snake.starts_with("underscore") => format!("_{snake}"),
        Case::Field | Case::Module => snake.to_owned(),
        Case::Constant => snake.to_shouty_snake_case(),
        Case::Type => snake.split('_').fold(String::new(), |mut name, word| {
            let (first, rest) = word.split_at(1);
            let is_digit = |c: char| c.is_ascii_digit();
            // Or `1.5` and `15` would be one name.
            name.extend((name.ends_with(is_digit) && first.starts_with(is_digit)).then_some('_'));
            name + &first.to_ascii_uppercase() + rest
        }),
    }
}

/// The words of a text in lower-case ASCII, with `_` between them. There is at least one.
pub fn words(text: &str) -> String {
    let ascii = deunicode::deunicode_with_tofu_cow(text, " ");
    let is_symbols = !ascii.contains(|c: char| c.is_ascii_alphanumeric());
    let mut spelled = String::with_capacity(ascii.len());
    for (at, c) in ascii.char_indices() {
        // Punctuation between words only parts them, but `-date`, `c++` and `>=` need their signs.
        let is_spoken = is_symbols || "+<>=!*#%&|~^$@".contains(c) || c == '-' && at == 0;
        match symbol(c) {
            Some(word) if is_spoken => spelled.extend([" ", word, " "]),
            _ if c == '\'' => {}
            _ => spelled.push(c),
        }
    }
    let words = spelled.to_snake_case();
    if words.is_empty() { "empty".to_owned() } else { words }
}

fn symbol(c: char) -> Option<&'static str> {
    Some(match c {
        '+' => "plus",
        '-' => "minus",
        '<' => "lt",
        '>' => "gt",
        '=' => "eq",
        '!' => "not",
        '*' => "star",
        '#' => "hash",
        '%' => "percent",
        '&' => "and",
        '|' => "pipe",
        '~' => "tilde",
        '^' => "caret",
        '$' => "dollar",
        '@' => "at",
        '?' => "question",
        '/' => "slash",
        '\\' => "backslash",
        '.' => "dot",
        ',' => "comma",
        ':' => "colon",
        ';' => "semicolon",
        '_' => "underscore",
        ' ' => "space",
        '\t' => "tab",
        '\n' => "newline",
        _ => return None,
    })
}

/// FNV-1a, which unlike the standard library's hasher stays the same from one Rust to the next.
fn hash(text: &str, salt: u32) -> u32 {
    let hash =
        text.bytes().fold(0x811c_9dc5_u32, |hash, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193));
    ((hash >> 16) ^ (hash & 0xffff)) + salt
}

#[cfg(test)]
mod tests {
    use super::*;

    fn claim(case: Case, texts: &[&str]) -> Vec<String> {
        let mut scope = Namespace::new(case, &["extra"]);
        texts.iter().map(|text| scope.claim(text)).collect()
    }

    #[test]
    fn fields_read_as_their_keys() {
        let keys = ["userID", "type", "self", "2fa", "_id", "id", "$top", "град", "", "extra", "a.b[0]"];
        let names = [
            "user_id",
            "r#type",
            "self_",
            "n2fa",
            "_id",
            "id",
            "dollar_top",
            "grad",
            "empty",
            "extra_",
            "a_b_0",
        ];
        assert_eq!(claim(Case::Field, &keys), names);
    }

    #[test]
    fn variants_keep_the_signs_that_tell_them_apart() {
        let values = ["date", "-date", "c++", ">=", "1.5", "15", "self", "en-US", ","];
        let names = ["Date", "MinusDate", "CPlusPlus", "GtEq", "N1_5", "N15", "Self_", "EnUs", "Comma"];
        assert_eq!(claim(Case::Type, &values), names);
    }

    #[test]
    fn a_colliding_name_does_not_depend_on_those_between() {
        let few = claim(Case::Field, &["userId", "user_id"]);
        let more = claim(Case::Field, &["userId", "user-id", "user_id"]);
        assert_eq!(few[0], "user_id");
        assert_ne!(few[0], few[1]);
        assert_eq!([&more[0], &more[2]], [&few[0], &few[1]]);
    }

    #[test]
    fn of_unordered_texts_the_one_that_is_a_name_keeps_it() {
        let names = Namespace::new(Case::Module, &[]).claim_all(&["get-user", "get_user", "mod"]);
        assert_eq!(names[1..], ["get_user", "mod_"]);
        assert!(names[0].starts_with("get_user_"));
    }
}
