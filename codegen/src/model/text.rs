use crate::source::Span;

/// A text for people, in as many of the catalog's languages as it has been written in.
#[derive(Clone, Debug, PartialEq)]
pub struct Text {
    /// Where it is written. toolcat's own wording has no place in the catalog.
    pub span: Option<Span>,
    /// The text in the source language.
    pub source: String,
    /// The text in each language after the first. It may be shorter than the list of languages.
    pub translations: Vec<Option<String>>,
}

impl Text {
    /// The text in the language at this position of the catalog's list, if it has been written.
    pub fn written_in(&self, language: usize) -> Option<&str> {
        match language.checked_sub(1) {
            None => Some(&self.source),
            Some(at) => self.translations.get(at)?.as_deref(),
        }
    }

    /// The text in that language, or else in the source language.
    pub fn get(&self, language: usize) -> &str {
        self.written_in(language).unwrap_or(&self.source)
    }
}
