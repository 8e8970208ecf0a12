//! Finds the module that has a catalog in scope, and puts a handler beside it.

use std::fs;
use std::path::{Path, PathBuf};

use syn::{Item, LitStr, UseTree};
use toml::Table;
use toolcat_codegen::internal::emit::File;

use super::crate_files::shared_package;
use super::handler::{self, Body, Scope};
use crate::failure::{Failure, Outcome};

/// How deep `src` is searched. It also ends a loop of links.
const MAX_DEPTH: usize = 8;

/// How many folders below its workspace a package is looked for.
const MAX_PACKAGE_DEPTH: usize = 4;

/// A Cargo package and its Rust files, by their paths from its folder.
pub struct Package {
    folder: PathBuf,
    manifest: Table,
    sources: Vec<(String, String)>,
}

/// The file that includes or imports a catalog, and under which the handlers are.
pub struct Root<'a> {
    package: &'a Package,
    path: &'a str,
    text: &'a str,
    items: Vec<Item>,
}

impl Package {
    /// The nearest package at or above a folder.
    pub fn around(catalog: &Path) -> Option<Self> {
        let catalog = catalog.canonicalize().ok()?;
        catalog.ancestors().find_map(|folder| Some(Self::new(folder, manifest(folder)?)))
    }

    fn new(folder: &Path, manifest: Table) -> Self {
        let mut package = Self { folder: folder.to_owned(), manifest, sources: Vec::new() };
        package.read("src");
        package.sources.sort();
        package
    }

    pub fn name(&self) -> &str {
        package_name(&self.manifest).unwrap_or_default()
    }

    /// The package of this name in the same workspace.
    pub fn sibling(&self, name: &str) -> Option<Self> {
        let is_root = |folder: &&Path| manifest(folder).is_some_and(|it| it.contains_key("workspace"));
        let mut folders = vec![self.folder.ancestors().find(is_root).unwrap_or(&self.folder).to_owned()];
        for _ in 0..=MAX_PACKAGE_DEPTH {
            let mut packages = folders.iter().filter_map(|folder| Some((folder, manifest(folder)?)));
            if let Some((folder, manifest)) = packages.find(|it| package_name(&it.1) == Some(name)) {
                return Some(Self::new(folder, manifest));
            }
            let entries =
                folders.iter().flat_map(|folder| fs::read_dir(folder).into_iter().flatten().flatten());
            let may_hold_one =
                |name: &str| !name.starts_with('.') && !["target", "node_modules"].contains(&name);
            let entries = entries.filter(|it| may_hold_one(&it.file_name().to_string_lossy()));
            folders =
                entries.filter(|it| it.file_type().is_ok_and(|it| it.is_dir())).map(|it| it.path()).collect();
        }
        None
    }

    /// Whether it is the root of a workspace as `init` writes one.
    pub fn takes_new_crates(&self) -> bool {
        let setting = |key| self.manifest.get("workspace")?.get(key);
        setting("members").and_then(|it| it.as_array()).is_some_and(|it| it.contains(&"crates/*".into()))
            && setting("dependencies").is_some_and(|it| it.get(shared_package(self.name())).is_some())
    }

    /// The way from its folder to one inside it.
    pub fn path_to(&self, folder: &Path) -> Option<String> {
        let folder = folder.canonicalize().ok()?;
        Some(folder.strip_prefix(&self.folder).ok()?.to_str()?.replace('\\', "/"))
    }

    pub fn file(&self, path: &str, bytes: impl Into<Vec<u8>>) -> File {
        File::new(self.folder.join(path).to_string_lossy(), bytes)
    }

    fn read(&mut self, folder: &str) {
        for entry in fs::read_dir(self.folder.join(folder)).into_iter().flatten().flatten() {
            let path = format!("{folder}/{}", entry.file_name().to_string_lossy());
            if path.ends_with(".rs") {
                self.sources.extend(fs::read_to_string(entry.path()).map(|text| (path, text)));
            } else if path.matches('/').count() < MAX_DEPTH {
                self.read(&path);
            }
        }
    }

    fn source(&self, path: &str) -> Option<&str> {
        self.sources.iter().find(|(known, _)| known == path).map(|(_, text)| text.as_str())
    }

    /// The file that has the catalog's module among its own items, and not in an inner module. That is the file
    /// that includes it, or a crate's root that imports it.
    pub fn root_of_handlers(&self, catalog: &str, module: &str) -> Option<Root<'_>> {
        let imports = |item: &Item| matches!(item, Item::Use(item) if imports(&item.tree, module));
        let includes = |item: &Item| {
            matches!(item, Item::Macro(item)
                if item.mac.path.segments.last().is_some_and(|name| name.ident == "include_catalog")
                    && item.mac.parse_body::<LitStr>().is_ok_and(|name| name.value() == catalog))
        };
        let find = |may_be: &dyn Fn(&str, &str) -> bool, has_it: &dyn Fn(&Item) -> bool| {
            self.sources.iter().filter(|(path, text)| may_be(path, text)).find_map(|(path, text)| {
                let items = syn::parse_file(text).ok()?.items;
                items.iter().any(has_it).then_some(Root { package: self, path, text, items })
            })
        };
        let importer = find(&|path, _| ["src/lib.rs", "src/main.rs"].contains(&path), &imports);
        let includer = find(&|_, text| text.contains("include_catalog"), &includes);
        let mut roots = Vec::from_iter(includer.into_iter().chain(importer));
        // The one that has handlers already comes first.
        roots.sort_by_key(|root| !declares(&root.items, "tools"));
        roots.into_iter().next()
    }
}

fn manifest(folder: &Path) -> Option<Table> {
    fs::read_to_string(folder.join("Cargo.toml")).ok().map(|text| text.parse().unwrap_or_default())
}

fn package_name(manifest: &Table) -> Option<&str> {
    manifest.get("package")?.get("name")?.as_str()
}

fn imports(tree: &UseTree, name: &str) -> bool {
    match tree {
        UseTree::Path(path) => imports(&path.tree, name),
        UseTree::Name(last) => last.ident == name,
        UseTree::Group(group) => group.items.iter().any(|tree| imports(tree, name)),
        UseTree::Rename(_) | UseTree::Glob(_) => false,
    }
}

impl Root<'_> {
    /// The handler's file, and then those that change to make it part of the crate.
    pub fn files(&self, catalog: &str, module: &str, body: Body) -> Outcome<Vec<File>> {
        let stem = self.path.trim_end_matches(".rs");
        let folder =
            ["/mod", "/main", "/lib"].iter().find_map(|name| stem.strip_suffix(name)).unwrap_or(stem);
        // From `tools/<module>.rs`, the including module is always two steps up.
        let parent = if folder == "src" { "crate" } else { "super::super" };
        let scope = Scope { parent: parent.into(), catalog: catalog.into(), state: self.state() };

        let lists = [format!("{folder}/tools/mod.rs"), format!("{folder}/tools.rs")];
        let list = lists.iter().find_map(|path| Some((path, self.package.source(path)?)));
        let is_declared = declares(&self.items, "tools");
        let empty_list = handler::list(&[]);
        let (list_path, list_text) = list.unwrap_or((&lists[0], &empty_list));
        let list_items = syn::parse_file(list_text).map(|file| file.items).unwrap_or_default();
        if is_declared != list.is_some() || self.path.starts_with("src/bin/") && folder == stem {
            return Err(Failure::Error(format!("cannot tell where the handlers of {} are", self.path)));
        }
        if declares(&list_items, module) {
            return Err(Failure::Error(format!("{list_path} has a module `{module}` already")));
        }
        let file = |path: &str, text: String| self.package.file(path, text);
        let mut files = vec![
            file(&format!("{folder}/tools/{module}.rs"), handler::code(&scope, module, body)),
            file(list_path, handler::declare(list_text, module)),
        ];
        files.extend((!is_declared).then(|| file(self.path, handler::declare(self.text, "tools"))));
        Ok(files)
    }

    /// The one struct of this file that handlers take as their state, or that has no handlers yet and is `App`.
    fn state(&self) -> Option<String> {
        let mentions = |text: &str| self.package.sources.iter().any(|(_, source)| source.contains(text));
        let mut states = self.items.iter().filter_map(|item| match item {
            Item::Struct(item) if item.generics.params.is_empty() => Some(item.ident.to_string()),
            _ => None,
        });
        let is_state =
            |name: &String| mentions(&format!("Call<{name}>")) || name == "App" && !mentions("Call<");
        states.find(is_state).filter(|_| !states.any(|other| is_state(&other)))
    }
}

fn declares(items: &[Item], module: &str) -> bool {
    items.iter().any(|item| matches!(item, Item::Mod(item) if item.ident == module))
}
