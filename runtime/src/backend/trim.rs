//! Drops from a back end's answer the fields that the tool's output does not list, as a handler's
//! type has no room for them either.

use serde_json::Value;

/// Trims a value to a schema of a bundle.
pub(super) fn trim(schema: &Value, value: &mut Value) {
    Parts::of(schema, vec![schema]).trim(value);
}

/// Every schema that may describe one value.
struct Parts<'a> {
    root: &'a Value,
    all: Vec<&'a Value>,
}

impl<'a> Parts<'a> {
    fn of(root: &'a Value, mut all: Vec<&'a Value>) -> Self {
        let mut next = 0;
        while let Some(schema) = all.get(next).copied() {
            next += 1;
            for part in parts(root, schema) {
                if !all.iter().any(|known| std::ptr::eq(*known, part)) {
                    all.push(part);
                }
            }
        }
        Self { root, all }
    }

    fn under(&self, keyword: &'a str) -> impl Iterator<Item = &'a Value> {
        self.all.iter().filter_map(move |part| part.get(keyword))
    }

    fn trim(&self, value: &mut Value) {
        match value {
            Value::Array(items) if self.under("prefixItems").next().is_none() => {
                let parts = Self::of(self.root, self.under("items").collect());
                // A list that stands where one object should is trimmed as several of it.
                let is_misplaced = parts.all.is_empty() && self.is_only("object");
                items
                    .iter_mut()
                    .for_each(|item| if is_misplaced { self.trim(item) } else { parts.trim(item) });
            }
            // An object that stands where a list should is one item of it, or else wraps the list.
            Value::Object(members) if self.is_only("array") => {
                let item = Self::of(self.root, self.under("items").collect());
                if item
                    .under("properties")
                    .any(|listed| members.keys().any(|name| listed.get(name).is_some()))
                    && !members.values().any(|member| member.get(0).is_some_and(Value::is_object))
                {
                    item.trim(value);
                } else {
                    members.values_mut().for_each(|member| self.trim(member));
                }
            }
            Value::Object(members) if self.under("patternProperties").next().is_none() => {
                let rules = || self.under("additionalProperties").chain(self.under("unevaluatedProperties"));
                let is_open = rules().any(|rule| *rule != false) || self.has_free_branch();
                if !is_open && self.under("properties").chain(rules()).next().is_none() {
                    return;
                }
                members.retain(|name, member| {
                    let mut own: Vec<_> =
                        self.under("properties").filter_map(|listed| listed.get(name)).collect();
                    if own.is_empty() {
                        let is_named = |names: &Value| {
                            names.as_array().is_some_and(|names| names.iter().any(|it| it == name))
                        };
                        if !is_open && !self.under("required").any(is_named) {
                            return false;
                        }
                        own.extend(rules());
                    }
                    if member.is_object() || member.is_array() {
                        Self::of(self.root, own).trim(member);
                    }
                    true
                });
            }
            _ => {}
        }
    }

    /// Whether a value has this type, unless it is null.
    fn is_only(&self, json_type: &str) -> bool {
        let listed = self
            .under("type")
            .flat_map(|names| names.as_array().map_or(std::slice::from_ref(names), Vec::as_slice));
        let mut names = listed.filter(|name| *name != "null").peekable();
        names.peek().is_some() && names.all(|name| name == json_type)
    }

    /// Whether one branch of a union is any object at all.
    fn has_free_branch(&self) -> bool {
        let is_free = |branch: &'a Value| {
            let parts = Self::of(self.root, vec![branch]);
            let is_object = |name: &Value| {
                name == "object" || name.as_array().is_some_and(|all| all.iter().any(|it| it == "object"))
            };
            (branch.as_object().is_some_and(|keywords| keywords.is_empty())
                || parts.under("type").any(is_object))
                && ["properties", "required"].iter().all(|keyword| parts.under(keyword).next().is_none())
        };
        self.under("anyOf").chain(self.under("oneOf")).filter_map(Value::as_array).flatten().any(is_free)
    }
}

/// The schemas that describe the same value as this one, one step away.
fn parts<'a>(root: &'a Value, schema: &'a Value) -> impl Iterator<Item = &'a Value> {
    let target = schema["$ref"].as_str().and_then(|reference| root.pointer(reference.strip_prefix('#')?));
    let listed =
        ["allOf", "anyOf", "oneOf"].into_iter().filter_map(|keyword| schema[keyword].as_array()).flatten();
    let conditional = ["then", "else"].into_iter().filter_map(|keyword| schema.get(keyword));
    let dependent = schema["dependentSchemas"].as_object().into_iter().flat_map(|schemas| schemas.values());
    target.into_iter().chain(listed).chain(conditional).chain(dependent)
}
