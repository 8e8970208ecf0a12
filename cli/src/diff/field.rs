//! What a schema says of one place in a value, with its references and unions followed.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use toolcat_codegen::internal::json::Json;
use toolcat_codegen::internal::model::{Keyword, Schema, TypeDef, is_annotation};
use toolcat_codegen::internal::schema::Direction;
use toolcat_spec::validation::ASSERTED_FORMATS;

/// One place in a value. It has several schemas where the branches of a union each describe it.
pub struct Field<'a> {
    pub types: &'a [TypeDef],
    pub schemas: Vec<&'a Schema>,
}

impl<'a> Field<'a> {
    pub fn identity(&self) -> BTreeSet<*const Schema> {
        self.schemas.iter().map(|schema| std::ptr::from_ref(*schema)).collect()
    }

    pub fn parts(&self) -> impl Iterator<Item = &'a Schema> {
        let mut seen = HashSet::new();
        let parts = self.schemas.iter().flat_map(|schema| schema.with_parts(self.types));
        parts.filter(move |part| seen.insert(std::ptr::from_ref(*part)))
    }

    pub fn properties(&self) -> BTreeMap<&'a str, Self> {
        let mut properties = BTreeMap::new();
        for (name, schema) in self.parts().flat_map(|part| part.map("properties")) {
            let empty = || Self { types: self.types, schemas: Vec::new() };
            properties.entry(name.as_str()).or_insert_with(empty).schemas.push(schema);
        }
        properties
    }

    /// What these keywords describe, if it has any of them.
    pub fn inner(&self, keywords: &[&str]) -> Option<Self> {
        let children = self.parts().flat_map(Schema::children);
        let schemas: Vec<_> =
            children.filter(|child| keywords.contains(&child.0)).map(|child| child.1).collect();
        (!schemas.is_empty()).then_some(Self { types: self.types, schemas })
    }

    /// The names that every value has.
    pub fn required(&self) -> BTreeSet<&'a str> {
        in_each(self.schemas.iter().map(|schema| required(schema, self.types)))
    }

    /// The values of an annotation. One beside a `$ref` hides that of its target.
    pub fn annotation(&self, keyword: &str) -> BTreeSet<String> {
        let (mut pending, mut values) = (self.schemas.clone(), BTreeSet::new());
        while let Some(schema) = pending.pop() {
            match schema.value(keyword) {
                Some(value) => _ = values.insert(canonical_text(value)),
                None => pending.extend(schema.parts(self.types).map(|(_, part)| part)),
            }
        }
        values
    }

    /// The values of each keyword that bounds it.
    pub fn keywords(&self, direction: Direction) -> BTreeMap<&'a str, BTreeSet<String>> {
        let mut keywords: BTreeMap<_, BTreeSet<_>> = BTreeMap::new();
        for (keyword, value) in self.parts().flat_map(|part| own_bounds(part, direction)) {
            let is_set = matches!((keyword, value), ("enum" | "type", Json::Array(_)));
            let values = if is_set { value.items() } else { std::slice::from_ref(value) };
            let text = |value: &Json| match value {
                Json::String(name) if keyword == "type" => name.clone(),
                value => canonical_text(value),
            };
            keywords.entry(keyword).or_default().extend(values.iter().map(text));
        }
        keywords
    }

    /// Its schema without those of the values inside it.
    pub fn outline(&self, direction: Direction) -> Json {
        let each = self.schemas.iter().map(|schema| outline(schema, self.types, direction));
        Json::object([("anyOf", Json::array(each))])
    }
}

/// The same text for the same value, whatever the order of its keys.
fn canonical_text(value: &Json) -> String {
    let mut value = value.to_value();
    value.sort_all_objects();
    value.to_string()
}

fn in_each<'a>(sets: impl Iterator<Item = BTreeSet<&'a str>>) -> BTreeSet<&'a str> {
    sets.reduce(|all, set| &all & &set).unwrap_or_default()
}

fn required<'a>(schema: &'a Schema, types: &'a [TypeDef]) -> BTreeSet<&'a str> {
    let conjuncts = schema.parts(types).filter(|(keyword, _)| ["$ref", "allOf"].contains(keyword));
    let unions =
        ["anyOf", "oneOf"].map(|key| in_each(schema.list(key).iter().map(|one| required(one, types))));
    let inherited = conjuncts.map(|(_, part)| required(part, types)).chain(unions).flatten();
    schema.required().chain(inherited).collect()
}

fn own_bounds(schema: &Schema, direction: Direction) -> impl Iterator<Item = (&str, &Json)> {
    schema.keywords.iter().filter_map(move |(keyword, value)| {
        let Keyword::Value(value) = value else { return None };
        let bounds = match keyword.as_str() {
            "format" => direction == Direction::Output || ASSERTED_FORMATS.contains(&value.as_str()?),
            keyword => keyword != "required" && !keyword.starts_with('$') && !is_annotation(keyword),
        };
        bounds.then_some((keyword.as_str(), value))
    })
}

fn outline(schema: &Schema, types: &[TypeDef], direction: Direction) -> Json {
    let of = |part| outline(part, types, direction);
    let mut all = vec![Json::object(own_bounds(schema, direction).map(|(key, value)| (key, value.clone())))];
    all.extend(schema.is_false.then_some(Json::Bool(false)));
    all.extend(schema.parts(types).filter(|part| ["$ref", "allOf"].contains(&part.0)).map(|part| of(part.1)));
    for branches in [schema.list("anyOf"), schema.list("oneOf")].into_iter().filter(|list| !list.is_empty()) {
        all.push(Json::object([("anyOf", Json::array(branches.iter().map(of)))]));
    }
    Json::object([("allOf", Json::Array(all))])
}
