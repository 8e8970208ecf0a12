//! Writes a schema of the model as JSON that holds all that it refers to.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use toolcat_spec::validation::ASSERTED_FORMATS;

use crate::json::Json;
use crate::model::{Closing, Keyword, Schema, TypeDef, TypeId, closing, is_annotation};

/// How much inlined references may add to one schema, counting each keyword as its text and 16 bytes.
const INLINE_BUDGET: usize = 64 << 10;

/// How deep inlining may make a schema. JSON readers stop at about 128 levels, and a schema takes two.
const INLINE_DEPTH: usize = 24;

/// What a schema is written for.
#[derive(Clone, Copy)]
pub(super) struct Style {
    /// The language of its texts. `None` leaves out all that does not constrain a value.
    pub language: Option<usize>,
    /// Whether it describes arguments, so that the implied closing applies.
    pub closed: bool,
    /// Whether it keeps the formats that arguments are not held to.
    pub all_formats: bool,
    /// Whether it keeps `$schema`, `$id`, `$anchor` and `$comment`.
    pub identifiers: bool,
}

/// What a schema is to the value that it applies to.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Role {
    /// All that describes it, so it may be closed.
    Whole,
    /// One of several that describe it. The values inside it are whole again.
    Part,
    /// A test of it. Closing anything in there would change the outcome.
    Test,
}

pub(super) struct Writer<'a> {
    types: &'a [TypeDef],
    style: Style,
    /// What is left of the budget, while references are being inlined.
    budget: Option<usize>,
    over_budget: bool,
    inlining: Vec<TypeId>,
    recursive: HashSet<TypeId>,
    names: HashMap<(TypeId, Role), String>,
    taken: HashSet<String>,
    definitions: Vec<(TypeId, Role)>,
}

impl<'a> Writer<'a> {
    pub fn new(types: &'a [TypeDef], style: Style) -> Self {
        Self {
            types,
            style,
            budget: None,
            over_budget: false,
            inlining: Vec::new(),
            recursive: HashSet::new(),
            names: HashMap::new(),
            taken: HashSet::new(),
            definitions: Vec::new(),
        }
    }

    /// Writes the schema with each type that it reaches, and each at the positions `also`, under `$defs`.
    pub fn with_definitions(mut self, root: &Schema, also: Range<usize>) -> Json {
        for at in also {
            self.pointer(TypeId(at), Role::Whole);
        }
        self.document(root)
    }

    /// Writes the schema with its references inlined, but for those that recurse. If that passes
    /// the budget, none is inlined.
    pub fn inlined(mut self, root: &Schema) -> Json {
        loop {
            let known = self.recursive.len();
            self = Self {
                budget: Some(INLINE_BUDGET),
                recursive: self.recursive,
                ..Self::new(self.types, self.style)
            };
            let json = self.document(root);
            if self.over_budget {
                return Self::new(self.types, self.style).document(root);
            }
            // A type that turned out to recurse was inlined once before that was known.
            if self.recursive.len() == known {
                return json;
            }
        }
    }

    fn document(&mut self, root: &Schema) -> Json {
        let mut json = self.write(root, Role::Whole, 0);
        let mut definitions = Vec::new();
        while let Some((id, role)) = self.definitions.get(definitions.len()).copied() {
            let definition = self.write(&self.types[id.0].schema, role, 1);
            definitions.push((self.names[&(id, role)].clone(), definition));
        }
        if !definitions.is_empty() {
            json.set("$defs", Json::Object(definitions));
        }
        json
    }

    /// Always an object, as some clients refuse a boolean in a schema's place.
    fn write(&mut self, schema: &Schema, role: Role, depth: usize) -> Json {
        if schema.is_false {
            return Json::object([("not", Json::Object(Vec::new()))]);
        }
        let closing = if self.style.closed && role == Role::Whole {
            closing(schema, self.types)
        } else {
            Closing::Open
        };
        let mut entries = Vec::with_capacity(schema.keywords.len() + 1);
        for (keyword, value) in &schema.keywords {
            if !self.keeps(keyword, value) {
                continue;
            }
            let role = self.role_under(keyword, role, closing);
            let json = match value {
                Keyword::Value(value) => value.clone(),
                Keyword::Text(text) => text.get(self.style.language.unwrap_or(0)).into(),
                Keyword::Ref(_) => continue,
                Keyword::Schema(rule) if rule.keywords.is_empty() && keyword.ends_with("Properties") => {
                    (!rule.is_false).into()
                }
                Keyword::Schema(child) => self.write(child, role, depth + 1),
                Keyword::List(children) => {
                    Json::array(children.iter().map(|child| self.write(child, role, depth + 1)))
                }
                Keyword::Map(children) => Json::object(
                    children.iter().map(|(name, child)| (name, self.write(child, role, depth + 1))),
                ),
            };
            self.spend(value, &json, depth);
            entries.push((keyword.clone(), json));
        }
        match closing {
            Closing::Additional => entries.push(("additionalProperties".into(), false.into())),
            Closing::Unevaluated => entries.push(("unevaluatedProperties".into(), false.into())),
            Closing::Open | Closing::InEachBranch => {}
        }
        match schema.reference() {
            Some(id) => self.refer(entries, id, self.role_under("$ref", role, closing), depth),
            None => Json::Object(entries),
        }
    }

    fn keeps(&self, keyword: &str, value: &Keyword) -> bool {
        match (keyword, value) {
            ("$schema" | "$id" | "$anchor" | "$comment", _) => self.style.identifiers,
            ("x-rust-type", _) => false,
            ("format", Keyword::Value(Json::String(format))) => {
                self.style.all_formats || ASSERTED_FORMATS.contains(&&**format)
            }
            _ => self.style.language.is_some() || !is_annotation(keyword),
        }
    }

    fn role_under(&self, keyword: &str, role: Role, closing: Closing) -> Role {
        match keyword {
            // With no closing, roles make no difference, and each type is defined once.
            _ if !self.style.closed => Role::Whole,
            _ if role == Role::Test => Role::Test,
            "$ref" | "allOf" | "anyOf" | "oneOf" if closing == Closing::InEachBranch => Role::Whole,
            "$ref" | "allOf" | "anyOf" | "oneOf" => Role::Part,
            "not" | "if" | "then" | "else" | "dependentSchemas" | "contains" | "propertyNames"
            | "contentSchema" => Role::Test,
            _ => Role::Whole,
        }
    }

    fn spend(&mut self, value: &Keyword, json: &Json, depth: usize) {
        let Some(budget) = self.budget.as_mut().filter(|_| !self.inlining.is_empty()) else { return };
        let bytes = match (value, json) {
            (_, Json::String(text)) => text.len(),
            (Keyword::Value(Json::Array(_) | Json::Object(_)), _) => json.to_string().len(),
            (_, Json::Array(items)) => 16 * items.len(),
            (_, Json::Object(entries)) => 16 * entries.len(),
            _ => 0,
        };
        *budget = budget.saturating_sub(16 + bytes);
        self.over_budget |= *budget == 0 || depth > INLINE_DEPTH;
    }

    /// Joins a reference with the keywords that stand beside it.
    fn refer(&mut self, mut beside: Vec<(String, Json)>, id: TypeId, role: Role, depth: usize) -> Json {
        if let Some(at) = self.inlining.iter().position(|open| *open == id) {
            self.recursive.extend(&self.inlining[at..]);
        }
        self.over_budget |= self.budget.is_some() && depth > INLINE_DEPTH;
        if self.budget.is_none() || self.over_budget || self.recursive.contains(&id) {
            beside.insert(0, ("$ref".into(), self.pointer(id, role).into()));
            return Json::Object(beside);
        }
        self.inlining.push(id);
        let mut target = self.write(&self.types[id.0].schema, role, depth);
        self.inlining.pop();

        let independent =
            |keyword: &str| keyword.starts_with("min") || keyword.starts_with("max") || keyword == "type";
        let merges = |(keyword, value): &(String, Json)| {
            is_annotation(keyword)
                || (independent(keyword)
                    && !keyword.ends_with("Contains")
                    && target.get(keyword).is_none_or(|own| own == value))
        };
        if beside.iter().all(merges) {
            beside.into_iter().for_each(|(keyword, value)| target.set(&keyword, value));
            return target;
        }
        let mut json = Json::Object(beside);
        let others = json.remove("allOf");
        json.set(
            "allOf",
            Json::array(std::iter::once(target).chain(others.iter().flat_map(Json::items).cloned())),
        );
        json
    }

    /// The pointer to a type under `$defs`. Its name there needs no escaping.
    fn pointer(&mut self, id: TypeId, role: Role) -> String {
        if !self.names.contains_key(&(id, role)) {
            let plain = self.types[id.0]
                .name
                .replace(|c: char| !c.is_ascii_alphanumeric() && !"_-.".contains(c), "_");
            let mut names =
                std::iter::once(plain.clone()).chain((2..).map(|number| format!("{plain}{number}")));
            let name =
                names.find(|name| !name.is_empty() && self.taken.insert(name.clone())).unwrap_or_default();
            self.names.insert((id, role), name);
            self.definitions.push((id, role));
        }
        format!("#/$defs/{}", self.names[&(id, role)])
    }
}
