//! The catalog's errors: the built-in ones, what it changes of them, and its own.

use std::collections::HashMap;

use toolcat_spec::envelope::{COMMON_DETAILS, ERROR_FIELDS};
use toolcat_spec::{Builtin, ErrorId};

use super::reader::{Fields, Reader};
use super::schema::{SchemaReader, Types};
use super::text::{check_known, placeholder_names};
use crate::keys;
use crate::model::{ErrorDef, JsonType, Schema, Text, TypeHome};
use crate::source::Span;
use crate::yaml::{Entry, Node};

/// An error before it takes what it leaves out from the refusal that it stands for. A limit that
/// names a plain error settles which refusal that is, so this is known only after every manifest.
#[derive(Default)]
struct Draft {
    code: String,
    span: Option<Span>,
    builtin: Option<Builtin>,
    http_status: Option<u16>,
    retryable: Option<bool>,
    retry_safe: Option<bool>,
    description: Option<Text>,
    message: Option<Text>,
    hint: Option<Text>,
    details: Vec<(String, Schema)>,
    uses: Vec<(Span, Giver)>,
}

/// What gives an error, and so which placeholders it can fill.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Giver {
    Handler,
    Backend,
    Requirement,
    Server(Builtin),
}

pub(crate) struct Errors {
    drafts: Vec<Draft>,
    /// By code.
    positions: HashMap<String, usize>,
}

impl Errors {
    pub fn read(reader: &mut Reader, types: &mut Types, node: Option<&Node>, lower_case: bool) -> Self {
        let code = |builtin: Builtin| {
            if lower_case { builtin.code().to_lowercase() } else { builtin.code().to_owned() }
        };
        let builtin = |builtin| Draft { code: code(builtin), builtin: Some(builtin), ..Draft::default() };
        let mut errors = Self { drafts: Builtin::ALL.map(builtin).into(), positions: HashMap::new() };
        for entry in reader.map(node, "errors") {
            errors.declare(reader, types, entry);
        }
        for (at, draft) in errors.drafts.iter().enumerate() {
            errors.positions.entry(draft.code.clone()).or_insert(at);
        }
        errors
    }

    fn declare(&mut self, reader: &mut Reader, types: &mut Types, entry: &Entry) {
        reader.check_name(&entry.key, entry.key_span, "an error", "_-.");
        let mut draft = Draft { code: entry.key.to_string(), span: Some(entry.key_span), ..Draft::default() };
        let mut replaced =
            Builtin::ALL.into_iter().find(|builtin| builtin.code().eq_ignore_ascii_case(&entry.key));
        if let Some(fields) = reader.fields(&entry.value, "an error", keys::ERROR) {
            let builtin =
                |reader: &mut Reader, node: &Node| reader.choice(node, &Builtin::ALL.map(|b| (b.code(), b)));
            let named = ["replaces", "extends"].map(|key| reader.optional(&fields, key, builtin));
            let mut kinds =
                [replaced.filter(|it| !it.is_free_code()), named[0], named[1]].into_iter().flatten();
            draft.builtin = kinds.next();
            if kinds.any(|other| Some(other) != draft.builtin) {
                reader
                    .error(
                        "conflict",
                        entry.key_span,
                        format!("`{}` stands for two built-in errors", entry.key),
                    )
                    .help("an error has a built-in code, or `replaces` one, or `extends` one");
            }
            replaced = replaced.filter(|it| !it.is_free_code()).or(named[0]).or(replaced);
            draft.read(reader, types, &fields);
        }
        let Some(builtin) = replaced else { return self.drafts.push(draft) };
        let slot = &mut self.drafts[builtin.id().0];
        if let Some(first) = slot.span {
            reader
                .error("duplicate-name", entry.key_span, format!("`{}` is replaced twice", builtin.code()))
                .related(first, "first replaced here")
                .help("make one of them `extends`, and name it in the limit that gives it");
            return self.drafts.push(draft);
        }
        if draft.code == builtin.code() && !builtin.is_free_code() {
            draft.code = std::mem::take(&mut slot.code);
        }
        *slot = draft;
    }

    /// The error that a node names. A built-in one also answers to its usual code.
    pub fn named(&mut self, reader: &mut Reader, node: &Node, giver: Giver) -> Option<ErrorId> {
        let code = reader.string(node)?;
        let usual = || Builtin::ALL.iter().position(|builtin| builtin.code() == code);
        let Some(at) = self.positions.get(&code).copied().or_else(usual) else {
            reader.unknown(&code, node.span, "error", self.drafts.iter().map(|draft| draft.code.as_str()));
            return None;
        };
        let draft = &mut self.drafts[at];
        draft.uses.push((node.span, giver));
        if let Giver::Server(builtin) = giver {
            draft.builtin.get_or_insert(builtin);
        }
        Some(ErrorId(at))
    }

    /// The names of an error's details.
    pub fn details(&self, id: ErrorId) -> impl Iterator<Item = &str> {
        self.drafts[id.0].details.iter().map(|(name, _)| name.as_str())
    }

    /// The status that an error stands for. It is settled once every manifest's limits are read.
    pub fn http_status(&self, id: ErrorId) -> u16 {
        self.drafts[id.0].status()
    }

    /// The error that a limit names, or else the built-in one.
    pub fn refusal(&mut self, reader: &mut Reader, node: Option<&Node>, builtin: Builtin) -> ErrorId {
        node.and_then(|node| self.named(reader, node, Giver::Server(builtin))).unwrap_or(builtin.id())
    }

    pub fn finish(mut self, reader: &mut Reader) -> Vec<ErrorDef> {
        // An error with a free code is the catalog's own if a manifest names it. Otherwise it rewords the built-in one.
        for (draft, builtin) in self.drafts.iter_mut().zip(Builtin::ALL) {
            if draft.uses.is_empty() && draft.details.is_empty() {
                draft.builtin.get_or_insert(builtin);
            }
        }
        self.drafts.into_iter().map(|draft| draft.finish(reader)).collect()
    }
}

impl Draft {
    fn read(&mut self, reader: &mut Reader, types: &mut Types, fields: &Fields<'_>) {
        let status = reader.optional(fields, "http_status", |reader, node| reader.number_in(node, 400, 599));
        self.http_status = status.and_then(|status| status.try_into().ok());
        self.retryable = reader.optional(fields, "retryable", Reader::boolean);
        self.retry_safe = reader.optional(fields, "retry_safe", Reader::boolean);
        self.description = reader.optional(fields, "description", Reader::text);
        self.hint = reader.optional(fields, "hint", Reader::template);
        // A message that is faulty is not also missing.
        let blank = Text { span: None, source: String::new(), translations: Vec::new() };
        self.message = fields.get("message").map(|node| reader.template(node).unwrap_or(blank));
        for entry in reader.map(fields.get("details"), "schemas") {
            let schema = SchemaReader::read(reader, types, &entry.value, TypeHome::Shared, false);
            let mirrored = ERROR_FIELDS
                .iter()
                .find(|field| !field.required && field.name != "hint" && *field.name == *entry.key);
            if COMMON_DETAILS.contains(&&*entry.key) {
                reader
                    .error("conflict", entry.key_span, format!("every error has the detail `{}`", entry.key))
                    .help("give this one another name");
            } else if let Some(field) = mirrored
                && schema.types() != JsonType::named(field.json_type).map(|json_type| vec![json_type])
            {
                reader
                    .error(
                        "conflict",
                        entry.key_span,
                        format!("`{}` is also a field of the error object", field.name),
                    )
                    .help(format!("give it `type: {}`, or another name", field.json_type));
            }
            self.details.push((entry.key.to_string(), schema));
        }
    }

    fn status(&self) -> u16 {
        self.http_status.or(self.builtin.map(Builtin::http_status)).unwrap_or(400)
    }

    fn finish(self, reader: &mut Reader) -> ErrorDef {
        let http_status = self.status();
        let inherited = |part| {
            self.builtin.map(|builtin| reader.wording.text(&format!("error.{}.{part}", builtin.code())))
        };
        let retryable = self.retryable.unwrap_or(self.builtin.is_some_and(Builtin::retryable));
        let plain_hint =
            || reader.wording.text(if retryable { "error.retryable.hint" } else { "error.final.hint" });
        let hint = self.hint.or_else(|| inherited("hint")).unwrap_or_else(plain_hint);
        let description = self.description.or_else(|| inherited("description"));
        let message = self.message.or_else(|| inherited("message")).unwrap_or_else(|| {
            reader
                .error(
                    "missing-key",
                    self.span.unwrap_or_default(),
                    format!("the error `{}` needs `message`", self.code),
                )
                .help("add a line such as `message: This shelf is closed.`");
            hint.clone()
        });
        let error = ErrorDef {
            code: self.code,
            builtin: self.builtin,
            http_status,
            retryable,
            retry_safe: self.retry_safe,
            description,
            message,
            hint,
            details: self.details,
        };
        check_placeholders(reader, &error, self.span.unwrap_or_default(), &self.uses);
        error
    }
}

/// Holds that whatever gives an error can fill its texts and supply its details.
fn check_placeholders(reader: &mut Reader, error: &ErrorDef, span: Span, uses: &[(Span, Giver)]) {
    let details: Vec<_> = error.details.iter().map(|(name, _)| name.as_str()).collect();
    let fills = |giver| match giver {
        Giver::Handler => details.clone(),
        Giver::Backend => {
            // For a rate, the server has a sentence that needs neither figure.
            let rate =
                if error.builtin == Some(Builtin::RateLimited) { &["limit", "window"][..] } else { &[] };
            [&details[..], &["wait", "problems", "timeout"], rate].concat()
        }
        Giver::Requirement => vec!["inputs"],
        Giver::Server(builtin) => [builtin.placeholders(), builtin.details()].concat(),
    };
    let used = [Giver::Requirement, Giver::Backend]
        .into_iter()
        .find(|giver| uses.iter().any(|used| used.1 == *giver));
    let own = error.builtin.map_or(used.unwrap_or(Giver::Handler), Giver::Server);
    let has_details = matches!(own, Giver::Handler | Giver::Backend);
    if !has_details && !details.is_empty() {
        reader
            .error(
                "conflict",
                span,
                format!("the server gives `{}` itself, so nothing supplies its `details`", error.code),
            )
            .help("remove `details`, or declare another error for handlers to return");
        return;
    }
    let otherwise = if has_details { "declare it under `details`" } else { "use one that the server fills" };
    if [&error.message, &error.hint].map(|text| check_known(reader, text, &fills(own), otherwise))
        != [true; 2]
    {
        return;
    }
    for (span, giver) in uses {
        let mut names = placeholder_names(&error.message).chain(placeholder_names(&error.hint));
        if let Some(name) = names.find(|name| !fills(*giver).contains(name)) {
            reader
                .error(
                    "placeholder",
                    *span,
                    format!("`{}` says `{{{name}}}`, which nothing fills here", error.code),
                )
                .help("name another error, or give this one a message and a hint without it");
        }
    }
}
