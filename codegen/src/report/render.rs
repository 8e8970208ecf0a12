//! A report as people and programs read it.

use std::fmt::Write;

use annotate_snippets::{AnnotationKind, Element, Level, Origin, Renderer, Snippet};

use super::{Diagnostic, Report, Severity};
use crate::json::Json;
use crate::source::Span;

/// The most diagnostics that are shown with their source. The other formats list them all.
const MOST_SNIPPETS: usize = 500;

/// How much of a long line is quoted after a diagnostic, in bytes.
const CONTEXT: usize = 200;

/// How a report is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// For people, with source snippets.
    Plain,
    /// The same, with terminal colours.
    Colored,
    /// A JSON array with an object per diagnostic.
    Json,
    /// GitHub Actions workflow commands, which annotate a pull request.
    Github,
}

impl Severity {
    fn name(self) -> &'static str {
        match self {
            Self::Error => "error",
            Self::Warning => "warning",
        }
    }
}

impl Report {
    /// The diagnostics in a format. Each line ends in a line break.
    pub fn render(&self, format: Format) -> String {
        match format {
            Format::Plain => self.for_people(&Renderer::plain()),
            Format::Colored => self.for_people(&Renderer::styled()),
            Format::Json => format!("{:#}\n", Json::array(self.diagnostics.iter().map(|d| self.json(d)))),
            Format::Github => self.diagnostics.iter().map(|d| self.workflow_command(d)).collect(),
        }
    }

    fn for_people(&self, renderer: &Renderer) -> String {
        let mut text = String::new();
        for diagnostic in self.diagnostics.iter().take(MOST_SNIPPETS) {
            let level = if diagnostic.severity == Severity::Error { Level::ERROR } else { Level::WARNING };
            let mut group = level
                .primary_title(diagnostic.message.as_str())
                .id(diagnostic.id)
                .element(self.snippet(diagnostic.span, AnnotationKind::Primary, None));
            if let Some((span, label)) = &diagnostic.related {
                group = group.element(self.snippet(*span, AnnotationKind::Context, Some(label)));
            }
            if let Some(help) = &diagnostic.help {
                // Unlike a title, a message is not cleaned of terminal escapes by the renderer.
                group = group.element(Level::HELP.message(help.replace(char::is_control, " ")));
            }
            let _ = writeln!(text, "{}\n", renderer.render(&[group]));
        }
        let hidden = self.diagnostics.len().saturating_sub(MOST_SNIPPETS);
        if hidden > 0 {
            let _ = writeln!(text, "{hidden} more are not shown; `--format json` lists them all");
        }
        match self.errors() {
            0 => {}
            1 => text.push_str("1 error\n"),
            errors => text.push_str(&format!("{errors} errors\n")),
        }
        text
    }

    /// Quotes the first line of a span. Far into a very long line, it gives the place alone.
    fn snippet<'a>(&'a self, span: Span, kind: AnnotationKind, label: Option<&'a str>) -> Element<'a> {
        let source = self.sources.get(span.file);
        let text = source.text.as_str();
        let boundary =
            |at: usize| (0..=at.min(text.len())).rfind(|at| text.is_char_boundary(*at)).unwrap_or(0);
        let start = boundary(span.start);
        let (line, column) = self.sources.position(span);
        if column > 25 * CONTEXT {
            return Origin::path(source.path.as_str()).line(line).char_column(column).into();
        }
        let from = text[..start].rfind(['\n', '\r']).map_or(0, |at| at + 1);
        let rest = &text[start..boundary(start + 2 * CONTEXT)];
        let line_end = start + rest.find(['\n', '\r']).unwrap_or(rest.len());
        let end = boundary(span.end.clamp(start, line_end).min(start + CONTEXT));
        Snippet::source(&text[from..line_end])
            .path(source.path.as_str())
            .line_start(line)
            .annotation(kind.span(start - from..end - from).label(label))
            .into()
    }

    fn place(&self, span: Span) -> [(&'static str, Json); 5] {
        let (line, column) = self.sources.position(span);
        let (end_line, end_column) = self.sources.position(Span { start: span.end, ..span });
        [
            ("file", self.sources.get(span.file).path.as_str().into()),
            ("line", (line as u64).into()),
            ("column", (column as u64).into()),
            ("end_line", (end_line as u64).into()),
            ("end_column", (end_column as u64).into()),
        ]
    }

    fn json(&self, diagnostic: &Diagnostic) -> Json {
        let kind = [("id", diagnostic.id.into()), ("severity", diagnostic.severity.name().into())];
        let mut object = Json::object(kind.into_iter().chain(self.place(diagnostic.span)));
        object.set("message", diagnostic.message.as_str());
        if let Some(help) = &diagnostic.help {
            object.set("help", help.as_str());
        }
        if let Some((span, label)) = &diagnostic.related {
            let mut related = Json::object(self.place(*span));
            related.set("message", label.as_str());
            object.set("related", related);
        }
        object
    }

    fn workflow_command(&self, diagnostic: &Diagnostic) -> String {
        let escape = |text: &str| text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A");
        let file =
            escape(&self.sources.get(diagnostic.span.file).path).replace(':', "%3A").replace(',', "%2C");
        let (line, column) = self.sources.position(diagnostic.span);
        let help = diagnostic.help.as_ref().map(|help| format!("\nhelp: {help}")).unwrap_or_default();
        format!(
            "::{} file={file},line={line},col={column},title={}::{}\n",
            diagnostic.severity.name(),
            diagnostic.id,
            escape(&(diagnostic.message.clone() + &help)),
        )
    }
}
