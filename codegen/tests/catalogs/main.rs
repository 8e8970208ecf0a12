//! Catalogs from their files to what is generated: diagnostics, schemas and the export.

mod bindings;
mod contents;
mod crates;
mod diagnostics;
mod files;
mod guards;
mod includes;
mod inheritance;
mod key_tables;
mod manual;
mod mutations;
mod output;
mod plans;
mod schemas;
mod translations;

use toolcat_codegen::internal::{Loaded, Report, load_texts};

const HEAD: &str = "format: 1\nname: library\n";

/// Loads `catalog.yaml` with these lines added, and one manifest with those.
fn load_one(catalog: &str, tool: &str) -> Result<Loaded, Report> {
    let files = [
        ("catalog.yaml", format!("{HEAD}{catalog}")),
        ("tools/search.yaml", format!("name: search\ndescription: Finds.\n{tool}")),
    ];
    load_texts(&files)
}

/// Each diagnostic's id, the text that it points at, and its help.
fn diagnostics(report: &Report) -> Vec<(&'static str, &str, &str)> {
    let diagnostics = report.diagnostics().iter().map(|diagnostic| {
        let text =
            &report.sources().get(diagnostic.span.file).text[diagnostic.span.start..diagnostic.span.end];
        (diagnostic.id, text.trim_end(), diagnostic.help.as_deref().unwrap_or_default())
    });
    diagnostics.collect()
}

/// Asserts that there is exactly one diagnostic: of this kind, at this text, with this in its help.
#[track_caller]
fn assert_one(result: Result<Loaded, Report>, id: &str, text: &str, help: &str) {
    let report = result.map_or_else(|report| report, |loaded| loaded.warnings);
    let matches = matches!(diagnostics(&report)[..], [found] if (found.0, found.1) == (id, text) && found.2.contains(help));
    assert!(
        matches,
        "expected one `{id}` at `{text}` with `{help}`, found {:?}\n{report}",
        diagnostics(&report)
    );
}
