//! A catalog's texts and toolcat's own wording, in one language.

use toolcat_spec::locale::{Arg, Piece, pieces};
use toolcat_spec::{ErrorId, Kind, Locale, RateLimit, Scope};

use super::document::{self, Block};
use super::inline::{Inline, escaped};
use super::prose;
use crate::json::{Json, lookup};
use crate::model::{Catalog, Text, Tool};

pub type Args<'a> = [(&'a str, Arg<'a>)];

#[derive(Clone, Copy)]
pub struct Words<'a> {
    pub catalog: &'a Catalog,
    /// A position in the catalog's locales.
    pub language: usize,
    pub locale: &'a Locale,
}

/// A generated sentence. Backticks in it mark code.
pub struct Sentence {
    pub text: String,
    /// Whether a text of the user's in it is still in the source language.
    pub untranslated: bool,
}

impl From<String> for Sentence {
    fn from(text: String) -> Self {
        Self { text, untranslated: false }
    }
}

/// A name as a sentence marks it.
pub fn code(name: &str) -> String {
    ["`", name, "`"].concat()
}

impl<'a> Words<'a> {
    pub fn new(catalog: &'a Catalog, language: usize) -> Self {
        Self { catalog, language, locale: &catalog.locales[language] }
    }

    pub fn phrase(self, id: &'a str) -> &'a str {
        self.locale.phrase(id)
    }

    pub fn say(self, id: &str, args: &Args<'_>) -> String {
        self.locale.say(id, args)
    }

    /// The id of a phrase that speaks of a tool, or of its form for a resource or a prompt.
    pub fn about(self, kind: Kind, id: &str) -> String {
        if kind.is_tool() { id.to_owned() } else { [id, ".other"].concat() }
    }

    /// A phrase without placeholders.
    pub fn label(self, id: &str) -> Inline {
        Inline::sentence(self.locale.phrase(id))
    }

    pub fn labels(self, ids: &[&str]) -> Vec<Inline> {
        ids.iter().map(|id| self.label(id)).collect()
    }

    pub fn line(self, id: &str, args: &Args<'_>) -> Inline {
        Inline::sentence(&self.say(id, args))
    }

    /// A phrase whose placeholders stand for text with markup, such as links.
    pub fn compose(self, id: &str, parts: &[(&str, &Inline)]) -> Inline {
        let mut inline = Inline::default();
        for piece in pieces(self.locale.phrase(id)) {
            match piece {
                Piece::Text(text) | Piece::Tool(text) => inline.push(&Inline::sentence(text)),
                Piece::Placeholder { name, .. } => {
                    parts.iter().filter(|part| part.0 == name).for_each(|part| inline.push(part.1));
                }
            }
        }
        inline
    }

    pub fn paragraph(self, id: &str) -> Block {
        Block::Paragraph(self.label(id))
    }

    /// The heading of the section with this anchor.
    pub fn section(self, level: u8, id: &str) -> Block {
        Block::Heading { level, id: id.to_owned(), text: self.label(&["docs.section.", id].concat()) }
    }

    pub fn number(self, number: u64) -> String {
        self.locale.format(Arg::Number(number), None)
    }

    /// "a, b and c".
    pub fn all_of(self, items: impl IntoIterator<Item = String>) -> String {
        self.list("sentence.and", items.into_iter().collect())
    }

    /// "a, b or c".
    pub fn any_of(self, items: impl IntoIterator<Item = String>) -> String {
        self.list("sentence.or", items.into_iter().collect())
    }

    fn list(self, id: &str, mut items: Vec<String>) -> String {
        let last = items.pop().unwrap_or_default();
        if items.is_empty() {
            return last;
        }
        self.say(id, &[("others", Arg::Text(&items.join(", "))), ("last", Arg::Text(&last))])
    }

    /// "per account".
    pub fn scope(self, scope: Scope) -> &'a str {
        self.phrase(match scope {
            Scope::Session => "sentence.per.session",
            Scope::Token => "sentence.per.token",
            Scope::Account => "sentence.per.account",
            Scope::Server => "sentence.per.server",
        })
    }

    /// "5 calls a second".
    pub fn rate(self, rate: &RateLimit) -> String {
        let id = match rate.window.as_millis() {
            1_000 => "sentence.rate.second",
            60_000 => "sentence.rate.minute",
            3_600_000 => "sentence.rate.hour",
            86_400_000 => "sentence.rate.day",
            _ => "sentence.rate.window",
        };
        let calls = Arg::Count(rate.calls.into(), "call");
        self.say(id, &[("calls", calls), ("window", Arg::Duration(rate.window))])
    }

    pub fn error_code(self, error: ErrorId) -> Arg<'a> {
        Arg::Text(&self.catalog.error(error).code)
    }

    /// A title, or else the name that it stands for.
    pub fn title_or(self, title: Option<&'a Text>, name: &'a str) -> &'a str {
        title.map_or(name, |title| title.get(self.language))
    }

    /// A tool's title, or else the one among its annotations, as older servers have it. It may be empty.
    pub fn tool_title(self, tool: &'a Tool) -> &'a str {
        let annotated = lookup(&tool.annotations, "title").and_then(Json::as_str);
        self.title_or(tool.title.as_ref(), annotated.unwrap_or_default())
    }

    /// A title or a name, marked if it is not translated.
    pub fn title(self, title: Option<&Text>, name: &str) -> Inline {
        match title {
            Some(title) => self.marked(title, Inline::text(title.get(self.language))),
            None => Inline::text(name),
        }
    }

    pub fn service(self) -> &'a str {
        self.title_or(self.catalog.title.as_ref(), &self.catalog.name)
    }

    /// Whether there is a text, and it is not written in this language.
    pub fn lacks(self, text: Option<&Text>) -> bool {
        text.is_some_and(|text| text.written_in(self.language).is_none())
    }

    /// A user's Markdown, marked if it is not translated.
    pub fn prose(self, text: &Text) -> Vec<Block> {
        let blocks = prose::description(text.get(self.language));
        if self.lacks(Some(text)) && !blocks.is_empty() { vec![Block::Untranslated(blocks)] } else { blocks }
    }

    pub fn cell(self, blocks: &[Block]) -> Inline {
        match blocks {
            [Block::Paragraph(text)] => text.clone(),
            _ => document::flatten(blocks, &|text| self.in_source_language(text)),
        }
    }

    /// What was made of a user's text, marked if that text is not translated.
    pub fn marked(self, text: &Text, inline: Inline) -> Inline {
        if self.lacks(Some(text)) && !inline.is_empty() { self.in_source_language(inline) } else { inline }
    }

    pub fn inline(self, sentence: &Sentence) -> Inline {
        let inline = Inline::sentence(&sentence.text);
        if sentence.untranslated { Inline::join([inline, self.untranslated_mark()], " ") } else { inline }
    }

    fn in_source_language(self, text: Inline) -> Inline {
        let lang = format!("lang=\"{}\"", escaped(&self.catalog.locales[0].code));
        Inline::join([text.in_span(&lang), self.untranslated_mark()], " ")
    }

    pub fn untranslated_mark(self) -> Inline {
        let mark = self.label("docs.untranslated").in_span("class=\"untranslated\"");
        Inline { markdown: ["*(", &mark.markdown, ")*"].concat(), ..mark }
    }
}
