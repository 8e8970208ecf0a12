//! Joins a tool's success schema with the error envelope, in the one shape that every client takes:
//! an object root with all the properties, and an `anyOf` that tells the answers apart.

use toolcat_spec::Unmet;
use toolcat_spec::envelope::{ERROR_FIELDS, Field, JOB_FIELDS, NOTICE_FIELDS};

use crate::json::Json;
use crate::model::{Catalog, Schema, Tool, is_annotation};

/// Clients are promised these two with their types, so no success value may use them otherwise
/// without declaring it.
const RESERVED: [&str; 2] = ["retryable", "http_status"];

pub(super) struct Envelope<'a> {
    /// The fields of an error, and of a notice if the tool has one.
    answers: Vec<&'static [Field]>,
    output: &'a Schema,
    parts: Vec<&'a Schema>,
}

impl<'a> Envelope<'a> {
    pub fn new(catalog: &'a Catalog, tool: &Tool, output: &'a Schema) -> Self {
        let mut answers = vec![&ERROR_FIELDS[..]];
        if tool.limits.requires.iter().any(|requirement| matches!(requirement.otherwise, Unmet::Notice(_))) {
            answers.push(&NOTICE_FIELDS);
        }
        answers.extend(tool.limits.job.map(|_| &JOB_FIELDS[..]));
        Self { answers, output, parts: output.with_parts(&catalog.types) }
    }

    fn fields(&self) -> impl Iterator<Item = &'static Field> {
        self.answers.iter().flat_map(|fields| fields.iter())
    }

    fn declares(&self, name: &str) -> bool {
        self.parts.iter().any(|part| part.map("properties").iter().any(|(own, _)| own == name))
    }

    /// Whether a success value is meant to carry keys that its schema does not list.
    fn is_open(&self) -> bool {
        let opens = |part: &&Schema| {
            part.extra_keys_rule().map_or(part.exact, |rule| !rule.is_false)
                || part.get("patternProperties").is_some()
        };
        self.parts.iter().any(opens) || self.parts.iter().all(|part| part.get("properties").is_none())
    }

    /// Whether the published root gives a field the envelope's type alone.
    fn types_at_root(&self, field: &Field) -> bool {
        let has_rule = || {
            self.parts.iter().any(|part| part.limits_extra_keys() || part.get("patternProperties").is_some())
        };
        !self.declares(field.name) && (!self.is_open() || (RESERVED.contains(&field.name) && !has_rule()))
    }

    /// The published output schema.
    pub fn around(&self, success: Json) -> Json {
        let Json::Object(keywords) = success else { return success };
        let has_patterns = keywords.iter().any(|(keyword, _)| keyword == "patternProperties");
        let at_root = |(keyword, value): &(String, Json)| match keyword.as_str() {
            "type" | "properties" | "$defs" => true,
            "additionalProperties" => *value == true.into() || (*value == false.into() && !has_patterns),
            "default" | "examples" => false,
            keyword => is_annotation(keyword),
        };
        let (root, own): (Vec<_>, Vec<_>) = keywords.into_iter().partition(at_root);
        let (mut root, mut success) = (Json::Object(root), Json::Object(own));
        let mut properties = root.get("properties").cloned().unwrap_or(Json::Object(Vec::new()));
        if success.get("additionalProperties").is_some() || success.get("unevaluatedProperties").is_some() {
            let listed = properties.entries().iter().map(|(name, _)| (name, Json::Object(Vec::new())));
            success.set("properties", Json::object(listed));
        }

        let own_properties = properties.clone();
        let mut branches = vec![success];
        for fields in &self.answers {
            let mut typed_here = Vec::new();
            for field in *fields {
                let schema = match own_properties.get(field.name) {
                    Some(own) if *own == typed(field) => continue,
                    Some(own) => Json::object([("anyOf", Json::array([own.clone(), typed(field)]))]),
                    None if self.types_at_root(field) => typed(field),
                    None => {
                        typed_here.push((field.name, typed(field)));
                        Json::Object(Vec::new())
                    }
                };
                properties.set(field.name, schema);
            }
            let required = fields.iter().filter(|field| field.required).map(|field| field.name);
            let mut branch = Json::object([("required", Json::array(required))]);
            if !typed_here.is_empty() {
                branch.set("properties", Json::object(typed_here));
            }
            branches.push(branch);
        }
        root.set("properties", properties);
        root.set("anyOf", Json::Array(branches));
        if let Some(definitions) = root.remove("$defs") {
            root.set("$defs", definitions);
        }
        root
    }

    /// Makes a published schema take any result, for a tool whose results may depart from it. Each field
    /// keeps its schema as the first of two choices, so that readers still learn what to expect.
    pub fn loosen(&self, published: &mut Json) {
        let is_union = |part: &&Schema| part.get("anyOf").or(part.get("oneOf")).is_some();
        let names_others = |part: &&Schema| part.required().any(|name| !self.declares(name));
        // Trimming takes a back end's own `retryable` out, unless the output has room for it.
        let has_room = self.output.exact
            || self.is_open()
            || self.parts.iter().any(|part| is_union(part) || names_others(part));
        let anything = || Json::Object(Vec::new());
        if let Some(Json::Object(properties)) = published.get_mut("properties") {
            for (_, schema) in properties.iter_mut().filter(|(name, _)| has_room || self.declares(name)) {
                let Json::Object(keywords) = std::mem::replace(schema, anything()) else { continue };
                let (notes, rules): (Vec<_>, Vec<_>) =
                    keywords.into_iter().partition(|entry| is_annotation(&entry.0));
                *schema = Json::Object(notes);
                if !rules.is_empty() {
                    schema.set("anyOf", Json::array([Json::Object(rules), anything()]));
                }
            }
        }
        published.remove("additionalProperties");
        if let Some(Json::Array(answers)) =
            published.get_mut("anyOf").filter(|all| !all.items().contains(&anything()))
        {
            answers.push(anything());
        }
    }

    /// Holds a success value to the types that the published root gives the envelope's keys.
    pub fn guard(&self, enforced: &mut Json) {
        if self.output.child("additionalProperties").is_some_and(|rule| rule.is_false) && !self.is_open() {
            return;
        }
        let mut guarded = Json::Object(Vec::new());
        self.fields()
            .filter(|field| self.types_at_root(field))
            .for_each(|field| guarded.set(field.name, typed(field)));
        // Under `not: {not: …}`, these keys do not count as evaluated for `unevaluatedProperties`.
        let guard = Json::object([("not", Json::object([("not", Json::object([("properties", guarded)]))]))]);
        let others = enforced.remove("allOf");
        enforced.set("allOf", Json::array(others.iter().flat_map(Json::items).cloned().chain([guard])));
    }
}

fn typed(field: &Field) -> Json {
    Json::object([("type", field.json_type.into())])
}
