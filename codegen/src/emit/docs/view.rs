//! All the schemas that one value must fit, and what to call that value.

use super::inline::Inline;
use super::rules;
use super::types::TypePages;
use super::words::Words;
use crate::model::{Catalog, JsonType, Keyword, Schema, TypeId};

/// The most choices that a value's kind names.
const MAX_NAMED_CHOICES: usize = 4;

#[derive(Default)]
pub struct View<'a> {
    pub parts: Vec<&'a Schema>,
    /// The parts that are listed here, and not with a type that is listed elsewhere.
    pub own: Vec<&'a Schema>,
    /// The types among those.
    pub own_types: Vec<TypeId>,
    /// The types that are listed elsewhere.
    pub linked: Vec<TypeId>,
    /// The types that its own schemas name.
    pub named: Vec<TypeId>,
    /// The forms that it can take, but for null.
    pub variants: Vec<&'a Schema>,
    pub own_variants: bool,
    pub nullable: bool,
}

/// How a schema comes to be part of a view.
#[derive(Clone, Copy)]
struct Route<'f> {
    is_own: bool,
    is_in_type: bool,
    is_elsewhere: &'f dyn Fn(TypeId) -> bool,
}

impl<'a> View<'a> {
    pub fn new(catalog: &'a Catalog, schemas: &[&'a Schema], is_elsewhere: &dyn Fn(TypeId) -> bool) -> Self {
        let mut view = Self::default();
        for schema in schemas {
            view.gather(catalog, schema, Route { is_own: true, is_in_type: false, is_elsewhere });
        }
        view
    }

    pub fn whole(catalog: &'a Catalog, schemas: &[&'a Schema]) -> Self {
        Self::new(catalog, schemas, &|_| false)
    }

    fn gather(&mut self, catalog: &'a Catalog, schema: &'a Schema, route: Route<'_>) {
        self.parts.push(schema);
        if route.is_own {
            self.own.push(schema);
        }
        for (keyword, value) in &schema.keywords {
            match value {
                Keyword::Ref(id) => {
                    let is_own = route.is_own && !(route.is_elsewhere)(*id);
                    self.own_types.extend(is_own.then_some(*id));
                    self.linked.extend((route.is_own && !is_own).then_some(*id));
                    self.named.extend((!route.is_in_type).then_some(*id));
                    self.gather(
                        catalog,
                        &catalog.type_def(*id).schema,
                        Route { is_own, is_in_type: true, ..route },
                    );
                }
                Keyword::List(parts) if keyword == "allOf" => {
                    parts.iter().for_each(|part| self.gather(catalog, part, route));
                }
                Keyword::List(branches) if keyword != "prefixItems" && branches.iter().any(is_form) => {
                    let forms: Vec<_> = branches.iter().filter(|branch| !branch.is_null()).collect();
                    self.nullable |= forms.len() < branches.len();
                    if let [only] = forms[..] {
                        self.gather(catalog, only, route);
                    } else {
                        self.variants.extend(forms);
                        self.own_variants |= route.is_own;
                    }
                }
                _ => {}
            }
        }
    }

    /// The view of an array's items, unless it is a tuple.
    pub fn items(&self, catalog: &'a Catalog) -> Option<Self> {
        let items: Vec<_> = self.parts.iter().filter_map(|part| part.child("items")).collect();
        let is_tuple = self.parts.iter().any(|part| part.get("prefixItems").is_some());
        (!is_tuple && !items.is_empty()).then(|| Self::whole(catalog, &items))
    }

    /// The type of an array's items, if they have just one and it has a plural.
    pub fn item_type(&self, catalog: &'a Catalog) -> Option<JsonType> {
        match self.items(catalog)?.json_types(catalog)[..] {
            [only] if !matches!(only, JsonType::Array | JsonType::Null) => Some(only),
            _ => None,
        }
    }

    /// The types that a value can have. None is any.
    pub fn json_types(&self, catalog: &'a Catalog) -> Vec<JsonType> {
        let mut types = self.parts.iter().find_map(|part| stated_types(part)).unwrap_or_else(|| {
            let each: Vec<_> =
                self.variants.iter().map(|v| Self::whole(catalog, &[v]).json_types(catalog)).collect();
            if each.iter().any(Vec::is_empty) { Vec::new() } else { each.concat() }
        });
        if self.nullable && !types.is_empty() {
            types.push(JsonType::Null);
        }
        if types.len() > 1 {
            types = JsonType::ALL.into_iter().filter(|json_type| types.contains(json_type)).collect();
        }
        types
    }

    /// What tells a choice from the others, if its type has no name: a fixed value, or its only field.
    pub fn mark(&self) -> Option<String> {
        let only_value = |schema: &Schema| match schema.listed_values()? {
            [only] => Some(only.to_string()),
            _ => None,
        };
        let fields = || self.parts.iter().flat_map(|part| part.map("properties"));
        let tag = || fields().find_map(|(name, field)| Some(format!("{name}: {}", only_value(field)?)));
        let needed = Vec::from_iter(self.parts.iter().flat_map(|part| part.required()));
        let only_field = || match (fields().next(), fields().nth(1), &needed[..]) {
            (Some((name, _)), None, _) => Some(name.clone()),
            (_, _, [_] | [_, _]) => Some(needed.join(", ")),
            _ => None,
        };
        self.parts.iter().find_map(|part| only_value(part)).or_else(tag).or_else(only_field)
    }
}

/// Says what kind of value a view is.
#[derive(Clone, Copy)]
pub struct Kinds<'a> {
    pub words: Words<'a>,
    pub types: &'a TypePages<'a>,
}

impl<'a> Kinds<'a> {
    /// "string or null", "`Filter` · object", or "`Condition` or array of `Condition`".
    pub fn of(self, view: &View<'a>) -> Inline {
        let plain = || Inline::sentence(&self.plain(view));
        match self.by_name(view, true) {
            Some(name) if !view.named.is_empty() => Inline::join([name, plain()], " · "),
            Some(name) if view.json_types(self.words.catalog).contains(&JsonType::Null) => {
                self.either(vec![name, self.words.label("docs.type.null")])
            }
            name => name.unwrap_or_else(plain),
        }
    }

    /// A type's name, which links to its page if it has one.
    pub fn name(self, id: TypeId) -> Inline {
        let name = Inline::code(&self.words.catalog.type_def(id).name);
        match self.types.page(id) {
            Some(page) => name.linked(&["../", &page.path].concat(), ""),
            None => name,
        }
    }

    /// The kind in the names of types, if it has any: its own, its items' or its choices'.
    fn by_name(self, view: &View<'a>, with_choices: bool) -> Option<Inline> {
        let catalog = self.words.catalog;
        if !view.named.is_empty() {
            return Some(Inline::join(view.named.iter().map(|id| self.name(*id)), " + "));
        }
        if let Some(name) = view.items(catalog).and_then(|items| self.by_name(&items, false)) {
            return Some(self.words.compose("docs.type.array.named", &[("name", &name)]));
        }
        if !with_choices || !(1..=MAX_NAMED_CHOICES).contains(&view.variants.len()) {
            return None;
        }
        let choices = Vec::from_iter(view.variants.iter().map(|choice| View::whole(catalog, &[choice])));
        let names = Vec::from_iter(choices.iter().map(|choice| self.by_name(choice, false)));
        names.iter().any(Option::is_some).then(|| {
            let name = |(name, choice): (Option<Inline>, _)| {
                name.unwrap_or_else(|| Inline::sentence(&self.plain(choice)))
            };
            let mut names = Vec::from_iter(names.into_iter().zip(&choices).map(name));
            names.dedup_by(|one, other| one.html == other.html);
            self.either(names)
        })
    }

    fn either(self, mut names: Vec<Inline>) -> Inline {
        let last = names.pop().unwrap_or_default();
        if names.is_empty() {
            return last;
        }
        self.words.compose("sentence.or", &[("others", &Inline::join(names, ", ")), ("last", &last)])
    }

    fn plain(self, view: &View<'a>) -> String {
        let Self { words, .. } = self;
        let name = |json_type: JsonType| {
            let id = match (json_type == JsonType::Array).then(|| view.item_type(words.catalog)).flatten() {
                Some(item) => ["docs.type.array.", item.name()].concat(),
                None => ["docs.type.", json_type.name()].concat(),
            };
            words.locale.phrase(&id).to_owned()
        };
        match view.json_types(words.catalog).as_slice() {
            [] => words.phrase("docs.type.any").to_owned(),
            [only] => name(*only),
            several => words.any_of(several.iter().copied().map(name)),
        }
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

pub fn has_forms(schema: &Schema) -> bool {
    schema.list("anyOf").iter().chain(schema.list("oneOf")).any(is_form)
}
