//! Reads users' Markdown into blocks. Both formats are written afresh from those, so raw HTML is text,
//! a link has a safe scheme, and no image comes from elsewhere.

use pulldown_cmark::{CodeBlockKind, Event, LinkType, Options, Parser, Tag, TagEnd};

use super::document::{Block, Code, Row, Table};
use super::inline::{Inline, byte_set, encode_url, escaped, scan, within_word};
use crate::model::Guide;

/// Markup nested deeper than this is dropped, and its text kept.
const MAX_NESTING: usize = 24;

/// The most characters of a summary.
pub const SUMMARY_LEN: usize = 160;

/// What the Markdown of a description may hold.
const OPTIONS: Options = Guide::MARKDOWN.difference(Options::ENABLE_HEADING_ATTRIBUTES);

/// A description. Its headings become bold lines, and only links to other sites stay links.
pub fn description(text: &str) -> Vec<Block> {
    let text = text.trim_ascii();
    if text.is_empty() {
        Vec::new()
    } else if is_plain(text) {
        vec![Block::Paragraph(Inline::text(text))]
    } else {
        Reader { events: Parser::new_ext(text, OPTIONS), anchors: None, depth: 0 }.blocks()
    }
}

/// A guide, whose headings get these anchors and whose relative links have been checked.
pub fn guide(text: &str, anchors: &[String]) -> Vec<Block> {
    Reader { events: Parser::new_ext(text, Guide::MARKDOWN), anchors: Some(anchors.iter()), depth: 0 }
        .blocks()
}

/// The words without their markup, with a line for each block.
pub fn plain(text: &str) -> String {
    let text = text.trim_ascii();
    if is_plain(text) {
        return text.to_owned();
    }
    let mut plain = String::with_capacity(text.len());
    for event in Parser::new_ext(text, Guide::MARKDOWN) {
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
    depth: usize,
}

impl<'a> Reader<'a> {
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
            Tag::BlockQuote(_) => Block::Quote(self.blocks()),
            Tag::CodeBlock(kind) => {
                let language = match &kind {
                    CodeBlockKind::Fenced(info) => {
                        info.chars().take_while(char::is_ascii_alphanumeric).collect()
                    }
                    CodeBlockKind::Indented => String::new(),
                };
                let text = self.text().trim_end().to_owned();
                Block::Code(Code { caption: Inline::default(), language, text })
            }
            Tag::HtmlBlock => Block::Paragraph(Inline::text(self.text().trim())),
            Tag::List(start) => Block::List { start, items: self.children(Self::blocks) },
            Tag::Table(_) => {
                let mut rows = self.children(|row| row.children(Self::inline)).into_iter();
                let head = rows.next().unwrap_or_default();
                Block::Table(Table { class: "plain", head, rows: rows.map(Row::from).collect() })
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
        let in_site = self.anchors.is_some() && is_relative(url);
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
        if self.anchors.is_none() || !is_relative(url) {
            return self.link(text, url);
        }
        let url = encode_url(url);
        Inline {
            markdown: format!("![{}]({url})", text.markdown),
            html: format!("<img src=\"{url}\" alt=\"{}\">", escaped(label)),
        }
    }
}
