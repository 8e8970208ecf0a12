//! `ui`: the MCP App that shows a tool's result.

use toolcat_spec::APP_MEDIA_TYPE;

use super::reader::{Fields, Reader, one_or_many};
use crate::json::Json;
use crate::keys;
use crate::model::{Content, Tool};
use crate::yaml::Node;

const ORIGINS: [(&str, &str); 3] =
    [("connect", "connectDomains"), ("load", "resourceDomains"), ("frames", "frameDomains")];

const PERMISSIONS: [(&str, &str); 4] = [
    ("camera", "camera"),
    ("microphone", "microphone"),
    ("geolocation", "geolocation"),
    ("clipboard_write", "clipboardWrite"),
];

impl Reader {
    /// Points the tool to its app, and gives that resource's content and its file.
    pub(super) fn app(&mut self, tool: &mut Tool, uri: String) -> Option<(Content, Node)> {
        let node = tool.written.get("ui")?.clone();
        // Any other map has a file for each language.
        let (fields, file) = if keys::UI.iter().any(|key| node.get(key.name).is_some()) {
            let fields = self.fields(&node, "`ui`", keys::UI)?;
            let file = self.required(&fields, "file", "ui/result.html")?;
            (fields, file)
        } else {
            (Fields::default(), &node)
        };
        let mut link = Json::object([("resourceUri", uri.as_str().into())]);
        if let Some(callers) = fields.get("callers") {
            let caller = |node| self.choice(node, &[("model", "model"), ("app", "app")]);
            link.set("visibility", Json::array(callers.one_or_many().iter().filter_map(caller)));
        }
        let mut extras = Json::Object(std::mem::take(&mut tool.extras));
        let mut meta = extras.remove("_meta").unwrap_or(Json::Object(Vec::new()));
        meta.set("ui", link);
        extras.set("_meta", meta);
        tool.extras = extras.entries().to_vec();

        let meta = Some(Json::object([("ui", self.security_policy(&fields))]));
        Some((
            Content { uri: Some(uri), mime_type: Some(APP_MEDIA_TYPE.into()), meta, ..Content::default() },
            file.clone(),
        ))
    }

    fn security_policy(&mut self, fields: &Fields<'_>) -> Json {
        let origins = ORIGINS.map(|(key, name)| {
            (name, Json::array(one_or_many(fields.get(key)).iter().filter_map(|node| self.origin(node))))
        });
        let mut policy = Json::object([("csp", Json::object(origins))]);
        if let Some(permissions) = fields.get("permissions") {
            let names = permissions.one_or_many().iter().filter_map(|node| self.choice(node, &PERMISSIONS));
            policy.set("permissions", Json::object(names.map(|name| (name, Json::Object(Vec::new())))));
        }
        self.optional(fields, "border", Self::boolean)
            .into_iter()
            .for_each(|border| policy.set("prefersBorder", border));
        policy
    }

    /// A host pastes it into a Content Security Policy, so it must hold nothing else.
    fn origin(&mut self, node: &Node) -> Option<String> {
        let is_origin = |text: &&str| {
            text.split_once("://").is_some_and(|(scheme, host)| {
                let host = host.strip_prefix("*.").unwrap_or(host);
                ["https", "wss", "http", "ws"].contains(&scheme)
                    && !host.is_empty()
                    && host.chars().all(|c| c.is_ascii_alphanumeric() || "-.:".contains(c))
            })
        };
        let origin = node.text().map(|text| text.trim_end_matches('/')).filter(is_origin).map(str::to_owned);
        origin.or_else(|| {
            self.expected(node, "an origin", "write one such as `https://api.example.com`, with no path")
        })
    }
}
