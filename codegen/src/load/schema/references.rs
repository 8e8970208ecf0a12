//! Resolves `$ref` to a shared type, or to a place in the same schema.

use std::collections::{HashMap, HashSet};

use toolcat_spec::pointer::unescape;

use super::{Holds, Places, SchemaReader};
use crate::load::reader::{Reader, shortened};
use crate::model::{Keyword, Schema, TypeDef, TypeHome, TypeId};
use crate::source::Span;
use crate::yaml::{Entry, Node};

/// Everything that a `$ref` can reach.
#[derive(Default)]
pub(crate) struct Types {
    pub defs: Vec<TypeDef>,
    pub(super) shared: HashMap<String, TypeId>,
    pub places: Places,
}

impl Types {
    /// Reads the `types` of `catalog.yaml`.
    pub fn read(reader: &mut Reader, node: Option<&Node>) -> Self {
        let entries = reader.map(node, "schemas");
        let mut types = Self::default();
        for entry in entries {
            let id = types.reserve(entry.key.to_string(), TypeHome::Shared);
            types.shared.insert(entry.key.to_string(), id);
        }
        for (at, entry) in entries.iter().enumerate() {
            types.defs[at].schema =
                SchemaReader::read(reader, &mut types, &entry.value, TypeHome::Shared, false);
        }
        types
    }

    fn reserve(&mut self, name: String, home: TypeHome) -> TypeId {
        self.defs.push(TypeDef { name, home, schema: Schema::default() });
        TypeId(self.defs.len() - 1)
    }
}

/// The schema that `#` stands for, and the places in it that references have reached.
pub(super) struct Document<'a> {
    pub root: &'a Node,
    home: TypeHome,
    definitions: HashMap<&'a str, &'a Node>,
    reached: HashMap<Span, TypeId>,
    names: HashSet<String>,
    pub pending: Vec<Pending<'a>>,
}

/// A target that is still to be read. Reading it later keeps a chain of references off the stack.
pub(super) struct Pending<'a> {
    pub id: TypeId,
    pub node: &'a Node,
}

impl<'a> Document<'a> {
    pub fn new(root: &'a Node, home: TypeHome) -> Self {
        let definitions = definitions(root).iter().map(|entry| (&*entry.key, &entry.value)).collect();
        Self { root, home, definitions, reached: HashMap::new(), names: HashSet::new(), pending: Vec::new() }
    }

    fn follow(&self, steps: &[String]) -> Option<&'a Node> {
        let (start, rest) = match steps {
            [first, name, rest @ ..] if first == "$defs" => (*self.definitions.get(name.as_str())?, rest),
            _ => (self.root, steps),
        };
        rest.iter().try_fold(start, |node, step| node.step(step))
    }
}

impl<'a> SchemaReader<'a> {
    /// Takes in the root's `$defs`. Deeper ones count only once a pointer reaches them.
    pub(super) fn definitions(&mut self, schema: &Node, definitions: &Node) {
        self.reader.map(Some(definitions), "schemas");
        if self.document.home == TypeHome::Shared {
            self.reader
                .error("unsupported-schema", definitions.span, "a schema in catalog.yaml cannot have `$defs`")
                .help("move them to `types`, and refer to each by its name");
        } else if schema.span == self.document.root.span {
            self.reach_definitions();
        }
    }

    fn reach_definitions(&mut self) {
        if self.document.reached.is_empty() {
            for entry in definitions(self.document.root) {
                self.reach(&entry.key, &entry.value);
            }
        }
    }

    pub(super) fn reference(&mut self, node: &Node) -> Option<Keyword> {
        let Some(written) = node.text() else {
            return self.reader.expected(node, "a reference", "put one that starts with `#` in quotes");
        };
        let own_id = self.document.root.get("$id").and_then(Node::text).unwrap_or_default();
        let id = if let Some(id) = self.types.shared.get(written) {
            *id
        } else if let Some(fragment) = written.strip_prefix(own_id).unwrap_or(written).strip_prefix('#') {
            self.local(fragment, node.span)?
        } else if written.contains(['/', ':', '#'])
            || written.ends_with(".json")
            || written.ends_with(".yaml")
        {
            self.reader
                .error("unsupported-schema", node.span, "remote references are not supported")
                .help("copy the schema to `types` in catalog.yaml, and refer to it by its name");
            return None;
        } else {
            let shared = self.types.defs.iter().take(self.types.shared.len());
            self.reader.unknown(written, node.span, "type", shared.map(|def| def.name.as_str()));
            return None;
        };
        Some(Keyword::Ref(id))
    }

    fn local(&mut self, fragment: &str, span: Span) -> Option<TypeId> {
        let root = self.document.root;
        let decoded = percent_encoding::percent_decode_str(fragment).decode_utf8_lossy();
        let steps: Vec<_> = decoded.split('/').skip(1).map(unescape).collect();
        let (name, target) = match steps.last() {
            _ if self.document.home == TypeHome::Shared => (steps.last().map_or("", String::as_str), None),
            None if decoded.is_empty() => ("Root", Some(root)),
            Some(last) if decoded.starts_with('/') => (&**last, self.document.follow(&steps)),
            _ => (&*decoded, find_anchor(root, &decoded)),
        };
        if let Some(target) = target {
            // The definitions come first, so that they keep their own names.
            self.reach_definitions();
            return Some(self.reach(name, target));
        }
        let defined = self.reader.candidates(definitions(root).iter().map(|entry| &*entry.key));
        let error =
            self.reader.error("unknown-reference", span, format!("`#{}` leads nowhere", shortened(fragment)));
        if self.types.shared.contains_key(name) {
            error.help(format!("write `$ref: {name}` for the shared type"));
        } else if self.document.home == TypeHome::Shared {
            error.help("in catalog.yaml, refer to a schema by its name under `types`");
        } else {
            error.suggest(
                name,
                defined,
                "`#` is the root of this `input` or `output`; define the schema in its `$defs`",
            );
        }
        None
    }

    fn reach(&mut self, name: &str, node: &'a Node) -> TypeId {
        if let Some(id) = self.document.reached.get(&node.span) {
            return *id;
        }
        let numbered = (2..).map(|number| format!("{name}{number}"));
        let mut names = std::iter::once(name.to_owned()).chain(numbered);
        let unique = names.find(|name| self.document.names.insert(name.clone())).unwrap_or_default();
        let id = self.types.reserve(unique, self.document.home.clone());
        self.document.reached.insert(node.span, id);
        self.document.pending.push(Pending { id, node });
        id
    }
}

fn definitions(root: &Node) -> &[Entry] {
    root.get("$defs").and_then(Node::entries).unwrap_or_default()
}

fn find_anchor<'a>(schema: &'a Node, anchor: &str) -> Option<&'a Node> {
    if schema.get("$anchor").and_then(Node::text) == Some(anchor) {
        return Some(schema);
    }
    schema.entries()?.iter().find_map(|entry| match Holds::of(&entry.key)? {
        Holds::Schema => find_anchor(&entry.value, anchor),
        Holds::Schemas => entry.value.items()?.iter().find_map(|item| find_anchor(item, anchor)),
        Holds::NamedSchemas => {
            entry.value.entries()?.iter().find_map(|entry| find_anchor(&entry.value, anchor))
        }
        _ => None,
    })
}
