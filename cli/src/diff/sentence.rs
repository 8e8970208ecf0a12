//! Says a change in a language.

use toolcat_codegen::internal::emit::docs::excerpts::{Excerpts, Run};
use toolcat_codegen::internal::model::{Catalog, Text};
use toolcat_spec::locale::{Arg, Piece, pieces};
use toolcat_spec::{Kind, Locale};

use super::change::{Change, Subject, Value};

pub struct Speaker<'a> {
    locale: &'a Locale,
    excerpts: Excerpts<'a>,
}

impl<'a> Speaker<'a> {
    /// For the new version of the catalog.
    pub fn new(catalog: &'a Catalog, locale: &'a Locale) -> Self {
        Self { locale, excerpts: Excerpts::new(catalog, locale) }
    }

    pub fn text<'t>(&self, text: &'t Text) -> &'t str {
        self.excerpts.text(text)
    }

    pub fn change(&self, change: &Change<'_>) -> Vec<Run> {
        // Sentences that say "this tool" have another form for resources and prompts.
        let is_other = matches!(change.subject, Subject::Tool(name) if Kind::of_path(name).is_some())
            && ["added", "removed", "planned", "unplanned", "deprecated", "undeprecated"]
                .contains(&change.id.trim_start_matches("tool-"));
        let id = format!("change.{}{}", change.id, if is_other { ".other" } else { "" });
        let mut runs = self.say(&id, &change.values);
        if let Some(plan) = change.plan {
            runs.push(Run::Text(" ".into()));
            runs.extend(self.say("change.on-plan", &[("plan", Value::code(plan))]));
        }
        runs
    }

    pub fn subject(&self, subject: Subject<'_>) -> Vec<Run> {
        let (id, name) = match subject {
            Subject::Service => ("notes.service", ""),
            Subject::Plan(name) => ("notes.plan", name),
            Subject::Error(name) => ("notes.error", name),
            Subject::Tool(name) => match name.split_once('/') {
                Some(("resources", name)) => ("notes.resource", name),
                Some((_, name)) => ("notes.prompt", name),
                None => ("notes.tool", name),
            },
        };
        self.say(id, &[("name", Value::code(name))])
    }

    pub fn say(&self, id: &str, values: &[(&str, Value<'_>)]) -> Vec<Run> {
        let runs = pieces(self.locale.phrase(id)).flat_map(|piece| match piece {
            Piece::Text(text) | Piece::Tool(text) => vec![Run::Text(text.to_owned())],
            Piece::Placeholder { name, case } => match values.iter().find(|value| value.0 == name) {
                Some((_, value)) => self.value(value, case),
                None => vec![Run::Text(format!("{{{name}}}"))],
            },
        });
        runs.collect()
    }

    fn value(&self, value: &Value<'_>, case: Option<&str>) -> Vec<Run> {
        let (locale, excerpts) = (self.locale, &self.excerpts);
        let text = match value {
            Value::Runs(runs) => return runs.clone(),
            Value::Rates(rates) if rates.is_empty() => return self.value(&Value::UNLIMITED, case),
            Value::Caps(caps) if caps.is_empty() => return self.value(&Value::UNLIMITED, case),
            Value::Note(note) => return note.map_or_else(Vec::new, |note| self.note(note)),
            Value::Phrase(id) => locale.phrase(id).to_owned(),
            Value::Number(number) => locale.format(Arg::Number(*number), case),
            Value::Count(count, unit) => locale.format(Arg::Count(*count, unit), case),
            Value::Duration(duration) => locale.format(Arg::Duration(*duration), case),
            Value::Rates(rates) => {
                let alike = rates.chunk_by(|a, b| a.per == b.per).map(|alike| {
                    let rates = excerpts.all_of(alike.iter().map(|rate| excerpts.rate(rate)));
                    format!("{rates} {}", excerpts.scope(alike[0].per))
                });
                alike.collect::<Vec<_>>().join("; ")
            }
            Value::Caps(caps) => excerpts.all_of(caps.iter().map(|(max, per)| {
                format!("{} {}", locale.format(Arg::Number((*max).into()), None), excerpts.scope(*per))
            })),
            Value::Price(catalog, tool, cost) => Excerpts::new(catalog, locale).price(tool, *cost),
            Value::Summary(tool) => excerpts.summary(tool),
        };
        vec![Run::Text(text)]
    }

    /// As on a tool's page, a pair of backticks marks code, and nothing else is markup.
    fn note(&self, note: &Text) -> Vec<Run> {
        let text = self.locale.fill(self.text(note), &[]);
        if text.matches('`').count() % 2 == 1 {
            return vec![Run::Text(text)];
        }
        let kinds = [Run::Text, Run::Code].into_iter().cycle();
        text.split('`').zip(kinds).map(|(part, kind)| kind(part.to_owned())).collect()
    }
}
