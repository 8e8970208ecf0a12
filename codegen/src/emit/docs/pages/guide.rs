//! A page that the catalog's author wrote.

use pulldown_cmark::{Event, Parser, Tag, TagEnd};

use crate::emit::docs::document::{Block, Page, PageKind};
use crate::emit::docs::prose;
use crate::emit::docs::words::Words;
use crate::model::Guide;

pub fn path(guide: &Guide) -> String {
    ["guides/", &guide.name].concat()
}

pub fn title(words: Words<'_>, guide: &Guide) -> String {
    headings(guide.text.get(words.language))
        .into_iter()
        .next()
        .map(|heading| heading.text)
        .unwrap_or_default()
}

pub fn page(words: Words<'_>, guide: &Guide) -> Page {
    let text = guide.text.get(words.language);
    let mut blocks = prose::guide(text, &anchors(guide, words.language));
    if words.lacks(Some(&guide.text)) {
        blocks = vec![Block::Callout(words.label("docs.untranslated.page")), Block::Untranslated(blocks)];
    }
    let plain = prose::plain(text);
    let summary = prose::summary(plain.split_once('\n').map_or("", |(_, body)| body));
    Page { kind: PageKind::Guide, path: path(guide), title: title(words, guide), summary, blocks }
}

/// The anchor of each heading. A translation with as many headings as its source takes the source's.
pub fn anchors(guide: &Guide, language: usize) -> Vec<String> {
    let (own, source) = (headings(guide.text.get(language)), headings(&guide.text.source));
    let mut anchors: Vec<String> = Vec::new();
    for heading in if own.len() == source.len() { source } else { own } {
        let words = heading.id.unwrap_or_else(|| heading.text.to_lowercase());
        let words = words.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty());
        let slug = words.collect::<Vec<_>>().join("-");
        let numbered = (1..).map(|nth| if nth == 1 { slug.clone() } else { format!("{slug}-{nth}") });
        anchors.extend(numbered.filter(|anchor| !anchor.is_empty()).find(|anchor| !anchors.contains(anchor)));
    }
    anchors
}

struct Heading {
    /// What the author wrote in `{#...}`.
    id: Option<String>,
    text: String,
}

fn headings(markdown: &str) -> Vec<Heading> {
    let mut headings = Vec::new();
    let mut open = None;
    for event in Parser::new_ext(markdown, Guide::MARKDOWN) {
        match (event, &mut open) {
            (Event::Start(Tag::Heading { id, .. }), _) => {
                open = Some(Heading { id: id.map(|id| id.to_string()), text: String::new() });
            }
            (Event::End(TagEnd::Heading(_)), _) => headings.extend(open.take()),
            (Event::Text(text) | Event::Code(text), Some(heading)) => heading.text.push_str(&text),
            _ => {}
        }
    }
    headings
}
