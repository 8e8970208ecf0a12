//! Changes the values of a YAML text, and leaves its comments and all other text as they are.

use std::collections::HashSet;
use std::ops::Range;

use toolcat_codegen::internal::json::Json;
use toolcat_codegen::internal::report::Diagnostics;
use toolcat_codegen::internal::source::FileId;
use toolcat_codegen::internal::yaml::{self, Entry, Node};

use super::merge::{by_key, same};
use crate::yaml_text::{block, flow};

/// The tree of a YAML text, if it has no errors.
pub fn parse(text: &str) -> Option<Node> {
    let mut diagnostics = Diagnostics::default();
    let root = yaml::parse(FileId::default(), text.trim_start_matches('\u{feff}'), &mut diagnostics);
    root.filter(|_| diagnostics.count() == 0)
}

/// The text, changed to hold this map. `None` if it is laid out in a way that leaves no safe place.
pub fn edited(text: &str, value: &Json) -> Option<String> {
    let body = text.trim_start_matches('\u{feff}');
    let mut editor = Editor { text: body, edits: Vec::new() };
    editor.map(&parse(body)?, value, body.len())?;
    editor.edits.sort_by_key(|(range, _)| range.start);

    let line_break = if body.contains("\r\n") { "\r\n" } else { "\n" };
    let mut edited = text[..text.len() - body.len()].to_owned();
    let mut kept_from = 0;
    for (range, replacement) in editor.edits {
        edited += body.get(kept_from..range.start)?;
        if range.start == body.len() && !edited.ends_with('\n') {
            edited += line_break;
        }
        edited += &replacement.replace('\n', line_break);
        kept_from = range.end;
    }
    edited += &body[kept_from..];
    // Anchors, merges and block text can make an edit wrong, so the result is read back.
    same(&parse(&edited)?.to_json(), value).then_some(edited)
}

struct Editor<'a> {
    text: &'a str,
    edits: Vec<(Range<usize>, String)>,
}

impl Editor<'_> {
    /// Edits a map, whose lines end at `end`, entry by entry. `None` if it must be replaced whole.
    fn map(&mut self, node: &Node, value: &Json, end: usize) -> Option<()> {
        let old = node.entries().filter(|entries| !entries.is_empty() && !value.entries().is_empty())?;
        let new = by_key(value);
        let old_keys: HashSet<&str> = old.iter().map(|entry| &*entry.key).collect();
        let added =
            Vec::from_iter(value.entries().iter().filter(|(key, _)| !old_keys.contains(&**key)).cloned());
        let is_kept =
            |entry: &Entry| new.get(&*entry.key).is_some_and(|value| same(&entry.value.to_json(), value));

        if self.text[node.span.start..].starts_with('{') {
            if old.iter().any(|entry| !new.contains_key(&*entry.key)) {
                self.edits.push((node.span.start..node.span.end, flow(value)));
                return Some(());
            }
            if !added.is_empty() {
                let (at, written) = (node.span.start + 1, flow(&Json::Object(added)));
                self.edits.push((at..at, format!("{}, ", &written[1..written.len() - 1])));
            }
            for entry in old.iter().filter(|entry| !is_kept(entry)) {
                let (span, value) = (entry.value.span, new[&*entry.key]);
                if self.map(&entry.value, value, end).is_none() {
                    self.edits.push((span.start..span.end, flow(value)));
                }
            }
            return Some(());
        }

        // What a `<<` merges in is written elsewhere, so it is overridden here and not edited there.
        let (mut own, merged): (Vec<_>, Vec<_>) =
            old.iter().partition(|entry| (node.span.start..end).contains(&entry.key_span.start));
        own.sort_by_key(|entry| entry.key_span.start);
        let indent = own.first().map(|first| first.key_span.start - self.line_start(first.key_span.start))?;
        let mut last_end = end;
        for (at, entry) in own.iter().enumerate() {
            let next = own.get(at + 1).map_or(end, |next| self.line_start(next.key_span.start));
            last_end = self.without_gap(next, indent);
            let lines = self.line_start(entry.key_span.start)..last_end;
            match new.get(&*entry.key) {
                _ if is_kept(entry) => {}
                None => self.edits.push((lines, String::new())),
                Some(value) => {
                    if self.map(&entry.value, value, last_end).is_none() {
                        let written = block(&[(entry.key.to_string(), (*value).clone())], indent);
                        self.edits
                            .push((lines, written.replacen('\n', &format!("{}\n", self.comment(entry)), 1)));
                    }
                }
            }
        }
        let overrides = merged.into_iter().filter(|entry| !is_kept(entry));
        let overrides =
            overrides.filter_map(|entry| Some((entry.key.to_string(), (*new.get(&*entry.key)?).clone())));
        let added: Vec<_> = added.into_iter().chain(overrides).collect();
        if !added.is_empty() {
            self.edits.push((last_end..last_end, block(&added, indent)));
        }
        Some(())
    }

    fn line_start(&self, at: usize) -> usize {
        self.text[..at].rfind('\n').map_or(0, |at| at + 1)
    }

    /// Blank lines and comments before a key belong to that key.
    fn without_gap(&self, end: usize, indent: usize) -> usize {
        let is_gap = |line: &&str| {
            let text = line.trim_start();
            matches!(line.trim(), "" | "...") || (text.starts_with('#') && line.len() - text.len() <= indent)
        };
        end - self.text[..end].split_inclusive('\n').rev().take_while(is_gap).map(str::len).sum::<usize>()
    }

    /// The comment at the end of an entry of one line, with the spaces before it.
    fn comment(&self, entry: &Entry) -> &str {
        let after = entry.value.span.end.max(entry.key_span.end + 1);
        let rest = self.text.get(after..).and_then(|rest| rest.lines().next()).unwrap_or_default();
        let is_on_the_line =
            self.text.get(entry.key_span.end..after).is_some_and(|value| !value.contains('\n'));
        if is_on_the_line && rest.trim_start().starts_with('#') { rest } else { "" }
    }
}
