//! Each kind of fault gives one diagnostic, at the text at fault, with its fix.

use toolcat_codegen::internal::load_texts;
use toolcat_codegen::internal::report::Format;

use crate::{HEAD, assert_one, diagnostics, load_one};

#[test]
fn faults_in_a_manifest() {
    let catalog = "languages: [en, uk]\ntypes: {Book: {type: object}}\nerrors: {SHELF_CLOSED: {message: Closed.}}\n\
        quotas: {searches: {resets: daily}}\nplans: {free: {quotas: {searches: 1}}, pro: {quotas: {searches: 2}}}";
    let query = "\ninput: {properties: {query: {type: string}}}";
    for (tool, id, text, help) in [
        ("concurency: 1", "unknown-key", "concurency", "did you mean `concurrency`?"),
        ("Effect: read", "unknown-key", "Effect", "did you mean `effect`?"),
        ("effect: raed", "invalid-value", "raed", "did you mean `read`?"),
        ("credits: -1", "invalid-value", "-1", "digits"),
        ("credits:", "invalid-value", "credits", "digits"),
        ("credits: {each: 2, per: page, max: 1}", "invalid-value", "1", "most credits"),
        ("concurrency: 0", "invalid-value", "0", "from 1"),
        ("timeout: 90", "invalid-value", "90", "`90s`"),
        ("timeout: 0s", "invalid-value", "0s", "time limit"),
        ("queue: 0s", "no-effect", "queue", "`concurrency`"),
        ("concurrency: unlimited\nbackoff: 1s", "no-effect", "backoff", "`concurrency`"),
        ("concurrency: many\nqueue: 0s", "invalid-value", "many", "digits"),
        ("rate_per: token", "no-effect", "rate_per", "`rate`"),
        ("rate: 100/month", "invalid-value", "100/month", "quota"),
        ("scopes: ['a b']", "invalid-value", "'a b'", "no spaces"),
        ("errors: [SHELF_CLOSD]", "unknown-reference", "SHELF_CLOSD", "did you mean `SHELF_CLOSED`?"),
        ("errors: [RATE_LIMITED]", "placeholder", "RATE_LIMITED", "another error"),
        ("spends: [serches]", "unknown-reference", "serches", "did you mean `searches`?"),
        ("endpoints: [chat]", "unknown-reference", "chat", "`endpoints`"),
        ("title: {uk: Пошук}", "missing-language", "{uk: Пошук}", "add `en:`"),
        ("title: {en: a, es: b}", "unlisted-language", "es", "`languages`"),
        ("title: {en: a, ua: b}", "unknown-language", "ua", "use `uk`"),
        ("title: {en: Finds a, b and c}", "unknown-key", "b and c", "comma"),
        ("effect: write\nannotations: {readOnlyHint: true}", "conflict", "true", "`effect`"),
        ("paging: {max: 10, default: 11}", "out-of-bounds", "11", "from 1 to 10"),
        ("paging: {max: {free: 10}}", "missing-key", "{free: 10}", "every plan"),
        ("paging: {max: 9}\ninput: {properties: {page: {}}}", "conflict", "max", "rename"),
        (
            "constants: {life: {value: 1m, text: It lasts a minute.}}",
            "placeholder",
            "It lasts a minute.",
            "{value}",
        ),
        (
            &format!("spends: [{{quota: searches, when: {{qeury: a}}}}]{query}"),
            "unknown-argument",
            "qeury",
            "`query`",
        ),
        (
            &format!("spends: [{{quota: searches, when: {{query: 7}}}}]{query}"),
            "invalid-value",
            "7",
            "can have",
        ),
        (
            &format!("requires: [{{any: query, notice: UPLOAD}}]{query}"),
            "unknown-reference",
            "UPLOAD",
            "`notices`",
        ),
        (&format!("examples: [{{input: {{query: 7}}}}]{query}"), "invalid-example", "7", "example"),
        (
            "examples: [{output: {total: x}}]\noutput: {properties: {total: {type: integer}}}",
            "invalid-example",
            "x",
            "",
        ),
    ] {
        assert_one(load_one(catalog, tool), id, text, help);
    }
}

#[test]
fn faults_in_a_schema() {
    for (schema, id, text, help) in [
        ("{$ref: Bok}", "unknown-reference", "Bok", "did you mean `Book`?"),
        ("{$ref: '#/$defs/Book'}", "unknown-reference", "'#/$defs/Book'", "`$ref: Book`"),
        ("{$ref: 'https://example.com/a'}", "unsupported-schema", "'https://example.com/a'", "`types`"),
        ("{$dynamicRef: '#a'}", "unsupported-schema", "$dynamicRef", "`$ref`"),
        ("{type: Book}", "invalid-value", "Book", "`$ref: Book`"),
        ("{type: strng}", "invalid-value", "strng", "did you mean `string`?"),
        ("{type:string}", "unknown-key", "type:string", "space after the colon"),
        ("string", "invalid-value", "string", "`{type: string}`"),
        ("{minlength: 1}", "unknown-key", "minlength", "did you mean `minLength`?"),
        ("{nullable: true}", "unknown-key", "nullable", "\"null\""),
        ("{required: true}", "invalid-value", "true", "under `required`"),
        ("{maximum: .inf}", "invalid-value", ".inf", "finite"),
        ("{minimum: 5, maximum: 1}", "crossed-bounds", "{minimum: 5, maximum: 1}", "correct"),
        ("{multipleOf: 0}", "invalid-value", "0", ""),
        ("{pattern: '(a'}", "invalid-pattern", "'(a'", "ECMA-262"),
        ("{type: string, enum: [a, 1.10]}", "invalid-value", "1.10", "\"1.10\""),
        ("{type: integer, maximum: 500, default: 501}", "invalid-default", "501", "change the default"),
        ("{type: string, format: date, default: today}", "invalid-default", "today", ""),
        ("{$ref: Book, default: {titel: a}}", "invalid-default", "{titel: a}", ""),
        (
            "{required: [titel], properties: {title: {}}}",
            "unknown-property",
            "[titel]",
            "did you mean `title`?",
        ),
        ("{type: number, x-mcp-header: Size}", "invalid-header", "Size", "`string`"),
        ("{x-rust-type: 'not a type'}", "invalid-value", "'not a type'", "uuid::Uuid"),
        (
            "{not: {$ref: '#/properties/field'}}",
            "reference-loop",
            "{not: {$ref: '#/properties/field'}}",
            "`items`",
        ),
        (
            "{allOf: [{properties: {a: {properties: {x: {}}}}}, {properties: {a: {$ref: Book}}}]}",
            "conflict",
            "{$ref: Book}",
            "one place",
        ),
    ] {
        let tool = format!("input:\n  properties:\n    field: {schema}");
        assert_one(load_one("types: {Book: {properties: {title: {}}}}", &tool), id, text, help);
    }
    assert_one(load_one("", "output: {type: array}"), "not-an-object", "{type: array}", "properties");
}

#[test]
fn faults_in_the_catalog() {
    for (catalog, id, text, help) in [
        ("languages: [en, ua]", "unknown-language", "ua", "use `uk`"),
        ("languages: en, uk", "unknown-language", "en, uk", "[en, uk]"),
        ("limits: [{per: user, concurrent: 1}]", "invalid-value", "user", ""),
        ("limits: [{per: token}]", "missing-key", "per", "`concurrent: 8`"),
        ("limits: [{per: token, concurrent: 1, error: BUSY}]", "unknown-reference", "BUSY", "`errors`"),
        ("limits: [{per: token, rate: 1/s, backoff: 1s}]", "no-effect", "backoff", "`concurrent`"),
        ("scopes: {admin: {includes: [raed]}}", "no-effect", "raed", "correct it"),
        ("scopes: {a: {includes: b}, b: {includes: a}}", "conflict", "a", "narrower"),
        ("scopes: {a: [b]}", "invalid-value", "[b]", "`includes`"),
        ("plans: {free: {}, pro: {aliases: free}}", "duplicate-name", "free", ""),
        ("unpaid_rate: banana", "no-effect", "unpaid_rate", "`plans`"),
        ("plans: {free: {rate_per: token}}", "no-effect", "rate_per", "`rate`"),
        ("quotas: {searches: {resets: daily}}", "missing-key", "searches", "plans"),
        ("quotas: {a: {resets: daily}}\nplans: {free: {}}", "missing-key", "free", "unlimited"),
        ("plans: {pro: {rate_without_credits: free}}", "unknown-reference", "free", "`plans`"),
        ("defaults: {credits: 1}", "nobody-to-bill", "search", "`plans`"),
        ("errors: {CLOSED: {http_status: 403}}", "missing-key", "CLOSED", "message"),
        ("errors: {CLOSED: {message: 'Shelf {id}.'}}", "placeholder", "'Shelf {id}.'", "`details`"),
        (
            "errors: {CLOSED: {message: a, hint: 'Call {tool:serch}.'}}",
            "unknown-tool",
            "'Call {tool:serch}.'",
            "`search`",
        ),
        ("errors: {CLOSED: {message: a, details: {retry_after: {}}}}", "conflict", "retry_after", "integer"),
        ("errors: {A: {replaces: TIMEOUT}, B: {replaces: TIMEOUT}}", "duplicate-name", "B", "`extends`"),
        ("errors: {TIMEOUT: {message: 'After {wait}.'}}", "placeholder", "'After {wait}.'", "`timeout`"),
        (
            "languages: [en, es]\nerrors: {TIMEOUT: {message: {en: '{timeout}', es: Nada}}}",
            "placeholder",
            "Nada",
            "{timeout}",
        ),
        ("types: {A: {$ref: B}, B: {$ref: A}}", "reference-loop", "A", "`properties`"),
        ("endpoints: {mcp: {tools: [serch]}}", "unknown-tool", "serch", "did you mean `search`?"),
        ("endpoints: {mcp: {}, other: {path: /mcp/}}", "duplicate-name", "other", "its own"),
        ("endpoints: {mcp: {path: /a/../b}}", "invalid-value", "/a/../b", "`/mcp`"),
        ("endpoints: {docs: {}}", "reserved-path", "docs", "`path`"),
        ("account_tool: Search", "duplicate-name", "Search", "letter case"),
    ] {
        assert_one(load_one(catalog, ""), id, text, help);
    }
    assert_one(load_texts(&[("catalog.yaml", "format: 2\nshiny: new")]), "unknown-format", "2", "upgrade");
}

#[test]
fn a_syntax_error_is_not_blamed_on_a_no_break_space_in_a_text() {
    for lines in ["title: \"Note:\u{a0}fine.\"\neffect: read\n", "title: \"Note:\u{a0}fine.\"\n"] {
        let report = load_one("", &format!("{lines}tags: a: b")).unwrap_err();
        let [diagnostic] = report.diagnostics() else { panic!("{report}") };
        assert!(diagnostic.message.starts_with("this is not valid YAML"), "{report}");
        assert_eq!(report.sources().position(diagnostic.span).0, 3 + lines.lines().count());
    }
}

#[test]
fn a_hint_may_name_a_tool_in_plain_text_only_if_it_exists() {
    let load = |hint: &str| {
        load_texts(&[
            ("catalog.yaml", format!("{HEAD}errors: {{CLOSED: {{message: Closed., hint: '{hint}'}}}}")),
            (
                "tools/a.yaml",
                "{name: shelf_list, description: a, input: {properties: {shelf_id: {}}}}".into(),
            ),
        ])
    };
    load("Call shelf_list. Then send its `shelf_id` or an api_key.").unwrap();
    assert_one(
        load("Call `shelf_lsit`."),
        "unknown-tool",
        "'Call `shelf_lsit`.'",
        "did you mean `shelf_list`?",
    );
}

#[test]
fn only_an_internal_error_may_name_an_internal_tool() {
    let load = |public_errors: &str| {
        load_texts(&[
            ("catalog.yaml", format!("{HEAD}errors: {{CLOSED: {{message: 'Call {{tool:audit}}.'}}}}")),
            ("tools/a.yaml", "{name: audit, description: a, visibility: internal, errors: CLOSED}".into()),
            ("tools/b.yaml", format!("{{name: search, description: b, errors: [{public_errors}]}}")),
        ])
    };
    load("").unwrap();
    assert_one(load("CLOSED"), "internal-name", "'Call {tool:audit}.'", "another");
}

#[test]
fn one_run_reports_every_error_with_its_source() {
    let report = load_texts(&[
        ("catalog.yaml", HEAD),
        ("tools/a.yaml", "name: a\ndescripton: Finds.\ncredits: 10\neffect: read\ncredits: 1\n"),
        ("tools/b.yaml", "name: a\ndescription: Finds.\n"),
    ])
    .unwrap_err();
    assert_eq!(report.to_string(), include_str!("report.txt"));

    let json: serde_json::Value = serde_json::from_str(&report.render(Format::Json)).unwrap();
    let doubled =
        json.as_array().unwrap().iter().find(|diagnostic| diagnostic["id"] == "duplicate-key").unwrap();
    assert_eq!(
        (&doubled["file"], &doubled["line"], &doubled["related"]["line"]),
        (&"tools/a.yaml".into(), &5.into(), &3.into())
    );
    let annotation = "::error file=tools/a.yaml,line=5,col=1,title=duplicate-key::`credits` is set twice%0Ahelp: keep one of them\n";
    assert!(report.render(Format::Github).contains(annotation));
}

#[test]
fn a_file_that_cannot_be_read_causes_no_errors_elsewhere() {
    let tool =
        "{name: a, description: {bg: Търси.}, errors: [CLOSED], output: {$ref: Book}, queue: 0s, credits: x}";
    let report = load_texts(&[("catalog.yaml", "format: [1"), ("tools/a.yaml", tool)]).unwrap_err();
    assert_eq!(
        diagnostics(&report).iter().map(|found| found.0).collect::<Vec<_>>(),
        ["yaml-syntax", "invalid-value"]
    );

    let catalog = format!("{HEAD}endpoints: {{mcp: {{tools: [a]}}}}");
    let report = load_texts(&[("catalog.yaml", &*catalog), ("tools/a.yaml", "name: [a")]).unwrap_err();
    assert_eq!(report.errors(), 1, "{report}");
}

#[test]
fn a_number_with_a_thousands_separator_is_named_as_the_cause() {
    for number in ["2,500", "1,250,000"] {
        let catalog =
            format!("quotas: {{loans: {{resets: daily}}}}\nplans: {{free: {{quotas: {{loans: {number}}}}}}}");
        assert_one(load_one(&catalog, "spends: [loans]"), "invalid-value", number, "`2_500`");
    }
    assert_one(load_one("", "rate: 1,000/day"), "invalid-value", "1,000/day", "no separator");
    assert_one(
        load_one("plans: {free: {rate: 1,000/day}}", ""),
        "invalid-value",
        "1,000/day",
        "no separator",
    );
    assert_one(load_one("", "rate: [5/second, 1,000/day]"), "invalid-value", "1,000/day", "no separator");
}

#[test]
fn plans_that_a_syntax_error_hides_are_not_missed() {
    let report = load_one("plans: {free: {credits: {starting: 9}}", "credits: 2").unwrap_err();
    assert_eq!(diagnostics(&report).len(), 1, "{report}");
}
