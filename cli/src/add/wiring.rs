//! Finds the module that includes a catalog, and puts a handler beside it.

use std::fs;
use std::path::{Path, PathBuf};

use syn::{Item, LitStr};
use toolcat_codegen::internal::emit::File;

use super::handler::{self, Body, Scope};
use crate::failure::{Failure, Outcome};

/// How deep `src` is searched. It also ends a loop of links.
const MAX_DEPTH: usize = 8;

/// A Cargo package and its Rust files, by their paths from its folder.
pub struct Package {
    folder: PathBuf,
    sources: Vec<(String, String)>,
}

/// The file that includes a catalog.
pub struct Includer<'a> {
    package: &'a Package,
    path: &'a str,
    text: &'a str,
    items: Vec<Item>,
}

impl Package {
    /// The nearest package at or above a folder.
    pub fn around(catalog: &Path) -> Option<Self> {
        let catalog = catalog.canonicalize().ok()?;
        let folder = catalog.ancestors().find(|folder| folder.join("Cargo.toml").is_file())?;
        let mut package = Self { folder: folder.to_owned(), sources: Vec::new() };
        package.read("src");
        package.sources.sort();
        Some(package)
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

    /// The file that has `include_catalog!` of this catalog among its own items, and not in an inner module.
    pub fn includer(&self, catalog: &str) -> Option<Includer<'_>> {
        let includes = |item: &Item| {
            matches!(item, Item::Macro(item)
                if item.mac.path.segments.last().is_some_and(|name| name.ident == "include_catalog")
                    && item.mac.parse_body::<LitStr>().is_ok_and(|name| name.value() == catalog))
        };
        self.sources.iter().filter(|(_, text)| text.contains("include_catalog")).find_map(|(path, text)| {
            let items = syn::parse_file(text).ok()?.items;
            items.iter().any(includes).then_some(Includer { package: self, path, text, items })
        })
    }
}

impl Includer<'_> {
    /// The handler's file, and then those that change to make it part of the crate.
    pub fn files(&self, catalog: &str, module: &str) -> Outcome<Vec<File>> {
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
        let file =
            |path: &str, text: String| File::new(self.package.folder.join(path).to_string_lossy(), text);
        let mut files = vec![
            file(&format!("{folder}/tools/{module}.rs"), handler::code(&scope, module, Body::Echo)),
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
