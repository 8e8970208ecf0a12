//! The files of a catalog, and places in them.

/// A position in [`Sources`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct FileId(u32);

/// A range of bytes in a file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Span {
    /// The file.
    pub file: FileId,
    /// The first byte.
    pub start: usize,
    /// The byte after the last.
    pub end: usize,
}

/// A file that was read.
#[derive(Debug)]
pub struct Source {
    /// The path that messages show.
    pub path: String,
    /// Its text, without a byte order mark.
    pub text: String,
}

/// The files that were read, which diagnostics quote.
#[derive(Debug, Default)]
pub struct Sources(Vec<Source>);

impl Sources {
    /// Keeps a file's text.
    pub fn add(&mut self, path: String, mut text: String) -> FileId {
        if text.starts_with('\u{feff}') {
            text.remove(0);
        }
        self.0.push(Source { path, text });
        FileId(self.0.len() as u32 - 1)
    }

    /// The file with this id.
    pub fn get(&self, file: FileId) -> &Source {
        &self.0[file.0 as usize]
    }

    /// The line and the column, both from 1, where a span starts.
    pub fn position(&self, span: Span) -> (usize, usize) {
        let before = self.get(span.file).text.get(..span.start).unwrap_or_default();
        let line_start = before.rfind('\n').map_or(0, |at| at + 1);
        (before.matches('\n').count() + 1, before[line_start..].chars().count() + 1)
    }
}
