//! `include`.

use std::fs;

use toolcat_codegen::internal::{Loaded, Report, emit, load, load_texts};

use crate::{HEAD, assert_one};

const TOOL: &str =
    "name: find\ndescription: Finds.\ninput: {properties: {book: {$ref: Book}}}\nerrors: [GONE]";
const BOOK: &str = "types:\n  Book: {properties: {author: {$ref: Author}}}\n";
const AUTHOR: &str = "types:\n  Author: {type: string}\nlimits: {per: token, rate: 2/second}\n";
const PLANS: &str = "plans:\n  pro: {rate: 9/second}\nerrors:\n  GONE: {message: Gone.}\n";
const OWN: &str = "plans: {free: {}}\nlimits: [{per: account, rate: 3/second}]\n";

fn split(include: &str, changed: &[(&str, &str)]) -> Result<Loaded, Report> {
    let catalog = format!("{HEAD}{OWN}include: {include}");
    let files = [
        ("catalog.yaml", &*catalog),
        ("tools/find.yaml", TOOL),
        ("types/book.yaml", BOOK),
        ("types/people/author.yml", AUTHOR),
        ("types/notes.txt", "This is no YAML: {"),
        ("plans.yaml", PLANS),
    ];
    load_texts(&[&files, changed].concat())
}

const ALL: &str = "[types/**/*, plans.yaml]";

#[test]
fn a_split_catalog_gives_what_the_whole_one_gives() {
    let whole = format!(
        "{HEAD}plans: {{free: {{}}, pro: {{rate: 9/second}}}}\nerrors: {{GONE: {{message: Gone.}}}}
limits: [{{per: account, rate: 3/second}}, {{per: token, rate: 2/second}}]\n{BOOK}  Author: {{type: string}}"
    );
    let whole =
        emit::export(&load_texts(&[("catalog.yaml", &*whole), ("tools/find.yaml", TOOL)]).unwrap().catalog);
    for include in
        [ALL, "[types/*.yaml, ./types/*/*.yml, '*.yaml', plans.yaml]", r"['types\**\*', plans.yaml]"]
    {
        assert!(emit::export(&split(include, &[]).unwrap().catalog) == whole, "{include}");
    }
    for saved in
        [format!("\u{feff}{PLANS}"), PLANS.replace('\n', "\r\n"), format!("---\n\n{PLANS}\n\nx-a: 1\n")]
    {
        assert!(emit::export(&split(ALL, &[("plans.yaml", &saved)]).unwrap().catalog) == whole, "{saved:?}");
    }
}

#[test]
fn a_name_that_is_given_twice_shows_both_places() {
    for (more, name, first) in [
        ("plans: {free: {}}", "free", "catalog.yaml:3"),
        ("types: {Book: {type: object}}", "Book", "types/book.yaml:2"),
        ("title: A\ncode_case: lower", "title", "types/y.yaml:1"),
    ] {
        let changed = [("types/y.yaml", "title: B"), ("types/z.yaml", more)];
        let shown = split(ALL, &changed).unwrap_err().to_string();
        assert!(shown.contains("types/z.yaml:1") && shown.contains(first), "{shown}");
        assert_one(split(ALL, &changed), "duplicate-name", name, "one file");
    }
}

#[test]
fn each_fault_of_an_include_is_one_error() {
    for (include, changed, id, text, help) in [
        ("[typs/*.yaml, plans.yaml]", "", "unreadable-file", "typs/*.yaml", "letter case"),
        ("[types/**/*, Plans.yaml]", "", "unreadable-file", "Plans.yaml", "letter case"),
        ("[types/**/*, tools/*.yaml]", "", "unreadable-file", "tools/*.yaml", "outside `tools`"),
        ("[types/**/*, ../plans.yaml]", "", "invalid-value", "../plans.yaml", "into the folder"),
        ("[types/**/*, /etc/plans.yaml]", "", "invalid-value", "/etc/plans.yaml", "into the folder"),
        ("[types/a**, plans.yaml]", "", "invalid-value", "types/a**", "`**/`"),
        (ALL, "include: [more.yaml]", "unknown-key", "include", ""),
        (ALL, "name: other", "unknown-key", "name", ""),
        (ALL, "Quotas: {}", "unknown-key", "Quotas", "did you mean `quotas`?"),
    ] {
        let changed = Vec::from_iter((!changed.is_empty()).then_some(("types/z.yaml", changed)));
        assert_one(split(include, &changed), id, text, help);
    }
    // What a file that cannot be read would have declared is not also missing.
    assert_eq!(split(ALL, &[("plans.yaml", "plans: {")]).unwrap_err().diagnostics().len(), 1);
}

#[cfg(unix)]
#[test]
fn a_link_that_leads_out_of_the_folder_is_not_read() {
    let outside = tempfile::tempdir().unwrap();
    let (folder, secret) = (outside.path().join("library"), outside.path().join("secret.yaml"));
    fs::create_dir(&folder).unwrap();
    fs::write(&secret, "password: hunter2").unwrap();
    std::os::unix::fs::symlink(&secret, folder.join("plans.yaml")).unwrap();
    std::os::unix::fs::symlink(outside.path(), folder.join("up")).unwrap();
    for include in ["plans.yaml", "up/secret.yaml", "up/s*.yaml"] {
        fs::write(folder.join("catalog.yaml"), format!("{HEAD}include: {include}")).unwrap();
        let shown = load(&folder).unwrap_err().to_string();
        assert!(shown.contains("leads out") && !shown.contains("hunter2"), "{shown}");
    }
}
