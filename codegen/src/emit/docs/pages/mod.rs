//! Each kind of page, as a document.

pub mod access;
mod billing;
pub mod connect;
pub mod errors;
pub mod guide;
pub mod home;
mod limits;
mod plans;
mod retries;
pub mod tool;
mod tool_limits;
pub mod type_page;

use toolcat_spec::locale::Arg;
use toolcat_spec::{Effect, Endpoint, Scope};

use super::document::{Block, Code, Page, PageKind, Row, Table};
use super::inline::Inline;
use super::sentences;
use super::words::Words;
use crate::model::public::Public;
use crate::model::{Catalog, Tool};

pub const CHANGES: &str = "changes";
pub const HOME: &str = "index";
pub const ERRORS_AND_LIMITS: &str = "errors-and-limits";

/// What the docs say in place of the address of a catalog that has no `url`.
pub const PLACEHOLDER_URL: &str = "https://example.com";

pub fn errors_and_limits(words: Words<'_>, public: &Public<'_>) -> Page {
    let title = words.phrase("docs.errors_and_limits");
    let summary = words.say("docs.errors_and_limits.intro", &[]);
    let mut blocks = vec![Block::title(Inline::text(title)), Block::Paragraph(Inline::text(&summary))];
    let mut rules = Vec::new();
    blocks.extend([words.section(2, "summary"), words.paragraph("docs.errors.summary")]);
    limits::summary(words, public, &mut blocks, &mut rules);
    billing::summary(words, public, &mut blocks, &mut rules);
    errors::sections(words, public, &mut blocks);
    blocks.push(Block::Heading { level: 2, id: "limits".into(), text: words.label("docs.limits.details") });
    blocks.extend((!rules.is_empty()).then(|| Block::bullets(rules)));
    limits::of_tools(words, public, &mut blocks);
    billing::tables(words, public, &mut blocks);
    blocks.push(access::sections(words, public, words.catalog.site.access));
    let (path, title) = (ERRORS_AND_LIMITS.to_owned(), title.to_owned());
    Page { kind: PageKind::ErrorsAndLimits, path, title, summary, parent: Inline::default(), blocks }
}

pub fn tool_path(tool: &Tool) -> String {
    [tool.kind.folder(), "/", tool.wire_name()].concat()
}

pub fn address(catalog: &Catalog, endpoint: &Endpoint) -> String {
    [catalog.url.as_deref().unwrap_or(PLACEHOLDER_URL), &endpoint.path].concat()
}

/// A link to a tool from a page in the language's own folder.
fn tool_link(tool: &Tool) -> Inline {
    Inline::code(tool.wire_name()).linked(&tool_path(tool), "")
}

fn effect(words: Words<'_>, effect: Effect) -> Inline {
    let name = effect_name(effect);
    words.label(&["docs.effect.", name].concat()).in_span(&["class=\"badge ", name, "\""].concat())
}

pub fn effect_name(effect: Effect) -> &'static str {
    match effect {
        Effect::Read => "read",
        Effect::Write => "write",
        Effect::Destructive => "destructive",
    }
}

/// "4 per account", "Unlimited", or those of each plan. A short form leaves out the usual scope.
fn calls_at_once(words: Words<'_>, tool: &Tool, is_long: bool) -> Inline {
    let say = |limits: &toolcat_spec::ToolLimits| {
        let Some(own) = &limits.concurrency else { return words.phrase("docs.unlimited").to_owned() };
        let lane = &words.catalog.policy.lanes[own.lane];
        let args = [("number", Arg::Number(lane.max.into())), ("scope", Arg::Text(words.scope(lane.per)))];
        if is_long || lane.per != Scope::Session {
            words.say("docs.scoped", &args)
        } else {
            words.number(lane.max.into())
        }
    };
    Inline::text(&sentences::on_plans(words, sentences::by_plan(words, tool, say)))
}

/// "Free", "From a quota", "2 credits" or "Up to 101 credits".
fn cost(words: Words<'_>, tool: &Tool) -> Inline {
    let cost = tool.limits.cost;
    let credits = Arg::Count(cost.max, "credit");
    match cost.max {
        0 if tool.limits.spends.is_empty() => words.label("docs.free"),
        0 => words.label("docs.cost.quota"),
        max if tool.limits.variants().all(|limits| limits.cost.base == max) => {
            Inline::text(&words.locale.format(credits, None))
        }
        _ => words.line("docs.cost.up_to", &[("credits", credits)]),
    }
}

fn table<R: Into<Row>>(words: Words<'_>, head: &[&str], rows: impl IntoIterator<Item = R>) -> Block {
    let rows = rows.into_iter().map(Into::into).collect();
    Block::Table(Table { class: "plain", head: words.labels(head), rows, ..Table::default() })
}

fn code(caption: Inline, language: &str, text: String) -> Code {
    Code { caption, language: language.to_owned(), text, ..Code::default() }
}
