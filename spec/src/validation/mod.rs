//! The one validator set-up, so that what `check` accepts is what the server accepts.

mod automaton;
mod pattern;
mod time_limit;

pub use jsonschema;
use jsonschema::{Draft, PatternOptions, ValidationError, ValidationOptions, Validator, ValidatorMap};
use serde_json::Value;

pub use self::pattern::NamePatterns;
use self::pattern::{BACKTRACKS, PatternKeyword};
pub use self::time_limit::{GaveUp, TimeLimit};

/// The formats that arguments are held to. In arguments, any other format is only a description.
pub const ASSERTED_FORMATS: [&str; 5] = ["date", "date-time", "email", "uri", "uuid"];

/// Compiles a JSON Schema 2020-12 that holds all that it refers to.
pub fn compile(schema: &Value) -> Result<Validator, Box<ValidationError<'static>>> {
    options().build(schema).map_err(Box::new)
}

/// Like [`compile`], with a validator for each subschema.
pub fn compile_parts(schema: &Value) -> Result<ValidatorMap, Box<ValidationError<'static>>> {
    options().build_map(schema).map_err(Box::new)
}

fn options() -> ValidationOptions<'static> {
    library_options().with_keyword("pattern", |schema, pattern, _| PatternKeyword::compile(schema, pattern))
}

fn library_options() -> ValidationOptions<'static> {
    jsonschema::options()
        .with_draft(Draft::Draft202012)
        .offline()
        .should_validate_formats(true)
        .with_pattern_options(PatternOptions::fancy_regex().backtrack_limit(BACKTRACKS))
}
