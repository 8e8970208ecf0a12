//! Reads a PO file line by line.

use super::{Entry, PoFile};
use crate::report::Diagnostics;
use crate::source::{FileId, Span};

/// Reads a PO file. `None` means that its errors are reported.
pub fn parse(file: FileId, text: &str, diagnostics: &mut Diagnostics) -> Option<PoFile> {
    let errors = diagnostics.count();
    let mut parser = Parser::default();
    let mut start = 0;
    for line in text.split_inclusive(['\n', '\r']) {
        let span = Span { file, start, end: start + line.trim_end().len() };
        start += line.len();
        if line == "\n" && text[..span.start].ends_with('\r') {
            continue;
        }
        if let Err((message, help)) = parser.line(line.trim(), span) {
            diagnostics.error("po-syntax", span, message).help(help);
            parser.skipping = true;
        }
    }
    if !matches!(parser.field, Field::Comments | Field::Translation) && !parser.skipping {
        diagnostics.error("po-syntax", parser.entry.span, NO_TRANSLATION.0).help(NO_TRANSLATION.1);
    }
    parser.finish_entry();
    (diagnostics.count() == errors).then_some(parser.file)
}

/// What is wrong with a line, and how to fix it.
type SyntaxError = (&'static str, &'static str);

const NO_TRANSLATION: SyntaxError = ("an entry ends without `msgstr`", "add `msgstr \"\"` after its `msgid`");
const OUT_OF_ORDER: SyntaxError =
    ("this line is out of place", "an entry is `msgctxt`, `msgid` and `msgstr`, in that order");

/// The part of an entry that a continuation line adds to, in the order in which parts come.
#[derive(Clone, Copy, Default, PartialEq, PartialOrd)]
enum Field {
    #[default]
    Comments,
    Key,
    Source,
    Plural,
    Translation,
}

#[derive(Default)]
struct Parser {
    file: PoFile,
    entry: Entry,
    field: Field,
    /// Whether `#|` lines continue the previous source text.
    in_previous: bool,
    /// Whether the rest of a faulty entry is being passed over.
    skipping: bool,
}

impl Parser {
    fn finish_entry(&mut self) {
        if self.field == Field::Translation {
            self.file.entries.push(std::mem::take(&mut self.entry));
            self.field = Field::Comments;
        }
    }

    fn line(&mut self, line: &str, span: Span) -> Result<(), SyntaxError> {
        if self.skipping || line.is_empty() {
            if self.skipping && line.is_empty() {
                *self = Self { file: std::mem::take(&mut self.file), ..Self::default() };
            }
            return Ok(());
        }
        if let Some(previous) = line.strip_prefix("#|").or_else(|| line.strip_prefix("#~|")) {
            self.finish_entry();
            self.previous(previous.trim_start())
        } else if let Some(content) = line.strip_prefix("#~") {
            self.content(content.trim_start(), span)?;
            self.entry.obsolete = true;
            Ok(())
        } else if let Some(comment) = line.strip_prefix('#') {
            self.finish_entry();
            self.comment(comment);
            Ok(())
        } else {
            self.content(line, span)
        }
    }

    fn comment(&mut self, comment: &str) {
        let rest = comment.get(1..).unwrap_or_default().trim();
        match comment.bytes().next() {
            Some(b'.') => self.entry.notes.push(rest.to_owned()),
            Some(b':') => self.entry.references.push(rest.to_owned()),
            Some(b',') => self.entry.flags.extend(rest.split(',').map(|flag| flag.trim().to_owned())),
            _ => self.entry.comments.push(comment.to_owned()),
        }
    }

    fn previous(&mut self, line: &str) -> Result<(), SyntaxError> {
        if let Some(text) = line.strip_prefix("msgid ") {
            self.entry.previous = Some(unquote(text.trim_start())?);
            self.in_previous = true;
        } else if !line.starts_with('"') {
            self.in_previous = false;
        } else if let Some(previous) = self.entry.previous.as_mut().filter(|_| self.in_previous) {
            previous.push_str(&unquote(line)?);
        }
        Ok(())
    }

    fn content(&mut self, line: &str, span: Span) -> Result<(), SyntaxError> {
        if ["<<<<<<<", "=======", ">>>>>>>"].iter().any(|marker| line.starts_with(marker)) {
            return Err(("this is left over from a merge conflict", "keep one side, and remove the markers"));
        }
        let (keyword, quoted) = line.split_at(line.find(['"', ' ', '\t']).unwrap_or(line.len()));
        let field = match keyword {
            "" => self.field,
            "msgctxt" => Field::Key,
            "msgid" => Field::Source,
            "msgid_plural" => Field::Plural,
            _ if keyword == "msgstr" || keyword.starts_with("msgstr[") => Field::Translation,
            _ if keyword.contains('\u{a0}') => {
                return Err(("a no-break space follows this keyword", "type a plain space"));
            }
            _ => return Err(("this is not a line of a PO file", "put each line of a text in double quotes")),
        };
        let text = unquote(quoted.trim_start())?;
        if !keyword.is_empty() {
            self.begin(field, keyword, span)?;
        }
        let slot = match field {
            Field::Comments => None,
            Field::Key => Some(self.entry.key.get_or_insert_default()),
            Field::Source => Some(&mut self.entry.source),
            Field::Plural => Some(self.entry.plural.get_or_insert_default()),
            Field::Translation => self.entry.translations.last_mut(),
        };
        slot.ok_or(OUT_OF_ORDER)?.push_str(&text);
        Ok(())
    }

    fn begin(&mut self, field: Field, keyword: &str, span: Span) -> Result<(), SyntaxError> {
        if field <= Field::Source {
            self.finish_entry();
            if self.field >= field {
                return Err(NO_TRANSLATION);
            }
        } else if self.field < Field::Source || (field == Field::Plural && self.field != Field::Source) {
            return Err(OUT_OF_ORDER);
        }
        let forms = self.entry.translations.len();
        if field == Field::Translation {
            let next = if self.entry.plural.is_some() {
                keyword == format!("msgstr[{forms}]")
            } else {
                keyword == "msgstr" && forms == 0
            };
            if !next {
                return Err((
                    OUT_OF_ORDER.0,
                    "an entry has one `msgstr`, or after `msgid_plural` one for each form from `msgstr[0]`",
                ));
            }
            self.entry.translations.push(String::new());
        }
        if forms == 0 {
            self.entry.span = span;
        }
        self.field = field;
        Ok(())
    }
}

fn unquote(quoted: &str) -> Result<String, SyntaxError> {
    const UNQUOTED: SyntaxError =
        ("this text is not in one pair of double quotes", "write a quote inside it as `\\\"`");
    let inner = quoted.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')).ok_or(UNQUOTED)?;
    if !inner.contains('\\') && !inner.contains('"') {
        return Ok(inner.to_owned());
    }
    let mut text = String::with_capacity(inner.len());
    let mut chars = inner.chars();
    while let Some(char) = chars.next() {
        text.push(match char {
            '"' => return Err(UNQUOTED),
            '\\' => {
                let escaped = chars.next().ok_or(UNQUOTED)?;
                let known = super::write::ESCAPES.iter().find(|(_, letter)| *letter == escaped);
                known.ok_or(("this text has an unknown escape", "write a backslash as `\\\\`"))?.0
            }
            plain => plain,
        });
    }
    Ok(text)
}
