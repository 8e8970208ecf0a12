//! The key of each text of a catalog, by which a PO file finds it: the path to it, as in
//! `tools/books_search/input/properties/query/description`.

use toolcat_spec::pointer::escape;

use crate::model::{Body, Catalog, Guard, Keyword, Schema, Text, TypeHome};
use crate::source::Span;

/// Takes a text's key, the text, and whether it is a template with placeholders.
pub(super) type Visit<'a> = &'a mut dyn FnMut(String, &mut Text, bool);

/// Visits each text that the catalog's own files hold.
pub(super) fn each_text(catalog: &mut Catalog, visit: Visit<'_>) {
    let mut walk = Walk { path: String::new(), visit, skipped: Vec::new() };
    walk.texts([("title", &mut catalog.title), ("description", &mut catalog.description)]);
    walk.texts([("instructions", &mut catalog.instructions)]);
    for group in &mut catalog.groups {
        let texts = [("title", &mut group.title), ("description", &mut group.description)];
        walk.under(&["groups", &group.name], |walk| walk.texts(texts));
    }
    for (plan, title) in catalog.policy.plans.iter().zip(&mut catalog.plan_titles) {
        walk.under(&["plans", &plan.name], |walk| walk.texts([("title", title)]));
    }
    for (quota, title) in catalog.policy.quotas.iter().zip(&mut catalog.quota_titles) {
        walk.under(&["quotas", &quota.name], |walk| walk.texts([("title", title)]));
    }
    for error in &mut catalog.errors {
        walk.under(&["errors", &error.code], |walk| {
            walk.texts([("description", &mut error.description)]);
            walk.text("message", &mut error.message, true);
            walk.text("hint", &mut error.hint, true);
            for (name, schema) in &mut error.details {
                walk.schema(&["details", name], schema);
            }
        });
    }
    for notice in &mut catalog.notices {
        walk.under(&["notices", &notice.code], |walk| walk.text("message", &mut notice.message, true));
    }
    for guard in &mut catalog.guards {
        walk.schema(&["guards", &guard.name, "input"], &mut guard.input);
    }
    // A tool's copy of a guard's argument is translated once, with the guard.
    walk.skipped = catalog.guards.iter().flat_map(Guard::arguments).map(|(_, schema)| schema.span).collect();
    for tool in &mut catalog.tools {
        let name = tool.name.clone();
        walk.under(&home(&name), |walk| {
            let is_template = tool.content.template().is_some();
            if let Some(Body::Inline(text)) = &mut tool.content.body {
                walk.text("text", text, is_template);
            }
            for question in &mut tool.questions {
                let name = question.name.clone();
                let steps = ["asks", &name];
                walk.under(&steps[usize::from(question.is_confirmation())..], |walk| {
                    walk.text("message", &mut question.message, true);
                    question.form.iter_mut().for_each(|form| walk.schema(&[], form));
                });
            }
            walk.texts([("title", &mut tool.title)]);
            walk.text("description", &mut tool.description, false);
            tool.deprecation_note.iter_mut().for_each(|note| walk.text("deprecated", note, true));
            walk.under(&["credits"], |walk| walk.texts([("per", &mut tool.work_unit)]));
            for constant in &mut tool.constants {
                walk.under(&["constants", &constant.name], |walk| {
                    walk.text("text", &mut constant.text, true)
                });
            }
            walk.schema(&["input"], &mut tool.input);
            tool.output.iter_mut().for_each(|output| walk.schema(&["output"], output));
            for (at, example) in tool.examples.iter_mut().enumerate() {
                walk.under(&["examples", &at.to_string()], |walk| {
                    walk.texts([("title", &mut example.title)])
                });
            }
        });
    }
    walk.skipped.clear();
    for def in &mut catalog.types {
        match &def.home {
            TypeHome::Shared => walk.schema(&["types", &def.name], &mut def.schema),
            TypeHome::Input(tool) => {
                walk.under(&home(tool), |walk| walk.schema(&["input", "$defs", &def.name], &mut def.schema))
            }
            TypeHome::Output(tool) => {
                walk.under(&home(tool), |walk| walk.schema(&["output", "$defs", &def.name], &mut def.schema))
            }
        }
    }
}

/// The first steps of the keys of a tool, a resource or a prompt.
fn home(name: &str) -> [&str; 2] {
    name.split_once('/').unwrap_or(("tools", name)).into()
}

struct Walk<'a> {
    path: String,
    visit: Visit<'a>,
    /// The schemas to pass over, by where they are written.
    skipped: Vec<Span>,
}

impl Walk<'_> {
    fn under(&mut self, steps: &[&str], inside: impl FnOnce(&mut Self)) {
        let len = self.path.len();
        for step in steps {
            // As in a JSON pointer, so that no two paths give one key.
            self.path.push_str(&escape(step));
            self.path.push('/');
        }
        inside(self);
        self.path.truncate(len);
    }

    fn text(&mut self, name: &str, text: &mut Text, is_template: bool) {
        if text.span.is_some() && !text.source.is_empty() {
            (self.visit)([&self.path, name].concat(), text, is_template);
        }
    }

    fn texts<const N: usize>(&mut self, texts: [(&str, &mut Option<Text>); N]) {
        for (name, text) in texts {
            text.iter_mut().for_each(|text| self.text(name, text, false));
        }
    }

    fn schema(&mut self, steps: &[&str], schema: &mut Schema) {
        if self.skipped.contains(&schema.span) {
            return;
        }
        self.under(steps, |walk| {
            for (keyword, value) in &mut schema.keywords {
                match value {
                    Keyword::Text(text) => walk.text(keyword, text, false),
                    Keyword::Schema(child) => walk.schema(&[keyword], child),
                    Keyword::List(children) => {
                        children
                            .iter_mut()
                            .enumerate()
                            .for_each(|(at, child)| walk.schema(&[keyword, &at.to_string()], child));
                    }
                    Keyword::Map(children) => {
                        children.iter_mut().for_each(|(name, child)| walk.schema(&[keyword, name], child))
                    }
                    Keyword::Value(_) | Keyword::Ref(_) => {}
                }
            }
        });
    }
}
