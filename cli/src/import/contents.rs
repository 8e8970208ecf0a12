//! Imports the resources and the prompts that an MCP server lists. Each needs a handler, as its tools do.

use std::collections::HashSet;

use toolcat_codegen::internal::json::Json;
use toolcat_codegen::internal::load_texts;
use toolcat_codegen::internal::report::Severity;
use toolcat_spec::{Kind, UriTemplate};

use super::repairs::{Repair, Repairs};
use super::target::{self, Target};
use super::update::ImportedTool;
use super::{Prefix, manifest, names};

/// The key of each list in a result.
const LISTS: [(&str, Kind); 3] =
    [("resources", Kind::Resource), ("resourceTemplates", Kind::Resource), ("prompts", Kind::Prompt)];

/// The entries in a result, or in a whole response.
pub fn entries(document: &Json) -> Vec<(Kind, &Json)> {
    let result = document.get("result").unwrap_or(document);
    let list =
        |(key, kind)| result.get(key).map_or(&[][..], Json::items).iter().map(move |entry| (kind, entry));
    LISTS.into_iter().flat_map(list).collect()
}

/// Their manifests, but for those that the loader would refuse.
pub fn convert(
    document: &Json,
    prefix: &Prefix,
    target: &mut Target,
    repairs: &mut Repairs,
) -> Vec<ImportedTool> {
    let (entries, mut all) = (entries(document), Vec::new());
    for kind in [Kind::Resource, Kind::Prompt] {
        let entries = Vec::from_iter(entries.iter().filter(|it| it.0 == kind).map(|it| it.1));
        let wanted =
            Vec::from_iter(entries.iter().map(|it| prefix.before(text(it, "name").unwrap_or(kind.noun()))));
        let start = kind.qualify("");
        let names =
            names::tool_names(&wanted, target.tools.keys().filter_map(|name| name.strip_prefix(&start)));
        for ((entry, wanted), own) in entries.into_iter().zip(wanted).zip(names) {
            let name = kind.qualify(&own);
            if own != wanted {
                repairs.note_part(Repair::Renamed, &name, format_args!("was {wanted}"));
            }
            if text(entry, "description").is_none() {
                repairs.note(Repair::MissingDescription, &name);
            }
            let path = target.path_for(&name, prefix.group());
            all.push(ImportedTool { manifest: manifest_of(entry, &own), name, path });
        }
    }
    without_refused(all, repairs)
}

fn text<'a>(entry: &'a Json, key: &str) -> Option<&'a str> {
    Some(entry.get(key)?.as_str()?.trim()).filter(|text| !text.is_empty())
}

fn manifest_of(entry: &Json, name: &str) -> Json {
    let uri = text(entry, "uriTemplate").or(text(entry, "uri")).map(template);
    let texts = [
        ("name", Some(name)),
        ("title", text(entry, "title")),
        ("uri", uri.as_deref()),
        ("mime_type", text(entry, "mimeType")),
        ("description", ["description", "title", "name"].into_iter().find_map(|key| text(entry, key))),
    ];
    let mut manifest = Json::object(texts.into_iter().filter_map(|(key, text)| Some((key, text?.into()))));
    let arguments = match uri.as_deref().map(UriTemplate::parse) {
        Some(Ok(template)) => {
            let is_required = |name: &str| template.required_names().any(|it| it == name);
            let argument =
                |name: &str| Json::object([("name", name.into()), ("required", is_required(name).into())]);
            template.names().map(argument).collect()
        }
        _ => entry.get("arguments").map_or(&[][..], Json::items).to_vec(),
    };
    input(&arguments).into_iter().for_each(|input| manifest.set("input", input));
    let extras =
        ["annotations", "icons", "_meta"].into_iter().filter(|key| uri.is_some() || *key != "annotations");
    for (key, value) in extras.filter_map(|key| Some((key, entry.get(key).filter(|it| **it != Json::Null)?)))
    {
        manifest.set(key, value.clone());
    }
    manifest
}

/// Some SDKs write `{path*}` for a variable that may hold a `/`.
fn template(uri: &str) -> String {
    let part = |part: &str| match part.split_once("*}") {
        Some((name, rest)) if name.starts_with(char::is_alphanumeric) => format!("+{name}}}{rest}"),
        _ => part.to_owned(),
    };
    Vec::from_iter(uri.split('{').map(part)).join("{")
}

/// The schema of a prompt's arguments, which are all texts.
fn input(arguments: &[Json]) -> Option<Json> {
    let named = || arguments.iter().filter_map(|it| Some((it.get("name")?.as_str()?, it)));
    let property = |(name, argument)| {
        let texts =
            ["title", "description"].into_iter().filter_map(|key| Some((key, text(argument, key)?.into())));
        (name, Json::object([("type", "string".into())].into_iter().chain(texts)))
    };
    let required =
        Vec::from_iter(named().filter(|it| it.1.get("required") == Some(&true.into())).map(|it| it.0));
    let required = (!required.is_empty()).then(|| ("required", Json::array(required)));
    named().next()?;
    Some(Json::object(required.into_iter().chain([("properties", Json::object(named().map(property)))])))
}

fn without_refused(mut all: Vec<ImportedTool>, repairs: &mut Repairs) -> Vec<ImportedTool> {
    let texts = all.iter().map(|it| (it.path.clone(), manifest::text(&it.path, &it.manifest)));
    let files = Vec::from_iter(texts.chain([("catalog.yaml".into(), target::new_catalog("trial"))]));
    let Some(report) = (!all.is_empty()).then(|| load_texts(&files).err()).flatten() else { return all };
    let mut refused = HashSet::new();
    for error in report.diagnostics().iter().filter(|it| it.severity == Severity::Error) {
        let path = &report.sources().get(error.span.file).path;
        if refused.insert(path) {
            repairs.note_part(Repair::LeftOut, path.trim_end_matches(".yaml"), &error.message);
        }
    }
    all.retain(|it| !refused.contains(&it.path));
    all
}
