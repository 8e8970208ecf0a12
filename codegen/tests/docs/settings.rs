//! The `site` key, guides, assets and templates.

use crate::{assert_has, assert_lacks, docs, load, sound};

const FIND: (&str, &str) =
    ("tools/find.yaml", "name: find\ndescription: Finds.\ninput: {properties: {q: {}}}");
const MANUAL: &str = include_str!("../../../docs/site.md");

/// Asserts that there is exactly one error, of this kind and at this text.
#[track_caller]
fn assert_refused(catalog: &str, files: &[(&str, &str)], id: &str, text: &str) {
    let report = load(catalog, &[&[FIND], files].concat()).unwrap_err();
    let found = report.diagnostics().iter().map(|diagnostic| {
        (
            diagnostic.id,
            &report.sources().get(diagnostic.span.file).text[diagnostic.span.start..diagnostic.span.end],
        )
    });
    assert_eq!(found.collect::<Vec<_>>(), [(id, text)], "{report}");
}

#[test]
fn the_manuals_examples_make_a_site() {
    let block = |language: &str| {
        MANUAL.split(&format!("```{language}\n")).nth(1).unwrap().split("```").next().unwrap()
    };
    let files = [
        (
            "tools/books_search.yaml",
            "name: books_search\ndescription: Finds.\ninput: {properties: {query: {}}}",
        ),
        ("site/assets/logo.svg", "<svg/>"),
        ("site/assets/shelf.png", "png"),
        ("site/assets/custom.css", block("css")),
        ("site/guides/en/quick-start.md", block("markdown")),
        ("site/templates/footer.html", block("html")),
    ];
    let docs = docs(&sound(load(block("yaml"), &files)));
    let page = [
        "<img src=\"../../assets/logo.svg\"",
        "<img src=\"../../assets/shelf.png\"",
        "href=\"../tools/books_search.html#input.query\"",
        "hreflang=\"bg\" href=\"https://docs.example.com/bg/guides/quick-start.html\"",
        "View as Markdown",
        "example.com/terms",
    ];
    assert_has(&docs["site/en/guides/quick-start.html"], &page);
    assert_has(&docs["site/assets/custom.css"], &["--accent-light: #0a66c2", "--sans"]);
    assert_has(
        &docs["site/sitemap.xml"],
        &["<loc>https://docs.example.com/uk/guides/quick-start.html</loc>"],
    );
    assert_has(
        &docs["site/en/index.html"],
        &["https://example.com/account/tokens", "guides/quick-start.html"],
    );
    assert_has(&docs["site/en/search-index.js"], &["guides/quick-start.html#first-search"]);
    assert_eq!(docs["docs/assets/shelf.png"], "png");
}

#[test]
fn a_guide_keeps_its_anchors_in_translation_and_falls_back_visibly() {
    let files = [
        ("site/guides/en/start.md", "\u{feff}# Start\r\n\r\n## First call\r\n\r\n[Up](#start)\r\n"),
        ("site/guides/UK/Start.MD", "\n# Початок\r\r## Перший виклик\r"),
    ];
    let docs = docs(&sound(load("", &files)));
    assert_has(&docs["site/uk/guides/start.html"], &["<title>Початок", "<h2 id=\"first-call\">"]);
    assert_lacks(&docs["site/uk/guides/start.html"], &["не перекладено"]);
    assert_has(&docs["site/es/guides/start.html"], &["aún no está traducida", "<div lang=\"en\">"]);
}

#[test]
fn an_asset_replaces_the_built_in_one() {
    assert_eq!(docs(&sound(load("", &[("site/assets/site.css", "p {}")])))["site/assets/site.css"], "p {}");
}

#[test]
fn wrong_settings_are_errors_at_their_place() {
    assert_refused("site: {acent: '#123'}", &[], "unknown-key", "acent");
    assert_refused("site: {accent: 'red;}'}", &[], "invalid-value", "'red;}'");
    assert_refused("site: {logo: gone.svg}", &[], "unknown-file", "gone.svg");
    assert_refused("site: {guides: [gone]}", &[], "unknown-guide", "gone");
    assert_refused("site: {token_url: 'javascript:a'}", &[], "invalid-value", "'javascript:a'");
    assert_refused("", &[("site/asets/a.png", "")], "misplaced-file", "");
}

#[test]
fn a_faulty_guide_is_an_error_at_its_place() {
    let guide = |text| [("site/guides/en/a.md", text)];
    assert_refused("", &guide("No title.\n"), "missing-title", "No title.");
    assert_refused("", &[("site/guides/es/a.md", "# A\n")], "missing-language", "# A");
    assert_refused("", &guide("# A\n[b](b.md)"), "dead-link", "[b](b.md)");
    assert_refused(
        "",
        &guide("# A\n[b](../tools/find.md#input.r)"),
        "dead-link",
        "[b](../tools/find.md#input.r)",
    );
    assert_refused("", &guide("# A\n![b](../../assets/b.png)"), "dead-link", "![b](../../assets/b.png)");
    assert_refused("", &guide("# A\n[b](javascript:b)"), "dead-link", "[b](javascript:b)");
    let internal = ("tools/audit.yaml", "name: audit\ndescription: Audits.\nvisibility: internal");
    let files = [internal, ("site/guides/en/a.md", "# A\n[b](../tools/audit.md)")];
    assert_refused("", &files, "dead-link", "[b](../tools/audit.md)");
}

#[test]
fn strict_translations_cover_guides() {
    let files = ["en", "bg", "es"].map(|language| format!("site/guides/{language}/a.md"));
    let report =
        load("translations: strict", &files.each_ref().map(|path| (path.as_str(), "# A\n"))).unwrap_err();
    assert_eq!(report.errors(), 1);
    assert_has(&report.to_string(), &["site/guides/uk"]);
}

#[test]
fn a_faulty_template_is_an_error_at_its_line() {
    let footer = |text| [("site/templates/footer.html", text)];
    assert_refused("", &footer("<p>\n{% if %}\n"), "invalid-template", "{% if %}");
    assert_refused("", &footer("<p>\n{{ site.titel }}\n"), "invalid-template", "{{ site.titel }}");
    let endless = "{% include 'footer.html' %}";
    assert_refused("", &footer(endless), "invalid-template", endless);
    assert_refused("", &[("site/templates/foter.html", "<p>\n")], "misplaced-file", "<p>");
}

#[test]
fn a_translations_own_anchors_stay_whatever_their_order() {
    let files = [
        ("site/guides/en/start.md", "# Start\n\n## Keys {#keys}\n\n## Plans\n\n## Help\n"),
        ("site/guides/es/start.md", "# Inicio\n\n## Planes {#plans}\n\n## Claves {#keys}\n\n## Ayuda\n"),
    ];
    let page = docs(&sound(load("", &files))).remove("site/es/guides/start.html").unwrap();
    assert_has(&page, &["href=\"#plans\">Planes", "href=\"#keys\">Claves", "href=\"#help\">Ayuda"]);
}

#[test]
fn a_guide_has_callouts_task_lists_footnotes_and_aligned_columns() {
    let guide = "# A\n\n> [!WARNING]\n> Hot.[^why]\n\n[^why]: It burns.\n\n- [x] Done\n- [ ] Open\n\n| a | b |\n|:-:|--:|\n| 1 | 2 |\n";
    let docs = docs(&sound(load("", &[("site/guides/en/a.md", guide)])));
    let markdown =
        ["> [!WARNING]\n> Hot.[^1]", "- [x] Done\n- [ ] Open", "|:-:|--:|", "| 1 | 2 |\n\n[^1]: It burns."];
    assert_has(&docs["docs/en/guides/a.md"], &markdown);
    let html =
        ["callout warning", "href=\"#note.1\"", "id=\"note.1\"", "disabled checked", "<td class=\"right\">2"];
    assert_has(&docs["site/en/guides/a.html"], &html);
}

#[test]
fn the_page_of_changes_has_the_newest_release_first() {
    let versions = ["1.10.0", "1.10.0-rc.2", "1.9.0"];
    let files = versions
        .map(|version| (format!("site/changes/en/{version}.md"), format!("# V{version}\n\n## Safe\n")));
    let docs = docs(&sound(load("", &files.each_ref().map(|(path, text)| (path.as_str(), text.as_str())))));
    let titles = docs["docs/en/changes.md"].lines().filter_map(|line| line.strip_prefix("## V"));
    assert_eq!(Vec::from_iter(titles), versions);
    assert_has(&docs["site/uk/changes.html"], &["не перекладено", "<h3 id=\"1.9.0_safe\""]);
    assert_has(&docs["site/en/index.html"], &["href=\"changes.html\""]);
}

#[test]
fn an_owner_can_turn_the_form_off() {
    let state = |site: &str| {
        let catalog = sound(load(&format!("url: https://a.example/api\nsite: {site}"), &[FIND]));
        let origins = toolcat_codegen::internal::emit::contract(&catalog).site_origins;
        (docs(&catalog)["site/en/tools/find.html"].contains("data-call"), origins.join(" "))
    };
    assert_eq!(
        state("{url: 'https://b.example:8/docs'}"),
        (true, "https://a.example https://b.example:8".into())
    );
    assert_eq!(state("{try_it: false}"), (false, String::new()));
}
