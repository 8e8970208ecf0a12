//! The pages that the catalog's author wrote: guides, and the notes of releases.

use pulldown_cmark::{Event, Parser, Tag, TagEnd};

use crate::emit::docs::document::{Block, Page, PageKind};
use crate::emit::docs::inline::Inline;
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
    let (path, title) = (path(guide), title(words, guide));
    Page { kind: PageKind::Guide, path, title, summary, parent: Inline::default(), blocks }
}

/// The notes of all releases, if the catalog has any.
pub fn changes(words: Words<'_>) -> Option<Page> {
    words.catalog.site.changes.first()?;
    let (title, summary) = (words.say("site.changes", &[]), words.say("docs.changes.intro", &[]));
    let mut blocks = vec![Block::title(Inline::text(&title)), Block::Paragraph(Inline::text(&summary))];
    for release in &words.catalog.site.changes {
        let version = release.name.replace(|c: char| !c.is_ascii_alphanumeric() && c != '.', "-");
        let within =
            anchors(release, words.language).into_iter().skip(1).map(|own| format!("{version}_{own}"));
        let anchors = Vec::from_iter([version.clone()].into_iter().chain(within));
        let mut notes = prose::release_notes(release.text.get(words.language), &anchors);
        for block in &mut notes {
            if let Block::Heading { level, .. } = block {
                *level = 6.min(*level + 1);
            }
        }
        blocks.extend(if words.lacks(Some(&release.text)) {
            vec![Block::Untranslated(notes)]
        } else {
            notes
        });
    }
    Some(Page {
        kind: PageKind::Changes,
        path: super::CHANGES.into(),
        title,
        summary,
        parent: Inline::default(),
        blocks,
    })
}

/// The anchor of each heading. A translation with as many headings as its source takes the source's,
/// wherever it names none of its own.
pub fn anchors(guide: &Guide, language: usize) -> Vec<String> {
    let (own, source) = (headings(guide.text.get(language)), headings(&guide.text.source));
    let is_named = |id: &String| own.iter().any(|heading| heading.id.as_ref() == Some(id));
    let mut anchors: Vec<String> = Vec::new();
    for (at, heading) in own.iter().enumerate() {
        let twin = source.get(at).filter(|_| own.len() == source.len() && heading.id.is_none());
        let heading = twin.filter(|twin| !is_named(&twin.words())).unwrap_or(heading);
        let words = heading.words();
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

impl Heading {
    /// What its anchor is made of.
    fn words(&self) -> String {
        self.id.clone().unwrap_or_else(|| self.text.to_lowercase().replace(' ', "-"))
    }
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
