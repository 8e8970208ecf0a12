//! The error object, the table of codes, and notices.

use std::collections::{BTreeSet, HashMap};
use std::sync::Mutex;

use toolcat_spec::envelope::{COMMON_DETAILS, ERROR_FIELDS};
use toolcat_spec::locale::{Arg, Piece, pieces};
use toolcat_spec::{ErrorId, Unmet};

use super::{ERRORS_AND_LIMITS, code, table, tool_link};
use crate::emit::docs::document::{Block, Row, Table};
use crate::emit::docs::examples::{self, Failure};
use crate::emit::docs::inline::Inline;
use crate::emit::docs::prose;
use crate::emit::docs::words::{self, Words};
use crate::model::public::{self, Public};
use crate::model::{Catalog, ErrorDef, Text};

/// The anchor of an error's row.
pub fn anchor(code: &str) -> String {
    ["error-", code].concat()
}

/// The rows that tools' pages show of errors, made once for a language.
pub struct ErrorRows {
    rows: Vec<Row>,
    common: BTreeSet<ErrorId>,
    common_sentence: Inline,
    /// Each example error so far, by its failure's key. Most tools share theirs with many others.
    examples: Mutex<HashMap<String, String>>,
}

impl ErrorRows {
    pub fn new(words: Words<'_>) -> Self {
        let page = ["../", ERRORS_AND_LIMITS].concat();
        let link = |def: &ErrorDef| Inline::code(&def.code).linked(&page, &anchor(&def.code));
        let row = |def: &ErrorDef| {
            Row::from(vec![link(def), Inline::text(&def.http_status.to_string()), meaning(words, def)])
        };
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
    pub fn of_tool(&self, words: Words<'_>, own: Vec<ErrorId>) -> Vec<Block> {
        let mut shown = Vec::new();
        for (at, error) in own.into_iter().enumerate() {
            if !shown.contains(&error) && (at == 0 || !self.common.contains(&error)) {
                shown.push(error);
            }
        }
        let rows = shown.iter().map(|error| self.rows[error.0].clone());
        let head = ["docs.error.code", "docs.error.status", "docs.error.meaning"];
        vec![table(words, &head, rows), Block::Paragraph(self.common_sentence.clone())]
    }
}

pub fn sections(words: Words<'_>, public: &Public<'_>, blocks: &mut Vec<Block>) {
    let catalog = words.catalog;
    let tools = public.tools.iter().map(|(_, tool)| *tool);
    let example =
        tools.min_by_key(|tool| tool.errors.is_empty()).map(|tool| Failure::of(catalog, tool, None));
    let example = example.unwrap_or_else(Failure::internal).object(words);
    let main = vec![words.paragraph("docs.errors.result"), words.paragraph("docs.errors.branch")];
    let aside = vec![Block::Code(code(words.label("docs.example.error"), "json", example))];
    blocks.extend([words.section(2, "errors"), Block::Split { main, aside }]);
    blocks.extend([words.section(3, "error-object"), field_table(words, public)]);

    let row = |error: &ErrorId| {
        let def = catalog.error(*error);
        let mut about = meaning(words, def);
        for (name, schema) in &def.details {
            let said = schema.text("description").map(|text| words.cell(&words.prose(text)));
            about.push_break();
            about.push(&Inline::join(
                [Inline::code(&["details.", name].concat())].into_iter().chain(said),
                ": ",
            ));
        }
        let retry = if def.retryable { "docs.yes" } else { "docs.no" };
        let status = Inline::text(&def.http_status.to_string());
        let cells =
            vec![Inline::code(&def.code), status, words.label(retry), about, template(words, &def.hint)];
        Row { id: anchor(&def.code), ranks: Vec::new(), cells }
    };
    let head =
        ["docs.error.code", "docs.error.status", "docs.error.retry", "docs.error.meaning", "docs.error.hint"];
    let rows = public.errors.iter().map(row).collect();
    blocks.push(words.section(3, "error-codes"));
    blocks.push(Block::Table(Table { class: "codes", head: words.labels(&head), rows }));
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
        None => template(words, &def.message),
    }
}

/// The same as plain text, for the search index.
pub fn summary(catalog: &Catalog, error: ErrorId, language: usize) -> String {
    let def = catalog.error(error);
    match &def.description {
        Some(text) => prose::plain(text.get(language)),
        None => catalog.locales[language].fill(def.message.get(language), &[]),
    }
}

/// A message or a hint, with its placeholders as code.
pub fn template(words: Words<'_>, text: &Text) -> Inline {
    let mut inline = Inline::default();
    for piece in pieces(text.get(words.language)) {
        match piece {
            Piece::Text(part) => inline.push(&Inline::sentence(part)),
            Piece::Tool(name) => inline.push_code(name),
            Piece::Placeholder { name, .. } => inline.push_code(&["{", name, "}"].concat()),
        }
    }
    words.marked(text, inline)
}
