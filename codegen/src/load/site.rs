//! The `site` key of `catalog.yaml`, and the `site/` folder: guides, release notes, assets and templates.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use pulldown_cmark::{Event, HeadingLevel, Parser, Tag};

use super::files::Files;
use super::reader::{Reader, listed, one_or_many, shortened};
use crate::keys;
use crate::model::{Guide, SignIn, Site, Template, Text};
use crate::source::{Sources, Span};
use crate::yaml::Node;

const FOLDERS: [&str; 4] = ["assets", "changes", "guides", "templates"];

/// The file of a guide in one language.
pub(super) struct GuideFile {
    pub language: usize,
    pub span: Span,
}

impl Files<'_> {
    /// The site's settings, and the files whose links can be checked only against the whole catalog.
    pub(super) fn site(
        &mut self,
        reader: &mut Reader,
        node: Option<&Node>,
    ) -> (Site, Vec<(String, GuideFile)>) {
        let mut site = Site::default();
        let (mut guide_files, mut release_files) = (Vec::new(), Vec::new());
        for path in self.folder.list("site", &mut self.sources, &mut reader.diagnostics) {
            match path["site/".len()..].split_once('/') {
                Some(("assets", name)) => {
                    site.assets.extend(self.asset(reader, &path).map(|b| (name.into(), b)))
                }
                Some(("templates", name)) => {
                    let Some(span) = self.read_text(reader, &path) else { continue };
                    let source = self.sources.get(span.file).text.replace("\r\n", "\n");
                    site.templates.push(Template { name: name.to_owned(), source, span });
                }
                Some(("guides", name)) => guide_files.extend(self.guide(reader, &path, "guides", name)),
                Some(("changes", name)) => release_files.extend(self.guide(reader, &path, "changes", name)),
                other => {
                    let span = self.folder.whole_file(&path, &mut self.sources);
                    let help = format!("move it into one of {} under `site/`", listed(&FOLDERS));
                    reader.error("misplaced-file", span, "this file is no part of the site").suggest(
                        other.map_or("", |(folder, _)| folder),
                        FOLDERS,
                        help,
                    );
                }
            }
        }
        site.guides = guides(reader, &self.sources, "guides", &guide_files);
        site.changes = guides(reader, &self.sources, "changes", &release_files);
        site.changes.sort_by_cached_key(|release| Reverse(version_order(&release.name)));
        if let Some(fields) = node.and_then(|node| reader.fields(node, "`site`", keys::SITE)) {
            site.url =
                reader.optional(&fields, "url", Reader::url).map(|url| url.trim_end_matches('/').into());
            site.token_url = reader.optional(&fields, "token_url", Reader::url);
            site.accent = reader.optional(&fields, "accent", colour);
            site.accent_dark = reader.optional(&fields, "accent_dark", colour);
            site.shared_limits = reader.optional(&fields, "shared_limits", Reader::boolean) == Some(true);
            site.logo = reader.optional(&fields, "logo", |reader, node| logo(reader, node, &site));
            site.logo_dark = reader.optional(&fields, "logo_dark", |reader, node| logo(reader, node, &site));
            site.hides_try_it = reader.optional(&fields, "try_it", Reader::boolean) == Some(false);
            site.access = site.token_url.is_some().then_some(SignIn { tokens: true, oauth: false });
            if let Some(node) = fields.get("access") {
                let ways = [("token", (true, false)), ("oauth", (false, true)), ("open", (false, false))];
                let ways = one_or_many(Some(node)).iter().filter_map(|way| reader.choice(way, &ways));
                let (tokens, oauth) = ways.fold((false, false), |all, way| (all.0 || way.0, all.1 || way.1));
                site.access = Some(SignIn { tokens, oauth });
            }
            order_guides(reader, fields.get("guides"), &mut site.guides);
        }
        (site, guide_files)
    }

    fn asset(&mut self, reader: &mut Reader, path: &str) -> Option<Vec<u8>> {
        let report = |error| self.folder.report(path, &error, &mut self.sources, &mut reader.diagnostics);
        self.folder.bytes(path).map_err(report).ok()
    }

    /// Reads a file into the sources, and gives the span of its first line.
    fn read_text(&mut self, reader: &mut Reader, path: &str) -> Option<Span> {
        let file = self.folder.read(path, &mut self.sources, &mut reader.diagnostics)?;
        Some(Span { file, start: 0, end: self.sources.get(file).text.find(['\r', '\n']).unwrap_or(0) })
    }

    /// `name` is the rest of the path after `folder`: a language's folder, and a file in it.
    fn guide(
        &mut self,
        reader: &mut Reader,
        path: &str,
        folder: &str,
        name: &str,
    ) -> Option<(String, GuideFile)> {
        let lower = name.to_ascii_lowercase();
        let parts = lower.strip_suffix(".md").and_then(|name| name.split_once('/'));
        let Some((language, name)) = parts else {
            let span = self.folder.whole_file(path, &mut self.sources);
            let help = format!("name it `site/{folder}/<language>/<name>.md`; images go in `site/assets/`");
            reader.error("misplaced-file", span, "this file is not read as a guide").help(help);
            return None;
        };
        let span = self.read_text(reader, path)?;
        let language = reader.language_position(language, span)?;
        if !starts_with_title(&self.sources.get(span.file).text) {
            reader
                .error("missing-title", span, "a guide starts with its title")
                .help("add a first line such as `# Quick start`");
        }
        (folder == "changes" || reader.check_name(name, span, "a guide", "_-"))
            .then(|| (name.to_owned(), GuideFile { language, span }))
    }
}

fn starts_with_title(markdown: &str) -> bool {
    let mut events = Parser::new_ext(markdown, Guide::MARKDOWN);
    matches!(events.next(), Some(Event::Start(Tag::Heading { level: HeadingLevel::H1, .. })))
        && !matches!(events.next(), Some(Event::End(_)))
}

/// Orders versions as semver does: by their numbers, and `1.0-beta` before `1.0`.
fn version_order(version: &str) -> (Vec<u64>, bool, Vec<u64>) {
    let numbers =
        |text: &str| text.split(|c: char| !c.is_ascii_digit()).filter_map(|part| part.parse().ok()).collect();
    // A hyphen before a digit is that of a date.
    let label = version.match_indices('-').find(|(at, _)| version[at + 1..].starts_with(char::is_alphabetic));
    let (release, label) = version.split_at(label.map_or(version.len(), |(at, _)| at));
    (numbers(release), label.is_empty(), numbers(label))
}

fn guides(reader: &mut Reader, sources: &Sources, folder: &str, files: &[(String, GuideFile)]) -> Vec<Guide> {
    let mut by_name: BTreeMap<&str, Vec<Option<Span>>> = BTreeMap::new();
    for (name, file) in files {
        let spans = by_name.entry(name).or_insert_with(|| vec![None; reader.languages.len()]);
        if let Some(other) = spans[file.language].replace(file.span) {
            reader
                .error("duplicate-name", file.span, format!("two guides are named `{name}`"))
                .related(other, "the other one")
                .help("rename one of them; letter case alone does not tell names apart");
        }
    }
    let text = |span: Span| sources.get(span.file).text.replace("\r\n", "\n").replace('\r', "\n");
    let guide = |(name, spans): (&str, Vec<Option<Span>>)| {
        let Some(span) = spans[0] else {
            let path = format!("site/{folder}/{}/{name}.md", reader.languages[0]);
            let message = format!("the guide `{name}` is not written in the source language");
            reader
                .error("missing-language", spans.into_iter().flatten().next()?, message)
                .help(format!("add `{path}`"));
            return None;
        };
        let translations = spans[1..].iter().map(|span| span.map(text)).collect();
        Some(Guide {
            name: name.to_owned(),
            text: Text { span: Some(span), source: text(span), translations },
        })
    };
    by_name.into_iter().filter_map(guide).collect()
}

/// Puts the guides that are listed first, in that order.
fn order_guides(reader: &mut Reader, node: Option<&Node>, guides: &mut [Guide]) {
    let mut order = Vec::new();
    for item in one_or_many(node) {
        let Some(name) = reader.string(item) else { continue };
        let names = || guides.iter().map(|guide| guide.name.as_str());
        if !names().any(|known| known.eq_ignore_ascii_case(&name)) {
            let help = format!("add `site/guides/{}/{}.md`", reader.languages[0], shortened(&name));
            let message = format!("there is no guide `{}`", shortened(&name));
            reader.error("unknown-guide", item.span, message).suggest(&name, names(), help);
        }
        order.push(name.to_ascii_lowercase());
    }
    guides.sort_by_key(|guide| order.iter().position(|name| *name == guide.name).unwrap_or(usize::MAX));
}

fn logo(reader: &mut Reader, node: &Node, site: &Site) -> Option<String> {
    let written = reader.string(node)?;
    let name = written.trim_start_matches("site/").trim_start_matches("assets/");
    let names = || site.assets.iter().map(|asset| asset.0.as_str());
    if !names().any(|known| known == name) {
        let message = format!("there is no file `{}` in `site/assets/`", shortened(name));
        let help = "put the image there; the site loads nothing from elsewhere";
        reader.error("unknown-file", node.span, message).suggest(name, names(), help);
    }
    Some(name.to_owned())
}

fn colour(reader: &mut Reader, node: &Node) -> Option<String> {
    let digits = node.text().and_then(|text| text.trim().strip_prefix('#'));
    let digits = digits
        .filter(|digits| matches!(digits.len(), 3 | 6) && digits.bytes().all(|b| b.is_ascii_hexdigit()));
    digits.map(|digits| format!("#{}", digits.to_ascii_lowercase())).or_else(|| {
        reader.expected(
            node,
            "a colour",
            "write one such as `\"#0a66c2\"`, in quotes, as `#` starts a comment",
        )
    })
}
