//! Each kind of page, as a document.

mod access;
mod billing;
mod connect;
pub mod errors;
pub mod guide;
pub mod home;
mod limits;
pub mod tool;

use toolcat_spec::locale::Arg;
use toolcat_spec::{Effect, Endpoint, Scope};

use super::document::{Block, Code, Page, PageKind, Row, Table};
use super::fields;
use super::inline::Inline;
use super::sentences;
use super::types::TypePages;
use super::words::{self, Words};
use crate::model::public::Public;
use crate::model::{Catalog, Tool, TypeId};

pub const HOME: &str = "index";
pub const ERRORS_AND_LIMITS: &str = "errors-and-limits";

/// What the docs say in place of the address of a catalog that has no `url`.
const PLACEHOLDER_URL: &str = "https://example.com";

pub fn errors_and_limits(words: Words<'_>, public: &Public<'_>) -> Page {
    let title = words.phrase("docs.errors_and_limits");
    let summary = words.say("docs.errors_and_limits.intro", &[]);
    let mut blocks = vec![Block::title(Inline::text(title)), Block::Paragraph(Inline::text(&summary))];
    errors::sections(words, public, &mut blocks);
    limits::sections(words, public, &mut blocks);
    billing::section(words, public, &mut blocks);
    access::sections(words, public, &mut blocks);
    let path = ERRORS_AND_LIMITS.to_owned();
    Page { kind: PageKind::ErrorsAndLimits, path, title: title.to_owned(), summary, blocks }
}

/// The page of a type that is too large to unfold where it is used.
pub fn large_type(words: Words<'_>, types: &TypePages<'_>, id: TypeId) -> Option<Page> {
    let path = types.path(id)?.to_owned();
    let def = words.catalog.type_def(id);
    let summary = words.say("docs.type.intro", &[]);
    let mut blocks = vec![Block::title(Inline::code(&def.name)), Block::Paragraph(Inline::text(&summary))];
    blocks.extend(fields::blocks(words, types, &def.schema, "fields"));
    Some(Page { kind: PageKind::Type, path, title: def.name.clone(), summary, blocks })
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
    let (id, class) = match effect {
        Effect::Read => ("docs.effect.read", "class=\"badge read\""),
        Effect::Write => ("docs.effect.write", "class=\"badge write\""),
        Effect::Destructive => ("docs.effect.destructive", "class=\"badge destructive\""),
    };
    words.label(id).in_span(class)
}

/// The sentence for a tool that these endpoints alone serve.
fn only_on(words: Words<'_>, tool: &Tool, endpoints: &[&Endpoint]) -> Option<String> {
    (!endpoints.is_empty()).then(|| {
        let paths = words.all_of(endpoints.iter().map(|endpoint| words::code(&endpoint.path)));
        words.say(&words.about(tool.kind, "docs.only_on"), &[("paths", Arg::Text(&paths))])
    })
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

/// "Free", "2 credits" or "Up to 101 credits".
fn cost(words: Words<'_>, tool: &Tool) -> Inline {
    let cost = tool.limits.cost;
    let credits = Arg::Count(cost.max, "credit");
    match cost.max {
        0 => words.label("docs.free"),
        max if tool.limits.variants().all(|limits| limits.cost.base == max) => {
            Inline::text(&words.locale.format(credits, None))
        }
        _ => words.line("docs.cost.up_to", &[("credits", credits)]),
    }
}

fn table<R: Into<Row>>(words: Words<'_>, head: &[&str], rows: impl IntoIterator<Item = R>) -> Block {
    let rows = rows.into_iter().map(Into::into).collect();
    Block::Table(Table { class: "plain", head: words.labels(head), rows })
}

fn code(caption: Inline, language: &str, text: String) -> Code {
    Code { caption, language: language.to_owned(), text }
}
