//! Finds an error that is meant for the client inside any other error.
//!
//! An app's error can hold one at any depth: in a variant of an enum, in a box, under `anyhow`'s context.
//! `Error::source` reaches only some of those, and stable Rust has no other way to ask an error for its
//! parts. But `Debug` visits them all. So each error that is meant for the client [reports](report) itself
//! when it is formatted, and [`find`] formats the outer error and listens.

use std::cell::Cell;
use std::fmt::{self, Debug, Write};

use super::Failure;

#[derive(Default)]
enum Search {
    #[default]
    Off,
    On,
    Found(Failure),
}

thread_local! {
    static SEARCH: Cell<Search> = const { Cell::new(Search::Off) };
}

/// The first failure that the error's `Debug` output shows, other than an internal one.
pub(crate) fn find(error: &dyn Debug) -> Option<Failure> {
    let outer = SEARCH.replace(Search::On);
    // In this form, `anyhow` and `eyre` show the errors that they hold, and not only their messages.
    let _ = write!(Discard, "{error:#?}");
    if let Search::Found(failure) = SEARCH.replace(outer) { Some(failure) } else { None }
}

/// Tells a running [`find`] of a failure. Call it from `Debug::fmt`.
pub(super) fn report(failure: impl FnOnce() -> Failure) {
    SEARCH.set(match SEARCH.take() {
        Search::On => Search::Found(failure()),
        other => other,
    });
}

struct Discard;

impl Write for Discard {
    fn write_str(&mut self, _: &str) -> fmt::Result {
        Ok(())
    }
}
