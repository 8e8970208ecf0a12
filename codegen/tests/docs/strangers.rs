//! Text from strangers stays text, in Markdown and in HTML.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngAlgorithm, TestRng, TestRunner};
use pulldown_cmark::{Event, Options, Parser, Tag};
use serde_json::json;
use toolcat_codegen::internal::load_texts;

use crate::{assert_has, assert_lacks, docs, sound, with_tool};

const PIECES: [&str; 40] = [
    "<script>evil()</script>",
    "<img src=evil onerror=evil()>",
    "<evil>",
    "\" evil=\"",
    "' evil='",
    "<!--",
    "</pre>",
    "[a](javascript:evil)",
    "[a](JAVA&#83;CRIPT:evil)",
    "[a](data:evil)",
    "[a](//evil)",
    "[a](evil.md)",
    "<javascript:evil>",
    "![a](https://a.example/evil.png)",
    "[a](https://a.example/\"evil)",
    "[a]: javascript:evil",
    "[a]",
    "[",
    "](",
    ")",
    "!",
    "`",
    "``",
    "```",
    "~~~",
    "\\",
    "|",
    "|-|",
    "\n",
    "\n\n",
    "\r",
    "    ",
    "- ",
    "> ",
    "# ",
    "*",
    "&lt;evil&gt;",
    "\u{1}3",
    "{{ evil }}",
    "a",
];

/// A catalog with this text in every place that takes one.
fn catalog_with(text: &str) -> Vec<(&'static str, String)> {
    let text = format!("{text}.");
    let template = text.replace('{', "{{").replace('}', "}}");
    let catalog = json!({
        "format": 1, "name": "library", "languages": ["en", "es"], "title": text, "description": text,
        "groups": {"g": {"title": text, "description": text}},
        "quotas": {"q": {"resets": "daily", "title": text}},
        "plans": {"free": {"title": text, "quotas": {"q": 1}}},
        "errors": {"E": {"message": template, "hint": template, "description": text}, "F": {"message": template}},
        "notices": {"N": {"message": template}},
    });
    let field =
        json!({"type": "string", "title": text, "description": text, "enum": [text], "default": text});
    let tool = json!({
        "name": "find", "title": text, "description": text, "errors": ["E", "F"], "spends": ["q"],
        "credits": {"each": 1, "max": 2, "per": text},
        "constants": {"c": {"value": 1, "text": format!("{{value}} {template}")}},
        "input": {"properties": {&text: field, "b": {}}, "oneOf": [{"required": [text]}, {"required": ["b"]}]},
        "requires": [{"any": [text], "notice": "N"}],
        "examples": [{"title": text, "input": {&text: text}, "output": text}],
    });
    vec![("catalog.yaml", catalog.to_string()), ("tools/g/find.yaml", tool.to_string())]
}

fn is_safe_link(url: &str) -> bool {
    let is_own = !url.contains("evil") && !url.contains([':', '(']) && !url.starts_with('/');
    is_own || url == "/" || url.starts_with("#input.") || url.starts_with("https://")
}

fn assert_inert_markdown(path: &str, markdown: &str) {
    for event in Parser::new_ext(markdown, Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH) {
        let inert = match &event {
            Event::Html(html) | Event::InlineHtml(html) => {
                matches!(html.trim(), "<br>" | "</a>")
                    || (html.starts_with("<a id=\"") && html.matches('"').count() == 2)
            }
            Event::Start(Tag::Link { dest_url, .. }) => is_safe_link(dest_url),
            Event::Start(Tag::Image { .. }) => false,
            _ => true,
        };
        assert!(inert, "{event:?} in {path}:\n{markdown}");
    }
}

fn assert_inert_html(path: &str, html: &str) {
    for tag in html.split('<').skip(1).map(|rest| rest.split_once('>').unwrap().0) {
        // Every other piece is outside the quotation marks.
        let pieces: Vec<_> = tag.split('"').collect();
        let markup: String = pieces.iter().step_by(2).copied().collect();
        let mut urls =
            pieces.chunks_exact(2).filter(|pair| pair[0].ends_with("href=") || pair[0].ends_with("src="));
        let inert = pieces.len() % 2 == 1
            && !markup.contains("evil")
            && !markup.starts_with("img")
            && !markup.starts_with("!--")
            && (!markup.starts_with("script") || markup.contains("src="))
            && urls.all(|pair| is_safe_link(pair[1]));
        assert!(inert, "<{tag}> in {path}");
    }
    assert_eq!(html.matches("<main").count(), 1, "{path}");
}

#[test]
fn no_text_becomes_markup() {
    let check = |text: &str| {
        for (path, contents) in docs(&sound(load_texts(&catalog_with(text)))) {
            match path.rsplit('.').next().unwrap() {
                "md" | "txt" if path.starts_with("site/") => assert_inert_markdown(&path, &contents),
                "html" => assert_inert_html(&path, &contents),
                "js" if !path.contains("assets/") => assert_lacks(&contents, &["<", "\r"]),
                _ => {}
            }
        }
    };
    PIECES.into_iter().for_each(check);
    let config = Config { cases: 60, failure_persistence: None, max_shrink_iters: 50, ..Config::default() };
    let mut runner = TestRunner::new_with_rng(config, TestRng::deterministic_rng(RngAlgorithm::ChaCha));
    let texts =
        prop::collection::vec(prop::sample::select(&PIECES[..]), 2..14).prop_map(|pieces| pieces.concat());
    let result = runner.run(&texts, |text| {
        check(&text);
        Ok(())
    });
    result.unwrap();
}

#[test]
fn harmless_markdown_is_kept() {
    let text = "# Head\n\nSome **bold**, `<b>` and [a link](https://a.example/?a=1&b=2).\n\n1. One\n   - Two\n\n\
                ![A chart](https://a.example/c.png) <b>raw</b>";
    let docs = docs(&with_tool("", &format!("input: {{description: {}, properties: {{}}}}", json!(text))));
    let html = [
        "<p><strong>Head</strong></p>",
        "<strong>bold</strong>, <code>&lt;b&gt;</code> and <a href=\"https://a.example/?a=1&amp;b=2\">a link</a>",
        "<ol start=\"1\">\n<li><p>One</p>\n<ul>\n<li>Two</li>",
        "<a href=\"https://a.example/c.png\">A chart</a> &lt;b&gt;raw&lt;/b&gt;",
    ];
    assert_has(&docs["site/en/tools/find.html"], &html);
    assert_has(
        &docs["docs/en/tools/find.md"],
        &["Some **bold**, `<b>` and [a link](", "1. One\n\n   - Two\n"],
    );
}

#[test]
fn markup_nested_without_end_keeps_its_text() {
    let text = format!("{}deep {}er{}", ">".repeat(20_000), "*a _".repeat(2_000), "_ a*".repeat(2_000));
    let docs = docs(&with_tool("", &format!("input: {{description: {}, properties: {{}}}}", json!(text))));
    assert_has(&docs["docs/en/tools/find.md"], &["deep"]);
}
