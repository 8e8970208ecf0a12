//! What the site's script needs to build a form for a call, and to send it.

use std::collections::BTreeSet;

use toolcat_spec::Endpoint;

use super::snippets;
use super::view::View;
use crate::json::Json;
use crate::model::{Catalog, JsonType, Schema, Tool};

/// An object is typed as JSON if it lies deeper than this, or is nested and has more fields than that.
const MAX_DEPTH: usize = 3;
const MAX_NESTED_FIELDS: usize = 16;

/// The keywords that a form's controls use.
const KEYWORDS: [&str; 3] = ["default", "writeOnly", "x-mcp-header"];

/// The call of a tool at these endpoints, as JSON. The form starts with `arguments` in it.
pub fn call(catalog: &Catalog, tool: &Tool, endpoints: &[&Endpoint], arguments: Option<&Json>) -> String {
    let mut call = Json::object([("method", snippets::method(tool.kind).into())]);
    match &tool.content.uri {
        Some(uri) => call.set("uri", uri.as_str()),
        None => call.set("name", tool.wire_name()),
    }
    call.set("paths", Json::array(endpoints.iter().map(|endpoint| endpoint.path.as_str())));
    call.set("schema", form(catalog, &tool.input, 0));
    call.set("example", arguments.map_or_else(|| "{}".to_owned(), Json::to_string).as_str());
    call.to_string()
}

/// A schema with no references and no unions. A value without a `type` is typed as JSON.
fn form(catalog: &Catalog, schema: &Schema, depth: usize) -> Json {
    let view = View::whole(catalog, &[schema]);
    let keyword = |name| Some((name, view.parts.iter().find_map(|part| part.value(name))?.clone()));
    let mut form = Json::object(KEYWORDS.into_iter().filter_map(keyword));
    let mut types = view.json_types(catalog);
    types.retain(|json_type| *json_type != JsonType::Null);
    let fields =
        || view.parts.iter().flat_map(|part| part.map("properties")).filter(|field| !field.1.is_false);
    let is_small = || depth < MAX_DEPTH && (1..=MAX_NESTED_FIELDS).contains(&fields().count());
    if let Some(values) = view.parts.iter().find_map(|part| part.listed_values()) {
        form.set("enum", Json::Array(values.to_vec()));
    } else if depth == 0 || (types == [JsonType::Object] && view.variants.is_empty() && is_small()) {
        // The fields of a choice among arguments are all offered, as none of them is required.
        let choices = View::whole(catalog, &view.variants);
        let all = fields().chain(choices.parts.iter().flat_map(|part| part.map("properties")));
        let mut seen = BTreeSet::new();
        let distinct = all.filter(|(name, _)| seen.insert(name));
        let properties = distinct.map(|(name, field)| (name, self::form(catalog, field, depth + 1)));
        form.set("properties", Json::object(properties));
        form.set("required", Json::array(view.parts.iter().flat_map(|part| part.required())));
    } else if let [only] = types[..] {
        form.set("type", only.name());
    }
    form
}
