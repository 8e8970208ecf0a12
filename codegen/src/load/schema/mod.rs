//! Reads JSON Schemas, with a position for each fault.

mod expansion;
mod keywords;
mod references;

use std::collections::{HashMap, HashSet};

pub(super) use expansion::Expansion;
pub use keywords::{Holds, KEYWORDS};
pub(crate) use references::Types;
use references::{Document, Pending};
use serde_json::json;
use toolcat_spec::validation;

use super::reader::{Reader, one_or_many, shortened, unknown_key_help};
use crate::json::Json;
use crate::model::{JsonType, Keyword, Schema, TypeHome};
use crate::source::Span;
use crate::yaml::{Entry, Kind, Node, Scalar};

/// What the checks that run after loading need to know of the schemas' source.
#[derive(Default)]
pub(crate) struct Places {
    /// Where a keyword's value is written, by the span of its schema.
    keywords: HashMap<(Span, &'static str), Span>,
    /// The schemas that lost a faulty keyword, whose meaning is therefore not known.
    pub faulty: HashSet<Span>,
    /// Whether references in some schema expand past a limit.
    pub has_oversized: bool,
    /// Whether each pattern compiles. Real catalogs repeat a few.
    patterns: HashMap<String, bool>,
}

impl Places {
    const REMEMBERED: [&str; 4] = ["default", "required", "$ref", "x-mcp-header"];

    pub fn of(&self, schema: &Schema, keyword: &'static str) -> Span {
        self.keywords.get(&(schema.span, keyword)).copied().unwrap_or(schema.span)
    }
}

/// Reads the schemas of one document: a shared type, or a tool's input or output.
pub(crate) struct SchemaReader<'a> {
    reader: &'a mut Reader,
    types: &'a mut Types,
    document: Document<'a>,
    exact: bool,
}

impl<'a> SchemaReader<'a> {
    /// Reads a schema, and the local definitions that it holds.
    pub fn read(
        reader: &'a mut Reader,
        types: &'a mut Types,
        root: &'a Node,
        home: TypeHome,
        exact: bool,
    ) -> Schema {
        let mut this = Self { reader, types, document: Document::new(root, home), exact };
        let schema = this.schema(root);
        while let Some(Pending { id, node }) = this.document.pending.pop() {
            this.types.defs[id.0].schema = this.schema(node);
        }
        schema
    }

    fn schema(&mut self, node: &Node) -> Schema {
        let mut schema = Schema { span: node.span, exact: self.exact, ..Schema::default() };
        let entries = match &node.kind {
            Kind::Map(entries) => entries,
            Kind::Scalar(_, Scalar::Bool(accepts)) => return Schema { is_false: !accepts, ..schema },
            _ => {
                let help = match node.text() {
                    Some(name) if JsonType::named(name).is_some() => format!("write `{{type: {name}}}`"),
                    Some(name) if self.types.shared.contains_key(name) => format!("write `{{$ref: {name}}}`"),
                    None if node.items().is_some() => {
                        "a tuple is `prefixItems`, and a choice is `anyOf`".to_owned()
                    }
                    _ => "write a map such as `{type: string}`, or `{}` for any value".to_owned(),
                };
                self.reader.expected::<()>(node, "a schema", help);
                self.types.places.faulty.insert(node.span);
                return schema;
            }
        };
        if !self.exact && node.get("properties").is_some() && node.get("type").is_none() {
            schema.keywords.push(("type".into(), Keyword::Value("object".into())));
        }
        for entry in entries.iter() {
            if &*entry.key == "$defs" {
                self.definitions(node, &entry.value);
            } else if let Some(value) = self.keyword(node, entry) {
                schema.keywords.push((entry.key.to_string(), value));
                if let Some(keyword) = Places::REMEMBERED.iter().find(|keyword| **keyword == &*entry.key) {
                    self.types.places.keywords.insert((node.span, keyword), entry.value.span);
                }
            } else {
                self.types.places.faulty.insert(node.span);
            }
        }
        self.check_quoting(node);
        schema
    }

    fn keyword(&mut self, schema: &Node, entry: &Entry) -> Option<Keyword> {
        let (key, node) = (&*entry.key, &entry.value);
        let holds = match Holds::of(key) {
            Some(holds) => holds,
            None if key == "x-rust-type" => return Some(Keyword::Value(self.reader.rust_type(node)?.into())),
            None if key.starts_with("x-") => Holds::Value,
            None => return self.unknown_keyword(entry),
        };
        let value = match holds {
            Holds::Schema => return Some(Keyword::Schema(self.schema(node))),
            Holds::Schemas => return self.schemas(node),
            Holds::NamedSchemas => return Some(self.named_schemas(key, node)),
            Holds::Text => return self.reader.text(node).map(Keyword::Text),
            Holds::String if key == "$ref" => return self.reference(node),
            Holds::String => self.identifier(schema, key, node)?.into(),
            Holds::Pattern => {
                self.reader.string(node).filter(|pattern| self.pattern(pattern, node.span))?.into()
            }
            Holds::Number => self.number(key, node)?,
            Holds::Count => self.reader.number_in(node, 0, u64::MAX)?.into(),
            Holds::Boolean => self.reader.boolean(node)?.into(),
            Holds::Names => self.names(node)?,
            Holds::NamedNames => {
                let lists = self.reader.map(Some(node), "lists of names").iter();
                Json::object(lists.filter_map(|entry| Some((&*entry.key, self.names(&entry.value)?))))
            }
            Holds::Types => self.type_names(node)?,
            Holds::Values if node.items().is_none() => {
                return self.reader.expected(node, "a list", "write `[a, b]`");
            }
            Holds::Values | Holds::Value => node.to_json(),
        };
        Some(Keyword::Value(value))
    }

    fn unknown_keyword(&mut self, entry: &Entry) -> Option<Keyword> {
        if let Some((message, help)) = keywords::refusal(&entry.key) {
            self.reader.error("unsupported-schema", entry.key_span, message).help(help);
            return None;
        }
        let message = format!("unknown schema keyword `{}`", shortened(&entry.key));
        let error = self.reader.error("unknown-key", entry.key_span, message);
        match keywords::replacement(&entry.key).map(str::to_owned).or_else(|| unknown_key_help(entry)) {
            Some(help) => error.help(help),
            None => error.suggest(
                &entry.key,
                KEYWORDS.iter().map(|(name, _)| *name),
                "a field goes under `properties`, and a keyword of your own starts with `x-`",
            ),
        };
        None
    }

    fn schemas(&mut self, node: &Node) -> Option<Keyword> {
        match node.items() {
            Some(items @ [_, ..]) => {
                Some(Keyword::List(items.iter().map(|item| self.schema(item)).collect()))
            }
            _ => self.reader.expected(node, "a list of at least one schema", "write `[{type: string}, …]`"),
        }
    }

    fn named_schemas(&mut self, keyword: &str, node: &Node) -> Keyword {
        let mut schemas = Vec::new();
        for entry in self.reader.map(Some(node), "schemas") {
            if keyword != "patternProperties" || self.pattern(&entry.key, entry.key_span) {
                let schema = Schema { key_span: Some(entry.key_span), ..self.schema(&entry.value) };
                schemas.push((entry.key.to_string(), schema));
            }
        }
        Keyword::Map(schemas)
    }

    fn identifier(&mut self, schema: &Node, keyword: &str, node: &Node) -> Option<String> {
        let text = self.reader.string(node)?;
        let address = text.trim_start_matches("https://").trim_start_matches("http://");
        let is_anchor = || {
            text.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
                && text.chars().all(|c| c.is_ascii_alphanumeric() || "_-.".contains(c))
        };
        let (message, help) = match keyword {
            "$id" if schema.span != self.document.root.span => (
                "an `$id` below the root is not supported",
                "remove it, and refer to the schema by a pointer or as a type",
            ),
            "$schema" if !address.starts_with("json-schema.org/") => {
                ("custom vocabularies are not supported", "remove `$schema`: schemas are JSON Schema 2020-12")
            }
            "$anchor" if !is_anchor() => {
                ("this cannot be an anchor", "use a letter, then letters, digits, `_`, `-` and `.`")
            }
            _ => return Some(text),
        };
        self.reader.error("unsupported-schema", node.span, message).help(help);
        None
    }

    fn pattern(&mut self, pattern: &str, span: Span) -> bool {
        let compiles = || validation::compile(&json!({ "pattern": pattern })).is_ok();
        let valid = *self.types.places.patterns.entry(pattern.to_owned()).or_insert_with(compiles);
        if !valid {
            self.reader
                .error("invalid-pattern", span, "this regular expression is malformed, or too large")
                .help(
                    "patterns are ECMA-262, as in JavaScript; in double quotes, YAML needs each `\\` doubled",
                );
        }
        valid
    }

    fn number(&mut self, keyword: &str, node: &Node) -> Option<Json> {
        let (what, help) = match node.number() {
            Some(number) if keyword != "multipleOf" || number.as_f64() > Some(0.0) => {
                return Some(Json::Number(number));
            }
            Some(_) => ("a number above 0", "write one such as `0.5`"),
            None if matches!(node.kind, Kind::Scalar(_, Scalar::Bool(_))) => {
                ("a number", "write the bound itself here")
            }
            None => ("a number", "write digits with no grouping, and `.` before a fraction"),
        };
        self.reader.expected(node, what, help)
    }

    fn names(&mut self, node: &Node) -> Option<Json> {
        if matches!(node.kind, Kind::Scalar(_, Scalar::Bool(_))) {
            let help = "list the name under `required` of the object that has this property";
            return self.reader.expected(node, "a list of property names", help);
        }
        let mut seen = HashSet::new();
        let names = one_or_many(Some(node)).iter().filter_map(|item| self.word(item));
        Some(Json::array(names.filter(|name| seen.insert(name.clone()))))
    }

    fn type_names(&mut self, node: &Node) -> Option<Json> {
        let options = JsonType::ALL.map(|json_type| (json_type.name(), json_type.name()));
        let mut names = Vec::new();
        for item in node.items().filter(|items| !items.is_empty()).unwrap_or(std::slice::from_ref(node)) {
            let name = match &item.kind {
                Kind::Scalar(text, Scalar::Null) if !text.is_empty() => "null",
                Kind::Scalar(text, _)
                    if self.types.shared.contains_key(&**text) && JsonType::named(text).is_none() =>
                {
                    return self.reader.expected(item, "a JSON type", format!("write `$ref: {text}`"));
                }
                _ => self.reader.choice(item, &options)?,
            };
            if !names.contains(&name) {
                names.push(name);
            }
        }
        Some(if node.items().is_some() { Json::array(names) } else { names[0].into() })
    }

    /// A scalar as a name, even one that YAML takes for null.
    fn word(&mut self, node: &Node) -> Option<String> {
        match &node.kind {
            Kind::Scalar(text, _) => Some(text.to_string()),
            _ => self.reader.string(node),
        }
    }

    /// Catches `enum: [1.10, true]` on a string, whose values no argument could ever match.
    fn check_quoting(&mut self, schema: &Node) {
        if self.exact || schema.get("type").and_then(Node::text) != Some("string") {
            return;
        }
        let listed = schema.get("enum").and_then(Node::items).unwrap_or_default();
        for node in listed.iter().chain(schema.get("const")) {
            if let Kind::Scalar(text, Scalar::Bool(_) | Scalar::Number(_)) = &node.kind {
                self.reader
                    .error("invalid-value", node.span, format!("YAML does not read `{text}` as a string"))
                    .help(format!("quote it: \"{text}\""));
                self.types.places.faulty.insert(schema.span);
            }
        }
    }
}

impl Reader {
    /// The path of a user's own Rust type.
    pub fn rust_type(&mut self, node: &Node) -> Option<String> {
        let is_path = |text: &String| text.len() <= 200 && syn::parse_str::<syn::TypePath>(text).is_ok();
        Some(self.string(node)?).filter(is_path).or_else(|| {
            self.expected(node, "the path of a Rust type", "write one such as `uuid::Uuid` or `crate::Money`")
        })
    }
}
