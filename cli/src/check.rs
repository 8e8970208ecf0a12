//! `toolcat check`.

use std::path::PathBuf;

use crate::console;
use crate::diagnostics::{self, Format};
use crate::failure::Outcome;

const EXAMPLES: &str = "\
Examples:
  toolcat check catalog/library
  toolcat check catalog/library --format github";

/// Reports every error in a catalog
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The folder that holds catalog.yaml
    catalog: PathBuf,
    /// How to print what it finds
    #[arg(long, value_enum, default_value_t = Format::Human)]
    format: Format,
}

impl Args {
    pub fn run(self) -> Outcome {
        let catalog = diagnostics::load(&self.catalog, self.format)?;
        if self.format == Format::Human {
            let kinds = catalog.tools.iter().filter(|tool| tool.owner.is_none()).map(|tool| tool.kind);
            console::print(format_args!("{}: {}, no errors", catalog.name, console::by_kind(kinds)))?;
        }
        Ok(())
    }
}
