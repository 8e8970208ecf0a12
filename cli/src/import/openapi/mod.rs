//! Turns the operations of an OpenAPI or Swagger document into HTTP-bound tools.

mod backend;
mod body;
mod document;
mod examples;
mod files;
mod naming;
mod operation;
mod options;
mod reach;
mod request;
mod secret_parameters;
mod security;
mod swagger;
mod trial;
mod types;

use std::collections::{HashMap, HashSet};

use heck::ToSnakeCase;
use toolcat_codegen::internal::json::Json;
use toolcat_codegen::internal::report::Diagnostic;
use toolcat_spec::http::DEFAULT_BACKEND;

use self::document::{CONVERTED_PATHS, Document, Operation, Version, items, text};
use self::operation::Common;
pub use self::options::Options;
use self::security::Security;
use self::types::Types;
use super::bounds::HOW_TO_SHRINK;
use super::lock::{Lock, request_line};
use super::merge::same;
use super::names::catalog_name;
use super::repairs::{Repair, Repairs};
use super::source_file::SourceFile;
use super::target::Target;
use super::update::{Import, ImportedTool};
use super::{Prefix, live};
use crate::console::{self, counted};
use crate::failure::{Failure, Outcome};

const MAX_OPERATIONS: usize = 50_000;

/// Whether a source is meant to be an OpenAPI document.
pub fn is_document(root: &Json) -> bool {
    ["openapi", "swagger", "paths"].iter().any(|key| root.get(key).is_some())
}

/// Makes one OpenAPI 3 document of a source and the files that it refers to.
pub fn prepare(root: &mut Json, file: &SourceFile, live: &live::Options) -> Outcome {
    files::join(root, file, live)?;
    if version(root, "swagger").starts_with('2') {
        swagger::upgrade(root);
    }
    types::open_base_types(root);
    Ok(())
}

/// It may be written as a number.
fn version(root: &Json, key: &str) -> String {
    root.get(key).map(Json::to_string).unwrap_or_default().trim_matches(['"', ' ']).to_owned()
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
    has_output: bool,
}

impl<'a> Api<'a> {
    pub fn read(file: &SourceFile, root: &'a Json) -> Outcome<Self> {
        let refuse = |key, message: &str, help: &str| {
            let mut error = Diagnostic::error("not-openapi", file.span_of(&[key]), message);
            error.help(help);
            file.refuse(vec![error])
        };
        let version = match Vec::from_iter(version(root, "openapi").split('.'))[..] {
            _ if root.get(CONVERTED_PATHS).is_some() => Version::Early3_0,
            ["3", "0"] | ["3", "0", "0" | "1" | "2" | "3"] => Version::Early3_0,
            ["3", "0", ..] => Version::Late3_0,
            ["3", ..] => Version::From3_1,
            _ => {
                let key = if root.get("swagger").is_some() { "swagger" } else { "openapi" };
                let help = "a document starts with a line such as `openapi: 3.1.0` or `swagger: \"2.0\"`";
                return Err(refuse(key, "this is not OpenAPI 3 or Swagger 2.0", help));
            }
        };
        let document = Document::new(root, version);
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
        let lines = self.lines();
        let lock = Lock::open(&target.folder, Some(title), prefix.0, &names, &lines)?;
        naming::keep_former_names(&mut names, &lines, &lock);
        Ok((names, lock))
    }

    fn lines(&self) -> Vec<String> {
        self.operations.iter().map(Operation::line).collect()
    }

    /// The prefix that an earlier import of this document had.
    pub fn former_prefix(&self, lock: &Lock) -> Option<String> {
        lock.former_prefix(&self.lines()).map(str::to_owned)
    }

    /// The import, and the lines that follow its summary.
    pub fn convert(
        &'a self,
        names: &[String],
        options: &Options,
        prefix: &Prefix<'_>,
        target: &mut Target,
        lock: &mut Lock,
        repairs: &mut Repairs,
    ) -> Outcome<(Import, Vec<String>)> {
        if let Some(fault) = options.unmatched(&self.operations, names) {
            return Err(Failure::Usage(fault));
        }
        let (mut settings, mut titled_groups) = (Vec::new(), HashSet::new());
        let (followed, remembered) = options.recall(&lock.own().options);
        let is_recalled = !options.is_selective() && !options.all && !lock.own().options.is_empty();
        lock.own_mut().options = remembered;
        let selected = self.operations.iter().zip(names).filter_map(|(operation, name)| {
            let has_output = followed.iter().rfind(|it| it.selects(operation, name)).map(|it| !it.no_output);
            // A tool that has moved out of the selection is still kept up to date.
            let former = lock.own().tools.get(name).filter(|_| is_recalled);
            Some((operation, name, has_output.or(former.map(|last| last.get("output").is_some()))?))
        });
        let chosen = Vec::from_iter(selected.map(|(operation, name, has_output)| {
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
                has_output,
                path: target.path_for(name, Some(&*group).filter(|group| !group.is_empty())),
            }
        }));

        let mut security = Security::pick(&self.document, &self.operations);
        let name = prefix.group().map(catalog_name).filter(|name| name != DEFAULT_BACKEND);
        let keys = name.as_deref().map_or(vec![DEFAULT_BACKEND], |name| vec!["backends", name]);
        let entry = keys.iter().try_fold(&target.catalog, |map, key| map.get(key));
        let catalog = text(&target.catalog, "name").unwrap_or_default();
        let env =
            toolcat_codegen::internal::load::default_env(catalog, name.as_deref().unwrap_or(DEFAULT_BACKEND));
        let kept = entry.and_then(|entry| security.keep_to(entry, &env));
        let common = Common { security: &security, backend: name.as_deref() };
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
        let is_new = |tool: &&ImportedTool| !lock.own().tools.contains_key(&tool.name);
        for ImportedTool { name, manifest, .. } in import.tools.iter().filter(is_new) {
            let method = request_line(manifest).and_then(|line| line.split(' ').next());
            if !matches!(method, Some("GET" | "HEAD" | "DELETE")) {
                repairs.note(Repair::GuessedEffect, name);
            }
        }

        let mut report = Vec::new();
        if !unmapped.is_empty() {
            report.push(format!("Could not map {}:", counted(unmapped.len(), "operation")));
            report.extend(unmapped.iter().map(|(line, reason)| format!("  {line}: {reason}")));
        }
        if is_recalled {
            let flags = Vec::from_iter(followed.iter().map(|options| format!("`{}`", options.flags())));
            report.push(format!("Followed {} from import.lock. `--all` forgets that.", flags.join(" and ")));
        }
        report.extend(kept);
        if entry.is_none() {
            settings.splice(0..0, backend::settings(&keys, security.settings(&env)));
            let address =
                backend::address(self.document.root).map(|url| format!(" (the document says {url})"));
            report.push("To serve the tools, set:".to_owned());
            report.push(format!("  {env}_URL: the API's address{}", address.unwrap_or_default()));
            report.extend(security.advice(&env));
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
        let mut parameters = HashMap::new();
        for Chosen { operation, name, path, has_output } in chosen {
            if let Some(id) = naming::id(operation).filter(|id| !name.ends_with(id)) {
                types.repairs.note_part(Repair::Renamed, name, format_args!("was {id}"));
            }
            match operation::manifest(operation, name, *has_output, common, &mut types) {
                Ok((manifest, arguments)) => {
                    parameters.insert(*name, arguments);
                    tools.push(ImportedTool { name: name.to_string(), path: path.clone(), manifest })
                }
                Err(reason) => unmapped.push((operation.line(), reason)),
            }
        }
        let mut import = Import { tools, types: types.finish(), settings: Vec::new() };
        let mut refused: HashMap<_, _> =
            trial::repair(&mut import, common.backend, repairs).into_iter().collect();
        // Only now is it known which defaults are sound.
        for ImportedTool { name, manifest, .. } in &mut import.tools {
            operation::rely_on_defaults(manifest, &parameters[&**name]);
        }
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
}

/// The folder of a tag's group.
fn folder(tag: &str) -> Option<String> {
    Some(tag.to_snake_case().chars().take(48).collect::<String>()).filter(|folder| !folder.is_empty())
}
