//! Changes to the tools.

use std::collections::{BTreeSet, HashSet};

use toolcat_codegen::internal::json::Json;
use toolcat_codegen::internal::keys::{ContentKey, ToolKey};
use toolcat_codegen::internal::model::{Catalog, Tool};
use toolcat_spec::{Binding, Effect, Requirement, Unmet};

use super::change::{Log, Pair, Subject, Value};
use super::service::common_endpoints;
use super::successors::Successors;
use super::{contents, limits, questions, tool_schemas};

pub fn compare<'a>(log: &mut Log<'a>, catalogs: Pair<&'a Catalog>) {
    let successors = Successors::new(catalogs);
    let endpoints: Vec<_> = common_endpoints(catalogs).collect();
    let lane = |tool: &Tool| {
        Vec::from_iter(tool.limits.variants().filter_map(|it| Some(it.concurrency.as_ref()?.lane)))
    };
    let (wider_lanes, wider_limits) =
        (successors.widened(lane), successors.widened(|tool| tool.limits.shared.clone()));
    for at in successors.pairs() {
        let tool = catalogs.zip(at).map(|(catalog, at)| Some(&catalog.tools[at?]));
        // An app or a handler of completions is compared with its owner.
        let Some(Tool { name, owner: None, .. }) = tool.new.or(tool.old) else { continue };
        availability(log, name, tool);
        let (Some(tool), Some(at)) = (tool.both(), at.both()) else { continue };
        if tool.old.planned || tool.new.planned {
            continue;
        }
        log.about(Subject::Tool(name), tool.old.internal || tool.new.internal);
        for endpoint in &endpoints {
            let served = endpoint.zip(at).map(|(endpoint, at)| endpoint.serves(at));
            if served.differs() {
                let id = if served.old { "tool-unserved" } else { "tool-served" };
                log.add(id, served.old).with_code("path", &endpoint.new.path);
            }
        }
        if lane(tool.new).iter().any(|lane| wider_lanes.contains(lane)) {
            log.breaking("lane-shared");
        }
        if !tool.old.limits.shared.is_empty()
            && tool.new.limits.shared.iter().any(|it| wider_limits.contains(it))
        {
            log.breaking("limit-shared");
        }
        group(log, catalogs, tool);
        for key in ToolKey::ALL {
            compare_key(log, *key, catalogs, &successors, tool);
        }
        ContentKey::ALL.iter().for_each(|key| contents::compare_key(log, *key, tool));
        limits::shared(log, catalogs, tool);
    }
}

/// Compares what a key sets, wherever the tool has it from. No arm is `_`, so that a new key needs one.
fn compare_key<'a>(
    log: &mut Log<'a>,
    key: ToolKey,
    catalogs: Pair<&'a Catalog>,
    successors: &Successors<'a>,
    tool: Pair<&'a Tool>,
) {
    let limits = tool.map(|tool| &tool.limits);
    match key {
        ToolKey::Name if tool.old.name == tool.new.name => {}
        ToolKey::Name => _ = log.safe("tool-renamed").with_code("name", &tool.old.name),
        ToolKey::Aliases => successors.compare_aliases(log, tool),
        ToolKey::Description => description(log, tool),
        ToolKey::Effect => log.setting("effect", tool.map(|tool| Some(effect_name(tool.effect))), true),
        ToolKey::Input => tool_schemas::input(log, catalogs.zip(tool.map(|tool| &tool.input))),
        ToolKey::Output => tool_schemas::output(log, catalogs, tool),
        ToolKey::Errors => errors(log, catalogs, tool),
        ToolKey::Http => statuses(log, catalogs, tool),
        ToolKey::Deprecated => deprecation(log, tool),
        ToolKey::Tags => tags(log, tool),
        ToolKey::Scopes => scopes(log, tool),
        ToolKey::Guards => guards(log, catalogs, tool),
        ToolKey::Concurrency => {
            limits::on_each_plan(log, catalogs, limits, |log, it| limits::concurrency(log, catalogs, it))
        }
        ToolKey::Plans => limits::plans(log, catalogs, limits),
        ToolKey::Idempotency => limits::idempotency(log, limits),
        ToolKey::Job => limits::job(log, limits.map(|limits| limits.job)),
        ToolKey::Confirm => questions::confirmation(log, tool),
        ToolKey::Asks => questions::asks(log, catalogs, tool),
        ToolKey::Ui => contents::app(log, catalogs, tool),
        ToolKey::Queue => limits::queue(log, limits),
        ToolKey::Backoff => {
            limits::backoff(log, limits.map(|it| it.concurrency.as_ref().map(|it| it.backoff)))
        }
        ToolKey::Timeout => limits::timeout(log, limits),
        ToolKey::TimeoutError => limits::refusal(log, catalogs, limits.map(|it| it.timeout_error)),
        ToolKey::Rate => limits::on_each_plan(log, catalogs, limits, |log, limits| {
            limits::rates(log, "rate-changed", catalogs, limits.map(|it| &*it.rates));
        }),
        ToolKey::Credits => limits::on_each_plan(log, catalogs, limits, |log, limits| {
            limits::price(log, catalogs, tool, limits.map(|it| it.cost));
        }),
        ToolKey::Spends => limits::spends(log, catalogs, tool),
        ToolKey::Paging => limits::paging(log, catalogs, limits),
        ToolKey::MaxResult => limits::max_result(log, limits),
        ToolKey::Requires => requirements(log, catalogs, tool),
        ToolKey::Constants => limits::constants(log, tool),
        ToolKey::Annotations if tool.old.effect != tool.new.effect => {}
        ToolKey::Annotations => {
            log.setting("idempotentHint", tool.map(|tool| Some(tool.idempotent)), tool.old.idempotent);
        }
        ToolKey::Publish => {
            let form =
                tool.map(|tool| Some(if tool.published_as_written { "as_written" } else { "portable" }));
            log.setting("publish", form, tool.new.published_as_written);
        }
        // Compared before: whether and where the tool is served.
        ToolKey::Status | ToolKey::Visibility | ToolKey::Endpoints => {}
        // Compared with the description, the rate, the schemas, and the keys that it drops.
        ToolKey::Title
        | ToolKey::Icons
        | ToolKey::Meta
        | ToolKey::RatePer
        | ToolKey::Schemas
        | ToolKey::Without => {}
        // No caller can notice these.
        ToolKey::Examples | ToolKey::Lint | ToolKey::Crate => {}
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

fn deprecation<'a>(log: &mut Log<'a>, tool: Pair<&'a Tool>) {
    let note = tool.map(|tool| tool.deprecation_note.as_ref().map(|note| &note.source));
    if tool.new.deprecated && (!tool.old.deprecated || note.differs()) {
        log.safe("tool-deprecated").with("note", Value::Note(tool.new.deprecation_note.as_ref()));
    } else if tool.old.deprecated && !tool.new.deprecated {
        log.safe("tool-undeprecated");
    }
}

fn effect_name(effect: Effect) -> &'static str {
    match effect {
        Effect::Read => "read",
        Effect::Write => "write",
        Effect::Destructive => "destructive",
    }
}

fn scopes(log: &mut Log<'_>, tool: Pair<&Tool>) {
    for (tool, id, breaking) in [(tool, "scope-added", true), (tool.swapped(), "scope-removed", false)] {
        for scope in tool.new.scopes.iter().filter(|scope| !tool.old.scopes.contains(scope)) {
            log.add(id, breaking).with_code("name", scope);
        }
    }
}

fn description(log: &mut Log<'_>, tool: Pair<&Tool>) {
    let described = tool.map(|tool| {
        let compared_apart = ["readOnlyHint", "destructiveHint", "idempotentHint"];
        let metadata =
            tool.annotations.iter().chain(&tool.extras).filter(|(key, _)| !compared_apart.contains(&&**key));
        let metadata = Json::Object(metadata.cloned().collect()).to_value();
        (tool.title.as_ref().map(|title| &title.source), &tool.description.source, metadata)
    });
    if described.differs() {
        log.safe("description-changed");
    }
}

/// A client's URL can select tools by their tags.
fn tags(log: &mut Log<'_>, tool: Pair<&Tool>) {
    log.list_setting("tags", tool.map(|tool| BTreeSet::from_iter(&tool.tags)));
}

/// And by their group, which also selects the groups inside it.
fn group(log: &mut Log<'_>, catalogs: Pair<&Catalog>, tool: Pair<&Tool>) {
    let group = catalogs.zip(tool).map(|(catalog, tool)| Some(&catalog.groups[tool.group?].name));
    let is_inside = |old: &String| group.new.is_some_and(|new| new.starts_with(&format!("{old}/")));
    log.setting("group", group, group.old.is_some_and(|old| !is_inside(old)));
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
