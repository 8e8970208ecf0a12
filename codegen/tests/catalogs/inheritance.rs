//! `defaults`, `without`, and limits over groups and tags.

use std::time::Duration;

use toolcat_codegen::internal::model::{Catalog, Tool};
use toolcat_codegen::internal::{Loaded, Report, emit, load_texts};
use toolcat_spec::{Effect, Scope};

use crate::{HEAD, assert_one};

const CATALOG: &str = "
errors: {A: {message: A.}, B: {message: B.}, C: {message: C.}}
guards: {member: {}, adult: {}}
defaults: {effect: read, timeout: 90s, errors: [A], concurrency: {max: 4, per: account}, _meta: {team: all, tier: 1}}
groups:
  ocr/fast: {defaults: {timeout: 5s, tags: [quick], without: [paging]}}
  ocr: {defaults: {errors: [B], guards: [member], tags: ocr, rate: 10/minute, scopes: [scan], paging: {max: 9}}}
";

/// A tool in `ocr/fast` with these keys, beside one in `ocr` and one in no group.
fn load(catalog: &str, keys: &str) -> Result<Loaded, Report> {
    load_texts(&[
        ("catalog.yaml", format!("{HEAD}{catalog}")),
        ("tools/ocr/fast/a.yaml", format!("name: a\ndescription: A.\n{keys}")),
        ("tools/ocr/b.yaml", "name: b\ndescription: B.".into()),
        ("tools/c.yaml", "name: c\ndescription: C.".into()),
    ])
}

fn catalog(more: &str, keys: &str) -> Catalog {
    load(&format!("{CATALOG}{more}"), keys).unwrap_or_else(|report| panic!("{report}")).catalog
}

fn codes<'c>(catalog: &'c Catalog, tool: &Tool) -> Vec<&'c str> {
    tool.errors.iter().map(|id| &*catalog.error(*id).code).collect()
}

fn guards<'c>(catalog: &'c Catalog, tool: &Tool) -> Vec<&'c str> {
    catalog.guards_of(tool).map(|guard| &*guard.name).collect()
}

#[test]
fn an_inherited_key_gives_what_a_written_one_gives() {
    let written = [
        ("catalog.yaml", format!("{HEAD}errors: {{A: {{message: A.}}, B: {{message: B.}}, C: {{message: C.}}}}\nguards: {{member: {{}}}}")),
        ("tools/ocr/b.yaml", "name: b\ndescription: B.\neffect: read\ntimeout: 90s\nerrors: [A, B]\nguards: [member]\ntags: [ocr]\nrate: 10/minute\nscopes: [scan]\npaging: {max: 9}".into()),
    ];
    let (written, inherited) =
        (emit::contract(&load_texts(&written).unwrap().catalog), emit::contract(&catalog("", "")));
    let mut inherited = inherited.tools[1].clone();
    assert!(inherited.limits.concurrency.take().is_some());
    assert_eq!(inherited, written.tools[0]);
}

#[test]
fn the_nearest_value_wins() {
    let catalog = catalog("", "effect: write\nconcurrency: 2\nrate: unlimited\nscopes: []");
    let timeouts = Vec::from_iter(catalog.tools.iter().map(|tool| tool.limits.timeout));
    assert_eq!(timeouts, [5, 90, 90].map(Duration::from_secs));
    let [a, b, c] = &catalog.tools[..] else { panic!() };
    assert_eq!([a.effect, b.effect], [Effect::Write, Effect::Read]);
    assert_eq!([a, b, c].map(|tool| (tool.limits.rates.len(), tool.scopes.len())), [(0, 0), (1, 1), (0, 0)]);
    let lane = &catalog.policy.lanes[a.limits.concurrency.as_ref().unwrap().lane];
    assert_eq!((lane.max, lane.per), (2, Scope::Account));
}

#[test]
fn lists_and_maps_add_up() {
    let catalog = catalog("", "errors: [C, A]\nguards: [adult]\ntags: [ocr, beta]\n_meta: {team: ocr}");
    let a = &catalog.tools[0];
    assert_eq!((codes(&catalog, a), guards(&catalog, a)), (vec!["A", "B", "C"], vec!["member", "adult"]));
    assert_eq!(a.tags, ["ocr", "quick", "beta"]);
    assert_eq!(a.extras[0].1.to_string(), r#"{"team":"ocr","tier":1}"#);
}

#[test]
fn without_drops_a_key_or_some_of_its_items() {
    let catalog = catalog("", "without: [rate, {guards: member, errors: [A], _meta: [tier]}]");
    let [a, b, _] = &catalog.tools[..] else { panic!() };
    assert_eq!((codes(&catalog, a), guards(&catalog, a)), (vec!["B"], vec![]));
    assert!(a.limits.rates.is_empty() && a.limits.paging.is_none() && b.limits.paging.is_some());
    assert_eq!(a.extras[0].1.to_string(), r#"{"team":"all"}"#);
}

#[test]
fn a_guard_is_dropped_only_by_its_name() {
    for (keys, id, text, help) in [
        ("guards: []", "no-effect", "[]", "`without: {guards: [member]}`"),
        ("guards:", "no-effect", "guards", "`without: {guards: [member]}`"),
        ("without: [guards]", "invalid-value", "guards", "`without: {guards: [name]}`"),
        ("without: {guards: [membr]}", "no-effect", "membr", "did you mean `member`?"),
        ("without: [credits]", "no-effect", "credits", "remove it"),
    ] {
        assert_one(load(CATALOG, keys), id, text, help);
    }
}

#[test]
fn faults_in_defaults_are_reported_once_at_their_place() {
    for (catalog, id, text, help) in [
        ("defaults: {errors: [NONE]}", "unknown-reference", "NONE", "`errors`"),
        ("defaults: {input: {}}", "unknown-key", "input", ""),
        ("groups: {ocr: {defaults: {timeout: 5}}}", "invalid-value", "5", "`5s`"),
        ("groups: {OCR: {defaults: {timeout: 5s}}}", "unknown-group", "OCR", "did you mean `ocr`?"),
        ("groups: {scanning: {defaults: {timeout: 5s}}}", "unknown-group", "scanning", "tools/scanning/"),
        ("limits: [{per: account, rate: 1/second, groups: [orc]}]", "unknown-group", "orc", "`ocr`"),
        ("limits: [{per: account, rate: 1/second, tags: [slow]}]", "unknown-tag", "slow", "`tags`"),
    ] {
        assert_one(load(catalog, ""), id, text, help);
    }
    assert!(load("limits: [{per: account, rate: 1/second, groups: []}]", "").is_err());
    // Its folder may have been renamed, which would leave its tools unguarded.
    assert!(load("guards: {member: {}}\ngroups: {scanning: {defaults: {guards: member}}}", "").is_err());
}

#[test]
fn the_built_in_tool_inherits_no_guard_and_no_rate() {
    let catalog = "account_tool: me\nguards: {member: {}}\ndefaults: {guards: member, rate: 1/hour, timeout: 5s, crate: x}";
    let catalog = load(catalog, "").unwrap().catalog;
    let me = catalog.tools.last().unwrap();
    assert!(me.guards.is_empty() && me.limits.rates.is_empty() && me.limits.timeout.as_secs() == 5);
}

#[test]
fn a_limit_counts_its_groups_and_tags_and_the_docs_say_so() {
    let limits = "limits:\n- {per: account, rate: 100/hour, groups: [ocr]}\n- {per: server, concurrent: 2, tags: quick}";
    let catalog = catalog(limits, "");
    assert_eq!(
        Vec::from_iter(catalog.tools.iter().map(|tool| &*tool.limits.shared)),
        [&[0, 1][..], &[0], &[]]
    );
    let files = emit::export(&catalog);
    let page =
        |path: &str| str::from_utf8(&files.iter().find(|file| file.path == path).unwrap().bytes).unwrap();
    let rate = "100 calls an hour. All tools in the group `ocr` share this limit.";
    for path in ["docs/en/tools/a.md", "docs/en/errors-and-limits.md", "tools.json"] {
        assert!(
            page(path).contains(rate) && page(path).contains("with the tag `quick` share"),
            "{}",
            page(path)
        );
    }
    assert_eq!(page("docs/en/errors-and-limits.md").matches(rate).count(), 1);
    assert!(!page("docs/en/tools/c.md").contains("share this limit"));
}

#[test]
fn once_a_tool_has_a_crate_all_need_one() {
    let groups = "groups: {ocr: {defaults: {crate: ocr-tools}}}";
    assert_one(load(groups, ""), "missing-key", "c", "`defaults`");
    let catalog = load(&format!("{groups}\ndefaults: {{crate: rest}}"), "").unwrap().catalog;
    assert!(catalog.crates().into_iter().eq(["ocr-tools", "rest"]));
}

#[test]
fn a_manifest_cannot_choose_its_crate() {
    assert_one(load("defaults: {crate: rest}", "crate: own"), "conflict", "own", "a folder of its own");
}
