//! The front page: what the service is, how to connect, and the table of its tools.

use toolcat_spec::Kind;
use toolcat_spec::locale::Arg;

use super::{ERRORS_AND_LIMITS, HOME, calls_at_once, connect, cost, effect, tool_link};
use crate::emit::docs::document::{Block, Page, PageKind, Row, Table};
use crate::emit::docs::inline::{Inline, escaped};
use crate::emit::docs::prose;
use crate::emit::docs::words::Words;
use crate::model::public::Public;
use crate::model::{Group, Tool};

pub fn page(words: Words<'_>, public: &Public<'_>) -> Page {
    let catalog = words.catalog;
    let intro = words
        .say("docs.home.intro", &[("tools", Arg::Count(public.of_kind(Kind::Tool).count() as u64, "tool"))]);
    let mut blocks = vec![Block::title(Inline::text(words.service()))];
    blocks.extend(catalog.description.iter().flat_map(|text| words.prose(text)));
    blocks.push(Block::Paragraph(Inline::text(&intro)));
    let guides = catalog.site.guides.iter().map(|guide| {
        let title = Inline::text(&super::guide::title(words, guide));
        words.marked(&guide.text, title.linked(&super::guide::path(guide), ""))
    });
    let errors = words.label("docs.errors_and_limits").linked(ERRORS_AND_LIMITS, "");
    let tools = words.label("docs.section.tools").linked("", "tools");
    let others =
        [Kind::Resource, Kind::Prompt].into_iter().filter(|kind| public.of_kind(*kind).next().is_some());
    let links = others
        .clone()
        .map(|kind| words.label(&["docs.section.", kind.folder()].concat()).linked("", kind.folder()));
    blocks.push(Block::Links([tools].into_iter().chain(links).chain([errors]).chain(guides).collect()));
    blocks.extend(connect::section(words, catalog.site.access, catalog.url.is_some()));

    blocks.push(words.section(2, "tools"));
    let groups: Vec<_> = public.groups.iter().map(|group| &catalog.groups[*group]).collect();
    if public.any_tool(|tool| tool.limits.concurrency.is_some()) {
        blocks.push(words.paragraph("docs.home.concurrency"));
    }
    blocks.push(tool_table(words, public));
    if groups.iter().any(|group| group.description.is_some()) {
        blocks.push(words.section(2, "groups"));
        let row = |group: &&Group| {
            let about = group.description.as_ref().map(|text| words.cell(&words.prose(text)));
            vec![words.title(group.title.as_ref(), &group.name), about.unwrap_or_default()]
        };
        blocks.push(super::table(words, &["docs.group", "docs.description"], groups.iter().map(row)));
    }
    for kind in others {
        let row = |tool: &Tool| {
            let uri = tool.content.uri.as_ref().map(|uri| Inline::code(uri));
            Vec::from_iter(
                [name(words, tool)].into_iter().chain(uri).chain([about(words, tool), cost(words, tool)]),
            )
        };
        let mut head = vec!["docs.name", "docs.uri", "docs.description", "docs.cost"];
        head.retain(|id| kind == Kind::Resource || *id != "docs.uri");
        blocks.extend([
            words.section(2, kind.folder()),
            super::table(words, &head, public.of_kind(kind).map(row)),
        ]);
    }

    let about =
        catalog.description.as_ref().map(|text| prose::summary(&prose::plain(text.get(words.language))));
    let (path, title) = (HOME.to_owned(), words.service().to_owned());
    Page {
        kind: PageKind::Home,
        path,
        title,
        summary: about.unwrap_or(intro),
        parent: Inline::default(),
        blocks,
    }
}

fn tool_table(words: Words<'_>, public: &Public<'_>) -> Block {
    let grouped = !public.groups.is_empty();
    let mut head = vec!["docs.tool", "docs.description", "docs.effect", "docs.cost", "docs.concurrency"];
    if grouped {
        head.insert(2, "docs.group");
    }
    let row = |tool: &Tool| {
        let lane = tool.limits.concurrency.as_ref().map(|c| &words.catalog.policy.lanes[c.lane]);
        let concurrency = calls_at_once(words, tool, false);
        let most = lane.map_or(u32::MAX, |lane| lane.max).into();
        let mut cells = vec![
            name(words, tool),
            about(words, tool),
            effect(words, tool.effect),
            cost(words, tool),
            concurrency,
        ];
        let mut ranks = vec![None, None, Some(tool.effect as u64), Some(tool.limits.cost.max), Some(most)];
        if grouped {
            let group = tool.group.map(|group| &words.catalog.groups[group]);
            let key = |group: &Group| format!("data-key=\"{}\"", escaped(&group.name));
            let title =
                group.map(|group| words.title(group.title.as_ref(), &group.name).in_span(&key(group)));
            cells.insert(2, title.unwrap_or_else(|| words.label("docs.ungrouped")));
            ranks.insert(2, None);
        }
        Row { id: String::new(), ranks, cells }
    };
    let rows = public.of_kind(Kind::Tool).map(row).collect();
    Block::Table(Table { class: "tools", head: words.labels(&head), rows, ..Table::default() })
}

fn name(words: Words<'_>, tool: &Tool) -> Inline {
    let mut name = tool_link(tool);
    if tool.planned {
        name.push_text(" ");
        name.push(&words.label("docs.planned").in_span("class=\"badge planned\""));
    }
    if tool.deprecated {
        name.push_text(" ");
        name.push(&words.label("docs.deprecated").in_span("class=\"badge\""));
    }
    name
}

/// The site's table is for skimming, and the Markdown one for reading without a click.
fn about(words: Words<'_>, tool: &Tool) -> Inline {
    let text = tool.description.get(words.language);
    let whole = words.cell(&prose::description(text));
    let html = if text.len() > prose::SUMMARY_LEN || whole.html.contains("<br>") {
        Inline::text(&prose::summary(&prose::plain(text))).html
    } else {
        whole.html
    };
    words.marked(&tool.description, Inline { markdown: whole.markdown, html })
}
