//! Changes to what `catalog.yaml` says of all tools: endpoints, limits and plans.

use std::collections::BTreeSet;

use toolcat_codegen::internal::keys::CatalogKey;
use toolcat_codegen::internal::model::public::{self, Public};
use toolcat_codegen::internal::model::{Catalog, RustOptions};
use toolcat_spec::http::TokenSource;
use toolcat_spec::{Endpoint, Period, Plan};

use super::change::{Log, Pair, Subject, Value};
use super::{errors, limits};

pub fn compare<'a>(log: &mut Log<'a>, catalogs: Pair<&'a Catalog>) {
    for key in CatalogKey::ALL {
        compare_key(log.about(Subject::Service, false), *key, catalogs);
    }
}

/// Compares what a key sets. No arm is `_`, so that a new key needs one.
fn compare_key<'a>(log: &mut Log<'a>, key: CatalogKey, catalogs: Pair<&'a Catalog>) {
    let policy = catalogs.map(|catalog| &catalog.policy);
    match key {
        CatalogKey::Name => log.setting("name", catalogs.map(|catalog| Some(&catalog.name)), true),
        CatalogKey::Url => log.setting("url", catalogs.map(|it| it.url.as_ref()), catalogs.old.url.is_some()),
        CatalogKey::Arguments => {
            let mode = catalogs.map(|it| Some(if it.strict_arguments { "strict" } else { "lenient" }));
            log.setting("arguments", mode, catalogs.new.strict_arguments);
        }
        CatalogKey::HostArguments => {
            log.list_setting("host_arguments", catalogs.map(|it| BTreeSet::from_iter(&it.host_arguments)));
        }
        CatalogKey::Limits => {
            limits::rates(log, "rate-changed", catalogs, policy.map(|policy| &*policy.rates));
            limits::caps(log, "concurrency-changed", catalogs, policy.map(|policy| &*policy.concurrency));
        }
        CatalogKey::Quotas => quotas(log, catalogs),
        CatalogKey::Plans => plans(log, catalogs),
        CatalogKey::UnpaidRate if policy.old.plans.is_empty() || policy.new.plans.is_empty() => {}
        CatalogKey::UnpaidRate => {
            limits::rates(log, "unpaid-rate-changed", catalogs, policy.map(|policy| &*policy.unpaid));
        }
        CatalogKey::Jobs => limits::jobs_of_account(log, catalogs),
        CatalogKey::Scopes => scopes(log, catalogs),
        CatalogKey::Errors => errors::compare(log, catalogs),
        CatalogKey::Endpoints => endpoints(log, catalogs),
        CatalogKey::Backends => backends(log, catalogs),
        CatalogKey::Rust => rust_types(log, catalogs),
        // Compared with the back ends, the errors and the endpoints.
        CatalogKey::Backend | CatalogKey::CodeCase | CatalogKey::Languages => {}
        // Compared as part of each tool that they apply to.
        CatalogKey::Defaults
        | CatalogKey::Groups
        | CatalogKey::Guards
        | CatalogKey::Notices
        | CatalogKey::Types
        | CatalogKey::AccountTool => {}
        // Texts, and what only the catalog's authors can notice.
        CatalogKey::Title
        | CatalogKey::Description
        | CatalogKey::Instructions
        | CatalogKey::Version
        | CatalogKey::Format
        | CatalogKey::Include
        | CatalogKey::Translations
        | CatalogKey::Site
        | CatalogKey::Registry
        | CatalogKey::Lint => {}
    }
}

/// A Rust type that is narrower than its schema refuses the values that it cannot hold.
fn rust_types(log: &mut Log<'_>, catalogs: Pair<&Catalog>) {
    let types = catalogs.map(|catalog| RustOptions { derives: BTreeSet::new(), ..catalog.rust.clone() });
    if types.differs() && types.new != RustOptions::default() {
        log.breaking("input-undecided");
    }
}

fn backends(log: &mut Log<'_>, catalogs: Pair<&Catalog>) {
    for at in common(catalogs.map(|catalog| catalog.backends.iter().map(|backend| &*backend.name).collect()))
    {
        let most = catalogs.zip(at).map(|(catalog, at)| Some(catalog.backends[at].max_response));
        log.about(Subject::Service, true).setting("max_response", most, most.new < most.old);
        let backend = catalogs.zip(at).map(|(catalog, at)| &catalog.backends[at]);
        let mode = backend.map(|backend| Some(if backend.strict { "strict" } else { "tolerant" }));
        // One way, clients get results that they were never promised. The other way, they lose results.
        log.about(Subject::Service, false).setting("responses", mode, true);
        let header = backend.map(|backend| match &backend.token {
            TokenSource::Header(name) => Some(name.to_ascii_lowercase()),
            _ => None,
        });
        let is_needed = header.new.is_some();
        log.setting("auth.from_header", header, is_needed);
        log.setting("reasons", backend.map(|backend| Some(backend.reasons)), false);
    }
}

/// A token loses what its scope no longer includes.
fn scopes(log: &mut Log<'_>, catalogs: Pair<&Catalog>) {
    let hierarchy = catalogs.map(|catalog| &catalog.scopes);
    for scope in BTreeSet::from_iter(hierarchy.old.0.keys().chain(hierarchy.new.0.keys())) {
        let below = hierarchy.map(|hierarchy| hierarchy.below(scope));
        let listed = below.map(|below| (!below.is_empty()).then(|| below.join(", ")));
        let narrows = below.old.iter().any(|scope| !below.new.contains(scope));
        log.setting(&format!("scopes.{scope}.includes"), listed, narrows);
    }
}

fn common(names: Pair<Vec<&str>>) -> impl Iterator<Item = Pair<usize>> {
    let Pair { old, new } = names;
    old.into_iter()
        .enumerate()
        .filter_map(move |(old, name)| Some(Pair { old, new: new.iter().position(|other| *other == name)? }))
}

fn plans<'a>(log: &mut Log<'a>, catalogs: Pair<&'a Catalog>) {
    let plans = catalogs.map(|catalog| &catalog.policy.plans);
    match plans.map(|plans| plans.first()) {
        Pair { old: None, new: Some(_) } => _ = log.breaking("billing-started"),
        Pair { old: Some(old), new: Some(new) } if !new.is_called(&old.name) => {
            log.breaking("default-plan-changed")
                .between(Pair { old, new }.map(|plan| Value::code(&plan.name)));
        }
        _ => {}
    }
    // Accounts may still be on an alias, so losing one is losing a plan.
    for name in plans.old.iter().flat_map(|plan| std::iter::once(&plan.name).chain(&plan.aliases)) {
        if !plans.new.iter().any(|plan| plan.is_called(name)) {
            log.about(Subject::Plan(name), false).breaking("plan-removed");
        }
    }
    for plan in plans.new.iter().filter(|plan| !plans.old.iter().any(|old| plan.is_called(&old.name))) {
        log.about(Subject::Plan(&plan.name), false).safe("plan-added");
    }
    for at in limits::common_plans(catalogs) {
        let plan: Pair<&Plan> = plans.zip(at).map(|(plans, at)| &plans[at]);
        log.about(Subject::Plan(&plan.new.name), false);
        log.setting("name", plan.map(|plan| Some(&plan.name)), false);
        limits::rates(log, "rate-changed", catalogs, plan.map(|plan| &*plan.rates));
        if plan.old.rates_without_credits.is_some() || plan.new.rates_without_credits.is_some() {
            let rates = plan.map(|plan| plan.rates_without_credits.as_deref().unwrap_or(&plan.rates));
            limits::rates(log, "rate-without-credits-changed", catalogs, rates);
        }
        for (id, credits) in [
            ("monthly-credits-changed", plan.map(|plan| plan.monthly_credits)),
            ("starting-credits-changed", plan.map(|plan| plan.starting_credits)),
        ] {
            if credits.differs() {
                log.add(id, credits.new < credits.old)
                    .between(credits.map(|count| Value::Count(count, "credit")));
            }
        }
    }
}

/// A quota that comes or goes is a change to the tools that spend it.
fn quotas<'a>(log: &mut Log<'a>, catalogs: Pair<&'a Catalog>) {
    let public = catalogs.map(|catalog| Public::of(catalog).quotas);
    for at in common(catalogs.map(|catalog| catalog.policy.quotas.iter().map(|quota| &*quota.name).collect()))
    {
        let quota = catalogs.zip(at).map(|(catalog, at)| &catalog.policy.quotas[at]);
        let internal = !public.old.contains(&at.old) || !public.new.contains(&at.new);
        log.about(Subject::Service, internal);
        // Each calendar period lies within one of the next, so a shorter one allows no less.
        let period = quota.map(|quota| match quota.resets {
            Period::Hourly => (0, "hourly"),
            Period::Daily => (1, "daily"),
            Period::Monthly => (2, "monthly"),
        });
        let key = format!("quotas.{}.resets", quota.new.name);
        log.setting(&key, period.map(|(_, name)| Some(name)), period.new > period.old);
        limits::refusal(log, catalogs, quota.map(|quota| quota.error));
        for plan in limits::common_plans(catalogs) {
            let plan = catalogs.zip(plan).map(|(catalog, at)| &catalog.policy.plans[at]);
            let size = plan.zip(at).map(|(plan, at)| plan.quotas[at]);
            if size.differs() {
                log.about(Subject::Plan(&plan.new.name), internal)
                    .add("quota-changed", size.new.unwrap_or(u64::MAX) < size.old.unwrap_or(u64::MAX))
                    .with_code("name", &quota.new.name)
                    .between(
                        size.map(|size| size.map_or(Value::UNLIMITED, |size| Value::Count(size, "call"))),
                    );
            }
        }
    }
}

/// Each endpoint that both versions have. Clients know an endpoint by its path.
pub fn common_endpoints(catalogs: Pair<&Catalog>) -> impl Iterator<Item = Pair<&Endpoint>> {
    let paths = catalogs.map(|catalog| catalog.endpoints.iter().map(|endpoint| &*endpoint.path).collect());
    common(paths).map(move |at| catalogs.zip(at).map(|(catalog, at)| &catalog.endpoints[at]))
}

fn endpoints(log: &mut Log<'_>, catalogs: Pair<&Catalog>) {
    let is_internal = |catalog, endpoint| !public::endpoints(catalog).contains(&endpoint);
    for (catalogs, id, breaking) in
        [(catalogs, "endpoint-removed", true), (catalogs.swapped(), "endpoint-added", false)]
    {
        for endpoint in &catalogs.old.endpoints {
            if catalogs.new.endpoints.iter().all(|other| other.path != endpoint.path) {
                log.about(Subject::Service, is_internal(catalogs.old, endpoint));
                log.add(id, breaking).with_code("path", &endpoint.path);
            }
        }
    }
    for endpoint in common_endpoints(catalogs) {
        log.about(Subject::Service, is_internal(catalogs.old, endpoint.old));
        let key = format!("endpoints.{}.discovery", endpoint.new.name);
        log.setting(&key, endpoint.map(|endpoint| Some(endpoint.discovery)), true);
        let key = format!("endpoints.{}.output_schemas", endpoint.new.name);
        log.setting(&key, endpoint.map(|endpoint| Some(!endpoint.hides_outputs)), endpoint.new.hides_outputs);
        let language =
            catalogs.zip(endpoint).map(|(catalog, endpoint)| &catalog.locales[endpoint.language].code);
        if language.differs() {
            log.breaking("endpoint-language-changed")
                .with_code("path", &endpoint.new.path)
                .between(language.map(Value::code));
        }
        if endpoint.old.path == catalogs.old.endpoints[0].path
            && endpoint.new.path != catalogs.new.endpoints[0].path
        {
            log.breaking("default-endpoint-changed");
        }
    }
}
