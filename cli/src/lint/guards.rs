//! Tools that may lack a guard.

use toolcat_codegen::internal::model::{Guard, Tool};

use super::linter::{About, Linter};
use super::rules::UNGUARDED_ARGUMENT;

pub fn check(linter: &mut Linter<'_>, tool: &Tool) {
    let catalog = linter.catalog;
    for (name, schema) in tool.input.all_properties(&catalog.types) {
        let takes_it = |guard: &&Guard| guard.arguments().iter().any(|argument| argument.0 == name);
        if let Some(guard) = catalog.guards.iter().find(takes_it)
            && !catalog.guards_of(tool).any(|guard| takes_it(&guard))
        {
            let message =
                format!("`{}` takes `{name}`, but not through the guard `{}`", tool.name, guard.name);
            let help = format!("add `{}` to the tool's `guards`", guard.name);
            linter.report(UNGUARDED_ARGUMENT, About::field(tool, name), schema.span, message, help);
        }
    }
}
