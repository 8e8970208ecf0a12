//! The one text of the docs that also goes on the wire.

use super::rules;
use super::sentences::{self, Extent};
use super::words::Words;
use crate::model::{Catalog, Tool};

/// A tool's description as clients get it: its own text, then the generated sentences.
pub fn description(catalog: &Catalog, tool: &Tool, language: usize) -> String {
    let words = Words::new(catalog, language);
    let mut said = if tool.published_as_written { Vec::new() } else { rules::of_root(words, &tool.input) };
    let limits = sentences::limits(words, tool, Extent::Description);
    said.extend(sentences::surcharge(words, tool).into_iter().chain(limits).map(|sentence| sentence.text));
    if tool.owner.is_some() {
        said.clear();
    }
    let own = tool.description.get(language);
    // It comes first, as some hosts cut a long description short.
    let own = match sentences::deprecation(words, tool) {
        Some(notice) => &[&notice.text, "\n\n", own].concat(),
        None => own,
    };
    if said.is_empty() { own.to_owned() } else { [own.trim_end(), "\n\n", &said.join(" ")].concat() }
}
