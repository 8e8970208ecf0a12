//! The manifest of one operation.

use toolcat_codegen::internal::json::Json;
use toolcat_codegen::internal::schema::Direction;
use toolcat_spec::http::{METHODS, is_json};

use super::document::{MAX_HOPS, Operation, is_set, items, text};
use super::examples;
use super::request::{Converted, Request};
use super::security::Security;
use super::types::{Types, Use};
use crate::import::repairs::Repair;

/// The field of an output that holds a response which is not an object.
const RESULT: &str = "result";

/// What holds for every operation of a document.
pub struct Common<'c> {
    pub security: &'c Security<'c>,
    /// The back end's name, unless it is the catalog's default one.
    pub backend: Option<&'c str>,
}

/// The manifest, and the arguments that stand for parameters. The error is why the operation cannot be
/// mapped.
pub fn manifest<'a>(
    operation: &Operation<'a>,
    name: &str,
    has_output: bool,
    common: &Common<'_>,
    types: &mut Types<'a, '_>,
) -> Result<(Json, Vec<String>), String> {
    let line = request_line(operation, types.document.root)?;
    let Converted { input, mut http, samples, parameters } =
        Request::new(types, name, operation).convert(common.security)?;
    common.backend.into_iter().for_each(|backend| http.set("backend", backend));
    let (output, sample) = output(operation, name, types, &mut http, has_output).unzip();
    let examples = samples.examples(input.as_ref(), sample.flatten());

    let source = operation.source;
    let (summary, details) = (text(source, "summary"), text(source, "description"));
    let description = match (summary, details.or(text(operation.item, "description"))) {
        // Many hosts give a model no title, and many descriptions only add to their summary.
        (Some(summary), Some(details)) if !details.contains(summary.trim_end_matches('.')) => {
            format!("{summary}\n\n{details}")
        }
        (_, Some(only)) | (Some(only), None) => only.to_owned(),
        (None, None) => {
            types.repairs.note(Repair::MissingDescription, name);
            name.to_owned()
        }
    };
    let is_read = ["GET", "HEAD"].contains(&&*operation.method);
    let mut tags: Vec<_> = operation.tags().collect();
    tags.dedup();
    let keys = [
        ("name", Some(name.into())),
        ("title", summary.filter(|summary| *summary != description).map(Json::from)),
        ("description", Some(description.as_str().into())),
        ("effect", Some(if is_read { "read" } else { "destructive" }.into())),
        ("deprecated", is_set(source, "deprecated").then_some(true.into())),
        ("tags", (tags.len() > 1).then(|| Json::array(tags))),
        ("http", Some(binding(line, &http))),
        ("input", input),
        ("output", output),
        ("examples", examples),
    ];
    Ok((Json::object(keys.into_iter().filter_map(|(key, value)| Some((key, value?)))), parameters))
}

/// Lets a call leave out a required parameter that has a default, which the server then sends.
pub fn rely_on_defaults(manifest: &mut Json, parameters: &[String]) {
    let Some(input) = manifest.get_mut("input") else { return };
    let has_default = |name: &str| {
        let default = input.get("properties").and_then(|all| all.get(name)?.get("default"));
        default.is_some_and(|default| *default != Json::Null) && parameters.iter().any(|own| own == name)
    };
    let required = items(input, "required").iter().filter(|name| !name.as_str().is_some_and(has_default));
    match Vec::from_iter(required.cloned()) {
        required if required.is_empty() => _ = input.remove("required"),
        required => input.set("required", Json::Array(required)),
    }
}

/// A binding with these keys, in its short form if it has none.
pub fn binding(line: Json, keys: &Json) -> Json {
    match keys.entries() {
        [] => line,
        keys => Json::object([("request".to_owned(), line)].into_iter().chain(keys.iter().cloned())),
    }
}

fn request_line(operation: &Operation<'_>, root: &Json) -> Result<Json, String> {
    let Operation { method, path, item, source } = operation;
    if !METHODS.contains(&&**method) {
        return Err(format!("a binding cannot use the method {method}"));
    }
    let urls = |holder| {
        let urls = items(holder, "servers").iter().filter_map(|server| text(server, "url"));
        Vec::from_iter(
            urls.map(|url| url.split_once("//").map_or(url, |(_, rest)| rest).trim_end_matches('/')),
        )
    };
    let own = [source, item].into_iter().map(|holder| urls(holder)).find(|urls| !urls.is_empty());
    if own.is_some_and(|own| urls(root).first().is_some_and(|main| !own.contains(main))) {
        return Err("it has a server of its own: bind it by hand, to one of `backends`".to_owned());
    }
    // Some documents tell operations of one path apart by a fragment, which is never sent.
    let path = path.split('#').next().unwrap_or(path).replace("/:", "/%3A");
    Ok(format!("{method} {path}").into())
}

/// The schema of the operation's successes, if they are JSON, and an example of one.
fn output<'a>(
    operation: &Operation<'a>,
    name: &str,
    types: &mut Types<'a, '_>,
    http: &mut Json,
    is_wanted: bool,
) -> Option<(Json, Option<Json>)> {
    let responses = types.document.entries(operation.source, "responses");
    let of_class = |class: char| responses.iter().filter(move |(status, _)| status.starts_with(class));
    if of_class('2').next().is_none() && of_class('3').next().is_some() {
        types.repairs.note(Repair::OnlyRedirects, name);
    }
    let (mut schemas, mut may_be_empty, mut sample) = (Vec::new(), false, None);
    for (_, response) in of_class('2').filter(|_| is_wanted && operation.method != "HEAD") {
        let content = types.document.entries(types.document.resolved(response).ok()?, "content");
        may_be_empty |= content.is_empty();
        if !content.is_empty() {
            // Springdoc writes `*/*` for JSON.
            let json = content.iter().find(|(media_type, _)| is_json(media_type) || media_type == "*/*")?;
            let schema = json.1.get("schema").filter(|schema| text(schema, "format") != Some("binary"))?;
            sample = sample.or_else(|| Some(examples::of(types.document, &json.1).first()?.1.clone()));
            schemas.extend((!schemas.contains(&schema)).then_some(schema));
        }
    }
    let are_objects = schemas.iter().all(|schema| is_object(schema, types, 0));
    let usage = Use { owner: name, direction: Direction::Output };
    let mut branches: Vec<_> = schemas.into_iter().map(|schema| types.convert(schema, usage)).collect();
    if are_objects && may_be_empty && !branches.is_empty() {
        branches.push(Json::object([("maxProperties", 0.into())]));
    }
    let schema =
        if branches.len() > 1 { Json::object([("anyOf", Json::Array(branches))]) } else { branches.pop()? };
    if are_objects {
        return Some((schema, sample));
    }
    http.set("result", RESULT);
    let required = (!may_be_empty).then(|| ("required", Json::array([RESULT])));
    let wrapped = |value| Json::object([(RESULT, value)]);
    Some((Json::object(required.into_iter().chain([("properties", wrapped(schema))])), sample.map(wrapped)))
}

/// Whether every value of a schema is an object.
pub fn is_object<'a>(schema: &'a Json, types: &Types<'a, '_>, depth: usize) -> bool {
    let parts = types.conjuncts(schema);
    let says_so = |part: &&'a Json| match part.get("type") {
        Some(name) => name.as_str() == Some("object"),
        None => {
            let branches = || items(part, "oneOf").iter().chain(items(part, "anyOf"));
            let is_union = branches().next().is_some() && depth < MAX_HOPS / 8;
            part.get("properties").is_some()
                || (is_union && branches().all(|it| is_object(it, types, depth + 1)))
        }
    };
    parts.iter().any(says_so) && !parts.iter().any(|part| is_set(part, "nullable"))
}
