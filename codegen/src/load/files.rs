//! The YAML documents of a catalog: `catalog.yaml`, and the manifests.

use toolcat_spec::Kind;

use super::folder::Folder;
use super::loader::Loader;
use super::manifest::Manifest;
use super::reader::Reader;
use crate::parallel;
use crate::report::{Diagnostic, Diagnostics};
use crate::source::{FileId, Sources};
use crate::yaml::{self, Node};

/// A catalog's folder, and the files that have been read from it.
pub(super) struct Files<'a> {
    pub folder: &'a Folder,
    pub sources: Sources,
}

/// How much of a catalog is read.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Extent<'a> {
    Whole,
    /// What the Rust of one crate depends on: the settings, and the manifests of this package. The shared crate
    /// has no manifests. Translations and the site are left out.
    Crate(Option<&'a str>),
}

impl Extent<'_> {
    /// Whether the manifests with this `crate` are read.
    fn includes(self, package: Option<&str>) -> bool {
        self == Self::Whole || package.is_some() && self == Extent::Crate(package)
    }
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

    /// The manifests of tools, resources and prompts, and whether those are all of the catalog's.
    pub fn manifests(&mut self, loader: &mut Loader, extent: Extent<'_>) -> (Vec<Manifest>, bool) {
        let diagnostics = &mut loader.reader.diagnostics;
        let mut files = Vec::new();
        for path in Kind::DECLARED
            .map(|kind| self.folder.list(kind.folder(), &mut self.sources, diagnostics))
            .concat()
        {
            if !extent.includes(loader.groups.crate_of(&path)) {
                continue;
            }
            let lower = path.to_ascii_lowercase();
            if is_manifest(&path) {
                files.push((self.folder.read(&path, &mut self.sources, diagnostics), path));
            } else if lower.starts_with("tools/")
                && (lower.ends_with(".json") || lower.contains(".yaml.") || lower.contains(".yml."))
            {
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
        let (mut manifests, mut others) = (Vec::with_capacity(files.len()), 0);
        parallel::stream(files.len(), parse, |(path, root, found)| {
            loader.reader.diagnostics.0.extend(found.0);
            match root {
                Some(root) if is_data(path, &root) => others += 1,
                root => manifests.extend(root.and_then(|root| loader.manifest(path, &root, None))),
            }
        });
        let all_are_read = manifests.len() + others == files.len() && extent == Extent::Whole;
        (manifests, all_are_read)
    }
}

/// Whether a YAML file beside resources or prompts is no manifest, and so perhaps a resource's content.
fn is_data(path: &str, root: &Node) -> bool {
    let has = |key: &str| root.get(key).is_some();
    Kind::of_path(path) != Some(Kind::Tool) && !["name", "uri", "text", "file"].into_iter().any(has)
}

pub(super) fn is_manifest(path: &str) -> bool {
    let path = path.to_ascii_lowercase();
    path.ends_with(".yaml") || path.ends_with(".yml")
}
