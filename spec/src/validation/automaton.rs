//! Matches a pattern with lookahead and lookbehind in a time that is linear in the text.
//!
//! Whether a lookaround holds depends only on the position. So one pass for each finds all the positions
//! at which it holds, innermost first, and the passes after it look them up. A lookahead is matched
//! backwards from the end of the text.

use fancy_regex::{Assertion, Expr, LookAround};
use regex_automata::util::look::{Look, LookMatcher};
use regex_syntax::hir::{Class, ClassUnicode, ClassUnicodeRange, Hir, HirKind};

use super::time_limit::spend;

/// The most states of one pass. Counted repetitions are written out.
const MAX_STATES: usize = 200_000;

const MATCH: usize = 0;

/// The passes in the order in which they run. The last is that of the whole pattern.
pub(super) struct Automaton(Vec<Pass>);

struct Pass {
    states: Vec<State>,
    start: usize,
    is_backward: bool,
    is_negated: bool,
}

/// Each holds the states that come next.
enum State {
    Match,
    Character(usize, ClassUnicode),
    Split(Vec<usize>),
    Look(usize, Look),
    /// The lookaround of an earlier pass.
    Lookaround(usize, usize),
}

impl Automaton {
    /// `None` if it needs backtracking, as a backreference does, or is too large.
    pub fn new(pattern: Expr) -> Option<Self> {
        let mut automaton = Self(Vec::new());
        automaton.add_pass(pattern, LookAround::LookBehind)?;
        Some(automaton)
    }

    fn add_pass(&mut self, mut expr: Expr, kind: LookAround) -> Option<()> {
        self.mark_lookarounds(&mut expr)?;
        let mut text = String::new();
        expr.to_str(&mut text, 0);
        let is_backward = matches!(kind, LookAround::LookAhead | LookAround::LookAheadNeg);
        let is_negated = matches!(kind, LookAround::LookAheadNeg | LookAround::LookBehindNeg);
        let mut pass = Pass { states: vec![State::Match], start: MATCH, is_backward, is_negated };
        pass.start = pass.compile(&regex_syntax::parse(&text).ok()?, MATCH)?;
        self.0.push(pass);
        Some(())
    }

    /// Gives each lookaround a pass, and puts an empty group with the number of that pass in its place.
    fn mark_lookarounds(&mut self, expr: &mut Expr) -> Option<()> {
        match expr {
            Expr::LookAround(inner, kind) => {
                self.add_pass(std::mem::replace(inner, Expr::Empty), *kind)?;
                *expr = Expr::Delegate { inner: format!("(?<_{}>)", self.0.len() - 1), casei: false };
            }
            Expr::Concat(_) | Expr::Alt(_) | Expr::Group(_) | Expr::Repeat { .. } => {
                expr.children_iter_mut().try_for_each(|child| self.mark_lookarounds(child))?;
            }
            Expr::Assertion(Assertion::EndTextIgnoreTrailingNewlines { .. }) => return None,
            Expr::Empty
            | Expr::Any { .. }
            | Expr::Assertion(_)
            | Expr::Literal { .. }
            | Expr::Delegate { .. } => {}
            _ => return None,
        }
        Some(())
    }

    /// Whether it matches anywhere. `None` if the time has run out.
    pub fn find(&self, text: &str) -> Option<bool> {
        let mut found = Vec::new();
        for (at, pass) in self.0.iter().enumerate() {
            found.push(pass.run(text, &found, at + 1 == self.0.len())?);
        }
        Some(found.last()?.iter().any(|&word| word != 0))
    }
}

impl Pass {
    fn add(&mut self, state: State) -> Option<usize> {
        self.states.push(state);
        Some(self.states.len() - 1).filter(|&at| at < MAX_STATES)
    }

    /// The state that matches `hir` and then goes on to `next`.
    fn compile(&mut self, hir: &Hir, next: usize) -> Option<usize> {
        match hir.kind() {
            HirKind::Empty => Some(next),
            HirKind::Literal(literal) => {
                let class = |character| ClassUnicode::new([ClassUnicodeRange::new(character, character)]);
                let characters = self.last_first(str::from_utf8(&literal.0).ok()?.chars());
                characters
                    .into_iter()
                    .try_fold(next, |next, character| self.add(State::Character(next, class(character))))
            }
            HirKind::Class(Class::Unicode(class)) => self.add(State::Character(next, class.clone())),
            HirKind::Class(Class::Bytes(class)) => {
                self.add(State::Character(next, class.to_unicode_class()?))
            }
            HirKind::Look(look) => self.add(State::Look(next, Look::from_repr(look.as_repr())?)),
            HirKind::Capture(group) => match &group.name {
                Some(name) => self.add(State::Lookaround(next, name[1..].parse().ok()?)),
                None => self.compile(&group.sub, next),
            },
            HirKind::Concat(parts) => {
                self.last_first(parts).into_iter().try_fold(next, |next, part| self.compile(part, next))
            }
            HirKind::Alternation(branches) => {
                let starts =
                    branches.iter().map(|branch| self.compile(branch, next)).collect::<Option<_>>()?;
                self.add(State::Split(starts))
            }
            HirKind::Repetition(repetition) => {
                let optional = match repetition.max {
                    Some(max) => (repetition.min..max).try_fold(next, |rest, _| {
                        let once = self.compile(&repetition.sub, rest)?;
                        self.add(State::Split(vec![once, next]))
                    })?,
                    None => {
                        let again = self.add(State::Match)?;
                        self.states[again] = State::Split(vec![self.compile(&repetition.sub, again)?, next]);
                        again
                    }
                };
                (0..repetition.min).try_fold(optional, |next, _| self.compile(&repetition.sub, next))
            }
        }
    }

    /// The parts of a sequence, from the one that this pass reads last.
    fn last_first<T>(&self, parts: impl IntoIterator<Item = T>) -> Vec<T> {
        let mut parts = Vec::from_iter(parts);
        if !self.is_backward {
            parts.reverse();
        }
        parts
    }

    /// A bit for each position, set where a match ends. `earlier` has the bits of the earlier passes.
    fn run(&self, text: &str, earlier: &[Vec<u64>], stops_at_first: bool) -> Option<Vec<u64>> {
        let mut found = vec![if self.is_negated { u64::MAX } else { 0 }; text.len() / 64 + 1];
        let (mut characters, mut at) = (text.chars(), if self.is_backward { text.len() } else { 0 });
        // The position at which each state was last entered.
        let mut entered = vec![usize::MAX; self.states.len()];
        let (mut here, mut after, looks) = (Vec::new(), Vec::new(), LookMatcher::new());
        loop {
            let character = if self.is_backward { characters.next_back() } else { characters.next() };
            here.push(self.start);
            let mut steps = 0;
            while let Some(state) = here.pop() {
                steps += 1;
                if std::mem::replace(&mut entered[state], at) == at {
                    continue;
                }
                match &self.states[state] {
                    State::Match => found[at / 64] ^= 1 << (at % 64),
                    State::Character(next, class) => {
                        after.extend(character.filter(|it| contains(class, *it)).map(|_| *next))
                    }
                    State::Split(next) => here.extend(next),
                    State::Look(next, look) => {
                        here.extend(looks.matches(*look, text.as_bytes(), at).then_some(*next))
                    }
                    State::Lookaround(next, pass) => {
                        here.extend((earlier[*pass][at / 64] >> (at % 64) & 1 == 1).then_some(*next))
                    }
                }
            }
            spend(steps)?;
            let Some(character) = character.filter(|_| !stops_at_first || entered[MATCH] != at) else {
                return Some(found);
            };
            at = if self.is_backward { at - character.len_utf8() } else { at + character.len_utf8() };
            std::mem::swap(&mut here, &mut after);
        }
    }
}

fn contains(class: &ClassUnicode, character: char) -> bool {
    let ranges = class.ranges();
    ranges
        .get(ranges.partition_point(|range| range.end() < character))
        .is_some_and(|range| range.start() <= character)
}
