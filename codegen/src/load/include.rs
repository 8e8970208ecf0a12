//! `include`: the further files that hold keys of `catalog.yaml`.

use std::collections::HashMap;
use std::sync::Arc;

use glob::{MatchOptions, Pattern};

use super::PARTS;
use super::files::{Files, is_manifest};
use super::reader::{Fields, Reader, one_or_many, shortened};
use crate::keys;
use crate::source::{FileId, Span};
use crate::yaml::{self, Entry, Node};

/// The patterns of a catalog's `include`.
#[derive(Debug, Default)]
pub struct Includes(Vec<(Pattern, Span)>);

impl Includes {
    /// Those in the text of a `catalog.yaml`. Faulty ones are passed over.
    pub fn of(text: &str) -> Self {
        let mut reader = Reader::default();
        let root =
            yaml::parse(FileId::default(), text.trim_start_matches('\u{feff}'), &mut reader.diagnostics);
        Self::read(&mut reader, root.as_ref().and_then(|root| root.get("include")))
    }

    fn read(reader: &mut Reader, node: Option<&Node>) -> Self {
        Self(one_or_many(node).iter().filter_map(|node| Some((pattern(reader, node)?, node.span))).collect())
    }

    /// Whether the file at this path from the catalog's folder is included.
    pub fn matches(&self, path: &str) -> bool {
        self.0.iter().any(|(pattern, _)| matches(pattern, path))
    }

    /// For each pattern, the file that it names, or else the folder in which it looks.
    pub fn roots(&self) -> impl Iterator<Item = String> {
        self.0.iter().map(|(pattern, _)| fixed_steps(pattern).join("/"))
    }
}

fn pattern(reader: &mut Reader, node: &Node) -> Option<Pattern> {
    let text = reader.string(node)?.replace('\\', "/");
    let text = text.trim().trim_start_matches("./");
    if text.starts_with('/') || text.contains(':') || text.split('/').any(|step| step == "..") {
        reader
            .error(
                "invalid-value",
                node.span,
                format!("`{}` leads out of the catalog's folder", shortened(text)),
            )
            .help("move the file into the folder, and write its path from there");
        return None;
    }
    let help = "`*` is any part of a name, and `**/` any folders: `types/**/*.yaml`";
    Pattern::new(text).ok().or_else(|| reader.expected(node, "a path or a pattern", help))
}

fn fixed_steps(pattern: &Pattern) -> Vec<&str> {
    pattern.as_str().split('/').take_while(|step| !step.contains(['*', '?', '['])).collect()
}

fn matches(pattern: &Pattern, path: &str) -> bool {
    let options = MatchOptions { require_literal_separator: true, ..MatchOptions::new() };
    let has_another_job = PARTS.contains(&path.split('/').next().unwrap_or_default());
    !has_another_job && is_manifest(path) && pattern.matches_with(path, options)
}

impl Files<'_> {
    /// The included files, each once: by the order of the patterns, and then by path.
    pub fn included(&mut self, reader: &mut Reader, include: Option<&Node>) -> Vec<String> {
        let mut included = Vec::new();
        for (pattern, span) in Includes::read(reader, include).0 {
            let (fixed, steps) = (fixed_steps(&pattern), pattern.as_str().split('/').count());
            let folder = fixed[..fixed.len().min(steps - 1)].join("/");
            let levels = if pattern.as_str().contains("**") { usize::MAX } else { steps };
            let mut paths =
                self.folder.list_within(&folder, levels, &mut self.sources, &mut reader.diagnostics);
            paths.retain(|path| matches(&pattern, path));
            if paths.is_empty() {
                reader.error("unreadable-file", span, format!("no file matches `{}`", shortened(pattern.as_str()))).help(
                    "name `.yaml` files in the catalog's folder, outside `tools`, `locales` and `site`; letter case counts",
                );
            }
            for path in paths {
                if self.folder.leads_out(&path) {
                    reader
                        .error(
                            "unreadable-file",
                            span,
                            format!("{path} is a link that leads out of the catalog's folder"),
                        )
                        .help("move the file into the folder");
                } else if !included.contains(&path) {
                    included.push(path);
                }
            }
        }
        included
    }

    /// The keys of `catalog.yaml` with those of its included files, and whether all of those could be read.
    pub fn with_included(&mut self, reader: &mut Reader, own: &Fields<'_>) -> (Node, bool) {
        let errors = reader.diagnostics.count();
        let paths = self.included(reader, own.get("include"));
        let (mut all_are_read, known) = (reader.diagnostics.count() == errors, keys::included());
        let mut declarations: Vec<Vec<Entry>> = own.entries().map(|entry| vec![entry]).collect();
        for path in paths {
            let file = self.folder.read(&path, &mut self.sources, &mut reader.diagnostics);
            let root =
                file.and_then(|file| self.document(file, &mut reader.diagnostics, "one key of catalog.yaml"));
            let fields = root.as_ref().and_then(|root| reader.fields(root, "an included file", &known));
            all_are_read &= fields.is_some();
            for entry in fields.iter().flat_map(Fields::entries) {
                match declarations.iter_mut().find(|same| same[0].key == entry.key) {
                    Some(same) => same.push(entry),
                    None => declarations.push(vec![entry]),
                }
            }
        }
        (Node::map(own.span, declarations.into_iter().map(|same| joined(reader, same))), all_are_read)
    }
}

/// One entry for a key that several files may have. Their `limits` add up, as do maps.
fn joined(reader: &mut Reader, mut same: Vec<Entry>) -> Entry {
    let first = same[0].clone();
    same.retain(|entry| !entry.value.is_null());
    let value = match &same[..] {
        [] => return first,
        [only] => return only.clone(),
        all if &*first.key == "limits" => Node::list(
            first.value.span,
            all.iter().flat_map(|entry| one_or_many(Some(&entry.value))).cloned(),
        ),
        all if all.iter().all(|entry| entry.value.entries().is_some()) => {
            let entries = all.iter().flat_map(|entry| entry.value.entries().unwrap_or_default());
            Node::map(first.value.span, distinct(reader, entries, &format!(" under `{}`", first.key)))
        }
        all => return distinct(reader, all.iter(), "").swap_remove(0),
    };
    Entry { value, ..first }
}

/// The first entry of each name. Any other is an error.
fn distinct<'e>(reader: &mut Reader, entries: impl Iterator<Item = &'e Entry>, place: &str) -> Vec<Entry> {
    let mut firsts: HashMap<&Arc<str>, Span> = HashMap::new();
    let is_first = |entry: &&'e Entry| {
        let first = *firsts.entry(&entry.key).or_insert(entry.key_span);
        if first != entry.key_span {
            reader
                .error(
                    "duplicate-name",
                    entry.key_span,
                    format!("`{}` is given twice{place}", shortened(&entry.key)),
                )
                .related(first, "first given here")
                .help("keep it in one file");
        }
        first == entry.key_span
    };
    entries.filter(is_first).cloned().collect()
}
