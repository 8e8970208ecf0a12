//! `plans` on a tool, limits by plan, `reserve` and `idempotency`.

use toolcat_codegen::internal::{emit, load_texts};
use toolcat_spec::{Builtin, Scope};

use crate::{HEAD, assert_one, load_one};

const PLANS: &str = "plans: {free: {}, pro: {title: Pro}, max: {}}\n";

fn description(catalog: &str, tool: &str) -> String {
    let loaded = load_one(catalog, tool).unwrap_or_else(|report| panic!("{report}"));
    let list: serde_json::Value = serde_json::from_str(&emit::bundle(&loaded.catalog).listings[0]).unwrap();
    list[0]["description"].as_str().unwrap().to_owned()
}

#[test]
fn a_description_states_the_figures_of_each_plan() {
    let tool = "plans: [max, pro]\nrate: {pro: 10/minute, max: unlimited}\nconcurrency: {per: account, max: {pro: 2, max: 8}}
credits: {pro: 5, max: {each: 2, per: page, max: 1000, reserve: 1}}";
    assert_eq!(
        description(PLANS, tool),
        "Finds.\n\nThis tool costs credits: 5 credits per call (plan “Pro”); 2 credits per page, up to 1,000 credits per \
         call (plan “max”). It needs the plan “Pro” or “max”. Plan “max” — A call needs 2 credits to start, and \
         reserves more as it learns the size of the work. Plan “Pro” — The tool runs up to 2 calls at once per account. \
         Plan “max” — The tool runs up to 8 calls at once per account. Plan “Pro” — Rate limit per account: 10 calls a \
         minute."
    );
}

#[test]
fn a_plan_that_is_called_max_does_not_change_what_a_map_means() {
    let catalog = load_one(PLANS, "concurrency: {max: 3, per: token}").unwrap().catalog;
    assert!(catalog.tools[0].limits.by_plan.is_empty());
    assert_eq!((catalog.policy.lanes[0].max, catalog.policy.lanes[0].per), (3, Scope::Token));
}

#[test]
fn limits_by_plan_can_be_inherited_and_share_a_lane() {
    let defaults = "defaults: {credits: {free: 3, pro: 2, max: 0}, concurrency: {lane: gpu, max: {free: 1, pro: 2, max: 2}}}";
    let tool = |name: &str, keys: &str| format!("name: {name}\ndescription: Works.\n{keys}");
    let load = |keys| {
        load_texts(&[
            ("catalog.yaml", format!("{HEAD}{PLANS}{defaults}")),
            ("tools/a.yaml", tool("a", "")),
            ("tools/b.yaml", tool("b", keys)),
        ])
    };
    let catalog = load("").unwrap().catalog;
    let terms = |plan| catalog.tools[1].limits.on(plan).into_owned();
    assert_eq!(
        [0, 1, 2].map(|plan| (terms(plan).cost.max, terms(plan).concurrency.unwrap().lane)),
        [(3, 0), (2, 1), (0, 1)]
    );
    assert!(
        load("concurrency: {lane: gpu, max: 2}")
            .unwrap_err()
            .to_string()
            .contains("has another `max` or `per`")
    );
}

#[test]
fn each_fault_is_reported_once_at_its_place() {
    for (tool, id, text, help) in [
        ("plans: [pr]", "unknown-reference", "pr", "`pro`"),
        ("plans: []", "invalid-value", "[]", "remove `plans`"),
        (
            "rate: {pro: 1/second, max: 2/second}",
            "missing-key",
            "{pro: 1/second, max: 2/second}",
            "with `plans`",
        ),
        ("credits: {free: 1, pro: 2, mxa: 3}", "unknown-reference", "mxa", "`max`"),
        ("rate: {free: 1/second, pro: often, max: 2/second}", "invalid-value", "often", "5/second"),
        (
            "plans: [free, pro]\ncredits: {free: {each: 1, per: page, max: 5}, pro: {each: 1, per: file, max: 5}}",
            "conflict",
            "file",
            "one unit",
        ),
        (
            "http: GET /a\ncredits: {each: 1, per: page, max: 5, reserve: 1}",
            "conflict",
            "{each: 1, per: page, max: 5, reserve: 1}",
            "remove `reserve`",
        ),
        ("idempotency: {keep: 90d}", "invalid-value", "90d", "`24h`"),
        (
            "idempotency: {key: a}\ninput: {properties: {a: {type: array}}}",
            "conflict",
            "{key: a}",
            "another argument",
        ),
    ] {
        assert_one(load_one(PLANS, tool), id, text, help);
    }
}

#[test]
fn the_manuals_tool_tells_a_model_to_reuse_its_key() {
    let page = include_str!("../../../docs/retries.md");
    let manifest = page.split("```yaml\n").nth(1).unwrap().split("```").next().unwrap();
    let said = description(PLANS, &manifest[manifest.find("effect:").unwrap()..]);
    assert!(
        said.contains("send the same `idempotency_key` and arguments, and never a new key. For 1 day"),
        "{said}"
    );
}

#[test]
fn a_catalog_keeps_its_own_error_with_a_code_that_format_1_left_free() {
    let own = "errors: {PLAN_REQUIRED: {message: 'Get {tier}.', details: {tier: {type: string}}}, TOOL_DISABLED: {message: Off.}}";
    let catalog = load_one(own, "errors: [PLAN_REQUIRED]").unwrap().catalog;
    let (returned, reworded) =
        (catalog.error(catalog.tools[0].errors[0]), catalog.error(Builtin::ToolDisabled.id()));
    assert_eq!((returned.builtin, returned.http_status, returned.details.len()), (None, 400, 1));
    assert_eq!((reworded.http_status, &*reworded.message.source), (503, "Off."));
}
