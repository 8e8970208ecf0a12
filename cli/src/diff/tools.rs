//! Changes to the tools.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use toolcat_codegen::internal::json::Json;
use toolcat_codegen::internal::model::{Catalog, Tool};
use toolcat_spec::{Binding, Effect, Requirement, Unmet};

use super::change::{Log, Pair, Subject, Value};
use super::service::common_endpoints;
use super::{limits, tool_schemas};

pub fn compare<'a>(log: &mut Log<'a>, catalogs: Pair<&'a Catalog>) {
    let positions = catalogs.map(|catalog| {
        catalog.tools.iter().enumerate().map(|(at, tool)| (&*tool.name, at)).collect::<BTreeMap<_, _>>()
    });
    let endpoints: Vec<_> = common_endpoints(catalogs).collect();
    let merged_lanes = merged_lanes(catalogs, &positions.old);
    for name in positions.old.keys().chain(positions.new.keys()).collect::<BTreeSet<_>>() {
        let at = positions.as_ref().map(|positions| positions.get(name).copied());
        let tool = catalogs.zip(at).map(|(catalog, at)| Some(&catalog.tools[at?]));
        availability(log, name, tool);
        let (Some(tool), Some(at)) = (tool.both(), at.both()) else { continue };
        if tool.old.planned || tool.new.planned {
            continue;
        }
        log.about(Subject::Tool(name), tool.old.internal || tool.new.internal);
        for endpoint in &endpoints {
            let served = endpoint.zip(at).map(|(endpoint, at)| endpoint.tools.binary_search(&at).is_ok());
            if served.differs() {
                let id = if served.old { "tool-unserved" } else { "tool-served" };
                log.add(id, served.old).with_code("path", &endpoint.new.path);
            }
        }
        if tool.new.limits.concurrency.as_ref().is_some_and(|turns| merged_lanes.contains(&turns.lane)) {
            log.breaking("lane-shared");
        }
        nature(log, tool);
        guards(log, catalogs, tool);
        tool_schemas::compare(log, catalogs, tool);
        statuses(log, catalogs, tool);
        requirements(log, catalogs, tool);
        errors(log, catalogs, tool);
        limits::of_tool(log, catalogs, tool);
    }
}

/// A tool that comes, goes, is planned or changes its visibility.
fn availability<'a>(log: &mut Log<'a>, name: &'a str, tool: Pair<Option<&'a Tool>>) {
    // To the public, a tool that turns internal is gone, and one that turns public is new.
    let public = tool.map(|tool| tool.filter(|tool| !tool.internal));
    let mut reported = None;
    for (tool, internal) in [(public, false), (tool, true)] {
        let planned = tool.map(|tool| tool.map(|tool| tool.planned));
        let (id, breaking) = match (planned.old, planned.new) {
            _ if !planned.differs() => continue,
            (Some(false), _) => ("tool-removed", true),
            (_, Some(false)) => ("tool-added", false),
            (_, Some(true)) => ("tool-planned", false),
            (_, None) => ("tool-unplanned", false),
        };
        if reported.replace(id) != Some(id) {
            let change = log.about(Subject::Tool(name), internal).add(id, breaking);
            change.values.extend(tool.new.map(|tool| ("summary", Value::Summary(tool))));
        }
    }
}

/// The new lanes that hold tools which did not all share one before.
fn merged_lanes(catalogs: Pair<&Catalog>, old_positions: &BTreeMap<&str, usize>) -> HashSet<usize> {
    let lane = |tool: &Tool| tool.limits.concurrency.as_ref().map(|turns| turns.lane);
    let mut origins = HashMap::new();
    let mut merged = HashSet::new();
    for tool in catalogs.new.tools.iter().filter(|tool| !tool.planned) {
        let (Some(new), Some(&at)) = (lane(tool), old_positions.get(&*tool.name)) else { continue };
        let origin = lane(&catalogs.old.tools[at]).ok_or(at);
        if !catalogs.old.tools[at].planned && *origins.entry(new).or_insert(origin) != origin {
            merged.insert(new);
        }
    }
    merged
}

/// What a tool is, and who may call it.
fn nature<'a>(log: &mut Log<'a>, tool: Pair<&'a Tool>) {
    let note = tool.map(|tool| tool.deprecation_note.as_ref().map(|note| &note.source));
    if tool.new.deprecated && (!tool.old.deprecated || note.differs()) {
        log.safe("tool-deprecated").with("note", Value::Note(tool.new.deprecation_note.as_ref()));
    } else if tool.old.deprecated && !tool.new.deprecated {
        log.safe("tool-undeprecated");
    }
    let effect = tool.map(|tool| match tool.effect {
        Effect::Read => "read",
        Effect::Write => "write",
        Effect::Destructive => "destructive",
    });
    log.setting("effect", effect.map(Some), true);
    if !effect.differs() {
        log.setting("idempotentHint", tool.map(|tool| Some(tool.idempotent)), tool.old.idempotent);
    }
    let form = tool.map(|tool| Some(if tool.published_as_written { "as_written" } else { "portable" }));
    log.setting("publish", form, tool.new.published_as_written);
    for (tool, id, breaking) in [(tool, "scope-added", true), (tool.swapped(), "scope-removed", false)] {
        for scope in tool.new.scopes.iter().filter(|scope| !tool.old.scopes.contains(scope)) {
            log.add(id, breaking).with_code("name", scope);
        }
    }
    let described = tool.map(|tool| {
        let compared_above = ["readOnlyHint", "destructiveHint", "idempotentHint"];
        let metadata =
            tool.annotations.iter().chain(&tool.extras).filter(|(key, _)| !compared_above.contains(&&**key));
        let metadata = Json::Object(metadata.cloned().collect()).to_value();
        (tool.title.as_ref().map(|title| &title.source), &tool.description.source, metadata)
    });
    if described.differs() {
        log.safe("description-changed");
    }
}

/// A further guard may refuse calls that pass today.
fn guards(log: &mut Log<'_>, catalogs: Pair<&Catalog>, tool: Pair<&Tool>) {
    let names = catalogs
        .zip(tool)
        .map(|(catalog, tool)| Vec::from_iter(catalog.guards_of(tool).map(|guard| &*guard.name)));
    let is_stricter = names.new.iter().any(|name| !names.old.contains(name));
    log.setting("guards", names.map(|names| (!names.is_empty()).then(|| names.join(", "))), is_stricter);
}

/// Which error a status of the back end becomes.
fn statuses(log: &mut Log<'_>, catalogs: Pair<&Catalog>, tool: Pair<&Tool>) {
    let mapped = catalogs.zip(tool).map(|(catalog, tool)| {
        let Binding::Http(binding) = &tool.binding else { return None };
        let code = |status| {
            let rule =
                binding.errors.iter().find(|rule| (rule.statuses.0..=rule.statuses.1).contains(&status));
            rule.map(|rule| &catalog.error(rule.error).code)
        };
        Some((400..600).map(code).collect::<Vec<_>>())
    });
    let Some(Pair { old, new }) = mapped.both() else { return };
    let mut reported = HashSet::new();
    for (status, (old, new)) in
        (400..).zip(old.into_iter().zip(new)).filter(|(_, codes)| reported.insert(*codes))
    {
        log.setting(&format!("http.errors.{status}"), Pair { old, new }, true);
    }
}

fn requirements(log: &mut Log<'_>, catalogs: Pair<&Catalog>, tool: Pair<&Tool>) {
    let all = tool.map(|tool| &tool.limits.requires);
    let implies =
        |met: &Requirement, other: &Requirement| met.any_of.iter().all(|name| other.any_of.contains(name));
    for (all, id, breaking) in
        [(all, "requirement-added", true), (all.swapped(), "requirement-removed", false)]
    {
        for new in all.new.iter().filter(|new| !all.old.iter().any(|old| implies(old, new))) {
            log.add(id, breaking).with("names", Value::codes(&new.any_of));
        }
    }
    for new in all.new {
        let Some(old) = all.old.iter().find(|old| implies(old, new)) else { continue };
        let codes =
            catalogs.zip(Pair { old, new }).map(|(catalog, requirement)| match requirement.otherwise {
                Unmet::Error(error) => &catalog.error(error).code,
                Unmet::Notice(notice) => &catalog.notices[notice.0].code,
            });
        if codes.differs() {
            log.breaking("code-replaced").between(codes.map(Value::code));
        }
    }
}

fn errors(log: &mut Log<'_>, catalogs: Pair<&Catalog>, tool: Pair<&Tool>) {
    let codes = catalogs.zip(tool).map(|(catalog, tool)| {
        tool.errors.iter().map(|id| &catalog.error(*id).code).collect::<BTreeSet<_>>()
    });
    for code in &codes.old - &codes.new {
        // One that the whole catalog has lost is reported once.
        if catalogs.new.errors.iter().any(|error| error.code == *code) {
            log.breaking("error-removed").with_code("code", code);
        }
    }
    for code in &codes.new - &codes.old {
        log.safe("error-added").with_code("code", code);
    }
}
