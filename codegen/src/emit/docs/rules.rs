//! Rules that span the fields of an object, such as `oneOf` or `if`, in words.

use toolcat_spec::locale::Arg;

use super::words::{Words, code};
use crate::json::Json;
use crate::model::{Catalog, Keyword, Schema, is_annotation};

/// The rules at the root of a tool's arguments.
pub fn of_root(words: Words<'_>, root: &Schema) -> Vec<String> {
    of(words, &root.conjuncts(&words.catalog.types), true)
}

/// The rules of an object that fits all these schemas, with or without its `oneOf` and `anyOf`.
pub fn of(words: Words<'_>, parts: &[&Schema], unions: bool) -> Vec<String> {
    let rules = Rules { words, parts };
    let mut sentences = Vec::new();
    for part in parts {
        for (keyword, value) in &part.keywords {
            match (keyword.as_str(), value) {
                ("oneOf" | "anyOf", Keyword::List(branches)) if unions => {
                    sentences.extend(rules.union(keyword, branches));
                }
                ("not", Keyword::Schema(refused)) => sentences.push(rules.refusal(refused)),
                ("if", Keyword::Schema(test)) => {
                    let then = part.child("then").and_then(|then| rules.given(&rules.clause(test), then));
                    let other =
                        part.child("else").and_then(|other| rules.given(&rules.negation(test), other));
                    sentences.extend(then.into_iter().chain(other));
                }
                ("dependentRequired", Keyword::Value(needs)) => {
                    for (name, needed) in needs.entries().iter().filter(|need| !need.1.items().is_empty()) {
                        let needed: Vec<_> = needed.items().iter().filter_map(Json::as_str).collect();
                        sentences.push(rules.needs(&rules.present(name), &needed));
                    }
                }
                ("dependentSchemas", Keyword::Map(needs)) => {
                    sentences.extend(
                        needs.iter().filter_map(|need| rules.given(&rules.present(&need.0), &need.1)),
                    );
                }
                _ => {}
            }
        }
    }
    sentences
}

struct Rules<'a> {
    words: Words<'a>,
    parts: &'a [&'a Schema],
}

impl Rules<'_> {
    fn say(&self, id: &str, name: &str, value: &str) -> String {
        self.words.say(id, &[(name, Arg::Text(value))])
    }

    fn names(&self, names: &[&str]) -> String {
        self.words.all_of(names.iter().map(|name| code(name)))
    }

    fn present(&self, name: &str) -> String {
        self.say("rule.present", "name", name)
    }

    fn union(&self, keyword: &str, branches: &[Schema]) -> Option<String> {
        let kind = if keyword == "oneOf" { "one" } else { "any" };
        let sets: Option<Vec<_>> =
            branches.iter().map(|branch| only_required(branch).map(|names| self.names(&names))).collect();
        if let Some(sets) = sets {
            return Some(self.say(&["rule.give_", kind].concat(), "options", &sets.join("; ")));
        }
        let clauses: Vec<_> = branches.iter().map(|branch| self.tests(branch, true)).collect();
        if keyword == "anyOf" && clauses.iter().any(Vec::is_empty) {
            return None;
        }
        let options = branches.iter().zip(clauses).map(|(branch, tests)| {
            if tests.is_empty() { self.clause(branch) } else { self.words.all_of(tests) }
        });
        Some(self.say(&["rule.", kind].concat(), "options", &options.collect::<Vec<_>>().join("; ")))
    }

    fn refusal(&self, refused: &Schema) -> String {
        match only_required(refused).as_deref() {
            Some([name]) => self.say("rule.never", "name", name),
            Some(names) => self.say("rule.not_together", "names", &self.names(names)),
            None => self.say("rule.not", "rule", &self.clause(refused)),
        }
    }

    /// The sentence for a schema that applies on a condition, unless it asks for nothing.
    fn given(&self, condition: &str, then: &Schema) -> Option<String> {
        if let Some(names) = only_required(then) {
            return Some(self.needs(condition, &names));
        }
        let tests = self.tests(then, false);
        (!tests.is_empty()).then(|| {
            let rule = self.words.all_of(tests);
            self.words.say("rule.if", &[("condition", Arg::Text(condition)), ("rule", Arg::Text(&rule))])
        })
    }

    fn needs(&self, condition: &str, names: &[&str]) -> String {
        let names = self.names(names);
        self.words.say("rule.needs", &[("condition", Arg::Text(condition)), ("names", Arg::Text(&names))])
    }

    fn negation(&self, schema: &Schema) -> String {
        match only_required(schema).as_deref() {
            Some([name]) => self.say("rule.absent", "name", name),
            _ => self.say("rule.false", "rule", &self.clause(schema)),
        }
    }

    fn clause(&self, schema: &Schema) -> String {
        let tests = self.tests(schema, false);
        if tests.is_empty() {
            self.fits(&sketch(self.words.catalog, schema))
        } else {
            self.words.all_of(tests)
        }
    }

    fn fits(&self, schema: &Json) -> String {
        self.say("rule.object_fits", "schema", &schema.to_string())
    }

    /// What a schema asks of an object. The fields that a union's branch brings in are listed with
    /// the others, so of those only the fixed values that tell branches apart are stated.
    fn tests(&self, schema: &Schema, is_branch: bool) -> Vec<String> {
        let mut tests = Vec::new();
        for part in schema.conjuncts(&self.words.catalog.types) {
            if part.is_false {
                tests.push(self.fits(&Json::Bool(false)));
            }
            let mut stated = Vec::new();
            for (name, field) in part.map("properties") {
                let restates =
                    self.parts.iter().any(|own| own.map("properties").iter().any(|p| p.0 == *name));
                let required = part.required().any(|required| required == name);
                if let Some(test) = self.field(name, field, required, !is_branch || restates) {
                    tests.push(test);
                    stated.push(name.as_str());
                }
            }
            tests
                .extend(part.required().filter(|name| !stated.contains(name)).map(|name| self.present(name)));
            for (keyword, value) in &part.keywords {
                match (keyword.as_str(), value) {
                    ("properties" | "required" | "type" | "$ref" | "allOf", _) => {}
                    ("additionalProperties" | "unevaluatedProperties", _) if is_branch => {}
                    ("not", Keyword::Schema(refused)) => tests.push(self.negation(refused)),
                    ("anyOf" | "oneOf", Keyword::List(branches)) => {
                        let options = self.words.any_of(branches.iter().map(|branch| self.clause(branch)));
                        tests.push(match keyword.as_str() {
                            "oneOf" => self.say("rule.either", "options", &options),
                            _ => format!("({options})"),
                        });
                    }
                    _ => {
                        let value = sketch_keyword(self.words.catalog, keyword, value);
                        tests.extend(value.map(|value| self.fits(&Json::object([(keyword, value)]))));
                    }
                }
            }
        }
        tests
    }

    fn field(&self, name: &str, field: &Schema, required: bool, in_full: bool) -> Option<String> {
        if field.is_false {
            return Some(self.say("rule.absent", "name", name));
        }
        let (id, value) = match field.listed_values() {
            Some(values) => {
                ("rule.is", self.words.any_of(values.iter().map(|value| code(&value.to_string()))))
            }
            None => {
                let sketch = in_full.then(|| sketch(self.words.catalog, field))?;
                ("rule.fits", code(&(!sketch.entries().is_empty()).then_some(sketch)?.to_string()))
            }
        };
        // `properties` asks nothing of a field that is left out, unless it is required anyway.
        let always_there = required || self.parts.iter().any(|own| own.required().any(|r| r == name));
        let id = [id, if always_there { "" } else { "_if_given" }].concat();
        Some(self.words.say(&id, &[("name", Arg::Text(name)), ("value", Arg::Text(&value))]))
    }
}

/// The names, if a schema asks for nothing but that they are given.
fn only_required(schema: &Schema) -> Option<Vec<&str>> {
    let names: Vec<_> = schema.required().collect();
    let asks_more = |(keyword, _): &(String, Keyword)| {
        !matches!(keyword.as_str(), "required" | "type") && !asks_nothing(keyword)
    };
    (!names.is_empty() && !schema.keywords.iter().any(asks_more)).then_some(names)
}

/// Whether a keyword describes or names a schema, and allows or refuses nothing.
pub fn asks_nothing(keyword: &str) -> bool {
    is_annotation(keyword) || matches!(keyword, "$anchor" | "$id" | "$schema")
}

/// A schema as JSON without its annotations, for what words would say less clearly.
pub fn sketch(catalog: &Catalog, schema: &Schema) -> Json {
    if schema.is_false {
        return Json::Bool(false);
    }
    let keywords = schema.keywords.iter();
    Json::object(keywords.filter_map(|(key, value)| Some((key, sketch_keyword(catalog, key, value)?))))
}

fn sketch_keyword(catalog: &Catalog, keyword: &str, value: &Keyword) -> Option<Json> {
    Some(match value {
        _ if asks_nothing(keyword) => return None,
        Keyword::Text(_) => return None,
        Keyword::Value(value) => value.clone(),
        Keyword::Ref(id) => catalog.type_def(*id).name.as_str().into(),
        Keyword::Schema(schema) => sketch(catalog, schema),
        Keyword::List(schemas) => Json::array(schemas.iter().map(|schema| sketch(catalog, schema))),
        Keyword::Map(schemas) => {
            Json::object(schemas.iter().map(|(key, schema)| (key, sketch(catalog, schema))))
        }
    })
}
