//! Reads users' Markdown into blocks. Both formats are written afresh from those, so raw HTML is text,
//! a link has a safe scheme, and no image comes from elsewhere.

use pulldown_cmark::{BlockQuoteKind, CodeBlockKind, Event, LinkType, Options, Parser, Tag, TagEnd};

use super::document::{Block, Code, Row, Table};
use super::inline::{Inline, byte_set, encode_url, escaped, scan, within_word};
use crate::model::Guide;

/// Markup nested deeper than this is dropped, and its text kept.
const MAX_NESTING: usize = 24;

/// The most characters of a summary.
pub const SUMMARY_LEN: usize = 160;

/// What the Markdown of a description may hold.
const OPTIONS: Options = Options::ENABLE_TABLES.union(Options::ENABLE_STRIKETHROUGH);

/// A description. Its headings become bold lines, and only links to other sites stay links.
pub fn description(text: &str) -> Vec<Block> {
    let text = text.trim_ascii();
    if text.is_empty() {
        Vec::new()
    } else if is_plain(text) {
        vec![Block::Paragraph(Inline::text(text))]
    } else {
        Reader::new(text, OPTIONS, None).blocks()
    }
}

/// A guide, whose headings get these anchors and whose relative links have been checked.
pub fn guide(text: &str, anchors: &[String]) -> Vec<Block> {
    let mut reader = Reader { links_in_site: true, ..Reader::new(text, Guide::MARKDOWN, Some(anchors)) };
    let mut blocks = reader.blocks();
    let number = |block: &Block| if let Block::Footnote(number, _) = block { *number } else { 0 };
    blocks.sort_by_key(number);
    blocks
}

/// The notes of a release, whose headings get these anchors.
pub fn release_notes(text: &str, anchors: &[String]) -> Vec<Block> {
    Reader::new(text, Guide::MARKDOWN.difference(Options::ENABLE_FOOTNOTES), Some(anchors)).blocks()
}

/// The words without their markup, with a line for each block.
pub fn plain(text: &str) -> String {
    let text = text.trim_ascii();
    if is_plain(text) {
        return text.to_owned();
    }
    let mut plain = String::with_capacity(text.len());
    for event in Parser::new_ext(text, OPTIONS.union(Options::ENABLE_HEADING_ATTRIBUTES)) {
        match event {
            Event::Text(part) | Event::Code(part) | Event::Html(part) | Event::InlineHtml(part) => {
                plain.push_str(&part);
            }
            Event::SoftBreak | Event::HardBreak | Event::End(TagEnd::TableCell) => plain.push(' '),
            Event::Start(tag) if !is_inline(&tag) && !plain.is_empty() => plain.push('\n'),
            _ => {}
        }
    }
    plain
}

/// The start of the first paragraph, up to the end of a sentence if it is long.
pub fn summary(plain: &str) -> String {
    let line = plain.lines().next().unwrap_or_default();
    if line.len() <= SUMMARY_LEN {
        return line.to_owned();
    }
    let Some((end, _)) = line.char_indices().nth(SUMMARY_LEN) else { return line.to_owned() };
    match line[..end].rfind(". ") {
        Some(stop) => line[..=stop].to_owned(),
        None => format!("{}…", &line[..line[..end].rfind(' ').unwrap_or(end)]),
    }
}

/// Whether an address leads to another site by a scheme that runs nothing.
pub fn is_external(url: &str) -> bool {
    let starts_with = |scheme: &str| url.get(..scheme.len()).is_some_and(|s| s.eq_ignore_ascii_case(scheme));
    ["https://", "http://", "mailto:"].into_iter().any(starts_with)
}

/// Whether an address stays within the site.
pub fn is_relative(url: &str) -> bool {
    !url.is_empty() && !url.starts_with('/') && !url.contains([':', '\\'])
}

/// Whether the text is one line with no markup, as most are.
fn is_plain(text: &str) -> bool {
    const MARKUP: [bool; 256] = byte_set(b"\\`*_[<&~");
    let bytes = text.as_bytes();
    let mut at = scan(bytes, 0, &MARKUP);
    while at < bytes.len() && bytes[at] == b'_' && within_word(bytes, at) {
        at = scan(bytes, at + 1, &MARKUP);
    }
    at == bytes.len() && !matches!(bytes, [b'#' | b'>' | b'-' | b'+' | b'0'..=b'9', ..])
}

fn is_inline(tag: &Tag<'_>) -> bool {
    matches!(tag, Tag::Emphasis | Tag::Strong | Tag::Strikethrough | Tag::Link { .. } | Tag::Image { .. })
}

struct Reader<'a> {
    events: Parser<'a>,
    /// `None` in a description.
    anchors: Option<std::slice::Iter<'a, String>>,
    links_in_site: bool,
    /// The labels of footnotes, in the order in which they first appear.
    footnotes: Vec<String>,
    depth: usize,
}

impl<'a> Reader<'a> {
    fn new(text: &'a str, options: Options, anchors: Option<&'a [String]>) -> Self {
        let (events, anchors) = (Parser::new_ext(text, options), anchors.map(<[String]>::iter));
        Self { events, anchors, links_in_site: false, footnotes: Vec::new(), depth: 0 }
    }

    fn footnote_number(&mut self, label: &str) -> usize {
        let label = label.to_lowercase();
        if !self.footnotes.contains(&label) {
            self.footnotes.push(label.clone());
        }
        1 + self.footnotes.iter().take_while(|other| **other != label).count()
    }

    /// The blocks up to the end of the open element.
    fn blocks(&mut self) -> Vec<Block> {
        let mut blocks = Vec::new();
        // The text of a tight list's item stands in no paragraph.
        let mut loose = Inline::default();
        self.depth += 1;
        loop {
            let block = match self.events.next() {
                None | Some(Event::End(_)) => None,
                Some(Event::Rule) => Some(Block::Rule),
                Some(Event::Start(tag)) if !is_inline(&tag) => Some(self.block(tag)),
                Some(event) => {
                    self.push(&mut loose, event);
                    continue;
                }
            };
            if !loose.is_empty() {
                blocks.push(Block::Paragraph(std::mem::take(&mut loose)));
            }
            let Some(block) = block else { break };
            blocks.push(block);
        }
        self.depth -= 1;
        blocks
    }

    fn block(&mut self, tag: Tag<'a>) -> Block {
        match tag {
            _ if self.depth > MAX_NESTING => Block::Paragraph(Inline::text(&self.text())),
            Tag::Heading { level, .. } => match self.anchors.as_mut().and_then(Iterator::next) {
                Some(id) => Block::Heading { level: level as u8, id: id.clone(), text: self.inline() },
                None => Block::Paragraph(self.inline().styled("**", "strong")),
            },
            Tag::BlockQuote(None) => Block::Quote(self.blocks()),
            Tag::BlockQuote(Some(kind)) => {
                let kind = match kind {
                    BlockQuoteKind::Note => "note",
                    BlockQuoteKind::Tip => "tip",
                    BlockQuoteKind::Important => "important",
                    BlockQuoteKind::Warning => "warning",
                    BlockQuoteKind::Caution => "caution",
                };
                Block::Alert(kind, self.blocks())
            }
            Tag::FootnoteDefinition(label) => Block::Footnote(self.footnote_number(&label), self.blocks()),
            Tag::CodeBlock(kind) => {
                let language = match &kind {
                    CodeBlockKind::Fenced(info) => {
                        info.chars().take_while(char::is_ascii_alphanumeric).collect()
                    }
                    CodeBlockKind::Indented => String::new(),
                };
                let text = self.text().trim_end().to_owned();
                Block::Code(Code { language, text, ..Code::default() })
            }
            Tag::HtmlBlock => Block::Paragraph(Inline::text(self.text().trim())),
            Tag::List(start) => Block::List { start, items: self.children(Self::blocks) },
            Tag::Table(alignments) => {
                let mut rows = self.children(|row| row.children(Self::inline)).into_iter();
                let head = rows.next().unwrap_or_default();
                Block::Table(Table { class: "plain", head, alignments, rows: rows.map(Row::from).collect() })
            }
            _ => Block::Paragraph(self.inline()),
        }
    }

    /// Reads each element in the open one.
    fn children<T>(&mut self, read: impl Fn(&mut Self) -> T) -> Vec<T> {
        let mut children = Vec::new();
        while let Some(Event::Start(_)) = self.events.next() {
            children.push(read(self));
        }
        children
    }

    /// The text up to the end of the open element, without its markup.
    fn text(&mut self) -> String {
        let mut text = String::new();
        let mut open = 1;
        while open > 0 {
            match self.events.next() {
                None => break,
                Some(Event::Start(_)) => open += 1,
                Some(Event::End(_)) => open -= 1,
                Some(Event::Text(part) | Event::Code(part) | Event::Html(part) | Event::InlineHtml(part)) => {
                    text.push_str(&part);
                }
                Some(_) => text.push(' '),
            }
        }
        text
    }

    fn inline(&mut self) -> Inline {
        let mut inline = Inline::default();
        self.depth += 1;
        while let Some(event) = self.events.next().filter(|event| !matches!(event, Event::End(_))) {
            self.push(&mut inline, event);
        }
        self.depth -= 1;
        inline
    }

    fn push(&mut self, inline: &mut Inline, event: Event<'a>) {
        match event {
            Event::Text(text) | Event::InlineHtml(text) | Event::Html(text) => inline.push_text(&text),
            Event::Code(code) => inline.push_code(&code),
            Event::HardBreak => inline.push_break(),
            Event::TaskListMarker(is_done) => {
                let (markdown, checked, mark) =
                    if is_done { ("[x] ", " checked", '☑') } else { ("[ ] ", "", '☐') };
                let html = format!("<input type=\"checkbox\" disabled{checked} aria-label=\"{mark}\"> ");
                inline.push(&Inline { markdown: markdown.to_owned(), html });
            }
            Event::FootnoteReference(label) => {
                let number = self.footnote_number(&label);
                let html = format!("<sup><a href=\"#note.{number}\">[{number}]</a></sup>");
                inline.push(&Inline { markdown: format!("[^{number}]"), html });
            }
            Event::Start(_) if self.depth > MAX_NESTING => inline.push_text(&self.text()),
            Event::Start(Tag::Emphasis) => inline.push(&self.inline().styled("*", "em")),
            Event::Start(Tag::Strong) => inline.push(&self.inline().styled("**", "strong")),
            Event::Start(Tag::Strikethrough) => inline.push(&self.inline().styled("~~", "del")),
            Event::Start(Tag::Link { link_type, dest_url, .. }) => {
                let scheme = if link_type == LinkType::Email { "mailto:" } else { "" };
                let label = self.inline();
                inline.push(&self.link(label, &[scheme, &dest_url].concat()));
            }
            Event::Start(Tag::Image { dest_url, .. }) => {
                let label = self.text();
                inline.push(&self.image(&label, &dest_url));
            }
            _ => inline.push_text(" "),
        }
    }

    fn link(&self, label: Inline, url: &str) -> Inline {
        let in_site = self.links_in_site && is_relative(url);
        // A link cannot hold another, which is what an image from elsewhere becomes.
        if !(in_site || is_external(url)) || label.html.contains("<a ") {
            return label;
        }
        let label = if label.is_empty() { Inline::text(url) } else { label };
        let (path, anchor) = url.split_once('#').unwrap_or((url, ""));
        match path.strip_suffix(".md") {
            Some(page) if in_site => label.linked(&encode_url(page), &encode_url(anchor)),
            _ => label.linked_to(url),
        }
    }

    fn image(&self, label: &str, url: &str) -> Inline {
        let text = Inline::text(label);
        if !self.links_in_site || !is_relative(url) {
            return self.link(text, url);
        }
        let url = encode_url(url);
        Inline {
            markdown: format!("![{}]({url})", text.markdown),
            html: format!("<img src=\"{url}\" alt=\"{}\">", escaped(label)),
        }
    }
}
