//! Turns the operations of an OpenAPI 3 document into HTTP-bound tools.

mod backend;
mod body;
mod document;
mod naming;
mod operation;
mod options;
mod reach;
mod request;
mod trial;
mod types;

use std::collections::{HashMap, HashSet};

use heck::ToSnakeCase;
use toolcat_codegen::json::Json;
use toolcat_codegen::report::Diagnostic;
use toolcat_spec::http::DEFAULT_BACKEND;

use self::document::{Document, Operation, items, text};
use self::operation::Common;
pub use self::options::Options;
use self::types::Types;
pub use self::types::open_base_types;
use super::Prefix;
use super::lock::Lock;
use super::merge::same;
use super::names::catalog_name;
use super::repairs::{Repair, Repairs};
use super::source_file::{HOW_TO_SHRINK, SourceFile};
use super::target::Target;
use super::update::{Import, ImportedTool};
use crate::console::{self, counted};
use crate::failure::{Failure, Outcome};

const MAX_OPERATIONS: usize = 50_000;

/// Whether a source is meant to be an OpenAPI document.
pub fn is_document(root: &Json) -> bool {
    ["openapi", "swagger", "paths"].iter().any(|key| root.get(key).is_some())
}

pub struct Api<'a> {
    document: Document<'a>,
    operations: Vec<Operation<'a>>,
    /// The paths whose operations are not known, each with the reason.
    unread: Vec<(String, String)>,
}

/// An operation that is imported, with its tool's name and file.
struct Chosen<'c, 'a> {
    operation: &'c Operation<'a>,
    name: &'c str,
    path: String,
}

impl<'a> Api<'a> {
    pub fn read(file: &SourceFile, root: &'a Json) -> Outcome<Self> {
        let refuse = |key, message: &str, help: &str| {
            let mut error = Diagnostic::error("not-openapi", file.span_of(&[key]), message);
            error.help(help);
            file.refuse(vec![error])
        };
        if root.get("swagger").is_some() {
            return Err(refuse(
                "swagger",
                "this is Swagger 2.0",
                "convert it to OpenAPI 3 first, as swagger2openapi does",
            ));
        }
        let version = root.get("openapi").map(Json::to_string).unwrap_or_default();
        let version = version.trim_matches(['"', ' ']);
        if version != "3" && !version.starts_with("3.") {
            return Err(refuse(
                "openapi",
                "this is not OpenAPI 3",
                "a document starts with a line such as `openapi: 3.1.0`",
            ));
        }
        let document = Document::new(root, version.starts_with("3.0"));
        let (operations, unread) = document.operations();
        if !(1..=MAX_OPERATIONS).contains(&operations.len()) {
            let message = format!(
                "this document has {} operations, and an import takes 1 to {MAX_OPERATIONS}",
                operations.len()
            );
            let help = match unread.first() {
                _ if !operations.is_empty() => HOW_TO_SHRINK,
                Some((_, reason)) => reason,
                None => "they stand under `paths`, each under its path and its method",
            };
            return Err(refuse("paths", &message, help));
        }
        Ok(Self { document, operations, unread })
    }

    /// The name of each operation's tool, whichever of them are imported, and the catalog's lock.
    pub fn names(&self, prefix: &Prefix<'_>, target: &Target) -> Outcome<(Vec<String>, Lock)> {
        let mut names = naming::names(&self.operations, prefix, target);
        let title = self.document.root.get("info").and_then(|info| text(info, "title")).unwrap_or_default();
        let lines: Vec<_> = self.operations.iter().map(Operation::line).collect();
        let lock = Lock::open(&target.folder, Some(title), prefix.0, &names, &lines)?;
        naming::keep_former_names(&mut names, &lines, &lock);
        Ok((names, lock))
    }

    /// The import, and the lines that follow its summary.
    pub fn convert(
        &'a self,
        names: &[String],
        options: &Options,
        prefix: &Prefix<'_>,
        target: &mut Target,
        lock: &Lock,
        repairs: &mut Repairs,
    ) -> Outcome<(Import, Vec<String>)> {
        if let Some(fault) = options.unmatched(&self.operations) {
            return Err(Failure::Usage(fault));
        }
        let (mut settings, mut titled_groups) = (Vec::new(), HashSet::new());
        let selected = self.operations.iter().zip(names).filter(|(operation, _)| options.selects(operation));
        let chosen = Vec::from_iter(selected.map(|(operation, name)| {
            let tag = operation.tags().next();
            let folders = prefix.group().map(str::to_owned).into_iter().chain(tag.and_then(folder));
            let group = folders.collect::<Vec<_>>().join("/");
            if let Some(tag) = tag.filter(|tag| folder(tag).is_some() && !lock.own().tools.contains_key(name))
                && titled_groups.insert(group.clone())
            {
                settings.push((vec!["groups".to_owned(), group.clone()], self.group(tag)));
            }
            Chosen {
                operation,
                name,
                path: target.path_for(name, Some(&*group).filter(|group| !group.is_empty())),
            }
        }));

        let auth = backend::auth(&self.document, &self.operations);
        let name = prefix.group().map(catalog_name).filter(|name| name != DEFAULT_BACKEND);
        let common = Common { auth: &auth, backend: name.as_deref(), has_outputs: !options.no_output };
        let mut notes = Repairs::default();
        let (mut import, mut unmapped) = self.manifests(&chosen, &common, &[], &mut notes);
        // A type of the user's or of another source keeps its name and its meaning.
        let foreign: HashMap<&str, &Json> = target
            .types()
            .iter()
            .filter(|entry| !lock.owns_type(&entry.0))
            .map(|(name, schema)| (&**name, schema))
            .collect();
        let clashes = |(name, schema): &(String, Json)| {
            foreign.get(&**name).is_some_and(|old| !same(lock.own().types.get(name).unwrap_or(old), schema))
        };
        if import.types.iter().any(clashes) {
            notes = Repairs::default();
            (import, unmapped) =
                self.manifests(&chosen, &common, &Vec::from_iter(foreign.into_keys()), &mut notes);
        }
        repairs.append(notes);

        let mut report = Vec::new();
        if !unmapped.is_empty() {
            report.push(format!("Could not map {}:", counted(unmapped.len(), "operation")));
            report.extend(unmapped.iter().map(|(line, reason)| format!("  {line}: {reason}")));
        }
        let keys = name.as_deref().map_or(vec![DEFAULT_BACKEND], |name| vec!["backends", name]);
        let entry = keys.iter().try_fold(&target.catalog.value, |map, key| map.get(key));
        if entry.is_none() {
            settings.splice(0..0, backend::settings(&keys, &auth));
            report.push(self.advice(target, name.as_deref().unwrap_or(DEFAULT_BACKEND)));
        }
        report.iter_mut().for_each(|line| *line = console::harmless(line));
        if import.tools.is_empty() {
            report.truncate(if unmapped.is_empty() { 0 } else { unmapped.len() + 1 });
            report.insert(0, "nothing was imported, as no operation is both selected and mapped".to_owned());
            return Err(Failure::Error(report.join("\n")));
        }
        Ok((Import { settings, ..import }, report))
    }

    /// The manifests and their types, and each operation that has none, with the reason.
    fn manifests(
        &'a self,
        chosen: &[Chosen<'_, 'a>],
        common: &Common<'_>,
        taken: &[&str],
        repairs: &mut Repairs,
    ) -> (Import, Vec<(String, String)>) {
        let mut types = Types::new(&self.document, taken, repairs);
        let (mut tools, mut unmapped) = (Vec::new(), self.unread.clone());
        for Chosen { operation, name, path } in chosen {
            if let Some(id) = text(operation.source, "operationId").filter(|id| !name.ends_with(id)) {
                types.repairs.note_part(Repair::Renamed, name, format_args!("was {id}"));
            }
            match operation::manifest(operation, name, common, &mut types) {
                Ok(manifest) => {
                    tools.push(ImportedTool { name: name.to_string(), path: path.clone(), manifest })
                }
                Err(reason) => unmapped.push((operation.line(), reason)),
            }
        }
        let mut import = Import { tools, types: types.finish(), settings: Vec::new() };
        let mut refused: HashMap<_, _> =
            trial::mend(&mut import, common.backend, repairs).into_iter().collect();
        unmapped.extend(chosen.iter().filter_map(|it| Some((it.operation.line(), refused.remove(it.name)?))));
        (import, unmapped)
    }

    fn group(&self, tag: &str) -> Json {
        let declared =
            items(self.document.root, "tags").iter().find(|declared| text(declared, "name") == Some(tag));
        let description =
            declared.and_then(|tag| text(tag, "description")).map(|text| ("description", text.into()));
        Json::object([("title", tag.into())].into_iter().chain(description))
    }

    fn advice(&self, target: &Target, backend: &str) -> String {
        let env = toolcat_codegen::load::default_env(
            text(&target.catalog.value, "name").unwrap_or_default(),
            backend,
        );
        let address = backend::address(self.document.root).map(|url| format!(" (the document says {url})"));
        format!(
            "To serve the tools, set {env}_URL to the API's address{}, and {env}_TOKEN if it needs credentials.",
            address.unwrap_or_default()
        )
    }
}

/// The folder of a tag's group.
fn folder(tag: &str) -> Option<String> {
    Some(tag.to_snake_case().chars().take(48).collect::<String>()).filter(|folder| !folder.is_empty())
}
