//! All the schemas that hold of one value, seen as one.

use std::collections::HashSet;
use std::ptr;

use super::kinds::{Kinds, Schemas};
use crate::json::Json;
use crate::model::{Keyword, Schema, TypeId};

/// One of the schemas that hold of a value.
#[derive(Clone, Copy, Debug)]
pub(super) struct Part<'a> {
    pub schema: &'a Schema,
    /// Whether it was reached through a `$ref`.
    pub is_inherited: bool,
}

/// The branches of an `anyOf` or a `oneOf`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Group<'a> {
    pub branches: &'a [Schema],
    /// Whether a value can fit several.
    pub overlaps: bool,
}

/// A value's schemas, with `$ref` and `allOf` followed.
#[derive(Clone, Debug)]
pub(super) struct View<'a> {
    /// The schemas that it was made of, and then each branch that it has taken.
    roots: Vec<&'a Schema>,
    pub parts: Vec<Part<'a>>,
    pub kinds: Kinds,
    /// The groups that it has taken a branch of.
    pub decided: Vec<Group<'a>>,
}

/// What tells one view from another. Addresses only ever serve as keys, so they cannot reach the output.
pub(super) type Identity = (Vec<*const Schema>, Kinds);

impl<'a> View<'a> {
    pub fn new(schemas: &Schemas<'a>, roots: &[&'a Schema]) -> Self {
        let mut view = Self { roots: Vec::new(), parts: Vec::new(), kinds: Kinds::ALL, decided: Vec::new() };
        for root in roots {
            if !view.roots.iter().any(|known| ptr::eq(*known, *root)) {
                view.add_root(schemas, root);
            }
        }
        view
    }

    /// The view of a value that fits this branch of one of its groups.
    pub fn taking(&self, schemas: &Schemas<'a>, group: Group<'a>, branch: &'a Schema) -> Self {
        let mut view = self.clone();
        view.decided.push(group);
        view.add_root(schemas, branch);
        view
    }

    /// The view of a value that is of these kinds.
    pub fn narrowed(&self, kinds: Kinds) -> Self {
        Self { kinds: self.kinds & kinds, ..self.clone() }
    }

    fn add_root(&mut self, schemas: &Schemas<'a>, root: &'a Schema) {
        self.roots.push(root);
        self.kinds = self.kinds & schemas.kinds(root);
        self.add_part(schemas, Part { schema: root, is_inherited: false });
    }

    /// What a schema is composed of comes first, so inherited fields stand before its own.
    fn add_part(&mut self, schemas: &Schemas<'a>, part: Part<'a>) {
        if self.parts.iter().any(|known| ptr::eq(known.schema, part.schema)) {
            return;
        }
        if let Some(id) = part.schema.reference() {
            self.add_part(schemas, Part { schema: schemas.definition(id), is_inherited: true });
        }
        for schema in part.schema.list("allOf") {
            self.add_part(schemas, Part { schema, ..part });
        }
        self.parts.push(part);
    }

    pub fn identity(&self) -> Identity {
        (self.roots.iter().copied().map(ptr::from_ref).collect(), self.kinds)
    }

    pub fn schemas(&self) -> impl DoubleEndedIterator<Item = &'a Schema> {
        self.parts.iter().map(|part| part.schema)
    }

    /// The values of a keyword, from the most specific schema to the least.
    pub fn values(&self, keyword: &str) -> impl Iterator<Item = &'a Json> {
        self.schemas().rev().filter_map(move |schema| schema.value(keyword))
    }

    /// Its description, or else its title.
    pub fn doc(&self) -> Option<&'a str> {
        let text = |keyword| self.schemas().rev().find_map(|schema| schema.text(keyword));
        Some(&text("description").or_else(|| text("title"))?.source)
    }

    /// The schemas that it was made of.
    pub fn wholes(&self) -> &[&'a Schema] {
        &self.roots[..self.roots.len() - self.decided.len()]
    }

    /// The last branch that it has taken.
    pub fn branch(&self) -> Option<&'a Schema> {
        self.decided.first().and(self.roots.last().copied())
    }

    /// The groups that it has not taken a branch of.
    pub fn open_groups(&self) -> impl Iterator<Item = Group<'a>> {
        let groups = self.schemas().flat_map(|schema| {
            [("oneOf", false), ("anyOf", true)]
                .map(|(name, overlaps)| Group { branches: schema.list(name), overlaps })
        });
        groups.filter(|group| !group.branches.is_empty() && !self.has_decided(group.branches))
    }

    fn has_decided(&self, branches: &[Schema]) -> bool {
        self.decided.iter().any(|group| ptr::eq(group.branches, branches))
    }

    /// The definition whose type serves for it, if it adds nothing to that but limits.
    pub fn sole_reference(&self, schemas: &Schemas<'a>) -> Option<TypeId> {
        let own = || self.parts.iter().filter(|part| !part.is_inherited).map(|part| part.schema);
        let mut references = own().filter_map(Schema::reference);
        let id = references.next().filter(|first| references.all(|other| other == *first))?;
        let gives_shape = |(name, keyword): &(String, Keyword)| match (name.as_str(), keyword) {
            ("anyOf" | "oneOf", Keyword::List(branches)) => !self.has_decided(branches),
            ("additionalProperties" | "unevaluatedProperties", Keyword::Schema(schema)) => !schema.is_false,
            ("format", Keyword::Value(Json::String(format))) => {
                schemas.catalog.rust.formats.contains_key(format)
            }
            (name, _) => SHAPING.contains(&name),
        };
        let is_same_kind = self.kinds.without_null() == schemas.kinds_of_definition(id).without_null();
        let serves = is_same_kind
            && !own().any(|schema| schema.keywords.iter().any(gives_shape))
            && (!self.kinds.meets(Kinds::OBJECT) || self.has_room_in(schemas, id));
        serves.then_some(id)
    }

    /// The schemas that hold of the value only in some cases, at any depth of composition.
    pub fn conditional(&self, schemas: &Schemas<'a>) -> Vec<&'a Schema> {
        let branches = self.open_groups().flat_map(|group| group.branches);
        let conditions =
            self.schemas().flat_map(Schema::children).filter(|child| CONDITIONS.contains(&child.0));
        in_place(schemas, branches.chain(conditions.map(|child| child.1)).collect())
    }

    /// The only strings that it allows, if it lists them.
    pub fn strings(&self) -> Option<Vec<&'a str>> {
        let mut lists = self.value_lists().map(|values| values.iter().filter_map(Json::as_str));
        let mut strings: Vec<&str> = lists.next()?.collect();
        for list in lists {
            let allowed: HashSet<&str> = list.collect();
            strings.retain(|string| allowed.contains(string));
        }
        Some(strings)
    }

    /// Its one valid value, if that is a string.
    pub fn sole_string(&self) -> Option<&'a str> {
        match self.strings()?[..] {
            [string] if self.kinds == Kinds::STRING => Some(string),
            _ => None,
        }
    }

    /// Each `enum`, and each `const` as a list of one.
    pub fn value_lists(&self) -> impl Iterator<Item = &'a [Json]> {
        self.values("enum").map(Json::items).chain(self.values("const").map(std::slice::from_ref))
    }
}

/// The keywords that change which Rust type a schema has, whatever their value.
const SHAPING: [&str; 12] = [
    "properties",
    "patternProperties",
    "required",
    "items",
    "prefixItems",
    "enum",
    "const",
    "if",
    "then",
    "else",
    "dependentSchemas",
    "x-rust-type",
];

const CONDITIONS: [&str; 5] = ["if", "then", "else", "dependentSchemas", "not"];

/// These schemas and all that they apply to the same value.
pub(super) fn in_place<'a>(schemas: &Schemas<'a>, mut found: Vec<&'a Schema>) -> Vec<&'a Schema> {
    let mut followed = HashSet::new();
    let mut next = 0;
    while let Some(&schema) = found.get(next) {
        next += 1;
        let applies = |name: &str| matches!(name, "allOf" | "anyOf" | "oneOf") || CONDITIONS.contains(&name);
        found.extend(schema.children().filter(|child| applies(child.0)).map(|child| child.1));
        found.extend(schema.reference().filter(|id| followed.insert(*id)).map(|id| schemas.definition(id)));
    }
    found
}
