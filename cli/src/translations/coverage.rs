//! How much of a catalog each language has.

use toolcat_codegen::internal::Loaded;
use toolcat_codegen::internal::load::State;

/// A row per language.
pub(super) fn table(loaded: &Loaded) -> String {
    let mut table = String::from("language  translated  stale  missing  coverage");
    for (language, locale) in loaded.catalog.locales.iter().enumerate() {
        let count = |states: &[State]| {
            let units = loaded.translations.units.iter().filter(|unit| match unit.states[language] {
                // The source language has each of the catalog's texts. Shipped wording is nobody's work.
                State::Given => unit.span.is_some() && states.contains(&State::Given),
                state => states.contains(&state),
            });
            units.count()
        };
        let done = count(&[State::Given, State::Inline, State::InFile]);
        let (stale, missing) = (count(&[State::Stale]), count(&[State::Missing]));
        // Rounded down, so that 100% means that nothing is missing.
        let percent = (100 * done).checked_div(done + stale + missing).unwrap_or(100);
        table += &format!("\n{:<8}  {done:>10}  {stale:>5}  {missing:>7}  {percent:>7}%", locale.code);
    }
    table
}

/// A line per text that a language lacks.
pub(super) fn gaps(loaded: &Loaded) -> impl Iterator<Item = String> {
    let sources = loaded.warnings.sources();
    loaded.catalog.locales.iter().enumerate().flat_map(move |(language, locale)| {
        loaded.translations.units.iter().filter(move |unit| unit.states[language].is_gap()).map(move |unit| {
            let state = if unit.states[language] == State::Stale { "stale" } else { "missing" };
            let place = unit
                .span
                .map(|span| format!("{}:{}: ", sources.get(span.file).path, sources.position(span).0));
            format!("{}{state} in {}: {}", place.unwrap_or_default(), locale.code, unit.key.escape_debug())
        })
    })
}
