//! The links in the README and the manual.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

#[derive(Default)]
struct Page {
    anchors: HashSet<String>,
    links: Vec<String>,
}

fn read(path: &Path) -> Page {
    let (mut page, mut heading) = (Page::default(), String::new());
    for event in Parser::new_ext(&fs::read_to_string(path).unwrap(), Options::ENABLE_TABLES) {
        match event {
            Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) => {
                page.links.push(dest_url.into_string());
            }
            Event::Start(Tag::Heading { .. }) => heading.clear(),
            Event::Text(text) | Event::Code(text) => heading += &text,
            Event::End(TagEnd::Heading(_)) => drop(page.anchors.insert(anchor(&heading))),
            _ => {}
        }
    }
    page
}

/// The anchor that GitHub gives a heading.
fn anchor(heading: &str) -> String {
    heading.to_lowercase().replace(' ', "-").replace(|c: char| !c.is_alphanumeric() && !"-_".contains(c), "")
}

fn root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap().to_owned()
}

fn pages(pattern: &str) -> Vec<PathBuf> {
    let root = glob::Pattern::escape(root().to_str().unwrap());
    let pages = Vec::from_iter(glob::glob(&format!("{root}/{pattern}")).unwrap().map(Result::unwrap));
    assert!(!pages.is_empty(), "nothing matches {pattern}");
    pages
}

#[test]
fn every_relative_link_and_anchor_resolves() {
    let mut dead = Vec::new();
    for page in [pages("*.md"), pages("docs/**/*.md")].concat() {
        for link in read(&page).links.iter().filter(|link| !link.contains(':')) {
            let (path, anchor) = link.split_once('#').unwrap_or((link, ""));
            let target = if path.is_empty() { page.clone() } else { page.with_file_name(path) };
            if !target.exists() || !anchor.is_empty() && !read(&target).anchors.contains(anchor) {
                dead.push(format!("{}: {link}", page.display()));
            }
        }
    }
    assert!(dead.is_empty(), "{dead:#?}");
}

#[test]
fn the_readme_links_to_every_page() {
    let links = read(&root().join("README.md")).links;
    for page in pages("docs/**/*.md") {
        assert!(links.iter().any(|link| root().join(link) == page), "{} is not linked", page.display());
    }
}
