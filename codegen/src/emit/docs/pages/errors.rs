//! The error object, the table of codes, and notices.

use std::collections::{BTreeSet, HashMap};
use std::sync::Mutex;

use toolcat_spec::envelope::{COMMON_DETAILS, ERROR_FIELDS};
use toolcat_spec::locale::{Arg, Piece, pieces};
use toolcat_spec::{Builtin, ErrorId, Unmet};

use super::retries::{self, Limits};
use super::{ERRORS_AND_LIMITS, code, table, tool_link};
use crate::emit::docs::document::{Block, Row, Table};
use crate::emit::docs::examples::{self, Failure};
use crate::emit::docs::inline::Inline;
use crate::emit::docs::prose;
use crate::emit::docs::words::{self, Words};
use crate::model::public::{self, Public};
use crate::model::{Catalog, ErrorDef, Text, Tool};

/// The anchor of an error's row.
pub fn anchor(code: &str) -> String {
    ["error-", code].concat()
}

/// The rows that tools' pages show of errors, made once for a language.
pub struct ErrorRows {
    /// The link to each error, and its meaning.
    rows: Vec<(Inline, Inline)>,
    common: BTreeSet<ErrorId>,
    common_sentence: Inline,
    /// Each example error so far, by its failure's key. Most tools share theirs with many others.
    examples: Mutex<HashMap<String, String>>,
}

impl ErrorRows {
    pub fn new(words: Words<'_>) -> Self {
        let page = ["../", ERRORS_AND_LIMITS].concat();
        let link = |def: &ErrorDef| Inline::code(&def.code).linked(&page, &anchor(&def.code));
        let row = |def: &ErrorDef| (link(def), meaning(words, def));
        let common = public::common_errors(words.catalog);
        let links = Inline::join(common.iter().map(|error| link(words.catalog.error(*error))), ", ");
        let mut common_sentence = Inline::join([words.label("docs.errors.common"), links], ": ");
        common_sentence.push_text(".");
        Self {
            rows: words.catalog.errors.iter().map(row).collect(),
            common,
            common_sentence,
            examples: Mutex::default(),
        }
    }

    /// The error object of a failure, which `key` tells from all others.
    pub fn example(&self, words: Words<'_>, failure: &Failure, key: &str) -> String {
        let examples = || self.examples.lock().expect("nothing panics with the lock");
        if let Some(example) = examples().get(key) {
            return example.clone();
        }
        let example = failure.object(words);
        examples().insert(key.to_owned(), example.clone());
        example
    }

    /// A table of a tool's own errors, and a line for those of every tool.
    pub fn of_tool(&self, words: Words<'_>, tool: &Tool) -> Vec<Block> {
        let mut shown = Vec::new();
        for (at, error) in public::own_errors(words.catalog, tool).into_iter().enumerate() {
            if !shown.contains(&error) && (at == 0 || !self.common.contains(&error)) {
                shown.push(error);
            }
        }
        let (limits, is_priced) = (Limits::of(words, &[tool]), tool.limits.cost.max > 0);
        let row = |error: &ErrorId| {
            let (def, (link, mut about)) = (words.catalog.error(*error), self.rows[error.0].clone());
            if def.builtin.and_then(limit_section).is_some() {
                about = Inline::join([about, words.label("docs.section.limits").linked("", "limits")], " ");
            }
            cells(words, def, [link, limits.retry(*error, Some(tool)), about], is_priced).into()
        };
        vec![
            code_table(words, shown.iter().map(row).collect(), is_priced),
            Block::Paragraph(self.common_sentence.clone()),
        ]
    }
}

/// A row of a table of codes. Whether the call was billed is said only where calls have a price.
fn cells(
    words: Words<'_>,
    def: &ErrorDef,
    [code, retry, about]: [Inline; 3],
    is_priced: bool,
) -> Vec<Inline> {
    let billed = is_priced.then(|| retries::billed(words, def));
    [code, Inline::text(&def.http_status.to_string()), retry]
        .into_iter()
        .chain(billed)
        .chain([about])
        .collect()
}

fn code_table(words: Words<'_>, rows: Vec<Row>, is_priced: bool) -> Block {
    let mut head = vec![
        "docs.error.code",
        "docs.error.status",
        "docs.error.retry",
        "docs.error.billed",
        "docs.error.meaning",
    ];
    head.retain(|id| is_priced || *id != "docs.error.billed");
    Block::Table(Table { class: "codes", head: words.labels(&head), rows, ..Table::default() })
}

/// The section that states the limit behind a refusal.
fn limit_section(refusal: Builtin) -> Option<&'static str> {
    Some(match refusal {
        Builtin::SessionBusy | Builtin::AccountBusy => "concurrency",
        Builtin::RateLimited => "rates",
        Builtin::QuotaExceeded => "quotas",
        Builtin::InsufficientCredits => "billing",
        Builtin::PageTooDeep => "plans",
        Builtin::PlanRequired => "tool-limits",
        Builtin::Timeout | Builtin::WriteOutcomeUnknown => "time-limits",
        _ => return None,
    })
}

/// `blocks` has the summary already, whose sections the rows link to.
pub fn sections(words: Words<'_>, public: &Public<'_>, blocks: &mut Vec<Block>) {
    let catalog = words.catalog;
    let tools = public.tools.iter().map(|(_, tool)| *tool);
    let example =
        tools.min_by_key(|tool| tool.errors.is_empty()).map(|tool| Failure::of(catalog, tool, None));
    let example = example.unwrap_or_else(Failure::internal).object(words);
    let main = vec![words.paragraph("docs.errors.result"), words.paragraph("docs.errors.branch")];
    let aside = vec![Block::Code(code(words.label("docs.example.error"), "json", example))];
    blocks.extend([words.section(2, "errors"), Block::Split { main, aside }]);

    let is_priced = public.any_tool(|tool| tool.limits.cost.max > 0);
    let limits = Limits::of(words, &Vec::from_iter(public.tools.iter().map(|(_, tool)| *tool)));
    let has_section =
        |wanted: &str| blocks.iter().any(|block| matches!(block, Block::Heading { id, .. } if id == wanted));
    let row = |error: &ErrorId| {
        let def = catalog.error(*error);
        let mut about = meaning(words, def);
        if let Some(id) = def.builtin.and_then(limit_section) {
            // A limit that no summary states is that of a single tool.
            let id = if has_section(id) { id } else { "tool-limits" };
            about = Inline::join([about, words.label(&["docs.section.", id].concat()).linked("", id)], " ");
        }
        for (name, schema) in &def.details {
            let said = schema.text("description").map(|text| words.cell(&words.prose(text)));
            about.push_break();
            about.push(&Inline::join(
                [Inline::code(&["details.", name].concat())].into_iter().chain(said),
                ": ",
            ));
        }
        // toolcat's own hint for such an error says only when to retry.
        if def.hint.span.is_some() || !def.retryable {
            about.push_break();
            about.push(&error_text(words, &def.hint).in_span("class=\"quiet\""));
        }
        let cells =
            cells(words, def, [Inline::code(&def.code), limits.retry(*error, None), about], is_priced);
        Row { id: anchor(&def.code), ranks: Vec::new(), cells }
    };
    let codes = code_table(words, public.errors.iter().map(row).collect(), is_priced);
    blocks.extend([
        words.section(3, "error-codes"),
        codes,
        words.section(3, "error-object"),
        field_table(words, public),
    ]);
    notices(words, public, blocks);
}

fn field_table(words: Words<'_>, public: &Public<'_>) -> Block {
    let builtins = public.errors.iter().filter_map(|error| words.catalog.error(*error).builtin);
    let mut details = COMMON_DETAILS.to_vec();
    for detail in builtins.flat_map(|builtin| builtin.details()) {
        if !details.contains(detail) {
            details.push(detail);
        }
    }
    let top = ERROR_FIELDS
        .iter()
        .filter(|field| field.required || field.name == "hint" || details.contains(&field.name));
    let paths =
        top.map(|field| field.name.to_owned()).chain(details.iter().map(|name| format!("details.{name}")));
    let row = |path: String| Row {
        cells: vec![Inline::code(&path), words.label(&format!("docs.envelope.{path}"))],
        id: format!("field-{path}"),
        ranks: Vec::new(),
    };
    table(words, &["docs.field.name", "docs.error.meaning"], paths.map(row))
}

fn notices(words: Words<'_>, public: &Public<'_>, blocks: &mut Vec<Block>) {
    let mut users = vec![Vec::new(); words.catalog.notices.len()];
    for (_, tool) in &public.tools {
        for requirement in &tool.limits.requires {
            if let Unmet::Notice(notice) = requirement.otherwise {
                users[notice.0].push((*tool, &requirement.any_of));
            }
        }
    }
    if !public.notices.is_empty() {
        blocks.push(words.section(2, "notices"));
    }
    for &id in &public.notices {
        let (notice, users) = (&words.catalog.notices[id.0], &users[id.0]);
        let mut main =
            vec![Block::Paragraph(words.line("docs.notice", &[("code", Arg::Text(&notice.code))]))];
        if let Some(url) = notice.url.as_ref().filter(|url| prose::is_external(url)) {
            let link = Inline::text(url).linked_to(url);
            main.push(Block::Paragraph(Inline::join([words.label("docs.notice.page"), link], ": ")));
        }
        let rows = users.iter().map(|(tool, inputs)| {
            vec![
                tool_link(tool),
                Inline::sentence(&words.any_of(inputs.iter().map(|name| words::code(name)))),
            ]
        });
        main.push(table(words, &["docs.tool", "docs.notice.inputs"], rows));
        let example =
            code(words.label("docs.example.result"), "json", examples::notice(words, id, users[0].1));
        let id = format!("notice-{}", notice.code);
        blocks.push(Block::Heading { level: 3, id, text: Inline::code(&notice.code) });
        blocks.push(Block::Split { main, aside: vec![Block::Code(example)] });
    }
}

/// When an error happens.
fn meaning(words: Words<'_>, def: &ErrorDef) -> Inline {
    match &def.description {
        Some(text) => words.cell(&words.prose(text)),
        None => error_text(words, &def.message),
    }
}

/// The same as plain text, for the search index.
pub fn summary(catalog: &Catalog, error: ErrorId, language: usize) -> String {
    let def = catalog.error(error);
    match &def.description {
        Some(text) => prose::plain(text.get(language)),
        None => {
            let piece = |piece| match piece {
                Piece::Text(text) | Piece::Tool(text) => text,
                Piece::Placeholder { .. } => "…",
            };
            pieces(def.message.get(language)).map(piece).collect()
        }
    }
}

/// A message or a hint, which names the field of the error object that has each value.
fn error_text(words: Words<'_>, text: &Text) -> Inline {
    template(words, text, &|name| match name {
        "wait" => words.label("docs.error.seconds"),
        "inputs" => Inline::text("…"),
        "timeout" => Inline::code("details.timeout_ms"),
        "window" => Inline::code("details.window_seconds"),
        "problems" => Inline::code("details.validation_errors"),
        _ => Inline::code(&["details.", name].concat()),
    })
}

/// A template, with what `placeholder` gives for each name.
pub fn template(words: Words<'_>, text: &Text, placeholder: &dyn Fn(&str) -> Inline) -> Inline {
    let mut inline = Inline::default();
    for piece in pieces(text.get(words.language)) {
        match piece {
            Piece::Text(part) => inline.push(&Inline::sentence(part)),
            Piece::Tool(name) => inline.push_code(name),
            Piece::Placeholder { name, .. } => inline.push(&placeholder(name)),
        }
    }
    words.marked(text, inline)
}
