//! Drops from a back end's answer the fields that the tool's output does not list, as a handler's
//! type has no room for them either.

use std::borrow::Cow;
use std::collections::{BTreeMap, HashMap};

use serde_json::Value;

const OBJECT: u8 = 1;
const ARRAY: u8 = 2;
const SCALAR: u8 = 4;

/// An output schema of a bundle, read once for what trimming asks of it. The first rule is its root.
pub(super) struct Trimmer(Vec<Rule>);

/// What one schema says by itself. The numbers are those of other rules.
struct Rule {
    /// It, and every schema that may describe the same value.
    parts: Vec<usize>,
    properties: Option<BTreeMap<String, usize>>,
    required: Option<Vec<String>>,
    /// Its rules for the fields that it does not list.
    others: Vec<usize>,
    items: Option<usize>,
    /// The branches of its unions.
    branches: Vec<usize>,
    /// Its types but for null, as bits.
    types: u8,
    /// Whether it takes fields that it does not list.
    is_open: bool,
    has_prefix_items: bool,
    has_patterns: bool,
}

impl Trimmer {
    pub fn new(root: &Value) -> Self {
        let (mut schemas, mut numbers) = (vec![root], HashMap::from([(root as *const Value, 0)]));
        let mut rules = Vec::new();
        while let Some(&schema) = schemas.get(rules.len()) {
            rules.push(Rule::read(root, schema, &mut |inner| {
                *numbers.entry(inner).or_insert_with(|| {
                    schemas.push(inner);
                    schemas.len() - 1
                })
            }));
        }
        let closures = Vec::from_iter((0..rules.len()).map(|at| closure(&rules, vec![at])));
        rules.iter_mut().zip(closures).for_each(|(rule, parts)| rule.parts = parts);
        for at in 0..rules.len() {
            let is_any_object = |branch: &usize| {
                let parts = || rules[*branch].parts.iter().map(|at| &rules[*at]);
                (*schemas[*branch] == Value::Object(Default::default())
                    || parts().any(|part| part.types & OBJECT != 0))
                    && parts().all(|part| part.properties.is_none() && part.required.is_none())
            };
            let has_free_branch = rules[at].branches.iter().any(is_any_object);
            rules[at].is_open |= has_free_branch;
        }
        Self(rules)
    }

    pub fn trim(&self, value: &mut Value) {
        Parts::of(&self.0, [0].into_iter()).trim(value);
    }
}

impl Rule {
    /// Its `parts` are only those one step away.
    fn read<'a>(root: &'a Value, schema: &'a Value, number: &mut impl FnMut(&'a Value) -> usize) -> Self {
        let listed = |keyword| schema[keyword].as_array().into_iter().flatten();
        let texts = |keyword| listed(keyword).chain([&schema[keyword]]).filter_map(Value::as_str);
        let under =
            |keywords: [&'static str; 2]| keywords.into_iter().filter_map(|keyword| schema.get(keyword));
        let others = || under(["additionalProperties", "unevaluatedProperties"]);
        let branches = || listed("anyOf").chain(listed("oneOf"));
        let target = schema["$ref"].as_str().and_then(|reference| root.pointer(reference.strip_prefix('#')?));
        let dependent =
            schema["dependentSchemas"].as_object().into_iter().flat_map(|schemas| schemas.values());
        let parts = listed("allOf").chain(branches()).chain(under(["then", "else"])).chain(dependent);
        Self {
            parts: parts.chain(target).map(&mut *number).collect(),
            properties: (schema["properties"].as_object())
                .map(|all| all.iter().map(|(name, inner)| (name.clone(), number(inner))).collect()),
            required: schema.get("required").map(|_| texts("required").map(str::to_owned).collect()),
            others: others().map(&mut *number).collect(),
            items: schema.get("items").map(&mut *number),
            branches: branches().map(number).collect(),
            types: texts("type").fold(0, |types, name| match name {
                "object" => types | OBJECT,
                "array" => types | ARRAY,
                "null" => types,
                _ => types | SCALAR,
            }),
            is_open: others().any(|rule| *rule != false),
            has_prefix_items: schema.get("prefixItems").is_some(),
            has_patterns: schema.get("patternProperties").is_some(),
        }
    }
}

/// These rules, their parts, the parts of those, and so on.
fn closure(rules: &[Rule], mut all: Vec<usize>) -> Vec<usize> {
    let mut next = 0;
    while let Some(&at) = all.get(next) {
        next += 1;
        for part in &rules[at].parts {
            if !all.contains(part) {
                all.push(*part);
            }
        }
    }
    all
}

/// Every schema that may describe one value.
struct Parts<'a> {
    rules: &'a [Rule],
    all: Cow<'a, [usize]>,
}

impl<'a> Parts<'a> {
    fn of(rules: &'a [Rule], mut own: impl Iterator<Item = usize>) -> Self {
        let all = match (own.next(), own.next()) {
            (Some(only), None) => Cow::Borrowed(&rules[only].parts[..]),
            (first, second) => {
                let mut own = Vec::from_iter(first.into_iter().chain(second).chain(own));
                own.sort_unstable();
                own.dedup();
                Cow::Owned(closure(rules, own))
            }
        };
        Self { rules, all }
    }

    fn iter(&self) -> impl Iterator<Item = &'a Rule> {
        self.all.iter().map(|at| &self.rules[*at])
    }

    fn items(&self) -> Self {
        Self::of(self.rules, self.iter().filter_map(|part| part.items))
    }

    fn listed(&self, name: &str) -> impl Iterator<Item = usize> {
        self.iter().filter_map(move |part| part.properties.as_ref()?.get(name).copied())
    }

    fn trim(&self, value: &mut Value) {
        match value {
            Value::Array(items) if !self.iter().any(|part| part.has_prefix_items) => {
                let parts = self.items();
                // A list that stands where one object should is trimmed as several of it.
                let parts = if parts.all.is_empty() && self.is_only(OBJECT) { self } else { &parts };
                items.iter_mut().for_each(|item| parts.trim(item));
            }
            // An object that stands where a list should is one item of it, or else wraps the list.
            Value::Object(members) if self.is_only(ARRAY) => {
                let item = self.items();
                if members.keys().any(|name| item.listed(name).next().is_some())
                    && !members.values().any(|member| member.get(0).is_some_and(Value::is_object))
                {
                    item.trim(value);
                } else {
                    members.values_mut().for_each(|member| self.trim(member));
                }
            }
            Value::Object(members) if !self.iter().any(|part| part.has_patterns) => {
                let is_open = self.iter().any(|part| part.is_open);
                if !is_open && self.iter().all(|part| part.properties.is_none() && part.others.is_empty()) {
                    return;
                }
                members.retain(|name, member| {
                    let is_listed = self.listed(name).next().is_some();
                    let is_required =
                        || self.iter().flat_map(|part| part.required.iter().flatten()).any(|it| it == name);
                    let is_kept = is_listed || is_open || is_required();
                    if is_kept && (member.is_object() || member.is_array()) {
                        let others =
                            self.iter().filter(|_| !is_listed).flat_map(|part| &part.others).copied();
                        Self::of(self.rules, self.listed(name).chain(others)).trim(member);
                    }
                    is_kept
                });
            }
            _ => {}
        }
    }

    /// Whether a value has this type, unless it is null.
    fn is_only(&self, json_type: u8) -> bool {
        self.iter().fold(0, |types, part| types | part.types) == json_type
    }
}
