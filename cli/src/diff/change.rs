//! A change, in no language yet.

use std::collections::BTreeSet;
use std::fmt::Display;
use std::time::Duration;

use toolcat_codegen::internal::emit::docs::excerpts::Run;
use toolcat_codegen::internal::model::{Catalog, Text, Tool};
use toolcat_spec::{Cost, RateLimit, Scope};

/// The same thing in both versions.
#[derive(Clone, Copy)]
pub struct Pair<T> {
    pub old: T,
    pub new: T,
}

impl<T> Pair<T> {
    pub fn map<U>(self, mut part: impl FnMut(T) -> U) -> Pair<U> {
        Pair { old: part(self.old), new: part(self.new) }
    }

    pub fn zip<U>(self, other: Pair<U>) -> Pair<(T, U)> {
        Pair { old: (self.old, other.old), new: (self.new, other.new) }
    }

    pub fn as_ref(&self) -> Pair<&T> {
        Pair { old: &self.old, new: &self.new }
    }

    pub fn swapped(self) -> Self {
        Self { old: self.new, new: self.old }
    }
}

impl<T: PartialEq> Pair<T> {
    pub fn differs(&self) -> bool {
        self.old != self.new
    }
}

impl<T> Pair<Option<T>> {
    /// The pair, if both versions have the thing.
    pub fn both(self) -> Option<Pair<T>> {
        Some(Pair { old: self.old?, new: self.new? })
    }
}

/// What a change is to.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Subject<'a> {
    #[default]
    Service,
    Plan(&'a str),
    Error(&'a str),
    Tool(&'a str),
}

pub struct Change<'a> {
    /// Its kind. Its sentence is the phrase `change.<id>`.
    pub id: &'static str,
    pub subject: Subject<'a>,
    pub breaking: bool,
    /// Whether only the callers of internal tools can notice it.
    pub internal: bool,
    pub values: Vec<(&'static str, Value<'a>)>,
    /// The one plan that it holds for, if a tool's limits differ by plan.
    pub plan: Option<&'a str>,
}

/// What fills a placeholder of a change's sentence.
#[derive(Clone)]
pub enum Value<'a> {
    Runs(Vec<Run>),
    Phrase(&'static str),
    Number(u64),
    Count(u64, &'static str),
    Duration(Duration),
    Rates(Vec<RateLimit>),
    /// Caps on calls at once.
    Caps(Vec<(u32, Scope)>),
    Price(&'a Catalog, &'a Tool, Cost),
    /// The start of the description of a tool of the new version.
    Summary(&'a Tool),
    /// A template of the new version.
    Note(Option<&'a Text>),
}

impl Value<'_> {
    pub const UNLIMITED: Self = Self::Phrase("notes.unlimited");
    pub const UNSET: Self = Self::Phrase("notes.unset");

    pub fn code(code: impl Display) -> Self {
        Self::Runs(vec![Run::Code(code.to_string())])
    }

    /// Names or values with commas between them, or "not set".
    pub fn codes(codes: impl IntoIterator<Item = impl Display>) -> Self {
        let runs = codes.into_iter().flat_map(|code| [Run::Text(", ".into()), Run::Code(code.to_string())]);
        let runs: Vec<_> = runs.skip(1).collect();
        if runs.is_empty() { Self::UNSET } else { Self::Runs(runs) }
    }
}

impl<'a> Change<'a> {
    pub fn with(&mut self, name: &'static str, value: Value<'a>) -> &mut Self {
        self.values.push((name, value));
        self
    }

    pub fn with_code(&mut self, name: &'static str, code: impl Display) -> &mut Self {
        self.with(name, Value::code(code))
    }

    pub fn between(&mut self, values: Pair<Value<'a>>) -> &mut Self {
        self.with("old", values.old).with("new", values.new)
    }
}

/// The changes found so far.
#[derive(Default)]
pub struct Log<'a> {
    changes: Vec<Change<'a>>,
    subject: Subject<'a>,
    internal: bool,
    /// The plan that the next changes hold for.
    pub plan: Option<&'a str>,
}

impl<'a> Log<'a> {
    /// Says what the next changes are to.
    pub fn about(&mut self, subject: Subject<'a>, internal: bool) -> &mut Self {
        (self.subject, self.internal) = (subject, internal);
        self
    }

    pub fn add(&mut self, id: &'static str, breaking: bool) -> &mut Change<'a> {
        let at = self.changes.len();
        self.changes.push(Change {
            id,
            subject: self.subject,
            breaking,
            internal: self.internal,
            values: vec![],
            plan: self.plan,
        });
        &mut self.changes[at]
    }

    pub fn breaking(&mut self, id: &'static str) -> &mut Change<'a> {
        self.add(id, true)
    }

    pub fn safe(&mut self, id: &'static str) -> &mut Change<'a> {
        self.add(id, false)
    }

    /// A key of a manifest that needs no sentence of its own, if its value has changed.
    pub fn setting<T: PartialEq + Display>(&mut self, key: &str, values: Pair<Option<T>>, breaking: bool) {
        if values.differs() {
            self.add("setting-changed", breaking).with_code("name", key).between(values.map(Value::codes));
        }
    }

    /// A key that lists names, on each of which callers may rely.
    pub fn list_setting(&mut self, key: &str, names: Pair<BTreeSet<&String>>) {
        if names.differs() {
            let has_lost = !names.old.is_subset(&names.new);
            self.add("setting-changed", has_lost).with_code("name", key).between(names.map(Value::codes));
        }
    }

    /// The error of a limit, if its code has changed. A code that the catalog has lost is reported
    /// once, for the whole service.
    pub fn error_code(&mut self, new: &Catalog, codes: Pair<&str>) {
        if codes.differs() && new.errors.iter().any(|error| error.code == codes.old) {
            self.breaking("code-replaced").between(codes.map(Value::code));
        }
    }

    pub fn finish(mut self) -> Vec<Change<'a>> {
        self.changes.sort_by_key(|change| (!change.breaking, change.subject));
        self.changes
    }
}
