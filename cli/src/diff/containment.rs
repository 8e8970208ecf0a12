//! Whether one schema accepts every value that another does.

use toolcat_codegen::json::Json;
use toolcat_spec::validation::jsonschema::Draft;
use toolcat_spec::validation::jsonschema::canonical::{self, Containment};

use super::change::Pair;

/// Whether the new schema accepts all that the old one does. `None` if that cannot be decided.
pub fn keeps_all(schemas: Pair<&Json>) -> Option<bool> {
    let values = schemas.map(Json::to_value);
    if !values.differs() {
        return Some(true);
    }
    let options = || {
        let options = canonical::options().with_draft(Draft::Draft202012).offline();
        options.should_validate_formats(true).should_ignore_unknown_formats(true)
    };
    let forms = values.map(|schema| options().canonicalize(&schema).ok()).both()?;
    match forms.new.covers(&forms.old).ok()? {
        Containment::Yes => Some(true),
        Containment::No => Some(false),
        Containment::Unknown(_) => None,
    }
}
