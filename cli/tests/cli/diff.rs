//! `toolcat diff`: what it makes of each kind of change, in both directions.

use serde_json::Value;

use crate::harness::Desk;

/// A version: lines for `catalog.yaml`, then after `---` lines for the manifest of the tool `find`.
pub fn write(desk: &Desk, folder: &str, version: &str) {
    let (catalog, manifest) = version.split_once("---").unwrap_or(("", version));
    desk.write(&format!("{folder}/catalog.yaml"), format!("format: 1\nname: shop\n{catalog}"));
    desk.write(
        &format!("{folder}/tools/find.yaml"),
        format!("name: find\ndescription: Finds.\n{}", manifest.trim_start()),
    );
}

/// Each change as its id, after `!` if it is breaking, and with its field.
#[track_caller]
fn changes(desk: &Desk, versions: &str) -> String {
    let ended = desk.run(&format!("diff {versions} --format json"));
    let report: Value = serde_json::from_str(&ended.stdout).unwrap_or_else(|_| panic!("{}", ended.stderr));
    ended.exits(i32::from(report["breaking"] == true));
    let each = report["changes"].as_array().unwrap().iter().map(|change| {
        let message = change["message"].as_str().unwrap();
        let words: String = message.split('`').step_by(2).collect();
        assert!(message.ends_with('.') && !words.contains('{'), "a phrase or a value is missing: {change}");
        let mark = if change["breaking"] == true { "!" } else { "" };
        let field = change["field"].as_str().map(|field| format!("({field})")).unwrap_or_default();
        format!("{mark}{}{field}", change["id"].as_str().unwrap())
    });
    each.collect::<Vec<_>>().join(" ")
}

/// Takes two versions, the changes from the first to the second, and those on the way back. `@` in
/// the frame is where a version goes.
#[track_caller]
fn check(frame: &str, cases: &[[&str; 4]]) {
    let mut wrong = Vec::new();
    for [old, new, forth, back] in cases {
        let desk = Desk::new();
        write(&desk, "old", &frame.replace('@', old));
        write(&desk, "new", &frame.replace('@', new));
        let found = [changes(&desk, "old new"), changes(&desk, "new old")];
        if found != [*forth, *back] {
            wrong.push(format!("{old}\n{new}\n{found:?}\n"));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn an_argument_may_only_widen() {
    let (narrowed, widened) = ("!argument-narrowed(a)", "argument-widened(a)");
    check(
        "input: {properties: {a: @}}",
        &[
            ["{type: string}", "{type: string, maxLength: 5}", narrowed, widened],
            ["{type: number}", "{type: integer}", narrowed, widened],
            ["{enum: [x, y]}", "{enum: [x]}", narrowed, widened],
            ["{type: string}", "{type: string, format: uuid}", narrowed, widened],
            ["{anyOf: [{type: string}, {type: 'null'}]}", "{type: string}", narrowed, widened],
            ["{type: string}", "{type: integer}", narrowed, narrowed],
            ["{pattern: ^a}", "{pattern: ^b}", narrowed, narrowed],
            [
                "{items: {minimum: 1}}",
                "{items: {minimum: 2}}",
                "!argument-narrowed(a[])",
                "argument-widened(a[])",
            ],
            ["{default: 1}", "{default: 2}", "!default-changed(a)", "!default-changed(a)"],
            ["{type: string}", "{type: string, x-mcp-header: A}", "!header-changed(a)", "!header-changed(a)"],
            ["{}", "{deprecated: true}", "argument-deprecated(a)", ""],
            ["{type: string}", "{type: string, format: color, description: A.}", "", ""],
            ["{enum: [x, y]}", "{anyOf: [{const: y}, {const: x}]}", "", ""],
            ["{type: integer, minimum: 1}", "{type: integer, exclusiveMinimum: 0}", "", ""],
        ],
    );
    check(
        "input: {@}",
        &[
            ["", "properties: {a: {}}", "argument-added(a)", "!argument-removed(a)"],
            ["", "properties: {a: {}}, required: [a]", "!argument-required(a)", "!argument-removed(a)"],
            [
                "properties: {a: {}}",
                "properties: {a: {}}, required: [a]",
                "!argument-required(a)",
                "argument-optional(a)",
            ],
            [
                "properties: {a: {}}, additionalProperties: true",
                "properties: {a: {}}",
                "!input-narrowed",
                "input-widened",
            ],
            [
                "properties: {a: {}, b: {}}",
                "properties: {a: {}, b: {}}, not: {required: [a, b]}",
                "!input-narrowed",
                "input-widened",
            ],
            [
                "additionalProperties: true",
                "additionalProperties: true, properties: {a: {type: string}}",
                "!argument-claimed(a)",
                "!argument-removed(a)",
            ],
            [
                "allOf: [{properties: {a: {}}}, {properties: {b: {}}}]",
                "allOf: [{properties: {a: {}}}, {properties: {b: {}, c: {}}}]",
                "argument-added(c)",
                "!argument-removed(c)",
            ],
            [
                "properties: {a: {oneOf: [{minimum: 5}, {maximum: 3}], type: integer}}",
                "properties: {a: {oneOf: [{minimum: 2}, {maximum: 3}], type: integer}}",
                "!input-narrowed argument-widened(a)",
                "!argument-narrowed(a)",
            ],
        ],
    );
}

#[test]
fn a_result_may_only_narrow() {
    check(
        "output: {@}",
        &[
            [
                "properties: {a: {enum: [x]}}",
                "properties: {a: {enum: [x, y]}}",
                "!field-widened(a)",
                "field-narrowed(a)",
            ],
            [
                "properties: {a: {}}",
                "properties: {a: {}, b: {type: string}}",
                "field-added(b)",
                "!field-removed(b)",
            ],
            [
                "properties: {a: {}}, required: [a]",
                "properties: {a: {}}",
                "!field-optional(a)",
                "field-required(a)",
            ],
            [
                "properties: {a: {format: int32, type: integer}}",
                "properties: {a: {format: int32, type: integer}, b: {}}",
                "field-added(b)",
                "!field-removed(b)",
            ],
            [
                "properties: {a: {}}, additionalProperties: false",
                "properties: {a: {}, b: {}}, additionalProperties: false",
                "!field-unexpected(b)",
                "!field-removed(b)",
            ],
        ],
    );
    check("@", &[["", "output: {properties: {a: {}}}", "!output-structured", "!output-unstructured"]]);
}

#[test]
fn types_are_compared_by_shape_however_they_recurse() {
    let tree = "types: {Node: {properties: {size: {type: integer, maximum: @}, kids: {items: {$ref: Node}}}}}\n---\n";
    check(
        &format!("{tree}input: {{$ref: Node}}"),
        &[["9", "5", "!argument-narrowed(size)", "argument-widened(size)"]],
    );
    check(
        &format!("{tree}output: {{$ref: Node}}"),
        &[["9", "5", "field-narrowed(size)", "!field-widened(size)"]],
    );
    check(
        "types: {@: {properties: {next: {$ref: @}}}}\n---\ninput: {properties: {a: {$ref: @}}}",
        &[["Link", "Chain", "", ""]],
    );
    check(
        "input: {properties: {next: {$ref: '#'}, a: {maxLength: @}}}",
        &[[
            "9",
            "5",
            "!argument-narrowed(a) !argument-narrowed(next.a)",
            "argument-widened(a) argument-widened(next.a)",
        ]],
    );
}

#[test]
fn a_tools_limits_may_only_loosen() {
    let plans = "quotas: {q: {resets: daily}}\nplans: {free: {quotas: {q: 1}}, pro: {quotas: {q: 2}}}\n---\n";
    let tighter = [
        ["timeout: 9s", "timeout: 5s", "timeout-changed"],
        ["", "concurrency: 9", "concurrency-changed"],
        ["concurrency: 9", "concurrency: 5", "concurrency-changed"],
        ["concurrency: {max: 5, per: token}", "concurrency: {max: 5, per: account}", "concurrency-changed"],
        ["concurrency: 1", "concurrency: 1\nqueue: 0s", "queue-changed"],
        ["", "rate: 5/second", "rate-changed"],
        ["rate: 60/minute", "rate: 1/second", "rate-changed"],
        ["rate: 5/second", "rate: [5/second, 100/minute]", "rate-changed"],
        ["rate: 5/second", "rate: 5/second\nrate_per: server", "rate-changed"],
        ["credits: 1", "credits: 2", "price-changed"],
        ["credits: {each: 1, per: page, max: 9}", "credits: {each: 2, per: page, max: 9}", "price-changed"],
        ["credits: {each: 1, per: page, max: 9}", "credits: 9", "price-changed"],
        ["paging: {max: {free: 60, pro: 90}}", "paging: {max: {free: 50, pro: 90}}", "page-size-changed"],
    ];
    for [old, new, id] in tighter {
        check(&format!("{plans}@"), &[[old, new, &format!("!{id}"), id]]);
    }
    check(
        &format!("{plans}input: {{properties: {{a: {{type: boolean}}, b: {{}}}}}}\n@"),
        &[
            ["rate: 5/second", "rate: 100/minute", "!rate-changed", "!rate-changed"],
            ["rate: [5/second, 9/minute]", "rate: [9/minute, 5/second]", "", ""],
            [
                "credits: {each: 1, per: page, max: 9}",
                "credits: {each: 1, per: file, max: 9}",
                "!price-changed",
                "!price-changed",
            ],
            ["", "spends: q", "!quota-spent", "quota-spared"],
            ["spends: {quota: q, when: {a: true}}", "spends: q", "!quota-spent", "quota-spared"],
            [
                "paging: {max: 90}",
                "paging: {max: 60}",
                "!argument-narrowed(page_size)",
                "argument-widened(page_size)",
            ],
            ["paging: {max: 90}", "paging: {max: 90, depth: 900}", "!depth-lowered", "depth-raised"],
            [
                "paging: {max: 9, depth: 90}",
                "paging: {max: 9, depth: {free: 90, pro: 80}}",
                "!depth-lowered",
                "depth-raised",
            ],
            [
                "",
                "paging: {max: 9}",
                "!paging-added argument-added(page) argument-added(page_size)",
                "!argument-removed(page) !argument-removed(page_size)",
            ],
            [
                "constants: {ttl: {value: 9m, text: '{value}'}}",
                "constants: {ttl: {value: 5m, text: '{value}'}}",
                "!setting-changed",
                "!setting-changed",
            ],
        ],
    );
}

#[test]
fn a_tool_keeps_its_nature_and_its_errors() {
    check(
        "errors: {A: {message: A.}, B: {message: B.}, SLOW: {extends: TIMEOUT}}\nguards: {member: {}}\n---\ninput: {properties: {a: {}, b: {}}}\n@",
        &[
            ["effect: write", "effect: destructive", "!setting-changed", "!setting-changed"],
            [
                "effect: read",
                "effect: write",
                "!setting-changed !code-replaced",
                "!setting-changed !code-replaced",
            ],
            ["annotations: {idempotentHint: true}", "", "!setting-changed", "setting-changed"],
            ["", "scopes: [a]", "!scope-added", "scope-removed"],
            ["", "aliases: [search]", "alias-added", "!alias-removed"],
            ["", "tags: [a]", "setting-changed", "!setting-changed"],
            ["concurrency: 1", "concurrency: 1\nbackoff: 1s", "setting-changed", "setting-changed"],
            ["", "guards: [member]", "!setting-changed", "setting-changed"],
            ["errors: [A]", "", "!error-removed", "error-added"],
            ["effect: read", "effect: read\ntimeout_error: SLOW", "!code-replaced", "!code-replaced"],
            ["", "requires: {any: [a], error: A}", "!requirement-added", "requirement-removed"],
            [
                "requires: {any: [a, b], error: A}",
                "requires: {any: [a], error: A}",
                "!requirement-added",
                "requirement-removed",
            ],
            [
                "requires: {any: [a], error: A}",
                "requires: {any: [a], error: B}",
                "!code-replaced",
                "!code-replaced",
            ],
            ["", "status: planned", "!tool-removed", "tool-added"],
            ["", "deprecated: true", "tool-deprecated", "tool-undeprecated"],
            ["", "title: Find", "description-changed", "description-changed"],
        ],
    );
}

#[test]
fn the_service_keeps_its_endpoints_plans_and_errors() {
    check(
        "@\n---",
        &[
            ["endpoints: {mcp: {}, b: {}}", "endpoints: {mcp: {}}", "!endpoint-removed", "endpoint-added"],
            [
                "endpoints: {a: {}, b: {}}",
                "endpoints: {b: {}, a: {}}",
                "!default-endpoint-changed",
                "!default-endpoint-changed",
            ],
            ["", "endpoints: {mcp: {exclude: [find]}}", "!tool-unserved", "tool-served"],
            [
                "languages: [en, uk]",
                "languages: [en, uk]\nendpoints: {mcp: {language: uk}}",
                "!endpoint-language-changed",
                "!endpoint-language-changed",
            ],
            ["scopes: {a: {includes: b}}", "", "!setting-changed", "setting-changed"],
            [
                "plans: {a: {}}",
                "plans: {b: {aliases: a}}",
                "setting-changed",
                "!default-plan-changed !plan-removed plan-added",
            ],
            ["", "arguments: strict", "!setting-changed", "setting-changed"],
            ["", "defaults: {timeout: 5s}", "!timeout-changed", "timeout-changed"],
            ["", "limits: [{per: token, concurrent: 5}]", "!concurrency-changed", "concurrency-changed"],
            ["", "limits: [{per: token, rate: 5/second}]", "!rate-changed", "rate-changed"],
            ["", "plans: {free: {}}", "!billing-started plan-added", "!plan-removed"],
            [
                "plans: {a: {}, b: {}}",
                "plans: {b: {}, a: {}}",
                "!default-plan-changed",
                "!default-plan-changed",
            ],
            [
                "plans: {a: {credits: {monthly: 9}}}",
                "plans: {a: {}}",
                "!monthly-credits-changed",
                "monthly-credits-changed",
            ],
            [
                "plans: {a: {}}",
                "plans: {a: {rate_without_credits: 1/second}}",
                "!rate-without-credits-changed",
                "rate-without-credits-changed",
            ],
            [
                "plans: {a: {}}",
                "plans: {a: {}}\nunpaid_rate: 5/minute",
                "!unpaid-rate-changed",
                "unpaid-rate-changed",
            ],
            ["errors: {A: {message: A.}}", "", "!error-removed", ""],
            ["", "errors: {SLOW: {replaces: RATE_LIMITED}}", "!code-replaced", "!code-replaced"],
            [
                "errors: {A: {message: A.}}",
                "errors: {A: {message: B., retryable: true}}",
                "!setting-changed",
                "!setting-changed",
            ],
            [
                "errors: {A: {message: A., details: {id: {}}}}",
                "errors: {A: {message: A.}}",
                "!field-removed(details.id)",
                "field-added(details.id)",
            ],
            ["version: 1.0", "version: 2.0\ntitle: Shop", "", ""],
        ],
    );
    check(
        "@\n---\nspends: q",
        &[
            [
                "quotas: {q: {resets: daily}}\nplans: {a: {quotas: {q: unlimited}}}",
                "quotas: {q: {resets: daily}}\nplans: {a: {quotas: {q: 5}}}",
                "!quota-changed",
                "quota-changed",
            ],
            [
                "quotas: {q: {resets: daily}}\nplans: {a: {quotas: {q: 5}}}",
                "quotas: {q: {resets: monthly}}\nplans: {a: {quotas: {q: 5}}}",
                "!setting-changed",
                "setting-changed",
            ],
        ],
    );
}

#[test]
fn tools_that_join_one_lane_have_less_room() {
    let desk = Desk::new();
    for (folder, turns) in [("old", "concurrency: 1"), ("new", "concurrency: {max: 1, lane: shared}")] {
        write(&desk, folder, turns);
        desk.write(
            &format!("{folder}/tools/other.yaml"),
            format!("name: other\ndescription: Other.\n{turns}"),
        );
    }
    assert_eq!([changes(&desk, "old new"), changes(&desk, "new old")], ["!lane-shared !lane-shared", ""]);
}

#[test]
fn what_cannot_be_decided_is_breaking() {
    // Both patterns take the same strings, which a backreference hides.
    let [old, new] = [r"^(a+)\1$", "^(aa)+$"]
        .map(|pattern| format!("{{properties: {{a: {{not: {{pattern: '{pattern}'}}}}}}}}"));
    check("input: @", &[[&old, &new, "!input-undecided", "!input-undecided"]]);
    check("output: @", &[[&old, &new, "!output-undecided", "!output-undecided"]]);
}

#[test]
fn settings_outside_the_schemas_count_too() {
    let bound = |errors| {
        format!(
            "errors: {{E: {{message: E.}}, F: {{message: F.}}}}---http: {{request: GET /x, errors: {errors}}}"
        )
    };
    let field = |keywords| format!("input: {{properties: {{n: {{type: integer{keywords}}}}}}}");
    check(
        "@",
        &[
            [
                "endpoints: {mcp: {}}---",
                "endpoints: {mcp: {discovery: true}}---",
                "!setting-changed",
                "!setting-changed",
            ],
            [
                &bound("{404: E, 409: F}"),
                &bound("{404: F, 409: E}"),
                "!setting-changed !setting-changed",
                "!setting-changed !setting-changed",
            ],
            [&field(""), &field(", x-rust-type: u16"), "!input-undecided", ""],
            ["---", "rust: {integer: i64}---", "!input-undecided", ""],
        ],
    );
}

#[test]
fn an_object_of_thousands_of_fields_is_compared_field_by_field() {
    let version = |first: &str, optional: usize| {
        let names = Vec::from_iter((1..5_000).map(|number| format!("p{number}")));
        let (required, fields) = (names[optional..].join(", "), names.join(": {$ref: Name}, "));
        let object =
            format!("{{required: [{required}], properties: {{p0: {first}, {fields}: {{$ref: Name}}}}}}");
        format!(
            "types: {{Name: {{type: string}}}}\n---\ninput: {{properties: {{rows: {{type: array, items: {object}}}}}}}"
        )
    };
    let (any, short) = ("{type: string}", "{type: string, maxLength: 5}");
    check(
        "@",
        &[
            [
                &version(any, 0),
                &version(short, 0),
                "!argument-narrowed(rows[].p0)",
                "argument-widened(rows[].p0)",
            ],
            [
                &version(any, 0),
                &version(any, 1),
                "argument-optional(rows[].p1)",
                "!argument-required(rows[].p1)",
            ],
        ],
    );
}

#[test]
fn a_tool_is_compared_by_its_effective_settings() {
    check(
        "@",
        &[
            ["defaults: {rate: 5/minute, tags: a}\n---", "rate: 5/minute\ntags: [a]", "", ""],
            [
                "defaults: {rate: 5/minute}\n---",
                "defaults: {rate: 5/minute}\n---without: rate",
                "rate-changed",
                "!rate-changed",
            ],
            [
                "tags: a",
                "limits: [{per: account, rate: 5/minute, tags: a}]\n---tags: a",
                "!shared-rate-changed",
                "shared-rate-changed",
            ],
            [
                "limits: [{per: account, concurrent: 2, tags: a}]\n---tags: a",
                "limits: [{per: account, concurrent: 3, tags: a}]\n---tags: a",
                "shared-concurrency-changed",
                "!shared-concurrency-changed",
            ],
            [
                "limits: [{per: token, concurrent: 2}]\n---",
                "limits: [{per: token, concurrent: 2, backoff: 1s}]\n---",
                "setting-changed",
                "setting-changed",
            ],
            ["", "rust: {derive: [Eq]}\n---", "", ""],
        ],
    );
}

#[test]
fn a_renaming_with_an_alias_is_safe_and_the_tools_are_still_compared() {
    let desk = Desk::new();
    write(&desk, "old", "aliases: [seek]");
    for (keys, expected) in [
        ("aliases: [seek, find]", "tool-renamed"),
        ("aliases: [seek, find]\nscopes: a", "!scope-added tool-renamed"),
        ("aliases: [find]", "!alias-removed tool-renamed"),
        ("", "!tool-removed tool-added"),
    ] {
        write(&desk, "new", "");
        desk.write("new/tools/find.yaml", format!("name: search\ndescription: Finds.\n{keys}"));
        assert_eq!(changes(&desk, "old new"), expected);
    }
}

#[test]
fn two_limits_that_become_one_break_their_tools() {
    let desk = Desk::new();
    let limit = |tags: &str| format!("{{per: account, rate: 5/minute, tags: [{tags}]}}");
    for (folder, limits) in [("old", format!("{}, {}", limit("a"), limit("b"))), ("new", limit("a, b"))] {
        write(&desk, folder, &format!("limits: [{limits}]\n---tags: a"));
        desk.write(&format!("{folder}/tools/other.yaml"), "name: other\ndescription: Other.\ntags: b");
    }
    assert_eq!([changes(&desk, "old new"), changes(&desk, "new old")], ["!limit-shared !limit-shared", ""]);
}

#[test]
fn plans_and_the_limits_of_each_are_compared() {
    let priced = "credits: {each: 1, per: page, max: 9";
    check(
        "plans: {free: {}, pro: {}}\n---\n@",
        &[
            ["", "plans: [pro]", "!plan-excluded", "plan-included"],
            ["rate: 5/second", "rate: {free: 5/second, pro: 9/second}", "rate-changed", "!rate-changed"],
            [
                "credits: {free: 2, pro: 1}",
                "credits: {free: 3, pro: 0}",
                "!price-changed price-changed",
                "!price-changed price-changed",
            ],
            [
                "concurrency: 2",
                "concurrency: {max: {free: 1, pro: 2}}",
                "!concurrency-changed",
                "concurrency-changed",
            ],
            [
                &format!("{priced}}}"),
                &format!("{priced}, reserve: 1}}"),
                "setting-changed",
                "!setting-changed",
            ],
            ["idempotency: true", "idempotency: {keep: 1h}", "!setting-changed", "setting-changed"],
        ],
    );
}

#[test]
fn a_job_or_a_question_may_be_more_than_a_client_can_take() {
    let (changed, safe) = ("!setting-changed", "setting-changed");
    let form = "asks: {a: {message: A?, properties: {b: {type: string}}}}";
    check(
        "timeout: 1h\n@",
        &[
            ["job: {keep: 2h}", "job: {keep: 1h}", changed, safe],
            ["job: {wait: 20s}", "job: {wait: 5s}", changed, safe],
            [
                "",
                "job: true",
                "!setting-changed tool-added tool-added",
                "!tool-removed !tool-removed setting-changed",
            ],
            ["", "confirm: Sure?", changed, safe],
            ["", "confirm: {message: Sure?, otherwise: run}", safe, safe],
            ["confirm: {message: Sure?, otherwise: run}", "confirm: Sure?", changed, safe],
            ["confirm: Sure?", "confirm: Really?", "question-changed", "question-changed"],
            ["", form, changed, safe],
            [form, &form.replace("string", "integer"), "question-changed", "question-changed"],
            [
                form,
                "asks: {a: {message: A?, url: 'https://a.example'}}",
                "!question-changed",
                "!question-changed",
            ],
        ],
    );
    check("jobs: @\n---job: true", &[["{running: 2}", "{running: 1}", changed, safe]]);
}
