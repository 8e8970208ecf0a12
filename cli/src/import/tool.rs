//! A tool between reading and writing, whatever kind of source it came from.

use toolcat_codegen::internal::json::Json;
use toolcat_spec::Effect;

/// A tool as its source describes it.
#[derive(Debug, PartialEq)]
pub struct SourceTool {
    /// Its name, which may be any text.
    pub name: String,
    pub title: Option<String>,
    pub description: Option<String>,
    /// `None` if the source does not say.
    pub effect: Option<Effect>,
    /// A JSON Schema of any draft, with all that it refers to.
    pub input: Option<Json>,
    /// Likewise.
    pub output: Option<Json>,
    /// Further keys of its manifest, which are written as they are.
    pub extras: Vec<(String, Json)>,
    /// The fields that the source has and a manifest has no place for.
    pub dropped: Vec<String>,
}
