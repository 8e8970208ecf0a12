//! An operation's parameters and body, as a tool's input and its binding.

use std::collections::HashSet;

use heck::ToSnakeCase;
use toolcat_codegen::json::Json;
use toolcat_codegen::schema::Direction;
use toolcat_spec::http::{Auth, is_header_name, is_reserved_header};

use super::document::{Operation, entries, is_set, items, text};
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
        let (names, properties, required, others) = Default::default();
        Self { types, usage, operation, names, properties, required, others, http: Json::Object(Vec::new()) }
    }

    /// The input and the keys of the binding. The error is why the operation cannot be mapped.
    pub fn convert(mut self, auth: &Auth) -> Result<(Option<Json>, Json), String> {
        let [path, mut query, headers] = self.parameters(auth)?;
        let body = self.body()?;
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
        Ok(((!input.entries().is_empty()).then_some(input), self.http))
    }

    /// Adds an argument under this name, or else under one that says its place, and gives the name.
    pub fn add_argument(&mut self, name: &str, place: &str, schema: Json, is_required: bool) -> String {
        // Dropping these would change what the name says, as in `created<`, or leave nothing of it.
        let needs_spelling = !name.is_ascii() || name.contains(['<', '>', '=', '!', '+']);
        let name = if needs_spelling { &toolcat_codegen::emit::rust::words(name) } else { name };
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
    fn parameters(&mut self, auth: &Auth) -> Result<[Vec<Placed>; 3], String> {
        let declared = self.declared_parameters()?;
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
            match (&*place.to_ascii_lowercase(), auth) {
                ("path", _) => {}
                ("query", Auth::Query(own)) | ("header", Auth::Header(own)) if is_one_of(&[own]) => {}
                // OpenAPI says that these are ignored, and the client sets the last two.
                ("header", _)
                    if is_one_of(&["accept", "content-type", "authorization", "content-length", "host"]) => {}
                ("query", _) => placed[1].push(self.parameter(name, "query", parameter)),
                ("header", _) if is_header_name(name) && !is_reserved_header(name) => {
                    placed[2].push(self.parameter(name, "header", parameter));
                }
                (place, _) if is_set(parameter, "required") => {
                    return Err(format!(
                        "it needs the {place} parameter `{name}`, which no argument can fill"
                    ));
                }
                _ => self.types.repairs.note_part(Repair::DroppedParameter, self.usage.owner, name),
            }
        }
        Ok(placed)
    }

    /// The name, the place and the object of each. The operation's own replaces its path's.
    fn declared_parameters(&self) -> Result<Vec<(&'a str, &'a str, &'a Json)>, String> {
        let Operation { item, source, .. } = self.operation;
        let mut declared = Vec::new();
        for parameter in items(item, "parameters").iter().chain(items(source, "parameters")) {
            let parameter = self.types.document.resolved(parameter)?;
            let (name, place) = text(parameter, "name")
                .zip(text(parameter, "in"))
                .ok_or("a parameter lacks `name` or `in`")?;
            declared.push((name, place, parameter));
        }
        let mut seen = HashSet::new();
        declared.reverse();
        declared.retain(|&(name, place, _)| seen.insert((name, place)));
        declared.reverse();
        Ok(declared)
    }

    fn parameter(&mut self, name: &str, place: &str, parameter: &'a Json) -> Placed {
        let content = entries(parameter, "content").first();
        let source = parameter.get("schema").or_else(|| content?.1.get("schema"));
        let mut schema = source.map_or_else(string, |source| self.types.convert(source, self.usage));
        describe(&mut schema, parameter);
        let keys = match content {
            Some((media_type, _)) if toolcat_spec::http::is_json(media_type) => {
                vec![("style", "json".into())]
            }
            _ => style(
                parameter,
                if place == "query" { "form" } else { "simple" },
                source.is_none_or(|it| self.is_scalar(it)),
            ),
        };
        let wanted = if place == "header" { name.to_snake_case() } else { name.to_owned() };
        let argument =
            self.add_argument(&wanted, place, schema, place == "path" || is_set(parameter, "required"));
        Placed { name: name.to_owned(), argument, keys }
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
