//! Finds a back end's own words for a refusal, in the forms that APIs commonly have.

use serde_json::Value;
use toolcat_spec::http::HttpBinding;
use toolcat_spec::pointer::{escape, unescape};
use toolcat_spec::text::cut;

use crate::InvalidArgument;

const MAX_CHARS: usize = 500;
const MAX_REASONS: usize = 10;

/// The fields that hold a sentence, the most telling first.
const SENTENCES: [&str; 12] = [
    "detail",
    "message",
    "error_description",
    "msg",
    "error_message",
    "errorMessage",
    "error",
    "reason",
    "description",
    "title",
    "error_summary",
    "code",
];

/// The fields that hold further errors: in a list, or by the name of their field.
const HOLDERS: [&str; 11] = [
    "error",
    "errors",
    "detail",
    "details",
    "message",
    "errorMessages",
    "invalid-params",
    "invalid_params",
    "violations",
    "validation_errors",
    "status",
];

/// The fields in which an error says what it is about.
const SUBJECTS: [&str; 9] = [
    "/loc",
    "/field",
    "/param",
    "/pointer",
    "/source/pointer",
    "/source/parameter",
    "/property",
    "/path",
    "/name",
];

/// Each with the path of the argument that it is about, if that can be told.
pub(super) fn read(body: &Value, binding: &HttpBinding, arguments: &Value) -> Vec<InvalidArgument> {
    let mut search = Search { binding, arguments, found: Vec::new() };
    match body {
        // A page, or a long text, is a proxy's or a stack trace.
        Value::String(text) if text.trim_start().starts_with(['<', '{']) || text.len() > 4 * MAX_CHARS => {}
        _ => search.visit(body, &[], 0),
    }
    // Django's form has only the names of fields.
    if let Some(fields) = body.as_object().filter(|_| search.found.is_empty()) {
        for (name, words) in fields.iter().filter(|(_, words)| words.get(0).is_some_and(Value::is_string)) {
            search.visit(words, std::slice::from_ref(name), 1);
        }
    }
    search.found
}

struct Search<'a> {
    binding: &'a HttpBinding,
    arguments: &'a Value,
    found: Vec<InvalidArgument>,
}

impl Search<'_> {
    fn visit(&mut self, error: &Value, subject: &[String], depth: usize) {
        match error {
            _ if depth > 4 || self.found.len() >= MAX_REASONS => {}
            Value::String(text) => self.add(subject, text),
            Value::Array(errors) => errors.iter().for_each(|error| self.visit(error, subject, depth + 1)),
            Value::Object(fields) => {
                // At the top, `path` is that of the request and `name` that of the exception.
                let own =
                    SUBJECTS.iter().filter(|_| depth > 0).find_map(|pointer| steps(error.pointer(pointer)?));
                let subject = own.as_deref().unwrap_or(subject);
                let sentence = SENTENCES
                    .iter()
                    .find_map(|name| fields.get(*name)?.as_str().filter(|text| !text.trim().is_empty()));
                sentence.into_iter().for_each(|text| self.add(subject, text));
                let before = self.found.len();
                for inner in
                    HOLDERS.iter().filter_map(|name| fields.get(*name)).filter(|inner| !inner.is_string())
                {
                    self.visit(inner, subject, depth + 1);
                }
                if depth > 0 && sentence.is_none() && self.found.len() == before {
                    for (name, words) in fields {
                        self.visit(words, &[subject, &split(name)].concat(), depth + 1);
                    }
                }
            }
            _ => {}
        }
    }

    fn add(&mut self, subject: &[String], text: &str) {
        let words = text.split(|character: char| character.is_whitespace() || character.is_control());
        let line = Vec::from_iter(words.filter(|word| !word.is_empty()).take(MAX_CHARS)).join(" ");
        let reason = match (self.argument(subject), subject.last()) {
            (None, Some(name)) => InvalidArgument::new("", cut(&format!("{name}: {line}"), MAX_CHARS)),
            (path, _) => InvalidArgument::new(path.unwrap_or_default(), cut(&line, MAX_CHARS)),
        };
        if !line.is_empty() && !self.found.contains(&reason) {
            self.found.push(reason);
        }
    }

    /// The JSON Pointer of the argument that a part of the request has come from.
    fn argument(&self, subject: &[String]) -> Option<String> {
        let binding = self.binding;
        // FastAPI starts with the place.
        let (place, subject) = match subject {
            [place, rest @ ..]
                if ["body", "query", "path", "header"].contains(&&**place) && !rest.is_empty() =>
            {
                (&**place, rest)
            }
            _ => ("", subject),
        };
        let (name, rest) = subject.split_first()?;
        let in_place = match place {
            "body" => binding.body.as_ref().map_or(&[][..], |body| &body.fields),
            "query" => &binding.query,
            "header" => &binding.headers,
            _ => &[],
        };
        let others = binding.parameters().filter(|_| ["", "path"].contains(&place));
        let named = in_place.iter().chain(others).find(|parameter| parameter.name.eq_ignore_ascii_case(name));
        let whole = binding.body.as_ref().and_then(|body| body.argument.as_deref());
        let (argument, rest) = match (named, whole) {
            (Some(parameter), _) => (parameter.argument()?, rest),
            (None, Some(whole))
                if place == "body" || (place.is_empty() && self.arguments[whole].get(name).is_some()) =>
            {
                (whole, subject)
            }
            _ if place != "header" && (!place.is_empty() || self.arguments.get(name).is_some()) => {
                (&**name, rest)
            }
            _ => return None,
        };
        let (mut path, mut value) = (format!("/{}", escape(&cut(argument, 64))), &self.arguments[argument]);
        // Pydantic also names the branch of a union, which is no step. The last step may be what is missing.
        for (at, step) in rest.iter().enumerate() {
            let inner = value.get(step).or_else(|| value.get(step.parse::<usize>().ok()?));
            if inner.is_some() || (at + 1 == rest.len() && value.is_object()) {
                path += &format!("/{}", escape(&cut(step, 64)));
                value = inner.unwrap_or(&Value::Null);
            }
        }
        Some(path)
    }
}

/// `["body", "items", 0]`, `#/items/0` or `items[0].name`.
fn steps(subject: &Value) -> Option<Vec<String>> {
    match subject {
        Value::String(text) => Some(split(text)),
        Value::Array(steps) => Some(
            steps.iter().map(|step| step.as_str().map_or_else(|| step.to_string(), str::to_owned)).collect(),
        ),
        _ => None,
    }
}

fn split(text: &str) -> Vec<String> {
    text.split(['/', '.', '[', ']']).filter(|step| !["", "#", "$"].contains(step)).map(unescape).collect()
}
