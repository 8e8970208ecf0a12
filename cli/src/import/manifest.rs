//! The manifest of an imported tool.

use std::collections::HashSet;

use toolcat_codegen::internal::json::Json;
use toolcat_spec::Effect;

use super::repairs::{Repair, Repairs};
use super::schema::Document;
use super::tool::SourceTool;
use crate::{editor_schema, yaml_text};

/// A manifest that is still to be written.
pub struct Manifest {
    pub name: String,
    /// Its file, from the catalog's folder.
    pub path: String,
    pub input: Document,
    pub output: Option<Document>,
    /// Whether it says `schemas: exact`.
    pub exact: bool,
    /// Whether `check` refuses it.
    pub refused: bool,
    before_schemas: Vec<(String, Json)>,
    after_schemas: Vec<(String, Json)>,
}

impl Manifest {
    /// Converts a tool, which gets this name and this file.
    pub fn new(tool: SourceTool, name: String, path: String, repairs: &mut Repairs) -> Self {
        for field in &tool.dropped {
            repairs.note_part(Repair::DroppedField, &name, field);
        }
        let description = tool.description.unwrap_or_else(|| {
            repairs.note(Repair::MissingDescription, &name);
            tool.title.clone().unwrap_or(tool.name)
        });
        if tool.effect.is_none() {
            repairs.note(Repair::GuessedEffect, &name);
        }
        let effect = tool.effect.map(|effect| match effect {
            Effect::Read => "read",
            Effect::Write => "write",
            Effect::Destructive => "destructive",
        });
        let head = [
            ("name", Some(name.as_str())),
            ("title", tool.title.as_deref().map(str::trim)),
            ("description", Some(description.trim())),
            ("effect", effect),
        ];
        let head = head.into_iter().filter_map(|(key, text)| Some((key.to_owned(), text?.into()))).collect();

        let mut input = Document::input(tool.input.as_ref(), &name, repairs);
        let mut output = tool.output.map(|schema| Document::output(&schema, &name, repairs));
        let exact = input.tracks_evaluation()
            || input.has_untyped_properties()
            || output.as_mut().is_some_and(Document::has_untyped_properties);
        if !exact {
            input.open();
        }
        Self {
            name,
            path,
            input,
            output,
            exact,
            refused: false,
            before_schemas: head,
            after_schemas: tool.extras,
        }
    }

    /// Its keys and values.
    pub fn entries(&self) -> Vec<(String, Json)> {
        let schemas = [
            ("schemas", self.exact.then(|| "exact".into())),
            ("input", Some(self.input.to_json())),
            ("output", self.output.as_ref().map(Document::to_json)),
        ];
        let schemas = schemas.into_iter().filter_map(|(key, value)| Some((key.to_owned(), value?)));
        self.before_schemas.iter().cloned().chain(schemas).chain(self.after_schemas.iter().cloned()).collect()
    }

    /// The text of its file.
    pub fn text(&self) -> String {
        text(&self.path, &Json::Object(self.entries()))
    }
}

/// The text of a new manifest at this path.
pub fn text(path: &str, manifest: &Json) -> String {
    editor_schema::directive(path) + "\n" + &yaml_text::block(manifest.entries(), 0)
}

/// Moves the definitions that repeat out of the manifests, and gives those that `existing` lacks.
pub fn share_types(manifests: &mut [Manifest], existing: &[(String, Json)]) -> Vec<(String, Json)> {
    // Shared types follow the implied rules, and an error in one would spoil the whole catalog.
    let sharing: Vec<_> =
        manifests.iter_mut().filter(|manifest| !manifest.exact && !manifest.refused).collect();
    let in_inputs: HashSet<String> =
        sharing.iter().flat_map(|manifest| manifest.input.definition_names()).map(str::to_owned).collect();
    let mut documents = Vec::new();
    for Manifest { input, output, .. } in sharing {
        documents.push(input);
        if let Some(output) = output {
            output.open_definitions(|name| in_inputs.contains(name));
            documents.push(output);
        }
    }
    super::schema::share(&mut documents, existing)
}
