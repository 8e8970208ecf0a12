//! Loads the catalog that a command names, and prints what is wrong with it.

use std::path::Path;

use toolcat_codegen::internal::model::Catalog;
use toolcat_codegen::internal::report::Format as Rendering;
use toolcat_codegen::internal::{Loaded, Report};

use crate::failure::{Failure, Outcome};
use crate::{console, locate, progress};

/// How diagnostics are printed.
#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    /// With source snippets, on standard error
    Human,
    /// A JSON array, on standard output
    Json,
    /// Workflow commands, which annotate a pull request
    Github,
}

/// Loads a catalog, and prints its errors and warnings.
pub fn load(catalog: &Path, format: Format) -> Outcome<Catalog> {
    let loaded = read(catalog, format)?;
    print(&loaded.warnings, format).map(|()| loaded.catalog)
}

/// Loads a catalog, and prints its errors. Its warnings are left to the caller.
pub fn read(catalog: &Path, format: Format) -> Outcome<Loaded> {
    try_read(catalog)?.or_else(|report| print(&report, format).and(Err(Failure::Reported)))
}

/// Loads a catalog, and leaves its errors and warnings to the caller.
pub fn try_read(catalog: &Path) -> Outcome<Result<Loaded, Report>> {
    let folder = locate::existing_folder(catalog)?;
    let _step = progress::step("Reading the catalog");
    Ok(toolcat_codegen::internal::load(folder))
}

/// Prints diagnostics for people.
pub fn show(report: &Report) {
    if !report.is_empty() {
        console::remark(report.render(Rendering::Colored).trim_end());
    }
}

/// Prints diagnostics in a format.
pub fn print(report: &Report, format: Format) -> Outcome {
    match format {
        Format::Human => show(report),
        Format::Json => console::print(report.render(Rendering::Json).trim_end())?,
        Format::Github => console::print_lines(report.render(Rendering::Github).lines())?,
    }
    Ok(())
}
