//! Makes a value that fits a schema, for a tool whose manifest has no example.
//!
//! A value is built from the keywords that say what to build. Where a schema has others, such as
//! `not`, the server's own validator judges the value, and other choices are tried until one fits.

mod names;
mod scalar;

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Number;
use toolcat_spec::validation;

use crate::json::Json;
use crate::model::{Catalog, JsonType, Keyword, Schema, Tool, TypeId};
use crate::schema::{self, Direction};

/// How many values are tried for one schema.
const ATTEMPTS: u64 = 48;
/// The most values, nested ones too, that one attempt makes.
const MAX_VALUES: usize = 2_000;
/// No optional field is added past this many values or this depth.
const FULL_UNTIL: (usize, usize) = (60, 4);
const MAX_DEPTH: usize = 32;
/// The most optional arguments that an example has only to teach.
const MAX_OPTIONAL: usize = 3;
/// What a list of plain numbers holds, as most are vectors.
const VECTOR: [f64; 3] = [0.2, 0.5, 0.9];

/// Arguments that a tool accepts: those that it needs, and a few usual ones. `None` if none were found.
pub fn input(catalog: &Catalog, tool: &Tool) -> Option<Json> {
    let mut wanted: Vec<_> = tool.limits.requires.iter().filter_map(|need| need.any_of.first()).collect();
    let properties = tool.input.map("properties");
    if wanted.is_empty() && tool.input.required().next().is_none() {
        wanted.extend(properties.first().map(|property| &property.0));
    }
    let teaches = |(name, schema): &&(String, Schema)| {
        (names::is_usual(name, &tool.name) || schema.get("examples").is_some())
            && schema.get("deprecated").is_none()
    };
    let required = BTreeSet::from_iter(tool.input.required());
    let optional = properties.iter().filter(|(name, _)| !required.contains(name.as_str()));
    wanted.extend(optional.filter(teaches).take(MAX_OPTIONAL).map(|property| &property.0));
    let wanted: Vec<_> = wanted.into_iter().map(String::as_str).collect();
    search(catalog, &tool.input, ["", &tool.name], Some(&wanted), || {
        schema::enforced(catalog, &tool.input, Direction::Input)
    })
}

/// A success value of a tool, with its optional fields too. `None` if the tool returns content
/// blocks, or no value was found.
pub fn output(catalog: &Catalog, tool: &Tool) -> Option<Json> {
    search(catalog, tool.output.as_ref()?, ["", &tool.name], None, || {
        schema::enforced_output(catalog, tool).unwrap_or(Json::Bool(true))
    })
}

/// A value for a field of this name, if one is found.
pub(crate) fn value(catalog: &Catalog, schema: &Schema, name: &str) -> Option<Json> {
    search(catalog, schema, [name, ""], None, || schema::enforced(catalog, schema, Direction::Output))
}

fn search(
    catalog: &Catalog,
    schema: &Schema,
    [name, tool]: [&str; 2],
    wanted: Option<&[&str]>,
    enforced: impl Fn() -> Json,
) -> Option<Json> {
    // Compiling a validator takes far longer than all the rest, so it waits for a doubt.
    let mut validator = None;
    (0..ATTEMPTS).find_map(|attempt| {
        let mut maker =
            Maker { catalog, tool, wanted, dice: attempt, made: 0, open: Vec::new(), doubt: attempt > 0 };
        let value = maker.value(&[schema], Spot { name, depth: 0, nth: 0 })?;
        if !maker.doubt {
            return Some(value);
        }
        let validator = validator.get_or_insert_with(|| validation::compile(&enforced().to_value()).ok());
        validator.as_ref()?.is_valid(&value.to_value()).then_some(value)
    })
}

/// Where a value goes.
#[derive(Clone, Copy)]
struct Spot<'a> {
    name: &'a str,
    depth: usize,
    /// Which of several values that should differ it is.
    nth: usize,
}

struct Maker<'a> {
    catalog: &'a Catalog,
    /// The name of the tool, if there is one.
    tool: &'a str,
    /// The only optional fields to give, at the root. `None` is all, at any depth.
    wanted: Option<&'a [&'a str]>,
    /// Zero on the first attempt, which makes the plain choice everywhere.
    dice: u64,
    made: usize,
    /// The types that the value in hand is inside.
    open: Vec<TypeId>,
    /// Whether the value may not fit.
    doubt: bool,
}

impl<'a> Maker<'a> {
    /// A number below `count`.
    fn choose(&mut self, count: usize) -> usize {
        if self.dice == 0 || count == 0 {
            return 0;
        }
        self.dice = self.dice.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (self.dice >> 33) as usize % count
    }

    /// Adds a schema, and those that it takes in or that are chosen from it.
    fn gather(&mut self, schema: &'a Schema, parts: &mut Vec<&'a Schema>) {
        parts.push(schema);
        for (keyword, value) in &schema.keywords {
            match (keyword.as_str(), value) {
                (_, Keyword::Text(_)) | ("type" | "properties" | "required" | "items", _) => {}
                (_, Keyword::Ref(id)) => {
                    self.open.push(*id);
                    self.gather(&self.catalog.type_def(*id).schema, parts);
                }
                ("allOf", Keyword::List(all)) => all.iter().for_each(|part| self.gather(part, parts)),
                ("anyOf" | "oneOf", Keyword::List(branches)) => {
                    self.doubt |= keyword == "oneOf";
                    let ends = |branch: &Schema| branch.reference().is_none_or(|id| !self.open.contains(&id));
                    let plain = branches.iter().position(|branch| !branch.is_null() && ends(branch));
                    let plain = plain.or_else(|| branches.iter().position(Schema::is_null)).unwrap_or(0);
                    let chosen = (plain + self.choose(branches.len())) % branches.len().max(1);
                    branches.get(chosen).into_iter().for_each(|branch| self.gather(branch, parts));
                }
                ("if", Keyword::Schema(test)) => {
                    self.doubt = true;
                    let chosen =
                        [[None, None], [Some(test), schema.child("then")], [schema.child("else"), None]];
                    chosen[self.choose(3)].into_iter().flatten().for_each(|part| self.gather(part, parts));
                }
                (
                    "not"
                    | "contains"
                    | "dependentRequired"
                    | "dependentSchemas"
                    | "patternProperties"
                    | "propertyNames"
                    | "unevaluatedItems"
                    | "unevaluatedProperties"
                    | "uniqueItems"
                    | "maxProperties"
                    | "minProperties"
                    | "multipleOf",
                    _,
                ) => self.doubt = true,
                _ => {}
            }
        }
    }

    fn value(&mut self, schemas: &[&'a Schema], spot: Spot<'_>) -> Option<Json> {
        self.made += 1;
        if self.made > MAX_VALUES || spot.depth > MAX_DEPTH {
            return None;
        }
        let outside = self.open.len();
        let mut parts = Vec::new();
        schemas.iter().for_each(|schema| self.gather(schema, &mut parts));
        let recurs = self.open[outside..].iter().any(|id| self.open[..outside].contains(id));
        // Only what is required goes into a type within itself.
        let depth = if recurs { spot.depth.max(FULL_UNTIL.1) } else { spot.depth };
        self.doubt |= parts.iter().filter(|part| constrains(part)).count() > 1;
        let value = self.fitting(&parts, Spot { depth, ..spot });
        self.open.truncate(outside);
        value
    }

    fn fitting(&mut self, parts: &[&'a Schema], spot: Spot<'_>) -> Option<Json> {
        let allows_nothing =
            |part: &&Schema| part.is_false || part.value("enum").is_some_and(|all| all.items().is_empty());
        if parts.iter().any(allows_nothing) {
            return None;
        }
        if let Some(value) = self.stated(parts, spot) {
            return Some(value);
        }
        let mut types = allowed_types(parts);
        if let Some(null) = types.iter().position(|json_type| *json_type == JsonType::Null) {
            types[null..].rotate_left(1);
        }
        let first = self.choose(types.len());
        types.rotate_left(first);
        types.into_iter().find_map(|json_type| match json_type {
            JsonType::Object => self.object(parts, spot),
            JsonType::Array => self.array(parts, spot),
            JsonType::String => scalar::string(parts, spot.name, spot.nth + self.choose(2), &mut self.doubt),
            JsonType::Integer if spot.name == "limit" => {
                scalar::integer(parts, 9 + spot.nth + self.choose(4), &mut self.doubt)
            }
            JsonType::Integer => scalar::integer(parts, spot.nth + self.choose(4), &mut self.doubt),
            JsonType::Number => scalar::number(parts, spot.nth + self.choose(4), &mut self.doubt),
            JsonType::Boolean => {
                let is_set = self.wanted.is_none() && names::is_set(spot.name, self.tool);
                Some(Json::Bool(is_set != ((spot.nth + self.choose(2)) % 2 == 1)))
            }
            JsonType::Null => Some(Json::Null),
        })
    }

    /// A value that the schema itself names.
    fn stated(&mut self, parts: &[&'a Schema], spot: Spot<'_>) -> Option<Json> {
        let keyword = |name| parts.iter().find_map(|part| part.value(name));
        let fixed = keyword("const").map(std::slice::from_ref).or(keyword("enum").map(Json::items));
        let own = keyword("examples").and_then(|examples| examples.items().first());
        // A blank default would count as a missing argument.
        let telling = |value: &&Json| !matches!(value, Json::Null) && value.as_str() != Some("");
        let default = keyword("default").filter(telling).filter(|value| **value != Json::Array(Vec::new()));
        if let Some(value) = own.or(default).filter(|_| spot.nth == 0 && self.choose(2) == 0) {
            self.doubt |=
                own.is_some() || parts.len() > 1 || matches!(value, Json::Object(_) | Json::Array(_));
            return Some(value.clone());
        }
        let values = fixed?;
        let value = &values[(spot.nth + self.choose(values.len())) % values.len()];
        let is_plain = |(keyword, held): &(String, Keyword)| match (keyword.as_str(), held) {
            ("type", Keyword::Value(name)) => name.as_str() == Some(JsonType::of(value).name()),
            ("const", Keyword::Value(_)) => true,
            ("enum", Keyword::Value(all)) => all.items().contains(value),
            (_, Keyword::Text(_) | Keyword::Ref(_)) => true,
            (keyword, _) => keyword == "default",
        };
        self.doubt |= !parts.iter().all(|part| part.keywords.iter().all(is_plain));
        Some(value.clone())
    }

    fn object(&mut self, parts: &[&'a Schema], spot: Spot<'_>) -> Option<Json> {
        let mut needed: Vec<&str> = parts.iter().flat_map(|part| part.required()).collect();
        let mut is_needed: BTreeSet<&str> = needed.iter().copied().collect();
        let least = scalar::count(parts, "minProperties").max().unwrap_or(0);
        if least.max(is_needed.len()) > MAX_VALUES {
            return None;
        }
        let (mut names, mut is_named) = (Vec::new(), BTreeSet::new());
        // Where each part lists each of its fields.
        let mut positions = vec![BTreeMap::new(); parts.len()];
        for (part, positions) in parts.iter().zip(&mut positions) {
            for (at, (name, _)) in part.map("properties").iter().enumerate() {
                let name = name.as_str();
                positions.insert(name, at);
                let wanted = match self.wanted {
                    Some(wanted) => spot.depth == 0 && wanted.contains(&name),
                    None => {
                        self.made + names.len() < FULL_UNTIL.0
                            && spot.depth < FULL_UNTIL.1
                            && !self::names::tells_of_failure(name)
                    }
                };
                let wanted = wanted != (self.choose(4) == 3) && self.dice % 5 != 1;
                if (wanted || is_needed.contains(name) || names.len() < least) && is_named.insert(name) {
                    names.push(name);
                }
            }
        }
        let dependents = parts.iter().filter_map(|part| part.value("dependentRequired"));
        for (name, others) in dependents.flat_map(Json::entries) {
            if is_named.contains(name.as_str()) {
                needed.extend(
                    others.items().iter().filter_map(Json::as_str).filter(|other| is_needed.insert(other)),
                );
            }
        }
        for name in needed {
            if is_named.insert(name) {
                self.doubt = true;
                names.push(name);
            }
        }
        let invented = self.invent_names(parts, least.saturating_sub(names.len()))?;
        names.extend(invented.iter().map(String::as_str).filter(|name| is_named.insert(name)));

        let mut entries = Vec::new();
        for name in names {
            let mut schemas = Vec::new();
            for (part, positions) in parts.iter().zip(&positions) {
                schemas.extend(
                    positions.get(name).map(|at| &part.map("properties")[*at].1).or_else(|| undeclared(part)),
                );
            }
            match self.value(&schemas, Spot { name, depth: spot.depth + 1, nth: spot.nth }) {
                Some(value) => entries.push((name.to_owned(), value)),
                None if is_needed.contains(name) => return None,
                None => {}
            }
        }
        Some(Json::Object(entries))
    }

    /// Names for the entries that a map must have.
    fn invent_names(&mut self, parts: &[&'a Schema], count: usize) -> Option<Vec<String>> {
        let pattern = parts.iter().find_map(|part| part.map("patternProperties").first());
        let schemas: Vec<_> = parts.iter().filter_map(|part| part.child("propertyNames")).collect();
        let name = |nth| {
            let matching = pattern.and_then(|(pattern, _)| {
                let mut schema = Schema::default();
                schema.set("pattern", Keyword::Value(pattern.as_str().into()));
                scalar::string(&[&schema], "key", nth, &mut self.doubt)
            });
            let name = matching.or_else(|| self.value(&schemas, Spot { name: "key", depth: 0, nth }))?;
            name.as_str().map(str::to_owned)
        };
        (0..count).map(name).collect()
    }

    fn array(&mut self, parts: &[&'a Schema], spot: Spot<'_>) -> Option<Json> {
        let least = scalar::count(parts, "minItems").max().unwrap_or(0);
        let most = scalar::count(parts, "maxItems").min().unwrap_or(usize::MAX);
        let contained = parts.iter().find_map(|part| part.child("contains"));
        let containing = contained.map_or(0, |_| scalar::count(parts, "minContains").max().unwrap_or(1));
        let listed = parts.iter().map(|part| part.list("prefixItems").len()).max().unwrap_or(0);
        let shown = usize::from(spot.depth < FULL_UNTIL.1).max(listed).max(containing);
        let is_plain_number = |items: &Schema| {
            items.types() == Some(vec![JsonType::Number])
                && items.keywords.iter().all(|(key, _)| key == "type" || key == "format")
        };
        let mut item_schemas = parts.iter().filter_map(|part| part.child("items")).peekable();
        let are_numbers = item_schemas.peek().is_some() && item_schemas.all(is_plain_number);
        if are_numbers && listed + containing == 0 && (least..=most).contains(&VECTOR.len()) {
            return Some(Json::array(VECTOR.into_iter().filter_map(Number::from_f64).map(Json::Number)));
        }
        let mut items = Vec::new();
        for at in 0..shown.min(most).max(least) {
            let of_item =
                |part: &&'a Schema| part.list("prefixItems").get(at).or_else(|| part.child("items"));
            let mut schemas: Vec<_> = parts.iter().filter_map(of_item).collect();
            schemas.extend(contained.filter(|_| at < containing));
            match self.value(&schemas, Spot { name: spot.name, depth: spot.depth + 1, nth: spot.nth + at }) {
                Some(item) => items.push(item),
                None if at < least => return None,
                None => break,
            }
        }
        (least <= most).then_some(Json::Array(items))
    }
}

/// The schema that one part of an object has for a field that it does not declare.
fn undeclared(part: &Schema) -> Option<&Schema> {
    part.map("patternProperties").first().map(|entry| &entry.1).or_else(|| part.child("additionalProperties"))
}

/// Whether a schema asks anything by itself, apart from the schemas that it takes in.
fn constrains(schema: &Schema) -> bool {
    schema.keywords.iter().any(|(keyword, value)| {
        !matches!(value, Keyword::Text(_) | Keyword::Ref(_))
            && !matches!(keyword.as_str(), "allOf" | "anyOf" | "default")
    })
}

/// The types that every part allows, or a guess where none names any.
fn allowed_types(parts: &[&Schema]) -> Vec<JsonType> {
    let both = |a: Vec<JsonType>, b: Vec<JsonType>| {
        let allows = |types: &[JsonType], json_type| {
            types.contains(&json_type)
                || (json_type == JsonType::Integer && types.contains(&JsonType::Number))
        };
        JsonType::ALL
            .into_iter()
            .filter(|json_type| allows(&a, *json_type) && allows(&b, *json_type))
            .collect()
    };
    parts.iter().filter_map(|part| part.types()).reduce(both).unwrap_or_else(|| {
        let has = |keywords: &[&str]| parts.iter().any(|part| keywords.iter().any(|k| part.get(k).is_some()));
        if has(&["properties", "required", "additionalProperties"]) {
            vec![JsonType::Object]
        } else if has(&["items", "prefixItems", "minItems"]) {
            vec![JsonType::Array]
        } else if has(&["minimum", "maximum"]) {
            vec![JsonType::Number]
        } else {
            vec![JsonType::String, JsonType::Integer, JsonType::Boolean, JsonType::Null]
        }
    })
}
