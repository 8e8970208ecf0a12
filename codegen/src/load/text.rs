//! Languages, and texts that are written in them.

use std::collections::BTreeSet;

use toolcat_spec::locale::{Piece, pieces};

use super::reader::{Reader, listed, one_or_many, shortened, unknown_key_help};
use crate::model::Text;
use crate::source::Span;
use crate::yaml::Node;

/// The two-letter codes of ISO 639-1.
const TWO_LETTER_CODES: &str = "aa ab ae af ak am an ar as av ay az ba be bg bi bm bn bo br bs ca ce ch co cr cs cu \
    cv cy da de dv dz ee el en eo es et eu fa ff fi fj fo fr fy ga gd gl gn gu gv ha he hi ho hr ht hu hy hz ia id \
    ie ig ii ik io is it iu ja jv ka kg ki kj kk kl km kn ko kr ks ku kv kw ky la lb lg li ln lo lt lu lv mg mh mi \
    mk ml mn mr ms mt my na nb nd ne ng nl nn no nr nv ny oc oj om or os pa pi pl ps pt qu rm rn ro ru rw sa sc sd \
    se sg si sk sl sm sn so sq sr ss st su sv sw ta te tg th ti tk tl tn to tr ts tt tw ty ug uk ur uz ve vi vo wa \
    wo xh yi yo za zh zu";

/// Country codes and other names that people write for a language, with its code.
const MISTAKEN_CODES: [(&str, &str); 19] = [
    ("ua", "uk"),
    ("ukr", "uk"),
    ("ukrainian", "uk"),
    ("bul", "bg"),
    ("bulgarian", "bg"),
    ("sp", "es"),
    ("spa", "es"),
    ("spanish", "es"),
    ("eng", "en"),
    ("english", "en"),
    ("us", "en"),
    ("gb", "en"),
    ("cz", "cs"),
    ("dk", "da"),
    ("gr", "el"),
    ("jp", "ja"),
    ("cn", "zh"),
    ("vn", "vi"),
    ("kz", "kk"),
];

/// A language tag in its usual spelling (`pt_br` is `pt-BR`), or else the code that was likely meant.
pub(crate) fn language_tag(written: &str) -> Result<String, Option<&'static str>> {
    let lower = written.trim().to_ascii_lowercase();
    let mut parts = lower.split(['-', '_']);
    let mut tag = parts.next().unwrap_or_default().to_owned();
    if let Some((_, meant)) = MISTAKEN_CODES.iter().find(|(wrong, _)| *wrong == tag) {
        return Err(Some(meant));
    }
    let three_letters = tag.len() == 3 && tag.bytes().all(|byte| byte.is_ascii_lowercase());
    if !three_letters && !TWO_LETTER_CODES.split(' ').any(|code| code == tag) {
        return Err(None);
    }
    for part in parts {
        if !(2..=8).contains(&part.len()) || !part.bytes().all(|byte| byte.is_ascii_alphanumeric()) {
            return Err(None);
        }
        let capitals = match part.len() {
            2 => 2,
            4 => 1,
            _ => 0,
        };
        tag = format!("{tag}-{}{}", part[..capitals].to_ascii_uppercase(), &part[capitals..]);
    }
    Ok(tag)
}

/// The placeholders of a template, without their grammatical cases, as they are written.
pub(crate) fn placeholders(template: &str) -> BTreeSet<String> {
    let written = |piece| match piece {
        Piece::Text(_) => None,
        Piece::Placeholder { name, .. } => Some(format!("{{{name}}}")),
        Piece::Tool(tool) => Some(format!("{{tool:{tool}}}")),
    };
    pieces(template).filter_map(written).collect()
}

impl Reader {
    pub fn languages(&mut self, node: Option<&Node>) -> Vec<String> {
        let mut languages = Vec::new();
        for item in one_or_many(node) {
            let Some(tag) = self.string(item).and_then(|written| self.language(&written, item.span)) else {
                continue;
            };
            if languages.contains(&tag) {
                self.error("duplicate-name", item.span, format!("`{tag}` is listed twice"))
                    .help("keep one of them");
            } else {
                languages.push(tag);
            }
        }
        if languages.is_empty() {
            languages.push("en".to_owned());
        }
        languages
    }

    /// A tag, or the one that was meant after reporting it.
    pub fn language(&mut self, written: &str, span: Span) -> Option<String> {
        language_tag(written).map(Some).unwrap_or_else(|meant| {
            let help = match meant {
                Some(code) => format!("use `{code}`"),
                None => {
                    "use a BCP 47 tag such as `en`, `uk` or `pt-BR`; list several as `[en, uk]`".to_owned()
                }
            };
            self.error("unknown-language", span, format!("`{}` is not a language code", shortened(written)))
                .help(help);
            meant.map(str::to_owned)
        })
    }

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
        if let Some(name) = found.difference(&expected).next() {
            self.error("placeholder", span, format!("this translation invents the placeholder `{name}`"))
                .help(help);
        } else if let Some(name) = expected.difference(&found).next() {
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

    /// The position of a language in the catalog's list.
    pub fn language_position(&mut self, written: &str, span: Span) -> Option<usize> {
        if let Some(position) = self.languages.iter().position(|language| language == written) {
            return Some(position);
        }
        let errors = self.diagnostics.count();
        let tag = self.language(written, span)?;
        let position = self.languages.iter().position(|language| *language == tag);
        if position.is_none() && self.diagnostics.count() == errors {
            self.error("unlisted-language", span, format!("`{tag}` is not one of the catalog's languages"))
                .help("add it to `languages` in catalog.yaml");
        }
        position
    }
}
