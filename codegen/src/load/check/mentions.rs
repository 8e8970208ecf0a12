//! Holds that the tools that messages and hints name exist.

use std::collections::HashSet;

use toolcat_spec::Builtin;
use toolcat_spec::envelope::{COMMON_DETAILS, ERROR_FIELDS};
use toolcat_spec::locale::{Piece, pieces};

use crate::json::Json;
use crate::load::reader::Reader;
use crate::model::public::Public;
use crate::model::{Catalog, ErrorDef, Notice, Text, Tool};

pub(super) fn check(reader: &mut Reader, catalog: &Catalog) {
    let tools = || catalog.tools.iter().map(|tool| tool.name.as_str());
    let exists = |name: &str| catalog.tool_position(name).is_some();
    for text in templates(&mut catalog.errors.iter(), &mut catalog.notices.iter(), &mut catalog.tools.iter())
    {
        let Some(span) = text.span else { continue };
        for name in pieces(&text.source).filter_map(Piece::tool).filter(|name| !exists(name)) {
            reader.unknown(name, span, "tool", tools());
        }
    }

    check_internal_names(reader, catalog);

    // A hint can also name a tool as plain text. A word counts as one if it starts as the
    // catalog's tools do, and is no other name that the catalog knows.
    let prefixes: HashSet<_> = tools().filter_map(prefix).collect();
    let mut other_names = None;
    for hint in catalog.errors.iter().map(|error| &error.hint) {
        for word in words(hint).filter(|word| prefix(word).is_some_and(|prefix| prefixes.contains(prefix))) {
            if let Some(span) = hint.span
                && !exists(word)
                && !other_names.get_or_insert_with(|| names_of_other_things(catalog)).contains(word)
            {
                reader.unknown(word, span, "tool", tools());
            }
        }
    }
}

/// Holds that no text which a public tool can answer with names an internal one.
fn check_internal_names(reader: &mut Reader, catalog: &Catalog) {
    let internal: HashSet<_> =
        catalog.tools.iter().filter(|tool| tool.internal).map(|tool| &*tool.name).collect();
    if internal.is_empty() {
        return;
    }
    let public = Public::of(catalog);
    let errors = &mut public.errors.iter().map(|id| catalog.error(*id));
    let notices = &mut public.notices.iter().map(|id| &catalog.notices[id.0]);
    for text in templates(errors, notices, &mut public.tools.iter().map(|(_, tool)| *tool)) {
        let placed = pieces(&text.source).filter_map(Piece::tool);
        // A plain word may be a tool's name by chance; one with an underscore hardly is.
        let mut names = placed.chain(words(text).filter(|word| word.contains('_')));
        if let Some((name, span)) = names.find(|name| internal.contains(name)).zip(text.span) {
            reader
                .error("internal-name", span, format!("this public text names the internal tool `{name}`"))
                .help("name another tool, or declare another error for the internal tools");
        }
    }
}

/// The texts of these that can name a tool.
fn templates<'a>(
    errors: &mut dyn Iterator<Item = &'a ErrorDef>,
    notices: &mut dyn Iterator<Item = &'a Notice>,
    tools: &mut dyn Iterator<Item = &'a Tool>,
) -> Vec<&'a Text> {
    let mut texts = Vec::new();
    errors.for_each(|error| texts.extend([&error.message, &error.hint]));
    notices.for_each(|notice| texts.push(&notice.message));
    for tool in tools {
        texts.extend(tool.constants.iter().map(|constant| &constant.text));
        texts.extend(tool.deprecation_note.iter().chain(tool.content.template()));
        texts.extend(tool.questions.iter().map(|question| &question.message));
    }
    texts
}

fn prefix(name: &str) -> Option<&str> {
    name.split_once('_').filter(|(_, rest)| !rest.is_empty()).map(|(prefix, _)| prefix)
}

/// The words outside placeholders, in every language of a text.
fn words(text: &Text) -> impl Iterator<Item = &str> {
    let versions = std::iter::once(&text.source).chain(text.translations.iter().flatten());
    let plain = versions.flat_map(|version| pieces(version));
    let plain = plain.filter_map(|piece| if let Piece::Text(text) = piece { Some(text) } else { None });
    let words = plain.flat_map(|text| text.split(|c: char| !c.is_alphanumeric() && !"_-./*".contains(c)));
    words.map(|word| word.trim_end_matches('.')).filter(|word| !word.contains(['/', '*']))
}

fn names_of_other_things(catalog: &Catalog) -> HashSet<&str> {
    let mut names: HashSet<&str> =
        ERROR_FIELDS.iter().map(|field| field.name).chain(COMMON_DETAILS).collect();
    names.extend(Builtin::ALL.iter().flat_map(|builtin| builtin.details()));
    names.extend(catalog.policy.quotas.iter().map(|quota| quota.name.as_str()));
    names.extend(catalog.policy.plans.iter().map(|plan| plan.name.as_str()));
    for error in &catalog.errors {
        names.extend(error.details.iter().map(|(name, _)| name.as_str()).chain([error.code.as_str()]));
    }
    let tools = catalog.tools.iter().flat_map(Tool::schemas);
    for root in tools.chain(catalog.types.iter().map(|def| &def.schema)) {
        root.walk(&mut |schema| {
            names.extend(schema.map("properties").iter().map(|(name, _)| name.as_str()));
            names.extend(schema.value("enum").map_or(&[][..], Json::items).iter().filter_map(Json::as_str));
        });
    }
    names
}
