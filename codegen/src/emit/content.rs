//! Resources and prompts as the server takes them.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde_json::Value;
use toolcat_spec::locale::{Piece, pieces};
use toolcat_spec::{ContentSpec, Kind};

use super::docs;
use crate::json::Json;
use crate::model::{Body, Catalog, Schema, Tool};

/// The entry of a resource or a prompt in its list.
pub(super) fn entry(catalog: &Catalog, tool: &Tool, language: usize) -> Json {
    let (content, mut entry) = (&tool.content, Json::Object(Vec::new()));
    let texts = [
        (if content.is_template() { "uriTemplate" } else { "uri" }, content.uri.as_deref()),
        ("name", Some(tool.wire_name())),
        ("title", tool.title.as_ref().map(|title| title.get(language))),
        ("description", Some(&docs::description(catalog, tool, language))),
        ("mimeType", content.mime_type.as_deref()),
    ];
    texts.into_iter().for_each(|(key, text)| text.into_iter().for_each(|text| entry.set(key, text)));
    if tool.kind == Kind::Prompt {
        let argument = |(name, schema): (&str, &Schema)| {
            let mut argument = Json::object([("name", name.into())]);
            for key in ["title", "description"] {
                let text = schema.conjuncts(&catalog.types).into_iter().find_map(|part| part.text(key));
                text.into_iter().for_each(|text| argument.set(key, text.get(language)));
            }
            let parts = tool.input.conjuncts(&catalog.types);
            argument.set("required", parts.iter().any(|part| part.required().any(|own| own == name)));
            argument
        };
        entry.set("arguments", Json::array(tool.input.all_properties(&catalog.types).map(argument)));
    }
    entry
}

pub(super) fn spec(catalog: &Catalog, tool: &Tool) -> ContentSpec {
    let choices = |(name, schema): (&str, &Schema)| {
        let parts = schema.with_parts(&catalog.types);
        let listed = parts.iter().flat_map(|part| {
            part.value("enum").map_or(&[][..], Json::items).iter().chain(part.value("const"))
        });
        let text = |value: &Json| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
        let values = Vec::from_iter(listed.filter(|value| **value != Json::Null).map(text));
        (!values.is_empty()).then(|| (name.to_owned(), values))
    };
    ContentSpec {
        uri: tool.content.uri.clone(),
        mime_type: tool.content.mime_type.clone(),
        meta: tool.content.meta.as_ref().map(Json::to_value).unwrap_or_default(),
        choices: tool.input.all_properties(&catalog.types).filter_map(choices).collect(),
        completed: tool.content.completed.clone(),
    }
}

/// The arguments that the questions or the static text show, each with its default.
pub(super) fn shown(catalog: &Catalog, tool: &Tool) -> Vec<(String, Value)> {
    let in_text = tool
        .content
        .template()
        .into_iter()
        .flat_map(|text| pieces(&text.source))
        .filter_map(Piece::placeholder);
    let names = std::collections::BTreeSet::from_iter(
        tool.questions.iter().flat_map(|it| it.placeholders()).chain(in_text),
    );
    let with_default = |name: &str| {
        let parts = tool.argument(name, &catalog.types)?.conjuncts(&catalog.types);
        Some((
            name.to_owned(),
            parts.iter().find_map(|part| part.value("default")).map(Json::to_value).unwrap_or_default(),
        ))
    };
    names.into_iter().filter_map(with_default).collect()
}

/// The lines of the bundle's `contents` for a static resource or prompt.
pub(super) fn lines<'a>(catalog: &Catalog, tool: &'a Tool) -> impl Iterator<Item = String> + use<'a> {
    let block = |language: usize| {
        Some(match tool.content.body.as_ref()? {
            Body::Inline(text) | Body::Files(text) => {
                serde_json::json!({"type": "text", "text": text.written_in(language)?})
            }
            Body::Bytes(files) => {
                let blob = STANDARD.encode(files.get(language)?.as_ref()?);
                serde_json::json!({"type": "resource", "resource": {"uri": "", "mimeType": tool.content.mime_type, "blob": blob}})
            }
        })
    };
    (0..catalog.locales.len())
        .map(move |language| block(language).map(|block| block.to_string()).unwrap_or_default())
}
