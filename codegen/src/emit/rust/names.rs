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
const USED_IN_PATHS: [&str; 4] = ["codec", "std", "toolcat", "toolcat_types"];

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

    /// A name that nothing else here has. The first to ask keeps the plain one, and a later text gets a hash of
    /// itself. This is for the types of fields, where a mix-up cannot compile.
    pub fn claim(&mut self, text: &str) -> String {
        let plain = self.plain(text);
        let hashed = (0..).map(|salt| hashed(self.case, &plain, text, salt));
        let mut names = std::iter::once(plain.clone()).chain(hashed);
        let name = names.find(|name| self.taken.insert(name.clone())).unwrap_or_default();
        self.escape(name)
    }

    /// A name for each text. Where several would have one name, none gets it: each adds a hash of itself.
    ///
    /// So a new text never takes the name that another had. Code that uses that name stops compiling, and does
    /// not go on to read the wrong field.
    pub fn claim_all<'t>(&mut self, texts: impl IntoIterator<Item = &'t str>) -> Vec<String> {
        let plain = Vec::from_iter(texts.into_iter().map(|text| (text, self.plain(text))));
        let mut names = Vec::from_iter(plain.iter().map(|(_, name)| name.clone()));
        for salt in 0.. {
            let mut seen = HashSet::new();
            let contested = names.iter().filter(|name| !seen.insert(*name) || self.taken.contains(*name));
            let contested = Vec::from_iter(contested.cloned());
            if contested.is_empty() {
                break;
            }
            self.taken.extend(contested);
            for (name, (text, plain)) in names.iter_mut().zip(&plain).filter(|it| self.taken.contains(it.0)) {
                *name = hashed(self.case, plain, text, salt);
            }
        }
        self.taken.extend(names.iter().cloned());
        names.into_iter().map(|name| self.escape(name)).collect()
    }

    /// A text that has asked before gets a number.
    fn plain(&mut self, text: &str) -> String {
        let uses = self.uses.entry(text.to_owned()).or_default();
        *uses += 1;
        let plain = spell(text, self.case);
        if *uses == 1 { plain } else { format!("{plain}{uses}") }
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

fn hashed(case: Case, plain: &str, text: &str, salt: u32) -> String {
    match (case, hash(text, salt)) {
        (Case::Field | Case::Module, hash) => format!("{plain}_{hash:04x}"),
        (Case::Type, hash) => format!("{plain}X{hash:04x}"),
        (Case::Constant, hash) => format!("{plain}_{hash:04X}"),
    }
}

/// FNV-1a, which unlike the standard library's hasher stays the same from one Rust to the next.
fn hash(text: &str, salt: u32) -> u32 {
    let hash = text.bytes().fold(0x811c_9dc5_u32.wrapping_add(salt), |hash, byte| {
        (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193)
    });
    (hash >> 16) ^ (hash & 0xffff)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn claim(case: Case, texts: &[&str]) -> Vec<String> {
        Namespace::new(case, &["extra"]).claim_all(texts.iter().copied())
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
    fn a_new_text_never_takes_a_name_that_another_had() {
        let hashed = claim(Case::Field, &["userId", "user_id"]);
        let texts = ["userId", "user_id", "user-id", "USER_ID", &hashed[0], &hashed[1], "other"];
        // Each subset is a version of a schema.
        let version = |subset: usize| {
            let chosen =
                Vec::from_iter((0..texts.len()).filter(|at| subset >> at & 1 == 1).map(|at| texts[at]));
            let names = claim(Case::Field, &chosen);
            let reversed = claim(Case::Field, &Vec::from_iter(chosen.iter().rev().copied()));
            assert!(names.iter().eq(reversed.iter().rev()), "the order counts in {chosen:?}");
            let count = chosen.len();
            let owners = HashMap::<_, _>::from_iter(names.into_iter().zip(chosen));
            assert_eq!(owners.len(), count);
            owners
        };
        let versions = Vec::from_iter((0..1 << texts.len()).map(version));
        for (old, before) in versions.iter().enumerate() {
            for (_, after) in versions.iter().enumerate().filter(|(new, _)| new & old == old) {
                assert!(before.iter().all(|(name, text)| after.get(name).is_none_or(|owner| owner == text)));
            }
        }
    }
}
