//! The reference of a catalog in each of its languages, as Markdown and as a site.
//!
//! Each page is built once as a document, which both formats are written from.

pub(crate) mod authored;
mod description;
mod document;
mod examples;
pub mod excerpts;
mod fields;
mod inline;
mod markdown;
mod notes;
mod pages;
mod prose;
mod redirects;
mod rules;
mod sentences;
mod site;
mod snippets;
mod try_it;
mod types;
mod view;
mod words;

use std::collections::BTreeMap;
use std::sync::OnceLock;

use toolcat_spec::Endpoint;

pub use self::description::description;
use self::document::{Block, Page};
use self::pages::errors::ErrorRows;
use self::pages::tool::ToolPage;
pub(super) use self::prose::plain;
use self::site::Shell;
pub(super) use self::site::index::join_parts;
pub(crate) use self::site::try_templates;
use self::types::{TypePages, Users};
use self::words::Words;
use super::File;
use crate::model::public::{self, Public};
use crate::model::{Catalog, TypeId};

/// The docs of a catalog in parts, for a caller that keeps some or makes them on several threads.
/// All their files must then pass through [`join_parts`].
pub(super) struct Docs<'a> {
    catalog: &'a Catalog,
    endpoints: Vec<&'a Endpoint>,
    types: TypePages<'a>,
    public: OnceLock<(Public<'a>, BTreeMap<TypeId, Users<'a>>)>,
    languages: Vec<Language<'a>>,
}

/// What the pages of one language share.
struct Language<'a> {
    words: Words<'a>,
    errors: ErrorRows,
    shell: Shell,
}

impl<'a> Docs<'a> {
    /// Prepares what all pages share.
    pub fn new(catalog: &'a Catalog) -> Self {
        let shells = Shell::of_each_language(catalog).into_iter().enumerate();
        let languages = shells.map(|(language, shell)| {
            let words = Words::new(catalog, language);
            Language { words, errors: ErrorRows::new(words), shell }
        });
        let endpoints = public::endpoints(catalog);
        Self {
            catalog,
            endpoints,
            types: TypePages::new(catalog),
            public: OnceLock::new(),
            languages: languages.collect(),
        }
    }

    fn public(&self) -> &(Public<'a>, BTreeMap<TypeId, Users<'a>>) {
        self.public.get_or_init(|| {
            let public = Public::of(self.catalog);
            let users = self.types.users(&public);
            (public, users)
        })
    }

    /// The pages of the tool at this position of the catalog, or none if it is internal.
    ///
    /// What they depend on beside its manifest must be in the context of the build's cache.
    pub fn tool_files(&self, tool: usize) -> Vec<File> {
        let mut files = Vec::new();
        if !self.catalog.tools[tool].internal && self.catalog.tools[tool].owner.is_none() {
            let (page, tool) =
                (ToolPage::new(self.catalog, &self.endpoints, tool), &self.catalog.tools[tool]);
            redirects::of_aliases(self.catalog, tool, &mut files);
            for language in &self.languages {
                let page = page.page(language.words, &self.types, &language.errors);
                files.push(site::index::of_tool(language.words, tool, &page));
                language.write(page, &mut files);
            }
        }
        files
    }

    /// The pages of the type at this position of the catalog, if it has any.
    pub fn type_files(&self, at: usize) -> Vec<File> {
        let mut files = Vec::new();
        let Some(users) = self.public().1.get(&TypeId(at)) else { return files };
        for language in &self.languages {
            if let Some(page) = pages::type_page::page(language.words, &self.types, TypeId(at), users) {
                files.push(site::index::of_type(language.words, &page));
                language.write(page, &mut files);
            }
        }
        files
    }

    /// All the other files: those that any manifest can change, and the site's assets.
    pub fn catalog_files(&self) -> Vec<File> {
        let (public, users) = self.public();
        let mut files = Vec::new();
        let mut paths = Vec::new();
        for language in &self.languages {
            let words = language.words;
            let mut all = vec![pages::home::page(words, public), pages::errors_and_limits(words, public)];
            all.extend(self.catalog.site.guides.iter().map(|guide| pages::guide::page(words, guide)));
            all.extend(pages::guide::changes(words));
            site::language_files(words, public, &all, &mut files);
            paths = all.iter().map(|page| page.path.clone()).collect();
            all.into_iter().for_each(|page| language.write(page, &mut files));
        }
        paths.extend(users.keys().filter_map(|id| Some(self.types.page(*id)?.path.clone())));
        paths.extend(public.tools.iter().map(|(_, tool)| pages::tool_path(tool)));
        site::shared_files(self.catalog, &paths, &mut files);
        files
    }
}

impl Language<'_> {
    /// The site has a copy of the Markdown, so that it can be published by itself.
    fn write(&self, mut page: Page, files: &mut Vec<File>) {
        if self.words.catalog.languages_lacking_wording.contains(&self.words.language) {
            page.blocks.insert(1, Block::Callout(self.words.label("docs.untranslated.wording")));
        }
        let page = &page;
        let path = |root: &str, extension: &str| {
            [root, &self.words.locale.code, "/", &page.path, extension].concat()
        };
        let markdown = markdown::render(page, self.words);
        files.push(File::new(path("docs/", ".md"), markdown.clone()));
        files.push(File::new(path("site/", ".md"), markdown));
        files.push(File::new(path("site/", ".html"), self.shell.render(page, self.words)));
    }
}
