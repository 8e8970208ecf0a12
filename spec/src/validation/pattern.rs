//! The `pattern` keyword, with a match that ends in time and knows when it has not finished.

use std::sync::OnceLock;

use fancy_regex::{Expr, RegexBuilder};
use jsonschema::error::ValidationErrorKind;
use jsonschema::{Keyword, ValidationError, Validator};
use regex_automata::hybrid::dfa::DFA;
use regex_automata::util::start;
use serde_json::{Map, Value, json};

use super::automaton::Automaton;
use super::library_options;
use super::time_limit::{give_up, spend, spend_unbroken};
use crate::members;

/// The most times that a pattern with a backreference may backtrack on one string.
pub(super) const BACKTRACKS: usize = 100_000;

/// The most bytes that they may read together. Each may read the whole string, and again for each lookaround.
const BACKTRACKED_BYTES: usize = 1 << 29;

/// Up to this length, a plain pattern cannot take long.
const SHORT_BYTES: usize = 1024;

struct Pattern {
    source: String,
    /// The validator's own matcher. It decides which patterns are valid, and is the fastest on short strings.
    library: Validator,
    /// Whether it may have lookaround or a backreference.
    is_fancy: bool,
    engine: OnceLock<Engine>,
}

enum Engine {
    Plain(Box<DFA>),
    Lookaround(Automaton),
    Backtracking,
}

impl Pattern {
    fn compile(source: &str) -> Option<Self> {
        let library = library_options().build(&json!({"pattern": source})).ok()?;
        let is_fancy = ["(?=", "(?!", "(?<", r"\k"].iter().any(|sign| source.contains(sign))
            || source
                .split('\\')
                .skip(1)
                .any(|escape| escape.starts_with(|next: char| next.is_ascii_digit()));
        Some(Self { source: source.to_owned(), library, is_fancy, engine: OnceLock::new() })
    }

    /// `None` if the match was left unfinished.
    fn find(&self, value: &Value, text: &str) -> Option<bool> {
        if !self.is_fancy && text.len() <= SHORT_BYTES {
            return spend(text.len()).map(|()| self.library.is_valid(value));
        }
        match self.engine.get_or_init(|| self.engine().unwrap_or(Engine::Backtracking)) {
            Engine::Plain(dfa) => scan(dfa, text),
            Engine::Lookaround(automaton) => automaton.find(text),
            Engine::Backtracking => self.backtrack(text),
        }
    }

    fn engine(&self) -> Option<Engine> {
        let pattern = jsonschema_regex::to_rust_regex(&self.source).ok()?;
        if let Ok(dfa) =
            DFA::builder().configure(DFA::config().skip_cache_capacity_check(true)).build(&pattern)
        {
            return Some(Engine::Plain(Box::new(dfa)));
        }
        Automaton::new(Expr::parse_tree(&pattern).ok()?.expr).map(Engine::Lookaround)
    }

    fn backtrack(&self, text: &str) -> Option<bool> {
        spend_unbroken()?;
        let scans: usize = ["(?=", "(?!", "(?<"].iter().map(|sign| self.source.matches(sign).count()).sum();
        let backtracks = BACKTRACKED_BYTES / text.len().saturating_mul(scans + 1).max(1);
        if backtracks >= BACKTRACKS {
            return match self.library.validate(&text.into()) {
                Ok(()) => Some(true),
                Err(error) => matches!(error.kind(), ValidationErrorKind::Pattern { .. }).then_some(false),
            };
        }
        let mut builder = RegexBuilder::new(&jsonschema_regex::to_rust_regex(&self.source).ok()?);
        builder.backtrack_limit(backtracks).build().ok()?.is_match(text).ok()
    }
}

fn scan(dfa: &DFA, text: &str) -> Option<bool> {
    let cache = &mut dfa.create_cache();
    let mut state = dfa.start_state(cache, &start::Config::new()).ok()?;
    for chunk in text.as_bytes().chunks(SHORT_BYTES) {
        spend(chunk.len())?;
        for &byte in chunk {
            state = dfa.next_state(cache, state, byte).ok()?;
            if state.is_match() || state.is_dead() {
                return Some(state.is_match());
            }
        }
    }
    Some(dfa.next_eoi_state(cache, state).ok()?.is_match())
}

pub(super) struct PatternKeyword {
    pattern: Pattern,
    /// A longer string fails the schema whatever the pattern says.
    max_length: Option<usize>,
}

impl PatternKeyword {
    pub fn compile(
        schema: &Map<String, Value>,
        pattern: &Value,
    ) -> Result<Box<dyn for<'i> Keyword<'i>>, ValidationError<'static>> {
        let compiled = pattern.as_str().and_then(Pattern::compile);
        let pattern =
            compiled.ok_or_else(|| ValidationError::schema(format!("{pattern} is no regular expression")))?;
        let max_length = schema.get("maxLength").and_then(Value::as_u64).and_then(|max| max.try_into().ok());
        Ok(Box::new(Self { pattern, max_length }))
    }
}

impl<'i> Keyword<'i> for PatternKeyword {
    fn validate(&self, value: &'i Value) -> Result<(), ValidationError<'i>> {
        let message = || format!(r#"{value} does not match "{}""#, self.pattern.source);
        if self.is_valid(value) { Ok(()) } else { Err(ValidationError::custom(message())) }
    }

    fn is_valid(&self, value: &'i Value) -> bool {
        let Value::String(text) = value else { return true };
        if self.max_length.is_some_and(|max| text.len() > SHORT_BYTES && text.chars().nth(max).is_some()) {
            return true;
        }
        self.pattern.find(value, text).unwrap_or_else(|| {
            give_up(&self.pattern.source);
            false
        })
    }
}

/// Those of a schema's `patternProperties` that may backtrack. The validator matches them itself, with
/// no time limit, so they are first tried on each name under one.
#[derive(Default)]
pub struct NamePatterns(Vec<Pattern>);

impl NamePatterns {
    /// Finds them in a whole schema.
    pub fn of(schema: &Value) -> Self {
        let mut sources = Vec::new();
        members::any(schema, &mut |name, member| {
            sources.extend(
                member.as_object().filter(|_| name == "patternProperties").into_iter().flat_map(Map::keys),
            );
            false
        });
        sources.sort_unstable();
        sources.dedup();
        Self(
            sources
                .into_iter()
                .filter_map(|source| Pattern::compile(source))
                .filter(|it| it.is_fancy)
                .collect(),
        )
    }

    /// Whether each of them comes to an end on each name in a value.
    pub fn finish_on(&self, value: &Value) -> bool {
        self.0.iter().all(|pattern| {
            let finishes = !members::any(value, &mut |name, _| pattern.backtrack(name).is_none());
            if !finishes {
                give_up(&pattern.source);
            }
            finishes
        })
    }
}

#[cfg(test)]
mod tests {
    use fastrand::Rng;

    use super::*;

    fn random_pattern(rng: &mut Rng, depth: usize) -> String {
        let leaves = ["a", "b", "é", "ab", ".", "[^a]", r"\w", r"\s", r"\b", r"\B", "^", "$", ""];
        let forms =
            ["@@", "@@", "(?:@|@)", "(@)*", "(?:@)+?", "(?:@){1,2}", "(?=@)", "(?!@)", "(?<=@)", "(?<!@)"];
        if depth == 0 || rng.u8(..6) == 0 {
            return rng.choice(leaves).unwrap().into();
        }
        let form = rng.choice(forms).unwrap();
        form.chars()
            .map(|sign| if sign == '@' { random_pattern(rng, depth - 1) } else { sign.into() })
            .collect()
    }

    #[test]
    fn each_engine_agrees_with_the_backtracking_one() {
        let (mut rng, mut compared) = (Rng::with_seed(7), [0; 2]);
        for _ in 0..1_500 {
            let Some(pattern) = Pattern::compile(&random_pattern(&mut rng, 3)) else { continue };
            let engine = pattern.engine().unwrap_or_else(|| panic!("{} backtracks", pattern.source));
            for _ in 0..12 {
                let text: String =
                    (0..rng.usize(..7)).map(|_| rng.choice(['a', 'b', 'é', ' ', '\n']).unwrap()).collect();
                let (kind, found) = match &engine {
                    Engine::Plain(dfa) => (0, scan(dfa, &text)),
                    Engine::Lookaround(automaton) => (1, automaton.find(&text)),
                    Engine::Backtracking => unreachable!(),
                };
                assert_eq!(found, pattern.backtrack(&text), "{} on {text:?}", pattern.source);
                compared[kind] += 1;
            }
        }
        assert!(compared.iter().all(|&count| count > 3_000), "{compared:?}");
    }
}
