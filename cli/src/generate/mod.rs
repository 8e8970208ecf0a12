//! `toolcat generate`.

mod stamp;

use std::path::PathBuf;

use toolcat_codegen::internal::emit::{self, File};
use toolcat_codegen::internal::{Loaded, output};

use self::stamp::Stamp;
use crate::console::{self, counted};
use crate::diagnostics::{self, Format};
use crate::failure::{Failure, Outcome};
use crate::progress;

const EXAMPLES: &str = "\
Examples:
  toolcat generate catalog/library --out generated/library
  toolcat generate catalog/library --out generated/library --check";

/// Writes a catalog's tool list, Rust and docs, without compiling
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The folder that holds catalog.yaml
    catalog: PathBuf,
    /// The folder to bring up to date
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Write nothing, and fail if the folder is not up to date
    #[arg(long)]
    check: bool,
    /// How to print the catalog's errors
    #[arg(long, value_enum, default_value_t = Format::Human)]
    format: Format,
}

impl Args {
    pub fn run(self) -> Outcome {
        let _step = progress::step("Generating");
        let loaded = diagnostics::read(&self.catalog, self.format)?;
        diagnostics::print(&loaded.warnings, self.format)?;
        let summary =
            if self.check { self.compare(emit::export(&loaded.catalog))? } else { self.write(&loaded)? };
        if self.format == Format::Human {
            console::print(format_args!("{}: {summary}", self.out.display()))?;
        }
        Ok(())
    }

    fn write(&self, loaded: &Loaded) -> Outcome<String> {
        let stamp = Stamp::new(loaded, &self.out);
        let (changes, count) = match stamp.as_ref().and_then(Stamp::unchanged_files) {
            Some(count) => (output::Changes::default(), count),
            None => {
                let files = emit::export(&loaded.catalog);
                let changes = output::write(&self.out, &files)?;
                stamp.and_then(|stamp| stamp.save(&files));
                (changes, files.len())
            }
        };
        let (written, removed) = (changes.written.len(), changes.removed.len());
        Ok(format!("{} written, {removed} removed, {} unchanged", counted(written, "file"), count - written))
    }

    fn compare(&self, mut files: Vec<File>) -> Outcome<String> {
        // The site is usually not committed, so a fresh clone lacks it.
        if !self.out.join("site").exists() {
            files.retain(|file| !file.path.starts_with("site/"));
        }
        let changes = output::stale(&self.out, &files)?;
        if changes.is_empty() {
            return Ok("up to date".to_owned());
        }
        for (state, paths) in [("stale", &changes.written), ("left over", &changes.removed)] {
            for path in paths {
                console::remark(format_args!("{state}: {}", self.out.join(path).display()));
            }
        }
        let out = self.out.display();
        Err(Failure::Error(format!("{out} is not up to date: run this command without `--check`")))
    }
}
