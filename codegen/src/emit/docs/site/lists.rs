//! The files that list every tool, so that no page has to: the menu and `llms.txt`.

use toolcat_spec::Kind;

use super::script::{push_row, push_string};
use super::shell::language_name;
use crate::emit::docs::document::Page;
use crate::emit::docs::inline::{Inline, encode_url};
use crate::emit::docs::pages;
use crate::emit::docs::prose;
use crate::emit::docs::words::Words;
use crate::model::Tool;
use crate::model::public::Public;

/// The public tools in one language.
pub struct Tools<'a> {
    words: Words<'a>,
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
        Self { words, groups: groups.collect() }
    }

    /// It also has what the scripts need to know of the catalog, and their phrases.
    pub fn menu(&self, service: &str) -> String {
        let words = self.words;
        let mut script = ["window.toolcatMenu = {\nservice: ", service, ",\nwords: {\n"].concat();
        let phrases = |prefix: &str| words.locale.phrases.range(format!("{prefix}.")..format!("{prefix}/"));
        for (id, phrase) in phrases("site").chain(phrases("docs.effect")) {
            push_string(&mut script, id);
            script.push_str(": ");
            push_string(&mut script, phrase);
            script.push_str(",\n");
        }
        script.push_str("},\ngroups: [\n");
        for (title, entries) in &self.groups {
            script.push('[');
            push_string(&mut script, title);
            script.push_str(",[\n");
            for Entry { tool, .. } in entries {
                let title = words.tool_title(tool);
                push_row(&mut script, &[&pages::tool_path(tool), title, pages::effect_name(tool.effect)]);
            }
            script.push_str("]],\n");
        }
        script + "]};\n"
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
        for page in pages {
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
