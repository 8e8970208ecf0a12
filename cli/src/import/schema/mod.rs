//! A source's schemas, as a manifest writes them.

mod convert;
mod defaults;
mod keywords;
mod references;
mod repair;
mod sharing;

use toolcat_codegen::internal::json::Json;

pub use self::keywords::is_annotation;
use self::keywords::rank;
pub use self::sharing::share;
use super::repairs::{Repair, Repairs};
use crate::subschemas::visit;

/// What a reference to one of a [`Document`]'s definitions starts with.
const LOCAL_PREFIX: &str = "#/$defs/";

/// An input or an output in JSON Schema 2020-12. Its local references are `#` and `#/$defs/Name`.
#[derive(Clone, Debug)]
pub struct Document {
    root: Json,
    /// The definitions that the root reaches, by names that need no escape.
    definitions: Vec<(String, Json)>,
}

impl Document {
    /// Converts a tool's input schema.
    pub fn input(source: Option<&Json>, tool: &str, repairs: &mut Repairs) -> Self {
        let Some(source) = source else {
            repairs.note(Repair::MissingSchema, tool);
            return Self { root: Json::object([("type", "object".into())]), definitions: Vec::new() };
        };
        let mut document = convert::convert(source, tool, false, repairs);
        document.narrow_to_object(tool, repairs);
        document
    }

    /// Converts a tool's output schema.
    pub fn output(source: &Json, tool: &str, repairs: &mut Repairs) -> Self {
        let mut document = convert::convert(source, tool, false, repairs);
        let is_other_type = |name: &Json| name.as_str() != Some("object");
        if document.root.get("type").is_some_and(|types| repair::type_names(types).iter().all(is_other_type))
        {
            repairs.note(Repair::WrappedOutput, tool);
            document.root = Json::object([
                ("type", "object".into()),
                ("required", Json::array(["result"])),
                ("properties", Json::object([("result", document.root)])),
            ]);
        }
        document.narrow_to_object(tool, repairs);
        document
    }

    /// MCP's arguments and structured results are objects, whatever else their schemas allow.
    fn narrow_to_object(&mut self, tool: &str, repairs: &mut Repairs) {
        let object = Json::from("object");
        let types = self.root.get("type");
        if types == Some(&object) || types.is_some_and(|types| !repair::type_names(types).contains(&object)) {
            return;
        }
        repairs.note(Repair::MissingRootType, tool);
        if let Json::Bool(accepts) = self.root {
            self.root = Json::object((!accepts).then_some(("not", Json::Bool(true))));
        }
        set_keyword(&mut self.root, "type", object);
    }

    /// Whether `properties` implying `type: object` would change what it accepts.
    pub fn has_untyped_properties(&mut self) -> bool {
        self.any(|schema| schema.get("properties").is_some() && schema.get("type").is_none())
    }

    /// Whether [`Self::open`] would change what it accepts, by making keys count as evaluated.
    pub fn tracks_evaluation(&mut self) -> bool {
        self.any(|schema| schema.get("unevaluatedProperties").is_some())
    }

    /// Says that each open object is open, where a manifest would take it to be closed.
    pub fn open(&mut self) {
        self.each(&mut open);
        if self.root.get("additionalProperties").is_none() {
            set_keyword(&mut self.root, "additionalProperties", true.into());
        }
    }

    /// Opens only the definitions with these names, so that they equal those of an input.
    pub fn open_definitions(&mut self, is_named: impl Fn(&str) -> bool) {
        if !self.tracks_evaluation() {
            let named = self.definitions.iter_mut().filter(|entry| is_named(&entry.0));
            named.for_each(|entry| visit(&mut entry.1, &mut open));
        }
    }

    /// The names of its definitions.
    pub fn definition_names(&self) -> impl Iterator<Item = &str> {
        self.definitions.iter().map(|entry| entry.0.as_str())
    }

    /// The value of a manifest's `input` or `output`.
    pub fn to_json(&self) -> Json {
        let mut schema = self.root.clone();
        if !self.definitions.is_empty() {
            schema.set("$defs", Json::Object(self.definitions.clone()));
        }
        schema
    }

    fn any(&mut self, test: impl Fn(&Json) -> bool) -> bool {
        let mut found = false;
        self.each(&mut |schema| found |= test(schema));
        found
    }

    fn each(&mut self, action: &mut impl FnMut(&mut Json)) {
        visit(&mut self.root, action);
        self.definitions.iter_mut().for_each(|entry| visit(&mut entry.1, action));
    }
}

/// Converts a schema whose references name shared types already.
pub fn with_shared_references(source: &Json, owner: &str, repairs: &mut Repairs) -> Json {
    convert::convert(source, owner, true, repairs).root
}

fn open(schema: &mut Json) {
    if schema.get("properties").is_some() && schema.get("additionalProperties").is_none() {
        set_keyword(schema, "additionalProperties", true.into());
    }
}

/// Sets a keyword, in its usual place.
fn set_keyword(schema: &mut Json, keyword: &str, value: Json) {
    schema.set(keyword, value);
    if let Json::Object(entries) = schema {
        entries.sort_by_key(|entry| rank(&entry.0));
    }
}
