//! Reads a JSON or YAML document to import, within the limits on its size.

use std::collections::HashMap;
use std::fs::File;
use std::io::Read;
use std::path::Path;

use serde_json::value::RawValue;
use toolcat_codegen::internal::json::Json;
use toolcat_codegen::internal::report::{Diagnostic, Diagnostics, Report, find_utf16};
use toolcat_codegen::internal::source::{FileId, Sources, Span};
use toolcat_codegen::internal::yaml::{self, Node};

use super::bounds::{HOW_TO_SHRINK, MAX_BYTES};
use super::json_text;
use crate::diagnostics;
use crate::failure::{Failure, Outcome};

/// A document, and its text for errors to quote.
pub struct SourceFile {
    sources: Sources,
    file: FileId,
    /// Its tree, if it is YAML.
    tree: Option<Node>,
}

impl SourceFile {
    /// Reads and parses a file.
    pub fn read(path: &Path) -> Outcome<(Self, Json)> {
        let mut bytes = Vec::new();
        File::open(path)
            .and_then(|file| file.take(MAX_BYTES + 1).read_to_end(&mut bytes))
            .map_err(|error| Failure::Error(format!("cannot read {}: {error}", path.display())))?;
        Self::parse(path.display().to_string(), bytes)
    }

    /// Parses a document. It is JSON if its name says so, or if that says nothing and it starts like JSON.
    pub fn parse(name: String, bytes: Vec<u8>) -> Outcome<(Self, Json)> {
        if bytes.len() as u64 > MAX_BYTES {
            return Err(Failure::Error(format!(
                "{name} is larger than {} MiB: {HOW_TO_SHRINK}",
                MAX_BYTES >> 20
            )));
        }
        let text = String::from_utf8(bytes).map_err(|error| {
            let before = &error.as_bytes()[..error.utf8_error().valid_up_to()];
            let line = before.split(|byte| *byte == b'\n').count();
            Failure::Error(format!("{name}:{line}: this is not UTF-8 text: save it as UTF-8"))
        })?;
        let is_json = match Path::new(&name.to_ascii_lowercase()).extension().and_then(|it| it.to_str()) {
            Some("json") => true,
            Some("yaml" | "yml") => false,
            _ => text.trim_start_matches('\u{feff}').trim_start().starts_with(['{', '[']),
        };

        let mut sources = Sources::default();
        let file = sources.add(name, text);
        let mut source = Self { sources, file, tree: None };
        if let Some(error) = find_utf16(&source.sources, file) {
            return Err(source.refuse(vec![error]));
        }
        let value = if is_json {
            json_text::parse(file, source.text()).map_err(|error| vec![*error])
        } else {
            source.parse_yaml()
        };
        match value {
            Ok(Json::Null) if !is_json => {
                let mut error =
                    Diagnostic::error("empty-file", Span { file, start: 0, end: 0 }, "this file is empty");
                error.help("save the document in it; if a command wrote the file, see whether that failed");
                Err(source.refuse(vec![error]))
            }
            Ok(value) => Ok((source, value)),
            Err(errors) => Err(source.refuse(errors)),
        }
    }

    /// Its path or its address.
    pub fn name(&self) -> &str {
        &self.sources.get(self.file).path
    }

    pub fn size(&self) -> usize {
        self.text().len()
    }

    /// Prints what is wrong with the document.
    pub fn refuse(&self, errors: Vec<Diagnostic>) -> Failure {
        let mut diagnostics = Diagnostics::default();
        for error in errors {
            diagnostics.push(error);
        }
        diagnostics::show(&Report::new(self.sources.clone(), diagnostics));
        Failure::Reported
    }

    /// Where the value under these keys is written.
    pub fn span_of(&self, keys: &[&str]) -> Span {
        self.node(keys).map_or_else(|| self.span(self.part(keys)), |node| node.span)
    }

    /// Where each item of the array under these keys is written.
    pub fn item_spans(&self, keys: &[&str]) -> Vec<Span> {
        if let Some(list) = self.node(keys) {
            return list.items().unwrap_or_default().iter().map(|item| item.span).collect();
        }
        let items: Vec<&RawValue> = serde_json::from_str(self.part(keys)).unwrap_or_default();
        items.iter().map(|item| self.span(item.get())).collect()
    }

    fn node(&self, keys: &[&str]) -> Option<&Node> {
        Some(keys.iter().fold(self.tree.as_ref()?, |map, key| map.get(key).unwrap_or(map)))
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

    fn parse_yaml(&mut self) -> Result<Json, Vec<Diagnostic>> {
        let mut diagnostics = Diagnostics::default();
        self.tree =
            yaml::parse(self.file, self.text(), &mut diagnostics).filter(|_| !diagnostics.has_errors());
        let errors = || Report::new(self.sources.clone(), diagnostics).diagnostics().to_vec();
        self.tree.as_ref().map(Node::to_json).ok_or_else(errors)
    }
}
