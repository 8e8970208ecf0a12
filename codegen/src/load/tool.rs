//! One manifest.

use toolcat_spec::{Binding, Effect, ErrorId};

use super::Loader;
use super::errors::{Giver, check_known};
use super::reader::{Fields, Reader, flag, one_or_many, shortened, whole_number};
use super::schema::SchemaReader;
use super::text::placeholders;
use crate::json::Json;
use crate::model::{Constant, ConstantValue, Example, JsonType, Keyword, Schema, Text, Tool, TypeHome};
use crate::yaml::{Entry, Node};

const KEYS: &[&str] = &[
    "name",
    "title",
    "description",
    "effect",
    "input",
    "output",
    "errors",
    "http",
    "examples",
    "status",
    "deprecated",
    "lint",
    "visibility",
    "endpoints",
    "tags",
    "scopes",
    "concurrency",
    "queue",
    "backoff",
    "timeout",
    "timeout_error",
    "rate",
    "rate_per",
    "credits",
    "spends",
    "paging",
    "requires",
    "constants",
    "annotations",
    "icons",
    "_meta",
    "schemas",
    "publish",
];

pub(super) const EFFECTS: [(&str, Effect); 3] =
    [("read", Effect::Read), ("write", Effect::Write), ("destructive", Effect::Destructive)];

/// A tool, with what the checks across manifests need of its source.
pub(super) struct Manifest {
    pub tool: Tool,
    /// The endpoints that it keeps itself to.
    pub endpoints: Option<Node>,
    /// The input and the output of each example.
    pub example_nodes: Vec<(Node, Option<Node>)>,
    /// Whether reading it gave an error, so that a check of its examples could mislead.
    pub faulty: bool,
}

impl Loader {
    /// Reads a manifest. `given_name` is that of a built-in tool, which the catalog chooses.
    pub(super) fn manifest(
        &mut self,
        path: &str,
        root: &Node,
        given_name: Option<&Node>,
    ) -> Option<Manifest> {
        let errors = self.reader.diagnostics.count();
        let fields = self.reader.fields(root, "a manifest", KEYS)?;
        let name_node = given_name.or_else(|| self.reader.required(&fields, "name", file_stem(path)));
        let name = name_node.and_then(|node| self.reader.tool_name(node));
        let description = self.reader.required(&fields, "description", "Finds books by title.");
        let description = description.and_then(|node| self.reader.text(node));
        // The rest is read even without a name, so that one run reports every error.
        let name = name.unwrap_or_else(|| file_stem(path).to_owned());

        let mut is = |key, [off, on]: [&'static str; 2]| {
            self.reader
                .optional(&fields, key, |reader, node| reader.choice(node, &[(off, false), (on, true)]))
                == Some(true)
        };
        let planned = is("status", ["available", "planned"]);
        let internal = is("visibility", ["public", "internal"]);
        let exact = is("schemas", ["implied", "exact"]);
        let published_as_written = is("publish", ["portable", "as_written"]);

        let no_arguments = Schema { span: fields.span, ..Schema::default() };
        let mut input =
            self.object(fields.get("input"), TypeHome::Input(name.clone()), exact).unwrap_or(no_arguments);
        self.close_root(&mut input);
        let mut output = self.object(fields.get("output"), TypeHome::Output(name.clone()), exact);

        let stated_effect =
            self.reader.optional(&fields, "effect", |reader, node| reader.choice(node, &EFFECTS));
        let effect = stated_effect.unwrap_or(Effect::Destructive);
        let annotations = self.reader.annotations(&fields, stated_effect);
        let settings = self.defaults.clone().overridden(&mut self.reader, &fields);
        let mut limits = self.tool_limits(&name, &fields, &settings, effect, &input);
        limits.paging = fields.get("paging").and_then(|node| self.paging(node, &mut input, output.as_mut()));
        let (examples, example_nodes) =
            one_or_many(fields.get("examples")).iter().filter_map(|node| self.reader.example(node)).unzip();

        let deprecation = self.reader.optional(&fields, "deprecated", Reader::deprecation);
        let (deprecated, deprecation_note) = deprecation.unwrap_or_default();

        let http = fields.get("http");
        let mut tool = Tool {
            span: name_node.map_or(fields.span, |node| node.span),
            manifest: path.to_owned(),
            group: None,
            title: self.reader.optional(&fields, "title", Reader::text),
            description: description.unwrap_or_else(|| self.reader.wording.text("")),
            tags: self.reader.optional(&fields, "tags", Reader::strings).unwrap_or_default(),
            planned,
            deprecated,
            deprecation_note,
            lint_exceptions: self.reader.optional(&fields, "lint", Reader::tool_lint).unwrap_or_default(),
            internal,
            binding: if given_name.is_some() { Binding::Account } else { Binding::Handler },
            effect,
            idempotent: effect == Effect::Read
                || annotations.contains(&("idempotentHint".into(), true.into())),
            scopes: settings.scopes,
            limits,
            work_unit: settings.work_unit,
            constants: self.reader.constants(fields.get("constants")),
            input,
            output,
            published_as_written,
            errors: self.declared_errors(fields.get("errors").filter(|_| http.is_none())),
            examples,
            annotations,
            extras: self.reader.extras(&fields),
            name,
        };
        if let Some(http) = http {
            self.bind(&mut tool, &fields, http);
        }
        let faulty = self.reader.diagnostics.count() > errors;
        Some(Manifest { tool, endpoints: fields.get("endpoints").cloned(), example_nodes, faulty })
    }

    /// An input or output schema, whose root is an object.
    fn object(&mut self, node: Option<&Node>, home: TypeHome, exact: bool) -> Option<Schema> {
        let node = node.filter(|node| !node.is_null())?;
        let first_local = self.types.defs.len();
        let mut schema = SchemaReader::read(&mut self.reader, &mut self.types, node, home, exact);
        self.check_references(first_local, &mut schema);

        let mut conjuncts = vec![&schema];
        while let Some(part) = conjuncts.pop() {
            if part.is_false || part.types().is_some_and(|types| !types.contains(&JsonType::Object)) {
                self.reader
                    .error("not-an-object", node.span, "MCP needs the root of this schema to be an object")
                    .help("make the value a field: `properties: {result: …}`");
                return None;
            }
            let parts =
                part.parts(&self.types.defs).filter(|(keyword, _)| ["$ref", "allOf"].contains(keyword));
            conjuncts.extend(parts.map(|(_, part)| part));
        }
        if schema.get("type").is_some() {
            schema.set("type", Keyword::Value("object".into()));
        } else {
            schema.keywords.insert(0, ("type".into(), Keyword::Value("object".into())));
        }
        Some(schema)
    }

    /// An input that lists no arguments takes none, unless it says otherwise.
    fn close_root(&self, input: &mut Schema) {
        input.set("type", Keyword::Value("object".into()));
        let says_more =
            |part: &&Schema| part.get("properties").is_some() || part.states_extra_keys() || part.exact;
        if !input.with_parts(&self.types.defs).iter().any(says_more) {
            input.set("properties", Keyword::Map(Vec::new()));
        }
    }

    fn declared_errors(&mut self, node: Option<&Node>) -> Vec<ErrorId> {
        let mut ids = Vec::new();
        for item in one_or_many(node) {
            ids.extend(
                self.errors.named(&mut self.reader, item, Giver::Handler).filter(|id| !ids.contains(id)),
            );
        }
        ids
    }
}

pub(super) fn file_stem(path: &str) -> &str {
    let name = path.rsplit('/').next().unwrap_or(path);
    name.rsplit_once('.').map_or(name, |(stem, _)| stem)
}

impl Reader {
    fn tool_name(&mut self, node: &Node) -> Option<String> {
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
    fn deprecation(&mut self, node: &Node) -> Option<(bool, Option<Text>)> {
        if let Some(flag) = flag(node) {
            return Some((flag, None));
        }
        let note = self.template(node)?;
        check_known(self, &note, &[], "this note can name only a tool, as `{tool:name}`; `{{` is a brace");
        Some((true, Some(note).filter(|note| !note.source.is_empty())))
    }

    /// MCP's annotations, with the hints that the effect stands for.
    fn annotations(&mut self, manifest: &Fields<'_>, effect: Option<Effect>) -> Vec<(String, Json)> {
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

    fn extras(&mut self, manifest: &Fields<'_>) -> Vec<(String, Json)> {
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

    fn example(&mut self, node: &Node) -> Option<(Example, (Node, Option<Node>))> {
        let fields = self.fields(node, "an example", &["title", "input", "output"])?;
        let input = fields.get("input").filter(|node| !node.is_null());
        let example = Example {
            title: self.optional(&fields, "title", Self::text),
            input: input.map_or(Json::Object(Vec::new()), Node::to_json),
            output: fields.get("output").map(Node::to_json),
        };
        Some((example, (input.unwrap_or(node).clone(), fields.get("output").cloned())))
    }

    fn constants(&mut self, node: Option<&Node>) -> Vec<Constant> {
        self.map(node, "constants").iter().filter_map(|entry| self.constant(entry)).collect()
    }

    fn constant(&mut self, entry: &Entry) -> Option<Constant> {
        self.check_name(&entry.key, entry.key_span, "a constant", "_");
        let fields = self.fields(&entry.value, "a constant", &["value", "text"])?;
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
