//! The generated docs, the site and the sentences of descriptions.

mod descriptions;
mod manual_links;
mod pages;
mod samples;
mod settings;
mod strangers;

use std::collections::BTreeMap;

use toolcat_codegen::internal::model::Catalog;
use toolcat_codegen::internal::{Loaded, Report, emit, load_texts};

const HEAD: &str = "format: 1\nname: library\nlanguages: [en, bg, es, uk]\n";
const LANGUAGES: [&str; 4] = ["en", "bg", "es", "uk"];

/// Loads `catalog.yaml` with these lines added, and these other files.
fn load(catalog: &str, files: &[(&str, &str)]) -> Result<Loaded, Report> {
    let catalog = format!("{HEAD}{catalog}");
    load_texts(&[&[("catalog.yaml", catalog.as_str())], files].concat())
}

/// A catalog with one tool, `find`, whose manifest has these lines added.
#[track_caller]
fn with_tool(catalog: &str, tool: &str) -> Catalog {
    let manifest = format!("name: find\ndescription: Finds.\n{tool}");
    sound(load(catalog, &[("tools/find.yaml", &manifest)]))
}

#[track_caller]
fn sound(loaded: Result<Loaded, Report>) -> Catalog {
    loaded.unwrap_or_else(|report| panic!("{report}")).catalog
}

/// The text of each file of the docs and the site, by path.
fn docs(catalog: &Catalog) -> BTreeMap<String, String> {
    let mut files = emit::export(catalog);
    files.retain(|file| file.path.starts_with("docs/") || file.path.starts_with("site/"));
    let count = files.len();
    let texts = files.into_iter().map(|file| (file.path, String::from_utf8(file.bytes).unwrap()));
    let texts: BTreeMap<_, _> = texts.collect();
    assert_eq!(texts.len(), count, "two files have one path");
    texts
}

#[track_caller]
fn assert_has(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "`{part}` is not in:\n{text}");
    }
}

#[track_caller]
fn assert_lacks(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(!text.contains(part), "`{part}` is in:\n{text}");
    }
}
