//! `toolcat show`: a tool's effective settings, each with the place that sets it.

use std::path::PathBuf;

use serde_json::{Value, json};
use toolcat_codegen::internal::keys::{self, Inheritance, Key};
use toolcat_codegen::internal::load::Selector;
use toolcat_codegen::internal::model::{Catalog, Tool};
use toolcat_codegen::internal::source::{Sources, Span};
use toolcat_codegen::internal::yaml::Node;
use toolcat_spec::text::closest;

use crate::failure::{Failure, Outcome};
use crate::{console, diagnostics};

const EXAMPLES: &str = "\
Examples:
  toolcat show catalog/library books_search
  toolcat show catalog/library books_search --format json";

/// What a manifest says of its tool alone, and is no setting.
const NOT_SHOWN: [&str; 6] = ["title", "description", "input", "output", "examples", "text"];

/// The keys that are shown with their built-in value where nothing sets them.
const ALWAYS_SHOWN: [&str; 5] = ["effect", "concurrency", "timeout", "rate", "credits"];

/// Shows a tool's effective settings, each with the file and line that set it
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The folder that holds catalog.yaml
    catalog: PathBuf,
    /// The tool's name or an alias; or `resources/NAME`, or `prompts/NAME`
    tool: String,
    /// How to print the settings
    #[arg(long, value_enum, default_value_t = Format::Table)]
    format: Format,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    /// A row for each setting
    Table,
    /// An array of objects with `key`, `value`, `file` and `line`
    Json,
}

struct Setting {
    key: String,
    value: Value,
    /// `None` for a built-in value.
    place: Option<Span>,
}

impl Args {
    pub fn run(self) -> Outcome {
        let loaded = diagnostics::read(&self.catalog, diagnostics::Format::Human)?;
        let (catalog, sources) = (&loaded.catalog, loaded.warnings.sources());
        let settings = settings(catalog, self.find(catalog)?);
        match self.format {
            Format::Table => console::print_lines(table(&settings, sources)),
            Format::Json => {
                let object = |Setting { key, value, place }: &Setting| {
                    let (file, line) = place.map(|span| position(sources, span)).unzip();
                    json!({"key": key, "value": value, "file": file, "line": line})
                };
                console::print(format_args!("{:#}", Value::from_iter(settings.iter().map(object))))
            }
        }
    }

    fn find<'c>(&self, catalog: &'c Catalog) -> Outcome<&'c Tool> {
        let is_called =
            |tool: &&Tool| catalog.aliases_of(tool).chain([&tool.name]).any(|it| *it == self.tool);
        catalog.tools.iter().find(is_called).ok_or_else(|| {
            let meant = closest(&self.tool, &mut catalog.tools.iter().map(|tool| &*tool.name));
            let help = meant.map(|name| format!("; did you mean `{name}`?")).unwrap_or_default();
            Failure::Usage(format!("{} has no tool `{}`{help}", catalog.name, self.tool))
        })
    }
}

fn settings(catalog: &Catalog, tool: &Tool) -> Vec<Setting> {
    let mut settings = Vec::new();
    for key in keys::of(tool.kind).iter().filter(|key| !NOT_SHOWN.contains(&key.name)) {
        match tool.written.get(key.name) {
            Some(node) => settings.extend(written(key, node)),
            None if has_built_in_value(key, tool) => {
                // Only `timeout` has two values, of which the second is a job's.
                let mut values = key.default.split('`').skip(1).step_by(2);
                let own = if tool.limits.job.is_some() && key.name == "timeout" {
                    values.last()
                } else {
                    values.next()
                };
                let value = own.filter(|_| key.default.starts_with('`')).unwrap_or(key.default).into();
                settings.push(Setting { key: key.name.into(), value, place: None });
            }
            None => {}
        }
    }
    let limits = catalog.written.get("limits").map_or(&[][..], Node::one_or_many);
    settings.extend(limits.iter().filter(|limit| counts(limit, tool)).map(|it| setting("limits", it)));
    settings
}

fn has_built_in_value(key: &Key, tool: &Tool) -> bool {
    match key.name {
        "queue" | "backoff" => tool.limits.concurrency.is_some(),
        "rate_per" => !tool.limits.rates.is_empty(),
        name => ALWAYS_SHOWN.contains(&name),
    }
}

/// A value that several files add to has a row for each part.
fn written(key: &Key, node: &Node) -> Vec<Setting> {
    match (key.inheritance, node.entries()) {
        (Inheritance::Add, _) => node.one_or_many().iter().map(|item| setting(key.name, item)).collect(),
        (_, Some(entries)) if key.inheritance == Inheritance::Merge || key.name == "concurrency" => entries
            .iter()
            .map(|entry| setting(&format!("{}.{}", key.name, entry.key), &entry.value))
            .collect(),
        _ => vec![setting(key.name, node)],
    }
}

fn setting(key: &str, node: &Node) -> Setting {
    Setting { key: key.to_owned(), value: node.to_json().to_value(), place: Some(node.span) }
}

/// Whether an entry of the catalog's `limits` counts the tool's calls.
fn counts(limit: &Node, tool: &Tool) -> bool {
    Selector::of(limit).is_none_or(|selector| selector.covers(tool))
}

fn position(sources: &Sources, span: Span) -> (&str, usize) {
    (&sources.get(span.file).path, sources.position(span).0)
}

fn table(settings: &[Setting], sources: &Sources) -> Vec<String> {
    let values = Vec::from_iter(settings.iter().map(|setting| console::harmless(&flow(&setting.value))));
    let key_width = settings.iter().map(|setting| setting.key.len()).max().unwrap_or(0);
    let value_width =
        values.iter().map(|value| value.chars().count()).filter(|it| *it < 60).max().unwrap_or(0);
    let row = |(Setting { key, place, .. }, value): (&Setting, &String)| {
        let place = place.map(|span| position(sources, span));
        let origin = place.map_or("built in".into(), |(file, line)| format!("{file}:{line}"));
        console::harmless(&format!("{key:key_width$}  {value:value_width$}  {origin}"))
    };
    settings.iter().zip(&values).map(row).collect()
}

/// A value on one line, as YAML writes it but with no quotes.
fn flow(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Array(items) => format!("[{}]", Vec::from_iter(items.iter().map(flow)).join(", ")),
        Value::Object(entries) => {
            let entries =
                Vec::from_iter(entries.iter().map(|(key, value)| format!("{key}: {}", flow(value))));
            format!("{{{}}}", entries.join(", "))
        }
        other => other.to_string(),
    }
}
