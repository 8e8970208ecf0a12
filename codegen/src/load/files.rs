//! The YAML documents of a catalog: `catalog.yaml`, and the manifests.

use super::catalog::Loader;
use super::folder::Folder;
use super::reader::Reader;
use super::tool::Manifest;
use crate::parallel;
use crate::report::{Diagnostic, Diagnostics};
use crate::source::{FileId, Sources};
use crate::yaml::{self, Node};

/// A catalog's folder, and the files that have been read from it.
pub(super) struct Files<'a> {
    pub folder: &'a Folder,
    pub sources: Sources,
}

impl Files<'_> {
    pub fn catalog_path(&mut self, reader: &mut Reader) -> Option<&'static str> {
        let (message, help) = match ["catalog.yaml", "catalog.yml"].map(|path| self.folder.has(path)) {
            [true, false] => return Some("catalog.yaml"),
            [false, true] => return Some("catalog.yml"),
            [true, true] => ("there is both a catalog.yaml and a catalog.yml", "keep one of them"),
            [false, false] => (
                "there is no catalog.yaml here",
                "a catalog is a folder with `catalog.yaml`, in lower case, and a manifest per tool under `tools/`",
            ),
        };
        reader
            .error("unreadable-file", self.folder.whole_file("catalog.yaml", &mut self.sources), message)
            .help(help);
        None
    }

    pub fn catalog(&mut self, path: &str, reader: &mut Reader) -> Option<Node> {
        let file = self.folder.read(path, &mut self.sources, &mut reader.diagnostics)?;
        self.document(file, &mut reader.diagnostics, "`format: 1` and `name: library`")
    }

    /// A YAML file's document. `least` is what an empty one lacks.
    pub fn document(&self, file: FileId, diagnostics: &mut Diagnostics, least: &str) -> Option<Node> {
        let root = yaml::parse(file, &self.sources.get(file).text, diagnostics)?;
        if root.is_null() {
            diagnostics
                .error("empty-file", root.span, "this file is empty")
                .help(format!("write at least {least}, or delete it"));
            return None;
        }
        Some(root)
    }

    /// The manifests under `tools/`, and whether every one of them could be read.
    pub fn manifests(&mut self, loader: &mut Loader) -> (Vec<Manifest>, bool) {
        let diagnostics = &mut loader.reader.diagnostics;
        let mut files = Vec::new();
        for path in self.folder.list("tools", &mut self.sources, diagnostics) {
            let lower = path.to_ascii_lowercase();
            if is_manifest(&path) {
                files.push((self.folder.read(&path, &mut self.sources, diagnostics), path));
            } else if lower.ends_with(".json") || lower.contains(".yaml.") || lower.contains(".yml.") {
                let span = self.folder.whole_file(&path, &mut self.sources);
                let warning =
                    Diagnostic::warning("skipped-file", span, "this file is not read as a manifest");
                diagnostics.push(warning).help("end its name in `.yaml`, or move it out of `tools/`");
            }
        }
        let parse = |at: usize| {
            let ((file, path), mut found) = (&files[at], Diagnostics::default());
            let root = file.and_then(|file| self.document(file, &mut found, "`name` and `description`"));
            (path, root, found)
        };
        let mut manifests = Vec::with_capacity(files.len());
        parallel::stream(files.len(), parse, |(path, root, found)| {
            loader.reader.diagnostics.0.extend(found.0);
            manifests.extend(root.and_then(|root| loader.manifest(path, &root, None)));
        });
        let all_are_read = manifests.len() == files.len();
        (manifests, all_are_read)
    }
}

pub(super) fn is_manifest(path: &str) -> bool {
    let path = path.to_ascii_lowercase();
    path.ends_with(".yaml") || path.ends_with(".yml")
}
