//! Compiles once the rule that nearly all output schemas have in common.
//!
//! The generator ends their `allOf` with a `not`, which keeps a result from misusing the keys of the error
//! envelope. Its validator takes more memory than all the rest of an ordinary tool's.

use std::sync::{Arc, Mutex};

use foldhash::HashMap;
use serde_json::Value;
use toolcat_spec::members::refers;
use toolcat_spec::validation::{compile, jsonschema::Validator};

use crate::lock;

/// Validators by the text of their rule.
#[derive(Default)]
pub(crate) struct SharedRules(Mutex<HashMap<String, Arc<Validator>>>);

impl SharedRules {
    /// Takes such a rule out of a schema. A value fits the whole if it fits the rule and what is left.
    pub(super) fn take_from(&self, schema: &mut Value) -> Option<Arc<Validator>> {
        // Other subschemas may refer to the root, or to a place in the rule.
        if refers(schema, &|target| !target.starts_with("#/$defs/")) {
            return None;
        }
        let rule = schema.get_mut("allOf")?.as_array_mut()?.last_mut()?;
        rule.as_object().filter(|keywords| keywords.len() == 1 && keywords.contains_key("not"))?;
        let (text, rules) = (rule.to_string(), &mut *lock(&self.0));
        let validator = match rules.get(&text) {
            Some(validator) => validator.clone(),
            // A rule that refers to a definition does not compile alone, and stays.
            None => rules.entry(text).or_insert(Arc::new(compile(rule).ok()?)).clone(),
        };
        *rule = true.into();
        Some(validator)
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::schema::Schema;

    #[test]
    fn a_shared_rule_holds_in_each_schema_and_one_with_references_stays_in_its_own() {
        let (rules, no_a) = (SharedRules::default(), json!([{"not": {"required": ["a"]}}]));
        let schemas = [
            json!({"allOf": no_a}),
            json!({"allOf": no_a, "maxProperties": 1}),
            json!({"allOf": no_a, "additionalProperties": {"$ref": "#"}}),
            json!({"allOf": [{"not": {"$ref": "#/$defs/A"}}], "$defs": {"A": {"required": ["a"]}}}),
        ];
        for schema in schemas {
            let split = Schema::compile(&schema.to_string(), &rules).unwrap();
            for value in [json!({}), json!({"a": 1}), json!({"b": {"a": 1}}), json!({"b": {}, "c": {}})] {
                assert_eq!(
                    split.accepts(&value),
                    compile(&schema).unwrap().is_valid(&value),
                    "{schema} {value}"
                );
            }
        }
        assert_eq!(Vec::from_iter(lock(&rules.0).keys()), [&no_a[0].to_string()]);
    }
}
