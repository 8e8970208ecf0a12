//! The catalog that an import goes into, as it is on disk.

use std::collections::HashMap;
use std::fs;
use std::path::{self, PathBuf};

use toolcat_codegen::emit::File;
use toolcat_codegen::json::Json;
use toolcat_codegen::{load, output};

use super::catalog_file;
use super::names::{Names, catalog_name};
use crate::failure::{Failure, Outcome};
use crate::{editor_schema, findings};

/// A new or an existing catalog.
pub struct Target {
    pub folder: PathBuf,
    /// The name of its `catalog.yaml`, which may end in `.yml`.
    catalog_path: &'static str,
    /// That file's text, or the text that it will start with.
    catalog_text: String,
    is_new: bool,
    /// Its shared types.
    pub types: Vec<(String, Json)>,
    /// The path and the contents of each tool's manifest, by the tool's name.
    pub tools: HashMap<String, (String, Json)>,
    /// The paths that manifests have, without their extensions.
    paths: Names,
}

impl Target {
    /// Reads the catalog in a folder, which need not exist.
    pub fn open(folder: PathBuf) -> Outcome<Self> {
        let existing = ["catalog.yaml", "catalog.yml"].into_iter().find(|path| folder.join(path).exists());
        let mut target = Self {
            catalog_path: existing.unwrap_or("catalog.yaml"),
            catalog_text: String::new(),
            is_new: existing.is_none(),
            types: Vec::new(),
            tools: HashMap::new(),
            paths: Names::default(),
            folder,
        };
        if target.is_new {
            let folder = path::absolute(target.folder.join("."))?;
            target.catalog_text =
                catalog_file::new(&catalog_name(&folder.file_name().unwrap_or_default().to_string_lossy()));
        } else {
            let (text, catalog) = target.read(target.catalog_path)?;
            target.catalog_text = text;
            target.types = catalog.get("types").map_or(&[][..], Json::entries).to_vec();
        }
        for path in load::manifest_paths(&target.folder) {
            let (_, manifest) = target.read(&path)?;
            target.paths.take(path.rsplit_once('.').map_or(&path, |(stem, _)| stem));
            if let Some(name) = manifest.get("name").and_then(Json::as_str) {
                target.tools.insert(name.to_owned(), (path, manifest));
            }
        }
        Ok(target)
    }

    /// A file that cannot be read may hold any tool or type, so nothing can safely be added beside it.
    fn read(&self, path: &str) -> Outcome<(String, Json)> {
        let text = fs::read_to_string(self.folder.join(path)).ok();
        if let Some((root, text)) = text.as_deref().and_then(catalog_file::parse).zip(text) {
            return Ok((text, root.to_json()));
        }
        toolcat_codegen::load(&self.folder).err().iter().for_each(findings::show);
        Err(Failure::Error(format!("nothing was imported: mend {} first", self.folder.join(path).display())))
    }

    /// Whether it serves tools and passes `check`, which an import must not undo.
    pub fn is_in_use(&self) -> bool {
        !self.tools.is_empty() && toolcat_codegen::load(&self.folder).is_ok()
    }

    /// The file of a tool's manifest: the one that it has, or else a free one in the group.
    pub fn path_for(&mut self, tool: &str, group: Option<&str>) -> String {
        if let Some((path, _)) = self.tools.get(tool) {
            return path.clone();
        }
        // The loader passes over hidden files.
        let stem = tool.strip_prefix('.').map_or_else(|| tool.to_owned(), |rest| format!("_{rest}"));
        let group = group.map(|group| format!("{group}/")).unwrap_or_default();
        format!("{}.yaml", self.paths.claim(&format!("tools/{group}{stem}")))
    }

    /// The path and the text of `catalog.yaml` with these types, unless it needs no change.
    pub fn catalog_with(&self, types: &[(String, Json)]) -> Outcome<Option<(String, String)>> {
        if types.is_empty() {
            return Ok(self.is_new.then(|| (self.catalog_path.to_owned(), self.catalog_text.clone())));
        }
        let text = catalog_file::with_types(&self.catalog_text, types).ok_or_else(|| {
            let path = self.folder.join(self.catalog_path);
            Failure::Error(format!(
                "cannot add shared types to {}: give it a plain `types:` map",
                path.display()
            ))
        })?;
        Ok(Some((self.catalog_path.to_owned(), text)))
    }

    /// Writes all of the files, or none.
    pub fn write(&self, files: Vec<(String, String)>) -> Outcome {
        let mut staged = Vec::new();
        for (path, text) in files {
            let place = self.folder.join(&path);
            if place.is_dir() {
                return Err(Failure::Error(format!("cannot write {}: it is a folder", place.display())));
            }
            // A link stays a link: the file that it leads to is replaced.
            let linked = place.is_symlink().then(|| fs::canonicalize(&place)).transpose()?;
            staged.push(File::new(linked.map_or(path, |linked| linked.to_string_lossy().into_owned()), text));
        }
        staged
            .extend(editor_schema::files().into_iter().filter(|file| !self.folder.join(&file.path).exists()));
        Ok(output::replace(&self.folder, staged.iter())?)
    }
}
