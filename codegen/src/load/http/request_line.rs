//! `GET /books/{id}`.

use percent_encoding::{AsciiSet, CONTROLS, percent_decode_str, utf8_percent_encode};
use toolcat_spec::http::{METHODS, Parameter, PathPiece, Source, Style};

use super::Binder;
use super::parameters::Place;
use crate::load::reader::{listed, shortened};
use crate::source::Span;
use crate::yaml::Node;

/// What a path cannot hold as it is written.
const ESCAPED: &AsciiSet = &CONTROLS.add(b' ').add(b'"').add(b'<').add(b'>').add(b'`').add(b'^').add(b'|');

impl Binder<'_> {
    /// The method, the path and the query. `described` is the binding's `path` key.
    pub(super) fn request_line(
        &mut self,
        node: &Node,
        described: Option<&Node>,
    ) -> Option<(String, Vec<PathPiece>, Vec<Parameter>)> {
        let errors = self.reader.diagnostics.count();
        let described = self.parameters(described, Place::Path);
        let reader = &mut *self.reader;
        let descriptions_are_read = reader.diagnostics.count() == errors;
        let Some((written, path)) = node.text().and_then(|text| text.trim().split_once(char::is_whitespace))
        else {
            return reader.expected(node, "a method and a path", "write one such as `GET /books/{id}`");
        };
        let method = written.to_ascii_uppercase();
        if !METHODS.contains(&&*method) {
            reader
                .error("invalid-value", node.span, format!("`{}` is not a method", shortened(written)))
                .suggest(&method, METHODS, format!("the methods are {}", listed(&METHODS)));
        }
        let (path, query) = path.trim_start().split_once('?').unwrap_or((path.trim_start(), ""));
        if let Some((problem, help)) = fault(path) {
            reader.error("invalid-path", node.span, problem).help(help);
            return None;
        }

        let mut pieces = Vec::new();
        for (at, text) in path.split(['{', '}']).enumerate().filter(|(_, text)| !text.is_empty()) {
            if at % 2 == 0 {
                pieces.push(PathPiece::Text(utf8_percent_encode(text, ESCAPED).to_string()));
                continue;
            }
            let parameter = match described.iter().find(|(parameter, _)| parameter.name == text) {
                Some((parameter, _)) => Some(parameter.clone()),
                None if !descriptions_are_read => None,
                None => self.argument_named(text, node.span).map(|name| Parameter::of(&name, Style::Simple)),
            };
            if let Some(argument) = parameter.as_ref().and_then(Parameter::argument) {
                self.check_always_given(argument, node.span);
            }
            pieces.extend(parameter.map(PathPiece::Placeholder));
        }
        let placeholders = || path.split(['{', '}']).skip(1).step_by(2);
        for (Parameter { name, .. }, span) in &described {
            if placeholders().all(|placeholder| placeholder != name) {
                self.reader
                    .error("placeholder", *span, format!("the path has no placeholder `{{{name}}}`"))
                    .suggest(name, placeholders(), "add it to the path, or remove this entry");
            }
        }
        let query = query.split('&').filter(|pair| !pair.is_empty());
        Some((method, pieces, query.filter_map(|pair| self.query_pair(pair, node.span)).collect()))
    }

    /// `beta=true`, or `q={query}`.
    fn query_pair(&mut self, pair: &str, span: Span) -> Option<Parameter> {
        let decoded =
            |text: &str| percent_decode_str(&text.replace('+', " ")).decode_utf8_lossy().into_owned();
        let (name, value) = pair.split_once('=').unwrap_or((pair, ""));
        let source = match value.strip_prefix('{').and_then(|value| value.strip_suffix('}')) {
            Some(argument) => Source::Argument(self.argument_named(argument, span)?),
            None if pair.contains(['{', '}', '#']) => {
                (self.reader.error("invalid-path", span, "in a query, a placeholder is a whole value"))
                    .help("write it as `?name={argument}`, and any other brace or `#` with `%`");
                return None;
            }
            None => Source::Value(decoded(value).into()),
        };
        Some(Parameter { source, ..Parameter::of(&decoded(name), Style::Form) })
    }

    fn check_always_given(&mut self, argument: &str, span: Span) {
        let parts = self.input.conjuncts(&self.types.defs);
        let is_required = parts.iter().any(|part| part.required().any(|name| name == argument));
        let has_default =
            self.defaults.iter().any(|default| matches!(&default.path[..], [Some(name)] if name == argument));
        if !is_required && !has_default {
            self.reader
                .error("conflict", span, format!("the path needs `{argument}`, which a call may leave out"))
                .help("add it to `required` in `input`, or give it a `default`");
        }
    }
}

/// What is wrong with a path, and how to fix it.
fn fault(path: &str) -> Option<(&'static str, &'static str)> {
    let braces: Vec<_> = path.matches(['{', '}']).collect();
    let is_dots = |segment: &str| matches!(&*segment.to_ascii_lowercase().replace("%2e", "."), "." | "..");
    Some(if path.contains("://") || path.starts_with("//") {
        (
            "a binding has a path, not an address",
            "start at the `/` after the host: the address comes from the environment",
        )
    } else if !path.starts_with('/') {
        ("a path starts with `/`", "write one such as `GET /books/{id}`")
    } else if braces.chunks(2).any(|pair| pair != ["{", "}"]) || path.contains("{}") {
        ("the braces of this path do not each hold a name", "write a placeholder as `{id}`")
    } else if path.contains(['#', '\\']) || path.split('/').any(is_dots) {
        ("a path cannot hold `#`, `\\`, or a segment `.` or `..`", "write the path that the back end serves")
    } else if path.contains("/:") {
        ("`:name` is no placeholder here", "write it as `{name}`, or a real colon as `%3A`")
    } else {
        return None;
    })
}
