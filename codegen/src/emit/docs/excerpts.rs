//! The docs' ways of saying things, for release notes to say them alike.

use toolcat_spec::{Locale, RateLimit, Scope};

use super::inline::Inline;
use super::sentences;
use super::words::Words;
use crate::model::{Catalog, Text, Tool};

/// Phrases about a catalog in a language. Where it lacks the language, its own texts are in its
/// source language.
pub struct Excerpts<'a>(Words<'a>);

/// A part of a line.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Run {
    /// Words, in which nothing is markup.
    Text(String),
    /// A name or a value.
    Code(String),
}

impl<'a> Excerpts<'a> {
    /// For a catalog and any locale.
    pub fn new(catalog: &'a Catalog, locale: &'a Locale) -> Self {
        let language = catalog.locales.iter().position(|own| own.code == locale.code).unwrap_or(0);
        Self(Words { catalog, language, locale })
    }

    /// One of the catalog's texts.
    pub fn text<'t>(&self, text: &'t Text) -> &'t str {
        text.get(self.0.language)
    }

    /// "1 credit per call".
    pub fn price(&self, tool: &Tool, cost: toolcat_spec::Cost) -> String {
        sentences::price_of(self.0, tool, cost).text
    }

    /// "per account".
    pub fn scope(&self, scope: Scope) -> &'a str {
        self.0.scope(scope)
    }

    /// "5 calls a second".
    pub fn rate(&self, rate: &RateLimit) -> String {
        self.0.rate(rate)
    }

    /// "a, b and c".
    pub fn all_of(&self, items: impl IntoIterator<Item = String>) -> String {
        self.0.all_of(items)
    }

    /// The start of a tool's description, without markup.
    pub fn summary(&self, tool: &Tool) -> String {
        super::prose::summary(&super::prose::plain(self.text(&tool.description)))
    }
}

/// A line of Markdown that shows these runs as they are. The first must not start a block.
pub fn markdown(runs: &[Run]) -> String {
    let mut line = Inline::default();
    for run in runs {
        match run {
            Run::Text(text) => line.push_text(text),
            Run::Code(code) => line.push_code(code),
        }
    }
    line.markdown
}
