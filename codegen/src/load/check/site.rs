//! Checks the author's templates and guides by rendering them: the one place where loading calls an emitter.

use std::collections::HashMap;

use crate::emit::docs::{self, authored};
use crate::load::reader::{Reader, listed, shortened};
use crate::load::site::GuideFile;
use crate::model::Catalog;
use crate::source::{Sources, Span};

/// Holds that the templates render and that guides link only to what is published. The catalog must
/// be sound.
pub(in crate::load) fn check(
    reader: &mut Reader,
    sources: &Sources,
    catalog: &Catalog,
    guides: &[(String, GuideFile)],
) {
    if let Some(first) = catalog.site.templates.first()
        && let Err(error) = docs::try_templates(catalog)
    {
        let mut cause = &error;
        while let Some(inner) = std::error::Error::source(cause).and_then(|inner| inner.downcast_ref()) {
            cause = inner;
        }
        let own = catalog.site.templates.iter().find(|template| Some(template.name.as_str()) == cause.name());
        let span = own.map_or(first.span, |template| line(sources, template.span, cause.line().unwrap_or(1)));
        let detail = cause.detail().map(|detail| format!(": {detail}")).unwrap_or_default();
        reader
            .error("invalid-template", span, format!("this template cannot be rendered: {}{detail}", cause.kind()))
            .help("templates can use `page`, `site`, `language`, `languages`, `guides`, `words`, `root` and `home`");
    }
    for template in
        catalog.site.templates.iter().filter(|template| !authored::is_used(template, &catalog.site))
    {
        let names = authored::template_names();
        let help = format!("name it one of {}, or include it from one of those", listed(&names));
        reader.error("misplaced-file", template.span, "no page uses this template").suggest(
            &template.name,
            names,
            help,
        );
    }

    let published = authored::Published::new(catalog);
    let mut targets = HashMap::new();
    for (name, file) in guides {
        // The Markdown reader ends no line at a lone carriage return. Every byte keeps its place.
        let text = sources.get(file.span.file).text.replace("\r\n", " \n").replace('\r', "\n");
        for (range, url) in authored::relative_links(&text) {
            let span = Span { start: range.start, end: range.end, ..file.span };
            let (path, anchor) = authored::resolve(name, &url);
            let target = targets
                .entry((path, file.language))
                .or_insert_with_key(|(path, language)| published.anchors_at(*language, path));
            let url = shortened(&url);
            match target {
                None => {
                    let help = "link to `other-guide.md`, `../tools/<name>.md`, `../index.md`, \
                                `../errors-and-limits.md` or `../../assets/<file>`";
                    reader.error("dead-link", span, format!("nothing is published at `{url}`")).help(help);
                }
                Some(anchors) if !anchor.is_empty() && !anchors.contains(&anchor) => {
                    let help = "open that page and copy the link of a heading or a field";
                    let known = reader.candidates(anchors.iter().map(String::as_str));
                    reader
                        .error("dead-link", span, format!("`{url}` names no place on its page"))
                        .suggest(&anchor, known, help);
                }
                Some(_) => {}
            }
        }
    }
}

/// The line of a file with this number, from 1.
fn line(sources: &Sources, file: Span, number: usize) -> Span {
    let mut lines = sources.get(file.file).text.split_inclusive('\n');
    let start = lines.by_ref().take(number.saturating_sub(1)).map(str::len).sum();
    Span { start, end: start + lines.next().map_or(0, |line| line.trim_end().len()), ..file }
}
