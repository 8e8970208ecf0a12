//! Reads a JSON document to import, within the limits on its size.

use std::collections::HashMap;
use std::fs::File;
use std::io::Read;
use std::path::Path;

use serde_json::value::RawValue;
use toolcat_codegen::json::Json;
use toolcat_codegen::report::{Diagnostic, Diagnostics, Report};
use toolcat_codegen::source::{FileId, Sources, Span};

use crate::failure::{Failure, Outcome};
use crate::findings;

const MAX_BYTES: u64 = 32 << 20;
const MAX_VALUES: usize = 2_000_000;
/// A manifest may nest a little deeper, which leaves room for what an import adds.
const MAX_DEPTH: usize = 90;

const SMALLER: &str = "split it, and import the parts one by one";

/// A document, and its text for errors to quote.
pub struct JsonFile {
    sources: Sources,
    file: FileId,
}

impl JsonFile {
    /// Reads and parses a file.
    pub fn read(path: &Path) -> Outcome<(Self, Json)> {
        let mut bytes = Vec::new();
        File::open(path)
            .and_then(|file| file.take(MAX_BYTES + 1).read_to_end(&mut bytes))
            .map_err(|error| Failure::Error(format!("cannot read {}: {error}", path.display())))?;
        if bytes.len() as u64 > MAX_BYTES {
            let limit = MAX_BYTES >> 20;
            return Err(Failure::Error(format!("{} is larger than {limit} MiB: {SMALLER}", path.display())));
        }
        let text = String::from_utf8(bytes).map_err(|error| {
            let before = &error.as_bytes()[..error.utf8_error().valid_up_to()];
            let line = before.split(|byte| *byte == b'\n').count();
            Failure::Error(format!("{}:{line}: this is not UTF-8 text: save it as UTF-8", path.display()))
        })?;

        let mut sources = Sources::default();
        let file = sources.add(path.display().to_string(), text);
        let source = Self { sources, file };
        match source.parse() {
            Ok(value) => Ok((source, value)),
            Err(error) => Err(source.refuse(vec![*error])),
        }
    }

    /// Prints what is wrong with the document.
    pub fn refuse(self, errors: Vec<Diagnostic>) -> Failure {
        let mut diagnostics = Diagnostics::default();
        for error in errors {
            diagnostics.push(error);
        }
        findings::show(&Report::new(self.sources, diagnostics));
        Failure::Findings
    }

    /// Where the value under these keys is written.
    pub fn span_of(&self, keys: &[&str]) -> Span {
        self.span(self.part(keys))
    }

    /// Where each item of the array under these keys is written.
    pub fn item_spans(&self, keys: &[&str]) -> Vec<Span> {
        let items: Vec<&RawValue> = serde_json::from_str(self.part(keys)).unwrap_or_default();
        items.iter().map(|item| self.span(item.get())).collect()
    }

    fn part(&self, keys: &[&str]) -> &str {
        keys.iter().fold(self.text().trim_start(), |object, key| {
            let entries: HashMap<String, &RawValue> = serde_json::from_str(object).unwrap_or_default();
            entries.get(*key).copied().map_or(object, RawValue::get)
        })
    }

    /// The span of a slice of the text.
    fn span(&self, part: &str) -> Span {
        let start = part.as_ptr().addr() - self.text().as_ptr().addr();
        Span { file: self.file, start, end: start + part.len() }
    }

    fn text(&self) -> &str {
        &self.sources.get(self.file).text
    }

    fn parse(&self) -> Result<Json, Box<Diagnostic>> {
        let text = self.text();
        let error = |id, start, message: String, help: &str| {
            let mut error = Diagnostic::error(id, Span { file: self.file, start, end: start }, message);
            error.help(help);
            Box::new(error)
        };
        if text.trim().is_empty() {
            return Err(error("json-syntax", 0, "this file is empty".to_owned(), "save the JSON in it"));
        }
        if let Some((at, message, help)) = passed_limit(text) {
            return Err(error("too-large", at, message, help));
        }
        serde_json::from_str(text).map_err(|cause| {
            let line_start: usize =
                text.split_inclusive('\n').take(cause.line().saturating_sub(1)).map(str::len).sum();
            let at = (line_start + cause.column().saturating_sub(1)).min(text.len());
            let at = (0..=at).rfind(|at| text.is_char_boundary(*at)).unwrap_or(0);
            let position = format!(" at line {} column {}", cause.line(), cause.column());
            let message =
                format!("this is not valid JSON: {}", cause.to_string().trim_end_matches(&position));
            let help = if text.starts_with("event:") || text.starts_with("data:") {
                "this is an event stream: keep only the text after `data:`"
            } else if text.starts_with("```") {
                "this is Markdown: remove the lines with ```"
            } else if cause.is_eof() {
                "the file is cut short: save it again"
            } else {
                "a file holds one JSON value, with double quotes, and no comments or trailing commas"
            };
            error("json-syntax", at, message, help)
        })
    }
}

/// Finds where a document passes a limit, before any memory is spent on its values.
fn passed_limit(text: &str) -> Option<(usize, String, &'static str)> {
    let (mut depth, mut values, mut in_string, mut escaped) = (0_usize, 0, false, false);
    for (at, byte) in text.bytes().enumerate() {
        match byte {
            _ if escaped => escaped = false,
            b'\\' => escaped = in_string,
            b'"' => in_string = !in_string,
            _ if in_string => {}
            b'[' | b'{' => (depth, values) = (depth + 1, values + 1),
            b']' | b'}' => depth = depth.saturating_sub(1),
            b',' => values += 1,
            _ => {}
        }
        if depth > MAX_DEPTH {
            let help = "move the inner schemas to `$defs`, and refer to them with `$ref`";
            return Some((at, format!("arrays and objects nest more than {MAX_DEPTH} deep"), help));
        }
        if values > MAX_VALUES {
            return Some((at, format!("this file holds more than {MAX_VALUES} values"), SMALLER));
        }
    }
    None
}
