//! What the pages hold, and what they leave out.

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

use crate::{LANGUAGES, assert_has, assert_lacks, docs, load, sound, with_tool};

/// The text of each cell of each table row, as a Markdown reader sees it.
fn rows(markdown: &str) -> Vec<Vec<String>> {
    let mut rows: Vec<Vec<String>> = Vec::new();
    let mut in_cell = false;
    for event in Parser::new_ext(markdown, Options::ENABLE_TABLES) {
        let cell = rows.last_mut().and_then(|row| row.last_mut()).filter(|_| in_cell);
        match (event, cell) {
            (Event::Text(text) | Event::Code(text), Some(cell)) => cell.push_str(&text),
            (Event::InlineHtml(html), Some(cell)) if &*html == "<br>" => cell.push('\n'),
            (Event::Start(Tag::TableRow | Tag::TableHead), _) => rows.push(Vec::new()),
            (Event::Start(Tag::TableCell), _) => {
                in_cell = true;
                rows.last_mut().unwrap().push(String::new());
            }
            (Event::End(TagEnd::TableCell), _) => in_cell = false,
            _ => {}
        }
    }
    rows.iter().map(|row| row.iter().map(|cell| cell.trim().to_owned()).collect()).collect()
}

#[test]
fn each_language_has_every_page_and_the_site_has_its_twin() {
    let docs = docs(&with_tool("", ""));
    for language in LANGUAGES {
        for page in ["index", "errors-and-limits", "tools/find"] {
            assert_eq!(
                docs[&format!("docs/{language}/{page}.md")],
                docs[&format!("site/{language}/{page}.md")]
            );
            let html = &docs[&format!("site/{language}/{page}.html")];
            assert_has(html, &[&format!("<html lang=\"{language}\""), "hreflang=\"uk\""]);
            assert_has(&docs["site/sitemap.xml"], &[&format!("/{language}/{page}.html</loc>")]);
        }
    }
    assert_has(
        &docs["site/llms.txt"],
        &["# library\n", "- [find](en/tools/find.md): Finds.", "(uk/llms.txt)"],
    );
}

#[test]
fn the_table_of_tools_ends_in_the_concurrency() {
    let docs = docs(&with_tool("", "concurrency: 3\ncredits: 2\neffect: read"));
    let table = rows(&docs["docs/en/index.md"]);
    assert_eq!(table[0], ["Tool", "Description", "Effect", "Cost", "Concurrency"]);
    assert_eq!(table[1], ["find", "Finds.", "Read", "2 credits", "3"]);
}

#[test]
fn a_pattern_with_a_bar_and_two_paragraphs_stay_in_one_row() {
    let tool = "name: find\ndescription: \"One | two.\\n\\nThree.\"\n\
                input: {properties: {kind: {type: string, pattern: '^(pdf|docx)$', description: \"A | B.\\n\\n- C\\n- `d|e`\"}}}";
    let docs = docs(&sound(load("", &[("tools/find.yaml", tool)])));
    let fields = rows(&docs["docs/en/tools/find.md"]);
    assert_eq!(fields[1], ["kind", "string", "No", "A | B.\n• C\n• d|e\nPattern: ^(pdf|docx)$"]);
    assert_eq!(rows(&docs["docs/en/index.md"])[1][1..3], ["One | two.\nThree.", "Destructive"]);
}

#[test]
fn a_text_that_is_not_translated_is_marked_and_no_other() {
    let tool = "name: find\ndescription: {en: Finds., es: Busca.}\n\
                input: {properties: {a: {description: Only English.}, b: {description: {en: Both., es: Ambos.}}}}";
    let docs = docs(&sound(load("", &[("tools/find.yaml", tool)])));
    let (markdown, html) = (&docs["docs/es/tools/find.md"], &docs["site/es/tools/find.html"]);
    assert_has(markdown, &["Only English. *(sin traducir)*", "Busca.", "Ambos."]);
    assert_has(html, &["<div lang=\"en\"><p>Only English.</p>"]);
    assert_eq!((markdown.matches("sin traducir").count(), html.matches("sin traducir").count()), (1, 1));
    assert_lacks(&docs["docs/en/tools/find.md"], &["not translated"]);
}

#[test]
fn a_language_without_wording_says_so() {
    let files = [("catalog.yaml", "format: 1\nname: library\nlanguages: [en, de]")];
    let docs = docs(&sound(toolcat_codegen::internal::load_texts(&files)));
    assert_has(&docs["site/de/index.html"], &["is not translated yet", ">Deutsch<"]);
    assert_lacks(&docs["site/en/index.html"], &["is not translated yet"]);
}

#[test]
fn a_planned_tool_is_marked_wherever_it_is_described() {
    let docs = docs(&with_tool("", "status: planned"));
    for path in ["docs/en/tools/find.md", "site/en/tools/find.html", "site/llms.txt"] {
        assert_has(&docs[path], &["not yet available"]);
    }
    assert_has(&docs["docs/en/index.md"], &["(tools/find.md) Planned"]);
    assert_lacks(&docs["docs/en/tools/find.md"], &["curl"]);
}

#[test]
fn nothing_that_only_an_internal_tool_uses_is_in_any_file() {
    let fields: Vec<_> = (0..300).map(|n| format!("secret_{n}: {{type: string}}")).collect();
    let catalog = format!(
        "types: {{SecretType: {{properties: {{{}}}}}}}\n\
         errors: {{SECRET_ERROR: {{message: Secret.}}, SECRET_QUOTA: {{extends: QUOTA_EXCEEDED}}}}\n\
         notices: {{SECRET_NOTICE: {{message: Secret.}}}}\n\
         quotas: {{secret_quota: {{resets: daily, error: SECRET_QUOTA}}}}\n\
         plans: {{free: {{quotas: {{secret_quota: 5}}, rate: 9/minute}}}}\n\
         groups: {{secret_group: {{title: Secret, description: Secret.}}}}\n\
         endpoints: {{mcp: {{}}, secret_endpoint: {{tools: [secret_tool]}}}}",
        fields.join(", ")
    );
    let internal = "name: secret_tool\ndescription: Secret.\nvisibility: internal\ncredits: 7\nscopes: [secret]\n\
                    concurrency: {max: 1, lane: secret_lane}\nspends: [secret_quota]\nerrors: [SECRET_ERROR]\n\
                    input: {properties: {a: {$ref: SecretType}}}\nrequires: [{any: [a], notice: SECRET_NOTICE}]";
    let files =
        [("tools/secret_group/a.yaml", internal), ("tools/find.yaml", "name: find\ndescription: Finds.")];
    for (path, text) in docs(&sound(load(&catalog, &files))) {
        assert_lacks(&format!("{path}\n{text}").to_lowercase(), &["secret"]);
    }
}

#[test]
fn the_page_on_limits_states_nothing_that_does_not_apply() {
    let docs = docs(&with_tool("site: {access: open}", "effect: read"));
    let page = docs["docs/en/errors-and-limits.md"].to_lowercase();
    assert_has(&page, &["invalid_arguments", "stopped after 1 minute", "503"]);
    assert_lacks(
        &page,
        &["credit", "quota", "rate limit", "plan", "session", "notice", "write_", "401", "oauth"],
    );
}

#[test]
fn nested_fields_unions_and_maps_are_listed() {
    let input = "input: {required: [shelf], properties: {\
        tags: {type: array, minItems: 1, items: {type: string, enum: [a, b]}},\
        note: {anyOf: [{type: string, maxLength: 1000}, {type: 'null'}]},\
        place: {oneOf: [{type: string}, {required: [row], properties: {row: {type: integer}}}]},\
        counts: {type: object, additionalProperties: {type: integer}},\
        shelf: {allOf: [{required: [id], properties: {id: {type: integer, default: 3}}}]}}}";
    let docs = docs(&with_tool("", input));
    let expected = [
        ["shelf", "object", "Yes", ""],
        ["shelf.id", "integer", "Yes", "Default: 3"],
        ["tags", "array of strings", "No", "Minimum items: 1\nEach item: Values: \"a\", \"b\""],
        ["note", "string or null", "No", "Maximum length: 1,000"],
        ["place", "object or string", "No", ""],
        ["place(string)", "string", "", ""],
        ["place(row)", "object", "", ""],
        ["place(row).row", "integer", "Yes", ""],
        ["counts", "object", "No", ""],
        ["counts.*", "integer", "", ""],
    ];
    assert_eq!(rows(&docs["docs/en/tools/find.md"])[1..=expected.len()], expected);
    assert_has(&docs["site/uk/tools/find.html"], &["id=\"input.shelf.id\""]);
}

/// Types of which each holds the next twice, and the last the first.
fn doubling_types(count: usize) -> String {
    let next = |n| format!("{{$ref: T{}}}", (n + 1) % count);
    let types = (0..count).map(|n| format!("  T{n}: {{properties: {{left: {0}, right: {0}}}}}\n", next(n)));
    format!("types:\n{}", types.collect::<String>())
}

#[test]
fn a_type_unfolds_once_on_a_page() {
    let docs = docs(&with_tool(&doubling_types(20), "input: {properties: {tree: {$ref: T0}}}"));
    let page = &docs["docs/en/tools/find.md"];
    assert_eq!(rows(page).iter().filter(|row| row[0].starts_with("tree")).count(), 41);
    assert_has(page, &["The same fields as here: [`tree`](#input.tree)"]);
}

#[test]
fn a_large_type_has_a_page_of_its_own() {
    let docs = docs(&with_tool(&doubling_types(100), "input: {properties: {tree: {$ref: T0}}}"));
    let page = &docs["docs/en/tools/find.md"];
    let path = page.split_once("[`T0`](../").unwrap().1.split_once(')').unwrap().0;
    assert_has(&docs[&format!("docs/en/{path}")], &["# `T0`", "`left`", "[`T1`](../types/T1-"]);
    assert_lacks(page, &["tree.left"]);
}

#[test]
fn a_tools_pages_are_the_same_however_many_tools_there_are() {
    let pages = |others: usize| {
        let other =
            |n| (format!("tools/g{n}/t{n}.yaml"), format!("name: t{n}\ndescription: Other.\ncredits: {n}"));
        let others: Vec<_> = (0..others).map(other).collect();
        let mut files: Vec<_> = others.iter().map(|(path, text)| (path.as_str(), text.as_str())).collect();
        files.push(("tools/z/find.yaml", "name: find\ndescription: Finds."));
        let mut docs = docs(&sound(load("defaults: {concurrency: 2}", &files)));
        docs.retain(|path, _| path.contains("/find."));
        docs
    };
    assert_eq!(pages(0).len(), 12);
    assert!(pages(0) == pages(200));
}

#[test]
fn the_public_tools_that_share_a_lane_are_named_together() {
    let tool = |name| format!("name: {name}\ndescription: Writes.\nconcurrency: {{max: 1, lane: writes}}\n");
    let (add, drop, audit) = (tool("add"), tool("drop"), tool("audit") + "visibility: internal");
    let docs =
        docs(&sound(load("", &[("tools/a.yaml", &add), ("tools/b.yaml", &drop), ("tools/c.yaml", &audit)])));
    assert_has(&docs["docs/en/errors-and-limits.md"], &["`add` and `drop` share the lane `writes`"]);
}

#[test]
fn types_keep_their_names_and_choices_have_names() {
    let types = "types:
      Circle: {description: Round., properties: {radius: {type: number}}}
      Shape: {oneOf: [{$ref: Circle}, {title: A dot, type: integer}, {properties: {kind: {const: box}, side: {}}}]}
      Canvas: {properties: {shapes: {anyOf: [{$ref: Shape}, {type: array, items: {$ref: Shape}}]}}}";
    let docs = docs(&with_tool(types, "input: {properties: {canvas: {$ref: Canvas}}}"));
    let page = |name: &str| {
        docs.iter().find(|(path, _)| path.starts_with(&format!("docs/en/types/{name}-"))).unwrap().1
    };
    let fields = rows(&docs["docs/en/tools/find.md"]);
    assert_eq!(fields[1][..2], ["canvas", "Canvas · object"]);
    assert_eq!(fields[2][..2], ["canvas.shapes", "Shape or array of Shape"]);
    let choices = Vec::from_iter(rows(page("Shape")).into_iter().skip(1).map(|row| row[0].clone()));
    assert_eq!(choices[..3], ["(Circle)", "(A dot)", "(kind: \"box\")"]);
    assert_lacks(page("Shape"), &["Option", "`{"]);
    assert_has(page("Shape"), &["It takes one of these forms", "**Types:** [`Canvas`](../types/Canvas-"]);
    assert_has(page("Canvas"), &["**Tools:** [`find`](../tools/find.md)"]);
    assert_has(
        &docs["site/en/tools/find.html"],
        &["<code class=\"path\">canvas.shapes.</code><code>radius</code>"],
    );
}

#[test]
fn the_front_page_names_only_the_ways_to_sign_in_that_are_declared() {
    let page = |site| {
        docs(&with_tool(&format!("url: https://a.example\nsite: {site}"), ""))
            .remove("docs/en/index.md")
            .unwrap()
    };
    assert_lacks(&page("{}"), &["OAuth", "TOKEN", "sign in"]);
    assert_has(&page("{}"), &["`.vscode/mcp.json`", "custom connector", "developer mode"]);
    assert_lacks(&page("{access: oauth}"), &["TOKEN"]);
    assert_has(&page("{access: oauth}"), &["Choose OAuth"]);
    assert_lacks(&page("{access: token}"), &["OAuth"]);
    assert_has(&page("{access: token}"), &["Authorization:${AUTHORIZATION}", "ChatGPT cannot send"]);
}

#[test]
fn a_region_and_a_files_own_plural_rule_decide_how_things_are_counted() {
    // The file numbers its forms in another order than toolcat does, and has a fourth.
    let po = "msgid \"\"\nmsgstr \"Plural-Forms: nplurals=4; plural=(n==1 ? 3 : n==2 ? 2 : n==5 ? 0 : 1);\\n\"\n\n\
              msgctxt \"toolcat/unit.call\"\nmsgid \"call\"\nmsgid_plural \"calls\"\n\
              msgstr[0] \"five\"\nmsgstr[1] \"many\"\nmsgstr[2] \"two\"\nmsgstr[3] \"one\"\n";
    let files = [
        ("catalog.yaml", "format: 1\nname: library\nlanguages: [en, uk, es-MX, es, de]"),
        (
            "tools/find.yaml",
            "name: find\ndescription: Finds.\ncredits: 21\nrate: [1/second, 5/minute, 10000/day]",
        ),
        ("locales/uk.po", po),
    ];
    let docs = docs(&sound(toolcat_codegen::internal::load_texts(&files)));
    assert_has(&docs["docs/uk/tools/find.md"], &["1 one на", "5 five на", "000 many на", "21 кредит за"]);
    assert_has(&docs["docs/es-MX/tools/find.md"], &["10,000 llamadas"]);
    assert_has(&docs["docs/es/tools/find.md"], &["10.000 llamadas"]);
    assert_has(&docs["site/en/index.html"], &[">Español (México)<", ">Español<", ">Deutsch<", ">English<"]);
}
