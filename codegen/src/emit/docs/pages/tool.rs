//! The page of a tool, a resource or a prompt.

use toolcat_spec::locale::Arg;
use toolcat_spec::text::{cut, percent_encode};
use toolcat_spec::{Binding, Effect, Endpoint, Unmet};

use super::errors::{self, ErrorRows};
use super::{HOME, address, code, effect, tool_limits, tool_path};
use crate::emit::docs::document::{Block, Code, Page, PageKind};
use crate::emit::docs::examples::{self, Call, Failure};
use crate::emit::docs::inline::Inline;
use crate::emit::docs::types::TypePages;
use crate::emit::docs::words::{self, Words};
use crate::emit::docs::{fields, prose, sentences, snippets, try_it};
use crate::model::{Catalog, Text, Tool, public};

/// The most characters of a static text that a page shows.
const SHOWN_CHARS: usize = 4000;

/// What a tool's pages have in common, whatever their language.
pub struct ToolPage<'a> {
    tool: &'a Tool,
    /// The endpoints that serve it.
    endpoints: Vec<&'a Endpoint>,
    calls: Vec<Call<'a>>,
    /// For each call, the programs that make it.
    programs: Vec<Vec<Code>>,
    /// What the form that makes a call needs, if the page has one.
    try_it: Option<String>,
    failure: Failure,
    failure_key: String,
}

impl<'a> ToolPage<'a> {
    /// For the tool at this position in the catalog.
    pub fn new(catalog: &'a Catalog, endpoints: &[&'a Endpoint], at: usize) -> Self {
        let tool = &catalog.tools[at];
        let serving = public::serving(endpoints, at);
        let calls = examples::calls(catalog, tool);
        let has_token = catalog.site.access.unwrap_or_default().is_needed();
        let preludes =
            serving.first().map(|first| snippets::preludes(catalog, &address(catalog, first), has_token));
        let programs_of =
            |(at, call)| preludes.as_ref().map_or(Vec::new(), |all| programs(all, tool, call, at == 0));
        let example = calls.first().map(|call| &call.arguments);
        let can_try = !catalog.site.hides_try_it && !serving.is_empty();
        let failure = Failure::of(catalog, tool, example);
        Self {
            tool,
            try_it: can_try.then(|| try_it::call(catalog, tool, &serving, example)),
            endpoints: serving,
            programs: calls.iter().enumerate().map(programs_of).collect(),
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
        blocks.extend(self.try_it.clone().map(|call| Block::TryIt { call, warning: self.warning(words) }));
        blocks.extend([words.section(2, "result"), self.result(words, types)]);
        blocks.extend(self.questions(words, types));
        blocks.extend([words.section(2, "limits"), tool_limits::section(words, tool)]);
        blocks.extend([words.section(2, "errors"), self.errors(words, errors)]);
        let summary = prose::summary(&prose::plain(tool.description.get(words.language)));
        let (path, title) = (tool_path(tool), tool.wire_name().to_owned());
        Page { kind: PageKind::Tool, path, title, summary, parent: self.parent(words), blocks }
    }

    /// A link to the list that has it.
    fn parent(&self, words: Words<'_>) -> Inline {
        let (folder, home) = (self.tool.kind.folder(), ["../", HOME].concat());
        match self.tool.group.filter(|_| self.tool.kind.is_tool()).map(|group| &words.catalog.groups[group]) {
            Some(group) => Inline::text(words.title_or(group.title.as_ref(), &group.name))
                .linked_to(&format!("{home}.html?group={}#tools", percent_encode(&group.name))),
            None => words.label(&["docs.section.", folder].concat()).linked(&home, folder),
        }
    }

    /// What a reader must know before a call from the page. It is empty for a free read.
    fn warning(&self, words: Words<'_>) -> String {
        let effect = match self.tool.effect {
            Effect::Read => None,
            Effect::Write => Some(words.say("docs.try.write", &[])),
            Effect::Destructive => Some(words.say("docs.try.destructive", &[])),
        };
        let price = || sentences::with_price(words, self.tool, "docs.cost.price").text;
        Vec::from_iter(effect.into_iter().chain((self.tool.limits.cost.max > 0).then(price))).join(" ")
    }

    fn facts(&self, words: Words<'_>) -> Block {
        let (tool, catalog) = (self.tool, words.catalog);
        let mut facts = vec![(words.label("docs.effect"), effect(words, tool.effect))];
        facts.extend(tool_limits::facts(words, tool));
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
        if !self.endpoints.is_empty() {
            let paths = self.endpoints.iter().map(|endpoint| Inline::code(&endpoint.path));
            facts.push((words.label("docs.section.endpoints"), Inline::join(paths, ", ")));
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
            tool_limits::annotate_page_size(words, self.tool, fields);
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
        for (call, programs) in self.calls.iter().zip(&self.programs) {
            aside.extend(subtitle(words, call.title));
            let request = code(words.label("docs.example.request"), "json", call.request.clone());
            aside.push(match &programs[..] {
                [] => Block::Code(request),
                _ => Block::Tabs([request].into_iter().chain(programs.iter().cloned()).collect()),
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
                Block::Quote(vec![Block::Paragraph(errors::template(words, &question.message, &|name| {
                    Inline::code(&["<", name, ">"].concat())
                }))]),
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

    fn errors(&self, words: Words<'_>, rows: &ErrorRows) -> Block {
        let example = code(
            words.label("docs.example.error"),
            "json",
            rows.example(words, &self.failure, &self.failure_key),
        );
        let mut main =
            Vec::from_iter((!self.tool.kind.is_tool()).then(|| words.paragraph("docs.errors.other")));
        main.extend(rows.of_tool(words, self.tool));
        Block::Split { main, aside: vec![Block::Code(example)] }
    }
}

/// The programs that make a call. Those for the SDKs are long, so only the first example has them.
fn programs(
    [for_curl, for_typescript, for_python]: &[String; 3],
    tool: &Tool,
    call: &Call<'_>,
    is_first: bool,
) -> Vec<Code> {
    let [shell, typescript, python] = snippets::LANGUAGES;
    let program = |name, language, text| code(Inline::text(name), language, text);
    let curl =
        snippets::curl(for_curl, tool, &call.params).map(|text| code(Inline::code("curl"), shell, text));
    let mut programs = Vec::from_iter(curl);
    if is_first {
        programs.extend([
            Code {
                note: Inline::code("npm install @modelcontextprotocol/client"),
                ..program("TypeScript", typescript, snippets::typescript(for_typescript, tool, &call.request))
            },
            Code {
                note: Inline::code("pip install 'mcp>=2'"),
                ..program("Python", python, snippets::python(for_python, tool, &call.params))
            },
        ]);
    }
    programs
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
