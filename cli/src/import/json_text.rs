//! Parses a JSON source within the limits on its values, and says how to fix one that is faulty.

use toolcat_codegen::internal::json::Json;
use toolcat_codegen::internal::report::Diagnostic;
use toolcat_codegen::internal::source::{FileId, Span};

use super::bounds::{HOW_TO_SHRINK, MAX_DEPTH, MAX_VALUES};

pub fn parse(file: FileId, text: &str) -> Result<Json, Box<Diagnostic>> {
    let error = |id, start, message: String, help: &str| {
        let mut error = Diagnostic::error(id, Span { file, start, end: start }, message);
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
        let message = format!("this is not valid JSON: {}", cause.to_string().trim_end_matches(&position));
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
            return Some((at, format!("this file holds more than {MAX_VALUES} values"), HOW_TO_SHRINK));
        }
    }
    None
}
