//! `toolcat translations`: keeps a catalog's PO files up to date, and shows what is missing.

mod coverage;
mod header;
mod update;

use std::path::{Path, PathBuf};

use clap::{Args, Subcommand};
use toolcat_codegen::internal::{Loaded, load, output};

use crate::failure::{Failure, Outcome};
use crate::{console, diagnostics, locate, progress};

/// Updates a catalog's PO files, or shows how much of it is translated
#[derive(Args)]
#[command(after_help = "\
Examples:
  toolcat translations update catalog/library
  toolcat translations status catalog/library --gaps
  toolcat translations status catalog/library --check")]
pub struct Translations {
    #[command(subcommand)]
    action: Action,
}

#[derive(Subcommand)]
enum Action {
    /// Brings locales/<language>.po up to date with the catalog's texts
    ///
    /// Translations and comments are kept. One whose source text has changed is marked fuzzy, and one
    /// whose text is gone moves to the end of the file as obsolete.
    Update {
        /// The folder that holds catalog.yaml
        catalog: PathBuf,
        /// Change nothing, and exit with 1 if a file is out of date
        #[arg(long)]
        check: bool,
    },
    /// Shows how much of the catalog each language has
    Status {
        /// The folder that holds catalog.yaml
        catalog: PathBuf,
        /// List each text that is missing or stale
        #[arg(long)]
        gaps: bool,
        /// List them, and exit with 1 if there are any
        #[arg(long)]
        check: bool,
    },
}

impl Translations {
    pub fn run(self) -> Outcome {
        let (Action::Update { catalog, check } | Action::Status { catalog, check, .. }) = &self.action;
        let folder = &locate::existing_folder(catalog)?;
        let loaded = read(folder)?;
        diagnostics::show(&loaded.warnings);
        let found_faults = match self.action {
            Action::Status { gaps, .. } => show_status(&loaded, gaps || *check)?,
            Action::Update { .. } => update_files(loaded, folder, *check)?,
        };
        if *check && found_faults { Err(Failure::Reported) } else { Ok(()) }
    }
}

/// Gives whether any text is missing or stale.
fn show_status(loaded: &Loaded, lists_gaps: bool) -> Outcome<bool> {
    if lists_gaps {
        console::print_lines(coverage::gaps(loaded))?;
    }
    console::print(coverage::table(loaded))?;
    Ok(coverage::gaps(loaded).next().is_some())
}

/// Gives whether any file was out of date.
fn update_files(mut loaded: Loaded, folder: &Path, only_checks: bool) -> Outcome<bool> {
    let files = update::changed_files(&loaded, folder);
    let writes = !only_checks && !files.is_empty();
    if writes {
        output::replace(folder, files.iter())?;
    }
    for file in &files {
        let verb = if writes { "wrote" } else { "out of date" };
        console::remark(format_args!("{verb}: {}", folder.join(&file.path).display()));
    }
    if writes {
        // The update may have moved translations to renamed tools, which changes the coverage.
        drop(loaded);
        loaded = read(folder)?;
    }
    console::print(coverage::table(&loaded))?;
    Ok(!files.is_empty())
}

fn read(folder: &Path) -> Outcome<Loaded> {
    let _step = progress::step("Reading the catalog");
    load::load_with_gaps(folder).map_err(|report| {
        diagnostics::show(&report);
        Failure::Reported
    })
}
