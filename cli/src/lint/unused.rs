//! What `catalog.yaml` declares, and nothing uses.

use std::collections::{HashMap, HashSet};

use toolcat_codegen::internal::model::public::{common_errors, own_errors};
use toolcat_codegen::internal::model::{TypeHome, TypeId, reached};
use toolcat_codegen::internal::yaml::Node;
use toolcat_spec::{Builtin, ErrorId, NoticeId, Unmet};

use super::linter::{About, Linter};
use super::rules::{Rule, UNUSED_ERROR, UNUSED_GUARD, UNUSED_QUOTA, UNUSED_TYPE};

pub fn check(linter: &mut Linter<'_>) {
    let catalog = linter.catalog;
    let tools = || catalog.tools.iter();
    let mut places = HashMap::new();
    let mut report = |rule: Rule, kind: &'static str, name: &str, how_to_use: String| {
        let places = places.entry(kind).or_insert_with(|| {
            let entries =
                catalog.written.get(&format!("{kind}s")).and_then(Node::entries).unwrap_or_default();
            HashMap::<_, _>::from_iter(entries.iter().map(|entry| (&*entry.key, entry.key_span)))
        });
        // A definition inside a shared type is not a key of `types`, and goes with that type.
        if let Some(&span) = places.get(name) {
            let message = format!("nothing uses the {kind} `{name}`");
            linter.report(rule, About::name(name), span, message, format!("remove it, or {how_to_use}"));
        }
    };

    let details = catalog.errors.iter().flat_map(|error| &error.details).map(|(_, schema)| schema);
    let roots = tools().flat_map(|tool| tool.schemas()).chain(details);
    let roots = roots.chain(catalog.guards.iter().map(|guard| &guard.input));
    let types: HashSet<_> = reached(roots.collect(), &catalog.types).collect();
    for (at, def) in catalog.types.iter().enumerate() {
        if def.home == TypeHome::Shared && !types.contains(&TypeId(at)) {
            report(UNUSED_TYPE, "type", &def.name, format!("write `$ref: {}` in a schema", def.name));
        }
    }

    let mut errors = common_errors(catalog);
    errors.extend(tools().flat_map(|tool| own_errors(catalog, tool)));
    errors.extend(catalog.guards.iter().flat_map(|guard| &guard.errors));
    errors.extend(catalog.policy.quotas.iter().map(|quota| quota.error));
    for (at, error) in catalog.errors.iter().enumerate().skip(Builtin::ALL.len()) {
        if !errors.contains(&ErrorId(at)) {
            report(
                UNUSED_ERROR,
                "error",
                &error.code,
                "list it under `errors` of the tools that return it".into(),
            );
        }
    }

    let answers: Vec<_> = tools().flat_map(|tool| &tool.limits.requires).map(|need| need.otherwise).collect();
    for (at, notice) in catalog.notices.iter().enumerate() {
        if !answers.contains(&Unmet::Notice(NoticeId(at))) {
            report(UNUSED_ERROR, "notice", &notice.code, "name it under `requires` of a tool".into());
        }
    }

    let named: HashSet<_> = tools().flat_map(|tool| &tool.guards).map(|id| id.0).collect();
    for (_, guard) in catalog.guards.iter().enumerate().filter(|(at, _)| !named.contains(at)) {
        report(
            UNUSED_GUARD,
            "guard",
            &guard.name,
            "list it under `guards` of the tools that it protects".into(),
        );
    }

    let spent: HashSet<_> = tools().flat_map(|tool| &tool.limits.spends).map(|spend| spend.quota).collect();
    for (_, quota) in catalog.policy.quotas.iter().enumerate().filter(|(at, _)| !spent.contains(at)) {
        report(
            UNUSED_QUOTA,
            "quota",
            &quota.name,
            "list it under `spends` of the tools that it limits".into(),
        );
    }
}
