//! The values that only a manifest holds: its name, annotations, examples and constants.

use toolcat_spec::Effect;

use super::reader::{Fields, Reader, flag, one_or_many, shortened, whole_number};
use super::text::{check_known, placeholders};
use crate::json::Json;
use crate::keys;
use crate::model::{Constant, ConstantValue, Example, Text};
use crate::yaml::{Entry, Node};

impl Reader {
    pub(super) fn tool_name(&mut self, node: &Node) -> Option<String> {
        let name = self.string(node)?;
        let allowed = name.chars().all(|c| c.is_ascii_alphanumeric() || "_-.".contains(c));
        if !allowed || name.len() > 128 || name.trim_matches('.').is_empty() {
            self.error(
                "invalid-name",
                node.span,
                format!("`{}` cannot be the name of a tool", shortened(&name)),
            )
            .help("MCP allows 1 to 128 ASCII letters, digits, `_`, `-` and `.`; put other text in `title`");
            return None;
        }
        Some(name)
    }

    /// Whether a tool is deprecated, and what to do instead.
    pub(super) fn deprecation(&mut self, node: &Node) -> Option<(bool, Option<Text>)> {
        if let Some(flag) = flag(node) {
            return Some((flag, None));
        }
        let note = self.template(node)?;
        check_known(self, &note, &[], "this note can name only a tool, as `{tool:name}`; `{{` is a brace");
        Some((true, Some(note).filter(|note| !note.source.is_empty())))
    }

    /// MCP's annotations, with the hints that the effect stands for.
    pub(super) fn annotations(
        &mut self,
        manifest: &Fields<'_>,
        effect: Option<Effect>,
    ) -> Vec<(String, Json)> {
        let mut annotations = Json::Object(Vec::new());
        if let Some(effect) = effect {
            annotations.set("readOnlyHint", effect == Effect::Read);
            if effect != Effect::Read {
                annotations.set("destructiveHint", effect == Effect::Destructive);
            }
        }
        let effect_is_faulty = effect.is_none() && manifest.get("effect").is_some();
        let effect = effect.unwrap_or(Effect::Destructive);
        for Entry { key, value, .. } in self.map(manifest.get("annotations"), "annotations") {
            let read = match &**key {
                "title" => self.string(value).map(Json::from),
                "readOnlyHint" | "destructiveHint" | "idempotentHint" | "openWorldHint" => {
                    self.boolean(value).map(Json::from)
                }
                _ => Some(value.to_json()),
            };
            let Some(read) = read else { continue };
            let implied = match &**key {
                "readOnlyHint" => Some(effect == Effect::Read),
                // MCP gives this hint a meaning only on a tool that is not read-only.
                "destructiveHint" if effect != Effect::Read => Some(effect == Effect::Destructive),
                _ => None,
            };
            if !effect_is_faulty && implied.is_some_and(|implied| read != implied.into()) {
                self.error("conflict", value.span, format!("`{key}` disagrees with the tool's `effect`"))
                    .help("set `effect` to `read`, `write` or `destructive`, and remove this hint");
            }
            annotations.set(key, read);
        }
        annotations.entries().to_vec()
    }

    pub(super) fn extras(&mut self, manifest: &Fields<'_>) -> Vec<(String, Json)> {
        for icon in one_or_many(manifest.get("icons")) {
            if icon.get("src").and_then(Node::text).is_none() {
                self.expected::<()>(icon, "an icon", "write `{src: https://example.com/icon.png}`");
            }
        }
        let icons = Json::array(one_or_many(manifest.get("icons")).iter().map(Node::to_json));
        let meta = self
            .map(manifest.get("_meta"), "values")
            .iter()
            .map(|entry| (&*entry.key, entry.value.to_json()));
        let extras = [("icons", icons), ("_meta", Json::object(meta))].into_iter();
        extras
            .filter(|(key, _)| manifest.get(key).is_some())
            .map(|(key, value)| (key.to_owned(), value))
            .collect()
    }

    pub(super) fn example(&mut self, node: &Node) -> Option<(Example, (Node, Option<Node>))> {
        let fields = self.fields(node, "an example", keys::EXAMPLE)?;
        let input = fields.get("input").filter(|node| !node.is_null());
        let example = Example {
            title: self.optional(&fields, "title", Self::text),
            input: input.map_or(Json::Object(Vec::new()), Node::to_json),
            output: fields.get("output").map(Node::to_json),
        };
        Some((example, (input.unwrap_or(node).clone(), fields.get("output").cloned())))
    }

    pub(super) fn constants(&mut self, node: Option<&Node>) -> Vec<Constant> {
        self.map(node, "constants").iter().filter_map(|entry| self.constant(entry)).collect()
    }

    fn constant(&mut self, entry: &Entry) -> Option<Constant> {
        self.check_name(&entry.key, entry.key_span, "a constant", "_");
        let fields = self.fields(&entry.value, "a constant", keys::CONSTANT)?;
        let value = self.required(&fields, "value", "10m").and_then(|node| {
            match node.text().and_then(whole_number) {
                Some(number) => Some(ConstantValue::Number(number)),
                None => self.duration(node).map(ConstantValue::Duration),
            }
        });
        let text_node = self.required(&fields, "text", "The link expires after {value}.")?;
        let text = self.template(text_node)?;
        if check_known(self, &text, &["value"], "a constant's text has")
            && !placeholders(&text.source).contains("{value}")
        {
            self.error("placeholder", text_node.span, "this sentence does not state the constant")
                .help("write `{value}` where the figure goes, so that it stands once");
        }
        Some(Constant { name: entry.key.to_string(), value: value?, text })
    }
}
