//! Takes translations from `locales/<language>.po`, and finds what is still missing.

use std::collections::{BTreeMap, HashMap};

use super::files::{Extent, Files};
use super::languages::language_tag;
use super::reader::Reader;
use super::text_keys::each_text;
use crate::model::{Catalog, Guide, Text};
use crate::po::{self, Entry, PoFile};
use crate::report::Diagnostic;
use crate::source::Span;
use crate::wording::{self, Wording};

/// What starts the key of each phrase of toolcat's own wording.
pub const WORDING_PREFIX: &str = "toolcat/";

const GUIDE_PREFIX: &str = "site/guides/";

/// A catalog's texts, and how far each language has got with them.
#[derive(Debug, Default)]
pub struct Translations {
    /// The PO file of each language that has one, with its path in the catalog's folder.
    pub files: Vec<Option<(String, PoFile)>>,
    /// toolcat's own phrases if a language needs them translated, then the catalog's texts.
    pub units: Vec<Unit>,
}

/// One text to translate.
#[derive(Debug)]
pub struct Unit {
    /// Its `msgctxt`.
    pub key: String,
    /// The text to translate from.
    pub source: String,
    /// Its plural, if it is a word that is counted.
    pub plural: Option<String>,
    /// Where it is written. toolcat's own wording has no place in the catalog.
    pub span: Option<Span>,
    /// Whether it may hold placeholders.
    pub is_template: bool,
    /// Its state in each language.
    pub states: Vec<State>,
}

impl Unit {
    /// Whether it is a guide of the site, which has a file per language and no PO entry.
    pub fn is_guide(&self) -> bool {
        self.key.starts_with(GUIDE_PREFIX)
    }
}

/// How far one language has got with one text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum State {
    /// It is the source text, or toolcat ships it.
    Given,
    /// It is translated beside the source text.
    Inline,
    /// It is translated in the PO file.
    InFile,
    /// Its translation is fuzzy, or was written for another source text. It is not published.
    Stale,
    /// It has no translation.
    Missing,
    /// It has none and needs none: a grammatical case, which falls back to the plain form.
    Optional,
}

impl State {
    /// Whether readers get another language in its place.
    pub fn is_gap(self) -> bool {
        matches!(self, Self::Stale | Self::Missing)
    }
}

/// The entries of one file that count, by key.
type Index<'a> = HashMap<&'a str, &'a Entry>;

impl Translations {
    /// Reads the PO files, and gives the reader toolcat's wording as they complete it.
    pub(super) fn read(files: &mut Files<'_>, reader: &mut Reader, extent: Extent<'_>) -> Self {
        let mut this = Self { files: reader.languages.iter().map(|_| None).collect(), units: Vec::new() };
        if extent == Extent::Whole {
            for path in files.folder.list("locales", &mut files.sources, &mut reader.diagnostics) {
                this.read_file(files, reader, path);
            }
        }
        let mut phrases: Vec<_> =
            reader.languages.iter().map(|language| wording::shipped(language)).collect();
        let overrides = |(_, file): &(String, PoFile)| {
            file.entries
                .iter()
                .any(|entry| entry.key.as_ref().is_some_and(|key| key.starts_with(WORDING_PREFIX)))
        };
        if !reader.languages.iter().all(|tag| wording::is_shipped(tag))
            || this.files.iter().flatten().any(overrides)
        {
            this.translate_wording(reader, &mut phrases);
        }
        reader.wording = Wording::new(reader.languages.iter().cloned().zip(phrases).collect());
        this
    }

    fn read_file(&mut self, files: &mut Files<'_>, reader: &mut Reader, path: String) {
        let name = path.strip_prefix("locales/").unwrap_or(&path).to_ascii_lowercase();
        let Some(stem) = name.strip_suffix(".po") else { return };
        let tag = language_tag(stem);
        let Some(language) = reader.languages.iter().position(|language| Ok(language) == tag.as_ref()) else {
            let help = match tag {
                Ok(tag) => format!("add `{tag}` to `languages` in catalog.yaml"),
                Err(Some(meant)) => format!("rename it to `{meant}.po`"),
                Err(None) => "name it `locales/<language>.po`".to_owned(),
            };
            let span = files.folder.whole_file(&path, &mut files.sources);
            let warning =
                Diagnostic::warning("skipped-file", span, "this file is for none of the catalog's languages");
            reader.diagnostics.push(warning).help(help);
            return;
        };
        let Some(file) = files.folder.read(&path, &mut files.sources, &mut reader.diagnostics) else {
            return;
        };
        let Some(parsed) = po::parse(file, &files.sources.get(file).text, &mut reader.diagnostics) else {
            return;
        };
        check_keys(reader, &parsed);
        if let Some((other, _)) = self.files[language].replace((path, parsed)) {
            let span = Span { file, start: 0, end: 0 };
            reader
                .error("duplicate-name", span, format!("{other} is for the same language"))
                .help("keep one of them");
        }
    }

    fn translate_wording(&mut self, reader: &mut Reader, phrases: &mut [BTreeMap<String, String>]) {
        let indexes: Vec<_> = self.files.iter().map(index).collect();
        for (id, english) in wording::shipped("en").into_iter().filter(|(id, _)| id != wording::PLURAL_RULE) {
            let (source, plural) = match english.split_once('|').filter(|_| id.starts_with("unit.")) {
                Some((one, many)) => (one.to_owned(), Some(many.to_owned())),
                None => (english, None),
            };
            let key = format!("{WORDING_PREFIX}{id}");
            let mut states = Vec::new();
            for (index, phrases) in indexes.iter().zip(&mut *phrases) {
                let (state, entry) = find(index, &key, &source);
                if let Some(entry) = entry
                    .filter(|entry| reader.check_placeholders(&source, &entry.translations[0], entry.span))
                {
                    phrases.insert(id.clone(), entry.translations.join("|"));
                }
                states.push(match state {
                    State::InFile => state,
                    _ if phrases.contains_key(&id) => State::Given,
                    _ if wording::plain_form(&id).is_some() => State::Optional,
                    _ => state,
                });
            }
            self.units.push(Unit { key, source, plural, span: None, is_template: true, states });
        }
        for (language, (file, phrases)) in self.files.iter().zip(phrases).enumerate() {
            let Some((_, file)) = file else { continue };
            let Some((rule, header)) = file.plural_forms("plural").zip(file.header()) else { continue };
            let counted = self.units.iter().filter(|unit| unit.plural.is_some());
            let in_file = counted.filter(|unit| unit.states[language] == State::InFile);
            let in_file = Vec::from_iter(in_file.map(|unit| &unit.key[WORDING_PREFIX.len()..]));
            let is_shipped = wording::is_shipped(&reader.languages[language]);
            match wording::plural_table(rule) {
                _ if is_shipped && in_file.is_empty() => {}
                Some(table) => wording::follow_plural_table(phrases, &table, |id| in_file.contains(&id)),
                None => {
                    // toolcat's own rule stands in, where it has one.
                    let diagnostic = if is_shipped { Diagnostic::warning } else { Diagnostic::error };
                    reader
                        .diagnostics
                        .push(diagnostic(
                            "po-syntax",
                            header.span,
                            "the header's `Plural-Forms` has no valid rule",
                        ))
                        .help("write one such as `nplurals=2; plural=(n != 1);`");
                }
            }
        }
    }

    /// Fills the catalog's texts from the files.
    pub(super) fn apply(&mut self, reader: &mut Reader, catalog: &mut Catalog) {
        let lacks_wording = |language: &usize| self.units.iter().any(|unit| unit.states[*language].is_gap());
        catalog.languages_lacking_wording = (0..self.files.len()).filter(lacks_wording).collect();

        let indexes: Vec<_> = self.files.iter().map(index).collect();
        each_text(catalog, &mut |key, text, is_template| {
            let mut states = vec![State::Given];
            for (language, index) in indexes.iter().enumerate().skip(1) {
                states.push(translate(reader, text, language, find(index, &key, &text.source), is_template));
            }
            self.units.push(Unit {
                key,
                source: text.source.clone(),
                plural: None,
                span: text.span,
                is_template,
                states,
            });
        });
        self.add_guides(catalog);
    }

    /// Adds the site's guides, which are translated by a file per language.
    fn add_guides(&mut self, catalog: &Catalog) {
        for Guide { name, text } in &catalog.site.guides {
            let state =
                |language| if text.written_in(language).is_some() { State::Inline } else { State::Missing };
            let states = std::iter::once(State::Given).chain((1..self.files.len()).map(state)).collect();
            let key = format!("{GUIDE_PREFIX}{name}");
            self.units.push(Unit {
                key,
                source: String::new(),
                plural: None,
                span: text.span,
                is_template: false,
                states,
            });
        }
    }

    /// Reports each gap, for `translations: strict`, which is written at `strict`.
    pub(super) fn refuse_gaps(&self, reader: &mut Reader, strict: Span) {
        const HELP: &str =
            "translate it inline, or run `toolcat translations update` and fill in the PO file";
        for (language, code) in reader.languages.clone().iter().enumerate() {
            let gaps = self.units.iter().filter(|unit| unit.states[language].is_gap());
            let mut wording_gaps = 0;
            for unit in gaps {
                let Some(span) = unit.span else {
                    wording_gaps += 1;
                    continue;
                };
                let message = match unit.states[language] {
                    State::Stale => format!("the `{code}` translation of this text is stale"),
                    _ => format!("this text has no `{code}` translation"),
                };
                reader.error("untranslated", span, message).help(match unit.is_guide() {
                    true => format!("add a file of the same name to site/guides/{code}"),
                    false => HELP.to_owned(),
                });
            }
            if wording_gaps > 0 {
                let message =
                    format!("toolcat's own phrases that lack a `{code}` translation: {wording_gaps}");
                let diagnostic = match self.predates_wording(language) {
                    true => Diagnostic::warning("untranslated", strict, message),
                    false => Diagnostic::error("untranslated", strict, message),
                };
                let help = format!("run `toolcat translations update`, and fill in locales/{code}.po");
                reader.diagnostics.push(diagnostic).help(help);
            }
        }
    }

    /// Whether a file was whole for an earlier release: it has most of toolcat's phrases, and has never
    /// seen the others. An upgrade of toolcat must not stop such a catalog from building.
    fn predates_wording(&self, language: usize) -> bool {
        let index = index(&self.files[language]);
        let phrases = self.units.iter().filter(|unit| unit.key.starts_with(WORDING_PREFIX));
        let (gaps, others): (Vec<_>, Vec<_>) = phrases.partition(|unit| unit.states[language].is_gap());
        let is_new = |unit: &&Unit| index.get(&*unit.key).is_none_or(|entry| entry.source != unit.source);
        gaps.len() < others.len() && gaps.iter().all(is_new)
    }
}

fn index(file: &Option<(String, PoFile)>) -> Index<'_> {
    let entries = file.iter().flat_map(|(_, file)| &file.entries).filter(|entry| !entry.obsolete);
    entries.filter_map(|entry| Some((entry.key.as_deref()?, entry))).collect()
}

/// A text's state in a file, with its entry if that is current.
fn find<'a>(index: &Index<'a>, key: &str, source: &str) -> (State, Option<&'a Entry>) {
    match index.get(key).filter(|entry| entry.is_translated()) {
        None => (State::Missing, None),
        Some(entry) if entry.is_fuzzy() || entry.source != source => (State::Stale, None),
        Some(entry) => (State::InFile, Some(entry)),
    }
}

fn translate(
    reader: &mut Reader,
    text: &mut Text,
    language: usize,
    found: (State, Option<&Entry>),
    is_template: bool,
) -> State {
    let translation = found.1.map(|entry| (entry.translations[0].trim(), entry.span));
    let translation = translation.filter(|(translation, _)| !translation.is_empty());
    match (text.written_in(language), translation) {
        (Some(_), None) => return State::Inline,
        (None, None) => return if found.0 == State::Stale { State::Stale } else { State::Missing },
        (Some(_), Some((_, span))) => {
            let message =
                format!("this text is also translated into `{}` inline", reader.languages[language]);
            reader
                .error("translated-twice", span, message)
                .related(text.span.unwrap_or(span), "beside this source text")
                .help("keep one of the two translations");
        }
        (None, Some((translation, span))) => {
            if is_template {
                reader.check_placeholders(&text.source, translation, span);
            }
            text.translations.resize(text.translations.len().max(language), None);
            text.translations[language - 1] = Some(translation.to_owned());
        }
    }
    State::InFile
}

/// Holds that each translation says which text it is for, and that no two say the same.
fn check_keys(reader: &mut Reader, file: &PoFile) {
    let mut first_spans = HashMap::new();
    for entry in file.entries.iter().filter(|entry| !entry.obsolete && !entry.is_header()) {
        let Some(key) = &entry.key else {
            let warning = Diagnostic::warning(
                "unused-translation",
                entry.span,
                "this entry has no `msgctxt`, so it is not used",
            );
            reader.diagnostics.push(warning).help("run `toolcat translations update`, which finds its text");
            continue;
        };
        if let Some(first) = first_spans.insert(key, entry.span) {
            reader
                .error("duplicate-key", entry.span, format!("there are two entries for `{key}`"))
                .related(first, "the other one")
                .help("keep one of them");
        }
    }
}
