//! `http`: the request that a tool makes of a REST back end.

mod auth;
mod backends;
mod defaults;
mod parameters;
mod request_line;
mod statuses;

use toolcat_spec::http::{ArgumentDefault, BackendSpec, Body, BodyFormat, HttpBinding};
use toolcat_spec::{Binding, Builtin, PagingBy};

pub use self::backends::default_env;
pub(super) use self::backends::{Backend, read_backends};
use self::parameters::Place;
pub(super) use self::parameters::media_type;
use super::errors::Errors;
use super::manifest::Manifest;
use super::reader::{Fields, Reader, is_word, shortened};
use super::schema::Types;
use crate::keys;
use crate::model::{JsonType, Schema, Tool};
use crate::source::Span;
use crate::yaml::Node;

const FORMATS: [(&str, BodyFormat); 5] = [
    ("json", BodyFormat::Json),
    ("form", BodyFormat::Form),
    ("multipart", BodyFormat::Multipart),
    ("text", BodyFormat::Text),
    ("binary", BodyFormat::Binary),
];

/// Reads one tool's binding against its input.
struct Binder<'a> {
    reader: &'a mut Reader,
    types: &'a Types,
    errors: &'a mut Errors,
    backends: &'a [Backend],
    input: &'a Schema,
    arguments: Vec<String>,
    /// The argument that `idempotency` has added. It is sent only where the binding names it.
    added_key: Option<String>,
    defaults: Vec<ArgumentDefault>,
}

/// Binds a tool as its manifest's `http` says, and gives it the errors that statuses stand for.
/// A limit in any manifest can change an error's status, so all must have been read.
pub(super) fn bind(
    reader: &mut Reader,
    types: &Types,
    errors: &mut Errors,
    backends: &[Backend],
    Manifest { tool, http, faulty, .. }: &mut Manifest,
) {
    let Some((node, declared)) = http.take() else { return };
    let diagnostics = reader.diagnostics.count();
    let arguments = tool.input.all_properties(&types.defs).map(|(name, _)| name.to_owned()).collect();
    let defaults = defaults::of(&tool.input, &types.defs);
    let added_key = tool.limits.idempotency.as_ref().filter(|it| it.is_added).map(|it| it.argument.clone());
    let binder =
        Binder { reader, types, errors, backends, input: &tool.input, arguments, added_key, defaults };
    let binding = binder.binding(tool, &node, declared.as_ref());
    *faulty |= reader.diagnostics.count() > diagnostics;
    let Some(binding) = binding else { return };
    let mut errors: Vec<_> = binding.errors.iter().map(|rule| rule.error).collect();
    if !binding.errors.iter().any(|rule| rule.statuses == (429, 429) && rule.when.is_empty()) {
        errors.push(Builtin::RateLimited.id());
    }
    for error in errors {
        if !tool.errors.contains(&error) {
            tool.errors.push(error);
        }
    }
    tool.binding = Binding::Http(Box::new(binding));
}

impl Binder<'_> {
    fn binding(mut self, tool: &Tool, node: &Node, declared: Option<&Node>) -> Option<HttpBinding> {
        let (reader, backends) = (&mut *self.reader, self.backends);
        let (fields, line) = if node.entries().is_some() {
            let fields = reader.fields(node, "`http`", keys::HTTP)?;
            let line = reader.required(&fields, "request", "GET /books/{id}");
            (fields, line)
        } else {
            (Fields::default(), Some(node))
        };
        let names = backends.iter().map(|backend| backend.spec.name.as_str());
        let backend =
            reader.optional(&fields, "backend", |reader, node| reader.lookup(node, "backend", names));
        let backend = backend.unwrap_or(0);
        let spec = backends[backend].spec.clone();

        let errors = self.reader.diagnostics.count();
        let request = line.and_then(|line| self.request_line(line, fields.get("path")));
        let (method, path, mut query) = request.unwrap_or_default();
        if let Some(line) = line {
            query.iter().for_each(|parameter| self.refuse_own_query(&parameter.name, line.span, &spec));
        }
        query.extend(self.query(fields.get("query"), &spec));
        let mut binding = HttpBinding {
            backend,
            method,
            path,
            query,
            headers: self.headers(fields.get("headers"), &spec),
            trims: tool.output.as_ref().is_some_and(|output| !output.exact),
            errors: self.status_rules(fields.get("errors"), declared, backend),
            ..HttpBinding::default()
        };
        let body_has_defaults = self.body(&mut binding, fields.get("body"));
        binding.result = fields.get("result").and_then(|node| self.result(node, tool));
        let by_page = tool.limits.paging.as_ref().filter(|paging| paging.by == PagingBy::Page);
        binding.more_field =
            by_page.filter(|_| binding.result.is_some()).map(|paging| paging.more_field.clone());
        if self.reader.diagnostics.count() == errors {
            self.check_unplaced(&binding, &spec, line?.span);
        }
        self.defaults.retain(|default| {
            body_has_defaults || !default.path[0].as_deref().is_some_and(|name| is_in_body(&binding, name))
        });
        Some(HttpBinding { defaults: self.defaults, ..binding })
    }

    /// Gives the binding its body, and says whether defaults are filled in there.
    fn body(&mut self, binding: &mut HttpBinding, node: Option<&Node>) -> bool {
        // In a patch, a field that is left out means "leave it as it is".
        let has_defaults = binding.method != "PATCH";
        let plain = |format: BodyFormat| Body {
            format,
            media_type: format.media_type().into(),
            argument: None,
            fields: Vec::new(),
        };
        let Some(node) = node else {
            let parts = self.input.with_parts(&self.types.defs);
            let is_open = |part: &&Schema| {
                part.extra_keys_rule().is_some_and(|rule| !rule.is_false)
                    || part.get("patternProperties").is_some()
            };
            let has_more = parts.iter().any(is_open) || self.unplaced(binding).next().is_some();
            let takes_body = ["POST", "PUT", "PATCH"].contains(&&*binding.method);
            binding.body = (takes_body && has_more).then(|| plain(BodyFormat::Json));
            return has_defaults;
        };
        if is_word(node, "none") {
            return true;
        }
        let reader = &mut *self.reader;
        let fields = node.entries().and_then(|_| reader.fields(node, "`body`", keys::BODY));
        let format = fields.as_ref().map_or(Some(node), |fields| fields.get("format"));
        let format = format.map_or(Some(BodyFormat::Json), |node| reader.choice(node, &FORMATS));
        let (Some(format), fields) = (format, fields.unwrap_or_default()) else { return true };
        let has_defaults = reader.optional(&fields, "defaults", Reader::boolean).unwrap_or(has_defaults);
        let mut body = plain(format);
        body.media_type = reader.optional(&fields, "type", media_type).unwrap_or(body.media_type);
        body.argument = fields.get("argument").and_then(|node| self.body_argument(node, format));
        let place = match format {
            BodyFormat::Json => Some(Place::Json),
            BodyFormat::Form => Some(Place::Form),
            BodyFormat::Multipart => Some(Place::Multipart),
            BodyFormat::Text | BodyFormat::Binary => None,
        };
        let reader = &mut *self.reader;
        match (place, fields.get("argument"), fields.entry("fields")) {
            (_, Some(_), Some(entry)) => {
                reader
                    .error("conflict", entry.key_span, "a body is either one `argument` or made of `fields`")
                    .help("remove one of the two");
            }
            (None, None, _) => {
                reader
                    .error("missing-key", node.span, "a body of this format needs `argument`")
                    .help("name the string that it is: `body: {format: text, argument: content}`");
            }
            (Some(place), None, _) => {
                body.fields =
                    self.parameters(fields.get("fields"), place).into_iter().map(|read| read.0).collect();
            }
            (_, Some(_), None) => {}
        }
        binding.body = Some(body);
        has_defaults
    }

    fn body_argument(&mut self, node: &Node, format: BodyFormat) -> Option<String> {
        let name = self.argument(node)?;
        let needed = match format {
            BodyFormat::Json => return Some(name),
            BodyFormat::Form | BodyFormat::Multipart => JsonType::Object,
            BodyFormat::Text | BodyFormat::Binary => JsonType::String,
        };
        let types = &self.types.defs;
        let (_, schema) = self.input.all_properties(types).find(|(own, _)| *own == name)?;
        let mut stated = schema.conjuncts(types).into_iter().filter_map(Schema::types);
        if stated.any(|types| !types.contains(&needed)) {
            self.reader
                .error(
                    "conflict",
                    node.span,
                    format!("a body of this format needs `type: {}`", needed.name()),
                )
                .related(schema.span, "the argument has another type")
                .help("change the argument's type, or write `format: json`");
        }
        Some(name)
    }

    fn result(&mut self, node: &Node, tool: &Tool) -> Option<String> {
        let (reader, types) = (&mut *self.reader, self.types);
        let name = reader.string(node)?;
        let fields =
            || tool.output.iter().flat_map(|output| output.all_properties(&types.defs)).map(|field| field.0);
        if fields().all(|field| field != name) {
            let known = reader.candidates(fields());
            reader
                .error("unknown-property", node.span, format!("`output` has no field `{}`", shortened(&name)))
                .suggest(&name, known, "add it to the `properties` of `output`");
        }
        Some(name)
    }

    /// An argument that goes by its own name must not meet a parameter of that name.
    fn unplaced(&self, binding: &HttpBinding) -> std::vec::IntoIter<String> {
        let is_unplaced = |name: &&String| !binding.places(name) && self.added_key.as_ref() != Some(name);
        Vec::from_iter(self.arguments.iter().filter(is_unplaced).cloned()).into_iter()
    }

    fn check_unplaced(&mut self, binding: &HttpBinding, backend: &BackendSpec, span: Span) {
        let body = binding.body_of_fields();
        let named = body.map_or(&binding.query, |body| &body.fields);
        for name in self.unplaced(binding) {
            let is_credential = body.is_none() && backend.own_query().any(|own| own == name);
            if is_credential || named.iter().any(|parameter| parameter.name == *name) {
                self.reader
                    .error(
                        "conflict",
                        span,
                        format!("the argument `{name}` would go where another value has its name"),
                    )
                    .help("give it a place of its own, under `query`, `headers` or `body`");
            }
        }
    }

    fn argument(&mut self, node: &Node) -> Option<String> {
        let name = self.reader.string(node)?;
        self.argument_named(&name, node.span)
    }

    fn argument_named(&mut self, name: &str, span: Span) -> Option<String> {
        let known = self.arguments.iter().map(String::as_str);
        self.reader.lookup_name(name, span, "argument", known).map(|_| name.to_owned())
    }
}

fn is_in_body(binding: &HttpBinding, argument: &str) -> bool {
    binding.body.as_ref().is_some_and(|body| match &body.argument {
        Some(whole) => whole == argument,
        None => {
            !binding.places(argument) || body.fields.iter().any(|field| field.argument() == Some(argument))
        }
    })
}
