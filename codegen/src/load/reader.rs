//! Reads YAML nodes as the manifest's kinds of value. Each method reports what is wrong and returns
//! `None`, so that one run finds every error.

use std::iter::Take;

use toolcat_spec::text::{closest, cut};

use crate::keys::Key;
use crate::report::{Diagnostic, Diagnostics};
use crate::source::Span;
use crate::wording::Wording;
use crate::yaml::{Entry, Kind, Node, Scalar};

/// The largest whole number in a manifest. Every JSON reader holds it exactly.
const MAX_NUMBER: u64 = (1 << 53) - 1;

/// Each suggestion reads every name, so only the first diagnostics of thousands get one.
const MOST_SUGGESTIONS: usize = 200;

#[derive(Default)]
pub(crate) struct Reader {
    pub diagnostics: Diagnostics,
    /// The catalog's languages, the source language first.
    pub languages: Vec<String>,
    pub wording: Wording,
    /// While set, a text is the id of a phrase in toolcat's own wording.
    pub texts_are_ids: bool,
}

/// The entries of a map whose keys are known.
#[derive(Default)]
pub(crate) struct Fields<'n> {
    what: &'static str,
    pub span: Span,
    entries: Vec<(&'static str, &'n Entry)>,
}

impl<'n> Fields<'n> {
    pub fn entry(&self, key: &str) -> Option<&'n Entry> {
        self.entries.iter().find(|(known, _)| *known == key).map(|(_, entry)| *entry)
    }

    pub fn get(&self, key: &str) -> Option<&'n Node> {
        self.entry(key).map(|entry| &entry.value)
    }

    /// A copy of each entry. A misspelt key is the one that was meant.
    pub fn entries(&self) -> impl Iterator<Item = Entry> {
        self.entries.iter().map(|&(key, entry)| match *entry.key == *key {
            true => entry.clone(),
            false => Entry { key: key.into(), ..entry.clone() },
        })
    }
}

impl Reader {
    pub fn error(&mut self, id: &'static str, span: Span, message: impl Into<String>) -> &mut Diagnostic {
        self.diagnostics.error(id, span, message)
    }

    /// Reports a value of the wrong kind.
    pub fn expected<T>(&mut self, node: &Node, what: &str, help: impl Into<String>) -> Option<T> {
        self.report_kind(node, what, help.into());
        None
    }

    fn report_kind(&mut self, node: &Node, what: &str, help: String) {
        let found = match &node.kind {
            Kind::Scalar(_, Scalar::Null) => "nothing".to_owned(),
            Kind::Scalar(text, _) => format!("`{}`", shortened(text)),
            Kind::List(_) => "a list".to_owned(),
            Kind::Map(_) => "a map".to_owned(),
        };
        self.error("invalid-value", node.span, format!("expected {what}, found {found}")).help(help);
    }

    /// A map with any keys. One that was left empty has no entries.
    pub fn map<'n>(&mut self, node: Option<&'n Node>, what: &str) -> &'n [Entry] {
        let Some(node) = node.filter(|node| !node.is_null()) else { return &[] };
        let help = "write `key: value` pairs, with a space after each colon";
        node.entries().or_else(|| self.expected(node, &format!("a map of {what}"), help)).unwrap_or_default()
    }

    /// A map with known keys. Keys that start with `x-` are free, as a place for YAML anchors.
    pub fn fields<'n>(&mut self, node: &'n Node, what: &'static str, keys: &[Key]) -> Option<Fields<'n>> {
        let names = || keys.iter().filter(|key| !key.is_only_inherited).map(|key| key.name);
        let all = || listed(&Vec::from_iter(names()));
        if node.entries().is_none() && !node.is_null() {
            return self.expected(node, what, format!("write a map with the keys {}", all()));
        }
        let written = node.entries().unwrap_or_default();
        let mut entries = Vec::with_capacity(written.len());
        for entry in written {
            if let Some(key) = keys.iter().find(|key| *key.name == *entry.key) {
                entries.push((key.name, entry));
            } else if !entry.key.starts_with("x-") {
                let otherwise = unknown_key_help(entry).unwrap_or_else(|| format!("the keys are {}", all()));
                self.error(
                    "unknown-key",
                    entry.key_span,
                    format!("unknown key `{}` in {what}", shortened(&entry.key)),
                )
                .suggest(&entry.key, names(), otherwise);
                // Reading it as the key that was meant avoids a second error for the missing key.
                let meant = closest(&entry.key, &mut names()).filter(|key| node.get(key).is_none());
                entries.extend(meant.map(|key| (key, entry)));
            }
        }
        Some(Fields { what, span: written.first().map_or(node.span, |entry| entry.key_span), entries })
    }

    pub fn required<'n>(&mut self, fields: &Fields<'n>, key: &str, example: &str) -> Option<&'n Node> {
        let node = fields.get(key);
        if node.is_none() {
            self.error("missing-key", fields.span, format!("{} needs `{key}`", fields.what))
                .help(format!("add a line such as `{key}: {example}`"));
        }
        node
    }

    /// Reports those of `keys` that are there, as they do nothing without `needed`.
    pub fn refuse_without(&mut self, fields: &Fields<'_>, keys: &[&str], needed: &str) {
        for entry in keys.iter().filter_map(|key| fields.entry(key)) {
            self.error(
                "no-effect",
                entry.key_span,
                format!("`{}` has no effect without `{needed}`", entry.key),
            )
            .help(format!("set `{needed}`, or remove this key"));
        }
    }

    /// Reads a key if it is there.
    pub fn optional<T>(
        &mut self,
        fields: &Fields<'_>,
        key: &str,
        read: impl FnOnce(&mut Self, &Node) -> Option<T>,
    ) -> Option<T> {
        read(self, fields.get(key)?)
    }

    /// Any scalar as it is written, so that `version: 1.10` keeps its zero.
    pub fn string(&mut self, node: &Node) -> Option<String> {
        let help = "write it on one line, in quotes if it starts with `{` or `[`";
        node.text().map(str::to_owned).or_else(|| self.expected(node, "text", help))
    }

    pub fn strings(&mut self, node: &Node) -> Option<Vec<String>> {
        Some(one_or_many(Some(node)).iter().filter_map(|item| self.string(item)).collect())
    }

    pub fn url(&mut self, node: &Node) -> Option<String> {
        let is_url = |text: &&str| {
            let rest = text.strip_prefix("https://").or_else(|| text.strip_prefix("http://"));
            rest.is_some_and(|rest| {
                !rest.is_empty() && !rest.contains(|c: char| c <= ' ' || "\"<>`\\".contains(c))
            })
        };
        let url = node.text().map(str::trim).filter(is_url).map(str::to_owned);
        url.or_else(|| {
            self.expected(node, "a web address", "write one such as `https://example.com`, with no spaces")
        })
    }

    pub fn boolean(&mut self, node: &Node) -> Option<bool> {
        flag(node).or_else(|| self.expected(node, "`true` or `false`", "write one of the two"))
    }

    /// A whole number from 0.
    pub fn number(&mut self, node: &Node) -> Option<u64> {
        self.number_in(node, 0, MAX_NUMBER)
    }

    /// A count of calls or rows.
    pub fn positive(&mut self, node: &Node) -> Option<u32> {
        self.number_in(node, 1, u32::MAX.into()).and_then(|number| number.try_into().ok())
    }

    pub fn number_in(&mut self, node: &Node, min: u64, max: u64) -> Option<u64> {
        let number = node.text().and_then(|text| whole_number(text.trim()));
        number.filter(|number| (min..=max).contains(number)).or_else(|| {
            let help = format!("write digits alone, from {min} to {max}");
            self.expected(node, if min == 1 { "a whole number above 0" } else { "a whole number" }, help)
        })
    }

    /// One of a few words, in any letter case.
    pub fn choice<T: Copy>(&mut self, node: &Node, options: &[(&'static str, T)]) -> Option<T> {
        let words: Vec<_> = options.iter().map(|(word, _)| *word).collect();
        self.position_among(node, &words).map(|at| options[at].1)
    }

    fn position_among(&mut self, node: &Node, words: &[&str]) -> Option<usize> {
        let written = node.text().unwrap_or_default().trim().replace('-', "_");
        if let Some(at) = words.iter().position(|word| word.eq_ignore_ascii_case(&written)) {
            return Some(at);
        }
        let help = closest(&written, &mut words.iter().copied())
            .map_or_else(|| "write one of them".to_owned(), |word| format!("did you mean `{word}`?"));
        self.expected(node, &format!("one of {}", listed(words)), help)
    }

    /// Holds a name to ASCII letters, digits and `punctuation`, so that it is safe in code, paths
    /// and addresses.
    pub fn check_name(&mut self, name: &str, span: Span, what: &str, punctuation: &str) -> bool {
        let allowed = |c: char| c.is_ascii_alphanumeric() || punctuation.contains(c);
        let valid = name.starts_with(|c: char| c.is_ascii_alphabetic())
            && name.len() <= 128
            && name.chars().all(allowed);
        if !valid {
            let marks: Vec<_> = punctuation.chars().map(|mark| format!("`{mark}`")).collect();
            self.error("invalid-name", span, format!("`{}` cannot be the name of {what}", shortened(name)))
                .help(format!(
                    "start with a letter, and use at most 128 ASCII letters, digits, {}",
                    marks.join(", ")
                ));
        }
        valid
    }

    /// The position of the name that a node holds.
    pub fn lookup<'a>(
        &mut self,
        node: &Node,
        what: &'static str,
        names: impl Iterator<Item = &'a str> + Clone,
    ) -> Option<usize> {
        let name = self.string(node)?;
        self.lookup_name(&name, node.span, what, names)
    }

    pub fn lookup_name<'a>(
        &mut self,
        name: &str,
        span: Span,
        what: &'static str,
        names: impl Iterator<Item = &'a str> + Clone,
    ) -> Option<usize> {
        let position = names.clone().position(|known| known == name);
        if position.is_none() {
            self.unknown(name, span, what, names);
        }
        position
    }

    /// These names to choose a suggestion from, or none once there are very many diagnostics.
    pub fn candidates<I: Iterator>(&self, names: I) -> Take<I> {
        names.take(if self.diagnostics.count() < MOST_SUGGESTIONS { usize::MAX } else { 0 })
    }

    /// Reports a reference to something that does not exist.
    pub fn unknown<'a>(
        &mut self,
        name: &str,
        span: Span,
        what: &'static str,
        mut known: impl Iterator<Item = &'a str>,
    ) {
        self.report_unknown(name, span, what, &mut known);
    }

    fn report_unknown(&mut self, name: &str, span: Span, what: &str, known: &mut dyn Iterator<Item = &str>) {
        let (id, otherwise) = match what {
            "tool" => ("unknown-tool", "add its manifest under `tools/`, or remove the name".to_owned()),
            "argument" => ("unknown-argument", "add it to the `properties` of `input`".to_owned()),
            "group" => {
                ("unknown-group", "a group is a folder under `tools/` that holds a manifest".to_owned())
            }
            "tag" => ("unknown-tag", "add it to the `tags` of a tool".to_owned()),
            _ => ("unknown-reference", format!("declare it under `{what}s` in catalog.yaml")),
        };
        let candidates = self.candidates(known);
        self.error(id, span, format!("there is no {what} `{}`", shortened(name)))
            .suggest(name, candidates, otherwise);
    }
}

/// [`Node::one_or_many`] of a key that may be absent.
pub(crate) fn one_or_many(node: Option<&Node>) -> &[Node] {
    node.map_or(&[], Node::one_or_many)
}

/// A boolean, in any of the ways that people write one.
pub(crate) fn flag(node: &Node) -> Option<bool> {
    match node.text()?.to_ascii_lowercase().as_str() {
        "true" | "yes" | "on" => Some(true),
        "false" | "no" | "off" => Some(false),
        _ => None,
    }
}

/// Whether a node is this word, in any letter case.
pub(crate) fn is_word(node: &Node, word: &str) -> bool {
    node.text().is_some_and(|text| text.eq_ignore_ascii_case(word))
}

/// `1000`, `1_000` or `1000.0`. Not `1.000` or `1,000`, which mean different things to different people.
pub(crate) fn whole_number(text: &str) -> Option<u64> {
    text.strip_suffix(".0").unwrap_or(text).replace('_', "").parse().ok()
}

/// Names the two slips of flow style that look like an unknown key.
pub(crate) fn unknown_key_help(entry: &Entry) -> Option<String> {
    if !entry.value.is_null() {
        None
    } else if entry.key.contains(':') {
        Some("put a space after the colon".to_owned())
    } else {
        Some("inside `{…}` a comma ends a value: put text that holds a comma in quotes".to_owned())
    }
}

pub(crate) fn listed(words: &[&str]) -> String {
    words.iter().map(|word| format!("`{word}`")).collect::<Vec<_>>().join(", ")
}

pub(crate) fn shortened(text: &str) -> String {
    cut(text, 80).into_owned()
}
