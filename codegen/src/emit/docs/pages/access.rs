//! Refusals that come before any tool is called, and what to do when a client cannot connect.

use super::table;
use crate::emit::docs::document::{Block, Row};
use crate::emit::docs::inline::Inline;
use crate::emit::docs::words::Words;
use crate::model::public::Public;

pub fn sections(words: Words<'_>, public: &Public<'_>, blocks: &mut Vec<Block>) {
    let site = &words.catalog.site;
    let signs_in = site.tokens || site.oauth;
    let scoped = signs_in && public.any_tool(|tool| !tool.scopes.is_empty());
    let statuses = [("401", signs_in), ("403", scoped), ("503", true)].into_iter().filter(|status| status.1);
    let rows = statuses.map(|(status, _)| Row {
        id: format!("http-{status}"),
        ranks: Vec::new(),
        cells: vec![Inline::text(status), words.label(&format!("docs.http.{status}"))],
    });
    blocks.extend([words.section(2, "http"), words.paragraph("docs.http.intro")]);
    blocks.push(table(words, &["docs.error.status", "docs.error.meaning"], rows));
    if !signs_in {
        return;
    }
    let symptoms: &[_] =
        if site.oauth { &["token", "registration", "metadata"] } else { &["token", "registration"] };
    let rows = symptoms.iter().map(|symptom| {
        let cell = |part| words.label(&format!("docs.trouble.{symptom}.{part}"));
        vec![cell("sign"), cell("cure")]
    });
    blocks.push(words.section(2, "cannot-connect"));
    blocks.push(table(words, &["docs.trouble.sign", "docs.trouble.cure"], rows));
}
