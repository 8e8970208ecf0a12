//! What the loader asks about the guides and templates that a catalog's author wrote.

use std::cell::OnceCell;
use std::ops::Range;

use pulldown_cmark::{Event, LinkType, Parser, Tag};
use toolcat_spec::Endpoint;

use super::inline::encode_url;
use super::pages::errors::ErrorRows;
use super::pages::tool::ToolPage;
use super::types::TypePages;
use super::words::Words;
use super::{pages, prose, site};
use crate::model::public::{self, Public};
use crate::model::{Catalog, Guide, Site, Template};

pub fn template_names() -> [&'static str; 8] {
    site::TEMPLATES.map(|template| template.0)
}

/// Whether a template replaces a built-in one, or another of the author's names it.
pub fn is_used(template: &Template, site: &Site) -> bool {
    template_names().contains(&template.name.as_str())
        || site.templates.iter().any(|other| other.source.contains(&template.name))
}

/// The place and the address of each link and image that does not lead to another site.
pub fn relative_links(markdown: &str) -> Vec<(Range<usize>, String)> {
    let events = Parser::new_ext(markdown, Guide::MARKDOWN).into_offset_iter();
    let link = |(event, range)| match event {
        Event::Start(Tag::Link { link_type, dest_url, .. } | Tag::Image { link_type, dest_url, .. })
            if link_type != LinkType::Email && !prose::is_external(&dest_url) =>
        {
            Some((range, dest_url.to_string()))
        }
        _ => None,
    };
    events.filter_map(link).collect()
}

/// Where an address in a guide leads: a path from the site's root in which `*` is the guide's
/// language, and an anchor. Both are encoded.
pub fn resolve(guide: &str, url: &str) -> (String, String) {
    if !prose::is_relative(url) {
        return Default::default();
    }
    let (path, anchor) = url.split_once('#').unwrap_or((url, ""));
    let own = format!("{guide}.md");
    let mut steps = vec!["*", "guides"];
    for step in if path.is_empty() { &own } else { path }.split('/') {
        match step {
            "." => {}
            ".." if steps.last().is_some_and(|last| *last != "..") => _ = steps.pop(),
            _ => steps.push(step),
        }
    }
    (encode_url(&steps.join("/")), encode_url(anchor))
}

/// What guides can link to.
pub struct Published<'a> {
    catalog: &'a Catalog,
    endpoints: Vec<&'a Endpoint>,
    types: TypePages<'a>,
    public: OnceCell<Public<'a>>,
    /// For each language.
    errors: Vec<OnceCell<ErrorRows>>,
}

impl<'a> Published<'a> {
    pub fn new(catalog: &'a Catalog) -> Self {
        Self {
            catalog,
            endpoints: public::endpoints(catalog),
            types: TypePages::new(catalog),
            public: OnceCell::new(),
            errors: catalog.locales.iter().map(|_| OnceCell::new()).collect(),
        }
    }

    /// The encoded anchors of the file at a [resolved](resolve) path, if one is published there.
    pub fn anchors_at(&self, language: usize, path: &str) -> Option<Vec<String>> {
        let catalog = self.catalog;
        if let Some(name) = path.strip_prefix("assets/") {
            return catalog.site.assets.iter().any(|asset| encode_url(&asset.0) == name).then(Vec::new);
        }
        let words = Words::new(catalog, language);
        let public = || self.public.get_or_init(|| Public::of(catalog));
        let path = path.strip_prefix("*/")?.strip_suffix(".md")?;
        let page = match path.split_once('/') {
            None if path == pages::HOME => pages::home::page(words, public()),
            None if path == pages::ERRORS_AND_LIMITS => pages::errors_and_limits(words, public()),
            None if path == pages::CHANGES => pages::guide::changes(words)?,
            Some(("guides", name)) => {
                pages::guide::page(words, catalog.site.guides.iter().find(|g| g.name == name)?)
            }
            Some(("tools", name)) => {
                let at = catalog.tool_position(name).filter(|at| !catalog.tools[*at].internal)?;
                let errors = self.errors[language].get_or_init(|| ErrorRows::new(words));
                ToolPage::new(catalog, &self.endpoints, at).page(words, &self.types, errors)
            }
            _ => return None,
        };
        let mut html = String::new();
        site::html::content(&mut html, &page.blocks, words);
        // Text never holds a bare quotation mark.
        Some(
            html.split(" id=\"")
                .skip(1)
                .filter_map(|rest| Some(encode_url(rest.split_once('"')?.0)))
                .collect(),
        )
    }
}
