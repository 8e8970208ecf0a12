//! Reaches the schemas inside a JSON Schema of any draft, for `import` and `lint`.

use toolcat_codegen::internal::json::Json;
use toolcat_codegen::internal::load;

/// The kind of a keyword's value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Holds {
    /// One schema.
    Schema,
    /// A list of schemas.
    Schemas,
    /// Schemas by name, each of which applies to some value.
    NamedSchemas,
    /// Schemas by name, for references to reach.
    Definitions,
    /// Anything else.
    Data,
}

/// What a keyword of any draft holds. `None` if no draft has it.
pub fn holds(keyword: &str) -> Option<Holds> {
    Some(match (keyword, load::Holds::of(keyword)) {
        ("$defs" | "definitions", _) => Holds::Definitions,
        ("additionalItems", _) | (_, Some(load::Holds::Schema)) => Holds::Schema,
        (_, Some(load::Holds::Schemas)) => Holds::Schemas,
        ("dependencies", _) | (_, Some(load::Holds::NamedSchemas)) => Holds::NamedSchemas,
        ("$dynamicRef" | "$recursiveRef" | "$vocabulary", _) | (_, Some(_)) => Holds::Data,
        (_, None) => return None,
    })
}

/// The schemas that are written directly inside one.
pub fn children(schema: &Json) -> impl Iterator<Item = &Json> {
    schema.entries().iter().flat_map(|(keyword, value)| {
        let (listed, named) = match holds(keyword) {
            Some(Holds::Schema | Holds::Schemas) => match value {
                Json::Array(schemas) => (&schemas[..], &[][..]),
                one => (std::slice::from_ref(one), &[][..]),
            },
            Some(Holds::NamedSchemas) => (&[][..], value.entries()),
            _ => (&[][..], &[][..]),
        };
        listed.iter().chain(named.iter().map(|entry| &entry.1))
    })
}

/// Acts on a schema and on each schema inside it, but never on data that only looks like one.
pub fn visit(schema: &mut Json, action: &mut impl FnMut(&mut Json)) {
    action(schema);
    let Json::Object(entries) = schema else { return };
    for (keyword, value) in entries {
        match (holds(keyword), value) {
            (Some(Holds::Schema), child) => visit(child, action),
            (Some(Holds::Schemas), Json::Array(children)) => {
                children.iter_mut().for_each(|child| visit(child, action))
            }
            (Some(Holds::NamedSchemas | Holds::Definitions), Json::Object(children)) => {
                children.iter_mut().for_each(|child| visit(&mut child.1, action));
            }
            _ => {}
        }
    }
}
