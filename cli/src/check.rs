//! `toolcat check`.

use std::path::PathBuf;

use crate::console::{self, counted};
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
            console::print(format_args!(
                "{}: {}, no errors",
                catalog.name,
                counted(catalog.tools.len(), "tool")
            ))?;
        }
        Ok(())
    }
}
