//! The files of a catalog, and places in them.

use std::sync::OnceLock;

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
#[derive(Clone, Debug)]
pub struct Source {
    /// The path that messages show.
    pub path: String,
    /// Its text, without a byte order mark.
    pub text: String,
    line_starts: OnceLock<Vec<usize>>,
}

/// The files that were read, which diagnostics quote.
#[derive(Clone, Debug, Default)]
pub struct Sources(Vec<Source>);

impl Sources {
    /// Keeps a file's text.
    pub fn add(&mut self, path: String, mut text: String) -> FileId {
        if text.starts_with('\u{feff}') {
            text.remove(0);
        }
        self.0.push(Source { path, text, line_starts: OnceLock::new() });
        FileId(self.0.len() as u32 - 1)
    }

    /// The file with this id.
    pub fn get(&self, file: FileId) -> &Source {
        &self.0[file.0 as usize]
    }

    /// Every file, with its id.
    pub fn iter(&self) -> impl Iterator<Item = (FileId, &Source)> {
        (0..).map(FileId).zip(&self.0)
    }

    /// The line and the column, both from 1, where a span starts.
    pub fn position(&self, span: Span) -> (usize, usize) {
        let Source { text, line_starts, .. } = self.get(span.file);
        let starts = line_starts.get_or_init(|| {
            let ends_line = |at: &usize| !text[*at..].starts_with("\r\n");
            let breaks = text.match_indices(['\n', '\r']).map(|(at, _)| at).filter(ends_line);
            std::iter::once(0).chain(breaks.map(|at| at + 1)).collect()
        });
        let line = starts.partition_point(|start| *start <= span.start);
        (line, text.get(starts[line - 1]..span.start).unwrap_or_default().chars().count() + 1)
    }
}
