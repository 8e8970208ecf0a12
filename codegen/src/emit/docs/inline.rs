//! A run of text, escaped for Markdown and for HTML as it is put together.

use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};

/// Text within a line, in both formats. Whatever goes in as text comes out as text.
#[derive(Clone, Debug, Default)]
pub struct Inline {
    /// It has no line breaks. What is special only at a line's start or in a table is left to the
    /// block that holds it.
    pub markdown: String,
    pub html: String,
}

/// The bytes that either format may have to escape.
const SPECIAL: [bool; 256] = byte_set(b"\\`*_[]<>&\"'~$");

/// A table of these bytes and the control characters.
pub const fn byte_set(bytes: &[u8]) -> [bool; 256] {
    let mut set = [false; 256];
    let mut at = 0;
    while at < 32 {
        set[at] = true;
        at += 1;
    }
    at = 0;
    while at < bytes.len() {
        set[bytes[at] as usize] = true;
        at += 1;
    }
    set
}

/// The first position from `at` whose byte is in the set, or the end. Nearly all text passes through
/// here, and an iterator would make an unoptimised build script a twelfth slower.
pub fn scan(bytes: &[u8], mut at: usize, set: &[bool; 256]) -> usize {
    let len = bytes.len();
    while at < len && !set[bytes[at] as usize] {
        at += 1;
    }
    at
}

/// Whether the byte here has a letter or digit on both sides, where `_` means nothing to Markdown.
pub fn within_word(bytes: &[u8], at: usize) -> bool {
    at > 0
        && at + 1 < bytes.len()
        && bytes[at - 1].is_ascii_alphanumeric()
        && bytes[at + 1].is_ascii_alphanumeric()
}

/// Appends text for an element or a quoted attribute.
pub fn escape_html(out: &mut String, text: &str) {
    const ESCAPED: [bool; 256] = byte_set(b"<>&\"'");
    let bytes = text.as_bytes();
    let mut start = 0;
    loop {
        let at = scan(bytes, start, &ESCAPED);
        if at == bytes.len() {
            return out.push_str(if start == 0 { text } else { &text[start..] });
        }
        out.push_str(&text[start..at]);
        out.push_str(match bytes[at] {
            b'<' => "&lt;",
            b'>' => "&gt;",
            b'&' => "&amp;",
            b'"' => "&quot;",
            b'\'' => "&#39;",
            b'\n' => "\n",
            b'\t' => "\t",
            _ => " ",
        });
        start = at + 1;
    }
}

/// Text for an element or a quoted attribute.
pub fn escaped(text: &str) -> String {
    let mut html = String::with_capacity(text.len());
    escape_html(&mut html, text);
    html
}

/// A run of backticks longer than any in the text, and at least this long.
pub fn fence(text: &str, least: usize) -> String {
    let longest = if text.contains('`') { text.split(|c| c != '`').map(str::len).max() } else { None };
    "`".repeat(least.max(longest.unwrap_or(0) + 1))
}

impl Inline {
    pub fn text(text: &str) -> Self {
        let mut inline = Self::default();
        inline.push_text(text);
        inline
    }

    pub fn code(code: &str) -> Self {
        let mut inline = Self::default();
        inline.push_code(code);
        inline
    }

    /// Generated wording, in which backticks mark code and nothing else is markup.
    pub fn sentence(text: &str) -> Self {
        const BACKTICK: [bool; 256] = {
            let mut set = [false; 256];
            set[b'`' as usize] = true;
            set
        };
        let mut inline = Self::default();
        let mut rest = text;
        loop {
            let open = scan(rest.as_bytes(), 0, &BACKTICK);
            let close = scan(rest.as_bytes(), open + 1, &BACKTICK);
            if close >= rest.len() {
                inline.push_text(rest);
                return inline;
            }
            inline.push_text(&rest[..open]);
            inline.push_code(&rest[open + 1..close]);
            rest = &rest[close + 1..];
        }
    }

    /// The parts with a separator, which is text, between them.
    pub fn join(parts: impl IntoIterator<Item = Self>, separator: &str) -> Self {
        let mut joined = Self::default();
        for part in parts {
            if !joined.is_empty() {
                joined.push_text(separator);
            }
            joined.push(&part);
        }
        joined
    }

    pub fn is_empty(&self) -> bool {
        self.html.is_empty()
    }

    pub fn push(&mut self, other: &Self) {
        match other.markdown.as_bytes() {
            [b'`', ..] => self.end_code(),
            [b'[', ..] if self.markdown.ends_with('!') => {
                // With a link after it, it would start an image.
                self.markdown.insert(self.markdown.len() - 1, '\\');
            }
            _ => {}
        }
        self.markdown.push_str(&other.markdown);
        self.html.push_str(&other.html);
    }

    pub fn push_text(&mut self, text: &str) {
        let bytes = text.as_bytes();
        let mut at = scan(bytes, 0, &SPECIAL);
        if at == bytes.len() {
            self.markdown.push_str(text);
            return self.html.push_str(text);
        }
        escape_html(&mut self.html, text);
        let mut start = 0;
        while at < bytes.len() {
            let replacement = match bytes[at] {
                b'"' | b'\'' => None,
                b'_' if within_word(bytes, at) => None,
                b'&' if bytes.get(at + 1) == Some(&b' ') => None,
                b'&' => Some(("&amp;", 1)),
                b'<' => Some(("&lt;", 1)),
                b'>' => Some(("&gt;", 1)),
                0..32 => Some((" ", 1)),
                _ => Some(("\\", 0)),
            };
            if let Some((replacement, replaced)) = replacement {
                self.markdown.push_str(&text[start..at]);
                self.markdown.push_str(replacement);
                start = at + replaced;
            }
            at = scan(bytes, at + 1, &SPECIAL);
        }
        self.markdown.push_str(&text[start..]);
    }

    pub fn push_code(&mut self, code: &str) {
        const AWKWARD: [bool; 256] = byte_set(b"`");
        if code.is_empty() {
            return;
        }
        self.end_code();
        if scan(code.as_bytes(), 0, &AWKWARD) == code.len() {
            self.markdown.push('`');
            self.markdown.push_str(code);
            self.markdown.push('`');
        } else {
            let fence = fence(code, 1);
            self.markdown.extend([&fence, " ", &code.replace(char::is_control, " "), " ", &fence]);
        }
        self.html.push_str("<code>");
        escape_html(&mut self.html, code);
        self.html.push_str("</code>");
    }

    /// Backticks that touch would count as one run, and the code after them would be markup.
    fn end_code(&mut self) {
        if let [.., b'`'] = self.markdown.as_bytes() {
            self.markdown.push(' ');
        }
    }

    pub fn push_break(&mut self) {
        self.markdown.push_str("<br>");
        self.html.push_str("<br>");
    }

    /// Between a Markdown delimiter and in an HTML element.
    pub fn styled(self, delimiter: &str, element: &str) -> Self {
        if self.is_empty() {
            return self;
        }
        Self {
            markdown: [delimiter, &self.markdown, delimiter].concat(),
            html: ["<", element, ">", &self.html, "</", element, ">"].concat(),
        }
    }

    /// In an HTML `span` with these attributes, which must be escaped.
    pub fn in_span(self, attributes: &str) -> Self {
        Self { html: ["<span ", attributes, ">", &self.html, "</span>"].concat(), ..self }
    }

    /// As a link to a page of the docs, whose path has no extension and needs no escaping. With no
    /// path, it is a link within the page.
    pub fn linked(self, page: &str, anchor: &str) -> Self {
        let (md, html) = if page.is_empty() { ("", "") } else { (".md", ".html") };
        let hash = if anchor.is_empty() { "" } else { "#" };
        Self {
            markdown: ["[", &self.markdown, "](", page, md, hash, anchor, ")"].concat(),
            html: ["<a href=\"", page, html, hash, anchor, "\">", &self.html, "</a>"].concat(),
        }
    }

    /// As a link to an address whose scheme is known to be safe.
    pub fn linked_to(self, url: &str) -> Self {
        let url = encode_url(url);
        Self {
            markdown: ["[", &self.markdown, "](", &url, ")"].concat(),
            html: ["<a href=\"", &url, "\">", &self.html, "</a>"].concat(),
        }
    }
}

/// An address as it can stand in a Markdown link, an HTML attribute and XML.
pub fn encode_url(url: &str) -> String {
    const ENCODED: &AsciiSet = &CONTROLS
        .add(b' ')
        .add(b'"')
        .add(b'\'')
        .add(b'(')
        .add(b')')
        .add(b'<')
        .add(b'>')
        .add(b'[')
        .add(b'\\')
        .add(b']')
        .add(b'^')
        .add(b'`')
        .add(b'{')
        .add(b'|')
        .add(b'}');
    utf8_percent_encode(url, ENCODED).to_string().replace('&', "&amp;")
}
