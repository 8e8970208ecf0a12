//! Writes a page's content as HTML.

use std::fmt::Write;

use pulldown_cmark::Alignment;

use crate::emit::docs::document::{Block, Code, Field, Table};
use crate::emit::docs::inline::{Inline, escape_html};
use crate::emit::docs::words::Words;

pub fn content(out: &mut String, blocks: &[Block], words: Words<'_>) {
    Writer { out, words }.blocks(blocks);
}

/// A list of links to the page's sections.
pub fn outline(out: &mut String, blocks: &[Block]) {
    for block in blocks {
        match block {
            Block::Heading { level: level @ (2 | 3), id, text } if !text.html.contains("<a ") => {
                let class = if *level == 2 { "<li>" } else { "<li class=\"sub\">" };
                out.extend([class, "<a href=\"#", id, "\">", &text.html, "</a></li>"]);
            }
            Block::Untranslated(blocks) | Block::SignIn(_, blocks) => outline(out, blocks),
            _ => {}
        }
    }
}

struct Writer<'a> {
    out: &'a mut String,
    words: Words<'a>,
}

impl Writer<'_> {
    fn blocks(&mut self, blocks: &[Block]) {
        for block in blocks {
            self.block(block);
        }
    }

    fn wrap(&mut self, open: &str, html: &str, close: &str) {
        self.out.push_str(open);
        self.out.push_str(html);
        self.out.push_str(close);
    }

    fn around(&mut self, open: &str, blocks: &[Block], close: &str) {
        self.out.push_str(open);
        self.blocks(blocks);
        self.out.push_str(close);
    }

    fn block(&mut self, block: &Block) {
        match block {
            Block::Heading { level, id, text } => self.heading(*level, id, text),
            Block::Paragraph(text) => self.wrap("<p>", &text.html, "</p>\n"),
            Block::Callout(text) => self.wrap("<p class=\"callout\">", &text.html, "</p>\n"),
            Block::Alert(kind, blocks) => {
                self.wrap("<div class=\"callout ", kind, "\"><p><strong>");
                self.wrap("", &self.words.label(&["site.alert.", kind].concat()).html, "</strong></p>");
                self.around("", blocks, "</div>\n");
            }
            Block::Footnote(number, blocks) => {
                _ = write!(self.out, "<div class=\"footnote\" id=\"note.{number}\"><span>{number}.</span>");
                self.around("<div>", blocks, "</div></div>\n");
            }
            Block::SignIn(name, blocks) => {
                self.wrap("<div data-sign-in=\"", name, "\">");
                self.around("", blocks, "</div>\n");
            }
            Block::TryIt { call, warning } => {
                self.out.push_str("<div class=\"try\" data-call=\"");
                escape_html(self.out, call);
                self.out.push_str("\" data-warning=\"");
                escape_html(self.out, warning);
                self.out.push_str("\"></div>\n");
            }
            Block::Quote(blocks) => self.around("<blockquote>", blocks, "</blockquote>\n"),
            Block::List { start, items } => {
                match start {
                    Some(start) => self.wrap("<ol start=\"", &start.to_string(), "\">\n"),
                    None => self.out.push_str("<ul>\n"),
                }
                for item in items {
                    match item.as_slice() {
                        [Block::Paragraph(text)] => self.wrap("<li>", &text.html, "</li>\n"),
                        blocks => self.around("<li>", blocks, "</li>\n"),
                    }
                }
                self.out.push_str(if start.is_some() { "</ol>\n" } else { "</ul>\n" });
            }
            Block::Rule => self.out.push_str("<hr>\n"),
            Block::Links(links) => {
                self.out.push_str("<ul class=\"links\">");
                links.iter().for_each(|link| self.wrap("<li>", &link.html, "</li>"));
                self.out.push_str("</ul>\n");
            }
            Block::Facts(facts) => {
                self.out.push_str("<dl class=\"facts\">");
                for (label, value) in facts {
                    self.wrap("<div><dt>", &label.html, "</dt>");
                    self.wrap("<dd>", &value.html, "</dd></div>");
                }
                self.out.push_str("</dl>\n");
            }
            Block::Table(table) => self.table(table),
            Block::Code(code) => self.code(code),
            Block::Tabs(codes) => {
                self.out.push_str("<div class=\"tabs\">");
                codes.iter().for_each(|code| self.code(code));
                self.out.push_str("</div>\n");
            }
            Block::Fields(fields) => {
                let needed = [self.words.phrase("site.optional"), self.words.phrase("site.required")];
                self.fields(fields, needed);
            }
            Block::Split { main, aside } => {
                self.around("<div class=\"split\"><div>\n", main, "</div>");
                self.around("<div class=\"examples\">", aside, "</div></div>\n");
            }
            Block::Untranslated(blocks) => {
                self.out.push_str("<div class=\"foreign\"><div lang=\"");
                escape_html(self.out, &self.words.catalog.locales[0].code);
                self.around("\">", blocks, "</div>");
                self.wrap("", &self.words.untranslated_mark().html, "</div>\n");
            }
        }
    }

    fn heading(&mut self, level: u8, id: &str, text: &Inline) {
        let level = &"0123456"[usize::from(level)..][..1];
        self.wrap("<h", level, "");
        if !id.is_empty() {
            self.wrap(" id=\"", id, "\"");
        }
        if id.is_empty() || text.html.contains("<a ") {
            self.wrap(">", &text.html, "");
        } else {
            self.wrap("><a class=\"anchor\" href=\"#", id, "\">");
            self.wrap("", &text.html, "</a>");
        }
        self.wrap("</h", level, ">\n");
    }

    fn code(&mut self, code: &Code) {
        self.out.push_str("<figure class=\"code\">");
        if !code.caption.is_empty() {
            self.wrap("<figcaption>", &code.caption.html, "</figcaption>");
        }
        if !code.note.is_empty() {
            self.wrap("<p>", &code.note.html, "</p>");
            if code.text.is_empty() {
                return self.out.push_str("</figure>\n");
            }
        }
        self.wrap("<pre tabindex=\"0\"><code class=\"language-", &code.language, "\">");
        escape_html(self.out, &code.text);
        self.out.push_str("</code></pre></figure>\n");
    }

    fn table(&mut self, table: &Table) {
        self.wrap("<div class=\"table\" tabindex=\"0\"><table class=\"", table.class, "\">\n<thead><tr>");
        let end_of_tag = |at: usize| match table.alignments.get(at) {
            Some(Alignment::Center) => " class=\"center\">",
            Some(Alignment::Right) => " class=\"right\">",
            _ => ">",
        };
        for (at, cell) in table.head.iter().enumerate() {
            let (open, close) =
                if cell.is_empty() { ("<td", "</td>") } else { ("<th scope=\"col\"", "</th>") };
            self.out.push_str(open);
            self.wrap(end_of_tag(at), &cell.html, close);
        }
        self.out.push_str("</tr></thead>\n<tbody>\n");
        for row in &table.rows {
            if row.id.is_empty() {
                self.out.push_str("<tr>");
            } else {
                self.wrap("<tr id=\"", &row.id, "\">");
            }
            for (at, cell) in row.cells.iter().enumerate() {
                match row.ranks.get(at) {
                    Some(Some(rank)) => _ = write!(self.out, "<td data-rank=\"{rank}\">"),
                    _ => self.wrap("<td", end_of_tag(at), ""),
                }
                if at == 0 && !row.id.is_empty() {
                    self.wrap("<a class=\"anchor\" href=\"#", &row.id, "\">");
                    self.wrap("", &cell.html, "</a></td>");
                } else {
                    self.wrap("", &cell.html, "</td>");
                }
            }
            self.out.push_str("</tr>\n");
        }
        self.out.push_str("</tbody></table></div>\n");
    }

    fn fields(&mut self, fields: &[Field], needed: [&str; 2]) {
        self.out.push_str("<ul class=\"fields\">\n");
        for field in fields {
            self.wrap("<li id=\"", &field.id, if field.is_choice { "\" class=\"choice" } else { "" });
            self.out.push_str("\"><div class=\"head\">");
            if !(field.is_choice && field.name.is_empty()) {
                self.wrap("<a class=\"anchor\" href=\"#", &field.id, "\">");
                if !field.within.is_empty() {
                    self.out.push_str("<code class=\"path\">");
                    escape_html(self.out, &field.within);
                    self.out.push_str("</code>");
                }
                self.wrap(
                    "",
                    if field.name.is_empty() { "<code>\"\"</code>" } else { &field.name.html },
                    "</a> ",
                );
            }
            self.wrap("<span class=\"kind\">", &field.kind.html, "</span>");
            if let Some(required) = field.required {
                self.out.push_str(if required {
                    " <span class=\"required\">"
                } else {
                    " <span class=\"kind\">"
                });
                escape_html(self.out, needed[usize::from(required)]);
                self.out.push_str("</span>");
            }
            self.around("</div>", &field.description, "");
            if !field.notes.is_empty() {
                self.out.push_str("<ul class=\"notes\">");
                field.notes.iter().for_each(|note| self.wrap("<li>", &note.html, "</li>"));
                self.out.push_str("</ul>");
            }
            if !field.children.is_empty() {
                // An item or a map's value is nothing but its fields, so they need no second click.
                let is_closed = field.required.is_some() || field.is_choice;
                let open = if is_closed { "<details><summary>" } else { "<details open><summary>" };
                let are_choices = field.children.iter().all(|child| child.is_choice);
                self.wrap(
                    open,
                    &self.words.label(if are_choices { "site.choices" } else { "site.nested" }).html,
                    "",
                );
                _ = write!(self.out, " <span>{}</span></summary>", field.children.len());
                self.fields(&field.children, needed);
                self.out.push_str("</details>");
            }
            self.out.push_str("</li>\n");
        }
        self.out.push_str("</ul>\n");
    }
}
