//! Refusals that come before any tool is called, and what to do when a client cannot connect.

use super::table;
use crate::emit::docs::document::{Block, Row};
use crate::emit::docs::inline::Inline;
use crate::emit::docs::words::Words;
use crate::model::SignIn;
use crate::model::public::Public;

/// `access` is `None` if the catalog does not say. A 401 is then still explained, as it may come.
pub fn sections(words: Words<'_>, public: &Public<'_>, access: Option<SignIn>) -> Block {
    let signs_in = access.is_none_or(SignIn::is_needed);
    let scoped = signs_in && public.any_tool(|tool| !tool.scopes.is_empty());
    let statuses = [("401", signs_in), ("403", scoped), ("503", true)].into_iter().filter(|status| status.1);
    let rows = statuses.map(|(status, _)| Row {
        id: format!("http-{status}"),
        ranks: Vec::new(),
        cells: vec![Inline::text(status), words.label(&format!("docs.http.{status}"))],
    });
    let mut blocks = vec![words.section(2, "http"), words.paragraph("docs.http.intro")];
    blocks.push(table(words, &["docs.error.status", "docs.error.meaning"], rows));
    if signs_in {
        let SignIn { tokens, oauth } = access.unwrap_or_default();
        let symptoms: &[_] = if oauth { &["token", "registration", "metadata"] } else { &["token"] };
        let rows = symptoms.iter().map(|symptom| {
            let cell = |part| words.label(&format!("docs.trouble.{symptom}.{part}"));
            let instead = (tokens && *symptom != "token").then(|| words.label("docs.trouble.use_token"));
            vec![cell("sign"), Inline::join([cell("cure")].into_iter().chain(instead), " ")]
        });
        blocks.push(words.section(2, "cannot-connect"));
        blocks.push(table(words, &["docs.trouble.sign", "docs.trouble.cure"], rows));
    }
    Block::SignIn("refusals", blocks)
}
