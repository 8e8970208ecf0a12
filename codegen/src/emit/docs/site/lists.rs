//! The files that list every tool, so that no page has to: the menu, the search index and `llms.txt`.
//!
//! The first two are scripts and not JSON, because a page opened from a file can load only those.

use toolcat_spec::Kind;

use super::shell::language_name;
use crate::emit::docs::document::{Block, Page, PageKind};
use crate::emit::docs::inline::{Inline, byte_set, encode_url, scan};
use crate::emit::docs::pages::{self, ERRORS_AND_LIMITS, errors};
use crate::emit::docs::prose;
use crate::emit::docs::words::Words;
use crate::model::Tool;
use crate::model::public::Public;

/// The phrases that the scripts show.
const SCRIPT_PHRASES: [&str; 8] = [
    "site.copy",
    "site.copied",
    "site.search.results",
    "site.search.none",
    "site.filter",
    "site.filter.prompt",
    "site.filter.all",
    "site.filter.shown",
];

/// The public tools in one language.
pub struct Tools<'a> {
    words: Words<'a>,
    public: &'a Public<'a>,
    /// Each group's title, and its tools.
    groups: Vec<(&'a str, Vec<Entry<'a>>)>,
}

struct Entry<'a> {
    tool: &'a Tool,
    /// Its description as plain text.
    text: String,
}

impl<'a> Tools<'a> {
    pub fn new(words: Words<'a>, public: &'a Public<'a>) -> Self {
        let rest =
            words.phrase(if public.groups.is_empty() { "docs.section.tools" } else { "docs.ungrouped" });
        let groups = public
            .tools
            .chunk_by(|(_, a), (_, b)| a.kind == b.kind && (a.group == b.group || !a.kind.is_tool()))
            .map(|tools| {
                let group = tools[0].1.group.map(|group| &words.catalog.groups[group]);
                let entry = |&(_, tool): &(usize, &'a Tool)| Entry {
                    tool,
                    text: prose::plain(tool.description.get(words.language)),
                };
                let title = match tools[0].1.kind {
                    Kind::Resource => words.phrase("docs.section.resources"),
                    Kind::Prompt => words.phrase("docs.section.prompts"),
                    _ => group.map_or(rest, |g| words.title_or(g.title.as_ref(), &g.name)),
                };
                (title, tools.iter().map(entry).collect())
            });
        Self { words, public, groups: groups.collect() }
    }

    pub fn menu(&self) -> String {
        let mut script = String::from("window.toolcatMenu = {\nwords: {\n");
        for id in SCRIPT_PHRASES {
            push_string(&mut script, id);
            script.push_str(": ");
            push_string(&mut script, self.words.phrase(id));
            script.push_str(",\n");
        }
        script.push_str("},\ngroups: [\n");
        for (title, entries) in &self.groups {
            let names = entries.iter().map(|entry| entry.tool.name.as_str());
            push_row(&mut script, &[*title].into_iter().chain(names).collect::<Vec<_>>());
        }
        script + "]};\n"
    }

    /// A row for each thing to find: its address, its name, its text, and further words.
    pub fn search_index(&self, pages: &[Page]) -> String {
        let words = self.words;
        let mut script = String::from("window.toolcatIndex = [\n");
        for (group, entries) in &self.groups {
            for Entry { tool, text } in entries {
                let mut more = vec![words.title_or(tool.title.as_ref(), ""), group];
                more.extend(tool.content.uri.as_deref());
                for schema in tool.schemas() {
                    for (name, field) in schema.map("properties") {
                        more.push(name);
                        more.extend(field.text("description").map(|text| text.get(words.language)));
                    }
                }
                more.extend(tool.errors.iter().map(|error| words.catalog.error(*error).code.as_str()));
                push_row(
                    &mut script,
                    &[&(pages::tool_path(tool) + ".html"), tool.wire_name(), text, &more.join(" ")],
                );
            }
        }
        for &error in &self.public.errors {
            let code = &words.catalog.error(error).code;
            let address = format!("{ERRORS_AND_LIMITS}.html#{}", errors::anchor(code));
            push_row(
                &mut script,
                &[&address, code, &errors::summary(words.catalog, error, words.language), ""],
            );
        }
        for page in pages {
            let (mut address, mut name) = (format!("{}.html", page.path), page.title.clone());
            let mut text = String::new();
            let blocks = page.blocks.iter().flat_map(|block| match block {
                Block::Untranslated(blocks) => blocks.as_slice(),
                block => std::slice::from_ref(block),
            });
            for block in blocks {
                if let Block::Heading { level: 2.., id, text: heading } = block {
                    push_row(&mut script, &[&address, &name, text.trim(), &page.title]);
                    (address, name) = (format!("{}.html#{id}", page.path), String::new());
                    push_plain(&mut name, heading);
                    text.clear();
                } else {
                    push_text(&mut text, block);
                }
            }
            push_row(&mut script, &[&address, &name, text.trim(), &page.title]);
        }
        script + "];\n"
    }

    /// `base` leads to the language's folder.
    pub fn llms(&self, pages: &[Page], base: &str) -> String {
        let words = self.words;
        let base = encode_url(base);
        let markdown = |text: &str| Inline::text(text).markdown;
        let mut text = format!("# {}\n\n> {}\n", markdown(words.service()), markdown(&pages[0].summary));
        let heading = |text: &mut String, title: &str| text.extend(["\n## ", &markdown(title), "\n\n"]);
        let link = |text: &mut String, title: &str, path: &str, about: &str| {
            text.extend(["- [", &markdown(title), "](", &base, path, ".md): ", &markdown(about), "\n"]);
        };
        heading(&mut text, words.phrase("site.navigation"));
        for page in pages.iter().filter(|page| page.kind != PageKind::Type) {
            link(&mut text, &page.title, &page.path, &page.summary);
        }
        for (title, entries) in &self.groups {
            heading(&mut text, title);
            for entry in entries {
                let mut about = prose::summary(&entry.text);
                if entry.tool.planned {
                    about.extend([" ", words.phrase(&words.about(entry.tool.kind, "docs.planned.callout"))]);
                }
                if entry.tool.deprecated {
                    about.extend([" ", words.phrase(&words.about(entry.tool.kind, "sentence.deprecated"))]);
                }
                link(&mut text, &entry.tool.name, &pages::tool_path(entry.tool), &about);
            }
        }
        let locales = words.catalog.locales.iter().enumerate();
        for (nth, (at, locale)) in locales.filter(|(at, _)| *at != words.language).enumerate() {
            if nth == 0 {
                heading(&mut text, words.phrase("docs.language"));
            }
            let own = format!("{}/", words.locale.code);
            let root = base.strip_suffix(&own).unwrap_or("../");
            text.extend([
                "- [",
                &markdown(&language_name(words.catalog, at)),
                "](",
                root,
                &locale.code,
                "/llms.txt)\n",
            ]);
        }
        text
    }
}

/// The words of a block, but for the tables whose rows the index has already.
fn push_text(text: &mut String, block: &Block) {
    match block {
        Block::Paragraph(inline) | Block::Callout(inline) => push_plain(text, inline),
        Block::Quote(blocks) | Block::Untranslated(blocks) | Block::Split { main: blocks, .. } => {
            blocks.iter().for_each(|block| push_text(text, block));
        }
        Block::List { items, .. } => items.iter().flatten().for_each(|block| push_text(text, block)),
        Block::Table(table) if matches!(table.class, "plain" | "plans") => {
            table.rows.iter().flat_map(|row| &row.cells).for_each(|cell| push_plain(text, cell));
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

fn push_row(script: &mut String, strings: &[&str]) {
    script.push('[');
    for (at, string) in strings.iter().enumerate() {
        script.push_str(if at == 0 { "" } else { "," });
        push_string(script, string);
    }
    script.push_str("],\n");
}

/// A string literal, which is safe even where a tool puts the script inside a page.
fn push_string(script: &mut String, text: &str) {
    const ESCAPED: [bool; 256] = byte_set(b"\"\\<");
    script.push('"');
    let mut rest = text;
    loop {
        let (plain, special) = rest.split_at(scan(rest.as_bytes(), 0, &ESCAPED));
        script.push_str(plain);
        script.push_str(match special.as_bytes() {
            [] => return script.push('"'),
            [b'"', ..] => "\\\"",
            [b'\\', ..] => "\\\\",
            [b'<', ..] => "\\u003c",
            _ => " ",
        });
        rest = &special[1..];
    }
}
