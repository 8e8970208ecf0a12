//! Finds what a `$ref` reaches inside one schema document.

use std::collections::HashMap;
use std::rc::Rc;

use heck::ToUpperCamelCase;
use percent_encoding::percent_decode_str;
use toolcat_codegen::internal::json::Json;
use toolcat_spec::pointer::unescape;
use toolcat_spec::validation::jsonschema::{Draft, uri};

use crate::subschemas::{Holds, holds};

/// The base URI of a document that gives itself none.
const DEFAULT_BASE: &str = "json-schema:///";

/// Derived names stop growing at this many characters.
const LONGEST_NAME: usize = 48;

/// A schema's identity: two equal schemas in different places are different targets.
pub type Address = *const Json;

/// What a reference reaches.
pub enum Target<'a> {
    /// This schema.
    Found(&'a Json),
    /// Nothing, but this is the only definition of the name that it ends in.
    Misplaced(&'a Json),
    /// Nothing in this document.
    Dangling,
    /// Another document, at this address.
    Remote(String),
}

/// What holds for a schema because of where it stands.
#[derive(Clone)]
pub struct Place {
    base: Rc<str>,
    /// The draft that it is written in.
    pub draft: Draft,
    /// Its key among definitions, or else a name made from the way to it.
    pub name: Rc<str>,
    /// Whether it is listed among definitions.
    pub is_definition: bool,
}

/// The schemas of a document, by address, `$id` and anchor.
#[derive(Default)]
pub struct Index<'a> {
    places: HashMap<Address, Place>,
    resources: HashMap<Rc<str>, &'a Json>,
    anchors: HashMap<(Rc<str>, &'a str), &'a Json>,
    definitions: HashMap<&'a str, Vec<&'a Json>>,
    /// The entries of the objects that pointers have passed through.
    entries: HashMap<Address, HashMap<&'a str, &'a Json>>,
}

impl<'a> Index<'a> {
    /// Indexes a document.
    pub fn of(root: &'a Json) -> Self {
        let mut index = Self::default();
        let base: Rc<str> = DEFAULT_BASE.into();
        index.resources.insert(base.clone(), root);
        let draft = declared_draft(root).unwrap_or_default();
        index.add(root, Place { base, draft, name: "Root".into(), is_definition: false });
        index
    }

    /// Where a schema of this document stands.
    pub fn place(&self, schema: &Json) -> &Place {
        &self.places[&(schema as Address)]
    }

    /// Every schema that is listed among definitions.
    pub fn definitions(&self) -> impl Iterator<Item = &'a Json> {
        self.definitions.values().flatten().copied()
    }

    /// Follows a reference that stands in the schema `from`.
    pub fn resolve(&mut self, from: &Json, reference: &str) -> Target<'a> {
        let (address, fragment) = reference.split_once('#').unwrap_or((reference, ""));
        let base = join(&self.place(from).base, address);
        let Some((base, &resource)) = base.as_deref().and_then(|base| self.resources.get_key_value(base))
        else {
            return match base {
                Some(base) if !base.starts_with(DEFAULT_BASE) => {
                    Target::Remote(format!("{base}{}", &reference[address.len()..]))
                }
                // A bare name would be read as that of a shared type.
                _ => self.only_definition(reference).unwrap_or_else(|| {
                    let folder = if reference.contains('/') { "" } else { "./" };
                    Target::Remote(format!("{folder}{reference}"))
                }),
            };
        };
        let fragment = percent_decode_str(fragment).decode_utf8_lossy();
        let found = match fragment.strip_prefix('/') {
            Some(pointer) => self.follow(resource, pointer),
            None if fragment.is_empty() => Some(resource),
            None => self.anchors.get(&(base.clone(), &*fragment)).copied(),
        };
        let name = unescape(fragment.rsplit('/').next().unwrap_or_default());
        match found {
            Some(schema @ (Json::Object(_) | Json::Bool(_))) => {
                if !self.places.contains_key(&(schema as Address)) {
                    // It is under a key that JSON Schema does not know, such as `components`.
                    let place = self.place(resource).clone();
                    self.add(schema, Place { name: name.into(), is_definition: true, ..place });
                }
                Target::Found(schema)
            }
            _ => self.only_definition(&name).unwrap_or(Target::Dangling),
        }
    }

    fn only_definition(&self, name: &str) -> Option<Target<'a>> {
        let (first, others) = self.definitions.get(name)?.split_first()?;
        others.iter().all(|other| other == first).then_some(Target::Misplaced(first))
    }

    fn follow(&mut self, resource: &'a Json, pointer: &str) -> Option<&'a Json> {
        pointer.split('/').try_fold(resource, |parent, step| match parent {
            Json::Array(items) => items.get(step.parse::<usize>().ok()?),
            _ => {
                let by_key = || parent.entries().iter().map(|(key, value)| (key.as_str(), value)).collect();
                self.entries.entry(parent).or_insert_with(by_key).get(unescape(step).as_str()).copied()
            }
        })
    }

    fn add(&mut self, schema: &'a Json, mut place: Place) {
        self.add_identifiers(schema, &mut place);
        let inner = |name: &str, is_definition| Place {
            name: name.chars().take(LONGEST_NAME).collect::<String>().into(),
            is_definition,
            ..place.clone()
        };
        for (keyword, value) in schema.entries() {
            let Some(holds) = holds(keyword) else { continue };
            let suffix = match keyword.as_str() {
                "items" | "prefixItems" => "Item",
                "anyOf" | "oneOf" => "Variant",
                "additionalProperties" => "Value",
                _ => "Part",
            };
            match (holds, value) {
                (Holds::Definitions, _) => {
                    for (name, definition) in value.entries() {
                        self.definitions.entry(name).or_default().push(definition);
                        self.add(definition, Place { name: name.as_str().into(), ..inner("", true) });
                    }
                }
                (Holds::NamedSchemas, _) => {
                    for (name, child) in value.entries() {
                        self.add(child, inner(&name.to_upper_camel_case(), false));
                    }
                }
                (Holds::Schema | Holds::Schemas, Json::Array(children)) => {
                    for (at, child) in children.iter().enumerate() {
                        self.add(child, inner(&format!("{}{suffix}{}", place.name, at + 1), false));
                    }
                }
                (Holds::Schema | Holds::Schemas, _) => {
                    self.add(value, inner(&format!("{}{suffix}", place.name), false));
                }
                (Holds::Data, _) => {}
            }
        }
        self.places.insert(schema, place);
    }

    fn add_identifiers(&mut self, schema: &'a Json, place: &mut Place) {
        let text = |keyword| schema.get(keyword).and_then(Json::as_str);
        let is_root = std::ptr::eq(self.resources[DEFAULT_BASE], schema);
        let is_hidden = !is_root && place.draft <= Draft::Draft7 && text("$ref").is_some();
        let mut old_anchor = None;
        if let Some(id) = text(place.draft.id_keyword()).filter(|_| !is_hidden) {
            let (address, fragment) = id.split_once('#').unwrap_or((id, ""));
            old_anchor = Some(fragment).filter(|fragment| !fragment.is_empty());
            if let Some(base) = join(&place.base, address).filter(|_| !address.is_empty()) {
                place.base = base;
                place.draft = declared_draft(schema).unwrap_or(place.draft);
                self.resources.entry(place.base.clone()).or_insert(schema);
            }
        }
        for anchor in [old_anchor, text("$anchor"), text("$dynamicAnchor")].into_iter().flatten() {
            self.anchors.entry((place.base.clone(), anchor)).or_insert(schema);
        }
    }
}

/// The draft that a schema's own `$schema` names. A custom one is [`Draft::Unknown`].
pub fn declared_draft(schema: &Json) -> Option<Draft> {
    schema.get("$schema")?.as_str().map(Draft::from_schema_uri)
}

/// Resolves an address without a fragment against a base URI.
fn join(base: &Rc<str>, address: &str) -> Option<Rc<str>> {
    if address.is_empty() {
        return Some(base.clone());
    }
    let base = uri::from_str(base).ok()?;
    Some(uri::resolve_against(&base.borrow(), address).ok()?.as_str().into())
}
