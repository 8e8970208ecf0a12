//! Texts as an answer or the log repeats them.

use std::borrow::Cow;
use std::error::Error;

use toolcat_spec::text::cut;

/// The most characters of a name or value that a sentence or a path repeats.
const MAX_NAME: usize = 64;

/// The text, cut to a length that an answer can repeat.
pub(crate) fn shorten(text: &str) -> Cow<'_, str> {
    cut(text, MAX_NAME)
}

/// An error and each of its causes.
pub(crate) fn with_sources(error: &(dyn Error + 'static)) -> String {
    let chain = std::iter::successors(Some(error), |error| (*error).source());
    chain.map(ToString::to_string).collect::<Vec<_>>().join(": ")
}
