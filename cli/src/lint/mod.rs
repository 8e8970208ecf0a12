//! `toolcat lint`: advice on a catalog that builds.

mod backends;
mod endpoints;
mod guards;
mod hosts;
mod limits;
mod linter;
mod manifests;
pub mod rules;
mod translations;
mod unused;

use std::collections::BTreeMap;
use std::path::PathBuf;

use toolcat_codegen::internal::Report;

use self::linter::Linter;
use crate::console::{self, counted};
use crate::diagnostics::{self, Format};
use crate::failure::{Failure, Outcome};

const EXAMPLES: &str = "\
Examples:
  toolcat lint catalog/library
  toolcat lint catalog/library --format github
  toolcat lint --rules

To accept a finding, put `lint: {allow: [RULE]}` in its manifest, or in catalog.yaml.";

/// Finds what hosts would reject, models would misread, or nothing uses
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The folder that holds catalog.yaml
    #[arg(required_unless_present = "rules")]
    catalog: Option<PathBuf>,
    /// How to print what it finds
    #[arg(long, value_enum, default_value_t = Format::Human)]
    format: Format,
    /// List the rules instead
    #[arg(long, exclusive = true)]
    rules: bool,
}

impl Args {
    pub fn run(self) -> Outcome {
        let Some(folder) = self.catalog else {
            return console::print_lines(
                rules::RULES.iter().map(|rule| format!("{:22}{}", rule.id, rule.finds)),
            );
        };
        let loaded = diagnostics::read(&folder, self.format)?;
        let catalog = &loaded.catalog;
        let mut linter = Linter::new(catalog);
        let expects_prices = manifests::expects_prices(&linter);
        for tool in catalog.tools.iter().filter(|tool| tool.owner.is_none() && !tool.binding.is_job_tool()) {
            guards::check(&mut linter, tool);
            if tool.kind.is_tool() {
                hosts::check(&mut linter, tool);
            }
            limits::check_tool(&mut linter, tool);
            manifests::check(&mut linter, tool, expects_prices);
        }
        let sizes = endpoints::check(&mut linter);
        backends::check(&mut linter);
        limits::check_catalog(&mut linter);
        unused::check(&mut linter);
        translations::check(&mut linter, &loaded.translations);

        let found = linter.finish();
        let count = found.count();
        let report = loaded.warnings.with(found);
        diagnostics::print(&report, self.format)?;
        if self.format == Format::Human {
            console::print_lines(sizes)?;
            console::print(format_args!("{}: {}", catalog.name, summary(&report)))?;
        }
        if count > 0 { Err(Failure::Reported) } else { Ok(()) }
    }
}

/// How often each rule was broken, and how to accept a finding.
fn summary(report: &Report) -> String {
    if report.is_empty() {
        return "no findings".to_owned();
    }
    let mut counts = BTreeMap::new();
    for finding in report.diagnostics() {
        *counts.entry(finding.id).or_insert(0) += 1;
    }
    let mut text = counted(report.diagnostics().len(), "finding");
    text.extend(counts.iter().map(|(id, count)| format!("\n{count:>7}  {id}")));
    if let Some(rule) = rules::RULES.iter().find(|rule| counts.contains_key(rule.id)) {
        text += &format!(
            "\nTo accept one, write `lint: {{allow: [{}]}}` in its manifest or catalog.yaml.",
            rule.id
        );
    }
    text
}
