//! When `diff` calls a change safe, the server's own validator agrees on every value that is tried.

use std::collections::HashSet;

use fastrand::Rng;
use serde_json::{Map, Value, json};
use toolcat_codegen::internal::model::Catalog;
use toolcat_codegen::internal::schema::{Direction, enforced, enforced_output};
use toolcat_spec::validation;

use crate::harness::Desk;

const TOOLS: usize = 400;
const VALUES: usize = 200;
const NAMES: [&str; 3] = ["a", "b", "c"];

/// Schemas and values come from one small world, so that values land on both sides of each bound.
struct Maker(Rng);

impl Maker {
    fn pick(&mut self, options: &Value) -> Value {
        self.0.choice(options.as_array().unwrap()).unwrap().clone()
    }

    fn scalar(&mut self, kind: &str) -> Value {
        match kind {
            "string" => self.pick(&json!(["", "a", "b", "ab", "ba", "abc", "aaaa", "2027-01-02"])),
            "integer" => self.0.i64(-1..6).into(),
            "number" => self.pick(&json!([-1, 0, 0.5, 1, 2, 2.5, 3, 4, 5])),
            "boolean" => self.0.bool().into(),
            "null" => Value::Null,
            _ => {
                let kind =
                    self.0.choice(["string", "string", "integer", "number", "boolean", "null"]).unwrap();
                self.scalar(kind)
            }
        }
    }

    fn names(&mut self) -> Vec<&'static str> {
        NAMES.into_iter().filter(|_| self.0.u8(..3) == 0).collect()
    }

    fn object(&mut self, depth: u8) -> Value {
        let names: Vec<_> = NAMES.into_iter().filter(|_| self.0.u8(..3) > 0).collect();
        let required: Vec<_> = self.names().into_iter().filter(|name| names.contains(name)).collect();
        let properties: Map<_, _> = names.iter().map(|name| (name.to_string(), self.schema(depth))).collect();
        json!({"type": "object", "properties": properties, "required": required})
    }

    fn schema(&mut self, depth: u8) -> Value {
        let mut schema = match self.0.u8(..if depth == 0 { 5 } else { 11 }) {
            0 | 1 => json!({"type": "string"}),
            2 => json!({"type": self.pick(&json!(["integer", "number"]))}),
            3 => return json!({"enum": [self.scalar(""), self.scalar(""), self.scalar("")]}),
            4 => json!({"type": self.pick(&json!(["boolean", ["string", "null"], ["integer", "string"]]))}),
            5 => json!({"type": "array", "items": self.schema(depth - 1)}),
            6 => return json!({"type": "array", "items": {"$ref": "#"}}),
            7 | 8 => self.object(depth - 1),
            9 => return json!({"allOf": [self.object(depth - 1), self.object(depth - 1)]}),
            _ => {
                let keyword = self.0.choice(["anyOf", "oneOf"]).unwrap();
                return json!({keyword: [self.schema(depth - 1), self.schema(depth - 1)]});
            }
        };
        for _ in 0..self.0.u8(..3) {
            self.bound(&mut schema);
        }
        schema
    }

    /// Sets a keyword that suits the schema's type.
    fn bound(&mut self, schema: &mut Value) {
        let count = self.0.u8(..4);
        let options = match schema["type"].as_str() {
            Some("string") => {
                json!([{"minLength": count}, {"maxLength": count}, {"pattern": "^a"}, {"pattern": "b"}, {"format": "date"}])
            }
            Some("integer" | "number") => json!([
                {"minimum": count}, {"maximum": count}, {"exclusiveMinimum": count}, {"exclusiveMaximum": count},
                {"multipleOf": count + 1}, {"type": "integer"}, {"type": "number"},
            ]),
            Some("array") => json!([
                {"minItems": count.min(2)}, {"maxItems": count}, {"uniqueItems": true},
                {"contains": {"type": "string"}}, {"prefixItems": [self.schema(0)]},
            ]),
            Some("object") => json!([
                {"additionalProperties": self.0.bool()}, {"additionalProperties": self.schema(0)},
                {"minProperties": count.min(2)}, {"maxProperties": count}, {"dependentRequired": {"a": ["b"]}},
                {"if": {"required": ["a"]}, "then": {"maxProperties": count}}, {"patternProperties": {"^[cd]": self.schema(0)}},
            ]),
            _ => json!([{"not": self.schema(0)}, {"maxLength": count}, {"minimum": count}]),
        };
        schema.as_object_mut().unwrap().extend(self.pick(&options).as_object().unwrap().clone());
    }

    /// Makes one edit, somewhere inside a schema.
    fn edit(&mut self, schema: &mut Value, is_root: bool) {
        let mut inner: Vec<&mut Value> = Vec::new();
        for (keyword, value) in schema.as_object_mut().unwrap() {
            match (keyword.as_str(), value) {
                ("properties", Value::Object(named)) => inner.extend(named.values_mut()),
                ("anyOf" | "oneOf" | "allOf", Value::Array(listed)) => inner.extend(listed),
                ("items" | "not", one) => inner.push(one),
                _ => {}
            }
        }
        if !inner.is_empty() && self.0.u8(..4) > 0 {
            let at = self.0.usize(..inner.len());
            return self.edit(inner[at], false);
        }
        let keys: Vec<_> = schema.as_object().unwrap().keys().cloned().collect();
        let name = self.0.choice(NAMES).unwrap();
        match (self.0.u8(..7), schema.get("properties").is_some()) {
            (0, true) => schema["properties"][name] = self.schema(1),
            (1, true) => {
                let listed = self.names().into_iter().filter(|name| schema["properties"].get(name).is_some());
                schema["required"] = listed.collect();
            }
            (2, true) => {
                schema["properties"].as_object_mut().unwrap().remove(name);
                schema["required"] = json!([]);
            }
            (0, false) => *schema = self.schema(1),
            (1 | 2, false) => *schema = json!({"anyOf": [schema.take(), self.schema(0)]}),
            (3 | 4, _) => {
                let removable =
                    keys.iter().filter(|key| *key != "properties" && !(is_root && *key == "type"));
                if let Some(key) = self.0.choice(removable.collect::<Vec<_>>()) {
                    schema.as_object_mut().unwrap().remove(key);
                }
            }
            _ => self.bound(schema),
        }
    }

    /// A value that follows the schema's shape, but not its bounds, and now and then not even that.
    fn value(&mut self, schema: &Value, root: &Value, depth: u8) -> Value {
        let branches = ["anyOf", "oneOf", "allOf"].iter().find_map(|keyword| schema.get(keyword));
        let kind =
            if schema["type"].is_array() { self.pick(&schema["type"]) } else { schema["type"].clone() };
        if depth > 5 || (depth > 0 && self.0.u8(..12) == 0) {
            self.scalar("")
        } else if schema.get("$ref").is_some() {
            self.value(root, root, depth + 1)
        } else if let Some(branches) = branches {
            let branch = self.pick(branches);
            self.value(&branch, root, depth)
        } else if let Some(values) = schema.get("enum") {
            self.pick(values)
        } else if let Some(properties) = schema.get("properties") {
            let mut object = Map::new();
            for name in ["a", "b", "c", "d"] {
                let is_required =
                    schema["required"].as_array().is_some_and(|names| names.contains(&name.into()));
                let odds = if is_required {
                    15
                } else if properties.get(name).is_some() {
                    8
                } else {
                    1
                };
                if self.0.u8(..16) < odds {
                    object.insert(name.to_owned(), self.value(&properties[name], root, depth + 1));
                }
            }
            object.into()
        } else if kind == "array" {
            (0..self.0.u8(..4)).map(|_| self.value(&schema["items"], root, depth + 1)).collect()
        } else {
            self.scalar(kind.as_str().unwrap_or_default())
        }
    }
}

/// The loader refuses an `allOf` whose parts list different keys for one nested object.
fn loads(schema: &Value) -> bool {
    let manifest = json!({"name": "a", "description": "Does it.", "input": schema}).to_string();
    let files = [("catalog.yaml", "format: 1\nname: shop"), ("tools/a.yaml", &manifest)];
    !manifest.contains("allOf") || toolcat_codegen::internal::load_texts(&files).is_ok()
}

fn name(at: usize) -> String {
    format!("t{at:04}")
}

fn catalog(desk: &Desk, folder: &str, key: &str, schemas: impl Iterator<Item = Value>) -> Catalog {
    desk.write(&format!("{folder}/catalog.yaml"), "format: 1\nname: shop");
    for (at, schema) in schemas.enumerate() {
        let manifest = json!({"name": name(at), "description": "Does it.", key: schema});
        desk.write(&format!("{folder}/tools/{at}.yaml"), manifest.to_string());
    }
    toolcat_codegen::internal::load(desk.path(folder)).unwrap().catalog
}

fn safe_changes_break_no_value(direction: Direction, seed: u64) {
    let mut maker = Maker(Rng::with_seed(seed));
    let edited = std::iter::repeat_with(|| {
        let old = maker.object(2);
        let mut new = old.clone();
        (0..maker.0.u8(1..3)).for_each(|_| maker.edit(&mut new, true));
        [old, new]
    });
    let pairs: Vec<_> =
        edited.filter(|[old, new]| old != new && loads(old) && loads(new)).take(TOOLS).collect();
    let (desk, key) = (Desk::new(), if direction == Direction::Input { "input" } else { "output" });
    let catalogs = [(0, "old"), (1, "new")]
        .map(|(at, folder)| catalog(&desk, folder, key, pairs.iter().map(|pair| pair[at].clone())));
    let report: Value =
        serde_json::from_str(&desk.run("diff old new --format json").exits(1).stdout).unwrap();
    let breaking = report["changes"].as_array().unwrap().iter().filter(|change| change["breaking"] == true);
    let breaking: HashSet<_> = breaking.map(|change| change["tool"].as_str().unwrap()).collect();

    // Old arguments must fit the new schema, and new results the old one.
    let (sent, received) = if direction == Direction::Input { (0, 1) } else { (1, 0) };
    let (mut tried_on_safe, mut shown_to_break) = (0, 0);
    for (at, pair) in pairs.iter().enumerate() {
        let validators = catalogs.each_ref().map(|catalog| {
            let tool = &catalog.tools[at];
            let schema =
                enforced_output(catalog, tool).unwrap_or_else(|| enforced(catalog, &tool.input, direction));
            validation::compile(&schema.to_value()).unwrap()
        });
        let values = (0..VALUES).map(|turn| maker.value(&pair[turn % 2], &pair[turn % 2], 0));
        let valid: Vec<_> = values.filter(|value| validators[sent].is_valid(value)).collect();
        let broken = valid.iter().find(|value| !validators[received].is_valid(value));
        if breaking.contains(&*name(at)) {
            shown_to_break += usize::from(broken.is_some());
        } else {
            assert_eq!(broken, None, "called safe:\nold {key}: {}\nnew {key}: {}", pair[0], pair[1]);
            tried_on_safe += valid.len();
        }
    }
    let safe = TOOLS - breaking.len();
    println!(
        "{key}: {safe} safe on {tried_on_safe} values, {shown_to_break} of {} shown to break",
        breaking.len()
    );
    assert!(safe >= TOOLS / 4, "only {safe} of {TOOLS} changes were called safe");
    assert!(tried_on_safe >= 40 * safe, "only {tried_on_safe} valid values were tried");
    // The values are sharp enough to have caught a wrong verdict, and the verdicts are not timid.
    assert!(
        shown_to_break >= breaking.len() * 2 / 3,
        "{shown_to_break} of {} were shown to break",
        breaking.len()
    );
}

#[test]
fn a_safe_change_refuses_no_arguments_that_were_valid() {
    safe_changes_break_no_value(Direction::Input, 1);
}

#[test]
fn a_safe_change_gives_no_result_that_the_old_schema_refuses() {
    safe_changes_break_no_value(Direction::Output, 2);
}
