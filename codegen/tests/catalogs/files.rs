//! Files as people save them, and files past the limits.

use std::fs;

use toolcat_codegen::internal::{emit, load, load_texts};
use toolcat_spec::Bundle;

use crate::{HEAD, assert_one, load_one};

const CLEAN: &str = "\
name: search
description: |
  Finds books.

  By title.
effect: read
timeout: 90s
rate: 30/minute
input:
  properties:
    title: {type: [string, \"null\"], maxLength: 80}
    author: {type: [string, \"null\"], maxLength: 40}
";

fn bundle_of(files: &[(&str, &[u8])]) -> Result<String, toolcat_codegen::internal::Report> {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("tools")).unwrap();
    fs::write(folder.path().join("catalog.yml"), HEAD).unwrap();
    for (path, bytes) in files {
        fs::write(folder.path().join("tools").join(path), bytes).unwrap();
    }
    let Bundle { contract, inputs, listings, .. } = emit::bundle(&load(folder.path())?.catalog);
    Ok([contract, inputs, listings.concat().into()].concat())
}

#[test]
fn ordinary_variants_give_the_clean_result() {
    let clean = bundle_of(&[("search.yaml", CLEAN.as_bytes())]).unwrap();
    let merged = CLEAN
        .replace("title: {", "title: &text {")
        .replace("author: {type: [string, \"null\"],", "author: {<<: *text,");
    for variant in [
        format!("\u{feff}{CLEAN}"),
        CLEAN.replace('\n', "\r\n"),
        CLEAN.replace('\n', "\r"),
        format!("\n\n# A comment\n---\n{CLEAN}\n\n---\n"),
        CLEAN.trim_end().to_owned(),
        CLEAN.replace("effect: read", "effect:\tREAD  "),
        CLEAN.replace("90s", "1m 30s").replace("30/minute", "[30 per min]"),
        CLEAN.replace("\"null\"", "null").replace("80", "\"80\""),
        merged,
    ] {
        assert_eq!(bundle_of(&[("Search.YML", variant.as_bytes())]).unwrap(), clean, "{variant:?}");
    }
    let litter = [
        "search.yaml~",
        ".search.yaml.swp",
        "#search.yaml#",
        "search.yaml.bak",
        "search.yaml.orig",
        "._search.yaml",
        "README.md",
    ];
    let files = litter.map(|name| (name, &b"\xff: ["[..]));
    assert_eq!(bundle_of(&[&files[..], &[("search.yaml", CLEAN.as_bytes())]].concat()).unwrap(), clean);
}

#[test]
fn what_cannot_be_read_names_its_cause() {
    let utf16: Vec<u8> = format!("\u{feff}{CLEAN}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let appended = Vec::from_iter(CLEAN.bytes().chain("credits: 1\r\n".bytes().flat_map(|byte| [byte, 0])));
    for (bytes, cause) in [
        (&b""[..], "this file is empty"),
        (b"# Only a comment\n", "this file is empty"),
        (&utf16, "not UTF-8"),
        (&appended, "from here on, this file is UTF-16"),
        (b"name: search\ndescription: caf\xe9\n", "search.yaml:2:17"),
        (CLEAN.replace("\n  ", "\n\t").as_bytes(), "no tabs"),
        (format!("{CLEAN}---\n{CLEAN}").as_bytes(), "a second YAML document"),
        (CLEAN.replace("effect: ", "effect:\u{a0}").as_bytes(), "no-break space"),
        (format!("```yaml\n{CLEAN}```\n").as_bytes(), "code fence"),
        (b"name: search\ndescription: Finds: books\n", "quote text"),
        (b"name: search\ndescription: !include a.md\n", "`!include`"),
    ] {
        let report = bundle_of(&[("search.yaml", bytes)]).unwrap_err();
        assert!(report.errors() == 1 && report.to_string().contains(cause), "{cause}: {report}");
    }
}

#[test]
fn words_that_older_yaml_retypes_stay_strings() {
    let tool = "input: {properties: {no: {type: string, enum: [BG, ES, NO, on, off]}}}";
    let inputs = emit::bundle(&load_one("", tool).unwrap().catalog).inputs;
    assert!(inputs.contains(r#"{"no":{"type":"string","enum":["BG","ES","NO","on","off"]}}"#), "{inputs}");
}

#[test]
fn past_a_limit_a_catalog_is_refused() {
    let past = |catalog: String, tool: String, message: &str| {
        let report = load_one(&catalog, &tool).unwrap_err();
        assert!(report.diagnostics().iter().all(|diagnostic| diagnostic.id == "too-large"), "{report}");
        assert!(report.to_string().contains(message), "{report}");
    };
    let lines = |count: usize, line: fn(usize, usize) -> String| {
        (0..count).map(|n| line(n, n + 1)).collect::<String>()
    };
    past(String::new(), format!("# {}", "x".repeat(8 << 20)), "larger than 8 MiB");
    past(String::new(), format!("tags:\n{}", "-\n".repeat(2_000_000)), "more than 2000000 keys and values");
    past(String::new(), format!("x-deep: {}", "[".repeat(100_000)), "nest more than 100 deep");
    past(
        format!("x-0: &a0 [a]\n{}", lines(40, |n, m| format!("x-{m}: &a{m} [*a{n}, *a{n}]\n"))),
        String::new(),
        "aliases",
    );
    past(
        format!("x-0: &a0 [a]\n{}", lines(200, |n, m| format!("x-{m}: &a{m} [*a{n}]\n"))),
        String::new(),
        "nest more",
    );

    let types = |count, line| format!("types:\n  T0: {{}}\n{}", lines(count, line));
    let input = |last: usize| format!("input: {{properties: {{a: {{$ref: T{last}, default: 1}}}}}}");
    past(
        types(60, |n, m| format!("  T{m}: {{allOf: [$ref: T{n}, $ref: T{n}]}}\n")),
        input(60),
        "10000 schemas",
    );
    past(types(5000, |n, m| format!("  T{m}: {{$ref: T{n}}}\n")), input(5000), "64 references");
    past(types(5000, |n, m| format!("  T{m}: {{items: {{$ref: T{n}}}}}\n")), input(5000), "1000 types");
}

#[test]
fn a_misnamed_manifest_is_pointed_out() {
    let files = [("catalog.yaml", HEAD), ("tools/search.yaml.txt", CLEAN)];
    assert_one(load_texts(&files), "skipped-file", "", "`.yaml`");
}

#[test]
fn minified_json_with_a_key_of_digits_is_no_split_number() {
    load_one("", r#"x-counts: {"all":1,"404":null}"#).unwrap();
}
