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
mod types;
mod words;

use toolcat_spec::Endpoint;

pub use self::description::description;
use self::document::{Block, Page};
use self::pages::errors::ErrorRows;
use self::pages::tool::ToolPage;
pub(super) use self::prose::plain;
use self::site::Shell;
pub(crate) use self::site::try_templates;
use self::types::TypePages;
use self::words::Words;
use super::File;
use crate::model::Catalog;
use crate::model::public::{self, Public};

/// The docs of a catalog in parts, for a caller that keeps some or makes them on several threads.
pub(super) struct Docs<'a> {
    catalog: &'a Catalog,
    endpoints: Vec<&'a Endpoint>,
    types: TypePages<'a>,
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
        Self { catalog, endpoints, types: TypePages::new(catalog), languages: languages.collect() }
    }

    /// The pages of the tool at this position of the catalog, or none if it is internal.
    ///
    /// What they depend on beside its manifest must be in the context of the build's cache.
    pub fn tool_files(&self, tool: usize) -> Vec<File> {
        let mut files = Vec::new();
        if !self.catalog.tools[tool].internal && self.catalog.tools[tool].owner.is_none() {
            redirects::of_aliases(self.catalog, &self.catalog.tools[tool], &mut files);
            let tool = ToolPage::new(self.catalog, &self.endpoints, tool);
            for language in &self.languages {
                language.write(tool.page(language.words, &self.types, &language.errors), &mut files);
            }
        }
        files
    }

    /// All the other files: those that any manifest can change, and the site's assets.
    pub fn catalog_files(&self) -> Vec<File> {
        let public = Public::of(self.catalog);
        let mut files = Vec::new();
        let mut paths = Vec::new();
        for language in &self.languages {
            let words = language.words;
            let mut all = vec![pages::home::page(words, &public), pages::errors_and_limits(words, &public)];
            all.extend(self.catalog.site.guides.iter().map(|guide| pages::guide::page(words, guide)));
            all.extend(public.types.iter().filter_map(|id| pages::large_type(words, &self.types, *id)));
            site::language_files(words, &public, &all, &mut files);
            paths = all.iter().map(|page| page.path.clone()).collect();
            all.into_iter().for_each(|page| language.write(page, &mut files));
        }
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
