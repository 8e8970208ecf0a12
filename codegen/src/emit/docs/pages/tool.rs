//! The page of a tool, a resource or a prompt.

use toolcat_spec::locale::Arg;
use toolcat_spec::text::cut;
use toolcat_spec::{Binding, Endpoint, Unmet};

use super::errors::{self, ErrorRows};
use super::{ERRORS_AND_LIMITS, address, calls_at_once, code, cost, effect, only_on, tool_path};
use crate::emit::docs::document::{Block, Page, PageKind};
use crate::emit::docs::examples::{self, Call, Failure};
use crate::emit::docs::inline::Inline;
use crate::emit::docs::sentences::{self, Extent};
use crate::emit::docs::types::TypePages;
use crate::emit::docs::words::{self, Words};
use crate::emit::docs::{fields, prose};
use crate::model::{Catalog, Text, Tool, public};

/// The most characters of a static text that a page shows.
const SHOWN_CHARS: usize = 4000;

/// What a tool's pages have in common, whatever their language.
pub struct ToolPage<'a> {
    tool: &'a Tool,
    /// The endpoints that serve it, unless all do.
    only_on: Vec<&'a Endpoint>,
    calls: Vec<Call<'a>>,
    failure: Failure,
    failure_key: String,
}

impl<'a> ToolPage<'a> {
    /// For the tool at this position in the catalog.
    pub fn new(catalog: &'a Catalog, endpoints: &[&'a Endpoint], at: usize) -> Self {
        let tool = &catalog.tools[at];
        let serving = public::serving(endpoints, at);
        let address = serving.first().map(|endpoint| address(catalog, endpoint));
        let calls = examples::calls(catalog, tool, address.as_deref());
        let failure = Failure::of(catalog, tool, calls.first().map(|call| &call.arguments));
        Self {
            tool,
            only_on: if serving.len() < endpoints.len() { serving } else { Vec::new() },
            failure_key: format!("{failure:?}"),
            failure,
            calls,
        }
    }

    pub fn page(&self, words: Words<'_>, types: &TypePages<'_>, errors: &ErrorRows) -> Page {
        let tool = self.tool;
        let mut blocks = vec![Block::title(Inline::code(tool.wire_name()))];
        blocks.extend(subtitle(words, tool.title.as_ref()));
        if tool.planned {
            blocks.push(Block::Callout(words.label(&words.about(tool.kind, "docs.planned.callout"))));
        }
        blocks
            .extend(sentences::deprecation(words, tool).map(|notice| Block::Callout(words.inline(&notice))));
        blocks.extend(words.prose(&tool.description));
        blocks.push(self.facts(words));
        blocks.extend([words.section(2, "arguments"), self.arguments(words, types)]);
        blocks.extend([words.section(2, "result"), self.result(words, types)]);
        blocks.extend(self.questions(words, types));
        blocks.extend([words.section(2, "limits"), self.limits(words)]);
        blocks.extend([words.section(2, "errors"), self.errors(words, errors)]);
        let summary = prose::summary(&prose::plain(tool.description.get(words.language)));
        Page { kind: PageKind::Tool, path: tool_path(tool), title: tool.wire_name().into(), summary, blocks }
    }

    fn facts(&self, words: Words<'_>) -> Block {
        let (tool, catalog) = (self.tool, words.catalog);
        let timeout = words.locale.format(Arg::Duration(tool.limits.timeout), None);
        let mut facts = vec![
            (words.label("docs.effect"), effect(words, tool.effect)),
            (words.label("docs.cost"), cost(words, tool)),
            (words.label("docs.concurrency"), calls_at_once(words, tool, true)),
            (words.label("docs.time_limit"), Inline::text(&timeout)),
        ];
        if !tool.kind.is_tool() {
            let own = [("docs.uri", &tool.content.uri), ("docs.mime_type", &tool.content.mime_type)];
            facts.splice(
                ..1,
                own.into_iter()
                    .filter_map(|(id, text)| Some((words.label(id), Inline::code(text.as_ref()?)))),
            );
        }
        if !tool.limits.plans.is_empty() {
            let titles =
                tool.limits.plans.iter().map(|plan| Inline::text(sentences::plan_title(words, *plan)));
            facts.push((words.label("docs.tool_plans"), Inline::join(titles, ", ")));
        }
        if let Some(group) = tool.group.map(|group| &catalog.groups[group]) {
            facts.push((words.label("docs.group"), words.title(group.title.as_ref(), &group.name)));
        }
        if catalog.aliases_of(tool).next().is_some() {
            let aliases = catalog.aliases_of(tool).map(|alias| Inline::code(alias));
            facts.push((words.label("docs.aliases"), Inline::join(aliases, ", ")));
        }
        if !tool.scopes.is_empty() {
            let scopes = tool.scopes.iter().map(|scope| {
                // A scope that no public tool needs may be the staff's own.
                let is_public = |above: &&String| {
                    catalog.tools.iter().any(|tool| !tool.internal && tool.scopes.contains(above))
                };
                let broader = catalog.scopes.above(scope).filter(is_public);
                Inline::join(std::iter::once(scope).chain(broader).map(|scope| Inline::code(scope)), " / ")
            });
            facts.push((words.label("docs.scopes"), Inline::join(scopes, ", ")));
        }
        Block::Facts(facts)
    }

    fn arguments(&self, words: Words<'_>, types: &TypePages<'_>) -> Block {
        let mut main = fields::blocks(words, types, &self.tool.input, "input");
        if let Some(Block::Fields(fields)) = main.last_mut() {
            let optional: Vec<_> = fields.extract_if(.., |field| field.required != Some(true)).collect();
            fields.extend(optional);
        }
        if main.is_empty() {
            main.push(words.paragraph(&words.about(self.tool.kind, "docs.arguments.none")));
        }
        for requirement in &self.tool.limits.requires {
            let (id, code) = match requirement.otherwise {
                Unmet::Error(error) => ("docs.requires.error", &words.catalog.error(error).code),
                Unmet::Notice(notice) => ("docs.requires.notice", &words.catalog.notices[notice.0].code),
            };
            let inputs = words.any_of(requirement.any_of.iter().map(|name| words::code(name)));
            main.push(Block::Callout(
                words.line(id, &[("inputs", Arg::Text(&inputs)), ("code", Arg::Text(code))]),
            ));
        }
        let mut aside = Vec::new();
        for call in &self.calls {
            aside.extend(subtitle(words, call.title));
            let request = code(words.label("docs.example.request"), "json", call.request.clone());
            aside.push(match &call.curl {
                Some(curl) => Block::Tabs(vec![request, code(Inline::code("curl"), "sh", curl.clone())]),
                None => Block::Code(request),
            });
            aside.extend(call.made_request.then(|| words.paragraph("docs.example.made")));
        }
        Block::Split { main, aside }
    }

    fn result(&self, words: Words<'_>, types: &TypePages<'_>) -> Block {
        let (mut main, language) = match &self.tool.output {
            Some(output) => {
                let mut main = vec![words.paragraph(&words.about(self.tool.kind, "docs.result.structured"))];
                main.extend(fields::blocks(words, types, output, "output"));
                (main, "json")
            }
            None if self.tool.binding == Binding::JobGet => {
                (vec![words.paragraph("docs.result.job")], "text")
            }
            None => {
                let id = ["docs.result.content", "docs.result.resource", "docs.result.prompt"]
                    [self.tool.kind as usize];
                (vec![words.paragraph(id)], "text")
            }
        };
        main.extend(self.tool.key_span("ui").map(|_| words.paragraph("docs.result.app")));
        let mut aside = Vec::new();
        if let Some(text) = self.tool.content.text().filter(|_| is_free_for_all(self.tool)) {
            let whole = text.get(words.language);
            // As a client gets it, but for the arguments.
            let filled = self.tool.content.template().map(|_| words.locale.fill(whole, &[]));
            let whole = filled.as_deref().unwrap_or(whole);
            let caption = words.marked(text, words.label("docs.example.result"));
            aside.push(Block::Code(code(caption, "text", cut(whole.trim_end(), SHOWN_CHARS).into_owned())));
        }
        for call in &self.calls {
            let Some(result) = &call.result else { continue };
            aside.extend(subtitle(words, call.title));
            aside.push(Block::Code(code(words.label("docs.example.result"), language, result.clone())));
            aside.extend(call.made_result.then(|| words.paragraph("docs.example.made")));
        }
        Block::Split { main, aside }
    }

    fn questions(&self, words: Words<'_>, types: &TypePages<'_>) -> Vec<Block> {
        let mut main = Vec::new();
        for question in &self.tool.questions {
            let id = match (question.is_confirmation(), &question.url) {
                (true, _) => "docs.question.confirm",
                (_, Some(_)) => "docs.question.page",
                (_, None) => "docs.question.form",
            };
            main.extend([
                words.paragraph(id),
                Block::Quote(vec![Block::Paragraph(errors::template(words, &question.message))]),
            ]);
            let anchor = ["ask-", &question.name].concat();
            main.extend(question.form.iter().flat_map(|form| fields::blocks(words, types, form, &anchor)));
        }
        if main.is_empty() {
            main
        } else {
            vec![words.section(2, "questions"), Block::Split { main, aside: Vec::new() }]
        }
    }

    fn limits(&self, words: Words<'_>) -> Block {
        let price = sentences::price(words, self.tool);
        let text = match self.tool.limits.cost.max {
            0 => words.say("docs.cost.none", &[]),
            _ => words.say("docs.cost.price", &[("price", Arg::Text(&price.text))]),
        };
        let mut all = vec![words::Sentence { text, ..price }];
        all.extend(sentences::limits(words, self.tool, Extent::Everything));
        all.extend(only_on(words, self.tool, &self.only_on).map(Into::into));
        let more = words.label("docs.limits.more").linked(&["../", ERRORS_AND_LIMITS].concat(), "limits");
        let list = Block::bullets(all.iter().map(|sentence| words.inline(sentence)));
        Block::Split { main: vec![list, Block::Paragraph(more)], aside: Vec::new() }
    }

    fn errors(&self, words: Words<'_>, rows: &ErrorRows) -> Block {
        let example = code(
            words.label("docs.example.error"),
            "json",
            rows.example(words, &self.failure, &self.failure_key),
        );
        let mut main =
            Vec::from_iter((!self.tool.kind.is_tool()).then(|| words.paragraph("docs.errors.other")));
        main.extend(rows.of_tool(words, public::own_errors(words.catalog, self.tool)));
        Block::Split { main, aside: vec![Block::Code(example)] }
    }
}

/// Whether any caller can read it. The docs are public, and must not give away what is sold or guarded.
fn is_free_for_all(Tool { scopes, guards, limits, .. }: &Tool) -> bool {
    scopes.is_empty()
        && guards.is_empty()
        && limits.plans.is_empty()
        && limits.spends.is_empty()
        && limits.cost.max == 0
}

fn subtitle(words: Words<'_>, title: Option<&Text>) -> Option<Block> {
    title.map(|_| Block::Paragraph(words.title(title, "").styled("**", "strong")))
}
