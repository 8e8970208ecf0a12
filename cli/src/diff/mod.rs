//! `toolcat diff`: what changed between two versions of a catalog, and whether it breaks callers.

mod change;
mod containment;
mod contents;
mod coverage;
mod errors;
mod field;
mod git;
mod limits;
mod questions;
mod record;
mod render;
mod schema;
mod sentence;
mod service;
mod successors;
mod tool_schemas;
mod tools;
mod unchanged;
mod version;
mod walk;

use std::ffi::OsString;

use toolcat_codegen::internal::model::Catalog;
use toolcat_spec::Locale;

use self::change::{Change, Log, Pair};
use crate::console;
use crate::failure::{Failure, Outcome};

const EXAMPLES: &str = "\
Examples:
  toolcat diff main catalog/library
  toolcat diff old/library catalog/library --format json
  toolcat diff v1.0 v1.1:catalog/library --format markdown --language uk
  toolcat diff v1.0 catalog/library --record

The exit status is 1 if a change breaks callers, or may.";

/// Lists the changes between two versions of a catalog, and tells breaking from safe
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A catalog's folder, a git ref that holds NEW's folder, or REF:PATH
    old: OsString,
    /// A catalog's folder, or REF:PATH
    new: OsString,
    /// How to print the changes
    #[arg(long, value_enum, default_value_t = Format::Human)]
    format: Format,
    /// One of NEW's languages [default: its first for markdown, else English]
    #[arg(long, value_name = "TAG")]
    language: Option<String>,
    /// Exit with 0 even if a change is breaking
    #[arg(long)]
    allow_breaking: bool,
    /// Write the release notes in each language to NEW's site/changes, for the site's page of changes
    #[arg(long, conflicts_with_all = ["format", "language"])]
    record: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Format {
    /// A list for the catalog's authors
    Human,
    /// An object with `breaking` and `changes`
    Json,
    /// Release notes for clients, without internal tools
    Markdown,
}

impl Args {
    pub fn run(self) -> Outcome {
        let (old, new) = version::load(&self.old, &self.new)?;
        let locale = self.locale(&new)?;
        let changes = changes(Pair { old: &old, new: &new });
        if self.record {
            return record::write(self.new.as_ref(), &old, &new, &changes);
        }
        let speaker = sentence::Speaker::new(&new, &locale);
        console::print(match self.format {
            Format::Human => render::human(&speaker, &changes),
            Format::Json => render::json(&speaker, &changes),
            Format::Markdown => render::release_notes(&speaker, &new, &changes),
        })?;
        let fails = !self.allow_breaking && changes.iter().any(|change| change.breaking);
        if fails { Err(Failure::Reported) } else { Ok(()) }
    }

    fn locale(&self, catalog: &Catalog) -> Outcome<Locale> {
        let language = match &self.language {
            None if self.format != Format::Markdown => {
                return Ok(toolcat_codegen::internal::wording::english());
            }
            None => 0,
            Some(tag) => {
                let codes: Vec<_> = catalog.locales.iter().map(|locale| locale.code.as_str()).collect();
                codes.iter().position(|code| code.eq_ignore_ascii_case(&tag.replace('_', "-"))).ok_or_else(
                    || {
                        Failure::Usage(format!(
                            "the catalog has no language `{tag}`: it has {}",
                            codes.join(", ")
                        ))
                    },
                )?
            }
        };
        let locale = &catalog.locales[language];
        if catalog.languages_lacking_wording.contains(&language) {
            let code = &locale.code;
            console::warning(format_args!("English stands in for the phrases that locales/{code}.po lacks"));
        }
        Ok(locale.clone())
    }
}

/// The breaking changes and then the safe ones, each by subject.
fn changes(catalogs: Pair<&Catalog>) -> Vec<Change<'_>> {
    let mut log = Log::default();
    service::compare(&mut log, catalogs);
    tools::compare(&mut log, catalogs);
    log.finish()
}
