//! Tells Cargo when to run a build script again: when its files change, and never for its own output.

use std::fs;
use std::path::{Path, PathBuf};

use toolcat_spec::Kind;

use crate::load;
use crate::model::Catalog;

pub(super) struct Watcher<'a> {
    pub catalog: &'a Path,
    /// The folders that the script writes to.
    pub outputs: Vec<&'a Path>,
}

impl Watcher<'_> {
    pub fn whole(&self) {
        if self.holds_output(self.catalog) {
            let parts = load::PARTS.iter().map(|part| self.catalog.join(part)).chain(self.included());
            parts.filter(|part| part.exists()).for_each(|part| self.path(&part));
        } else {
            self.path(self.catalog);
        }
    }

    /// The settings, and each folder in which a manifest would belong to this package.
    pub fn for_crate(&self, catalog: &Catalog, package: Option<&str>) {
        let groups = catalog.crates_by_group.iter().filter(|(_, name)| Some(name.as_str()) == package);
        let folders =
            groups.flat_map(|(group, _)| Kind::DECLARED.map(|it| Path::new(it.folder()).join(group)));
        // Cargo cannot wait for a path to appear, so the nearest one that exists stands in for it.
        let nearest = |folder: PathBuf| {
            let inside = folder.ancestors().filter(|path| *path != Path::new(""));
            inside.map(|path| self.catalog.join(path)).find(|path| path.exists())
        };
        let Some(folders) = folders.map(nearest).collect::<Option<Vec<_>>>() else { return self.whole() };
        self.settings().into_iter().chain(self.included()).chain(folders).for_each(|path| self.path(&path));
    }

    pub fn path(&self, path: &Path) {
        if self.holds_output(path) {
            println!(
                "cargo::warning=every build runs the generator, as `include` looks in a folder that holds its \
                 output: move the included files into a folder of their own"
            );
        }
        // A line break in a name could start an instruction to Cargo.
        if !path.to_string_lossy().contains(['\n', '\r']) {
            println!("cargo::rerun-if-changed={}", path.display());
        }
    }

    /// `catalog.yaml`, under whichever name it has.
    fn settings(&self) -> Option<PathBuf> {
        load::PARTS.iter().map(|part| self.catalog.join(part)).find(|path| path.is_file())
    }

    /// The files that the catalog includes, or the folders in which it looks for them.
    fn included(&self) -> Vec<PathBuf> {
        let text = self.settings().and_then(|path| fs::read_to_string(path).ok());
        load::Includes::of(&text.unwrap_or_default()).roots().map(|root| self.catalog.join(root)).collect()
    }

    fn holds_output(&self, path: &Path) -> bool {
        let absolute = |path: &Path| std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
        self.outputs.iter().any(|output| absolute(output).starts_with(absolute(path)))
    }
}
