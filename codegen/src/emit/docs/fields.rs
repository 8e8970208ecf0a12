//! Turns a schema into the fields that a page lists.

use std::collections::BTreeMap;

use toolcat_spec::locale::Arg;

use super::document::{Block, Field};
use super::inline::Inline;
use super::types::TypePages;
use super::words::Words;
use super::{notes, rules};
use crate::model::{JsonType, Keyword, Schema, TypeId};

/// The fields of a schema, after what holds for it as a whole. Their anchors start with `anchor`.
pub fn blocks(words: Words<'_>, types: &TypePages<'_>, schema: &Schema, anchor: &str) -> Vec<Block> {
    let mut lister = Lister { words, types, unfolded: Vec::new() };
    let root = lister.field(&[schema], Place { id: anchor.to_owned(), path: String::new() }, true);
    let mut blocks = root.description;
    blocks.extend(root.notes.into_iter().map(Block::Paragraph));
    if !root.children.is_empty() {
        blocks.push(Block::Fields(root.children));
    }
    blocks
}

/// Where a value stands in the one that the page describes.
struct Place {
    id: String,
    path: String,
}

impl Place {
    fn property(&self, name: &str) -> Self {
        let mut id = [&self.id, "."].concat();
        for c in name.chars() {
            match c {
                'a'..='z' | 'A'..='Z' | '0'..='9' | '_' | '-' => id.push(c),
                _ => id.push_str(&format!("~{:x}~", u32::from(c))),
            }
        }
        Self { id, path: self.path_to(name) }
    }

    fn path_to(&self, name: &str) -> String {
        [self.path.as_str(), if self.path.is_empty() { "" } else { "." }, name].concat()
    }

    /// A place that has no name, with an anchor that no name gives.
    fn unnamed(&self, mark: &str, path: String) -> Self {
        Self { id: [&self.id, ".~", mark].concat(), path }
    }
}

/// All the schemas that one value must fit.
#[derive(Default)]
struct View<'a> {
    parts: Vec<&'a Schema>,
    /// The parts that are listed here, and not with a type that is linked to.
    own: Vec<&'a Schema>,
    /// The types among those.
    own_types: Vec<TypeId>,
    links: Vec<Inline>,
    /// The forms that it can take, but for null.
    variants: Vec<&'a Schema>,
    own_variants: bool,
    nullable: bool,
}

struct Lister<'a> {
    words: Words<'a>,
    types: &'a TypePages<'a>,
    /// A link to where each type is unfolded. That is done once, so that a page stays small.
    unfolded: Vec<(TypeId, Inline)>,
}

impl<'a> Lister<'a> {
    fn view(&self, schemas: &[&'a Schema], is_root: bool) -> View<'a> {
        let mut view = View::default();
        for schema in schemas {
            self.gather(&mut view, schema, true, is_root);
        }
        view
    }

    fn gather(&self, view: &mut View<'a>, schema: &'a Schema, own: bool, is_root: bool) {
        view.parts.push(schema);
        if own {
            view.own.push(schema);
        }
        for (keyword, value) in &schema.keywords {
            match value {
                Keyword::Ref(id) => {
                    let link = if own && !is_root { self.link(*id) } else { None };
                    let own = own && link.is_none();
                    view.links.extend(link);
                    view.own_types.extend(own.then_some(*id));
                    self.gather(view, &self.words.catalog.type_def(*id).schema, own, is_root);
                }
                Keyword::List(parts) if keyword == "allOf" => {
                    parts.iter().for_each(|part| self.gather(view, part, own, is_root));
                }
                Keyword::List(branches) if keyword != "prefixItems" && branches.iter().any(is_form) => {
                    let forms: Vec<_> = branches.iter().filter(|branch| !branch.is_null()).collect();
                    view.nullable |= forms.len() < branches.len();
                    if let [only] = forms[..] {
                        self.gather(view, only, own, is_root);
                    } else {
                        view.variants.extend(forms);
                        view.own_variants |= own;
                    }
                }
                _ => {}
            }
        }
    }

    /// The note that leads to a type, if it is not to be unfolded here.
    fn link(&self, id: TypeId) -> Option<Inline> {
        if let Some(path) = self.types.path(id) {
            let name = Inline::code(&self.words.catalog.type_def(id).name);
            return Some(notes::note(self.words, "docs.note.see", &name.linked(&["../", path].concat(), "")));
        }
        let (_, link) = self.unfolded.iter().find(|unfolded| unfolded.0 == id)?;
        Some(notes::note(self.words, "docs.note.same", link))
    }

    fn field(&mut self, schemas: &[&'a Schema], place: Place, is_root: bool) -> Field {
        let view = self.view(schemas, is_root);
        let mut field = Field { kind: Inline::sentence(&self.kind(&view)), ..Field::default() };
        let text = |keyword| view.parts.iter().find_map(|part| part.text(keyword));
        if let Some(text) = text("description").or_else(|| text("title").filter(|_| !is_root)) {
            field.description = self.words.prose(text);
        }
        field.notes = notes::of(self.words, &view.own);
        field.notes.extend(view.links.iter().cloned());

        let known = self.unfolded.len();
        let label =
            if place.path.is_empty() { self.words.label("docs.root") } else { Inline::code(&place.path) };
        for id in &view.own_types {
            self.unfolded.push((*id, label.clone().linked("", &place.id)));
        }
        self.properties(&view, &place, &mut field);
        self.items(&view, &place, &mut field);
        self.variants(&view, &place, &mut field);
        if field.children.is_empty() {
            self.unfolded.truncate(known);
        }
        if !field.children.is_empty() || view.variants.is_empty() {
            let unions = view.variants.is_empty() && !view.own.iter().any(|part| has_forms(part));
            let rules = rules::of(self.words, &view.own, unions || (is_root && !view.nullable));
            field.notes.extend(rules.iter().map(|rule| Inline::sentence(rule)));
        }
        field.id = place.id;
        field.path = label;
        field
    }

    fn properties(&mut self, view: &View<'a>, place: &Place, field: &mut Field) {
        let named = named_properties(&view.own);
        let mut required = Vec::new();
        for part in &view.own {
            required.extend(part.required());
        }
        required.sort_unstable();
        required.dedup();
        let mut is_declared = vec![false; required.len()];
        field.children.reserve(named.len());
        for (name, schemas) in &named {
            let position = required.binary_search(name);
            if let Ok(at) = position {
                is_declared[at] = true;
            }
            if !schemas.iter().any(|schema| schema.is_false) {
                let child = self.field(schemas, place.property(name), false);
                field.children.push(Field {
                    name: Inline::code(name),
                    required: Some(position.is_ok()),
                    ..child
                });
            }
        }
        let undeclared = required.iter().zip(is_declared).filter(|(_, is_declared)| !is_declared);
        let declared_elsewhere = !view.links.is_empty() || !view.variants.is_empty();
        for (name, _) in undeclared.filter(|_| !declared_elsewhere) {
            let mut lister = Lister { words: self.words, types: self.types, unfolded: Vec::new() };
            let child = lister.field(&[&Schema::default()], place.property(name), false);
            field.children.push(Field { name: Inline::code(name), required: Some(true), ..child });
        }
        for part in &view.own {
            for (pattern, schema) in part.map("patternProperties").iter().filter(|entry| !entry.1.is_false) {
                let name = format!("/{pattern}/");
                let place = place.unnamed(&format!("p{}", field.children.len()), place.path_to(&name));
                field
                    .children
                    .push(Field { name: Inline::code(&name), ..self.field(&[schema], place, false) });
            }
            if let Some(schema) = part.extra_keys_rule().filter(|schema| !schema.keywords.is_empty()) {
                let place = place.unnamed(&format!("p{}", field.children.len()), place.path_to("*"));
                let name = self.words.label("docs.field.others");
                field.children.push(Field { name, ..self.field(&[schema], place, false) });
            }
        }
    }

    fn items(&mut self, view: &View<'a>, place: &Place, field: &mut Field) {
        let listed = view.own.iter().map(|part| part.list("prefixItems")).find(|items| !items.is_empty());
        for (at, schema) in listed.unwrap_or_default().iter().enumerate() {
            let place = place.unnamed(&format!("i{at}"), format!("{}[{at}]", place.path));
            let name = Inline::code(&format!("[{at}]"));
            field.children.push(Field { name, ..self.field(&[schema], place, false) });
        }
        let items: Vec<_> = view.own.iter().filter_map(|part| part.child("items")).collect();
        if items.iter().all(|items| items.keywords.is_empty()) {
            return;
        }
        let path = [&place.path, "[]"].concat();
        // Where "array of objects" has said all else, the items' fields stand right under the array.
        if !field.children.is_empty() || self.item_type(view).is_none() {
            let item = self.field(&items, place.unnamed("i", path), false);
            return field.children.push(Field { name: self.words.label("docs.field.item"), ..item });
        }
        let item = self.field(&items, Place { id: place.id.clone(), path }, false);
        let mut of_each = item.notes;
        if field.description.is_empty() {
            field.description = item.description;
        } else if !item.description.is_empty() {
            of_each.insert(0, self.words.cell(&item.description));
        }
        if !of_each.is_empty() {
            field.notes.push(notes::note(self.words, "docs.note.each", &Inline::join(of_each, " · ")));
        }
        field.children = item.children;
    }

    fn variants(&mut self, view: &View<'a>, place: &Place, field: &mut Field) {
        if !view.own_variants {
            return;
        }
        let mut variants = Vec::new();
        for (schema, number) in view.variants.iter().zip(1..) {
            let name = self.words.line("docs.field.variant", &[("number", Arg::Number(number))]);
            let path = format!("{}({number})", place.path);
            let mut variant = self.field(&[schema], place.unnamed(&format!("v{number}"), path), false);
            variant.path = Inline::join([variant.path, name.clone()], " ");
            variants.push(Field { name, ..variant });
        }
        let says_more =
            |v: &Field| !(v.description.is_empty() && v.notes.is_empty() && v.children.is_empty());
        if variants.iter().any(says_more) {
            field.children.append(&mut variants);
        }
    }

    /// "string or null".
    fn kind(&self, view: &View<'a>) -> String {
        let name = |json_type: JsonType| {
            let id = match (json_type == JsonType::Array).then(|| self.item_type(view)).flatten() {
                Some(item) => ["docs.type.array.", item.name()].concat(),
                None => ["docs.type.", json_type.name()].concat(),
            };
            self.words.locale.phrase(&id).to_owned()
        };
        match self.json_types(view).as_slice() {
            [] => self.words.phrase("docs.type.any").to_owned(),
            [only] => name(*only),
            several => self.words.any_of(several.iter().copied().map(name)),
        }
    }

    /// The type of an array's items, if they have just one and it has a plural.
    fn item_type(&self, view: &View<'a>) -> Option<JsonType> {
        let items: Vec<_> = view.parts.iter().filter_map(|part| part.child("items")).collect();
        let is_tuple = view.parts.iter().any(|part| part.get("prefixItems").is_some());
        match self.json_types(&self.view(&items, true))[..] {
            [only] if !is_tuple && !matches!(only, JsonType::Array | JsonType::Null) => Some(only),
            _ => None,
        }
    }

    /// The types that a value can have. None is any.
    fn json_types(&self, view: &View<'a>) -> Vec<JsonType> {
        let mut types = view.parts.iter().find_map(|part| stated_types(part)).unwrap_or_else(|| {
            let each: Vec<_> =
                view.variants.iter().map(|v| self.json_types(&self.view(&[v], true))).collect();
            if each.iter().any(Vec::is_empty) { Vec::new() } else { each.concat() }
        });
        if view.nullable && !types.is_empty() {
            types.push(JsonType::Null);
        }
        if types.len() > 1 {
            types = JsonType::ALL.into_iter().filter(|json_type| types.contains(json_type)).collect();
        }
        types
    }
}

fn stated_types(schema: &Schema) -> Option<Vec<JsonType>> {
    schema.types().or_else(|| Some(schema.listed_values()?.iter().map(JsonType::of).collect()))
}

/// Whether a union's branch describes a value, and is not just a rule on which fields are given.
fn is_form(branch: &Schema) -> bool {
    let is_rule = |(keyword, _): &(String, Keyword)| {
        matches!(keyword.as_str(), "required" | "not") || rules::asks_nothing(keyword)
    };
    let typed_rule = |entry: &(String, Keyword)| entry.0 == "type" || is_rule(entry);
    let keywords = &branch.keywords;
    !(keywords.iter().all(is_rule) || (branch.get("required").is_some() && keywords.iter().all(typed_rule)))
}

fn has_forms(schema: &Schema) -> bool {
    schema.list("anyOf").iter().chain(schema.list("oneOf")).any(is_form)
}

/// Each property that these parts declare, with the schemas that it must fit.
fn named_properties<'a>(parts: &[&'a Schema]) -> Vec<(&'a str, Vec<&'a Schema>)> {
    let mut named: Vec<(&str, Vec<&Schema>)> = Vec::new();
    let mut positions = BTreeMap::new();
    let mut add = |name, schema, always| match *positions.entry(name).or_insert(named.len()) {
        at if at == named.len() => named.push((name, vec![schema])),
        at if always => named[at].1.push(schema),
        _ => {}
    };
    for part in parts {
        for (name, schema) in part.map("properties") {
            add(name.as_str(), schema, true);
        }
    }
    for part in parts {
        for (name, schema) in conditional_properties(part) {
            add(name, schema, false);
        }
    }
    named
}

/// The properties that a schema declares only on some condition.
fn conditional_properties(schema: &Schema) -> Vec<(&str, &Schema)> {
    let mut properties = Vec::new();
    for (keyword, value) in &schema.keywords {
        let parts: Vec<_> = match value {
            Keyword::Schema(part) if keyword == "then" || keyword == "else" => vec![part],
            Keyword::Map(parts) if keyword == "dependentSchemas" => {
                parts.iter().map(|part| &part.1).collect()
            }
            _ => continue,
        };
        let declared = parts.into_iter().flat_map(|part| part.map("properties"));
        properties.extend(declared.map(|(name, schema)| (name.as_str(), schema)));
    }
    properties
}
