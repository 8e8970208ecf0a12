//! The sentences that a description gains.

use toolcat_codegen::internal::emit::docs::description;

use crate::with_tool;

const DEFAULTS: &str = "defaults: {concurrency: 4, queue: 15s, timeout: 90s, credits: 1}\n";

/// What follows the tool's own text, in the language at this position.
#[track_caller]
fn added_in(language: usize, catalog: &str, tool: &str) -> String {
    let catalog = with_tool(catalog, tool);
    let text = description(&catalog, &catalog.tools[0], language);
    text.strip_prefix("Finds.").unwrap().trim_start().replace('\u{a0}', "_")
}

#[track_caller]
fn added(catalog: &str, tool: &str) -> String {
    added_in(0, catalog, tool)
}

#[test]
fn a_tool_on_the_defaults_gains_nothing() {
    assert_eq!(added(DEFAULTS, ""), "");
    assert_eq!(added("", ""), "");
    assert_eq!(added(DEFAULTS, "concurrency: 4\ntimeout: 90s\nbackoff: 1s"), "");
}

#[test]
fn only_a_tool_above_the_base_cost_says_that_it_costs_credits() {
    assert_eq!(added(DEFAULTS, "credits: 0"), "");
    assert_eq!(added(DEFAULTS, "credits: 1"), "");
    assert_eq!(added(DEFAULTS, "credits: 2"), "This tool costs credits: 2 credits per call.");
    assert_eq!(
        added(DEFAULTS, "credits: {base: 1, each: 2, per: page, max: 101}"),
        "This tool costs credits: 1 credit per call plus 2 credits per page, up to 101 credits in all."
    );
}

#[test]
fn limits_are_stated_where_they_differ_from_the_defaults() {
    let cases = [
        (
            "concurrency: 1\nqueue: 0s",
            "The tool runs only 1 call at a time per MCP session. A further call is refused at once.",
        ),
        ("concurrency: {max: 4, per: account}", "The tool runs up to 4 calls at once per account."),
        ("concurrency: unlimited", "The tool has no limit of its own on concurrent calls."),
        ("timeout: 45s", "A call is stopped after 45 seconds."),
        ("rate: [1/second, 50/15m]", "Rate limit per account: 1 call a second and 50 calls in 15 minutes."),
        ("paging: {min: 10, max: 200}", "The page size `page_size` is from 10 to 200; the default is 50."),
        ("constants: {life: {value: 10m, text: 'It lasts {value}.'}}", "It lasts 10 minutes."),
    ];
    for (tool, expected) in cases {
        assert_eq!(added(DEFAULTS, tool), expected);
    }
}

#[test]
fn conditions_and_plans_are_named() {
    let catalog = "quotas: {previews: {resets: daily}}\n\
                   plans: {free: {quotas: {previews: 1}}, pro: {quotas: {previews: 9}}}";
    let tool = "input: {properties: {preview: {type: boolean}}}\n\
                spends: [{quota: previews, when: {preview: true}}]\n\
                paging: {max: 20, depth: [{when: {preview: true}, max: 20}, {max: {free: 100, pro: 1000}}]}";
    assert_eq!(
        added(catalog, tool),
        "If `preview` is `true`, the call counts toward the daily quota “previews”. \
         The page size `page_size` is from 1 to 20; the default is 20. \
         If `preview` is `true`, `page` × `page_size` may be at most 20. \
         Otherwise `page` × `page_size` may be at most 100 (plan “free”) or 1,000 (plan “pro”)."
    );
}

#[test]
fn numbers_take_the_plural_and_the_case_that_the_sentence_needs() {
    let tool = "concurrency: 21\nqueue: 2s\ntimeout: 21s\ncredits: 10002";
    assert_eq!(
        added_in(3, DEFAULTS, tool),
        "Цей інструмент витрачає кредити: 10_002 кредити за виклик. \
         Інструмент виконує до 21 виклику одночасно на сеанс MCP. \
         Наступний виклик чекає на вільне місце до 2 секунд. Виклик зупиняється через 21 секунду."
    );
    assert!(added_in(1, DEFAULTS, tool).contains("10_002 кредита на извикване"));
    assert!(added_in(2, DEFAULTS, tool).contains("10.002 créditos por llamada"));
}

#[test]
fn rules_that_the_published_root_drops_are_stated() {
    let cases = [
        ("oneOf: [{required: [a]}, {required: [b]}]", "Give exactly one of these: `a`; `b`."),
        ("anyOf: [{required: [a]}, {required: [b, c]}]", "Give at least one of these: `a`; `b` and `c`."),
        ("allOf: [{not: {required: [a, b]}}]", "Do not give `a` and `b` together."),
        ("dependentRequired: {a: [b]}", "If `a` is given, give `b`."),
        (
            "dependentSchemas: {a: {not: {required: [b]}}}",
            "If `a` is given, this must hold: `b` is not given.",
        ),
        (
            "if: {required: [a]}, then: {required: [b]}, else: {required: [c]}",
            "If `a` is given, give `b`. If `a` is not given, give `c`.",
        ),
        (
            "if: {properties: {a: {const: 1}}}, then: {properties: {b: {minimum: 5}}, required: [b]}",
            "If `a` is `1` or left out, this must hold: `b` fits `{\"minimum\":5}`.",
        ),
        (
            "oneOf: [{properties: {a: {const: 1}}, required: [a, b]}, {properties: {a: {enum: [2, 3]}}, required: [a]}]",
            "Exactly one of these must hold: `a` is `1` and `b` is given; `a` is `2` or `3`.",
        ),
    ];
    for (rule, expected) in cases {
        let input = format!("input: {{properties: {{a: {{}}, b: {{}}, c: {{}}}}, {rule}}}");
        assert_eq!(added("", &input), expected);
        assert_eq!(added("", &format!("{input}\npublish: as_written")), "");
    }
}
