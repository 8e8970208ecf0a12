//! gettext's PO files, with the place of each entry and all that a translator put in it.

mod parse;
mod write;

pub use parse::parse;

use crate::source::Span;

/// A PO file. It displays as its text.
#[derive(Clone, Debug, Default)]
pub struct PoFile {
    /// Its entries in order, the header and obsolete ones included.
    pub entries: Vec<Entry>,
}

/// One text and its translation.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Entry {
    /// The translator's comments, each line as written after its `#`.
    pub comments: Vec<String>,
    /// The notes for the translator, from `#.` lines.
    pub notes: Vec<String>,
    /// Where the text comes from, from `#:` lines.
    pub references: Vec<String>,
    /// Its flags, such as `fuzzy`.
    pub flags: Vec<String>,
    /// The source text that a fuzzy translation was written for.
    pub previous: Option<String>,
    /// `msgctxt`: the text's key in the catalog.
    pub key: Option<String>,
    /// `msgid`: the source text.
    pub source: String,
    /// `msgid_plural`.
    pub plural: Option<String>,
    /// `msgstr`, or each plural form of it.
    pub translations: Vec<String>,
    /// Whether it is commented out with `#~`, as its text is gone.
    pub obsolete: bool,
    /// Where its translation is written.
    pub span: Span,
}

impl Entry {
    /// Whether a translator still has to confirm it.
    pub fn is_fuzzy(&self) -> bool {
        self.flags.iter().any(|flag| flag == "fuzzy")
    }

    /// Whether every form of it is written.
    pub fn is_translated(&self) -> bool {
        !self.translations.is_empty() && self.translations.iter().all(|form| !form.is_empty())
    }

    /// Whether it is the header, whose translation describes the file.
    pub fn is_header(&self) -> bool {
        self.key.is_none() && self.source.is_empty() && !self.obsolete
    }
}

impl PoFile {
    /// The header's entry.
    pub fn header(&self) -> Option<&Entry> {
        self.entries.iter().find(|entry| entry.is_header())
    }

    /// The value of a field of the header, such as `Language`.
    pub fn field(&self, name: &str) -> Option<&str> {
        let mut fields = self.header()?.translations.first()?.lines().filter_map(|line| line.split_once(':'));
        fields.find(|(own, _)| own.eq_ignore_ascii_case(name)).map(|(_, value)| value.trim())
    }

    /// A part of the header's `Plural-Forms`: `nplurals` or `plural`.
    pub fn plural_forms(&self, part: &str) -> Option<&str> {
        let mut parts = self.field("Plural-Forms")?.split(';').filter_map(|part| part.split_once('='));
        parts.find(|(name, _)| name.trim() == part).map(|(_, value)| value.trim())
    }
}
