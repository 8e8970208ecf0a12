//! Gaps in the translations: one finding for each file, at the first text that has one.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use toolcat_codegen::internal::load::{State, Translations};
use toolcat_codegen::internal::source::{FileId, Span};

use super::linter::{About, Linter};
use super::rules::{MISSING_TRANSLATION, STALE_TRANSLATION};
use crate::console::counted;

const HELP: &str = "translate inline, or run `toolcat translations update` and edit the PO files; \
    `toolcat translations status --gaps` lists each text";

pub fn check(linter: &mut Linter<'_>, translations: &Translations) {
    let catalog = linter.catalog;
    let tools: HashMap<_, _> =
        catalog.tools.iter().filter(|tool| tool.is_authored()).map(|t| (t.span.file, t)).collect();
    for (rule, state, fault) in [
        (MISSING_TRANSLATION, State::Missing, "no translation"),
        (STALE_TRANSLATION, State::Stale, "a stale translation"),
    ] {
        // toolcat's own phrases are in no file.
        let mut files: BTreeMap<Option<FileId>, Gaps> = BTreeMap::new();
        for (at, unit) in translations.units.iter().enumerate().filter(|(_, unit)| !unit.is_guide()) {
            let file = unit.span.map(|span| span.file);
            let tool = file.and_then(|file| tools.get(&file).copied());
            for (locale, _) in catalog.locales.iter().zip(&unit.states).filter(|(_, own)| **own == state) {
                if !linter.allows(rule, About { tool, name: Some(&locale.code) }) {
                    let gaps = files.entry(file).or_default();
                    gaps.texts.insert((unit.span, at));
                    gaps.languages.insert(&locale.code);
                }
            }
        }
        for Gaps { texts, languages } in files.into_values() {
            let languages = Vec::from_iter(languages).join(", ");
            let (span, what) = match texts.first().and_then(|(span, _)| *span) {
                Some(span) => (span, format!("this file has {}", counted(texts.len(), "text"))),
                None => (
                    catalog.key_span(&["languages"]).unwrap_or(catalog.span),
                    format!("toolcat has {}", counted(texts.len(), "phrase")),
                ),
            };
            linter.add(rule, span, format!("{what} with {fault} ({languages})"), HELP);
        }
    }

    for guide in &catalog.site.guides {
        let span = guide.text.span.unwrap_or(catalog.span);
        for (_, locale) in
            catalog.locales.iter().enumerate().filter(|(at, _)| guide.text.written_in(*at).is_none())
        {
            let (code, name) = (&locale.code, &guide.name);
            let (message, help) = (
                format!("this guide has no translation ({code})"),
                format!("add site/guides/{code}/{name}.md"),
            );
            linter.report(MISSING_TRANSLATION, About::name(code), span, message, help);
        }
    }
}

#[derive(Default)]
struct Gaps<'a> {
    texts: BTreeSet<(Option<Span>, usize)>,
    languages: BTreeSet<&'a str>,
}
