//! `toolcat lint`: each rule at its place, and exceptions.

use std::collections::BTreeSet;
use std::path::Path;

use serde_json::Value;

use crate::harness::{Desk, Ended, toolcat};

const CATALOG: &str = "format: 1\nname: shop\n";
const TOOL: &str = "name: find\ndescription: Finds goods.\neffect: read\n";

/// The rule, the lines that are added to the catalog, the manifest, and where the finding is. A `+`
/// stands for a manifest with no findings.
const CASES: &[(&str, &str, &str, &str)] = &[
    ("tool-name", "", "name: a.b\ndescription: Finds goods.\neffect: read", "find.yaml:1:7"),
    (
        "argument-name",
        "",
        "+input: {properties: {'a[b]': {type: string, description: A.}}}",
        "find.yaml:4:22",
    ),
    (
        "root-combinator",
        "",
        "+publish: as_written\ninput: {anyOf: [{required: [a]}], additionalProperties: true}",
        "find.yaml:4:1",
    ),
    ("schema-reference", "", "+input: {properties: {a: {$ref: '#', description: A.}}}", "find.yaml:4:1"),
    (
        "type-list",
        "",
        "+input: {properties: {a: {type: [string, 'null'], description: A.}}}\npublish: as_written",
        "find.yaml:4:22",
    ),
    (
        "untyped-items",
        "",
        "+input: {properties: {a: {type: array, maxItems: 3, description: A.}}}\npublish: as_written",
        "find.yaml:4:22",
    ),
    ("host-keyword", "", "+input: {properties: {a: {description: A.}}}", "find.yaml:4:22"),
    ("host-keyword", "", "+input: {properties: {a: {enum: [1, 5], description: A.}}}", "find.yaml:4:22"),
    (
        "host-keyword",
        "",
        "+input: {properties: {a: {type: string, pattern: '^(?!x)', description: A.}}}",
        "find.yaml:4:22",
    ),
    (
        "guessed-effect",
        "",
        "name: points_search\ndescription: Finds goods.\neffect: destructive",
        "find.yaml:3:1",
    ),
    ("needless-job", "", "+job: true\ntimeout: 20s", "find.yaml:4:6"),
    ("hidden-reasons", "backend: {auth: basic}", "+http: GET /goods", "catalog.yaml:3:1"),
    (
        "too-many-tools",
        "account_tool: me\nendpoints: {all: {}}\nlint: {max_tools: 1}",
        "+",
        "catalog.yaml:4:13",
    ),
    ("large-tool-list", "lint: {max_list_bytes: 50}", "+", "catalog.yaml:1:1"),
    ("missing-description", "", "name: find_goods\ndescription: Find goods.\neffect: read", "find.yaml:2:14"),
    ("undescribed-argument", "", "+input: {properties: {a: {type: string}}}", "find.yaml:4:22"),
    ("unstated-effect", "", "name: find\ndescription: Finds goods.", "find.yaml:1:7"),
    (
        "unbounded-argument",
        "",
        "+input: {properties: {a: {type: array, items: {}, description: A.}}}",
        "find.yaml:4:22",
    ),
    ("unbounded-result", "", "+output: {properties: {a: {type: array}}}", "find.yaml:4:23"),
    ("unpriced-tool", "plans: {free: {credits: {monthly: 5}}}", "+", "find.yaml:1:7"),
    (
        "unguarded-argument",
        "guards: {member: {input: {properties: {card: {type: string}}}}}\nlint: {allow: [unused-guard]}",
        "+input: {properties: {card: {type: string, description: A.}}}",
        "find.yaml:4:28",
    ),
    (
        "unaffordable-price",
        "plans: {free: {credits: {starting: 2, monthly: 5}}}",
        "+credits: 8",
        "find.yaml:4:10",
    ),
    ("unreachable-rate", "", "+rate: [1/second, 61/minute]", "find.yaml:4:7"),
    (
        "unreachable-rate",
        "limits: [{per: account, rate: 9/hour, tags: a}]",
        "+rate: 10/minute\ntags: a",
        "find.yaml:4:7",
    ),
    (
        "unreachable-rate",
        "plans: {a: {rate: 5/minute}, b: {rate: 9/minute}}",
        "+rate: 10/minute",
        "find.yaml:4:7",
    ),
    (
        "unreachable-rate",
        "limits: [{per: server, rate: 9/hour}]\nplans: {a: {rate: 10/hour}}",
        "+",
        "catalog.yaml:4:13",
    ),
    ("shadowed-alias", "", "+aliases: [find]", "find.yaml:4:11"),
    ("unused-guard", "guards: {member: {}}", "+", "catalog.yaml:3:10"),
    ("unused-type", "types: {Node: {properties: {next: {$ref: Node}}}}", "+", "catalog.yaml:3:9"),
    ("unused-error", "errors: {GONE: {message: It is gone.}}", "+", "catalog.yaml:3:10"),
    ("unused-error", "notices: {SEND: {message: Send it.}}", "+", "catalog.yaml:3:11"),
    (
        "unused-quota",
        "quotas: {a: {resets: daily}}\nplans: {free: {quotas: {a: 1}}}",
        "+",
        "catalog.yaml:3:10",
    ),
    ("unserved-tool", "", "+visibility: internal", "find.yaml:1:7"),
    ("missing-translation", "languages: [en, uk]", "+", "find.yaml:2:14"),
    ("stale-translation", "languages: [en, es]", "+", "find.yaml:2:14"),
    ("unused-exception", "", "+lint: {allow: [tool-name]}", "find.yaml:4:16"),
];

fn shop(catalog: &str, manifest: &str) -> Desk {
    let desk = Desk::new();
    desk.write("shop/catalog.yaml", format!("{CATALOG}{catalog}\n"));
    desk.write("shop/tools/find.yaml", manifest.replacen('+', TOOL, 1));
    if catalog.contains("[en, es]") {
        desk.write(
            "shop/locales/es.po",
            "msgctxt \"tools/find/description\"\nmsgid \"Finds.\"\nmsgstr \"Busca.\"\n",
        );
    }
    desk
}

/// Each finding as `id file:line:column`.
#[track_caller]
fn findings(desk: &Desk) -> Vec<String> {
    let ended = desk.run("lint shop --format json");
    let found: Vec<Value> = serde_json::from_str(&ended.stdout).unwrap();
    ended.exits(i32::from(!found.is_empty()));
    let place = |finding: &Value| {
        assert!(finding["help"].is_string(), "{finding}");
        let file = finding["file"].as_str().unwrap().rsplit(['/', '\\']).next().unwrap();
        format!("{} {file}:{}:{}", finding["id"].as_str().unwrap(), finding["line"], finding["column"])
    };
    found.iter().map(place).collect()
}

/// The text with a rule added to its exceptions.
fn allowing(text: &str, rule: &str) -> String {
    match text.split_once("lint: {") {
        Some((before, after)) => match after.strip_prefix("allow: [") {
            Some(rest) => format!("{before}lint: {{allow: [{rule}, {rest}"),
            None => format!("{before}lint: {{allow: [{rule}], {after}"),
        },
        None => format!("{text}\nlint: {{allow: [{rule}]}}"),
    }
}

#[test]
fn each_rule_finds_its_fault_at_its_place_and_takes_an_exception() {
    for (rule, catalog, manifest, place) in CASES {
        assert_eq!(findings(&shop(catalog, manifest)), [format!("{rule} {place}")]);
        assert_eq!(findings(&shop(&allowing(catalog, rule), manifest)), [""; 0], "{rule} in the catalog");
        if place.starts_with("find.yaml") {
            assert_eq!(
                findings(&shop(catalog, &allowing(manifest, rule))),
                [""; 0],
                "{rule} in the manifest"
            );
        }
    }
}

#[test]
fn a_rate_or_a_price_that_some_caller_can_reach_is_no_finding() {
    for (catalog, manifest) in [
        ("", "+rate: [1/second, 60/minute]"),
        ("plans: {a: {rate: 5/minute}, b: {}}", "+rate: 10/minute"),
        ("plans: {a: {rate: 5/minute, rate_per: token}}", "+rate: 10/minute"),
        ("limits: [{per: session, rate: 5/minute}]", "+rate: 10/minute\nrate_per: session"),
        ("plans: {a: {credits: {starting: 2, monthly: 5}}}", "+credits: 7"),
        ("plans: {prepaid: {}}", "+credits: 7"),
    ] {
        assert_eq!(findings(&shop(catalog, manifest)), [""; 0], "{catalog} {manifest}");
    }
}

#[test]
fn an_inherited_key_counts_as_stated() {
    let catalog = "defaults: {effect: read, credits: 0}\nplans: {free: {credits: {monthly: 5}}}";
    assert_eq!(findings(&shop(catalog, "name: find\ndescription: Finds goods.")), [""; 0]);
}

#[test]
fn the_manual_and_the_cases_have_every_rule() {
    let listed = Desk::new().run("lint --rules").exits(0).stdout;
    let rules: Vec<_> = listed
        .lines()
        .map(|line| line.split_once(' ').unwrap())
        .map(|(id, finds)| (id, finds.trim()))
        .collect();
    let rows = include_str!("../../../docs/lint.md")
        .split("## Rules")
        .nth(1)
        .unwrap()
        .split("\n## ")
        .next()
        .unwrap();
    let rows = rows.lines().filter_map(|line| line.strip_prefix("| `")?.split_once("` | "));
    assert_eq!(rows.map(|(id, rest)| (id, rest.split(" | ").next().unwrap())).collect::<Vec<_>>(), rules);
    assert_eq!(
        CASES.iter().map(|case| case.0).collect::<BTreeSet<_>>(),
        rules.iter().map(|rule| rule.0).collect()
    );
}

#[test]
fn what_is_stated_another_way_is_no_finding() {
    for (catalog, manifest) in [
        (
            "types: {Id: {type: integer, description: An id.}}",
            "+input: {properties: {a: {$ref: Id}, kind: {const: x}}}",
        ),
        ("", "+paging: {max: 10}\noutput: {properties: {a: {type: array}}}"),
        (
            "",
            "+input: {properties: {maxResults: {type: integer, description: A.}}}\noutput: {properties: {a: {type: array}}}",
        ),
        (
            "",
            "+input: {properties: {a: {type: array, uniqueItems: true, items: {enum: [x]}, description: A.}}}",
        ),
        (
            "",
            "+input: {properties: {a: {type: string, description: A.}, b: {type: string, description: B.}}, oneOf: [{required: [a]}, {required: [b]}]}",
        ),
        ("", "+input: {properties: {a: {type: object, description: A., default: {$ref: x}}}}"),
        ("", "+input: {properties: {a: {type: [array, 'null'], maxItems: 3, description: A.}}}"),
        ("", "name: delete_saved_search\ndescription: Forgets it.\neffect: destructive"),
        ("backend: {reasons: false}", "+http: GET /goods"),
        ("plans: {free: {credits: {monthly: 5}}}\naccount_tool: me", "+credits: 0"),
        ("plans: {free: {rate: 1/second}}", "+"),
        ("types: {Id: {}}\nerrors: {GONE: {message: Gone., details: {id: {$ref: Id}}}}", "+errors: [GONE]"),
        (
            "errors: {BUSY: {extends: SESSION_BUSY}}\nlimits: [{per: session, concurrent: 1, error: BUSY}]",
            "+",
        ),
        ("", "+status: planned"),
    ] {
        assert_eq!(findings(&shop(catalog, manifest)), [""; 0], "{catalog}\n{manifest}");
    }
}

#[test]
fn the_usual_bounds_are_64_characters_and_128_tools() {
    let desk = shop("", "+");
    let add =
        |name: String| desk.write(&format!("shop/tools/{}.yaml", name.len()), TOOL.replace("find", &name));
    add("a".repeat(64));
    for number in 0..126 {
        desk.write(&format!("shop/tools/t{number}.yaml"), TOOL.replace("find", &format!("t{number}")));
    }
    assert_eq!(findings(&desk), [""; 0]);
    add("a".repeat(65));
    assert_eq!(findings(&desk), ["too-many-tools catalog.yaml:1:1", "tool-name 65.yaml:1:7"]);
}

#[test]
fn an_exception_covers_only_its_manifest_and_its_names() {
    let input = "input: {properties: {a: {}, b: {}}}";
    let desk = shop(
        "lint: {allow: [host-keyword]}",
        &format!("+{input}\nlint: {{allow: {{rule: undescribed-argument, for: [a, c]}}}}"),
    );
    desk.write("shop/tools/other.yaml", format!("{}{input}", TOOL.replace("find", "other")));
    assert_eq!(
        findings(&desk),
        [
            "undescribed-argument find.yaml:4:29",
            "unused-exception find.yaml:5:53",
            "undescribed-argument other.yaml:4:22",
            "undescribed-argument other.yaml:4:29"
        ]
    );
    let desk = shop(
        "languages: [en, bg, uk]\nlint: {allow: [{rule: missing-translation, for: bg}]}",
        "+title: Find",
    );
    desk.run("lint shop").exits(1).says("this file has 2 texts with no translation (uk)");
}

#[test]
fn an_untranslated_guide_is_one_finding() {
    let desk = shop("languages: [en, uk]", "+lint: {allow: [missing-translation]}");
    desk.write("shop/site/guides/en/start.md", "# Start\n");
    assert_eq!(findings(&desk), ["missing-translation start.md:1:1"]);
}

#[test]
fn an_unknown_rule_is_an_error_with_a_suggestion() {
    let desk = shop("", "+lint: {allow: [unused_typ]}");
    desk.run("lint shop").exits(1).says("error[unknown-rule]").says("did you mean `unused-type`?");
    desk.run("check shop").exits(0);
}

#[test]
fn it_reports_for_people_and_for_github() {
    let desk = shop("", "+input: {properties: {a: {type: string}}}");
    desk.run("lint shop --format github")
        .exits(1)
        .says("line=4,col=22,title=undescribed-argument::the argument `a`");
    desk.run("generate shop --out out").exits(0);
    let list: Value = serde_json::from_str(&desk.read("out/tools.json")).unwrap();
    let size = format!("/mcp: 1 tool, {} bytes\nshop: 1 finding\n", list["tools"].to_string().len());
    desk.run("lint shop").exits(1).says(&size).says("4 | input: {properties: {a: {type: string}}}");
    shop("", "+efect: read").run("lint shop").exits(1).says("error[unknown-key]");
    desk.run("lint nowhere").exits(2);
}

#[test]
fn each_endpoint_shows_its_own_size_and_its_heaviest_tools() {
    let desk = shop(
        "endpoints: {full: {}, lean: {output_schemas: false}}",
        "+output: {properties: {a: {type: string}}}",
    );
    desk.write("shop/tools/other.yaml", TOOL.replace("find", "another_name"));
    let shown = desk.run("lint shop").exits(0).stdout;
    let heaviest = shown.lines().filter_map(|line| line.strip_prefix("  the heaviest: `")?.split('`').next());
    assert_eq!(Vec::from_iter(heaviest), ["find", "another_name"], "{shown}");
}

#[test]
fn the_example_catalogs_have_no_findings() {
    let catalogs = Path::new(env!("CARGO_MANIFEST_DIR")).join("../catalog");
    for name in ["paperoffice", "publicwww"] {
        Ended::of(toolcat(&catalogs).args(["lint", name])).exits(0).says("no findings");
    }
}
