//! An operation's parameters and body, as a tool's input and its binding.

use heck::ToSnakeCase;
use toolcat_codegen::internal::json::Json;
use toolcat_codegen::internal::schema::Direction;
use toolcat_spec::http::{is_header_name, is_reserved_header};

use super::document::{Operation, is_set, items, text};
use super::examples::{self, Samples};
use super::security::Security;
use super::types::{Types, Use};
use crate::import::names::{Names, is_name_char};
use crate::import::repairs::Repair;

/// The longest name of an argument that every host takes.
const LONGEST_ARGUMENT: usize = 60;

/// A tool's input and its binding, in the making.
pub struct Request<'a, 't, 'r> {
    pub types: &'t mut Types<'a, 'r>,
    pub usage: Use<'t>,
    pub operation: &'t Operation<'a>,
    names: Names,
    properties: Vec<(String, Json)>,
    required: Vec<String>,
    /// What the input says of the arguments that it does not list.
    pub others: Option<Json>,
    /// The keys of the binding, but for `request`.
    http: Json,
    pub samples: Samples<'a>,
    parameters: Vec<String>,
}

/// What a [`Request`] comes to.
pub struct Converted<'a> {
    pub input: Option<Json>,
    /// The keys of the binding, but for `request`.
    pub http: Json,
    pub samples: Samples<'a>,
    /// The arguments that stand for parameters, and not for the body.
    pub parameters: Vec<String>,
}

/// A parameter of the binding: its name for the back end, its argument, and its further keys.
pub struct Placed {
    pub name: String,
    pub argument: String,
    pub keys: Vec<(&'static str, Json)>,
}

impl Placed {
    /// Whether the argument would get there with no word in the binding.
    pub fn is_plain(&self) -> bool {
        self.name == self.argument && self.keys.is_empty()
    }
}

/// Parameters as a binding writes them.
pub fn binding_parameters(parameters: Vec<Placed>) -> Json {
    if parameters.iter().all(Placed::is_plain) {
        return Json::array(parameters.into_iter().map(|parameter| parameter.name));
    }
    Json::object(parameters.into_iter().map(|Placed { name, argument, keys }| {
        let renamed = (name != argument).then(|| ("argument", argument.as_str().into()));
        (name, if keys.is_empty() { argument.into() } else { Json::object(renamed.into_iter().chain(keys)) })
    }))
}

impl<'a, 't, 'r> Request<'a, 't, 'r> {
    pub fn new(types: &'t mut Types<'a, 'r>, tool: &'t str, operation: &'t Operation<'a>) -> Self {
        let usage = Use { owner: tool, direction: Direction::Input };
        let (names, properties, required, others, samples, parameters) = Default::default();
        let http = Json::Object(Vec::new());
        Self { types, usage, operation, names, properties, required, others, http, samples, parameters }
    }

    /// The error is why the operation cannot be mapped.
    pub fn convert(mut self, security: &Security<'_>) -> Result<Converted<'a>, String> {
        let [path, mut query, headers] = self.parameters(security)?;
        let body = self.body(security)?;
        let has_fields = body.as_ref().is_some_and(|body| body.get("argument").is_none());
        let is_usual = ["POST", "PUT", "PATCH"].contains(&&*self.operation.method);
        if !has_fields && (!is_usual || body.is_some()) {
            query.retain(|parameter| !parameter.is_plain());
        }
        let path = path.into_iter().filter(|parameter| !parameter.is_plain()).collect();
        for (key, parameters) in [("path", path), ("query", query), ("headers", headers)] {
            if !Vec::is_empty(&parameters) {
                self.http.set(key, binding_parameters(parameters));
            }
        }
        match body.as_ref().map(Json::entries) {
            None => {}
            Some([]) if is_usual => {}
            Some([]) => self.http.set("body", "json"),
            Some([(only, format)]) if only == "format" => self.http.set("body", format.clone()),
            Some(keys) => self.http.set("body", Json::Object(keys.to_vec())),
        }
        let input = [
            ("required", (!self.required.is_empty()).then(|| Json::array(self.required))),
            ("additionalProperties", self.others),
            ("properties", (!self.properties.is_empty()).then_some(Json::Object(self.properties))),
        ];
        let input = Json::object(input.into_iter().filter_map(|(key, value)| Some((key, value?))));
        let input = (!input.entries().is_empty()).then_some(input);
        Ok(Converted { input, http: self.http, samples: self.samples, parameters: self.parameters })
    }

    /// Adds an argument under this name, or else under one that says its place, and gives the name.
    pub fn add_argument(&mut self, name: &str, place: &str, schema: Json, is_required: bool) -> String {
        // Dropping these would change what the name says, as in `created<`, or leave nothing of it.
        let needs_spelling = !name.is_ascii() || name.contains(['<', '>', '=', '!', '+']);
        let name = if needs_spelling { &toolcat_codegen::internal::emit::rust::words(name) } else { name };
        let words = name.split(|c| !is_name_char(c)).filter(|word| !word.is_empty());
        let mut name = words.collect::<Vec<_>>().join("_");
        name.truncate(LONGEST_ARGUMENT);
        if name.is_empty() || !self.names.take(&name) {
            name = self.names.claim(format!("{place}_{name}").trim_end_matches('_'));
        }
        self.required.extend(is_required.then(|| name.clone()));
        self.properties.push((name.clone(), schema));
        name
    }

    /// Those of the path, of the query and of the headers.
    fn parameters(&mut self, security: &Security<'_>) -> Result<[Vec<Placed>; 3], String> {
        let declared = self.types.document.parameters(self.operation.item, self.operation.source)?;
        let fixed_query = self.operation.path.split_once('?').map_or("", |(_, query)| query);
        let mut placed = [Vec::new(), Vec::new(), Vec::new()];
        for name in self.operation.path.split(['{', '}']).skip(1).step_by(2) {
            if placed[0].iter().all(|known: &Placed| known.name != name) {
                let parameter =
                    declared.iter().find(|other| other.0 == name && other.1.eq_ignore_ascii_case("path"));
                placed[0].push(self.parameter(name, "path", parameter.map_or(&Json::Null, |found| found.2)));
            }
        }
        for (name, place, parameter) in declared {
            let is_one_of = |names: &[&str]| names.iter().any(|other| other.eq_ignore_ascii_case(name));
            match &*place.to_ascii_lowercase() {
                "path" => {}
                _ if security.sends(name, place) => {}
                "query" if fixed_query.split('&').any(|pair| pair.split('=').next() == Some(name)) => {}
                // OpenAPI says that these are ignored, and the client sets the last two.
                "header"
                    if is_one_of(&["accept", "content-type", "authorization", "content-length", "host"]) => {}
                _ if security.is_secret(name, place) => {
                    self.types.repairs.note_part(Repair::DroppedCredential, self.usage.owner, name)
                }
                "query" => placed[1].push(self.parameter(name, "query", parameter)),
                "header" if is_header_name(name) && !is_reserved_header(name) => {
                    placed[2].push(self.parameter(name, "header", parameter));
                }
                place if is_set(parameter, "required") => {
                    return Err(format!(
                        "it needs the {place} parameter `{name}`, which no argument can fill"
                    ));
                }
                _ => self.types.repairs.note_part(Repair::DroppedParameter, self.usage.owner, name),
            }
        }
        Ok(placed)
    }

    fn parameter(&mut self, name: &str, place: &str, parameter: &'a Json) -> Placed {
        let content = self.types.document.entries(parameter, "content").first();
        let source = parameter.get("schema").or_else(|| content?.1.get("schema"));
        let mut schema = source.map_or_else(string, |source| self.types.convert(source, self.usage));
        describe(&mut schema, parameter);
        let examples = examples::of(self.types.document, parameter);
        let mut keys = match content {
            Some((media_type, _)) if toolcat_spec::http::is_json(media_type) => {
                vec![("style", "json".into())]
            }
            _ => style(
                parameter,
                if place == "query" { "form" } else { "simple" },
                source.is_none_or(|it| self.is_scalar(it)),
            ),
        };
        if place == "query" && is_set(parameter, "allowReserved") {
            keys.push(("allow_reserved", true.into()));
        }
        if place == "path" && keys.is_empty() && self.takes_slashes(name, parameter, &examples) {
            keys.push(("style", "encoded_path".into()));
        }
        let wanted = if place == "header" { name.to_snake_case() } else { name.to_owned() };
        let argument =
            self.add_argument(&wanted, place, schema, place == "path" || is_set(parameter, "required"));
        self.samples.parameters.extend(examples.first().map(|example| (argument.clone(), example.1)));
        self.parameters.push(argument.clone());
        Placed { name: name.to_owned(), argument, keys }
    }

    /// Whether the document points to a slash in the value of a path parameter.
    fn takes_slashes(&self, name: &str, parameter: &'a Json, examples: &[examples::Example<'_>]) -> bool {
        let has_slash = |value: &Json| value.as_str().is_some_and(|text| text.contains('/'));
        let says_so = |part: &&Json| {
            let description = text(part, "description").unwrap_or_default().to_ascii_lowercase();
            // `[^/]+` has a slash only to forbid it.
            let mut patterns = text(part, "pattern").unwrap_or_default().split("[^");
            let first = patterns.next();
            let after_negations = patterns.filter_map(|rest| Some(rest.split_once(']')?.1));
            items(part, "enum")
                .iter()
                .chain(items(part, "examples"))
                .chain(part.get("default"))
                .any(has_slash)
                || first.into_iter().chain(after_negations).any(|pattern| pattern.contains('/'))
                || ["x-multi-segment", "allowReserved"].iter().any(|key| is_set(part, key))
                || matches!(text(part, "format"), Some("path" | "file-path" | "uri" | "url"))
                || ["url-encoded", "url encoded", "can contain slash", "may contain slash"]
                    .iter()
                    .any(|it| description.contains(it))
        };
        let schemas = parameter.get("schema").map(|schema| self.types.conjuncts(schema)).unwrap_or_default();
        examples.iter().any(|example| has_slash(example.1))
            || matches!(name.to_snake_case().rsplit('_').next(), Some("path" | "filepath"))
            || schemas.iter().chain([&parameter]).any(says_so)
    }

    pub fn is_scalar(&self, schema: &'a Json) -> bool {
        let is_scalar =
            |part: &&Json| matches!(text(part, "type"), Some("string" | "integer" | "number" | "boolean"));
        self.types.conjuncts(schema).iter().any(is_scalar)
    }
}

pub fn string() -> Json {
    Json::object([("type", "string".into())])
}

/// Gives a schema what its parameter or its body says of it.
pub fn describe(schema: &mut Json, holder: &Json) {
    if !matches!(schema, Json::Object(_)) {
        *schema = Json::Object(Vec::new());
    }
    text(holder, "description").into_iter().for_each(|text| schema.set("description", text));
    if is_set(holder, "deprecated") {
        schema.set("deprecated", true);
    }
}

/// The `style` and `explode` of a parameter or an encoding, where they are not the usual ones.
pub fn style(holder: &Json, usual: &str, is_scalar: bool) -> Vec<(&'static str, Json)> {
    let style = text(holder, "style").map_or_else(|| usual.to_owned(), str::to_snake_case);
    let explode = holder
        .get("explode")
        .filter(|explode| !is_scalar && style != "deep_object" && **explode == Json::Bool(style != "form"));
    let style = (style != usual && (!is_scalar || usual != "form")).then(|| ("style", style.into()));
    style.into_iter().chain(explode.map(|explode| ("explode", explode.clone()))).collect()
}
