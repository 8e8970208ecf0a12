//! The search index of each language.
//!
//! A row has a thing's address, name, title, text and further words, and then the anchor and the words of
//! each of its fields. The row of a tool or a type is made with its page, so that it is kept with it.

use std::collections::BTreeMap;

use super::script::{push_row, push_string};
use crate::emit::File;
use crate::emit::docs::document::{Block, Field, Page};
use crate::emit::docs::inline::{Inline, byte_set, scan};
use crate::emit::docs::pages::{ERRORS_AND_LIMITS, errors};
use crate::emit::docs::prose;
use crate::emit::docs::words::Words;
use crate::model::Tool;
use crate::model::public::Public;

const FILE: &str = "/search-index.js";

/// The path of every part of a language's index.
fn part(words: Words<'_>, script: String) -> File {
    File::new(["site/", &words.locale.code, FILE].concat(), script)
}

/// Puts the parts of each index together. The one that [`of_catalog`] made must come first.
pub fn join_parts(mut files: Vec<File>) -> Vec<File> {
    let mut indexes: BTreeMap<String, Vec<u8>> = BTreeMap::new();
    let is_part = |file: &mut File| file.path.ends_with(FILE) && !file.path.contains("/assets/");
    for File { path, mut bytes } in files.extract_if(.., is_part) {
        indexes.entry(path).or_default().append(&mut bytes);
    }
    for (path, mut bytes) in indexes {
        bytes.extend_from_slice(b"]};\n");
        files.push(File::new(path, bytes));
    }
    files
}

pub fn of_tool(words: Words<'_>, tool: &Tool, page: &Page) -> File {
    let catalog = words.catalog;
    let group = tool.group.map(|group| &catalog.groups[group]);
    let mut more = Vec::from_iter(group.map(|group| words.title_or(group.title.as_ref(), &group.name)));
    more.extend(
        tool.content.uri.iter().chain(&tool.tags).chain(catalog.aliases_of(tool)).map(String::as_str),
    );
    more.extend(tool.errors.iter().map(|error| catalog.error(*error).code.as_str()));
    let (title, text) = (words.tool_title(tool), prose::plain(tool.description.get(words.language)));
    with_fields(words, page, [title, &text, &more.join(" ")])
}

pub fn of_type(words: Words<'_>, page: &Page) -> File {
    let is_stock = page.summary == words.phrase("docs.type.intro");
    with_fields(words, page, ["", if is_stock { "" } else { &page.summary }, ""])
}

fn with_fields(words: Words<'_>, page: &Page, texts: [&str; 3]) -> File {
    fn add<'a>(row: &mut Vec<&'a str>, fields: &'a [Field]) {
        for field in fields {
            row.extend(field.words.iter().flat_map(|words| [field.id.as_str(), words]));
            add(row, &field.children);
        }
    }
    let address = [&page.path, ".html"].concat();
    let mut row = Vec::from_iter([address.as_str(), &page.title].into_iter().chain(texts));
    for block in &page.blocks {
        let blocks = if let Block::Split { main, .. } = block { main } else { std::slice::from_ref(block) };
        for block in blocks {
            if let Block::Fields(fields) = block {
                add(&mut row, fields);
            }
        }
    }
    let mut script = String::new();
    push_row(&mut script, &row);
    part(words, script)
}

/// The start of the index: the rules for words, and the rows of the errors and of the sections of these pages.
pub fn of_catalog(words: Words<'_>, public: &Public<'_>, pages: &[Page]) -> File {
    let mut script = format!("window.toolcatIndex = {{\nrules: {},\n", toolcat_spec::words::rules());
    // Names are mostly in the source language, so its words count on every page.
    for (key, id) in [("ignored", "discovery.ignored_words"), ("synonyms", "discovery.synonyms")] {
        script.extend([key, ": ["]);
        for locale in [words.locale, &words.catalog.locales[0]] {
            push_string(&mut script, locale.phrase(id));
            script.push(',');
        }
        script.push_str("],\n");
    }
    script.push_str("rows: [\n");
    for &error in &public.errors {
        let code = &words.catalog.error(error).code;
        let address = format!("{ERRORS_AND_LIMITS}.html#{}", errors::anchor(code));
        push_row(
            &mut script,
            &[&address, code, "", &errors::summary(words.catalog, error, words.language), ""],
        );
    }
    for page in pages {
        push_sections(&mut script, page);
    }
    part(words, script)
}

fn push_sections(script: &mut String, page: &Page) {
    let (mut address, mut name) = (format!("{}.html", page.path), page.title.clone());
    let mut text = String::new();
    let blocks = page.blocks.iter().flat_map(|block| match block {
        Block::Untranslated(blocks) | Block::SignIn(_, blocks) => blocks.as_slice(),
        block => std::slice::from_ref(block),
    });
    for block in blocks {
        match block {
            Block::Heading { level: 2.., id, text: heading } => {
                push_row(script, &[&address, &name, "", text.trim(), &page.title]);
                (address, name) = (format!("{}.html#{id}", page.path), String::new());
                push_plain(&mut name, heading);
                text.clear();
            }
            Block::Table(table) if table.class == "plain" => {
                for row in table.rows.iter().filter(|row| !row.id.is_empty()) {
                    let (mut name, mut text) = (String::new(), String::new());
                    row.cells.iter().take(1).for_each(|cell| push_plain(&mut name, cell));
                    row.cells.iter().skip(1).for_each(|cell| push_plain(&mut text, cell));
                    push_row(
                        script,
                        &[&format!("{}.html#{}", page.path, row.id), &name, "", &text, &page.title],
                    );
                }
                push_text(&mut text, block);
            }
            _ => push_text(&mut text, block),
        }
    }
    push_row(script, &[&address, &name, "", text.trim(), &page.title]);
}

/// The words of a block, but for the tables whose rows the index has already.
fn push_text(text: &mut String, block: &Block) {
    match block {
        Block::Paragraph(inline) | Block::Callout(inline) => push_plain(text, inline),
        Block::Quote(blocks)
        | Block::Alert(_, blocks)
        | Block::Footnote(_, blocks)
        | Block::Untranslated(blocks)
        | Block::Split { main: blocks, .. } => {
            blocks.iter().for_each(|block| push_text(text, block));
        }
        Block::List { items, .. } => items.iter().flatten().for_each(|block| push_text(text, block)),
        Block::Table(table) if matches!(table.class, "plain" | "plans") => {
            table
                .head
                .iter()
                .chain(table.rows.iter().filter(|row| row.id.is_empty()).flat_map(|row| &row.cells))
                .for_each(|cell| push_plain(text, cell));
        }
        _ => {}
    }
}

/// Text without its tags. They and the five entities are all the markup that an [`Inline`] has.
fn push_plain(text: &mut String, inline: &Inline) {
    const ENTITIES: [(&str, char); 5] =
        [("&lt;", '<'), ("&gt;", '>'), ("&quot;", '"'), ("&#39;", '\''), ("&amp;", '&')];
    const MARKUP: [bool; 256] = byte_set(b"<&");
    if !text.is_empty() {
        text.push(' ');
    }
    let mut rest = inline.html.as_str();
    while !rest.is_empty() {
        let (plain, markup) = rest.split_at(scan(rest.as_bytes(), 0, &MARKUP));
        text.push_str(plain);
        rest = if let Some((entity, c)) = ENTITIES.iter().find(|entity| markup.starts_with(entity.0)) {
            text.push(*c);
            &markup[entity.len()..]
        } else if markup.starts_with('<') {
            text.push_str(if markup.starts_with("<br>") { " " } else { "" });
            markup.split_once('>').map_or("", |(_, after)| after)
        } else {
            markup.get(1..).unwrap_or_default()
        };
    }
}
