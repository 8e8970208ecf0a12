//! `server.json`, which lists a remote server in the MCP registry.

use super::{File, docs};
use crate::json::Json;
use crate::model::{Catalog, Registry, public};

const SCHEMA: &str = "https://static.modelcontextprotocol.io/schemas/2025-12-11/server.schema.json";

/// The file, if the catalog has a public address and a description that is short enough.
pub(super) fn file(catalog: &Catalog) -> Option<File> {
    let url = catalog.url.as_ref()?;
    let host = url.strip_prefix("https://")?.split(['/', ':']).next()?.to_ascii_lowercase();
    let labels = Vec::from_iter(host.rsplit('.'));
    let is_label =
        |label: &&str| !label.is_empty() && label.chars().all(|c| c.is_ascii_alphanumeric() || c == '-');
    let is_private =
        labels[0].parse::<u8>().is_ok() || ["localhost", "local", "internal"].contains(&labels[0]);
    if labels.len() < 2 || is_private || !labels.iter().all(is_label) {
        return None;
    }
    let fits = |text: &String| (1..=Registry::MAX_CHARS).contains(&text.chars().count());
    let description = catalog.registry.description.clone().or_else(|| {
        let whole = docs::plain(&catalog.description.as_ref()?.source);
        Some(whole.split_inclusive(". ").next()?.trim().to_owned()).filter(fits)
    });
    let name =
        catalog.registry.name.clone().unwrap_or_else(|| format!("{}/{}", labels.join("."), catalog.name));
    let mut json = Json::object([("$schema", SCHEMA.into()), ("name", name.into())]);
    catalog
        .title
        .iter()
        .map(|title| title.source.clone())
        .filter(fits)
        .for_each(|title| json.set("title", title));
    json.set("description", description?);
    json.set("version", catalog.version.as_str());
    let remote = |endpoint: &toolcat_spec::Endpoint| {
        let mut remote = Json::object([
            ("type", "streamable-http".into()),
            ("url", [url, &*endpoint.path].concat().into()),
        ]);
        if let Some(access) = catalog.site.access.filter(|access| access.tokens) {
            let header = [
                ("name", "Authorization".into()),
                ("description", "`Bearer`, a space and an access token".into()),
                ("isRequired", (!access.oauth).into()),
                ("isSecret", true.into()),
            ];
            remote.set("headers", Json::array([Json::object(header)]));
        }
        remote
    };
    let remotes = Vec::from_iter(public::endpoints(catalog).into_iter().map(remote));
    (!remotes.is_empty()).then(|| {
        json.set("remotes", Json::Array(remotes));
        File::new("server.json", format!("{json:#}\n"))
    })
}
