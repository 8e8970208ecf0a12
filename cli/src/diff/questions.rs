//! Changes to what a call asks of the person.

use std::collections::BTreeSet;

use toolcat_codegen::internal::model::{Catalog, Question, Tool};

use super::change::{Log, Pair};
use super::unchanged::is_unchanged;

/// A client that cannot ask is refused, unless the manifest lets the call run.
pub fn confirmation(log: &mut Log<'_>, tool: Pair<&Tool>) {
    let question = tool.map(|tool| tool.questions.iter().find(|it| it.is_confirmation()));
    let refuses = question.map(|it| it.is_some_and(|it| !it.is_optional));
    match question.both() {
        None => log.setting("confirm", question.map(|it| Some(it.is_some())), refuses.new),
        Some(question) => {
            let otherwise = refuses.map(|refuses| Some(if refuses { "refuse" } else { "run" }));
            log.setting("confirm.otherwise", otherwise, refuses.new);
            if question.map(|it| &it.message.source).differs() {
                log.safe("question-changed").with_code("name", &question.new.name);
            }
        }
    }
}

/// A client that can show no form, or no page, fails where a handler asks for one.
pub fn asks(log: &mut Log<'_>, catalogs: Pair<&Catalog>, tool: Pair<&Tool>) {
    let names = tool.map(|tool| Vec::from_iter(BTreeSet::from_iter(tool.asks().map(|it| &*it.name))));
    let needs_more = |new: &Question| tool.old.asks().all(|old| old.url.is_some() != new.url.is_some());
    let listed = names.map(|names| (!names.is_empty()).then(|| names.join(", ")));
    log.setting("asks", listed, tool.new.asks().any(needs_more));
    for new in tool.new.asks() {
        let Some(old) = tool.old.asks().find(|old| old.name == new.name) else { continue };
        let question = Pair { old, new };
        let forms = question.map(|it| it.form.as_ref()).both();
        if question.map(|it| (&it.message.source, &it.url, it.form.is_some())).differs()
            || forms.is_some_and(|forms| !is_unchanged(catalogs.zip(forms)))
        {
            log.add("question-changed", needs_more(new)).with_code("name", &new.name);
        }
    }
}
