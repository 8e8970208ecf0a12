//! What an import changed on the way, grouped for the report.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Display;

use crate::console::{self, counted};

/// How many places the short report names for each kind of repair.
const PLACES_SHOWN: usize = 3;

/// A kind of change. The report lists them in this order: the weightiest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Repair {
    Conflict,
    StaleTranslation,
    MissingTool,
    DeletedTool,
    LeftOut,
    Rewritten,
    Renamed,
    OnlyRedirects,
    DroppedCredential,
    DroppedParameter,
    DroppedOutput,
    UnenforcedKeyword,
    DoubledTool,
    DanglingReference,
    MisplacedReference,
    BadDefault,
    WrappedOutput,
    IgnoredKeyword,
    UnknownKeyword,
    MalformedKeyword,
    DroppedField,
    MissingDescription,
    MissingSchema,
    MissingRootType,
    OldKeyword,
    InnerReference,
    UnusedDefinition,
    ExactSchemas,
    GuessedEffect,
}

impl Repair {
    fn heading(self) -> &'static str {
        match self {
            Self::Conflict => "Kept your value where the source has changed too",
            Self::StaleTranslation => "Kept the translations of a text that the source has changed",
            Self::MissingTool => "Kept a tool that the source no longer has",
            Self::DeletedTool => "Left out a tool whose manifest you have deleted",
            Self::LeftOut => "Left out a resource or a prompt that a manifest cannot describe",
            Self::Rewritten => "Wrote a manifest anew, without its comments and anchors",
            Self::OnlyRedirects => {
                "Bound an operation that only redirects, which fails unless it stays under the API's address"
            }
            Self::DroppedCredential => {
                "Left out a parameter that holds a credential, as the back end sends its own"
            }
            Self::DroppedParameter => "Dropped an optional parameter that no argument can fill",
            Self::DroppedOutput => {
                "Left out an output schema that is too large or is no object, so the response is text"
            }
            Self::UnenforcedKeyword => "Left a rule that toolcat cannot test to the back end",
            Self::Renamed => "Renamed a tool whose name is illegal, too long or taken",
            Self::DoubledTool => "Left out the second copy of a tool that is listed twice",
            Self::DanglingReference => "Dropped a reference that leads nowhere, so any value passes there",
            Self::MisplacedReference => "Pointed a dangling reference at the one definition of that name",
            Self::BadDefault => "Dropped a default that fails its own schema",
            Self::WrappedOutput => "Put an output that is not an object under `result`",
            Self::IgnoredKeyword => "Dropped a keyword that has no effect in the source's draft",
            Self::UnknownKeyword => "Dropped an unknown keyword",
            Self::MalformedKeyword => "Repaired a keyword whose value is of the wrong kind",
            Self::DroppedField => "Dropped a field that a manifest has no place for",
            Self::MissingDescription => "Wrote the title or the name for a missing description",
            Self::MissingSchema => "Let a tool without an input schema take any arguments",
            Self::MissingRootType => "Gave a schema's root `type: object`",
            Self::OldKeyword => "Rewrote a keyword for JSON Schema 2020-12",
            Self::InnerReference => "Made a definition of a schema that a reference points into",
            Self::UnusedDefinition => "Left out definitions that nothing refers to",
            Self::ExactSchemas => "Set `schemas: exact`, as the implied rules would change the meaning",
            Self::GuessedEffect => "The source does not say, and `toolcat lint` points at names that read",
        }
    }
}

/// Every repair of one import, with the places where it was made.
#[derive(Debug, Default)]
pub struct Repairs(BTreeMap<Repair, BTreeSet<String>>);

impl Repairs {
    /// Notes a repair of a whole tool.
    pub fn note(&mut self, repair: Repair, tool: &str) {
        self.0.entry(repair).or_default().insert(tool.to_owned());
    }

    /// Notes a repair of one part of a tool.
    pub fn note_part(&mut self, repair: Repair, tool: &str, part: impl Display) {
        self.note(repair, &format!("{tool} ({part})"));
    }

    /// Takes over the notes of another step.
    pub fn append(&mut self, other: Self) {
        other.0.into_iter().for_each(|(repair, places)| self.0.entry(repair).or_default().extend(places));
    }

    /// Forgets what every import of the same source would say again.
    pub fn keep_only_news(&mut self) {
        self.0.retain(|repair, _| matches!(repair, Repair::MissingTool | Repair::DeletedTool));
    }

    /// Two lines for each kind of repair; or with `in_full`, a line for each place.
    pub fn lines(&self, in_full: bool) -> Vec<String> {
        let mut lines = Vec::new();
        for (repair, places) in &self.0 {
            let guessed = (*repair == Repair::GuessedEffect)
                .then(|| format!("Guessed that {} may destroy data. ", counted(places.len(), "tool")));
            lines.push(format!("{}{}:", guessed.unwrap_or_default(), repair.heading()));
            let shown = places.iter().map(|place| console::harmless(place));
            if in_full {
                lines.extend(shown.map(|place| format!("  {place}")));
                continue;
            }
            let shown = shown.take(PLACES_SHOWN).collect::<Vec<_>>().join(", ");
            lines.push(match places.len().saturating_sub(PLACES_SHOWN) {
                0 => format!("  {shown}"),
                more => format!("  {shown} and {more} more"),
            });
        }
        if !in_full && self.0.values().any(|places| places.len() > PLACES_SHOWN) {
            lines.push("`--verbose` names every place.".to_owned());
        }
        lines
    }
}
