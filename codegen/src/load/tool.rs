//! Reads one manifest.

use toolcat_spec::{Binding, Effect, ErrorId, Kind};

use super::errors::Giver;
use super::groups;
use super::loader::Loader;
use super::manifest::{EFFECTS, Manifest};
use super::reader::{Reader, one_or_many};
use super::schema::SchemaReader;
use crate::keys;
use crate::model::{Content, JsonType, Keyword, Schema, Tool, TypeHome};
use crate::source::Span;
use crate::yaml::{Entry, Node};

/// What the manifest of a supplied tool leaves out.
pub(super) struct Supplied<'a> {
    /// It is qualified already.
    pub name: String,
    /// What has asked for it.
    pub span: Span,
    pub kind: Kind,
    pub binding: Binding,
    /// The map that it inherits from, and the only keys that it takes from there.
    pub inherits: (&'a Node, &'a [&'a str]),
}

impl Loader {
    pub(super) fn manifest(
        &mut self,
        path: &str,
        root: &Node,
        supplied: Option<Supplied<'_>>,
    ) -> Option<Manifest> {
        let errors = self.reader.diagnostics.count();
        let kind = supplied.as_ref().map(|it| it.kind).or(Kind::of_path(path)).unwrap_or_default();
        let what = ["a manifest", "a resource", "a prompt", "a completion"][kind as usize];
        let own = self.reader.fields(root, what, keys::of(kind))?;
        for key in keys::of(kind).iter().filter(|key| key.is_only_inherited).map(|key| key.name) {
            if let Some(node) = own.get(key) {
                (self.reader.error("conflict", node.span, format!("only `defaults` can set `{key}`")))
                    .help(format!("give this manifest a folder of its own, and set `{key}` for that group"));
            }
        }
        let only = |map: &Node, keep: &dyn Fn(&str) -> bool| {
            Node::map(map.span, map.entries().unwrap_or_default().iter().filter(|it| keep(&it.key)).cloned())
        };
        let defaults = self.groups.defaults(groups::folder(path));
        let defaults = match &supplied {
            Some(Supplied { inherits: (map, keys), .. }) => &only(map, &|key| keys.contains(&key)),
            None if kind.is_tool() => defaults,
            // A tool's annotations mean nothing on a resource.
            None => {
                &only(defaults, &|key| key != "annotations" && keys::of(kind).iter().any(|it| it.name == key))
            }
        };
        let written = self.reader.inherit(defaults, &own);
        let mut fields = self.reader.fields(&written, what, keys::of(kind))?;
        fields.span = own.span;
        let (name, span) = match &supplied {
            Some(supplied) => (Some(supplied.name.clone()), Some(supplied.span)),
            None => {
                let node = self.reader.required(&fields, "name", file_stem(path));
                let name = node.and_then(|node| self.reader.tool_name(node));
                (name.map(|name| kind.qualify(&name)), node.map(|node| node.span))
            }
        };
        let description = self.reader.required(&fields, "description", "Finds books by title.");
        let description = description.and_then(|node| self.reader.text(node));
        // The rest is read even without a name, so that one run reports every error.
        let name = name.unwrap_or_else(|| kind.qualify(file_stem(path)));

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
        let first_input_type = self.types.defs.len();
        let mut input =
            self.object(fields.get("input"), TypeHome::Input(name.clone()), exact).unwrap_or(no_arguments);
        let input_types = first_input_type..self.types.defs.len();
        self.close_root(&mut input);
        let guards = self.apply_guards(fields.get("guards"), &mut input);
        let mut output = self.object(fields.get("output"), TypeHome::Output(name.clone()), exact);

        let stated_effect =
            self.reader.optional(&fields, "effect", |reader, node| reader.choice(node, &EFFECTS));
        let effect = stated_effect.unwrap_or(if kind.is_tool() { Effect::Destructive } else { Effect::Read });
        let annotations = self.reader.annotations(&fields, stated_effect);
        let (mut limits, settings) = self.limits_by_plan(&name, [&own, &fields], effect, &input);
        limits.paging = fields.get("paging").and_then(|node| self.paging(node, &mut input, output.as_mut()));
        limits.idempotency = fields.get("idempotency").and_then(|node| self.idempotency(node, &mut input));
        self.job(&fields, &mut limits);
        let (examples, example_nodes) =
            one_or_many(fields.get("examples")).iter().filter_map(|node| self.reader.example(node)).unzip();

        let deprecation = self.reader.optional(&fields, "deprecated", Reader::deprecation);
        let (deprecated, deprecation_note) = deprecation.unwrap_or_default();

        let http = fields.get("http");
        if let Some((http, credits)) = http.zip(fields.get("credits"))
            && limits.variants().any(|limits| limits.cost.reserve.is_some())
        {
            (self.reader.error("conflict", credits.span, "`reserve` needs a handler that reserves the rest"))
                .related(http.span, "a back end answers this tool")
                .help("remove `reserve`, so that a call reserves `max`");
        }
        let mut tool = Tool {
            span: span.unwrap_or(fields.span),
            kind,
            content: Content::default(),
            owner: None,
            questions: Vec::new(),
            manifest: path.to_owned(),
            written: without_bulk(&written),
            aliases: one_or_many(fields.get("aliases"))
                .iter()
                .filter_map(|node| Some((self.reader.tool_name(node)?, node.span)))
                .collect(),
            crate_name: fields.get("crate").and_then(Node::text).map(str::to_owned),
            group: None,
            title: self.reader.optional(&fields, "title", Reader::text),
            description: description.unwrap_or_else(|| self.reader.wording.text("")),
            tags: self.reader.optional(&fields, "tags", Reader::strings).unwrap_or_default(),
            planned,
            deprecated,
            deprecation_note,
            lint_exceptions: self.reader.optional(&fields, "lint", Reader::tool_lint).unwrap_or_default(),
            internal,
            binding: supplied.as_ref().map_or(Binding::Handler, |it| it.binding.clone()),
            effect,
            idempotent: effect == Effect::Read
                || annotations.contains(&("idempotentHint".into(), true.into())),
            scopes: settings.scopes,
            guards,
            limits,
            work_unit: settings.work_unit,
            constants: self.reader.constants(fields.get("constants")),
            input,
            input_types,
            output,
            published_as_written,
            errors: self.declared_errors(fields.get("errors").filter(|_| http.is_none())),
            examples,
            annotations,
            extras: self.reader.extras(&fields),
            name,
        };
        if !kind.is_tool() && supplied.is_none() {
            self.content(&fields, &mut tool);
        }
        tool.questions = self.questions(&fields, &tool);
        let faulty = self.reader.diagnostics.count() > errors;
        let http = http.map(|http| (http.clone(), fields.get("errors").cloned()));
        let [endpoints, file] = ["endpoints", "file"].map(|key| fields.get(key).cloned());
        Some(Manifest { tool, http, file, endpoints, example_nodes, faulty })
    }

    /// An input or output schema, whose root is an object.
    pub(super) fn object(&mut self, node: Option<&Node>, home: TypeHome, exact: bool) -> Option<Schema> {
        let node = node.filter(|node| !node.is_null())?;
        let first_local = self.types.defs.len();
        let mut schema = SchemaReader::read(&mut self.reader, &mut self.types, node, home, exact);
        self.expansion.check(&mut self.reader, &mut self.types, first_local, &mut schema);

        let is_no_object = |part: &&Schema| {
            part.is_false || part.types().is_some_and(|types| !types.contains(&JsonType::Object))
        };
        if schema.conjuncts(&self.types.defs).iter().any(is_no_object) {
            self.reader
                .error("not-an-object", node.span, "MCP needs the root of this schema to be an object")
                .help("make the value a field: `properties: {result: …}`");
            return None;
        }
        if schema.get("type").is_some() {
            schema.set("type", Keyword::Value("object".into()));
        } else {
            schema.keywords.insert(0, ("type".into(), Keyword::Value("object".into())));
        }
        Some(schema)
    }

    /// An input that lists no arguments takes none, unless it says otherwise.
    pub(super) fn close_root(&self, input: &mut Schema) {
        input.set("type", Keyword::Value("object".into()));
        let says_more =
            |part: &&Schema| part.get("properties").is_some() || part.states_extra_keys() || part.exact;
        if !input.with_parts(&self.types.defs).iter().any(says_more) {
            input.set("properties", Keyword::Map(Vec::new()));
        }
    }

    pub(super) fn declared_errors(&mut self, node: Option<&Node>) -> Vec<ErrorId> {
        let mut ids = Vec::new();
        for item in one_or_many(node) {
            ids.extend(
                self.errors.named(&mut self.reader, item, Giver::Handler).filter(|id| !ids.contains(id)),
            );
        }
        ids
    }
}

/// A manifest with an empty map in place of each large value, which the model has in another form.
fn without_bulk(manifest: &Node) -> Node {
    let entry = |entry: &Entry| match &*entry.key {
        "input" | "output" | "examples" => Entry { value: Node::map(entry.value.span, []), ..entry.clone() },
        _ => entry.clone(),
    };
    Node::map(manifest.span, manifest.entries().unwrap_or_default().iter().map(entry))
}

pub(super) fn file_stem(path: &str) -> &str {
    let name = path.rsplit('/').next().unwrap_or(path);
    name.rsplit_once('.').map_or(name, |(stem, _)| stem)
}
