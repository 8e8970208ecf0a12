//! Texts in a catalog's languages, and their placeholders.

use std::collections::BTreeSet;

use toolcat_spec::locale::{Piece, pieces};

use super::languages::language_tag;
use super::reader::{Reader, listed, shortened, unknown_key_help};
use crate::model::Text;
use crate::source::Span;
use crate::yaml::Node;

/// The placeholders of a template, without their grammatical cases, as they are written.
pub(crate) fn placeholders(template: &str) -> BTreeSet<String> {
    let written = |piece| match piece {
        Piece::Text(_) => None,
        Piece::Placeholder { name, .. } => Some(format!("{{{name}}}")),
        Piece::Tool(tool) => Some(format!("{{tool:{tool}}}")),
    };
    pieces(template).filter_map(written).collect()
}

pub(crate) fn placeholder_names(text: &Text) -> impl Iterator<Item = &str> {
    pieces(&text.source).filter_map(Piece::placeholder)
}

/// Reports the placeholders of a text that are not among `known`.
pub(crate) fn check_known(reader: &mut Reader, text: &Text, known: &[&str], otherwise: &str) -> bool {
    let errors = reader.diagnostics.count();
    for name in placeholder_names(text).filter(|name| !known.contains(name)) {
        let help =
            if known.is_empty() { otherwise.to_owned() } else { format!("{otherwise}: {}", listed(known)) };
        reader
            .error(
                "placeholder",
                text.span.unwrap_or_default(),
                format!("nothing fills the placeholder `{{{name}}}`"),
            )
            .suggest(name, known.iter().copied(), help);
    }
    reader.diagnostics.count() == errors
}

impl Reader {
    /// One string in the source language, or one per language.
    pub fn text(&mut self, node: &Node) -> Option<Text> {
        self.read_text(node).map(|(text, _)| text)
    }

    /// A text with placeholders, which each translation must keep.
    pub fn template(&mut self, node: &Node) -> Option<Text> {
        let (text, spans) = self.read_text(node)?;
        for (language, span) in spans {
            self.check_placeholders(&text.source, text.get(language), span);
        }
        Some(text)
    }

    /// Whether a translation has the placeholders of its source, and only those.
    pub fn check_placeholders(&mut self, source: &str, translation: &str, span: Span) -> bool {
        let errors = self.diagnostics.count();
        let (expected, found) = (placeholders(source), placeholders(translation));
        let help = match expected.iter().map(String::as_str).collect::<Vec<_>>().as_slice() {
            [] => "the source text has no placeholders".to_owned(),
            names => format!("keep those of the source text as they are: {}", listed(names)),
        };
        if let Some(name) = found.iter().find(|name| !expected.contains(*name)) {
            self.error("placeholder", span, format!("this translation invents the placeholder `{name}`"))
                .help(help);
        } else if let Some(name) = expected.iter().find(|name| !found.contains(*name)) {
            self.error("placeholder", span, format!("this translation drops the placeholder `{name}`"))
                .help(help);
        }
        for piece in pieces(translation) {
            if let Piece::Placeholder { name, case: Some(case) } = piece
                && !["acc", "gen"].contains(&case)
            {
                self.error("placeholder", span, format!("`{{{name}:{case}}}` names no grammatical case"))
                    .help(format!("write `{{{name}}}`, `{{{name}:acc}}` or `{{{name}:gen}}`"));
            }
        }
        self.diagnostics.count() == errors
    }

    /// The text, and where each of its languages is written.
    fn read_text(&mut self, node: &Node) -> Option<(Text, Vec<(usize, Span)>)> {
        let Some(entries) = node.entries() else {
            let source = self.string(node)?;
            if self.texts_are_ids {
                return Some((self.wording.text(&source), Vec::new()));
            }
            let text =
                Text { span: Some(node.span), source: source.trim().to_owned(), translations: Vec::new() };
            return Some((text, vec![(0, node.span)]));
        };

        let errors = self.diagnostics.count();
        let mut versions = vec![None; self.languages.len()];
        let mut spans: Vec<(usize, Span)> = Vec::new();
        for entry in entries {
            if let Some(help) = unknown_key_help(entry).filter(|_| language_tag(&entry.key).is_err()) {
                let help = if entries.len() == 1 {
                    "put text that starts with `{` in quotes".to_owned()
                } else {
                    help
                };
                self.error(
                    "unknown-key",
                    entry.key_span,
                    format!("`{}` is not a language", shortened(&entry.key)),
                )
                .help(help);
                continue;
            }
            let Some(language) = self.language_position(&entry.key, entry.key_span) else { continue };
            if let Some((_, first)) = spans.iter().find(|(earlier, _)| *earlier == language) {
                let message = format!("`{}` is set twice", self.languages[language]);
                self.error("duplicate-key", entry.key_span, message)
                    .related(*first, "first set here")
                    .help("keep one of them");
            } else if !entry.value.is_null() {
                // A blank translation is one that is still to be written.
                let version = self.string(&entry.value).map(|text| text.trim().to_owned());
                versions[language] = version.filter(|text| language == 0 || !text.is_empty());
                spans.extend(versions[language].is_some().then_some((language, entry.value.span)));
            }
        }
        let Some(source) = versions.remove(0) else {
            if self.diagnostics.count() == errors {
                let language = self.languages[0].clone();
                self.error(
                    "missing-language",
                    node.span,
                    format!("this text lacks the source language, `{language}`"),
                )
                .help(format!(
                    "add `{language}:`, or put another language first under `languages` in catalog.yaml"
                ));
            }
            return None;
        };
        let span = spans.iter().find(|(language, _)| *language == 0).map(|(_, span)| *span);
        Some((Text { span, source, translations: versions }, spans))
    }
}
