//! Rewrites a JSON Schema of any draft as one that a manifest takes, and that accepts the same values.

use std::collections::{HashMap, HashSet};

use toolcat_codegen::internal::json::Json;
use toolcat_spec::validation::jsonschema::Draft;

use super::keywords::{is_annotation, rank};
use super::references::{Address, Index, Target, declared_draft};
use super::repair::{repair, type_names};
use super::{Document, LOCAL_PREFIX};
use crate::import::names::{Names, type_name};
use crate::import::repairs::{Repair, Repairs};
use crate::subschemas::{Holds, holds};

/// How many references in a row are followed to find a document's real root.
const ROOT_ALIASES: usize = 8;

/// Converts a tool's input or output schema. What cannot be converted stays, for `check` to refuse.
/// With `keeps_references`, each `$ref` stays as it is written.
pub fn convert(source: &Json, tool: &str, keeps_references: bool, repairs: &mut Repairs) -> Document {
    let mut index = Index::of(source);
    let root = real_root(source, &mut index);
    let mut converter = Converter {
        index,
        // `#` means the root as it is written, which gets `type: object` if it lacks that.
        own_root: Some(root).filter(|root| root.get("type").and_then(Json::as_str) == Some("object")),
        targets: Vec::new(),
        target_names: HashMap::new(),
        names: Names::default(),
        keeps_references,
        tool,
        repairs,
    };
    let mut document = converter.document(root);
    if converter.targets.iter().any(|target| !converter.index.place(target).is_definition) {
        // Now that they are known, such targets are replaced by references where they stood.
        document = converter.document(root);
    }
    let is_unused = |schema: &Json| {
        !std::ptr::eq(schema, root) && !converter.target_names.contains_key(&(schema as Address))
    };
    if converter.index.definitions().any(is_unused) {
        converter.repairs.note(Repair::UnusedDefinition, tool);
    }
    document
}

/// Some generators write the root as a reference to one of its definitions, and nothing else.
fn real_root<'a>(source: &'a Json, index: &mut Index<'a>) -> &'a Json {
    let mut root = source;
    for _ in 0..ROOT_ALIASES {
        let is_frame =
            |keyword: &str| matches!(keyword, "$ref" | "$schema" | "$id" | "$defs" | "definitions");
        let is_alias = root.entries().iter().all(|entry| is_frame(&entry.0))
            && declared_draft(root) != Some(Draft::Unknown);
        let reference = root.get("$ref").and_then(Json::as_str).filter(|_| is_alias);
        match reference.map(|reference| index.resolve(root, reference)) {
            Some(Target::Found(target)) => root = target,
            _ => break,
        }
    }
    root
}

struct Converter<'a> {
    index: Index<'a>,
    /// The schema that `#` stands for.
    own_root: Option<&'a Json>,
    /// The schemas that references reach, in the order met.
    targets: Vec<&'a Json>,
    target_names: HashMap<Address, String>,
    names: Names,
    keeps_references: bool,
    tool: &'a str,
    repairs: &'a mut Repairs,
}

impl<'a> Converter<'a> {
    fn document(&mut self, root: &'a Json) -> Document {
        let mut document = Document { root: self.body(root), definitions: Vec::new() };
        // Converting a target may add more of them.
        while let Some(&target) = self.targets.get(document.definitions.len()) {
            let name = self.target_names[&(target as Address)].clone();
            document.definitions.push((name, self.body(target)));
        }
        document
    }

    fn child(&mut self, source: &'a Json) -> Json {
        match self.target_names.get(&(source as Address)) {
            Some(name) => Json::object([("$ref", format!("{LOCAL_PREFIX}{name}").into())]),
            None => self.body(source),
        }
    }

    fn body(&mut self, source: &'a Json) -> Json {
        let Json::Object(entries) = source else { return source.clone() };
        let draft = self.index.place(source).draft;
        let only_reference_counts =
            draft <= Draft::Draft7 && source.get("$ref").and_then(Json::as_str).is_some();
        let mut out = Vec::with_capacity(entries.len());
        for (keyword, value) in entries {
            let constrains = holds(keyword).is_some_and(|holds| holds != Holds::Definitions)
                && !is_annotation(keyword)
                && !matches!(keyword.as_str(), "$ref" | "$schema" | "$id" | "$anchor");
            if constrains
                && (only_reference_counts || !draft.is_known_keyword(keyword) && draft <= Draft::Draft201909)
            {
                self.note(Repair::IgnoredKeyword, keyword);
            } else {
                out.extend(self.keyword(source, keyword, value).into_iter().map(|(k, v)| (k.to_owned(), v)));
            }
        }
        let mut schema = Json::Object(out);
        if !only_reference_counts {
            add_required_flags(source, &mut schema);
            add_null(source, &mut schema);
        }
        if let Json::Object(entries) = &mut schema {
            entries.sort_by_key(|entry| rank(&entry.0));
        }
        schema
    }

    /// The keywords that stand for one keyword of `source`.
    fn keyword(&mut self, source: &'a Json, keyword: &'a str, value: &'a Json) -> Vec<(&'a str, Json)> {
        if let Some(rewritten) = self.old_keyword(source, keyword, value) {
            return rewritten;
        }
        let converted = match (keyword, value) {
            ("$ref", _) if self.keeps_references => Some(value.clone()),
            ("$ref", Json::String(reference)) => self.reference(source, reference),
            ("$schema", _) => (declared_draft(source) == Some(Draft::Unknown)).then(|| value.clone()),
            // References no longer need these.
            ("$id" | "$anchor" | "$dynamicAnchor" | "$recursiveAnchor" | "$defs" | "definitions", _) => None,
            ("id", _) if self.index.place(source).draft == Draft::Draft4 => None,
            // A source does not get to name Rust code.
            _ if keyword.starts_with("x-") && !keyword.starts_with("x-rust-") => Some(value.clone()),
            _ => match (holds(keyword), repair(keyword, value)) {
                (None, _) => {
                    self.note(Repair::UnknownKeyword, keyword);
                    None
                }
                (_, Some(repaired)) => {
                    self.note(Repair::MalformedKeyword, keyword);
                    repaired.into_value()
                }
                (Some(holds), None) => (!says_nothing(keyword, value)).then(|| self.contents(holds, value)),
            },
        };
        converted.map(|value| (keyword, value)).into_iter().collect()
    }

    fn contents(&mut self, holds: Holds, value: &'a Json) -> Json {
        match (holds, value) {
            (Holds::Schema, Json::Object(_) | Json::Bool(_)) => self.child(value),
            (Holds::Schemas, Json::Array(schemas)) => {
                Json::array(schemas.iter().map(|schema| self.child(schema)))
            }
            (Holds::NamedSchemas, Json::Object(schemas)) => {
                Json::object(schemas.iter().map(|(name, schema)| (name, self.child(schema))))
            }
            _ => value.clone(),
        }
    }

    /// Rewrites a keyword of an earlier draft or of OpenAPI 3.0. They are taken in any draft, as
    /// people write them without saying which one they mean.
    fn old_keyword(
        &mut self,
        source: &'a Json,
        keyword: &'a str,
        value: &'a Json,
    ) -> Option<Vec<(&'a str, Json)>> {
        let has = |keyword| source.get(keyword).is_some();
        let is_set = |keyword| source.get(keyword) == Some(&Json::Bool(true));
        let has_tuple = matches!(source.get("items"), Some(Json::Array(_)));
        let rewritten = match (keyword, value) {
            ("items", Json::Array(items)) if items.is_empty() => vec![],
            ("items", Json::Array(_))
                if !has("prefixItems") || self.index.place(source).draft < Draft::Draft202012 =>
            {
                vec![("prefixItems", self.contents(Holds::Schemas, value))]
            }
            ("additionalItems", _) if has_tuple => vec![("items", self.contents(Holds::Schema, value))],
            ("minimum", _) if is_set("exclusiveMinimum") => {
                return Some(vec![("exclusiveMinimum", value.clone())]);
            }
            ("maximum", _) if is_set("exclusiveMaximum") => {
                return Some(vec![("exclusiveMaximum", value.clone())]);
            }
            ("exclusiveMinimum" | "exclusiveMaximum" | "required" | "nullable", Json::Bool(_)) => vec![],
            ("example", _) if !has("examples") => vec![("examples", Json::array([value.clone()]))],
            ("$recursiveRef", _) if !has("$dynamicRef") => vec![("$dynamicRef", value.clone())],
            ("dependencies", Json::Object(entries))
                if self.index.place(source).draft <= Draft::Draft7
                    || !has("dependentRequired") && !has("dependentSchemas") =>
            {
                let (lists, schemas): (Vec<_>, Vec<_>) =
                    entries.iter().partition(|entry| matches!(entry.1, Json::Array(_)));
                let lists = Json::object(lists.into_iter().cloned());
                let schemas =
                    Json::object(schemas.into_iter().map(|(name, schema)| (name, self.child(schema))));
                let both = [("dependentRequired", lists), ("dependentSchemas", schemas)];
                both.into_iter().filter(|entry| !entry.1.entries().is_empty()).collect()
            }
            ("additionalItems" | "dependencies", _) => {
                self.note(Repair::IgnoredKeyword, keyword);
                return Some(vec![]);
            }
            _ => return None,
        };
        self.note(Repair::OldKeyword, keyword);
        Some(rewritten)
    }

    fn reference(&mut self, source: &Json, reference: &str) -> Option<Json> {
        let target = match self.index.resolve(source, reference) {
            Target::Found(target) => target,
            Target::Misplaced(target) => {
                self.note(Repair::MisplacedReference, reference);
                target
            }
            Target::Dangling => {
                self.note(Repair::DanglingReference, reference);
                return None;
            }
            Target::Remote(address) => return Some(address.into()),
        };
        if self.own_root.is_some_and(|root| std::ptr::eq(root, target)) {
            return Some("#".into());
        }
        if !self.target_names.contains_key(&(target as Address)) {
            let place = self.index.place(target);
            let name = self.names.claim(&type_name(&place.name));
            if !place.is_definition {
                self.note(Repair::InnerReference, &name);
            }
            self.target_names.insert(target, name);
            self.targets.push(target);
        }
        Some(format!("{LOCAL_PREFIX}{}", self.target_names[&(target as Address)]).into())
    }

    fn note(&mut self, repair: Repair, part: &str) {
        self.repairs.note_part(repair, self.tool, part);
    }
}

/// Draft 3 says `required: true` in the property itself.
fn add_required_flags(source: &Json, schema: &mut Json) {
    let properties = source.get("properties").map_or(&[][..], Json::entries);
    let mut flagged =
        properties.iter().filter(|entry| entry.1.get("required") == Some(&Json::Bool(true))).peekable();
    if flagged.peek().is_some() {
        let listed = schema.get("required").map_or(&[][..], Json::items).iter().filter_map(Json::as_str);
        let mut seen = HashSet::new();
        let names = listed.chain(flagged.map(|entry| entry.0.as_str())).filter(|name| seen.insert(*name));
        let required = Json::array(names);
        schema.set("required", required);
    }
}

/// OpenAPI 3.0 says `nullable: true` beside `type`.
fn add_null(source: &Json, schema: &mut Json) {
    let Some(types) = schema.get_mut("type") else { return };
    let mut names = type_names(types).to_vec();
    if source.get("nullable") == Some(&Json::Bool(true)) && !names.contains(&"null".into()) {
        names.push("null".into());
        *types = Json::Array(names);
    }
}

/// Whether a keyword is only clutter.
fn says_nothing(keyword: &str, value: &Json) -> bool {
    match (keyword, value) {
        ("title" | "description", Json::String(text)) => text.trim().is_empty(),
        ("required", Json::Array(names)) => names.is_empty(),
        _ => false,
    }
}
