//! What is wrong with a catalog: diagnostics, and the files that they quote.

mod render;

use std::fmt;

pub use render::Format;

use toolcat_spec::text::closest;

use crate::source::{FileId, Sources, Span};

/// Whether a diagnostic stops the build.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Severity {
    /// Nothing is generated.
    Error,
    /// The catalog builds.
    Warning,
}

/// One diagnostic, at one place.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    /// A stable name for its kind, such as `unknown-key`.
    pub id: &'static str,
    /// Whether it stops the build.
    pub severity: Severity,
    /// Where it is.
    pub span: Span,
    /// What is wrong.
    pub message: String,
    /// How to fix it.
    pub help: Option<String>,
    /// Another place that takes part, with its label.
    pub related: Option<(Span, String)>,
}

impl Diagnostic {
    /// A diagnostic that stops the build.
    pub fn error(id: &'static str, span: Span, message: impl Into<String>) -> Self {
        Self { id, severity: Severity::Error, span, message: message.into(), help: None, related: None }
    }

    /// A diagnostic that does not stop the build.
    pub fn warning(id: &'static str, span: Span, message: impl Into<String>) -> Self {
        Self { severity: Severity::Warning, ..Self::error(id, span, message) }
    }

    /// Says how to fix it.
    pub fn help(&mut self, help: impl Into<String>) -> &mut Self {
        self.help = Some(help.into());
        self
    }

    /// Points at another place that takes part.
    pub fn related(&mut self, span: Span, label: impl Into<String>) -> &mut Self {
        self.related = Some((span, label.into()));
        self
    }

    /// Suggests the closest of `known`, or else says `otherwise`.
    pub fn suggest<'a>(
        &mut self,
        written: &str,
        known: impl IntoIterator<Item = &'a str>,
        otherwise: impl Into<String>,
    ) -> &mut Self {
        match closest(written, &mut known.into_iter()) {
            Some(name) => self.help(format!("did you mean `{name}`?")),
            None => self.help(otherwise),
        }
    }
}

/// Reports the NULs that UTF-16 has between its letters, as they pass for UTF-8.
pub fn find_utf16(sources: &Sources, file: FileId) -> Option<Diagnostic> {
    let start = sources.get(file).text.find('\0')?;
    let mut error = Diagnostic::error(
        "unreadable-file",
        Span { file, start, end: start },
        "from here on, this file is UTF-16 and not UTF-8",
    );
    error.help("retype this part, and save the file as UTF-8; in PowerShell, use `Add-Content -Encoding utf8` in place of `>>`");
    Some(error)
}

/// Collects the diagnostics of one run.
#[derive(Debug, Default)]
pub struct Diagnostics(pub(crate) Vec<Diagnostic>);

impl Diagnostics {
    /// Adds a diagnostic, and returns it so that help can be added.
    pub fn push(&mut self, diagnostic: Diagnostic) -> &mut Diagnostic {
        let at = self.0.len();
        self.0.push(diagnostic);
        &mut self.0[at]
    }

    /// Adds an error, and returns it so that help can be added.
    pub fn error(&mut self, id: &'static str, span: Span, message: impl Into<String>) -> &mut Diagnostic {
        self.push(Diagnostic::error(id, span, message))
    }

    /// Whether any diagnostic so far is an error.
    pub fn has_errors(&self) -> bool {
        self.0.iter().any(|diagnostic| diagnostic.severity == Severity::Error)
    }

    /// How many diagnostics there are so far.
    pub fn count(&self) -> usize {
        self.0.len()
    }
}

/// The diagnostics of one run, in the order of their files and lines. It displays as plain text.
pub struct Report {
    sources: Sources,
    diagnostics: Vec<Diagnostic>,
}

impl Report {
    /// Sorts the diagnostics, and drops those that a YAML alias or a shared schema repeats.
    pub fn new(sources: Sources, diagnostics: Diagnostics) -> Self {
        let mut diagnostics = diagnostics.0;
        diagnostics.sort_by(|a, b| (a.span, &a.message).cmp(&(b.span, &b.message)));
        diagnostics.dedup();
        Self { sources, diagnostics }
    }

    /// The same report, with further diagnostics in the same files.
    pub fn with(self, mut more: Diagnostics) -> Self {
        more.0.extend(self.diagnostics);
        Self::new(self.sources, more)
    }

    /// The diagnostics.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.diagnostics
    }

    /// The files that were read.
    pub fn sources(&self) -> &Sources {
        &self.sources
    }

    /// How many of the diagnostics are errors.
    pub fn errors(&self) -> usize {
        self.diagnostics.iter().filter(|diagnostic| diagnostic.severity == Severity::Error).count()
    }

    /// Whether there are no diagnostics.
    pub fn is_empty(&self) -> bool {
        self.diagnostics.is_empty()
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.render(Format::Plain))
    }
}

/// The same text as `Display`, so that `unwrap` shows the diagnostics and not every file.
impl fmt::Debug for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "\n{self}")
    }
}

impl std::error::Error for Report {}
