//! The changes as authors, programs and clients read them.

use toolcat_codegen::internal::emit::docs::excerpts::{Run, markdown};
use toolcat_codegen::internal::json::Json;
use toolcat_codegen::internal::model::Catalog;

use super::change::{Change, Subject, Value};
use super::sentence::Speaker;

pub fn human(speaker: &Speaker<'_>, changes: &[Change<'_>]) -> String {
    let mut lines = Vec::new();
    for section in changes.chunk_by(|a, b| a.breaking == b.breaking) {
        lines.extend((!lines.is_empty()).then(String::new));
        lines.push(format!("{} ({})", plain(&speaker.say(heading(&section[0]), &[])), section.len()));
        for group in section.chunk_by(|a, b| a.subject == b.subject) {
            lines.push(format!("  {}", plain(&speaker.subject(group[0].subject))));
            lines.extend(group.iter().map(|change| format!("    {}", plain(&speaker.change(change)))));
        }
    }
    if lines.is_empty() { plain(&speaker.say("notes.none", &[])) } else { lines.join("\n") }
}

pub fn json(speaker: &Speaker<'_>, changes: &[Change<'_>]) -> String {
    let entry = |change: &Change<'_>| {
        let mut entry = Json::object([("id", change.id.into()), ("breaking", change.breaking.into())]);
        entry.set("internal", change.internal);
        match change.subject {
            Subject::Service => {}
            Subject::Plan(name) => entry.set("plan", name),
            Subject::Error(code) => entry.set("error", code),
            Subject::Tool(name) => entry.set("tool", name),
        }
        if let Some(("field", Value::Runs(runs))) = change.values.first()
            && let [Run::Code(path)] = runs.as_slice()
        {
            entry.set("field", path.as_str());
        }
        entry.set("message", plain(&speaker.change(change)));
        entry
    };
    let breaking = changes.iter().any(|change| change.breaking);
    let all =
        Json::object([("breaking", breaking.into()), ("changes", Json::array(changes.iter().map(entry)))]);
    format!("{all:#}")
}

pub fn release_notes(speaker: &Speaker<'_>, catalog: &Catalog, changes: &[Change<'_>]) -> String {
    let say = |id| markdown(&speaker.say(id, &[]));
    let text = |text: &str| Value::Runs(vec![Run::Text(text.to_owned())]);
    let service = catalog.title.as_ref().map_or(&*catalog.name, |title| speaker.text(title));
    let title =
        speaker.say("notes.title", &[("service", text(service)), ("version", text(&catalog.version))]);
    let mut blocks = vec![format!("# {}", markdown(&title))];

    let public: Vec<_> = changes.iter().filter(|change| !change.internal).collect();
    for section in public.chunk_by(|a, b| a.breaking == b.breaking) {
        blocks.push(format!("## {}", say(heading(section[0]))));
        blocks.extend(section[0].breaking.then(|| say("notes.breaking.advice")));
        for group in section.chunk_by(|a, b| a.subject == b.subject) {
            blocks.push(format!("### {}", markdown(&speaker.subject(group[0].subject))));
            let items =
                group.iter().map(|change| format!("- {}", markdown(&speaker.change(change)).trim_end()));
            blocks.push(items.collect::<Vec<_>>().join("\n"));
        }
    }
    blocks.extend(public.is_empty().then(|| say("notes.none")));
    blocks.join("\n\n")
}

fn heading(change: &Change<'_>) -> &'static str {
    if change.breaking { "notes.breaking" } else { "notes.safe" }
}

/// One line, with nothing that a terminal would act on.
fn plain(runs: &[Run]) -> String {
    let parts = runs.iter().flat_map(|run| match run {
        Run::Text(text) => ["", text, ""],
        Run::Code(code) => ["`", code, "`"],
    });
    parts.collect::<String>().replace(char::is_control, " ").trim_end().to_owned()
}
