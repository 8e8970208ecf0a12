//! What a back end's entry leaves unsaid.

use toolcat_spec::Binding;
use toolcat_spec::http::DEFAULT_BACKEND;

use super::linter::{About, Linter};
use super::rules::HIDDEN_REASONS;

pub fn check(linter: &mut Linter<'_>) {
    let catalog = linter.catalog;
    for (at, backend) in catalog.backends.iter().enumerate() {
        let name = &*backend.name;
        let (parent, own) = match name {
            DEFAULT_BACKEND => (&[][..], &[name][..]),
            _ => (&["backends"][..], &["backends", name][..]),
        };
        let is_used =
            catalog.tools.iter().any(|tool| matches!(&tool.binding, Binding::Http(it) if it.backend == at));
        if is_used && !linter.places.in_catalog(own).contains_key("reasons") {
            let span = linter.places.in_catalog(parent).remove(name).unwrap_or(catalog.span);
            let message = format!("when `{name}` refuses a call, the model is not told why");
            let help = "give the back end `reasons: true`, or `reasons: false` if its words for a 4xx are not for callers";
            linter.report(HIDDEN_REASONS, About::name(name), span, message, help);
        }
    }
}
