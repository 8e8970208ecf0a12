//! What the loader asks about the guides and templates that a catalog's author wrote.

use std::ops::Range;

use pulldown_cmark::{Event, HeadingLevel, LinkType, Parser, Tag};

use super::inline::encode_url;
use super::pages::errors::ErrorRows;
use super::pages::tool::ToolPage;
use super::public::{self, Public};
use super::types::TypePages;
use super::words::Words;
use super::{pages, prose, site};
use crate::model::{Catalog, Site, Template};

pub fn template_names() -> [&'static str; 7] {
    site::TEMPLATES.map(|template| template.0)
}

/// Whether a template replaces a built-in one, or another of the author's names it.
pub fn is_used(template: &Template, site: &Site) -> bool {
    template_names().contains(&template.name.as_str())
        || site.templates.iter().any(|other| other.source.contains(&template.name))
}

pub fn starts_with_title(markdown: &str) -> bool {
    let mut events = Parser::new_ext(markdown, prose::GUIDE_OPTIONS);
    matches!(events.next(), Some(Event::Start(Tag::Heading { level: HeadingLevel::H1, .. })))
        && !matches!(events.next(), Some(Event::End(_)))
}

/// The place and the address of each link and image that does not lead to another site.
pub fn relative_links(markdown: &str) -> Vec<(Range<usize>, String)> {
    let events = Parser::new_ext(markdown, prose::GUIDE_OPTIONS).into_offset_iter();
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

/// The encoded anchors of the file at a [resolved](resolve) path, if one is published there.
pub fn anchors_at(catalog: &Catalog, language: usize, path: &str) -> Option<Vec<String>> {
    if let Some(name) = path.strip_prefix("assets/") {
        return catalog.site.assets.iter().any(|asset| encode_url(&asset.0) == name).then(Vec::new);
    }
    let words = Words::new(catalog, language);
    let path = path.strip_prefix("*/")?.strip_suffix(".md")?;
    let page = match path.split_once('/') {
        None if path == pages::HOME => pages::home::page(words, &Public::of(catalog)),
        None if path == pages::ERRORS_AND_LIMITS => pages::errors_and_limits(words, &Public::of(catalog)),
        Some(("guides", name)) => {
            pages::guide::page(words, catalog.site.guides.iter().find(|g| g.name == name)?)
        }
        Some(("tools", name)) => {
            let at = catalog.tools.iter().position(|tool| tool.name == name && !tool.internal)?;
            let tool = ToolPage::new(catalog, &public::endpoints(catalog), at);
            tool.page(words, &TypePages::new(catalog), &ErrorRows::new(words))
        }
        _ => return None,
    };
    let mut html = String::new();
    site::html::content(&mut html, &page.blocks, words);
    // Text never holds a bare quotation mark.
    Some(html.split(" id=\"").skip(1).filter_map(|rest| Some(encode_url(rest.split_once('"')?.0))).collect())
}
