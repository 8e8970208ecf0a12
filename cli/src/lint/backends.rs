//! What a back end's entry leaves unsaid.

use toolcat_spec::Binding;
use toolcat_spec::http::DEFAULT_BACKEND;

use super::linter::{About, Linter};
use super::rules::HIDDEN_REASONS;

pub fn check(linter: &mut Linter<'_>) {
    let catalog = linter.catalog;
    for (at, backend) in catalog.backends.iter().enumerate() {
        let name = &*backend.name;
        let path = if name == DEFAULT_BACKEND { vec![name] } else { vec!["backends", name] };
        let is_used =
            catalog.tools.iter().any(|tool| matches!(&tool.binding, Binding::Http(it) if it.backend == at));
        if is_used && catalog.key_span(&[&path[..], &["reasons"]].concat()).is_none() {
            let span = catalog.key_span(&path).unwrap_or(catalog.span);
            let message = format!("when `{name}` refuses a call, the model is not told why");
            let help = "give the back end `reasons: true`, or `reasons: false` if its words for a 4xx are not for callers";
            linter.report(HIDDEN_REASONS, About::name(name), span, message, help);
        }
    }
}
