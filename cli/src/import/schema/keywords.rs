//! What each keyword of a source's schema holds.

use toolcat_codegen::internal::{load, model};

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

/// Whether a keyword describes a value, and refuses none. In a source, an extension might refuse some.
pub fn is_annotation(keyword: &str) -> bool {
    keyword.starts_with("content") || (model::is_annotation(keyword) && !keyword.starts_with("x-"))
}

/// A keyword's place in a written schema: what it is, what it says, its bounds, and last its parts.
pub fn rank(keyword: &str) -> u8 {
    match keyword {
        "$ref" | "type" => 0,
        "title" => 1,
        "description" => 2,
        "required" => 4,
        "additionalProperties" => 5,
        "properties" => 6,
        _ => 3,
    }
}
