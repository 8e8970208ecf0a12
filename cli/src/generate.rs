//! `toolcat generate`.

use std::path::PathBuf;

use toolcat_codegen::internal::emit::{self, File};
use toolcat_codegen::internal::output;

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
        let files = emit::export(&diagnostics::load(&self.catalog, self.format)?);
        let summary = if self.check { self.compare(files)? } else { self.write(&files)? };
        if self.format == Format::Human {
            console::print(format_args!("{}: {summary}", self.out.display()))?;
        }
        Ok(())
    }

    fn write(&self, files: &[File]) -> Outcome<String> {
        let changes = output::write(&self.out, files)?;
        let (written, removed) = (changes.written.len(), changes.removed.len());
        Ok(format!(
            "{} written, {removed} removed, {} unchanged",
            counted(written, "file"),
            files.len() - written
        ))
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
