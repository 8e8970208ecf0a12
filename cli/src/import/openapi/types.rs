//! Turns OpenAPI's schemas into a manifest's, and what they refer to into shared types.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use heck::ToUpperCamelCase;
use toolcat_codegen::internal::json::Json;
use toolcat_codegen::internal::schema::Direction;

use super::document::{Document, MAX_HOPS, Version, is_set, items, steps, text};
use super::files::FILES;
use crate::import::names::{Names, type_name};
use crate::import::repairs::{Repair, Repairs};
use crate::import::schema::{self, is_annotation};
use crate::subschemas::{self, Holds, holds};

/// What OpenAPI adds to a schema for other readers than toolcat.
const IDLE_KEYWORDS: [&str; 9] = [
    "xml",
    "externalDocs",
    "discriminator",
    "readOnly",
    "writeOnly",
    "nullable",
    "$schema",
    "$defs",
    "definitions",
];

const UNIONS: [&str; 2] = ["oneOf", "anyOf"];

/// One form of a schema that is referred to.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Form {
    address: *const Json,
    /// Whether it is that of requests, and differs from that of responses.
    is_input: bool,
    /// Whether it lacks the union of its own subtypes, which extend it.
    is_base: bool,
}

pub struct Types<'a, 'r> {
    pub document: &'a Document<'a>,
    pub repairs: &'r mut Repairs,
    names: Names,
    /// The components' names that their own schemas have yet to take.
    reserved: HashSet<&'a str>,
    /// The names of the components that stand in other files.
    moved: HashMap<*const Json, &'a str>,
    forms: HashMap<Form, String>,
    pending: Vec<(String, &'a Json, Form)>,
    /// Whether a schema reaches a mark, where that is known.
    marks: HashMap<(*const Json, Mark), bool>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Mark {
    Default,
    /// A property that is `readOnly` or `writeOnly`.
    OneWay,
}

/// What a schema is being converted for.
#[derive(Clone, Copy)]
pub struct Use<'n> {
    /// The tool or the type, for the report.
    pub owner: &'n str,
    pub direction: Direction,
}

impl<'a, 'r> Types<'a, 'r> {
    /// No type gets one of the `taken` names.
    pub fn new(document: &'a Document<'a>, taken: &[&str], repairs: &'r mut Repairs) -> Self {
        let mut names = Names::default();
        taken.iter().for_each(|name| _ = names.take(name));
        let components =
            || document.components("schemas").iter().chain(document.entries(document.root, "definitions"));
        let reserved = components().map(|entry| &*entry.0).filter(|name| names.take(name)).collect();
        let moved = components()
            .filter_map(|(name, schema)| Some((in_file(document, schema)? as _, &**name)))
            .collect();
        let (forms, pending, marks) = Default::default();
        Self { document, repairs, names, reserved, moved, forms, pending, marks }
    }

    /// A schema as a manifest writes it.
    pub fn convert(&mut self, source: &'a Json, usage: Use<'_>) -> Json {
        let plain = self.plain(source, usage);
        schema::with_shared_references(&plain, usage.owner, self.repairs)
    }

    /// Every type that the converted schemas reach, sorted by name.
    pub fn finish(mut self) -> Vec<(String, Json)> {
        let mut types = Vec::new();
        while let Some((name, source, form)) = self.pending.pop() {
            let direction = if form.is_input { Direction::Input } else { Direction::Output };
            let mut schema = self.convert(source, Use { owner: &name, direction });
            UNIONS.iter().filter(|_| form.is_base).for_each(|union| _ = schema.remove(union));
            types.push((name, schema));
        }
        types.sort_by(|a, b| a.0.cmp(&b.0));
        types
    }

    /// A schema without OpenAPI's own keywords, whose references name types.
    fn plain(&mut self, source: &'a Json, usage: Use<'_>) -> Json {
        let Json::Object(keywords) = source else { return source.clone() };
        let only_refers = self.document.version < Version::From3_1 && text(source, "$ref").is_some();
        let properties = self.document.entries(source, "properties").iter();
        let hidden: HashSet<&str> = properties
            .filter(|entry| self.is_hidden(&entry.1, usage.direction))
            .map(|entry| &*entry.0)
            .collect();
        let mut schema = Vec::new();
        for (keyword, value) in keywords {
            let keyword = keyword.as_str();
            if keyword.starts_with("x-")
                || IDLE_KEYWORDS.contains(&keyword)
                || (only_refers && keyword != "$ref" && !is_annotation(keyword))
            {
                continue;
            }
            let converted = match (keyword, holds(keyword), value) {
                ("$ref", _, Json::String(reference)) => self.reference(reference, None, usage),
                ("example", _, _) => {
                    schema.extend(
                        source.get("examples").is_none().then(|| ("examples", Json::array([value.clone()]))),
                    );
                    None
                }
                ("required", _, Json::Array(names)) => {
                    let is_shown = |name: &&Json| name.as_str().is_none_or(|name| !hidden.contains(name));
                    Some(Json::array(names.iter().filter(is_shown).cloned()))
                }
                (_, Some(Holds::Schema | Holds::Schemas), Json::Array(parts)) => {
                    Some(Json::array(parts.iter().map(|part| self.part(source, keyword, part, usage))))
                }
                (_, Some(Holds::Schema), _) => Some(self.plain(value, usage)),
                (_, Some(Holds::NamedSchemas), Json::Object(_)) => {
                    let named = self.document.entries(source, keyword);
                    let shown =
                        named.iter().filter(|entry| keyword != "properties" || !hidden.contains(&*entry.0));
                    Some(Json::object(shown.map(|(name, inner)| (name, self.plain(inner, usage)))))
                }
                _ => Some(value.clone()),
            };
            // A discriminator picks the branch, so a value may fit several.
            let is_picked =
                keyword == "oneOf" && source.get("discriminator").is_some() && source.get("anyOf").is_none();
            schema.extend(converted.map(|value| (if is_picked { "anyOf" } else { keyword }, value)));
        }
        let mut schema = Json::object(schema);
        if text(&schema, "format") == Some("int32") {
            for (keyword, bound) in [("minimum", i32::MIN), ("maximum", i32::MAX)] {
                if schema.get(keyword).is_none() {
                    schema.set(keyword, Json::Number(bound.into()));
                }
            }
        }
        if is_set(source, "nullable") || is_set(source, "x-nullable") { or_null(schema) } else { schema }
    }

    /// One of the schemas that `whole` lists under a keyword.
    fn part(&mut self, whole: &'a Json, keyword: &str, part: &'a Json, usage: Use<'_>) -> Json {
        match (keyword, part.entries()) {
            // How generators for 3.0 write the null of a union.
            ("anyOf" | "oneOf", [(only, Json::Bool(true))]) if only == "nullable" => null(),
            ("allOf", [(only, Json::String(reference))]) if only == "$ref" => {
                Json::object(self.reference(reference, Some(whole), usage).map(|name| ("$ref", name)))
            }
            _ => self.plain(part, usage),
        }
    }

    /// The name of the type that a reference reaches. `subtype` is the schema that extends it.
    fn reference(&mut self, reference: &str, subtype: Option<&Json>, usage: Use<'_>) -> Option<Json> {
        let Some(target) = self.document.target(reference) else {
            self.repairs.note_part(Repair::DanglingReference, usage.owner, self.document.fault(reference));
            return None;
        };
        let target = in_file(self.document, target).unwrap_or(target);
        let mut branches = UNIONS.iter().flat_map(|union| items(target, union));
        let is_base = subtype.is_some_and(|subtype| {
            branches.any(|branch| {
                self.document.resolved(branch).is_ok_and(|branch| std::ptr::eq(branch, subtype))
            })
        });
        let is_input = usage.direction == Direction::Input && self.reaches(target, Mark::OneWay);
        let form = Form { address: target, is_input, is_base };
        if !self.forms.contains_key(&form) {
            let suffixes =
                [(is_base, "Base"), (is_input, "Input")].map(|(is, suffix)| if is { suffix } else { "" });
            let moved = self.moved.get(&form.address);
            let own_name = moved.map_or_else(|| name_of(reference), |name| name.to_string());
            let wanted = type_name(&(own_name + &suffixes.concat()));
            let is_at = |place| reference.ends_with(&format!("/{place}/{wanted}"));
            let is_own = !is_base
                && !is_input
                && (moved.is_some() || is_at("components/schemas") || is_at("definitions"));
            let name =
                if is_own && self.reserved.remove(&*wanted) { wanted } else { self.names.claim(&wanted) };
            self.pending.push((name.clone(), target, form));
            self.forms.insert(form, name);
        }
        Some(self.forms[&form].as_str().into())
    }

    /// Whether a property is no part of the values that travel this way.
    pub fn is_hidden(&self, property: &'a Json, direction: Direction) -> bool {
        let keyword = if direction == Direction::Input { "readOnly" } else { "writeOnly" };
        self.conjuncts(property).iter().any(|part| is_set(part, keyword))
    }

    /// A schema, and those that its references and its `allOf` add.
    pub fn conjuncts(&self, schema: &'a Json) -> Vec<&'a Json> {
        let mut all = vec![schema];
        let mut next = 0;
        while let Some(part) = all.get(next).copied().filter(|_| next < MAX_HOPS * MAX_HOPS) {
            next += 1;
            let target = text(part, "$ref").and_then(|reference| self.document.target(reference));
            for found in target.into_iter().chain(items(part, "allOf")) {
                if !all.iter().any(|known| std::ptr::eq(*known, found)) {
                    all.push(found);
                }
            }
        }
        all
    }

    /// Whether a schema has a mark, at any depth.
    pub fn reaches(&mut self, start: &'a Json, mark: Mark) -> bool {
        // Each schema that is met, with the position of the one that led to it.
        let mut met = vec![(start, 0)];
        let mut seen = HashSet::from([start as *const Json]);
        let mut at = 0;
        while let Some((schema, _)) = met.get(at).copied() {
            let known = self.marks.get(&(schema as _, mark)).copied();
            if known.unwrap_or_else(|| self.has(schema, mark)) {
                let way_here = std::iter::successors(Some(at), |at| (*at > 0).then(|| met[*at].1));
                self.marks.extend(way_here.map(|at| ((met[at].0 as _, mark), true)));
                return true;
            }
            if known.is_none() {
                let target = text(schema, "$ref").and_then(|reference| self.document.target(reference));
                let inner = target.into_iter().chain(subschemas::children(schema));
                met.extend(inner.filter(|inner| seen.insert(*inner)).map(|inner| (inner, at)));
            }
            at += 1;
        }
        self.marks.extend(seen.into_iter().map(|address| ((address, mark), false)));
        false
    }

    fn has(&self, schema: &'a Json, mark: Mark) -> bool {
        match mark {
            Mark::Default => schema.get("default").is_some(),
            Mark::OneWay => self.document.entries(schema, "properties").iter().any(|(_, property)| {
                self.is_hidden(property, Direction::Input) || self.is_hidden(property, Direction::Output)
            }),
        }
    }
}

/// The schema in another file that this one only refers to.
fn in_file<'a>(document: &Document<'a>, schema: &'a Json) -> Option<&'a Json> {
    let [(keyword, Json::String(reference))] = schema.entries() else { return None };
    document.target(reference).filter(|_| keyword == "$ref" && reference.starts_with(&format!("#/{FILES}/")))
}

/// A component's or a file's own name, or else the words of the way to the schema.
fn name_of(reference: &str) -> String {
    let steps = steps(reference).unwrap_or_default();
    let steps = match &steps[..] {
        [key, file] if key == FILES => {
            return Path::new(file).file_stem().unwrap_or_default().to_string_lossy().to_upper_camel_case();
        }
        [key, _, steps @ ..] if key == FILES => steps,
        steps => steps,
    };
    match steps {
        [_, _, name] | [_, name] | [name] => name.clone(),
        steps => {
            let is_telling = |step: &&String| {
                !["properties", "schema", "content", "application/json", "$defs"].contains(&step.as_str())
            };
            let skipped = if steps.first().is_some_and(|first| first == "components") { 2 } else { 1 };
            steps.iter().skip(skipped).filter(is_telling).map(|step| step.to_upper_camel_case()).collect()
        }
    }
}

fn null() -> Json {
    Json::object([("type", "null".into())])
}

/// What `nullable: true` stands for.
fn or_null(mut schema: Json) -> Json {
    if ["$ref", "allOf", "anyOf", "oneOf", "const"].iter().any(|keyword| schema.get(keyword).is_some()) {
        let (notes, rules): (Vec<_>, Vec<_>) =
            schema.entries().iter().cloned().partition(|entry| is_annotation(&entry.0));
        let mut union = Json::Object(notes);
        union.set("anyOf", Json::array([Json::Object(rules), null()]));
        return union;
    }
    for (keyword, null) in [("type", Json::from("null")), ("enum", Json::Null)] {
        let Some(allowed) = schema.get_mut(keyword) else { continue };
        let listed =
            if let Json::Array(listed) = &*allowed { &listed[..] } else { std::slice::from_ref(&*allowed) };
        if !listed.contains(&null) {
            *allowed = Json::array(listed.iter().cloned().chain([null]));
        }
    }
    schema
}

/// Opens each schema that only a `discriminator` ties to its subtypes, so that their fields pass.
pub fn open_base_types(document: &mut Json) {
    let schemas = match document.get("definitions") {
        Some(_) => document.get_mut("definitions"),
        None => document.get_mut("components").and_then(|all| all.get_mut("schemas")),
    };
    let Some(Json::Object(schemas)) = schemas else { return };
    for (_, schema) in schemas.iter_mut().filter(|(_, schema)| schema.get("discriminator").is_some()) {
        if ["oneOf", "anyOf", "additionalProperties"].iter().all(|keyword| schema.get(keyword).is_none()) {
            schema.set("additionalProperties", true);
        }
    }
}
