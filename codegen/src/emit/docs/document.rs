//! What a page holds, apart from how Markdown and HTML write it.

use pulldown_cmark::Alignment;

use super::inline::Inline;

/// A page in one language.
pub struct Page {
    pub kind: PageKind,
    /// From the language's folder, without an extension. It needs no escaping.
    pub path: String,
    /// Its name in a browser's tab, as plain text.
    pub title: String,
    /// What it is about, as plain text.
    pub summary: String,
    /// What stands between the front page and it, among the breadcrumbs. May be empty.
    pub parent: Inline,
    pub blocks: Vec<Block>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PageKind {
    Home,
    ErrorsAndLimits,
    Tool,
    Type,
    Guide,
    Changes,
}

impl PageKind {
    pub const ALL: [Self; 6] =
        [Self::Home, Self::ErrorsAndLimits, Self::Tool, Self::Type, Self::Guide, Self::Changes];

    /// The way from such a page to its language's folder.
    pub fn up(self) -> &'static str {
        match self {
            Self::Home | Self::ErrorsAndLimits | Self::Changes => "",
            Self::Tool | Self::Type | Self::Guide => "../",
        }
    }
}

#[derive(Clone, Debug)]
pub enum Block {
    /// Its id is the same in every language, and needs no escaping. The title has none.
    Heading {
        level: u8,
        id: String,
        text: Inline,
    },
    Paragraph(Inline),
    /// Something that a reader must not miss.
    Callout(Inline),
    /// A guide's callout, whose kind is `note`, `tip`, `important`, `warning` or `caution`.
    Alert(&'static str, Vec<Block>),
    Quote(Vec<Block>),
    Footnote(usize, Vec<Block>),
    /// Numbered from `start`, if it has one.
    List {
        start: Option<u64>,
        items: Vec<Vec<Block>>,
    },
    Rule,
    /// Where to go from here.
    Links(Vec<Inline>),
    /// Short labels, each with its value.
    Facts(Vec<(Inline, Inline)>),
    Table(Table),
    Code(Code),
    /// Forms of one thing, of which a reader needs one.
    Tabs(Vec<Code>),
    Fields(Vec<Field>),
    /// Text, and the examples that stand beside it.
    Split {
        main: Vec<Block>,
        aside: Vec<Block>,
    },
    /// Text in the source language on a page in another.
    Untranslated(Vec<Block>),
    /// What depends on the ways to sign in. Where a server serves the site, a script puts in the form for its own.
    SignIn(&'static str, Vec<Block>),
    /// The place of the form that makes a call. Only the site has it.
    TryIt {
        /// What the script needs to know, as JSON.
        call: String,
        /// What the reader must accept before the call. May be empty.
        warning: String,
    },
}

impl Block {
    pub fn title(text: Inline) -> Self {
        Self::Heading { level: 1, id: String::new(), text }
    }

    pub fn bullets(items: impl IntoIterator<Item = Inline>) -> Self {
        Self::List { start: None, items: items.into_iter().map(|item| vec![Self::Paragraph(item)]).collect() }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Table {
    /// What the style sheet and the script know it by.
    pub class: &'static str,
    pub head: Vec<Inline>,
    /// That of each column, or none.
    pub alignments: Vec<Alignment>,
    pub rows: Vec<Row>,
}

#[derive(Clone, Debug, Default)]
pub struct Row {
    /// Its anchor, if it has one. It needs no escaping.
    pub id: String,
    /// What each cell sorts by, where that is not its text.
    pub ranks: Vec<Option<u64>>,
    pub cells: Vec<Inline>,
}

impl From<Vec<Inline>> for Row {
    fn from(cells: Vec<Inline>) -> Self {
        Self { cells, ..Self::default() }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Code {
    /// May be empty.
    pub caption: Inline,
    /// Where the code goes, or what it needs. May be empty.
    pub note: Inline,
    /// Letters and digits, or empty.
    pub language: String,
    pub text: String,
}

/// An argument, a field of a result, or one of the forms that either can take.
#[derive(Clone, Debug, Default)]
pub struct Field {
    /// Its anchor. It needs no escaping.
    pub id: String,
    /// Empty for a choice that its kind names.
    pub name: Inline,
    /// The path of the field that it is in, with the dot after it.
    pub within: String,
    /// Its name with those of the fields around it, for a flat table.
    pub path: Inline,
    pub kind: Inline,
    /// `None` for what is not a named field.
    pub required: Option<bool>,
    /// Whether it is one of the forms that a value can take.
    pub is_choice: bool,
    /// Its description and values, for search. `None` if search finds it on the page of its type.
    pub words: Option<String>,
    pub description: Vec<Block>,
    /// Its default, bounds and values.
    pub notes: Vec<Inline>,
    pub children: Vec<Field>,
}

/// Blocks as one run of text, for a table cell. Nothing is left out.
pub fn flatten(blocks: &[Block], untranslated: &dyn Fn(Inline) -> Inline) -> Inline {
    let mut lines = Vec::new();
    for block in blocks {
        match block {
            Block::Paragraph(text) | Block::Heading { text, .. } => lines.push(text.clone()),
            Block::Quote(blocks) => lines.push(flatten(blocks, untranslated)),
            Block::Untranslated(blocks) => lines.push(untranslated(flatten(blocks, untranslated))),
            Block::List { start, items } => {
                for (item, at) in items.iter().zip(0..) {
                    let marker = start.map_or("• ".to_owned(), |start| format!("{}. ", start + at));
                    let mut line = Inline::text(&marker);
                    line.push(&flatten(item, untranslated));
                    lines.push(line);
                }
            }
            Block::Code(code) => lines.extend(code.text.lines().map(Inline::code)),
            Block::Table(table) => {
                let rows = std::iter::once(&table.head).chain(table.rows.iter().map(|row| &row.cells));
                lines.extend(rows.map(|cells| Inline::join(cells.iter().cloned(), " · ")));
            }
            // Users' Markdown holds none of the others, but for a rule, which has no text.
            _ => {}
        }
    }
    let mut lines = lines.into_iter();
    let mut cell = lines.next().unwrap_or_default();
    for line in lines {
        cell.push_break();
        cell.push(&line);
    }
    cell
}
