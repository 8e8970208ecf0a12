//! Writes a page as GitHub Flavored Markdown.

use pulldown_cmark::Alignment;

use super::document::{Block, Code, Field, Page, Table};
use super::inline::{Inline, fence};
use super::words::Words;

pub fn render(page: &Page, words: Words<'_>) -> String {
    let mut writer = Writer { out: String::with_capacity(4096), words };
    writer.blocks(&page.blocks);
    writer.out.pop();
    writer.out
}

/// Each block ends with a blank line.
struct Writer<'a> {
    out: String,
    words: Words<'a>,
}

impl Writer<'_> {
    fn blocks(&mut self, blocks: &[Block]) {
        for block in blocks {
            self.block(block);
        }
    }

    fn block(&mut self, block: &Block) {
        match block {
            Block::Heading { level, id, text } => {
                if !id.is_empty() {
                    self.anchor(id);
                    self.out.push_str("\n\n");
                }
                self.out.push_str(&"###### "[6 - usize::from(*level)..]);
                self.out.push_str(&text.markdown);
                self.out.push_str("\n\n");
            }
            Block::Paragraph(text) => self.paragraph(text),
            Block::Callout(text) => {
                self.out.push_str("> ");
                self.paragraph(text);
            }
            Block::Alert(kind, blocks) => {
                self.out.extend(["> [!", &kind.to_uppercase(), "]\n"]);
                self.block(&Block::Quote(blocks.clone()));
            }
            Block::Footnote(number, blocks) => {
                self.nested(&format!("[^{number}]: "), "    ", blocks);
                self.out.push('\n');
            }
            Block::SignIn(_, blocks) => self.blocks(blocks),
            Block::TryIt { .. } => {}
            Block::Quote(blocks) => {
                self.nested("> ", "> ", blocks);
                self.out.push('\n');
            }
            Block::List { start, items } => self.list(*start, items),
            Block::Rule => self.out.push_str("***\n\n"),
            Block::Links(links) => self.block(&Block::bullets(links.iter().cloned())),
            Block::Facts(facts) => {
                for (label, value) in facts {
                    self.out.extend(["- **", &label.markdown, ":** ", &value.markdown, "\n"]);
                }
                self.out.push('\n');
            }
            Block::Table(table) => self.table(table),
            Block::Code(code) => self.code(code),
            Block::Tabs(codes) => codes.iter().for_each(|code| self.code(code)),
            Block::Fields(fields) => {
                for id in ["docs.field.name", "docs.field.type", "docs.field.needed", "docs.description"] {
                    self.cell(&self.words.label(id).markdown);
                }
                self.out.push_str("|\n|---|---|---|---|\n");
                let (yes, no) = (self.words.label("docs.yes"), self.words.label("docs.no"));
                self.fields(fields, [&no.markdown, &yes.markdown]);
                self.out.push('\n');
            }
            Block::Split { main, aside } => {
                self.blocks(main);
                self.blocks(aside);
            }
            Block::Untranslated(blocks) => {
                self.blocks(blocks);
                self.paragraph(&self.words.untranslated_mark());
            }
        }
    }

    fn anchor(&mut self, id: &str) {
        self.out.push_str("<a id=\"");
        self.out.push_str(id);
        self.out.push_str("\"></a>");
    }

    fn paragraph(&mut self, text: &Inline) {
        let text = text.markdown.trim_ascii_start();
        let bytes = text.as_bytes();
        let mut digits = 0;
        while digits < bytes.len() && bytes[digits].is_ascii_digit() {
            digits += 1;
        }
        match &bytes[digits..] {
            // These would start a heading, a list or a rule.
            [b'#' | b'-' | b'+', ..] if digits == 0 => self.out.extend(["\\", text]),
            [b'.' | b')'] | [b'.' | b')', b' ', ..] if digits > 0 => {
                self.out.extend([&text[..digits], "\\", &text[digits..]]);
            }
            _ => self.out.push_str(text),
        }
        self.out.push_str("\n\n");
    }

    fn list(&mut self, start: Option<u64>, items: &[Vec<Block>]) {
        for (item, at) in items.iter().zip(0..) {
            // A number of ten digits starts no item.
            let marker = start.map_or("- ".to_owned(), |n| format!("{}. ", (n + at).min(999_999_999)));
            if let [Block::Paragraph(text)] = item.as_slice() {
                self.out.push_str(&marker);
                self.paragraph(text);
                self.out.pop();
            } else {
                self.nested(&marker, &" ".repeat(marker.len()), item);
            }
        }
        self.out.push('\n');
    }

    /// Writes blocks with a prefix on their first line and another on the rest.
    fn nested(&mut self, first: &str, rest: &str, blocks: &[Block]) {
        let outer = std::mem::take(&mut self.out);
        self.blocks(blocks);
        let inner = std::mem::replace(&mut self.out, outer);
        for (at, line) in inner.trim_end().split('\n').enumerate() {
            let prefix = if at == 0 { first } else { rest };
            self.out.extend([if line.is_empty() { prefix.trim_end() } else { prefix }, line, "\n"]);
        }
    }

    fn code(&mut self, code: &Code) {
        if !code.caption.is_empty() {
            self.out.extend(["**", &code.caption.markdown, "**\n\n"]);
        }
        if !code.note.is_empty() {
            self.paragraph(&code.note);
            if code.text.is_empty() {
                return;
            }
        }
        let fence = fence(&code.text, 3);
        // A lone carriage return ends a line too, and that line would miss its list's indent.
        let text = if code.text.contains('\r') { &code.text.replace('\r', " ") } else { &code.text };
        self.out.extend([&fence, &code.language, "\n", text, "\n", &fence, "\n\n"]);
    }

    fn cell(&mut self, markdown: &str) {
        self.out.push_str("| ");
        if markdown.contains('|') {
            self.out.push_str(&markdown.replace('|', "\\|"));
        } else {
            self.out.push_str(markdown);
        }
        self.out.push(' ');
    }

    fn table(&mut self, table: &Table) {
        for cell in &table.head {
            self.cell(&cell.markdown);
        }
        self.out.push_str("|\n");
        self.out.extend((0..table.head.len()).map(|at| match table.alignments.get(at) {
            Some(Alignment::Left) => "|:--",
            Some(Alignment::Center) => "|:-:",
            Some(Alignment::Right) => "|--:",
            _ => "|---",
        }));
        self.out.push_str("|\n");
        for row in &table.rows {
            for (at, cell) in row.cells.iter().enumerate() {
                self.cell(&cell.markdown);
                if at == 0 && !row.id.is_empty() {
                    self.anchor(&row.id);
                    self.out.push(' ');
                }
            }
            self.out.push_str("|\n");
        }
        self.out.push('\n');
    }

    fn fields(&mut self, fields: &[Field], no_yes: [&str; 2]) {
        for field in fields {
            self.cell(&field.path.markdown);
            self.anchor(&field.id);
            self.out.push(' ');
            self.cell(&field.kind.markdown);
            self.cell(field.required.map_or("", |required| no_yes[usize::from(required)]));
            let mut about = self.words.cell(&field.description).markdown;
            for note in &field.notes {
                about.push_str(if about.is_empty() { "" } else { "<br>" });
                about.push_str(&note.markdown);
            }
            self.cell(&about);
            self.out.push_str("|\n");
            self.fields(&field.children, no_yes);
        }
    }
}
