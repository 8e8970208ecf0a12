//! Walks two versions of a schema side by side, and lists how each field differs.

use std::collections::{BTreeMap, BTreeSet, HashSet, VecDeque};

use toolcat_codegen::emit::docs::excerpts::Run;
use toolcat_codegen::emit::schema::{Direction, is_annotation};
use toolcat_codegen::json::Json;
use toolcat_codegen::model::{Catalog, Keyword, Schema, TypeDef};
use toolcat_spec::validation::ASSERTED_FORMATS;

use super::change::{Pair, Value};
use super::containment::keeps_all;

/// The most pairs of fields that one walk compares.
const MAX_FIELDS: usize = 100_000;

pub struct Difference {
    pub id: &'static str,
    pub risk: Risk,
    pub values: Vec<(&'static str, Value<'static>)>,
}

/// How a difference can break a caller.
#[derive(Clone, Copy, PartialEq)]
pub enum Risk {
    None,
    /// Some values may stop fitting. If the whole schema shows that none do, it goes by the
    /// `harmless` id, or is not worth a line.
    Values {
        harmless: Option<&'static str>,
    },
    /// A field is gone, whether or not the schema still lets it through.
    Field,
    /// The same values mean something else.
    Meaning,
}

/// `None` if the schemas have too many fields to compare.
pub fn differences(direction: Direction, roots: Pair<(&Catalog, &Schema)>) -> Option<Vec<Difference>> {
    let mut walk = Walk { direction, found: Vec::new() };
    let roots = roots.map(|(catalog, root)| Field { types: &catalog.types, schemas: vec![root] });
    // Breadth first, so that a field of a shared type is named by its shortest path.
    let mut pending = VecDeque::from([(String::new(), roots)]);
    let mut seen = HashSet::new();
    while let Some((path, field)) = pending.pop_front() {
        if !seen.insert((field.old.identity(), field.new.identity())) {
            continue;
        }
        if seen.len() > MAX_FIELDS {
            return None;
        }
        let field = field.as_ref();
        if !path.is_empty() {
            walk.annotations(&path, field);
            walk.bounds(&path, field);
        }
        pending.extend(walk.properties(&path, field));
        for (step, keywords) in [
            ("[]", &["items", "prefixItems", "unevaluatedItems"]),
            (".*", &["additionalProperties", "patternProperties", "unevaluatedProperties"]),
        ] {
            let inner = field.map(|field| field.inner(keywords)).both();
            pending
                .extend(inner.map(|inner| (format!("{path}{step}").trim_start_matches('.').into(), inner)));
        }
    }
    Some(walk.found)
}

/// One place in a value. It has several schemas where the branches of a union each describe it.
struct Field<'a> {
    types: &'a [TypeDef],
    schemas: Vec<&'a Schema>,
}

impl<'a> Field<'a> {
    fn identity(&self) -> BTreeSet<*const Schema> {
        self.schemas.iter().map(|schema| std::ptr::from_ref(*schema)).collect()
    }

    fn parts(&self) -> impl Iterator<Item = &'a Schema> {
        let mut seen = HashSet::new();
        let parts = self.schemas.iter().flat_map(|schema| schema.with_parts(self.types));
        parts.filter(move |part| seen.insert(std::ptr::from_ref(*part)))
    }

    fn properties(&self) -> BTreeMap<&'a str, Self> {
        let mut properties = BTreeMap::new();
        for (name, schema) in self.parts().flat_map(|part| part.map("properties")) {
            let empty = || Self { types: self.types, schemas: Vec::new() };
            properties.entry(name.as_str()).or_insert_with(empty).schemas.push(schema);
        }
        properties
    }

    /// What these keywords describe, if it has any of them.
    fn inner(&self, keywords: &[&str]) -> Option<Self> {
        let children = self.parts().flat_map(Schema::children);
        let schemas: Vec<_> =
            children.filter(|child| keywords.contains(&child.0)).map(|child| child.1).collect();
        (!schemas.is_empty()).then_some(Self { types: self.types, schemas })
    }

    /// The names that every value has.
    fn required(&self) -> BTreeSet<&'a str> {
        in_each(self.schemas.iter().map(|schema| required(schema, self.types)))
    }

    /// The values of an annotation. One beside a `$ref` hides that of its target.
    fn annotation(&self, keyword: &str) -> BTreeSet<String> {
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
    fn keywords(&self, direction: Direction) -> BTreeMap<&'a str, BTreeSet<String>> {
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
    fn outline(&self, direction: Direction) -> Json {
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

struct Walk {
    direction: Direction,
    found: Vec<Difference>,
}

impl Walk {
    /// The first of these for arguments, and the second for results.
    fn pick<T>(&self, input: T, output: T) -> T {
        if self.direction == Direction::Input { input } else { output }
    }

    fn add(
        &mut self,
        (id, risk): (&'static str, Risk),
        path: &str,
        more: Vec<(&'static str, Value<'static>)>,
    ) {
        self.found.push(Difference { id, risk, values: [vec![("field", Value::code(path))], more].concat() });
    }

    fn annotations(&mut self, path: &str, field: Pair<&Field<'_>>) {
        for (keyword, id) in [("default", "default-changed"), ("x-mcp-header", "header-changed")] {
            let values = field.map(|field| field.annotation(keyword));
            if values.differs() {
                let Pair { old, new } = values.map(Value::codes);
                self.add((id, Risk::Meaning), path, vec![("old", old), ("new", new)]);
            }
        }
        let deprecated = field.map(|field| field.annotation("deprecated").contains("true"));
        if deprecated.new && !deprecated.old {
            self.add((self.pick("argument-deprecated", "field-deprecated"), Risk::None), path, Vec::new());
        }
    }

    fn bounds(&mut self, path: &str, field: Pair<&Field<'_>>) {
        let keywords = field.map(|field| field.keywords(self.direction));
        if !keywords.differs() {
            return;
        }
        let outlines = field.map(|field| field.outline(self.direction));
        let promise = self.pick(outlines.as_ref(), outlines.as_ref().swapped());
        let kind = if keeps_all(promise) != Some(true) {
            (self.pick("argument-narrowed", "field-widened"), Risk::Values { harmless: None })
        } else if keeps_all(promise.swapped()) != Some(true) {
            (self.pick("argument-widened", "field-narrowed"), Risk::None)
        } else {
            return;
        };
        self.add(kind, path, vec![("detail", Value::Runs(detail(keywords)))]);
    }

    /// Reports the properties that came or went, and gives those that stayed.
    fn properties<'a>(&mut self, path: &str, field: Pair<&Field<'a>>) -> Vec<(String, Pair<Field<'a>>)> {
        let (mut properties, required) = (field.map(Field::properties), field.map(Field::required));
        let names: BTreeSet<_> = properties.old.keys().chain(properties.new.keys()).copied().collect();
        let restricts = |harmless| Risk::Values { harmless };
        let mut kept = Vec::new();
        for name in names {
            let path = if path.is_empty() { name.to_owned() } else { format!("{path}.{name}") };
            let property = Pair { old: properties.old.remove(name), new: properties.new.remove(name) };
            let kind = match (
                &property.old,
                &property.new,
                required.old.contains(name),
                required.new.contains(name),
            ) {
                (_, None, ..) => Some((self.pick("argument-removed", "field-removed"), Risk::Field)),
                (None, _, _, true) => Some(self.pick(
                    ("argument-required", restricts(Some("argument-added"))),
                    ("field-added", Risk::None),
                )),
                (None, ..) => Some((self.pick("argument-added", "field-added"), Risk::None)),
                (.., false, true) => {
                    Some(self.pick(("argument-required", restricts(None)), ("field-required", Risk::None)))
                }
                (.., true, false) => {
                    Some(self.pick(("argument-optional", Risk::None), ("field-optional", restricts(None))))
                }
                _ => None,
            };
            if let Some(kind) = kind {
                self.add(kind, &path, Vec::new());
            }
            kept.extend(property.both().map(|property| (path, property)));
        }
        kept
    }
}

/// "`maxLength`: `500` → `100`; `enum`: −`"a"` +`"b"`", which reads alike in every language.
fn detail(keywords: Pair<BTreeMap<&str, BTreeSet<String>>>) -> Vec<Run> {
    let text = |text: &str| Run::Text(text.to_owned());
    let mut runs = Vec::new();
    for keyword in keywords.old.keys().chain(keywords.new.keys()).collect::<BTreeSet<_>>() {
        let values = keywords.as_ref().map(|all| all.get(keyword).cloned().unwrap_or_default());
        if !values.differs() {
            continue;
        }
        runs.extend((!runs.is_empty()).then(|| text("; ")));
        runs.extend([Run::Code(keyword.to_string()), text(":")]);
        if *keyword == "enum" && !values.old.is_empty() && !values.new.is_empty() {
            for (sign, values) in [(" −", &values.old - &values.new), (" +", &values.new - &values.old)] {
                runs.extend(values.into_iter().flat_map(|value| [text(sign), Run::Code(value)]));
            }
        } else {
            let Pair { old, new } = values.map(|values| match Vec::from_iter(values).join(", ") {
                listed if listed.is_empty() => text("—"),
                listed => Run::Code(listed),
            });
            runs.extend([text(" "), old, text(" → "), new]);
        }
    }
    runs
}
