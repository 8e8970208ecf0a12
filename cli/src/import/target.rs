//! The catalog that an import goes into, as it is on disk.

use std::collections::HashMap;
use std::fs;
use std::path::{self, Path, PathBuf};

use toolcat_codegen::internal::emit::File;
use toolcat_codegen::internal::json::Json;
use toolcat_codegen::internal::{load, output};
use toolcat_spec::Kind;

use super::merge::same;
use super::names::{Names, catalog_name};
use super::yaml_edit;
use crate::failure::{Failure, Outcome};
use crate::{diagnostics, editor_schema, locate, yaml_text};

/// A new or an existing catalog.
pub struct Target {
    pub folder: PathBuf,
    /// The keys of all its `parts` together.
    pub catalog: Json,
    /// Its `catalog.yaml`, or the one that it will start with, and then the files that it includes.
    parts: Vec<YamlFile>,
    is_new: bool,
    /// Each manifest, by its [qualified](Kind::qualify) name.
    pub tools: HashMap<String, YamlFile>,
    /// The paths that manifests have, without their extensions.
    paths: Names,
}

pub struct YamlFile {
    pub path: String,
    pub text: String,
    pub value: Json,
}

/// The text of a new catalog's file.
pub fn new_catalog(name: &str) -> String {
    let entries = [("format".to_owned(), load::FORMAT.into()), ("name".to_owned(), name.into())];
    editor_schema::directive("catalog.yaml")
        + "\n"
        + &yaml_text::block(&entries, 0)
        + "languages: [en]  # docs come in each of these, such as [en, bg, es, uk]\n"
}

impl YamlFile {
    /// A file that cannot be read may hold any tool or type, so nothing can safely be added beside it.
    fn new(folder: &Path, path: &str, text: Option<String>) -> Outcome<Self> {
        let text = text.or_else(|| fs::read_to_string(folder.join(path)).ok());
        if let Some((root, text)) = text.as_deref().and_then(yaml_edit::parse).zip(text) {
            return Ok(Self { path: path.to_owned(), text, value: root.to_json() });
        }
        toolcat_codegen::internal::load(folder).err().iter().for_each(diagnostics::show);
        Err(Failure::Error(format!("nothing was imported: fix {} first", folder.join(path).display())))
    }
}

impl Target {
    /// Reads the catalog in a folder, which need not exist.
    pub fn open(folder: PathBuf) -> Outcome<Self> {
        let existing = locate::catalog_file(&folder);
        let name = catalog_name(
            &path::absolute(folder.join("."))?.file_name().unwrap_or_default().to_string_lossy(),
        );
        let start = existing.is_none().then(|| new_catalog(&name));
        let mut parts = vec![YamlFile::new(&folder, existing.unwrap_or("catalog.yaml"), start)?];
        let mut catalog = parts[0].value.clone();
        for path in load::included_paths(&folder) {
            let part = YamlFile::new(&folder, &path, None)?;
            for (key, value) in part.value.entries() {
                match (catalog.get_mut(key), value) {
                    (Some(Json::Object(all)), Json::Object(more)) => all.extend_from_slice(more),
                    _ => catalog.set(key, value.clone()),
                }
            }
            parts.push(part);
        }
        let (mut tools, mut paths) = (HashMap::new(), Names::default());
        for path in load::manifest_paths(&folder) {
            let manifest = YamlFile::new(&folder, &path, None)?;
            paths.take(path.rsplit_once('.').map_or(&path, |(stem, _)| stem));
            if let Some(name) = manifest.value.get("name").and_then(Json::as_str) {
                tools.insert(Kind::of_path(&path).unwrap_or_default().qualify(name), manifest);
            }
        }
        Ok(Self { folder, catalog, parts, is_new: existing.is_none(), tools, paths })
    }

    /// Its shared types.
    pub fn types(&self) -> &[(String, Json)] {
        self.catalog.get("types").map_or(&[], Json::entries)
    }

    /// Its source language.
    pub fn language(&self) -> &str {
        let languages = self.catalog.get("languages");
        languages.and_then(|all| all.items().first().unwrap_or(all).as_str()).unwrap_or("en")
    }

    /// Whether it serves tools and passes `check`, which an import must not undo.
    pub fn is_in_use(&self) -> bool {
        !self.tools.is_empty() && toolcat_codegen::internal::load(&self.folder).is_ok()
    }

    /// The file of a tool's manifest: the one that it has, or else a free one in the group.
    pub fn path_for(&mut self, tool: &str, group: Option<&str>) -> String {
        if let Some(manifest) = self.tools.get(tool) {
            return manifest.path.clone();
        }
        let (folder, tool) = tool.split_once('/').unwrap_or(("tools", tool));
        // The loader passes over hidden files.
        let stem = tool.strip_prefix('.').map_or_else(|| tool.to_owned(), |rest| format!("_{rest}"));
        let group = group.map(|group| format!("{group}/")).unwrap_or_default();
        format!("{}.yaml", self.paths.claim(&format!("{folder}/{group}{stem}")))
    }

    /// The path and the text of each file that must change for the catalog to have these keys. An entry stays
    /// in its file, and a new one goes to the first file that has its key.
    pub fn catalog_with(&self, catalog: &Json) -> Outcome<Vec<(String, String)>> {
        let mut values = Vec::from_iter(self.parts.iter().map(|part| part.value.clone()));
        for (key, value) in catalog.entries() {
            let old = self.catalog.get(key);
            if old.is_some_and(|old| same(old, value)) {
                continue;
            }
            let first = values.iter().position(|part| part.get(key).is_some()).unwrap_or(0);
            if values.iter().filter(|part| part.get(key).is_some()).count() < 2 {
                values[first].set(key, value.clone());
                continue;
            }
            for (name, entry) in value.entries() {
                let has_it = |part: &Json| part.get(key).is_some_and(|map| map.get(name).is_some());
                let at = values.iter().position(has_it).unwrap_or(first);
                match values[at].get_mut(key) {
                    Some(map @ Json::Object(_)) => map.set(name, entry.clone()),
                    _ => values[at].set(key, Json::object([(name, entry.clone())])),
                }
            }
        }
        self.parts
            .iter()
            .zip(&values)
            .filter_map(|(part, value)| self.edited(part, value).transpose())
            .collect()
    }

    fn edited(
        &self,
        YamlFile { path, text, value: old }: &YamlFile,
        value: &Json,
    ) -> Outcome<Option<(String, String)>> {
        if same(old, value) {
            return Ok(self.is_new.then(|| (path.clone(), text.clone())));
        }
        let text = yaml_edit::edited(text, value).ok_or_else(|| {
            let path = self.folder.join(path);
            Failure::Error(format!(
                "cannot edit {}: write its `types` as a plain map, with no anchors",
                path.display()
            ))
        })?;
        Ok(Some((path.clone(), text)))
    }

    /// Writes all of the files, or none.
    pub fn write(&self, files: Vec<(String, String)>) -> Outcome {
        let mut staged = editor_schema::missing_files(&self.folder, files.iter().map(|file| &*file.0));
        for (path, text) in files {
            let place = self.folder.join(&path);
            if place.is_dir() {
                return Err(Failure::Error(format!("cannot write {}: it is a folder", place.display())));
            }
            // A link stays a link: the file that it leads to is replaced.
            let linked = place.is_symlink().then(|| fs::canonicalize(&place)).transpose()?;
            staged.push(File::new(linked.map_or(path, |linked| linked.to_string_lossy().into_owned()), text));
        }
        Ok(output::replace(&self.folder, staged.iter())?)
    }
}
