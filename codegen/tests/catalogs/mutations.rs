//! Seeded damage to a catalog's files causes no panic, and every diagnostic has a place and a fix.

use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::{Config, RngSeed};
use toolcat_codegen::internal::report::Format;
use toolcat_codegen::internal::{emit, load_texts};
use toolcat_spec::validation;

use crate::{manual, translations};

const JUNK: &[&str] = &[
    "",
    " ",
    "\n",
    "\t",
    "\r",
    ":",
    ": ",
    "- ",
    "{",
    "}",
    "[",
    "]",
    "{}",
    "[]",
    ",",
    "\"",
    "'",
    "#",
    "&a ",
    "*a",
    "<<",
    "|",
    "!x ",
    "~",
    "null",
    "true",
    "false",
    "0",
    "-1",
    "1e999",
    "18446744073709551616",
    "ї",
    "\u{feff}",
    "\0",
    "---\n",
    "$ref",
    "'#'",
    "Book",
    "allOf",
    "properties",
    "default",
    "items",
    "not",
    "{$ref: Book}",
    "{a}",
    "unlimited",
    "msgid",
    "\\",
];

/// Replaces a word of the text, or the gap between two, with junk or with another of its words.
fn mutate(text: &str, (at, junk, copy): &(Index, Index, Option<Index>)) -> String {
    let is_mark = |c: char| !c.is_alphanumeric() && c != '_' && c != '$';
    let mut parts: Vec<&str> = text
        .split_inclusive(is_mark)
        .flat_map(|part| <[_; 2]>::from(part.split_at(part.trim_end_matches(is_mark).len())))
        .collect();
    parts.retain(|part| !part.is_empty());
    let at = at.index(parts.len());
    parts[at] = copy.map_or(*junk.get(JUNK), |copy| *copy.get(&parts));
    parts.concat()
}

proptest! {
    #![proptest_config(Config { cases: 1000, rng_seed: RngSeed::Fixed(2), failure_persistence: None, ..Config::default() })]

    #[test]
    fn damaged_files_are_refused_at_a_place_or_generate(edits in prop::collection::vec(any::<(Index, (Index, Index, Option<Index>))>(), 1..3)) {
        let mut files = manual::catalog();
        files.push(("locales/es.po", translations::entry("tools/shelves_audit/description", "Audits.", "Audita.")));
        for (file, edit) in &edits {
            let (_, text) = file.get_mut(&mut files);
            *text = mutate(text, edit);
        }
        match load_texts(&files) {
            Ok(loaded) => {
                let bundle = emit::bundle(&loaded.catalog);
                for line in bundle.inputs.lines().chain(bundle.outputs.lines()).filter(|line| *line != "null") {
                    prop_assert!(validation::compile(&serde_json::from_str(line).unwrap()).is_ok(), "{line}");
                }
                prop_assert!(!emit::export(&loaded.catalog).is_empty());
            }
            Err(report) => {
                for diagnostic in report.diagnostics() {
                    let source = report.sources().get(diagnostic.span.file);
                    prop_assert!(files.iter().any(|(path, _)| *path == source.path), "{report}");
                    prop_assert!(source.text.get(diagnostic.span.start..diagnostic.span.end).is_some(), "{report}");
                    prop_assert!(diagnostic.help.is_some(), "{report}");
                }
                prop_assert_eq!(report.render(Format::Plain).matches("--> ").count() >= report.errors(), true, "{}", report);
                prop_assert!(!report.render(Format::Json).is_empty());
            }
        }
    }
}
