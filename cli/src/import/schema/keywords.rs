//! Which keywords of a source's schema only describe, and the order in which keywords are written.

use toolcat_codegen::internal::model;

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
