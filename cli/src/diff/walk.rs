//! Walks two versions of a schema side by side, and lists how each field differs.

use std::collections::{BTreeMap, BTreeSet, HashSet, VecDeque};

use toolcat_codegen::internal::emit::docs::excerpts::Run;
use toolcat_codegen::internal::model::{Catalog, Schema};
use toolcat_codegen::internal::schema::Direction;

use super::change::{Pair, Value};
use super::containment::keeps_all;
use super::field::Field;

/// The most pairs of fields that one walk compares.
const MAX_FIELDS: usize = 100_000;

pub struct Difference {
    pub id: &'static str,
    pub risk: Risk,
    pub values: Vec<(&'static str, Value<'static>)>,
}

/// How a difference can break a caller.
#[derive(Clone, Copy, PartialEq)]
pub enum Risk {
    None,
    /// Some values may stop fitting. If the whole schema shows that none do, it goes by the
    /// `harmless` id, or is not worth a line.
    Values {
        harmless: Option<&'static str>,
    },
    /// A field is gone, whether or not the schema still lets it through.
    Field,
    /// The same values mean something else.
    Meaning,
}

const RESTRICTS: Risk = Risk::Values { harmless: None };

/// `None` if the schemas have too many fields to compare.
pub fn differences(direction: Direction, roots: Pair<(&Catalog, &Schema)>) -> Option<Vec<Difference>> {
    let mut walk = Walk { direction, found: Vec::new() };
    let roots = roots.map(|(catalog, root)| Field { types: &catalog.types, schemas: vec![root] });
    // Breadth first, so that a field of a shared type is named by its shortest path.
    let mut pending = VecDeque::from([(String::new(), roots)]);
    let mut seen = HashSet::new();
    while let Some((path, field)) = pending.pop_front() {
        if !seen.insert((field.old.identity(), field.new.identity())) {
            continue;
        }
        if seen.len() > MAX_FIELDS {
            return None;
        }
        let field = field.as_ref();
        if !path.is_empty() {
            walk.annotations(&path, field);
            walk.bounds(&path, field);
        }
        pending.extend(walk.properties(&path, field));
        for (step, keywords) in [
            ("[]", &["items", "prefixItems", "unevaluatedItems"]),
            (".*", &["additionalProperties", "patternProperties", "unevaluatedProperties"]),
        ] {
            let inner = field.map(|field| field.inner(keywords)).both();
            pending
                .extend(inner.map(|inner| (format!("{path}{step}").trim_start_matches('.').into(), inner)));
        }
    }
    Some(walk.found)
}

struct Walk {
    direction: Direction,
    found: Vec<Difference>,
}

impl Walk {
    /// The first of these for arguments, and the second for results.
    fn pick<T>(&self, input: T, output: T) -> T {
        if self.direction == Direction::Input { input } else { output }
    }

    fn add(
        &mut self,
        (id, risk): (&'static str, Risk),
        path: &str,
        more: Vec<(&'static str, Value<'static>)>,
    ) {
        self.found.push(Difference { id, risk, values: [vec![("field", Value::code(path))], more].concat() });
    }

    fn annotations(&mut self, path: &str, field: Pair<&Field<'_>>) {
        for (keyword, id) in [("default", "default-changed"), ("x-mcp-header", "header-changed")] {
            let values = field.map(|field| field.annotation(keyword));
            if values.differs() {
                let Pair { old, new } = values.map(Value::codes);
                self.add((id, Risk::Meaning), path, vec![("old", old), ("new", new)]);
            }
        }
        let deprecated = field.map(|field| field.annotation("deprecated").contains("true"));
        if deprecated.new && !deprecated.old {
            self.add((self.pick("argument-deprecated", "field-deprecated"), Risk::None), path, Vec::new());
        }
    }

    fn bounds(&mut self, path: &str, field: Pair<&Field<'_>>) {
        let keywords = field.map(|field| field.keywords(self.direction));
        if !keywords.differs() {
            return;
        }
        let outlines = field.map(|field| field.outline(self.direction));
        let promise = self.pick(outlines.as_ref(), outlines.as_ref().swapped());
        let kind = if keeps_all(promise) != Some(true) {
            (self.pick("argument-narrowed", "field-widened"), RESTRICTS)
        } else if keeps_all(promise.swapped()) != Some(true) {
            (self.pick("argument-widened", "field-narrowed"), Risk::None)
        } else {
            return;
        };
        self.add(kind, path, vec![("detail", Value::Runs(detail(keywords)))]);
    }

    /// What it means that an object has a new property.
    fn addition(&self, object: &Field<'_>, property: &Field<'_>, is_required: bool) -> (&'static str, Risk) {
        let added = self.pick("argument-added", "field-added");
        let others =
            object.inner(&["additionalProperties", "unevaluatedProperties"]).map(|others| others.schemas);
        let is_closed = others.iter().flatten().any(|rule| rule.is_false);
        let took_any = match others {
            Some(rules) => rules.iter().all(|rule| !rule.is_false && rule.keywords.is_empty()),
            None => {
                object.parts().any(|part| part.exact)
                    || object.parts().all(|part| part.get("properties").is_none())
            }
        };
        let id = match self.direction {
            Direction::Input if is_required => "argument-required",
            Direction::Input if took_any && !property.keywords(self.direction).is_empty() => {
                "argument-claimed"
            }
            Direction::Output if is_closed => "field-unexpected",
            _ => return (added, Risk::None),
        };
        (id, Risk::Values { harmless: Some(added) })
    }

    /// Reports the properties that came or went, and gives those that stayed.
    fn properties<'a>(&mut self, path: &str, field: Pair<&Field<'a>>) -> Vec<(String, Pair<Field<'a>>)> {
        let (mut properties, required) = (field.map(Field::properties), field.map(Field::required));
        let names: BTreeSet<_> = properties.old.keys().chain(properties.new.keys()).copied().collect();
        let mut kept = Vec::new();
        for name in names {
            let path = if path.is_empty() { name.to_owned() } else { format!("{path}.{name}") };
            let property = Pair { old: properties.old.remove(name), new: properties.new.remove(name) };
            let is_required = required.as_ref().map(|names| names.contains(name));
            let kind = match (&property.old, &property.new) {
                (_, None) => Some((self.pick("argument-removed", "field-removed"), Risk::Field)),
                (None, Some(new)) => Some(self.addition(field.old, new, is_required.new)),
                _ if !is_required.differs() => None,
                _ if is_required.new => {
                    Some(self.pick(("argument-required", RESTRICTS), ("field-required", Risk::None)))
                }
                _ => Some(self.pick(("argument-optional", Risk::None), ("field-optional", RESTRICTS))),
            };
            if let Some(kind) = kind {
                self.add(kind, &path, Vec::new());
            }
            kept.extend(property.both().map(|property| (path, property)));
        }
        kept
    }
}

/// "`maxLength`: `500` → `100`; `enum`: −`"a"` +`"b"`", which reads alike in every language.
fn detail(keywords: Pair<BTreeMap<&str, BTreeSet<String>>>) -> Vec<Run> {
    let text = |text: &str| Run::Text(text.to_owned());
    let mut runs = Vec::new();
    for keyword in keywords.old.keys().chain(keywords.new.keys()).collect::<BTreeSet<_>>() {
        let values = keywords.as_ref().map(|all| all.get(keyword).cloned().unwrap_or_default());
        if !values.differs() {
            continue;
        }
        runs.extend((!runs.is_empty()).then(|| text("; ")));
        runs.extend([Run::Code(keyword.to_string()), text(":")]);
        if *keyword == "enum" && !values.old.is_empty() && !values.new.is_empty() {
            for (sign, values) in [(" −", &values.old - &values.new), (" +", &values.new - &values.old)] {
                runs.extend(values.into_iter().flat_map(|value| [text(sign), Run::Code(value)]));
            }
        } else {
            let Pair { old, new } = values.map(|values| match Vec::from_iter(values).join(", ") {
                listed if listed.is_empty() => text("—"),
                listed => Run::Code(listed),
            });
            runs.extend([text(" "), old, text(" → "), new]);
        }
    }
    runs
}
