//! Turns a schema into the fields that a page lists.

use std::collections::{BTreeMap, BTreeSet};

use toolcat_spec::text::cut;

use super::document::{Block, Field};
use super::inline::Inline;
use super::types::TypePages;
use super::view::{Kinds, View, has_forms};
use super::words::Words;
use super::{notes, prose, rules};
use crate::json::Json;
use crate::model::{Keyword, Schema, TypeId};

/// The anchor under which the fields on a type's own page stand.
pub const OF_TYPE: &str = "fields";

/// The fields of a schema, after what holds for it as a whole. Their anchors start with `anchor`.
pub fn blocks(words: Words<'_>, types: &TypePages<'_>, schema: &Schema, anchor: &str) -> Vec<Block> {
    let kinds = Kinds { words, types };
    let mut lister = Lister { words, kinds, anchor, unfolded: Vec::new(), is_searched: true };
    let root = lister.field(
        &[schema],
        Place { id: anchor.to_owned(), path: String::new(), keys: String::new() },
        true,
    );
    let mut blocks = root.description;
    if schema.reference().is_some_and(|id| types.page(id).is_some())
        || (anchor == OF_TYPE && root.children.is_empty())
    {
        blocks.push(Block::Paragraph(notes::note(words, "docs.field.type", &root.kind)));
    }
    blocks.extend(root.notes.into_iter().map(Block::Paragraph));
    if root.children.first().is_some_and(|first| first.is_choice) {
        blocks.push(words.paragraph("docs.field.choices"));
    }
    if !root.children.is_empty() {
        blocks.push(Block::Fields(root.children));
    }
    blocks
}

/// Where a value stands in the one that the page describes.
struct Place {
    id: String,
    /// The keys that lead to it, with the innermost choice on the way in brackets.
    path: String,
    /// The same without the choice.
    keys: String,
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
        Self { id, path: dotted(&self.path, name), keys: dotted(&self.keys, name) }
    }

    /// A place that has no name, with an anchor that no name gives. `step` gives the path to it.
    fn unnamed(&self, mark: &str, step: impl Fn(&str) -> String) -> Self {
        Self { id: [&self.id, ".~", mark].concat(), path: step(&self.path), keys: step(&self.keys) }
    }
}

fn dotted(path: &str, name: &str) -> String {
    [path, if path.is_empty() { "" } else { "." }, name].concat()
}

struct Lister<'a> {
    words: Words<'a>,
    kinds: Kinds<'a>,
    anchor: &'a str,
    /// A link to where each type is unfolded. That is done once, so that a page stays small.
    unfolded: Vec<(TypeId, Inline)>,
    /// Whether search leads to the fields that are being listed, and not to those on their type's page.
    is_searched: bool,
}

impl<'a> Lister<'a> {
    fn unfolded_at(&self, id: TypeId) -> Option<&Inline> {
        self.unfolded.iter().find(|unfolded| unfolded.0 == id).map(|unfolded| &unfolded.1)
    }

    /// Whether a type's fields are left to its page. A type's page unfolds only those that list values.
    fn is_on_its_page(&self, id: TypeId) -> bool {
        let lists_values = || {
            let view = View::whole(self.words.catalog, &[&self.words.catalog.type_def(id).schema]);
            !view.variants.is_empty() && view.variants.iter().all(|choice| choice.listed_values().is_some())
        };
        self.kinds
            .types
            .page(id)
            .is_some_and(|page| page.is_large || (self.anchor == OF_TYPE && !lists_values()))
    }

    fn field(&mut self, schemas: &[&'a Schema], place: Place, is_root: bool) -> Field {
        let is_elsewhere = |id| !is_root && (self.is_on_its_page(id) || self.unfolded_at(id).is_some());
        let view = View::new(self.words.catalog, schemas, &is_elsewhere);
        let mut field = Field { kind: self.kinds.of(&view), ..Field::default() };
        let text = |keyword| view.parts.iter().find_map(|part| part.text(keyword));
        let text = text("description").or_else(|| text("title").filter(|_| !is_root));
        if let Some(text) = text {
            field.description = self.words.prose(text);
        }
        field.words =
            self.is_searched.then(|| searched_words(text.map(|text| text.get(self.words.language)), &view));
        field.notes = notes::of(self.words, &view.own);
        let repeats = view.linked.iter().filter_map(|id| self.unfolded_at(*id));
        field.notes.extend(repeats.map(|link| notes::note(self.words, "docs.note.same", link)));

        let known = self.unfolded.len();
        let label =
            if place.path.is_empty() { self.words.label("docs.root") } else { Inline::code(&place.path) };
        for id in &view.own_types {
            self.unfolded.push((*id, label.clone().linked("", &place.id)));
        }
        let was_searched = self.is_searched;
        if !(is_root && self.anchor == "input") {
            self.is_searched &= !view.own_types.iter().any(|id| self.kinds.types.page(*id).is_some());
        }
        self.properties(&view, &place, &mut field);
        self.items(&view, &place, &mut field);
        self.variants(&view, &place, &mut field);
        self.is_searched = was_searched;
        if field.children.is_empty() {
            self.unfolded.truncate(known);
        }
        if !field.children.is_empty() || view.variants.is_empty() {
            let unions = view.variants.is_empty() && !view.own.iter().any(|part| has_forms(part));
            // Choices that stand alone need no rule to say that there is a choice.
            let has_fields = field.children.first().is_some_and(|first| !first.is_choice);
            let rules = rules::of(self.words, &view.own, unions || (is_root && has_fields && !view.nullable));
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
                    within: dotted(&place.keys, ""),
                    required: Some(position.is_ok()),
                    ..child
                });
            }
        }
        let undeclared = required.iter().zip(is_declared).filter(|(_, is_declared)| !is_declared);
        let declared_elsewhere = !view.linked.is_empty() || !view.variants.is_empty();
        for (name, _) in undeclared.filter(|_| !declared_elsewhere) {
            let mut lister = Lister { unfolded: Vec::new(), ..*self };
            let child = lister.field(&[&Schema::default()], place.property(name), false);
            field.children.push(Field {
                name: Inline::code(name),
                within: dotted(&place.keys, ""),
                required: Some(true),
                ..child
            });
        }
        for part in &view.own {
            for (pattern, schema) in part.map("patternProperties").iter().filter(|entry| !entry.1.is_false) {
                let name = format!("/{pattern}/");
                let place = place.unnamed(&format!("p{}", field.children.len()), |path| dotted(path, &name));
                field
                    .children
                    .push(Field { name: Inline::code(&name), ..self.field(&[schema], place, false) });
            }
            if let Some(schema) = part.extra_keys_rule().filter(|schema| !schema.keywords.is_empty()) {
                let place = place.unnamed(&format!("p{}", field.children.len()), |path| dotted(path, "*"));
                let name = self.words.label("docs.field.others");
                field.children.push(Field { name, ..self.field(&[schema], place, false) });
            }
        }
    }

    fn items(&mut self, view: &View<'a>, place: &Place, field: &mut Field) {
        let listed = view.own.iter().map(|part| part.list("prefixItems")).find(|items| !items.is_empty());
        for (at, schema) in listed.unwrap_or_default().iter().enumerate() {
            let place = place.unnamed(&format!("i{at}"), |path| format!("{path}[{at}]"));
            let name = Inline::code(&format!("[{at}]"));
            field.children.push(Field { name, ..self.field(&[schema], place, false) });
        }
        let items: Vec<_> = view.own.iter().filter_map(|part| part.child("items")).collect();
        if items.iter().all(|items| items.keywords.is_empty()) {
            return;
        }
        let of_items = place.unnamed("i", |path| [path, "[]"].concat());
        // Where "array of objects" has said all else, the items' fields stand right under the array.
        if !field.children.is_empty() || view.item_type(self.words.catalog).is_none() {
            let item = self.field(&items, of_items, false);
            return field.children.push(Field { name: self.words.label("docs.field.item"), ..item });
        }
        let item = self.field(&items, Place { id: place.id.clone(), ..of_items }, false);
        let mut of_each = item.notes;
        if field.description.is_empty() {
            field.description = item.description;
        } else if !item.description.is_empty() {
            of_each.insert(0, self.words.cell(&item.description));
        }
        if !of_each.is_empty() {
            field.notes.push(notes::note(self.words, "docs.note.each", &Inline::join(of_each, " · ")));
        }
        if let Some((own, of_item)) =
            field.words.as_mut().zip(item.words).filter(|(own, of_item)| *own != of_item)
        {
            own.extend([" ", &of_item]);
        }
        field.children = item.children;
    }

    fn variants(&mut self, view: &View<'a>, place: &Place, field: &mut Field) {
        if !view.own_variants {
            return;
        }
        let mut variants = Vec::new();
        let mut labels = BTreeSet::new();
        for (schema, number) in view.variants.iter().zip(1..) {
            let (name, mut label) = self.choice_name(schema);
            if labels.contains(&label) {
                label = format!("{label} {number}");
            }
            let place = Place {
                path: format!("{}({label})", place.keys),
                ..place.unnamed(&format!("v{number}"), str::to_owned)
            };
            let mut variant = self.field(&[schema], place, false);
            if let [Block::Paragraph(title)] = &variant.description[..]
                && title.html == name.html
            {
                variant.description.clear();
            }
            variants.push(Field { name, is_choice: true, ..variant });
            labels.insert(label);
        }
        let says_more = |v: &Field| {
            let has_link = v.kind.html.contains("<a ");
            has_link || !(v.description.is_empty() && v.notes.is_empty() && v.children.is_empty())
        };
        if place.path.is_empty() || variants.iter().any(says_more) {
            field.children.append(&mut variants);
        }
    }

    /// A choice's name, unless its kind names it, and what stands for it in a path.
    fn choice_name(&self, schema: &'a Schema) -> (Inline, String) {
        let catalog = self.words.catalog;
        let view = View::whole(catalog, &[schema]);
        if let Some(id) = view.named.first() {
            return (Inline::default(), catalog.type_def(*id).name.clone());
        }
        if let Some(title) = schema.text("title") {
            return (Inline::text(title.get(self.words.language)), title.source.clone());
        }
        let json_type = || view.json_types(catalog).first().map_or("*", |first| first.name()).to_owned();
        view.mark().map_or_else(|| (Inline::default(), json_type()), |mark| (Inline::code(&mark), mark))
    }
}

/// The start of a field's description, and its values.
fn searched_words(description: Option<&str>, view: &View<'_>) -> String {
    let mut words = cut(description.unwrap_or_default(), prose::SUMMARY_LEN).into_owned();
    for value in view.own.iter().filter_map(|part| part.listed_values()).flatten().filter_map(Json::as_str) {
        words.extend([" `", value, "`"]);
    }
    words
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
